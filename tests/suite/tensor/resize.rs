use itertools::iproduct;
use windrule::tensor::ImageLayout::{Chw, Hwc};

use super::*;

/// The weighted sums of each plane's windows, whose weights add up to the pixels of a plane.
fn window_sums<T: Copy, Sum: std::iter::Sum>(
    planes: &[T],
    [from_width, from_height]: [usize; 2],
    [width, height]: [usize; 2],
    weigh: impl Fn(T, usize) -> Sum,
) -> Vec<Sum> {
    let overlaps = |own: usize, from: usize, to: usize| {
        let overlap =
            move |at: usize| ((own + 1) * from).min((at + 1) * to) - (own * from).max(at * to);
        (own * from / to..((own + 1) * from).div_ceil(to)).map(move |at| (at, overlap(at)))
    };
    let sum = |(plane, y, x): (&[T], _, _)| {
        iproduct!(overlaps(y, from_height, height), overlaps(x, from_width, width))
            .map(|((y, down), (x, across))| weigh(plane[y * from_width + x], down * across))
            .sum()
    };
    iproduct!(planes.chunks(from_width * from_height), 0..height, 0..width).map(sum).collect()
}

fn exact<T: Copy + Into<i128>>(planes: &[T], from: [usize; 2], to: [usize; 2]) -> Vec<i128> {
    let total = (from[0] * from[1]) as i128;
    let sums = window_sums(planes, from, to, |value, weight| value.into() * weight as i128);
    sums.into_iter().map(|sum| (2 * sum + total).div_euclid(2 * total)).collect()
}

fn integers<T: Element + Into<i128>>(tensor: &Tensor) -> Vec<i128> {
    tensor.read::<T>().unwrap().into_iter().map(Into::into).collect()
}

#[test]
fn any_ratio_layout_and_strides_give_the_exact_areas() {
    let sizes = [
        ([12, 9], [5, 4]),
        ([3, 2], [301, 7]),
        ([2400, 3], [1, 2]),
        ([701, 20], [300, 1]),
        ([1, 1], [1, 1]),
    ];
    for (device, (from @ [from_width, from_height], to @ [width, height])) in
        iproduct!(devices(), sizes)
    {
        let values = Vec::from_iter(noise(6 * from_width * from_height).iter().map(|&it| it as u8));
        let planes = tensor(device, &values, &[2, 3, from_height, from_width]);
        let resized =
            |images: &Tensor, layout| images.resized(width as u32, height as u32, layout).unwrap();
        let expected = exact(&values, from, to);
        assert_eq!(integers::<u8>(&resized(&planes, Chw)), expected, "{from:?}");

        let pixels = planes.permuted(&[0, 2, 3, 1]).unwrap().converted(Dtype::U8).unwrap();
        let small = resized(&pixels, Hwc);
        assert!(small.is_packed() && small.shape() == [2, height, width, 3]);
        assert_eq!(integers::<u8>(&small.permuted(&[0, 3, 1, 2]).unwrap()), expected, "{from:?}");

        let flip = |it: &Tensor| (0..4).fold(it.clone(), |it, axis| it.flipped(axis).unwrap());
        let backwards = flip(&pixels.permuted(&[0, 3, 1, 2]).unwrap());
        assert_eq!(integers::<u8>(&flip(&resized(&backwards, Chw))), expected, "{from:?}");
    }
}

#[test]
fn batches_of_many_axes_keep_their_order() {
    let values = Vec::from_iter(noise(16 * 12).iter().map(|&it| it as u8));
    for device in devices() {
        let batch =
            tensor(device, &values, &[2, 2, 2, 2, 3, 4]).permuted(&[3, 2, 1, 0, 4, 5]).unwrap();
        let expected = exact(&batch.read::<u8>().unwrap(), [4, 3], [3, 2]);
        assert_eq!(integers::<u8>(&batch.resized(3, 2, Chw).unwrap()), expected);
        assert_eq!(
            batch.slice(0, 0..0).unwrap().resized(3, 2, Chw).unwrap().shape(),
            [0, 2, 2, 2, 2, 3]
        );
    }
}

