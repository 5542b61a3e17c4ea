//! The command where CUDA and OpenCL have no driver, or are not built.

use std::process::Output;

use crate::cli::Desk;

fn run_without_drivers(desk: &Desk, arguments: &str) -> Output {
    let mut command = desk.command(arguments);
    command.env("CUDA_VISIBLE_DEVICES", "").env_remove("OCL_ICD_FILENAMES");
    // The folder names no OpenCL driver.
    command.env("OCL_ICD_VENDORS", desk.path()).output().unwrap()
}

#[test]
fn devices_says_what_is_missing_and_a_named_back_end_fails() {
    let desk = Desk::new();
    let listing = run_without_drivers(&desk, "devices");
    assert!(listing.status.success());
    let listing = String::from_utf8(listing.stdout).unwrap();
    // Elsewhere OpenCL's drivers cannot be hidden so.
    let hidden = if cfg!(target_os = "linux") { 2 } else { 1 };
    let natives = [("cuda", cfg!(feature = "cuda")), ("opencl", cfg!(feature = "opencl"))];
    for (name, is_built) in natives.into_iter().take(hidden) {
        let reason = listing.lines().find_map(|line| line.strip_prefix(name)).unwrap();
        let reason = reason.trim_start().strip_prefix("unavailable: ").unwrap();
        assert_eq!(reason.contains(&format!("without the `{name}` feature")), !is_built);

        let output =
            run_without_drivers(&desk, &format!("render good.svg -o a.png --backend {name}"));
        let stderr = String::from_utf8(output.stderr).unwrap();
        assert_eq!(output.status.code(), Some(1));
        assert!(
            stderr.contains(&format!("the {name} back end is unavailable: {reason}")),
            "{stderr}"
        );
        assert!(!desk.path().join("a.png").exists());
    }
}

#[test]
fn all_else_works_without_them() {
    let desk = Desk::new();
    for arguments in
        ["render good.svg -o a.png", "image a.png --invert -o b.png", "mesh --grid 2x2 --info"]
    {
        assert!(run_without_drivers(&desk, arguments).status.success(), "{arguments}");
    }
}

#[test]
fn no_driver_speaks_of_the_runtime_folder() {
    let desk = Desk::new();
    let output = desk.command("devices").env_remove("XDG_RUNTIME_DIR").output().unwrap();
    let stderr = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success() && !stderr.contains("XDG_RUNTIME_DIR"), "{stderr}");
}
