//! The method's launches on OpenCL.

use std::ptr::{null, null_mut};

use anyhow::{Context as _, Error, Result};
use opencl3::command_queue::CommandQueue;
use opencl3::context::Context;
use opencl3::device::{CL_DEVICE_TYPE_ALL, Device};
use opencl3::kernel::Kernel;
use opencl3::memory::{Buffer, CL_MEM_READ_WRITE, ClMem};
use opencl3::platform::get_platforms;
use opencl3::program::Program;
use opencl3::types::CL_BLOCKING;

use crate::paths::{Path, Polygons};
use crate::{Baseline, THREADS, source};

pub struct OpenCl {
    queue: CommandQueue,
    kernels: [Kernel; 3],
    /// The edges, marks and pixels, which the kernels' arguments name.
    buffers: [Buffer<u32>; 3],
    pixel_count: u32,
}

impl OpenCl {
    pub fn new(device_name: &str, polygons: &Polygons) -> Result<Self> {
        let platforms = get_platforms()?;
        let ids = platforms.iter().flat_map(|platform| platform.get_devices(CL_DEVICE_TYPE_ALL));
        let is_named = |device: &Device| device.name().is_ok_and(|name| name.trim() == device_name);
        let device = ids.flatten().map(Device::new).find(is_named).context("the device is gone")?;
        let context = Context::from_device(&device)?;
        let queue = CommandQueue::create_default(&context, 0)?;
        let text = source(include_str!("../../kernels/prelude/opencl.h"));
        let program = Program::create_and_build_from_source(&context, &text, "-cl-std=CL1.2")
            .map_err(Error::msg)?;
        let kernel = |name| Kernel::create(&program, name);
        let [whiten, mark, fill] = [kernel("whiten")?, kernel("mark")?, kernel("fill")?];

        let upload = |words: &[u32]| {
            // SAFETY: The buffer is as long as `words`, and the write ends before it returns.
            unsafe {
                let mut buffer =
                    Buffer::create(&context, CL_MEM_READ_WRITE, words.len(), null_mut())?;
                queue.enqueue_write_buffer(&mut buffer, CL_BLOCKING, 0, words, &[]).map(|_| buffer)
            }
        };
        let pixel_count = polygons.side.pow(2);
        let zeros = |words_each: usize| upload(&vec![0; words_each * pixel_count as usize]);
        let [edges, marks, pixels] =
            [upload(bytemuck::cast_slice(&polygons.edges))?, zeros(2)?, zeros(4)?];
        for (kernel, index, buffer) in [
            (&whiten, 0, &pixels),
            (&mark, 1, &edges),
            (&mark, 2, &marks),
            (&fill, 1, &marks),
            (&fill, 2, &pixels),
        ] {
            // SAFETY: The kernel takes a pointer there, and the buffer lives as long as it does.
            unsafe { kernel.set_arg(index, &buffer.get()) }?;
        }
        let (kernels, buffers) = ([whiten, mark, fill], [edges, marks, pixels]);
        Ok(Self { queue, kernels, buffers, pixel_count })
    }
}

impl Baseline for OpenCl {
    fn draw(&mut self, paths: &[Path]) -> Result<()> {
        let [whiten, mark, fill] = &self.kernels;
        // SAFETY: Every argument is set before its launch. The frame is a whole number of
        // workgroups, and each path's bounds and edges lie within their buffers.
        unsafe {
            let launch = |kernel: &Kernel, threads: u32| {
                let [all, group] = [threads.next_multiple_of(THREADS), THREADS].map(|n| n as usize);
                self.queue.enqueue_nd_range_kernel(kernel.get(), 1, null(), &all, &group, &[])
            };
            launch(whiten, self.pixel_count)?;
            for path in paths {
                for (kernel, threads) in [(mark, path.edges), (fill, path.columns())] {
                    kernel.set_arg(0, path)?;
                    launch(kernel, threads)?;
                }
            }
        }
        Ok(self.queue.finish()?)
    }

    fn read(&self) -> Result<Vec<f32>> {
        let mut words = vec![0; 4 * self.pixel_count as usize];
        // SAFETY: The buffer is as long as `words`, and the read ends before it returns.
        unsafe {
            self.queue.enqueue_read_buffer(&self.buffers[2], CL_BLOCKING, 0, &mut words, &[])
        }?;
        Ok(bytemuck::cast_vec(words))
    }
}
