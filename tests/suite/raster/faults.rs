//! Input that cannot be drawn.

use windrule::kurbo::{Affine, Arc, BezPath, Circle, Ellipse, PathEl, Rect, Stroke};
use windrule::peniko::{Color, Gradient};
use windrule::{
    Backend, Buffer, Device, Error, MAX_FRAME_SIDE, MAX_LAYER_DEPTH, RenderOptions, Renderer,
    Scene, SceneFault, Target,
};

use super::polyline;
use crate::support::*;

const SQUARE: Rect = Rect::new(0.0, 0.0, 8.0, 8.0);

/// The error for a scene of one good call and then those of `build`.
fn error_of(build: impl Fn(&mut Scene)) -> Error {
    let mut scene = Scene::new();
    scene.fill(&SQUARE, Color::BLACK);
    build(&mut scene);
    let errors: Vec<_> = devices()
        .map(|device| try_draw(device, &scene, (8, 8), RenderOptions::new()).err().unwrap())
        .collect();
    assert!(errors.iter().all(|error| *error == errors[0]));
    errors[0].clone()
}

#[track_caller]
fn assert_fault(index: usize, fault: SceneFault, build: impl Fn(&mut Scene)) {
    assert_eq!(error_of(build), Error::InvalidScene { index, fault });
}

#[test]
fn nan_and_infinity_are_named_wherever_they_are() {
    for bad in [f64::NAN, f64::INFINITY, f64::NEG_INFINITY] {
        let named =
            |what, build: &dyn Fn(&mut Scene)| assert_fault(1, SceneFault::NotFinite(what), build);
        let (path, dashed) = (
            polyline([(0.0, 0.0), (bad, 3.0), (4.0, 4.0)]),
            Stroke::new(1.0).with_dashes(0.0, [1.0]),
        );
        named("path", &|scene| _ = scene.fill(&path, Color::BLACK));
        named("path", &|scene| _ = scene.stroke(&path, &dashed, Color::BLACK));
        named("path", &|scene| _ = scene.push_clip(&path));
        named("path", &|scene| _ = scene.fill(&Circle::new((0.0, 0.0), bad), Color::BLACK));
        named("path", &|scene| {
            _ = scene.fill(&Ellipse::new((0.0, 0.0), (bad, 1.0), 0.0), Color::BLACK)
        });
        named("path", &|scene| {
            _ = scene.fill(&Arc::new((0.0, 0.0), (1.0, 1.0), 0.0, bad, 0.0), Color::BLACK)
        });
        named("transform", &|scene| {
            _ = scene.fill(&SQUARE, Color::BLACK).transform(Affine::scale(bad))
        });
        named("stroke", &|scene| _ = scene.stroke(&SQUARE, &Stroke::new(bad), Color::BLACK));
        named("dash pattern", &|scene| {
            _ = scene.stroke(&SQUARE, &Stroke::new(1.0).with_dashes(0.0, [bad]), Color::BLACK)
        });
        named("colour", &|scene| _ = scene.fill(&SQUARE, Color::new([bad as f32, 0.0, 0.0, 1.0])));
        named("opacity", &|scene| _ = scene.push_group(bad as f32));
        named("gradient", &|scene| {
            _ = scene
                .fill(&SQUARE, &Gradient::new_radial((bad, 0.0), 1.0).with_stops([Color::BLACK; 2]))
        });

        let options = RenderOptions::new().with_view(Affine::translate((bad, 0.0)));
        assert_eq!(
            try_draw(cpu(), &Scene::new(), (8, 8), options).err(),
            Some(Error::NotFinite("view"))
        );
    }
}

#[test]
fn negative_widths_and_headless_paths_are_refused() {
    assert_fault(1, SceneFault::Negative("stroke width"), |scene| {
        _ = scene.stroke(&SQUARE, &Stroke::new(-1.0), Color::BLACK)
    });
    let headless = [PathEl::LineTo((1.0, 1.0).into())];
    assert!(matches!(
        error_of(|scene| _ = scene.fill(&headless, Color::BLACK)),
        Error::InvalidScene { index: 1, .. }
    ));
}

#[test]
fn unbalanced_layers_name_the_call() {
    assert_fault(1, SceneFault::NoOpenLayer, Scene::pop_layer);
    assert_fault(1, SceneFault::MisplacedMask, |scene| scene.begin_mask(windrule::MaskKind::Alpha));
    assert_fault(1, SceneFault::UnclosedLayer, |scene| {
        scene.push_group(0.5);
        scene.push_clip(&SQUARE);
        scene.pop_layer();
    });
}

#[test]
fn limits_carry_their_numbers() {
    let too_deep = error_of(|scene| (0..=MAX_LAYER_DEPTH).for_each(|_| _ = scene.push_group(1.0)));
    assert!(matches!(too_deep, Error::LimitExceeded { requested: 1025, limit: 1024, .. }));

    let endless: BezPath = polyline([(0.0, 0.0), (4.0, 0.0)]);
    let too_many = error_of(|scene| {
        _ = scene.stroke(
            &endless,
            &Stroke::new(1.0).with_dashes(0.0, [0.5_f64.powi(30); 2]),
            Color::BLACK,
        )
    });
    assert!(matches!(too_many, Error::LimitExceeded { requested: 0x8000_0000, .. }));

    for device in devices() {
        assert_eq!(Target::new(device, 0, 5).err(), Some(Error::EmptySize { width: 0, height: 5 }));
        assert!(matches!(
            Target::new(device, 1, MAX_FRAME_SIDE + 1),
            Err(Error::LimitExceeded { requested: 16_385, .. })
        ));
    }
}

#[test]
fn a_failed_frame_leaves_the_target_and_the_renderer_usable() {
    let (mut good, mut bad) = (Scene::new(), Scene::new());
    good.fill(&SQUARE, Color::BLACK);
    bad.fill(&SQUARE, Color::WHITE);
    bad.pop_layer();
    for device in devices() {
        let (mut renderer, mut target, options) =
            (Renderer::new(device), Target::new(device, 8, 8).unwrap(), RenderOptions::new());
        for (scene, succeeds) in [(&good, true), (&bad, false), (&bad, false), (&good, true)] {
            assert_eq!(renderer.render(scene, &mut target, &options).is_ok(), succeeds);
            assert_eq!(Picture::of(&target).pixels, [BLACK; 64]);
        }
        let mut foreign = Target::new(&Device::cpu(), 8, 8).unwrap();
        assert_eq!(
            renderer.render(&good, &mut foreign, &options).err(),
            Some(Error::WrongDevice("target"))
        );
    }
}

#[test]
fn a_lost_device_is_an_error_from_every_call() {
    if wgpus().next().is_none() {
        return;
    }
    let device = open_own(Backend::Wgpu).unwrap();
    let (mut renderer, mut target, options) =
        (Renderer::new(&device), Target::new(&device, 8, 8).unwrap(), RenderOptions::new());
    let buffer = Buffer::from_slice(&device, &[1_u32]).unwrap();
    renderer.render(&Scene::new(), &mut target, &options).unwrap();
    let in_flight = renderer.submit(&Scene::new(), &mut target, &options).unwrap();
    device.as_wgpu().unwrap().0.destroy();

    let errors = [
        renderer.render(&Scene::new(), &mut target, &options).err(),
        renderer.finish(in_flight).err(),
        target.read().err(),
        buffer.read().err(),
        buffer.write(0, &[2]).err(),
        Target::new(&device, 8, 8).err(),
    ];
    assert!(errors.iter().all(|error| matches!(error, Some(Error::DeviceLost(_)))), "{errors:?}");
}
