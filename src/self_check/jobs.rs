//! The jobs of the self-check. They use the public API alone, and only they touch a device.

use kurbo::{Affine, BezPath, Circle, Point, Rect, Stroke, Vec2};
use peniko::color::palette::css;
use peniko::{
    Blob, Color, Fill, Gradient, ImageAlphaType, ImageBrush, ImageData, ImageFormat, Mix,
};

use super::Check;
use super::compare::{Tolerance, Values};
use crate::bitmap::{Bitmap, Channels, Image, Op, ResizeOptions, f16};
use crate::filter::{Effect, Filter, Input};
use crate::mesh::{Grid, Mesh};
use crate::{
    Antialias, Buffer, Device, RenderOptions, Renderer, Result, Scene, Series, Target, scan,
};

/// Drivers fuse multiply-adds, which can tip a blended value over a rounding step.
const BLENDS: Tolerance = Tolerance::within(1.0);
/// A curve may be flattened into other lines, which moves its edge by a part of a pixel.
const CURVES: Tolerance = Tolerance { usual: 1.0, rare: 32.0 };
/// A few units in the last place of sums and means that are near one.
const FLOATS: Tolerance = Tolerance::within(1e-5);

pub const CHECKS: &[Check] = &[
    Check { name: "polygons", job: |on| Box::pin(polygons(on)), tolerance: BLENDS },
    Check { name: "sampled coverage", job: |on| Box::pin(sampled_coverage(on)), tolerance: BLENDS },
    Check { name: "curves and strokes", job: |on| Box::pin(curves(on)), tolerance: CURVES },
    Check {
        name: "paints and layers",
        job: |on| Box::pin(paints_and_layers(on)),
        tolerance: BLENDS,
    },
    Check { name: "blur", job: |on| Box::pin(blur(on)), tolerance: BLENDS },
    Check { name: "series", job: |on| Box::pin(series(on)), tolerance: CURVES },
    Check {
        name: "integer scan",
        job: |on| Box::pin(integer_scan(on)),
        tolerance: Tolerance::EXACT,
    },
    Check { name: "float scan", job: |on| Box::pin(float_scan(on)), tolerance: FLOATS },
    Check {
        name: "integer resize",
        job: |on| Box::pin(integer_resize(on)),
        tolerance: Tolerance::EXACT,
    },
    Check { name: "float resize", job: |on| Box::pin(float_resize(on)), tolerance: FLOATS },
    Check { name: "half floats", job: |on| Box::pin(half_floats(on)), tolerance: Tolerance::EXACT },
    Check {
        name: "mesh adjacency",
        job: |on| Box::pin(adjacency(on)),
        tolerance: Tolerance::EXACT,
    },
    Check { name: "Catmull-Clark", job: |on| Box::pin(catmull_clark(on)), tolerance: FLOATS },
    #[cfg(feature = "chart")]
    Check { name: "charts", job: |on| Box::pin(charts(on)), tolerance: CURVES },
];

const SIDE: u32 = 200;
const CENTRE: Point = Point::new(100.0, 100.0);

fn values<T: Into<f64>>(items: impl IntoIterator<Item = T>) -> Values {
    items.into_iter().map(Into::into).collect()
}

/// Words that look random.
fn noise(count: u32) -> impl Iterator<Item = u32> {
    (1..=count)
        .map(|index| index.wrapping_mul(0x9e37_79b9))
        .map(|x| (x ^ x >> 15).wrapping_mul(0x85eb_ca6b))
}

/// From 0 up to 1.
fn shares(count: u32) -> impl Iterator<Item = f32> {
    noise(count).map(|word| (word >> 8) as f32 / (1 << 24) as f32)
}

/// A polygon that winds around its centre, and so crosses itself, if `step` is over one.
fn star(centre: Point, radius: f64, corners: u32, step: u32) -> BezPath {
    let turn = std::f64::consts::TAU * f64::from(step) / f64::from(corners);
    let mut path = BezPath::new();
    path.move_to(centre + Vec2::new(radius, 0.0));
    (1..corners)
        .for_each(|at| path.line_to(centre + radius * Vec2::from_angle(turn * f64::from(at))));
    path.close_path();
    path
}

