//! Cutting a line down to a box, however far its ends lie.

use kurbo::{Axis, Point, Rect};

/// The part of a line within `bounds`.
pub fn clip_line(mut ends: [Point; 2], bounds: Rect) -> Option<[Point; 2]> {
    for axis in [Axis::Horizontal, Axis::Vertical] {
        let (low, high) = bounds.get_coords(axis);
        let [a, b] = ends.map(|end| end.get_coord(axis));
        if a.max(b) < low || a.min(b) > high {
            return None;
        }
        let [first, second] = ends;
        for end in &mut ends {
            let limit = end.get_coord(axis).clamp(low, high);
            if limit != end.get_coord(axis) {
                // Measuring from the nearer end keeps the precision that a far one would lose.
                let near = if (a - limit).abs() < (b - limit).abs() { first } else { second };
                *end = near + (second - first) * ((limit - near.get_coord(axis)) / (b - a));
                end.set_coord(axis, limit);
            }
        }
    }
    Some(ends)
}

/// A way within `bounds` that adds as much to each winding there as the line does.
pub fn clamp_line(ends: [Point; 2], bounds: Rect) -> [Point; 6] {
    let level = clip_line(ends, Rect { x0: f64::MIN, x1: f64::MAX, ..bounds }).unwrap_or(ends);
    let inside = clip_line(level, Rect { y0: f64::MIN, y1: f64::MAX, ..bounds }).unwrap_or(level);
    [ends[0], level[0], inside[0], inside[1], level[1], ends[1]].map(|Point { x, y }| {
        Point::new(x.clamp(bounds.x0, bounds.x1), y.clamp(bounds.y0, bounds.y1))
    })
}
