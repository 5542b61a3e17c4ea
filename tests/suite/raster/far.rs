//! Geometry far larger than the frame, or far from the origin.

use windrule::kurbo::{Affine, Cap, Circle, Join, Rect, Stroke};
use windrule::peniko::Color;
use windrule::{RenderOptions, Scene};

use super::{polyline, svg_path};
use crate::support::*;

const FRAME: (u32, u32) = (64, 64);
const DISTANCES: [f64; 6] = [3e4, 1e5, 3e9, 2e12, 4e17, 1e38];

fn filled(corners: &[(f64, f64)]) -> Scene {
    let mut scene = Scene::new();
    scene.fill(&polyline(corners.iter().copied()), Color::BLACK);
    scene
}

#[test]
fn a_far_corner_in_any_direction_leaves_straight_bars() {
    for far in &DISTANCES[2..] {
        for device in devices() {
            let bar = |corners: &[_]| draw(device, &filled(corners), FRAME);
            bar(&[(32.0, 8.0), (*far, 16.0), (32.0, 24.0)])
                .assert_covers(|x, y| x >= 32 && (8..24).contains(&y));
            bar(&[(32.0, 8.0), (-far, 16.0), (32.0, 24.0)])
                .assert_covers(|x, y| x < 32 && (8..24).contains(&y));
            bar(&[(8.0, 32.0), (16.0, *far), (24.0, 32.0)])
                .assert_covers(|x, y| y >= 32 && (8..24).contains(&x));
            bar(&[(8.0, 32.0), (16.0, -far), (24.0, 32.0)])
                .assert_covers(|x, y| y < 32 && (8..24).contains(&x));
        }
    }
}

#[test]
fn an_edge_with_both_ends_far_away_passes_where_it_should() {
    let half_plane = |far: f64| filled(&[(-far + 10.0, -far), (far + 10.0, far), (-far, far)]);
    for device in devices() {
        let expected = draw(device, &half_plane(100.0), FRAME);
        DISTANCES[..4]
            .iter()
            .for_each(|&far| draw(device, &half_plane(far), FRAME).assert_like(&expected, 1));
    }
}

#[test]
fn a_stroke_to_a_far_point_keeps_its_width() {
    for far in DISTANCES {
        let mut scene = Scene::new();
        let stroke = Stroke::new(4.0).with_caps(Cap::Butt).with_join(Join::Miter);
        scene.stroke(&polyline([(30.0, 10.0), (30.0, 40.0), (31.0, far)]), &stroke, Color::BLACK);
        for device in devices() {
            draw(device, &scene, FRAME).assert_covers(|x, y| (28..32).contains(&x) && y >= 10);
        }
    }
}

#[test]
fn the_rim_of_a_huge_curve_lies_where_it_should() {
    for size in [1e5, 1e8, 1e12] {
        let mut scene = Scene::new();
        // A parabola whose lowest point is at (32, 20).
        let (left, right, low, high) = (32.0 - size, 32.0 + size, 20.0 + size, 20.0 - size);
        scene.fill(&svg_path(&format!("M{left} {high}Q32 {low} {right} {high}Z")), Color::BLACK);
        for device in devices() {
            assert!((draw(device, &scene, FRAME).area() - 64.0 * 20.0).abs() < 64.0 * 0.11);
        }
    }
}

#[test]
fn a_pen_wider_than_fixed_point_still_has_its_edge() {
    for radius in [1e4, 1e7, 1e12] {
        let mut scene = Scene::new();
        scene.stroke(
            &polyline([(20.0, -radius + 30.0), (1e3, -radius + 30.0)]),
            &Stroke::new(2.0 * radius).with_caps(Cap::Butt),
            Color::BLACK,
        );
        for device in devices() {
            draw(device, &scene, FRAME).assert_covers(|x, y| x >= 20 && y < 30);
        }
    }
}

#[test]
fn small_shapes_far_from_the_origin_stay_sharp_at_any_zoom() {
    let shapes = |place: Affine| {
        let mut scene = Scene::new();
        scene.fill(&Rect::new(3.25, 4.5, 30.0, 20.75), Color::BLACK).transform(place);
        scene
            .stroke(&Circle::new((40.0, 40.0), 15.0), &Stroke::new(3.0), Color::BLACK)
            .transform(place);
        scene
    };
    for (origin, zoom) in [(1e7, 1.0), (500.0, 1e4), (6e6, 1e3), (0.0, 1e-9)] {
        let place = Affine::scale(1.0 / zoom).then_translate((origin, -origin).into());
        for device in devices() {
            let picture = try_draw(
                device,
                &shapes(place),
                FRAME,
                RenderOptions::new().with_view(place.inverse()),
            )
            .unwrap();
            picture.assert_like(&draw(device, &shapes(Affine::IDENTITY), FRAME), 2);
        }
    }
}

#[test]
fn a_view_or_transform_that_collapses_draws_nothing() {
    let mut scene = filled(&[(0.0, 0.0), (50.0, 0.0), (0.0, 50.0)]);
    scene.stroke(&svg_path("M0 0C9 9 30 0 50 50"), &Stroke::new(5.0), Color::BLACK);
    for collapse in [Affine::scale(0.0), Affine::scale_non_uniform(1.0, 0.0), Affine::scale(1e-200)]
    {
        let mut collapsed = Scene::new();
        collapsed.append(&scene, collapse);
        for device in devices() {
            assert_eq!(
                try_draw(device, &scene, FRAME, RenderOptions::new().with_view(collapse))
                    .unwrap()
                    .area(),
                0.0
            );
            assert_eq!(draw(device, &collapsed, FRAME).area(), 0.0);
        }
    }
}
