//! Frames of made-up scenes, each of which leans on one part of the rasteriser, on every back end
//! that is available. `windrule bench` times real drawings.

mod support;

use std::time::Instant;

use windrule::filter::{Effect, Filter, Input};
use windrule::kurbo::{Affine, Circle, CubicBez, Point, Rect, Stroke, Vec2};
use windrule::peniko::{Color, Mix};
use windrule::{Buffer, Device, RenderOptions, Renderer, Result, Scene, Series, Target};

const SIDE: u32 = 2048;

/// Points that spread evenly over a disc in the frame.
fn spiral(count: u32) -> impl Iterator<Item = Point> {
    let half = f64::from(SIDE) / 2.0;
    (0..count).map(move |n| {
        Point::new(half, half)
            + Vec2::from_angle(f64::from(n) * 2.399_963)
                * half
                * (f64::from(n) / f64::from(count)).sqrt()
    })
}

fn tint(n: usize) -> Color {
    Color::from_rgba8((n * 37) as u8, (n * 91) as u8, (n * 13) as u8, 128)
}

fn discs() -> Scene {
    let mut scene = Scene::new();
    for (n, centre) in spiral(30_000).enumerate() {
        scene.fill(&Circle::new(centre, 8.0), tint(n));
    }
    scene
}

/// Discs that all lie in one tile, each in a group of its own.
fn pile(count: u32, mix: Mix) -> Scene {
    let mut scene = Scene::new();
    for (n, point) in spiral(count).enumerate() {
        scene.push_group(0.5).blend(mix);
        scene.fill(&Circle::new(Point::new(20.0, 20.0) + point.to_vec2() / 256.0, 2.0), tint(n));
        scene.pop_layer();
    }
    scene
}

fn long_strokes() -> Scene {
    let (mut scene, points) = (Scene::new(), spiral(4000).collect::<Vec<_>>());
    for (n, &[a, b, c, d]) in points.as_chunks().0.iter().enumerate() {
        scene.stroke(&CubicBez::new(a, b, c, d), &Stroke::new(2.0), tint(n));
    }
    scene
}

fn instances(device: &Device) -> Result<Scene> {
    let positions: Vec<_> = spiral(200_000).map(|point| [point.x as f32, point.y as f32]).collect();
    let mut scene = Scene::new();
    scene.fill_instances(
        &Circle::new(Point::ORIGIN, 2.0),
        &Series::new(&Buffer::from_slice(device, &positions)?),
        tint(1),
    );
    Ok(scene)
}

fn blur(deviation: f64) -> Scene {
    let mut filter = Filter::new(Rect::new(0.0, 0.0, SIDE.into(), SIDE.into()));
    filter.add(Effect::Blur { input: Input::SOURCE, deviation: Vec2::new(deviation, deviation) });
    let mut scene = Scene::new();
    scene.push_filter(&filter, Affine::IDENTITY);
    // One disc alone would be drawn as a blurred rounded rectangle, with no filter.
    scene.fill(&Circle::new((1024.0, 1024.0), 700.0), tint(2));
    scene.fill(&Circle::new((1024.0, 1024.0), 300.0), tint(3));
    scene.pop_layer();
    scene
}

fn main() -> Result<()> {
    support::compare(|bench| {
        let side = if bench.is_full { SIDE } else { SIDE / 16 };
        let mut target = Target::new(&bench.device, side, side)?;
        let piled = if bench.is_full { 10_000 } else { 300 };
        for (name, scene) in [
            ("nothing", Scene::new()),
            ("30,000 translucent discs", discs()),
            ("1,000 long stroked curves", long_strokes()),
            ("200,000 discs from a device buffer", instances(&bench.device)?),
            ("10,000 groups in one tile", pile(piled, Mix::Normal)),
            ("10,000 blend modes in one tile", pile(piled, Mix::Multiply)),
            ("the frame blurred by 4 px", blur(4.0)),
            ("the frame blurred by 64 px", blur(64.0)),
        ] {
            if !bench.wants(name) {
                continue;
            }
            let (mut renderer, mut phase) = (Renderer::new(&bench.device), 0.0);
            bench.measure(name, || {
                phase += 1.0;
                let view = Affine::translate(Vec2::from_angle(phase));
                let (options, start) = (RenderOptions::new().with_view(view), Instant::now());
                renderer.render(&scene, &mut target, &options).map(|_| start.elapsed())
            })?;
        }
        Ok(())
    })
}
