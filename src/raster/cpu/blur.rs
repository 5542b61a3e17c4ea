//! A rounded rectangle under a Gaussian blur. `shaders/raster/fill/blur.wgsl` explains the method.

use super::mark::{Column, column};

const BLUR_REACH: f32 = 3.2;
const STRIPS: u32 = 8;
/// The normal density at zero.
const PEAK: f32 = 0.398_942_3;

/// `shape` holds half the width and height, the radius and the deviation.
#[inline(always)]
pub fn coverage(shape: [f32; 4], xs: &Column<f32>, ys: &Column<f32>) -> Column<f32> {
    let [half_width, half_height, radius, _] = shape.map(|length| length / shape[3]);
    let side = |half: f32, at: f32| normal_below(half - at) - normal_below(-half - at);
    column(|row| {
        let [x, y] = [xs[row], ys[row]].map(|at| at.abs() / shape[3]);
        let corners = [[x, y], [-x, y], [x, -y], [-x, -y]]
            .map(|[x, y]| corner(radius, x - (half_width - radius), y - (half_height - radius)));
        (side(half_width, x) * side(half_height, y) - corners.iter().sum::<f32>()).clamp(0.0, 1.0)
    })
}

#[inline(always)]
fn normal_below(x: f32) -> f32 {
    // Most pixels are far from most sides, and are spared the exponential.
    if x.abs() >= 6.0 {
        return f32::from(x > 0.0);
    }
    1.0 / (1.0 + (-1.5976 * x * (1.0 + 0.04417 * x * x)).exp())
}

#[inline(always)]
fn corner(radius: f32, x: f32, y: f32) -> f32 {
    let (along, across) = (x.max(y), x.min(y));
    let low = (across - BLUR_REACH).max(0.0);
    let width = ((across + BLUR_REACH).min(radius) - low) / STRIPS as f32;
    if width <= 0.0 || along >= radius + BLUR_REACH {
        return 0.0;
    }
    let outer = normal_below(radius - along);
    let strips = (0..STRIPS).map(|strip| {
        let y = low + (strip as f32 + 0.5) * width;
        let inner = normal_below(((radius - y) * (radius + y)).max(0.0).sqrt() - along);
        (outer - inner) * (-0.5 * (y - across) * (y - across)).exp()
    });
    strips.sum::<f32>() * width * PEAK
}
