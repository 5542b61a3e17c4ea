//! usvg's paints and strokes as peniko's and kurbo's.

use kurbo::{Affine, Cap, Join, Stroke};
use peniko::color::ColorSpaceTag;
use peniko::{
    BlendMode, Color, ColorStop, Compose, Extend, Fill, Gradient, InterpolationAlphaSpace,
};

pub fn affine(transform: usvg::Transform) -> Affine {
    let usvg::Transform { sx, ky, kx, sy, tx, ty } = transform;
    Affine::new([sx, ky, kx, sy, tx, ty].map(f64::from))
}

/// The `Mix` of the same name as a variant of one of usvg's two enums of blend modes.
macro_rules! same_mix {
    ($mode:expr, $source:ty $(, $other:pat => $mix:expr)?) => {
        $crate::svg::paint::same_mix!(@each $mode, $source, [$($other => $mix)?], Normal, Multiply, Screen, Overlay, Darken, Lighten, ColorDodge, ColorBurn,
            HardLight, SoftLight, Difference, Exclusion, Hue, Saturation, Color, Luminosity)
    };
    (@each $mode:expr, $source:ty, [$($rest:tt)*], $($name:ident),+) => {{
        type Source = $source;
        match $mode { $(Source::$name => peniko::Mix::$name,)+ $($rest)* }
    }};
}
pub(super) use same_mix;

pub fn blend_mode(mode: usvg::BlendMode) -> BlendMode {
    same_mix!(mode, usvg::BlendMode, usvg::BlendMode::PlusLighter => return Compose::PlusLighter.into()).into()
}

pub fn linear_gradient(line: &usvg::LinearGradient) -> (Gradient, Affine) {
    gradient(Gradient::new_linear((line.x1(), line.y1()), (line.x2(), line.y2())), line)
}

pub fn radial_gradient(cone: &usvg::RadialGradient) -> (Gradient, Affine) {
    let (focus, centre) = ((cone.fx(), cone.fy()), (cone.cx(), cone.cy()));
    gradient(Gradient::new_two_point_radial(focus, cone.fr().get(), centre, cone.r().get()), cone)
}

/// The gradient with its stops, and its transform.
fn gradient(shape: Gradient, base: &usvg::BaseGradient) -> (Gradient, Affine) {
    let stop = |stop: &usvg::Stop| {
        ColorStop::from((stop.offset().get(), color(stop.color()).with_alpha(stop.opacity().get())))
    };
    let gradient = shape
        .with_stops(base.stops().iter().map(stop).collect::<Vec<_>>().as_slice())
        .with_interpolation_alpha_space(InterpolationAlphaSpace::Unpremultiplied)
        .with_interpolation_cs(match base.color_interpolation() {
            usvg::ColorInterpolation::SRGB => ColorSpaceTag::Srgb,
            usvg::ColorInterpolation::LinearRGB => ColorSpaceTag::LinearSrgb,
        })
        .with_extend(match base.spread_method() {
            usvg::SpreadMethod::Pad => Extend::Pad,
            usvg::SpreadMethod::Reflect => Extend::Reflect,
            usvg::SpreadMethod::Repeat => Extend::Repeat,
        });
    (gradient, affine(base.transform()))
}

pub fn fill_rule(fill: &usvg::Fill) -> Fill {
    match fill.rule() {
        usvg::FillRule::NonZero => Fill::NonZero,
        usvg::FillRule::EvenOdd => Fill::EvenOdd,
    }
}

pub fn stroke(stroke: &usvg::Stroke) -> Stroke {
    let dashes = stroke.dasharray().unwrap_or_default().iter().copied().map(f64::from);
    Stroke::new(stroke.width().get().into())
        .with_dashes(stroke.dashoffset().into(), dashes)
        .with_miter_limit(stroke.miterlimit().get().into())
        .with_caps(match stroke.linecap() {
            usvg::LineCap::Butt => Cap::Butt,
            usvg::LineCap::Round => Cap::Round,
            usvg::LineCap::Square => Cap::Square,
        })
        .with_join(match stroke.linejoin() {
            usvg::LineJoin::Miter | usvg::LineJoin::MiterClip => Join::Miter,
            usvg::LineJoin::Round => Join::Round,
            usvg::LineJoin::Bevel => Join::Bevel,
        })
}

pub fn color(rgb: usvg::Color) -> Color {
    Color::from_rgb8(rgb.red, rgb.green, rgb.blue)
}
