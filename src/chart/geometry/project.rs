//! The rows of a 3D plot as vertices. Channels map to a box that spans -0.5 to 0.5.

use bytemuck::{Pod, Zeroable};

use super::launch::{Columns, Threads};
use super::{Channel, GeometryBuilder};
use crate::chart::camera::{Projection, dot};
use crate::device::gpu::{Kernel, resources};
use crate::preview::depth::Vertex;
use crate::{Buffer, Result, loops};

/// Points are held so near, which leaves their depths some precision.
const FARTHEST_IN_BOXES: f64 = 1000.0;
/// A point this far outside the box counts as on it.
pub const BOX_SLACK: f64 = 1e-4;
/// The light on a surface that is edge-on to the lamp.
const AMBIENT: f64 = 0.55;

#[derive(Clone, Copy)]
pub enum Rows<'a> {
    /// The points of a line.
    Path([Channel<'a>; 3]),
    /// Points that are missing if they lie outside the box.
    Spots([Channel<'a>; 3]),
    /// Heights, which are lit, over nodes at these places along x and y.
    Surface(Channel<'a>, &'a [Vec<f64>; 2]),
    /// Spots, and then the tips of vectors from them. One of `full_size` or more has the length `reach`.
    Arrows { starts: [Channel<'a>; 3], parts: [Channel<'a>; 3], full_size: f64, reach: f64 },
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Params {
    pub columns: Columns,
    /// Of a surface. For tips, the first is the number of rows.
    pub nodes: [u32; 2],
    pub color: [u8; 4],
    pub has_colors: u32,
    pub full_size: f32,
    pub reach: f32,
    pub padding: [u32; 2],
}

impl GeometryBuilder<'_> {
    /// Each row has `color`, unless there are `colors`.
    pub fn project(
        &mut self,
        rows: Rows<'_>,
        view: &Projection,
        color: [u8; 4],
        colors: Option<&Buffer<[u8; 4]>>,
    ) -> Result<Buffer<Vertex>> {
        let no_places = [Vec::new(), Vec::new()];
        let (mode, channels, places) = match rows {
            Rows::Path(xyz) => (0, xyz.to_vec(), &no_places),
            Rows::Spots(xyz) | Rows::Arrows { starts: xyz, .. } => (1, xyz.to_vec(), &no_places),
            Rows::Surface(heights, places) => (2, vec![heights], places),
        };
        let count = channels[0].column.len();
        if self.is_cpu() {
            let colors = colors.map(|colors| colors.on_host().read());
            let color = |row: usize| colors.as_ref().map_or(color, |colors| colors[row]);
            return Ok(Buffer::from_host(self.device, on_host(rows, count, view, &color)));
        }

        let [light, sides] = [view.light, view.sides].map(|[x, y, z]| [x, y, z, 1.0]);
        let tables =
            [view.to_picture.as_flattened(), &light, &sides, &places[0], &places[1]].concat();
        let tables = self.upload(&Vec::from_iter(tables.into_iter().map(|it| it as f32)))?;
        let vertices =
            self.buffer(if let Rows::Arrows { .. } = rows { 2 * count } else { count })?;
        // Something must be bound even where the kernel does not read it.
        let mut buffers = vec![("colors", colors.map_or(tables.whole(), |it| it.whole()))];
        buffers.extend(resources![tables, vertices]);
        let nodes = places.each_ref().map(|it| it.len() as u32);
        let params =
            Params { nodes, color, has_colors: colors.is_some().into(), ..Params::zeroed() };
        let threads = if mode == 2 { Threads::Exactly(count) } else { Threads::PerRows(1) };
        self.run_over(
            Kernel::new("chart/project").with("MODE", mode),
            threads,
            &buffers,
            channels,
            |columns| Params { columns, ..params },
        )?;
        if let Rows::Arrows { parts, full_size, reach, .. } = rows {
            let params = Params {
                nodes: [count as u32, 0],
                full_size: full_size as f32,
                reach: reach as f32,
                ..params
            };
            self.run_over(
                Kernel::new("chart/project").with("MODE", 3),
                threads,
                &buffers,
                parts,
                |columns| Params { columns, ..params },
            )?;
        }
        Ok(vertices)
    }
}

fn on_host(
    rows: Rows<'_>,
    count: usize,
    view: &Projection,
    color: &(dyn Fn(usize) -> [u8; 4] + Sync),
) -> Vec<Vertex> {
    let held =
        |point: [f64; 3]| point.map(|part| part.clamp(-FARTHEST_IN_BOXES, FARTHEST_IN_BOXES));
    let vertex = |point: [f64; 3], color| {
        let [x, y, nearness] = view.apply(point).map(|part| part as f32);
        Vertex { at: [x, y], nearness, color }
    };
    let spot = |point: [f64; 3]| {
        if point.iter().all(|part| part.abs() <= 0.5 + BOX_SLACK) { point } else { [f64::NAN; 3] }
    };
    match rows {
        Rows::Path(xyz) | Rows::Spots(xyz) => {
            let (readers, is_path) = (xyz.map(Channel::read), matches!(rows, Rows::Path(_)));
            let point = |row| held(readers.each_ref().map(|reader| reader.place(row)));
            loops::tabulate(count, |row| {
                vertex(if is_path { point(row) } else { spot(point(row)) }, color(row))
            })
        }
        Rows::Arrows { starts, parts, full_size, reach } => {
            let readers = [starts, parts].map(|channels| channels.map(Channel::read));
            loops::tabulate(2 * count, |index| {
                let [start, vector] = readers
                    .each_ref()
                    .map(|it| it.each_ref().map(|reader| reader.place(index % count)));
                let gain = (index / count) as f64 * reach
                    / dot(vector, vector).sqrt().max(full_size).max(1e-18);
                vertex(
                    [0, 1, 2]
                        .map(|axis| spot(start)[axis] + gain * vector[axis] / view.sides[axis]),
                    color(index % count),
                )
            })
        }
        Rows::Surface(heights, [xs, ys]) => {
            let heights = heights.read();
            let node = |x: usize, y: usize| held([xs[x], ys[y], heights.place(y * xs.len() + x)]);
            loops::tabulate(count, |row| {
                let (x, y) = (row % xs.len(), row / xs.len());
                let across = [node(x.saturating_sub(1), y), node((x + 1).min(xs.len() - 1), y)];
                let up = [node(x, y.saturating_sub(1)), node(x, (y + 1).min(ys.len() - 1))];
                let [a, b] = [across, up].map(|ends| {
                    let [start, end] =
                        ends.map(|end| if end[2].is_nan() { node(x, y) } else { end });
                    [0, 1, 2].map(|axis| (end[axis] - start[axis]) * view.sides[axis])
                });
                let normal = [0, 1, 2].map(|axis| {
                    a[(axis + 1) % 3] * b[(axis + 2) % 3] - a[(axis + 2) % 3] * b[(axis + 1) % 3]
                });
                let light = AMBIENT
                    + (1.0 - AMBIENT) * dot(normal, view.light).abs()
                        / dot(normal, normal).sqrt().max(1e-18);
                vertex(node(x, y), color(row).map(|level| (f64::from(level) * light + 0.5) as u8))
            })
        }
    }
}
