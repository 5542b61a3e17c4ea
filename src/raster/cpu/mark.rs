//! Marks and their running sums, to the same bits as the shaders.

use super::cut::Piece;
use crate::raster::records::{FULL, PIXEL, PIXEL_BITS, SPAN, TILE, style};

pub const SIDE: usize = TILE as usize;
/// Marks for a row that an edge crosses from top to bottom add up to [`FULL`].
const COVER: i32 = FULL / PIXEL;
const SLOPE_BITS: u32 = 15;

/// One column of a tile. Tiles are kept by column, so that a scan along the rows is a few
/// vector additions for each.
pub type Column<T> = [T; SIDE];

/// One path's marks in one tile. A spare column takes those that fall off its right side.
#[derive(Default)]
pub struct Marks([Column<i32>; SIDE + 1]);

impl Marks {
    #[inline(always)]
    pub fn add_piece(&mut self, piece: Piece, is_aliased: bool) {
        let [start, end] = piece.map(|point| point.map(i32::from));
        let row_below = |row: i32, y: i32| match ((row + 1) * PIXEL - y).clamp(0, PIXEL) {
            height if is_aliased => PIXEL * i32::from(height >= PIXEL / 2),
            height => height,
        };
        // The tile's winding holds at its top. Below an end on the left side, the contour's part
        // in the tiles to the left makes it differ by one.
        let [enters_at, leaves_at] =
            [start, end].map(|[x, y]| if x == 0 && y > 0 { y } else { SPAN });
        if enters_at.min(leaves_at) < SPAN {
            for (row, mark) in (0..).zip(&mut self.0[0]) {
                *mark = mark
                    .wrapping_add((row_below(row, leaves_at) - row_below(row, enters_at)) * COVER);
            }
        }

        let (top, bottom, sign) =
            if end[1] < start[1] { (end, start, -1) } else { (start, end, 1) };
        let (width, height) = ((bottom[0] - top[0]).abs(), bottom[1] - top[1]);
        let (x_per_y, y_per_x) = (slope(width, height), slope(height, width));
        let x_at =
            |y: i32| top[0] + (bottom[0] - top[0]).signum() * along(x_per_y, y - top[1]).min(width);
        let mut upper = top[0];
        for row in top[1] >> PIXEL_BITS..(bottom[1] + PIXEL - 1) >> PIXEL_BITS {
            let height = row_below(row, top[1]) - row_below(row, bottom[1]);
            if height == 0 {
                continue;
            }
            if is_aliased {
                self.add(
                    (x_at(row * PIXEL + PIXEL / 2) + PIXEL / 2 - 1) >> PIXEL_BITS,
                    row,
                    sign * FULL,
                );
                continue;
            }
            let lower =
                if (row + 1) * PIXEL >= bottom[1] { bottom[0] } else { x_at((row + 1) * PIXEL) };
            self.add_row(row, upper.min(lower), upper.max(lower), height, y_per_x, sign);
            upper = lower;
        }
    }

    /// Each pixel gets the area to the right of the piece, and the next one the rest of the height.
    #[inline(always)]
    fn add_row(&mut self, row: i32, left: i32, right: i32, height: i32, y_per_x: u32, sign: i32) {
        let mut column = (left >> PIXEL_BITS).min(TILE as i32 - 1);
        let (mut x, mut climbed, mut rest) = (left, 0, 0);
        loop {
            let border = (column + 1) * PIXEL;
            let next_x = right.min(border);
            let next_climbed =
                if right <= border { height } else { along(y_per_x, border - left).min(height) };
            let rise = next_climbed - climbed;
            let area = (rise * (2 * border - x - next_x) + PIXEL / COVER) / (2 * PIXEL / COVER);
            self.add(column, row, sign * (area + rest));
            (x, climbed, rest, column) = (next_x, next_climbed, rise * COVER - area, column + 1);
            if right <= border {
                return self.add(column, row, sign * rest);
            }
        }
    }

    #[inline(always)]
    fn add(&mut self, column: i32, row: i32, amount: i32) {
        let mark = &mut self.0[column as usize][row as usize];
        *mark = mark.wrapping_add(amount);
    }

    /// Sums along the rows, writes each pixel's coverage, and leaves no marks behind. Returns a
    /// bit for each column that has any coverage.
    #[inline(always)]
    pub fn take_coverage(
        &mut self,
        winding: i32,
        style: u32,
        coverage: &mut [Column<f32>; SIDE],
    ) -> u16 {
        let (is_even_odd, is_inverted) =
            (style & style::EVEN_ODD != 0, style & style::INVERTED != 0);
        let (mut sums, mut columns) = ([winding.wrapping_mul(FULL); SIDE], 0);
        for (x, (marks, coverage)) in self.0.iter_mut().zip(coverage).enumerate() {
            let mut any = 0;
            for y in 0..SIDE {
                sums[y] = sums[y].wrapping_add(std::mem::take(&mut marks[y]));
                let folded = if is_even_odd {
                    (sums[y].wrapping_add(FULL) & (2 * FULL - 1)) - FULL
                } else {
                    sums[y]
                };
                let covered = folded.unsigned_abs().min(FULL as u32) as i32;
                let covered = if is_inverted { FULL - covered } else { covered };
                coverage[y] = covered as f32 * (1.0 / FULL as f32);
                any |= covered;
            }
            columns |= u16::from(any != 0) << x;
        }
        columns
    }
}

#[inline(always)]
fn slope(rise: i32, run: i32) -> u32 {
    let divisor = run.max(1) as u32;
    (((rise as u32) << SLOPE_BITS) + divisor / 2) / divisor
}

#[inline(always)]
fn along(slope: u32, run: i32) -> i32 {
    ((slope * run as u32 + (1 << (SLOPE_BITS - 1))) >> SLOPE_BITS) as i32
}
