//! The command, as a user runs it.

use std::fs;
use std::io::{Cursor, Write};
use std::process::{Command, Output, Stdio};

use tempfile::TempDir;
use windrule::bitmap::{Depth, FileFormat, Image};

use crate::support::*;

const HALF_RED: &str = r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 4 2"><rect width="2" height="2" fill="red" opacity=".4"/></svg>"#;

/// A folder to run the command in, with `good.svg` in it.
pub struct Desk(TempDir);

impl Desk {
    pub fn new() -> Self {
        let desk = Self(TempDir::new().unwrap());
        desk.write("good.svg", HALF_RED);
        desk
    }

    pub fn path(&self) -> &std::path::Path {
        self.0.path()
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.0.path().join(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.path().join(name)).unwrap()
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_windrule"));
        command.current_dir(self.0.path()).args(arguments.split_whitespace());
        command
    }

    /// Asserts the exit code, and that standard error mentions `message`.
    #[track_caller]
    pub fn expect(&self, arguments: &str, code: i32, message: &str) -> Output {
        let output = self.command(arguments).output().unwrap();
        let stderr = String::from_utf8_lossy(&output.stderr);
        assert!(
            output.status.code() == Some(code) && stderr.contains(message),
            "{arguments}: {}, {stderr}",
            output.status
        );
        output
    }
}

pub fn decode(bytes: &[u8]) -> Picture {
    let mut reader = png::Decoder::new(Cursor::new(bytes)).read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    let info = reader.next_frame(&mut pixels).unwrap();
    Picture { width: info.width, height: info.height, pixels: pixels.as_chunks().0.to_vec() }
}

#[test]
fn render_writes_straight_alpha_on_each_back_end() {
    let desk = Desk::new();
    for device in devices().take(2) {
        desk.expect(
            &format!("render good.svg -o out.png --width 8 --backend {}", device.info().backend),
            0,
            "",
        );
        let picture = decode(&desk.read("out.png"));
        assert_eq!(
            (picture.width, picture.height, picture.at(1, 1), picture.at(6, 1)),
            (8, 4, [255, 0, 0, 102], CLEAR)
        );
    }
}

#[test]
fn svgz_comes_in_and_png_goes_out_through_pipes() {
    let desk = Desk::new();
    let mut child = desk
        .command("render - -o - --background #00f")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let mut gzip = flate2::write::GzEncoder::new(child.stdin.take().unwrap(), Default::default());
    gzip.write_all(HALF_RED.as_bytes()).unwrap();
    drop(gzip.finish().unwrap());
    let picture = decode(&child.wait_with_output().unwrap().stdout);
    assert_eq!([picture.at(0, 0), picture.at(3, 0)], [[102, 0, 153, 255], BLUE]);
}

