//! Strokes, against distances and known areas.

use std::f64::consts::PI;

use proptest::prelude::*;
use windrule::Scene;
use windrule::kurbo::{
    Affine, BezPath, Cap, Circle, CubicBez, Join, ParamCurve, ParamCurveNearest, Point, Stroke,
    Vec2,
};
use windrule::peniko::{Color, Fill};

use super::{centre, svg_path};
use crate::support::*;

/// Half a pixel's diagonal, and the flattening tolerance.
const EDGE_MARGIN: f64 = 0.81;

pub fn distance_to(path: &BezPath, point: Point) -> f64 {
    path.segments()
        .map(|segment| segment.nearest(point, 1e-6).distance_sq)
        .fold(f64::INFINITY, f64::min)
        .sqrt()
}

fn stroked(path: &str, stroke: &Stroke) -> Scene {
    let mut scene = Scene::new();
    scene.stroke(&svg_path(path), stroke, Color::BLACK);
    scene
}

fn butt(width: f64) -> Stroke {
    Stroke::new(width).with_caps(Cap::Butt)
}

/// With round joins and caps, a stroke is all that lies within half its width of the path.
fn check_round_stroke(path: &BezPath, width: f64) {
    let mut scene = Scene::new();
    scene.stroke(path, &Stroke::new(width), Color::BLACK);
    let pictures: Vec<_> = devices().map(|device| draw(device, &scene, (64, 64))).collect();
    for (x, y) in pictures[0].positions() {
        let depth = 0.5 * width - distance_to(path, centre(x, y));
        for picture in pictures.iter().filter(|_| depth.abs() > EDGE_MARGIN) {
            picture.assert_at(x, y, if depth > 0.0 { BLACK } else { CLEAR }, 1);
        }
    }
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn round_strokes_cover_what_lies_within_reach(
        points in prop::collection::vec((-10.0..74.0, -10.0..74.0), 8),
        shrink in prop::sample::select(vec![1.0, 0.2, 0.02]),
        width in 0.5..50.0,
        closed in any::<bool>(),
    ) {
        let mut path = BezPath::new();
        path.move_to(points[0]);
        path.curve_to(points[1], points[2], points[3]);
        path.line_to(points[4]);
        path.line_to(points[5]);
        path.quad_to(points[6], points[7]);
        if closed {
            path.close_path();
        }
        check_round_stroke(&(Affine::scale_about(shrink, (32.0, 32.0)) * path), width);
    }
}

#[test]
fn awkward_curves_leave_no_holes_or_spikes() {
    for path in [
        "M12 50C52 10 12 10 52 50",
        "M20 32C70 32 -10 32 44 32",
        "M10 10C10 10 54 54 54 54",
        "M10 30C10 30.001 30 30 54 40",
        "M30 40C60 0 0 0 30 40Z",
        "M20 32H44H20",
        "M30 30L33 30L33 33L30 33Z",
        "M20 20L20 20L40 40L40 40",
    ] {
        [3.0, 16.0, 40.0].into_iter().for_each(|width| check_round_stroke(&svg_path(path), width));
    }
}

#[test]
fn caps_add_their_areas() {
    let areas = [(Cap::Butt, 0.0), (Cap::Square, 200.0), (Cap::Round, 50.0 * PI)];
    for ((start, start_area), (end, end_area)) in
        areas.into_iter().flat_map(|start| areas.map(|end| (start, end)))
    {
        let scene =
            stroked("M20 20H60", &Stroke::new(20.0).with_start_cap(start).with_end_cap(end));
        for device in devices() {
            let picture = draw(device, &scene, (80, 40));
            assert!((picture.area() - (800.0 + start_area + end_area)).abs() < 3.0);
            assert_eq!(
                [picture.alpha(10, 10) == 255, picture.alpha(69, 29) == 255],
                [start, end].map(|cap| cap == Cap::Square)
            );
        }
    }
}

#[test]
fn joins_add_their_areas_whichever_way_they_turn() {
    let sharp = |limit| butt(20.0).with_join(Join::Miter).with_miter_limit(limit);
    let joins = [
        (butt(20.0).with_join(Join::Bevel), 50.0),
        (butt(20.0), 25.0 * PI),
        (sharp(1.42), 100.0),
        (sharp(1.41), 50.0),
    ];
    for (stroke, corner_area) in joins {
        for path in ["M10 20H50V60", "M50 60V20H10"] {
            for device in devices() {
                let area = draw(device, &stroked(path, &stroke), (70, 70)).area();
                assert!(
                    (area - (1500.0 + corner_area)).abs() < 1.5,
                    "{stroke:?} on {path} covers {area}"
                );
            }
        }
    }
}

#[test]
fn a_clipped_mitre_ends_at_its_limit() {
    // The corner's tip lies 14.14 from its centre, and the cut takes a right triangle off it.
    for (limit, corner_area) in [(2.0, 100.0), (1.2, 100.0 - (200_f64.sqrt() - 12.0).powi(2))] {
        let mut scene = Scene::new();
        let stroke = butt(20.0).with_join(Join::Miter).with_miter_limit(limit);
        scene.stroke(&svg_path("M10 20H50V60"), &stroke, Color::BLACK).clip_miters(true);
        devices().for_each(|device| {
            assert!((draw(device, &scene, (70, 70)).area() - (1500.0 + corner_area)).abs() < 0.1)
        });
    }
}

#[test]
fn a_closed_path_joins_where_an_open_one_has_caps() {
    let stroke = butt(4.0).with_join(Join::Miter);
    let within = |x, y, range: std::ops::Range<u32>| range.contains(&x) && range.contains(&y);
    let in_frame = |x, y| within(x, y, 8..42) && !within(x, y, 12..38);
    for device in devices() {
        draw(device, &stroked("M10 10H40V40H10Z", &stroke), (50, 50)).assert_covers(in_frame);
        draw(device, &stroked("M10 10H40V40H10V10", &stroke), (50, 50))
            .assert_covers(|x, y| in_frame(x, y) && !within(x, y, 8..10));
    }
}

