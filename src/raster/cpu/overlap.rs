//! Whether a path's contours overlap in a tile. `shaders/raster/fill/overlap.wgsl` explains the
//! method.

use super::cut::{Piece, swapped};
use super::mark::{SIDE, along, slope, widened};
use crate::raster::records::{FULL, PIXEL, SUBPIXEL_BITS};

const SUM_SLACK: i32 = FULL / 64;

/// `least` and `greatest` are those of the signed areas in the tile's pixels.
#[inline(always)]
pub fn has_overlap(pieces: &[Piece], [least, greatest]: [i32; 2]) -> bool {
    let is_beyond = least < -FULL - SUM_SLACK || greatest > FULL + SUM_SLACK;
    let has_both_signs = least < -SUM_SLACK && greatest > SUM_SLACK;
    is_beyond || has_both_signs || (pieces.len() > 1 && crosses_a_pixel_twice(pieces))
}

/// Whether two edges cross the middle of a pixel in the same direction.
#[inline(always)]
fn crosses_a_pixel_twice(pieces: &[Piece]) -> bool {
    let first_from = |x: i32| (x + PIXEL / 2 - 1) >> SUBPIXEL_BITS;
    let (mut crossings, mut repeats) = ([[0_u16; SIDE]; 4], 0);
    for piece in pieces {
        let [start, end] = widened(piece);
        let is_steep = (end[1] - start[1]).abs() > (end[0] - start[0]).abs();
        let [from, to] = if is_steep { [swapped(start), swapped(end)] } else { [start, end] };
        let is_backwards = to[0] < from[0];
        let [a, b] = if is_backwards { [to, from] } else { [from, to] };
        let seen = &mut crossings[2 * usize::from(is_steep) + usize::from(is_backwards)];
        let y_per_x = slope((b[1] - a[1]).abs(), b[0] - a[0]);
        for column in first_from(a[0])..first_from(b[0]) {
            let y =
                a[1] + (b[1] - a[1]).signum() * along(y_per_x, column * PIXEL + PIXEL / 2 - a[0]);
            let bit = 1 << (y >> SUBPIXEL_BITS).clamp(0, SIDE as i32 - 1);
            repeats |= seen[column as usize % SIDE] & bit;
            seen[column as usize % SIDE] |= bit;
        }
        if repeats != 0 {
            return true;
        }
    }
    false
}
