//! The CPU back end. For each output row it adds up source columns, and then spans of those.

use std::ops::{AddAssign, Mul};
use std::slice::ChunksMut;

use bytemuck::{cast_slice, cast_slice_mut};
use half::f16;

use super::axis::{Axis, Span};
use super::{Job, bytes, light};
use crate::bitmap::{Depth, Sample, srgb};
use crate::{loops, simd};

/// The most values that a pixel is lifted to: its channels, and its colours times alpha.
const MAX_LANES: usize = 7;
const BANDS_PER_THREAD: usize = 8;

pub fn resize(job: Job, source: &[u8], target: &mut [u8]) {
    let axes = &job.axes();
    match job.from.format.depth {
        _ if bytes::suits(job, &axes[1]) => in_bands(job, axes, target, &|rows, spans| {
            let mut maker = bytes::Rows::new(job, axes, source);
            rows.zip(spans).for_each(|(row, &span)| maker.make(span, row));
        }),
        Depth::U8 => run::<u8, u64, u128>(job, axes, source, target),
        Depth::U16 if !job.in_linear_light => run::<u16, u64, u64>(job, axes, source, target),
        Depth::U16 => run::<u16, u64, u128>(job, axes, source, target),
        Depth::F16 => run::<f16, f64, f64>(job, axes, source, target),
        Depth::F32 => run::<f32, f64, f64>(job, axes, source, target),
    }
}

