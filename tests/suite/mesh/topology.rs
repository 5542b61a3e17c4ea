//! Adjacency, edge counts and the subdivision of edges.

use windrule::mesh::{Grid, Mesh, MeshData, MeshError, NO_POINT, Workspace};
use windrule::{Device, Error};

use super::shapes::{Random, cone, cube, polygons};
use super::{assert_same_mesh, reference};
use crate::support::{cpu, devices, gpus};

fn adjacency(workspace: &mut Workspace, mesh: &Mesh) -> [Vec<u32>; 6] {
    let a = workspace.adjacency(mesh).unwrap();
    [a.valences, a.first_edges, a.point_edges, a.companions, a.boundaries, a.edge_faces]
        .map(|buffer| buffer.read().unwrap())
}

/// Compares every operation with its reference. One workspace serves each device, so its memory
/// is full of the last mesh's leavings.
fn check_against_reference(cases: &[(MeshData, u32)]) {
    let mut workspaces: Vec<_> = devices().map(|device| (device, Workspace::new(device))).collect();
    for (case, (data, inserts)) in cases.iter().enumerate() {
        let expected_adjacency = reference::adjacency(data);
        let (expected, edge_map, first_new_points) = reference::subdivide_edges(data, *inserts);
        let uses: Vec<_> = reference::edges(data).values().map(Vec::len).collect();
        let count = |is_counted: fn(&&usize) -> bool| uses.iter().filter(is_counted).count();
        for (device, workspace) in &mut workspaces {
            println!("case {case} on {device:?}");
            let mesh = Mesh::from_data(device, data).unwrap();
            assert!(adjacency(workspace, &mesh) == expected_adjacency);
            let counts = workspace.edge_counts(&mesh).unwrap();
            assert_eq!(
                [counts.edges, counts.boundary, counts.non_manifold],
                [uses.len(), count(|&&uses| uses == 1), count(|&&uses| uses > 2)]
            );
            let found = workspace.subdivide_edges(&mesh, *inserts).unwrap();
            assert!(found.edge_map.read().unwrap() == edge_map);
            assert!(found.first_new_points.read().unwrap() == first_new_points);
            assert_same_mesh(&found.mesh.read().unwrap(), &expected);
        }
    }
}

fn selecting(mut mesh: MeshData, is_selected: impl Fn(usize) -> bool) -> MeshData {
    mesh.edge_selection =
        (0..mesh.edge_points.len()).map(|edge| is_selected(edge).into()).collect();
    mesh
}

fn subdivided(device: &Device, data: &MeshData, inserts: u32) -> MeshData {
    Mesh::from_data(device, data).unwrap().subdivide_edges(inserts).unwrap().mesh.read().unwrap()
}

/// Two triangles that share the edge between points 1 and 2, as half-edges 1 and 3.
fn two_triangles() -> MeshData {
    let positions = [[-1.0, 0.0, 0.0], [0.0, 0.0, 0.0], [0.0, 4.0, 0.0], [1.0, 0.0, 0.0]];
    polygons(&positions, &[&[0, 1, 2], &[2, 1, 3]])
}

#[test]
fn the_worked_example_comes_out_exactly() {
    for device in devices() {
        let grid = Mesh::grid(device, &Grid::new(1, 2)).unwrap();
        grid.edge_selection().fill(1).unwrap();
        let mesh = grid.subdivide_edges(1).unwrap().mesh.read().unwrap();
        assert_eq!(mesh.edge_points, [0, 6, 1, 7, 4, 8, 3, 9, 1, 10, 2, 11, 5, 12, 4, 7]);
        assert_eq!(mesh.loop_first_edges, [0, 8]);
        assert_eq!(mesh.points[6..8], [[2.5, 5.0, 0.0, 1.0], [0.0, 0.0, 0.0, 1.0]]);
        assert_eq!(mesh.edge_selection, [0; 16]);
    }
}

#[test]
fn random_meshes_match_the_reference() {
    let case = |seed| {
        let mut random = Random::new(seed);
        (if seed % 3 == 0 { random.surface(true) } else { random.soup() }, 1 + random.below(4))
    };
    check_against_reference(&(0..60).map(case).collect::<Vec<_>>());
}

#[test]
fn meshes_without_faces_or_selection_match_the_reference() {
    let cloud = MeshData::from_positions([[1.0, 2.0, 3.0]]);
    check_against_reference(&[
        (MeshData::default(), 1),
        (cloud, 2),
        (selecting(cube(), |_| false), 9),
    ]);
}

#[test]
fn valences_around_the_length_of_a_sorted_run_match_the_reference() {
    let case = |sides| (selecting(Random::new(0).shuffle(cone(sides)), |edge| edge % 2 == 0), 2);
    check_against_reference(&[31, 32, 33, 64, 65, 1025].map(case));
}

/// A thread that walked any of these groups would be cut short on lavapipe, and the result wrong.
#[test]
fn a_point_a_face_and_an_edge_may_each_have_100_000_half_edges() {
    let mut book = MeshData::from_positions((0..100_002).map(|page| [page as f32, 0.0, 1.0]));
    (2..100_002).for_each(|page| book.push_face(&[page % 2, 1 - page % 2, page]).unwrap());
    let case = |mesh| (selecting(Random::new(1).shuffle(mesh), |edge| edge % 3 == 0), 1);
    check_against_reference(&[cone(100_000), book].map(case));
}

