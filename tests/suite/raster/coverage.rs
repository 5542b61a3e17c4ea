//! Coverage of fills, against exact geometry.

use std::f64::consts::{PI, TAU};

use proptest::prelude::*;
use windrule::kurbo::{Affine, Circle, Point, Rect, Shape, Vec2};
use windrule::peniko::{Color, Fill};
use windrule::{RenderOptions, Scene};

use super::{centre, polyline, svg_path};
use crate::support::*;

/// The part of a polygon on the side of a line where `distance` is not negative.
fn clip(polygon: &[Point], distance: impl Fn(Point) -> f64) -> Vec<Point> {
    let mut kept = Vec::new();
    for (index, &from) in polygon.iter().enumerate() {
        let to = polygon[(index + 1) % polygon.len()];
        let (before, after) = (distance(from), distance(to));
        if before >= 0.0 {
            kept.push(from);
        }
        if (before < 0.0) != (after < 0.0) {
            kept.push(from.lerp(to, before / (before - after)));
        }
    }
    kept
}

/// The area of a simple polygon within one pixel.
fn exact_area(polygon: &[Point], x: u32, y: u32) -> f64 {
    let corner = Vec2::new(x.into(), y.into());
    let local: Vec<_> = polygon.iter().map(|&point| point - corner).collect();
    let part = clip(&clip(&clip(&clip(&local, |p| p.x), |p| 1.0 - p.x), |p| p.y), |p| 1.0 - p.y);
    let crosses = (0..part.len())
        .map(|index| part[index].to_vec2().cross(part[(index + 1) % part.len()].to_vec2()));
    crosses.sum::<f64>().abs() / 2.0
}

/// Polygons that wind once around a centre and so never cross themselves. Many leave the frame.
fn simple_polygon(frame: (u32, u32)) -> impl Strategy<Value = Vec<Point>> {
    let (width, height) = (f64::from(frame.0), f64::from(frame.1));
    let spokes = prop::collection::vec((0.0..0.9, 0.05..1.0), 4..20);
    let scale = prop::sample::select(vec![0.02, 0.3, 0.6, 1.5, 60.0]);
    (0.0..width, 0.0..height, spokes, scale, any::<bool>()).prop_map(
        move |(x, y, spokes, scale, mirrored)| {
            let step = if mirrored { -TAU } else { TAU } / spokes.len() as f64;
            let corner = |(index, &(jitter, length)): (usize, &(f64, f64))| {
                let spoke = Vec2::from_angle((index as f64 + jitter) * step) * length * scale;
                Point::new(x + spoke.x * width, y + spoke.y * height)
            };
            spokes.iter().enumerate().map(corner).collect()
        },
    )
}

fn check_polygon(polygon: &[Point], frame: (u32, u32), view: Affine) {
    let mut scene = Scene::new();
    scene.fill(&(view.inverse() * polyline(polygon.iter().copied())), Color::BLACK);
    let options = RenderOptions::new().with_view(view);
    let on_cpu = try_draw(cpu(), &scene, frame, options).unwrap();
    for (x, y) in on_cpu.positions() {
        let (found, exact) = (f64::from(on_cpu.alpha(x, y)), 255.0 * exact_area(polygon, x, y));
        assert!((found - exact).abs() <= 1.0, "({x}, {y}) is {found}, should be {exact}");
    }
    for device in gpus() {
        try_draw(device, &scene, frame, options).unwrap().assert_like(&on_cpu, 0);
    }
}

proptest! {
    #![proptest_config(seeded(96))]

    #[test]
    fn polygons_are_within_a_level_of_exact_and_identical_everywhere(polygon in simple_polygon((70, 50))) {
        check_polygon(&polygon, (70, 50), Affine::IDENTITY);
    }

    #[test]
    fn so_are_they_under_any_view(polygon in simple_polygon((50, 70)), angle in 0.0..TAU, zoom in -4.0..4.0) {
        check_polygon(&polygon, (50, 70), Affine::rotate(angle).then_scale(f64::exp(zoom)).then_translate((25.3, 30.6).into()));
    }

    /// Corners and edges on tile borders, and on the frame's, are where the tie-breaking shows.
    #[test]
    fn lattice_polygons_follow_the_fill_rules(
        corners in prop::collection::vec((-2..9, -2..7), 3..12),
        even_odd in any::<bool>(),
    ) {
        let mut path = polyline(corners.iter().map(|&(x, y)| (f64::from(x) * 8.0, f64::from(y) * 8.0)));
        path.close_path();
        let rule = if even_odd { Fill::EvenOdd } else { Fill::NonZero };
        for antialias in [true, false] {
            let mut scene = Scene::new();
            scene.fill(&path, Color::BLACK).fill_rule(rule).antialias(antialias);
            let on_cpu = draw(cpu(), &scene, (48, 32));
            let margin = if antialias { 0.71 } else { 0.01 };
            for (x, y) in on_cpu.positions().filter(|&(x, y)| super::strokes::distance_to(&path, centre(x, y)) > margin) {
                let winding = path.winding(centre(x, y));
                prop_assert_eq!(on_cpu.alpha(x, y), 255 * u8::from(if even_odd { winding % 2 } else { winding } != 0));
            }
            gpus().for_each(|device| draw(device, &scene, (48, 32)).assert_like(&on_cpu, 0));
        }
    }
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn winding_carries_across_a_wide_frame(polygon in simple_polygon((1700, 40))) {
        check_polygon(&polygon, (1700, 40), Affine::IDENTITY);
    }
}

