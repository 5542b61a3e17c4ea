//! Clips, groups and masks.

use windrule::kurbo::{Affine, Circle, Rect};
use windrule::peniko::color::palette::css;
use windrule::peniko::{Color, Fill};
use windrule::{MAX_LAYER_DEPTH, RenderOptions, Scene};

use super::svg_path;
use crate::support::*;

const EVERYWHERE: Rect = Rect::new(-200.0, -200.0, 200.0, 200.0);

#[test]
fn a_clip_covers_what_its_fill_would() {
    let star = svg_path("M48 2L76 92L3 35L93 35L20 92Z");
    for variant in 0..8 {
        let [antialias, invert, even_odd] = [1, 2, 4].map(|bit| variant & bit != 0);
        let rule = if even_odd { Fill::EvenOdd } else { Fill::NonZero };
        let (mut clipped, mut filled) = (Scene::new(), Scene::new());
        clipped
            .push_clip(&star)
            .antialias(antialias)
            .invert(invert)
            .fill_rule(rule)
            .transform(Affine::scale(1.1));
        clipped.fill(&EVERYWHERE, Color::BLACK);
        clipped.pop_layer();
        filled
            .fill(&star, Color::BLACK)
            .antialias(antialias)
            .invert(invert)
            .fill_rule(rule)
            .transform(Affine::scale(1.1));
        let turned = RenderOptions::new().with_view(Affine::rotate_about(0.3, (50.0, 50.0)));
        for device in devices() {
            let [clipped, filled] = [&clipped, &filled]
                .map(|scene| try_draw(device, scene, (128, 112), turned).unwrap());
            clipped.assert_like(&filled, 0);
        }
    }
}

#[test]
fn nested_clips_intersect_and_end_with_their_pops() {
    let mut scene = Scene::new();
    for inset in (0..40).map(f64::from) {
        scene.push_clip(&Rect::new(inset, 39.0 - inset, 128.0 - inset, 100.0));
    }
    scene.fill(&EVERYWHERE, css::RED);
    (0..40).for_each(|_| scene.pop_layer());
    scene.fill(&Rect::new(0.0, 110.0, 128.0, 120.0), css::RED);
    for device in devices() {
        draw(device, &scene, (128, 128)).assert_covers(|x, y| {
            ((39..89).contains(&x) && (39..100).contains(&y)) || (110..120).contains(&y)
        });
    }
}

#[test]
fn sibling_clips_do_not_leak() {
    let mut scene = Scene::new();
    for cell in 0..400 {
        let (x, y) = (f64::from(cell % 20 * 6), f64::from(cell / 20 * 6));
        scene.push_clip(&Rect::new(x, y, x + 4.0, y + 4.0));
        scene.fill(&EVERYWHERE, Color::BLACK);
        scene.pop_layer();
    }
    for device in devices() {
        draw(device, &scene, (120, 120)).assert_covers(|x, y| x % 6 < 4 && y % 6 < 4);
    }
}

#[test]
fn equal_neighbouring_clips_act_as_one() {
    let mut scene = Scene::new();
    for color in [css::RED, css::BLUE] {
        scene.push_clip(&Rect::new(0.0, 0.0, 1.5, 9.0));
        scene.push_clip(&Rect::new(0.0, 0.0, 9.0, 1.0));
        scene.fill(&EVERYWHERE, color);
        scene.pop_layer();
        scene.pop_layer();
    }
    for device in devices() {
        assert_eq!(
            draw(device, &scene, (3, 2)).pixels,
            [BLUE, [0, 0, 128, 128], CLEAR, CLEAR, CLEAR, CLEAR]
        );
    }
}

#[test]
fn an_opaque_fill_in_a_hole_of_its_clip_hides_nothing() {
    let mut scene = Scene::new();
    scene.fill(&EVERYWHERE, css::RED);
    scene.push_clip(&Circle::new((48.0, 48.0), 40.0)).invert(true);
    scene.push_group(1.0);
    scene.fill(&EVERYWHERE, css::BLUE);
    scene.pop_layer();
    scene.pop_layer();
    for device in devices() {
        let picture = draw(device, &scene, (96, 96));
        assert_eq!([picture.at(48, 48), picture.at(2, 2)], [RED, BLUE]);
    }
}

#[test]
fn a_group_blends_as_a_whole() {
    let mut scene = Scene::new();
    scene.fill(&EVERYWHERE, Color::WHITE);
    scene.push_group(0.4);
    scene.fill(&Rect::new(0.0, 0.0, 40.0, 32.0), css::RED);
    scene.fill(&Rect::new(20.0, 0.0, 60.0, 32.0), css::BLUE);
    scene.pop_layer();
    for device in devices() {
        let picture = draw(device, &scene, (80, 32));
        assert_eq!(
            [10, 30, 70].map(|x| picture.at(x, 9)),
            [[255, 153, 153, 255], [153, 153, 255, 255], WHITE]
        );
    }
}

#[test]
fn the_deepest_groups_keep_every_level() {
    let mut scene = Scene::new();
    for level in 0..MAX_LAYER_DEPTH {
        scene.push_group(0.999);
        let (x, y) = (f64::from(level % 64), f64::from(level / 64));
        scene.fill(&Rect::new(x, y, x + 1.0, y + 1.0), Color::BLACK);
    }
    (0..MAX_LAYER_DEPTH).for_each(|_| scene.pop_layer());
    for device in devices() {
        let picture = draw(device, &scene, (64, 16));
        for (x, y) in picture.positions() {
            let alpha = 255.0 * 0.999_f64.powi((y * 64 + x + 1) as i32);
            picture.assert_at(x, y, [0, 0, 0, alpha.round() as u8], BLEND_LEVELS);
        }
    }
}

#[test]
fn a_mask_keeps_its_group_as_far_as_it_is_opaque() {
    let mut scene = Scene::new();
    scene.push_group(1.0);
    scene.fill(&EVERYWHERE, css::RED);
    scene.begin_mask(windrule::MaskKind::Alpha);
    scene.fill(&Rect::new(0.0, 0.0, 10.0, 8.0), css::BLUE);
    scene.fill(&Rect::new(10.0, 0.0, 20.0, 8.0), css::BLUE).opacity(0.4);
    scene.pop_layer();
    for device in devices() {
        let picture = draw(device, &scene, (64, 8));
        assert_eq!(
            [5, 15, 25, 60].map(|x| picture.at(x, 4)),
            [RED, [102, 0, 0, 102], CLEAR, CLEAR]
        );
    }
}
