//! Meshes to test on.

use proptest::prelude::{Rng, RngExt};
use proptest::test_runner::{RngAlgorithm, TestRng};
use windrule::mesh::MeshData;

pub fn polygons(positions: &[[f32; 3]], faces: &[&[u32]]) -> MeshData {
    let mut mesh = MeshData::from_positions(positions.iter().copied());
    faces.iter().for_each(|face| mesh.push_face(face).unwrap());
    mesh
}

/// The cube from −1 to 1. Bits 0, 1 and 2 of a point's number are its x, y and z.
pub fn cube() -> MeshData {
    let corner = |bits: u8| [1, 2, 4].map(|bit| if bits & bit == 0 { -1.0 } else { 1.0 });
    let faces =
        [[0, 2, 3, 1], [4, 5, 7, 6], [0, 1, 5, 4], [2, 6, 7, 3], [0, 4, 6, 2], [1, 3, 7, 5]];
    polygons(&[0, 1, 2, 3, 4, 5, 6, 7].map(corner), &faces.each_ref().map(|face| &face[..]))
}

/// A closed cone: point 0 is a tip of valence `sides`, and the last face has as many sides.
pub fn cone(sides: u32) -> MeshData {
    let rim = (0..sides).map(|side| {
        let angle = std::f64::consts::TAU * f64::from(side) / f64::from(sides);
        [angle.cos() as f32, angle.sin() as f32, 0.0]
    });
    let mut mesh = MeshData::from_positions([[0.0, 0.0, 1.0]].into_iter().chain(rim));
    (1..=sides).for_each(|side| mesh.push_face(&[0, side, side % sides + 1]).unwrap());
    mesh.push_face(&(1..=sides).rev().collect::<Vec<_>>()).unwrap();
    mesh
}

/// A seeded source of random meshes.
pub struct Random(TestRng);

impl Random {
    pub fn new(seed: u8) -> Self {
        println!("with seed {seed}");
        Self(TestRng::from_seed(RngAlgorithm::ChaCha, &[seed; 32]))
    }

    pub fn below(&mut self, bound: u32) -> u32 {
        self.0.next_u32() % bound
    }

    pub fn numbers<const N: usize>(&mut self) -> [f32; N] {
        [(); N].map(|()| self.0.random_range(-1.0..1.0))
    }

    /// Any loops at all: with holes, shared by many faces, and through the same point twice.
    pub fn soup(&mut self) -> MeshData {
        let most_points = [3, 12, 300][self.below(3) as usize];
        let points = 1 + self.below(most_points);
        let mut mesh = MeshData::from_positions((0..points + 2).map(|_| self.numbers()));
        for _ in 0..1 + self.below(120) {
            let loops: Vec<Vec<_>> = (0..1 + self.below(5) / 3 * 2)
                .map(|_| (0..1 + self.below(7)).map(|_| self.below(points)).collect())
                .collect();
            let holes: Vec<_> = loops[1..].iter().map(Vec::as_slice).collect();
            mesh.push_face_with_holes(&loops[0], &holes).unwrap();
        }
        self.dress(mesh)
    }

    /// A torus of quads and triangles, some of them flipped. If `is_open`, some are missing.
    pub fn surface(&mut self, is_open: bool) -> MeshData {
        let (rows, columns) = (3 + self.below(10), 3 + self.below(10));
        let mut mesh = MeshData::from_positions((0..rows * columns).map(|_| self.numbers()));
        for cell in 0..rows * columns {
            let at =
                |down, right| (cell / columns + down) % rows * columns + (cell + right) % columns;
            let [a, b, c, d] = [at(0, 0), at(0, 1), at(1, 1), at(1, 0)];
            match self.below(6) {
                0 if is_open => Ok(()),
                1 => mesh.push_face(&[d, c, b, a]),
                2 | 3 => mesh.push_face(&[a, b, c]).and(mesh.push_face(&[c, d, a])),
                _ => mesh.push_face(&[a, b, c, d]),
            }
            .unwrap();
        }
        self.dress(mesh)
    }

    /// Adds a selection, and by chance texture coordinates and another numbering.
    fn dress(&mut self, mut mesh: MeshData) -> MeshData {
        let (half_edges, rarity) = (mesh.edge_points.len(), 1 + self.below(6));
        mesh.edge_selection =
            (0..half_edges).map(|_| 7 * u32::from(self.below(rarity) == 0)).collect();
        if self.below(2) == 0 {
            mesh.texcoords = (0..half_edges).map(|_| self.numbers()).collect();
        }
        if self.below(4) > 0 { self.shuffle(mesh) } else { mesh }
    }

    /// The same loops, with the half-edges and the faces in another order.
    pub fn shuffle(&mut self, mut mesh: MeshData) -> MeshData {
        let (edges, faces) = (self.order(mesh.edge_points.len()), self.order(mesh.face_count()));
        let mut numbers = vec![0; edges.len()];
        edges.iter().zip(0..).for_each(|(&old, new)| numbers[old] = new);
        mesh.edge_points = edges.iter().map(|&old| mesh.edge_points[old]).collect();
        mesh.clockwise_edges =
            edges.iter().map(|&old| numbers[mesh.clockwise_edges[old] as usize]).collect();
        mesh.loop_first_edges.iter_mut().for_each(|edge| *edge = numbers[*edge as usize]);
        mesh.face_first_loops = faces.iter().map(|&old| mesh.face_first_loops[old]).collect();
        mesh.face_loop_counts = faces.iter().map(|&old| mesh.face_loop_counts[old]).collect();
        mesh
    }

    fn order(&mut self, len: usize) -> Vec<usize> {
        let mut order: Vec<_> = (0..len).collect();
        order.sort_by_cached_key(|_| self.0.next_u64());
        order
    }
}
