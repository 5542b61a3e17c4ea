//! Adjacency and edge counts.

use super::topology::{Topology, count_uses, sort_groups};
use crate::mesh::{Adjacency, EdgeCounts, Mesh};
use crate::{Buffer, loops};

pub fn adjacency(mesh: &Mesh) -> Adjacency {
    const NONE: u32 = u32::MAX;
    let topology = Topology::of(mesh);
    let mut companions = loops::tabulate(topology.half_edges(), |edge| {
        topology.find(topology.ends[edge], topology.starts[edge]).unwrap_or(NONE)
    });
    let boundaries = loops::tabulate(companions.len(), |edge| u32::from(companions[edge] == NONE));
    loops::update(&mut companions, |edge, companion| {
        if *companion == NONE {
            *companion = edge as u32;
        }
    });
    let edge_faces = topology.edge_faces(&topology.face_starts());

    let Topology { mut valences, mut first_edges, edges_by_end: mut point_edges, .. } = topology;
    sort_groups(&mut point_edges, &first_edges, &|&edge| edge);
    let used_points = valences.iter().rposition(|&valence| valence > 0).map_or(0, |last| last + 1);
    valences.truncate(used_points);
    first_edges.truncate(used_points);
    let buffer = |values| Buffer::from_host(mesh.device(), values);
    Adjacency {
        valences: buffer(valences),
        first_edges: buffer(first_edges),
        point_edges: buffer(point_edges),
        companions: buffer(companions),
        boundaries: buffer(boundaries),
        edge_faces: buffer(edge_faces),
    }
}

pub fn edge_counts(mesh: &Mesh) -> EdgeCounts {
    let uses = count_uses(&Topology::of(mesh).leaders());
    let count =
        |is_counted: fn(u32) -> bool| loops::count(uses.len(), |edge| is_counted(uses[edge]));
    EdgeCounts {
        edges: count(|uses| uses > 0),
        boundary: count(|uses| uses == 1),
        non_manifold: count(|uses| uses > 2),
    }
}
