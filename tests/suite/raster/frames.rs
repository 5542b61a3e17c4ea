//! Paint order, growing buffers, and what a renderer keeps from frame to frame.

use windrule::kurbo::{Affine, Circle, Rect, Stroke, Vec2};
use windrule::peniko::Color;
use windrule::peniko::color::palette::css;
use windrule::{Alpha, Error, Outcome, RenderOptions, Renderer, Scene, Target};

use super::svg_path;
use crate::support::*;

const FRAME: (u32, u32) = (150, 130);

/// Overlapping translucent discs and rings, in which any change of order shows.
fn crowd(count: u32) -> Scene {
    let mut scene = Scene::new();
    for n in 0..count {
        let disc = Circle::new(
            (Vec2::from_angle(f64::from(n) * 2.4) * f64::from(n % 61) + Vec2::new(75.0, 65.0))
                .to_point(),
            3.0 + f64::from(n % 29),
        );
        let color = Color::from_rgba8(
            (n * 37) as u8,
            (n * 91) as u8,
            (n * 13) as u8,
            if n % 50 == 0 { 255 } else { 120 },
        );
        if n % 3 == 0 {
            scene.stroke(&disc, &Stroke::new(2.0), color)
        } else {
            scene.fill(&disc, color)
        };
    }
    scene
}

#[test]
fn deep_tiles_blend_in_paint_order() {
    let (mut scene, mut expected) = (Scene::new(), [[0.0; 2]; 40]);
    for n in 0..3000_usize {
        let (left, right, level) = (n * 7 % 23, 40 - n * 11 % 13, (n * 97 % 256) as u8);
        scene
            .fill(&Rect::new(left as f64, 0.0, right as f64, 3.0), Color::from_rgb8(level, 0, 0))
            .opacity(0.05);
        for [red, alpha] in &mut expected[left..right] {
            (*red, *alpha) = (0.05 * f64::from(level) + 0.95 * *red, 0.05 * 255.0 + 0.95 * *alpha);
        }
    }
    for device in devices() {
        let picture = draw(device, &scene, (40, 3));
        for (x, [red, alpha]) in (0..).zip(expected) {
            picture.assert_at(x, 1, [red.round() as u8, 0, 0, alpha.round() as u8], BLEND_LEVELS);
        }
    }
}

#[test]
fn back_ends_agree_on_a_crowded_scene() {
    let on_cpu = draw(cpu(), &crowd(1500), FRAME);
    gpus().for_each(|device| draw(device, &crowd(1500), FRAME).assert_like(&on_cpu, 2));
}

#[test]
fn a_frame_does_not_depend_on_the_frames_before_it() {
    let (scene, options) = (crowd(600), RenderOptions::new().with_view(Affine::scale(1.1)));
    for device in devices() {
        let fresh = try_draw(device, &scene, FRAME, options).unwrap();
        let (mut renderer, mut target) =
            (Renderer::new(device), Target::new(device, FRAME.0, FRAME.1).unwrap());
        for (other, zoom) in [(&scene, 1.1), (&scene, 0.9), (&scene, 300.0), (&crowd(7), 1.1)] {
            renderer.render(other, &mut target, &options.with_view(Affine::scale(zoom))).unwrap();
            renderer.render(&scene, &mut target, &options).unwrap();
            Picture::of(&target).assert_like(&fresh, 0);
        }
    }
}

#[test]
fn changing_a_scene_or_its_clone_changes_only_that_one() {
    for device in devices() {
        let (mut renderer, mut target) =
            (Renderer::new(device), Target::new(device, 1, 1).unwrap());
        let mut shown = |scene: &Scene| {
            renderer.render(scene, &mut target, &RenderOptions::new()).unwrap();
            Picture::of(&target).at(0, 0)
        };
        let (mut scene, square) = (Scene::new(), Rect::new(0.0, 0.0, 1.0, 1.0));
        scene.fill(&square, css::RED);
        assert_eq!(shown(&scene), RED);
        let mut copy = scene.clone();
        copy.fill(&square, css::BLUE);
        assert_eq!([shown(&copy), shown(&scene)], [BLUE, RED]);
        scene.clear();
        assert_eq!(shown(&scene), CLEAR);
    }
}

