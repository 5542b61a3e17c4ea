//! Tensors in a caller's CUDA memory, and their way to wgpu.

use std::ffi::c_void;

use super::storage::Storage;
use super::{Dtype, Layout, Tensor, TensorError};
use crate::interop::{Producer, Route, SharedBuffer};
use crate::{Backend, Device, Error, Result};

/// Every CUDA allocation begins at a multiple of this, and kernels count on it.
const ALLOCATION_ALIGNMENT: usize = 256;

impl Tensor {
    /// Views your own CUDA memory in place. `pointer` is to the element whose indices are all zero.
    /// `strides` count elements, and are those of row-major order by default.
    ///
    /// `device` is of the CUDA back end, on the GPU that has the memory. Put its work after yours
    /// with [`Device::wait_for_cuda_stream`], and yours after its with
    /// [`Device::make_cuda_stream_wait`].
    ///
    /// # Safety
    /// The elements must lie in one allocation of the GPU's primary context, which stays valid
    /// until `owner` is dropped. That is once the last view has gone and the device is done with it.
    pub unsafe fn from_cuda(
        device: &Device,
        pointer: *mut c_void,
        dtype: Dtype,
        shape: &[usize],
        strides: Option<&[isize]>,
        owner: impl Send + Sync + 'static,
    ) -> Result<Self> {
        let (cuda, mut layout) = (device.cuda()?, Layout::new(shape, strides, dtype)?);
        if layout.len() == 0 {
            return Self::zeroed(device, dtype, shape);
        }
        TensorError::check_pointer(pointer, dtype)?;
        let lowest = pointer.addr().wrapping_sub(layout.first * dtype.bytes());
        let end = lowest.wrapping_add(layout.extent().end * dtype.bytes());
        if lowest >= end || !(cuda.holds(lowest)? && cuda.holds(end - 1)?) {
            let reason = "the elements are not in CUDA memory of this device";
            return Err(TensorError::UnsuitableMemory(reason).into());
        }
        let start = lowest / ALLOCATION_ALIGNMENT * ALLOCATION_ALIGNMENT;
        layout.first = (pointer.addr() - start) / dtype.bytes();
        // SAFETY: The caller answers for the elements. Rounding stays within their allocation's
        // aligned blocks, and kernels write nothing but elements.
        let memory = unsafe { cuda.adopt(start..end.next_multiple_of(4), Box::new(owner)) };
        let (device, storage) = (device.clone(), Storage::Gpu(memory));
        Ok(Self { device, storage, dtype, layout, is_read_only: false })
    }
}

/// Memory that a CUDA device and a wgpu device share, through which tensors go to the second.
/// Sharing takes milliseconds, so it is kept.
#[derive(Default)]
pub struct Bridge(Option<(Device, SharedBuffer<u64>)>);

impl Bridge {
    pub(super) fn copy(&mut self, tensor: &Tensor, device: &Device) -> Result<Tensor> {
        let (source, len) = (tensor.device(), tensor.byte_len().div_ceil(size_of::<u64>()));
        let suits = |(from, shared): &(Device, SharedBuffer<u64>)| {
            let buffer = shared.buffer();
            from.is_same(source) && buffer.device().is_same(device) && buffer.len() >= len
        };
        let (_, shared) = match self.0.take().filter(suits) {
            Some(kept) => self.0.insert(kept),
            None => self.0.insert((source.clone(), share(source, device, len)?)),
        };
        let (dtype, shape, pointer) = (tensor.dtype, tensor.shape(), shared.acquire()?);
        // SAFETY: The memory is long enough, and is this device's until it is released below.
        let memory =
            unsafe { source.cuda()?.adopt(pointer.addr()..pointer.addr() + 8 * len, Box::new(())) };
        let (storage, layout) = (Storage::Gpu(memory), Layout::packed(shape));
        let copied = tensor.copy_to(&Tensor { storage, layout, ..tensor.clone() });
        shared.release_after_own_work()?;
        copied?;
        Tensor::over(shared.buffer(), dtype, Layout::packed(shape)).converted(dtype)
    }
}

fn share(source: &Device, device: &Device, len: usize) -> Result<SharedBuffer<u64>> {
    let is_possible = source.info().backend == Backend::Cuda && device.as_wgpu().is_some();
    let producer = is_possible.then(|| Producer::connect(device, source.clone()));
    let producer = producer.filter(|producer| *producer.route() == Route::Direct);
    producer.ok_or(Error::WrongDevice("tensor"))?.share(len.next_multiple_of(1 << 16))
}
