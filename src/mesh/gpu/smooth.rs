//! Catmull-Clark subdivision.

use super::adjacency::{Faces, Groups, Uses};
use super::operation::Params;
use super::{Numbers, Operation, RUN};
use crate::device::gpu::{Array, resources};
use crate::mesh::{Boundary, Mesh, Point};
use crate::{Buffer, Result};

/// Takes the first of `levels` steps, if the device has room for them all.
pub async fn catmull_clark(
    mut operation: Operation<'_>,
    mesh: &Mesh,
    levels: u32,
    boundary: Boundary,
) -> Result<Mesh> {
    let op = &mut operation;
    let Params { points, faces, half_edges, .. } = op.params;
    // Edge points are numbered as if one point were inserted into every edge.
    (op.params.splits_all, op.params.inserts) = (1, 1);
    op.params.keeps_corners = (boundary == Boundary::KeepCorners).into();
    let groups = op.group_by_start().await?;
    let leaders = op.find_leaders(&groups)?;
    let Uses { uses, partners } = op.count_uses(&leaders)?;
    let splits = op.count_splits(leaders).await?;
    let totals = splits.totals;
    if totals.non_manifold_edges > 0 {
        let edge = !totals.non_manifold_sample as usize;
        let faces = op.result(&uses).element(edge).await?;
        return Err(mesh.non_manifold_edge(edge, faces).await?.into());
    }
    mesh.check_smoothed_size(totals.edges as usize, levels)?;

    let (first_new_points, _) = op.number_new_points(&splits)?;
    let Faces { face_starts, position_faces, edge_faces } = op.find_faces(mesh)?;
    let (mut smooth, new_points, new_edge_points) =
        op.quads(points + totals.edges + faces, half_edges)?;
    let arrays = resources![edge_faces, first_new_points, new_edge_points];
    op.run("mesh/smooth/corners", half_edges, &arrays)?;
    let terms = op.array::<Point>(half_edges)?;
    if mesh.texcoords.is_some() {
        let new_texcoords = op.array(4 * half_edges)?;
        op.run("mesh/smooth/texcoord_terms", half_edges, &resources![terms])?;
        op.sum_terms(&terms, &position_faces, &face_starts, half_edges)?;
        let arrays = resources![edge_faces, face_starts, terms, new_texcoords];
        op.run("mesh/smooth/texcoords", half_edges, &arrays)?;
        smooth.texcoords = Some(op.result(&new_texcoords));
    }

    let Groups { ends, first_edges, .. } = &groups;
    let (point_edges, slot_points) = (op.sort(&groups, false)?.edges, op.per_half_edge()?);
    let (neighbour_counts, boundary_neighbours) =
        (op.zeros(points)?, op.array::<[u32; 2]>(points)?);
    let arrays = resources![uses, ends, neighbour_counts, boundary_neighbours];
    op.run("mesh/smooth/boundary", half_edges, &arrays)?;
    let place = |op: &mut Operation<'_>, old: &Buffer<Point>, new_points: &Array<Point>| {
        let arrays =
            [
                &resources![points: old, new_points, terms, face_starts, edge_faces, uses, partners]
                    [..],
                &resources![ends, first_new_points, point_edges, new_edge_points, slot_points],
                &resources![first_edges, neighbour_counts, boundary_neighbours],
            ]
            .concat();
        op.run("mesh/smooth/face_terms", half_edges, &arrays)?;
        op.sum_terms(&terms, &position_faces, &face_starts, half_edges)?;
        op.run("mesh/smooth/face_points", faces, &arrays)?;
        op.run("mesh/smooth/edge_points", half_edges, &arrays)?;
        op.run("mesh/smooth/point_terms", half_edges, &arrays)?;
        op.sum_terms(&terms, &slot_points, first_edges, totals.max_valence.max(RUN))?;
        op.run("mesh/smooth/old_points", points, &arrays)
    };
    place(op, &mesh.points, &new_points)?;
    for old in &mesh.attributes {
        let new = op.array(smooth.points.len() as u32)?;
        place(op, old, &new)?;
        smooth.attributes.push(op.result(&new));
    }
    operation.finish(smooth)
}

impl Operation<'_> {
    /// Sums the `terms` of each group, of at most `longest`, into its first slot.
    fn sum_terms(
        &mut self,
        terms: &Array<Point>,
        groups: &Numbers,
        starts: &Numbers,
        longest: u32,
    ) -> Result<()> {
        self.params.run = 1;
        while self.params.run < longest {
            self.run(
                "mesh/smooth/sum",
                self.params.half_edges,
                &resources![groups, starts, terms],
            )?;
            self.params.run *= RUN;
        }
        Ok(())
    }
}
