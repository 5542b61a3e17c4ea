//! Area resize, against the definition in `f64`.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use windrule::bitmap::{
    Bitmap, BitmapError, Channels, Depth, Format, Image, Processor, ResizeOptions,
};
use windrule::tensor::{ImageLayout, Tensor};
use windrule::{Alpha, Device};

use super::{DEPTHS, formats, image_of, noise, to_linear, to_srgb, top, values};
use crate::support::{cpu, devices};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Mode {
    Independent,
    Weighted,
    /// Weighted, and in linear light.
    Linear,
}

type Size = (u32, u32);

fn resize(device: &Device, image: &Image, (width, height): Size, mode: Mode) -> Image {
    let options = ResizeOptions::new()
        .with_alpha_weighting(mode != Mode::Independent)
        .with_linear_light(mode == Mode::Linear);
    let bitmap = Bitmap::from_image(device, image).unwrap();
    bitmap.resized(width, height, &options).unwrap().read().unwrap()
}

/// Each source pixel that `output` covers, and its share.
fn overlaps(from: u32, to: u32, output: u32) -> impl Iterator<Item = (usize, f64)> + Clone {
    let (from, to, output) = (u64::from(from), u64::from(to), u64::from(output));
    (output * from / to..((output + 1) * from).div_ceil(to)).map(move |at| {
        let overlap = ((output + 1) * from).min((at + 1) * to) - (output * from).max(at * to);
        (at as usize, overlap as f64 / from as f64)
    })
}

/// The true value of each output sample, and the mean magnitude of its window.
fn reference(image: &Image, (width, height): Size, mode: Mode) -> Vec<(f64, f64)> {
    let (source, format) = (values(image), image.format());
    let (count, has_alpha) = (format.channels().count(), format.channels().has_alpha());
    let is_premultiplied = format.alpha() == Alpha::Premultiplied;
    let mut expected = Vec::new();
    for (y, x) in (0..height).flat_map(|y| (0..width).map(move |x| (y, x))) {
        let mean = |value: &dyn Fn(&[f64]) -> f64| -> f64 {
            let row = |(row, down): (usize, f64)| -> f64 {
                let pixel =
                    |column| &source[(row * image.width() as usize + column) * count..][..count];
                overlaps(image.width(), width, x)
                    .map(|(at, across)| down * across * value(pixel(at)))
                    .sum()
            };
            overlaps(image.height(), height, y).map(row).sum()
        };
        let alpha_of = |pixel: &[f64]| if has_alpha { pixel[count - 1] } else { 1.0 };
        let alpha = mean(&alpha_of);
        for channel in 0..count {
            let weight = |pixel: &[f64]| if alpha > 0.0 { alpha_of(pixel) / alpha } else { 1.0 };
            let scale = |alpha: f64| if is_premultiplied && alpha > 0.0 { alpha } else { 1.0 };
            let value = match mode {
                _ if has_alpha && channel == count - 1 => alpha,
                Mode::Weighted if !is_premultiplied => {
                    mean(&|pixel| weight(pixel) * pixel[channel])
                }
                Mode::Linear => {
                    let light = |pixel: &[f64]| to_linear(pixel[channel] / scale(alpha_of(pixel)));
                    to_srgb(mean(&|pixel| weight(pixel) * light(pixel))) * scale(alpha)
                }
                _ => mean(&|pixel| pixel[channel]),
            };
            expected.push((value, mean(&|pixel| pixel[channel].abs()).max(value.abs())));
        }
    }
    expected
}

fn tolerance(format: Format, mode: Mode, (value, magnitude): (f64, f64)) -> f64 {
    let level = 1.0 / top(format.depth());
    match format.depth() {
        // Half a step of a half float, and the error of the sum before it is rounded.
        Depth::F16 => value.abs().max(6.2e-5) / 2048.0 + 1e-5 * magnitude,
        Depth::F32 => 1e-5 * magnitude,
        // This colour is rounded when alpha is divided out, and is multiplied by a rounded alpha.
        _ if mode == Mode::Linear && format.alpha() == Alpha::Premultiplied => 2.0 * level,
        _ => 0.51 * level,
    }
}

