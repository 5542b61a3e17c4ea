//! Frames of made-up scenes, each of which leans on one part of the rasteriser, on every back end
//! that is available. `windrule bench` times real drawings.

use criterion::{BenchmarkId, Criterion, criterion_group, criterion_main};
use windrule::filter::{Effect, Filter, Input};
use windrule::kurbo::{Affine, Circle, CubicBez, Point, Rect, Stroke, Vec2};
use windrule::peniko::Color;
use windrule::{Backend, Buffer, Device, RenderOptions, Renderer, Scene, Series, Target};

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

fn long_strokes() -> Scene {
    let (mut scene, points) = (Scene::new(), spiral(4000).collect::<Vec<_>>());
    for (n, &[a, b, c, d]) in points.as_chunks().0.iter().enumerate() {
        scene.stroke(&CubicBez::new(a, b, c, d), &Stroke::new(2.0), tint(n));
    }
    scene
}

fn instances(device: &Device) -> windrule::Result<Scene> {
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
    scene.fill(&Circle::new((1024.0, 1024.0), 700.0), tint(2));
    scene.pop_layer();
    scene
}

fn frames(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("frame with a new view");
    group.sample_size(10);
    for &backend in Backend::ALL {
        let device = match Device::open(backend) {
            Ok(device) => device,
            Err(error) => {
                eprintln!("skipped: {error}");
                continue;
            }
        };
        let mut target = Target::new(&device, SIDE, SIDE).unwrap();
        for (name, scene) in [
            ("empty", Scene::new()),
            ("discs", discs()),
            ("long strokes", long_strokes()),
            ("instances", instances(&device).unwrap()),
            ("blur 4", blur(4.0)),
            ("blur 64", blur(64.0)),
        ] {
            let (mut renderer, mut phase) = (Renderer::new(&device), 0.0);
            group.bench_function(BenchmarkId::new(name, backend), |bencher| {
                bencher.iter(|| {
                    phase += 1.0;
                    let options =
                        RenderOptions::new().with_view(Affine::translate(Vec2::from_angle(phase)));
                    renderer.render(&scene, &mut target, &options).unwrap()
                });
            });
        }
    }
}

criterion_group!(benches, frames);
criterion_main!(benches);
