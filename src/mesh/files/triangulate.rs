//! Covering faces with triangles.

use earcut::Earcut;

use crate::mesh::MeshData;
use crate::{Error, Result};

/// Cutting ears is quadratic at worst, so a face of more corners is first tried as a fan.
const MANY_CORNERS: usize = 1000;
/// Where no fan fits, these bound the time that one face takes.
const MAX_CORNERS: u64 = 1 << 16;
const MAX_HOLES: u64 = 1 << 12;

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
    pub fn triangulate(
        &mut self,
        mesh: &MeshData,
        face: usize,
        normal: [f32; 3],
    ) -> Result<impl Iterator<Item = [[f32; 3]; 3]>> {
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
        let count = corners.len() as u32;
        let is_large = hole_starts.is_empty() && corners.len() > MANY_CORNERS;
        if let Some(fan_centre) = is_large.then(|| fan_centre(corners, flatten)).flatten() {
            corners.push(fan_centre);
            indices.clear();
            indices.extend((0..count).flat_map(|side| [count, side, (side + 1) % count]));
        } else if count == 3 {
            indices.clear();
        } else {
            let what = "corners of a concave face, or one with holes, in an STL file";
            Error::check_limit(what, count.into(), MAX_CORNERS)?;
            let holes = hole_starts.len() as u64;
            Error::check_limit("holes of a face in an STL file", holes, MAX_HOLES)?;
            earcut.earcut(corners.iter().map(flatten), hole_starts, indices);
        }
        // A triangle, a face without area, or one that crosses itself, has no ears to cut.
        if hole_starts.is_empty() && indices.len() < 3 * (count as usize - 2) {
            indices.clear();
            indices.extend((2..count).flat_map(|last| [0, last - 1, last]));
        }
        Ok(indices
            .as_chunks()
            .0
            .iter()
            .map(|triangle| triangle.map(|index| corners[index as usize])))
    }
}

/// The mean of the corners, if every side runs anticlockwise around it.
fn fan_centre(
    corners: &[[f32; 3]],
    flatten: impl Fn(&[f32; 3]) -> [f64; 2] + Copy,
) -> Option<[f32; 3]> {
    let sum = |axis: usize| corners.iter().map(|corner| f64::from(corner[axis])).sum::<f64>();
    let fan_centre = [0, 1, 2].map(|axis| (sum(axis) / corners.len() as f64) as f32);
    let [x, y] = flatten(&fan_centre);
    let spokes = corners.iter().map(flatten).map(|[u, v]| [u - x, v - y]);
    let mut sides = spokes.clone().zip(spokes.cycle().skip(1));
    sides.all(|([au, av], [bu, bv])| au * bv > av * bu).then_some(fan_centre)
}
