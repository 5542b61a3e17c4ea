//! Grids.

use windrule::Error;
use windrule::mesh::{Grid, Mesh, MeshData, MeshError, Orientation};

use crate::support::devices;

#[test]
fn every_orientation_and_size_has_all_its_points() {
    let (w, h) = (3.0, 7.0);
    let axes = [
        (Orientation::PositiveZ, [-w, 0.0, 0.0], [0.0, h, 0.0]),
        (Orientation::NegativeZ, [w, 0.0, 0.0], [0.0, h, 0.0]),
        (Orientation::PositiveY, [w, 0.0, 0.0], [0.0, 0.0, h]),
        (Orientation::NegativeY, [-w, 0.0, 0.0], [0.0, 0.0, h]),
        (Orientation::PositiveX, [0.0, -w, 0.0], [0.0, 0.0, h]),
        (Orientation::NegativeX, [0.0, w, 0.0], [0.0, 0.0, h]),
    ];
    // Multiples of 8 are where a launch in tiles loses its last row or column.
    for (rows, columns) in [(1, 1), (8, 3), (5, 16), (8, 8), (255, 256)] {
        for (orientation, x, y) in axes {
            let mut expected = MeshData::default();
            for (r, c) in (0..=rows).flat_map(|r| (0..=columns).map(move |c| (r, c))) {
                let across = f64::from(c) / f64::from(columns) - 0.5;
                let up = 0.5 - f64::from(r) / f64::from(rows);
                let [x, y, z] = [0, 1, 2].map(|axis| (across * x[axis] + up * y[axis]) as f32);
                expected.points.push([x, y, z, 0.0]);
                if r < rows && c < columns {
                    let p = r * columns + c + r;
                    expected.push_face(&[p, p + 1, p + columns + 2, p + columns + 1]).unwrap();
                }
            }
            expected.edge_selection = vec![0; expected.edge_points.len()];
            let grid = Grid::new(rows, columns).with_size(w, h).with_orientation(orientation);
            for device in devices() {
                assert!(Mesh::grid(device, &grid).unwrap().read().unwrap() == expected, "{grid:?}");
            }
        }
    }
}

#[test]
fn the_default_grid_has_five_rows_and_columns_and_faces_positive_z() {
    let explicit = Grid::new(5, 5).with_size(10.0, 10.0).with_orientation(Orientation::PositiveZ);
    assert_eq!(Grid::default(), explicit);
}

#[test]
fn a_grid_needs_faces_and_a_finite_size() {
    for device in devices() {
        let error = |grid| Mesh::grid(device, &grid).unwrap_err();
        assert!(matches!(error(Grid::new(0, 3)), Error::Mesh(MeshError::ZeroCount(_))));
        assert!(matches!(error(Grid::default().with_size(1e39, 1.0)), Error::NotFinite(_)));
    }
}
