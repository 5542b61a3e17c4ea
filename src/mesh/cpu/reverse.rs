//! Turning every loop around.

use std::sync::atomic::Ordering::Relaxed;

use super::{tabulate, with_atomics};
use crate::mesh::Mesh;
use crate::{Buffer, loops};

pub fn reverse_faces(mesh: &Mesh) -> Mesh {
    let [firsts, starts, nexts, selection] =
        [&mesh.loop_first_edges, &mesh.edge_points, &mesh.clockwise_edges, &mesh.edge_selection]
            .map(|buffer| buffer.on_host().read_recursive());
    let positions = mesh.positions.as_ref().map(|buffer| buffer.on_host().read_recursive());
    let position = |edge: u32| positions.as_ref().map_or(edge, |all| all[edge as usize]);

    // For each new half-edge, the old one that it runs against, and its own successor.
    let mut clockwise_edges = Vec::new();
    let opposites = with_atomics(starts.len(), |opposites| {
        clockwise_edges = with_atomics(starts.len(), |new_nexts| {
            loops::for_each(firsts.len(), |index| {
                let (first, start) = (firsts[index], position(firsts[index]));
                let next = |&edge: &u32| Some(nexts[edge as usize]).filter(|&next| next != first);
                let edges = std::iter::successors(Some(first), next);
                let (end, mut next) = (start + edges.clone().count() as u32, start);
                for (new, old) in (start..end).rev().zip(edges) {
                    opposites[new as usize].store(old, Relaxed);
                    new_nexts[new as usize].store(std::mem::replace(&mut next, new), Relaxed);
                }
            });
        });
    });
    // A new half-edge starts where its opposite ends.
    let corner = |new: usize| nexts[opposites[new] as usize] as usize;
    let (device, half_edges) = (mesh.device(), starts.len());
    let buffer = |values| Buffer::from_host(device, values);
    Mesh {
        loop_first_edges: buffer(tabulate(firsts.len(), |index| position(firsts[index]))),
        edge_points: buffer(tabulate(half_edges, |new| starts[corner(new)])),
        clockwise_edges: buffer(clockwise_edges),
        edge_selection: buffer(tabulate(half_edges, |new| selection[opposites[new] as usize])),
        texcoords: mesh.texcoords.as_ref().map(|old| {
            let old = old.on_host().read_recursive();
            Buffer::from_host(device, tabulate(half_edges, |new| old[corner(new)]))
        }),
        positions: None,
        ..mesh.clone()
    }
}
