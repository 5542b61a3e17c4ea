//! Running a filter on the CPU, as `shaders/raster/filter` does on a GPU.
//!
//! A step computes only its crop, a row at a time. The rest of its plane holds anything.

mod blur;
mod color;
mod gather;
mod lighting;
mod noise;
mod planes;

use std::ops::Range;

use bytemuck::{cast_slice, cast_slice_mut};
use rayon::prelude::*;

use super::Program;
use super::step::{Crop, FLOOD, FilterStep, Op, Texel};
use crate::raster::mix::{Rgba, from_texel, to_texel};
use crate::{Result, simd};

pub use color::convert;
pub use planes::Planes;

/// A task has at least about this many texels.
const BAND_TEXELS: usize = 1 << 16;

/// Filters the part of `source`, of that width, from `origin` on into two words for each texel.
pub fn run(
    program: &Program,
    (source, source_width, origin): (&[Texel], u32, [u32; 2]),
    memory: &Planes,
) -> Result<Vec<u32>> {
    let (texels, width) = (program.texels() as usize, program.size[0] as usize);
    let (pitch, [left, top]) = (source_width as usize, origin.map(|place| place as usize));
    let new_plane = || memory.take("a filter", texels);
    let mut planes: Vec<_> =
        (0..program.planes).map(|_| Ok(new_plane()?.0)).collect::<Result<_>>()?;
    let run_step = |step: &FilterStep, planes: &[Vec<u32>], output: &mut [Texel]| {
        let (source, tables) = (&source[top * pitch + left..], &program.tables[..]);
        let task = Task { step, width, planes, tables, source, pitch };
        // Each band sums a whole box down the columns before it can slide it.
        let is_vertical_box = matches!(step.op, Op::NarrowBox | Op::WideBox) && step.mode == 1;
        let reach = if is_vertical_box { (step.terms[0] + step.terms[1]) as usize } else { 0 };
        let rows = BAND_TEXELS.div_ceil(width).max(4 * reach);
        let [_, top, _, bottom] = step.crop.map(|side| side as usize);
        let bands = output[top * width..bottom * width].par_chunks_mut(rows * width).enumerate();
        bands.for_each(|(band, texels)| {
            simd::dispatch!(_ => fill(&task, (top + band * rows) as i32, texels));
        });
    };
    let (last, earlier) = program.steps.split_last().expect("a program has a step");
    for step in earlier {
        let mut output = std::mem::take(&mut planes[step.output as usize]);
        run_step(step, &planes, cast_slice_mut(&mut output));
        planes[step.output as usize] = output;
    }
    // A plane that is done with has its pages already, which cost as much as a step.
    let spare = (0..program.planes).find(|&plane| last.operands.iter().all(|it| it.plane != plane));
    let (result, is_zeroed) = match spare {
        Some(plane) => (std::mem::take(&mut planes[plane as usize]), false),
        None => new_plane()?,
    };
    let mut result = if is_zeroed { result } else { cleared_outside(result, width, last.crop) };
    run_step(last, &planes, cast_slice_mut(&mut result));
    planes.into_iter().for_each(|plane| memory.put_back(plane));
    Ok(result)
}

fn cleared_outside(
    mut plane: Vec<u32>,
    width: usize,
    [left, top, right, bottom]: Crop,
) -> Vec<u32> {
    for (y, row) in (0..).zip(plane.chunks_mut(2 * width)) {
        let kept = if (top..bottom).contains(&y) { left..right } else { 0..0 };
        row[..2 * kept.start as usize].fill(0);
        row[2 * kept.end as usize..].fill(0);
    }
    plane
}

/// All that one step reads.
struct Task<'a> {
    step: &'a FilterStep,
    width: usize,
    planes: &'a [Vec<u32>],
    tables: &'a [f32],
    source: &'a [Texel],
    pitch: usize,
}

