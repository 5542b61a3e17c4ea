//! What image files hold besides pixels.

use windrule::bitmap::{Channels, Depth, FileFormat, Format, Image};

use super::{image_of, noise};
use crate::cli::Desk;

const HOLD_EXIF: [&str; 4] = ["png", "jpg", "webp", "tif"];

/// One pixel, after these chunks.
pub fn png_with(samples: &[u8], chunks: &[(&[u8; 4], &[u8])]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, 1, 1);
    encoder.set_color(if samples.len() == 1 {
        png::ColorType::Grayscale
    } else {
        png::ColorType::Rgb
    });
    let mut writer = encoder.write_header().unwrap();
    for (kind, data) in chunks {
        writer.write_chunk(png::chunk::ChunkType(**kind), data).unwrap();
    }
    writer.write_image_data(samples).unwrap();
    writer.finish().unwrap();
    bytes
}

pub fn words(numbers: &[u32]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_be_bytes()).collect()
}

pub fn has(file: &[u8], part: impl AsRef<[u8]>) -> bool {
    file.windows(part.as_ref().len()).any(|bytes| bytes == part.as_ref())
}

/// A camera's: big-endian, turned a quarter, with a maker note at offset 104.
fn exif(has_gps: bool) -> Vec<u8> {
    let directory = |entries: &[[u32; 3]]| {
        [&[0, entries.len() as u8], &words(entries.as_flattened())[..], &[0; 4]].concat()
    };
    let entry = |tag: u32, kind: u32, count, value| [tag << 16 | kind, count, value];
    let root = directory(&[
        entry(271, 2, 4, u32::from_be_bytes(*b"Cam\0")),
        entry(274, 3, 1, 6 << 16),
        entry(34_665, 4, 1, 62),
        entry(34_853, 4, 1, if has_gps { 116 } else { 0 }),
    ]);
    let photo = directory(&[
        entry(37_500, 7, 12, 104),
        entry(40_962, 4, 1, 4000),
        entry(40_963, 4, 1, 3000),
    ]);
    let gps = directory(&[entry(28, 7, 4, u32::from_be_bytes(*b"Oslo"))]);
    [&b"MM\0*\0\0\0\x08"[..], &root, &photo, b"a maker note", &gps].concat()
}

const XMP: &str = r#"<x:xmpmeta xmlns:x="adobe:ns:meta/" xmlns:t="http://ns.adobe.com/tiff/1.0/">
    <about xmlns:e="http://ns.adobe.com/exif/1.0/" t:Orientation='6' e:GPSLatitude="59,55N">
    <t:Orientation>6</t:Orientation><title>A cat</title><City>Bergen</City></about></x:xmpmeta>"#;

fn xmp_chunk(xmp: &str) -> Vec<u8> {
    [b"XML:com.adobe.xmp\0\0\0\0\0", xmp.as_bytes()].concat()
}

#[test]
fn a_resolution_is_kept_or_named_or_stripped() {
    let desk = Desk::new();
    let resolution = [&words(&[11_811, 23_622])[..], &[1]].concat();
    desk.write("a.png", png_with(&[9], &[(b"pHYs", &resolution)]));
    for step in ["a.png -o b.jpg", "b.jpg -o c.tif", "c.tif -o d.png", "d.png -o e.png --strip"] {
        desk.expect(&format!("image {step} --strict"), 0, "");
    }
    let has_it = |name| desk.read(name).windows(9).any(|bytes| bytes == resolution);
    assert!(has_it("d.png") && !has_it("e.png"));
    desk.expect("image a.png -o f.webp --strict", 1, "left out its resolution");
}

#[test]
fn the_shape_of_pixels_outlasts_stripping() {
    let desk = Desk::new();
    desk.write("a.png", png_with(&[9], &[(b"pHYs", &[&words(&[8000, 4000])[..], &[1]].concat())]));
    for step in ["a.png -o b.jpg --strip", "b.jpg -o c.exr", "c.exr -o d.tif", "d.tif -o e.png"] {
        desk.expect(&format!("image {step} --strict"), 0, "");
    }
    assert!(has(&desk.read("e.png"), [&b"pHYs"[..], &words(&[2000, 1000]), &[0]].concat()));
    desk.expect("image e.png -o f.tga", 0, "left out its pixel aspect ratio");
}

#[test]
fn exif_and_xmp_are_kept_upright_and_without_the_location() {
    let desk = Desk::new();
    desk.write("a.png", png_with(&[9], &[(b"eXIf", &exif(true)), (b"iTXt", &xmp_chunk(XMP))]));
    for extension in HOLD_EXIF {
        let name = format!("b.{extension}");
        desk.expect(&format!("image a.png --resize 5x2 --strict -o {name}"), 0, "--keep-location");
        let file = desk.read(&name);
        assert_eq!(Image::decode_size(&file).unwrap(), [5, 2], "{name} is turned again");
        for kept in ["Cam\0", "A cat", "t:Orientation='1'", "<t:Orientation>1<"] {
            assert!(has(&file, kept), "{name} lacks {kept}");
        }
        for private in ["Oslo", "59,55N", "Bergen", "a maker note"] {
            assert!(!has(&file, private), "{name} has {private}");
        }
        desk.expect(&format!("image a.png --keep-location --strict -o {name}"), 0, "");
        desk.expect(&format!("image {name} --keep-location --strict -o c.png"), 0, "");
        let file = desk.read("c.png");
        assert!(["Oslo", "59,55N", "Bergen"].iter().all(|place| has(&file, place)), "{name}");
    }
    desk.expect("image a.png -o b.tga", 0, "left out its EXIF data; its XMP data");
    desk.expect("image a.png -o b.jpg --strip --strict", 0, "");
    assert!(!has(&desk.read("b.jpg"), "Exif") && !has(&desk.read("b.jpg"), "A cat"));
}

