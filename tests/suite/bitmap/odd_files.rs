//! JPEG, TIFF and TGA files that are odd or damaged.

use std::io::Cursor;

use tiff::encoder::TiffEncoder;
use tiff::tags::Tag;
use windrule::Alpha;
use windrule::bitmap::{Channels, Depth, FileFormat, Format, Image};

use super::{image_of, noise};

/// One row of grey bytes in strips, unless `tags` say otherwise.
pub fn tiff_with(width: u16, chunks: &[&[u8]], tags: &[(Tag, &[u16])], profile: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut file = TiffEncoder::new(Cursor::new(&mut bytes)).unwrap();
    let mut page = file.image_directory().unwrap();
    let (offsets, lengths): (Vec<_>, Vec<_>) = chunks
        .iter()
        .map(|&chunk| (page.write_data(chunk).unwrap() as u16, chunk.len() as u16))
        .unzip();
    let is_tiled = tags.iter().any(|&(tag, _)| tag == Tag::TileWidth);
    let usual: [(_, &[u16]); _] = [
        (Tag::ImageWidth, &[width]),
        (Tag::ImageLength, &[1]),
        (Tag::PhotometricInterpretation, &[1]),
        (Tag::BitsPerSample, &[8]),
        (if is_tiled { Tag::TileOffsets } else { Tag::StripOffsets }, &offsets),
        (if is_tiled { Tag::TileByteCounts } else { Tag::StripByteCounts }, &lengths),
    ];
    usual.iter().chain(tags).for_each(|&(tag, values)| page.write_tag(tag, values).unwrap());
    if !profile.is_empty() {
        page.write_tag(Tag::IccProfile, profile).unwrap();
    }
    page.finish().unwrap();
    bytes
}

fn read_tiff(width: u16, chunks: &[&[u8]], tags: &[(Tag, &[u16])]) -> windrule::Result<Image> {
    Image::decode(&tiff_with(width, chunks, tags, &[]))
}

#[test]
fn odd_tiffs_are_read_or_refused_by_name() {
    let one_bit: (_, &[u16]) = (Tag::BitsPerSample, &[1]);
    let mirrored = read_tiff(8, &[&[0b0000_0011]], &[one_bit, (Tag::FillOrder, &[2])]).unwrap();
    assert_eq!(mirrored.bytes(), [255, 255, 0, 0, 0, 0, 0, 0]);
    let palette: [(_, &[u16]); _] = [
        one_bit,
        (Tag::PhotometricInterpretation, &[3]),
        (Tag::ColorMap, &[10, 200, 20, 100, 30, 50]),
    ];
    assert_eq!(
        read_tiff(2, &[&[0b0100_0000]], &palette).unwrap().bytes(),
        [10, 20, 30, 200, 100, 50]
    );
    for (tag, value, name) in [
        (Tag::Compression, 3, "Group 3"),
        (Tag::Compression, 50_000, "ZSTD"),
        (Tag::BitsPerSample, 12, "12 bits"),
        (Tag::PhotometricInterpretation, 8, "Lab"),
    ] {
        let message = read_tiff(2, &[&[0; 3]], &[(tag, &[value])]).unwrap_err().to_string();
        assert!(message.contains(name), "{message}");
    }
}

#[test]
fn a_further_channel_does_not_disturb_a_predictor() {
    let tags: [(_, &[u16]); _] = [
        (Tag::PhotometricInterpretation, &[2]),
        (Tag::SamplesPerPixel, &[4]),
        (Tag::ExtraSamples, &[0]),
        (Tag::Predictor, &[2]),
    ];
    let image = read_tiff(2, &[&[10, 20, 30, 99, 1, 2, 3, 99]], &tags).unwrap();
    assert_eq!(image.bytes(), [10, 20, 30, 11, 22, 33]);
    assert_eq!(image.omissions(), ["the channels beyond colour and alpha"]);
}

