//! Importing a picture on the CPU, as `shaders/raster/import` does on a GPU.

use std::array::from_fn;

use bytemuck::{cast_slice, cast_slice_mut, pod_read_unaligned};
use rayon::prelude::*;

use super::{TEXELS, next_size, ratios};
use crate::Alpha;
use crate::bitmap::{Channels, Format, Sample, with_sample};
use crate::raster::mix::{Rgba, premultiply, to_texel};
use crate::scene::{DeviceImage, Storage};

/// A task reads at least about this many pixels.
const TASK_PIXELS: usize = 1 << 14;

/// Writes the texels of a picture of the CPU back end to the start of `out`, two words each.
/// `size` is not empty, and no larger than the picture.
pub fn on_host(image: &DeviceImage, size: [u32; 2], out: &mut [u32]) {
    let Storage::Buffer(samples, format) = image.storage() else {
        unreachable!("renderers check that a picture is their device's")
    };
    let (bytes, is_straight) = (samples.bytes(), image.alpha() == Alpha::Straight);
    let pixels = Pixels { bytes: &bytes, size: image.size(), format: *format, is_straight };
    pixels.shrink(size, cast_slice_mut(&mut out[..2 * size[0] as usize * size[1] as usize]));
}

struct Pixels<'a> {
    bytes: &'a [u8],
    size: [u32; 2],
    format: Format,
    is_straight: bool,
}

impl Pixels<'_> {
    fn shrink(&self, to: [u32; 2], out: &mut [[u16; 4]]) {
        let size = next_size(self.size, to);
        let pass = |out: &mut [[u16; 4]]| {
            with_sample!(self.format.depth(), T => self.pass::<T>(size, out));
        };
        if size == to {
            return pass(out);
        }
        let mut texels = vec![[0; 4]; size[0] as usize * size[1] as usize];
        pass(&mut texels);
        let bytes = cast_slice(&texels);
        Pixels { bytes, size, format: TEXELS, is_straight: false }.shrink(to, out);
    }

    fn pass<T: Sample>(&self, size: [u32; 2], out: &mut [[u16; 4]]) {
        let (whole, shortfall) = ratios(self.size, size);
        // The pixels under a texel, and how much of each.
        let span = |axis: usize, texel: usize| {
            let (base, last) = (texel as i32 * whole[axis] as i32, self.size[axis] as i32 - 1);
            let start = -(texel as f32) * shortfall[axis];
            let end = start + (whole[axis] as f32 - shortfall[axis]);
            (start.floor() as i32..end.ceil() as i32).map(move |pixel| {
                let weight = end.min(pixel as f32 + 1.0) - start.max(pixel as f32);
                ((base + pixel).clamp(0, last) as usize, weight)
            })
        };
        let columns: Vec<_> = (0..size[0] as usize).map(|x| span(0, x)).collect();
        let (width, pitch) = (size[0] as usize, self.size[0] as usize);
        let rows = out.par_chunks_mut(width).enumerate();
        rows.with_min_len(TASK_PIXELS.div_ceil(pitch * whole[1] as usize)).for_each(|(y, row)| {
            let rows = span(1, y);
            for (texel, columns) in row.iter_mut().zip(&columns) {
                let (mut sum, mut total) = ([0.0; 4], 0.0);
                for (y, row_weight) in rows.clone() {
                    for (x, weight) in columns.clone() {
                        let (color, weight) = (self.color::<T>(y * pitch + x), row_weight * weight);
                        (sum, total) = (from_fn(|at| sum[at] + color[at] * weight), total + weight);
                    }
                }
                *texel = to_texel(sum.map(|sum| sum / total));
            }
        });
    }

    /// Premultiplied and within range. NaN counts as zero.
    #[inline(always)]
    fn color<T: Sample>(&self, pixel: usize) -> Rgba {
        let channels = self.format.channels();
        let at = |channel: usize| {
            let first = (pixel * channels.count() + channel) * size_of::<T>();
            let value = pod_read_unaligned::<T>(&self.bytes[first..][..size_of::<T>()]).to_value();
            if value > 0.0 { value.min(1.0) } else { 0.0 }
        };
        let color = match channels {
            Channels::Gray => [at(0), at(0), at(0), 1.0],
            Channels::GrayAlpha => [at(0), at(0), at(0), at(1)],
            Channels::Rgb => [at(0), at(1), at(2), 1.0],
            Channels::Rgba => [at(0), at(1), at(2), at(3)],
        };
        if self.is_straight { premultiply(color) } else { color.map(|part| part.min(color[3])) }
    }
}
