//! Gradients, against their formulas.

use std::f64::consts::TAU;

use windrule::kurbo::{Affine, Point, Rect};
use windrule::peniko::color::ColorSpaceTag;
use windrule::peniko::color::palette::css;
use windrule::peniko::{Color, Extend, Gradient, InterpolationAlphaSpace};
use windrule::{RenderOptions, Scene};

use super::centre;
use crate::support::*;

const EVERYWHERE: Rect = Rect::new(-500.0, -500.0, 500.0, 500.0);

fn filled(gradient: &Gradient) -> Scene {
    let mut scene = Scene::new();
    scene.fill(&EVERYWHERE, gradient);
    scene
}

fn grey(t: f64) -> [u8; 4] {
    let level = (255.0 * t.clamp(0.0, 1.0)).round() as u8;
    [level, level, level, 255]
}

fn check_ramp(gradient: Gradient, expected: impl Fn(Point) -> [u8; 4]) {
    let scene = filled(&gradient.with_stops([Color::BLACK, Color::WHITE]));
    for device in devices() {
        let picture = draw(device, &scene, (64, 48));
        picture
            .positions()
            .for_each(|(x, y)| picture.assert_at(x, y, expected(centre(x, y)), BLEND_LEVELS));
    }
}

#[test]
fn linear_gradients_pad_repeat_and_reflect() {
    let gradient = Gradient::new_linear((20.0, 10.0), (36.0, 18.0));
    let t = |point: Point| ((point.x - 20.0) * 16.0 + (point.y - 10.0) * 8.0) / 320.0;
    check_ramp(gradient.clone(), |point| grey(t(point)));
    check_ramp(gradient.clone().with_extend(Extend::Repeat), |point| {
        grey(t(point).rem_euclid(1.0))
    });
    check_ramp(gradient.with_extend(Extend::Reflect), |point| {
        grey(1.0 - (t(point).rem_euclid(2.0) - 1.0).abs())
    });
}

#[test]
fn radial_gradients_grow_from_their_centre() {
    check_ramp(Gradient::new_radial((30.5, 20.5), 25.0), |point| {
        grey(point.distance((30.5, 20.5).into()) / 25.0)
    });
}

#[test]
fn focal_gradients_take_the_last_circle_through_each_pixel() {
    // The focus lies inside the last circle, and then outside it, where the gradient is a cone.
    for (focus, focal_radius) in [(Point::new(24.2, 20.1), 3.0), (Point::new(6.2, 20.1), 1.0)] {
        let (last, radius) = (Point::new(32.0, 24.0), 17.0);
        check_ramp(
            Gradient::new_two_point_radial(focus, focal_radius as f32, last, radius as f32),
            |point| {
                let (step, growth, offset) = (last - focus, radius - focal_radius, point - focus);
                let (a, b) =
                    (step.hypot2() - growth * growth, offset.dot(step) + focal_radius * growth);
                let root = (b * b - a * (offset.hypot2() - focal_radius * focal_radius)).sqrt();
                let t = ((b + root) / a).max((b - root) / a);
                if focal_radius + t * growth >= 0.0 { grey(t) } else { CLEAR }
            },
        );
    }
}

#[test]
fn sweep_gradients_turn_clockwise_and_may_pass_zero() {
    let angle = |point: Point| (point - Point::new(30.0, 20.0)).atan2();
    check_ramp(Gradient::new_sweep((30.0, 20.0), 1.0, 4.0), |point| {
        grey((angle(point).rem_euclid(TAU) - 1.0) / 3.0)
    });
    check_ramp(Gradient::new_sweep((30.0, 20.0), -1.0, 2.0), |point| {
        grey((angle(point) + 1.0).rem_euclid(TAU) / 3.0)
    });
}

#[test]
fn a_gradient_follows_the_brush_path_and_view_transforms() {
    let [brush, path, view] =
        [Affine::scale(20.0), Affine::translate((5.0, 0.0)), Affine::rotate(0.4).then_scale(1.5)];
    let mut scene = Scene::new();
    let gradient =
        Gradient::new_linear((0.0, 0.0), (1.0, 0.0)).with_stops([Color::BLACK, Color::WHITE]);
    scene.fill(&EVERYWHERE, &gradient).brush_transform(brush).transform(path);
    for device in devices() {
        let picture =
            try_draw(device, &scene, (48, 48), RenderOptions::new().with_view(view)).unwrap();
        for (x, y) in picture.positions() {
            picture.assert_at(
                x,
                y,
                grey(((view * path * brush).inverse() * centre(x, y)).x),
                BLEND_LEVELS,
            );
        }
    }
}

#[test]
fn hard_stops_stay_sharp() {
    let stops = [(0.0, css::RED), (0.5, css::RED), (0.5, css::BLUE), (1.0, css::BLUE)];
    let scene = filled(&Gradient::new_linear((-9990.0, 0.0), (10010.0, 0.0)).with_stops(stops));
    for device in devices() {
        let picture = draw(device, &scene, (20, 1));
        assert_eq!([picture.at(9, 0), picture.at(10, 0)], [RED, BLUE]);
    }
}

#[test]
fn stops_mix_in_the_space_that_the_gradient_names() {
    let line = Gradient::new_linear((0.0, 0.0), (1.0, 0.0));
    let fade = line.clone().with_stops([css::RED, css::BLUE.with_alpha(0.0)]);
    let straight =
        fade.clone().with_interpolation_alpha_space(InterpolationAlphaSpace::Unpremultiplied);
    let in_light = line
        .with_stops([Color::BLACK, Color::WHITE])
        .with_interpolation_cs(ColorSpaceTag::LinearSrgb);
    for device in devices() {
        for (gradient, middle) in [
            (&fade, [128, 0, 0, 128]),
            (&straight, [64, 0, 64, 128]),
            (&in_light, [188, 188, 188, 255]),
        ] {
            draw(device, &filled(gradient), (1, 1)).assert_at(0, 0, middle, BLEND_LEVELS);
        }
    }
}

#[test]
fn degenerate_gradients_show_their_last_stop_or_nothing() {
    let point = Gradient::new_linear((3.0, 3.0), (3.0, 3.0)).with_stops([css::RED, css::BLUE]);
    let line = Gradient::new_linear((0.0, 0.0), (4.0, 0.0));
    for device in devices() {
        for (gradient, color) in
            [(&point, BLUE), (&line.clone().with_stops([(0.3, css::RED)]), RED), (&line, CLEAR)]
        {
            assert_eq!(draw(device, &filled(gradient), (4, 1)).pixels, [color; 4]);
        }
    }
}
