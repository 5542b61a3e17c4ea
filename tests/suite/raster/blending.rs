//! Blend modes, operators and masks, against values worked out from the specification.

use windrule::kurbo::Rect;
use windrule::peniko::color::palette::css;
use windrule::peniko::{BlendMode, Color, Compose, Mix};
use windrule::{MaskKind, Scene};

use crate::support::*;

const LEFT: Rect = Rect::new(0.0, 0.0, 8.0, 4.0);
const EVERYWHERE: Rect = Rect::new(0.0, 0.0, 64.0, 4.0);

fn blended(below: Color, above: Color, mode: impl Into<BlendMode>) -> Scene {
    let mut scene = Scene::new();
    scene.fill(&EVERYWHERE, below);
    scene.push_group(1.0).blend(mode);
    scene.fill(&LEFT, above);
    scene.pop_layer();
    scene
}

#[test]
fn all_sixteen_blend_modes() {
    let (below, above) = (Color::new([0.2, 0.6, 0.8, 1.0]), Color::new([0.7, 0.4, 0.1, 1.0]));
    // The backdrop's luminosity is 0.502 and the source's 0.457. Both have saturation 0.6.
    for (mix, expected) in [
        (Mix::Normal, [0.7, 0.4, 0.1]),
        (Mix::Multiply, [0.14, 0.24, 0.08]),
        (Mix::Screen, [0.76, 0.76, 0.82]),
        (Mix::Overlay, [0.28, 0.52, 0.64]),
        (Mix::Darken, [0.2, 0.4, 0.1]),
        (Mix::Lighten, [0.7, 0.6, 0.8]),
        (Mix::ColorDodge, [0.2 / 0.3, 1.0, 0.8 / 0.9]),
        (Mix::ColorBurn, [0.0, 0.0, 0.0]),
        (Mix::HardLight, [0.52, 0.48, 0.16]),
        (Mix::SoftLight, [0.2992, 0.552, 0.672]),
        (Mix::Difference, [0.5, 0.2, 0.7]),
        (Mix::Exclusion, [0.62, 0.52, 0.74]),
        (Mix::Hue, [0.745, 0.445, 0.145]),
        (Mix::Saturation, [0.2, 0.6, 0.8]),
        (Mix::Color, [0.745, 0.445, 0.145]),
        (Mix::Luminosity, [0.155, 0.555, 0.755]),
    ] {
        let [red, green, blue] = expected.map(|value: f64| (255.0 * value).round() as u8);
        for device in devices() {
            let picture = draw(device, &blended(below, above, mix), (64, 4));
            picture.assert_at(2, 2, [red, green, blue, 255], BLEND_LEVELS);
            picture.assert_at(12, 2, [51, 153, 204, 255], 0);
        }
    }
}

#[test]
fn hue_and_saturation_take_one_trait_each_and_stay_in_gamut() {
    let (dull_blue, red) = (Color::new([0.4, 0.4, 0.6, 1.0]), css::RED);
    let burnt = blended(
        Color::new([0.8, 0.8, 0.8, 1.0]),
        Color::new([0.5, 0.25, 1.0, 1.0]),
        Mix::ColorBurn,
    );
    for device in devices() {
        draw(device, &blended(dull_blue, red, Mix::Hue), (8, 4)).assert_at(
            0,
            0,
            [143, 92, 92, 255],
            BLEND_LEVELS,
        );
        draw(device, &blended(dull_blue, red, Mix::Saturation), (8, 4)).assert_at(
            0,
            0,
            [89, 89, 255, 255],
            BLEND_LEVELS,
        );
        draw(device, &burnt, (8, 4)).assert_at(0, 0, [153, 51, 204, 255], BLEND_LEVELS);
    }
}

#[test]
fn operators_apply_also_where_the_group_is_empty() {
    // Red at 0.6 lies beneath, and blue at 0.4 above it on the left.
    for (compose, [red, blue], red_elsewhere) in [
        (Compose::Clear, [0.0, 0.0], 0.0),
        (Compose::Copy, [0.0, 0.4], 0.0),
        (Compose::Dest, [0.6, 0.0], 0.6),
        (Compose::SrcOver, [0.36, 0.4], 0.6),
        (Compose::DestOver, [0.6, 0.16], 0.6),
        (Compose::SrcIn, [0.0, 0.24], 0.0),
        (Compose::DestIn, [0.24, 0.0], 0.0),
        (Compose::SrcOut, [0.0, 0.16], 0.0),
        (Compose::DestOut, [0.36, 0.0], 0.6),
        (Compose::SrcAtop, [0.36, 0.24], 0.6),
        (Compose::DestAtop, [0.24, 0.16], 0.0),
        (Compose::Xor, [0.36, 0.16], 0.6),
        (Compose::Plus, [0.6, 0.4], 0.6),
    ] {
        let pixel = |red: f64, blue: f64| {
            [red, 0.0, blue, red + blue].map(|value| (255.0 * value).round() as u8)
        };
        for device in devices() {
            let picture = draw(
                device,
                &blended(css::RED.with_alpha(0.6), css::BLUE.with_alpha(0.4), compose),
                (64, 4),
            );
            picture.assert_at(2, 2, pixel(red, blue), BLEND_LEVELS);
            [12, 50]
                .into_iter()
                .for_each(|x| picture.assert_at(x, 2, pixel(red_elsewhere, 0.0), BLEND_LEVELS));
        }
    }
}

#[test]
fn a_blend_sees_through_a_clip_but_not_through_a_group() {
    for (is_clip, expected) in [(true, BLACK), (false, BLUE)] {
        let mut scene = Scene::new();
        scene.fill(&EVERYWHERE, css::RED);
        if is_clip {
            _ = scene.push_clip(&Rect::new(0.0, 0.0, 5.0, 3.0))
        } else {
            _ = scene.push_group(1.0)
        }
        scene.append(&blended(Color::TRANSPARENT, css::BLUE, Mix::Multiply), Default::default());
        scene.pop_layer();
        devices().for_each(|device| draw(device, &scene, (64, 4)).assert_at(2, 2, expected, 0));
    }
}

#[test]
fn masks_go_by_alpha_or_by_luminance() {
    // Green at 0.5 is 0.214 in linear light, and green weighs 0.7154.
    for (kind, alpha) in
        [(MaskKind::Alpha, 204), (MaskKind::Luminance, 73), (MaskKind::LinearLuminance, 31)]
    {
        let mut scene = Scene::new();
        scene.push_group(1.0);
        scene.fill(&EVERYWHERE, Color::BLACK);
        scene.begin_mask(kind);
        scene.fill(&LEFT, Color::new([0.0, 0.5, 0.0, 0.8]));
        scene.pop_layer();
        devices().for_each(|device| {
            draw(device, &scene, (64, 4)).assert_at(2, 2, [0, 0, 0, alpha], BLEND_LEVELS)
        });
    }
}
