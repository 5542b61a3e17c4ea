//! Colours keep their look from one file to the next.

use moxcms::{ColorProfile, DataColorSpace, LutDataType, LutStore, LutType, LutWarehouse};
use tiff::tags::Tag;
use windrule::bitmap::{Channels, FileFormat, Image};

use super::metadata::{png_with, words};
use super::odd_files::tiff_with;
use super::values;
use crate::cli::Desk;

fn assert_near(found: &[f64], wanted: &[f64], tolerance: f64) {
    let is_near = |(found, wanted): (&f64, &f64)| (found - wanted).abs() <= tolerance;
    assert!(found.iter().zip(wanted).all(is_near), "{found:?} for {wanted:?}");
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
}

#[test]
fn a_transfer_function_is_never_applied_twice() {
    let desk = Desk::new();
    desk.write("in.png", png_with(&[55], &[(b"gAMA", &words(&[100_000]))]));
    for name in ["o.png", "o.tga", "o.tif"] {
        desk.expect(&format!("image in.png --to-srgb --strict -o {name}"), 0, "");
        assert_eq!(Image::decode(&desk.read(name)).unwrap().to_srgb().unwrap().bytes(), [128]);
    }
    for flag in ["--strict", "--to-linear"] {
        desk.expect(&format!("image in.png {flag} -o o.exr"), 0, "");
        assert_near(&values(&Image::decode(&desk.read("o.exr")).unwrap()), &[55.0 / 255.0], 0.001);
    }
}

#[test]
fn an_exr_holds_colours_outside_of_srgb() {
    let desk = Desk::new();
    desk.write("red.png", png_with(&[255, 0, 0], &[(b"cICP", &[12, 13, 0, 1])]));
    desk.expect("image red.png --to-linear --strict -o o.exr", 0, "");
    // The first column of the matrix from Display P3 to sRGB.
    assert_near(
        &values(&Image::decode(&desk.read("o.exr")).unwrap()),
        &[1.2249, -0.0421, -0.0196],
        0.002,
    );
    desk.expect("image o.exr --to-srgb -o o.png", 0, "are clipped");
}

#[test]
fn the_library_converts_for_a_file_that_holds_no_profile() {
    let p3 = Image::decode(&png_with(&[200, 100, 50], &[(b"cICP", &[12, 13, 0, 1])])).unwrap();
    let tga = Image::decode(&p3.encode(FileFormat::Tga).unwrap()).unwrap();
    assert_near(&values(&tga), &[215.0, 93.0, 31.0].map(|level| level / 255.0), 0.005);
    assert!(p3.omissions_in(FileFormat::Tga).is_empty());
    // A profile that is made here has no time of making.
    let made = Image::decode(&p3.encode(FileFormat::Jpeg).unwrap()).unwrap();
    assert_eq!(made.icc_profile().unwrap()[24..26], 2000_u16.to_be_bytes());

    let hdr = Image::decode(&png_with(&[200, 100, 50], &[(b"cICP", &[9, 16, 0, 1])])).unwrap();
    assert!(hdr.omissions_in(FileFormat::Tga)[0].contains("tone mapping"));
    let junk = Image::from_samples(1, 1, Channels::Gray, &[7_u8])
        .unwrap()
        .with_icc_profile(Some(vec![1; 9]));
    assert!(junk.omissions_in(FileFormat::Tga)[0].contains("cannot be applied"));
    assert_eq!(Image::decode(&junk.encode(FileFormat::Tga).unwrap()).unwrap().bytes(), [7]);
}

/// Of a press on which any ink gives a neutral grey of lightness 50.
fn grey_press() -> Vec<u8> {
    let ramp = |channels: usize| LutStore::Store16([0, u16::MAX].repeat(channels));
    let mut corners = [0x8000; 16 * 3];
    corners[0] = 0xff00;
    let mut profile = ColorProfile::default();
    (profile.color_space, profile.pcs) = (DataColorSpace::Cmyk, DataColorSpace::Lab);
    profile.lut_a_to_b_perceptual = Some(LutWarehouse::Lut(LutDataType {
        num_input_channels: 4,
        num_output_channels: 3,
        num_clut_grid_points: 2,
        matrix: moxcms::Matrix3d::IDENTITY,
        num_input_table_entries: 2,
        num_output_table_entries: 2,
        input_table: ramp(4),
        clut_table: LutStore::Store16(corners.into()),
        output_table: ramp(3),
        lut_type: LutType::Lut16,
    }));
    profile.encode().unwrap()
}

#[test]
fn inks_go_through_their_profile() {
    let cyan_and_paper = |profile: &[u8]| {
        let tags: [(_, &[u16]); _] =
            [(Tag::PhotometricInterpretation, &[5]), (Tag::SamplesPerPixel, &[4])];
        Image::decode(&tiff_with(2, &[&[255, 0, 0, 0, 0, 0, 0, 0]], &tags, profile)).unwrap()
    };
    assert_eq!(cyan_and_paper(&[]).bytes(), [0, 255, 255, 255, 255, 255]);
    let printed = cyan_and_paper(&grey_press());
    assert_near(&values(&printed), &[0.468, 0.468, 0.468, 1.0, 1.0, 1.0], 0.01);
    assert!(printed.icc_profile().is_none() && printed.omissions().is_empty());
    assert!(cyan_and_paper(&[1; 200]).omissions()[0].contains("cannot be applied"));
}
