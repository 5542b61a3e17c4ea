//! The CPU back end.

use std::ops::{AddAssign, Mul};

use bytemuck::{Pod, cast_slice, cast_slice_mut};
use half::{bf16, f16};

use super::Job;
use crate::bitmap::{Channels, resize_bytes};
use crate::tensor::Dtype;
use crate::{loops, simd};

const BANDS_PER_THREAD: usize = 8;
/// Smaller images are done before the kernel of bitmaps has set up.
const LEAST_BITMAP_PIXELS: usize = 1 << 12;

trait Number: Copy + Default + Sync + AddAssign + Mul<Output = Self> {}

impl<T: Copy + Default + Sync + AddAssign + Mul<Output = Self>> Number for T {}

/// An element, with the types that hold its sums down a column and over a whole window.
trait Averaged: Pod + Send + Sync {
    type Column: Number + From<Self>;
    type Total: Number + From<Self::Column> + From<u32>;

    fn weight(weight: u32) -> Self::Column;
    fn mean(sum: Self::Total, weight: Self::Total) -> Self;
}

macro_rules! averaged {
    ($($element:ty: $column:ty, $total:ty, $mean:expr;)+) => {$(
        impl Averaged for $element {
            type Column = $column;
            type Total = $total;

            #[inline]
            fn weight(weight: u32) -> $column {
                weight as _
            }

            #[inline]
            fn mean(sum: $total, weight: $total) -> Self {
                $mean(sum, weight)
            }
        }
    )+};
    ($($element:ty: $column:ty, $total:ty;)+) => {
        averaged! {$(
            $element: $column, $total, |sum: $total, all: $total| (sum + all / 2).div_euclid(all) as $element;
        )+}
    };
}

averaged! {
    u8: i32, i64;
    i8: i32, i64;
    u16: i64, i64;
    i16: i64, i64;
    u32: i64, i64;
    i32: i64, i64;
    u64: i128, i128;
    i64: i128, i128;
}

averaged! {
    f16: f64, f64, |sum: f64, all: f64| f16::from_f64(sum / all);
    bf16: f64, f64, |sum: f64, all: f64| bf16::from_f64(sum / all);
    f32: f64, f64, |sum: f64, all: f64| (sum / all) as f32;
    f64: f64, f64, |sum: f64, all: f64| sum / all;
}

impl Job {
    pub fn run_on_host(&self) {
        match self.input.dtype {
            Dtype::Bool | Dtype::U8 => self.run::<u8>(),
            Dtype::I8 => self.run::<i8>(),
            Dtype::U16 => self.run::<u16>(),
            Dtype::I16 => self.run::<i16>(),
            Dtype::U32 => self.run::<u32>(),
            Dtype::I32 => self.run::<i32>(),
            Dtype::U64 => self.run::<u64>(),
            Dtype::I64 => self.run::<i64>(),
            Dtype::F16 => self.run::<f16>(),
            Dtype::Bf16 => self.run::<bf16>(),
            Dtype::F32 => self.run::<f32>(),
            Dtype::F64 => self.run::<f64>(),
        }
    }

    fn run<T: Averaged>(&self) {
        let (from, y) = (&self.input.layout, self.input.layout.rank() - 3);
        let [from_height, from_width, lanes] = [0, 1, 2].map(|axis| from.shape[y + axis]);
        let [y_stride, x_stride, lane_stride] = [0, 1, 2].map(|axis| from.strides[y + axis]);
        let [height, width] = [0, 1].map(|axis| self.output.shape()[y + axis]);
        let (input, mut output) = (self.input.host_bytes(), self.output.host_bytes_mut());
        let input: &[T] = cast_slice(&input[..from.extent().end * size_of::<T>()]);
        let output: &mut [T] = cast_slice_mut(&mut output[..self.output.byte_len()]);

        let is_packed = x_stride == lanes as isize && (lanes == 1 || lane_stride == 1);
        let channels = [Channels::Gray, Channels::GrayAlpha, Channels::Rgb, Channels::Rgba];
        if let Some(&channels) = channels.get(lanes - 1)
            && self.input.dtype == Dtype::U8
            && (is_packed && y_stride == (from_width * lanes) as isize)
            && from_width * from_height >= LEAST_BITMAP_PIXELS
        {
            let len = from_height * from_width * lanes;
            return loops::chunks_mut(output, height * width * lanes, |image, target| {
                let source = cast_slice(&input[from.locate(image * len)..][..len]);
                let (from, to) =
                    ([from_width as u32, from_height as u32], [width as u32, height as u32]);
                resize_bytes(channels, (source, from), (cast_slice_mut(target), to));
            });
        }
        let add_row = |columns: &mut [T::Column], first: usize, weight: T::Column| {
            if is_packed {
                return simd::dispatch!(_ => add_packed_row(columns, &input[first..], weight));
            }
            for (pixel, x) in columns.chunks_mut(lanes).zip(0..) {
                for (sum, lane) in pixel.iter_mut().zip(0..) {
                    let at = first.wrapping_add_signed(x * x_stride + lane * lane_stride);
                    *sum += T::Column::from(input[at]) * weight;
                }
            }
        };
        let weights_across =
            |x| self.across.span(x..x + 1).map(move |at| self.across.weight(x, at));
        let spans: Vec<(usize, Vec<T::Total>)> = (0..width)
            .map(|x| {
                (self.across.span(x..x + 1).start, weights_across(x).map(Into::into).collect())
            })
            .collect();
        let total_weight = ((self.across.window * self.down.window) as u32).into();

        // The rows of a band share their sums' memory.
        let rows = output.len() / (width * lanes);
        let band = rows.div_ceil(BANDS_PER_THREAD * rayon::current_num_threads());
        loops::chunks_mut(output, band * width * lanes, |index, rows| {
            let mut columns = vec![T::Column::default(); from_width * lanes];
            for (row, number) in rows.chunks_mut(width * lanes).zip(index * band..) {
                let top = from.locate(number / height * from_height * from_width * lanes);
                let y = number % height;
                columns.fill(T::Column::default());
                for at in self.down.span(y..y + 1) {
                    let first = top.wrapping_add_signed(at as isize * y_stride);
                    add_row(&mut columns, first, T::weight(self.down.weight(y, at)));
                }
                for (pixel, (first, weights)) in row.chunks_mut(lanes).zip(&spans) {
                    for (lane, sample) in pixel.iter_mut().enumerate() {
                        let mut sum = T::Total::default();
                        for (at, &weight) in (*first..).zip(weights) {
                            sum += T::Total::from(columns[at * lanes + lane]) * weight;
                        }
                        *sample = T::mean(sum, total_weight);
                    }
                }
            }
        });
    }
}

#[inline(always)]
fn add_packed_row<T: Averaged>(columns: &mut [T::Column], row: &[T], weight: T::Column) {
    for (sum, &sample) in columns.iter_mut().zip(row) {
        *sum += T::Column::from(sample) * weight;
    }
}
