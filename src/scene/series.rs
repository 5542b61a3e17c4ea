//! Points that live on the device.

use crate::{Buffer, Error, Result};

/// Positions in a device buffer, with optional sizes and colours, for instances and polylines.
///
/// The buffers are read anew for every frame and never visit the host. A point is skipped if its
/// position or size is NaN or infinite, or if its size is not above zero.
///
/// ```
/// use windrule::kurbo::Circle;
/// use windrule::peniko::Color;
/// use windrule::{Buffer, Device, Scene, Series};
///
/// let device = Device::auto()?;
/// let series = Series::new(&Buffer::from_slice(&device, &[[20.0, 20.0], [50.0, 30.0]])?)
///     .with_sizes(&Buffer::from_slice(&device, &[10.0, 24.0])?)?
///     .with_colors(&Buffer::from_slice(&device, &[[255, 0, 0, 255], [0, 0, 255, 128]])?)?;
/// Scene::new().fill_instances(&Circle::new((0.0, 0.0), 0.5), &series, Color::WHITE);
/// # Ok::<(), windrule::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Series {
    pub(crate) positions: Buffer<[f32; 2]>,
    pub(crate) sizes: Option<Buffer<f32>>,
    pub(crate) colors: Option<Buffer<[u8; 4]>>,
    /// Where each instance's x axis goes. Its y axis is square to that, and as long as its size.
    /// It holds for views that neither stretch nor mirror.
    pub(crate) axes: Option<Buffer<[f32; 2]>>,
}

impl Series {
    /// Points at these x and y, each of size 1 and with the brush's own colour.
    pub fn new(positions: &Buffer<[f32; 2]>) -> Self {
        Self { positions: positions.clone(), sizes: None, colors: None, axes: None }
    }

    /// Gives each point a size.
    pub fn with_sizes(self, sizes: &Buffer<f32>) -> Result<Self> {
        Ok(Self { sizes: Some(self.column("buffer of sizes", sizes)?), ..self })
    }

    /// Gives each point an sRGB colour with straight alpha. It multiplies the brush, so draw with
    /// white to see it as it is.
    pub fn with_colors(self, colors: &Buffer<[u8; 4]>) -> Result<Self> {
        Ok(Self { colors: Some(self.column("buffer of colours", colors)?), ..self })
    }

    fn column<T: Clone>(&self, what: &'static str, buffer: &Buffer<T>) -> Result<Buffer<T>> {
        self.positions.device().check_owns(what, buffer.device())?;
        let (expected, found) = (self.positions.len(), buffer.len());
        if found != expected {
            return Err(Error::LengthMismatch { what, expected, found });
        }
        Ok(buffer.clone())
    }
}

#[cfg(any(feature = "chart", feature = "pdf"))]
impl super::Scene {
    /// Fills the polygon through `corners`, which are all finite.
    pub(crate) fn fill_polygon(
        &mut self,
        corners: &Buffer<[f32; 2]>,
        paint: impl Into<super::Paint>,
    ) -> super::DrawOptions<'_> {
        let contents = self.contents_mut();
        let (region, series) =
            (contents.add_region(&super::NO_PATH), contents.series.add(Series::new(corners)));
        contents.add_draw(region, super::Geometry::Polyline(series), None, paint.into())
    }
}