#[test]
fn tiny_work_buffers_grow_and_leave_the_target_alone_meanwhile() {
    let scene = crowd(800);
    for device in gpus() {
        // An empty frame of one pixel leaves every buffer at its smallest.
        let (mut renderer, options) = (Renderer::new(device), RenderOptions::new());
        let tiny = renderer
            .render(&Scene::new(), &mut Target::new(device, 1, 1).unwrap(), &options)
            .unwrap();
        assert!(tiny.device_bytes < 8192);

        let mut target = Target::new(device, FRAME.0, FRAME.1).unwrap();
        Renderer::new(device)
            .render(&Scene::new(), &mut target, &options.with_background(css::RED))
            .unwrap();
        let mut overflows = 0;
        loop {
            let frame = renderer.submit(&scene, &mut target, &options).unwrap();
            if let Outcome::Drawn(_) = renderer.finish(frame).unwrap() {
                break;
            }
            overflows += 1;
            assert!(Picture::of(&target).pixels.iter().all(|&pixel| pixel == RED));
        }
        assert!((1..=2).contains(&overflows), "{overflows} overflows");
        Picture::of(&target).assert_like(&draw(device, &scene, FRAME), 0);
    }
}

#[test]
fn frames_in_flight_each_get_their_own_scene_and_outcome() {
    let scenes = [5, 900, 40].map(crowd);
    for device in devices() {
        let mut renderer = Renderer::new(device);
        let mut targets = [(); 3].map(|()| Target::new(device, FRAME.0, FRAME.1).unwrap());
        let mut pending = vec![0, 1, 2];
        while !pending.is_empty() {
            let mut submit = |index: usize| {
                (
                    index,
                    renderer
                        .submit(&scenes[index], &mut targets[index], &RenderOptions::new())
                        .unwrap(),
                )
            };
            let frames: Vec<_> = pending.drain(..).map(&mut submit).collect();
            for (index, frame) in frames {
                if let Outcome::Resubmit = renderer.finish(frame).unwrap() {
                    pending.push(index);
                }
            }
        }
        for (scene, target) in scenes.iter().zip(&targets) {
            Picture::of(target).assert_like(&draw(device, scene, FRAME), 0);
        }
    }
}

#[test]
fn a_frame_is_finished_only_by_its_own_renderer() {
    for device in devices() {
        let mut target = Target::new(device, 9, 9).unwrap();
        let frame = Renderer::new(device).submit(&crowd(3), &mut target, &RenderOptions::new());
        assert_eq!(Renderer::new(device).finish(frame.unwrap()).err(), Some(Error::WrongRenderer));
    }
}

#[test]
fn long_thin_paths_cost_little_of_their_boxes() {
    let mut scene = Scene::new();
    for _ in 0..1024 {
        scene.fill(&svg_path("M0 0H4L512 508V512H508L0 4Z"), Color::BLACK);
    }
    scene.fill(&Rect::new(400.0, 48.0, 464.0, 112.0), css::BLUE);
    for device in devices() {
        let picture = draw(device, &scene, (512, 512));
        assert_eq!(
            [picture.at(256, 256), picture.at(432, 80), picture.at(64, 400)],
            [BLACK, BLUE, CLEAR]
        );
    }
}

#[test]
fn more_tiles_than_one_launch_has_workgroups() {
    let mut scene = Scene::new();
    scene.fill(&Rect::new(8000.0, 2000.0, 8190.0, 2110.0), Color::BLACK);
    for device in devices() {
        draw(device, &scene, (8192, 2112))
            .assert_covers(|x, y| (8000..8190).contains(&x) && (2000..2110).contains(&y));
    }
}

#[test]
fn alpha_is_premultiplied_or_straight_as_asked() {
    let options = RenderOptions::new().with_background(Color::from_rgba8(200, 100, 50, 3));
    for device in devices() {
        let pixel = |alpha| {
            try_draw(device, &Scene::new(), (1, 1), options.with_alpha(alpha)).unwrap().at(0, 0)
        };
        assert_eq!(
            [pixel(Alpha::Premultiplied), pixel(Alpha::Straight)],
            [[2, 1, 1, 3], [200, 100, 50, 3]]
        );
    }
}

#[test]
fn the_stages_do_not_grow_with_the_scene() {
    for device in devices() {
        let stages = |count| {
            let (mut target, options) =
                (Target::new(device, 64, 64).unwrap(), RenderOptions::new().with_stage_times(true));
            let stats = Renderer::new(device).render(&crowd(count), &mut target, &options).unwrap();
            stats.stages.iter().map(|time| time.stage).collect::<Vec<_>>()
        };
        let few = stages(1);
        assert_eq!(few, stages(500));
        if few.is_empty() {
            announce("SKIPPED stage times on a device with no timestamp queries");
        } else {
            assert_eq!(few.last(), Some(&"fill"));
        }
    }
}
