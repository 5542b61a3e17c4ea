//! Moving a model by a matrix.

use std::array::from_fn;

use super::Model;
use super::normals::{Normal, unit};
use super::precision::{self, DOUBLE_DIGITS, Precision, choose_origin};
use crate::mesh::points::{self, Matrix};
use crate::mesh::{Mesh, MeshError};
use crate::{Buffer, Error, Result, loops};

impl Model {
    /// Moves every point to its image under `matrix`, and gives it weight 1. Normals follow. If the
    /// matrix [mirrors](points::mirrors), the faces are reversed, so that a solid stays outside out.
    ///
    /// The device computes in `f32`. Where the points have more digits than that, or land far from
    /// zero, the host moves them in `f64` instead. A point that lands at infinity is an error.
    pub fn transform(mut self, matrix: &Matrix) -> Result<Self> {
        if !matrix.as_flattened().iter().all(|entry| entry.is_finite()) {
            return Err(Error::NotFinite("matrix"));
        }
        let (old, before) = (self.mesh.points.read()?, std::mem::take(&mut self.details.precision));
        let position = |point| before.position(&old, point);
        let image = |point| image(matrix, position(point));
        let is_lost = |point| !image(point).iter().all(|&x| (x as f32).is_finite());
        if let Some(point) = loops::position(old.len(), is_lost) {
            return Err(MeshError::SentToInfinity { point }.into());
        }

        let normals = &mut self.details.normals;
        let turn = |point, normal: &mut Normal| *normal = turned(matrix, position(point), *normal);
        loops::update(&mut normals.points, turn);
        if !normals.corners.is_empty() {
            let starts = self.mesh.edge_points.read()?;
            loops::update(&mut normals.corners, |edge, normal| turn(starts[edge] as usize, normal));
        }

        let device = self.mesh.device();
        let lands_far = choose_origin(old.len(), image).0 != [0.0; 3];
        let (precision, points) = if lands_far || before.needs_doubles(&old) {
            let exact = loops::tabulate(old.len(), |point| {
                // The digits of an `f32` are those that it prints.
                let printed = |x: precision::Coordinate| x.to_string().parse().unwrap_or(x.value());
                rounded_image(matrix, before.coordinates(&old, point).map(printed))
            });
            let (precision, points) = Precision::split(exact, false);
            (precision, Buffer::from_slice(device, &points)?)
        } else {
            let absolute = loops::tabulate(old.len(), |point| {
                let [x, y, z] = position(point).map(|x| x as f32);
                [x, y, z, 1.0]
            });
            let points = Buffer::from_slice(device, &absolute)?;
            points::transform(&points, matrix)?;
            (Precision::default(), points)
        };
        self.details.precision = precision.after(&before);
        let moved = Self { mesh: Mesh { points, ..self.mesh }, ..self };
        if points::mirrors(matrix) { moved.reverse_faces() } else { Ok(moved) }
    }
}

fn homogeneous(matrix: &Matrix, [x, y, z]: [f64; 3]) -> [f64; 4] {
    matrix.map(|row| row[0] * x + row[1] * y + row[2] * z + row[3])
}

fn image(matrix: &Matrix, position: [f64; 3]) -> [f64; 3] {
    let [x, y, z, w] = homogeneous(matrix, position);
    [x / w, y / w, z / w]
}

/// The image without the digits that rounding made up, so that 5400000.1 less 5400000 is 0.1.
fn rounded_image(matrix: &Matrix, position: [f64; 3]) -> [f64; 3] {
    let image = homogeneous(matrix, position);
    let terms = homogeneous(&matrix.map(|row| row.map(f64::abs)), position.map(f64::abs));
    from_fn(|axis| {
        let decimals = precision::decimals(terms[axis] / image[3].abs(), DOUBLE_DIGITS - 1);
        precision::round(image[axis] / image[3], decimals)
    })
}

/// The normal at the image of `position`, on the side from which the moved faces run anticlockwise.
/// That is `normal` times the cofactors of the map's Jacobian.
fn turned(matrix: &Matrix, position: [f64; 3], normal: Normal) -> Normal {
    let image = image(matrix, position);
    // The common divisor is left out, as the cofactors have its square.
    let jacobian = |row: usize, column: usize| {
        matrix[row % 3][column % 3] - image[row % 3] * matrix[3][column % 3]
    };
    let cofactor = |row, column| {
        jacobian(row + 1, column + 1) * jacobian(row + 2, column + 2)
            - jacobian(row + 1, column + 2) * jacobian(row + 2, column + 1)
    };
    unit(from_fn(|row| {
        (0..3).map(|column| cofactor(row, column) * f64::from(normal[column])).sum()
    }))
}
