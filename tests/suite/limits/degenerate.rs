//! Random input made of zeros, extremes and repeats. Every back end must give a result or an error.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use windrule::bitmap::{Bitmap, Channels, Depth, Format, Image, Op, Processor, ResizeOptions};
use windrule::filter::{Effect, Filter, Input};
use windrule::kurbo::{Affine, BezPath, Cap, Join, Point, Rect, Size, Stroke, Vec2};
use windrule::mesh::{Mesh, MeshData};
use windrule::peniko::{Color, Gradient};
use windrule::{Antialias, Buffer, Device, Error, MaskKind, Paint, Pattern, RenderOptions, Result};
use windrule::{Scene, Series};

use crate::support::*;

/// Few values, so that points coincide and lie on the edges of pixels, tiles and the frame.
fn number() -> impl Strategy<Value = f64> + Clone {
    prop_oneof![
        12 => select(&[0.0, 0.5, 1.0, 16.0, 16.000_001, 33.0, -1.0]),
        3 => select(&[1e-30, -1e-7, 3e4, -1e9, 1e30]),
    ]
}

fn any_f32() -> impl Strategy<Value = f32> + Clone {
    let odd = [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, f32::MAX, f32::MIN, 1e-45, -0.0];
    prop_oneof![4 => number().prop_map(|number| number as f32), 1 => select(odd.to_vec())]
}

/// One call on a scene: what kind it is, and the numbers to make it of.
#[derive(Clone, Debug)]
struct Call {
    kind: u8,
    style: u8,
    segments: Vec<(u8, [f64; 6])>,
    numbers: [f64; 6],
    instances: Vec<[f32; 3]>,
}

fn call() -> impl Strategy<Value = Call> {
    let six = || prop::array::uniform6(number());
    let instances = vec(prop::array::uniform3(any_f32()), 0..6);
    (0..9_u8, any::<u8>(), vec((0..5_u8, six()), 0..5), six(), instances).prop_map(
        |(kind, style, segments, numbers, instances)| Call {
            kind,
            style,
            segments,
            numbers,
            instances,
        },
    )
}

impl Call {
    fn path(&self) -> BezPath {
        let mut path = BezPath::new();
        path.move_to((self.numbers[0], self.numbers[1]));
        for &(verb, [a, b, c, d, e, f]) in &self.segments {
            match verb {
                0 => path.move_to((a, b)),
                1 => path.line_to((a, b)),
                2 => path.quad_to((a, b), (c, d)),
                3 => path.curve_to((a, b), (c, d), (e, f)),
                _ => path.close_path(),
            }
        }
        path
    }

    fn paint(&self) -> Paint {
        let ([a, b, c, d, e, f], stops) = (self.numbers, [Color::BLACK, Color::WHITE]);
        match self.style % 5 {
            0 => (&Gradient::new_linear((a, b), (c, d)).with_stops(stops)).into(),
            1 => {
                let cone =
                    Gradient::new_two_point_radial((a, b), e.abs() as f32, (c, d), f.abs() as f32);
                (&cone.with_stops(stops)).into()
            }
            2 => {
                let mut tile = Scene::new();
                tile.fill(&self.path(), Color::BLACK);
                (&Pattern::new(tile, Size::new(e.abs(), f.abs()))).into()
            }
            _ => Color::from_rgba8(200, 0, 0, self.style).into(),
        }
    }

    fn stroke(&self) -> Stroke {
        let style = usize::from(self.style);
        Stroke::new(self.numbers[2].abs())
            .with_join([Join::Miter, Join::Round, Join::Bevel][style % 3])
            .with_caps([Cap::Butt, Cap::Round, Cap::Square][style / 3 % 3])
    }

    fn series(&self, device: &Device) -> Result<Series> {
        let (positions, sizes): (Vec<_>, Vec<_>) =
            self.instances.iter().map(|&[x, y, size]| ([x, y], size)).unzip();
        Series::new(&Buffer::from_slice(device, &positions)?)
            .with_sizes(&Buffer::from_slice(device, &sizes)?)
    }

    /// Returns whether it leaves a layer open.
    fn record(&self, scene: &mut Scene, device: &Device) -> Result<bool> {
        let (path, [a, b, c, d, e, f]) = (self.path(), self.numbers);
        let transform = if self.style < 64 { Affine::new(self.numbers) } else { Affine::IDENTITY };
        match self.kind {
            0 | 1 => {
                _ = scene.fill(&path, self.paint()).transform(transform).invert(self.kind == 1)
            }
            2 => _ = scene.stroke(&path, &self.stroke(), self.paint()).transform(transform),
            3 => {
                let dashed = self.stroke().with_dashes(d, [e.abs(), f.abs()]);
                scene.stroke(&path, &dashed, self.paint());
            }
            4 => {
                _ = scene
                    .fill_instances(&path, &self.series(device)?, Color::BLACK)
                    .transform(transform)
            }
            5 => _ = scene.stroke_polyline(&self.series(device)?, &self.stroke(), Color::BLACK),
            6 => _ = scene.push_clip(&path).transform(transform),
            7 => {
                scene.push_group(0.5);
                scene.fill(&path, self.paint());
                scene.begin_mask(MaskKind::Luminance);
            }
            _ => {
                let mut filter = Filter::new(Rect::from_points(Point::new(a, b), Point::new(c, d)));
                let input =
                    filter.add(Effect::Offset { input: Input::SOURCE, by: Vec2::new(f, 0.0) });
                filter.add(Effect::Blur { input, deviation: Vec2::new(e.abs(), 0.0) });
                scene.push_filter(&filter, transform);
            }
        }
        Ok(self.kind >= 6)
    }
}

