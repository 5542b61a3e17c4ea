//! `windrule image`.

use std::fs::{self, File};
use std::path::PathBuf;
use std::process::{Command, Output};

use windrule::bitmap::{Channels, Depth, FileFormat, Format, Image};

use super::files::profile;
use super::{image_of, noise, values};

struct Folder(tempfile::TempDir);

impl Folder {
    fn with(name: &str, image: &Image) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        let bytes = image.encode(FileFormat::from_path(name).unwrap()).unwrap();
        fs::write(folder.path(name), bytes).unwrap();
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_windrule"));
        command.current_dir(&self.0).args(["image", "--backend", "cpu"]).args(arguments.split(' '));
        command
    }

    /// The exit code and the messages.
    fn run(&self, arguments: &str) -> (i32, String) {
        let Output { status, stderr, .. } = self.command(arguments).output().unwrap();
        (status.code().unwrap(), String::from_utf8(stderr).unwrap())
    }

    fn read(&self, name: &str) -> Image {
        Image::decode(&fs::read(self.path(name)).unwrap()).unwrap()
    }

    fn make(&self, name: &str, arguments: &str) -> Image {
        assert_eq!(self.run(&format!("{arguments} -o {name}")), (0, String::new()));
        self.read(name)
    }
}

fn photo() -> Image {
    image_of(32, 24, Format::new(Channels::Rgb, Depth::U8), noise)
}

fn pixel<T: windrule::bitmap::Sample>(channels: Channels, samples: &[T]) -> Image {
    Image::from_samples(1, 1, channels, samples).unwrap()
}

#[test]
fn sizes_keep_the_aspect_ratio_and_round_to_the_nearest_pixel() {
    let folder = Folder::with("in.png", &photo());
    let cases = [
        ("--resize 800x", (800, 600)),
        ("--resize x600", (800, 600)),
        ("--resize 5x70", (5, 70)),
        ("--scale 0.9999", (32, 24)),
        ("--scale 0.001", (1, 1)),
        ("--fit 16x16", (16, 12)),
        ("--fit x6", (8, 6)),
        ("--fit 800x800", (32, 24)),
        ("--cover 8x8", (8, 8)),
        ("--cover 100x100", (24, 24)),
        ("--crop 100x10", (32, 10)),
        ("--scale 2 --crop 40x40+24+8 --scale 0.5", (20, 20)),
        ("--resize 10x4 --scale 2", (20, 8)),
    ];
    for (arguments, size) in cases {
        let result = folder.make("out.png", &format!("in.png {arguments}"));
        assert_eq!((result.width(), result.height()), size, "{arguments}");
    }
}

#[test]
fn a_crop_takes_its_rectangle_or_the_middle() {
    let grid = Image::from_samples(4, 3, Channels::Gray, &(0..12).collect::<Vec<u8>>()).unwrap();
    let folder = Folder::with("in.png", &grid);
    assert_eq!(folder.make("out.png", "in.png --crop 2x2+2+1").bytes(), [6, 7, 10, 11]);
    assert_eq!(folder.make("out.png", "in.png --invert --crop 2x1").bytes(), [250, 249]);
    assert_eq!(folder.make("out.png", "in.png --cover 1x3").bytes(), [1, 5, 9]);
    let (code, messages) = folder.run("in.png --crop 2x2+3+0 -o out.png");
    assert!(code == 1 && messages.contains("not within its 4x3 pixels"), "{messages}");
}

#[test]
fn operations_run_in_the_order_typed() {
    let folder = Folder::with("in.exr", &pixel(Channels::Gray, &[3.0_f32]));
    let result = |arguments| values(&folder.make("out.exr", &format!("in.exr {arguments}")));
    assert_eq!(result("--add 1 --multiply 2 --add -3"), [5.0]);
    assert_eq!(result("--invert --multiply 2 --invert --scale 1 --subtract 1 --invert"), [-3.0]);
    assert_eq!(result("--monochrome=1,2,3 --gamma 0.5"), [324.0]);
}

#[test]
fn an_image_gains_the_channels_and_range_that_its_result_needs() {
    let folder = Folder::with("in.png", &pixel(Channels::Rgb, &[0_u8, 51, 255]));
    assert_eq!(folder.make("out.png", "in.png --matte-color-diff 0").bytes(), [0, 51, 51, 51]);
    let bright = folder.make("out.exr", "in.png --multiply 5");
    assert_eq!((bright.format().depth(), values(&bright)), (Depth::F16, vec![0.0, 1.0, 5.0]));
    assert_eq!(
        folder.make("out.tif", "in.png --depth 16").samples(),
        Some(&[0_u16, 13_107, 65_535][..])
    );
}