#[test]
fn thin_strokes_are_as_dark_as_they_are_wide() {
    for width in [1.0, 0.5, 0.1, 0.04, 0.02, 0.0] {
        let mut ring = Scene::new();
        ring.stroke(&Circle::new((32.0, 32.0), 25.0), &Stroke::new(width), Color::BLACK);
        for device in devices() {
            let line = draw(device, &stroked("M4 4.5H60", &butt(width)), (64, 8));
            line.assert_at(32, 4, [0, 0, 0, (255.0 * width) as u8], 1);
            assert_eq!([line.alpha(32, 3), line.alpha(32, 5)], [0, 0]);
            assert!(
                (draw(device, &ring, (64, 64)).area() - 50.0 * PI * width).abs()
                    <= 0.04 * 50.0 * PI * width
            );
        }
    }
}

#[test]
fn subpaths_of_no_length_show_their_caps() {
    for path in ["M16 16h0", "M16 16Z", "M16 16C16 16 16 16 16 16"] {
        for (cap, area) in [(Cap::Butt, 0.0), (Cap::Square, 256.0), (Cap::Round, 64.0 * PI)] {
            for device in devices() {
                let found =
                    draw(device, &stroked(path, &Stroke::new(16.0).with_caps(cap)), (32, 32))
                        .area();
                assert!((found - area).abs() < 2.0, "{cap:?} on {path} covers {found}");
            }
        }
    }
    assert_eq!(draw(cpu(), &stroked("M16 16", &Stroke::new(16.0)), (32, 32)).area(), 0.0);
}

#[test]
fn dashes_follow_their_pattern_and_offset() {
    for device in devices() {
        let dashed = |offset, pattern: &[f64]| {
            draw(device, &stroked("M0 1H64", &butt(2.0).with_dashes(offset, pattern)), (64, 2))
        };
        dashed(0.0, &[5.0, 3.0]).assert_covers(|x, _| x % 8 < 5);
        dashed(-2.0, &[5.0, 3.0]).assert_covers(|x, _| (x + 6) % 8 < 5);
        dashed(0.0, &[4.0]).assert_covers(|x, _| x % 8 < 4);
        dashed(0.0, &[0.0, 0.0]).assert_covers(|_, _| true);
        dashed(5.0, &[5.0, 3.0]).assert_covers(|x, _| x % 8 >= 3);
        dashed(0.0, &[5.0, 0.0]).assert_covers(|_, _| true);
        dashed(0.0, &[1e300]).assert_covers(|_, _| true);
    }
}

#[test]
fn dashes_of_no_length_face_along_the_path() {
    let scene = stroked(
        "M20 20L60 60",
        &Stroke::new(16.0).with_caps(Cap::Square).with_dashes(0.0, [0.0, 100.0]),
    );
    for device in devices() {
        let picture = draw(device, &scene, (40, 40));
        assert_eq!([picture.alpha(29, 20), picture.alpha(27, 27)], [255, 0]);
    }
}

#[test]
fn a_transform_squashes_and_mirrors_the_pen() {
    let mut scene = Scene::new();
    scene
        .stroke(&svg_path("M2 10H8V30H2Z"), &Stroke::new(2.0).with_join(Join::Miter), Color::BLACK)
        .transform(Affine::new([-5.0, 0.0, 0.0, 1.0, 50.0, 0.0]));
    for device in devices() {
        draw(device, &scene, (50, 40)).assert_covers(|x, y| {
            (5..45).contains(&x)
                && (9..31).contains(&y)
                && !((15..35).contains(&x) && (11..29).contains(&y))
        });
    }
}

#[test]
fn a_stroke_that_crosses_itself_blends_once() {
    let mut scene = Scene::new();
    scene
        .stroke(&svg_path("M0 20H40M20 40V0"), &butt(10.0), Color::BLACK)
        .opacity(0.4)
        .fill_rule(Fill::EvenOdd);
    for device in devices() {
        assert_eq!(draw(device, &scene, (40, 40)).alpha(20, 20), 102);
    }
}

#[test]
fn a_curve_that_doubles_back_has_a_round_tip() {
    let (mut scene, mut tips) = (Scene::new(), Vec::new());
    for index in 0..256_u32 {
        let vary = |factor: u32| f64::from(index * factor % 101) / 101.0;
        let centre = Point::new(f64::from(index % 16) + 0.5, f64::from(index / 16) + 0.5);
        let direction = Vec2::from_angle(f64::from(index));
        // The noise is that of a file's seven digits.
        let noise = direction.turn_90() * 1e-5 * (vary(13) - 0.5);
        let at = |along: f64| (48.0 * centre.to_vec2() + direction * along).to_point();
        let curve =
            CubicBez::new(at(-18.0), at(-12.0 * vary(37)) + noise, at(30.0), at(-9.0 * vary(59)));
        let points = (0..=500).map(|step| curve.eval(f64::from(step) / 500.0).to_vec2());
        let farthest = points.max_by(|a, b| a.dot(direction).total_cmp(&b.dot(direction)));
        tips.push(farthest.unwrap() + 2.0 * direction);
        scene.stroke(&curve, &Stroke::new(8.0), Color::BLACK);
    }
    for device in devices() {
        let picture = draw(device, &scene, (768, 768));
        let lost = tips.iter().filter(|tip| picture.alpha(tip.x as u32, tip.y as u32) < 255);
        assert_eq!(lost.count(), 0, "{device:?}");
    }
}
