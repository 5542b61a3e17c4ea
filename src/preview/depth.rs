//! A depth buffer on the host, for mesh previews and for the CPU back end's 3D charts.
//!
//! Each sample keeps the greatest key that is offered to it, so the order of drawing is irrelevant.
//! `shaders/chart/solids.wgsl` does the same with atomics.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};

use crate::loops;

/// A span reaches this many samples past its ends, so that rounding opens no seam.
const SEAM: f32 = 0.002;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Vertex {
    /// In samples, from the top left. NaN makes it missing.
    pub at: [f32; 2],
    /// It grows towards the viewer, and is from 0 to 1 for all that can show.
    pub nearness: f32,
    pub color: [u8; 4],
}

/// Where a side crosses a row: x, nearness, red, green and blue.
type Crossing = [f32; 5];

/// Some of the rows, which one thread draws.
pub struct Rows<'a> {
    pub range: Range<usize>,
    pub width: usize,
    keys: &'a mut [u64],
    crossings: Vec<Crossing>,
}

/// Calls `draw` for all rows, some at a time. Returns each sample's key, which is zero if it got none.
pub fn render([width, height]: [usize; 2], draw: impl Fn(&mut Rows<'_>) + Sync) -> Vec<u64> {
    let (mut keys, share) =
        (vec![0; width * height], height.div_ceil(2 * rayon::current_num_threads()).max(1));
    loops::chunks_mut(&mut keys, (share * width).max(1), |index, keys| {
        let range = index * share..index * share + keys.len() / width;
        draw(&mut Rows { range, width, keys, crossings: Vec::new() });
    });
    keys
}

/// The samples whose centres lie from `low` up to `high`, among `all`.
pub fn covered(low: f32, high: f32, all: Range<usize>) -> Range<usize> {
    let [first, end] =
        [low, high].map(|side| ((side - 0.5).ceil() as usize).clamp(all.start, all.end));
    first..end
}

/// Nearer is greater. `layer` decides between equals, and then `payload` does.
pub fn key(nearness: f32, layer: u8, payload: u32) -> u64 {
    let depth = ((nearness * 16_777_216.0) as u32).clamp(1, 0xff_ffff) << 8 | u32::from(layer);
    u64::from(depth) << 32 | u64::from(payload)
}

impl Rows<'_> {
    pub fn offer(&mut self, [x, y]: [usize; 2], key: u64) {
        let own = &mut self.keys[(y - self.range.start) * self.width + x];
        *own = key.max(*own);
    }

    /// Fills a polygon by the even-odd rule. `key_of` gets each sample's place, nearness and colour.
    pub fn fill(
        &mut self,
        sides: &[[Vertex; 2]],
        key_of: impl Fn([usize; 2], f32, [f32; 3]) -> u64,
    ) {
        let heights = || sides.iter().map(|[start, _]| start.at[1]);
        let (top, bottom) =
            (heights().fold(f32::MAX, f32::min), heights().fold(f32::MIN, f32::max));
        let mut crossings = std::mem::take(&mut self.crossings);
        for y in covered(top, bottom, self.range.clone()) {
            crossings.clear();
            crossings.extend(sides.iter().filter_map(|side| crossing(side, y as f32 + 0.5)));
            crossings.sort_unstable_by(|a, b| a[0].total_cmp(&b[0]));
            for [left, right] in crossings.as_chunks().0 {
                for x in covered(left[0] - SEAM, right[0] + SEAM, 0..self.width) {
                    let share = ((x as f32 + 0.5 - left[0]) / (right[0] - left[0]).max(SEAM))
                        .clamp(0.0, 1.0);
                    let [_, nearness, color @ ..] = mix(left, right, share);
                    self.offer([x, y], key_of([x, y], nearness, color));
                }
            }
        }
        self.crossings = crossings;
    }
}

/// It is measured from the upper end, so two faces get the same bits for the side that they share.
fn crossing([start, end]: &[Vertex; 2], y: f32) -> Option<Crossing> {
    let [upper, lower] = if start.at[1] < end.at[1] { [start, end] } else { [end, start] };
    let parts = |it: &Vertex| {
        [it.at[0], it.nearness, it.color[0].into(), it.color[1].into(), it.color[2].into()]
    };
    (upper.at[1] <= y && y < lower.at[1])
        .then(|| mix(&parts(upper), &parts(lower), (y - upper.at[1]) / (lower.at[1] - upper.at[1])))
}

fn mix(start: &Crossing, end: &Crossing, share: f32) -> Crossing {
    std::array::from_fn(|part| start[part] + (end[part] - start[part]) * share)
}