fn assert_exact_on<'a>(
    devices: impl Iterator<Item = &'a Device>,
    image: &Image,
    size: Size,
    mode: Mode,
) {
    let (expected, format) = (reference(image, size, mode), image.format());
    let mut first = None;
    for device in devices {
        let result = resize(device, image, size, mode);
        for (index, (found, &expected)) in values(&result).into_iter().zip(&expected).enumerate() {
            let is_right = match expected.0 {
                value if value.is_nan() => found.is_nan(),
                value if value.is_infinite() => found == value,
                value => (found - value).abs() <= tolerance(format, mode, expected),
            };
            assert!(
                is_right,
                "{image:?} to {size:?}, {mode:?}: sample {index} is {found}, not {}",
                expected.0
            );
        }
        let first: &Image = first.get_or_insert_with(|| result.clone());
        assert!(format.depth().is_float() || first.bytes() == result.bytes(), "back ends differ");
    }
}

fn assert_exact(image: &Image, size: Size, mode: Mode) {
    assert_exact_on(devices(), image, size, mode);
}

fn noisy((width, height): Size, format: Format) -> Image {
    image_of(width, height, format, noise)
}

/// A job for the direct kernel, and one that takes two passes of the separable kernel.
const SMALL_AND_LARGE: [(Size, Size); 2] = [((23, 7), (17, 9)), ((701, 6), (2, 5))];

#[test]
fn every_format_is_exact() {
    for format in formats() {
        // Compiling is slow, so each depth and each set of channels meets the large job once.
        let is_large_too = DEPTHS[format.channels().count() % 4] == format.depth();
        for (from, to) in SMALL_AND_LARGE.into_iter().take(1 + usize::from(is_large_too)) {
            assert_exact(&noisy(from, format), to, Mode::Independent);
        }
    }
}

#[test]
fn every_kind_of_ratio_is_exact() {
    let jobs = [
        ((9, 5), (9, 5)),
        ((600, 18), (300, 9)),
        ((3, 2), (700, 11)),
        ((1000, 30), (123, 4)),
        ((5, 300), (600, 7)),
        ((640, 3), (10, 7)),
        ((130, 4200), (2, 1)),
    ];
    for depth in [Depth::U8, Depth::F32] {
        for (from, to) in jobs {
            assert_exact(&noisy(from, Format::new(Channels::Gray, depth)), to, Mode::Independent);
        }
    }
}

#[test]
fn alpha_weighting_and_linear_light_are_exact() {
    let cases = [
        (Channels::Rgba, Depth::U8, Mode::Weighted),
        (Channels::GrayAlpha, Depth::U16, Mode::Weighted),
        (Channels::GrayAlpha, Depth::F16, Mode::Weighted),
        (Channels::Rgb, Depth::U8, Mode::Linear),
        (Channels::GrayAlpha, Depth::U16, Mode::Linear),
        (Channels::Rgba, Depth::F32, Mode::Linear),
    ];
    for (channels, depth, mode) in cases {
        for (from, to) in SMALL_AND_LARGE {
            assert_exact(&noisy(from, Format::new(channels, depth)), to, mode);
        }
    }
}

#[test]
fn bytes_are_exact_on_the_cpu_in_rows_that_are_opaque_or_clear_or_neither() {
    for channels in [Channels::Gray, Channels::GrayAlpha, Channels::Rgb, Channels::Rgba] {
        let mut samples = noisy((38, 18), Format::new(channels, Depth::U8)).bytes().to_vec();
        for (index, pixel) in samples.chunks_mut(channels.count()).enumerate() {
            let alpha = pixel.last_mut().unwrap();
            *alpha = [255, if index % 38 < 20 { 0 } else { *alpha }, *alpha][index / (6 * 38)];
        }
        let image = Image::from_samples(38, 18, channels, &samples).unwrap();
        for size in [(19, 9), (13, 7), (2, 1)] {
            assert_exact_on([cpu()].into_iter(), &image, size, Mode::Weighted);
        }
    }
}

#[test]
fn a_batch_of_bytes_on_the_host_is_resized_as_its_bitmaps_are() {
    let format = Format::new(Channels::Rgb, Depth::U8);
    let bytes = noisy((67, 2 * 63), format).bytes().to_vec();
    let batch = Tensor::from_slice(cpu(), &bytes, &[2, 63, 67, 3]).unwrap().flipped(0).unwrap();
    let expected = bytes.chunks(bytes.len() / 2).rev().flat_map(|samples| {
        let image = Image::from_samples(67, 63, Channels::Rgb, samples).unwrap();
        resize(cpu(), &image, (11, 9), Mode::Independent).bytes().to_vec()
    });
    let found = batch.resized(11, 9, ImageLayout::Hwc).unwrap().read::<u8>().unwrap();
    assert_eq!(found, expected.collect::<Vec<_>>());
}

