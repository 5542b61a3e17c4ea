//! Sampled anti-aliasing, and none.

use windrule::kurbo::Circle;
use windrule::peniko::{Color, Fill};
use windrule::{Antialias, RenderOptions, Scene};

use super::svg_path;
use crate::support::*;

fn pictures(scene: &Scene, antialias: Antialias) -> Vec<Picture> {
    devices()
        .map(|device| {
            try_draw(device, scene, (64, 64), RenderOptions::new().with_antialias(antialias))
                .unwrap()
        })
        .collect()
}

fn filled(path: &str, rule: Fill) -> Scene {
    let mut scene = Scene::new();
    scene.fill(&svg_path(path), Color::BLACK).fill_rule(rule);
    scene
}

#[test]
fn samples_are_right_where_contours_overlap() {
    for copies in [2, 256] {
        let stacked = "M8.5 8H40V56H8.5Z".repeat(copies);
        for picture in pictures(&filled(&stacked, Fill::NonZero), Antialias::Sampled) {
            assert_eq!([7, 8, 9, 20].map(|x| picture.alpha(x, 32)), [0, 128, 255, 255]);
        }
        for picture in pictures(&filled(&stacked, Fill::EvenOdd), Antialias::Sampled) {
            picture.assert_covers(|_, _| false);
        }
    }
}

#[test]
fn samples_leave_no_seam_between_contours_wound_against_each_other() {
    for picture in
        pictures(&filled("M8 8H56L8 56Z M56 8L8 56H56Z", Fill::NonZero), Antialias::Sampled)
    {
        picture.assert_covers(|x, y| (8..56).contains(&x) && (8..56).contains(&y));
    }
}

#[test]
fn samples_are_the_same_everywhere_and_close_to_the_area() {
    let scene = filled("M-9 3.3L70 11.9L40.2 80L33.1 30.7L5.5 60.1Z", Fill::NonZero);
    let sampled = pictures(&scene, Antialias::Sampled);
    sampled.iter().for_each(|picture| picture.assert_like(&sampled[0], 0));
    // A straight edge can miss its share by about two of the 16 samples.
    sampled[0].assert_like(&draw(cpu(), &scene, (64, 64)), 36);
}

#[test]
fn none_is_as_if_every_path_and_clip_had_it_turned_off() {
    let scene = |antialias| {
        let mut scene = Scene::new();
        scene.push_clip(&Circle::new((30.0, 30.0), 25.3)).antialias(antialias);
        scene.fill(&svg_path("M0 3.3L64 20.4L10.6 64Z"), Color::BLACK).antialias(antialias);
        scene.pop_layer();
        scene
    };
    let expected = pictures(&scene(false), Antialias::Area);
    assert!(expected[0].pixels.iter().all(|&pixel| pixel == BLACK || pixel == CLEAR));
    for found in
        [pictures(&scene(true), Antialias::None), pictures(&scene(false), Antialias::Sampled)]
    {
        found.iter().zip(&expected).for_each(|(found, expected)| found.assert_like(expected, 0));
    }
}
