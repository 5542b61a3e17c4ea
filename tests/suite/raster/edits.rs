//! Scenes that change from frame to frame: what they cost, and that earlier frames never show.

use proptest::prelude::*;
use windrule::filter::{Effect, Filter, Input};
use windrule::kurbo::{Affine, Circle, Point, Rect, Size, Stroke};
use windrule::peniko::color::palette::css;
use windrule::peniko::{Color, Gradient, ImageAlphaType, ImageBrush, ImageData, ImageFormat, Mix};
use windrule::text::{Fonts, TextStyle};
use windrule::{
    Backend, Device, Error, Pattern, RenderOptions, Renderer, Scene, SceneFault, Target,
};

use crate::support::*;

const FRAME: (u32, u32) = (72, 56);

fn spot(n: u32) -> Point {
    Point::new(f64::from(n * 37 % 701) / 10.0, f64::from(n * 91 % 557) / 10.0)
}

fn color(n: u32) -> Color {
    Color::from_rgba8((n * 37) as u8, (n * 91) as u8, (n * 13) as u8, (120 + n % 2 * 135) as u8)
}

fn image(n: u32) -> ImageBrush {
    let data: Vec<_> = (0..4 * 24 * 24).map(|at| (at * (n + 7) / 5) as u8).collect();
    let (format, alpha_type) = (ImageFormat::Rgba8, ImageAlphaType::Alpha);
    ImageBrush::new(ImageData { data: data.into(), format, alpha_type, width: 24, height: 24 })
}

fn discs(scene: &mut Scene, numbers: std::ops::Range<u32>) {
    numbers.for_each(|n| _ = scene.fill(&Circle::new(spot(n), 1.0 + f64::from(n % 4)), color(n)));
}

/// Adds one of each kind of thing that a renderer keeps in its own way.
fn add(scene: &mut Scene, kind: u32, n: u32) {
    let (disc, rect) = (Circle::new(spot(n), 11.0), Rect::from_center_size(spot(n), (30.0, 17.0)));
    match kind {
        0 => discs(scene, n..n + 300),
        1 => discs(scene, n..n + 2),
        2 => _ = scene.stroke(&disc, &Stroke::new(2.0).with_dashes(0.0, [3.0, 2.0]), color(n)),
        3 => _ = scene.stroke(&rect, &Stroke::new(1.0), color(n)).non_scaling(true),
        4 => _ = scene.fill(&rect, &image(n)).brush_transform(Affine::scale(0.3)),
        5 => {
            _ = scene
                .fill(&disc, &Gradient::new_radial(spot(n), 9.0).with_stops([color(n), css::RED]))
        }
        6 => {
            let text = Fonts::new().shape(&format!("Text {n}"), &TextStyle::new(13.0)).unwrap();
            scene.fill_text(&text, spot(n), color(n));
        }
        7 => _ = scene.fill_blurred_rect(rect, 4.0, 2.0, color(n)),
        8 => {
            scene.push_clip(&disc);
            discs(scene, n..n + 40);
            scene.pop_layer();
        }
        9 => {
            // A blur would need millions of texels at the deepest zoom.
            let mut tint = Filter::new(rect);
            let flood = tint.add(Effect::Flood(color(n)));
            tint.add(Effect::Blend {
                above: flood,
                below: Input::SOURCE,
                mode: Mix::Multiply.into(),
            });
            scene.push_filter(&tint, Affine::IDENTITY);
            scene.fill(&disc, color(n + 1));
            scene.pop_layer();
        }
        _ => {
            let mut tile = Scene::new();
            tile.fill(&Circle::new((2.0, 2.0), 1.5), color(n));
            scene.fill(&rect, &Pattern::new(tile, Size::new(5.0, 4.0)));
        }
    }
}

#[derive(Clone, Debug)]
enum Edit {
    Add { kind: u32, n: u32 },
    Clear,
    Append { from: usize, transform: Affine },
    Clone { from: usize },
}

fn transforms() -> impl Strategy<Value = Affine> {
    let scale = prop::sample::select(vec![1.0, 1.0, 0.4, 1.3, 5.0, 900.0]);
    (scale, -1..2, -9.0..9.0).prop_map(|(scale, turn, shift): (f64, i32, f64)| {
        Affine::scale_about(scale, (36.0, 28.0))
            .pre_rotate(0.3 * f64::from(turn))
            .then_translate((shift, 0.0).into())
    })
}

