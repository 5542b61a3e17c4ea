//! The recorder on real back ends, and the allocator and staging pool on one that is short of
//! memory and never catches up.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::task::Waker;

use super::hal::{Direction, Handle, HostMemory, Timings};
use super::*;
use crate::Backend;
use crate::Device;
use crate::device::required::{never_closed, unless_missing};

const MIB: u64 = 1 << 20;

fn gpus() -> impl Iterator<Item = Device> {
    let backends = [Backend::Wgpu, Backend::Cuda, Backend::OpenCl].into_iter();
    let open = |it: Backend| unless_missing(it.name(), "a test of the recorder", Device::open(it));
    backends.filter_map(open).map(never_closed)
}

#[test]
fn commands_of_one_batch_run_in_order() {
    // The first upload is split over two staging buffers.
    let large: Vec<u32> = (0..4_300_000).collect();
    for device in gpus() {
        let mut recorder = device.gpu().unwrap().record();
        let whole = recorder.array_of("a test", &large).unwrap();
        let part = recorder.zeros::<u32>("a test", 8).unwrap();
        recorder.copy(whole.slice(4_194_302..4_194_306), part.slice(1..));
        let before = recorder.read_back(&part);
        recorder.upload(part.slice(6..), &[70, 80]).unwrap();
        recorder.clear(part.slice(2..4));
        let bytes = recorder.array_of("a test", &[1_u8, 2, 3, 4, 5]).unwrap();
        let (after, bytes) = (recorder.read_back(&part), recorder.read_back(&bytes));

        let report = recorder.submit().unwrap().wait().unwrap();
        assert_eq!(
            report.get(&before).unwrap(),
            [0, 4_194_302, 4_194_303, 4_194_304, 4_194_305, 0, 0, 0]
        );
        assert_eq!(report.get(&after).unwrap(), [0, 4_194_302, 0, 0, 4_194_305, 0, 70, 80]);
        assert_eq!(report.get(&bytes).unwrap(), [1, 2, 3, 4, 5]);
    }
}

#[test]
fn a_callers_texture_is_copied_at_any_pitch() {
    let opened = Device::open(Backend::Wgpu).map(never_closed);
    let Some(device) = unless_missing("wgpu", "a test of textures", opened) else { return };
    let (raw, queue) = device.as_wgpu().unwrap();
    let descriptor = wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: 3, height: 2, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: wgpu::TextureFormat::Rgba8Unorm,
        usage: wgpu::TextureUsages::COPY_SRC | wgpu::TextureUsages::STORAGE_BINDING,
        view_formats: &[],
        texture_binding_view_dimension: None,
    };
    let (order, texels) = (Default::default(), [1_u32, 2, 3, 4, 5, 6]);
    let texture = wgpu::util::DeviceExt::create_texture_with_data(
        raw,
        queue,
        &descriptor,
        order,
        bytemuck::cast_slice(&texels),
    );
    let image = device.adopt_texture(&texture).unwrap();
    for pitch in [3, 5, 64] {
        let mut recorder = device.gpu().unwrap().record();
        let memory = recorder.zeros::<u32>("a test", 1 + pitch + 3).unwrap();
        recorder.copy_image_to(&image, memory.slice(1..), 4 * pitch as usize);
        let rows = [1, 1 + pitch].map(|start| recorder.read_back(memory.slice(start..start + 3)));
        let report = recorder.submit().unwrap().wait().unwrap();
        assert_eq!(rows.map(|row| report.get(&row).unwrap()).concat(), texels);
    }
}

/// A device of 256 MiB, whose work ends only when the host waits for it.
#[derive(Default)]
struct Stalled {
    allocated: Arc<AtomicU64>,
}

struct Allocation(u64, Arc<AtomicU64>);

impl Drop for Allocation {
    fn drop(&mut self) {
        self.1.fetch_sub(self.0, Relaxed);
    }
}

impl Stalled {
    fn reserve(&self, what: &'static str, bytes: u64) -> Result<Allocation> {
        let total = self.allocated.fetch_add(bytes, Relaxed) + bytes;
        let allocation = Allocation(bytes, Arc::clone(&self.allocated));
        if total > 256 * MIB { Err(Error::OutOfMemory { what, bytes }) } else { Ok(allocation) }
    }
}

