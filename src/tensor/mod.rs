//! Arrays of any element type, shape and strides, such as other libraries hand over.
//!
//! A [`Tensor`] is a view: of a [`Buffer`], of your own host memory, or of your own CUDA memory.
//! It can be resized, summed, [drawn on](crate::canvas), and plotted as a chart's column.
//!
//! ```
//! use windrule::Device;
//! use windrule::tensor::{ImageLayout, Tensor};
//!
//! let planes = Tensor::from_slice(&Device::auto()?, &[0_u8, 90, 240, 9, 9, 9], &[2, 1, 3])?;
//! let small = planes.resized(2, 1, ImageLayout::Chw)?;
//! assert_eq!(small.shape(), [2, 1, 2]);
//! assert_eq!(small.select(0, 0)?.read::<u8>()?, [30, 190]);
//! # Ok::<(), windrule::Error>(())
//! ```
//!
//! WGSL has no 64-bit floats. So wgpu copies and plots them, and refuses anything else.

mod copy;
#[cfg(feature = "cuda")]
mod cuda;
mod dtype;
mod error;
mod layout;
mod resize;
mod storage;
mod sum;
mod transfer;
mod view;

use std::ffi::c_void;
use std::fmt;

use bytemuck::{Pod, cast_slice};

use self::storage::Storage;
use crate::bitmap::{Bitmap, Depth};
use crate::{Buffer, Device, Error, Result};

pub use half::{bf16, f16};

pub use dtype::{Dtype, Element};
pub use error::TensorError;
pub(crate) use layout::Layout;
pub use resize::ImageLayout;
#[cfg(feature = "chart")]
pub(crate) use transfer::Bridge;

/// A strided view of elements on a [`Device`]. Clones and views share the memory.
///
/// On a GPU an operation returns once it is queued. Later work on the device sees the result.
#[derive(Clone)]
pub struct Tensor {
    device: Device,
    storage: Storage,
    dtype: Dtype,
    layout: Layout,
    is_read_only: bool,
}

impl Tensor {
    /// A tensor whose elements are all zero.
    pub fn zeroed(device: &Device, dtype: Dtype, shape: &[usize]) -> Result<Self> {
        Self::allocate(device, dtype, shape, true)
    }

    /// A tensor for something that writes all of it.
    pub(crate) fn uninit(device: &Device, dtype: Dtype, shape: &[usize]) -> Result<Self> {
        Self::allocate(device, dtype, shape, false)
    }

    fn allocate(device: &Device, dtype: Dtype, shape: &[usize], is_zeroed: bool) -> Result<Self> {
        let layout = Layout::new(shape, None, dtype)?;
        // Of the widest element, which aligns the host's memory for all.
        let len = (layout.len() * dtype.bytes()).div_ceil(size_of::<u64>());
        let allocate = if is_zeroed { Buffer::<u64>::zeroed } else { Buffer::uninit };
        Ok(Self::over(&allocate(device, len)?, dtype, layout))
    }

    /// A copy of `values`, which are in row-major order.
    pub fn from_slice<T: Element>(device: &Device, values: &[T], shape: &[usize]) -> Result<Self> {
        let (layout, found) = (Layout::new(shape, None, T::DTYPE)?, values.len() * T::LANES);
        if found != layout.len() {
            return Err(Error::LengthMismatch { what: "the slice", expected: layout.len(), found });
        }
        Self::from_bytes(device, cast_slice(values), T::DTYPE, shape)
    }

    /// Views your own host memory, on the CPU back end. `pointer` is to the element whose indices
    /// are all zero. `strides` count elements, and are those of row-major order by default.
    ///
    /// # Safety
    /// All bytes from the lowest element to the highest must stay valid until `owner` is dropped,
    /// which is when the last view goes. They must be writable unless you make the tensor
    /// [read-only](Self::read_only). Nothing else may write an element while an operation reads
    /// it, nor use one while an operation writes it.
    pub unsafe fn from_host(
        pointer: *mut c_void,
        dtype: Dtype,
        shape: &[usize],
        strides: Option<&[isize]>,
        owner: impl Send + Sync + 'static,
    ) -> Result<Self> {
        let (device, layout) = (Device::cpu(), Layout::new(shape, strides, dtype)?);
        if layout.len() == 0 {
            return Self::zeroed(&device, dtype, shape);
        }
        TensorError::check_pointer(pointer, dtype)?;
        let start = pointer.cast::<u8>().wrapping_sub(layout.first * dtype.bytes());
        let bytes = std::ptr::slice_from_raw_parts_mut(start, layout.extent().end * dtype.bytes());
        // SAFETY: The caller answers for these bytes.
        let storage = unsafe { Storage::borrowing(bytes, Box::new(owner)) };
        Ok(Self { device, storage, dtype, layout, is_read_only: false })
    }

