//! Images and patterns.

use windrule::kurbo::{Affine, Rect, Size};
use windrule::peniko::color::palette::css;
use windrule::peniko::{
    Blob, Color, Extend, ImageAlphaType, ImageBrush, ImageData, ImageFormat, ImageQuality,
};
use windrule::{Error, MAX_SURFACE_DEPTH, Pattern, RenderOptions, Renderer, Scene, Target};

use crate::support::*;

const EVERYWHERE: Rect = Rect::new(-1e3, -1e3, 1e3, 1e3);

fn image(width: u32, height: u32, texel: impl Fn(u32, u32) -> [u8; 4]) -> ImageBrush {
    let bytes: Vec<u8> =
        (0..width * height).flat_map(|index| texel(index % width, index / width)).collect();
    ImageBrush::new(ImageData {
        data: Blob::from(bytes),
        format: ImageFormat::Rgba8,
        alpha_type: ImageAlphaType::Alpha,
        width,
        height,
    })
}

fn painted(brush: &ImageBrush, transform: Affine) -> Scene {
    let mut scene = Scene::new();
    scene.fill(&EVERYWHERE, brush).brush_transform(transform);
    scene
}

/// A tile whose left half is red.
fn stripes(side: f64) -> Pattern {
    let mut tile = Scene::new();
    tile.fill(&Rect::new(-side, -side, 0.5 * side, 2.0 * side), css::RED);
    Pattern::new(tile, Size::new(side, side))
}

#[test]
fn an_image_at_its_own_size_is_copied_at_every_quality() {
    let texel = |x: u32, y: u32| [(x * 37) as u8, (y * 91) as u8, (x * y) as u8, 255];
    for quality in [ImageQuality::Low, ImageQuality::Medium, ImageQuality::High] {
        for device in devices() {
            let picture = draw(
                device,
                &painted(&image(21, 19, texel).with_quality(quality), Affine::IDENTITY),
                (21, 19),
            );
            picture.positions().for_each(|(x, y)| picture.assert_at(x, y, texel(x, y), 0));
        }
    }
}

#[test]
fn only_an_opaque_image_hides_what_is_beneath() {
    const GREEN: [u8; 4] = [0, 255, 0, 255];
    let opaque = image(48, 48, |_, _| GREEN);
    let holed = image(48, 48, |x, y| if (x, y) == (20, 20) { CLEAR } else { GREEN });
    let cases = [
        (opaque.clone(), GREEN),
        (opaque.with_alpha(0.2), [204, 51, 0, 255]),
        (holed, [255, 0, 0, 255]),
    ];
    for (brush, expected) in cases {
        let mut scene = Scene::new();
        scene.fill(&EVERYWHERE, css::RED);
        scene.fill(&EVERYWHERE, &brush);
        for device in devices() {
            draw(device, &scene, (48, 48)).assert_at(20, 20, expected, 0);
        }
    }
}

#[test]
fn an_enlarged_image_is_blocky_or_smooth_with_no_dark_fringe() {
    let brush = image(2, 1, |x, _| if x == 0 { WHITE } else { CLEAR });
    for device in devices() {
        let row = |quality| {
            draw(device, &painted(&brush.clone().with_quality(quality), Affine::scale(4.0)), (8, 1))
                .pixels
        };
        assert_eq!(
            row(ImageQuality::Low),
            [255, 255, 255, 255, 0, 0, 0, 0].map(|level| [level; 4])
        );
        assert_eq!(
            row(ImageQuality::Medium),
            [255, 255, 223, 159, 96, 32, 0, 0].map(|level| [level; 4])
        );
        assert_eq!(
            row(ImageQuality::High),
            [255, 254, 221, 162, 93, 34, 1, 0].map(|level| [level; 4])
        );
    }
}

#[test]
fn a_shrunk_checkerboard_is_even_grey() {
    let board = image(600, 600, |x, y| if (x + y) % 2 == 0 { WHITE } else { BLACK })
        .with_extend(Extend::Repeat);
    let shrinks = [
        Affine::scale(0.5),
        Affine::scale(0.13),
        Affine::rotate(0.5).then_scale(0.03),
        Affine::scale_non_uniform(0.02, 3.0),
    ];
    for (shrink, quality) in
        shrinks.into_iter().zip([ImageQuality::Low, ImageQuality::Medium].into_iter().cycle())
    {
        for device in devices() {
            let picture =
                draw(device, &painted(&board.clone().with_quality(quality), shrink), (24, 24));
            picture.positions().for_each(|(x, y)| picture.assert_at(x, y, [128, 128, 128, 255], 2));
        }
    }
}

