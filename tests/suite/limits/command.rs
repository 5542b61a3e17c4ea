//! Faults around the command: of the disk, the pipe, the memory and Ctrl-C.

use std::fs::{self, File};
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, Output, Stdio};

use signal_hook::consts::{SIGINT, SIGTERM};

use crate::cli::Desk;
use crate::support::devices;

/// A job of each verb that writes over 4 KiB, less its output, and that output's extension.
const JOBS: [(&str, &str); 4] = [
    ("render good.svg --width 1500", "png"),
    ("image small.png --resize 900x", "png"),
    ("mesh --grid 60x60", "obj"),
    ("plot table.csv --x x --y y", "png"),
];

fn desk() -> Desk {
    let desk = Desk::new();
    desk.expect("render good.svg -o small.png --backend cpu", 0, "");
    desk.write("table.csv", "x,y\n1,2\n2,3\n");
    desk.write("out.png", "precious");
    desk.write("out.obj", "precious");
    desk
}

fn has_draft(desk: &Desk) -> bool {
    let mut names = fs::read_dir(desk.path()).unwrap().map(|entry| entry.unwrap().file_name());
    names.any(|name| name.to_string_lossy().starts_with(".windrule"))
}

/// Runs the command after `setup` in a shell.
fn confined(desk: &Desk, setup: &str, arguments: &str) -> Output {
    let mut shell = Command::new("sh");
    shell.args([
        "-c",
        &format!("{setup}; exec \"$0\" {arguments}"),
        env!("CARGO_BIN_EXE_windrule"),
    ]);
    // Each thread's stack counts against a limit on memory.
    shell.envs([("RAYON_NUM_THREADS", "2"), ("LP_NUM_THREADS", "2")]);
    shell.current_dir(desk.path()).output().unwrap()
}

#[track_caller]
fn assert_fails_cleanly(desk: &Desk, output: &Output, parts: &[&str]) {
    let message = String::from_utf8_lossy(&output.stderr);
    let is_clear = parts.iter().all(|part| message.contains(part)) && !message.contains("panic");
    assert!(output.status.code() == Some(1) && is_clear, "{}: {message}", output.status);
    assert_untouched(desk);
}

#[track_caller]
fn assert_untouched(desk: &Desk) {
    assert!(!has_draft(desk));
    assert_eq!([desk.read("out.png"), desk.read("out.obj")], [b"precious"; 2]);
}

#[test]
fn a_full_disk_leaves_the_old_file() {
    let desk = desk();
    for (job, extension) in JOBS {
        // A limit on the size of files makes a write fail midway, as a full disk does.
        let arguments = format!("{job} --backend cpu -o out.{extension}");
        let output = confined(&desk, "trap '' XFSZ; ulimit -f 2", &arguments);
        assert_fails_cleanly(&desk, &output, &["cannot write out.", "File too large"]);

        let mut command = desk.command(&format!("{job} --backend cpu -o -"));
        let output = command.stdout(File::create("/dev/full").unwrap()).output().unwrap();
        assert_fails_cleanly(&desk, &output, &["standard output", "No space left"]);
    }
}

#[test]
fn a_closed_standard_output_ends_the_command_quietly() {
    let desk = desk();
    let jobs = JOBS.map(|(job, _)| format!("{job} -o -"));
    let reports = [
        "devices",
        "completions bash",
        "mesh --grid 1x1 --info",
        "bench good.svg --json",
        "plot table.csv --x x --y y --describe",
        "render good.svg -o /dev/stdout",
    ];
    for job in jobs.iter().map(String::as_str).chain(reports) {
        let (_, closed) = std::io::pipe().unwrap();
        let output = desk.command(&format!("{job} --backend cpu")).stdout(closed).output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        assert_eq!((output.status.code(), &*message), (Some(1), ""), "{job}");
    }
}

#[test]
fn an_interrupt_takes_its_draft_along() {
    let desk = desk();
    for signal in [SIGINT, SIGTERM] {
        let mut command = desk.command("render good.svg -o out.png --width 60000 --backend cpu");
        let mut child = command.stderr(Stdio::piped()).spawn().unwrap();
        while !has_draft(&desk) {
            assert_eq!(child.try_wait().unwrap(), None);
            std::thread::sleep(std::time::Duration::from_millis(5));
        }
        let kill = format!("kill -{signal} {}", child.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        let output = child.wait_with_output().unwrap();
        assert_eq!(output.status.signal(), Some(signal));
        assert!(output.stderr.starts_with(b"interrupted"));
        assert_untouched(&desk);
    }
}

#[test]
fn running_out_of_device_memory_is_an_error() {
    let desk = desk();
    // Only a device that works in the host's memory can be starved from here.
    for device in devices().take(2) {
        if device.info().is_hardware_gpu {
            crate::support::announce("SKIPPED running out of memory on a hardware GPU");
            continue;
        }
        let backend = device.info().backend;
        let arguments =
            format!("image small.png --resize 22000x22000 -o out.png --backend {backend}");
        let output = confined(&desk, "ulimit -v 1800000", &arguments);
        assert_fails_cleanly(&desk, &output, &["out of memory", "allocating 1936000"]);
    }
}

#[test]
fn long_and_endless_inputs_are_refused() {
    let desk = desk();
    // It takes no room, as nothing is written to it.
    File::create(desk.path().join("long.obj")).unwrap().set_len(5 << 30).unwrap();
    for (verb, limit) in [("render", 256), ("image", 4096), ("mesh", 2048), ("plot", 512)] {
        let output = desk.command(&format!("{verb} long.obj -o out.png --backend cpu")).output();
        assert_fails_cleanly(&desk, &output.unwrap(), &[&format!("limit of {limit} MiB")]);
    }
    let output = confined(&desk, "exec </dev/zero", "image - -o out.png --backend cpu");
    assert_fails_cleanly(&desk, &output, &["limit of 512 MiB for a stream"]);
}
