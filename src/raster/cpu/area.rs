//! The marks that pieces make by their areas, in vectors, to the same bits as the shaders.
//!
//! A piece is walked along its longer axis, here called u, and each *step* of one pixel meets at
//! most two pixels along the other, v. Pieces are too short and uneven to fill a vector, so the
//! steps of many are laid end to end first. Only adding the marks to a tile is left to scalars.

use std::ops::Range;

use bytemuck::cast_slice;
use fearless_simd::{f32x8, f64x8, i32x8, i32x16, mask32x8, prelude::*, u16x16};

use super::cut::Piece;
use super::mark::{Cells, Column, SIDE, SLOPE_BITS};
use crate::raster::records::{FULL, PIXEL, SPAN, SUBPIXEL_BITS};

/// Marks for a row that an edge crosses from top to bottom add up to [`FULL`].
const COVER: i32 = FULL / PIXEL;
/// From a height times a sum of two widths to a share of [`FULL`].
const AREA_SHIFT: u32 = 7;

/// A tile's pieces must be followed by this many more, so that they can be read in whole vectors.
pub const LANES: usize = 8;
/// The pieces of a batch, whose steps stay in the nearest cache.
const BATCH: usize = 4 * LANES;
const MAX_STEPS: usize = BATCH * SIDE;

const STEEP: i32 = 1;
/// v falls as u grows.
const FALLING: i32 = 2;
const UPWARD: i32 = 4;

/// A batch of one tile's pieces.
#[repr(C, align(64))]
pub struct Steps {
    /// The words of [`lines`] for each piece.
    words: [[i32; BATCH]; 7],
    /// The first four of those for each step.
    lines: [[i32; MAX_STEPS]; 4],
    /// For each of a step's two pixels, its mark and that of the pixel to its right.
    marks: [[i32; MAX_STEPS]; 4],
    /// A byte for each of those pixels' places among a tile's cells, and a bit for each column
    /// that the step marks.
    cells: [i32; MAX_STEPS],
    /// What the pieces before each one add to the rows by crossing the tile's left side.
    entering: [Column<i32>; BATCH + 1],
    pub pieces: Range<usize>,
    /// The first step of each piece, and the end of the last.
    firsts: [usize; BATCH + 1],
}

impl Default for Steps {
    fn default() -> Self {
        let (words, lines, marks, entering) = ([[0; _]; _], [[0; _]; _], [[0; _]; _], [[0; _]; _]);
        Self { words, lines, marks, cells: [0; _], entering, pieces: 0..0, firsts: [0; _] }
    }
}

impl Steps {
    /// Takes the batch of `padded` that begins at `first`.
    #[inline(always)]
    pub fn prepare<S: Simd>(&mut self, simd: S, padded: &[Piece], first: usize) {
        let count = BATCH.min(padded.len() - LANES - first);
        self.pieces = first..first + count;
        let words = &mut self.words;
        for at in (0..count).step_by(LANES) {
            for (word, words) in lines(simd, &padded[first + at..][..LANES]).iter().zip(&mut *words)
            {
                word.store_slice(&mut words[at..][..LANES]);
            }
        }
        let [.., counts, enters_at, leaves_at] = &*words;

        // Each piece writes as many steps as any can have, and the next overwrites the spare ones.
        let (mut end, sides) = (0, i32x16::from_fn(simd, |step| step as i32 * PIXEL));
        let bottoms = u16x16::from_fn(simd, |row| (row as u16 + 1) * PIXEL as u16);
        let mut entering = i32x16::splat(simd, 0);
        for piece in 0..count {
            let at = end.min(MAX_STEPS - SIDE);
            for (steps, pieces) in self.lines.iter_mut().zip(&words[..3]) {
                i32x16::splat(simd, pieces[piece]).store_slice(&mut steps[at..][..SIDE]);
            }
            (sides + words[3][piece]).store_slice(&mut self.lines[3][at..][..SIDE]);
            end += counts[piece] as usize;
            self.firsts[piece + 1] = end;

            let entered = bottoms.saturating_sub(enters_at[piece] as u16).min(PIXEL as u16);
            let left = bottoms.saturating_sub(leaves_at[piece] as u16).min(PIXEL as u16);
            let (top, bottom) = (left - entered).cast_signed().widen();
            entering += top.combine(bottom);
            entering.store_array(&mut self.entering[piece + 1]);
        }

        for vector in 0..end.min(MAX_STEPS).div_ceil(LANES) {
            let steps = vector * LANES..(vector + 1) * LANES;
            let mut line = [i32x8::splat(simd, 0); 4];
            for (word, words) in line.iter_mut().zip(&self.lines) {
                *word = i32x8::from_slice(simd, &words[steps.clone()]);
            }
            let (cells, marks) = step(line);
            cells.store_slice(&mut self.cells[steps.clone()]);
            for (mark, marks) in marks.iter().zip(&mut self.marks) {
                mark.store_slice(&mut marks[steps.clone()]);
            }
        }
    }

