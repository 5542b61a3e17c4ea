//! Instances and polylines from device buffers, against the same paths in a scene.

use windrule::kurbo::{Affine, Cap, Circle, Join, Rect, Stroke};
use windrule::peniko::Color;
use windrule::peniko::color::palette::css;
use windrule::{Buffer, Device, Error, RenderOptions, Renderer, Scene, SceneFault, Series, Target};

use super::{polyline, svg_path};
use crate::support::*;

const FRAME: (u32, u32) = (96, 80);

fn series(device: &Device, positions: &[[f32; 2]]) -> Series {
    Series::new(&Buffer::from_slice(device, positions).unwrap())
}

fn sized(device: &Device, positions: &[[f32; 2]], sizes: &[f32]) -> Series {
    series(device, positions).with_sizes(&Buffer::from_slice(device, sizes).unwrap()).unwrap()
}

fn line_through(device: &Device, points: &[[f32; 2]], stroke: &Stroke) -> Picture {
    let mut scene = Scene::new();
    scene.stroke_polyline(&series(device, points), stroke, Color::BLACK);
    draw(device, &scene, FRAME)
}

#[test]
fn instances_match_the_same_paths_in_the_same_order() {
    let positions: Vec<_> =
        (0..700).map(|n| [(n * 37 % 101) as f32 * 0.1, (n * 53 % 89) as f32 * 0.5]).collect();
    let sizes: Vec<_> = (0..700).map(|n| 2.0 + (n % 17) as f32).collect();
    let colors: Vec<_> = (0..700_u32)
        .map(|n| [n as u8, (n * 7) as u8, (n * 13) as u8, if n % 5 == 0 { 255 } else { 150 }])
        .collect();
    let (shape, axes) =
        (svg_path("M0 -1L1 1L-1 1Z"), Affine::new([10.0, 0.0, 0.0, -2.0, -2.0, 85.0]));
    let (stroke, clip) = (Stroke::new(1.5).with_join(Join::Miter), Rect::new(5.5, 5.5, 90.0, 75.0));
    let options = RenderOptions::new().with_view(Affine::rotate(0.1).then_scale(1.25));

    for device in devices() {
        let points = sized(device, &positions, &sizes)
            .with_colors(&Buffer::from_slice(device, &colors).unwrap())
            .unwrap();
        let (mut instanced, mut plain) = (Scene::new(), Scene::new());
        for scene in [&mut instanced, &mut plain] {
            scene.fill(&Rect::new(0.0, 0.0, 96.0, 80.0), css::GRAY);
            scene.push_clip(&clip);
        }
        instanced.fill_instances(&shape, &points, Color::WHITE).transform(axes);
        instanced
            .stroke_instances(
                &shape,
                &sized(device, &positions[..20], &sizes[..20]),
                &stroke,
                css::NAVY,
            )
            .transform(axes);
        let placed = |index: usize| {
            let position = axes
                * windrule::kurbo::Point::new(
                    positions[index][0].into(),
                    positions[index][1].into(),
                );
            Affine::scale(sizes[index].into()).then_translate(position.to_vec2()) * &shape
        };
        for (index, &[red, green, blue, alpha]) in colors.iter().enumerate() {
            plain.fill(&placed(index), Color::from_rgba8(red, green, blue, alpha));
        }
        for index in 0..20 {
            plain.stroke(&placed(index), &stroke, css::NAVY);
        }
        for scene in [&mut instanced, &mut plain] {
            scene.pop_layer();
            scene.fill(&Rect::new(40.0, 0.0, 50.0, 80.0), css::RED).opacity(0.5);
        }
        let [instanced, plain] =
            [instanced, plain].map(|scene| try_draw(device, &scene, FRAME, options).unwrap());
        instanced.assert_like(&plain, 2);
    }
}

#[test]
fn a_polyline_matches_the_same_path_with_every_cap_and_join() {
    let points = [[10.0, 60.0], [30.0, 15.0], [50.0, 60.0], [60.0, 58.0], [85.0, 20.0]];
    let path = polyline(points.map(|[x, y]| (f64::from(x), f64::from(y))));
    for (cap, join) in
        [(Cap::Butt, Join::Miter), (Cap::Square, Join::Bevel), (Cap::Round, Join::Round)]
    {
        let stroke = Stroke::new(9.0).with_caps(cap).with_join(join);
        let mut plain = Scene::new();
        plain.stroke(&path, &stroke, Color::BLACK);
        for device in devices() {
            let (line, plain) =
                (line_through(device, &points, &stroke), draw(device, &plain, FRAME));
            // Summed areas overcount where links overlap, in one pixel at each inner corner.
            let differing =
                line.positions().filter(|&(x, y)| line.alpha(x, y).abs_diff(plain.alpha(x, y)) > 1);
            assert!(differing.count() <= 6 && (line.area() - plain.area()).abs() < 1.0);
        }
    }
}

