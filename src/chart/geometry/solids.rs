//! The plots of a 3D chart as one picture, through a depth buffer with several samples in a pixel.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use kurbo::Shape;

use super::launch::MAX_THREADS;
use super::project::BOX_SLACK;
use super::{CellTexels, GeometryBuilder};
use crate::chart::Marker;
use crate::chart::camera::Projection;
use crate::device::gpu::{Kernel, resources};
use crate::preview::depth::{self, Rows, Vertex, covered, key};
use crate::scan::Kind;
use crate::{Buffer, Result, loops};

/// A thread draws so many rows of one primitive.
const TASK_ROWS: u32 = 4;
const MASK_SIDE: usize = 32;
/// In widths of the shaft: the length of an arrow's head, and how far its barbs reach.
const DART_HEAD: f32 = 5.0;
const DART_BARB: f32 = 1.7;
/// How much darker a marker is at its rim, which sets it off from those behind it.
const RIM: f32 = 0.3;

/// Vertices, and what is drawn between them.
pub struct Solid {
    pub vertices: Buffer<Vertex>,
    pub form: Form,
    /// Of a line or a shaft, in samples.
    pub width: f32,
}

pub enum Form {
    /// Two triangles for each square of a grid with so many nodes across.
    Mesh(usize),
    /// A line from each vertex to the next.
    Strip,
    /// An arrow from each vertex of the first half to its partner in the second.
    Darts,
    /// A marker at each, with these widths in pixels.
    Markers(Marker, Buffer<f32>),
    /// A disc as wide as the line at each of the first so many.
    Joints(usize),
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Params {
    /// From a sample's place and nearness to the box.
    pub to_x: [f32; 4],
    pub to_y: [f32; 4],
    pub to_z: [f32; 4],
    /// In samples.
    pub size: [u32; 2],
    /// Or the number of arrows.
    pub nodes_across: u32,
    pub phase: u32,
    pub first_primitive: u32,
    pub primitives: u32,
    pub first_task: u32,
    pub tasks: u32,
    pub width: f32,
    /// A line or a marker is nearer by this for each sample of its width, so that it shows on a surface.
    pub lift: f32,
    pub rim: f32,
    /// Nothing shows that is farther from the middle of the box along an axis.
    pub limit: f32,
    /// The later of two equally near plots wins.
    pub layer: u32,
    pub has_sizes: u32,
    /// From a marker's width to the reach of its mask, in samples.
    pub factor: f32,
    pub padding: u32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct ResolveParams {
    pub size: [u32; 2],
    pub factor: u32,
    pub padding: u32,
}

impl GeometryBuilder<'_> {
    /// `size` is in pixels, each of which has `factor` samples across and down.
    pub async fn solids(
        &mut self,
        solids: &[Solid],
        view: &Projection,
        size: [u32; 2],
        factor: u32,
    ) -> Result<CellTexels> {
        let samples = size.map(|side| factor * side);
        let all = solids.iter().zip(0..).map(|(solid, layer)| {
            (solid, solid.params(view, samples, factor, layer), solid.mask())
        });
        let (all, [width, height]) = (Vec::from_iter(all), size.map(|side| side as usize));
        if self.is_cpu() {
            let spans = Vec::from_iter(all.iter().map(|(solid, params, _)| solid.spans(params)));
            let keys = depth::render(samples.map(|side| side as usize), |rows| {
                for ((solid, params, mask), spans) in all.iter().zip(&spans) {
                    solid.draw(params, mask, spans, rows);
                }
            });
            let factor = factor as usize;
            let texels = self.tabulate(width * height, |pixel| {
                let first = factor * (pixel / width * factor * width + pixel % width);
                let own = (0..factor * factor).map(|at| {
                    keys[first + at / factor * factor * width + at % factor].to_le_bytes()
                });
                let sums = own.fold([0; 4], |sums, key| {
                    std::array::from_fn(|at| sums[at] + usize::from(key[at]))
                });
                sums.map(|sum: usize| (257 * sum / (factor * factor)) as u16)
            });
            return Ok(CellTexels { texels, size });
        }

        let count = samples[0] as usize * samples[1] as usize;
        let (depths, colors) = (self.zeros::<u32>(count)?, self.zeros::<u32>(count)?);
        let run = |builder: &mut Self,
                   solid: &Solid,
                   mask: &Buffer<u32>,
                   ends: &Buffer<u32>,
                   params: Params,
                   threads: u32| {
            // Something must be bound even where the kernel does not read it.
            let sizes = if let Form::Markers(_, sizes) = &solid.form {
                sizes.whole()
            } else {
                mask.whole()
            };
            let mut buffers = vec![("sizes", sizes)];
            buffers.extend(resources![vertices: solid.vertices, mask, ends, depths, colors]);
            builder.run(
                Kernel::new("chart/solids").with("TOPOLOGY", solid.topology()),
                threads as usize,
                &buffers,
                &params,
            )
        };
        // The tasks of a batch can be counted in 32 bits.
        let (batch, mut batches) = (u32::MAX / samples[1].div_ceil(TASK_ROWS), Vec::new());
        for (solid, params, mask) in &all {
            let mask = self.upload(mask)?;
            for first_primitive in (0..params.primitives).step_by(batch as usize) {
                let params = Params {
                    first_primitive,
                    primitives: batch.min(params.primitives - first_primitive),
                    ..*params
                };
                let counts = self.buffer(params.primitives as usize)?;
                run(self, solid, &mask, &counts, params, params.primitives)?;
                let ends = self.scan(&counts, Kind::Inclusive)?;
                batches.push((solid, mask.clone(), params, self.fetch_last(&ends).await?, ends));
            }
        }
        for phase in [1, 2] {
            for (solid, mask, params, total, ends) in &batches {
                for first_task in (0..*total).step_by(MAX_THREADS) {
                    let tasks = (total - first_task).min(MAX_THREADS as u32);
                    run(
                        self,
                        solid,
                        mask,
                        ends,
                        Params { phase, first_task, tasks, ..*params },
                        tasks,
                    )?;
                }
            }
        }
        let texels = self.buffer(width * height)?;
        self.run(
            "chart/resolve",
            width * height,
            &resources![colors, texels],
            &ResolveParams { size, factor, padding: 0 },
        )?;
        Ok(CellTexels { texels, size })
    }
}

impl Solid {
    /// As the kernels number it.
    fn topology(&self) -> u32 {
        match self.form {
            Form::Mesh(_) => 0,
            Form::Strip => 1,
            Form::Darts => 2,
            Form::Markers(..) | Form::Joints(_) => 3,
        }
    }

