//! Coordinates with more digits than a device's `f32` holds.
//!
//! The device works on offsets from an origin. The host keeps the coordinates as they were read,
//! and gives one back for as long as its offset is unchanged.

use std::array::from_fn;
use std::fmt;
use std::sync::Arc;

use crate::loops;
use crate::mesh::{MeshData, Point};

/// How many points the origin is chosen from.
const SAMPLE: usize = 1024;
/// A mesh that lies this many times its size from zero would lose four bits there.
const FAR: f64 = 16.0;
/// Rounding shows in an edge if it moves an end by this share of its length.
const VISIBLE_SHARE: f64 = 0.01;
/// The decimal digits that an `f32` and an `f64` can be trusted with after a few operations.
pub const SINGLE_DIGITS: i32 = 7;
pub const DOUBLE_DIGITS: i32 = 15;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Precision {
    pub origin: [f64; 3],
    /// The size of the bulk of the mesh, if it has an origin.
    spread: f64,
    /// The first points, as they were read. There are none if their offsets say it all.
    exact: Arc<Vec<[f64; 3]>>,
    /// Whether they were read as binary `f32`.
    is_single: bool,
    /// Whether rounding shows even in the offsets.
    is_coarse: bool,
    /// Whether points were computed from such offsets.
    pub is_blurred: bool,
}

/// A coordinate to be written, which prints with the digits that it has.
#[derive(Clone, Copy)]
pub enum Coordinate {
    Single(f32),
    Double(f64),
}

impl Precision {
    /// Chooses an origin for the finite `exact` positions, and gives their offsets as points.
    pub fn split(exact: Vec<[f64; 3]>, is_single: bool) -> (Self, Vec<Point>) {
        let (origin, spread) = choose_origin(exact.len(), |point| exact[point]);
        let points = loops::tabulate(exact.len(), |point| {
            let [x, y, z] = from_fn(|axis| offset(exact[point][axis], origin[axis]));
            [x, y, z, 1.0]
        });
        if is_single && origin == [0.0; 3] {
            return (Self::default(), points);
        }
        (Self { origin, spread, exact: exact.into(), is_single, ..Self::default() }, points)
    }

    pub fn coordinates(&self, points: &[Point], point: usize) -> [Coordinate; 3] {
        from_fn(|axis| {
            let (origin, found) = (self.origin[axis], points[point][axis]);
            match self.exact.get(point).map(|exact| exact[axis]) {
                Some(exact) if offset(exact, origin) == found && self.is_single => {
                    Coordinate::Single(exact as f32)
                }
                Some(exact) if offset(exact, origin) == found => Coordinate::Double(exact),
                _ if origin == 0.0 => Coordinate::Single(found),
                _ => {
                    let size = self.spread.max(found.abs().into());
                    let most = decimals(origin.abs() + size, DOUBLE_DIGITS);
                    let decimals = decimals(size, SINGLE_DIGITS).min(most);
                    Coordinate::Double(round(origin + f64::from(found), decimals))
                }
            }
        })
    }

    pub fn position(&self, points: &[Point], point: usize) -> [f64; 3] {
        self.coordinates(points, point).map(Coordinate::value)
    }

    /// Whether `f32` would change a digit of one of `points`.
    pub fn needs_doubles(&self, points: &[Point]) -> bool {
        let needs = |point| !self.coordinates(points, point).into_iter().all(Coordinate::is_single);
        (!self.exact.is_empty() || self.origin != [0.0; 3])
            && loops::position(points.len(), needs).is_some()
    }

    /// Finds out whether operations on `mesh` would blur it.
    pub fn assess(&mut self, mesh: &MeshData) {
        self.is_coarse = self.rounding_shows(mesh, self.origin);
    }

    pub fn note_computed(&mut self) {
        self.is_blurred |= self.is_coarse;
    }

