//! Reading and writing image files.

use std::io::Cursor;

use exr::prelude::{AnyChannel, AnyChannels, FlatSamples, IntegerBounds, Layer, WritableImage};
use image::{DynamicImage, ImageEncoder};
use tiff::encoder::{TiffEncoder, colortype};
use tiff::tags::Tag;
use windrule::bitmap::{BitmapError, Channels, Depth, FileFormat, Format, Image, f16};
use windrule::{Alpha, Error};

use super::{formats, image_of, noise, values};

const LOSSLESS: [FileFormat; 5] =
    [FileFormat::Png, FileFormat::WebP, FileFormat::Tiff, FileFormat::Tga, FileFormat::Exr];

fn through(image: &Image, file: FileFormat) -> Image {
    let bytes = image.encode(file).unwrap();
    assert_eq!(FileFormat::detect(&bytes), Some(file));
    assert_eq!(Image::decode_size(&bytes).unwrap(), [image.width(), image.height()]);
    Image::decode(&bytes).unwrap()
}

/// Just enough of a profile to say which colour space it is for.
pub fn profile(space: &[u8; 4]) -> Vec<u8> {
    [&[7; 16][..], space, &[9; 200]].concat()
}

#[test]
fn lossless_files_give_back_what_they_store() {
    for file in LOSSLESS {
        for format in formats().flat_map(|format| [format, format.with_alpha(Alpha::Premultiplied)])
        {
            let image =
                image_of(13, 5, file.stored_format(format), |index| 3.0 * noise(index) - 1.0);
            let back = through(&image, file);
            assert_eq!((back.format(), back.width()), (image.format(), 13), "{file}");
            assert_eq!(back.bytes(), image.bytes(), "{file} of {format}");
        }
    }
}

#[test]
fn a_png_of_many_parts_has_the_same_bytes_on_any_number_of_threads() {
    let rows: Vec<u8> = (0..1021 * 7).map(|at| (255.0 * noise(at / 9)) as u8).collect();
    let image = Image::from_samples(1021, 2100, Channels::Gray, &rows.repeat(300)).unwrap();
    let [one, three] = [1, 3].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| image.encode(FileFormat::Png).unwrap())
    });
    assert!(one == three);
    let mut decoder = png::Decoder::new(Cursor::new(&one));
    decoder.ignore_checksums(false);
    let mut pixels = vec![0; image.bytes().len()];
    decoder.read_info().unwrap().next_frame(&mut pixels).unwrap();
    assert!(pixels == image.bytes());
}

#[test]
fn depth_and_channels_survive_where_they_can() {
    let cases = [
        (FileFormat::Png, Channels::GrayAlpha, Depth::U16, Channels::GrayAlpha, Depth::U16),
        (FileFormat::Png, Channels::Rgb, Depth::F16, Channels::Rgb, Depth::U16),
        (FileFormat::Tiff, Channels::Gray, Depth::F32, Channels::Gray, Depth::F32),
        (FileFormat::Exr, Channels::Rgba, Depth::F16, Channels::Rgba, Depth::F16),
        (FileFormat::Exr, Channels::Gray, Depth::U16, Channels::Gray, Depth::F32),
        (FileFormat::Tga, Channels::Gray, Depth::U16, Channels::Gray, Depth::U8),
        (FileFormat::Jpeg, Channels::GrayAlpha, Depth::U8, Channels::Gray, Depth::U8),
    ];
    for (file, channels, depth, saved_channels, saved_depth) in cases {
        let saved = through(&image_of(3, 2, Format::new(channels, depth), noise), file).format();
        assert_eq!((saved.channels(), saved.depth()), (saved_channels, saved_depth), "{file}");
    }
}

#[test]
fn each_file_gets_its_own_alpha_convention() {
    let straight = Image::from_samples(1, 1, Channels::Rgba, &[1.0_f32, 0.5, 0.0, 0.25]).unwrap();
    let exr = through(&straight, FileFormat::Exr);
    assert_eq!(values(&exr), [0.25, 0.125, 0.0, 0.25]);
    assert_eq!(through(&exr, FileFormat::Tga).bytes(), [255, 128, 0, 64]);
    assert_eq!(exr.to_rgba8().unwrap(), [255, 128, 0, 64]);
    let over_white = through(&exr, FileFormat::Jpeg);
    assert!(over_white.bytes().iter().zip([255, 223, 191]).all(|(a, b)| a.abs_diff(b) <= 2));
}

#[test]
fn a_profile_is_carried_unless_it_is_for_other_channels() {
    for file in [FileFormat::Png, FileFormat::Jpeg, FileFormat::WebP, FileFormat::Tiff] {
        let image = image_of(3, 2, Format::new(Channels::Rgb, Depth::U16), noise);
        let saved = |space| through(&image.clone().with_icc_profile(Some(profile(space))), file);
        assert_eq!(saved(b"RGB ").icc_profile(), Some(&profile(b"RGB ")[..]), "{file}");
        assert_eq!(saved(b"CMYK").icc_profile(), None, "{file}");
    }
}