fn edits() -> impl Strategy<Value = Edit> {
    prop_oneof![
        8 => (0..11_u32, 0..1000_u32).prop_map(|(kind, n)| Edit::Add { kind, n }),
        1 => Just(Edit::Clear),
        3 => (0..3_usize, transforms()).prop_map(|(from, transform)| Edit::Append { from, transform }),
        1 => (0..3_usize).prop_map(|from| Edit::Clone { from }),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig { max_shrink_iters: 0, ..seeded(4) })]

    #[test]
    fn after_any_edits_and_views_a_frame_is_that_of_a_fresh_renderer(
        steps in prop::collection::vec((0..3_usize, edits(), 0..3_usize, transforms()), 24),
    ) {
        for device in devices() {
            let (mut renderer, mut scenes) = (Renderer::new(device), [(); 3].map(|()| Scene::new()));
            let mut target = Target::new(device, FRAME.0, FRAME.1).unwrap();
            for (edited, edit, shown, view) in &steps {
                match *edit {
                    Edit::Add { kind, n } => add(&mut scenes[*edited], kind, n),
                    Edit::Clear => scenes[*edited].clear(),
                    Edit::Append { from, transform } => {
                        let other = scenes[from].clone();
                        scenes[*edited].append(&other, transform);
                    }
                    Edit::Clone { from } => scenes[*edited] = scenes[from].clone(),
                }
                let options = RenderOptions::new().with_view(*view);
                renderer.render(&scenes[*shown], &mut target, &options).unwrap();
                let fresh = try_draw(device, &scenes[*shown], FRAME, options).unwrap();
                Picture::of(&target).assert_like(&fresh, 0);
            }
        }
    }
}

#[test]
fn an_appended_scene_draws_as_its_calls_do() {
    let place = Affine::rotate_about(0.4, (30.0, 30.0)).pre_scale(0.8);
    for kind in 0..11 {
        println!("kind {kind}");
        let (mut inner, mut outer) = (Scene::new(), Scene::new());
        add(&mut inner, kind, 50 * kind + 3);
        outer.append(&inner, place);
        let expected =
            try_draw(cpu(), &inner, FRAME, RenderOptions::new().with_view(place)).unwrap();
        // What is appended stays as it was then.
        inner.fill(&Rect::new(0.0, 0.0, 99.0, 99.0), css::RED);
        devices().for_each(|device| draw(device, &outer, FRAME).assert_like(&expected, 3));
    }
}

#[test]
fn a_fault_within_an_appended_scene_is_numbered_among_all_calls() {
    let (mut good, mut bad, mut scene) = (Scene::new(), Scene::new(), Scene::new());
    discs(&mut good, 0..500);
    bad.append(&good, Affine::IDENTITY);
    bad.fill(&Circle::new((f64::NAN, 0.0), 1.0), css::RED);
    discs(&mut scene, 0..3);
    scene.append(&good, Affine::IDENTITY);
    scene.append(&bad, Affine::IDENTITY);
    let error = try_draw(cpu(), &scene, FRAME, RenderOptions::new()).err();
    assert_eq!(
        error,
        Some(Error::InvalidScene { index: 1003, fault: SceneFault::NotFinite("path") })
    );
}

/// Devices whose traffic no other test adds to.
fn own_gpus() -> impl Iterator<Item = Device> {
    let open = |backend| if_wanted(backend, "a test of uploads", || open_own(backend));
    [Backend::Wgpu, Backend::Cuda, Backend::OpenCl].into_iter().filter_map(open)
}

#[test]
fn a_frame_uploads_only_what_is_new_in_it() {
    let tile = |number: u32| {
        let mut scene = Scene::new();
        discs(&mut scene, 250 * number..250 * (number + 1));
        scene
    };
    for device in own_gpus() {
        let (mut renderer, mut target) =
            (Renderer::new(&device), Target::new(&device, 64, 64).unwrap());
        let mut uploaded = |tiles: &[Scene], dragged: f64| {
            let (mut scene, before) = (Scene::new(), device.traffic().uploaded);
            for (number, tile) in tiles.iter().enumerate() {
                scene.append(tile, Affine::translate((dragged, 0.0)));
                if number == 11 {
                    scene.fill(&Circle::new((dragged, 9.0), 5.0), css::RED);
                }
            }
            renderer.render(&scene, &mut target, &RenderOptions::new()).unwrap();
            device.traffic().uploaded - before
        };
        let mut tiles: Vec<_> = (0..24).map(tile).collect();
        let one_tile = uploaded(&tiles, 0.0) / 24;
        let moved = uploaded(&tiles, 3.0);
        assert!(moved < 4096 && one_tile > 50_000, "{moved} and {one_tile} bytes");
        // More than the arena has to spare, so that the room of earlier ones must be used again.
        for number in 24..60 {
            tiles[number as usize * 7 % 24] = tile(number);
            let replaced = uploaded(&tiles, 3.0);
            assert!(
                replaced.abs_diff(one_tile) < 4096,
                "{replaced} bytes for a tile of {one_tile}"
            );
        }
    }
}

#[test]
fn ever_new_images_glyphs_and_scenes_leave_device_memory_flat() {
    for device in gpus() {
        let (mut renderer, mut target) =
            (Renderer::new(device), Target::new(device, 32, 32).unwrap());
        // The caller keeps them all, so the renderer must let go by itself.
        let mut kept = Vec::new();
        let bytes = (0..90).map(|n| {
            let (mut part, mut scene) = (Scene::new(), Scene::new());
            [4, 6, 8].into_iter().for_each(|kind| add(&mut part, kind, 100 + n));
            scene.append(&part, Affine::scale(0.4));
            kept.push(part);
            renderer.render(&scene, &mut target, &RenderOptions::new()).unwrap().device_bytes
        });
        let bytes: Vec<_> = bytes.collect();
        assert!(bytes[89] <= bytes[20] + bytes[20] / 4, "{} grew to {}", bytes[20], bytes[89]);
    }
}
