//! Transforming points that live on the host.

use std::panic::resume_unwind;
use std::thread;
use std::time::Duration;

use web_time::Instant;

use super::{Matrix, narrow, start_transform};
use crate::mesh::{MeshError, Point};
use crate::{Buffer, Device, Error, Result, Staging, loops};

/// The chunks in flight at once.
const LANES: usize = 4;
/// The most points in one transfer, which bounds the pinned memory.
const STAGED: usize = 1 << 18;

/// Where the time of a transform from the host went.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct PhaseTimes {
    /// Rounding the points to `f32` and sending them.
    pub upload: Duration,
    /// Transforming them: by the GPU's timestamps where it has them, else by the host's clock.
    pub kernel: Duration,
    /// Fetching the points and widening them.
    pub download: Duration,
    /// The whole call, with its checks and allocations.
    pub total: Duration,
}

/// Like [`transform`](super::transform) for host arrays, with a weight for each position. It
/// uploads all of them, transforms them and downloads them, each phase after the one before.
///
/// The positions come back with the precision of `f32`, whatever their weight.
pub fn transform_host(
    device: &Device,
    positions: &mut [[f64; 3]],
    weights: &[f64],
    matrix: &Matrix,
) -> Result<PhaseTimes> {
    let start = Instant::now();
    let rows = check(positions, weights, matrix)?;
    let times = transform_in_chunks(device, positions.len(), positions, weights, &rows)?;
    Ok(PhaseTimes { total: start.elapsed(), ..times })
}

/// Gives the results of [`transform_host`] with four chunks in flight, each on its own thread, so
/// that the transfers of one overlap the transform of another. Its memory does not grow with the
/// input.
///
/// Each phase's time is the sum over all chunks, so together they exceed the total. If the device
/// fails midway, some positions are already transformed.
pub fn transform_host_chunked(
    device: &Device,
    positions: &mut [[f64; 3]],
    weights: &[f64],
    matrix: &Matrix,
) -> Result<PhaseTimes> {
    if cfg!(target_arch = "wasm32") {
        // There are no threads to overlap on.
        return transform_host(device, positions, weights, matrix);
    }
    let (start, mut times) = (Instant::now(), PhaseTimes::default());
    let rows = &check(positions, weights, matrix)?;
    let share = positions.len().div_ceil(LANES).max(1);
    thread::scope(|scope| {
        let spawn = |(positions, weights)| {
            scope.spawn(move || {
                transform_in_chunks(device, share.min(STAGED), positions, weights, rows)
            })
        };
        let lanes: Vec<_> =
            positions.chunks_mut(share).zip(weights.chunks(share)).map(spawn).collect();
        // All have exited before an error lets the caller close the device.
        let lanes: Vec<_> = lanes.into_iter().map(|lane| lane.join()).collect();
        for lane in lanes {
            let lane = lane.unwrap_or_else(|panic| resume_unwind(panic))?;
            times.upload += lane.upload;
            times.kernel += lane.kernel;
            times.download += lane.download;
        }
        Ok(PhaseTimes { total: start.elapsed(), ..times })
    })
}

/// Takes `chunk` points at a time through the three phases.
fn transform_in_chunks(
    device: &Device,
    chunk: usize,
    positions: &mut [[f64; 3]],
    weights: &[f64],
    rows: &[[f32; 4]; 4],
) -> Result<PhaseTimes> {
    let chunk = chunk.max(1);
    let (buffer, mut staging) =
        (Buffer::zeroed(device, chunk)?, Staging::new(device, chunk.min(STAGED))?);
    let (mut times, mut points) = (PhaseTimes::default(), Vec::new());
    let offsets = || (0..).step_by(STAGED);
    for (positions, weights) in positions.chunks_mut(chunk).zip(weights.chunks(chunk)) {
        timed(&mut times.upload, || {
            for (positions, offset) in positions.chunks(STAGED).zip(offsets()) {
                points.resize(positions.len(), [0.0; 4]);
                loops::update(&mut points, |at, point| {
                    *point = rounded(positions[at], weights[offset + at])
                });
                staging.upload(&buffer, offset, &points)?;
            }
            device.synchronize()
        })?;

        let start = Instant::now();
        let submission = start_transform(&buffer, rows, positions.len(), true)?;
        let report = submission.map(|submission| submission.wait()).transpose()?;
        times.kernel += report.and_then(|report| report.span).unwrap_or_else(|| start.elapsed());

        timed(&mut times.download, || {
            positions.chunks_mut(STAGED).zip(offsets()).try_for_each(|(positions, offset)| {
                staging.download(&buffer, offset..offset + positions.len())?;
                staging.downloaded().map(|points| widen(points, positions))
            })
        })?;
    }
    Ok(times)
}

fn timed<T>(total: &mut Duration, work: impl FnOnce() -> T) -> T {
    let start = Instant::now();
    let result = work();
    *total += start.elapsed();
    result
}

/// The rounded matrix, if it and all the points are finite as `f32`.
fn check(positions: &[[f64; 3]], weights: &[f64], matrix: &Matrix) -> Result<[[f32; 4]; 4]> {
    let (expected, found) = (positions.len(), weights.len());
    if found != expected {
        return Err(Error::LengthMismatch { what: "weights", expected, found });
    }
    let is_finite = |at: usize| rounded(positions[at], weights[at]).iter().all(|x| x.is_finite());
    match loops::position(positions.len(), |at| !is_finite(at)) {
        Some(index) => Err(MeshError::NotFinite { element: "point", index }.into()),
        None => narrow(matrix),
    }
}

fn rounded([x, y, z]: [f64; 3], weight: f64) -> Point {
    [x, y, z, weight].map(|value| value as f32)
}

fn widen(points: &[Point], positions: &mut [[f64; 3]]) {
    let len = positions.len().min(points.len());
    loops::update(&mut positions[..len], |at, position| {
        let [x, y, z, _] = points[at];
        *position = [x, y, z].map(f64::from);
    });
}
