//! What making a mesh refuses.

use windrule::mesh::{Mesh, MeshData};

use super::shapes::{Random, cube};
use crate::support::devices;

#[test]
fn a_mesh_comes_back_as_it_went() {
    let data = Random::new(5).soup();
    for device in devices() {
        assert_eq!(Mesh::from_data(device, &data).unwrap().read().unwrap(), data);
    }
}

#[test]
fn a_copy_of_the_indices_is_not_the_meshs_own() {
    for device in devices() {
        let mesh = Mesh::from_data(device, &cube()).unwrap();
        let copy = mesh.edge_points().to_buffer().unwrap();
        assert_eq!(copy.read().unwrap(), cube().edge_points);
        copy.fill(u32::MAX).unwrap();
        assert_eq!(mesh.edge_points().read().unwrap(), cube().edge_points);
    }
}

#[test]
fn each_fault_names_its_element() {
    type Damage = fn(&mut MeshData);
    let faults: [(Damage, &str); 14] = [
        (|m| m.points[3][1] = f32::NAN, "point 3 is NaN or infinite"),
        (|m| m.points[2][3] = f32::INFINITY, "point 2 is NaN or infinite"),
        (|m| m.texcoords = vec![[f32::NAN; 2]; 24], "texture coordinate of half-edge 0 is NaN"),
        (|m| m.edge_points[5] = 8, "half-edge 5 refers to point 8, but there are only 8"),
        (|m| m.clockwise_edges[6] = 24, "half-edge 6 refers to half-edge 24, but"),
        (|m| m.loop_first_edges[1] = 99, "loop 1 refers to half-edge 99, but"),
        (|m| m.face_loop_counts[5] = u32::MAX, "face 5 refers to loop 4294967299, but"),
        (|m| m.face_loop_counts[2] = 0, "face 2 has no outline"),
        (|m| m.clockwise_edges[7] = 5, "loop 1 does not close: it runs into half-edge 5"),
        (|m| m.face_first_loops[4] = 1, "loop 1 belongs to face 4 and to an earlier one"),
        (|m| m.clockwise_edges[2] = 0, "half-edge 3 belongs to no face"),
        (|m| m.loop_first_edges.push(0), "loop 6 belongs to no face"),
        (|m| m.clockwise_edges.truncate(23), "clockwise_edges has 23 elements where 24"),
        (|m| m.edge_selection.push(1), "edge_selection has 1 elements where 24"),
    ];
    for (damage, message) in faults {
        let mut data = cube();
        damage(&mut data);
        for device in devices() {
            let error = Mesh::from_data(device, &data).unwrap_err().to_string();
            assert!(error.contains(message), "{error}");
        }
    }
}