async fn draw(device: &Device, scene: &Scene, antialias: Antialias) -> Result<Values> {
    let mut target = Target::new(device, SIDE, SIDE)?;
    let options = RenderOptions::new().with_background(Color::WHITE).with_antialias(antialias);
    Renderer::new(device).render_async(scene, &mut target, &options).await?;
    Ok(values(target.read_async().await?))
}

/// Enough items and edges for several workgroups in every stage.
fn stars() -> Scene {
    let mut scene = Scene::new();
    for [x, y, radius, shade] in noise(700).map(u32::to_le_bytes) {
        let star = star(Point::new(x.into(), y.into()), f64::from(radius) / 12.0, 5, 2);
        scene.fill(&star, Color::from_rgba8(shade, x, y, radius | 0x80));
    }
    scene.fill(&star(CENTRE, 130.0, 101, 37), css::NAVY.with_alpha(0.5)).fill_rule(Fill::EvenOdd);
    scene
}

async fn polygons(device: &Device) -> Result<Values> {
    draw(device, &stars(), Antialias::Area).await
}

async fn sampled_coverage(device: &Device) -> Result<Values> {
    draw(device, &stars(), Antialias::Sampled).await
}

async fn curves(device: &Device) -> Result<Values> {
    let mut scene = Scene::new();
    scene.fill(&Circle::new(CENTRE, 70.0), css::GOLD);
    scene.stroke(
        &Circle::new(CENTRE, 85.0),
        &Stroke::new(6.0).with_dashes(0.0, [25.0, 12.0]),
        css::TEAL,
    );
    scene.stroke(&star(CENTRE, 55.0, 5, 2), &Stroke::new(7.0), css::MAROON);
    draw(device, &scene, Antialias::Area).await
}

async fn paints_and_layers(device: &Device) -> Result<Values> {
    let texels: Vec<_> = noise(64).flat_map(|word| (word | 0xff00_0000).to_le_bytes()).collect();
    let image = ImageBrush::new(ImageData {
        data: Blob::from(texels),
        format: ImageFormat::Rgba8,
        alpha_type: ImageAlphaType::Alpha,
        width: 8,
        height: 8,
    });
    let stops = [css::CRIMSON, css::GOLD, css::TEAL];
    let mut scene = Scene::new();
    scene.fill(&Rect::new(5.0, 5.0, 195.0, 195.0), &image).brush_transform(Affine::scale(25.0));
    scene.push_clip(&star(CENTRE, 95.0, 7, 2));
    scene.fill(
        &star(CENTRE, 90.0, 4, 1),
        &Gradient::new_linear((10.0, 0.0), (190.0, 90.0)).with_stops(stops),
    );
    scene.push_group(0.8).blend(Mix::Multiply);
    scene.fill(&star(CENTRE, 80.0, 3, 1), &Gradient::new_radial(CENTRE, 70.0).with_stops(stops));
    scene.pop_layer();
    scene.pop_layer();
    draw(device, &scene, Antialias::Area).await
}

async fn blur(device: &Device) -> Result<Values> {
    let mut filter = Filter::new(Rect::new(0.0, 0.0, SIDE.into(), SIDE.into()));
    filter.add(Effect::Blur { input: Input::SOURCE, deviation: Vec2::new(6.0, 1.5) });
    let mut scene = Scene::new();
    scene.push_filter(&filter, Affine::IDENTITY);
    scene.fill(&star(CENTRE, 80.0, 5, 2), css::NAVY);
    scene.pop_layer();
    draw(device, &scene, Antialias::Area).await
}

async fn series(device: &Device) -> Result<Values> {
    let mut positions: Vec<_> = (0_u16..60)
        .map(|at| [3.25 * f32::from(at), 100.0 + 80.0 * (0.2 * f32::from(at)).sin()])
        .collect();
    positions[30] = [f32::NAN; 2];
    let (series, mut scene) = (Series::new(&Buffer::from_slice(device, &positions)?), Scene::new());
    scene.stroke_polyline(&series, &Stroke::new(2.0), css::TEAL);
    scene.fill_instances(&star(Point::ZERO, 4.0, 3, 1), &series, css::MAROON);
    draw(device, &scene, Antialias::Area).await
}

