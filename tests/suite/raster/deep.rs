//! Tiles with so many commands, or so many pieces of one path, that a GPU shares out their work.
//! The CPU draws them one by one.

use std::ops::Range;

use windrule::kurbo::{Affine, BezPath, Rect, Vec2};
use windrule::peniko::{Color, Compose, Fill, Mix};
use windrule::{
    Antialias, Buffer, MaskKind, Outcome, RenderOptions, Renderer, Scene, Series, Target,
};

use super::{polyline, svg_path};
use crate::support::*;

const FRAME: (u32, u32) = (32, 16);
/// Its box reaches into the first tile and it does not, so what it clips is there but hidden.
const BESIDE_A_TILE: &str = "M31 0V80L2 80L17 15V0Z";

fn hash(n: u32, part: u32) -> u32 {
    let bits = (8 * n + part + 1).wrapping_mul(0x9e37_79b9);
    (bits ^ bits >> 15).wrapping_mul(0x85eb_ca6b) >> 8
}

fn place(n: u32) -> Vec2 {
    Vec2::new(f64::from(hash(n, 0) % 1800) / 100.0, f64::from(hash(n, 1) % 1400) / 100.0)
}

fn tint(n: u32) -> [u8; 4] {
    [2, 3, 4, 5].map(|part| hash(n, part) as u8)
}

fn triangle(side: f64) -> BezPath {
    polyline([(0.0, 0.0), (side, 0.3), (0.4, side)])
}

/// Specks are so small that even the first of a thousand shows, and so does their order.
fn specks(scene: &mut Scene, numbers: Range<u32>) {
    for n in numbers {
        let [red, green, blue, alpha] = tint(n);
        let color = Color::from_rgba8(red, green, blue, alpha);
        scene.fill(&triangle(1.5), color).transform(Affine::translate(place(n)));
    }
}

/// Layers of every kind around some `size` specks each, with more layers among them.
fn layers(scene: &mut Scene, numbers: Range<u32>, size: u32) {
    let mut first = numbers.start;
    while first < numbers.end {
        let end = numbers.end.min(first + 1 + hash(first, 6) % (2 * size));
        let kind = (hash(first, 7) + size) % 8;
        match kind {
            0 => _ = scene.push_clip(&svg_path("M1 1L30 3L9 15Z")),
            1 => _ = scene.push_clip(&svg_path(BESIDE_A_TILE)),
            2 => _ = scene.push_clip(&Rect::new(-1.0, -1.0 - f64::from(first), 16.5, 17.0)),
            3 => _ = scene.push_group(0.9).blend(Mix::Difference),
            4 => _ = scene.push_group(0.8).blend(Compose::Xor),
            _ => _ = scene.push_group(0.7),
        }
        let inner = end - (end - first) / 3;
        specks(scene, first..inner);
        layers(scene, inner..end, size.div_ceil(8));
        if kind == 5 {
            scene.begin_mask(MaskKind::Luminance);
            scene.fill(&triangle(30.0), Color::WHITE);
            specks(scene, first..inner);
        }
        scene.pop_layer();
        first = end;
    }
}

#[track_caller]
fn assert_like_the_cpu(scene: &Scene, options: RenderOptions) {
    let expected = try_draw(cpu(), scene, FRAME, options).unwrap();
    for device in gpus() {
        try_draw(device, scene, FRAME, options).unwrap().assert_like(&expected, BLEND_LEVELS);
    }
}

#[test]
fn runs_keep_the_paint_order_in_every_mode() {
    let mut scene = Scene::new();
    specks(&mut scene, 0..600);
    for antialias in [Antialias::Area, Antialias::Auto, Antialias::Sampled] {
        let options = RenderOptions::new().with_antialias(antialias);
        assert_like_the_cpu(&scene, options.with_background(Color::from_rgba8(90, 0, 40, 200)));
    }
}

#[test]
fn layers_may_begin_and_end_anywhere_among_runs() {
    for size in [2, 30, 200] {
        let mut scene = Scene::new();
        specks(&mut scene, 0..200);
        layers(&mut scene, 1000 * size..1000 * size + 900, size);
        assert_like_the_cpu(&scene, RenderOptions::new());
    }
}

#[test]
fn whole_runs_may_be_hidden_by_a_clip() {
    let mut scene = Scene::new();
    specks(&mut scene, 0..200);
    scene.push_clip(&svg_path(BESIDE_A_TILE));
    specks(&mut scene, 200..600);
    scene.pop_layer();
    specks(&mut scene, 600..800);
    assert_like_the_cpu(&scene, RenderOptions::new());
}

#[test]
fn runs_share_their_memory_with_deep_layers() {
    let mut scene = Scene::new();
    for first in (0..900).step_by(9) {
        for n in first..first + 9 {
            scene.push_group(0.97);
            specks(&mut scene, n..n + 1);
        }
        (0..9).for_each(|_| scene.pop_layer());
    }
    assert_like_the_cpu(&scene, RenderOptions::new());
}

#[test]
fn what_an_opaque_path_hides_is_in_no_run() {
    let mut scene = Scene::new();
    specks(&mut scene, 0..700);
    scene.fill(&Rect::new(-1.0, -1.0, 17.0, 17.0), Color::WHITE);
    specks(&mut scene, 700..1300);
    assert_like_the_cpu(&scene, RenderOptions::new());
}

