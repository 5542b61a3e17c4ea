//! Many frames, many threads, and a device that goes away.

use windrule::bitmap::{Bitmap, Channels, Image, Op, Processor, ResizeOptions};
use windrule::filter::{Effect, Filter, Input};
use windrule::kurbo::{Affine, Circle, Rect, Vec2};
use windrule::mesh::{Grid, Mesh};
use windrule::peniko::Color;
use windrule::{Backend, Buffer, Device, Error, RenderOptions, Renderer, Result, Scene, Target};
use windrule::{TargetFormat, scan};

use crate::support::*;

/// Each number gives another scene, and every fifth one a filter.
fn changing_scene(number: u32) -> Scene {
    let mut scene = Scene::new();
    for disc in 0..1 + number * 7 % 40 {
        let centre = (f64::from(disc * 13 % 90), f64::from((disc + number) * 29 % 90));
        scene.fill(&Circle::new(centre, 9.0), Color::from_rgba8(disc as u8 * 6, 0, 99, 200));
    }
    if number.is_multiple_of(5) {
        let mut blur = Filter::new(Rect::new(0.0, 0.0, 40.0, 40.0));
        blur.add(Effect::Blur { input: Input::SOURCE, deviation: Vec2::new(1.0, 1.0) });
        scene.push_filter(&blur, Affine::IDENTITY);
        scene.fill(&Circle::new((20.0, 20.0), 9.0), Color::BLACK);
        scene.pop_layer();
    }
    scene
}

#[test]
fn changing_scenes_and_sizes_leave_device_memory_flat() {
    const ROUND: u32 = 60;
    for device in gpus() {
        let mut renderer = Renderer::new(device);
        let mut most_in_round = |round: u32| {
            let frames = (round * ROUND..(round + 1) * ROUND).map(|number| {
                let mut target =
                    Target::new(device, 40 + number * 11 % 61, 40 + number * 17 % 59).unwrap();
                let stats =
                    renderer.render(&changing_scene(number), &mut target, &RenderOptions::new());
                stats.unwrap().device_bytes
            });
            frames.max().unwrap()
        };
        let [_, settled, _, _, last] = [0, 1, 2, 3, 4].map(&mut most_in_round);
        // A buffer grows by a quarter when a frame needs more than any before.
        assert!(settled > 0 && last <= settled + settled / 4, "{settled} grew to {last}");
    }
}

type Job = fn(&Device, u32) -> Result<Vec<u8>>;

/// A job for each part of the library. The number changes its input.
const JOBS: [Job; 4] = [
    |device, number| {
        let picture = try_draw(device, &changing_scene(number), (50, 50), RenderOptions::new())?;
        Ok(picture.pixels.into_flattened())
    },
    |device, number| {
        let sums = scan::inclusive(&Buffer::from_slice(device, &vec![number; 9000])?)?;
        Ok(bytemuck::cast_slice(&sums.read()?).to_vec())
    },
    |device, number| {
        let samples: Vec<_> = (0..30 * 20 * 4).map(|index| (index * (number + 1)) as u8).collect();
        let image = Image::from_samples(30, 20, Channels::Rgba, &samples)?;
        let mut small = Bitmap::new(device, 7, 9, image.format())?;
        let mut processor = Processor::new(device);
        processor.resize(
            &Bitmap::from_image(device, &image)?,
            &mut small,
            &ResizeOptions::new(),
        )?;
        processor.apply(&mut small, &[Op::Invert])?;
        Ok(small.read()?.bytes().to_vec())
    },
    |device, number| {
        let mesh = Mesh::grid(device, &Grid::new(2 + number, 3))?.catmull_clark(1)?;
        Ok(bytemuck::cast_slice(&mesh.read()?.points).to_vec())
    },
];

#[test]
fn threads_share_a_device_and_get_what_they_would_alone() {
    for device in devices() {
        let all = |number| JOBS.map(|job| job(device, number).unwrap());
        let alone = [0, 1, 2, 3].map(all);
        std::thread::scope(|scope| {
            for (number, expected) in (0..).zip(&alone) {
                scope.spawn(move || (0..4).for_each(|_| assert!(all(number) == *expected)));
            }
        });
    }
}

#[test]
fn a_device_that_is_lost_between_bands_fails_that_frame_and_every_later_job() {
    if wgpus().next().is_none() {
        return;
    }
    let device = open_own(Backend::Wgpu).unwrap();
    let (scene, options, mut bands) = (changing_scene(1), RenderOptions::new(), 0);
    let size = [1, 20_000];
    let frame =
        Renderer::new(&device).render_bands(&scene, size, TargetFormat::Rgba8, &options, |_| {
            device.as_wgpu().unwrap().0.destroy();
            bands += 1;
            Ok(())
        });
    assert!(bands == 1 && matches!(frame, Err(Error::DeviceLost(_))), "{frame:?}");
    for job in JOBS {
        assert!(matches!(job(&device, 1), Err(Error::DeviceLost(_))));
    }
}
