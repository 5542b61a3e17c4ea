//! Histograms and densities.

use windrule::chart::ColorMap;

use super::*;
use crate::support::{BLACK, RED};

/// The height of the bar at each of `places`, read from the picture.
fn heights(
    device: &Device,
    x: Axis,
    histogram: Plot,
    places: impl Iterator<Item = f64>,
) -> Vec<usize> {
    let chart = chart([0.0, 1.0], [0.0, 10.0]).with_x(x).with_plot(histogram.with_color(INK));
    let drawn = draw(device, chart);
    places
        .map(|x| (0..10).take_while(|&level| drawn.at(x, f64::from(level) + 0.5) == RED).count())
        .collect()
}

#[test]
fn a_value_on_an_edge_counts_in_the_bin_that_starts_there() {
    let values = [-0.1, 0.0, -0.0, 0.1, 0.3, 0.3, 0.6, 0.7, 0.7, 0.7, 0.9, 1.0, 1.1, f64::NAN];
    for device in devices() {
        for column in [values.into(), floats(device, values.map(|value| value as f32))] {
            let (x, middles) =
                (Axis::new().with_range(0.0, 1.0), (0..10).map(|bin| 0.1 * f64::from(bin) + 0.05));
            assert_eq!(
                heights(device, x, Plot::histogram(column).with_bins(10), middles),
                [2, 1, 0, 2, 0, 0, 1, 3, 0, 2]
            );
        }
    }
}

#[test]
fn integers_are_binned_exactly_up_to_the_ends_of_their_type() {
    for device in devices() {
        let top = f64::from(u32::MAX);
        let values = column(device, [u32::MAX - 3, u32::MAX - 2, u32::MAX - 2, u32::MAX, 0]);
        let (x, middles) = (
            Axis::new().with_range(top - 3.0, top + 3.0),
            (0..6).map(|bin| top - 2.5 + f64::from(bin)),
        );
        assert_eq!(
            heights(device, x, Plot::histogram(values).with_bins(6), middles),
            [1, 2, 0, 1, 0, 0]
        );

        let below = Plot::histogram(column(device, [0_u8, 0])).with_bins(2);
        assert_eq!(
            heights(device, Axis::new().with_range(-3.0, -1.0), below, [-2.5, -1.5].into_iter()),
            [0, 0]
        );

        let dice = Plot::histogram(column(device, [-1_i16, 0, 0, 2, 2, 2]));
        assert_eq!(heights(device, Axis::new(), dice, (-1..3).map(f64::from)), [1, 2, 0, 3]);
    }
}

#[test]
fn bins_follow_a_log_axis_and_names() {
    for device in devices() {
        let spread = Plot::histogram(floats(device, [1.0, 9.0, 10.0, 999.0, 1000.0, 100.0, 0.0]))
            .with_bins(3);
        assert_eq!(heights(device, Axis::log(), spread, [3.0, 30.0, 300.0].into_iter()), [2, 1, 3]);
        let names = Plot::histogram(Column::categories(["b", "a", "b"]));
        assert_eq!(heights(device, Axis::new(), names, [0.0, 1.0].into_iter()), [2, 1]);
    }
}

#[test]
fn automatic_bins_lose_no_value() {
    for device in devices() {
        for values in [
            vec![5.0],
            vec![0.1, 0.7, 0.3],
            vec![-1e30, 1e30],
            vec![1e-30, 3e-30],
            vec![0.0, 100.0, 7.0],
        ] {
            let chart = chart([0.0, 1.0], [0.0, 10.0]).with_x(Axis::new().with_grid(false));
            let drawn = draw(
                device,
                chart.with_plot(Plot::histogram(floats(device, values.clone())).with_color(INK)),
            );
            let area = drawn.report.area;
            let height = |x: u32| {
                (0..10)
                    .filter(|&level| {
                        drawn
                            .picture
                            .at(x, drawn.report.to_pixel(0.0, f64::from(level) + 0.5).y as u32)
                            == RED
                    })
                    .count()
            };
            let profile: Vec<_> = (area.x0 as u32..area.x1 as u32).map(height).collect();
            assert_eq!(
                profile.chunk_by(usize::eq).map(|bar| bar[0]).sum::<usize>(),
                values.len(),
                "{values:?}"
            );
        }
    }
}