    /// A view of a buffer's bytes. `layout` must lie within them.
    pub(crate) fn over(
        buffer: &Buffer<impl Pod + Send + Sync>,
        dtype: Dtype,
        layout: Layout,
    ) -> Self {
        let (device, storage) = (buffer.device().clone(), Storage::of(buffer));
        Self { device, storage, dtype, layout, is_read_only: false }
    }

    /// The same view, which nothing will draw on.
    #[must_use]
    pub fn read_only(self) -> Self {
        Self { is_read_only: true, ..self }
    }

    /// Whether it was made [read-only](Self::read_only).
    pub fn is_read_only(&self) -> bool {
        self.is_read_only
    }

    /// The device that holds it.
    pub fn device(&self) -> &Device {
        &self.device
    }

    /// Whether that is the CPU back end.
    pub fn is_on_host(&self) -> bool {
        self.device.gpu().is_none()
    }

    /// The type of its elements.
    pub fn dtype(&self) -> Dtype {
        self.dtype
    }

    /// The length of each axis.
    pub fn shape(&self) -> &[usize] {
        &self.layout.shape
    }

    /// The elements from one index to the next, along each axis.
    pub fn strides(&self) -> &[isize] {
        &self.layout.strides
    }

    /// The number of elements.
    pub fn len(&self) -> usize {
        self.layout.len()
    }

    /// Whether it has no elements.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Whether the elements lie in row-major order, with no gaps.
    pub fn is_packed(&self) -> bool {
        self.layout.is_packed()
    }

    /// The host or CUDA address of the element whose indices are all zero, which is valid while a
    /// view lives. `None` on wgpu and OpenCL.
    pub fn as_ptr(&self) -> Option<*mut c_void> {
        let start = match self.memory() {
            None => self.storage.host_address(),
            Some(memory) => self.device.cuda_address(memory)?,
        };
        Some(start.wrapping_byte_add(self.layout.first * self.dtype.bytes()))
    }

    pub(crate) fn layout(&self) -> &Layout {
        &self.layout
    }

    /// Passes if the device can do arithmetic on all of `dtypes`.
    pub(crate) fn check_arithmetic(&self, dtypes: &[Dtype]) -> Result<()> {
        let backend = self.device.info().backend;
        if backend == crate::Backend::Wgpu && dtypes.contains(&Dtype::F64) {
            return Err(Error::Unsupported { feature: "arithmetic on 64-bit floats", backend });
        }
        Ok(())
    }
}

/// Its shape is `[len]`, or `[len, N]` for a buffer of arrays.
impl<T: Element> From<&Buffer<T>> for Tensor {
    fn from(buffer: &Buffer<T>) -> Self {
        let shape = [buffer.len(), T::LANES];
        Self::over(buffer, T::DTYPE, Layout::packed(&shape[..if T::IS_ARRAY { 2 } else { 1 }]))
    }
}

/// Its shape is `[height, width, channels]`.
impl From<&Bitmap> for Tensor {
    fn from(bitmap: &Bitmap) -> Self {
        let dtype = match bitmap.format().depth() {
            Depth::U8 => Dtype::U8,
            Depth::U16 => Dtype::U16,
            Depth::F16 => Dtype::F16,
            Depth::F32 => Dtype::F32,
        };
        let channels = bitmap.format().channels().count();
        let shape = [bitmap.height() as usize, bitmap.width() as usize, channels];
        Self::over(bitmap.words(), dtype, Layout::packed(&shape))
    }
}

impl fmt::Debug for Tensor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Tensor({:?} of {} on {})", self.shape(), self.dtype, self.device.info().backend)
    }
}