/// The result on each device. Errors must be about the input, and not the driver's.
fn everywhere<T>(job: impl Fn(&Device) -> Result<T>) -> Vec<Result<T>> {
    let results: Vec<_> = devices().map(job).collect();
    for error in results.iter().filter_map(|result| result.as_ref().err()) {
        assert!(!matches!(error, Error::Driver(_) | Error::DeviceLost(_)), "{error}");
    }
    results
}

fn op() -> impl Strategy<Value = Op> {
    (0..7, any_f32()).prop_map(|(kind, value)| match kind {
        0 => Op::Add(value),
        1 => Op::Multiply(value),
        2 => Op::Gamma(value),
        3 => Op::Threshold([value; 4]),
        4 => Op::MatteColorDiff(value),
        5 => Op::ToLinear,
        _ => Op::ToSrgb,
    })
}

fn side() -> impl Strategy<Value = u32> {
    select(&[0, 1, 1, 1, 2, 2, 3, 3, 17, 17, 300])
}

/// Faces whose corners repeat, that repeat each other, and that share edges in any number.
fn tangle() -> impl Strategy<Value = MeshData> {
    let points = vec(prop::array::uniform3(number().prop_map(|number| number as f32)), 5);
    let faces = vec(vec(0..5_u32, 1..6), 0..6);
    (points, faces).prop_map(|(points, faces)| {
        let mut mesh = MeshData::from_positions(points);
        faces.iter().for_each(|face| _ = mesh.push_face(face));
        mesh
    })
}

proptest! {
    #![proptest_config(seeded(80))]

    #[test]
    fn any_scene_is_drawn_the_same_twice_or_refused(
        calls in vec(call(), 1..4),
        size in select(&[(1, 1), (33, 17), (16, 32)]),
        antialias in select(&[Antialias::Area, Antialias::Area, Antialias::None]),
    ) {
        let pictures = everywhere(|device| {
            let (mut scene, mut layers) = (Scene::new(), 0);
            for call in &calls {
                layers += u32::from(call.record(&mut scene, device)?);
            }
            (0..layers).for_each(|_| scene.pop_layer());
            // What lies on top shows that nothing before it has spoilt the frame.
            scene.fill(&Rect::new(0.0, 0.0, 1.0, 1.0), Color::WHITE);
            let draw = || try_draw(device, &scene, size, RenderOptions::new().with_antialias(antialias));
            Ok([draw()?, draw()?])
        });
        for [first, second] in pictures.iter().flatten() {
            prop_assert!(first == second && first.at(0, 0) == WHITE);
        }
    }
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn any_image_is_resized_and_adjusted_or_refused(
        sides in prop::array::uniform4(side()),
        samples in vec(any_f32(), 1..9),
        depth in select(&[Depth::U8, Depth::F32]),
        ops in vec(op(), 0..3),
    ) {
        let [width, height, new_width, new_height] = sides;
        let samples: Vec<_> = samples.into_iter().cycle().take(4 * (width * height) as usize).collect();
        let results = everywhere(|device| {
            let format = Format::new(Channels::Rgba, depth);
            let image = Image::from_samples(width, height, Channels::Rgba, &samples)?.convert(format)?;
            let (source, mut processor) = (Bitmap::from_image(device, &image)?, Processor::new(device));
            let mut target = Bitmap::new(device, new_width, new_height, format)?;
            processor.resize(&source, &mut target, &ResizeOptions::new())?;
            let resized = target.read()?;
            processor.apply(&mut target, &ops)?;
            assert_eq!(source.read()?.bytes(), image.bytes());
            target.read().map(|_| resized.samples::<u8>().map(<[u8]>::to_vec))
        });
        prop_assert!(results.iter().all(|result| *result == results[0]));
    }
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn any_mesh_has_the_same_topology_everywhere_or_is_refused(data in tangle()) {
        let results = everywhere(|device| {
            let mesh = Mesh::from_data(device, &data)?;
            mesh.edge_selection().fill(1)?;
            let made = [mesh.subdivide_edges(2).map(|cut| cut.mesh), mesh.catmull_clark(1)];
            let topology = |mesh: Result<Mesh>| {
                let data = mesh?.read()?;
                Ok((data.points.len(), data.edge_points, data.clockwise_edges))
            };
            Ok((mesh.edge_counts()?, made.map::<_, Result<_>>(topology)))
        });
        prop_assert!(results.iter().all(|result| *result == results[0]), "{results:?}");
        #[cfg(feature = "mesh-files")]
        if let Ok((bytes, _)) = data.encode(windrule::mesh::FileFormat::Stl) {
            prop_assert_eq!(bytes.len() % 50, 84 % 50);
        }
    }
}