#[test]
fn a_resize_weighs_by_alpha_and_keeps_the_profile() {
    let edge =
        Image::from_samples(3, 1, Channels::GrayAlpha, &[255_u8, 255, 0, 255, 0, 0]).unwrap();
    let folder = Folder::with("in.png", &edge.with_icc_profile(Some(profile(b"GRAY"))));
    let result = |flags| folder.make("out.png", &format!("in.png --resize 1x1{flags}"));
    assert_eq!(result("").bytes(), [128, 170]);
    assert_eq!(result(" --independent-channels").bytes(), [85, 170]);
    assert_eq!(result(" --linear-light").bytes(), [188, 170]);
    assert_eq!(result("").icc_profile(), Some(&profile(b"GRAY")[..]));
}

#[test]
fn losses_are_warned_of() {
    let folder = Folder::with("in.exr", &pixel(Channels::GrayAlpha, &[0.25_f32, 0.0]));
    let (code, messages) = folder.run("in.exr -o out.jpg");
    assert!(messages.contains("--matte-invert"), "{messages}");
    assert!(
        code == 0 && messages.contains("over white") && messages.contains("--to-srgb"),
        "{messages}"
    );
}

#[test]
fn a_linear_plate_becomes_an_srgb_picture() {
    let folder = Folder::with("in.exr", &pixel(Channels::GrayAlpha, &[0.5_f32, 0.25]));
    assert_eq!(folder.make("out.png", "in.exr --to-srgb --depth 8").bytes(), [188, 64]);
}

#[test]
fn a_bad_file_is_reported_while_the_rest_go_on() {
    let folder = Folder::with("good.tif", &photo());
    fs::write(folder.path("bad.jpg"), &photo().encode(FileFormat::Jpeg).unwrap()[..900]).unwrap();
    let (code, messages) = folder.run("bad.jpg good.tif --out-dir out --invert");
    assert_eq!(code, 1);
    assert!(messages.contains("bad.jpg: not a readable JPEG file: it is cut short"), "{messages}");
    assert_eq!(folder.read("out/good.tif").bytes()[0], 255 - photo().bytes()[0]);
    assert!(!folder.path("out/bad.jpg").exists());

    assert_eq!(folder.run("bad.jpg -o good.tif").0, 1);
    assert_eq!(folder.read("good.tif").bytes(), photo().bytes());
}

#[test]
fn standard_streams_keep_the_format_unless_told_otherwise() {
    let folder = Folder::with("in.tga", &photo());
    for (arguments, format) in
        [("- -o -", FileFormat::Tga), ("- -o - --format webp", FileFormat::WebP)]
    {
        let input = File::open(folder.path("in.tga")).unwrap();
        let bytes = folder.command(arguments).stdin(input).output().unwrap().stdout;
        assert_eq!(FileFormat::detect(&bytes), Some(format));
        assert_eq!(Image::decode(&bytes).unwrap().bytes(), photo().bytes());
    }
}

#[test]
fn bad_usage_exits_with_two() {
    let folder = Folder::with("in.png", &photo());
    let cases = [
        "in.png",
        "in.png -o out.bmp",
        "in.png -o out.png --format exr",
        "in.png in.tga -o out.png",
        "in.png in.tga --out-dir out --format png",
        "in.png -o out.png --resize 0x4",
        "in.png -o out.png --resize x",
        "in.png -o out.png --scale -1",
        "in.png -o out.png --crop 4x4+1",
        "in.png -o out.png --cover 4x",
        "in.png -o out.png --strip --keep-location",
        "in.png -o out.png --add nan",
        "in.png -o out.png --threshold 1,2,3",
    ];
    for arguments in cases {
        assert_eq!(folder.run(arguments).0, 2, "{arguments}");
    }
}

#[test]
fn an_original_that_out_dir_replaces_is_kept_once() {
    let folder = Folder::with("in.png", &photo());
    let (code, messages) = folder.run("in.png ./in.png --out-dir . --scale 0.5");
    assert!(code == 0 && messages.contains("kept as ./in.png.orig"), "{messages}");
    assert_eq!(folder.run("in.png --out-dir . --scale 0.5").0, 0);
    assert_eq!(folder.run("in.png --out-dir . --scale 0.5 --in-place"), (0, String::new()));
    assert_eq!(folder.run("in.png --out-dir . --quality 5 --strict").0, 1);
    let widths = ["in.png.orig", "in.png.orig2", "in.png"].map(|name| folder.read(name).width());
    assert_eq!((widths, fs::read_dir(&folder.0).unwrap().count()), ([32, 16, 4], 3));
}

#[test]
fn strict_fails_on_a_warning_and_a_size_is_checked_first() {
    let folder = Folder::with("in.png", &photo());
    for (arguments, code, message) in [
        ("-o a.png --quality 50", 0, "--quality has no effect"),
        ("-o b.png --quality 50 --strict", 1, "--strict"),
        ("-o a.jpg --compression best", 0, "--compression has no effect"),
        // Resizing it would be refused for another reason.
        ("-o b.webp --resize 60000x60000", 1, "limit of 16384"),
    ] {
        let (found, messages) = folder.run(&format!("in.png {arguments}"));
        assert!(found == code && messages.contains(message), "{messages}");
    }
    assert!(!folder.path("b.png").exists());
}