    /// Adds the marks of some of the batch's pieces to `cells`, and those on the tile's left side
    /// to `entering`. Returns a bit for each column of cells that may have changed.
    #[inline(always)]
    pub fn add<S: Simd>(
        &self,
        pieces: Range<usize>,
        cells: &mut Cells,
        entering: &mut i32x16<S>,
    ) -> u16 {
        let (first, end) = (pieces.start - self.pieces.start, pieces.end - self.pieces.start);
        let before = i32x16::load_array_ref(entering.token(), &self.entering[first]);
        let through = i32x16::load_array_ref(entering.token(), &self.entering[end]);
        *entering += (through - before) << COVER.ilog2();
        let mut columns = 0;
        for step in self.firsts[first]..self.firsts[end].min(MAX_STEPS) {
            let word = self.cells[step];
            let (low, high) = (usize::from(word as u8), usize::from((word >> 8) as u8));
            columns |= word;
            cells[low] = cells[low].wrapping_add(self.marks[0][step]);
            cells[low + SIDE] = cells[low + SIDE].wrapping_add(self.marks[1][step]);
            cells[high] = cells[high].wrapping_add(self.marks[2][step]);
            cells[high + SIDE] = cells[high + SIDE].wrapping_add(self.marks[3][step]);
        }
        (columns >> 16) as u16
    }
}

/// Turns pieces to run along increasing u. The words are the start's u and v; the end's u, and v
/// per u; u per v; the u at which the first pixel begins, with the flags; the number of steps; and
/// the two [`side_crossings`](super::mark::side_crossings).
#[inline(always)]
fn lines<S: Simd>(simd: S, pieces: &[Piece]) -> [i32x8<S>; 7] {
    let (first, second) = i32x16::from_slice(simd, cast_slice(pieces)).split();
    let (start, end) = first.deinterleave(second);
    let ((x0, y0), (x1, y1)) = (halves(start), halves(end));
    let (width, height) = ((x1 - x0).abs(), (y1 - y0).abs());
    let is_steep = height.simd_gt(width);
    let (u0, v0) = swapped_where(is_steep, x0, y0);
    let (u1, v1) = swapped_where(is_steep, x1, y1);
    let (a_v, b_v) = swapped_where(u1.simd_lt(u0), v0, v1);
    let (a_u, b_u, long, short) = (u0.min(u1), u0.max(u1), width.max(height), width.min(height));

    let flags = is_steep.to_vector() & STEEP
        | b_v.simd_lt(a_v).to_vector() & FALLING
        | y1.simd_lt(y0).to_vector() & UPWARD;
    let side = a_u & -PIXEL;
    let steps = (b_u - side + (PIXEL - 1)) >> SUBPIXEL_BITS;
    let no_crossing = i32x8::splat(simd, SPAN);
    [
        a_u | a_v << 16,
        b_u | slopes(short, long) << 16,
        slopes(long, short),
        side | flags,
        steps & height.simd_gt(0).to_vector(),
        (x0.simd_eq(0) & y0.simd_gt(0)).select(y0, no_crossing),
        (x1.simd_eq(0) & y1.simd_gt(0)).select(y1, no_crossing),
    ]
}

