//! Colours and gradients.

use std::f32::consts::TAU;

use kurbo::{Affine, Rect, Vec2};
use peniko::color::{ColorSpaceTag, DynamicColor, Srgb, gradient, gradient_unpremultiplied};
use peniko::{Color, Extend, Gradient, GradientKind, InterpolationAlphaSpace};

use super::{Encoder, Encoding, Failure, check_finite, checked_opacity};
use crate::SceneFault;
use crate::raster::records::{self, Brush, Stop, brush, split_affine, style};
use crate::scene::{Ink, Varying};

/// How closely stops in sRGB follow a gradient in another colour space, as a distance in Oklab.
const COLOR_TOLERANCE: f32 = 0.001;

/// A colour as the device blends it.
pub fn premultiplied(color: Color) -> [f32; 4] {
    Color::new(clamped(color)).premultiply().components
}

fn clamped(color: Color) -> [f32; 4] {
    color.components.map(|component| component.clamp(0.0, 1.0))
}

impl Encoder<'_> {
    /// A draw with this paint and nothing else. `transform` leads from the path's space to ours.
    pub(super) fn paint(
        &mut self,
        ink: &Ink,
        opacity: f32,
        transform: Affine,
        bounds: Rect,
    ) -> Result<records::Draw, Failure> {
        let opacity = checked_opacity(opacity)?;
        let (varying, transform) = match ink {
            Ink::Solid(color) => return Ok(solid(*color, opacity)?),
            Ink::Varying(varying) => (&varying.0, transform * varying.1),
        };
        check_finite(transform.is_finite(), "brush transform")?;
        match varying {
            Varying::Gradient(gradient) => {
                Ok(self.out.add_gradient(gradient, opacity, transform)?)
            }
            Varying::Image(_) if !bounds.is_finite() => Ok(records::Draw::default()),
            Varying::Image(image) => self.out.add_image(image, opacity, transform),
            Varying::Pattern(pattern) => self.pattern(pattern, opacity, transform, bounds),
            Varying::Device(image, sampler) => {
                Ok(self.picture(image, *sampler, opacity, transform))
            }
        }
    }
}

impl Encoding {
    /// A draw that paints with `brush`. `to_brush` leads from our space to the brush's.
    pub(super) fn add_brush(
        &mut self,
        brush: Brush,
        to_brush: Affine,
        opacity: f32,
    ) -> records::Draw {
        let to_brush =
            if brush.kind >= brush::IMAGE { near_its_origin(&brush, to_brush) } else { to_brush };
        // Shaders may assume that floats are finite, also after they are squared.
        let (matrix, offset) =
            split_affine(Affine::new(to_brush.as_coeffs().map(|value| value.clamp(-1e14, 1e14))));
        self.brushes.push(Brush { matrix, offset, ..brush });
        let link = self.brushes.len() as u32 - 1;
        records::Draw { color: [opacity; 4], style: style::BRUSH, link, ..Default::default() }
    }

    fn add_gradient(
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

        let (first, earlier_stops) = (self.texels.next_stop(), self.texels.stops.len());
        let is_straight =
            gradient.interpolation_alpha_space == InterpolationAlphaSpace::Unpremultiplied;
        self.add_stops(gradient, is_straight);
        let stops = (self.texels.stops.len() - earlier_stops) as u32;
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
            self.texels.stops.push(Stop { red, green, blue, alpha, offset });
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

/// Takes whole periods off a repeating picture's offset, which `f32` could not hold if it is far.
fn near_its_origin(picture: &Brush, to_texels: Affine) -> Affine {
    let wrapped = |offset: f64, axis: usize| match picture.extend >> (2 * axis) & 3 {
        brush::PAD => offset,
        _ => offset % (2.0 * f64::from(picture.shape[axis])),
    };
    let Vec2 { x, y } = to_texels.translation();
    to_texels.with_translation(Vec2::new(wrapped(x, 0), wrapped(y, 1)))
}

pub fn extend_mode(extend: Extend) -> u32 {
    match extend {
        Extend::Pad => brush::PAD,
        Extend::Repeat => brush::REPEAT,
        Extend::Reflect => brush::REFLECT,
    }
}

pub fn solid(color: Color, opacity: f32) -> Result<records::Draw, SceneFault> {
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

fn is_finite(values: &[f32]) -> bool {
    values.iter().all(|value| value.is_finite())
}
