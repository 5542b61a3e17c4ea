//! Reversing faces, and telling when a matrix calls for it.

use windrule::mesh::{Mesh, MeshData, points};

use super::shapes::{Random, cone};
use crate::support::devices;

/// A half-edge's start, texture coordinates and selection.
type Corner = (u32, Option<[f32; 2]>, u32);

/// Loop by loop.
fn corners(mesh: &MeshData) -> Vec<Vec<Corner>> {
    let selected = |edge| mesh.edge_selection.get(edge).copied().unwrap_or(0);
    let corner = |edge| (mesh.edge_points[edge], mesh.texcoords.get(edge).copied(), selected(edge));
    let loops = (0..mesh.face_count()).flat_map(|face| mesh.loops(face));
    loops.map(|edges| edges.map(corner).collect()).collect()
}

#[test]
fn each_loop_runs_the_other_way_from_its_first_corner() {
    let meshes = (0..20).map(|seed| Random::new(seed).soup());
    for data in meshes.chain([MeshData::default(), Random::new(0).shuffle(cone(5000))]) {
        let mut expected = corners(&data);
        for corners in &mut expected {
            let selection: Vec<_> = corners.iter().rev().map(|corner| corner.2).collect();
            corners[1..].reverse();
            corners.iter_mut().zip(selection).for_each(|(corner, selected)| corner.2 = selected);
        }
        for device in devices() {
            let found = Mesh::from_data(device, &data).unwrap().reverse_faces().unwrap();
            let found = found.read().unwrap();
            found.validate().unwrap();
            assert!(corners(&found) == expected && found.points == data.points);
            let order = (0..found.face_count()).flat_map(|face| found.loops(face).flatten());
            assert!(order.eq(0..data.edge_points.len()));
        }
    }
}

#[test]
fn a_matrix_mirrors_if_it_swaps_or_negates_an_odd_number_of_times() {
    let mut matrix = [[2., 1., 0., 5.], [0., 3., 1., 6.], [1., 0., 4., 7.], [0.1, 0.2, 0., 2.]];
    let mut mirrors = false;
    for (a, b) in [(0, 1), (2, 3), (1, 3), (0, 2), (1, 2), (0, 3), (2, 3)] {
        assert_eq!(points::mirrors(&matrix), mirrors);
        assert_eq!(points::mirrors(&matrix.map(|[x, y, z, w]| [x, -y, z, w])), !mirrors);
        matrix.swap(a, b);
        mirrors = !mirrors;
    }
    assert!(!points::mirrors(&[[0.0; 4]; 4]));
}
