//! Evenly spaced streamlines.
//!
//! The area is cut into square cells, and no two lines may pass through one. Each round has twice
//! the seeds of the last. All of them are traced at once, as far as cells that are taken, and each
//! claims the cells on its way with an atomic maximum, which the earliest seed wins. Then each keeps
//! the stretch that it won around its seed, if that is long enough, and takes those cells.

use bytemuck::{Pod, Zeroable};
use kurbo::Vec2;

use super::channel::Reader;
use super::launch::{Columns, Threads};
use super::{Channel, GeometryBuilder, Polyline};
use crate::device::gpu::{Kernel, resources};
use crate::{Buffer, Result};

/// The entries of a table for each cell.
pub const TABLE_STEPS: usize = 32;
/// The most steps of a line from its seed, either way.
const LINE_STEPS: usize = 160;
/// In cells: the length of a step, and half that of an arrowhead.
const STEP_LENGTH: f64 = 0.2;
const HEAD_REACH: f64 = 0.3;
const TAKEN: u32 = 0xffff_ffff;
const GAP: [f32; 2] = [f32::from_bits(0x7fc0_0000); 2];

/// Vectors on a grid of at least two by two nodes.
pub struct Flow<'a> {
    pub parts: [Channel<'a>; 2],
    pub nodes: [usize; 2],
    /// The side of a cell, in pixels.
    pub spacing: f64,
    /// Along x and y, for each step from the first cell's start to the last one's end: its place in
    /// the grid or -1, and how far a unit of the vectors moves it.
    pub tables: [Vec<[f32; 2]>; 2],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Params {
    pub columns: Columns,
    pub nodes: [u32; 2],
    pub cells: [u32; 2],
    pub spacing: f32,
    /// The first seed's, which beats all of earlier rounds.
    pub first_claim: u32,
    pub seeds: u32,
    pub least_steps: u32,
}

impl GeometryBuilder<'_> {
    /// The lines, and a short segment along the middle of each.
    pub fn streamlines(&mut self, flow: &Flow<'_>) -> Result<[Polyline; 2]> {
        let cells = flow.tables.each_ref().map(|table| (table.len() / TABLE_STEPS) as u32);
        // Any first part of Roberts' R2 sequence is evenly spread.
        let seed = |index: u32| {
            let shares = [0.754_877_666_2, 0.569_840_291]
                .map(|rate| (0.43 + rate * f64::from(index)).fract());
            [0, 1].map(|axis| (shares[axis] * f64::from(cells[axis])) as f32)
        };
        let seeds: Vec<_> = (0..cells[0] * cells[1]).map(seed).collect();
        let rounds = seeds.len().next_power_of_two().ilog2() + 3;
        let rounds = (1..=rounds).map(|round| Params {
            nodes: flow.nodes.map(|count| count as u32),
            cells,
            spacing: flow.spacing as f32,
            first_claim: round << 16 | 0xffff,
            seeds: (1 << (round - 1)).min(seeds.len() as u32),
            // Long lines come first, and short ones fill in between.
            least_steps: (10 + 5 * (rounds - round)).min(2 * (cells[0] + cells[1])),
            columns: Columns::zeroed(),
        });

        if self.is_cpu() {
            let claims = vec![0; seeds.len()];
            let tracer = Tracer { flow, parts: flow.parts.map(Channel::read), cells, claims };
            return Ok(tracer
                .run(&seeds, rounds)
                .map(|points| Buffer::from_host(self.device, points)));
        }
        let tables = self.upload(&[&flow.tables[0][..], &flow.tables[1], &seeds].concat())?;
        let claims = self.zeros::<u32>(seeds.len())?;
        let (lines, heads) =
            (self.buffer(seeds.len() * (2 * LINE_STEPS + 2))?, self.buffer(3 * seeds.len())?);
        lines.fill(GAP).and_then(|()| heads.fill(GAP))?;
        for (params, trims) in rounds.flat_map(|params| [(params, 0), (params, 1)]) {
            let (kernel, threads) = (
                Kernel::new("chart/streamlines").with("TRIMS", trims),
                Threads::Exactly(params.seeds as usize),
            );
            self.run_over(
                kernel,
                threads,
                &resources![tables, claims, lines, heads],
                flow.parts,
                |columns| Params { columns, ..params },
            )?;
        }
        Ok([lines, heads])
    }
}

/// The same rounds on the host, in units of cells.
struct Tracer<'a> {
    flow: &'a Flow<'a>,
    parts: [Reader<'a>; 2],
    cells: [u32; 2],
    claims: Vec<u32>,
}