#[test]
fn a_workgroup_makes_several_rows_of_a_tall_batch() {
    let values = Vec::from_iter(noise(2 * 2101).iter().map(|&it| it as u8));
    for device in gpus() {
        let stretched = tensor(device, &values, &[2, 2101, 1]).resized(1, 2103, Chw).unwrap();
        assert_eq!(integers::<u8>(&stretched), exact(&values, [1, 2101], [1, 2103]));
    }
}

#[test]
fn wide_integers_are_exact_over_their_whole_range() {
    fn check<T: Element + Into<i128>>(device: &Device, least: T, greatest: T) {
        let mut values = bytemuck::cast_slice::<_, T>(&noise(23 * 11))[..23 * 11].to_vec();
        values[..23 * 3].fill(least);
        values[23 * 8..].fill(greatest);
        let small = tensor(device, &values, &[11, 23]).resized(7, 5, Hwc).unwrap();
        assert_eq!(integers::<T>(&small), exact(&values, [23, 11], [7, 5]));
    }
    for device in devices() {
        check(device, i16::MIN, i16::MAX);
        check(device, 0, u32::MAX);
        check(device, i64::MIN, i64::MAX);
    }
}

#[test]
fn floats_are_as_near_as_their_type_allows() {
    let values = Vec::from_iter(noise(24 * 11).iter().map(|&it| f64::from(it as u8) / 256.0));
    let expected =
        window_sums(&values, [24, 11], [7, 5], |value, weight| value * weight as f64 / 264.0);
    // Half a step of a short type below 1, or a few of a type that is also added in.
    let tolerances = [(Dtype::Bf16, 1.0 / 512.0), (Dtype::F32, 3e-7), (Dtype::F64, 1e-15)];
    for (device, (dtype, tolerance)) in iproduct!(devices(), tolerances) {
        let image =
            tensor(cpu(), &values, &[11, 24]).converted(dtype).unwrap().to_device(device).unwrap();
        let Ok(small) = image.resized(7, 5, Hwc) else {
            assert!(dtype == Dtype::F64 && !has_f64(device));
            continue;
        };
        assert!(
            small
                .read_f64()
                .unwrap()
                .iter()
                .zip(&expected)
                .all(|(a, b)| (a - b).abs() <= tolerance)
        );
    }
    for device in devices() {
        let image = tensor(
            device,
            &[f32::MAX / 2.0, f32::MAX / 2.0, 1.0, 1.0, 1.0, f32::NAN, 3.0, 5.0],
            &[1, 8],
        );
        let small = image.resized(4, 1, Hwc).unwrap().read::<f32>().unwrap();
        assert!(
            matches!(small[..], [half, 1.0, nan, 4.0] if half == f32::MAX / 2.0 && nan.is_nan())
        );
    }
}

#[test]
fn views_that_span_more_than_a_binding_are_taken_in_parts() {
    // Three rows reach over more than the 128 MiB that the portable device binds.
    const PITCH: usize = (1 << 24) + 4;
    let Some(device) = crate::support::wgpus().last() else { return };
    let buffer = Buffer::<u32>::zeroed(device, 3 * PITCH).unwrap();
    for row in 0..3 {
        buffer.write(row as usize * PITCH, &[row, row + 2, 10 * row, 10 * row]).unwrap();
    }
    let rows = Tensor::from(&buffer).reshaped(&[3, PITCH]).unwrap().slice(1, 0..4).unwrap();
    let planes = rows.reshaped(&[3, 4]).map(|copy| copy.read::<u32>().unwrap());
    assert_eq!(planes.unwrap(), [0, 2, 0, 0, 1, 3, 10, 10, 2, 4, 20, 20]);
    let twice = rows.broadcast(&[2, 3, 4]).unwrap().resized(2, 3, Chw).unwrap();
    assert_eq!(twice.read::<u32>().unwrap(), [1, 0, 2, 10, 3, 20].repeat(2));
}
