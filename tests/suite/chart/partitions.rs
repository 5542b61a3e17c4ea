//! Histograms and densities of rows that lie in parts.

use std::ops::Range;
use std::sync::{Arc, Mutex};

use windrule::Error;
use windrule::chart::{Aggregate, ChartError, Query};

use super::*;

const PARTS: [Range<usize>; 4] = [0..70, 70..70, 70..71, 71..300];

type PlotOf<'a> = &'a dyn Fn(&[Column]) -> Plot;

/// Each query goes through bytes, as it would to another process.
fn partitioned(device: &Device, whole: Plot, parts: Vec<Plot>) -> Plot {
    let device = device.clone();
    whole.with_partitions(move |query| {
        let sent = Query::from_bytes(&query.to_bytes())?;
        assert_eq!(&sent, query);
        let mut tally = sent.tally(&device, &parts[0])?;
        for part in &parts[1..] {
            query.merge(&mut tally, &sent.tally(&device, part)?)?;
        }
        Ok(tally)
    })
}

#[test]
fn partitions_give_the_picture_of_all_their_rows() {
    for device in devices() {
        let wave = |rate: f32| {
            floats(device, (0..300).map(|row| (row as f32 * rate).sin() / (row % 50) as f32))
        };
        let (x, y, values) = (wave(0.7), wave(1.3), wave(0.2));
        let names = Column::coded(["a", "b", "c"], (0..300).map(|row| row % 4 - 1));
        let times = Column::seconds_since(1_700_000_000, (0..300).map(|row| f64::from(row * row)));
        let density = |columns: &[Column]| Plot::density(&columns[0], &columns[1]).with_size(40.0);
        let colored = |columns: &[Column]| density(columns).with_color_values(&columns[2]);
        let histogram = |columns: &[Column]| Plot::histogram(&columns[0]);
        let least = |columns: &[Column]| colored(columns).with_aggregate(Aggregate::Least);
        let cases: [(PlotOf<'_>, _); 7] = [
            (&histogram, vec![&x]),
            (&histogram, vec![&names]),
            (&histogram, vec![&times]),
            (&density, vec![&x, &y]),
            (&colored, vec![&x, &y, &values]),
            (&least, vec![&x, &y, &values]),
            (&colored, vec![&x, &y, &names]),
        ];
        for (plot_of, columns) in cases {
            let of_rows = |rows: Range<usize>| {
                plot_of(&columns.iter().map(|it| it.slice(rows.clone()).unwrap()).collect_vec())
            };
            let in_parts = partitioned(device, of_rows(0..0), PARTS.map(of_rows).into());
            let [whole, in_parts] =
                [of_rows(0..300), in_parts].map(|plot| draw(device, Chart::new().with_plot(plot)));
            assert!(whole.counts().0 > 200);
            assert_eq!(in_parts.counts(), whole.counts());
            in_parts.picture.assert_like(&whole.picture, 0);
        }
    }
}

#[test]
fn faulty_partitions_are_errors() {
    let cpu = Device::cpu();
    let fault = |plot| describe(&cpu, Chart::new().with_plot(plot)).unwrap_err();
    let names = |name| Plot::histogram(Column::categories([name]));
    for part in [Plot::histogram([1.0]), Plot::density([1.0], [1.0]), names("b")] {
        let error = fault(partitioned(&cpu, names("a"), vec![part]));
        assert!(error.to_string().starts_with("the columns of a partition"), "{error}");
    }
    let short = fault(Plot::histogram([]).with_partitions(|_| Ok(vec![0])));
    assert!(matches!(short, Error::LengthMismatch { found: 1, .. }));
    let line = fault(Plot::line([], []).with_partitions(|_| Ok(Vec::new())));
    assert!(matches!(line, Error::Chart(ChartError::UselessSetting { setting: "partitions", .. })));
}

#[test]
fn a_query_refuses_damaged_bytes_and_counts_that_overflow() {
    let (cpu, last) = (Device::cpu(), Arc::new(Mutex::new(None)));
    let (device, kept) = (cpu.clone(), Arc::clone(&last));
    let plot = Plot::histogram([]).with_bins(1).with_partitions(move |query| {
        *kept.lock().unwrap() = Some(query.clone());
        query.tally(&device, &Plot::histogram([1.0, 2.0]))
    });
    describe(&cpu, Chart::new().with_plot(plot)).unwrap();
    let query = last.lock().unwrap().take().unwrap();

    let bytes = query.to_bytes();
    assert!((0..bytes.len()).all(|len| Query::from_bytes(&bytes[..len]).is_err()));
    let mut tally = [u32::MAX - 2];
    query.merge(&mut tally, &[2]).unwrap();
    assert_eq!(tally, [u32::MAX]);
    assert!(matches!(query.merge(&mut tally, &[1]), Err(Error::LimitExceeded { .. })));
}