/// The cells and the marks of steps. A line within one pixel gives it the area to the line's
/// right, and the next pixel the rest of its height.
#[inline(always)]
fn step<S: Simd>([start, end, u_per_v, side]: [i32x8<S>; 4]) -> (i32x8<S>, [i32x8<S>; 4]) {
    let ((a_u, a_v), (b_u, v_per_u)) = (halves(start), halves(end));
    let is_steep = (side & STEEP).simd_eq(STEEP);
    let is_falling = (side & FALLING).simd_eq(FALLING);
    let is_upward = (side & UPWARD).simd_eq(UPWARD);
    let side = side & -PIXEL;
    let next_side = side + PIXEL;

    let (u0, u1) = (a_u.max(side), b_u.min(next_side));
    let v0 = a_v + negated_where(is_falling, along(v_per_u, u0 - a_u));
    let v1 = a_v + negated_where(is_falling, along(v_per_u, u1 - a_u));
    let ((low_u, high_u), low_v, high_v) =
        (swapped_where(is_falling, u0, u1), v0.min(v1), v0.max(v1));
    let floor = (low_v & -PIXEL).min((SIDE as i32 - 1) * PIXEL);
    let border = floor + PIXEL;
    let crossing = (a_u + along(u_per_v, (border - a_v).abs())).max(u0).min(u1);
    let crosses = high_v.simd_gt(border);
    let (middle_u, middle_v) = (crosses.select(crossing, high_u), high_v.min(border));

    // Each width is that at both ends together.
    let (beside_u, beside_v) = (next_side + next_side - middle_u, border + border - middle_v);
    let [low, right_of_low] = marks(
        is_steep.select((middle_u - low_u).abs(), middle_v - low_v),
        is_steep.select(beside_v - low_v, beside_u - low_u),
        is_upward,
    );
    let [high, right_of_high] = marks(
        is_steep.select((high_u - middle_u).abs(), high_v - middle_v),
        is_steep.select(beside_v + 2 * PIXEL - high_v, beside_u - high_u),
        is_upward,
    );
    let (x, y) = swapped_where(is_steep, side, floor);
    let cell = (x << SIDE.ilog2() | y) >> SUBPIXEL_BITS;
    // Past the tile's last column or row this wraps, but there its marks are zero.
    let next_cell = (cell + 1 + (is_steep.to_vector() & (SIDE as i32 - 1))) & 0xff;
    let columns = ((is_steep & crosses).to_vector() & 0b100 | 0b11) << (x >> SUBPIXEL_BITS);
    (cell | next_cell << 8 | columns << 16, [low, right_of_low, high, right_of_high])
}

#[inline(always)]
fn marks<S: Simd>(height: i32x8<S>, widths: i32x8<S>, is_upward: mask32x8<S>) -> [i32x8<S>; 2] {
    let area = (height * widths + (1 << (AREA_SHIFT - 1))) >> AREA_SHIFT;
    let rest = (height << COVER.ilog2()) - area;
    [negated_where(is_upward, area), negated_where(is_upward, rest)]
}

/// As [`slope`](super::mark::slope). The quarter sends ties up, and adding 2⁵² leaves the nearest
/// whole number in the low bits.
#[inline(always)]
fn slopes<S: Simd>(rise: i32x8<S>, run: i32x8<S>) -> i32x8<S> {
    #[inline(always)]
    fn widened<S: Simd>(values: i32x8<S>) -> f64x8<S> {
        let (low, high) = values.to_float::<f32x8<S>>().widen();
        low.combine(high)
    }
    let slopes = (widened(rise << SLOPE_BITS) + 0.25) / widened(run.max(1));
    let (low, high) = (slopes + (1_u64 << 52) as f64).to_bits().split();
    low.narrow(high).cast_signed()
}

#[inline(always)]
fn along<S: Simd>(slope: i32x8<S>, run: i32x8<S>) -> i32x8<S> {
    (slope * run + (1 << (SLOPE_BITS - 1))) >> SLOPE_BITS
}

#[inline(always)]
fn halves<S: Simd>(words: i32x8<S>) -> (i32x8<S>, i32x8<S>) {
    (words & 0xffff, (words.cast_unsigned() >> 16).cast_signed())
}

#[inline(always)]
fn swapped_where<S: Simd>(mask: mask32x8<S>, a: i32x8<S>, b: i32x8<S>) -> (i32x8<S>, i32x8<S>) {
    (mask.select(b, a), mask.select(a, b))
}

#[inline(always)]
fn negated_where<S: Simd>(mask: mask32x8<S>, values: i32x8<S>) -> i32x8<S> {
    (values ^ mask.to_vector()) - mask.to_vector()
}
