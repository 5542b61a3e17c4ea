//! Running a filter on the CPU: the twin of `shaders/raster/filter`.

use std::array::from_fn;

use rayon::prelude::*;

use super::Program;
use super::step::{FilterStep, curve, op};
use crate::Result;
use crate::bitmap::srgb;
use crate::device::host_zeros;
use crate::raster::mix::{Rgba, composite, premultiply, unpremultiply};

const MOST: f32 = 65535.0;

/// Premultiplied, 16 bits a channel.
type Texel = [u16; 4];

/// Filters `source`, four floats a pixel, into the texels of `result`.
pub fn run(program: &Program, source: &[u8], result: &mut [u32]) -> Result<()> {
    let (texels, width) = (program.texels() as usize, program.size[0] as usize);
    let mut planes: Vec<Vec<Texel>> =
        (0..program.planes).map(|_| host_zeros("a filter", texels)).collect::<Result<_>>()?;
    let mut sums = Vec::new();
    for step in &program.steps {
        let mut output = std::mem::take(&mut planes[step.output as usize]);
        let inputs = step.inputs.map(|plane| planes[plane as usize].as_slice());
        if step.op == op::BOX {
            sums.resize(texels, [0; 4]);
            sum_lines(inputs[0], width, step.mode == 1, &mut sums);
        }
        let weights =
            if step.op == op::GAUSSIAN { gaussian_weights(step.terms[0]) } else { Vec::new() };
        let job = Job {
            step,
            inputs,
            sums: &sums,
            tables: &program.tables,
            weights,
            source: source.as_chunks().0,
        };
        output.par_chunks_mut(width).enumerate().for_each(|(y, row)| job.fill_row(y as i32, row));
        planes[step.output as usize] = output;
    }
    bytemuck::cast_slice_mut(result).copy_from_slice(&planes[program.result() as usize]);
    Ok(())
}

fn sum_lines(plane: &[Texel], width: usize, is_vertical: bool, sums: &mut [[u32; 4]]) {
    let add = |sum: &mut [u32; 4], texel: &Texel| {
        *sum = from_fn(|channel| sum[channel] + u32::from(texel[channel]));
        *sum
    };
    let mut columns = vec![[0; 4]; width];
    for (texels, sums) in plane.chunks(width).zip(sums.chunks_mut(width)) {
        let mut row = [0; 4];
        for ((texel, sum), column) in texels.iter().zip(sums).zip(&mut columns) {
            *sum = add(if is_vertical { column } else { &mut row }, texel);
        }
    }
}

fn gaussian_weights(deviation: f32) -> Vec<(i32, f32)> {
    let radius = (3.0 * deviation).ceil() as i32;
    let weight = |along: i32| (-0.5 * (along * along) as f32 / (deviation * deviation)).exp();
    let total: f32 = (-radius..=radius).map(weight).sum();
    (-radius..=radius).map(|along| (along, weight(along) / total)).collect()
}

/// All that one step reads.
struct Job<'a> {
    step: &'a FilterStep,
    inputs: [&'a [Texel]; 2],
    sums: &'a [[u32; 4]],
    tables: &'a [f32],
    weights: Vec<(i32, f32)>,
    source: &'a [[u8; 16]],
}

impl Job<'_> {
    fn fill_row(&self, y: i32, row: &mut [Texel]) {
        let [left, top, right, bottom] = self.step.crop;
        for (x, texel) in (0..).zip(row) {
            let is_kept = (left..right).contains(&x) && (top..bottom).contains(&y);
            let color = if is_kept { self.filtered([x, y]) } else { [0.0; 4] };
            let alpha = color[3].clamp(0.0, 1.0);
            *texel = color.map(|channel| (channel.max(0.0).min(alpha) * MOST + 0.5) as u16);
        }
    }

    #[inline(always)]
    fn filtered(&self, at @ [x, y]: [i32; 2]) -> Rgba {
        let FilterStep { values, terms, mode, .. } = self.step;
        let straight = || unpremultiply(self.load(0, at));
        let premultiplied = |color: Rgba| premultiply(color.map(|channel| channel.clamp(0.0, 1.0)));
        match self.step.op {
            op::LOAD => bytemuck::cast(self.source[(y * self.step.size[0] + x) as usize]),
            op::OFFSET => self.load(0, [x - terms[0] as i32, y - terms[1] as i32]),
            op::FLOOD => *terms,
            op::GAUSSIAN => self.weights.iter().fold([0.0; 4], |sum, &(along, weight)| {
                let texel = self.load(0, self.stepped(at, along));
                from_fn(|channel| sum[channel] + weight * texel[channel])
            }),
            op::BOX => {
                let (back, ahead) = (terms[0] as i32, terms[1] as i32);
                let (before, through) =
                    (self.sum_through(at, -back - 1), self.sum_through(at, ahead));
                from_fn(|channel| {
                    (through[channel] - before[channel]) as f32 / (MOST * (back + ahead + 1) as f32)
                })
            }
            op::CONVERT => {
                let ([color @ .., alpha], convert) =
                    (straight(), if *mode == 1 { srgb::to_linear } else { srgb::from_linear });
                let [red, green, blue] = color.map(|channel| convert(channel.into()) as f32);
                premultiply([red, green, blue, alpha])
            }
            op::MATRIX => {
                let color = straight();
                premultiplied(from_fn(|row| {
                    values[row]
                        .iter()
                        .zip(color)
                        .map(|(weight, channel)| weight * channel)
                        .sum::<f32>()
                        + terms[row]
                }))
            }
            op::TRANSFER => {
                let color = straight();
                premultiplied(from_fn(|channel| self.transfer(color[channel], values[channel])))
            }
            op::BLEND => composite(self.load(0, at), self.load(1, at), *mode),
            _ => {
                debug_assert_eq!(self.step.op, op::ARITHMETIC);
                let (first, second, k) = (self.load(0, at), self.load(1, at), terms);
                from_fn(|c| k[0] * first[c] * second[c] + k[1] * first[c] + k[2] * second[c] + k[3])
            }
        }
    }

    /// Outside the plane there is nothing.
    #[inline(always)]
    fn load(&self, input: usize, [x, y]: [i32; 2]) -> Rgba {
        let [width, height] = self.step.size;
        if !(0..width).contains(&x) || !(0..height).contains(&y) {
            return [0.0; 4];
        }
        self.inputs[input][(y * width + x) as usize].map(|level| f32::from(level) / MOST)
    }

    fn stepped(&self, [x, y]: [i32; 2], steps: i32) -> [i32; 2] {
        if self.step.mode == 1 { [x, y + steps] } else { [x + steps, y] }
    }

    /// The sum of a line's texels up to and with the one `steps` from `at`.
    fn sum_through(&self, at: [i32; 2], steps: i32) -> [u32; 4] {
        let ([x, y], [width, height]) = (self.stepped(at, steps), self.step.size);
        if x < 0 || y < 0 {
            [0; 4]
        } else {
            self.sums[(y.min(height - 1) * width + x.min(width - 1)) as usize]
        }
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
