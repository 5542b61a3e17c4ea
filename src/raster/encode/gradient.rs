//! Gradient brushes and their stops.

use std::f32::consts::TAU;

use kurbo::{Affine, Vec2};
use peniko::color::{ColorSpaceTag, DynamicColor, Srgb, gradient, gradient_unpremultiplied};
use peniko::{Color, Gradient, GradientKind, InterpolationAlphaSpace};

use super::paint::{clamped, extend_mode, is_finite, premultiplied, solid};
use super::{Block, check_finite};
use crate::SceneFault;
use crate::raster::records::{self, Brush, Stop, brush};

/// How closely stops in sRGB follow a gradient in another colour space, as a distance in Oklab.
const COLOR_TOLERANCE: f32 = 0.001;

impl Block {
    pub(super) fn add_gradient(
        &mut self,
        gradient: &Gradient,
        opacity: f32,
        transform: Affine,
    ) -> Result<records::Draw, SceneFault> {
        let stops_are_finite = gradient
            .stops
            .iter()
            .all(|stop| stop.offset.is_finite() && is_finite(&stop.color.components));
        check_finite(stops_are_finite, "gradient stop")?;
        let Some(last_stop) = gradient.stops.last() else {
            return solid(Color::TRANSPARENT, opacity);
        };

        let (kind, from_gradient, shape) = geometry(&gradient.kind)?;
        let to_gradient = (transform * from_gradient).inverse();
        // As in SVG, a gradient that has no extent shows its last stop.
        if !to_gradient.is_finite() || !is_finite(&shape) {
            return solid(last_stop.color.to_alpha_color(), opacity);
        }

        let (first, earlier_stops) = ((size_of_val(&*self.stops) / 4) as u32, self.stops.len());
        let is_straight =
            gradient.interpolation_alpha_space == InterpolationAlphaSpace::Unpremultiplied;
        self.add_stops(gradient, is_straight);
        let stops = (self.stops.len() - earlier_stops) as u32;
        let (extend, mode) =
            (extend_mode(gradient.extend), if is_straight { brush::STRAIGHT_STOPS } else { 0 });
        Ok(self.add_brush(
            Brush { shape, kind, extend, first, stops, mode, ..Brush::default() },
            to_gradient,
            opacity,
        ))
    }

    /// Adds at least two stops, in order, to be mixed in sRGB.
    fn add_stops(&mut self, brush: &Gradient, is_straight: bool) {
        let mut add = |offset, color: Color| {
            let [red, green, blue, alpha] =
                if is_straight { clamped(color) } else { premultiplied(color) };
            self.stops.push(Stop { red, green, blue, alpha, offset });
        };
        let mut previous: Option<(f32, DynamicColor)> = None;
        for stop in brush.stops.iter() {
            let offset = stop.offset.clamp(previous.map_or(0.0, |(offset, _)| offset), 1.0);
            if let Some((start, from)) =
                previous.filter(|_| brush.interpolation_cs != ColorSpaceTag::Srgb)
            {
                let (to, space, hue) = (stop.color, brush.interpolation_cs, brush.hue_direction);
                let mut add_between = |t: f32, color| add(start + t * (offset - start), color);
                if is_straight {
                    gradient_unpremultiplied::<Srgb>(from, to, space, hue, COLOR_TOLERANCE)
                        .for_each(|(t, color)| add_between(t, color));
                } else {
                    gradient::<Srgb>(from, to, space, hue, COLOR_TOLERANCE)
                        .for_each(|(t, color)| add_between(t, color.un_premultiply()));
                }
            }
            add(offset, stop.color.to_alpha_color());
            previous = Some((offset, stop.color));
        }
        if let [only] = brush.stops.as_slice() {
            add(1.0, only.color.to_alpha_color());
        }
    }
}

/// A gradient's kind, the transform from its own space to the brush's, and its shape.
fn geometry(kind: &GradientKind) -> Result<(u32, Affine, [f32; 4]), SceneFault> {
    match kind {
        GradientKind::Linear(line) => {
            check_finite(line.start.is_finite() && line.end.is_finite(), "gradient")?;
            let Vec2 { x, y } = line.end - line.start;
            Ok((brush::LINEAR, Affine::new([x, y, -y, x, line.start.x, line.start.y]), [0.0; 4]))
        }
        GradientKind::Radial(cone) => {
            let radii = [cone.start_radius, cone.end_radius];
            check_finite(
                cone.start_center.is_finite() && cone.end_center.is_finite() && is_finite(&radii),
                "gradient",
            )?;
            if radii.iter().any(|&radius| radius < 0.0) {
                return Err(SceneFault::Negative("gradient radius"));
            }
            let (step, [first, last]) = (cone.end_center - cone.start_center, radii.map(f64::from));
            let unit = step.length().max((last - first).abs());
            let shape = [step.x, step.y, first, last - first].map(|length| (length / unit) as f32);
            Ok((
                brush::RADIAL,
                Affine::scale(unit).then_translate(cone.start_center.to_vec2()),
                shape,
            ))
        }
        GradientKind::Sweep(sweep) => {
            check_finite(
                sweep.center.is_finite() && is_finite(&[sweep.start_angle, sweep.end_angle]),
                "gradient",
            )?;
            // Turning the space keeps the seam at the first angle when the sweep passes zero.
            let (start, range) = (sweep.start_angle, sweep.end_angle - sweep.start_angle);
            let low = start.min(sweep.end_angle);
            let seam = if low < 0.0 || low + range.abs() > TAU { low } else { 0.0 };
            let to_brush = Affine::rotate(seam.into()).then_translate(sweep.center.to_vec2());
            Ok((brush::SWEEP, to_brush, [start - seam, range.recip(), 0.0, 0.0]))
        }
    }
}
