fn main() {
    // `include_dir!` embeds the shaders but cannot tell Cargo to watch them.
    println!("cargo::rerun-if-changed=shaders");
}
