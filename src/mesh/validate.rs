//! The one check of a mesh, after which kernels trust its indices.

use super::{MAX_ELEMENTS, MeshData, MeshError};
use crate::{Error, Result, loops};

const UNVISITED: u32 = u32::MAX;

impl MeshData {
    /// Passes if the mesh is well formed: every number finite, every index in range, every loop
    /// closed, and every loop and half-edge in exactly one face.
    pub fn validate(&self) -> Result<()> {
        self.traverse().map(drop)
    }

    /// Validates the mesh, and gives each half-edge's position in traversal order.
    pub(super) fn traverse(&self) -> Result<Vec<u32>> {
        self.check_lengths()?;
        check_finite("point", &self.points)?;
        check_finite("the texture coordinate of half-edge", &self.texcoords)?;
        let half_edges = self.edge_points.len();
        check_indices("half-edge", &self.edge_points, "point", self.points.len())?;
        check_indices("half-edge", &self.clockwise_edges, "half-edge", half_edges)?;
        check_indices("loop", &self.loop_first_edges, "half-edge", half_edges)?;

        let mut positions = vec![UNVISITED; half_edges];
        let mut is_owned = vec![false; self.loop_first_edges.len()];
        let mut position = 0;
        for face in 0..self.face_count() {
            for index in self.loop_range(face)? {
                if std::mem::replace(&mut is_owned[index], true) {
                    return Err(MeshError::SharedLoop { index, face }.into());
                }
                let first = self.loop_first_edges[index];
                let mut edge = first;
                loop {
                    if std::mem::replace(&mut positions[edge as usize], position) != UNVISITED {
                        return Err(MeshError::OpenLoop { index, edge }.into());
                    }
                    position += 1;
                    edge = self.clockwise_edges[edge as usize];
                    if edge == first {
                        break;
                    }
                }
            }
        }
        if let Some(index) = is_owned.iter().position(|owned| !owned) {
            return Err(MeshError::Orphan { element: "loop", index }.into());
        }
        if let Some(index) = positions.iter().position(|&position| position == UNVISITED) {
            return Err(MeshError::Orphan { element: "half-edge", index }.into());
        }
        Ok(positions)
    }

    fn check_lengths(&self) -> Result<()> {
        let half_edges = self.edge_points.len();
        Error::check_limit("half-edges in a mesh", half_edges as u64, MAX_ELEMENTS as u64)?;
        let optional = |len| if len == 0 { 0 } else { half_edges };
        let lengths = [
            ("face_loop_counts", self.face_loop_counts.len(), self.face_count()),
            ("clockwise_edges", self.clockwise_edges.len(), half_edges),
            ("edge_selection", self.edge_selection.len(), optional(self.edge_selection.len())),
            ("texcoords", self.texcoords.len(), optional(self.texcoords.len())),
        ];
        match lengths.into_iter().find(|(_, found, expected)| found != expected) {
            Some((what, found, expected)) => Err(Error::LengthMismatch { what, expected, found }),
            None => Ok(()),
        }
    }

    fn loop_range(&self, face: usize) -> Result<std::ops::Range<usize>, MeshError> {
        let (first, loops) = (self.face_first_loops[face], self.face_loop_counts[face]);
        if loops == 0 {
            return Err(MeshError::EmptyFace { face });
        }
        let (value, count) = (u64::from(first) + u64::from(loops - 1), self.loop_first_edges.len());
        if value >= count as u64 {
            let (element, target) = ("face", "loop");
            return Err(MeshError::IndexOutOfRange { element, index: face, target, value, count });
        }
        Ok(first as usize..value as usize + 1)
    }
}

fn check_finite<const N: usize>(
    element: &'static str,
    values: &[[f32; N]],
) -> Result<(), MeshError> {
    let found = loops::position(values.len(), |index| !values[index].iter().all(|x| x.is_finite()));
    found.map_or(Ok(()), |index| Err(MeshError::NotFinite { element, index }))
}

fn check_indices(
    element: &'static str,
    values: &[u32],
    target: &'static str,
    count: usize,
) -> Result<(), MeshError> {
    loops::position(values.len(), |index| values[index] as usize >= count).map_or(Ok(()), |index| {
        let value = values[index].into();
        Err(MeshError::IndexOutOfRange { element, index, target, value, count })
    })
}
