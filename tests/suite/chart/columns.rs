//! Element types, layouts and precision.

use std::time::{Duration, UNIX_EPOCH};

use windrule::wgpu;

use super::*;

fn dots(x: impl Into<Column>, y: impl Into<Column>) -> Plot {
    Plot::scatter(x, y).with_color(INK).with_size(5.0)
}

/// Asserts that the dots lie evenly along x, each with its middle within a twentieth of a pixel.
#[track_caller]
fn assert_evenly_spaced(drawn: &Drawn, count: usize) {
    let mut ink: Vec<_> = drawn.ink().collect();
    ink.sort_by(|a, b| a.0.x.total_cmp(&b.0.x));
    let middle = |dot: &[(Point, f64)]| {
        dot.iter().map(|(at, ink)| at.x * ink).sum::<f64>()
            / dot.iter().map(|(_, ink)| ink).sum::<f64>()
    };
    let middles: Vec<_> = ink.chunk_by(|a, b| b.0.x - a.0.x < 1.5).map(middle).collect();
    assert_eq!(middles.len(), count);
    let step = (middles[count - 1] - middles[0]) / (count - 1) as f64;
    assert!(middles.array_windows().all(|[a, b]| (b - a - step).abs() < 0.05), "{middles:?}");
}

fn row_of_dots(device: &Device, x: Column) -> Drawn {
    let (y, bare) = (floats(device, vec![0.0; x.len()]), Axis::new().with_grid(false));
    draw(device, Chart::new().with_x(bare.clone()).with_y(bare).with_plot(dots(x, y)))
}

#[test]
fn every_element_type_draws_as_its_values_do() {
    for device in devices() {
        let picture =
            |x: Column, y: Column| draw(device, Chart::new().with_plot(dots(x, y))).picture;
        let unsigned = picture([3.0, 200.0, 77.0].into(), [255.0, 0.0, 130.0].into());
        picture(column(device, [3_u8, 200, 77]), column(device, [255_u16, 0, 130]))
            .assert_like(&unsigned, 2);
        picture(column(device, [3_u32, 200, 77]), floats(device, [255.0, 0.0, 130.0]))
            .assert_like(&unsigned, 2);
        let signed = picture([-32768.0, 5.0, 32767.0].into(), [-2e9, -1.0, 2e9].into());
        let integers = column(device, [-2_000_000_000, -1, 2_000_000_000]);
        picture(column(device, [i16::MIN, 5, i16::MAX]), integers).assert_like(&signed, 2);
    }
}

#[test]
fn interleaved_strided_and_sliced_columns_read_the_right_bytes() {
    for device in devices() {
        let picture =
            |x: Column, y: Column| draw(device, Chart::new().with_plot(dots(x, y))).picture;
        let expected = picture(column(device, [1_u8, 4, 7]), column(device, [9_u8, 6, 8]));
        let triples =
            Buffer::from_slice(device, &[[0_u8, 0, 0], [1, 2, 9], [4, 5, 6], [7, 7, 8], [99; 3]])
                .unwrap();
        let [x, _, y] = Column::interleaved(&triples).map(|column| column.slice(1..4).unwrap());
        assert!(picture(x, y) == expected);

        let records = [
            [f32::to_bits(1.0), 9 << 16],
            [f32::to_bits(4.0), 6 << 16],
            [f32::to_bits(7.0), 8 << 16],
        ];
        let records = Buffer::from_slice(device, &records).unwrap();
        let (x, y) =
            (Column::strided::<f32>(&records, 0, 8), Column::strided::<i16>(&records, 6, 8));
        assert!(picture(x.unwrap(), y.unwrap()) == expected);
        assert!(Column::strided::<f32>(&records, 2, 8).is_err());
        assert!(Column::strided::<f32>(&records, 24, 8).unwrap().is_empty());
        assert!(Column::from([1.0]).slice(1..2).is_err());
    }
}

#[test]
fn a_callers_own_storage_buffer_is_a_column() {
    for device in support::wgpus() {
        use wgpu::util::DeviceExt;
        let create = |usage| {
            let contents = bytemuck::cast_slice(&[[1.0_f32, 2.0], [8.0, 7.0]]);
            device.as_wgpu().unwrap().0.create_buffer_init(&wgpu::util::BufferInitDescriptor {
                label: None,
                contents,
                usage,
            })
        };
        let points =
            Buffer::<[f32; 2]>::from_wgpu(device, &create(wgpu::BufferUsages::STORAGE)).unwrap();
        let [x, y] = Column::interleaved(&points);
        let drawn = draw(device, chart([0.0, 10.0], [0.0, 10.0]).with_plot(dots(x, y)));
        assert!(
            drawn.counts() == (2, 0)
                && drawn.has_ink_near(1.0, 2.0)
                && drawn.has_ink_near(8.0, 7.0)
        );

        let refusal =
            Buffer::<f32>::from_wgpu(device, &create(wgpu::BufferUsages::VERTEX)).unwrap_err();
        assert!(refusal.to_string().contains("STORAGE"), "{refusal}");
    }
}

#[test]
fn values_that_f32_cannot_tell_apart_stay_apart() {
    for device in devices() {
        let nanoseconds = (0..20).map(|step| UNIX_EPOCH + Duration::new(1_700_000_000, 10 * step));
        for x in [
            (0..20).map(|step| 1.7e9 + f64::from(step)).collect(),
            (0..20).map(|step| 1e300 * (1.0 + 1e-9 * f64::from(step))).collect(),
            (0..20).map(|step| -1e-200 * f64::from(step)).collect(),
            Column::timestamps(nanoseconds),
            column(device, (0..20).map(|step| u32::MAX - 3 * step)),
            column(device, (0..20).map(|step| i32::MIN + 250 + step)),
            floats(device, (0..20).map(|step| (step as f32 - 10.0) * 3e37)),
        ] {
            assert_evenly_spaced(&row_of_dots(device, x), 20);
        }
    }
}

#[test]
fn a_far_outlier_costs_host_values_no_precision() {
    for device in devices() {
        let x: Column = (1..10).map(|step| 1e6 + 1e-6 * f64::from(step)).chain([1e300]).collect();
        let plot = dots(x, floats(device, [0.0; 10]));
        assert_evenly_spaced(
            &draw(device, chart([1e6, 1e6 + 1e-5], [-1.0, 1.0]).with_plot(plot)),
            9,
        );
    }
}

#[test]
fn a_column_larger_than_a_binding_is_read_whole() {
    // The portable device binds 128 MiB, and each of these rows takes 32 KiB.
    for device in gpus() {
        const ROWS: usize = 4200;
        let records = Buffer::<f32>::zeroed(device, ROWS * 8192).unwrap();
        records.write((ROWS - 1) * 8192, &[9.0]).unwrap();
        let y = Column::strided::<f32>(&records, 0, 4 * 8192).unwrap();
        let x = floats(device, (0..ROWS).map(|row| row as f32));
        for plot in [dots(&x, &y), Plot::line(&x, &y).with_color(INK)] {
            let drawn = draw(device, Chart::new().with_plot(plot));
            assert!(
                drawn.counts() == (ROWS as u64, 0) && drawn.has_ink_near(ROWS as f64 - 1.0, 9.0)
            );
        }
    }
}