#[test]
fn a_deep_frame_is_the_same_whatever_came_before_and_takes_three_tries_at_most() {
    let (mut deep, mut shallow, mut large) = (Scene::new(), Scene::new(), Scene::new());
    specks(&mut deep, 0..900);
    specks(&mut shallow, 0..10);
    specks(&mut large, 0..3000);
    // Curves overflow the vertices, and then the pieces.
    for _ in 0..20 {
        deep.fill(&svg_path("M0 0C900 0 -900 16 31 16Z"), Color::BLACK.with_alpha(0.01));
    }
    for device in gpus() {
        let pictures = [&shallow, &large].map(|earlier| {
            let (mut renderer, options) = (Renderer::new(device), RenderOptions::new());
            let mut target = Target::new(device, FRAME.0, FRAME.1).unwrap();
            renderer.render(earlier, &mut target, &options).unwrap();
            assert!((0..3).any(|_| {
                let frame = renderer.submit(&deep, &mut target, &options).unwrap();
                matches!(renderer.finish(frame).unwrap(), Outcome::Drawn(_))
            }));
            Picture::of(&target)
        });
        pictures[0].assert_like(&pictures[1], 0);
    }
}

/// One workgroup alone would be cut short on lavapipe.
#[test]
fn twenty_thousand_paths_share_a_tile() {
    let positions: Vec<_> = (0..20_000).map(place).map(|at| [at.x as f32, at.y as f32]).collect();
    let colors: Vec<_> = (0..20_000).map(tint).collect();
    let pictures: Vec<_> = devices()
        .map(|device| {
            let series = Series::new(&Buffer::from_slice(device, &positions).unwrap());
            let series = series.with_colors(&Buffer::from_slice(device, &colors).unwrap()).unwrap();
            let mut scene = Scene::new();
            scene.fill_instances(&triangle(0.5), &series, Color::WHITE);
            draw(device, &scene, (16, 16))
        })
        .collect();
    pictures.iter().for_each(|picture| picture.assert_like(&pictures[0], BLEND_LEVELS));
}

/// Half of its specks run each way.
fn scribble(count: u32, side: f64) -> BezPath {
    let speck = |n: u32| {
        let turn = Affine::scale_non_uniform(1.0, if n.is_multiple_of(2) { 1.0 } else { -1.0 });
        let mut speck = Affine::translate(place(n)) * turn * triangle(side);
        speck.close_path();
        speck
    };
    (0..count).flat_map(speck).collect()
}

#[test]
fn a_path_with_hundreds_of_edges_in_a_tile_fills_and_clips_as_any_other() {
    // Its comb has no overlap.
    let teeth = (0..300).map(|n| (f64::from(n) / 10.0, 3.0 + f64::from(n % 2) * 0.4));
    let comb = polyline(teeth.chain([(30.0, 9.0), (0.0, 9.0)]));
    let mut scene = Scene::new();
    scene.fill(&comb, Color::from_rgb8(0, 200, 0));
    scene.fill(&scribble(150, 3.0), Color::from_rgb8(200, 0, 0)).fill_rule(Fill::EvenOdd);
    scene.push_clip(&scribble(120, 2.0)).invert(true);
    scene.fill(&scribble(100, 4.0), Color::from_rgba8(0, 0, 200, 100));
    scene.fill(&scribble(90, 1.0), Color::WHITE).antialias(false);
    scene.pop_layer();
    for antialias in [Antialias::Auto, Antialias::Sampled] {
        assert_like_the_cpu(&scene, RenderOptions::new().with_antialias(antialias));
    }
}

/// Threads that each sampled them all would be cut short on lavapipe.
#[test]
fn thirty_thousand_edges_of_one_path_share_a_tile() {
    let mut scene = Scene::new();
    scene.fill(&scribble(10_000, 0.3), Color::BLACK);
    assert_like_the_cpu(&scene, RenderOptions::new().with_antialias(Antialias::Auto));
}

#[test]
fn a_pair_may_be_marked_in_parts() {
    // Only the crossings of its two teeth show that they overlap, and they lie in different parts.
    let tooth = svg_path("M3.1 3L3.3 3L3.3 13L3.1 13Z");
    let comb = (0..40_000).map(|n| (f64::from(n) / 2500.0, 14.0 + f64::from(n % 2) * 0.4));
    let comb = polyline([(16.0, 15.5), (0.0, 15.5)].into_iter().chain(comb));
    let teeth: BezPath = [&tooth, &comb, &tooth].into_iter().flatten().collect();
    for (path, antialias) in [
        (teeth, Antialias::Auto),
        (scribble(25_000, 0.2), Antialias::Auto),
        (scribble(25_000, 0.2), Antialias::Sampled),
    ] {
        let mut scene = Scene::new();
        scene.fill(&path, Color::BLACK).fill_rule(Fill::EvenOdd);
        assert_like_the_cpu(&scene, RenderOptions::new().with_antialias(antialias));
    }
}

#[test]
fn thousands_of_blend_modes_in_a_tile_are_drawn_or_refused() {
    let mut scene = Scene::new();
    for n in 0..4000 {
        scene.push_group(1.0).blend(Mix::Difference);
        specks(&mut scene, n..n + 1);
        scene.pop_layer();
    }
    let expected = draw(cpu(), &scene, (16, 16));
    for device in gpus() {
        match try_draw(device, &scene, (16, 16), RenderOptions::new()) {
            Ok(picture) => picture.assert_like(&expected, BLEND_LEVELS),
            Err(error) => assert!(error.to_string().contains("as lavapipe does"), "{error}"),
        }
    }
}
