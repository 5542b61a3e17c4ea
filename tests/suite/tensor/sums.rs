use super::*;

#[test]
fn sums_along_each_axis_wrap_in_64_bits() {
    // Past two levels of segments.
    let (shape, values) =
        ([2, 1100, 3], Vec::from_iter(noise(6600).into_iter().map(u64::cast_signed)));
    for (device, axis) in itertools::iproduct!(devices(), 0..3) {
        let (step, len): (usize, _) = (shape[axis + 1..].iter().product(), shape[axis]);
        let mut inclusive = values.clone();
        for at in (0..values.len()).filter(|at| at / step % len > 0) {
            inclusive[at] = inclusive[at].wrapping_add(inclusive[at - step]);
        }
        let exclusive = inclusive.iter().zip(&values).map(|(sum, value)| sum.wrapping_sub(*value));
        let totals =
            (0..values.len()).filter(|at| at / step % len == len - 1).map(|at| inclusive[at]);

        let cube = tensor(device, &values, &shape);
        let read = |sums: windrule::Result<Tensor>| sums.unwrap().read::<i64>().unwrap();
        assert_eq!(read(cube.inclusive_sums(axis, Dtype::I64)), inclusive);
        assert_eq!(read(cube.exclusive_sums(axis, Dtype::I64)), Vec::from_iter(exclusive));
        assert_eq!(read(cube.totals(axis, Dtype::I64)), Vec::from_iter(totals));
        assert_eq!(cube.read::<i64>().unwrap(), values);
    }
}

#[test]
fn floats_and_single_lines_and_nothing_are_summed() {
    for device in devices() {
        let square = tensor(device, &[0.5_f32, 1.0, 2.0, 4.0], &[2, 2]);
        let read = |sums: windrule::Result<Tensor>| sums.unwrap().read_f64().unwrap();
        assert_eq!(read(square.inclusive_sums(0, Dtype::F32)), [0.5, 1.0, 2.5, 5.0]);
        assert_eq!(read(square.select(1, 1).unwrap().exclusive_sums(0, Dtype::F32)), [0.0, 1.0]);
        assert_eq!(read(square.slice(1, 0..0).unwrap().totals(1, Dtype::F32)), [0.0, 0.0]);
        if has_f64(device) {
            let line = tensor(device, &[1.0, 1e-12], &[2]);
            assert_eq!(read(line.inclusive_sums(0, Dtype::F64)), [1.0, 1.0 + 1e-12]);
        }
    }
}
