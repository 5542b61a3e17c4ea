//! Marks and their running sums, to the same bits as the shaders.

use std::ops::Range;

use fearless_simd::{f32x16, i32x16, prelude::*};

use super::Fixed;
use super::area::Steps;
use super::cut::Piece;
use super::overlap::has_overlap;
use super::runs::{Runs, rightwards};
use super::sample::Samples;
use crate::raster::records::{FULL, PIXEL, SPAN, SUBPIXEL_BITS, TILE, style};
use crate::{Antialias, simd};

pub const SIDE: usize = TILE as usize;
pub const SLOPE_BITS: u32 = 15;

/// One column of a tile. Tiles are kept by column, so that a scan along the rows is a few
/// vector additions for each.
pub type Column<T> = [T; SIDE];

/// A tile's marks, by column. A spare column takes those that fall off the right side.
pub type Cells = [i32; (SIDE + 1) * SIDE];

/// How much of each pixel a path covers.
#[derive(Default)]
pub struct Coverage {
    pub shares: Runs<Column<f32>>,
    /// A bit for each column that has any.
    pub columns: u16,
}

/// A column that is made whole before it is stored, which is what lets the compiler use vectors.
#[inline(always)]
pub fn column(value_at: impl Fn(usize) -> f32) -> Column<f32> {
    let mut column = [0.0; SIDE];
    for (y, value) in column.iter_mut().enumerate() {
        *value = value_at(y);
    }
    column
}

/// One path in one tile.
pub struct Path {
    /// Among the tile's.
    pub pieces: Range<usize>,
    /// At the tile's top left.
    pub winding: i32,
    pub style: u32,
}

/// One path's marks in one tile.
#[repr(C, align(64))]
pub struct Marks {
    cells: Cells,
    steps: Steps,
    samples: Option<Box<Samples>>,
}

impl Default for Marks {
    fn default() -> Self {
        Self { cells: [0; _], steps: Steps::default(), samples: None }
    }
}

impl Marks {
    #[inline(always)]
    pub fn begin_tile(&mut self) {
        self.steps.pieces = 0..0;
    }

    /// Writes the coverage of `path`. A tile's paths must come in the order of its `padded` pieces.
    #[inline(always)]
    pub fn cover<S: Simd>(
        &mut self,
        simd: S,
        padded: &[Piece],
        path: Path,
        antialias: Antialias,
        coverage: &mut Coverage,
    ) {
        let (winding, style, pieces) = (path.winding, path.style, &padded[path.pieces.clone()]);
        let is_aliased = style & style::ALIASED != 0;
        let has_areas = antialias != Antialias::Sampled;
        if is_aliased || has_areas {
            let mut entering = i32x16::splat(simd, winding.wrapping_mul(FULL));
            coverage.shares.starts = if is_aliased {
                pieces.iter().for_each(|piece| self.add_centres(widened(piece)));
                u16::MAX
            } else {
                self.add_areas(padded, path.pieces, &mut entering) | 1
            };
            let is_checked = antialias == Antialias::Auto && !is_aliased;
            if !is_checked && style & style::INVERTED == 0 {
                self.take_coverage::<S, true>(entering, style, coverage);
                return;
            }
            let range = self.take_coverage::<S, false>(entering, style, coverage);
            if !is_checked || !has_overlap(pieces, range) {
                return;
            }
        }
        let samples = self.samples.get_or_insert_default();
        simd::dispatch!(_ => samples.cover(pieces, winding, style, has_areas, coverage));
    }

    /// Returns a bit for each column that may have marks.
    #[inline(always)]
    fn add_areas<S: Simd>(
        &mut self,
        padded: &[Piece],
        mut pieces: Range<usize>,
        entering: &mut i32x16<S>,
    ) -> u16 {
        let (simd, mut columns) = (entering.token(), 0);
        while !pieces.is_empty() {
            if pieces.start >= self.steps.pieces.end {
                simd::outlined!(simd, self.steps.prepare(simd, padded, pieces.start));
            }
            let end = pieces.end.min(self.steps.pieces.end);
            columns |= self.steps.add(pieces.start..end, &mut self.cells, entering);
            pieces.start = end;
        }
        columns
    }

