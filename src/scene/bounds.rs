//! Boxes that can be empty, where kurbo's cannot.

use kurbo::{Affine, Rect};

/// Bounds around nothing. A union with it changes nothing.
pub const NO_BOUNDS: Rect = Rect::new(f64::INFINITY, f64::INFINITY, -f64::INFINITY, -f64::INFINITY);

// One instruction each, where `f64::min` and `f64::max` spend several more on NaN.
#[inline]
pub fn smaller(a: f64, b: f64) -> f64 {
    if a < b { a } else { b }
}

#[inline]
pub fn larger(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}

#[inline]
pub fn is_empty(bounds: Rect) -> bool {
    bounds.x0 > bounds.x1 || bounds.y0 > bounds.y1
}

#[inline]
pub fn union(a: Rect, b: Rect) -> Rect {
    Rect::new(smaller(a.x0, b.x0), smaller(a.y0, b.y0), larger(a.x1, b.x1), larger(a.y1, b.y1))
}

/// Unlike kurbo's, this tells an empty intersection from one of no area.
#[inline]
pub fn intersect(a: Rect, b: Rect) -> Rect {
    let both =
        Rect::new(larger(a.x0, b.x0), larger(a.y0, b.y0), smaller(a.x1, b.x1), smaller(a.y1, b.y1));
    if is_empty(both) { NO_BOUNDS } else { both }
}

/// The box around a transformed box.
#[inline]
pub fn transformed(bounds: Rect, transform: Affine) -> Rect {
    if is_empty(bounds) {
        return NO_BOUNDS;
    }
    let [a, b, c, d, x, y] = transform.as_coeffs();
    let span = |factor: f64, low: f64, high: f64| {
        (smaller(factor * low, factor * high), larger(factor * low, factor * high))
    };
    let Rect { x0, y0, x1, y1 } = bounds;
    let (a, b, c, d) = (span(a, x0, x1), span(b, x0, x1), span(c, y0, y1), span(d, y0, y1));
    Rect::new(a.0 + c.0 + x, b.0 + d.0 + y, a.1 + c.1 + x, b.1 + d.1 + y)
}
