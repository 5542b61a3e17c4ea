//! Filters, against their formulas.

use windrule::filter::{Effect, Filter, Input, Transfer};
use windrule::kurbo::{Affine, Circle, Rect, Stroke, Vec2};
use windrule::peniko::color::palette::css;
use windrule::peniko::{Color, Compose, Mix};
use windrule::{Error, RenderOptions, Renderer, Scene, SceneFault, Target};

use crate::support::*;

pub const REGION: Rect = Rect::new(-2e3, -2e3, 2e3, 2e3);
pub const SQUARE: Rect = Rect::new(8.0, 8.0, 24.0, 24.0);
const INPUT: Input = Input::SOURCE;

pub fn filtered(shape: Rect, color: Color, region: Rect, build: impl Fn(&mut Filter)) -> Scene {
    let (mut scene, mut filter) = (Scene::new(), Filter::new(region));
    build(&mut filter);
    scene.push_filter(&filter, Affine::IDENTITY);
    scene.fill(&shape, color);
    scene.pop_layer();
    scene
}

#[track_caller]
fn assert_recolours(color: Color, expected: [u8; 4], build: impl Fn(&mut Filter)) {
    let scene = filtered(SQUARE, color, REGION, build);
    devices().for_each(|device| {
        draw(device, &scene, (32, 32)).assert_at(16, 16, expected, BLEND_LEVELS)
    });
}

/// The share of a Gaussian of unit deviation that lies below `z`.
fn normal_share(z: f64) -> f64 {
    let steps = (0..4000).map(|step| z.min(8.0) - (f64::from(step) + 0.5) * 0.005);
    steps.map(|x| (-0.5 * x * x).exp() * 0.005).sum::<f64>() / std::f64::consts::TAU.sqrt()
}

#[test]
fn the_cpu_shows_nothing_of_earlier_frames_with_any_number_of_threads() {
    let ring = |radius: f64, color: Color| {
        let (mut scene, mut filter) = (Scene::new(), Filter::new(REGION));
        filter.add(Effect::Offset { input: INPUT, by: Vec2::new(2.0, -1.0) });
        scene.push_filter(&filter, Affine::IDENTITY);
        scene.stroke(&Circle::new((72.0, 72.0), radius), &Stroke::new(140.0 - 2.0 * radius), color);
        scene.pop_layer();
        scene
    };
    // Their planes are alike in size and large enough to be reused, and the disc fills the ring.
    let (disc, ring) = (ring(35.0, css::RED), ring(66.0, css::TEAL));
    let expected = draw(cpu(), &ring, (144, 144));
    for threads in [1, 3] {
        let mut renderer = Renderer::new(cpu());
        let mut target = Target::new(cpu(), 144, 144).unwrap();
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| {
            for scene in [&ring, &disc, &ring] {
                renderer.render(scene, &mut target, &RenderOptions::new()).unwrap();
            }
        });
        Picture::of(&target).assert_like(&expected, 0);
    }
}

#[test]
fn a_blurred_edge_follows_the_gaussian_along_either_axis() {
    // Three boxes are within 3% of a Gaussian by the specification, and an edge halves that.
    const LEVELS: f64 = 5.0;
    for deviation in [1.0, 1.9, 2.6, 7.0, 60.0] {
        let blur = |deviation| {
            move |filter: &mut Filter| _ = filter.add(Effect::Blur { input: INPUT, deviation })
        };
        let across = filtered(
            Rect::new(-2e3, 0.0, 40.0, 9.0),
            Color::BLACK,
            REGION,
            blur(Vec2::new(deviation, 0.0)),
        );
        let down = filtered(
            Rect::new(0.0, -2e3, 9.0, 40.0),
            Color::BLACK,
            REGION,
            blur(Vec2::new(0.0, deviation)),
        );
        for device in devices() {
            let (across, down) = (draw(device, &across, (80, 10)), draw(device, &down, (10, 80)));
            for at in 0..80 {
                let expected = 255.0 * normal_share((39.5 - f64::from(at)) / deviation);
                assert!(
                    (f64::from(across.alpha(at, 8)) - expected).abs() <= LEVELS,
                    "{deviation} at {at}"
                );
                assert_eq!(
                    [down.alpha(8, at), down.alpha(9, at), across.alpha(at, 9)],
                    [across.alpha(at, 8), 0, 0]
                );
            }
        }
    }
}