#[test]
fn bytes_are_weighted_exactly_beside_wholly_clear_parts() {
    let format = Format::new(Channels::Rgba, Depth::U8);
    // The first has ties in one digit. The others' sums take two, in each of the kernels.
    for (from, to) in [((40, 12), (20, 6)), ((251, 241), (84, 81)), ((251, 241), (30, 29))] {
        let mut samples = noisy(from, format).samples::<u8>().unwrap().to_vec();
        for (index, pixel) in (0..).zip(samples.as_chunks_mut::<4>().0) {
            let part = 4 * (index % from.0) / from.0;
            pixel[3] = [pixel[3], 0, u8::from(pixel[3] < 9), 255][part as usize];
        }
        let image = Image::from_samples(from.0, from.1, Channels::Rgba, &samples).unwrap();
        assert_exact(&image, to, Mode::Weighted);
    }
}

#[test]
fn premultiplied_colour_is_not_weighted_twice() {
    for depth in [Depth::U8, Depth::F32] {
        let straight = Format::new(Channels::Rgba, depth);
        let image =
            noisy((23, 7), straight).convert(straight.with_alpha(Alpha::Premultiplied)).unwrap();
        assert_exact(&image, (17, 9), Mode::Weighted);
        assert_exact(&image, (17, 9), Mode::Linear);
    }
}

#[test]
fn the_widest_sums_are_exact() {
    let format = Format::new(Channels::GrayAlpha, Depth::U16);
    assert_exact(&noisy((70_001, 13), format), (3, 2), Mode::Linear);
    assert_exact(&noisy((509, 503), format), (508, 502), Mode::Weighted);
}

#[test]
fn a_tall_image_takes_several_launches() {
    let format = Format::new(Channels::Gray, Depth::U8);
    assert_exact(&noisy((1, 300_001), format), (1, 270_000), Mode::Independent);
}

#[test]
fn a_bitmap_may_exceed_one_binding() {
    let image = noisy((4099, 2100), Format::new(Channels::Rgba, Depth::F32));
    let small = noisy((3, 5), image.format());
    for (image, size) in [(&image, (3, 1)), (&small, (4099, 2100))] {
        let expected = resize(cpu(), image, size, Mode::Independent);
        for device in crate::support::gpus() {
            let found = resize(device, image, size, Mode::Independent);
            let mut pairs =
                found.samples::<f32>().unwrap().iter().zip(expected.samples::<f32>().unwrap());
            assert!(pairs.all(|(found, expected)| (found - expected).abs() <= 1e-5 * expected));
        }
    }
}

#[test]
fn a_constant_image_stays_constant_to_the_last_bit() {
    let cases = [
        (Channels::Rgba, Depth::U8, Mode::Weighted),
        (Channels::GrayAlpha, Depth::U16, Mode::Linear),
        (Channels::GrayAlpha, Depth::F16, Mode::Weighted),
        (Channels::Rgba, Depth::F32, Mode::Linear),
    ];
    for (channels, depth, mode) in cases {
        let format = Format::new(channels, depth);
        for color in [[0.1, 0.7], [0.9, 0.0]] {
            let flat = |(width, height)| image_of(width, height, format, |index| color[index % 2]);
            for ((from, to), device) in SMALL_AND_LARGE
                .into_iter()
                .flat_map(|job| devices().map(move |device| (job, device)))
            {
                assert_eq!(
                    resize(device, &flat(from), to, mode).bytes(),
                    flat(to).bytes(),
                    "{format}"
                );
            }
        }
    }
}

