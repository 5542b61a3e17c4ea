//! Catmull-Clark subdivision.

use super::job::Params;
use super::{Job, RUN};
use crate::Result;
use crate::mesh::{Mesh, Point};

/// Takes the first of `levels` steps, if the device has room for them all.
pub fn catmull_clark(mut job: Job<'_>, mesh: &Mesh, levels: u32) -> Result<Mesh> {
    let Params { points, faces, half_edges, .. } = job.params;
    // Edge points are numbered as if one point were inserted into every edge.
    (job.params.splits_all, job.params.inserts) = (1, 1);
    job.find_leaders()?;
    job.count_uses()?;
    let totals = job.count_splits()?;
    if totals.non_manifold_edges > 0 {
        let edge = !totals.non_manifold_sample as usize;
        let faces = job.buffer::<u32>("uses", half_edges).read()?[edge];
        return Err(mesh.non_manifold_edge(edge, faces)?.into());
    }
    mesh.check_smoothed_size(totals.edges as usize, levels)?;

    job.number_new_points()?;
    job.find_faces()?;
    let mut smooth = job.quads(points + totals.edges + faces, half_edges)?;
    job.run("mesh/smooth/corners", half_edges)?;
    job.array::<Point>("terms", half_edges)?;
    if mesh.texcoords.is_some() {
        smooth.texcoords = Some(job.array("new_texcoords", 4 * half_edges)?);
        job.run("mesh/smooth/texcoord_terms", half_edges)?;
        job.sum_terms("position_faces", "face_starts", half_edges)?;
        job.run("mesh/smooth/texcoords", half_edges)?;
    }

    job.run("mesh/smooth/face_terms", half_edges)?;
    job.sum_terms("position_faces", "face_starts", half_edges)?;
    job.run("mesh/smooth/face_points", faces)?;
    job.run("mesh/smooth/edge_points", half_edges)?;

    job.sort_by_number(&totals)?;
    job.indices(&["slot_points"], half_edges)?;
    job.run("mesh/smooth/point_terms", half_edges)?;
    job.sum_terms("slot_points", "first_edges", totals.crowd.max(RUN))?;
    job.zeros::<u32>("rim_counts", points)?;
    job.indices(&["rims"], 2 * points)?;
    job.run("mesh/smooth/rims", half_edges)?;
    job.run("mesh/smooth/old_points", points)?;
    job.finish().map(|()| smooth)
}

impl Job<'_> {
    /// Sums the `terms` of each group, of at most `longest`, into its first slot.
    fn sum_terms(&mut self, groups: &str, starts: &str, longest: u32) -> Result<()> {
        self.alias("groups", groups);
        self.alias("starts", starts);
        self.params.run = 1;
        while self.params.run < longest {
            self.run("mesh/smooth/sum", self.params.half_edges)?;
            self.params.run *= RUN;
        }
        Ok(())
    }
}
