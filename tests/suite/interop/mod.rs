//! Buffers that a caller's own CUDA or OpenCL kernel writes.

#[cfg(feature = "cuda")]
mod cuda;
#[cfg(feature = "chart")]
mod examples;
#[cfg(feature = "opencl")]
mod opencl;

use std::ffi::c_void;

use windrule::interop::{Producer, Route};
use windrule::{Backend, Buffer, Device, Error, scan};

use crate::support::{announce, cpu, devices, if_wanted, open_own, unless_missing};

/// Queues a kernel that takes `len` words through `rounds` of [`scramble`], and does not wait.
type Scrambler = Box<dyn Fn(*mut c_void, usize, u32)>;
/// Builds that kernel as a user would.
type Builder = fn(&Producer) -> Scrambler;

const BUILDERS: &[(Backend, Builder)] = &[
    #[cfg(feature = "cuda")]
    (Backend::Cuda, cuda::scrambler),
    #[cfg(feature = "opencl")]
    (Backend::OpenCl, opencl::scrambler),
];

fn scramble(words: &[u32], rounds: u32) -> Vec<u32> {
    let round = |word: u32, index| (word ^ word >> 7).wrapping_mul(747_796_405).wrapping_add(index);
    (0..).zip(words).map(|(at, &word)| (0..rounds).fold(word, |word, _| round(word, at))).collect()
}

/// Each device, with each producer that there is.
fn pairs() -> impl Iterator<Item = (&'static Device, Producer, Builder)> {
    devices().flat_map(|device| {
        BUILDERS.iter().filter_map(move |&(backend, builder)| {
            let open = || Producer::open(device, backend);
            let producer = if_wanted(backend, "a test of shared buffers", open)?;
            println!("from {producer:?}");
            Some((device, producer, builder))
        })
    })
}

#[test]
fn each_side_sees_what_the_other_left() {
    for (device, producer, builder) in pairs() {
        let scrambler = builder(&producer);
        for len in [1, 100_003] {
            let mut shared = producer.share::<u32>(len).unwrap();
            let mut expected = vec![0; len];
            for turn in 0..4 {
                shared.lend(|words| scrambler(words, len, 3)).unwrap();
                expected = scramble(&expected, 3);
                // The device still has this to do when the buffer is next asked for.
                let sums = scan::inclusive(shared.buffer()).unwrap();
                shared.buffer().copy_from(0, &sums, 0..len).unwrap();
                shared.buffer().write(0, &[turn]).unwrap();
                (1..len).for_each(|at| expected[at] = expected[at].wrapping_add(expected[at - 1]));
                expected[0] = turn;
            }
            assert!(shared.buffer().read().unwrap() == expected);
            assert_eq!(shared.buffer().device().info(), device.info());
        }
    }
}

#[test]
fn a_release_waits_for_a_slow_kernel() {
    let (len, rounds) = (4, 200_000);
    let expected = scramble(&vec![0; len], rounds);
    for (_, producer, builder) in pairs() {
        let (scrambler, mut shared) = (builder(&producer), producer.share::<u32>(len).unwrap());
        shared.lend(|words| scrambler(words, len, rounds)).unwrap();
        assert_eq!(shared.buffer().read().unwrap(), expected);
    }
}

#[test]
fn the_route_says_whether_the_host_carries_the_data() {
    // These are the test's own, so that no other test's traffic is counted.
    for consumer in [Backend::Wgpu, Backend::Cuda, Backend::OpenCl] {
        let skipped = "a test of routes";
        let Some(device) = if_wanted(consumer, skipped, || open_own(consumer)) else {
            continue;
        };
        for &(backend, _) in BUILDERS {
            let producer = if_wanted(backend, skipped, || Producer::open(&device, backend));
            let Some(producer) = producer else { continue };
            announce(&format!("SHARING from {backend} to {consumer}: {:?}", producer.route()));
            let mut shared = producer.share::<u32>(1000).unwrap();
            let before = device.traffic();
            shared.lend(drop).unwrap();
            let (after, is_direct) = (device.traffic(), *producer.route() == Route::Direct);
            let moved = [after.uploaded - before.uploaded, after.downloaded - before.downloaded];
            assert_eq!(moved, if is_direct { [0; 2] } else { [4000; 2] });
            assert!(is_direct || consumer != backend);
            if let (Backend::Wgpu, Route::ThroughHost(reason)) = (consumer, producer.route()) {
                unless_missing("sharing", "sharing memory with wgpu", Err::<(), _>(reason));
            }
        }
    }
}

#[test]
fn a_buffer_outlives_its_producer_and_is_released_when_dropped() {
    for (_, producer, builder) in pairs() {
        let (scrambler, mut shared) = (builder(&producer), producer.share::<u32>(300).unwrap());
        let buffer: Buffer<u32> = shared.buffer().clone();
        drop(producer);
        scrambler(shared.acquire().unwrap(), 300, 1);
        drop(shared);
        assert_eq!(buffer.read().unwrap(), scramble(&[0; 300], 1));
    }
}

#[test]
fn turns_must_alternate_and_sizes_be_possible() {
    for (_, producer, _) in pairs() {
        let mut empty = producer.share::<[u8; 3]>(0).unwrap();
        assert!(matches!(empty.release(), Err(Error::OutOfTurn(_))));
        let first = empty.acquire().unwrap();
        assert!(matches!(empty.acquire(), Err(Error::OutOfTurn(_))));
        empty.release().unwrap();
        assert_eq!(empty.lend(|again| again), Ok(first));
        let huge = producer.share::<u64>(usize::MAX / 2).unwrap_err();
        assert!(matches!(huge, Error::LimitExceeded { .. } | Error::OutOfMemory { .. }), "{huge}");
    }
    assert!(matches!(Producer::open(cpu(), Backend::Wgpu), Err(Error::Unsupported { .. })));
}

#[cfg(target_os = "linux")]
#[test]
fn dropped_buffers_leave_no_descriptors_open() {
    const BUFFERS: usize = 300;
    let open = || std::fs::read_dir("/proc/self/fd").unwrap().count();
    for (_, producer, _) in pairs() {
        let before = open();
        (0..BUFFERS).for_each(|_| producer.share::<u32>(1).unwrap().lend(drop).unwrap());
        // Other tests open a few meanwhile.
        assert!(open() < before + BUFFERS * 2 / 3);
    }
}
