//! The effects that read a pixel's neighbours or make a picture of their own.

use std::f64::consts::FRAC_PI_4;

use itertools::iproduct;
use windrule::filter::{Channel, Effect, Filter, Input, Kernel, Light, Lighting, Noise};
use windrule::kurbo::{Affine, Circle, Rect, Vec2};
use windrule::peniko::color::palette::css;
use windrule::peniko::{Color, Extend};
use windrule::{Error, RenderOptions, Scene, SceneFault};

use super::filters::{REGION, SQUARE, filtered};
use crate::support::*;

const INPUT: Input = Input::SOURCE;
const FRAME: Rect = Rect::new(0.0, 0.0, 32.0, 32.0);

fn square_under(region: Rect, effect: Effect) -> Scene {
    filtered(SQUARE, Color::BLACK, region, |filter| _ = filter.add(effect.clone()))
}

fn pictures(scene: &Scene) -> impl Iterator<Item = Picture> {
    devices().map(|device| draw(device, scene, (32, 32)))
}

#[test]
fn an_offset_by_part_of_a_pixel_shares_the_edge() {
    let scene = square_under(REGION, Effect::Offset { input: INPUT, by: Vec2::new(2.25, -0.5) });
    for picture in pictures(&scene) {
        assert_eq!([9, 10, 11, 26, 27].map(|x| picture.alpha(x, 16)), [0, 191, 255, 64, 0]);
        picture.assert_at(16, 7, [0, 0, 0, 128], BLEND_LEVELS);
    }
}

#[test]
fn eroding_and_dilating_move_each_edge_by_the_radius() {
    for (x, y) in [(0, 1), (2, 7), (5, 3), (6, 0), (40, 4)] {
        let (input, radius) = (INPUT, Vec2::new(x.into(), y.into()));
        for (effect, sign) in
            [(Effect::Erode { input, radius }, -1), (Effect::Dilate { input, radius }, 1)]
        {
            let within = |at: u32, radius: i32| {
                (8 - sign * radius..24 + sign * radius).contains(&(at as i32))
            };
            pictures(&square_under(REGION, effect))
                .for_each(|picture| picture.assert_covers(|u, v| within(u, x) && within(v, y)));
        }
    }
}

#[test]
fn a_kernel_is_turned_about_its_anchor() {
    // A convolution gives one pixel back as the kernel is written.
    let weights = [0.2, 0.4, 0.6, 0.8, 1.0, 0.0];
    let kernel = Kernel::new(3, weights).with_anchor(2, 1);
    let scene = filtered(Rect::new(5.0, 5.0, 6.0, 6.0), Color::BLACK, REGION, |filter| {
        filter.add(Effect::Convolve { input: INPUT, kernel: kernel.clone() });
    });
    for picture in pictures(&scene) {
        let found: Vec<_> = iproduct!(5..7, 5..8).map(|(y, x)| picture.alpha(x, y)).collect();
        assert_eq!((found, picture.area()), (vec![51, 102, 153, 204, 255, 0], 3.0));
    }
    let inverse = Kernel::new(1, [-1.0]).with_bias(1.0).with_alpha_kept(true);
    let scene = filtered(SQUARE, css::RED.with_alpha(0.4), REGION, |filter| {
        filter.add(Effect::Convolve { input: INPUT, kernel: inverse.clone() });
    });
    for picture in pictures(&scene) {
        assert_eq!([picture.at(16, 16), picture.at(2, 2)], [[0, 102, 102, 102], CLEAR]);
    }
}

#[test]
fn a_map_says_where_each_pixel_comes_from() {
    let scene = filtered(SQUARE, Color::BLACK, REGION, |filter| {
        let map = filter.add(Effect::Flood(Color::new([0.5, 1.0, 0.25, 0.5])));
        let channels = [Channel::Green, Channel::Blue];
        filter.add(Effect::Displace { input: INPUT, map, scale: 12.0, channels });
    });
    pictures(&scene)
        .for_each(|it| it.assert_covers(|x, y| (2..18).contains(&x) && (11..27).contains(&y)));
}

#[test]
fn a_subregion_is_continued_even_from_outside_the_frame() {
    type Covers = fn(u32) -> bool;
    let covers: [(Extend, Covers); 3] = [
        (Extend::Repeat, |x| x % 10 >= 7),
        (Extend::Reflect, |x| (7..13).contains(&(x % 20))),
        (Extend::Pad, |_| true),
    ];
    for (extend, is_covered) in covers {
        let (shape, region) =
            (Rect::new(-93.0, 0.0, 0.0, 32.0), Rect::new(-100.0, 0.0, 32.0, 32.0));
        let scene = filtered(shape, Color::BLACK, region, |filter| {
            filter.set_subregion(Some(Rect::new(-100.0, 0.0, -90.0, 32.0)));
            let input = filter.add(Effect::Offset { input: INPUT, by: Vec2::ZERO });
            filter.set_subregion(None);
            filter.add(Effect::Extend { input, extend });
        });
        pictures(&scene).for_each(|picture| picture.assert_covers(|x, _| is_covered(x)));
    }
}

