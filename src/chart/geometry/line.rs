//! A line as a polyline: its positions, without those that change no pixel.

use bytemuck::{Pod, Zeroable};
use kurbo::Rect;

use super::channel::position;
use super::launch::{BLOCK, Columns, Threads};
use super::{Channel, GeometryBuilder};
use crate::chart::Column;
use crate::chart::scale::Map;
use crate::device::gpu::resources;
use crate::scan::Kind;
use crate::{Buffer, Result, loops};

pub const STRIPS_A_PIXEL: f64 = 2.0;
/// Decimation keeps up to this many positions in a strip.
const KEPT: f64 = 4.0;

/// Positions in pixels, where NaN is a gap.
pub type Polyline = Buffer<[f32; 2]>;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct DecimateParams {
    pub columns: Columns,
    pub bounds: [f32; 4],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct DotParams {
    pub rows: u32,
    pub dot: f32,
    pub line_width: f32,
}

impl GeometryBuilder<'_> {
    /// Nothing outside `bounds` can show. `shaders/chart/decimate.wgsl` explains the method.
    pub async fn polyline(&mut self, xy: [Channel<'_>; 2], bounds: Rect) -> Result<Polyline> {
        let (mut rows, enough) =
            (xy[0].column.len(), (KEPT * STRIPS_A_PIXEL * bounds.width()) as usize);
        if rows <= enough {
            return self.positions(xy);
        }
        let mut polyline = self.decimate(xy, bounds).await?;
        // Runs end with their block, so a long one takes more than one round.
        while polyline.len() > 2 * enough && polyline.len() < rows / 2 {
            rows = polyline.len();
            let [x, y] = Column::interleaved(&polyline);
            polyline = self
                .decimate([&x, &y].map(|column| Channel::new(column, Map::IDENTITY)), bounds)
                .await?;
        }
        Ok(polyline)
    }

    /// For each position the width of its dot, which is zero where a segment shows it.
    pub fn dots(&mut self, polyline: &Polyline, dot: f32, line_width: f32) -> Result<Buffer<f32>> {
        let rows = polyline.len();
        if self.is_cpu() {
            let polyline = polyline.on_host().read();
            let at = |row: usize| polyline.get(row).filter(|[x, _]| !x.is_nan());
            return Ok(self.tabulate(rows, |row| match (at(row.wrapping_sub(1)), at(row + 1)) {
                (None, None) => dot,
                (None, Some(next)) if *next == polyline[row] => line_width,
                _ => 0.0,
            }));
        }
        let sizes = self.buffer(rows)?;
        let params = DotParams { rows: rows as u32, dot, line_width };
        self.run("chart/dots", rows, &resources![polyline, sizes], &params)?;
        Ok(sizes)
    }

    async fn decimate(&mut self, xy: [Channel<'_>; 2], bounds: Rect) -> Result<Polyline> {
        let rows = xy[0].column.len();
        let blocks = rows.div_ceil(BLOCK);
        if self.is_cpu() {
            let readers = xy.map(Channel::read);
            let kept = loops::map_ranges(rows, BLOCK, &|block| {
                decimate_block(
                    &block.map(|row| position(&readers, row)).collect::<Vec<_>>(),
                    bounds,
                )
            });
            return Ok(Buffer::from_host(self.device, kept.concat()));
        }

        let words = blocks * BLOCK / 32;
        let (is_kept, counts) = (self.buffer::<u32>(words)?, self.buffer::<u32>(words)?);
        let params = |columns| DecimateParams { columns, bounds: sides(bounds) };
        self.run_over(
            "chart/decimate",
            Threads::PerRows(4),
            &resources![is_kept, counts],
            xy,
            params,
        )?;

        let ends = self.scan(&counts, Kind::Inclusive)?;
        let kept = self.fetch_last(&ends).await?;
        let polyline = self.buffer(kept as usize)?;
        let buffers = resources![is_kept, ends, positions: polyline];
        self.run_over("chart/gather", Threads::PerRows(32), &buffers, xy, |columns| columns)?;
        Ok(polyline)
    }
}

pub fn sides(rect: Rect) -> [f32; 4] {
    [rect.x0, rect.y0, rect.x1, rect.y1].map(|side| side as f32)
}

fn decimate_block(block: &[[f32; 2]], bounds: Rect) -> Vec<[f32; 2]> {
    let strip = |[x, _]: [f32; 2]| {
        let inside = (f64::from(x) - bounds.x0).clamp(0.0, bounds.width());
        (!x.is_nan()).then_some((inside * STRIPS_A_PIXEL) as u32)
    };
    let mut kept = Vec::new();
    for run in block.chunk_by(|&a, &b| strip(a) == strip(b)) {
        let by_height = |&a: &usize, &b: &usize| run[a][1].total_cmp(&run[b][1]);
        let [highest, lowest] =
            [(0..run.len()).min_by(by_height), (0..run.len()).max_by(by_height)];
        let mut rows = [0, highest.unwrap_or(0), lowest.unwrap_or(0), run.len() - 1];
        rows.sort_unstable();
        kept.extend(rows.chunk_by(usize::eq).map(|same| run[same[0]]));
    }
    kept
}
