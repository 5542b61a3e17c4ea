//! Recycling device memory.

use windrule::bitmap::{Bitmap, Channels, Depth, Format, ResizeOptions};
use windrule::mesh::{Grid, Mesh, Workspace};
use windrule::{Backend, Buffer, Device, MemoryUse, scan};

use crate::support::{if_wanted, open_own};

/// Devices that no other test allocates on.
fn own_gpus() -> impl Iterator<Item = Device> {
    [Backend::Wgpu, Backend::Cuda, Backend::OpenCl].into_iter().filter_map(own)
}

fn own(backend: Backend) -> Option<Device> {
    if_wanted(backend, "a test of recycling", || open_own(backend))
}

fn total(device: &Device) -> u64 {
    let MemoryUse { in_use, cached, .. } = device.memory_use();
    in_use + cached
}

#[test]
fn dropped_memory_is_reused_zeroed_and_can_be_trimmed() {
    for device in own_gpus() {
        device.trim().unwrap();
        let buffer = Buffer::from_slice(&device, &[7_u32; 1000]).unwrap();
        assert_eq!((device.memory_use().in_use, device.memory_use().cached), (4000, 0));
        drop(buffer);
        assert_eq!((device.memory_use().in_use, device.memory_use().cached), (0, 4000));

        let again = Buffer::<u32>::zeroed(&device, 1000).unwrap();
        assert_eq!(total(&device), 4000);
        assert_eq!(again.read().unwrap(), [0; 1000]);
        drop(again);
        device.trim().unwrap();
        assert_eq!(device.memory_use(), MemoryUse::default());
    }
    assert_eq!(Device::cpu().trim(), Ok(()));
}

#[test]
fn the_cache_keeps_within_its_bounds() {
    for device in own_gpus() {
        // No two are alike, so none is reused.
        for extra in 0..300 {
            Buffer::from_slice(&device, &vec![1_u32; 100_000 + extra]).unwrap();
            assert!(total(&device) <= 32 << 20);
        }
        assert!(total(&device) > 16 << 20);
        device.set_cache_limit(1 << 20);
        assert!((1..=1 << 20).contains(&total(&device)));
        device.set_cache_limit(0);
        Buffer::<u32>::zeroed(&device, 5).unwrap();
        assert_eq!(total(&device), 0);
    }
}

#[test]
fn memory_that_is_long_unused_is_freed() {
    for device in own_gpus() {
        Buffer::<u32>::zeroed(&device, 1000).unwrap();
        assert!(total(&device) >= 4000);
        (0..1025).for_each(|_| device.synchronize().unwrap());
        assert_eq!(total(&device), 0);
    }
}

#[test]
fn repeated_plain_calls_allocate_nothing() {
    for device in own_gpus() {
        let values = Buffer::from_slice(&device, &vec![1_u32; 20_000]).unwrap();
        let mesh = Mesh::grid(&device, &Grid::new(20, 20)).unwrap();
        let bitmap = Bitmap::new(&device, 64, 64, Format::new(Channels::Rgba, Depth::U8)).unwrap();
        let round = || {
            assert_eq!(scan::inclusive(&values).unwrap().read().unwrap()[19_999], 20_000);
            assert_eq!(mesh.adjacency().unwrap().valences.read().unwrap()[22], 4);
            assert_eq!(mesh.catmull_clark(1).unwrap().face_count(), 1600);
            let half = bitmap.resized(32, 32, &ResizeOptions::new()).unwrap().read().unwrap();
            assert_eq!(half.bytes(), [0; 4 * 32 * 32]);
            device.memory_use()
        };
        let first = round();
        assert!(first.cached > 0);
        assert_eq!([round(), round()], [first; 2]);
    }
}

#[test]
fn a_wgpu_buffer_that_a_caller_keeps_is_never_reused() {
    let Some(device) = own(Backend::Wgpu) else { return };
    let kept = Buffer::from_slice(&device, &[7_u32; 100]).unwrap().as_wgpu().unwrap().clone();
    assert_eq!(kept.size(), 400);
    Buffer::from_slice(&device, &[9_u32; 100]).unwrap();
    assert_eq!(Buffer::<u32>::from_wgpu(&device, &kept).unwrap().read().unwrap(), [7; 100]);

    // A workspace says that it takes its results back.
    let mut workspace = Workspace::new(&device);
    let mut points = || workspace.grid(&Grid::new(9, 9)).unwrap().points().as_wgpu().cloned();
    assert_eq!(points(), points());
}

#[test]
fn many_writes_in_flight_each_land_in_their_turn() {
    for device in own_gpus() {
        // Small and large writes take different ways, and both outnumber the staging buffers.
        for len in [10, 10_000] {
            let buffer = Buffer::<u32>::zeroed(&device, len).unwrap();
            let log = Buffer::<u32>::zeroed(&device, 300).unwrap();
            for turn in 0..300 {
                buffer.write(0, &vec![turn as u32; len]).unwrap();
                log.copy_from(turn, &buffer, len - 1..len).unwrap();
            }
            assert!(log.read().unwrap().into_iter().eq(0..300));
        }
    }
}
