//! What image files hold besides pixels, and files that are odd or damaged.

use std::io::Cursor;

use exr::prelude::{AnyChannel, AnyChannels, Compression, Encoding, FlatSamples, WritableImage};
use tiff::encoder::TiffEncoder;
use tiff::tags::Tag;
use windrule::bitmap::{Channels, Depth, FileFormat, Format, Image};

use super::{image_of, noise};
use crate::cli::Desk;

/// One pixel, after these chunks.
fn png_with(samples: &[u8], chunks: &[(&[u8; 4], &[u8])]) -> Vec<u8> {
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

fn words(numbers: &[u32]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_be_bytes()).collect()
}

/// One row of grey pixels, unless `tags` say otherwise.
fn tiff_with(width: u16, strip: &[u8], tags: &[(Tag, &[u16])]) -> windrule::Result<Image> {
    let mut bytes = Vec::new();
    let mut file = TiffEncoder::new(Cursor::new(&mut bytes)).unwrap();
    let mut page = file.image_directory().unwrap();
    let offset = page.write_data(strip).unwrap() as u16;
    let usual: [(_, &[u16]); _] = [
        (Tag::ImageWidth, &[width]),
        (Tag::ImageLength, &[1]),
        (Tag::PhotometricInterpretation, &[1]),
        (Tag::BitsPerSample, &[1]),
        (Tag::StripOffsets, &[offset]),
        (Tag::StripByteCounts, &[strip.len() as u16]),
    ];
    usual.iter().chain(tags).for_each(|&(tag, values)| page.write_tag(tag, values).unwrap());
    page.finish().unwrap();
    Image::decode(&bytes)
}

#[test]
fn colours_look_the_same_in_every_format() {
    let desk = Desk::new();
    let linear = words(&[100_000]);
    let p3 = words(&[31_270, 32_900, 68_000, 32_000, 26_500, 69_000, 15_000, 6000]);
    for (png, in_srgb) in [
        (png_with(&[55], &[(b"gAMA", &linear)]), [128, 128, 128]),
        (png_with(&[55, 0, 255], &[(b"gAMA", &linear)]), [128, 0, 255]),
        (png_with(&[200, 100, 50], &[(b"cHRM", &p3)]), [215, 93, 31]),
        (png_with(&[200, 100, 50], &[(b"cICP", &[12, 13, 0, 1])]), [215, 93, 31]),
        (png_with(&[200, 100, 50], &[(b"sRGB", &[0]), (b"gAMA", &linear)]), [200, 100, 50]),
    ] {
        desk.write("in.png", png);
        for name in ["o.png", "o.tif", "o.webp", "o.tga"] {
            desk.expect(&format!("image in.png --scale 2 --strict -o {name}"), 0, "");
            let shown = Image::decode(&desk.read(name)).unwrap().to_srgb_rgba8().unwrap();
            let is_near =
                shown.iter().zip(in_srgb).all(|(&found, wanted)| found.abs_diff(wanted) <= 1);
            assert!(is_near, "{name}: {shown:?} for {in_srgb:?}");
        }
    }
    desk.write("in.png", png_with(&[55], &[(b"gAMA", &linear)]));
    desk.expect("image in.png --to-srgb -o o.png", 0, "");
    assert_eq!(Image::decode(&desk.read("o.png")).unwrap().to_srgb().unwrap().bytes(), [128]);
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
fn exif_data_is_named_unless_it_is_stripped() {
    let desk = Desk::new();
    desk.write(
        "a.png",
        png_with(&[9], &[(b"eXIf", &[&b"MM\0*\0\0\0\x08"[..], &[0; 60]].concat())]),
    );
    desk.expect("image a.png -o b.png", 0, "left out its EXIF data");
    desk.expect("image a.png -o b.png --strip --strict", 0, "");
}

#[test]
fn an_exr_keeps_its_attributes_but_not_its_place() {
    let depths = AnyChannel::new("Z", FlatSamples::F32(vec![0.5; 4]));
    let encoding = Encoding { compression: Compression::PIZ, ..Encoding::SMALL_LOSSLESS };
    let channels = AnyChannels::sort(vec![depths].into());
    let mut plate = exr::image::Image::from_encoded_channels((2, 2), encoding, channels);
    plate.attributes.pixel_aspect = 2.0;
    plate.layer_data.attributes.owner = Some("us".into());
    plate.layer_data.attributes.latitude = Some(48.0);
    let (desk, mut bytes) = (Desk::new(), Vec::new());
    plate.write().to_buffered(Cursor::new(&mut bytes)).unwrap();
    desk.write("a.exr", bytes);

    desk.expect("image a.exr --scale 0.5 --strict -o b.exr", 0, "");
    let written = exr::meta::MetaData::read_from_buffered(&desk.read("b.exr")[..], true).unwrap();
    let header = &written.headers[0];
    assert_eq!(
        (header.shared_attributes.pixel_aspect, header.compression),
        (2.0, Compression::PIZ)
    );
    assert_eq!(header.channels.list[0].name.to_string(), "Z");
    assert!(header.own_attributes.owner.is_some() && header.own_attributes.latitude.is_none());
    desk.expect("image a.exr --to-srgb -o b.png", 0, "left out its pixel aspect ratio");
}

#[test]
fn a_jpeg_with_a_hole_says_so() {
    let photo = image_of(64, 64, Format::new(Channels::Rgb, Depth::U8), noise);
    let mut jpeg = photo.encode(FileFormat::Jpeg).unwrap();
    assert!(Image::decode(&jpeg).unwrap().omissions().is_empty());
    jpeg.drain(jpeg.len() - 1500..jpeg.len() - 500);
    assert!(Image::decode(&jpeg).unwrap().omissions()[0].contains("damaged"));
}

#[test]
fn odd_tiffs_are_read_or_refused_by_name() {
    let mirrored = tiff_with(8, &[0b0000_0011], &[(Tag::FillOrder, &[2])]).unwrap();
    assert_eq!(mirrored.bytes(), [255, 255, 0, 0, 0, 0, 0, 0]);
    let palette: [(_, &[u16]); _] =
        [(Tag::PhotometricInterpretation, &[3]), (Tag::ColorMap, &[10, 200, 20, 100, 30, 50])];
    assert_eq!(tiff_with(2, &[0b0100_0000], &palette).unwrap().bytes(), [10, 20, 30, 200, 100, 50]);
    for (tag, value, name) in [
        (Tag::Compression, 3, "Group 3"),
        (Tag::Compression, 50_000, "ZSTD"),
        (Tag::BitsPerSample, 12, "12 bits"),
    ] {
        let message = tiff_with(2, &[0; 3], &[(tag, &[value])]).unwrap_err().to_string();
        assert!(message.contains(name), "{message}");
    }
}