#[test]
fn all_sixteen_variants_of_a_path() {
    // Two nested squares, wound alike. The outer one covers three quarters of column 4.
    let path = svg_path("M4.25 4H60V60H4.25Z M14 14H50V50H14Z");
    for variant in 0..16 {
        let [antialias, translucent, invert, even_odd] = [1, 2, 4, 8].map(|bit| variant & bit != 0);
        let opacity = if translucent { 0.5 } else { 1.0 };
        let mut scene = Scene::new();
        scene.fill(&Rect::new(0.0, 0.0, 96.0, 64.0), Color::from_rgb8(0, 0, 255));
        scene
            .fill(&path, Color::from_rgb8(255, 0, 0).with_alpha(opacity))
            .antialias(antialias)
            .invert(invert)
            .fill_rule(if even_odd { Fill::EvenOdd } else { Fill::NonZero });

        for device in devices() {
            let picture = draw(device, &scene, (96, 64));
            for (x, y) in picture.positions() {
                let within = |range: std::ops::Range<u32>| range.contains(&x) && range.contains(&y);
                let inside = match () {
                    () if !within(4..60) || (even_odd && within(14..50)) => 0.0,
                    () if x == 4 && antialias => 0.75,
                    () => 1.0,
                };
                let red = 255.0 * opacity * if invert { 1.0 - inside } else { inside };
                picture.assert_at(
                    x,
                    y,
                    [red.round() as u8, 0, (255.0 - red).round() as u8, 255],
                    u8::from(red.fract() == 0.5),
                );
            }
        }
    }
}

#[test]
fn aliased_neighbours_neither_overlap_nor_leave_gaps() {
    let mut scene = Scene::new();
    for path in [
        "M0 0H40L0 40Z",
        "M40 0V40H0Z",
        "M40 0H44.5V40H40Z",
        "M44.5 0H50V20.5H44.5Z",
        "M44.5 20.5H50V40H44.5Z",
    ] {
        scene.fill(&svg_path(path), Color::BLACK.with_alpha(0.4)).antialias(false);
    }
    for device in devices() {
        assert!(draw(device, &scene, (50, 40)).pixels.iter().all(|pixel| pixel[3] == 102));
    }
}

#[test]
fn curves_stay_within_a_tenth_of_a_pixel() {
    let mut scene = Scene::new();
    scene
        .fill(&Circle::new((0.0, 0.0), 1.0), Color::BLACK)
        .transform(Affine::scale(140.0).then_translate((150.0, 150.0).into()));
    for device in devices() {
        let picture = draw(device, &scene, (300, 300));
        assert!((picture.area() - PI * 140.0 * 140.0).abs() < 0.1 * TAU * 140.0);
        for (x, y) in picture.positions() {
            let depth = 140.0 - centre(x, y).distance((150.0, 150.0).into());
            if depth.abs() > 0.81 {
                assert_eq!(picture.alpha(x, y), 255 * u8::from(depth > 0.0));
            }
        }
    }
}

#[test]
fn a_quadratic_encloses_two_thirds_of_its_box() {
    let mut scene = Scene::new();
    scene.fill(&svg_path("M5 65Q50 -55 95 65"), Color::BLACK);
    for device in devices() {
        assert!(
            (draw(device, &scene, (100, 70)).area() - 90.0 * 60.0 * 2.0 / 3.0).abs() < 0.1 * 160.0
        );
    }
}

#[test]
fn hundreds_of_windings_still_count() {
    for (rule, expected) in [(Fill::NonZero, true), (Fill::EvenOdd, false)] {
        let mut scene = Scene::new();
        scene.fill(&svg_path(&"M3 3H45V45H3Z".repeat(512)), Color::BLACK).fill_rule(rule);
        for device in devices() {
            draw(device, &scene, (48, 48))
                .assert_covers(|x, y| expected && (3..45).contains(&x) && (3..45).contains(&y));
        }
    }
}

#[test]
fn the_inverse_of_nothing_is_everything() {
    let mut scene = Scene::new();
    scene.fill(&svg_path(""), Color::BLACK).invert(true);
    for device in devices() {
        draw(device, &scene, (33, 17)).assert_covers(|_, _| true);
        draw(device, &Scene::new(), (33, 17)).assert_covers(|_, _| false);
    }
}