#[test]
fn images_pad_repeat_and_reflect() {
    let ramp = image(3, 1, |x, _| [0, 0, 0, 10 * (x as u8 + 1)]);
    for (extend, expected) in [
        (Extend::Pad, [1, 1, 1, 1, 1, 2, 3, 3, 3, 3]),
        (Extend::Repeat, [3, 1, 2, 3, 1, 2, 3, 1, 2, 3]),
        (Extend::Reflect, [3, 3, 2, 1, 1, 2, 3, 3, 2, 1]),
    ] {
        for device in devices() {
            let picture = draw(
                device,
                &painted(&ramp.clone().with_x_extend(extend), Affine::translate((4.0, 0.0))),
                (10, 1),
            );
            assert_eq!(picture.pixels, expected.map(|step| [0, 0, 0, 10 * step]));
        }
    }
}

#[test]
fn a_renderer_never_shows_an_image_that_it_kept_from_before() {
    let [red, blue] = [RED, BLUE].map(|color| image(4, 4, |_, _| color));
    for device in devices() {
        let (mut renderer, mut target) =
            (Renderer::new(device), Target::new(device, 2, 1).unwrap());
        for brushes in [[&red, &blue], [&blue, &red], [&blue, &blue], [&red, &blue]] {
            let mut scene = Scene::new();
            for (x, brush) in [0.0, 1.0].into_iter().zip(brushes) {
                scene.fill(&Rect::new(x, 0.0, x + 1.0, 1.0), brush);
            }
            renderer.render(&scene, &mut target, &RenderOptions::new()).unwrap();
            assert_eq!(
                Picture::of(&target).pixels,
                brushes.map(|brush| if *brush == red { RED } else { BLUE })
            );
        }
    }
}

#[test]
fn an_image_with_too_few_bytes_is_an_error() {
    let mut brush = image(2, 2, |_, _| RED);
    brush.image.height = 3;
    let error =
        try_draw(cpu(), &painted(&brush, Affine::IDENTITY), (4, 4), RenderOptions::new()).err();
    assert!(matches!(error, Some(Error::LengthMismatch { expected: 24, found: 16, .. })));
}

#[test]
fn a_pattern_repeats_and_stays_sharp_at_any_zoom() {
    let mut scene = Scene::new();
    scene.fill(&EVERYWHERE, &stripes(4.0));
    for device in devices() {
        let under =
            |view| try_draw(device, &scene, (64, 8), RenderOptions::new().with_view(view)).unwrap();
        under(Affine::IDENTITY).assert_covers(|x, _| x % 4 < 2);
        under(Affine::scale(5.0)).assert_covers(|x, _| x % 20 < 10);
        // Each shows the place where one stripe ends or the next tile begins.
        under(Affine::translate((-6.0, -1.0)).then_scale(1e6).then_translate((30.0, 0.0).into()))
            .assert_covers(|x, _| x < 30);
        under(Affine::translate((-8.0, -8.0)).then_scale(1e6).then_translate((30.0, 4.0).into()))
            .assert_covers(|x, _| x >= 30);
        let tiny = under(Affine::scale(0.1));
        tiny.assert_at(5, 5, [128, 0, 0, 128], BLEND_LEVELS);
    }
}

#[test]
fn a_pattern_holds_however_many_tiles_lie_before_it() {
    let [mut far, mut fine] = [(); 2].map(|()| Scene::new());
    far.fill(&EVERYWHERE, &stripes(4.0)).brush_transform(Affine::translate((4e9 + 1.0, -3e9)));
    fine.fill(&EVERYWHERE, &stripes(1e-20));
    for device in devices() {
        draw(device, &far, (64, 4)).assert_covers(|x, _| (x + 3) % 4 < 2);
        draw(device, &fine, (64, 4)).assert_at(40, 2, [128, 0, 0, 128], BLEND_LEVELS);
    }
}

#[test]
fn patterns_nest_up_to_the_limit() {
    let nested = |depth| {
        let mut scene = Scene::new();
        scene.fill(&EVERYWHERE, Color::BLACK);
        for _ in 0..depth {
            let pattern = Pattern::new(std::mem::take(&mut scene), Size::new(4.0, 4.0));
            scene.fill(&EVERYWHERE, &pattern);
        }
        scene
    };
    devices().for_each(|device| {
        draw(device, &nested(MAX_SURFACE_DEPTH), (8, 8)).assert_covers(|_, _| true)
    });
    let error = try_draw(cpu(), &nested(MAX_SURFACE_DEPTH + 1), (8, 8), RenderOptions::new()).err();
    assert!(matches!(error, Some(Error::LimitExceeded { requested: 33, .. })));
}