#[test]
fn tiles_keep_a_period_that_is_not_whole_pixels() {
    let scene = filtered(Rect::new(0.0, 0.0, 1.0, 32.0), Color::BLACK, FRAME, |filter| {
        filter.set_subregion(Some(Rect::new(0.0, 0.0, 4.25, 32.0)));
        let input = filter.add(Effect::Offset { input: INPUT, by: Vec2::ZERO });
        filter.set_subregion(None);
        filter.add(Effect::Extend { input, extend: Extend::Repeat });
    });
    let starts = [0, 4, 8, 13, 17, 21, 25, 30];
    pictures(&scene).for_each(|picture| picture.assert_covers(|x, _| starts.contains(&x)));
}

#[test]
fn a_blur_of_a_padded_layer_does_not_fade_at_the_region() {
    let scene = filtered(SQUARE, Color::BLACK, SQUARE, |filter| {
        let input = filter.add(Effect::Extend { input: INPUT, extend: Extend::Pad });
        filter.add(Effect::Blur { input, deviation: Vec2::new(5.0, 1.5) });
    });
    pictures(&scene)
        .for_each(|it| it.assert_covers(|x, y| (8..24).contains(&x) && (8..24).contains(&y)));
}

#[test]
fn light_falls_on_a_surface_by_the_cosine_law() {
    let lit = |lighting| square_under(FRAME, Effect::Lighting { input: INPUT, lighting });
    let grey = |level: f64| [level, level, level, 1.0].map(|it| (255.0 * it).round() as u8);
    let from_left = Light::Distant { azimuth: 4.0 * FRAC_PI_4, elevation: FRAC_PI_4 };
    for picture in pictures(&lit(Lighting::diffuse(from_left))) {
        // Each side of the square is a slope of one, of which one faces the light.
        for (x, level) in [(0, FRAC_PI_4.sin()), (8, 1.0), (16, FRAC_PI_4.sin()), (23, 0.0)] {
            picture.assert_at(x, 16, grey(level), BLEND_LEVELS);
        }
    }
    let shiny = Lighting::specular(from_left, 8.0).with_color(css::RED).with_strength(0.5);
    let level = grey(0.5 * (0.5 * FRAC_PI_4).cos().powi(8))[0];
    pictures(&lit(shiny)).for_each(|it| it.assert_at(16, 16, [level, 0, 0, level], BLEND_LEVELS));

    let (position, target) = ([16.5, 16.5, 4.0], [16.5, 16.5, 0.0]);
    let spot = Light::Spot { position, target, exponent: 2.0, cone: Some(1.2) };
    let [point, spot] = [Light::Point(position), spot].map(|it| lit(Lighting::diffuse(it)));
    for (point, spot) in pictures(&point).zip(pictures(&spot)) {
        // Three up and four along.
        point.assert_at(20, 16, grey(0.6), BLEND_LEVELS);
        spot.assert_at(20, 16, grey(0.6 * 0.36), BLEND_LEVELS);
        assert_eq!(spot.at(30, 16), BLACK);
    }
}

#[test]
fn noise_is_the_same_everywhere_and_stays_in_place() {
    let noise = Noise::fractal(Vec2::new(0.11, 0.07)).with_octaves(3).with_seed(5);
    let scene = square_under(REGION, Effect::Noise(noise));
    let expected = draw(cpu(), &scene, (64, 32));
    let levels = || expected.pixels.iter().map(|pixel| pixel[3]);
    assert!(levels().min() < Some(80) && levels().max() > Some(175));
    let panned = RenderOptions::new().with_view(Affine::translate((-32.0, 0.0)));
    for device in devices() {
        let found = try_draw(device, &scene, (32, 32), panned).unwrap();
        found
            .positions()
            .for_each(|(x, y)| found.assert_at(x, y, expected.at(x + 32, y), BLEND_LEVELS));
    }
}

#[test]
fn stitched_noise_meets_itself() {
    let tile = Rect::new(-3.0, 0.0, 5.0, 8.0);
    let magnified = RenderOptions::new().with_view(Affine::translate((3.0, 0.0)).then_scale(32.0));
    let seam = |device, is_stitched| {
        let noise = Noise::fractal(Vec2::splat(0.3)).with_octaves(2).with_stitching(is_stitched);
        let picture =
            try_draw(device, &square_under(tile, Effect::Noise(noise)), (256, 256), magnified);
        let alpha = |x, y| picture.as_ref().unwrap().alpha(x, y);
        (0..256)
            .map(|at| {
                alpha(0, at).abs_diff(alpha(255, at)).max(alpha(at, 0).abs_diff(alpha(at, 255)))
            })
            .max()
    };
    assert!(seam(cpu(), false) > Some(30));
    // The two edges are a pixel apart, over which the noise changes by a few levels.
    devices().for_each(|device| assert!(seam(device, true) <= Some(4), "{device:?}"));
}

