//! Running a filter on the CPU, as `shaders/raster/filter` does on a GPU.

use std::array::from_fn;

use rayon::prelude::*;

use super::Program;
use super::step::{Crop, FLOOD, FilterStep, Op, RESULT, Texel, curve};
use crate::Result;
use crate::bitmap::srgb;
use crate::device::host_zeros;
use crate::raster::mix::{Rgba, composite, premultiply, to_texel, unpremultiply};

const MOST: f32 = 65535.0;
/// A task has at least about this many texels.
const BAND_TEXELS: usize = 1 << 14;

/// Filters the part of `source` from `origin` on into the texels at the start of `result`. The
/// source has four floats a pixel, in rows of `source_width`.
pub fn run(
    program: &Program,
    source: &[u8],
    source_width: u32,
    origin: [u32; 2],
    result: &mut [u32],
) -> Result<()> {
    let (texels, [width, height]) =
        (program.texels() as usize, program.size.map(|side| side as usize));
    let (pitch, [left, top]) = (source_width as usize, origin.map(|place| place as usize));
    let mut planes: Vec<Vec<Texel>> =
        (0..program.planes).map(|_| host_zeros("a filter", texels)).collect::<Result<_>>()?;
    let run_step = |step: &FilterStep, planes: &[Vec<Texel>], output: &mut [Texel]| {
        let task = Task {
            step,
            size: program.size.map(|side| side as i32),
            planes,
            tables: &program.tables,
            source: &source.as_chunks().0[top * pitch + left..],
            pitch,
        };
        // Each band sums a whole box down the columns before it can slide it.
        let is_vertical_box = matches!(step.op, Op::NarrowBox | Op::WideBox) && step.mode == 1;
        let reach = if is_vertical_box { (step.terms[0] + step.terms[1]) as usize } else { 0 };
        let rows = BAND_TEXELS.div_ceil(width).max(reach).min(height);
        let bands = output.par_chunks_mut(rows * width).enumerate();
        bands.for_each(|(band, texels)| task.fill((band * rows) as i32, texels));
    };
    for step in &program.steps {
        if step.output == RESULT {
            run_step(step, &planes, bytemuck::cast_slice_mut(&mut result[..2 * texels]));
        } else {
            let mut output = std::mem::take(&mut planes[step.output as usize]);
            run_step(step, &planes, &mut output);
            planes[step.output as usize] = output;
        }
    }
    Ok(())
}

fn gaussian_weights(deviation: f32) -> Vec<(i32, f32)> {
    let radius = (3.0 * deviation).ceil() as i32;
    let weight = |along: i32| (-0.5 * (along * along) as f32 / (deviation * deviation)).exp();
    let total: f32 = (-radius..=radius).map(weight).sum();
    (-radius..=radius).map(|along| (along, weight(along) / total)).collect()
}

#[inline(always)]
fn contains([left, top, right, bottom]: Crop, [x, y]: [i32; 2]) -> bool {
    (left..right).contains(&x) && (top..bottom).contains(&y)
}

/// All that one step reads.
struct Task<'a> {
    step: &'a FilterStep,
    size: [i32; 2],
    planes: &'a [Vec<Texel>],
    tables: &'a [f32],
    source: &'a [[u8; 16]],
    pitch: usize,
}