#[test]
fn a_dense_polyline_has_no_seams() {
    let on_circle = |n: u16| {
        [48.0 + 25.0 * (f32::from(n) / 150.0).cos(), 40.0 + 25.0 * (f32::from(n) / 150.0).sin()]
    };
    for device in devices() {
        let picture =
            line_through(device, &(0..1000).map(on_circle).collect::<Vec<_>>(), &Stroke::new(12.0));
        for (x, y) in picture.positions().filter(|&(x, y)| {
            (super::centre(x, y).distance((48.0, 40.0).into()) - 25.0).abs() < 5.0
        }) {
            picture.assert_at(x, y, BLACK, 1);
        }
    }
}

#[test]
fn bad_points_leave_gaps_and_far_ones_do_not() {
    let stroke = Stroke::new(4.0).with_caps(Cap::Butt);
    for device in devices() {
        for bad in [f32::NAN, f32::INFINITY] {
            line_through(
                device,
                &[[0.0, 10.0], [20.0, 10.0], [30.0, bad], [40.0, 10.0], [60.0, 10.0]],
                &stroke,
            )
            .assert_covers(|x, y| (8..12).contains(&y) && (x < 20 || (40..60).contains(&x)));
        }
        for far in [1e9, 1e20, f32::MAX] {
            line_through(device, &[[20.0, 10.0], [30.0, far], [40.0, 10.0]], &stroke)
                .assert_covers(|x, y| y >= 10 && ((18..22).contains(&x) || (38..42).contains(&x)));
        }
        assert_eq!(
            line_through(device, &[], &stroke).area()
                + line_through(device, &[[5.0, 5.0]], &stroke).area(),
            0.0
        );
    }
}

#[test]
fn links_take_the_size_and_colour_of_their_first_point() {
    for device in devices() {
        let colors = Buffer::from_slice(device, &[RED, BLUE, WHITE]).unwrap();
        let points = sized(device, &[[0.0, 20.0], [40.0, 20.0], [80.0, 20.0]], &[1.0, 3.0, 9.0])
            .with_colors(&colors)
            .unwrap();
        let mut scene = Scene::new();
        scene.stroke_polyline(&points, &Stroke::new(2.0), Color::WHITE);
        let picture = draw(device, &scene, FRAME);
        assert_eq!(
            [(20, 20), (20, 21), (60, 22), (60, 23)].map(|(x, y)| picture.at(x, y)),
            [RED, CLEAR, BLUE, CLEAR]
        );
    }
}

#[test]
fn instances_with_bad_positions_or_sizes_are_skipped() {
    for device in devices() {
        let positions =
            [[f32::NAN, 5.0], [10.0, 10.0], [20.0, 20.0], [30.0, 30.0], [1e30, 5.0], [50.0, 50.0]];
        let points = sized(device, &positions, &[4.0, f32::INFINITY, 0.0, -4.0, 4.0, 4.0]);
        let mut scene = Scene::new();
        scene.fill_instances(&Rect::new(0.0, 0.0, 1.0, 1.0), &points, Color::BLACK);
        draw(device, &scene, FRAME)
            .assert_covers(|x, y| (50..54).contains(&x) && (50..54).contains(&y));
    }
}

#[test]
fn each_frame_reads_the_buffers_anew() {
    for device in devices() {
        let positions = Buffer::from_slice(device, &[[0.0, 0.0]]).unwrap();
        let mut scene = Scene::new();
        scene.fill_instances(
            &Rect::new(0.0, 0.0, 1.0, 1.0),
            &Series::new(&positions),
            Color::BLACK,
        );
        let (mut renderer, mut target) =
            (Renderer::new(device), Target::new(device, 40, 1).unwrap());
        for column in [3, 35] {
            positions.write(0, &[[column as f32, 0.0]]).unwrap();
            renderer.render(&scene, &mut target, &RenderOptions::new()).unwrap();
            Picture::of(&target).assert_covers(|x, _| x == column);
        }
    }
}

#[test]
fn what_a_series_cannot_draw_is_an_error() {
    let fails =
        |device, scene: &Scene| try_draw(device, scene, FRAME, RenderOptions::new()).err().unwrap();
    for device in devices() {
        let points = series(device, &[[0.0, 0.0], [9.0, 9.0]]);
        let short = points.clone().with_sizes(&Buffer::zeroed(device, 1).unwrap());
        assert!(matches!(short, Err(Error::LengthMismatch { expected: 2, found: 1, .. })));

        let [mut huge, mut dashed, mut foreign] = [(); 3].map(|()| Scene::new());
        huge.fill_instances(
            &Circle::new((0.0, 0.0), 1.0),
            &sized(device, &[[5.0, 5.0]], &[1e9]),
            Color::BLACK,
        );
        assert!(matches!(fails(device, &huge), Error::InstanceTooLarge { .. }));
        dashed.stroke_polyline(&points, &Stroke::new(1.0).with_dashes(0.0, [2.0]), Color::BLACK);
        assert!(matches!(
            fails(device, &dashed),
            Error::InvalidScene { fault: SceneFault::Unsupported(_), .. }
        ));
        foreign.stroke_polyline(
            &series(&Device::cpu(), &[[0.0, 0.0], [9.0, 9.0]]),
            &Stroke::new(1.0),
            Color::BLACK,
        );
        assert_eq!(fails(device, &foreign), Error::WrongDevice("series"));
    }
}