#[test]
fn the_extension_picks_the_format_and_depth() {
    let desk = Desk::new();
    desk.write("grey.svg", HALF_RED.replace(r#"fill="red""#, r#"fill="gray""#));
    for (name, flags, depth, pixel) in [
        ("a.webp", "", Depth::U8, [128, 128, 128, 102]),
        ("a.tga", "", Depth::U8, [128, 128, 128, 102]),
        ("a.TIF", "--depth 16", Depth::U16, [128, 128, 128, 102]),
        ("a.png", "--depth 16", Depth::U16, [128, 128, 128, 102]),
        // Laid over white, and in linear light.
        ("a.jpg", "", Depth::U8, [204, 204, 204, 255]),
        ("a.exr", "", Depth::F16, [55, 55, 55, 102]),
    ] {
        desk.expect(&format!("render grey.svg --width 32 -o {name} {flags}"), 0, "");
        let image = Image::decode(&desk.read(name)).unwrap();
        assert_eq!(
            (FileFormat::detect(&desk.read(name)), image.format().depth()),
            (FileFormat::from_path(name), depth)
        );
        Picture { width: 32, height: 16, pixels: image.to_rgba8().unwrap().as_chunks().0.to_vec() }
            .assert_at(4, 4, pixel, 1);
    }
    desk.expect("render grey.svg -o a.jpg --depth 16", 2, "--depth");
}

#[test]
fn a_png_may_be_wider_than_any_target() {
    let desk = Desk::new();
    desk.expect("render good.svg -o out.png --width 70000 --height 4 --background blue", 0, "");
    let picture = decode(&desk.read("out.png"));
    assert_eq!([picture.at(3, 3), picture.at(69_999, 3)], [[102, 0, 153, 255], BLUE]);
}

#[test]
fn resources_opens_another_folder() {
    let desk = Desk::new();
    fs::create_dir(desk.0.path().join("inner")).unwrap();
    desk.write("inner/a.svg", r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 4 2"><image href="../good.svg" width="4" height="2"/></svg>"#);
    desk.expect("render inner/a.svg -o out.png --strict", 1, "../good.svg");
    desk.expect("render inner/a.svg -o out.png --strict --resources .", 0, "");
    assert_eq!(decode(&desk.read("out.png")).at(0, 0), [255, 0, 0, 102]);
}

#[test]
fn the_readme_example_draws_with_no_warning() {
    let desk = Desk::new();
    desk.write("example.svg", include_bytes!("../../examples/compass.svg"));
    desk.expect("render example.svg -o out.png --strict", 0, "");
    assert!(decode(&desk.read("out.png")).area() > 1e5);
}

#[test]
fn a_bad_file_is_reported_while_the_rest_go_on() {
    let desk = Desk::new();
    desk.write("cut.svg", &HALF_RED[..60]);
    let output = desk.expect(
        "render cut.svg missing.svg good.svg --out-dir new/png",
        1,
        "2 of 3 files failed",
    );
    let stderr = String::from_utf8(output.stderr).unwrap();
    assert!(
        stderr.contains("cut.svg: not a readable SVG")
            && stderr.contains("missing.svg: cannot read"),
        "{stderr}"
    );
    assert_eq!(decode(&desk.read("new/png/good.png")).width, 4);
    assert_eq!(fs::read_dir(desk.0.path().join("new/png")).unwrap().count(), 1);
}

#[test]
fn files_are_reported_in_the_order_given_however_long_each_takes() {
    let desk = Desk::new();
    let slow = r#"<circle r="1"/>"#.repeat(2000) + "<flowRoot/></svg>";
    desk.write("0.svg", HALF_RED.replace("</svg>", &slow));
    let names: Vec<_> = (0..20).map(|number| format!("{number}.svg")).collect();
    let command = format!("render {} --out-dir png", names.join(" "));
    let stderr = String::from_utf8(desk.expect(&command, 1, "19 of 20").stderr).unwrap();
    let reported =
        stderr.lines().filter_map(|line| line.split(": ").find(|part| part.ends_with(".svg")));
    assert_eq!(Vec::from_iter(reported), names);
}

#[test]
fn warnings_fail_a_strict_job_and_leave_its_output_as_it_was() {
    let desk = Desk::new();
    for (element, message) in [("<flowRoot/>", "<flowRoot>"), (r#"<path d="M0 0L1 NaN"/>"#, "path")]
    {
        desk.write("odd.svg", HALF_RED.replace("</svg>", &format!("{element}</svg>")));
        desk.write("out.png", "precious");
        desk.expect("render odd.svg -o out.png --strict", 1, message);
        assert_eq!(desk.read("out.png"), b"precious");
        desk.expect("render odd.svg -o out.png", 0, message);
    }
}

#[test]
fn bad_usage_exits_with_two() {
    let desk = Desk::new();
    desk.expect("render good.svg", 2, "--out-dir");
    desk.expect("render good.svg -o out.png --width 0", 2, "--width");
    desk.expect("render good.svg -o out.png --background blurple", 2, "blurple");
    desk.expect("render good.svg -o out.xyz", 2, "out.xyz");
    desk.expect("render good.svg good.svg -o out.png", 2, "--out-dir");
    desk.expect("render good.svg good.svgz --out-dir out", 2, "both");
}

#[test]
fn failed_jobs_exit_with_one() {
    let desk = Desk::new();
    desk.expect("render good.svg -o nowhere/out.png", 1, "cannot write nowhere/out.png");
    desk.expect("render good.svg -o out.png --width 4000000000", 1, "4000000000");
}

#[test]
fn devices_accounts_for_every_back_end() {
    let listing = String::from_utf8(Desk::new().expect("devices", 0, "").stdout).unwrap();
    for backend in windrule::Backend::ALL {
        assert!(listing.lines().any(|line| line.starts_with(backend.name())), "{listing}");
    }
    assert_eq!(listing.matches("[chosen]").count(), 1);
}

fn available_backends() -> Vec<&'static str> {
    let available = windrule::Backend::ALL.iter().filter(|backend| backend.adapters().is_ok());
    available.map(|backend| backend.name()).collect()
}

#[test]
fn bench_shows_the_back_ends_side_by_side() {
    let Output { stdout, stderr, .. } = Desk::new().expect("bench good.svg", 0, "");
    let [stdout, stderr] = [stdout, stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    let cells = |label: &str| -> Vec<_> {
        stdout
            .lines()
            .find_map(|line| line.strip_prefix(label))
            .unwrap()
            .split_whitespace()
            .collect()
    };
    let backends = available_backends();
    assert_eq!(cells("milliseconds"), backends, "{stderr}");
    assert_eq!(stderr.matches("skipped").count(), windrule::Backend::ALL.len() - backends.len());
    assert_eq!(cells("most levels off the CPU"), vec!["0"; backends.len()]);
    let binners = backends.iter().zip(cells("stage bin")).filter(|(_, cell)| *cell != "-");
    assert!(binners.map(|(backend, _)| *backend).eq(["cpu"]));
}

#[test]
fn bench_prints_a_line_of_json_for_each_back_end() {
    let stdout =
        String::from_utf8(Desk::new().expect("bench good.svg --json", 0, "").stdout).unwrap();
    let lines: Vec<serde_json::Value> =
        stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let backends: Vec<_> = lines.iter().map(|line| line["backend"].as_str().unwrap()).collect();
    assert_eq!(backends, available_backends());
    for line in lines {
        assert!(
            line["backend"].is_string() && line["adapter"].is_string() && line["max_diff"] == 0
        );
        assert!(
            ["start_ms", "build_ms", "moving_ms", "device_bytes"]
                .iter()
                .all(|key| line[key].is_number())
        );
    }
}

#[test]
fn a_source_outlasts_a_picture_that_takes_its_name() {
    let desk = Desk::new();
    desk.write("drawing.png", HALF_RED);
    desk.expect("render drawing.png --out-dir .", 0, "drawing.png.orig");
    assert_eq!(desk.read("drawing.png.orig"), HALF_RED.as_bytes());
    desk.write("t.csv", "x,y\n1,2\n");
    desk.expect("plot t.csv -o t.csv --format svg", 0, "t.csv.orig");
    assert_eq!(desk.read("t.csv.orig"), b"x,y\n1,2\n");
}

#[test]
fn a_strict_mesh_job_fails_on_what_is_dropped() {
    let desk = Desk::new();
    desk.write("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\nl 1 2\n");
    desk.expect("mesh a.obj -o b.ply --strict", 1, "line and point elements");
    assert!(!desk.path().join("b.ply").exists());
    desk.expect("mesh --grid 1x1 -o b.ply --strict", 0, "");
}
