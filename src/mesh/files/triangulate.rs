//! Covering faces with triangles.

use earcut::Earcut;

use crate::mesh::MeshData;

/// Holds the memory that one face after another needs.
#[derive(Default)]
pub struct Triangulator {
    earcut: Earcut<f64>,
    corners: Vec<[f32; 3]>,
    hole_starts: Vec<u32>,
    indices: Vec<u32>,
}

impl Triangulator {
    /// Triangles that cover `face`, wind as it does and use all its corners, so that they meet the
    /// neighbours' without cracks.
    pub fn cover(
        &mut self,
        mesh: &MeshData,
        face: usize,
        normal: [f32; 3],
    ) -> impl Iterator<Item = [[f32; 3]; 3]> {
        let Self { earcut, corners, hole_starts, indices } = self;
        corners.clear();
        hole_starts.clear();
        for edges in mesh.loops(face) {
            hole_starts.extend((!corners.is_empty()).then_some(corners.len() as u32));
            corners.extend(edges.map(|edge| mesh.corner(edge)));
        }
        // Seen along the normal's longest axis, with the outline anticlockwise.
        let axis = (0..3).max_by(|&a, &b| normal[a].abs().total_cmp(&normal[b].abs())).unwrap_or(0);
        let flatten = |corner: &[f32; 3]| {
            let [u, v] = [1, 2].map(|step| f64::from(corner[(axis + step) % 3]));
            if normal[axis] < 0.0 { [v, u] } else { [u, v] }
        };
        earcut.earcut(corners.iter().map(flatten), hole_starts, indices);
        // A face without area, or one that crosses itself, has no ears to cut.
        if hole_starts.is_empty() && indices.len() != 3 * (corners.len() - 2) {
            indices.clear();
            indices.extend((2..corners.len() as u32).flat_map(|last| [0, last - 1, last]));
        }
        indices.as_chunks().0.iter().map(|triangle| triangle.map(|index| corners[index as usize]))
    }
}
