//! Replacing files, and encoding frames.

use std::fs::{self, File, Permissions};
use std::io::{ErrorKind, Write};
use std::os::unix::fs::{FileTypeExt, MetadataExt, PermissionsExt, chown, symlink};
use std::process::Command;

use windrule::bitmap::{Compression, EncodeOptions, FileFormat, Image};
use windrule::file::{FrameEncoder, replace, replace_with};
use windrule::mesh::MeshData;
use windrule::{Error, RenderOptions, Renderer, Scene};

use crate::cli::Desk;
use crate::support::*;

fn names(desk: &Desk) -> Vec<String> {
    let entries = fs::read_dir(desk.path()).unwrap();
    let mut names: Vec<_> =
        entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

#[test]
fn a_failure_leaves_the_old_file_and_nothing_else() {
    let desk = Desk::new();
    desk.write("old", "precious");
    for name in ["old", "new"] {
        let outcome = replace_with(desk.path().join(name), |out| {
            out.write_all(&[0; 100_000])?;
            Err(Error::NotFinite("test"))
        });
        assert_eq!(outcome, Err(Error::NotFinite("test")));
    }
    assert_eq!(desk.read("old"), b"precious");
    assert_eq!(names(&desk), ["good.svg", "old"]);
}

#[test]
fn the_mode_and_the_owner_are_kept() {
    let (desk, nobody) = (Desk::new(), Some(65_534));
    let path = desk.path().join("old");
    desk.write("old", "before");
    if chown(&path, nobody, nobody).is_err() {
        announce("SKIPPED keeping another user's ownership: only the superuser can");
    }
    fs::set_permissions(&path, Permissions::from_mode(0o640)).unwrap();
    let describe = |name| {
        let metadata = fs::metadata(desk.path().join(name)).unwrap();
        (metadata.mode(), metadata.uid(), metadata.gid())
    };
    let before = describe("old");
    replace(&path, b"after").unwrap();
    assert_eq!((desk.read("old"), describe("old")), (b"after".into(), before));

    replace(desk.path().join("new"), b"").unwrap();
    assert_eq!(describe("new"), describe("good.svg"));
}

#[test]
fn a_read_only_file_is_refused() {
    let desk = Desk::new();
    let path = desk.path().join("old.obj");
    desk.write("old.obj", "precious");
    fs::set_permissions(&path, Permissions::from_mode(0o444)).unwrap();
    let outcome = replace(&path, b"after");
    assert!(matches!(outcome, Err(Error::Io { kind: ErrorKind::PermissionDenied, .. })));
    desk.expect("mesh --grid 1x1 -o old.obj", 1, "cannot write old.obj: it is read-only");
    assert_eq!(desk.read("old.obj"), b"precious");
}

#[test]
fn links_stay_and_are_followed_even_where_they_dangle() {
    let desk = Desk::new();
    let at = |name| desk.path().join(name);
    fs::create_dir(at("inner")).unwrap();
    symlink("inner/second", at("first")).unwrap();
    symlink("../target", at("inner/second")).unwrap();
    for contents in [b"made", b"anew"] {
        replace(at("first"), contents).unwrap();
        assert_eq!(desk.read("target"), contents);
        assert!(at("first").is_symlink() && at("inner/second").is_symlink());
    }
    symlink("loop", at("loop")).unwrap();
    assert!(replace(at("loop"), b"").unwrap_err().to_string().contains("symbolic links"));
    assert!(matches!(replace(at("inner"), b""), Err(Error::Io { .. })));
}

#[test]
fn a_pipe_is_written_and_stays_a_pipe() {
    let desk = Desk::new();
    let path = desk.path().join("pipe");
    assert!(Command::new("mkfifo").arg(&path).status().unwrap().success());
    std::thread::scope(|scope| {
        scope.spawn(|| replace(&path, b"through").unwrap());
        assert_eq!(desk.read("pipe"), b"through");
    });
    assert!(fs::metadata(&path).unwrap().file_type().is_fifo());
}

#[test]
fn an_open_descriptor_is_written_where_it_stands() {
    let desk = Desk::new();
    let mesh = desk.expect("mesh --grid 1x1 -o -", 0, "").stdout;
    let expected = [b"before\n", &mesh[..], b"after\n"].concat();
    for (name, appends) in [("/dev/stdout", true), ("/dev/stdout", false), ("/dev/fd/1", false)] {
        let path = desk.path().join("log");
        desk.write("log", "");
        let mut log = File::options().write(true).append(appends).open(path).unwrap();
        log.write_all(b"before\n").unwrap();
        let mut command = desk.command(&format!("mesh --grid 1x1 --to obj -o {name}"));
        assert!(command.stdout(log.try_clone().unwrap()).status().unwrap().success());
        log.write_all(b"after\n").unwrap();
        assert_eq!(desk.read("log"), expected, "{name}");
    }

    let png = desk.expect("render good.svg -o -", 0, "").stdout;
    assert_eq!(desk.expect("render good.svg -o /dev/stdout", 0, "").stdout, png);

    desk.write("log", "before\n");
    let log = File::options().append(true).open(desk.path().join("log")).unwrap();
    replace(format!("/dev/fd/{}", std::os::fd::AsRawFd::as_raw_fd(&log)), b"after\n").unwrap();
    assert_eq!(desk.read("log"), b"before\nafter\n");
}

#[test]
fn a_frame_that_its_format_cannot_hold_is_refused_before_it_is_drawn() {
    let encode = |format, size| {
        let (mut renderer, options) = (Renderer::new(cpu()), RenderOptions::new());
        let (scene, mut out) = (Scene::new(), Vec::new());
        let mut progress = |_| panic!("a band was drawn");
        let encoder = FrameEncoder::new(format)?;
        encoder.encode_with_progress(&mut renderer, &scene, size, &options, &mut out, &mut progress)
    };
    let too_wide = encode(FileFormat::WebP, [16_385, 1]);
    assert!(matches!(too_wide, Err(Error::LimitExceeded { limit: 16_384, .. })));
    assert!(encode(FileFormat::Tiff, [60_000; 2]).unwrap_err().to_string().contains("only PNG"));
    assert!(matches!(encode(FileFormat::Png, [0, 1]), Err(Error::EmptySize { .. })));
    assert!(encode(FileFormat::Gif, [1, 1]).is_err());
    assert!(FrameEncoder::new(FileFormat::Png).unwrap().with_bits(12).is_err());
}

#[test]
fn a_frame_takes_a_compression_a_quality_and_a_resolution() {
    let mut scene = Scene::new();
    let disc = windrule::kurbo::Circle::new((200.0, 200.0), 180.0);
    scene.fill(&disc, windrule::peniko::color::palette::css::TEAL);
    let encode = |file, options: EncodeOptions| {
        let encoder = FrameEncoder::new(file).unwrap().with_options(&options);
        let (encoder, mut bytes) = (encoder.with_resolution(254.0), Vec::new());
        let mut renderer = Renderer::new(cpu());
        encoder.encode(&mut renderer, &scene, [400; 2], &RenderOptions::new(), &mut bytes).unwrap();
        let image = Image::decode(&bytes).unwrap();
        assert_eq!(image.resolution().map(|dpi| dpi.map(f64::round)), Some([254.0; 2]));
        (bytes.len(), image)
    };
    for file in [FileFormat::Png, FileFormat::Tiff] {
        let [fast, balanced, best] = [Compression::Fast, Compression::Balanced, Compression::Best]
            .map(|compression| encode(file, EncodeOptions::new().with_compression(compression)));
        assert!(fast.0 > balanced.0 && balanced.0 > best.0, "{file}");
        assert!(fast.1.bytes() == balanced.1.bytes() && fast.1.bytes() == best.1.bytes());
    }
    let jpeg_bytes = |it| encode(FileFormat::Jpeg, EncodeOptions::new().with_quality(it)).0;
    assert!(jpeg_bytes(20) < jpeg_bytes(95));
}

#[test]
fn a_preview_fits_a_frame_of_any_shape() {
    let corners = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [1.0, 1.0, 0.0], [0.0, 1.0, 0.0]];
    let mut mesh = MeshData::from_positions(corners);
    mesh.push_face(&[0, 1, 2, 3]).unwrap();
    let (size, mut png) = ([192, 64], Vec::new());
    let scene = windrule::preview::mesh(&mesh, size).unwrap();
    let encoder = FrameEncoder::new(FileFormat::Png).unwrap();
    encoder
        .encode(&mut Renderer::new(cpu()), &scene, size, &RenderOptions::new(), &mut png)
        .unwrap();
    let pixels = Image::decode(&png).unwrap().to_rgba8().unwrap();
    let is_inked = |row: &[u8]| row.iter().any(|&byte| byte > 0);
    let rows: Vec<_> = pixels.chunks(4 * 192).map(is_inked).collect();
    assert!(rows[4..60].iter().all(|&inked| inked) && !rows[0] && !rows[63]);
    assert_eq!(pixels[4 * (32 * 192 + 96) + 3], 255);
}