    fn marker(&self) -> Marker {
        if let Form::Markers(marker, _) = self.form { marker } else { Marker::Circle }
    }

    /// A bit for each cell of a square around the marker's outer circle.
    fn mask(&self) -> [u32; MASK_SIDE] {
        let (outline, radius) = (self.marker().outline(), f64::from(self.marker().radii()[1]));
        let place = |cell: usize| radius * ((2 * cell + 1) as f64 / MASK_SIDE as f64 - 1.0);
        let is_inside = |x: f64, y: f64| match self.marker() {
            Marker::Circle | Marker::Point => x.hypot(y) <= radius,
            _ => outline.contains((x, y).into()),
        };
        std::array::from_fn(|y| {
            (0..MASK_SIDE).filter(|&x| is_inside(place(x), place(y))).map(|x| 1 << x).sum()
        })
    }

    fn params(&self, view: &Projection, size: [u32; 2], factor: u32, layer: u32) -> Params {
        let count = self.vertices.len();
        let (nodes_across, primitives) = match self.form {
            Form::Mesh(across) => (across, 2 * (across - 1) * (count / across - 1)),
            Form::Strip => (0, 2 * (count - 1)),
            Form::Darts => (count / 2, 3 * (count / 2)),
            Form::Markers(..) => (0, count),
            Form::Joints(count) => (0, count),
        };
        let [to_x, to_y, to_z] = view.to_box.map(|row| row.map(|it| it as f32));
        let has_sizes = matches!(self.form, Form::Markers(..));
        // Markers and arrows show whole, if their points are in the box.
        let slack = if has_sizes || matches!(self.form, Form::Darts) {
            1e9
        } else {
            2.0 * self.width / view.least_side() as f32
        };
        Params {
            to_x,
            to_y,
            to_z,
            size,
            nodes_across: nodes_across as u32,
            primitives: primitives as u32,
            width: self.width,
            lift: 1.5 * view.nearness_of_a_sample() as f32,
            rim: if has_sizes { RIM } else { 0.0 },
            limit: 0.5 + BOX_SLACK as f32 + slack,
            layer: layer.min(255),
            has_sizes: has_sizes.into(),
            factor: factor as f32 * self.marker().radii()[1],
            ..Params::zeroed()
        }
    }

    fn has_triangles(&self) -> bool {
        !matches!(self.form, Form::Markers(..) | Form::Joints(_))
    }

    /// How far each marker or joint reaches, in samples.
    fn reaches(&self, params: &Params) -> impl Fn(usize) -> f32 {
        let sizes = match &self.form {
            Form::Markers(_, sizes) => Some(sizes.on_host().read_recursive()),
            _ => None,
        };
        move |index| {
            sizes.as_ref().map_or(0.5 * params.width, |it| it[index].min(1e4) * params.factor)
        }
    }

