//! Filling, copying and resizing buffers, and the special uploads.

use windrule::{Buffer, Error, Staging};

use crate::support::{cpu, devices, gpus};

fn counting(len: usize) -> Vec<u8> {
    (0..len).map(|index| (index % 251) as u8 + 1).collect()
}

#[test]
fn fill_sets_elements_of_any_size() {
    for device in devices() {
        // The last is past one launch, where the pattern must go on in step.
        for len in [0, 1, 5, 1001, 12_000_000] {
            let buffer = Buffer::zeroed(device, len).unwrap();
            for value in [[1_u8, 2, 3], [0; 3]] {
                buffer.fill(value).unwrap();
                assert!(buffer.read().unwrap() == vec![value; len]);
            }
        }
    }
}

#[test]
fn resize_keeps_the_common_part_and_zeroes_the_rest() {
    for device in devices() {
        let mut buffer = Buffer::<u8>::zeroed(device, 7).unwrap();
        buffer.fill(9).unwrap();
        let mut expected = vec![9; 7];
        for len in [9, 3, 8, 8, 0, 2] {
            buffer.resize(len).unwrap();
            expected.resize(len, 0);
            assert_eq!(buffer.read().unwrap(), expected);
        }
    }
}

#[test]
fn copies_at_any_alignment_keep_their_neighbours() {
    let values = counting(600);
    for device in devices() {
        let source = Buffer::from_slice(device, &values).unwrap();
        for (offset, start, count) in
            [(0, 0, 600), (4, 8, 256), (1, 2, 1), (259, 301, 298), (600, 0, 0)]
        {
            let (mut expected, other) = (vec![0; 600], Buffer::zeroed(device, 600).unwrap());
            expected[offset..][..count].copy_from_slice(&values[start..][..count]);
            other.copy_from(offset, &source, start..start + count).unwrap();
            assert_eq!(other.read().unwrap(), expected);

            let (mut expected, same) =
                (values.clone(), Buffer::from_slice(device, &values).unwrap());
            expected.copy_within(start..start + count, offset);
            same.copy_from(offset, &same.clone(), start..start + count).unwrap();
            assert_eq!(same.read().unwrap(), expected);
        }
    }
}

#[test]
fn a_copy_may_be_longer_than_one_binding() {
    let len = (128 << 20) / 4 + 1000;
    let values: Vec<_> = (1..=len as u32).collect();
    for device in gpus() {
        let (source, copy) =
            (Buffer::from_slice(device, &values).unwrap(), Buffer::zeroed(device, len).unwrap());
        copy.copy_from(3, &source, 70..len - 5).unwrap();
        assert!(copy.read().unwrap() == [&[0; 3], &values[70..len - 5], &[0; 72]].concat());
    }
}

#[test]
fn rows_land_at_their_pitch() {
    // The last two take several launches: for bands of rows, and for parts of one row.
    let cases = [
        (0, 4, 4, [4, 3]),
        (3, 7, 6, [5, 4]),
        (2, usize::MAX, usize::MAX, [3, 1]),
        (1, 1 << 20, 9, [5, 40]),
        (1, 34_000_003, 34_000_001, [34_000_001, 1]),
    ];
    for (offset, pitch, values_pitch, [width, height]) in cases {
        let values = counting(values_pitch * (height - 1) + width);
        let mut expected = vec![255; offset + pitch * (height - 1) + width + 2];
        for y in 0..height {
            expected[offset + y * pitch..][..width]
                .copy_from_slice(&values[y * values_pitch..][..width]);
        }
        for device in devices() {
            let buffer = Buffer::from_slice(device, &vec![255; expected.len()]).unwrap();
            buffer.write_rows(offset, pitch, &values, values_pitch, [width, height]).unwrap();
            assert!(buffer.read().unwrap() == expected, "{width}x{height}");
        }
    }
}

#[test]
fn indices_are_checked_going_up_and_widened_coming_down() {
    for device in devices() {
        let indices = [0, 7, u64::from(u32::MAX)];
        let buffer = Buffer::from_indices(device, &indices).unwrap();
        let error = buffer.write_indices(0, &[1, 1 << 32]);
        assert_eq!(error, Err(Error::IndexTooLarge { position: 1, index: 1 << 32 }));
        assert_eq!(buffer.read_indices().unwrap(), indices);
    }
}

#[test]
fn staging_memory_serves_one_transfer_after_another() {
    for device in devices() {
        let (buffer, mut expected) = (Buffer::zeroed(device, 40).unwrap(), vec![0; 40]);
        let mut staging = Staging::new(device, 16).unwrap();
        assert_eq!(staging.downloaded().unwrap(), [0_u8; 0]);
        for (offset, count) in [(0, 16), (3, 16), (21, 2), (40, 0), (24, 16)] {
            expected[offset..][..count].copy_from_slice(&counting(count));
            staging.upload(&buffer, offset, &counting(count)).unwrap();
            staging.download(&buffer, 0..1).unwrap();
            staging.download(&buffer, offset..offset + count).unwrap();
            buffer.write(0, &expected).unwrap();
            assert_eq!(staging.downloaded().unwrap(), counting(count));
        }
        staging.upload(&buffer, 5, &[99]).unwrap();
        expected[5] = 99;
        device.synchronize().unwrap();
        assert_eq!(buffer.read().unwrap(), expected);
    }
}

#[test]
fn transfers_that_do_not_fit_are_refused() {
    for device in devices() {
        let (buffer, short) =
            (Buffer::<u32>::zeroed(device, 8).unwrap(), Buffer::zeroed(device, 2).unwrap());
        let past = |offset, count, len| Err(Error::OutOfRange { offset, count, len });
        assert_eq!(buffer.copy_from(0, &short, 1..3), past(1, 2, 2));
        assert_eq!(short.copy_from(1, &buffer, 0..2), past(1, 2, 2));
        assert_eq!(buffer.write_rows(1, 6, &[0; 4], 2, [2, 2]), past(1, 8, 8));
        assert_eq!(buffer.write_rows(0, 2, &[0; 4], 3, [2, 2]), past(0, 5, 4));
        assert!(matches!(
            buffer.write_rows(0, 1, &[0; 4], 2, [2, 2]),
            Err(Error::LimitExceeded { .. })
        ));
        let mut staging = Staging::new(device, 4).unwrap();
        assert!(matches!(staging.download(&buffer, 0..5), Err(Error::LimitExceeded { .. })));
        assert_eq!(staging.upload(&short, 1, &[1, 2]), past(1, 2, 2));
    }
    let foreign = Buffer::<u32>::zeroed(cpu(), 1).unwrap();
    for device in gpus() {
        let copy = Buffer::zeroed(device, 1).unwrap().copy_from(0, &foreign, 0..1);
        assert!(matches!(copy, Err(Error::WrongDevice(_))));
    }
}