#[test]
fn a_maker_note_stays_at_its_offset_and_the_size_follows_the_pixels() {
    let image = Image::decode(&png_with(&[9], &[(b"eXIf", &exif(false))])).unwrap();
    let jpeg = image.encode(FileFormat::Jpeg).unwrap();
    let start = jpeg.windows(4).position(|bytes| bytes == b"MM\0*").unwrap();
    assert!(!image.has_location() && jpeg[start + 104..].starts_with(b"a maker note"));
    assert!(has(&jpeg, words(&[40_962 << 16 | 4, 1, 1])));
}

#[test]
fn text_is_kept_or_named() {
    let desk = Desk::new();
    let chunks: [(_, &[u8]); _] = [
        (b"tEXt", b"Comment\0caf\xe9"),
        (b"tEXt", b"Author\0Ada"),
        (b"iTXt", "prompt\0\0\0\0\0猫".as_bytes()),
        (b"tEXt", b"Software\0paint"),
    ];
    desk.write("a.png", png_with(&[9], &chunks));
    desk.expect("image a.png -o b.png --strict", 0, "");
    assert!(chunks.iter().all(|(_, data)| has(&desk.read("b.png"), data)));
    for name in ["b.jpg", "b.webp", "b.tif"] {
        desk.expect(&format!("image a.png -o {name}"), 0, "left out its text (prompt)");
        assert!(has(&desk.read(name), "café") && has(&desk.read(name), "Ada"), "{name}");
    }
    desk.expect("image b.jpg -o c.tga", 0, "left out its text (Comment); its EXIF data");
}

#[test]
fn what_cannot_be_passed_on_is_named() {
    let long = xmp_chunk(&format!("<a>{}</a>", " ".repeat(70_000)));
    let cases: [(_, &[u8], _); _] = [
        (b"iTXt", &long, "its XMP data"),
        (b"iTXt", &xmp_chunk("<a GPSLatitude="), "its XMP data, which is damaged or too large"),
        (b"eXIf", &exif(true)[..100], "a damaged part of its EXIF data"),
        (b"tEXt", b"Raw profile type iptc\0...", "its IPTC data"),
        (b"zTXt", b"Title\0\0junk", "a text that is damaged or too long"),
        (b"iCCP", b"name\0\0junk", "its colour profile, which is damaged"),
        (b"cICP", &[1, 13, 0, 0], "the narrow range of its samples"),
        (b"oFFs", &[0; 9], "its oFFs chunk"),
    ];
    for (kind, data, name) in cases {
        let image = Image::decode(&png_with(&[9], &[(kind, data)])).unwrap();
        assert_eq!(image.omissions_in(FileFormat::Jpeg), [name]);
        assert!(Image::decode(&image.encode(FileFormat::Jpeg).unwrap()).is_ok());
    }
}

#[test]
fn damaged_exif_data_never_stops_a_picture() {
    let exif = exif(true);
    for (at, value) in (0..exif.len()).flat_map(|at| [0, 8, 255].map(|value| (at, value))) {
        let mut damaged = exif.clone();
        damaged[at] = value;
        let image = Image::decode(&png_with(&[9], &[(b"eXIf", &damaged)])).unwrap();
        let tiff = image.with_location_kept(true).encode(FileFormat::Tiff).unwrap();
        assert_eq!(Image::decode(&tiff).unwrap().bytes(), [9]);
    }
}

#[test]
fn further_frames_are_named() {
    let mut gif = Vec::new();
    let frames = [0, 255]
        .map(|level| image::Frame::new(image::RgbaImage::from_pixel(1, 1, [level; 4].into())));
    image::codecs::gif::GifEncoder::new(&mut gif).encode_frames(frames).unwrap();

    let still = image_of(1, 1, Format::new(Channels::Rgb, Depth::U8), noise);
    let chunk =
        |kind: &[u8], data: &[u8]| [kind, &(data.len() as u32).to_le_bytes(), data].concat();
    let frame =
        chunk(b"ANMF", &[&[0; 16], &still.encode(FileFormat::WebP).unwrap()[12..]].concat());
    let header =
        [chunk(b"VP8X", &[2, 0, 0, 0, 0, 0, 0, 0, 0, 0]), chunk(b"ANIM", &[0; 6])].concat();
    let webp = chunk(b"RIFF", &[&b"WEBP"[..], &header, &frame, &frame].concat());
    for animation in [gif, webp] {
        assert_eq!(Image::decode(&animation).unwrap().omissions(), ["the frames after the first"]);
    }
}
