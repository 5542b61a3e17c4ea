//! Transforming and selecting points.

use windrule::mesh::points::{self, Matrix, transform_host, transform_host_chunked};
use windrule::mesh::{MeshError, Point};
use windrule::{Buffer, Error};

use super::assert_close;
use super::shapes::Random;
use crate::support::{devices, gpus};

const PERSPECTIVE: Matrix =
    [[0.9, -0.3, 0.2, 1.5], [0.4, 1.1, -0.6, -2.0], [-0.1, 0.7, 0.8, 0.25], [0.1, -0.2, 0.05, 2.0]];

/// Points whose weights run from −0.5 to 1.5, and where [`PERSPECTIVE`] takes them.
fn sample(count: usize) -> (Vec<Point>, Vec<Point>) {
    let mut random = Random::new(9);
    let point = |_| {
        let [x, y, z, s] = random.numbers();
        let (p, weight) = ([x, y, z].map(f64::from), f64::from(s + 0.5));
        let h = PERSPECTIVE.map(|row| row[0] * p[0] + row[1] * p[1] + row[2] * p[2] + row[3]);
        let [a, b, c] = [0, 1, 2].map(|i| ((1.0 - weight) * p[i] + weight * h[i] / h[3]) as f32);
        ([x, y, z, s + 0.5], [a, b, c, s + 0.5])
    };
    (0..count).map(point).unzip()
}

#[test]
fn points_in_every_workgroup_blend_by_their_weight() {
    for count in [0, 1, 255, 256, 257, 10_001] {
        let (points, expected) = sample(count);
        for device in devices() {
            let buffer = Buffer::from_slice(device, &points).unwrap();
            points::transform(&buffer, &PERSPECTIVE).unwrap();
            let found = buffer.read().unwrap();
            assert_close(&found, &expected);
            assert!(found.iter().zip(&points).all(|(after, before)| after[3] == before[3]));
        }
    }
}

#[test]
fn set_selection_changes_only_the_weights() {
    let (points, _) = sample(1000);
    let expected: Vec<_> = points.iter().map(|&[x, y, z, _]| [x, y, z, 0.25]).collect();
    for device in devices() {
        let buffer = Buffer::from_slice(device, &points).unwrap();
        points::set_selection(&buffer, 0.25).unwrap();
        assert_eq!(buffer.read().unwrap(), expected);
    }
}

#[test]
fn points_past_one_binding_are_transformed_once_each() {
    let shift = [[1., 0., 0., 1.], [0., 1., 0., 0.], [0., 0., 1., 0.], [0., 0., 0., 1.]];
    for device in gpus() {
        let buffer = Buffer::zeroed(device, (128 << 20) / 16 + 1000).unwrap();
        buffer.fill([1.0, 2.0, 3.0, 0.0]).unwrap();
        points::set_selection(&buffer, 1.0).unwrap();
        points::transform(&buffer, &shift).unwrap();
        assert!(buffer.read().unwrap().iter().all(|&point| point == [2.0, 2.0, 3.0, 1.0]));
    }
}

#[test]
fn both_host_forms_reach_the_last_point_and_report_their_phases() {
    for count in [0, 1, 2, 3, 5, 1002, (5 << 18) + 3] {
        let (points, expected) = sample(count);
        let expected: Vec<_> = expected.iter().map(|&[x, y, z, _]| [x, y, z]).collect();
        let positions: Vec<_> =
            points.iter().map(|&[x, y, z, _]| [x, y, z].map(f64::from)).collect();
        let weights: Vec<_> = points.iter().map(|point| f64::from(point[3])).collect();
        for device in devices() {
            let [blocking, chunked] = [transform_host, transform_host_chunked].map(|transform| {
                let mut moved = positions.clone();
                let times = transform(device, &mut moved, &weights, &PERSPECTIVE).unwrap();
                let phases = [times.upload, times.kernel, times.download, times.total];
                assert!(count < 1 << 20 || phases.iter().all(|time| !time.is_zero()), "{times:?}");
                moved.iter().map(|position| position.map(|x| x as f32)).collect::<Vec<_>>()
            });
            assert_close(&blocking, &expected);
            assert!(chunked == blocking);
        }
    }
}

#[test]
fn bad_input_is_refused_before_any_point_moves() {
    let mut broken = PERSPECTIVE;
    broken[1][2] = f64::NAN;
    for device in devices() {
        for transform in [transform_host, transform_host_chunked] {
            let mut positions = [[1.0; 3], [1.0, 1e300, 1.0]];
            let error = transform(device, &mut positions, &[1.0; 2], &PERSPECTIVE).unwrap_err();
            assert_eq!(error, Error::Mesh(MeshError::NotFinite { element: "point", index: 1 }));
            let error = transform(device, &mut positions, &[1.0], &PERSPECTIVE).unwrap_err();
            assert!(matches!(error, Error::LengthMismatch { expected: 2, found: 1, .. }));
            assert_eq!(positions[0], [1.0; 3]);
        }
        let buffer = Buffer::zeroed(device, 1).unwrap();
        assert_eq!(points::transform(&buffer, &broken), Err(Error::NotFinite("matrix")));
        assert!(points::set_selection(&buffer, f32::NAN).is_err());
    }
}
