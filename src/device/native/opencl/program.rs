//! Building and launching a kernel.

use std::ptr::null;

use bytemuck::bytes_of;
use opencl3::command_queue::CommandQueue;
use opencl3::context::Context;
use opencl3::error_codes::ClError;
use opencl3::event::Event;
use opencl3::kernel::{Kernel, set_kernel_arg};
use opencl3::memory::{Buffer, ClMem};
use parking_lot::Mutex;

use super::failure;
use crate::device::native::driver::Argument;
use crate::device::native::source::Source;
use crate::{Error, Result};

pub struct Program {
    /// Setting arguments is the one part of OpenCL that is not thread-safe.
    kernel: Mutex<Kernel>,
    threads: usize,
}

impl Program {
    pub fn build(context: &Context, source: &Source, options: &str) -> Result<Self> {
        let program =
            opencl3::program::Program::create_and_build_from_source(context, &source.text, options)
                .map_err(Error::Driver)?;
        // The kernel keeps its program alive.
        let kernel = Kernel::create(&program, &source.entry).map_err(failure)?;
        let size = kernel.get_compile_work_group_size(context.default_device()).map_err(failure)?;
        Ok(Self { kernel: Mutex::new(kernel), threads: size[0] })
    }

    pub fn launch(
        &self,
        queue: &CommandQueue,
        arguments: &[Argument],
        params: &[u8],
        groups: u32,
    ) -> Result<Event, ClError> {
        let kernel = self.kernel.lock();
        let mut index = 0;
        let mut push = |bytes: &[u8]| {
            index += 1;
            // SAFETY: The driver copies the bytes, which are a live buffer's handle wherever the
            // kernel takes a pointer.
            unsafe { set_kernel_arg(kernel.get(), index - 1, bytes.len(), bytes.as_ptr().cast()) }
        };
        for argument in arguments {
            match argument {
                Argument::Params => push(params),
                Argument::Pointer(memory, offset) => {
                    let handle = memory.own::<Buffer<u8>>().get().expose_provenance();
                    push(bytes_of(&handle)).and_then(|()| push(bytes_of(offset)))
                }
                Argument::Bytes(bytes) => push(bytes_of(bytes)),
                Argument::Size(size) => push(bytes_of(size)),
            }?;
        }
        let (all, together) = (groups as usize * self.threads, self.threads);
        // SAFETY: Every argument is set, and each size has the one dimension that is named. The
        // kernel is one of ours, which stay within what is bound to them.
        unsafe { queue.enqueue_nd_range_kernel(kernel.get(), 1, null(), &all, &together, &[]) }
    }
}
