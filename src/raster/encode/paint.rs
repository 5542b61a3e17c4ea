//! Colours and gradients.

use std::f32::consts::TAU;

use kurbo::{Affine, Vec2};
use peniko::color::{ColorSpaceTag, DynamicColor, Srgb, gradient, gradient_unpremultiplied};
use peniko::{Color, Extend, Gradient, GradientKind, InterpolationAlphaSpace};

use super::{Encoding, check_finite, checked_opacity};
use crate::SceneFault;
use crate::raster::records::{self, Stop, ramp, split_affine, style};
use crate::scene::Paint;

/// How closely stops in sRGB follow a gradient in another colour space, as a distance in Oklab.
const COLOR_TOLERANCE: f32 = 0.001;

/// A colour as the device blends it.
pub fn premultiplied(color: Color) -> [f32; 4] {
    Color::new(clamped(color)).premultiply().components
}

fn clamped(color: Color) -> [f32; 4] {
    color.components.map(|component| component.clamp(0.0, 1.0))
}

impl Encoding {
    /// A draw with this paint and nothing else. `transform` leads from the path's space to ours.
    pub(super) fn add_paint(
        &mut self,
        paint: &Paint,
        opacity: f32,
        transform: Affine,
    ) -> Result<records::Draw, SceneFault> {
        let opacity = checked_opacity(opacity)?;
        match paint {
            Paint::Solid(color) => solid(*color, opacity),
            Paint::Gradient(brush) => self.add_gradient(&brush.0, opacity, transform * brush.1),
            Paint::Image => Err(SceneFault::Unsupported("an image brush")),
        }
    }

    fn add_gradient(
        &mut self,
        gradient: &Gradient,
        opacity: f32,
        transform: Affine,
    ) -> Result<records::Draw, SceneFault> {
        check_finite(transform.is_finite(), "brush transform")?;
        let stops_are_finite = gradient
            .stops
            .iter()
            .all(|stop| stop.offset.is_finite() && is_finite(&stop.color.components));
        check_finite(stops_are_finite, "gradient stop")?;
        let Some(last_stop) = gradient.stops.last() else {
            return solid(Color::TRANSPARENT, opacity);
        };

        let (kind, to_brush, shape) = geometry(&gradient.kind)?;
        let (matrix, offset) = split_affine((transform * to_brush).inverse());
        // As in SVG, a gradient that has no extent shows its last stop.
        if !is_finite(&matrix) || !is_finite(&offset) || !is_finite(&shape) {
            return solid(last_stop.color.to_alpha_color(), opacity);
        }

        let first_stop = self.stops.len();
        let is_straight =
            gradient.interpolation_alpha_space == InterpolationAlphaSpace::Unpremultiplied;
        self.add_stops(gradient, is_straight);
        let extend = match gradient.extend {
            Extend::Pad => ramp::PAD,
            Extend::Repeat => ramp::REPEAT,
            Extend::Reflect => ramp::REFLECT,
        };
        let link = self.gradients.len() as u32;
        self.gradients.push(records::Gradient {
            matrix,
            shape,
            offset,
            kind,
            extend,
            first_stop: first_stop as u32,
            stops: (self.stops.len() - first_stop) as u32,
            straight_alpha: is_straight.into(),
            padding: 0,
        });
        Ok(records::Draw {
            color: [opacity; 4],
            style: style::GRADIENT,
            link,
            ..Default::default()
        })
    }

    /// Adds at least two stops, in order, to be mixed in sRGB.
    fn add_stops(&mut self, brush: &Gradient, is_straight: bool) {
        let mut add = |offset, color: Color| {
            let color = if is_straight { clamped(color) } else { premultiplied(color) };
            self.stops.push(Stop { color, offset, ..Default::default() });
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

fn solid(color: Color, opacity: f32) -> Result<records::Draw, SceneFault> {
    check_finite(is_finite(&color.components), "colour")?;
    let color = premultiplied(color).map(|component| component * opacity);
    let style = if color[3] == 1.0 { style::OCCLUDES } else { 0 };
    Ok(records::Draw { color, style, ..Default::default() })
}

/// A gradient's kind, the transform from its own space to the brush's, and its shape.
fn geometry(kind: &GradientKind) -> Result<(u32, Affine, [f32; 4]), SceneFault> {
    match kind {
        GradientKind::Linear(line) => {
            check_finite(line.start.is_finite() && line.end.is_finite(), "gradient")?;
            let Vec2 { x, y } = line.end - line.start;
            Ok((ramp::LINEAR, Affine::new([x, y, -y, x, line.start.x, line.start.y]), [0.0; 4]))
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
                ramp::RADIAL,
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
            Ok((ramp::SWEEP, to_brush, [start - seam, range.recip(), 0.0, 0.0]))
        }
    }
}

fn is_finite(values: &[f32]) -> bool {
    values.iter().all(|value| value.is_finite())
}
