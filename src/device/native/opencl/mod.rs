//! OpenCL 1.2, on one in-order queue.

mod adapter;
mod external;
mod program;

use std::ptr::{NonNull, null_mut};
use std::sync::Arc;
use std::time::Duration;

use opencl3::command_queue::{self as commands, CommandQueue};
use opencl3::context::Context;
use opencl3::error_codes::{self as codes, ClError};
use opencl3::event::{CL_COMPLETE, Event};
use opencl3::memory::{self, Buffer, ClMem};
use opencl3::types::{CL_BLOCKING, CL_NON_BLOCKING};

use self::program::Program;
use super::driver::{Driver, Launch, Place};
use super::source::Source;
use crate::{Backend, Error, Result};

pub use adapter::{list_adapters, open, open_beside};

pub struct OpenCl {
    queue: Arc<CommandQueue>,
    /// Where a caller's own kernels run, if not on `queue`.
    callers_queue: Option<CommandQueue>,
    context: Context,
    largest_allocation: u64,
    build_options: &'static str,
}

/// A buffer in host memory, mapped for as long as it lives.
pub struct Pages {
    buffer: Buffer<u8>,
    address: usize,
    queue: Arc<CommandQueue>,
}

impl Drop for Pages {
    fn drop(&mut self) {
        let start = std::ptr::with_exposed_provenance_mut(self.address);
        // SAFETY: This is the buffer's one mapping. If unmapping fails, it only leaks.
        drop(unsafe { self.queue.enqueue_unmap_mem_object(self.buffer.get(), start, &[]) });
    }
}

impl OpenCl {
    fn create_buffer(&self, flags: u64, bytes: usize) -> Result<Buffer<u8>, ClError> {
        // SAFETY: No host pointer is given.
        unsafe { Buffer::create(&self.context, flags, bytes, null_mut()) }
    }

    fn zero(&self, (memory, offset): Place<'_, Self>, bytes: u64) -> Result<(), ClError> {
        let (queue, zero) = (self.queue.get(), (&raw const ZERO).cast());
        // Wider patterns fill faster.
        let width = 1 << (offset | bytes).trailing_zeros().min(size_of_val(&ZERO).ilog2());
        let (memory, start, bytes, none) =
            (memory.get(), offset as usize, bytes as usize, std::ptr::null());
        // SAFETY: The pattern has at least `width` bytes, and the driver checks the range.
        unsafe { commands::enqueue_fill_buffer(queue, memory, zero, width, start, bytes, 0, none) }
            .map(|event| drop(Event::new(event)))
            .map_err(ClError)
    }
}

static ZERO: u128 = 0;

impl Driver for OpenCl {
    const BACKEND: Backend = Backend::OpenCl;

    /// OpenCL itself keeps a buffer until its commands have ended.
    type Allocation = Buffer<u8>;
    type Pages = Pages;
    type Program = Program;
    type Event = Event;
    type Timing = Event;

    fn largest_allocation(&self) -> u64 {
        self.largest_allocation
    }

    fn allocate(&self, what: &'static str, bytes: u64) -> Result<Buffer<u8>> {
        // Drivers find the memory on its first use, so either step may run out.
        self.create_buffer(memory::CL_MEM_READ_WRITE, bytes as usize)
            .and_then(|buffer| self.zero((&buffer, 0), bytes).map(|()| buffer))
            .map_err(|error| allocation_failure(error, what, bytes))
    }

    fn pin(&self, bytes: usize) -> Result<(Pages, NonNull<u8>)> {
        let refused = |error| allocation_failure(error, "staging memory", bytes as u64);
        let buffer = self.create_buffer(memory::CL_MEM_ALLOC_HOST_PTR, bytes).map_err(refused)?;
        let (access, mut start) = (memory::CL_MAP_READ | memory::CL_MAP_WRITE, null_mut());
        // SAFETY: The range is the whole buffer, which no command ever names while it is mapped.
        unsafe {
            self.queue.enqueue_map_buffer(&buffer, CL_BLOCKING, access, 0, bytes, &mut start, &[])
        }
        .map_err(refused)?;
        let queue = Arc::clone(&self.queue);
        let pages = Pages { buffer, address: start.expose_provenance(), queue };
        Ok((pages, NonNull::new(start.cast()).expect("the mapping succeeded")))
    }

