//! CSS filter functions, which have no region. usvg makes each a filter with one of a fixed size.

use kurbo::{Rect, Vec2};
use usvg::Group;
use usvg::filtra_types::{ColorInterpolation, Primitive, Subregion};

use super::rect;

/// A Gaussian is under half a level beyond this many deviations.
const BLUR_REACH: f64 = 3.0;

/// Whether a document may use any. If not, a filter that looks like one is an element.
pub fn mentions_functions(text: &str) -> bool {
    const NAMES: [&str; 10] = [
        "blur",
        "brightness",
        "contrast",
        "drop-shadow",
        "grayscale",
        "hue-rotate",
        "invert",
        "opacity",
        "saturate",
        "sepia",
    ];
    text.match_indices('(').any(|(end, _)| NAMES.iter().any(|name| text[..end].ends_with(name)))
}

/// Whether one of the filters of `group` is as usvg makes them from functions.
pub fn is_function(filter: &usvg::filter::Filter, group: &Group) -> bool {
    let ([node], Some(bounds)) = (filter.nodes(), group.bounding_box()) else { return false };
    let margin = match node.primitive {
        Primitive::GaussianBlur(_) | Primitive::DropShadow(_) => 0.5,
        Primitive::ColorMatrix(_) | Primitive::ComponentTransfer(_) => 0.1,
        _ => return false,
    };
    let has_margin = |region: f32, side: f32| (region / side - 1.0 - 2.0 * margin).abs() < 1e-3;
    filter.id().strip_prefix("filter").is_some_and(|number| number.parse::<u32>().is_ok())
        && node.color_interpolation == ColorInterpolation::Srgb
        && node.subregion == Subregion::default()
        && has_margin(filter.region.width, bounds.width())
        && has_margin(filter.region.height, bounds.height())
}

/// All that a function can paint, if its input lies within `input`.
pub fn function_region(filter: &usvg::filter::Filter, input: Rect) -> Rect {
    let (deviation, offset) = match filter.nodes().first().map(|node| &node.primitive) {
        Some(Primitive::GaussianBlur(it)) => (it.std_dev_x, Vec2::ZERO),
        Some(Primitive::DropShadow(it)) => (it.std_dev_x, Vec2::new(it.dx.into(), it.dy.into())),
        _ => (0.0, Vec2::ZERO),
    };
    let (input, reach) = (
        if input.is_finite() { input } else { rect(filter.region) },
        BLUR_REACH * f64::from(deviation.max(0.0)),
    );
    input.union(input + offset).inflate(reach, reach)
}
