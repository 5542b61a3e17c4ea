//! Marks and their running sums, to the same bits as the shaders.

use super::Fixed;
use super::cut::{Piece, swapped};
use super::overlap::has_overlap;
use super::sample::Samples;
use crate::Antialias;
use crate::raster::records::{FULL, PIXEL, SPAN, SUBPIXEL_BITS, TILE, style};

pub const SIDE: usize = TILE as usize;
/// Marks for a row that an edge crosses from top to bottom add up to [`FULL`].
const COVER: i32 = FULL / PIXEL;
/// From a height times a sum of two widths to a share of [`FULL`].
const AREA_SHIFT: u32 = 7;
const SLOPE_BITS: u32 = 15;

/// One column of a tile. Tiles are kept by column, so that a scan along the rows is a few
/// vector additions for each.
pub type Column<T> = [T; SIDE];

pub type Coverage = [Column<f32>; SIDE];

/// A column that is made whole before it is stored, which is what lets the compiler use vectors.
#[inline(always)]
pub fn column(value_at: impl Fn(usize) -> f32) -> Column<f32> {
    let mut column = [0.0; SIDE];
    for (y, value) in column.iter_mut().enumerate() {
        *value = value_at(y);
    }
    column
}

/// One path's marks in one tile.
#[derive(Default)]
pub struct Marks {
    /// A spare column takes those that fall off the right side.
    columns: [Column<i32>; SIDE + 1],
    samples: Option<Box<Samples>>,
}

impl Marks {
    /// Writes how much of each pixel a path covers. Returns a bit for each column that has any.
    #[inline(always)]
    pub fn cover(
        &mut self,
        pieces: &[Piece],
        winding: i32,
        style: u32,
        antialias: Antialias,
        coverage: &mut Coverage,
    ) -> u16 {
        if style & style::ALIASED != 0 {
            pieces.iter().for_each(|piece| self.add_centres(widened(piece)));
            return self.take_coverage(winding, style, coverage).0;
        }
        let has_areas = antialias != Antialias::Sampled;
        if has_areas {
            for piece in pieces {
                self.add_piece(widened(piece));
            }
            let (columns, range) = self.take_coverage(winding, style, coverage);
            if antialias != Antialias::Auto || !has_overlap(pieces, range) {
                return columns;
            }
        }
        self.samples.get_or_insert_default().cover(pieces, winding, style, has_areas, coverage)
    }

    #[inline(always)]
    fn add_piece(&mut self, [start, end]: [Fixed; 2]) {
        let [enters_at, leaves_at] = side_crossings([start, end]);
        if enters_at != leaves_at {
            for (row, mark) in (0..).zip(&mut self.columns[0]) {
                let below = |y: i32| ((row + 1) * PIXEL - y).clamp(0, PIXEL);
                *mark = mark.wrapping_add((below(leaves_at) - below(enters_at)) * COVER);
            }
        }
        let winding = (end[1] - start[1]).signum();
        let (top, bottom) = if winding < 0 { (end, start) } else { (start, end) };
        if bottom[1] - top[1] > (bottom[0] - top[0]).abs() {
            self.add_areas::<true>(swapped(top), swapped(bottom), winding);
        } else if winding != 0 {
            let (left, right) = if bottom[0] < top[0] { (bottom, top) } else { (top, bottom) };
            self.add_areas::<false>(left, right, winding);
        }
    }

    /// Marks the winding at each pixel's centre. A point on an edge lies to its right, or below it.
    #[inline(always)]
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

    /// Steps along the piece's longer axis, here called x. A step meets at most two pixels.
    #[inline(always)]
    fn add_areas<const STEEP: bool>(&mut self, a: Fixed, b: Fixed, winding: i32) {
        let (width, height) = (b[0] - a[0], (b[1] - a[1]).abs());
        let (y_per_x, x_per_y) = (slope(height, width), slope(width, height));
        let mut start = a;
        for column in a[0] >> SUBPIXEL_BITS..(b[0] + PIXEL - 1) >> SUBPIXEL_BITS {
            let side = b[0].min((column + 1) * PIXEL);
            let end = [side, a[1] + (b[1] - a[1]).signum() * along(y_per_x, side - a[0])];
            let (low, high) = if b[1] < a[1] { (end, start) } else { (start, end) };
            let row = (low[1] >> SUBPIXEL_BITS).min(TILE as i32 - 1);
            let (border, mut middle) = ((row + 1) * PIXEL, high);
            if high[1] > border {
                middle = [
                    (a[0] + along(x_per_y, (border - a[1]).abs())).max(start[0]).min(side),
                    border,
                ];
                self.add_pixel::<STEEP>([[column, row + 1], middle, high], winding);
            }
            self.add_pixel::<STEEP>([[column, row], low, middle], winding);
            start = end;
        }
    }

    /// A line within one pixel gives it the area to the line's right, and the next pixel the rest
    /// of its height.
    #[inline(always)]
    fn add_pixel<const STEEP: bool>(&mut self, [a, b, c]: [Fixed; 3], winding: i32) {
        let [[column, row], from, to] =
            if STEEP { [swapped(a), swapped(b), swapped(c)] } else { [a, b, c] };
        let height = (to[1] - from[1]).abs();
        let area = (height * (2 * (column + 1) * PIXEL - from[0] - to[0])
            + (1 << (AREA_SHIFT - 1)))
            >> AREA_SHIFT;
        self.add(column, row, winding * area);
        self.add(column + 1, row, winding * (height * COVER - area));
    }

    #[inline(always)]
    fn add(&mut self, column: i32, row: i32, amount: i32) {
        let mark = &mut self.columns[column as usize][row as usize];
        *mark = mark.wrapping_add(amount);
    }

    /// Sums along the rows, writes each pixel's coverage, and leaves no marks behind. Returns a
    /// bit for each column that has any coverage, and the least and the greatest sum.
    #[inline(always)]
    fn take_coverage(
        &mut self,
        winding: i32,
        style: u32,
        coverage: &mut Coverage,
    ) -> (u16, [i32; 2]) {
        let (mut sums, mut columns) = ([winding.wrapping_mul(FULL); SIDE], 0);
        let (mut least, mut greatest) = ([0; SIDE], [0; SIDE]);
        for (x, (marks, coverage)) in self.columns.iter_mut().zip(coverage).enumerate() {
            let mut any = 0;
            for y in 0..SIDE {
                sums[y] = sums[y].wrapping_add(std::mem::take(&mut marks[y]));
                (least[y], greatest[y]) = (least[y].min(sums[y]), greatest[y].max(sums[y]));
                coverage[y] = apply_rule(sums[y], style);
                any |= coverage[y].to_bits();
            }
            columns |= u16::from(any != 0) << x;
        }
        (columns, [least.into_iter().fold(0, i32::min), greatest.into_iter().fold(0, i32::max)])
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
pub fn widened(&[[a, b], [c, d]]: &Piece) -> [Fixed; 2] {
    [[a.into(), b.into()], [c.into(), d.into()]]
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
