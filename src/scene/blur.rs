//! Blurred rounded rectangles, which have a closed form and so need no surface.

use kurbo::{Affine, Rect};
use peniko::Color;

use super::filter::{Effect, Input, Node};
use super::{Brush, Call, Contents, Draw, DrawPaint, Geometry, Region, Varying};

/// A Gaussian is under 0.14% of its sum beyond this many deviations.
const REACH: f64 = 3.0;

#[derive(Clone, Copy, Debug)]
pub struct BlurredBox {
    pub rect: Rect,
    pub radius: f64,
    pub deviation: f64,
    pub color: Color,
}

impl BlurredBox {
    /// All that it visibly changes.
    pub fn bounds(&self) -> Rect {
        let reach = REACH * self.deviation.max(0.0);
        self.rect.abs().inflate(reach, reach)
    }
}

impl Contents {
    /// If the layer that was just popped only blurs a rounded box of one colour, as most shadows
    /// do, makes it one draw.
    pub(super) fn fold_blurred_box(&mut self) -> Option<()> {
        let (rect, radius) = self.filtered_box.take()?;
        let &[.., Call::PushFilter(layer), Call::Draw(draw), Call::Pop] = &self.calls[..] else {
            return None;
        };
        let Draw {
            region,
            geometry: Geometry::Path,
            stroke: None,
            ink: DrawPaint::Solid(color),
            ..
        } = draw
        else {
            return None;
        };
        let layer = &self.filters[layer];
        let [Node { effect: Effect::Blur { input: Input::SOURCE, deviation }, region: None, .. }] =
            layer.filter.nodes[..]
        else {
            return None;
        };
        // The box must keep its shape in the filter's space, and not be cropped before it is blurred.
        let to_filter = layer.transform.inverse() * self.transform(region.transform);
        let [scale, b, c, d, ..] = to_filter.as_coeffs();
        let is_similar = [b, c, d - scale].iter().all(|error| error.abs() < 1e-9 * scale);
        let (rect, crop) = (to_filter.transform_rect_bbox(rect), layer.filter.region);
        let is_valid = crop.is_finite() && deviation.is_finite() && deviation.x > 0.0;
        let is_plain = is_similar && deviation.x == deviation.y && !region.invert;
        if !(is_valid && is_plain && to_filter.is_finite() && crop.contains_rect(rect)) {
            return None;
        }

        let blurred = BlurredBox { rect, radius: scale * radius, deviation: deviation.x, color };
        let transform: Affine = layer.transform;
        let region = Region {
            transform: self.add_transform(transform),
            ..self.add_region(&blurred.bounds().intersect(crop))
        };
        let ink = self.add_brush(Brush::new(Varying::BlurredBox(blurred)));
        let folded = [Call::Skip, Call::Draw(Draw { region, ink, ..draw }), Call::Skip];
        *self.calls.last_chunk_mut()? = folded;
        Some(())
    }
}