#[test]
fn every_exif_orientation_is_applied() {
    let grey = image::GrayImage::from_raw(3, 2, vec![1, 2, 3, 4, 5, 6]).unwrap();
    for code in 1..=8 {
        let exif =
            [&b"II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0"[..], &[code], &[0; 7]].concat();
        let mut bytes = Vec::new();
        let mut encoder = image::codecs::png::PngEncoder::new(&mut bytes);
        encoder.set_exif_metadata(exif).unwrap();
        grey.write_with_encoder(encoder).unwrap();

        let mut expected = DynamicImage::from(grey.clone());
        expected.apply_orientation(image::metadata::Orientation::from_exif(code).unwrap());
        let found = Image::decode(&bytes).unwrap();
        assert_eq!(Image::decode_size(&bytes).unwrap(), [found.width(), found.height()]);
        assert_eq!(
            (found.width(), found.bytes()),
            (expected.width(), expected.as_bytes()),
            "{code}"
        );
    }
}

#[test]
fn palettes_are_expanded() {
    let mut png = Vec::new();
    let mut encoder = png::Encoder::new(&mut png, 2, 1);
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_palette(&[10, 20, 30, 40, 50, 60][..]);
    encoder.set_trns(&[128][..]);
    encoder.write_header().unwrap().write_image_data(&[1, 0]).unwrap();
    assert_eq!(Image::decode(&png).unwrap().bytes(), [40, 50, 60, 255, 10, 20, 30, 128]);

    let mut tiff = Cursor::new(Vec::new());
    let mut encoder = TiffEncoder::new(&mut tiff).unwrap();
    let mut page = encoder.new_image::<colortype::Gray8>(2, 1).unwrap();
    let colors: Vec<u16> = (0..768).map(|at| (at % 256 + at / 256) % 256 * 257).collect();
    page.encoder().write_tag(Tag::PhotometricInterpretation, 3_u16).unwrap();
    page.encoder().write_tag(Tag::ColorMap, &colors[..]).unwrap();
    page.write_data(&[200, 7]).unwrap();
    assert_eq!(Image::decode(tiff.get_ref()).unwrap().bytes(), [200, 201, 202, 7, 8, 9]);

    let mut gif = Cursor::new(Vec::new());
    let pixels = image::RgbaImage::from_raw(1, 1, vec![9, 8, 7, 255]).unwrap();
    pixels.write_to(&mut gif, image::ImageFormat::Gif).unwrap();
    assert_eq!(Image::decode(gif.get_ref()).unwrap().bytes(), [9, 8, 7, 255]);
}

/// Two pixels in a frame of three. The channel at index `n` holds `n + 1`.
fn exr_with(names: &[&str]) -> Vec<u8> {
    let channel = |(name, value): (&&str, u8)| {
        AnyChannel::new(*name, FlatSamples::F16(vec![f16::from(value); 2]))
    };
    let channels = AnyChannels::sort(names.iter().zip(1..).map(channel).collect());
    let mut file = exr::image::Image::from_layer(Layer::new(
        (2, 1),
        Default::default(),
        Default::default(),
        channels,
    ));
    file.attributes.display_window = IntegerBounds::new((-1, 0), (3, 1));
    let mut bytes = Cursor::new(Vec::new());
    file.write().to_buffered(&mut bytes).unwrap();
    bytes.into_inner()
}

#[test]
fn the_picture_is_found_among_the_channels_of_an_exr() {
    let decode = |names| Image::decode(&exr_with(names));
    assert_eq!(values(&decode(&["Z"]).unwrap()), [0.0, 1.0, 1.0]);
    let layered = decode(&["main.R", "main.G", "main.B", "Z"]).unwrap();
    assert_eq!(values(&layered)[6..], [1.0, 2.0, 3.0]);
    assert_eq!(layered.omissions(), ["the channels Z"]);
    assert!(decode(&["U", "V"]).unwrap_err().to_string().ends_with("the picture: U, V"));
}

#[test]
fn a_truncated_file_is_an_error_that_names_its_format() {
    let image = image_of(40, 30, Format::new(Channels::Rgb, Depth::U8), noise);
    for file in LOSSLESS.into_iter().chain([FileFormat::Jpeg]) {
        let bytes = image.encode(file).unwrap();
        for end in (18..bytes.len() - 30).step_by(41) {
            let message = Image::decode(&bytes[..end]).unwrap_err().to_string();
            assert!(message.starts_with(&format!("not a readable {file} file: ")), "{message}");
        }
    }
}

#[test]
fn a_damaged_file_never_panics() {
    let image = image_of(9, 7, Format::new(Channels::Rgba, Depth::U8), noise);
    for file in LOSSLESS.into_iter().chain([FileFormat::Jpeg]) {
        let bytes = image.encode(file).unwrap();
        let is_refused = |&(at, value): &(usize, u8)| {
            let mut damaged = bytes.clone();
            damaged[at] = value;
            Image::decode(&damaged).is_err()
        };
        let damage = (0..bytes.len()).flat_map(|at| [(at, 0), (at, 3)]);
        assert!(damage.filter(is_refused).count() > 0, "{file}");
    }
}

#[test]
fn unknown_and_oversized_files_are_refused() {
    for bytes in [&b""[..], b"<svg xmlns='http://www.w3.org/2000/svg'/>"] {
        assert_eq!(Image::decode(bytes).unwrap_err(), BitmapError::UnknownFile.into());
    }
    let huge_tga = [0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 255, 255, 255, 255, 24, 0];
    assert!(matches!(Image::decode(&huge_tga), Err(Error::LimitExceeded { .. })));
    let wide = image_of(20_000, 1, Format::new(Channels::Gray, Depth::U8), noise);
    assert!(matches!(
        wide.encode(FileFormat::WebP),
        Err(Error::LimitExceeded { limit: 16_384, .. })
    ));
}