#[test]
fn subdivision_keeps_the_euler_characteristic_and_the_boundary_closed() {
    for (device, seed) in devices().flat_map(|device| (0..12).map(move |seed| (device, seed))) {
        let data = Random::new(seed).surface(seed % 2 == 1);
        let mesh = Mesh::from_data(device, &data).unwrap();
        let euler = |mesh: &Mesh| {
            (mesh.points().len() + mesh.face_count()) as i64
                - mesh.edge_counts().unwrap().edges as i64
        };
        for finer in [mesh.subdivide_edges(3).unwrap().mesh, mesh.catmull_clark(2).unwrap()] {
            assert_eq!(euler(&finer), euler(&mesh));
            let finer = finer.read().unwrap();
            finer.validate().unwrap();
            let mut rim_edges = vec![0; finer.points.len()];
            for ((a, b), _) in reference::edges(&finer).iter().filter(|(_, faces)| faces.len() == 1)
            {
                [a, b].into_iter().for_each(|&point| rim_edges[point as usize] += 1);
            }
            assert!(rim_edges.iter().all(|count| count % 2 == 0));
            assert!(seed % 2 == 1 || rim_edges.iter().all(|&count| count == 0));
        }
    }
}

#[test]
fn a_boundary_half_edge_is_its_own_companion() {
    for device in devices() {
        let found = Mesh::from_data(device, &two_triangles()).unwrap().adjacency().unwrap();
        assert_eq!(found.companions.read().unwrap(), [0, 3, 2, 1, 4, 5]);
        assert_eq!(found.boundaries.read().unwrap(), [1, 0, 1, 0, 1, 1]);
    }
}

#[test]
fn new_points_ascend_along_the_one_selected_half() {
    for device in devices() {
        let later_half = selecting(two_triangles(), |edge| edge == 3);
        let found = Mesh::from_data(device, &later_half).unwrap().subdivide_edges(3).unwrap();
        let mesh = found.mesh.read().unwrap();
        assert_eq!(mesh.edge_points, [0, 1, 6, 5, 4, 2, 2, 4, 5, 6, 1, 3]);
        assert_eq!(
            mesh.points[4..].iter().map(|point| point[1]).collect::<Vec<_>>(),
            [3.0, 2.0, 1.0]
        );
        assert_eq!(found.edge_map.read().unwrap(), [0, 1, 5, 6, 10, 11]);
        let none = NO_POINT;
        assert_eq!(found.first_new_points.read().unwrap(), [none, 4, none, 4, none, none]);
    }
}

#[test]
fn both_selected_halves_may_lie_in_one_face() {
    let spike = polygons(&[[0.0; 3]; 4], &[&[0, 1, 3, 1, 2]]);
    let spike = selecting(spike, |edge| edge == 1 || edge == 2);
    for device in devices() {
        assert_eq!(subdivided(device, &spike, 2).edge_points, [0, 1, 4, 5, 3, 5, 4, 1, 2]);
    }
}

#[test]
fn an_edge_takes_any_number_of_points() {
    check_against_reference(&[513, 70_000].map(|n| (selecting(two_triangles(), |_| true), n)));
}

#[test]
fn faces_share_new_points_however_they_wind_and_however_many_they_are() {
    let fins = polygons(&[[0.0; 3]; 5], &[&[0, 1, 2], &[0, 1, 3], &[1, 0, 4]]);
    let fins = selecting(fins, |edge| edge == 3);
    for device in devices() {
        let found = subdivided(device, &fins, 2).edge_points;
        assert_eq!(found, [0, 5, 6, 1, 2, 0, 5, 6, 1, 3, 1, 6, 5, 0, 4]);
    }
}

#[test]
fn a_result_too_large_for_the_device_is_refused() {
    for device in devices() {
        let mesh = Mesh::from_data(device, &selecting(cube(), |_| true)).unwrap();
        let requested = |error| match error {
            Error::LimitExceeded { requested, .. } => requested,
            other => panic!("{other}"),
        };
        assert_eq!(requested(mesh.subdivide_edges(u32::MAX).unwrap_err()), 24 << 32);
        assert_eq!(requested(mesh.catmull_clark(14).unwrap_err()), 24 << 28);
        assert_eq!(requested(mesh.catmull_clark(u32::MAX).unwrap_err()), u64::MAX);
        let grid = Grid::new(u32::MAX, u32::MAX);
        assert_eq!(requested(Mesh::grid(device, &grid).unwrap_err()), u64::MAX);
        assert!(matches!(mesh.subdivide_edges(0), Err(Error::Mesh(MeshError::ZeroCount(_)))));
    }
}

#[test]
fn a_workspace_never_reuses_a_result_that_is_still_held() {
    for device in devices() {
        let mut workspace = Workspace::new(device);
        let kept = workspace.grid(&Grid::new(4, 6)).unwrap();
        let before = kept.read().unwrap();
        for _ in 0..3 {
            let other = workspace.grid(&Grid::new(6, 4)).unwrap();
            workspace.adjacency(&other).unwrap();
        }
        assert_eq!(kept.read().unwrap(), before);
    }
}

#[test]
fn a_workspace_refuses_another_device_s_mesh() {
    let mesh = Mesh::from_data(cpu(), &cube()).unwrap();
    for device in gpus() {
        assert_eq!(Workspace::new(device).edge_counts(&mesh), Err(Error::WrongDevice("mesh")));
    }
}

#[test]
fn more_half_edges_than_one_launch_holds_match_the_cpu() {
    let run = |device| {
        let (mut workspace, mesh) =
            (Workspace::new(device), Mesh::grid(device, &Grid::new(2048, 2048)));
        adjacency(&mut workspace, &mesh.unwrap())
    };
    let expected = run(cpu());
    gpus().take(1).for_each(|device| assert!(run(device) == expected));
}
