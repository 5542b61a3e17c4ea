//! Devices and buffers.

use windrule::{Backend, Buffer, Device, Error};

use crate::support::{devices, gpus, never_closed, open_own};

#[test]
fn auto_never_takes_a_software_driver() {
    let device = never_closed(Device::auto().unwrap());
    assert!(device.info().is_hardware_gpu || device.info().backend == Backend::Cpu);
}

#[test]
fn a_named_back_end_opens_as_itself_or_fails() {
    for &backend in Backend::ALL {
        match open_own(backend) {
            Ok(device) => assert_eq!(device.info().backend, backend),
            Err(error) => assert!(
                matches!(error, Error::Unavailable { backend: named, .. } if named == backend)
            ),
        }
    }
}

#[test]
fn devices_and_buffers_cross_threads() {
    for device in devices() {
        std::thread::scope(|scope| {
            for seed in 0..4_u32 {
                scope.spawn(move || {
                    let values: Vec<_> = (seed..seed + 1000).collect();
                    for _ in 0..20 {
                        assert_eq!(
                            Buffer::from_slice(device, &values).unwrap().read().unwrap(),
                            values
                        );
                    }
                });
            }
        });
    }
}

#[test]
fn any_range_can_be_read() {
    let values: Vec<u8> = (1..=11).collect();
    for device in devices() {
        let buffer = Buffer::from_slice(device, &values).unwrap();
        for (start, end) in (0..=11).flat_map(|start| (start..=11).map(move |end| (start, end))) {
            let mut part = vec![0; end - start];
            buffer.read_into(start, &mut part).unwrap();
            assert_eq!(part, values[start..end]);
        }
        assert!(matches!(buffer.read_into(10, &mut [0; 2]), Err(Error::OutOfRange { .. })));
    }
}

#[test]
fn writes_at_any_offset_keep_their_neighbours() {
    for device in devices() {
        for (offset, count) in
            (0..=11).flat_map(|offset| (0..=11 - offset).map(move |count| (offset, count)))
        {
            let mut expected: Vec<u8> = (1..=11).collect();
            let buffer = Buffer::from_slice(device, &expected).unwrap();
            buffer.write(offset, &vec![200; count]).unwrap();
            expected[offset..][..count].fill(200);
            assert_eq!(buffer.read().unwrap(), expected);
        }
    }
}

#[test]
fn new_buffers_are_zero_and_may_be_empty() {
    for device in devices() {
        assert_eq!(Buffer::<[u8; 3]>::zeroed(device, 5).unwrap().read().unwrap(), [[0; 3]; 5]);
        assert_eq!(Buffer::<f32>::zeroed(device, 0).unwrap().read().unwrap().len(), 0);
    }
}

#[test]
fn a_write_past_the_end_carries_the_numbers() {
    for device in devices() {
        let buffer = Buffer::<u32>::zeroed(device, 3).unwrap();
        assert_eq!(
            buffer.write(2, &[1, 2]),
            Err(Error::OutOfRange { offset: 2, count: 2, len: 3 })
        );
        assert!(buffer.write(usize::MAX, &[1]).is_err());
    }
}

#[test]
fn an_impossible_allocation_is_an_error() {
    for device in devices() {
        let error = Buffer::<u64>::zeroed(device, usize::MAX / 2).unwrap_err();
        assert!(
            matches!(error, Error::LimitExceeded { .. } | Error::OutOfMemory { .. }),
            "{error}"
        );
    }
}

#[test]
fn a_buffer_may_exceed_the_portable_binding_limit() {
    let len = (128 << 20) / 4 + 1000;
    for device in gpus() {
        let buffer = Buffer::<u32>::zeroed(device, len).unwrap();
        buffer.write(len - 2, &[7, 9]).unwrap();
        assert_eq!(buffer.read().unwrap()[len - 3..], [0, 7, 9]);
    }
}
