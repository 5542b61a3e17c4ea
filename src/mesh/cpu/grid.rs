//! Meshes of quads.

use std::array::from_fn;

use super::tabulate;
use crate::mesh::grid::Offsets;
use crate::mesh::{Mesh, Point};
use crate::{Buffer, Device};

pub fn grid(device: &Device, Offsets { rows, columns }: &Offsets) -> Mesh {
    let width = columns.len();
    let points = tabulate(rows.len() * width, |point| {
        from_fn(|axis| rows[point / width][axis] + columns[point % width][axis])
    });
    let corners = tabulate((rows.len() - 1) * (width - 1), |face| {
        [0, 1, width + 1, width].map(|step| (face + face / (width - 1) + step) as u32)
    });
    quads(device, points, corners)
}

pub fn quads(device: &Device, points: Vec<Point>, corners: Vec<[u32; 4]>) -> Mesh {
    let faces = corners.len();
    let table = |len, value: fn(usize) -> usize| {
        Buffer::from_host(device, tabulate(len, |index| value(index) as u32))
    };
    Mesh {
        points: Buffer::from_host(device, points),
        face_first_loops: table(faces, |face| face),
        face_loop_counts: table(faces, |_| 1),
        loop_first_edges: table(faces, |face| 4 * face),
        edge_points: Buffer::from_host(device, corners.into_flattened()),
        clockwise_edges: table(4 * faces, |edge| edge / 4 * 4 + (edge + 1) % 4),
        edge_selection: Buffer::from_host(device, vec![0; 4 * faces]),
        texcoords: None,
        attributes: Vec::new(),
        positions: None,
    }
}
