//! A mesh's half-edges, and the tables that the operations derive from them.

use std::sync::atomic::Ordering::Relaxed;

use parking_lot::RwLockReadGuard;

use super::{sums_before, tabulate, with_atomics};
use crate::loops;
use crate::mesh::Mesh;

pub struct Topology<'a> {
    mesh: &'a Mesh,
    pub starts: RwLockReadGuard<'a, Vec<u32>>,
    pub nexts: RwLockReadGuard<'a, Vec<u32>>,
    pub ends: Vec<u32>,
    positions: Option<RwLockReadGuard<'a, Vec<u32>>>,
    /// The inverse of `positions`.
    order: Option<Vec<u32>>,
    /// These two have an entry past the last point.
    pub valences: Vec<u32>,
    pub first_edges: Vec<u32>,
    /// The half-edges, sorted by start, then by end, then by number.
    pub edges_by_end: Vec<u32>,
}

impl<'a> Topology<'a> {
    pub fn of(mesh: &'a Mesh) -> Self {
        let starts = mesh.edge_points.on_host().read_recursive();
        let nexts = mesh.clockwise_edges.on_host().read_recursive();
        let positions = mesh.positions.as_ref().map(|buffer| buffer.on_host().read_recursive());
        let ends = tabulate(nexts.len(), |edge| starts[nexts[edge] as usize]);
        let order = positions.as_ref().map(|positions| {
            with_atomics(positions.len(), |order| {
                loops::for_each(positions.len(), |edge| {
                    order[positions[edge] as usize].store(edge as u32, Relaxed)
                });
            })
        });

        let mut ranks = Vec::new();
        let valences = with_atomics(mesh.points.len() + 1, |valences| {
            ranks = tabulate(starts.len(), |edge| {
                valences[starts[edge] as usize].fetch_add(1, Relaxed)
            });
        });
        let first_edges = sums_before(valences.clone());
        let mut edges_by_end = with_atomics(starts.len(), |slots| {
            loops::for_each(starts.len(), |edge| {
                let slot = first_edges[starts[edge] as usize] + ranks[edge];
                slots[slot as usize].store(edge as u32, Relaxed);
            });
        });
        drop(ranks);
        sort_groups(&mut edges_by_end, &first_edges, &|&edge| (ends[edge as usize], edge));
        Self { mesh, starts, nexts, ends, positions, order, valences, first_edges, edges_by_end }
    }

    pub fn half_edges(&self) -> usize {
        self.starts.len()
    }

    /// A half-edge's place in traversal order.
    pub fn position(&self, edge: usize) -> usize {
        self.positions.as_ref().map_or(edge, |positions| positions[edge] as usize)
    }

    /// The half-edge at a place in traversal order.
    pub fn edge_at(&self, position: usize) -> usize {
        self.order.as_ref().map_or(position, |order| order[position] as usize)
    }

    /// The half-edges that start at `point`.
    pub fn leaving(&self, point: usize) -> &[u32] {
        &self.edges_by_end[self.first_edges[point] as usize..self.first_edges[point + 1] as usize]
    }

    /// The lowest half-edge from `start` to `end`.
    pub fn find(&self, start: u32, end: u32) -> Option<u32> {
        let group = self.leaving(start as usize);
        let first = group.partition_point(|&edge| self.ends[edge as usize] < end);
        group.get(first).copied().filter(|&edge| self.ends[edge as usize] == end)
    }

    /// For each half-edge, the lowest one between the same two points in either direction.
    pub fn leaders(&self) -> Vec<u32> {
        tabulate(self.half_edges(), |edge| {
            let (start, end) = (self.starts[edge], self.ends[edge]);
            let lowest = self.find(start, end).into_iter().chain(self.find(end, start));
            lowest.fold(edge as u32, u32::min)
        })
    }

    /// Where each face starts in traversal order, and where the last one ends.
    pub fn face_starts(&self) -> Vec<u32> {
        let outlines = self.mesh.face_first_loops.on_host().read_recursive();
        let first_edges = self.mesh.loop_first_edges.on_host().read_recursive();
        let start = |&outline: &u32| self.position(first_edges[outline as usize] as usize) as u32;
        tabulate(outlines.len() + 1, |face| {
            outlines.get(face).map_or(self.half_edges() as u32, start)
        })
    }

    pub fn edge_faces(&self, face_starts: &[u32]) -> Vec<u32> {
        with_atomics(self.half_edges(), |faces| {
            loops::for_each(face_starts.len() - 1, |face| {
                for position in face_starts[face]..face_starts[face + 1] {
                    faces[self.edge_at(position as usize)].store(face as u32, Relaxed);
                }
            });
        })
    }
}

/// At each leader, how many half-edges it leads. Zero elsewhere.
pub fn count_uses(leaders: &[u32]) -> Vec<u32> {
    with_atomics(leaders.len(), |uses| {
        loops::for_each(leaders.len(), |edge| {
            _ = uses[leaders[edge] as usize].fetch_add(1, Relaxed)
        });
    })
}

/// Sorts each part of `slots` between two neighbours of `bounds`, the first of which is its start.
pub fn sort_groups<K: Ord>(slots: &mut [u32], bounds: &[u32], key: &(impl Fn(&u32) -> K + Sync)) {
    const GROUPS_PER_TASK: usize = 1024;
    let local = |bound: u32| (bound - bounds[0]) as usize;
    if bounds.len() <= GROUPS_PER_TASK {
        for group in bounds.windows(2) {
            slots[local(group[0])..local(group[1])].sort_unstable_by_key(key);
        }
        return;
    }
    let middle = bounds.len() / 2;
    let (low, high) = slots.split_at_mut(local(bounds[middle]));
    rayon::join(
        || sort_groups(low, &bounds[..=middle], key),
        || sort_groups(high, &bounds[middle..], key),
    );
}
