//! Contour lines and the bands between them, by marching squares.

use bytemuck::{Pod, Zeroable};

use super::channel::Reader;
use super::launch::{Columns, Threads};
use super::{CellTexels, Channel, GeometryBuilder, Polyline};
use crate::device::gpu::{Kernel, resources};
use crate::scan::Kind;
use crate::{Buffer, Result, loops};

/// A thread takes so many squares of a row.
const RUN: usize = 16;
/// So many segments of each level go to the host, which places the labels.
const SAMPLED_SEGMENTS: usize = 64;
pub const SAMPLES_ACROSS: usize = 3;
const GAP: [f32; 2] = [f32::NAN; 2];

/// At least two by two values, row after row.
pub struct LevelGrid<'a> {
    pub values: Channel<'a>,
    pub nodes: [usize; 2],
    /// Rising, and mapped as the values are.
    pub levels: Vec<f32>,
}

/// The line at one level.
pub struct Contour {
    /// Two ends and a gap for each segment.
    pub segments: Polyline,
    /// The ends of some of them.
    pub samples: Vec<[f32; 4]>,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Params {
    pub columns: Columns,
    pub nodes: [u32; 2],
    pub levels: u32,
    pub level: u32,
    pub size: [u32; 2],
    pub padding: [u32; 2],
}

impl GeometryBuilder<'_> {
    /// One for each level. `places` are those of the nodes along x and along y, in pixels.
    pub async fn contours(
        &mut self,
        grid: &LevelGrid<'_>,
        places: &[Vec<f32>; 2],
        wants_samples: bool,
    ) -> Result<Vec<Contour>> {
        let ([across, up], levels) = (grid.nodes, grid.levels.len());
        let spacing = |segments: usize| segments / SAMPLED_SEGMENTS + 1;
        if self.is_cpu() {
            let contour = |ends: Vec<[f32; 4]>| Contour {
                samples: ends
                    .iter()
                    .step_by(spacing(ends.len()))
                    .filter(|_| wants_samples)
                    .copied()
                    .collect(),
                segments: Buffer::from_host(
                    self.device,
                    ends.iter().flat_map(|&[a, b, c, d]| [[a, b], [c, d], GAP]).collect(),
                ),
            };
            return Ok(grid.segments(places).into_iter().map(contour).collect());
        }

        let runs = (across - 1).div_ceil(RUN) * (up - 1);
        let tables = self.upload(&[&grid.levels[..], &places[0], &places[1]].concat())?;
        let (counts, samples) = (
            self.zeros::<u32>(levels * runs + 1)?,
            self.zeros::<[f32; 4]>(levels * SAMPLED_SEGMENTS)?,
        );
        let run = |builder: &mut Self,
                   level: Option<usize>,
                   slots: &Buffer<u32>,
                   positions: &Polyline| {
            let kernel = Kernel::new("chart/contours").with("WRITES", level.is_some().into());
            let params =
                |columns| Params { level: level.unwrap_or(0) as u32, ..grid.params(columns) };
            builder.run_over(
                kernel,
                Threads::Exactly(runs),
                &resources![tables, slots, positions, samples],
                [grid.values],
                params,
            )
        };
        let unused = self.buffer(1)?;
        run(self, None, &counts, &unused)?;
        let slots = self.scan(&counts, Kind::Exclusive)?;
        let firsts = self.fetch_at(&slots, (0..=levels).map(|level| level * runs)).await?;

        let mut contours = Vec::new();
        for (level, [first, end]) in firsts.array_windows().enumerate() {
            let segments = self.buffer(3 * end.wrapping_sub(*first) as usize)?;
            if first != end {
                segments.fill(GAP)?;
                run(self, Some(level), &slots, &segments)?;
            }
            contours.push(Contour { segments, samples: Vec::new() });
        }
        if wants_samples {
            for (contour, samples) in
                contours.iter_mut().zip(self.fetch(&samples).await?.chunks(SAMPLED_SEGMENTS))
            {
                let count = contour.segments.len() / 3;
                contour.samples = samples[..count.div_ceil(spacing(count))].into();
            }
        }
        Ok(contours)
    }

    /// `places` are those of each column and each row of samples in the grid, or -1. `colors` are
    /// premultiplied: one for what lies below the first level, and one for above each.
    pub fn bands(
        &mut self,
        grid: &LevelGrid<'_>,
        places: &[Vec<f32>; 2],
        colors: &[[u8; 4]],
    ) -> Result<CellTexels> {
        let [width, height] = places.each_ref().map(|places| places.len() / SAMPLES_ACROSS);
        let size = [width as u32, height as u32];
        if self.is_cpu() {
            let values = grid.values.read();
            let texels = self.tabulate(width * height, |pixel| {
                let samples =
                    |axis: usize, pixel| &places[axis][SAMPLES_ACROSS * pixel..][..SAMPLES_ACROSS];
                let all = samples(1, pixel / width)
                    .iter()
                    .flat_map(|&y| samples(0, pixel % width).iter().map(move |&x| [x, y]));
                let bands = all.filter_map(|place| grid.band_at(&values, place));
                let sum = bands.fold([0; 4], |sum, band| {
                    std::array::from_fn(|at| sum[at] + usize::from(colors[band][at]))
                });
                sum.map(|sum: usize| (sum * 257 / SAMPLES_ACROSS.pow(2)) as u16)
            });
            return Ok(CellTexels { texels, size });
        }
        let tables = self.upload(&[&grid.levels[..], &places[0], &places[1]].concat())?;
        let (colors, texels) = (self.upload(colors)?, self.buffer(width * height)?);
        let params = |columns| Params { size, ..grid.params(columns) };
        self.run_over(
            "chart/bands",
            Threads::Exactly(width * height),
            &resources![tables, colors, texels],
            [grid.values],
            params,
        )?;
        Ok(CellTexels { texels, size })
    }
}

