//! Where a 3D chart is seen from, and where its box then lies.

use kurbo::{Point, Rect};

use super::ChartError;

/// The view of a 3D chart. It is parallel, so lengths can be compared across the box, and z is up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    azimuth: f64,
    elevation: f64,
    zoom: f64,
}

impl Camera {
    /// From an azimuth of -60° and an elevation of 30°, as in matplotlib, with the whole box in view.
    pub fn new() -> Self {
        Self { azimuth: -60.0, elevation: 30.0, zoom: 1.0 }
    }

    /// Its angle about z in degrees, from the x axis towards the y axis.
    #[must_use]
    pub fn with_azimuth(self, azimuth: f64) -> Self {
        Self { azimuth, ..self }
    }

    /// Its angle above the plane of x and y, from -90 to 90 degrees.
    #[must_use]
    pub fn with_elevation(self, elevation: f64) -> Self {
        Self { elevation, ..self }
    }

    /// How many times the box is enlarged about its middle, from 0.1 to 100.
    #[must_use]
    pub fn with_zoom(self, zoom: f64) -> Self {
        Self { zoom, ..self }
    }

    /// Its azimuth, in degrees.
    pub fn azimuth(&self) -> f64 {
        self.azimuth
    }

    /// Its elevation, in degrees.
    pub fn elevation(&self) -> f64 {
        self.elevation
    }

    /// Its zoom.
    pub fn zoom(&self) -> f64 {
        self.zoom
    }

    pub(super) fn check(&self) -> Result<(), ChartError> {
        ChartError::check(self.azimuth.is_finite(), "azimuth", "finite")?;
        ChartError::check((-90.0..=90.0).contains(&self.elevation), "elevation", "from -90 to 90")?;
        ChartError::check((0.1..=100.0).contains(&self.zoom), "zoom", "from 0.1 to 100")
    }
}

impl Default for Camera {
    fn default() -> Self {
        Self::new()
    }
}

/// From a box that spans -0.5 to 0.5 along each axis to x, y and nearness in a picture.
#[derive(Clone, Copy, Debug)]
pub struct Projection {
    /// The rows of the matrix, and of its inverse.
    pub to_picture: [[f64; 4]; 3],
    pub to_box: [[f64; 4]; 3],
    /// How long each side of the box looks, where the longest is 1.
    pub sides: [f64; 3],
    /// Unit vectors.
    pub to_viewer: [f64; 3],
    pub light: [f64; 3],
    /// The pixels to a unit of `sides`.
    scale: f64,
}

/// Nearness runs from 0 to 1 over so many units, which hold the box and what sticks out of it.
const DEPTH: f64 = 4.0;

impl Projection {
    /// Without zoom the box just fits in `room`.
    pub fn new(camera: Camera, sides: [f64; 3], room: Rect) -> Self {
        let [(sine, cosine), (rise, level)] =
            [camera.azimuth, camera.elevation].map(|it| it.to_radians().sin_cos());
        let (right, down) = ([-sine, cosine, 0.0], [rise * cosine, rise * sine, -level]);
        let to_viewer = [level * cosine, level * sine, rise];
        let extent = |way: [f64; 3]| dot(way.map(f64::abs), sides);
        let scale = camera.zoom * (room.width() / extent(right)).min(room.height() / extent(down));

        let rows = [
            (right, scale, room.center().x),
            (down, scale, room.center().y),
            (to_viewer, 1.0 / DEPTH, 0.5),
        ];
        let to_picture = rows.map(|(way, gain, middle)| {
            [0, 1, 2, 3].map(|at| if at < 3 { gain * way[at] * sides[at] } else { middle })
        });
        let to_box = [0, 1, 2].map(|axis| {
            let [x, y, z] = rows.map(|(way, gain, _)| way[axis] / gain / sides[axis]);
            [x, y, z, -dot([x, y, z], rows.map(|row| row.2))]
        });
        // The lamp is over the viewer's left shoulder.
        let light =
            [0, 1, 2].map(|axis| -0.36 * right[axis] - 0.8 * down[axis] + 0.48 * to_viewer[axis]);
        Self { to_picture, to_box, sides, to_viewer, light, scale }
    }

    pub fn apply(&self, point: [f64; 3]) -> [f64; 3] {
        self.to_picture.map(|[x, y, z, shift]| dot([x, y, z], point) + shift)
    }

    pub fn place(&self, point: [f64; 3]) -> Point {
        let [x, y, _] = self.apply(point);
        Point::new(x, y)
    }

    /// The shortest side of the box, in the picture's units.
    pub fn least_side(&self) -> f64 {
        self.scale * self.sides.into_iter().fold(1.0, f64::min)
    }

    /// What one of the picture's units towards the viewer adds to nearness.
    pub fn nearness_of_a_sample(&self) -> f64 {
        1.0 / (DEPTH * self.scale)
    }
}

pub fn dot(a: [f64; 3], b: [f64; 3]) -> f64 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}
