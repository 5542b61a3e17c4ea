//! Moving and selecting points, on a device or from host arrays.
//!
//! ```
//! use windrule::mesh::points;
//! use windrule::{Buffer, Device};
//!
//! let half_selected = Buffer::from_slice(&Device::auto()?, &[[1.0, 2.0, 3.0, 0.5]])?;
//! let lift = [[1., 0., 0., 0.], [0., 1., 0., 10.], [0., 0., 1., 0.], [0., 0., 0., 1.]];
//! points::transform(&half_selected, &lift)?;
//! assert_eq!(half_selected.read()?, [[1.0, 7.0, 3.0, 0.5]]);
//! # Ok::<(), windrule::Error>(())
//! ```

mod host;

use bytemuck::{Pod, Zeroable};

use super::Point;
use super::gpu::launch_over;
use crate::device::gpu::{Gpu, Kernel, Memory, Resource, Submission};
use crate::{Buffer, Error, Result, loops};

pub use host::{PhaseTimes, transform_host, transform_host_chunked};

/// The rows of a matrix that multiplies the column (x, y, z, 1).
pub type Matrix = [[f64; 4]; 4];

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct TransformParams {
    first: u32,
    end: u32,
    padding: [u32; 2],
    transposed: [[f32; 4]; 4],
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct SelectParams {
    first: u32,
    end: u32,
    weight: f32,
}

/// Moves each point p of weight s to (1 − s) p + s q, where q is its image under `matrix` after
/// the perspective division. It computes in `f32`.
///
/// Weights are kept, and not clamped. A divisor of zero gives a point that is not finite.
pub fn transform(points: &Buffer<Point>, matrix: &Matrix) -> Result<()> {
    start_transform(points, &narrow(matrix)?, points.len(), false).map(drop)
}

/// Whether `matrix` mirrors, as its determinant is negative. A solid is then inside out until its
/// [faces are reversed](super::Mesh::reverse_faces).
pub fn mirrors(matrix: &Matrix) -> bool {
    let minor = |row: usize, [a, b]: [usize; 2]| {
        matrix[row][a] * matrix[row + 1][b] - matrix[row][b] * matrix[row + 1][a]
    };
    // Laplace's expansion by the first two rows, over the even permutations of the columns.
    let splits =
        [[0, 1, 2, 3], [0, 2, 3, 1], [0, 3, 1, 2], [1, 2, 0, 3], [1, 3, 2, 0], [2, 3, 0, 1]];
    splits.map(|[a, b, c, d]| minor(0, [a, b]) * minor(2, [c, d])).iter().sum::<f64>() < 0.0
}

/// Sets every point's weight.
pub fn set_selection(points: &Buffer<Point>, weight: f32) -> Result<()> {
    if !weight.is_finite() {
        return Err(Error::NotFinite("selection weight"));
    }
    let Some(on_gpu) = points.on_gpu() else {
        loops::update(&mut points.on_host().write(), |_, point| point[3] = weight);
        return Ok(());
    };
    let params = |first, end| SelectParams { first, end, weight };
    submit(on_gpu, "mesh/points/select", points.len(), params, false).map(drop)
}

fn narrow(matrix: &Matrix) -> Result<[[f32; 4]; 4]> {
    let rows = matrix.map(|row| row.map(|entry| entry as f32));
    let is_finite = rows.as_flattened().iter().all(|entry| entry.is_finite());
    if is_finite { Ok(rows) } else { Err(Error::NotFinite("matrix")) }
}

/// Transforms the first `count` points. The CPU back end is done when it returns, and gives `None`.
fn start_transform(
    points: &Buffer<Point>,
    rows: &[[f32; 4]; 4],
    count: usize,
    timed: bool,
) -> Result<Option<Submission>> {
    let Some(on_gpu) = points.on_gpu() else {
        loops::update(&mut points.on_host().write()[..count], |_, point| {
            let [x, y, z, weight] = *point;
            let image = rows.map(|row| row[0] * x + row[1] * y + row[2] * z + row[3]);
            for axis in 0..3 {
                point[axis] = (1.0 - weight) * point[axis] + weight * (image[axis] / image[3]);
            }
        });
        return Ok(None);
    };
    let params = |first, end| TransformParams { first, end, padding: [0; 2], transposed: *rows };
    submit(on_gpu, "mesh/points/transform", count, params, timed).map(Some)
}

/// Runs a kernel over the first `count` points, a binding's worth at a time.
fn submit<P: Pod>(
    (gpu, memory): (&Gpu, &Memory),
    path: &'static str,
    count: usize,
    params: impl Fn(u32, u32) -> P,
    timed: bool,
) -> Result<Submission> {
    const POINTS_PER_THREAD: u32 = 4;
    const THREADS: u32 = 256;
    const POINT: u64 = size_of::<Point>() as u64;
    let window = gpu.limits().binding_bytes.min(u32::MAX.into()) / 256 * 256;
    let (kernel, bytes, mut recorder) =
        (Kernel::new(path), count as u64 * POINT, gpu.record().timed(timed));
    for start in (0..bytes).step_by(window as usize) {
        let end = bytes.min(start + window);
        let resources = [("points", Resource::Memory(memory, start..end))];
        let count = ((end - start) / POINT) as u32;
        let threads = count.div_ceil(POINTS_PER_THREAD).next_multiple_of(THREADS);
        launch_over(&mut recorder, (&kernel, &resources), threads, |first, _| {
            params(first, count)
        })?;
    }
    recorder.submit()
}

#[test]
fn params_match_the_shaders() {
    use crate::device::shader_checks::assert_layout;
    assert_layout!("mesh/points/transform", TransformParams { first, end, padding, transposed });
    assert_layout!("mesh/points/select", SelectParams { first, end, weight });
}