impl LevelGrid<'_> {
    fn params(&self, columns: Columns) -> Params {
        Params {
            columns,
            nodes: self.nodes.map(|it| it as u32),
            levels: self.levels.len() as u32,
            ..Params::zeroed()
        }
    }

    /// The values round a square from its first node, and the levels that cross it.
    fn square(
        &self,
        values: &Reader<'_>,
        [x, y]: [usize; 2],
    ) -> Option<(Square, std::ops::Range<usize>)> {
        let (first, across) = (y * self.nodes[0] + x, self.nodes[0]);
        let corners = [0, 1, 1 + across, across].map(|offset| values.place(first + offset) as f32);
        let [least, most] = [f32::min, f32::max].map(|pick| {
            let value = corners.into_iter().fold(corners[0], pick);
            self.levels.partition_point(|&level| level <= value)
        });
        corners.iter().all(|corner| !corner.is_nan()).then_some((Square(corners), least..most))
    }

    /// For each level.
    fn segments(&self, places: &[Vec<f32>; 2]) -> Vec<Vec<[f32; 4]>> {
        let values = self.values.read();
        let in_rows = loops::map_ranges(self.nodes[1] - 1, 16, &|rows| {
            let mut found = Vec::new();
            for node in rows.flat_map(|y| (0..self.nodes[0] - 1).map(move |x| [x, y])) {
                let Some((square, levels)) = self.square(&values, node) else { continue };
                let to_pixels = |ends: [f32; 4]| {
                    std::array::from_fn(|part| {
                        let [low, high] =
                            [0, 1].map(|side| places[part % 2][node[part % 2] + side]);
                        low + (high - low) * ends[part]
                    })
                };
                for level in levels {
                    found.extend(
                        square.segments(self.levels[level]).map(|ends| (level, to_pixels(ends))),
                    );
                }
            }
            found
        });
        let mut by_level = vec![Vec::new(); self.levels.len()];
        in_rows.into_iter().flatten().for_each(|(level, ends)| by_level[level].push(ends));
        by_level
    }

    fn band_at(&self, values: &Reader<'_>, place: [f32; 2]) -> Option<usize> {
        let node = [0, 1].map(|axis| (place[axis] as usize).min(self.nodes[axis] - 2));
        let (square, levels) =
            self.square(values, node).filter(|_| place[0] >= 0.0 && place[1] >= 0.0)?;
        let at = [0, 1].map(|axis| place[axis] - node[axis] as f32);
        Some(
            levels.start
                + self.levels[levels].iter().filter(|&&level| square.is_above(level, at)).count(),
        )
    }
}

/// `shaders/chart/common/squares.wgsl` explains the method.
struct Square([f32; 4]);

impl Square {
    fn is_middle_high(&self, level: f32) -> bool {
        self.0.iter().map(|corner| 0.25 * corner).sum::<f32>() >= level
    }

    fn segments(&self, level: f32) -> impl Iterator<Item = [f32; 4]> {
        let is_high = move |corner: usize| self.0[corner % 4] >= level;
        let crossing = move |side: usize| {
            let (start, end) = (self.0[side % 4], self.0[(side + 1) % 4]);
            let along = ((level - start) / (end - start)).clamp(0.0, 1.0);
            [[along, 0.0], [1.0, along], [1.0 - along, 1.0], [0.0, 1.0 - along]][side % 4]
        };
        let turn = if self.is_middle_high(level) { 1 } else { 3 };
        (0..4).filter(move |&side| is_high(side) && !is_high(side + 1)).filter_map(move |side| {
            let rising = (1..4)
                .map(|tries| side + tries * turn)
                .find(|&side| !is_high(side) && is_high(side + 1))?;
            let ([a, b], [c, d]) = (crossing(side), crossing(rising));
            Some([a, b, c, d])
        })
    }

    fn is_above(&self, level: f32, [x, y]: [f32; 2]) -> bool {
        let is_left = |[a, b, c, d]: [f32; 4]| (c - a) * (y - b) - (d - b) * (x - a) > 0.0;
        if self.is_middle_high(level) {
            self.segments(level).all(is_left)
        } else {
            self.segments(level).any(is_left)
        }
    }
}
