//! Coverage by the winding at 16 points of each pixel, to the same bits as the shaders.

use super::cut::Piece;
use super::mark::{Column, Coverage, SIDE, along, apply_rule, side_crossings, slope, widened};
use crate::raster::records::{FULL, PIXEL, SUBPIXEL_BITS, style};

const SAMPLES: usize = 16;
/// The column of the sample in each sixteenth of a pixel's height.
const SAMPLE_COLUMNS: [i32; SAMPLES] = [15, 6, 3, 9, 1, 13, 7, 11, 2, 5, 14, 8, 12, 4, 0, 10];
/// From one row or column of samples to the next.
const PITCH: i32 = PIXEL / SAMPLES as i32;
/// Samples miss the area beside one or two edges by less than this.
const SAMPLE_SLACK: f32 = 0.25;

/// One path's changes in winding in one tile.
pub struct Samples {
    /// By column, sample and row. A spare column takes those that fall off the right side.
    marks: [[Column<i16>; SAMPLES]; SIDE + 1],
    /// Down the left side, for each row of samples.
    side: [i16; SIDE * SAMPLES + 1],
}

impl Default for Samples {
    fn default() -> Self {
        Self { marks: Default::default(), side: [0; _] }
    }
}

impl Samples {
    /// Writes the share of each pixel's samples that a path covers. If `coverage` `has_areas`,
    /// it keeps those for which averaging the windings makes no difference.
    #[inline(always)]
    pub fn cover(
        &mut self,
        pieces: &[Piece],
        winding: i32,
        style: u32,
        has_areas: bool,
        coverage: &mut Coverage,
    ) {
        pieces.iter().for_each(|piece| self.add(piece));
        let (mut windings, mut entering) = ([[0; SIDE]; SAMPLES], winding as i16);
        for (line, change) in self.side[..SIDE * SAMPLES].iter_mut().enumerate() {
            entering = entering.wrapping_add(std::mem::take(change));
            windings[line % SAMPLES][line / SAMPLES] = entering;
        }

        let (counted, mut columns) = (if style & style::EVEN_ODD != 0 { 1 } else { !0 }, 0);
        for (x, (marks, coverage)) in
            self.marks.iter_mut().zip(coverage.shares.separate()).enumerate()
        {
            let (mut inside, mut total) = ([0_i16; SIDE], [0_i32; SIDE]);
            for (marks, windings) in marks.iter_mut().zip(&mut windings) {
                for y in 0..SIDE {
                    windings[y] = windings[y].wrapping_add(std::mem::take(&mut marks[y]));
                    inside[y] += i16::from(windings[y] & counted != 0);
                    total[y] += i32::from(windings[y]);
                }
            }
            let mean = |sum: i32| apply_rule(sum.wrapping_mul(FULL / SAMPLES as i32), style);
            let mut any = false;
            for y in 0..SIDE {
                let (area, sampled, averaged) =
                    (coverage[y], mean(inside[y].into()), mean(total[y]));
                let is_right = (sampled == averaged) & ((area - averaged).abs() <= SAMPLE_SLACK);
                coverage[y] = if has_areas & is_right { area } else { sampled };
                any |= coverage[y] != 0.0;
            }
            columns |= u16::from(any) << x;
        }
        coverage.columns = columns;
    }

    /// A point on an edge lies to its right, or below it.
    #[inline(always)]
    fn add(&mut self, piece: &Piece) {
        let [start, end] = widened(piece);
        let first_line_from = |y: i32| ((y + PITCH / 2 - 1) / PITCH) as usize;
        for (y, change) in side_crossings([start, end]).into_iter().zip([-1, 1]) {
            let mark = &mut self.side[first_line_from(y)];
            *mark = mark.wrapping_add(change);
        }
        let (top, bottom, change) =
            if end[1] < start[1] { (end, start, -1) } else { (start, end, 1) };
        let (run, rise) = (bottom[0] - top[0], bottom[1] - top[1]);
        let x_per_y = slope(run.abs(), rise);
        for line in first_line_from(top[1])..first_line_from(bottom[1]) {
            let (row, sample) = (line / SAMPLES % SIDE, line % SAMPLES);
            let x =
                top[0] + run.signum() * along(x_per_y, line as i32 * PITCH + PITCH / 2 - top[1]);
            let point = SAMPLE_COLUMNS[sample] * PITCH + PITCH / 2;
            let column = (x + PIXEL - 1 - point) >> SUBPIXEL_BITS;
            let mark = &mut self.marks[column as usize][sample][row];
            *mark = mark.wrapping_add(change);
        }
    }
}
