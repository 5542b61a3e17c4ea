//! How far back ends agree, seen in float targets, where no rounding to a level can hide a difference.

use proptest::prelude::*;
use windrule::kurbo::{Affine, BezPath, Point};
use windrule::peniko::{Color, Fill, Gradient};
use windrule::{Antialias, Device, RenderOptions, Renderer, Scene, Target, TargetFormat};

use super::polyline;
use crate::support::*;

const FRAME: (u32, u32) = (75, 52);

/// Back ends fuse multiply-adds and round quotients differently. Each blend or gradient adds a few
/// units in the last place of a value up to one, which is 6e-8.
const PAINT_TOLERANCE: f32 = 1e-5;

fn floats(device: &Device, scene: &Scene, options: RenderOptions) -> Vec<f32> {
    let mut target =
        Target::with_format(device, FRAME.0, FRAME.1, TargetFormat::Rgba32Float).unwrap();
    Renderer::new(device).render(scene, &mut target, &options).unwrap();
    bytemuck::pod_collect_to_vec(&target.read().unwrap())
}

#[track_caller]
fn assert_agree(scene: &Scene, options: RenderOptions, tolerance: f32) {
    let on_cpu = floats(cpu(), scene, options);
    for device in gpus() {
        for (index, (found, on_cpu)) in
            (0..).zip(floats(device, scene, options).iter().zip(&on_cpu))
        {
            let (x, y) = (index / 4 % FRAME.0, index / 4 / FRAME.0);
            assert!(
                (found - on_cpu).abs() <= tolerance,
                "({x}, {y}) has {found}, the CPU {on_cpu}"
            );
        }
    }
}

/// Polygons that cross themselves and the frame's sides. Some have a hundred edges in a tile.
fn tangle() -> impl Strategy<Value = BezPath> {
    let corners = prop::collection::vec((-1.0..1.0, -1.0..1.0), 3..150);
    let reach = prop::sample::select(vec![5.0, 30.0, 100.0, 20_000.0]);
    (0.0..75.0, 0.0..52.0, reach, corners).prop_map(|(x, y, reach, corners)| {
        polyline(corners.iter().map(|(dx, dy)| Point::new(x + reach * dx, y + reach * dy)))
    })
}

fn fill_rule() -> impl Strategy<Value = Fill> {
    prop::sample::select(vec![Fill::NonZero, Fill::EvenOdd])
}

proptest! {
    #![proptest_config(seeded(32))]

    /// Over nothing, the alpha of black is its coverage, with all 17 bits.
    #[test]
    fn coverage_is_the_same_to_the_bit(
        path in tangle(), rule in fill_rule(), invert in any::<bool>(), angle in -0.3..0.3,
    ) {
        let mut scene = Scene::new();
        scene.fill(&path, Color::BLACK).fill_rule(rule).invert(invert);
        let options = RenderOptions::new().with_view(Affine::rotate(angle));
        for antialias in [Antialias::Area, Antialias::Sampled, Antialias::None, Antialias::Auto] {
            assert_agree(&scene, options.with_antialias(antialias), 0.0);
        }
    }
}

proptest! {
    #![proptest_config(seeded(8))]

    #[test]
    fn paints_clips_and_groups_are_within_the_tolerance(
        clip in tangle(),
        draws in prop::collection::vec((tangle(), fill_rule(), any::<[[u8; 4]; 2]>(), any::<bool>()), 40),
    ) {
        let mut scene = Scene::new();
        for (index, (path, rule, colors, antialias)) in draws.iter().enumerate() {
            match index {
                10 => _ = scene.push_clip(&clip),
                15 => _ = scene.push_group(0.6),
                25 | 30 => scene.pop_layer(),
                _ => {}
            }
            let colors = colors.map(|[red, green, blue, alpha]| Color::from_rgba8(red, green, blue, alpha));
            let draw = match index % 4 {
                0 => scene.fill(path, &Gradient::new_linear((5.0, 0.0), (70.0, 40.0)).with_stops(colors)),
                1 => scene.fill(path, &Gradient::new_radial((40.0, 20.0), 45.0).with_stops(colors)),
                _ => scene.fill(path, colors[0]),
            };
            draw.fill_rule(*rule).antialias(*antialias);
        }
        assert_agree(&scene, RenderOptions::new(), PAINT_TOLERANCE);
    }
}
