//! Points, meshes, mesh files and the memory calls that come with them.

mod catmull_clark;
#[cfg(feature = "cli")]
mod command;
#[cfg(feature = "mesh-files")]
mod files;
mod grid;
mod memory;
#[cfg(feature = "mesh-files")]
mod model;
#[cfg(feature = "mesh-files")]
mod model_files;
mod points;
mod reference;
mod reverse;
mod shapes;
mod topology;
mod validation;

use windrule::mesh::MeshData;

/// Back ends may fuse a multiplication with an addition, and GPUs divide to within 2.5 ULP. A few
/// such steps stay within this share of the largest coordinate.
const TOLERANCE: f32 = 2e-6;

#[track_caller]
fn assert_close<const N: usize>(found: &[[f32; N]], expected: &[[f32; N]]) {
    assert_eq!(found.len(), expected.len());
    let scale = expected.as_flattened().iter().fold(1.0, |most, x| x.abs().max(most));
    for (index, (found, expected)) in found.iter().zip(expected).enumerate() {
        let is_close = found.iter().zip(expected).all(|(a, b)| (a - b).abs() <= TOLERANCE * scale);
        assert!(is_close, "element {index} is {found:?}, not {expected:?}");
    }
}

/// Indices must be equal, and coordinates close.
#[track_caller]
fn assert_same_mesh(found: &MeshData, expected: &MeshData) {
    assert_close(&found.points, &expected.points);
    assert_close(&found.texcoords, &expected.texcoords);
    let mut indices = found.clone();
    indices.points.clone_from(&expected.points);
    indices.texcoords.clone_from(&expected.texcoords);
    assert!(indices == *expected, "{:.2000}", format!("{indices:?} is not {expected:?}"));
}
