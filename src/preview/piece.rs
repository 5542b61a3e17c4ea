//! Parts of faces, small enough to be sorted by depth.

use kurbo::{BezPath, Point, Rect};

#[derive(Clone, Copy)]
pub struct Corner {
    /// In pixels.
    pub at: Point,
    /// It grows towards the camera.
    pub camera_z: f64,
    /// Whether the side that starts here is an edge of the mesh, and not a cut.
    pub is_edge: bool,
}

/// The loops of a face, or of a part of one.
pub struct Piece(pub Vec<Vec<Corner>>);

impl Piece {
    fn corners(&self) -> impl Iterator<Item = &Corner> {
        self.0.iter().flatten()
    }

    pub fn bounds(&self) -> Rect {
        bounds(self.corners().map(|corner| corner.at))
    }

    /// The middle of its range of depths, which extra corners along a side do not change.
    pub fn camera_z(&self) -> f64 {
        let values = || self.corners().map(|corner| corner.camera_z);
        values().fold(f64::MAX, f64::min).midpoint(values().fold(f64::MIN, f64::max))
    }

    /// Hands over its part in each square of a grid. Cuts between whole pixels leave no seams.
    pub fn dice(self, square: f64, take: &mut impl FnMut(Self)) {
        let squares = self.bounds().scale_from_origin(1.0 / square).expand();
        if squares.size().max_side() <= 1.0 {
            return take(self);
        }
        let is_wide = squares.width() > squares.height();
        let cut = (squares.center().floor().to_vec2() * square).to_point();
        for side in [-1.0, 1.0] {
            let margin = |at: Point| side * if is_wide { at.x - cut.x } else { at.y - cut.y };
            let snap = |at: Point| if is_wide { (cut.x, at.y) } else { (at.x, cut.y) }.into();
            let loops = self.0.iter().map(|corners| clip(corners, margin, snap));
            let part = Self(loops.filter(|corners| !corners.is_empty()).collect());
            if !part.0.is_empty() {
                part.dice(square, take);
            }
        }
    }

    /// Its area, and those of its sides that are edges.
    pub fn paths(&self) -> [BezPath; 2] {
        let [mut area, mut edges] = [BezPath::new(), BezPath::new()];
        for corners in &self.0 {
            area.move_to(corners[0].at);
            for (start, end) in sides(corners) {
                area.line_to(end.at);
                if start.is_edge {
                    edges.move_to(start.at);
                    edges.line_to(end.at);
                }
            }
        }
        [area, edges]
    }
}

pub fn bounds(points: impl IntoIterator<Item = Point>) -> Rect {
    let dots = points.into_iter().map(|at| Rect::from_points(at, at));
    dots.reduce(|a, b| a.union(b)).unwrap_or_default()
}

fn sides(corners: &[Corner]) -> impl Iterator<Item = (&Corner, &Corner)> {
    corners.iter().zip(corners.iter().cycle().skip(1))
}

/// The part of a loop where `margin` is not negative. `snap` puts a point exactly on the cut.
fn clip(
    corners: &[Corner],
    margin: impl Fn(Point) -> f64,
    snap: impl Fn(Point) -> Point,
) -> Vec<Corner> {
    let mut kept = Vec::new();
    for (start, end) in sides(corners) {
        let (before, after) = (margin(start.at), margin(end.at));
        if before >= 0.0 {
            kept.push(*start);
        }
        if (before >= 0.0) != (after >= 0.0) {
            let along = before / (before - after);
            kept.push(Corner {
                at: snap(start.at.lerp(end.at, along)),
                camera_z: start.camera_z + along * (end.camera_z - start.camera_z),
                is_edge: start.is_edge && after >= 0.0,
            });
        }
    }
    kept
}
