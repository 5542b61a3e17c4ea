//! A grid of cells as a texel for each pixel.

use bytemuck::{Pod, Zeroable};

use super::launch::{Columns, Threads};
use super::{GeometryBuilder, Shading};
use crate::bitmap::{Channels, Depth, Format};
use crate::device::gpu::resources;
use crate::scene::{DeviceImage, Storage};
use crate::{Buffer, Picture, Result};

/// A pixel over more cells than this along an axis takes evenly spaced ones.
pub const MAX_SAMPLES: u32 = 64;

pub struct CellTexels {
    /// Premultiplied, 16 bits a channel.
    pub texels: Buffer<[u16; 4]>,
    pub size: [u32; 2],
}

impl CellTexels {
    pub fn picture(&self) -> Picture {
        let format = Format::new(Channels::Rgba, Depth::U16);
        let storage = Storage::Buffer(Box::new(self.texels.clone()), format);
        Picture::on_device(DeviceImage::new(self.texels.device(), self.size, storage))
            .with_quality(peniko::ImageQuality::Low)
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Params {
    pub columns: Columns,
    pub colors: u32,
    pub missing: [u8; 4],
    pub size: [u32; 2],
    pub cells_across: u32,
    pub padding: u32,
    pub more_padding: [u32; 2],
}

impl GeometryBuilder<'_> {
    /// `edges` are those of the cells along x and along y, in pixels, rising or falling.
    pub fn cells(
        &mut self,
        shading: &Shading<'_>,
        edges: [&[f64]; 2],
        size: [u32; 2],
    ) -> Result<CellTexels> {
        let ([width, height], cells_across) = (size.map(|side| side as usize), edges[0].len() - 1);
        let spans: Vec<_> = spans(edges[0], width).chain(spans(edges[1], height)).collect();
        if self.is_cpu() {
            let shade = shading.shader();
            let samples = |[first, count]: [u32; 2]| {
                (first as usize..(first + count) as usize)
                    .step_by(count.div_ceil(MAX_SAMPLES).max(1) as usize)
            };
            let texels = self.tabulate(width * height, |pixel| {
                let (mut sum, mut count) = ([0.0; 4], 0.0_f32);
                for y in samples(spans[width + pixel / width]) {
                    for x in samples(spans[pixel % width]) {
                        let [red, green, blue, alpha] = shade(y * cells_across + x);
                        let color = [red * alpha, green * alpha, blue * alpha, alpha];
                        (sum, count) = (std::array::from_fn(|at| sum[at] + color[at]), count + 1.0);
                    }
                }
                sum.map(|sum| (sum / count.max(1.0) * 65535.0 + 0.5) as u16)
            });
            return Ok(CellTexels { texels, size });
        }

        let (table, spans) = (self.upload(&shading.table)?, self.upload(&spans)?);
        let texels = self.buffer(width * height)?;
        let (threads, buffers) =
            (Threads::Exactly(width * height), resources![table, spans, texels]);
        self.run_over("chart/cells", threads, &buffers, shading.channels, |columns| Params {
            columns,
            colors: table.len() as u32,
            missing: shading.missing,
            size,
            cells_across: cells_across as u32,
            padding: 0,
            more_padding: [0; 2],
        })?;
        Ok(CellTexels { texels, size })
    }
}

/// For each pixel, the first and the number of the cells whose centres lie in it. Where there is
/// none, it has the cell that its own centre lies in.
fn spans(edges: &[f64], pixels: usize) -> impl Iterator<Item = [u32; 2]> {
    let sign = if edges[0] <= edges[edges.len() - 1] { 1.0 } else { -1.0 };
    let centres: Vec<_> = edges.array_windows().map(|[near, far]| near.midpoint(*far)).collect();
    (0..pixels).map(move |pixel| {
        let before =
            |places: &[f64], at: f64| places.partition_point(|place| sign * place < sign * at);
        let [near, far] = [0.0, 1.0].map(|side| before(&centres, pixel as f64 + side));
        let span = match before(edges, pixel as f64 + 0.5) {
            _ if near != far => [near.min(far), near.abs_diff(far)],
            passed if (1..edges.len()).contains(&passed) => [passed - 1, 1],
            _ => [0, 0],
        };
        span.map(|cells| cells as u32)
    })
}
