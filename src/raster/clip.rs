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