    /// Marks the winding at each pixel's centre. A point on an edge lies to its right, or below it.
    fn add_centres(&mut self, [start, end]: [Fixed; 2]) {
        let first_from = |at: i32| (at + PIXEL / 2 - 1) >> SUBPIXEL_BITS;
        for (y, change) in side_crossings([start, end]).into_iter().zip([-FULL, FULL]) {
            (first_from(y)..TILE as i32).for_each(|row| self.add(0, row, change));
        }
        let (top, bottom, change) =
            if end[1] < start[1] { (end, start, -FULL) } else { (start, end, FULL) };
        let x_per_y = slope((bottom[0] - top[0]).abs(), bottom[1] - top[1]);
        for row in first_from(top[1])..first_from(bottom[1]) {
            let x = top[0]
                + (bottom[0] - top[0]).signum() * along(x_per_y, row * PIXEL + PIXEL / 2 - top[1]);
            self.add(first_from(x), row, change);
        }
    }

    #[inline]
    fn add(&mut self, column: i32, row: i32, amount: i32) {
        let mark = &mut self.cells[column as usize * SIDE + row as usize];
        *mark = mark.wrapping_add(amount);
    }

    /// Sums along the rows from `sums` on, through the starts of `coverage`, and leaves no marks
    /// behind. The rule is that of [`apply_rule`]. Returns the least and the greatest sum. If
    /// `PLAIN`, those are left at zero, and nothing is inverted.
    #[inline(always)]
    fn take_coverage<S: Simd, const PLAIN: bool>(
        &mut self,
        mut sums: i32x16<S>,
        style: u32,
        Coverage { shares, columns }: &mut Coverage,
    ) -> [i32; 2] {
        let (bias, period) = if style & style::EVEN_ODD != 0 { (FULL, 2 * FULL) } else { (0, 0) };
        let outside = if style & style::INVERTED != 0 { FULL } else { 0 };
        let (simd, zero) = (sums.token(), i32x16::splat(sums.token(), 0));
        let (mut least, mut greatest, mut inked) = (zero, zero, 0_u32);
        sums += bias;
        for x in rightwards(shares.starts) {
            let marks = &mut self.cells.as_chunks_mut().0[x];
            sums += i32x16::load_array_ref(simd, marks);
            zero.store_array(marks);
            let folded = (sums & (period - 1)) - bias;
            let mut covered = folded.unsigned_abs().min(FULL as u32).cast_signed();
            if !PLAIN {
                (least, greatest) = (least.min(sums - bias), greatest.max(sums - bias));
                covered = (covered - outside).abs();
            }
            let share = covered.to_float::<f32x16<S>>() * (1.0 / FULL as f32);
            share.store_array(&mut shares.values[x]);
            let (top, bottom) = covered.split();
            let has_ink = (top | bottom).simd_gt(0).any_true();
            inked = inked & !(u32::MAX << x) | u32::from(has_ink).wrapping_neg() << x;
        }
        *columns = inked as u16;
        [least.reduce_min(), greatest.reduce_max()]
    }
}

/// The share of a pixel that an item covers, from the sum of its marks.
#[inline(always)]
pub fn apply_rule(sum: i32, style: u32) -> f32 {
    let is_even_odd = style & style::EVEN_ODD != 0;
    let folded = if is_even_odd { (sum.wrapping_add(FULL) & (2 * FULL - 1)) - FULL } else { sum };
    let covered = folded.unsigned_abs().min(FULL as u32) as i32;
    (if style & style::INVERTED != 0 { FULL - covered } else { covered }) as f32
        * (1.0 / FULL as f32)
}

#[inline(always)]
pub fn widened(&[start, end]: &Piece) -> [Fixed; 2] {
    let point = |word: u32| [(word & 0xffff) as i32, (word >> 16) as i32];
    [point(start), point(end)]
}

/// The tile's winding holds along its top. Below an end on the left side, the contour's part in
/// the tiles to the left makes it differ by one. These are the heights of such a start and end.
#[inline(always)]
pub fn side_crossings(ends: [Fixed; 2]) -> [i32; 2] {
    let height = |[x, y]: Fixed| if x == 0 && y > 0 { y } else { SPAN };
    [height(ends[0]), height(ends[1])]
}

#[inline(always)]
pub fn slope(rise: i32, run: i32) -> u32 {
    let divisor = run.max(1) as u32;
    (((rise as u32) << SLOPE_BITS) + divisor / 2) / divisor
}

#[inline(always)]
pub fn along(slope: u32, run: i32) -> i32 {
    ((slope * run as u32 + (1 << (SLOPE_BITS - 1))) >> SLOPE_BITS) as i32
}
