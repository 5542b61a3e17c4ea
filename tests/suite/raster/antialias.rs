//! Sampled and automatic anti-aliasing, and none.

use itertools::iproduct;
use windrule::kurbo::{Affine, BezPath, Circle, Stroke};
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
    for (copies, antialias) in iproduct!([2, 256], [Antialias::Sampled, Antialias::Auto]) {
        let stacked = "M8.5 8H40V56H8.5Z".repeat(copies);
        for picture in pictures(&filled(&stacked, Fill::NonZero), antialias) {
            assert_eq!([7, 8, 9, 20].map(|x| picture.alpha(x, 32)), [0, 128, 255, 255]);
        }
        for picture in pictures(&filled(&stacked, Fill::EvenOdd), antialias) {
            picture.assert_covers(|_, _| false);
        }
    }
}

#[test]
fn samples_leave_no_seam_between_contours_wound_against_each_other() {
    let scene = filled("M8 8H56L8 56Z M56 8L8 56H56Z", Fill::NonZero);
    for picture in [Antialias::Sampled, Antialias::Auto].iter().flat_map(|&it| pictures(&scene, it))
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

#[test]
fn auto_keeps_the_areas_of_pixels_without_overlap() {
    // The first tile has both a doubled edge and a plain one.
    let plain = "M-9 3.3L70 5.9L40.2 80L33.1 30.7L20.5 60.1L17.2 7.7Z";
    let scene = filled(&format!("{plain} M2.5 10H6V14H2.5Z M2.5 10H6V14H2.5Z"), Fill::NonZero);
    let mut expected = draw(cpu(), &scene, (64, 64));
    (10..14).for_each(|y| expected.pixels[64 * y + 2] = [0, 0, 0, 128]);
    pictures(&scene, Antialias::Auto).iter().for_each(|found| found.assert_like(&expected, 0));
}

#[test]
fn auto_counts_a_hairline_that_doubles_back_once() {
    for (path, width) in iproduct!(["M4 20H60H4", "M20 4V60V4"], [0.25, 1.0]) {
        let mut scene = Scene::new();
        scene.stroke(&svg_path(path), &Stroke::new(width), Color::BLACK);
        for picture in pictures(&scene, Antialias::Auto) {
            let across = [(19, 19), (20, 20)].map(|(x, y)| f64::from(picture.alpha(x, y)));
            assert_eq!(across, [(127.5 * width).round(); 2], "{path}");
        }
    }
}

#[test]
fn auto_gives_a_dense_line_the_ink_that_it_covers() {
    let mut line = BezPath::new();
    line.move_to((0.0, 32.0));
    for step in 1..640_u32 {
        line.line_to((0.1 * f64::from(step), 12.0 + f64::from(step * step * 7919 % 401) / 10.0));
    }
    let mut scene = Scene::new();
    scene.stroke(&line, &Stroke::new(0.2), Color::BLACK);
    let fine = RenderOptions::new().with_view(Affine::scale(16.0));
    let fine = try_draw(cpu(), &scene, (1024, 1024), fine.with_antialias(Antialias::None));
    let ink = fine.unwrap().area() / 256.0;
    assert!(draw(cpu(), &scene, (64, 64)).area() > 1.15 * ink);
    for picture in pictures(&scene, Antialias::Auto) {
        assert!((picture.area() / ink - 1.0).abs() < 0.02, "{} of {ink}", picture.area());
    }
}
