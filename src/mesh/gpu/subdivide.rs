//! Inserting points into edges.

use super::Job;
use super::job::Totals;
use crate::Result;
use crate::mesh::{Mesh, Subdivision};

pub fn subdivide_edges(mut job: Job<'_>, mesh: &Mesh, inserts: u32) -> Result<Subdivision> {
    let half_edges = job.params.half_edges;
    job.params.inserts = inserts;
    job.find_leaders()?;
    let Totals { splits, owners, .. } = job.count_splits()?;
    let size = mesh.subdivided_size(inserts, splits, owners)?;
    let (new_points, new_half_edges) = (size.points as u32, size.half_edges as u32);

    job.number_new_points()?;
    job.indices(&["edge_map", "sources"], half_edges)?;
    job.run("mesh/subdivide/remap", half_edges)?;
    let edge_points = job.array("new_edge_points", new_half_edges)?;
    let clockwise_edges = job.array("new_clockwise_edges", new_half_edges)?;
    job.run("mesh/subdivide/link", new_half_edges)?;
    let points = job.array("new_points", new_points)?;
    job.run("mesh/subdivide/insert", new_points)?;
    let mut texcoords = None;
    if size.has_texcoords {
        texcoords = Some(job.array("new_texcoords", new_half_edges)?);
        job.run("mesh/subdivide/interpolate", new_half_edges)?;
    }
    let loops = mesh.loop_first_edges.len() as u32;
    let subdivision = Subdivision {
        mesh: Mesh {
            points,
            face_first_loops: mesh.face_first_loops.clone(),
            face_loop_counts: mesh.face_loop_counts.clone(),
            loop_first_edges: job.gather("edge_map", "loop_first_edges", loops)?,
            edge_points,
            clockwise_edges,
            edge_selection: job.zeros("new_edge_selection", new_half_edges)?,
            texcoords,
            positions: None,
        },
        edge_map: job.buffer("edge_map", half_edges),
        first_new_points: job.buffer("first_new_points", half_edges),
    };
    job.finish().map(|()| subdivision)
}

impl Job<'_> {
    /// From `leaders`, makes `claims`, `splits_before` and `owners_before`, and waits for the totals.
    pub fn count_splits(&mut self) -> Result<Totals> {
        let half_edges = self.params.half_edges;
        self.zeros::<u32>("claims", half_edges)?;
        self.run("mesh/subdivide/claim", half_edges)?;
        self.indices(&["split_marks", "owner_marks"], half_edges + 1)?;
        self.run("mesh/subdivide/mark", half_edges + 1)?;
        self.scan("splits_before", "split_marks", half_edges + 1)?;
        self.scan("owners_before", "owner_marks", half_edges + 1)?;
        self.run("mesh/subdivide/total", 1)?;
        let totals = self.totals()?;
        (self.params.splits, self.params.owners) = (totals.splits, totals.owners);
        Ok(totals)
    }

    /// After [`count_splits`](Self::count_splits), makes `first_new_points` and `owners`.
    pub fn number_new_points(&mut self) -> Result<()> {
        self.indices(&["first_new_points"], self.params.half_edges)?;
        self.indices(&["owners"], self.params.owners)?;
        self.run("mesh/subdivide/number", self.params.half_edges)
    }
}