impl Task<'_> {
    /// Computes the whole rows of `band`, of which the first is `top`.
    fn fill(&self, top: i32, band: &mut [Texel]) {
        let &FilterStep { terms, mode, .. } = self.step;
        let straight = |at| unpremultiply(self.color(0, at));
        let premultiplied = |color: Rgba| premultiply(color.map(|channel| channel.clamp(0.0, 1.0)));
        let table = || -> &[[f32; 4]] { self.tables[mode as usize..].as_chunks().0 };
        match self.step.op {
            Op::Load => self.each(top, band, |[x, y]| {
                bytemuck::cast(self.source[y as usize * self.pitch + x as usize])
            }),
            Op::Copy => self.each(top, band, |at| self.color(0, at)),
            Op::Convert => self.each(top, band, |at| {
                let convert = if mode == 1 { srgb::to_linear } else { srgb::from_linear };
                let [color @ .., alpha] = straight(at);
                let [red, green, blue] = color.map(|channel| convert(channel.into()) as f32);
                premultiply([red, green, blue, alpha])
            }),
            Op::Matrix => self.each(top, band, |at| {
                let (color, rows) = (straight(at), table());
                let dot = |row: [f32; 4]| row.iter().zip(color).map(|(a, b)| a * b).sum::<f32>();
                premultiplied(from_fn(|channel| dot(rows[channel]) + terms[channel]))
            }),
            Op::Transfer => self.each(top, band, |at| {
                let (color, curves) = (straight(at), table());
                premultiplied(from_fn(|channel| self.transfer(color[channel], curves[channel])))
            }),
            Op::Blend => {
                self.each(top, band, |at| composite(self.color(0, at), self.color(1, at), mode));
            }
            Op::Arithmetic => self.each(top, band, |at| {
                let (first, second, k) = (self.color(0, at), self.color(1, at), terms);
                from_fn(|c| k[0] * first[c] * second[c] + k[1] * first[c] + k[2] * second[c] + k[3])
            }),
            Op::Gaussian => {
                let weights = gaussian_weights(terms[0]);
                self.each(top, band, |at| {
                    weights.iter().fold([0.0; 4], |sum, &(along, weight)| {
                        let texel = self.color(0, self.stepped(at, along));
                        from_fn(|channel| sum[channel] + weight * texel[channel])
                    })
                });
            }
            Op::NarrowBox | Op::WideBox => self.slide_box(top, band),
        }
    }

    #[inline(always)]
    fn each(&self, top: i32, band: &mut [Texel], color: impl Fn([i32; 2]) -> Rgba) {
        for (y, row) in (top..).zip(band.chunks_mut(self.size[0] as usize)) {
            for (x, texel) in (0..).zip(row) {
                let is_kept = contains(self.step.crop, [x, y]);
                *texel = if is_kept { to_texel(color([x, y])) } else { [0; 4] };
            }
        }
    }

    /// Keeps the sum under the box as it moves: one for each column, or one for the row in hand.
    fn slide_box(&self, top: i32, band: &mut [Texel]) {
        let &FilterStep { terms, mode, crop, .. } = self.step;
        let (back, ahead, [width, height]) = (terms[0] as i32, terms[1] as i32, self.size);
        let divisor = MOST * (back + ahead + 1) as f32;
        let add = |sum: &mut [u32; 4], at| {
            let texel = self.texel(0, at);
            *sum = from_fn(|channel| sum[channel] + u32::from(texel[channel]));
        };
        let slide = |sum: &mut [u32; 4], at| {
            add(sum, self.stepped(at, ahead));
            let (mean, leaving) = (sum.map(|sum| sum as f32 / divisor), self.stepped(at, -back));
            let texel = self.texel(0, leaving);
            *sum = from_fn(|channel| sum[channel] - u32::from(texel[channel]));
            if contains(crop, at) { to_texel(mean) } else { [0; 4] }
        };
        let rows = (top..).zip(band.chunks_mut(width as usize));
        if mode == 1 {
            let mut sums = vec![[0; 4]; width as usize];
            for y in (top - back).max(0)..(top + ahead).min(height) {
                (0..).zip(&mut sums).for_each(|(x, sum)| add(sum, [x, y]));
            }
            for (y, row) in rows {
                (0..).zip(row).zip(&mut sums).for_each(|((x, out), sum)| *out = slide(sum, [x, y]));
            }
        } else {
            for (y, row) in rows {
                let mut sum = [0; 4];
                (0..ahead.min(width)).for_each(|x| add(&mut sum, [x, y]));
                (0..).zip(row).for_each(|(x, out)| *out = slide(&mut sum, [x, y]));
            }
        }
    }

    #[inline(always)]
    fn texel(&self, operand: usize, at @ [x, y]: [i32; 2]) -> Texel {
        let operand = &self.step.operands[operand];
        match operand.plane {
            _ if !contains(operand.crop, at) => [0; 4],
            FLOOD => operand.color,
            plane => self.planes[plane as usize][(y * self.size[0] + x - operand.shift) as usize],
        }
    }

    #[inline(always)]
    fn color(&self, operand: usize, at: [i32; 2]) -> Rgba {
        self.texel(operand, at).map(|level| f32::from(level) / MOST)
    }

    #[inline(always)]
    fn stepped(&self, [x, y]: [i32; 2], steps: i32) -> [i32; 2] {
        if self.step.mode == 1 { [x, y + steps] } else { [x + steps, y] }
    }

    fn transfer(&self, value: f32, [kind, first, second, third]: [f32; 4]) -> f32 {
        if kind as u32 == curve::GAMMA {
            return first * if second == 1.0 { value } else { value.max(1e-9).powf(second) }
                + third;
        }
        let (table, last) = (&self.tables[first as usize..], second - 1.0);
        if kind as u32 == curve::DISCRETE {
            return table[(value * second).min(last) as usize];
        }
        let before = (value * last).floor();
        let (from, to) = (table[before as usize], table[(before + 1.0).min(last) as usize]);
        from + (to - from) * (value * last - before)
    }
}
