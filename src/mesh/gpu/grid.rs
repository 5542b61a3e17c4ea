//! Meshes of quads.

use super::{Numbers, Operation};
use crate::Result;
use crate::device::gpu::{Array, resources};
use crate::mesh::grid::Offsets;
use crate::mesh::{Mesh, Point};

pub fn grid(mut operation: Operation<'_>, offsets: &Offsets) -> Result<Mesh> {
    let (rows, columns) = (offsets.rows.len() as u32, offsets.columns.len() as u32);
    let row_offsets = operation.recorder.array_of("a grid", &offsets.rows)?;
    let column_offsets = operation.recorder.array_of("a grid", &offsets.columns)?;
    let (mesh, new_points, new_edge_points) =
        operation.quads(rows * columns, (rows - 1) * (columns - 1))?;
    let arrays = resources![row_offsets, column_offsets, new_points, new_edge_points];
    operation.run("mesh/grid", rows * columns, &arrays)?;
    operation.finish(mesh)
}

impl Operation<'_> {
    /// A mesh of quads, and its points and edge points, which are yet to be written.
    pub fn quads(&mut self, points: u32, faces: u32) -> Result<(Mesh, Array<Point>, Numbers)> {
        let (new_face_first_loops, new_face_loop_counts, new_loop_first_edges) =
            (self.array(faces)?, self.array(faces)?, self.array(faces)?);
        let (points, edge_points, new_clockwise_edges) =
            (self.array(points)?, self.array(4 * faces)?, self.array(4 * faces)?);
        let edge_selection = self.zeros(4 * faces)?;
        let arrays = resources![
            new_face_first_loops,
            new_face_loop_counts,
            new_loop_first_edges,
            new_clockwise_edges
        ];
        self.run("mesh/quads", faces, &arrays)?;
        let mesh = Mesh {
            points: self.result(&points),
            face_first_loops: self.result(&new_face_first_loops),
            face_loop_counts: self.result(&new_face_loop_counts),
            loop_first_edges: self.result(&new_loop_first_edges),
            edge_points: self.result(&edge_points),
            clockwise_edges: self.result(&new_clockwise_edges),
            edge_selection: self.result(&edge_selection),
            texcoords: None,
            attributes: Vec::new(),
            positions: None,
        };
        Ok((mesh, points, edge_points))
    }
}
