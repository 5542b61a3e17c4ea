//! Adjacency and edge counts.

use rayon::prelude::*;

use super::topology::{Topology, count_uses, sort_groups};
use crate::Buffer;
use crate::mesh::{Adjacency, EdgeCounts, Mesh};

pub fn adjacency(mesh: &Mesh) -> Adjacency {
    let topology = Topology::of(mesh);
    let pair = |edge: usize| match topology.find(topology.ends[edge], topology.starts[edge]) {
        Some(companion) => (companion, 0),
        None => (edge as u32, 1),
    };
    let (companions, boundaries) = (0..topology.half_edges()).into_par_iter().map(pair).unzip();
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
    let count = |is_counted: fn(&&u32) -> bool| uses.par_iter().filter(is_counted).count();
    EdgeCounts {
        edges: count(|&&uses| uses > 0),
        boundary: count(|&&uses| uses == 1),
        non_manifold: count(|&&uses| uses > 2),
    }
}
