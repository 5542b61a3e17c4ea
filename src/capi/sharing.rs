//! `crate::interop` where this build has it, and a refusal where it does not.

use std::ffi::c_void;

use super::buffer::{AnyBuffer, WrType};
use super::status::Result;
use crate::{Backend, Device};

/// A shared buffer of any element.
pub trait AnySharedBuffer: Send + Sync {
    fn acquire(&mut self) -> crate::Result<*mut c_void>;
    fn release(&mut self) -> crate::Result<()>;
}

cfg_select! {
    any(feature = "cuda", feature = "opencl") => {
        use super::buffer::{Element, with_type};
        pub use crate::interop::Producer;
        use crate::interop::{Route, SharedBuffer};

        impl<T: Element> AnySharedBuffer for SharedBuffer<T> {
            fn acquire(&mut self) -> crate::Result<*mut c_void> {
                self.acquire()
            }

            fn release(&mut self) -> crate::Result<()> {
                self.release()
            }
        }

        pub fn open(device: &Device, backend: Backend) -> crate::Result<Producer> {
            Producer::open(device, backend)
        }

        pub fn copy_reason(producer: &Producer) -> Option<&str> {
            match producer.route() {
                Route::Direct => None,
                Route::ThroughHost(reason) => Some(reason),
            }
        }

        pub fn share(producer: &Producer, element: WrType, length: usize) -> Result<AnyBuffer> {
            with_type!(element, T => {
                let shared = producer.share::<T>(length)?;
                let mut buffer = AnyBuffer::from(shared.buffer().clone());
                buffer.loan = Some(Box::new(shared));
                Ok(buffer)
            })
        }
    }
    _ => {
        pub enum Producer {}

        impl Producer {
            pub fn cuda_ordinal(&self) -> Option<usize> {
                match *self {}
            }

            pub fn opencl_queue(&self) -> Option<*mut c_void> {
                match *self {}
            }
        }

        pub fn open(_: &Device, backend: Backend) -> crate::Result<Producer> {
            Err(backend.not_built())
        }

        pub fn copy_reason(producer: &Producer) -> Option<&str> {
            match *producer {}
        }

        pub fn share(producer: &Producer, _: WrType, _: usize) -> Result<AnyBuffer> {
            match *producer {}
        }
    }
}

/// # Safety
///
/// `queue` must be a valid `cl_command_queue`.
#[cfg_attr(not(feature = "opencl"), expect(unused_variables))]
pub unsafe fn from_opencl_queue(device: &Device, queue: *mut c_void) -> crate::Result<Producer> {
    #[cfg(feature = "opencl")]
    // SAFETY: The caller's promise is the same.
    return unsafe { Producer::from_opencl_queue(device, queue) };
    #[cfg(not(feature = "opencl"))]
    Err(Backend::OpenCl.not_built())
}