/// Gives `fill` some rows of `target` at a time, and the spans from theirs on. The rows of such a
/// band share their sums' memory.
fn in_bands<T: Sample>(
    job: Job,
    [_, down]: &[Axis; 2],
    target: &mut [u8],
    fill: &(dyn Fn(ChunksMut<'_, T>, &[Span]) + Sync),
) {
    let band = down.spans.len().div_ceil(BANDS_PER_THREAD * rayon::current_num_threads());
    let (target, row) = (&mut cast_slice_mut(target)[..job.to.samples()], job.to.row_samples());
    loops::chunks_mut(target, band * row, |index, rows| {
        fill(rows.chunks_mut(row), &down.spans[index * band..]);
    });
}

trait Number: Copy + Default + From<u32> + AddAssign + Mul<Output = Self> {}

impl<T: Copy + Default + From<u32> + AddAssign + Mul<Output = Self>> Number for T {}

/// How samples are averaged, with `Column` for sums down a column and `Total` for whole windows.
trait Averaged<Column, Total>: Sample + Into<Column> {
    fn to_light(self, alpha: Option<Self>) -> Column;

    /// The sample nearest to `sum / weight`.
    fn from_mean(sum: Total, weight: Total) -> Self;

    /// The same for a sum of light.
    fn from_mean_light(sum: Total, weight: Total, alpha: Option<Self>) -> Self;
}

macro_rules! averaged_integer {
    ($($sample:ty: $column:ty, $total:ty;)*) => {$(
        impl Averaged<$column, $total> for $sample {
            #[inline]
            fn to_light(self, alpha: Option<Self>) -> $column {
                light::from_level(&light::TABLE, self.into(), alpha.unwrap_or(Self::MAX).into()).into()
            }

            #[inline]
            fn from_mean(sum: $total, weight: $total) -> Self {
                ((sum + weight / 2) / weight) as Self
            }

            fn from_mean_light(sum: $total, weight: $total, alpha: Option<Self>) -> Self {
                let white = alpha.unwrap_or(Self::MAX).into();
                light::to_level(&light::TABLE, (sum / weight) as u32, white) as Self
            }
        }
    )*};
}

averaged_integer! {
    u8: u64, u128;
    u16: u64, u64;
    u16: u64, u128;
}

macro_rules! averaged_float {
    ($($sample:ty),*) => {$(
        impl Averaged<f64, f64> for $sample {
            fn to_light(self, alpha: Option<Self>) -> f64 {
                srgb::to_linear(f64::from(self) / srgb::color_scale(alpha))
            }

            #[inline]
            fn from_mean(sum: f64, weight: f64) -> Self {
                crate::bitmap::format::Stored::from_value((sum / weight) as f32)
            }

            fn from_mean_light(sum: f64, weight: f64, alpha: Option<Self>) -> Self {
                Self::from_mean(srgb::from_linear(sum / weight) * srgb::color_scale(alpha), 1.0)
            }
        }
    )*};
}

averaged_float!(f16, f32);

impl Job {
    fn channels(self) -> usize {
        self.from.format.channels.count()
    }

    fn colors(self) -> usize {
        if self.from.format.channels.has_color() { 3 } else { 1 }
    }

    fn lanes(self) -> usize {
        self.channels() + if self.weighs_by_alpha { self.colors() } else { 0 }
    }
}

fn run<T, Column, Total>(job: Job, axes: &[Axis; 2], source: &[u8], target: &mut [u8])
where
    T: Averaged<Column, Total>,
    Column: Number,
    Total: Number + From<Column> + PartialEq,
{
    let source: &[T] = cast_slice(source);
    let ([across, down], lanes) = (axes, job.lanes());
    let (row_samples, total_weight) =
        (job.from.row_samples(), across.total_weight * down.total_weight);
    let make_row = |columns: &mut [Column], row: &mut [T], span| {
        columns.fill(Column::default());
        for (y, weight) in down.cells(span) {
            let line = &source[y * row_samples..][..row_samples];
            simd::dispatch!(_ => add_row::<T, Column, Total>(job, columns, line, weight.into()));
        }
        for (pixel, &span) in row.chunks_mut(job.channels()).zip(&across.spans) {
            let mut sums = [Total::default(); MAX_LANES];
            for (x, weight) in across.cells(span) {
                for (sum, &column) in sums.iter_mut().zip(&columns[x * lanes..][..lanes]) {
                    *sum += Total::from(column) * weight.into();
                }
            }
            finish(job, &sums, total_weight.into(), pixel);
        }
    };
    in_bands(job, axes, target, &|rows, spans| {
        let mut columns = vec![Column::default(); job.from.width as usize * lanes];
        for (row, &span) in rows.zip(spans) {
            make_row(&mut columns, row, span);
        }
    });
}

#[inline(always)]
fn add_row<T: Averaged<Column, Total>, Column: Number, Total>(
    job: Job,
    columns: &mut [Column],
    row: &[T],
    weight: Column,
) {
    if !job.weighs_by_alpha && !job.in_linear_light {
        for (sum, &sample) in columns.iter_mut().zip(row) {
            *sum += sample.into() * weight;
        }
        return;
    }
    let (channels, colors) = (job.channels(), job.colors());
    for (sums, pixel) in columns.chunks_mut(job.lanes()).zip(row.chunks(channels)) {
        let alpha = pixel[channels - 1];
        for (channel, &sample) in pixel.iter().enumerate() {
            let value = match job.in_linear_light && channel < colors {
                true => sample.to_light(job.is_premultiplied.then_some(alpha)),
                false => sample.into(),
            };
            sums[channel] += value * weight;
            if job.weighs_by_alpha && channel < colors {
                sums[channels + channel] += value * weight * alpha.into();
            }
        }
    }
}

#[inline]
fn finish<T: Averaged<Column, Total>, Column, Total: Number + PartialEq>(
    job: Job,
    sums: &[Total; MAX_LANES],
    total_weight: Total,
    pixel: &mut [T],
) {
    let (channels, colors) = (job.channels(), job.colors());
    let alpha_sum = sums[channels - 1];
    let alpha = (channels > colors).then(|| T::from_mean(alpha_sum, total_weight));
    let (sums, weight) = match job.weighs_by_alpha && alpha_sum != Total::default() {
        true => (&sums[channels..], alpha_sum),
        false => (&sums[..], total_weight),
    };
    for (sample, &sum) in pixel[..colors].iter_mut().zip(sums) {
        *sample = match job.in_linear_light {
            true => T::from_mean_light(sum, weight, alpha.filter(|_| job.is_premultiplied)),
            false => T::from_mean(sum, weight),
        };
    }
    if let Some(alpha) = alpha {
        pixel[colors] = alpha;
    }
}
