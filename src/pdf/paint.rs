//! Colours and gradients.

use krilla::color::rgb;
use krilla::num::NormalizedF32;
use krilla::paint::{LinearGradient, Paint, RadialGradient, SpreadMethod, Stop};
use kurbo::{Affine, Vec2};
use peniko::color::{ColorSpaceTag, DynamicColor};
use peniko::{Color, Extend, Gradient, GradientKind, InterpolationAlphaSpace};

use super::geometry;
use super::item::fraction;

/// PDF mixes straight sRGB, so a span that mixes otherwise is cut into this many.
const STEPS: u8 = 24;

/// What a shape is painted with, in the page's space.
#[derive(Clone, Copy)]
pub enum Ink<'a> {
    Solid(Color),
    /// With its transform and its opacity.
    Gradient(&'a Gradient, Affine, f32),
}

impl Ink<'_> {
    /// For a shape whose space `from_page` leads to. `None` if PDF has no such paint.
    pub fn paint(self, from_page: Affine) -> Option<(Paint, NormalizedF32)> {
        match self {
            Self::Solid(color) => Some((opaque(color).into(), fraction(color.components[3]))),
            Self::Gradient(own, transform, opacity) => {
                Some((gradient(own, from_page * transform)?, fraction(opacity)))
            }
        }
    }
}

fn opaque(color: Color) -> rgb::Color {
    let [red, green, blue, _] = color.to_rgba8().to_u8_array();
    rgb::Color::new(red, green, blue)
}

/// Sweeps and repeats would need PostScript functions, which many viewers draw coarsely.
fn gradient(gradient: &Gradient, transform: Affine) -> Option<Paint> {
    if gradient.extend != Extend::Pad || gradient.stops.len() < 2 {
        return None;
    }
    // Each is given in a space where it is about one unit large, so that `f32` can hold it.
    let place = |from_unit: Affine| {
        let whole = transform * from_unit;
        let is_sound = geometry::is_in_range(whole) && whole.determinant().abs() > 1e-6;
        is_sound.then(|| geometry::transform(whole))
    };
    let (stops, spread_method, anti_alias) = (stops(gradient), SpreadMethod::Pad, false);
    match gradient.kind {
        GradientKind::Linear(line) => {
            let Vec2 { x, y } = line.end - line.start;
            let transform = place(Affine::new([x, y, -y, x, line.start.x, line.start.y]))?;
            let [x1, y1, x2, y2] = [0.0, 0.0, 1.0, 0.0];
            Some(
                LinearGradient { x1, y1, x2, y2, transform, spread_method, stops, anti_alias }
                    .into(),
            )
        }
        GradientKind::Radial(cone) => {
            let (step, first, last) =
                (cone.end_center - cone.start_center, cone.start_radius, cone.end_radius);
            let unit = step.length().max((last - first).abs().into());
            let transform = place(Affine::scale(unit).then_translate(cone.start_center.to_vec2()))?;
            let [cx, cy, fr, cr] =
                [step.x, step.y, first.into(), last.into()].map(|it| (it / unit) as f32);
            let [fx, fy] = [0.0; 2];
            Some(
                RadialGradient {
                    fx,
                    fy,
                    fr,
                    cx,
                    cy,
                    cr,
                    transform,
                    spread_method,
                    stops,
                    anti_alias,
                }
                .into(),
            )
        }
        GradientKind::Sweep(_) => None,
    }
}

fn stops(gradient: &Gradient) -> Vec<Stop> {
    let is_straight =
        gradient.interpolation_alpha_space == InterpolationAlphaSpace::Unpremultiplied;
    let (space, hue) = (gradient.interpolation_cs, gradient.hue_direction);
    let stop = |offset, color: DynamicColor| {
        let color: Color = color.to_alpha_color();
        Stop {
            offset: fraction(offset),
            color: opaque(color).into(),
            opacity: fraction(color.components[3]),
        }
    };
    let (mut stops, mut previous) = (Vec::new(), None::<(f32, DynamicColor)>);
    for next in gradient.stops.iter() {
        let (end, to) =
            (next.offset.clamp(previous.map_or(0.0, |(offset, _)| offset), 1.0), next.color);
        if let Some((start, from)) = previous
            && (space != ColorSpaceTag::Srgb
                || !(is_straight || from.components[3] == to.components[3]))
        {
            let color_at = |t| match is_straight {
                true => from.interpolate_unpremultiplied(to, space, hue).eval(t),
                false => from.interpolate(to, space, hue).eval(t),
            };
            // The colour of a transparent end counts for nothing, so that just beside it stands in.
            let places = (0..=STEPS).map(|step| f32::from(step) / f32::from(STEPS));
            stops.extend(
                places
                    .map(|t| stop(start + t * (end - start), color_at(t.clamp(1e-4, 1.0 - 1e-4)))),
            );
        }
        stops.push(stop(end, to));
        previous = Some((end, to));
    }
    stops
}
