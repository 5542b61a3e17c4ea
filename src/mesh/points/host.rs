//! Transforming points that live on the host.

use std::time::{Duration, Instant};

use rayon::prelude::*;

use super::{Matrix, narrow, start_transform};
use crate::device::seam::Submission;
use crate::mesh::{MeshError, Point};
use crate::{Buffer, Device, Error, Result, Staging};

/// The chunks in flight at once.
const LANES: usize = 4;
/// The most points in a chunk, which bounds the pinned memory.
const MAX_CHUNK: usize = 1 << 18;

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
    let (start, mut times) = (Instant::now(), PhaseTimes::default());
    let rows = check(positions, weights, matrix)?;
    let buffer = Buffer::zeroed(device, positions.len())?;
    let mut staging = Staging::new(device, positions.len().min(MAX_CHUNK))?;
    let offsets = || (0..).step_by(MAX_CHUNK);
    timed(&mut times.upload, || {
        let mut points = Vec::new();
        for (positions, offset) in positions.chunks(MAX_CHUNK).zip(offsets()) {
            rounded(positions, &weights[offset..]).collect_into_vec(&mut points);
            staging.upload(&buffer, offset, &points)?;
        }
        device.synchronize()
    })?;
    times.kernel = Transform::start(&buffer, &rows, buffer.len())?.finish()?;
    timed(&mut times.download, || {
        positions.chunks_mut(MAX_CHUNK).zip(offsets()).try_for_each(|(positions, offset)| {
            staging.download(&buffer, offset..offset + positions.len())?;
            staging.downloaded().map(|points| widen(points, positions))
        })
    })?;
    Ok(PhaseTimes { total: start.elapsed(), ..times })
}

/// Gives the results of [`transform_host`] through four chunks in flight: the host converts one
/// while the device moves and transforms the others. Its memory does not grow with the input.
///
/// The upload and download times count only what the host spent on them, working or waiting. If
/// the device fails midway, some positions are already transformed.
pub fn transform_host_chunked(
    device: &Device,
    positions: &mut [[f64; 3]],
    weights: &[f64],
    matrix: &Matrix,
) -> Result<PhaseTimes> {
    let (start, mut times) = (Instant::now(), PhaseTimes::default());
    let rows = check(positions, weights, matrix)?;
    let chunk = positions.len().div_ceil(LANES).clamp(1, MAX_CHUNK);
    let mut lanes = (0..LANES).map(|_| Lane::new(device, chunk)).collect::<Result<Vec<_>>>()?;
    let mut points = Vec::new();
    for (index, chunk) in positions.chunks_mut(chunk).zip(weights.chunks(chunk)).enumerate() {
        let (lane, (positions, weights)) = (&mut lanes[index % LANES], chunk);
        lane.drain(&mut times)?;
        timed(&mut times.upload, || {
            rounded(positions, weights).collect_into_vec(&mut points);
            lane.staging.upload(&lane.buffer, 0, &points)
        })?;
        let transform = Transform::start(&lane.buffer, &rows, points.len())?;
        timed(&mut times.download, || lane.staging.download(&lane.buffer, 0..points.len()))?;
        lane.in_flight = Some((transform, positions));
    }
    lanes.iter_mut().try_for_each(|lane| lane.drain(&mut times))?;
    Ok(PhaseTimes { total: start.elapsed(), ..times })
}

/// The memory that one chunk after another passes through.
struct Lane<'a> {
    buffer: Buffer<Point>,
    staging: Staging<Point>,
    in_flight: Option<(Transform, &'a mut [[f64; 3]])>,
}

impl Lane<'_> {
    fn new(device: &Device, len: usize) -> Result<Self> {
        let (buffer, staging) = (Buffer::zeroed(device, len)?, Staging::new(device, len)?);
        Ok(Self { buffer, staging, in_flight: None })
    }

    /// Brings the chunk in flight home.
    fn drain(&mut self, times: &mut PhaseTimes) -> Result<()> {
        let Some((transform, positions)) = self.in_flight.take() else { return Ok(()) };
        times.kernel += transform.finish()?;
        timed(&mut times.download, || self.staging.downloaded().map(|from| widen(from, positions)))
    }
}

/// A transform in flight, and the time that the host has spent on it.
struct Transform(Option<Box<dyn Submission>>, Duration);

impl Transform {
    fn start(points: &Buffer<Point>, rows: &[[f32; 4]; 4], count: usize) -> Result<Self> {
        let start = Instant::now();
        Ok(Self(start_transform(points, rows, count, true)?, start.elapsed()))
    }

    fn finish(self) -> Result<Duration> {
        let Self(submission, mut spent) = self;
        let report = timed(&mut spent, || submission.map(|work| work.wait()).transpose())?;
        Ok(report.and_then(|report| report.span).unwrap_or(spent))
    }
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
    match rounded(positions, weights).position_first(|point| !point.iter().all(|x| x.is_finite())) {
        Some(index) => Err(MeshError::NotFinite { element: "point", index }.into()),
        None => narrow(matrix),
    }
}

fn rounded(positions: &[[f64; 3]], weights: &[f64]) -> impl IndexedParallelIterator<Item = Point> {
    let points = positions.par_iter().zip(weights).with_min_len(1 << 14);
    points.map(|(&[x, y, z], &weight)| [x, y, z, weight].map(|value| value as f32))
}

fn widen(points: &[Point], positions: &mut [[f64; 3]]) {
    (positions.par_iter_mut().zip(points).with_min_len(1 << 14))
        .for_each(|(position, &[x, y, z, _])| *position = [x, y, z].map(f64::from));
}
