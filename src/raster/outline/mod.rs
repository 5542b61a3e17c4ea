//! Curves and strokes to vertices on the host: the CPU form of
//! `shaders/raster/common/outline.wgsl`.
//!
//! The CPU back end uses it for every path, and the encoder for strokes too wide for fixed point.

mod curve;
mod pen;
mod stroke;

use kurbo::Vec2;

use super::records::TOLERANCE;

pub use curve::Curve;
pub use pen::{Pen, turns_away};
pub use stroke::{Origin, Outliner};

/// Emits the vertices between a filled cubic's ends, in pixels from its start.
#[inline]
pub fn flatten(curve: &Curve, mut emit: impl FnMut(Vec2)) {
    let steps = curve::whole_steps(curve.steps(TOLERANCE));
    (1..steps).for_each(|step| emit(curve.point(f64::from(step) / f64::from(steps))));
}