async fn integer_scan(device: &Device) -> Result<Values> {
    let words = Buffer::from_slice(device, &noise(600_001).collect::<Vec<_>>())?;
    let sums = scan::exclusive(&words)?.read_async().await?;
    Ok(values(sums.into_iter().chain([scan::reduce_async(&words).await?])))
}

async fn float_scan(device: &Device) -> Result<Values> {
    let terms: Vec<_> = shares(100_001).map(|share| share / 50_000.0).collect();
    Ok(values(scan::inclusive(&Buffer::from_slice(device, &terms)?)?.read_async().await?))
}

/// A small window and a large one, which have kernels of their own.
async fn resizes(device: &Device, image: &Image) -> Result<[Image; 2]> {
    let bitmap = Bitmap::from_image(device, image)?;
    let resized = |width, height| bitmap.resized(width, height, &ResizeOptions::new());
    Ok([resized(173, 61)?.read_async().await?, resized(13, 11)?.read_async().await?])
}

async fn integer_resize(device: &Device) -> Result<Values> {
    let samples: Vec<_> = noise(301 * 90).flat_map(u32::to_le_bytes).collect();
    let resized = resizes(device, &Image::from_samples(301, 90, Channels::Rgba, &samples)?).await?;
    Ok(values(resized.iter().flat_map(Image::bytes).copied()))
}

async fn float_resize(device: &Device) -> Result<Values> {
    let samples: Vec<_> = shares(301 * 90 * 3).collect();
    let resized = resizes(device, &Image::from_samples(301, 90, Channels::Rgb, &samples)?).await?;
    Ok(values(resized.iter().filter_map(Image::samples::<f32>).flatten().copied()))
}

/// Every half float, with the subnormal ones, infinities and NaN.
async fn half_floats(device: &Device) -> Result<Values> {
    let samples: Vec<_> = (0..=u16::MAX).map(f16::from_bits).collect();
    let image = Image::from_samples(256, 256, Channels::Gray, &samples)?;
    let mut bitmap = Bitmap::from_image(device, &image)?;
    bitmap.apply(&[Op::Multiply(0.75)])?;
    Ok(values(bitmap.read_async().await?.samples::<f16>().into_iter().flatten().copied()))
}

async fn adjacency(device: &Device) -> Result<Values> {
    let found = Mesh::grid(device, &Grid::new(40, 50))?.adjacency_async().await?;
    let mut all = found.valences.read_async().await?;
    all.extend(found.point_edges.read_async().await?);
    all.extend(found.companions.read_async().await?);
    Ok(values(all))
}

async fn catmull_clark(device: &Device) -> Result<Values> {
    let coarse = Mesh::grid(device, &Grid::new(9, 14).with_size(2.0, 1.0))?;
    let finer = coarse.catmull_clark_async(2).await?.read_async().await?;
    let coordinates: &[f32] = bytemuck::cast_slice(&finer.points);
    Ok([values(coordinates.iter().copied()), values(finer.edge_points)].concat())
}

/// The times are integers that an `f32` would round to steps of 128.
#[cfg(feature = "chart")]
async fn charts(device: &Device) -> Result<Values> {
    use crate::chart::{Chart, Figure, Plot, Plotter};

    let times = Buffer::from_slice(device, &(1_700_000_000_u32..).take(300).collect::<Vec<_>>())?;
    let wave: Vec<_> = (0_u16..300).map(|row| (0.05 * f32::from(row)).sin()).collect();
    let wave = Buffer::from_slice(device, &wave)?;
    let plots = [Plot::line(&times, &wave), Plot::scatter(&times, &wave), Plot::histogram(&wave)];
    let charts = plots.map(|plot| Chart::new().with_plot(plot));
    let figure = charts.into_iter().fold(Figure::new(720, 200).with_columns(3), Figure::with_chart);
    let mut target = Target::new(device, 720, 200)?;
    Plotter::new(device).render_async(&figure, &mut target).await?;
    Ok(values(target.read_async().await?))
}