/// Computes the whole rows of `band`, of which the first is `top`.
#[inline(always)]
fn fill(task: &Task<'_>, top: i32, band: &mut [Texel]) {
    let FilterStep { crop: [left, _, right, _], op, mode, .. } = *task.step;
    let (left, right) = (left as usize, right as usize);
    let rows = (top..).zip(band.chunks_mut(task.width).map(|row| &mut row[left..right]));
    match op {
        Op::Load => rows.for_each(|(y, row)| {
            row.copy_from_slice(
                &task.source[(y as usize + mode as usize) * task.pitch..][left..right],
            );
        }),
        Op::Copy => task.zip(rows, |first, _| first),
        Op::Least => task.zip(rows, |a, b| std::array::from_fn(|it| a[it].min(b[it]))),
        Op::Greatest => task.zip(rows, |a, b| std::array::from_fn(|it| a[it].max(b[it]))),
        Op::Convert | Op::Matrix | Op::Transfer | Op::Blend | Op::Arithmetic => task.recolor(rows),
        Op::Gaussian => task.gaussian(rows),
        Op::NarrowBox | Op::WideBox if mode == 0 => task.box_across(rows),
        Op::NarrowBox | Op::WideBox => task.box_down(top, rows),
        Op::Convolve => task.convolve(rows),
        Op::Extend => task.each(rows, |at| task.extended(at)),
        Op::Displace => task.each(rows, |at| task.displaced(at)),
        Op::Noise => task.each(rows, |at| task.noise(at)),
        Op::Lighting => task.light(rows),
    }
}

/// The part of some rows that lies within a step's crop, each with its number.
trait Rows<'a>: Iterator<Item = (i32, &'a mut [Texel])> {}

impl<'a, T: Iterator<Item = (i32, &'a mut [Texel])>> Rows<'a> for T {}

impl Task<'_> {
    /// Makes each texel from its position.
    #[inline(always)]
    fn each<'r>(&self, rows: impl Rows<'r>, color: impl Fn([i32; 2]) -> Rgba) {
        for (y, row) in rows {
            for (x, texel) in self.columns().zip(row) {
                *texel = to_texel(color([x, y]));
            }
        }
    }

    /// Makes each texel from those of the operands.
    #[inline(always)]
    fn zip<'r>(&self, rows: impl Rows<'r>, mut combine: impl FnMut(Texel, Texel) -> Texel) {
        let [mut first, mut second] = [Vec::new(), Vec::new()];
        for (y, row) in rows {
            let first = self.row(0, y, self.columns(), &mut first);
            let second = self.row(1, y, self.columns(), &mut second);
            for ((texel, &first), &second) in row.iter_mut().zip(first).zip(second) {
                *texel = combine(first, second);
            }
        }
    }

    #[inline(always)]
    fn columns(&self) -> Range<i32> {
        self.step.crop[0]..self.step.crop[2]
    }

    /// The step's part of the tables.
    #[inline(always)]
    fn table(&self) -> &[f32] {
        &self.tables[self.step.mode as usize..]
    }

    /// Part of a row of an operand. It is put together in `spare` unless a plane has all of it.
    #[inline(always)]
    fn row<'s>(
        &'s self,
        operand: usize,
        y: i32,
        columns: Range<i32>,
        spare: &'s mut Vec<Texel>,
    ) -> &'s [Texel] {
        let operand = &self.step.operands[operand];
        let [left, top, right, bottom] = operand.crop;
        let inked = left.max(columns.start)..right.min(columns.end);
        let has_ink = (top..bottom).contains(&y) && !inked.is_empty();
        let stored = (has_ink && operand.plane != FLOOD).then(|| {
            &self.plane(operand.plane)[self.index(operand.shift, [inked.start, y])..][..inked.len()]
        });
        if let Some(stored) = stored.filter(|_| inked == columns) {
            return stored;
        }
        spare.clear();
        if has_ink {
            spare.resize((inked.start - columns.start) as usize, [0; 4]);
            match stored {
                Some(stored) => spare.extend_from_slice(stored),
                None => spare.resize((inked.end - columns.start) as usize, operand.color),
            }
        }
        spare.resize(columns.len(), [0; 4]);
        spare
    }

    #[inline(always)]
    fn color(&self, operand: usize, at @ [x, y]: [i32; 2]) -> Rgba {
        let operand = &self.step.operands[operand];
        let [left, top, right, bottom] = operand.crop;
        from_texel(match operand.plane {
            _ if !(left..right).contains(&x) || !(top..bottom).contains(&y) => [0; 4],
            FLOOD => operand.color,
            plane => self.plane(plane)[self.index(operand.shift, at)],
        })
    }

    #[inline(always)]
    fn plane(&self, number: u32) -> &[Texel] {
        cast_slice(&self.planes[number as usize])
    }

    #[inline(always)]
    fn index(&self, shift: [i32; 2], [x, y]: [i32; 2]) -> usize {
        (y - shift[1]) as usize * self.width + (x - shift[0]) as usize
    }
}
