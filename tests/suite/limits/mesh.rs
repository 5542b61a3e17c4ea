//! Faces that would take long to cover with triangles.

use windrule::mesh::{FileFormat, MeshData};

use super::assert_over_limit;

const CORNERS: u32 = 70_000;

fn face(corner: impl Fn(u32) -> [f32; 3]) -> MeshData {
    let mut mesh = MeshData::from_positions((0..CORNERS).map(corner));
    mesh.push_face(&(0..CORNERS).collect::<Vec<_>>()).unwrap();
    mesh
}

#[test]
fn only_a_face_that_a_fan_covers_may_have_any_number_of_corners() {
    let disc = face(|index| {
        let angle = std::f64::consts::TAU * f64::from(index) / f64::from(CORNERS);
        [angle.cos() as f32, angle.sin() as f32, 0.0]
    });
    assert_eq!(disc.encode(FileFormat::Stl).unwrap().0.len(), 84 + 50 * CORNERS as usize);
    let comb =
        face(|index| [index as f32, if index == 0 { -1.0 } else { (index % 2) as f32 }, 0.0]);
    assert_over_limit(comb.encode(FileFormat::Stl), "corners");
}

#[test]
fn a_face_may_have_only_so_many_holes() {
    let hole = |n: u32| {
        let (x, y) = (1.0 + (n % 70) as f32, 1.0 + (n / 70) as f32);
        [[x, y, 0.0], [x, y + 0.5, 0.0], [x + 0.5, y, 0.0]]
    };
    let outline = [[0.0, 0.0, 0.0], [200.0, 0.0, 0.0], [0.0, 200.0, 0.0]];
    let sieve = |holes: u32| {
        let mut mesh =
            MeshData::from_positions(outline.into_iter().chain((0..holes).flat_map(hole)));
        let indices: Vec<_> = (3..3 + 3 * holes).collect();
        mesh.push_face_with_holes(&[0, 1, 2], &indices.chunks(3).collect::<Vec<_>>()).unwrap();
        mesh.encode(FileFormat::Stl)
    };
    sieve(200).unwrap();
    assert_over_limit(sieve(4097), "holes");
}
