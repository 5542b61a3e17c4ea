//! Buffers that the caller's CUDA or OpenCL kernels write.

use std::ffi::{CString, c_char, c_void};
use std::mem::MaybeUninit;
use std::ptr;

use parking_lot::RwLock;

use super::args::{Extensible, StructOut, known, required};
use super::buffer::{AnyBuffer, WrBuffer, WrType};
use super::device::{WrBackend, WrDevice, device_of};
use super::handle::{Mut, create, free, handle, read, write};
use super::sharing::{self, AnySharedBuffer, Producer};
use super::status::{Result, WrStatus, c_string, call, warn};
use crate::Backend;

/// A CUDA or OpenCL device on which your own kernels write data for a `WrDevice`.
pub struct WrProducer(RwLock<ProducerState>);
handle!(WrProducer(ProducerState), "producer");

pub struct ProducerState {
    producer: Producer,
    copy_reason: Option<CString>,
}

impl From<Producer> for ProducerState {
    fn from(producer: Producer) -> Self {
        let reason = sharing::copy_reason(&producer);
        warn(reason.map(|reason| format!("shared buffers are copied through the host: {reason}")));
        Self { copy_reason: reason.map(c_string), producer }
    }
}

/// Where your kernels run. The pointers last as long as the producer's handle.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct WrProducerInfo {
    struct_size: usize,
    /// Null if both sides use the same memory, or else why each hand-over copies through the host.
    copy_reason: *const c_char,
    /// The `cl_command_queue` to use, or null for CUDA.
    opencl_queue: *mut c_void,
    /// The device for `cudaSetDevice`, whose primary context owns the pointers, or -1 for OpenCL.
    cuda_ordinal: i32,
}

// SAFETY: It holds a number and raw pointers.
unsafe impl Extensible for WrProducerInfo {}

/// Opens the CUDA or OpenCL device that is the same GPU as `device`, or else the best one. It warns
/// if they cannot share memory.
#[unsafe(no_mangle)]
pub extern "C" fn wr_producer_open(
    device: Option<&WrDevice>,
    backend: MaybeUninit<WrBackend>,
    out: Option<&mut MaybeUninit<*mut WrProducer>>,
) -> WrStatus {
    create(out, || {
        let (device, backend) = (device_of(device)?, known(backend)?);
        let Some(backend @ (Backend::Cuda | Backend::OpenCl)) = backend.named() else {
            return Err(WrStatus::BadArgument.because("a producer's back end is CUDA or OpenCL"));
        };
        Ok(sharing::open(&device, backend)?.into())
    })
}

/// Like `wr_producer_open`, in the context of your own `cl_command_queue`, which it retains.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wr_producer_from_opencl_queue(
    device: Option<&WrDevice>,
    queue: *mut c_void,
    out: Option<&mut MaybeUninit<*mut WrProducer>>,
) -> WrStatus {
    create(out, || {
        let (device, queue) = (device_of(device)?, required(ptr::NonNull::new(queue), "queue")?);
        // SAFETY: The caller lends a queue.
        Ok(unsafe { sharing::from_opencl_queue(&device, queue.as_ptr()) }?.into())
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn wr_producer_info(
    producer: Option<&WrProducer>,
    out: *mut WrProducerInfo,
) -> WrStatus {
    call(|| {
        // SAFETY: The caller lends a struct of the size that it states.
        let out = unsafe { StructOut::new(out) }?;
        let ProducerState { producer, copy_reason } = &*read(producer)?;
        out.write(WrProducerInfo {
            struct_size: 0,
            copy_reason: copy_reason.as_ref().map_or(ptr::null(), |reason| reason.as_ptr()),
            opencl_queue: producer.opencl_queue().unwrap_or_default(),
            cuda_ordinal: producer.cuda_ordinal().map_or(-1, |ordinal| ordinal as i32),
        });
        Ok(())
    })
}

/// Like `wr_buffer_new`, for a buffer that your kernels can acquire. It cannot be resized.
#[unsafe(no_mangle)]
pub extern "C" fn wr_producer_share(
    producer: Option<&WrProducer>,
    element: MaybeUninit<WrType>,
    length: usize,
    out: Option<&mut MaybeUninit<*mut WrBuffer>>,
) -> WrStatus {
    create(out, || sharing::share(&read(producer)?.producer, known(element)?, length))
}

#[unsafe(no_mangle)]
pub extern "C" fn wr_producer_free(producer: Option<Box<WrProducer>>) {
    free(producer);
}

impl AnyBuffer {
    fn shared(&mut self) -> Result<&mut Box<dyn AnySharedBuffer>> {
        let reason = "the buffer is not from wr_producer_share";
        self.loan.as_mut().ok_or_else(|| WrStatus::BadArgument.because(reason))
    }
}

/// Waits for the device's work so far, and hands a shared buffer to your kernels. `memory` gets a
/// CUDA device pointer or a `cl_mem`. Until the release, other calls with the buffer fail, and its
/// columns must not be drawn.
#[unsafe(no_mangle)]
pub extern "C" fn wr_buffer_acquire(
    buffer: Mut<'_, WrBuffer>,
    memory: Option<&mut MaybeUninit<*mut c_void>>,
) -> WrStatus {
    call(|| {
        let memory = required(memory, "place for the result")?.write(ptr::null_mut());
        let mut buffer = write(buffer)?;
        *memory = buffer.shared()?.acquire()?;
        buffer.is_lent = true;
        Ok(())
    })
}

/// Waits for your kernels, and hands the buffer back. On CUDA it waits for every stream of the
/// context, and on OpenCL for the producer's queue.
#[unsafe(no_mangle)]
pub extern "C" fn wr_buffer_release(buffer: Mut<'_, WrBuffer>) -> WrStatus {
    call(|| {
        let mut buffer = write(buffer)?;
        buffer.is_lent = false;
        Ok(buffer.shared()?.release()?)
    })
}
