//! Handing a buffer back and forth.

use std::ffi::c_void;
use std::fmt;

use bytemuck::Pod;

use super::external::{Handover, Import};
use super::{Producer, Route};
use crate::device::gpu::Memory;
use crate::device::wgpu::Wgpu;
use crate::{Buffer, Error, Result};

/// A [`Buffer`] that your own kernels can borrow.
///
/// It is yours from [`acquire`](Self::acquire) to [`release`](Self::release), and the device's the
/// rest of the time. Each side sees what the other left, and neither may use it out of turn.
/// Dropping it releases it, and clones of its buffer stay usable.
pub struct SharedBuffer<T: Pod> {
    producer_side: ProducerSide<T>,
    buffer: Buffer<T>,
    producer: Producer,
    is_acquired: bool,
}

/// What the producer has of the buffer.
enum ProducerSide<T> {
    /// The buffer itself, which is on the producer's device.
    Same,
    Imported(Box<dyn Import>),
    Copy(Buffer<T>),
}

impl<T: Pod> SharedBuffer<T> {
    pub(super) fn new(producer: &Producer, len: usize) -> Result<Self> {
        let Producer { consumer, native, route } = producer;
        let (buffer, producer_side) = match route {
            Route::ThroughHost(_) => {
                (Buffer::zeroed(consumer, len)?, ProducerSide::Copy(Buffer::zeroed(native, len)?))
            }
            Route::Direct if producer.is_the_consumer() => {
                (Buffer::zeroed(consumer, len)?, ProducerSide::Same)
            }
            Route::Direct => {
                let (memory, export) = producer.exporter().export(Buffer::<T>::bytes_for(len))?;
                let import = producer.external().import(export)?;
                (Buffer::from_memory(consumer, memory, len), ProducerSide::Imported(import))
            }
        };
        Ok(Self { producer_side, buffer, producer: producer.clone(), is_acquired: false })
    }

    /// The buffer on the producer's [`Device`](crate::Device), for charts, scans and all else.
    pub fn buffer(&self) -> &Buffer<T> {
        &self.buffer
    }

    /// Calls `queue_kernels` between [`acquire`](Self::acquire) and [`release`](Self::release).
    pub fn lend<R>(&mut self, queue_kernels: impl FnOnce(*mut c_void) -> R) -> Result<R> {
        let result = queue_kernels(self.acquire()?);
        self.release().map(|()| result)
    }

    /// Waits for the device's work so far, and hands the buffer to your kernels.
    ///
    /// It gives a CUDA device pointer or a `cl_mem`, which is the same every time.
    pub fn acquire(&mut self) -> Result<*mut c_void> {
        if self.is_acquired {
            return Err(Error::OutOfTurn("acquired twice"));
        }
        let external = self.producer.external();
        let argument = match &self.producer_side {
            ProducerSide::Same => external.argument(memory_of(&self.buffer)),
            ProducerSide::Copy(copy) => {
                copy.write(0, &self.buffer.read()?)?;
                external.argument(memory_of(copy))
            }
            ProducerSide::Imported(import) => {
                self.hand_over(Handover::ToExternal)?;
                import.acquire()?
            }
        };
        self.producer.native.synchronize()?;
        self.is_acquired = true;
        Ok(argument)
    }

    /// Waits for your kernels, and hands the buffer back to the device.
    ///
    /// On CUDA it waits for every stream of the context, and on OpenCL for the producer's queue.
    pub fn release(&mut self) -> Result<()> {
        self.release_after(|producer| producer.external().finish())
    }

    /// The same if only windrule's own work on the producer's device has used it.
    #[cfg(feature = "cuda")]
    pub(crate) fn release_after_own_work(&mut self) -> Result<()> {
        self.release_after(|producer| producer.native.synchronize())
    }

    fn release_after(&mut self, wait: fn(&Producer) -> Result<()>) -> Result<()> {
        if !std::mem::take(&mut self.is_acquired) {
            return Err(Error::OutOfTurn("released without being acquired"));
        }
        wait(&self.producer)?;
        match &self.producer_side {
            ProducerSide::Same => Ok(()),
            ProducerSide::Copy(copy) => self.buffer.write(0, &copy.read()?),
            ProducerSide::Imported(import) => {
                import.release()?;
                self.producer.native.synchronize()?;
                self.hand_over(Handover::ToVulkan)
            }
        }
    }

    fn hand_over(&self, handover: Handover) -> Result<()> {
        self.producer.exporter().hand_over(memory_of(&self.buffer), handover)
    }
}

impl Producer {
    fn exporter(&self) -> &Wgpu {
        self.consumer.wgpu().expect("only wgpu devices have a UUID to match")
    }
}

fn memory_of<T>(buffer: &Buffer<T>) -> &Memory {
    buffer.on_gpu().expect("the buffer is on a GPU").1
}

impl<T: Pod> Drop for SharedBuffer<T> {
    fn drop(&mut self) {
        if self.is_acquired {
            // A device that fails here fails again on its next job.
            self.release().ok();
        }
    }
}

impl<T: Pod> fmt::Debug for SharedBuffer<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Shared{:?} with {}", self.buffer, self.producer.info().backend)
    }
}