#[test]
fn planar_tiles_may_overhang_the_page() {
    let tags: [(_, &[u16]); _] = [
        (Tag::SamplesPerPixel, &[2]),
        (Tag::PlanarConfiguration, &[2]),
        (Tag::TileWidth, &[2]),
        (Tag::TileLength, &[2]),
    ];
    let tiles: [&[u8]; _] = [&[1, 2, 0, 0], &[3, 0, 0, 0], &[4, 5, 0, 0], &[6, 0, 0, 0]];
    assert_eq!(read_tiff(3, &tiles, &tags).unwrap().bytes(), [1, 4, 2, 5, 3, 6]);
}

#[test]
fn tags_that_would_be_wrong_in_another_file_are_named() {
    let tags: [(_, &[u16]); _] = [(Tag::GeoKeyDirectoryTag, &[1]), (Tag::Unknown(50_000), &[1])];
    let omissions = read_tiff(1, &[&[0]], &tags).unwrap().omissions_in(FileFormat::Tiff);
    assert_eq!(omissions, ["its georeferencing", "its TIFF tags 50000"]);
}

#[test]
fn a_jpeg_with_a_hole_says_so() {
    let photo = image_of(64, 64, Format::new(Channels::Rgb, Depth::U8), noise);
    let sequential = photo.encode(FileFormat::Jpeg).unwrap();
    // Noise, saved by Pillow with `progressive=True, restart_marker_rows=2`.
    let progressive = include_bytes!("progressive.jpg").to_vec();
    for jpeg in [sequential, progressive] {
        assert!(Image::decode(&jpeg).unwrap().omissions().is_empty());
        let is_noticed = |damaged: Vec<u8>| {
            Image::decode(&damaged)
                .map_or(true, |image| image.omissions().concat().contains("damaged"))
        };
        for at in (700..jpeg.len() - 520).step_by(jpeg.len() / 9) {
            let (before, after) = (&jpeg[..at], &jpeg[at + 512..]);
            assert!(is_noticed([before, after].concat()), "a hole at {at}");
            assert!(is_noticed([before, &[0xff, 0xd9]].concat()), "an end at {at}");
        }
    }
}

#[test]
fn a_jpeg_names_the_segments_that_it_loses() {
    let jpeg = image_of(1, 1, Format::new(Channels::Gray, Depth::U8), noise);
    let jpeg = jpeg.encode(FileFormat::Jpeg).unwrap();
    let file = [&jpeg[..2], b"\xff\xed\0\x04IP\xff\xe5\0\x02", &jpeg[2..], &[7; 300]].concat();
    assert_eq!(
        Image::decode(&file).unwrap().omissions_in(FileFormat::Jpeg),
        ["its IPTC and Photoshop data", "its APP5 data", "the data after its end, such as a video"]
    );
}

#[test]
fn a_tga_says_what_its_fourth_byte_is() {
    let tga = |alpha_bits, alpha| {
        [0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 1, 0, 32, alpha_bits, 3, 2, 1, alpha]
    };
    let read = |file: &[u8]| Image::decode(file).unwrap();
    assert_eq!(read(&tga(0, 0)).bytes(), [1, 2, 3, 255]);
    assert_eq!(read(&tga(0, 9)).bytes(), [1, 2, 3, 9]);
    assert_eq!(read(&tga(8, 0)).bytes(), [1, 2, 3, 0]);
    let footer = b"\x04\x16\0\0\0\0\0\0\0TRUEVISION-XFILE.\0";
    let premultiplied = read(&[&tga(8, 9)[..], &[0; 494], footer].concat());
    assert_eq!(premultiplied.format().alpha(), Alpha::Premultiplied);
}

#[test]
fn the_runs_of_a_tga_end_with_its_rows() {
    let flat = Image::from_samples(3, 2, Channels::Gray, &[7_u8; 6]).unwrap();
    assert_eq!(flat.encode(FileFormat::Tga).unwrap()[18..], [0x82, 7, 0x82, 7]);
}
