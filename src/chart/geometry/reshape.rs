//! Polylines as steps, as the outline of a band, and as links that each have a colour.

use bytemuck::{Pod, Zeroable};
use kurbo::{Point, Rect};

use super::GeometryBuilder;
use super::line::{Polyline, sides};
use crate::device::gpu::{Kernel, resources};
use crate::raster::clip::clip_line;
use crate::{Buffer, Result, Series, loops};

/// An outline closes along this height, outside the area.
const OUTLINE_TOP: f32 = -8.0;
/// A shorter link has no direction, in pixels.
const LEAST_LINK: f64 = 1e-4;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Params {
    pub rows: u32,
    /// The first pair of positions to write.
    pub first: u32,
    pub is_reversed: u32,
    /// How far from one row to the next a step rises.
    pub share: f32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct LinkParams {
    pub bounds: [f32; 4],
    pub rows: u32,
    pub width: f32,
    pub padding: [u32; 2],
}

impl GeometryBuilder<'_> {
    /// Each step rises at `share` of the way to the next position.
    pub fn steps(&mut self, polyline: &Polyline, share: f32) -> Result<Polyline> {
        let rows = polyline.len();
        if self.is_cpu() {
            let polyline = polyline.on_host().read();
            return Ok(self.tabulate(2 * rows, |index| {
                let [x, y] = polyline[index / 2];
                let x_of = |row: usize| point_at(&polyline, row).map_or(x, |[x, _]| x);
                let later = index.div_ceil(2);
                [x_of(later.wrapping_sub(1)) * (1.0 - share) + x_of(later) * share, y]
            }));
        }
        let (pairs, params) =
            (self.buffer(2 * rows)?, Params { rows: rows as u32, first: 0, is_reversed: 0, share });
        self.run("chart/reshape", rows, &resources![polyline, pairs], &params)?;
        Ok(pairs)
    }

    /// One polygon around what lies between two lines with the same gaps. It holds what lies above
    /// the first, and wound the other way what lies above the second, so the lines need not have
    /// the same positions.
    pub fn outline(&mut self, lines: &[Polyline; 2]) -> Result<Polyline> {
        if self.is_cpu() {
            let [mut first, second] =
                lines.each_ref().map(|line| outline_above(&line.on_host().read()));
            first.extend(second.into_iter().rev());
            return Ok(Buffer::from_host(self.device, first));
        }
        let pairs = self.buffer(2 * (lines[0].len() + lines[1].len() + 4))?;
        for (polyline, is_reversed) in lines.iter().zip(0..) {
            let (rows, first) = (polyline.len() as u32, is_reversed * (lines[0].len() as u32 + 2));
            let kernel = Kernel::new("chart/reshape").with("MAKES_OUTLINE", 1);
            self.run(
                kernel,
                polyline.len() + 2,
                &resources![polyline, pairs],
                &Params { rows, first, is_reversed, share: 0.0 },
            )?;
        }
        Ok(pairs)
    }

    /// For each position, an instance of a bar's outline from there to the next, within `bounds`.
    pub fn links(&mut self, polyline: &Polyline, width: f32, bounds: Rect) -> Result<Series> {
        let rows = polyline.len();
        if self.is_cpu() {
            let polyline = polyline.on_host().read();
            let at = |row| point_at(&polyline, row).map(|[x, y]| Point::new(x.into(), y.into()));
            let links = loops::tabulate(rows, |row| {
                let link = at(row).zip(at(row + 1)).and_then(|ends| clip_line(ends.into(), bounds));
                let link = link.filter(|[start, end]| start.distance(*end) > LEAST_LINK);
                link.map(|[start, end]| {
                    [start.to_vec2(), end - start].map(|it| [it.x as f32, it.y as f32])
                })
            });
            return Ok(Series {
                positions: self.tabulate(rows, |row| links[row].unwrap_or_default()[0]),
                sizes: Some(self.tabulate(rows, |row| links[row].map_or(0.0, |_| width))),
                axes: Some(self.tabulate(rows, |row| links[row].unwrap_or_default()[1])),
                colors: None,
            });
        }
        let (positions, sizes, axes) = (self.buffer(rows)?, self.buffer(rows)?, self.buffer(rows)?);
        let params =
            LinkParams { bounds: sides(bounds), rows: rows as u32, width, padding: [0; 2] };
        self.run("chart/links", rows, &resources![polyline, positions, sizes, axes], &params)?;
        Ok(Series { positions, sizes: Some(sizes), axes: Some(axes), colors: None })
    }
}

fn point_at(polyline: &[[f32; 2]], row: usize) -> Option<[f32; 2]> {
    polyline.get(row).copied().filter(|[x, _]| !x.is_nan())
}

fn outline_above(polyline: &[[f32; 2]]) -> Vec<[f32; 2]> {
    let runs = polyline.split(|[x, _]| x.is_nan()).filter(|run| !run.is_empty());
    let closed = runs.map(|run| {
        [&[[run[0][0], OUTLINE_TOP]], run, &[[run[run.len() - 1][0], OUTLINE_TOP]]].concat()
    });
    closed.flatten().collect()
}
