//! Tensors, on every back end.

#[cfg(feature = "cuda")]
mod cuda;
mod resize;
mod sums;

use windrule::tensor::{Dtype, Element, Tensor, bf16, f16};
use windrule::{Backend, Buffer, Device, Error};

use crate::support::{cpu, devices, gpus};

fn tensor<T: Element>(device: &Device, values: &[T], shape: &[usize]) -> Tensor {
    Tensor::from_slice(device, values, shape).unwrap()
}

/// The same bits on every run.
fn noise(len: usize) -> Vec<u64> {
    let scramble = |index: u64| (index + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (0..len as u64).map(|index| scramble(scramble(index) >> 29 ^ scramble(index))).collect()
}

fn has_f64(device: &Device) -> bool {
    device.info().backend != Backend::Wgpu
}

#[test]
fn views_read_the_elements_that_they_name() {
    for device in devices() {
        let cube = tensor(device, &Vec::from_iter(0..24_u8), &[2, 3, 4]);
        let read = |view: windrule::Result<Tensor>| view.unwrap().read::<u8>().unwrap();
        assert_eq!(read(cube.select(2, 1)), [1, 5, 9, 13, 17, 21]);
        assert_eq!(read(cube.reshaped(&[24]).unwrap().slice(0, 5..8)), [5, 6, 7]);
        let turned = cube.permuted(&[2, 0, 1]).unwrap().flipped(2).unwrap().slice(0, 2..4).unwrap();
        assert_eq!(read(turned.reshaped(&[12])), [10, 6, 2, 22, 18, 14, 11, 7, 3, 23, 19, 15]);
        let corner = cube.select(0, 1).unwrap().slice(0, 0..2).unwrap().slice(1, 3..4).unwrap();
        assert_eq!(read(corner.broadcast(&[2, 2, 2])), [15, 15, 19, 19, 15, 15, 19, 19]);
        assert_eq!(
            read(corner.joined(&tensor(cpu(), &[1_u8, 2, 3, 4], &[2, 2]), 1)),
            [15, 1, 2, 19, 3, 4]
        );
        assert!(read(cube.slice(1, 3..3)).is_empty());

        let reversed =
            tensor(device, &Vec::from_iter(0..64_u8), &[2; 6]).permuted(&[5, 4, 3, 2, 1, 0]);
        assert_eq!(
            read(reversed),
            Vec::from_iter((0..64_u8).map(|index| index.reverse_bits() >> 2))
        );

        let pairs =
            Tensor::from(&Buffer::from_slice(device, &[[0.1_f64, 1e300], [-3.0, 4.0]]).unwrap());
        let swapped = pairs.flipped(1).unwrap().to_buffer::<[f64; 2]>().unwrap();
        assert_eq!(swapped.read().unwrap(), [[1e300, 0.1], [4.0, -3.0]]);
    }
}

#[test]
fn conversions_round_saturate_and_wrap() {
    for device in devices() {
        let floats = tensor(device, &[2.5_f32, -3.5, 200.0, -1e19, 5e9, f32::NAN, 0.0], &[7]);
        let to = |from: &Tensor, dtype| from.converted(dtype).unwrap();
        assert_eq!(to(&floats, Dtype::I8).read::<i8>().unwrap(), [2, -4, 127, -128, 127, 0, 0]);
        let longs = to(&floats, Dtype::I64);
        assert_eq!(longs.read::<i64>().unwrap(), [2, -4, 200, i64::MIN, 5_000_000_000, 0, 0]);
        assert_eq!(to(&longs, Dtype::Bool).read::<u8>().unwrap(), [1, 1, 1, 1, 1, 0, 0]);
        assert_eq!(
            to(&longs, Dtype::F32).read::<f32>().unwrap()[1..5],
            [-4.0, 200.0, i64::MIN as f32, 5e9]
        );
        assert_eq!(
            to(&tensor(device, &[-2_i8, 3], &[2]), Dtype::U64).read::<u64>().unwrap(),
            [u64::MAX - 1, 3]
        );

        let halves = tensor(device, &[1.004, -6e-8, 65504.0].map(f16::from_f32), &[3]);
        let expected =
            halves.read::<f16>().unwrap().into_iter().map(|it| bf16::from_f32(it.into()));
        assert_eq!(to(&halves, Dtype::Bf16).read::<bf16>().unwrap(), Vec::from_iter(expected));

        match longs.converted(Dtype::F64) {
            Ok(doubles) => assert_eq!(doubles.read::<f64>().unwrap()[3..5], [i64::MIN as f64, 5e9]),
            Err(error) => assert!(!has_f64(device) && matches!(error, Error::Unsupported { .. })),
        }
    }
}

#[test]
fn host_memory_is_viewed_in_place_and_kept_alive() {
    let (mut values, owner) = ([1_i16, 2, 3, 4, 5, 6], std::sync::Arc::new(()));
    let pointer = values.as_mut_ptr().wrapping_add(3);
    // SAFETY: The elements are those of `values`, which outlives the views.
    let view = |pointer: *mut i16| unsafe {
        Tensor::from_host(pointer.cast(), Dtype::I16, &[2, 2], Some(&[-3, 2]), owner.clone())
    };
    let row = view(pointer).unwrap().select(0, 1).unwrap();
    assert_eq!(view(pointer).unwrap().read::<i16>().unwrap(), [4, 6, 1, 3]);
    assert_eq!(
        (row.as_ptr(), std::sync::Arc::strong_count(&owner)),
        (Some(pointer.wrapping_sub(3).cast()), 2)
    );
    for device in gpus() {
        assert_eq!(row.to_device(device).unwrap().read_f64().unwrap(), [1.0, 3.0]);
    }
    drop(row);
    assert!(view(pointer.wrapping_byte_add(1)).unwrap_err().to_string().contains("not aligned"));
    assert_eq!(std::sync::Arc::strong_count(&owner), 1);
}

#[test]
fn misuse_is_an_error_that_says_why() {
    let cube = Tensor::zeroed(cpu(), Dtype::F32, &[2, 3, 4]).unwrap();
    for (outcome, words) in [
        (cube.select(3, 0), "no axis 3"),
        (cube.slice(1, 2..4), "do not fit"),
        (cube.permuted(&[0, 0, 1]), "[0, 0, 1]"),
        (cube.reshaped(&[5, 5]), "24 elements"),
        (cube.broadcast(&[2, 3, 5]), "repeats"),
        (cube.reinterpreted(Dtype::U8), "same size"),
        (Tensor::zeroed(cpu(), Dtype::U8, &[usize::MAX, 3]), "over the limit"),
        (Tensor::from_slice(cpu(), &[1_u8], &[2]), "1 elements where 2"),
    ] {
        let error = outcome.unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
    assert!(cube.read::<i32>().unwrap_err().to_string().contains("int32, not float32"));
}
