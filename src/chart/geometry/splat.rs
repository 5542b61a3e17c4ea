//! Small markers of one size and colour, as a texel for each pixel.
//!
//! Their order cannot show, so no outline is made or sorted. Each marker adds its optical depth to
//! the pixels under it, with coverage from sprites that the rasteriser has drawn. The sums are
//! integers, so they are the same every time.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use bytemuck::{Pod, Zeroable};
use peniko::Color;

use super::sprites::{PHASES, Sprites};
use super::{CellTexels, GeometryBuilder};
use crate::chart::Marker;
use crate::device::gpu::resources;
use crate::{Buffer, Result, loops};

/// With fewer rows, or fewer than one for so many pixels, outlines cost less.
const MIN_ROWS: usize = 100_000;
const MAX_PIXELS_A_ROW: usize = 16;
/// In pixels.
const MAX_SIZE: f64 = 8.0;
/// The optical depth that halves the light which comes through.
const HALVING: f32 = 1_048_576.0;
/// Twelve halvings, which leave a sixteenth of a level.
const OPAQUE_DEPTH: u32 = 12 << 20;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Params {
    /// Straight.
    pub color: [f32; 4],
    /// Of the area.
    pub size: [u32; 2],
    pub rows: u32,
    /// These two are the [`Sprites`]'.
    pub side: u32,
    pub reach: f32,
    pub padding: u32,
    pub more_padding: [u32; 2],
}

/// Whether splatting pays for `rows` markers of a size, in an area of so many `pixels`.
pub fn suits_splats(rows: usize, marker_size: f64, pixels: usize) -> bool {
    rows >= MIN_ROWS.max(pixels / MAX_PIXELS_A_ROW) && marker_size <= MAX_SIZE
}

impl GeometryBuilder<'_> {
    /// `None` where outlines are the better way.
    pub fn splat(
        &mut self,
        positions: &Buffer<[f32; 2]>,
        (marker, marker_size): (Marker, f64),
        color: Color,
        size: [u32; 2],
    ) -> Result<Option<CellTexels>> {
        let (rows, pixels) = (positions.len(), size[0] as usize * size[1] as usize);
        if !suits_splats(rows, marker_size, pixels) || !self.buffer_fits::<[u16; 4]>(pixels) {
            return Ok(None);
        }
        let Sprites { side, reach, coverage, .. } = self.sprites(marker, marker_size)?;
        let params = Params {
            color: color.components.map(|part| part.clamp(0.0, 1.0)),
            size,
            rows: rows as u32,
            side,
            reach,
            ..Zeroable::zeroed()
        };
        if self.is_cpu() {
            let depths: Vec<_> = (0..pixels).map(|_| AtomicU32::new(0)).collect();
            let (positions, coverage) = (positions.on_host().read(), coverage.on_host().read());
            loops::for_each(rows, |row| params.add_marker(positions[row], &coverage, &depths));
            let texels = self.tabulate(pixels, |pixel| params.texel(depths[pixel].load(Relaxed)));
            return Ok(Some(CellTexels { texels, size }));
        }
        let (depths, texels) = (self.zeros::<u32>(pixels)?, self.buffer(pixels)?);
        self.run("chart/splat", rows, &resources![positions, coverage, depths], &params)?;
        self.run("chart/absorb", pixels, &resources![depths, texels], &params)?;
        Ok(Some(CellTexels { texels, size }))
    }
}

impl Params {
    fn add_marker(&self, centre: [f32; 2], coverage: &[f32], depths: &[AtomicU32]) {
        let (side, corner) = (self.side as i32, centre.map(|at| at - self.reach));
        if !(0..2).all(|axis| (-side as f32..self.size[axis] as f32).contains(&corner[axis])) {
            return;
        }
        let shift = corner.map(|at| (at - at.floor()) * PHASES as f32);
        let phase = shift.map(|shift| (shift as u32).min(PHASES - 1));
        let [across, down] = [0, 1].map(|axis| shift[axis] - phase[axis] as f32);
        let sprite = |right: u32, below: u32| {
            let index = (phase[1] + below) * (PHASES + 1) + phase[0] + right;
            &coverage[(index * self.side * self.side) as usize..]
        };
        let sprites = [[sprite(0, 0), sprite(1, 0)], [sprite(0, 1), sprite(1, 1)]];
        let mix = |[from, to]: [f32; 2], share: f32| from + (to - from) * share;

        let [left, top] = corner.map(|at| at.floor() as i32);
        let [width, height] = self.size.map(|side| side as i32);
        for y in top.max(0)..height.min(top + side) {
            for x in left.max(0)..width.min(left + side) {
                let sum = &depths[(y * width + x) as usize];
                if sum.load(Relaxed) >= OPAQUE_DEPTH {
                    continue;
                }
                let at = ((y - top) * side + x - left) as usize;
                let covered = mix(sprites.map(|row| mix(row.map(|it| it[at]), across)), down);
                if covered > 0.0 {
                    let passed = (1.0 - self.color[3] * covered).max(1e-4);
                    let depth = (0.5 - HALVING * passed.log2()) as u32;
                    sum.update(Relaxed, Relaxed, |sum| OPAQUE_DEPTH.min(sum + depth));
                }
            }
        }
    }

    fn texel(&self, depth: u32) -> [u16; 4] {
        let passed = if depth >= OPAQUE_DEPTH { 0.0 } else { (-(depth as f32) / HALVING).exp2() };
        let [red, green, blue, _] = self.color;
        [red, green, blue, 1.0].map(|part| (part * (1.0 - passed) * 65535.0 + 0.5) as u16)
    }
}