#[test]
fn long_lines_blur_evenly() {
    let blur = |filter: &mut Filter| {
        _ = filter.add(Effect::Blur { input: INPUT, deviation: Vec2::new(9.0, 0.0) })
    };
    let scene = filtered(
        Rect::new(-900.0, 0.0, 4e3, 2.0),
        Color::BLACK,
        Rect::new(-900.0, 0.0, 4e3, 2.0),
        blur,
    );
    devices().for_each(|device| draw(device, &scene, (2500, 2)).assert_covers(|_, _| true));
}

#[test]
fn an_offset_brings_in_what_lies_outside_the_frame() {
    let scene = filtered(SQUARE - Vec2::new(100.0, 0.0), Color::BLACK, REGION, |filter| {
        filter.add(Effect::Offset { input: INPUT, by: Vec2::new(103.0, -2.0) });
    });
    for device in devices() {
        draw(device, &scene, (32, 32))
            .assert_covers(|x, y| (11..27).contains(&x) && (6..22).contains(&y));
    }
}

#[test]
fn regions_and_subregions_limit_a_flood() {
    let scene = filtered(Rect::ZERO, Color::BLACK, SQUARE, |filter| {
        filter.set_subregion(Some(Rect::new(12.0, 0.0, 40.0, 20.0)));
        filter.add(Effect::Flood(css::RED));
    });
    for device in devices() {
        draw(device, &scene, (32, 32))
            .assert_covers(|x, y| (12..24).contains(&x) && (8..20).contains(&y));
    }
}

#[test]
fn a_drop_shadow_lies_beneath_and_turns_with_the_view() {
    let scene = filtered(SQUARE, css::RED, REGION, |filter| {
        _ = filter.add_drop_shadow(INPUT, Vec2::new(10.0, 0.0), Vec2::ZERO, css::BLUE)
    });
    let turned = RenderOptions::new()
        .with_view(Affine::rotate_about(std::f64::consts::FRAC_PI_2, (16.0, 16.0)));
    for device in devices() {
        let (plain, turned) =
            (draw(device, &scene, (40, 40)), try_draw(device, &scene, (40, 40), turned).unwrap());
        assert_eq!([plain.at(20, 16), plain.at(30, 16), plain.at(16, 30)], [RED, BLUE, CLEAR]);
        assert_eq!([turned.at(16, 20), turned.at(16, 30), turned.at(30, 16)], [RED, BLUE, CLEAR]);
    }
}

#[test]
fn what_casts_a_shadow_stays_sharp_at_any_zoom() {
    let scene = filtered(SQUARE, css::RED, REGION, |filter| {
        _ = filter.add_drop_shadow(INPUT, Vec2::new(1.0, 0.0), Vec2::ZERO, css::BLUE)
    });
    let view = Affine::translate((-24.0, -16.0)).then_scale(1e4).then_translate((20.0, 0.0).into());
    for device in devices() {
        let picture =
            try_draw(device, &scene, (40, 4), RenderOptions::new().with_view(view)).unwrap();
        assert_eq!([19, 20].map(|x| picture.at(x, 2)), [RED, BLUE]);
    }
}