#[test]
fn a_density_colours_each_pixel_by_its_count() {
    for device in devices() {
        let spots = [
            ([2.0, 2.0], 100_000),
            ([7.0, 3.0], 1),
            ([4.0, 8.0], 316),
            ([20.0, 5.0], 900_000),
            ([f32::NAN, 5.0], 7),
        ];
        let points: Vec<_> = spots
            .into_iter()
            .flat_map(|(spot, rows)| vec![spot.map(|at| at + 0.001); rows])
            .collect();
        let [x, y] = Column::interleaved(&Buffer::from_slice(device, &points).unwrap());
        let reversed = Axis::log().with_reversed(true);
        let chart = chart([0.0, 10.0], [0.0, 10.0])
            .with_color_map(ColorMap::Greys)
            .with_color_axis(reversed);
        let drawn = draw(device, chart.with_plot(Plot::density(x, y)));
        assert_eq!(drawn.counts(), (1_000_317, 7));
        // The densest is white, like the paper.
        assert_eq!((drawn.ink().count(), drawn.at(7.001, 3.001)), (2, BLACK));
        assert!((140..160).contains(&drawn.at(4.001, 8.001)[0]));
    }
}

/// An area that shrank for the labels of high counts would have to be counted again.
#[test]
fn the_area_of_a_long_density_does_not_depend_on_its_counts() {
    const ROWS: usize = 1 << 20;
    let area = |spots: usize| {
        let x = column(support::cpu(), (0..ROWS).map(|row| (row % spots) as f32));
        let chart = chart([-1.0, 500.0], [-1.0, 500.0]).with_plot(Plot::density(x.clone(), x));
        let figure = Figure::new(1000, 800).with_chart(chart);
        Plotter::new(support::cpu()).describe(&figure).unwrap().charts[0].area
    };
    assert_eq!([1, 3, 10, 50].map(area), [area(500); 4]);
}

#[test]
fn long_columns_of_small_integers_give_the_same_density_everywhere() {
    const ROWS: usize = 1 << 20;
    let draw = |device| {
        let x = column(device, (0..ROWS).map(|row| (row % 41) as i16 - 20));
        let y = column(device, (0..ROWS).map(|row| (row / 4096) as u8));
        let drawn = draw(device, Chart::new().with_y(Axis::log()).with_plot(Plot::density(x, y)));
        assert_eq!(drawn.counts(), (ROWS as u64 - 4096, 4096));
        drawn
    };
    let expected = draw(support::cpu());
    for drawn in gpus().map(draw) {
        assert_eq!((&drawn.report.x, &drawn.report.y), (&expected.report.x, &expected.report.y));
        assert_parity(&drawn.picture, &expected.picture);
    }
}

#[test]
fn every_row_of_a_long_density_is_counted_once() {
    // More than one job's sorted blocks, the last block short, and too wide for a portable binding.
    const ROWS: usize = (1 << 22) + 5000;
    const SIDE: usize = 150;
    const CROWDED: usize = 9000;
    let mut records = vec![[f32::NAN; 8]; ROWS];
    for (row, record) in records.iter_mut().enumerate().filter(|(row, _)| row % 200 == 0) {
        // Each has a cell to itself, so one that is lost or counted twice changes a colour.
        let spot = row / 200;
        record[..2].copy_from_slice(&[spot % SIDE, spot / SIDE].map(|at| at as f32 + 0.503));
    }
    records[ROWS - CROWDED..].fill([149.503; 8]);
    let draw = |device| {
        let buffer = Buffer::from_slice(device, &records).unwrap();
        let [x, y] = [0, 4].map(|offset| Column::strided::<f32>(&buffer, offset, 32).unwrap());
        let colors = Axis::log().with_range(0.5, 4.0);
        let chart = chart([0.0, SIDE as f64], [0.0, SIDE as f64]).with_color_axis(colors);
        draw(device, chart.with_plot(Plot::density(x, y).with_size(1.0)))
    };
    let expected = draw(support::cpu());
    assert_eq!(expected.ink().count(), (ROWS - CROWDED).div_ceil(200) + 1);
    for drawn in gpus().map(draw) {
        assert_parity(&drawn.picture, &expected.picture);
    }
}