#[test]
fn the_cases_that_opencv_gets_wrong() {
    let grey = |depth| Format::new(Channels::Gray, depth);
    let white = image_of(2902, 2902, grey(Depth::U8), |_| 1.0);
    let tenths = image_of(4096, 4096, grey(Depth::F32), |_| 0.1);
    let ramp = Image::from_samples(3, 1, Channels::Gray, &[0.1_f32, 0.2, 0.3]).unwrap();
    for device in devices() {
        assert_eq!(resize(device, &white, (1, 1), Mode::Independent).bytes(), [255]);
        assert_eq!(
            resize(device, &tenths, (1, 1), Mode::Independent).samples(),
            Some(&[0.1_f32][..])
        );
        let column = values(&resize(device, &ramp, (1, 2), Mode::Independent));
        assert!(column.len() == 2 && column.iter().all(|value| (value - 0.2).abs() < 1e-7));
    }
    assert_exact(&noisy((2001, 3), grey(Depth::U16)), (2000, 3), Mode::Independent);
}

#[test]
fn an_extreme_pixel_reaches_only_the_outputs_that_cover_it() {
    let format = Format::new(Channels::Gray, Depth::F32);
    for extreme in [f64::INFINITY, f64::NEG_INFINITY, f64::NAN, 3e38] {
        for (from, to) in [((23, 7), (17, 9)), ((1000, 30), (123, 4)), ((701, 6), (2, 5))] {
            let value = |index| if index % 997 == 40 { extreme } else { noise(index) - 0.5 };
            assert_exact(&image_of(from.0, from.1, format, value), to, Mode::Independent);
        }
    }
    for (from, to) in SMALL_AND_LARGE {
        let huge = image_of(from.0, from.1, format, |index| 3.4e38 - 1e37 * noise(index));
        assert_exact(&huge, to, Mode::Independent);
    }
}

#[test]
fn transparent_black_leaves_no_fringe() {
    let edge =
        Image::from_samples(2, 1, Channels::Rgba, &[255_u8, 200, 0, 255, 0, 0, 0, 0]).unwrap();
    let stripes = Image::from_samples(2, 1, Channels::Gray, &[0_u8, 255]).unwrap();
    for device in devices() {
        assert_eq!(resize(device, &edge, (1, 1), Mode::Weighted).bytes(), [255, 200, 0, 128]);
        assert_eq!(resize(device, &edge, (1, 1), Mode::Independent).bytes(), [128, 100, 0, 128]);
        assert_eq!(resize(device, &stripes, (1, 1), Mode::Linear).bytes(), [188]);
    }
}

#[test]
fn a_target_is_overwritten_and_must_have_the_format_of_the_source() {
    let format = Format::new(Channels::Rgb, Depth::U8);
    let ((from, to), options) = (SMALL_AND_LARGE[0], ResizeOptions::new());
    for device in devices() {
        let (image, mut processor) = (noisy(from, format), Processor::new(device));
        let source = Bitmap::from_image(device, &image).unwrap();
        let mut target = Bitmap::from_image(device, &noisy(to, format)).unwrap();
        processor.resize(&source, &mut target, &options).unwrap();
        assert_eq!(
            target.read().unwrap().bytes(),
            resize(cpu(), &image, to, Mode::Weighted).bytes()
        );

        let grey = Format::new(Channels::Gray, Depth::U8);
        assert_eq!(
            processor.resize(&source, &mut Bitmap::new(device, 1, 1, grey).unwrap(), &options),
            Err(BitmapError::FormatMismatch { from: format, to: grey }.into())
        );
    }
}

fn any_job() -> impl Strategy<Value = (Image, Size, Mode)> {
    let size =
        || (prop_oneof![1..12_u32, 1..400_u32], prop_oneof![3 => 1..12_u32, 1 => 1..150_u32]);
    let format = proptest::sample::select(formats().collect::<Vec<_>>());
    let mode = proptest::sample::select(&[Mode::Independent, Mode::Weighted, Mode::Linear][..]);
    (size(), format, size(), mode)
        .prop_map(|(from, format, to, mode)| (noisy(from, format), to, mode))
}

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..Config::default() }
}

proptest! {
    #![proptest_config(seeded(150))]
    #[test]
    fn any_job_is_exact_on_the_cpu((image, size, mode) in any_job()) {
        assert_exact_on([cpu()].into_iter(), &image, size, mode);
    }
}

proptest! {
    // Nearly every case compiles a kernel.
    #![proptest_config(seeded(4))]
    #[test]
    fn any_job_is_exact_everywhere((image, size, mode) in any_job()) {
        assert_exact(&image, size, mode);
    }
}
