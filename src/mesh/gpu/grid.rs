//! Meshes of quads.

use super::Job;
use crate::mesh::Mesh;
use crate::mesh::grid::Offsets;
use crate::{Buffer, Result};

pub fn grid(mut job: Job<'_>, offsets: &Offsets) -> Result<Mesh> {
    let (rows, columns) = (offsets.rows.len() as u32, offsets.columns.len() as u32);
    job.name("row_offsets", &Buffer::from_slice(job.device(), &offsets.rows)?);
    job.name("column_offsets", &Buffer::from_slice(job.device(), &offsets.columns)?);
    let mesh = job.quads(rows * columns, (rows - 1) * (columns - 1))?;
    job.run("mesh/grid", rows * columns)?;
    job.finish().map(|()| mesh)
}

impl Job<'_> {
    /// A mesh of quads whose `new_points` and `new_edge_points` are yet to be written.
    pub fn quads(&mut self, points: u32, faces: u32) -> Result<Mesh> {
        let mesh = Mesh {
            points: self.array("new_points", points)?,
            face_first_loops: self.array("new_face_first_loops", faces)?,
            face_loop_counts: self.array("new_face_loop_counts", faces)?,
            loop_first_edges: self.array("new_loop_first_edges", faces)?,
            edge_points: self.array("new_edge_points", 4 * faces)?,
            clockwise_edges: self.array("new_clockwise_edges", 4 * faces)?,
            edge_selection: self.zeros("new_edge_selection", 4 * faces)?,
            texcoords: None,
            positions: None,
        };
        self.run("mesh/quads", faces).map(|()| mesh)
    }
}
