fn main() {
    // `include_dir!` embeds the shaders and kernels but cannot tell Cargo to watch them.
    println!("cargo::rerun-if-changed=shaders");
    println!("cargo::rerun-if-changed=kernels");
}