    /// The rows of each primitive, so that a thread can pass over those that miss its own.
    fn spans(&self, params: &Params) -> Vec<Range<u32>> {
        let (vertices, reach_of) = (self.vertices.on_host().read_recursive(), self.reaches(params));
        loops::tabulate(params.primitives as usize, |primitive| {
            let [top, bottom] = if self.has_triangles() {
                let corners = self.triangle(&vertices, params, primitive);
                let [a, b, c] = corners.map_or([0.0; 3], |corners| corners.map(|it| it.at[1]));
                [a.min(b).min(c), a.max(b).max(c)]
            } else {
                [-1.0, 1.0].map(|side| vertices[primitive].at[1] + side * reach_of(primitive))
            };
            let rows = covered(top, bottom, 0..params.size[1] as usize);
            if rows.is_empty() { 0..0 } else { rows.start as u32..rows.end as u32 }
        })
    }

    /// What the kernel does, on the host.
    fn draw(
        &self,
        params: &Params,
        mask: &[u32; MASK_SIDE],
        spans: &[Range<u32>],
        rows: &mut Rows<'_>,
    ) {
        let key_of = |[x, y]: [usize; 2], nearness: f32, color: [f32; 3]| {
            let in_box = [params.to_x, params.to_y, params.to_z]
                .map(|[a, b, c, d]| a * (x as f32 + 0.5) + b * (y as f32 + 0.5) + c * nearness + d);
            let [red, green, blue] = color.map(|level| (level + 0.5) as u8);
            let is_inside = in_box.iter().all(|part| part.abs() <= params.limit);
            if is_inside {
                key(nearness, params.layer as u8, u32::from_le_bytes([red, green, blue, 255]))
            } else {
                0
            }
        };
        let (vertices, reach_of) = (self.vertices.on_host().read_recursive(), self.reaches(params));
        for (primitive, span) in spans.iter().enumerate() {
            if (span.end as usize <= rows.range.start) | (span.start as usize >= rows.range.end) {
                continue;
            }
            if self.has_triangles() {
                let Some([a, b, c]) = self.triangle(&vertices, params, primitive) else { continue };
                rows.fill(&[[a, b], [b, c], [c, a]], key_of);
                continue;
            }
            let Vertex { at, nearness, color } = vertices[primitive];
            let reach = reach_of(primitive);
            for y in covered(at[1] - reach, at[1] + reach, rows.range.clone()) {
                for x in covered(at[0] - reach, at[0] + reach, 0..rows.width) {
                    let offset = [(x, at[0]), (y, at[1])]
                        .map(|(sample, centre)| (sample as f32 + 0.5 - centre) / reach);
                    let [column, row] = offset.map(|it| {
                        (((it + 1.0) * (MASK_SIDE / 2) as f32) as usize).min(MASK_SIDE - 1)
                    });
                    if mask[row] >> column & 1 != 0 {
                        let shade =
                            1.0 - params.rim * (offset[0] * offset[0] + offset[1] * offset[1]);
                        let color = [0, 1, 2].map(|channel| f32::from(color[channel]) * shade);
                        rows.offer(
                            [x, y],
                            key_of([x, y], nearness + params.lift * 2.0 * reach, color),
                        );
                    }
                }
            }
        }
    }

    fn triangle(
        &self,
        vertices: &[Vertex],
        params: &Params,
        primitive: usize,
    ) -> Option<[Vertex; 3]> {
        let vertex = |index: usize| Some(vertices[index]).filter(|it| !it.at[0].is_nan());
        let (across, is_dart) = (params.nodes_across as usize, matches!(self.form, Form::Darts));
        let (index, part) =
            if is_dart { (primitive / 3, primitive % 3) } else { (primitive / 2, primitive % 2) };
        if let Form::Mesh(_) = self.form {
            let node = index + index / (across - 1);
            return Some([
                vertex(node)?,
                vertex(node + [1, across][part])?,
                vertex(node + across + 1)?,
            ]);
        }
        let (start, tip) = (vertex(index)?, vertex(index + if is_dart { across } else { 1 })?);
        let way = [0, 1].map(|axis| tip.at[axis] - start.at[axis]);
        let reach = way[0].hypot(way[1]).max(1e-6);
        let head = if is_dart { (DART_HEAD * params.width).min(0.45 * reach) } else { 0.0 };
        // So far back from the tip, and so many half widths to the side.
        let corner = |back: f32, side: f32| {
            let (back, side) = (back / reach, side * 0.5 * params.width / reach);
            let nearness =
                tip.nearness - (tip.nearness - start.nearness) * back + params.lift * params.width;
            Vertex {
                at: [
                    tip.at[0] - way[0] * back - way[1] * side,
                    tip.at[1] - way[1] * back + way[0] * side,
                ],
                nearness,
                ..start
            }
        };
        let barb = (2.0 * DART_BARB * head / (DART_HEAD * params.width)).max(1.0);
        Some(match part {
            0 => [corner(reach, 1.0), corner(reach, -1.0), corner(head, 1.0)],
            1 => [corner(head, -1.0), corner(reach, -1.0), corner(head, 1.0)],
            _ => [corner(head, -barb), corner(head, barb), corner(0.0, 0.0)],
        })
    }
}
