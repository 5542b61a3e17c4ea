//! Columns of tensors, and of 64-bit values.

use windrule::tensor::{Dtype, Tensor};

use super::*;
use crate::support::cpu;

fn dots(device: &Device, x: impl Into<Column>, y: impl Into<Column>) -> Picture {
    draw(device, Chart::new().with_plot(Plot::scatter(x, y).with_color(INK))).picture
}

#[test]
fn tensors_of_any_type_and_strides_draw_as_their_values_do() {
    let square = Tensor::from_slice(cpu(), &[3.0_f32, 100.0, 0.0, 77.0], &[2, 2]).unwrap();
    // One that kernels read as it is, and one for each other way to them.
    for (device, dtype) in
        itertools::iproduct!(devices(), [Dtype::Bool, Dtype::I8, Dtype::Bf16, Dtype::I64])
    {
        let on_host = square.converted(dtype).unwrap();
        let turned = on_host.to_device(device).unwrap().permuted(&[1, 0]).unwrap();
        let expected = dots(device, turned.read_f64().unwrap(), on_host.read_f64().unwrap());
        dots(device, &turned, &on_host).assert_like(&expected, 2);
    }
}

#[test]
fn wide_values_keep_their_precision_and_are_read_anew() {
    const NOW: i64 = 1_700_000_000_000;
    for device in devices() {
        let y = Column::from([0.0, 1.0, 2.0, 3.0]);
        let seconds =
            Buffer::from_slice(device, &[-1.7e9, -1.7e9 + 1e-3, f64::NAN, -1.7e9 + 3e-3]).unwrap();
        let x = Column::from(&seconds);
        dots(device, &x, &y).assert_like(&dots(device, seconds.read().unwrap(), &y), 2);
        seconds.write(0, &[1e-200, -2e-200, 0.0, f64::INFINITY]).unwrap();
        dots(device, &x, &y).assert_like(&dots(device, seconds.read().unwrap(), &y), 2);

        let times = [NOW, NOW + 1, 0, NOW + 3];
        let zoomed = |x: Column| {
            let chart = chart([NOW as f64 - 1.0, NOW as f64 + 4.0], [-1.0, 4.0]);
            draw(device, chart.with_plot(Plot::scatter(x, &y))).picture
        };
        zoomed(column(device, times)).assert_like(&zoomed(times.map(|it| it as f64).into()), 2);

        let powers = [1e-250, -1.0, 3.0, 1e250];
        let logs = |x: Column| {
            draw(device, Chart::new().with_x(Axis::log()).with_plot(Plot::scatter(x, &y)))
        };
        let (found, expected) = (logs(column(device, powers)), logs(powers.into()));
        assert_eq!((&found.report.x, found.report.plots[0].skipped), (&expected.report.x, 1));
        found.picture.assert_like(&expected.picture, 2);
    }
}

#[test]
fn wide_values_fall_into_the_hosts_bins() {
    let values = Vec::from_iter((0..=100).map(|step| 1e12 + f64::from(step * step) / 8.0));
    for device in gpus() {
        let bars = |values: Column| {
            draw(device, Chart::new().with_plot(Plot::histogram(values).with_bins(10))).picture
        };
        assert!(bars(column(device, values.clone())) == bars(values.clone().into()));
        let whole = values.iter().map(|&it| it as u64);
        assert!(bars(column(device, whole.clone())) == bars(whole.map(|it| it as f64).collect()));
    }
}
