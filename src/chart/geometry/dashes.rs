//! Cutting a polyline into dashes.

use bytemuck::{Pod, Zeroable};
use kurbo::{Point, Rect};

use super::GeometryBuilder;
use super::line::{Polyline, sides};
use crate::device::gpu::{Kernel, resources};
use crate::raster::clip::clip_line;
use crate::scan::Kind;
use crate::{Buffer, Error, MAX_DASHES, Result};

/// Lengths are integers, with this many steps to a pixel, so that their sums are exact.
pub const STEPS: f64 = 256.0;
/// No dash or gap is shorter or longer than this, in pixels. Neither could be told from its bound.
const LENGTHS: (f64, f64) = (0.5, 1e5);
const GAP: [f32; 2] = [f32::NAN; 2];

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Params {
    pub bounds: [f32; 4],
    pub rows: u32,
    pub period: u32,
    pub padding: [u32; 2],
}

impl GeometryBuilder<'_> {
    /// The dashes of the part of `polyline` that lies in `bounds`, as a polyline with more gaps.
    pub async fn dashes(
        &mut self,
        polyline: &Polyline,
        pattern: &[f64],
        bounds: Rect,
    ) -> Result<Polyline> {
        // An odd pattern swaps dashes and gaps when it repeats.
        let pattern = pattern.repeat(1 + pattern.len() % 2);
        let in_steps = |length: &f64| (STEPS * length.clamp(LENGTHS.0, LENGTHS.1)).round() as u32;
        let pattern: Vec<_> = pattern.iter().map(in_steps).collect();
        if self.is_cpu() {
            return Ok(Buffer::from_host(
                self.device,
                on_host(&polyline.on_host().read(), &pattern, bounds)?,
            ));
        }

        // The last row starts no segment, so each exclusive sum ends with the total.
        let (rows, period) = (polyline.len(), pattern.iter().sum());
        let params = Params { bounds: sides(bounds), rows: rows as u32, period, padding: [0; 2] };
        let pattern = self.upload(&pattern)?;
        let (amounts, unused) = (self.buffer::<u32>(rows)?, self.buffer::<u32>(1)?);
        let run = |builder: &mut Self,
                   phase,
                   [distances, slots]: [&Buffer<u32>; 2],
                   positions: &Polyline| {
            let kernel = Kernel::new("chart/dashes").with("PHASE", phase);
            let buffers = resources![polyline, pattern, distances, slots, amounts, positions];
            builder.run(kernel, rows, &buffers, &params)
        };
        let no_dashes = self.buffer(1)?;
        run(self, 0, [&unused, &unused], &no_dashes)?;
        let distances = self.scan(&amounts, Kind::Exclusive)?;
        run(self, 1, [&distances, &unused], &no_dashes)?;
        let slots = self.scan(&amounts, Kind::Exclusive)?;
        let count = self.fetch_last(&slots).await? as usize;
        check_count(count)?;
        let dashes = self.buffer(count)?;
        run(self, 2, [&distances, &slots], &dashes)?;
        Ok(dashes)
    }
}

/// A dash has two ends and a gap.
fn check_count(positions: usize) -> Result<()> {
    Error::check_limit("dashes in a line", positions as u64 / 3, MAX_DASHES)
}

fn on_host(polyline: &[[f32; 2]], pattern: &[u32], bounds: Rect) -> Result<Vec<[f32; 2]>> {
    let at = |row: usize| {
        polyline
            .get(row)
            .map(|&[x, y]| Point::new(x.into(), y.into()))
            .filter(|point| !point.is_nan())
    };
    let pack = |point: Point| [point.x as f32, point.y as f32];
    let (mut dashes, mut part, mut left_of_part) = (Vec::new(), 0, pattern[0]);
    for row in 0..polyline.len() {
        let segment = at(row).zip(at(row + 1)).and_then(|ends| clip_line(ends.into(), bounds));
        let Some([start, end]) = segment else { continue };
        if at(row.wrapping_sub(1)).is_none() || Some(start) != at(row) {
            dashes.push(GAP);
            dashes.extend((part % 2 == 0).then(|| pack(start)));
        }
        let (steps, mut along) = ((STEPS * start.distance(end)).round() as u32, left_of_part);
        while along <= steps {
            dashes.push(pack(start.lerp(end, f64::from(along) / f64::from(steps))));
            dashes.extend((part % 2 == 0).then_some(GAP));
            part = (part + 1) % pattern.len();
            along += pattern[part];
        }
        left_of_part = along - steps;
        let has_just_begun = left_of_part == pattern[part];
        dashes.extend((part % 2 == 0 && !has_just_begun).then(|| pack(end)));
        check_count(dashes.len())?;
    }
    Ok(dashes)
}
