//! Pixel operations, against their definitions in `f64`.

use windrule::bitmap::{Bitmap, BitmapError, Channels, Depth, Format, Image, MAX_OPS, Op, f16};
use windrule::{Device, Error};

use super::{formats, image_of, noise, to_linear, to_srgb, top, values};
use crate::support::{devices, gpus};

const EVERY_OP: [Op; 18] = [
    Op::Add(0.25),
    Op::Add(-1000.1),
    Op::Subtract(0.3),
    Op::Multiply(0.5),
    Op::Multiply(-3.7),
    Op::Gamma(2.2),
    Op::Gamma(0.0),
    Op::Gamma(0.5),
    Op::Gamma(-1.0),
    Op::Gamma(-2.5),
    Op::Invert,
    Op::MONOCHROME,
    Op::Threshold([0.1, 0.5, -2.0, 0.75]),
    Op::MatteInvert,
    Op::MatteColorDiff(0.0),
    Op::MatteColorDiff(0.4),
    Op::ToLinear,
    Op::ToSrgb,
];

fn apply(device: &Device, image: &Image, ops: &[Op]) -> Image {
    let mut bitmap = Bitmap::from_image(device, image).unwrap();
    bitmap.apply(ops).unwrap();
    bitmap.read().unwrap()
}

fn reference(op: Op, [r, g, b, a]: [f64; 4]) -> [f64; 4] {
    let colors = |change: &dyn Fn(f64) -> f64| [change(r), change(g), change(b), a];
    match op {
        Op::Add(value) => colors(&|c| c + f64::from(value)),
        Op::Subtract(value) => colors(&|c| c - f64::from(value)),
        Op::Multiply(value) => colors(&|c| c * f64::from(value)),
        Op::Gamma(0.0) => [r, g, b, a],
        Op::Gamma(gamma) => colors(&|c| c.powf(1.0 / f64::from(gamma))),
        Op::Invert => colors(&|c| 1.0 - c),
        Op::Monochrome(weights) => colors(&|_| {
            weights.iter().zip([r, g, b]).map(|(&weight, c)| f64::from(weight) * c).sum()
        }),
        Op::Threshold(limits) => [0, 1, 2, 3].map(|at| [r, g, b, a][at].max(limits[at].into())),
        Op::MatteInvert => [r, g, b, 1.0 - a],
        Op::MatteColorDiff(limit) => {
            [r, g, g.min(b), if b as f32 > limit { 1.0 - b + r.max(g) } else { 1.0 }]
        }
        Op::ToLinear => colors(&to_linear),
        Op::ToSrgb => colors(&to_srgb),
        _ => unreachable!("{op:?} has no reference"),
    }
}

/// Each result must be what rounding gives for some value within `slack` of the true one, which
/// allows for `f32` arithmetic and is far below a step of any narrower format.
fn assert_follows_definition(image: &Image, ops: &[Op], slack: impl Fn(f64, &[f64]) -> f64) {
    let (channels, depth) = (image.format().channels(), image.format().depth());
    let round = |value: f64| match depth {
        Depth::F16 => f16::from_f32(value as f32).into(),
        Depth::F32 => value,
        _ if value.is_nan() => 0.0,
        _ => (value.clamp(0.0, 1.0) * top(depth)).round() / top(depth),
    };
    let (count, before) = (channels.count(), values(image));
    for device in devices() {
        for (pixel, result) in
            before.chunks(count).zip(values(&apply(device, image, ops)).chunks(count))
        {
            let color = |at| pixel[if channels.has_color() { at } else { 0 }];
            let rgba = [
                color(0),
                color(1),
                color(2),
                if channels.has_alpha() { pixel[count - 1] } else { 1.0 },
            ];
            let expected = ops.iter().fold(rgba, |rgba, &op| reference(op, rgba));
            for (at, &found) in result.iter().enumerate() {
                let value = expected[if channels.has_alpha() && at == count - 1 { 3 } else { at }];
                let slack = if value.is_finite() { slack(value, pixel) } else { 0.0 };
                let is_right = (round(value - slack)..=round(value + slack)).contains(&found);
                assert!(
                    is_right || found.is_nan() && value.is_nan(),
                    "{ops:?} on {pixel:?} gave {result:?}, not {expected:?}"
                );
            }
        }
    }
}

/// Every half float in each channel, in four different orders.
fn every_half() -> Image {
    let pixel = |index: u16| {
        [1, 40_503, 25_173, 65_535].map(|step| f16::from_bits(index.wrapping_mul(step)))
    };
    Image::from_samples(
        256,
        256,
        Channels::Rgba,
        &(0..=u16::MAX).flat_map(pixel).collect::<Vec<_>>(),
    )
    .unwrap()
}

#[test]
fn every_operation_is_right_for_every_half() {
    let image = every_half();
    for op in EVERY_OP {
        assert_follows_definition(&image, &[op], |value, pixel| match op {
            Op::Gamma(_) | Op::ToLinear | Op::ToSrgb => 1e-5 * value.abs(),
            // Terms of opposite signs may cancel.
            Op::Monochrome(_) | Op::MatteColorDiff(_) => {
                2e-7 * pixel[..3].iter().filter(|c| c.is_finite()).map(|c| c.abs()).sum::<f64>()
                    + 2e-7 * value.abs()
            }
            _ => 0.0,
        });
    }
}

