//! The CPU back end of `apply`. Samples stay interleaved, and go through the chain as floats.

use bytemuck::{cast_slice, cast_slice_mut};
use fearless_simd::{f32x16, mask32x16, prelude::*};

use super::Op;
use crate::bitmap::{Channels, Format, Sample};
use crate::{loops, simd};

const LANES: usize = 16;
/// Samples that go through the whole chain together, while they are in the nearest cache. They
/// are whole vectors, and whole pixels in every format.
const BLOCK: usize = 96 * LANES;
const BLOCKS_PER_TASK: usize = 32;

pub fn apply<T: Sample>(samples: &mut [T], format: Format, ops: &[Op]) {
    let chain = Chain::new::<T>(format, ops, samples.len());
    loops::chunks_mut(samples, BLOCKS_PER_TASK * BLOCK, |_, blocks| {
        simd::dispatch!(simd => chain.apply(simd, blocks));
    });
}

struct Chain<'a> {
    format: Format,
    /// What the first operations make of each colour sample, by its bits. It may be empty.
    table: Vec<f32>,
    /// The others.
    ops: &'a [Op],
}

impl<'a> Chain<'a> {
    /// Powers are slow, so they are tabulated if there are far more `samples` than values of `T`.
    fn new<T: Sample>(format: Format, ops: &'a [Op], samples: usize) -> Self {
        let has_power = |op: &Op| matches!(op, Op::Gamma(_) | Op::ToLinear | Op::ToSrgb);
        let is_curve = |op: &&Op| match op {
            Op::ToLinear | Op::ToSrgb => !format.is_premultiplied(),
            _ => has_power(op) || scale_and_offset(**op).is_some(),
        };
        let (curves, rest) = ops.split_at(ops.iter().take_while(is_curve).count());
        let values = 1_u64 << (8 * size_of::<T>());
        if !curves.iter().any(has_power) || size_of::<T>() > 2 || (samples as u64) < 2 * values {
            return Self { format, table: Vec::new(), ops };
        }
        let table = loops::tabulate(values as usize, |bits| {
            let sample: T = match size_of::<T>() {
                1 => bytemuck::cast(bits as u8),
                _ => bytemuck::cast(bits as u16),
            };
            curves.iter().fold([sample.to_value(); 4], |rgba, op| op.on(rgba, false))[0]
        });
        Self { format, table, ops: rest }
    }

    #[inline(always)]
    fn apply<S: Simd, T: Sample>(&self, simd: S, blocks: &mut [T]) {
        let mut buffer = [[0.0; LANES]; BLOCK / LANES];
        for block in blocks.chunks_mut(BLOCK) {
            let vectors = &mut buffer[..block.len().div_ceil(LANES)];
            let values = &mut vectors.as_flattened_mut()[..block.len()];
            T::to_values(block, values);
            if !self.table.is_empty() {
                match size_of::<T>() {
                    1 => self.look_up::<u8>(cast_slice(block), values),
                    _ => self.look_up::<u16>(cast_slice(block), values),
                }
            }
            let has_nan = simd::outlined!(simd, self.run(simd, vectors));
            let values = &vectors.as_flattened()[..block.len()];
            if has_nan && T::DEPTH.is_float() {
                store_changed(values, block);
            } else {
                T::from_values(values, block);
            }
        }
    }

    fn look_up<Bits: Copy + Into<usize>>(&self, samples: &[Bits], values: &mut [f32]) {
        let channels = self.format.channels;
        let colors = channels.count() - usize::from(channels.has_alpha());
        for channel in 0..colors {
            for at in (channel..values.len()).step_by(channels.count()) {
                values[at] = self.table[samples[at].into()];
            }
        }
    }

    /// Returns whether any result is NaN.
    #[inline(always)]
    fn run<S: Simd>(&self, simd: S, vectors: &mut [[f32; LANES]]) -> bool {
        let is_color = mask32x16::from_bitmask(
            simd,
            match self.format.channels {
                Channels::GrayAlpha => 0x5555,
                Channels::Rgba => 0x7777,
                Channels::Gray | Channels::Rgb => 0xffff,
            },
        );
        for &op in self.ops {
            let Some((scale, offset)) = scale_and_offset(op) else {
                by_pixel(op, self.format, cast_slice_mut(vectors));
                continue;
            };
            // Selecting among the results would make a masked store, which AMD's cores are slow at.
            let scale = is_color.select(f32x16::splat(simd, scale), f32x16::splat(simd, 1.0));
            let offset = is_color.select(f32x16::splat(simd, offset), f32x16::splat(simd, -0.0));
            for vector in &mut *vectors {
                (f32x16::load_array_ref(simd, vector) * scale + offset).store_array(vector);
            }
        }
        let mut is_nan = mask32x16::splat(simd, false);
        for vector in vectors {
            is_nan |= f32x16::load_array_ref(simd, vector).is_nan();
        }
        is_nan.any_true()
    }
}

/// The operations that multiply each colour and then add to it, to the same bits as [`Op::on`].
fn scale_and_offset(op: Op) -> Option<(f32, f32)> {
    match op {
        Op::Add(value) => Some((1.0, value)),
        Op::Subtract(value) => Some((1.0, -value)),
        // Adding the other zero would lose the sign of a negative one.
        Op::Multiply(value) => Some((value, -0.0)),
        Op::Invert => Some((-1.0, 1.0)),
        _ => None,
    }
}

fn by_pixel(op: Op, format: Format, values: &mut [f32]) {
    #[inline(always)]
    fn each<const N: usize>(op: Op, format: Format, channels: Channels, values: &mut [f32]) {
        for pixel in values.as_chunks_mut::<N>().0 {
            let rgba = op.on(channels.load(pixel), format.is_premultiplied());
            *pixel = std::array::from_fn(|channel| rgba[channels.lanes()[channel]]);
        }
    }
    match format.channels {
        Channels::Gray => each::<1>(op, format, Channels::Gray, values),
        Channels::GrayAlpha => each::<2>(op, format, Channels::GrayAlpha, values),
        Channels::Rgb => each::<3>(op, format, Channels::Rgb, values),
        Channels::Rgba => each::<4>(op, format, Channels::Rgba, values),
    }
}

/// Converting back would make an untouched signalling NaN a quiet one.
fn store_changed<T: Sample>(values: &[f32], samples: &mut [T]) {
    for (sample, &value) in samples.iter_mut().zip(values) {
        if !value.is_nan() || !sample.to_value().is_nan() {
            *sample = T::from_value(value);
        }
    }
}