    /// Whether `f32` offsets from `origin` would deform over one in a hundred edges of `mesh`. In a
    /// point cloud, neighbours in the file stand in for edges.
    pub fn rounding_shows(&self, mesh: &MeshData, origin: [f64; 3]) -> bool {
        if self.exact.is_empty() && self.origin == origin {
            return false;
        }
        let MeshData { points, edge_points, clockwise_edges, .. } = mesh;
        let edges = match edge_points.len() {
            0 => points.len().saturating_sub(1),
            half_edges => half_edges,
        };
        let step = edges.div_ceil(16 * SAMPLE).max(1);
        let is_deformed = |&edge: &usize| {
            let ends = match clockwise_edges.get(edge) {
                Some(&next) => [edge, next as usize].map(|edge| edge_points[edge] as usize),
                None => [edge, edge + 1],
            };
            let [start, end] = ends.map(|point| self.position(points, point));
            let rounded = |at: [f64; 3], axis: usize| f64::from(offset(at[axis], origin[axis]));
            let exact = |axis: usize| end[axis] - start[axis];
            let error = |axis| rounded(end, axis) - rounded(start, axis) - exact(axis);
            largest(from_fn(error)) > VISIBLE_SHARE * largest(from_fn(exact))
        };
        100 * step * (0..edges).step_by(step).filter(is_deformed).count() > edges
    }

    /// Keeps what is known of `earlier` points, from which these were made.
    pub fn after(self, earlier: &Self) -> Self {
        Self { is_coarse: earlier.is_coarse, is_blurred: earlier.is_blurred, ..self }
    }
}

impl Coordinate {
    pub fn value(self) -> f64 {
        match self {
            Self::Single(value) => value.into(),
            Self::Double(value) => value,
        }
    }

    /// Whether an `f32` has its value, or prints as it does.
    fn is_single(self) -> bool {
        let (value, narrow) = (self.value(), self.value() as f32);
        f64::from(narrow) == value || narrow.to_string().parse() == Ok(value)
    }
}

impl fmt::Display for Coordinate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Single(value) => value.fmt(f),
            Self::Double(value) => value.fmt(f),
        }
    }
}

/// An origin for `count` points, and the size of their bulk. The median keeps a few stray points
/// from spoiling it for the rest.
pub fn choose_origin(count: usize, position: impl Fn(usize) -> [f64; 3]) -> ([f64; 3], f64) {
    let sample: Vec<_> = (0..count).step_by(count.div_ceil(SAMPLE).max(1)).map(position).collect();
    let Some(last) = sample.len().checked_sub(1) else { return Default::default() };
    let ranks: [_; 3] = from_fn(|axis| {
        let mut values: Vec<_> = sample.iter().map(|position| position[axis]).collect();
        values.sort_unstable_by(f64::total_cmp);
        [last / 10, last / 2, last - last / 10].map(|rank| values[rank])
    });
    let spread = largest(ranks.map(|[low, _, high]| high - low));
    // A multiple of a power of two leaves the offsets of `f32` coordinates exact.
    let step = spread.log2().floor().exp2();
    let origin =
        ranks.map(|[_, median, _]| match step.is_normal() && median.abs() > FAR * spread {
            true => (median / step).round() * step,
            false => 0.0,
        });
    (origin, if origin == [0.0; 3] { 0.0 } else { spread })
}

fn offset(coordinate: f64, origin: f64) -> f32 {
    (coordinate - origin) as f32
}

fn largest(parts: [f64; 3]) -> f64 {
    parts.into_iter().map(f64::abs).fold(0.0, f64::max)
}

/// How many places after the point give a number of this `size` so many `digits`.
pub fn decimals(size: f64, digits: i32) -> i32 {
    (digits - 1).saturating_sub(size.log10().floor() as i32)
}

/// The `f64` nearest to `value` cut to `decimals` places. Only powers of ten up to 10²² are exact.
pub fn round(value: f64, decimals: i32) -> f64 {
    if !(0..=22).contains(&decimals) {
        return value;
    }
    let scale = 10_i128.pow(decimals as u32) as f64;
    (value * scale).round() / scale + 0.0
}