#[test]
fn untouched_halves_keep_their_bits() {
    let image = every_half();
    let channel = |image: &Image, at| -> Vec<_> {
        image
            .samples::<f16>()
            .unwrap()
            .iter()
            .skip(at)
            .step_by(4)
            .map(|half| half.to_bits())
            .collect()
    };
    for device in devices() {
        assert!(channel(&apply(device, &image, &[Op::Invert]), 3) == channel(&image, 3));
        assert!(channel(&apply(device, &image, &[Op::MatteInvert]), 0) == channel(&image, 0));
    }
}

#[test]
fn halves_round_ties_to_even_and_overflow_to_infinity() {
    let halves = |values: [f32; 3]| {
        Image::from_samples(1, 1, Channels::Rgb, &values.map(f16::from_f32)).unwrap()
    };
    let step = f32::from(f16::MIN_POSITIVE_SUBNORMAL);
    let cases = [
        ([2048.0, 2050.0, 65504.0], Op::Add(1.0), [2048.0, 2052.0, 65504.0]),
        ([65504.0, 65472.0, -16.0], Op::Add(16.0), [f32::INFINITY, 65472.0, 0.0]),
        ([step, 3.0 * step, -step], Op::Multiply(0.5), [0.0, 2.0 * step, -0.0]),
        ([-0.0, 0.0, -2.0], Op::Gamma(-1.0), [f32::NEG_INFINITY, f32::INFINITY, -0.5]),
    ];
    for device in devices() {
        for (before, op, after) in cases {
            assert_eq!(
                apply(device, &halves(before), &[op]).bytes(),
                halves(after).bytes(),
                "{op:?}"
            );
        }
    }
}

#[test]
fn a_chain_is_right_in_every_format() {
    for format in formats() {
        let fits = |op: &Op| op.channels_needed(format.channels()) == format.channels();
        let image = image_of(67, 71, format, noise);
        let ops = [
            Op::MatteColorDiff(0.2),
            Op::Multiply(4.0),
            Op::Subtract(1.5),
            Op::Threshold([-0.1, 0.2, 0.3, 0.4]),
            Op::Invert,
        ];
        let ops: Vec<_> = ops.into_iter().filter(fits).collect();
        assert_follows_definition(&image, &ops, |_, _| 2e-6);
    }
}

#[test]
fn grey_acts_as_three_equal_colours() {
    let image = image_of(9, 7, Format::new(Channels::GrayAlpha, Depth::F32), noise);
    let ops = [Op::Gamma(2.2), Op::Monochrome([0.5, 0.25, 1.0]), Op::MatteInvert];
    assert_follows_definition(&image, &ops, |_, _| 2e-6);
}

#[test]
fn integers_are_not_clamped_or_rounded_within_a_chain() {
    let levels: Vec<_> = (0..=u16::MAX).collect();
    let image = Image::from_samples(256, 256, Channels::Gray, &levels).unwrap();
    let there_and_back = [4.0, 1.0 / 1024.0, 256.0].map(Op::Multiply);
    for device in devices() {
        assert!(apply(device, &image, &there_and_back).samples() == Some(&levels[..]));
    }
}

#[test]
fn transfer_functions_see_straight_colour() {
    let image = Image::from_samples(1, 1, Channels::GrayAlpha, &[0.125_f32, 0.25]).unwrap();
    let image = image.with_alpha(windrule::Alpha::Premultiplied);
    for device in devices() {
        for (op, straight) in [(Op::ToSrgb, to_srgb(0.5)), (Op::ToLinear, to_linear(0.5))] {
            assert!((values(&apply(device, &image, &[op]))[0] - 0.25 * straight).abs() < 1e-6);
        }
    }
}

#[test]
fn a_chain_runs_on_past_one_binding() {
    let samples: Vec<_> = (0..3 * 4001 * 2801).map(|index| (index % 65_521) as f32).collect();
    let image = Image::from_samples(4001, 2801, Channels::Rgb, &samples).unwrap();
    for device in gpus() {
        let result = apply(device, &image, &[Op::Add(1.0)]);
        assert!(
            result
                .samples::<f32>()
                .unwrap()
                .iter()
                .zip(&samples)
                .all(|(&after, before)| after == before + 1.0)
        );
    }
}

#[test]
fn a_bad_chain_is_refused_and_changes_nothing() {
    for device in devices() {
        let mut bitmap = Bitmap::new(device, 1, 1, Format::new(Channels::Rgb, Depth::U8)).unwrap();
        assert!(matches!(
            bitmap.apply(&[Op::Invert, Op::MatteInvert]),
            Err(Error::Bitmap(BitmapError::MissingChannels { needed: Channels::Rgba, .. }))
        ));
        assert!(matches!(bitmap.apply(&[Op::Add(f32::NAN)]), Err(Error::NotFinite(_))));
        assert!(matches!(
            bitmap.apply(&[Op::Invert; MAX_OPS + 1]),
            Err(Error::LimitExceeded { .. })
        ));
        assert_eq!(bitmap.read().unwrap().bytes(), [0; 3]);
    }
}
