//! Catmull-Clark subdivision.

use windrule::mesh::{Boundary, Grid, Mesh, MeshData, MeshError};
use windrule::{Device, Error};

use super::shapes::{Random, cone, cube, polygons};
use super::{assert_close, assert_same_mesh, reference};
use crate::support::devices;

fn smooth(device: &Device, data: &MeshData, levels: u32) -> windrule::Result<MeshData> {
    Mesh::from_data(device, data)?.catmull_clark(levels)?.read()
}

#[test]
fn a_cube_gives_the_textbook_points() {
    for device in devices() {
        let mesh = smooth(device, &cube(), 1).unwrap();
        assert_eq!((mesh.points.len(), mesh.face_count()), (26, 24));
        let (corner, found) = (5.0 / 9.0, [7, 8, 20].map(|point| mesh.points[point]));
        let expected =
            [[corner, corner, corner, 1.0], [-0.75, 0.0, -0.75, 1.0], [0.0, 0.0, -1.0, 1.0]];
        assert_close(&found, &expected);
    }
}

#[test]
fn a_boundary_becomes_a_cubic_b_spline() {
    for device in devices() {
        let square = Mesh::grid(device, &Grid::new(1, 1).with_size(8.0, 8.0)).unwrap();
        let points = square.catmull_clark(1).unwrap().points().read().unwrap();
        assert_eq!([points[0], points[4]], [[3.0, 3.0, 0.0, 0.0], [0.0, 4.0, 0.0, 1.0]]);
    }
}

#[test]
fn kept_corners_are_the_points_of_one_face_and_all_else_is_as_before() {
    let mut corners = 0;
    for seed in 0..12 {
        let data = Random::new(seed).surface(true);
        let mut expected = reference::catmull_clark(&data);
        for (point, &old) in (0..).zip(&data.points) {
            if data.edge_points.iter().filter(|&&start| start == point).count() == 1 {
                (expected.points[point as usize], corners) = (old, corners + 1);
            }
        }
        for device in devices() {
            let mesh = Mesh::from_data(device, &data).unwrap();
            let found = mesh.catmull_clark_with(1, Boundary::KeepCorners).unwrap();
            assert_same_mesh(&found.read().unwrap(), &expected);
        }
    }
    assert!(corners > 0);
}

#[test]
fn random_surfaces_match_the_reference() {
    for seed in 0..20 {
        let data = Random::new(seed).surface(seed % 4 > 0);
        let expected = reference::catmull_clark(&reference::catmull_clark(&data));
        devices()
            .for_each(|device| assert_same_mesh(&smooth(device, &data, 2).unwrap(), &expected));
    }
}

#[test]
fn a_point_and_a_face_of_100_000_half_edges_give_the_same_bits_on_every_run() {
    let mut data = Random::new(2).shuffle(cone(100_000));
    data.texcoords = data.edge_points.iter().map(|&point| [point as f32 * 1e-5, 1.0]).collect();
    let expected = reference::catmull_clark(&data);
    for device in devices() {
        let found = smooth(device, &data, 1).unwrap();
        assert_same_mesh(&found, &expected);
        assert!(found == smooth(device, &data, 1).unwrap());
    }
}

#[test]
fn a_non_manifold_edge_is_named() {
    let fins = polygons(&[[0.0; 3]; 5], &[&[2, 4, 1], &[4, 1, 3], &[1, 4, 0]]);
    for device in devices() {
        let error = smooth(device, &fins, 1).unwrap_err();
        assert_eq!(error, Error::Mesh(MeshError::NonManifoldEdge { points: [4, 1], faces: 3 }));
    }
}

#[test]
fn a_face_with_a_hole_is_named() {
    let mut data = cube();
    data.push_face_with_holes(&[0, 1, 2], &[&[3, 4, 5]]).unwrap();
    for device in devices() {
        assert!(matches!(
            smooth(device, &data, 1),
            Err(Error::Mesh(MeshError::Hole { face: 6, .. }))
        ));
    }
}
