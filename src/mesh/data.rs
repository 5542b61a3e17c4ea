//! A mesh in host memory.

use std::iter::successors;

use super::{MeshError, Point};
use crate::{Error, Result};

/// A polygon mesh in host memory, as half-edges. [`Mesh`](super::Mesh) checks it.
///
/// A face is an outline and any number of holes, each a closed loop of half-edges. *Traversal
/// order* goes through the faces, through each face's loops, and around each loop from its first
/// half-edge.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct MeshData {
    /// Each point's position and selection weight.
    pub points: Vec<Point>,
    /// Each face's outline. Its holes are the loops that follow.
    pub face_first_loops: Vec<u32>,
    /// How many loops each face has.
    pub face_loop_counts: Vec<u32>,
    /// One half-edge of each loop.
    pub loop_first_edges: Vec<u32>,
    /// The point that each half-edge starts at.
    pub edge_points: Vec<u32>,
    /// Each half-edge's successor around its loop, which starts where it ends.
    pub clockwise_edges: Vec<u32>,
    /// Nonzero for each half-edge that is selected. It may be empty if none is.
    pub edge_selection: Vec<u32>,
    /// The texture coordinates at each half-edge's start, or empty.
    pub texcoords: Vec<[f32; 2]>,
}

impl MeshData {
    /// A mesh of points with weight 1, and no faces yet.
    pub fn from_positions(positions: impl IntoIterator<Item = [f32; 3]>) -> Self {
        let points = positions.into_iter().map(|[x, y, z]| [x, y, z, 1.0]).collect();
        Self { points, ..Self::default() }
    }

    /// Appends a face whose outline goes through the points `outline`.
    pub fn push_face(&mut self, outline: &[u32]) -> Result<()> {
        self.push_face_with_holes(outline, &[])
    }

    /// Appends a face with holes.
    pub fn push_face_with_holes(&mut self, outline: &[u32], holes: &[&[u32]]) -> Result<()> {
        let loops = || std::iter::once(outline).chain(holes.iter().copied());
        if loops().any(<[u32]>::is_empty) {
            return Err(MeshError::EmptyFace { face: self.face_count() }.into());
        }
        let half_edges = self.edge_points.len() + loops().map(<[u32]>::len).sum::<usize>();
        Error::check_limit("half-edges in a mesh", half_edges as u64, super::MAX_ELEMENTS as u64)?;
        self.face_first_loops.push(self.loop_first_edges.len() as u32);
        self.face_loop_counts.push(1 + holes.len() as u32);
        for corners in loops() {
            let first = self.edge_points.len() as u32;
            self.loop_first_edges.push(first);
            self.edge_points.extend(corners);
            self.clockwise_edges.extend((first + 1..first + corners.len() as u32).chain([first]));
        }
        Ok(())
    }

    /// The number of faces.
    pub fn face_count(&self) -> usize {
        self.face_first_loops.len()
    }

    /// The half-edges around each loop of `face`, outline first.
    ///
    /// # Panics
    ///
    /// If `face`, or an index that the walk meets, is out of range.
    pub fn loops(&self, face: usize) -> impl Iterator<Item = impl Iterator<Item = usize>> {
        let (first, count) = (self.face_first_loops[face], self.face_loop_counts[face]);
        self.loop_first_edges[first as usize..][..count as usize].iter().map(move |&first| {
            let next = move |&edge: &u32| {
                Some(self.clockwise_edges[edge as usize]).filter(|&next| next != first)
            };
            // The bound ends the walk around a loop that does not close.
            successors(Some(first), next).take(self.edge_points.len()).map(|edge| edge as usize)
        })
    }

    /// Where `half_edge` starts.
    ///
    /// # Panics
    ///
    /// If it, or its point, is out of range.
    pub fn corner(&self, half_edge: usize) -> [f32; 3] {
        let [x, y, z, _] = self.points[self.edge_points[half_edge] as usize];
        [x, y, z]
    }

    /// The unit normal of `face`, on the side from which its outline runs anticlockwise, or zero
    /// if it has no area.
    ///
    /// # Panics
    ///
    /// As [`loops`](Self::loops) does.
    pub fn normal(&self, face: usize) -> [f32; 3] {
        let mut area = [0.0; 3];
        let mut outline = self.loops(face).take(1).flatten().peekable();
        let origin = outline.peek().map_or([0.0; 3], |&edge| self.corner(edge));
        let offset =
            |edge, axis: usize| f64::from(self.corner(edge)[axis]) - f64::from(origin[axis]);
        for edge in outline {
            let next = self.clockwise_edges[edge] as usize;
            for (axis, area) in area.iter_mut().enumerate() {
                let (u, v) = ((axis + 1) % 3, (axis + 2) % 3);
                *area += offset(edge, u) * offset(next, v) - offset(edge, v) * offset(next, u);
            }
        }
        let length = area.iter().map(|part| part * part).sum::<f64>().sqrt();
        area.map(|part| (part / length.max(f64::MIN_POSITIVE)) as f32)
    }
}
