//! Device-wide prefix sums.

use windrule::scan::{self, Scanner};
use windrule::{Buffer, Device, Error};

use crate::support::{announce, cpu, devices, gpus};

const TILE: usize = 8192;

/// Lengths on both sides of a quad, a thread's share, subgroups, a tile, the CPU's block and the
/// window of the look back.
fn awkward_lengths() -> impl Iterator<Item = usize> {
    let edges = [1, 4, 16, 32, 128, 256, 512, 1024, 4096, TILE, 2 * TILE, 4 * TILE, 65 * TILE];
    edges.into_iter().flat_map(|edge| edge - 1..=edge + 1)
}

fn scrambled(len: usize) -> Vec<u32> {
    (1..=len as u32).map(|index| index.wrapping_mul(2_654_435_761).rotate_left(index % 7)).collect()
}

/// The sum before each value, and then the total.
fn running<T: Copy, S: Copy + Default>(values: &[T], add: impl Fn(S, T) -> S) -> Vec<S> {
    let mut sums = vec![S::default()];
    for &value in values {
        sums.push(add(sums[sums.len() - 1], value));
    }
    sums
}

fn assert_sums<T: scan::Element + PartialEq>(device: &Device, values: &[T], sums: &[T]) {
    let (input, len) = (Buffer::from_slice(device, values).unwrap(), values.len());
    assert!(scan::inclusive(&input).unwrap().read().unwrap() == sums[1..], "inclusive, {len}");
    assert!(scan::exclusive(&input).unwrap().read().unwrap() == sums[..len], "exclusive, {len}");
    assert!(scan::reduce(&input).unwrap() == sums[len], "total, {len}");
}

#[test]
fn integers_wrap_at_every_awkward_length() {
    for device in devices() {
        for len in awkward_lengths() {
            let unsigned = scrambled(len);
            assert_sums(device, &unsigned, &running(&unsigned, u32::wrapping_add));
            let signed: Vec<_> = unsigned.into_iter().map(u32::cast_signed).collect();
            assert_sums(device, &signed, &running(&signed, i32::wrapping_add));
        }
    }
}

#[test]
fn small_whole_floats_add_exactly_at_every_awkward_length() {
    for device in devices() {
        for len in awkward_lengths() {
            let values: Vec<_> =
                scrambled(len).iter().map(|bits| (bits % 9) as f32 - 3.0).collect();
            assert_sums(device, &values, &running(&values, |sum, value| sum + value));
        }
    }
}

#[test]
fn integers_run_on_past_one_binding() {
    let values = scrambled((128 << 20) / 4 + TILE + 3);
    let sums = running(&values, u32::wrapping_add);
    gpus().for_each(|device| assert_sums(device, &values, &sums));
}

#[test]
fn many_tenths_do_not_drift() {
    let values = vec![0.1_f32; 1 << 26];
    let is_close = |sum: f32, count: usize| {
        (f64::from(sum) / (count as f64 * f64::from(0.1_f32)) - 1.0).abs() <= 1e-5
    };
    for device in devices() {
        let input = Buffer::from_slice(device, &values).unwrap();
        let sums = scan::inclusive(&input).unwrap().read().unwrap();
        assert_eq!(sums.iter().zip(1..).find(|&(&sum, count)| !is_close(sum, count)), None);
        assert!(is_close(scan::reduce(&input).unwrap(), values.len()));
    }
}

#[test]
fn floats_run_on_through_a_third_level_of_tiles() {
    let mut values = vec![0.0_f32; TILE * TILE + 5];
    values.iter_mut().step_by(4099).for_each(|value| *value = 1.0);
    let sums = running(&values, |sum: f32, value| sum + value);
    for device in gpus() {
        match Buffer::from_slice(device, &values) {
            Ok(input) => assert!(scan::inclusive(&input).unwrap().read().unwrap() == sums[1..]),
            Err(error @ Error::LimitExceeded { .. }) => {
                announce(&format!("SKIPPED the third level of tiles on one device: {error}"));
            }
            Err(error) => panic!("{error}"),
        }
    }
}

#[test]
fn a_float_scan_gives_the_same_bits_every_run() {
    let values: Vec<_> = scrambled(300_000).iter().map(|&bits| bits as i32 as f32 * 1e-7).collect();
    let bits = |device| -> Vec<u32> {
        let input = Buffer::from_slice(device, &values).unwrap();
        bytemuck::cast_vec(scan::inclusive(&input).unwrap().read().unwrap())
    };
    for device in devices() {
        let first = bits(device);
        assert!((0..5).all(|_| bits(device) == first));
    }
    let pool = rayon::ThreadPoolBuilder::new().num_threads(5).build().unwrap();
    assert!(pool.install(|| bits(cpu())) == bits(cpu()));
}

#[test]
fn an_infinity_reaches_only_the_sums_that_include_it() {
    let mut values = vec![1.0_f32; 3 * TILE];
    values[TILE + 70] = f32::INFINITY;
    let sums = running(&values, |sum: f32, value| sum + value);
    devices().for_each(|device| assert_sums(device, &values, &sums));
}

#[test]
fn one_scanner_serves_any_sizes_in_turn_and_in_place() {
    for device in devices() {
        let mut scanner = Scanner::new(device);
        for len in [5 * TILE, 3, 9 * TILE + 1, TILE] {
            let integers = Buffer::from_slice(device, &vec![1_u32; len]).unwrap();
            scanner.exclusive(&integers, &integers).unwrap();
            assert!(integers.read().unwrap().into_iter().eq(0..len as u32));
            let floats = Buffer::from_slice(device, &vec![1.0_f32; len]).unwrap();
            scanner.inclusive(&floats, &floats).unwrap();
            assert!(floats.read().unwrap().into_iter().eq((1..=len).map(|sum| sum as f32)));
        }
        assert_eq!(scanner.elapsed(), None);
    }
}

#[test]
fn an_empty_total_overwrites_its_output() {
    for device in devices() {
        let output = Buffer::from_slice(device, &[7]).unwrap();
        Scanner::new(device).reduce(&Buffer::zeroed(device, 0).unwrap(), &output).unwrap();
        assert_eq!(output.read().unwrap(), [0]);
    }
}

#[test]
fn buffers_of_the_wrong_length_or_device_are_refused() {
    for device in devices() {
        let zeros = |device, len| Buffer::<u32>::zeroed(device, len).unwrap();
        let (mut scanner, other) = (Scanner::new(device), Device::cpu());
        assert_eq!(
            scanner.inclusive(&zeros(device, 3), &zeros(device, 2)),
            Err(Error::LengthMismatch { what: "the output", expected: 3, found: 2 })
        );
        assert_eq!(
            scanner.reduce(&zeros(&other, 3), &zeros(device, 1)),
            Err(Error::WrongDevice("input"))
        );
    }
}
