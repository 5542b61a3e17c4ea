//! Dropping the markers that later ones hide.
//!
//! In a crowded scatter plot thousands of markers share a tile, and most of them cannot be seen.
//! So the rows are taken in windows from the last to the first, while each pixel
//! sums the least that the markers over it can absorb. A marker goes if under a thousandth of its
//! light could come through in any pixel. All that go change a pixel by a quarter of a level at
//! most, and the sums are integers, so the same ones go every time.

use std::ops::Range;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use bytemuck::{Pod, Zeroable};

use super::GeometryBuilder;
use crate::chart::Marker;
use crate::device::gpu::{Kernel, resources};
use crate::{Result, Series, loops};

/// The rows of the last window, which nothing hides. Each earlier one is as long as all after it.
const FIRST_WINDOW: usize = 1 << 14;
/// A unit of optical depth halves the light that comes through, and is counted in this many steps.
pub const DEPTH_STEPS: f32 = 16.0;
/// Ten units.
pub const OPAQUE: u32 = 160;
/// A marker that reaches farther than this many pixels takes no part. Few of them fill a chart.
pub const MAX_REACH: f32 = 16.0;
/// A disc covers a pixel whose centre is this far inside it.
pub const HALF_DIAGONAL: f32 = 0.71;
/// The rasteriser may draw a curve so much smaller.
pub const TOLERANCE: f32 = 0.1;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Params {
    /// Of the area.
    pub size: [u32; 2],
    pub first_row: u32,
    pub end_row: u32,
    /// Of the discs within and around a marker of size 1.
    pub radii: [f32; 2],
    pub opacity: f32,
    pub padding: u32,
}

impl GeometryBuilder<'_> {
    /// Sets the size of each hidden marker to zero, if there are enough for that to pay.
    pub fn cull(
        &mut self,
        series: &Series,
        marker: Marker,
        opacity: f32,
        size: [u32; 2],
    ) -> Result<()> {
        let rows = series.positions.len();
        let Some(sizes) = series.sizes.as_ref().filter(|_| rows > 2 * FIRST_WINDOW) else {
            return Ok(());
        };
        let earlier = |later: &Range<usize>| {
            (later.start > 0).then(|| later.start.saturating_sub(rows - later.start)..later.start)
        };
        let windows: Vec<_> =
            std::iter::successors(Some(rows - FIRST_WINDOW..rows), earlier).collect();
        let (radii, pixels) = (marker.radii(), size[0] as usize * size[1] as usize);

        if self.is_cpu() {
            const CHUNK_ROWS: usize = 256;
            let depths = Depths { size, values: (0..pixels).map(|_| AtomicU32::new(0)).collect() };
            let (positions, mut sizes) =
                (series.positions.on_host().read(), sizes.on_host().write());
            let colors = series.colors.as_ref().map(|colors| colors.on_host().read());
            // Each window adds to the optical depths, and then the one before it is tested.
            let phases = windows
                .array_windows()
                .flat_map(|[later, earlier]| [(false, later), (true, earlier)]);
            for (drops, window) in phases {
                loops::chunks_mut(&mut sizes[window.clone()], CHUNK_ROWS, |task, sizes| {
                    for (size, row) in sizes.iter_mut().zip(window.start + task * CHUNK_ROWS..) {
                        let (centre, [inner, outer]) =
                            (positions[row], radii.map(|radius| radius * *size));
                        if centre[0].is_nan() || outer > MAX_REACH {
                            continue;
                        }
                        if drops && depths.hide(centre, outer) {
                            *size = 0.0;
                        } else if !drops && inner - TOLERANCE >= HALF_DIAGONAL {
                            let alpha = colors
                                .as_ref()
                                .map_or(1.0, |colors| f32::from(colors[row][3]) / 255.0);
                            depths.add_depth(centre, inner - TOLERANCE, opacity * alpha);
                        }
                    }
                });
            }
            return Ok(());
        }

        let words = pixels.div_ceil(32);
        let (depths, opaque) = (self.zeros::<[u32; 32]>(words)?, self.buffer::<u32>(words)?);
        // Something must be bound even where the kernel does not read it.
        let colors = series.colors.as_ref().map_or(series.positions.whole(), |it| it.whole());
        let mut buffers = vec![("colors", colors)];
        buffers.extend(resources![positions: series.positions, sizes, depths, opaque]);
        for window in windows {
            self.run("chart/opaque", words, &resources![depths, opaque], &(words as u32))?;
            let kernel =
                Kernel::new("chart/cull").with("HAS_COLORS", series.colors.is_some().into());
            let (first_row, end_row) = (window.start as u32, window.end as u32);
            let params = Params { size, first_row, end_row, radii, opacity, padding: 0 };
            self.run(kernel, window.len(), &buffers, &params)?;
        }
        Ok(())
    }
}

struct Depths {
    size: [u32; 2],
    values: Vec<AtomicU32>,
}

impl Depths {
    /// The centre and the depth of each pixel of the area whose centre may lie within `reach`.
    fn around(&self, centre: [f32; 2], reach: f32) -> impl Iterator<Item = ([f32; 2], &AtomicU32)> {
        let [across, down] = [0, 1].map(|axis| {
            let bound = |offset: f32| ((centre[axis] + offset + 0.5) as u32).min(self.size[axis]);
            bound(-reach)..bound(reach)
        });
        down.flat_map(move |y| across.clone().map(move |x| (x, y))).map(|(x, y)| {
            ([x as f32 + 0.5, y as f32 + 0.5], &self.values[(y * self.size[0] + x) as usize])
        })
    }

    fn hide(&self, centre: [f32; 2], radius: f32) -> bool {
        self.around(centre, radius + 0.5).all(|(_, depth)| depth.load(Relaxed) >= OPAQUE)
    }

    fn add_depth(&self, centre: [f32; 2], radius: f32, alpha: f32) {
        for ([x, y], depth) in self.around(centre, radius + 0.2) {
            let inside = radius - ((x - centre[0]).powi(2) + (y - centre[1]).powi(2)).sqrt();
            let passed = 1.0 - alpha * least_coverage(inside);
            depth.fetch_add((-DEPTH_STEPS * passed.max(1e-4).log2()) as u32, Relaxed);
        }
    }
}

/// Of a pixel whose centre lies so far `inside` a disc, whose radius is at least [`HALF_DIAGONAL`].
fn least_coverage(inside: f32) -> f32 {
    ((inside + 0.2) / (HALF_DIAGONAL + 0.2)).clamp(0.0, 1.0)
}

#[test]
fn no_disc_covers_less_than_the_least() {
    let steps = |count: u8| (0..count).map(move |step| (f32::from(step) + 0.5) / f32::from(count));
    for radius in [HALF_DIAGONAL, 1.0, 3.0, MAX_REACH] {
        for (inside, turn) in
            steps(12).flat_map(|depth| steps(4).map(move |turn| (depth - 0.2, turn)))
        {
            let (y, x) = (turn * std::f32::consts::FRAC_PI_4).sin_cos();
            let [x, y] = [x, y].map(|part| 0.5 + part * (radius - inside).max(0.0));
            let covered =
                steps(40).flat_map(|a| steps(40).filter(move |b| (a - x).hypot(b - y) <= radius));
            assert!(
                covered.count() as f32 / 1600.0 >= least_coverage(inside),
                "{radius}, {inside}"
            );
        }
    }
}