    fn clear(&self, to: Place<'_, Self>, bytes: u64) -> Result<()> {
        self.zero(to, bytes).map_err(failure)
    }

    fn copy(&self, from: Place<'_, Self>, to: Place<'_, Self>, bytes: u64) -> Result<()> {
        let [start, to_start, bytes] = [from.1, to.1, bytes].map(|n| n as usize);
        let (queue, from, to) = (self.queue.get(), from.0.get(), to.0.get());
        let none = std::ptr::null();
        // SAFETY: Both buffers are alive, and the driver checks the ranges.
        unsafe { commands::enqueue_copy_buffer(queue, from, to, start, to_start, bytes, 0, none) }
            .map(|event| drop(Event::new(event)))
            .map_err(|code| failure(ClError(code)))
    }

    unsafe fn upload(&self, bytes: &[u8], (to, offset): Place<'_, Self>) -> Result<()> {
        let (queue, to, offset) = (self.queue.get(), to.get(), offset as usize);
        let (len, start, none) = (bytes.len(), bytes.as_ptr().cast(), std::ptr::null());
        // SAFETY: The driver checks the buffer's range, and the caller answers for `bytes`.
        unsafe {
            commands::enqueue_write_buffer(queue, to, CL_NON_BLOCKING, offset, len, start, 0, none)
        }
        .map(|event| drop(Event::new(event)))
        .map_err(|code| failure(ClError(code)))
    }

    unsafe fn download(&self, (from, offset): Place<'_, Self>, bytes: &mut [u8]) -> Result<()> {
        // SAFETY: The driver checks the buffer's range, and the caller answers for `bytes`.
        unsafe {
            self.queue.enqueue_read_buffer(from, CL_NON_BLOCKING, offset as usize, bytes, &[])
        }
        .map(drop)
        .map_err(failure)
    }

    fn compile(&self, source: &Source) -> Result<Program> {
        Program::build(&self.context, source, self.build_options)
    }

    fn launch(&self, launch: &Launch<'_, Self>) -> Result<Option<Event>> {
        let Launch { program, arguments, params, groups, timed } = *launch;
        let event = program.launch(&self.queue, arguments, params, groups).map_err(failure)?;
        Ok(timed.then_some(event))
    }

    fn mark(&self) -> Result<Event> {
        // SAFETY: The list of events is empty.
        let marker = unsafe { self.queue.enqueue_marker_with_wait_list(&[]) };
        marker.and_then(|event| self.queue.flush().map(|()| event)).map_err(failure)
    }

    fn drain(&self) {
        self.queue.finish().ok();
    }

    fn has_reached(&self, event: &Event) -> bool {
        // A failed command has a negative status.
        !event.command_execution_status().is_ok_and(|status| status.0 > CL_COMPLETE)
    }

    fn wait(&self, event: &Event) -> Result<()> {
        event.wait().map_err(failure)
    }

    fn elapsed(&self, first: &Event, last: &Event) -> Result<Duration> {
        let start = first.profiling_command_start().map_err(failure)?;
        let end = last.profiling_command_end().map_err(failure)?;
        Ok(Duration::from_nanos(end.saturating_sub(start)))
    }
}

fn failure(error: ClError) -> Error {
    Error::Driver(error.to_string())
}

fn allocation_failure(error: ClError, what: &'static str, bytes: u64) -> Error {
    match error.0 {
        codes::CL_MEM_OBJECT_ALLOCATION_FAILURE
        | codes::CL_OUT_OF_RESOURCES
        | codes::CL_OUT_OF_HOST_MEMORY => Error::OutOfMemory { what, bytes },
        _ => failure(error),
    }
}

fn unavailable(reason: impl Into<String>) -> Error {
    Error::Unavailable { backend: Backend::OpenCl, reason: reason.into() }
}
