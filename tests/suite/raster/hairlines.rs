//! Strokes that are measured in pixels, and dashes that lie far from the frame.

use windrule::kurbo::{Affine, BezPath, Cap, Circle, Join, Line, Stroke};
use windrule::peniko::Color;
use windrule::{RenderOptions, Scene};

use super::svg_path;
use crate::support::*;

const FRAME: (u32, u32) = (60, 50);

#[test]
fn a_non_scaling_stroke_is_that_of_the_transformed_path() {
    let in_pixels = svg_path("M8 40L20 8C30 0 50 20 52 40L30 30");
    let (own, append) =
        (Affine::skew(0.4, 0.0).pre_scale_non_uniform(3.0, 0.5), Affine::rotate(1.0));
    let plain = Stroke::new(3.0).with_join(Join::Miter).with_caps(Cap::Square);
    for stroke in [plain.clone(), plain.with_dashes(1.0, [6.0, 5.0])] {
        let mut expected = Scene::new();
        expected.stroke(&in_pixels, &stroke, Color::BLACK);
        let expected = draw(cpu(), &expected, FRAME);
        for view in [Affine::IDENTITY, Affine::scale(37.0), Affine::scale_non_uniform(0.01, 0.3)] {
            let path: BezPath = (view * append * own).inverse() * &in_pixels;
            let (mut inner, mut scene) = (Scene::new(), Scene::new());
            inner.stroke(&path, &stroke, Color::BLACK).transform(own).non_scaling(true);
            scene.append(&inner, append);
            for device in devices() {
                let options = RenderOptions::new().with_view(view);
                try_draw(device, &scene, FRAME, options).unwrap().assert_like(&expected, 3);
            }
        }
    }
}

#[test]
fn dashes_far_from_the_frame_are_skipped_and_keep_their_phase() {
    let dashed = Stroke::new(2.0).with_caps(Cap::Butt).with_dashes(0.0, [3.0, 1.0]);
    let mut scene = Scene::new();
    scene.stroke(&Line::new((-4e9, 5.0), (4e9, 5.0)), &dashed, Color::BLACK);
    scene.stroke(&Circle::new((0.0, 1e9), 1e8), &dashed, Color::BLACK);
    for device in devices() {
        draw(device, &scene, FRAME).assert_covers(|x, y| x % 4 < 3 && (4..6).contains(&y));
    }
}
