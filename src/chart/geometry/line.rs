//! The track of a line: its positions, without those that change no pixel.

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

pub const LANES_A_PIXEL: f64 = 2.0;
/// Thinning keeps up to this many positions in a lane.
const KEPT: f64 = 4.0;

/// Positions in pixels, where NaN is a gap.
pub type Track = Buffer<[f32; 2]>;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct ChooseParams {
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
    /// Nothing outside `bounds` can show. `shaders/chart/choose.wgsl` explains the thinning.
    pub async fn track(&mut self, xy: [Channel<'_>; 2], bounds: Rect) -> Result<Track> {
        let (mut rows, enough) =
            (xy[0].column.len(), (KEPT * LANES_A_PIXEL * bounds.width()) as usize);
        if rows <= enough {
            return self.positions(xy);
        }
        let mut track = self.thin(xy, bounds).await?;
        // Runs end with their block, so a long one takes more than one round.
        while track.len() > 2 * enough && track.len() < rows / 2 {
            rows = track.len();
            let [x, y] = Column::interleaved(&track);
            track = self
                .thin([&x, &y].map(|column| Channel::new(column, Map::IDENTITY)), bounds)
                .await?;
        }
        Ok(track)
    }

    /// For each position the width of its dot, which is zero where a link shows it.
    pub fn dots(&mut self, track: &Track, dot: f32, line_width: f32) -> Result<Buffer<f32>> {
        let rows = track.len();
        if self.is_cpu() {
            let track = track.on_host().read();
            let at = |row: usize| track.get(row).filter(|[x, _]| !x.is_nan());
            return Ok(self.tabulate(rows, |row| match (at(row.wrapping_sub(1)), at(row + 1)) {
                (None, None) => dot,
                (None, Some(next)) if *next == track[row] => line_width,
                _ => 0.0,
            }));
        }
        let sizes = self.buffer(rows)?;
        let params = DotParams { rows: rows as u32, dot, line_width };
        self.run("chart/dots", rows, &resources![track, sizes], &params)?;
        Ok(sizes)
    }

    async fn thin(&mut self, xy: [Channel<'_>; 2], bounds: Rect) -> Result<Track> {
        let rows = xy[0].column.len();
        let blocks = rows.div_ceil(BLOCK);
        if self.is_cpu() {
            let readers = xy.map(Channel::read);
            let kept = loops::map_ranges(rows, BLOCK, &|block| {
                choose(&block.map(|row| position(&readers, row)).collect::<Vec<_>>(), bounds)
            });
            return Ok(Buffer::from_host(self.device, kept.concat()));
        }

        let words = blocks * BLOCK / 32;
        let (chosen, counts) = (self.buffer::<u32>(words)?, self.buffer::<u32>(words)?);
        let params = |columns| ChooseParams { columns, bounds: sides(bounds) };
        self.run_over(
            "chart/choose",
            Threads::PerRows(4),
            &resources![chosen, counts],
            xy,
            params,
        )?;

        let ends = self.scan(&counts, Kind::Inclusive)?;
        let kept = self.fetch_last(&ends).await?;
        let track = self.buffer(kept as usize)?;
        let buffers = resources![chosen, ends, positions: track];
        self.run_over("chart/gather", Threads::PerRows(32), &buffers, xy, |columns| columns)?;
        Ok(track)
    }
}

pub fn sides(rect: Rect) -> [f32; 4] {
    [rect.x0, rect.y0, rect.x1, rect.y1].map(|side| side as f32)
}

fn choose(block: &[[f32; 2]], bounds: Rect) -> Vec<[f32; 2]> {
    let lane = |[x, _]: [f32; 2]| {
        let inside = (f64::from(x) - bounds.x0).clamp(0.0, bounds.width());
        (!x.is_nan()).then_some((inside * LANES_A_PIXEL) as u32)
    };
    let mut kept = Vec::new();
    for run in block.chunk_by(|&a, &b| lane(a) == lane(b)) {
        let by_height = |&a: &usize, &b: &usize| run[a][1].total_cmp(&run[b][1]);
        let [highest, lowest] =
            [(0..run.len()).min_by(by_height), (0..run.len()).max_by(by_height)];
        let mut rows = [0, highest.unwrap_or(0), lowest.unwrap_or(0), run.len() - 1];
        rows.sort_unstable();
        kept.extend(rows.chunk_by(usize::eq).map(|same| run[same[0]]));
    }
    kept
}