#[test]
fn images_are_scenes_that_other_effects_read() {
    let image = |shape: Rect, color| {
        let mut scene = Scene::new();
        scene.fill(&shape, color);
        Effect::Image(scene)
    };
    let scene = filtered(SQUARE, Color::BLACK, FRAME, |filter| {
        let red = filter.add(image(Rect::new(0.0, 0.0, 12.0, 99.0), css::RED));
        let blue = filter.add(image(Rect::new(-9.0, 0.0, 4.0, 32.0), css::BLUE));
        let below =
            filter.add(Effect::Blend { above: red, below: INPUT, mode: Default::default() });
        filter.add(Effect::Blend { above: blue, below, mode: Default::default() });
    });
    for picture in pictures(&scene) {
        assert_eq!([2, 10, 16, 28].map(|x| picture.at(x, 16)), [BLUE, RED, BLACK, CLEAR]);
    }
}

#[test]
fn effects_that_paint_where_the_layer_is_empty_fill_their_region() {
    let mut rows = [[0.0; 5]; 4];
    rows[3][4] = 1.0;
    let transfer = windrule::filter::Transfer::Table(vec![1.0, 1.0]);
    for effect in [
        Effect::ColorMatrix { input: INPUT, rows },
        Effect::Transfer { input: INPUT, channels: std::array::from_fn(|_| transfer.clone()) },
        Effect::Arithmetic { inputs: [INPUT; 2], k: [0.0, 0.0, 0.0, 1.0] },
        Effect::Convolve { input: INPUT, kernel: Kernel::new(1, [0.0]).with_bias(1.0) },
    ] {
        pictures(&square_under(FRAME, effect))
            .for_each(|picture| picture.assert_covers(|_, _| true));
    }
}

#[test]
fn a_frame_shows_the_same_in_parts_as_whole() {
    let mut filter = Filter::new(Rect::new(0.0, 0.0, 64.0, 64.0));
    filter.set_linear_light(true);
    let map = filter.add(Effect::Noise(Noise::turbulence(Vec2::splat(0.1))));
    let channels = [Channel::Red, Channel::Alpha];
    let input = filter.add(Effect::Displace { input: INPUT, map, scale: 9.0, channels });
    let input = filter.add(Effect::Dilate { input, radius: Vec2::new(3.0, 2.0) });
    let input = filter.add(Effect::Convolve { input, kernel: Kernel::new(7, [1.0 / 49.0; 49]) });
    let lighting = Lighting::diffuse(Light::Point([10.0, 20.0, 30.0])).with_height(4.0);
    filter.add(Effect::Lighting { input, lighting });
    let mut scene = Scene::new();
    scene.push_filter(&filter, Affine::IDENTITY);
    scene.fill(&Circle::new((30.0, 30.0), 12.0), css::TEAL);
    scene.pop_layer();

    let whole = draw(cpu(), &scene, (64, 64));
    for (device, left, top) in iproduct!(devices().collect::<Vec<_>>(), [0, 32], [0, 32]) {
        let view = Affine::translate((-f64::from(left), -f64::from(top)));
        let part =
            try_draw(device, &scene, (32, 32), RenderOptions::new().with_view(view)).unwrap();
        part.positions()
            .for_each(|(x, y)| part.assert_at(x, y, whole.at(left + x, top + y), BLEND_LEVELS));
    }
}

#[test]
fn bad_effects_are_refused() {
    let fault =
        |effect| match try_draw(cpu(), &square_under(REGION, effect), (8, 8), RenderOptions::new())
        {
            Err(Error::InvalidScene { index: 0, fault }) => fault,
            _ => panic!("it should fail"),
        };
    for kernel in [Kernel::new(0, []), Kernel::new(2, [1.0; 3]), Kernel::new(33, [1.0; 1089])] {
        assert!(matches!(
            fault(Effect::Convolve { input: INPUT, kernel }),
            SceneFault::Unsupported(_)
        ));
    }
    let (radius, lighting) = (Vec2::new(1.0, -1.0), Lighting::diffuse(Light::Point([f64::NAN; 3])));
    assert!(matches!(fault(Effect::Erode { input: INPUT, radius }), SceneFault::Negative(_)));
    assert_eq!(fault(Effect::Lighting { input: INPUT, lighting }), SceneFault::NotFinite("filter"));
}
