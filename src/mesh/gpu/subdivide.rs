//! Inserting points into edges.

use super::operation::Totals;
use super::{Numbers, Operation};
use crate::device::gpu::resources;
use crate::mesh::{Mesh, Point, Subdivision};
use crate::{Buffer, Result};

/// Which half-edges are split, and which of them own their edges.
pub struct Splits {
    leaders: Numbers,
    /// For each leader, the complement of its owner's position, or zero.
    owner_keys: Numbers,
    splits_before: Numbers,
    owners_before: Numbers,
    pub totals: Totals,
}

pub async fn subdivide_edges(
    mut operation: Operation<'_>,
    mesh: &Mesh,
    inserts: u32,
) -> Result<Subdivision> {
    let op = &mut operation;
    op.params.inserts = inserts;
    let groups = op.group_by_start().await?;
    let leaders = op.find_leaders(&groups)?;
    let splits = op.count_splits(leaders).await?;
    let size = mesh.subdivided_size(inserts, splits.totals.splits, splits.totals.owners)?;
    let (points, half_edges) = (size.points as u32, size.half_edges as u32);

    let (first_new_points, owners) = op.number_new_points(&splits)?;
    let (edge_map, sources) = (op.per_half_edge()?, op.per_half_edge()?);
    let arrays = resources![splits_before: splits.splits_before, edge_map, sources];
    op.run("mesh/subdivide/remap", op.params.half_edges, &arrays)?;
    let (new_edge_points, new_clockwise_edges) = (op.array(half_edges)?, op.array(half_edges)?);
    let arrays = resources![
        sources,
        edge_map,
        first_new_points,
        owners,
        new_edge_points,
        new_clockwise_edges
    ];
    op.run("mesh/subdivide/link", half_edges, &arrays)?;
    let mut insert = |old: &Buffer<Point>| {
        let new_points = op.array(points)?;
        let arrays = resources![points: old, owners, ends: groups.ends, new_points];
        op.run("mesh/subdivide/insert", points, &arrays).map(|()| op.result(&new_points))
    };
    let points = insert(&mesh.points)?;
    let attributes = mesh.attributes.iter().map(insert).collect::<Result<_>>()?;
    let mut texcoords = None;
    if size.has_texcoords {
        let new_texcoords = op.array(half_edges)?;
        let arrays = resources![sources, edge_map, new_texcoords];
        op.run("mesh/subdivide/interpolate", half_edges, &arrays)?;
        texcoords = Some(op.result(&new_texcoords));
    }
    let loop_first_edges = op.gather(&edge_map, &mesh.loop_first_edges)?;
    let edge_selection = op.zeros(half_edges)?;
    let subdivision = Subdivision {
        mesh: Mesh {
            points,
            face_first_loops: mesh.face_first_loops.clone(),
            face_loop_counts: mesh.face_loop_counts.clone(),
            loop_first_edges: op.result(&loop_first_edges),
            edge_points: op.result(&new_edge_points),
            clockwise_edges: op.result(&new_clockwise_edges),
            edge_selection: op.result(&edge_selection),
            texcoords,
            attributes,
            positions: None,
        },
        edge_map: op.result(&edge_map),
        first_new_points: op.result(&first_new_points),
    };
    operation.finish(subdivision)
}

impl Operation<'_> {
    pub async fn count_splits(&mut self, leaders: Numbers) -> Result<Splits> {
        let half_edges = self.params.half_edges;
        let owner_keys = self.zeros(half_edges)?;
        self.run("mesh/subdivide/owners", half_edges, &resources![leaders, owner_keys])?;
        let (split_marks, owner_marks) = (self.array(half_edges + 1)?, self.array(half_edges + 1)?);
        let arrays = resources![leaders, owner_keys, split_marks, owner_marks];
        self.run("mesh/subdivide/mark", half_edges + 1, &arrays)?;
        let (splits_before, owners_before) = (self.scan(&split_marks)?, self.scan(&owner_marks)?);
        self.run("mesh/subdivide/total", 1, &resources![splits_before, owners_before])?;
        let totals = self.totals().await?;
        (self.params.splits, self.params.owners) = (totals.splits, totals.owners);
        Ok(Splits { leaders, owner_keys, splits_before, owners_before, totals })
    }

    /// The first new point of each half-edge's edge, and the owners in traversal order.
    pub fn number_new_points(&mut self, splits: &Splits) -> Result<(Numbers, Numbers)> {
        let Splits { leaders, owner_keys, owners_before, .. } = splits;
        let (first_new_points, owners) = (self.per_half_edge()?, self.array(self.params.owners)?);
        let arrays = resources![leaders, owner_keys, owners_before, first_new_points, owners];
        self.run("mesh/subdivide/number", self.params.half_edges, &arrays)?;
        Ok((first_new_points, owners))
    }
}
