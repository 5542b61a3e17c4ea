//! The shapes that stand at points.

use std::f64::consts::{FRAC_PI_4, PI};

use kurbo::{Affine, BezPath, Circle, Point, Shape, Vec2};

/// The shape at each point of a plot.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Marker {
    /// A disc of half the size.
    Point,
    /// A disc.
    #[default]
    Circle,
    /// A square.
    Square,
    /// A triangle that points up.
    Triangle,
    /// A diagonal cross.
    Cross,
    /// An upright cross.
    Plus,
    /// A star of five points.
    Star,
}

impl Marker {
    /// Every marker.
    pub const ALL: &[Self] = &[
        Self::Point,
        Self::Circle,
        Self::Square,
        Self::Triangle,
        Self::Cross,
        Self::Plus,
        Self::Star,
    ];

    /// The name that the command line uses.
    pub fn name(self) -> &'static str {
        match self {
            Self::Point => "point",
            Self::Circle => "circle",
            Self::Square => "square",
            Self::Triangle => "triangle",
            Self::Cross => "cross",
            Self::Plus => "plus",
            Self::Star => "star",
        }
    }

    /// Of a disc about the origin that it holds, and of one that holds it.
    pub(super) fn radii(self) -> [f32; 2] {
        match self {
            Self::Point => [0.249, 0.251],
            Self::Circle => [0.499, 0.501],
            Self::Square => [0.5, 0.708],
            Self::Triangle => [0.288, 0.578],
            Self::Cross | Self::Plus => [0.155, 0.589],
            Self::Star => [0.219, 0.527],
        }
    }

    /// About the origin, one unit wide.
    pub(super) fn outline(self) -> BezPath {
        // A coarse tolerance gives four cubics, which are true to a three-thousandth.
        let disc = |radius| Circle::new(Point::ZERO, radius).to_path(0.1);
        let spoke = |turns: f64, length: f64| {
            (length * Vec2::from_angle(2.0 * PI * turns - PI / 2.0)).to_point()
        };
        let quarter_turns = |corners: &[(f64, f64)]| {
            let turned = |turn: u8| {
                let turn = Affine::rotate(f64::from(turn) * PI / 2.0);
                corners.iter().map(move |&corner| turn * Point::from(corner))
            };
            polygon((0..4).flat_map(turned))
        };
        let plus = || quarter_turns(&[(0.5, -0.11), (0.5, 0.11), (0.11, 0.11)]);
        match self {
            Self::Point => disc(0.25),
            Self::Circle => disc(0.5),
            Self::Square => quarter_turns(&[(0.5, 0.5)]),
            Self::Triangle => {
                polygon([0.0, 1.0, 2.0].map(|at| spoke(at / 3.0, 3_f64.sqrt().recip())))
            }
            Self::Cross => Affine::rotate(FRAC_PI_4).then_scale(1.15) * plus(),
            Self::Plus => plus(),
            Self::Star => polygon(
                (0..10_u8)
                    .map(|at| spoke(f64::from(at) / 10.0, [0.526, 0.22][usize::from(at % 2)])),
            ),
        }
    }
}

pub(super) fn polygon(corners: impl IntoIterator<Item = impl Into<Point>>) -> BezPath {
    let mut path = BezPath::new();
    for corner in corners {
        if path.elements().is_empty() { path.move_to(corner) } else { path.line_to(corner) }
    }
    path.close_path();
    path
}

#[test]
fn each_outline_lies_between_its_radii() {
    use kurbo::ParamCurve;
    for marker in Marker::ALL {
        let ([inner, outer], outline) = (marker.radii(), marker.outline());
        let points = outline
            .segments()
            .flat_map(|side| (0..=100).map(move |step| side.eval(f64::from(step) / 100.0)));
        assert!(
            points
                .map(|point| point.to_vec2().length() as f32)
                .all(|radius| (inner..=outer).contains(&radius)),
            "{marker:?}"
        );
    }
}
