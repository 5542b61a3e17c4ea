//! Describing a flat grid of quads.

use super::limits::Size;
use super::{MeshError, Point};
use crate::{Device, Error, Result};

/// A flat grid of quads around the origin, for [`Mesh::grid`](super::Mesh::grid).
///
/// Points and faces are numbered row by row. The default has 5 rows and 5 columns.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Grid {
    rows: u32,
    columns: u32,
    width: f64,
    height: f64,
    orientation: Orientation,
}

/// The axis that a grid stands across. Its sign mirrors the columns.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Orientation {
    /// Columns advance along −y, and rows along −z.
    PositiveX,
    /// Columns advance along +y, and rows along −z.
    NegativeX,
    /// Columns advance along +x, and rows along −z.
    PositiveY,
    /// Columns advance along −x, and rows along −z.
    NegativeY,
    /// Columns advance along −x, and rows along −y.
    #[default]
    PositiveZ,
    /// Columns advance along +x, and rows along −y.
    NegativeZ,
}

/// A grid's point is the sum of its row's offset and its column's.
pub struct Offsets {
    pub rows: Vec<Point>,
    pub columns: Vec<Point>,
}

impl Grid {
    /// A grid of `rows` by `columns` faces that measures 10 by 10 and faces +z.
    pub fn new(rows: u32, columns: u32) -> Self {
        Self { rows, columns, width: 10.0, height: 10.0, orientation: Orientation::default() }
    }

    /// Sets the extent across the columns, and that across the rows.
    #[must_use]
    pub fn with_size(self, width: f64, height: f64) -> Self {
        Self { width, height, ..self }
    }

    /// Sets the axis that the grid stands across.
    #[must_use]
    pub fn with_orientation(self, orientation: Orientation) -> Self {
        Self { orientation, ..self }
    }

    /// The offsets of a grid that is valid and that `device` has room for.
    pub(super) fn offsets(&self, device: &Device) -> Result<Offsets> {
        let [rows, columns] = [self.rows, self.columns].map(u64::from);
        if rows == 0 || columns == 0 {
            return Err(MeshError::ZeroCount("rows and of columns in a grid").into());
        }
        if !((self.width as f32).is_finite() && (self.height as f32).is_finite()) {
            return Err(Error::NotFinite("grid's size"));
        }
        let points = (rows + 1).saturating_mul(columns + 1);
        let half_edges = (rows * columns).saturating_mul(4);
        Size { points, half_edges, has_texcoords: false }.check(device)?;

        let (across, sign, down) = match self.orientation {
            Orientation::PositiveX => (1, -1.0, 2),
            Orientation::NegativeX => (1, 1.0, 2),
            Orientation::PositiveY => (0, 1.0, 2),
            Orientation::NegativeY => (0, -1.0, 2),
            Orientation::PositiveZ => (0, -1.0, 1),
            Orientation::NegativeZ => (0, 1.0, 1),
        };
        Ok(Offsets {
            rows: steps(self.rows, down, -self.height),
            columns: steps(self.columns, across, sign * self.width),
        })
    }
}

impl Default for Grid {
    fn default() -> Self {
        Self::new(5, 5)
    }
}

/// The ends of `count` equal steps along `axis`, which cover `extent` around zero.
fn steps(count: u32, axis: usize, extent: f64) -> Vec<Point> {
    let offset = |step| {
        let mut offset = [0.0; 4];
        offset[axis] = ((f64::from(step) / f64::from(count) - 0.5) * extent) as f32;
        offset
    };
    (0..=count).map(offset).collect()
}
