//! Moving and selecting points.

use super::args::{Extensible, StructOut, array, array_mut, read_struct};
use super::buffer::WrBuffer;
use super::device::{WrDevice, device_of};
use super::handle::{Mut, read};
use super::status::{Result, WrStatus, call};
use super::workspace::{WrWorkspace, run};
use crate::Buffer;
use crate::mesh::Point;
use crate::mesh::points::{self, Matrix};

#[derive(Clone, Copy)]
#[repr(C)]
pub struct WrHostTransformOptions {
    struct_size: usize,
    /// Keeps four chunks in flight, so that transfers overlap the work. Each phase's time is then
    /// the sum over all chunks.
    chunked: bool,
}

// SAFETY: Zero is false.
unsafe impl Extensible for WrHostTransformOptions {}

/// Where the time of a transform from the host went, in seconds.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct WrPhaseTimes {
    struct_size: usize,
    upload: f64,
    kernel: f64,
    download: f64,
    total: f64,
}

// SAFETY: It holds only numbers.
unsafe impl Extensible for WrPhaseTimes {}

/// # Safety
///
/// Unless it is null, `matrix` must point to 16 numbers.
unsafe fn rows(matrix: *const f64) -> Result<Matrix> {
    // SAFETY: Four rows lie as 16 numbers do, and the caller vouches for those.
    Ok(unsafe { array(matrix.cast::<Matrix>(), 1, "matrix") }?[0])
}

fn change_points(
    workspace: Option<&WrWorkspace>,
    points: Option<&WrBuffer>,
    change: impl FnOnce(&Buffer<Point>) -> crate::Result<()>,
) -> Result {
    run(workspace, |tools| {
        let points = read(points)?;
        let points = points.of::<Point>()?;
        tools.device.check_owns("buffer", points.device())?;
        Ok(change(points)?)
    })
}

/// Moves each point p of weight s to (1 - s) p + s q, where q is its image under the matrix after
/// the perspective division. `points` is of `WR_TYPE_F32X4`, and `matrix` is 16 numbers, row by row.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wr_points_transform(
    workspace: Mut<'_, WrWorkspace>,
    points: Mut<'_, WrBuffer>,
    matrix: *const f64,
) -> WrStatus {
    call(|| {
        // SAFETY: The caller lends 16 numbers.
        let matrix = unsafe { rows(matrix) }?;
        change_points(workspace, points, |points| points::transform(points, &matrix))
    })
}

/// Sets every point's weight.
#[unsafe(no_mangle)]
pub extern "C" fn wr_points_set_selection(
    workspace: Mut<'_, WrWorkspace>,
    points: Mut<'_, WrBuffer>,
    weight: f32,
) -> WrStatus {
    call(|| change_points(workspace, points, |points| points::set_selection(points, weight)))
}

/// Like `wr_points_transform` for `count` points on the host, each with x, y and z in `positions`
/// and a weight in `weights`. It computes in `float`. `times` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wr_points_transform_host(
    device: Option<&WrDevice>,
    positions: *mut f64,
    weights: *const f64,
    count: usize,
    matrix: *const f64,
    options: *const WrHostTransformOptions,
    times: *mut WrPhaseTimes,
) -> WrStatus {
    call(|| {
        // SAFETY: The caller lends 16 numbers, and structs of the sizes that they state.
        let (matrix, options, out) =
            unsafe { (rows(matrix)?, read_struct(options)?, StructOut::optional(times)?) };
        // SAFETY: The caller lends `count` positions and `count` weights, which do not overlap.
        let (positions, weights) = unsafe {
            (array_mut(positions.cast(), count, "positions")?, array(weights, count, "weights")?)
        };
        let transform =
            if options.chunked { points::transform_host_chunked } else { points::transform_host };
        let times = transform(&device_of(device)?, positions, weights, &matrix)?;
        if let Some(out) = out {
            out.write(WrPhaseTimes {
                struct_size: 0,
                upload: times.upload.as_secs_f64(),
                kernel: times.kernel.as_secs_f64(),
                download: times.download.as_secs_f64(),
                total: times.total.as_secs_f64(),
            });
        }
        Ok(())
    })
}
