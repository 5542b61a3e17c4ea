//! Gaps, clipping, dashes and thinning.

use super::*;

fn line(device: &Device, points: impl IntoIterator<Item = [f32; 2]>) -> Plot {
    let points = Buffer::from_slice(device, &points.into_iter().collect::<Vec<_>>()).unwrap();
    let [x, y] = Column::interleaved(&points);
    Plot::line(x, y).with_color(INK).with_width(2.0)
}

#[test]
fn a_missing_row_leaves_a_gap_and_a_lone_one_is_a_dot() {
    for device in devices() {
        let levels = [1.0, 1.0, f32::NAN, 1.0, f32::INFINITY, 1.0, 1.0];
        let plot = line(device, (0..7).map(|row| [row as f32, levels[row]]));
        let drawn = draw(device, chart([-1.0, 7.0], [0.0, 2.0]).with_plot(plot));
        let inked = [0.5, 1.5, 2.5, 3.0, 3.5, 4.5, 5.5].map(|x| drawn.has_ink_near(x, 1.0));
        assert_eq!(inked, [true, false, false, true, false, false, true]);

        for repeats in [1, 3] {
            let lone =
                draw(device, Chart::new().with_plot(line(device, vec![[2.0, 3.0]; repeats])));
            assert!(lone.has_ink_near(2.0, 3.0));
        }
    }
}

#[test]
fn a_line_is_clipped_and_not_clamped_however_far_it_goes() {
    for device in devices() {
        for dashes in [vec![], vec![6.0, 2.0]] {
            let points = [[0.0, 5.0], [3.0, 5.0], [4.0, 1e12], [5.0, 5.0], [8.0, 5.0]];
            let plot = line(device, points).with_dashes(dashes.clone());
            let drawn = draw(device, chart([0.0, 8.0], [0.0, 10.0]).with_plot(plot));
            let [leaves, returns] = [3.0, 5.0].map(|x| drawn.report.to_pixel(x, 0.0).x);
            assert!(drawn.ink().all(|(at, _)| at.x < leaves + 2.0 || at.x > returns - 2.0));
            assert!(
                drawn.ink_around(3.0, 9.0, 8.0) > 15.0 && drawn.ink_around(5.0, 9.0, 8.0) > 15.0
            );
        }
    }
}

#[test]
fn dashes_keep_their_lengths_across_many_links() {
    for device in devices() {
        for (pattern, expected) in [
            (&[9.0, 3.0][..], &[9, 3][..]),
            (&[4.0], &[4, 4]),
            (&[8.0, 2.0, 1.0, 2.0], &[8, 2, 1, 2]),
        ] {
            let plot = line(device, (0..=37).map(|row| [row as f32 / 37.0, 0.5]))
                .with_dashes(pattern.iter().copied());
            let drawn = draw(device, chart([0.0, 1.0], [0.0, 1.0]).with_plot(plot));
            let (area, y) = (drawn.report.area, drawn.report.to_pixel(0.0, 0.5).y as u32);
            let are_inked: Vec<_> =
                (area.x0 as u32..area.x1 as u32).map(|x| drawn.picture.at(x, y)[1] < 128).collect();
            let runs: Vec<_> = are_inked.chunk_by(bool::eq).map(<[_]>::len).collect();
            assert!(
                are_inked[0]
                    && runs.len() > expected.len()
                    && runs[..runs.len() - 1]
                        .iter()
                        .zip(expected.iter().cycle())
                        .all(|(a, b)| a == b),
                "{runs:?}"
            );
        }
    }
}

#[test]
fn a_long_series_keeps_every_spike_and_gap() {
    const ROWS: usize = 300_000;
    let level = |row| match row {
        1023 | 99_999 => 0.9,
        1024 | 250_001 => -0.9,
        150_000..160_000 => f32::NAN,
        // Two levels, a missing row apart.
        200_000 => f32::NAN,
        200_001..220_000 => 0.5,
        220_000 => f32::NAN,
        _ => 0.05 * (row as f32).sin(),
    };
    for device in devices() {
        let plot = line(device, (0..ROWS).map(|row| [row as f32, level(row)]));
        let drawn = draw(device, chart([-9000.0, ROWS as f64], [-1.0, 1.0]).with_plot(plot));
        for row in [1023, 1024, 99_999, 250_001, 210_000] {
            assert!(drawn.has_ink_near(row as f64, level(row).into()), "{row}");
        }
        for (x, y) in [
            (155_000.0, 0.0),
            (200_000.0, 0.3),
            (220_000.0, 0.3),
            (50_000.0, 0.1),
            (99_999.0, 0.95),
        ] {
            assert!(!drawn.has_ink_near(x, y), "{x}, {y}");
        }
        assert!((5..140).all(|step| drawn.at(1e3 * f64::from(step), 0.04) == support::RED));
    }
}

#[test]
fn thinning_a_curve_that_turns_back_changes_no_more_than_its_edges() {
    for device in devices() {
        let curve = |rows: u32| {
            let angles =
                (0..=rows).map(move |row| std::f32::consts::TAU * row as f32 / rows as f32);
            let plot = line(device, angles.map(|angle| [(3.0 * angle).sin(), (2.0 * angle).sin()]));
            draw(device, chart([-0.5, 1.2], [-1.2, 1.2]).with_plot(plot))
        };
        let (whole, thinned) = (curve(1500), curve(200_000));
        for (one, other) in [(&whole, &thinned), (&thinned, &whole)] {
            let mut solid = one.ink().filter(|&(_, ink)| ink > 0.99).peekable();
            assert!(solid.peek().is_some());
            assert!(solid.all(|(at, _)| other.picture.at(at.x as u32, at.y as u32) != WHITE));
        }
        let [whole, thinned] =
            [whole, thinned].map(|drawn| drawn.ink().map(|(_, ink)| ink).sum::<f64>());
        assert!((thinned / whole - 1.0).abs() < 0.1, "{thinned} against {whole}");
    }
}