#[test]
fn matrices_and_curves_work_on_straight_colours() {
    let color = Color::new([0.2, 0.5, 0.8, 0.5]);
    let rows = [
        [0.0, 0.0, 1.0, 0.0, 0.0],
        [1.0, 0.0, 0.0, 0.0, 0.2],
        [9.0, 0.0, 0.0, 0.0, 0.0],
        [0.0, 0.0, 0.0, 2.0, 0.0],
    ];
    assert_recolours(color, [204, 102, 255, 255], |filter| {
        _ = filter.add(Effect::ColorMatrix { input: INPUT, rows })
    });
    assert_recolours(color, [153, 102, 107, 255], |filter| {
        let gamma = Transfer::Gamma { amplitude: 0.5, exponent: 2.0, offset: 0.1 };
        let channels = [
            Transfer::Table(vec![1.0, 0.0, 1.0]),
            Transfer::Discrete(vec![0.0, 0.4, 1.0]),
            gamma,
            Transfer::Table(vec![1.0]),
        ];
        filter.add(Effect::Transfer { input: INPUT, channels });
    });
}

#[test]
fn two_inputs_combine_in_srgb_or_in_linear_light() {
    for (in_linear_light, level) in [(false, 128), (true, 188)] {
        assert_recolours(Color::BLACK, [level, level, level, 255], |filter| {
            filter.set_linear_light(in_linear_light);
            let white = filter.add(Effect::Flood(Color::WHITE));
            filter.add(Effect::Arithmetic { inputs: [INPUT, white], k: [0.0, 0.5, 0.5, 0.0] });
        });
    }
    assert_recolours(css::YELLOW, [0, 255, 0, 255], |filter| {
        let cyan = filter.add(Effect::Flood(css::CYAN));
        filter.add(Effect::Blend { above: INPUT, below: cyan, mode: Mix::Multiply.into() });
    });
    assert_recolours(css::RED.with_alpha(0.4), [0, 0, 0, 102], |filter| {
        filter.add(Effect::Blend {
            above: Input::SOURCE_ALPHA,
            below: INPUT,
            mode: Compose::Copy.into(),
        });
    });
}

#[test]
fn filters_nest_within_filters_and_clips() {
    let mut filter = Filter::new(REGION);
    filter.add(Effect::Offset { input: INPUT, by: Vec2::new(3.0, 0.0) });
    let mut scene = Scene::new();
    scene.push_clip(&Rect::new(0.0, 0.0, 28.0, 20.0));
    scene.push_filter(&filter, Affine::IDENTITY);
    scene.push_filter(&filter, Affine::scale(2.0));
    scene.fill(&SQUARE, Color::BLACK);
    (0..3).for_each(|_| scene.pop_layer());
    for device in devices() {
        draw(device, &scene, (40, 32))
            .assert_covers(|x, y| (17..28).contains(&x) && (8..20).contains(&y));
    }
}

#[test]
fn bad_filters_name_their_call() {
    let fault = |scene: &Scene| match try_draw(cpu(), scene, (8, 8), RenderOptions::new()) {
        Err(Error::InvalidScene { index: 0, fault }) => fault,
        _ => panic!("it should fail"),
    };
    let blur = |x| {
        filtered(SQUARE, css::RED, REGION, move |filter| {
            _ = filter.add(Effect::Blur { input: INPUT, deviation: Vec2::new(x, 1.0) })
        })
    };
    assert_eq!(
        [fault(&blur(f64::NAN)), fault(&blur(-1.0))],
        [SceneFault::NotFinite("filter"), SceneFault::Negative("blur")]
    );

    let foreign = Filter::new(REGION).add(Effect::Flood(css::RED));
    let stray = filtered(SQUARE, css::RED, REGION, |filter| {
        _ = filter.add(Effect::Offset { input: foreign, by: Vec2::ZERO })
    });
    assert!(matches!(fault(&stray), SceneFault::Unsupported(_)));

    let mut open = Scene::new();
    open.push_filter(&Filter::new(REGION), Affine::IDENTITY);
    assert_eq!(fault(&open), SceneFault::UnclosedLayer);
}