impl Tracer<'_> {
    fn run(
        mut self,
        seeds: &[[f32; 2]],
        rounds: impl Iterator<Item = Params>,
    ) -> [Vec<[f32; 2]>; 2] {
        let (mut is_drawn, mut lines, mut heads) =
            (vec![false; seeds.len()], Vec::new(), Vec::new());
        let spacing = self.flow.spacing;
        let to_pixels = |at: Vec2| [at.x, at.y].map(|part| (part * spacing) as f32);
        for round in rounds {
            let trace = |seed: usize| {
                let (start, claim) = (
                    Vec2::new(seeds[seed][0].into(), seeds[seed][1].into()),
                    round.first_claim - seed as u32,
                );
                (seed, claim, [1.0, -1.0].map(|way| self.trace(start, way * STEP_LENGTH, claim)))
            };
            let traced: Vec<_> =
                (0..round.seeds as usize).filter(|&seed| !is_drawn[seed]).map(trace).collect();
            for (seed, claim, ways) in traced {
                let Some(home) = ways[0]
                    .first()
                    .map(|&at| self.cell_at(at))
                    .filter(|&home| self.claims[home] == claim)
                else {
                    continue;
                };
                if ways.iter().map(|way| self.walk(way, claim, false)).sum::<usize>()
                    < round.least_steps as usize
                {
                    continue;
                }
                (self.claims[home], is_drawn[seed]) = (TAKEN, true);
                let [on, back] = ways.each_ref().map(|way| &way[..=self.walk(way, claim, true)]);
                let line: Vec<_> = back.iter().rev().chain(&on[1..]).copied().collect();
                let centre = line[(line.len() - 1) / 2];
                let reach = HEAD_REACH * self.direction_at(centre).unwrap_or_default();
                heads.extend([to_pixels(centre - reach), to_pixels(centre + reach), GAP]);
                lines.extend(line.into_iter().map(to_pixels).chain([GAP]));
            }
        }
        [lines, heads]
    }

    fn direction_at(&self, at: Vec2) -> Option<Vec2> {
        let [x, y] = [(0, at.x), (1, at.y)].map(|(axis, at)| {
            let steps = Some(at * TABLE_STEPS as f64).filter(|&steps| steps >= 0.0)?;
            let ends = self.flow.tables[axis].get(steps as usize..steps as usize + 2)?;
            let [low, high] =
                [ends[0], ends[1]].map(|[place, gain]| Vec2::new(place.into(), gain.into()));
            let Vec2 { x: place, y: gain } = low.lerp(high, steps.fract());
            let node = (place as usize).min(self.flow.nodes[axis] - 2);
            (low.x.min(high.x) >= 0.0).then_some((node, place - node as f64, gain))
        });
        let (x, y) = (x?, y?);
        let vector = |column, row| {
            let node = (y.0 + row) * self.flow.nodes[0] + x.0 + column;
            Vec2::new(x.2 * self.parts[0].place(node), y.2 * self.parts[1].place(node))
        };
        let sum =
            vector(0, 0).lerp(vector(1, 0), x.1).lerp(vector(0, 1).lerp(vector(1, 1), x.1), y.1);
        (sum.length() > 1e-30).then(|| sum.normalize())
    }

    fn cell_at(&self, at: Vec2) -> usize {
        ((at.y as u32).min(self.cells[1] - 1) * self.cells[0]
            + (at.x as u32).min(self.cells[0] - 1)) as usize
    }

    fn trace(&mut self, mut at: Vec2, step: f64, claim: u32) -> Vec<Vec2> {
        let mut points = Vec::new();
        while let Some(first) = self.direction_at(at).filter(|_| points.len() <= LINE_STEPS) {
            let cell = self.cell_at(at);
            if self.claims[cell] == TAKEN {
                break;
            }
            self.claims[cell] = self.claims[cell].max(claim);
            points.push(at);
            let Some(second) =
                self.direction_at(at + 0.5 * step * first).filter(|it| it.dot(first) >= 0.7)
            else {
                break;
            };
            at += step * second;
        }
        points
    }

    fn walk(&mut self, points: &[Vec2], claim: u32, takes: bool) -> usize {
        let is_won = |pair: &&[Vec2; 2]| {
            let [cell, next] = pair.map(|at| self.cell_at(at));
            let is_won = next == cell || self.claims[next] == claim;
            if is_won && takes {
                self.claims[next] = TAKEN;
            }
            is_won
        };
        points.array_windows().take_while(is_won).count()
    }
}
