//! Blurred rectangles and backdrops.

use windrule::filter::{Effect, Filter, Input};
use windrule::kurbo::{Affine, Rect, Shape, Vec2};
use windrule::peniko::Color;
use windrule::peniko::color::palette::css;
use windrule::{Error, RenderOptions, Renderer, Scene, SceneFault, Target};

use super::centre;
use crate::support::*;

const FRAME: (u32, u32) = (64, 48);
const BOX: Rect = Rect::new(14.3, 12.0, 47.0, 35.6);

fn blur(region: Rect, deviation: f64) -> Filter {
    let mut filter = Filter::new(region);
    filter.add(Effect::Blur { input: Input::SOURCE, deviation: Vec2::splat(deviation) });
    filter
}

/// The Gaussian's integral over the rounded box, in thin rows.
fn exact_alpha(radius: f64, deviation: f64, x: u32, y: u32) -> f64 {
    const ROWS: u32 = 240;
    // A pixel averages over its own square.
    let (at, deviation) = (centre(x, y), (deviation * deviation + 1.0 / 12.0).sqrt());
    let density = |offset: f64| {
        (-0.5 * (offset / deviation).powi(2)).exp() / (deviation * std::f64::consts::TAU.sqrt())
    };
    let integral = |from: f64, to: f64, steps: u32, value: &dyn Fn(f64) -> f64| {
        let step = (to - from) / f64::from(steps);
        (0..steps).map(|index| step * value(from + (f64::from(index) + 0.5) * step)).sum::<f64>()
    };
    255.0
        * integral(BOX.y0, BOX.y1, ROWS, &|row| {
            let into_corner = (radius - (row - BOX.y0).min(BOX.y1 - row)).max(0.0);
            let inset = radius - (radius * radius - into_corner * into_corner).sqrt();
            density(row - at.y)
                * integral(BOX.x0 + inset, BOX.x1 - inset, 100, &|column| density(column - at.x))
        })
}

#[test]
fn a_blurred_rectangle_is_the_gaussians_integral_over_it() {
    for (radius, deviation) in [(0.0, 3.0), (8.0, 0.8), (5.0, 4.0), (11.8, 2.0), (11.8, 9.0)] {
        let mut scene = Scene::new();
        scene.fill_blurred_rect(BOX, radius, deviation, Color::BLACK);
        let spots = (0..24).flat_map(|n| [(4 + n, 2 + n), (38 + n, 33), (20, n)]);
        let expected: Vec<_> =
            spots.map(|(x, y)| (x, y, exact_alpha(radius, deviation, x, y))).collect();
        for device in devices() {
            let picture = draw(device, &scene, FRAME);
            for &(x, y, alpha) in &expected {
                let found = f64::from(picture.alpha(x, y));
                assert!(
                    (found - alpha).abs() < 1.5,
                    "{found} for {alpha} at {x}, {y} of {radius}, {deviation}"
                );
            }
        }
    }
}

#[test]
fn a_filter_that_blurs_a_box_looks_as_one_that_blurs_its_path() {
    let (shape, filter) = (BOX.to_rounded_rect(6.0), blur(BOX.inflate(7.0, 12.0), 3.0));
    let place = Affine::rotate_about(0.2, BOX.center());
    let [of_box, of_path] = [true, false].map(|is_box| {
        let mut scene = Scene::new();
        scene.push_filter(&filter, place);
        let draw = if is_box {
            scene.fill(&shape, css::NAVY)
        } else {
            scene.fill(&shape.to_path(1e-4), css::NAVY)
        };
        draw.transform(place).opacity(0.8);
        scene.pop_layer();
        scene
    });
    let expected = draw(cpu(), &of_path, FRAME);
    // The general blur is three boxes, which SVG allows to be 3% off.
    devices().for_each(|device| draw(device, &of_box, FRAME).assert_like(&expected, 8));
}

#[test]
fn a_blurred_rectangle_refuses_what_is_negative_or_not_finite() {
    for (radius, deviation, fault) in [
        (-1.0, 1.0, SceneFault::Negative("corner radius")),
        (1.0, -1.0, SceneFault::Negative("blur")),
        (1.0, f64::NAN, SceneFault::NotFinite("blur")),
    ] {
        let mut scene = Scene::new();
        scene.fill_blurred_rect(BOX, radius, deviation, Color::BLACK);
        let error = try_draw(cpu(), &scene, FRAME, RenderOptions::new()).err();
        assert_eq!(error, Some(Error::InvalidScene { index: 0, fault }));
    }
}

fn stripes() -> Scene {
    let mut scene = Scene::new();
    scene.fill(&Rect::new(-50.0, -50.0, 150.0, 150.0), css::WHITE);
    for left in (-48..112).step_by(16).map(f64::from) {
        scene.fill(&Rect::new(left, -50.0, left + 7.0, 150.0), css::CRIMSON);
    }
    scene
}

#[test]
fn a_backdrop_shows_what_is_beneath_it_through_its_filter() {
    // It reaches past the frame, where it sees what the scene has there.
    let panel = Rect::new(20.0, 8.0, 80.0, 30.0);
    let filter = blur(panel.inflate(12.0, 12.0), 3.0);
    let (mut frosted, mut redrawn) = (stripes(), stripes());
    frosted.fill_backdrop(&panel, &filter);
    redrawn.push_clip(&panel);
    redrawn.push_filter(&filter, Affine::IDENTITY);
    redrawn.append(&stripes(), Affine::IDENTITY);
    (0..2).for_each(|_| redrawn.pop_layer());
    for scene in [&mut frosted, &mut redrawn] {
        scene.fill(&Rect::new(30.0, 0.0, 34.0, 48.0), css::BLUE);
    }
    let expected = draw(cpu(), &redrawn, FRAME);
    assert!(
        expected.at(23, 20) != WHITE && expected.at(23, 40) == WHITE && expected.at(33, 20) == BLUE
    );
    devices().for_each(|device| draw(device, &frosted, FRAME).assert_like(&expected, 2));
}

#[test]
fn a_backdrop_sees_the_background_or_the_target_and_other_backdrops() {
    let mut invert = Filter::new(Rect::new(0.0, 0.0, 64.0, 48.0));
    let rows = [
        [-1.0, 0.0, 0.0, 0.0, 1.0],
        [0.0; 5],
        [0.0, 0.0, -1.0, 0.0, 1.0],
        [0.0, 0.0, 0.0, 1.0, 0.0],
    ];
    invert.add(Effect::ColorMatrix { input: Input::SOURCE, rows });
    let mut scene = Scene::new();
    scene.fill_backdrop(&Rect::new(10.0, 0.0, 40.0, 48.0), &invert);
    scene.fill_backdrop(&Rect::new(30.0, 0.0, 50.0, 48.0), &invert);
    for device in devices() {
        let (mut renderer, mut target) =
            (Renderer::new(device), Target::new(device, 64, 48).unwrap());
        let mut row = |options: RenderOptions| {
            renderer.render(&scene, &mut target, &options).unwrap();
            [5, 20, 35, 45].map(|x| Picture::of(&target).at(x, 20))
        };
        assert_eq!(row(RenderOptions::new().with_background(css::RED)), [RED, BLUE, RED, BLUE]);
        assert_eq!(row(RenderOptions::new().with_background(css::BLUE)), [BLUE, RED, BLUE, RED]);
        assert_eq!(row(RenderOptions::new().over_target()), [BLUE; 4]);
    }
}
