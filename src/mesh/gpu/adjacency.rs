//! Grouping half-edges by their start, and what follows from the groups.

use super::operation::{Params, Totals};
use super::{Numbers, Operation, RUN};
use crate::device::gpu::{Kernel, resources};
use crate::mesh::{Adjacency, EdgeCounts, Mesh};
use crate::{Error, Result};

/// The half-edges, grouped by the point that they start at.
pub struct Groups {
    /// The point that each half-edge ends at.
    pub ends: Numbers,
    valences: Numbers,
    /// Where each point's group begins, and where the last ends.
    pub first_edges: Numbers,
    /// The groups, each in no fixed order.
    grouped: Numbers,
    pub totals: Totals,
}

/// The groups in some order.
pub struct Sorted {
    pub edges: Numbers,
    /// The end of each of those half-edges, if that is the order.
    ends: Numbers,
}

/// For each leader, how many half-edges its edge has and the highest of the others.
pub struct Uses {
    pub uses: Numbers,
    pub partners: Numbers,
}

pub struct Faces {
    /// Where each face begins in traversal order, and where the last ends.
    pub face_starts: Numbers,
    /// The face at each place in traversal order.
    pub position_faces: Numbers,
    pub edge_faces: Numbers,
}

pub async fn adjacency(mut operation: Operation<'_>, mesh: &Mesh) -> Result<Adjacency> {
    let groups = operation.group_by_start().await?;
    let (by_number, by_end) = (operation.sort(&groups, false)?, operation.sort(&groups, true)?);
    let (companions, boundaries) = (operation.per_half_edge()?, operation.per_half_edge()?);
    let Groups { ends, valences, first_edges, totals, .. } = &groups;
    let arrays = resources![
        first_edges, edges_by_end: by_end.edges, sorted_ends: by_end.ends, ends, companions, boundaries
    ];
    operation.run("mesh/adjacency/pair", operation.params.half_edges, &arrays)?;
    let Faces { edge_faces, .. } = operation.find_faces(mesh)?;
    let used_points = totals.used_points.into();
    let adjacency = Adjacency {
        valences: operation.result(&valences.prefix(used_points)),
        first_edges: operation.result(&first_edges.prefix(used_points)),
        point_edges: operation.result(&by_number.edges),
        companions: operation.result(&companions),
        boundaries: operation.result(&boundaries),
        edge_faces: operation.result(&edge_faces),
    };
    operation.finish(adjacency)
}

pub async fn edge_counts(mut operation: Operation<'_>) -> Result<EdgeCounts> {
    let groups = operation.group_by_start().await?;
    let leaders = operation.find_leaders(&groups)?;
    operation.count_uses(&leaders)?;
    let totals = operation.totals().await?;
    Ok(EdgeCounts {
        edges: totals.edges as usize,
        boundary: totals.boundary_edges as usize,
        non_manifold: totals.non_manifold_edges as usize,
    })
}

impl Operation<'_> {
    /// A counting sort by start.
    pub async fn group_by_start(&mut self) -> Result<Groups> {
        let Params { points, half_edges, .. } = self.params;
        let valences = self.zeros(points + 1)?;
        let (ranks, ends, grouped) =
            (self.per_half_edge()?, self.per_half_edge()?, self.per_half_edge()?);
        self.run("mesh/adjacency/count", half_edges, &resources![valences, ranks, ends])?;
        let first_edges = self.scan(&valences)?;
        self.run("mesh/adjacency/scatter", half_edges, &resources![first_edges, ranks, grouped])?;
        self.run("mesh/adjacency/max_valence", points, &resources![first_edges])?;
        let totals = self.totals().await?;
        if totals.max_valence > half_edges {
            return Err(Error::Driver("a prefix sum of valences came out wrong".into()));
        }
        Ok(Groups { ends, valences, first_edges, grouped, totals })
    }

    /// A merge sort of every group at once, by end or by number, in as many passes as the largest
    /// group needs.
    pub fn sort(&mut self, groups: &Groups, by_end: bool) -> Result<Sorted> {
        let Groups { ends, first_edges, grouped, totals, .. } = groups;
        let half_edges = self.params.half_edges;
        let sorted_ends = self.array(if by_end { half_edges } else { 0 })?;
        let pass = |operation: &mut Self, path, unsorted: &Numbers, sorted: &Numbers| {
            let kernel = Kernel::new(path).with("BY_END", by_end.into());
            let arrays = resources![first_edges, ends, unsorted, sorted, sorted_ends];
            operation.run(kernel, half_edges, &arrays)
        };
        let mut sorted = self.per_half_edge()?;
        pass(self, "mesh/adjacency/sort", grouped, &sorted)?;
        if totals.max_valence > RUN {
            let mut unsorted = self.per_half_edge()?;
            self.params.run = RUN;
            while self.params.run < totals.max_valence {
                std::mem::swap(&mut sorted, &mut unsorted);
                pass(self, "mesh/adjacency/merge", &unsorted, &sorted)?;
                self.params.run *= 2;
            }
        }
        Ok(Sorted { edges: sorted, ends: sorted_ends })
    }

    /// For each half-edge, the lowest one between the same two points.
    pub fn find_leaders(&mut self, groups: &Groups) -> Result<Numbers> {
        let Sorted { edges: edges_by_end, ends: sorted_ends } = self.sort(groups, true)?;
        let (Groups { first_edges, ends, .. }, leaders) = (groups, self.per_half_edge()?);
        let arrays = resources![first_edges, edges_by_end, sorted_ends, ends, leaders];
        self.run("mesh/adjacency/leaders", self.params.half_edges, &arrays)?;
        Ok(leaders)
    }

    /// Counts the edges in the totals too.
    pub fn count_uses(&mut self, leaders: &Numbers) -> Result<Uses> {
        let half_edges = self.params.half_edges;
        let (uses, partners) = (self.zeros(half_edges)?, self.zeros(half_edges)?);
        self.run("mesh/adjacency/count_uses", half_edges, &resources![leaders, uses, partners])?;
        self.run("mesh/adjacency/count_edges", half_edges, &resources![uses])?;
        Ok(Uses { uses, partners })
    }

    pub fn find_faces(&mut self, mesh: &Mesh) -> Result<Faces> {
        let Params { faces, half_edges, .. } = self.params;
        let (face_starts, face_marks) = (self.array(faces + 1)?, self.zeros(half_edges)?);
        self.run("mesh/adjacency/face_starts", faces + 1, &resources![face_starts, face_marks])?;
        let position_faces = self.scan(&face_marks)?;
        let edge_faces = match &mesh.positions {
            Some(positions) => self.gather(&position_faces, positions)?,
            None => position_faces.clone(),
        };
        Ok(Faces { face_starts, position_faces, edge_faces })
    }
}

#[test]
fn every_form_is_portable() {
    let sorts = ["mesh/adjacency/sort", "mesh/adjacency/merge"].into_iter();
    let forms =
        sorts.flat_map(|path| [0, 1].map(|by_end| Kernel::new(path).with("BY_END", by_end)));
    crate::device::shader_checks::assert_all_portable(forms);
}
