//! The normals that a file gives, through each operation.

use std::array::from_fn;
use std::collections::HashMap;

use super::details::{Label, labels_by_face};
use crate::loops;
use crate::mesh::MeshData;

pub type Normal = [f32; 3];

/// Stands where a file gives no normal.
pub const NO_NORMAL: Normal = [0.0; 3];

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Normals {
    /// At each half-edge's start, or none.
    pub corners: Vec<Normal>,
    /// Of the first points, for those that are in no face, as in a point cloud.
    pub points: Vec<Normal>,
    /// Whether those of the corners are to be found from the surface.
    is_outdated: bool,
}

impl Normals {
    pub fn at_corners(corners: Vec<Normal>) -> Self {
        Self { corners, ..Self::default() }
    }

    pub fn at_points(points: Vec<Normal>, mesh: &MeshData) -> Self {
        let corners = mesh.edge_points.iter().map(|&point| points[point as usize]).collect();
        let points = if mesh.has_loose_points(points.len()) { points } else { Vec::new() };
        Self { corners, points, is_outdated: false }
    }

    pub fn is_empty(&self) -> bool {
        self.corners.is_empty() && self.points.is_empty()
    }

    /// Follows a subdivision of edges into `half_edges`, given its index map and the old successors.
    pub fn subdivide(&mut self, edge_map: &[u32], nexts: &[u32], half_edges: usize) {
        let old = std::mem::replace(&mut self.corners, Vec::with_capacity(half_edges));
        for (edge, (&start, &next)) in old.iter().zip(nexts).enumerate() {
            let end = old[next as usize];
            let pieces = edge_map.get(edge + 1).unwrap_or(&(half_edges as u32)) - edge_map[edge];
            let between = |step: u32| {
                let along = f64::from(step) / f64::from(pieces);
                let part =
                    |axis| f64::from(start[axis]) * (1.0 - along) + f64::from(end[axis]) * along;
                Some(unit(from_fn(part))).filter(|&it| it != NO_NORMAL && start != end)
            };
            self.corners.push(start);
            self.corners.extend((1..pieces).map(|step| between(step).unwrap_or(start)));
        }
    }

    /// Follows the reversal of the faces that begin at `face_starts`.
    pub fn reverse(&mut self, face_starts: &[usize]) {
        face_starts.windows(2).for_each(|face| self.corners[face[0] + 1..face[1]].reverse());
        let parts = self.corners.iter_mut().chain(&mut self.points).flatten();
        parts.for_each(|part| *part = 0.0 - *part);
    }

    /// Follows a change of shape that the old normals say nothing about.
    pub fn outdate(&mut self) {
        self.is_outdated |= !std::mem::take(&mut self.corners).is_empty();
    }

    /// If they are outdated, gives each point the mean normal of its faces in each smoothing group.
    pub fn refresh(&mut self, mesh: &MeshData, labels: &[(usize, Label)]) {
        if !std::mem::take(&mut self.is_outdated) {
            return;
        }
        let of_faces = loops::tabulate(mesh.face_count(), |face| mesh.normal(face));
        let (mut numbers, mut group, mut groups) = (HashMap::new(), 0, Vec::new());
        for labels in labels_by_face(labels, mesh.face_count()) {
            for label in labels {
                if let Label::SmoothingGroup(name) = label {
                    let next = numbers.len() as u32 + 1;
                    group = *numbers.entry(name).or_insert(next);
                }
            }
            groups.push(group);
        }
        let corners = || {
            let of_face = |face| mesh.loops(face).flatten().map(move |edge| (face, edge));
            (0..mesh.face_count()).flat_map(of_face)
        };
        let key = |face: usize, edge: usize| (mesh.edge_points[edge], groups[face]);
        let mut sums: HashMap<_, [f64; 3]> = HashMap::new();
        for (face, edge) in corners() {
            let sum = sums.entry(key(face, edge)).or_default();
            *sum = from_fn(|axis| sum[axis] + f64::from(of_faces[face][axis]));
        }
        self.corners = vec![NO_NORMAL; mesh.edge_points.len()];
        for (face, edge) in corners() {
            // Faces that are wound against each other cancel out.
            let mean = Some(unit(sums[&key(face, edge)])).filter(|&mean| mean != NO_NORMAL);
            self.corners[edge] = mean.unwrap_or(of_faces[face]);
        }
    }

    /// A normal for each point, and whether the corners of some point had to be averaged for that.
    pub fn by_point(&self, mesh: &MeshData) -> (Vec<Normal>, bool) {
        /// Text files round a normal to four decimals.
        const SAME: f32 = 1e-3;
        let mut firsts = vec![None; mesh.points.len()];
        let (mut sums, mut differs) = (vec![[0.0; 3]; firsts.len()], vec![false; firsts.len()]);
        for (&point, normal) in mesh.edge_points.iter().zip(&self.corners) {
            let point = point as usize;
            let first: &Normal = firsts[point].get_or_insert(*normal);
            differs[point] |= (0..3).any(|axis| (first[axis] - normal[axis]).abs() > SAME);
            sums[point] = from_fn(|axis| sums[point][axis] + f64::from(normal[axis]));
        }
        let normal = |point: usize| match differs[point] {
            true => unit(sums[point]),
            false => firsts[point].or(self.points.get(point).copied()).unwrap_or(NO_NORMAL),
        };
        (loops::tabulate(firsts.len(), normal), differs.contains(&true))
    }
}

/// `vector` at length 1, or [`NO_NORMAL`] if it has no direction.
pub fn unit(vector: [f64; 3]) -> Normal {
    let length = vector.iter().map(|part| part * part).sum::<f64>().sqrt();
    if length.is_normal() { vector.map(|part| (part / length) as f32 + 0.0) } else { NO_NORMAL }
}

/// `normal` as a file gives it, unless that is NaN, as some writers leave it for slivers.
pub fn checked(normal: Normal) -> Normal {
    if normal.iter().all(|part| part.is_finite()) { normal } else { NO_NORMAL }
}