impl Hal for Stalled {
    fn limits(&self) -> Limits {
        Limits { binding_bytes: 128 * MIB, image_side: 1, row_alignment: 4 }
    }

    fn has_subgroups(&self) -> bool {
        false
    }

    fn has_exact_halves(&self) -> bool {
        false
    }

    fn allocate(&self, what: &'static str, bytes: u64) -> Result<Handle> {
        self.reserve(what, bytes).map(Handle::new)
    }

    fn allocate_staging(&self, bytes: usize, _: Direction) -> Result<Box<dyn HostMemory>> {
        Ok(Box::new(self.reserve("staging memory", bytes as u64)?))
    }

    fn create_image(&self, _: [u32; 2], _: TargetFormat) -> Result<Image> {
        unreachable!("no test makes an image")
    }

    fn bind(&self, _: &Kernel, _: &[(&str, Resource<'_>)]) -> Result<Handle> {
        Ok(Handle::new(()))
    }

    fn submit(&self, _: Batch<'_>) -> Result<Arc<dyn Fence>> {
        Ok(Arc::new(AtomicBool::new(false)))
    }
}

impl HostMemory for Allocation {
    unsafe fn write(&mut self, _: usize, _: &[&[u8]]) -> Result<()> {
        Ok(())
    }

    unsafe fn read(&self) -> Result<&[u8]> {
        Ok(&[])
    }
}

impl Fence for AtomicBool {
    fn poll(&self, _: Option<&Waker>) -> bool {
        self.load(Relaxed)
    }

    fn wait(&self) -> Result<()> {
        self.store(true, Relaxed);
        Ok(())
    }

    fn outcome(&self, _: &[u8]) -> Result<Timings> {
        Ok(Timings::default())
    }
}

fn stalled() -> (Gpu, impl Fn() -> u64) {
    let hal = Stalled::default();
    let allocated = Arc::clone(&hal.allocated);
    (Gpu::new(hal), move || allocated.load(Relaxed))
}

#[test]
fn running_out_of_memory_trims_and_tries_again() {
    let (gpu, allocated) = stalled();
    gpu.allocate("a test", 200 * MIB).unwrap();
    assert_eq!(allocated(), 200 * MIB);
    let _held = gpu.allocate("a test", 100 * MIB).unwrap();
    assert_eq!(allocated(), 100 * MIB);
    let refused = gpu.allocate("a test", 200 * MIB).err();
    assert_eq!(refused, Some(Error::OutOfMemory { what: "a test", bytes: 200 * MIB }));
}

#[test]
fn uploads_do_not_pile_up_behind_a_busy_device() {
    let (gpu, allocated) = stalled();
    let (memory, bytes) = (gpu.allocate("a test", MIB).unwrap(), vec![0; 400_000]);
    for _ in 0..4000 {
        gpu.write(&memory, 0, &bytes).unwrap();
        assert!(allocated() <= 33 * MIB);
    }
    assert_eq!(gpu.in_flight.lock().len(), MAX_IN_FLIGHT);
}

#[test]
fn memory_is_not_reused_while_a_recording_or_a_bound_kernel_has_it() {
    let (gpu, allocated) = stalled();
    let array = || gpu.array::<u8>("a test", MIB).unwrap();
    let mut recorder = gpu.record();
    recorder.clear(&array());
    let kernel = gpu.bind(&Kernel::new("none"), &resources![bound: array()]).unwrap();
    let third = array();
    assert_eq!(allocated(), 3 * MIB);
    recorder.flush().unwrap();
    drop((kernel, third));
    let _again = [array(), array(), array()];
    assert_eq!(allocated(), 3 * MIB);
}

#[test]
fn a_pending_submission_wakes_its_task() {
    let (gpu, _) = stalled();
    let submission = gpu.record().submit().unwrap();
    assert!(!submission.is_finished());
    assert!(pollster::block_on(submission).is_ok());
}
