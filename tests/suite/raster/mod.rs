//! Scenes to pixels.

mod antialias;
mod blending;
mod blurs;
mod coverage;
mod deep;
mod device_pictures;
mod edits;
mod effects;
mod far;
mod faults;
mod filters;
mod frames;
mod gradients;
mod hairlines;
mod hits;
mod layers;
mod parity;
mod pictures;
mod series;
mod strokes;
mod targets;

use windrule::kurbo::{BezPath, Point};

fn polyline(points: impl IntoIterator<Item = impl Into<Point>>) -> BezPath {
    let mut path = BezPath::new();
    for point in points {
        if path.elements().is_empty() { path.move_to(point) } else { path.line_to(point) }
    }
    path
}

fn svg_path(data: &str) -> BezPath {
    BezPath::from_svg(data).unwrap()
}

fn centre(x: u32, y: u32) -> Point {
    Point::new(f64::from(x) + 0.5, f64::from(y) + 0.5)
}
