//! Tensors to and from the host, other devices, buffers and bitmaps.

use bytemuck::{Pod, cast_slice_mut};

use super::{Dtype, Element, Layout, Tensor, TensorError};
use crate::bitmap::{Bitmap, Channels, Depth, Format};
use crate::device::gpu::block_on;
use crate::device::host_zeros;
use crate::{Buffer, Device, Error, Result};

#[cfg(feature = "cuda")]
pub use super::cuda::Bridge;

/// Without CUDA, no tensor goes from one GPU device to another.
#[cfg(not(feature = "cuda"))]
#[derive(Default)]
pub struct Bridge {}

#[cfg(not(feature = "cuda"))]
impl Bridge {
    fn copy(&mut self, _: &Tensor, _: &Device) -> Result<Tensor> {
        Err(Error::WrongDevice("tensor"))
    }
}

impl Tensor {
    /// Waits for earlier work and copies the elements to the host, in row-major order.
    /// `T` must be their type, or an array of it.
    pub fn read<T: Element>(&self) -> Result<Vec<T>> {
        block_on(self.read_async())
    }

    /// The awaited form of [`read`](Self::read).
    pub async fn read_async<T: Element>(&self) -> Result<Vec<T>> {
        let mut values = host_zeros("a download", self.len_as::<T>()?)?;
        self.read_bytes(cast_slice_mut(&mut values)).await.map(|()| values)
    }

    /// [`read`](Self::read) for elements of any type.
    pub fn read_f64(&self) -> Result<Vec<f64>> {
        let on_host = self.to_device(&Device::cpu())?;
        let mut values = host_zeros("a download", self.len())?;
        if !self.is_empty() {
            on_host.copy_on_host(cast_slice_mut(&mut values), Dtype::F64);
        }
        Ok(values)
    }

    /// `bytes` are as many as the elements have.
    pub(crate) async fn read_bytes(&self, bytes: &mut [u8]) -> Result<()> {
        if self.is_empty() {
            return Ok(());
        }
        let Some(gpu) = self.device.gpu() else {
            self.copy_on_host(bytes, self.dtype);
            return Ok(());
        };
        let start = |tensor: &Self| (tensor.layout.first * tensor.dtype.bytes()) as u64;
        let is_in_words = self.layout.is_packed() && start(self).is_multiple_of(4);
        let packed = if is_in_words { self.clone() } else { self.converted(self.dtype)? };
        gpu.read(packed.memory().expect("it is on a GPU"), start(&packed), bytes).await
    }

    /// The elements on `device`: this view if they are there already, and else a copy.
    ///
    /// From CUDA to wgpu they are copied within the GPU, where the two can share
    /// memory. Nothing else goes from one GPU device to another, as that would
    /// be through the host.
    pub fn to_device(&self, device: &Device) -> Result<Self> {
        self.to_device_over(&mut Bridge::default(), device)
    }

    pub(crate) fn to_device_over(&self, bridge: &mut Bridge, device: &Device) -> Result<Self> {
        match (self.device.gpu(), device.gpu()) {
            _ if self.device.is_same(device) => Ok(self.clone()),
            (None, None) => Ok(Self { device: device.clone(), ..self.clone() }),
            _ if self.is_empty() => Self::zeroed(device, self.dtype, self.shape()),
            (None, Some(_)) => {
                let (packed, size) = (self.packed()?, self.dtype.bytes());
                let bytes = &packed.host_bytes()[packed.layout.first * size..];
                Self::from_bytes(device, &bytes[..self.len() * size], self.dtype, self.shape())
            }
            (Some(_), None) => {
                let mut words = host_zeros::<u64>("a download", self.byte_len().div_ceil(8))?;
                block_on(self.read_bytes(&mut cast_slice_mut(&mut words)[..self.byte_len()]))?;
                let buffer = Buffer::from_host(device, words);
                Ok(Self::over(&buffer, self.dtype, Layout::packed(self.shape())))
            }
            (Some(_), Some(_)) => bridge.copy(self, device),
        }
    }

    pub(super) fn from_bytes(
        device: &Device,
        bytes: &[u8],
        dtype: Dtype,
        shape: &[usize],
    ) -> Result<Self> {
        let tensor = Self::uninit(device, dtype, shape)?;
        match device.gpu().zip(tensor.memory()) {
            Some((gpu, memory)) => gpu.write(memory, 0, bytes)?,
            None => tensor.host_bytes_mut()[..bytes.len()].copy_from_slice(bytes),
        }
        Ok(tensor)
    }

    /// A copy on the same device, in row-major order. `T` must be the elements' type, or an array
    /// of it.
    pub fn to_buffer<T: Element>(&self) -> Result<Buffer<T>> {
        let buffer = Buffer::uninit(&self.device, self.len_as::<T>()?)?;
        self.copy_to_buffer(&buffer, self.dtype).map(|()| buffer)
    }

    /// A copy on the same device, with straight alpha. The shape must be `[height, width]`, or
    /// `[height, width, channels]` with 1 to 4 channels, and the type one that a bitmap has.
    pub fn to_bitmap(&self) -> Result<Bitmap> {
        use Channels::*;
        let (height, width, channels) = match *self.shape() {
            [height, width] => (height, width, Gray),
            [height, width, count @ 1..=4] => {
                (height, width, [Gray, GrayAlpha, Rgb, Rgba][count - 1])
            }
            _ => return Err(TensorError::wrong_shape("[height, width, 1 to 4]", self.shape())),
        };
        let depth = match self.dtype {
            Dtype::U8 => Depth::U8,
            Dtype::U16 => Depth::U16,
            Dtype::F16 => Depth::F16,
            Dtype::F32 => Depth::F32,
            found => {
                let needed = "uint8, uint16, float16 or float32";
                return Err(TensorError::WrongDtype { needed, found }.into());
            }
        };
        let [width, height] = [width, height].map(|side| side.try_into().unwrap_or(u32::MAX));
        let bitmap = Bitmap::new(&self.device, width, height, Format::new(channels, depth))?;
        self.copy_to_buffer(bitmap.words(), self.dtype).map(|()| bitmap)
    }

    /// `buffer` is new, and long enough.
    pub(super) fn copy_to_buffer(
        &self,
        buffer: &Buffer<impl Pod + Send + Sync>,
        dtype: Dtype,
    ) -> Result<()> {
        self.copy_to(&Self::over(buffer, dtype, Layout::packed(self.shape())))
    }

    pub(super) fn byte_len(&self) -> usize {
        self.len() * self.dtype.bytes()
    }

    /// How many `T`s the elements are.
    fn len_as<T: Element>(&self) -> Result<usize> {
        if T::DTYPE != self.dtype && (T::DTYPE, self.dtype) != (Dtype::U8, Dtype::Bool) {
            let (needed, found) = (T::DTYPE.name(), self.dtype);
            return Err(Error::from(TensorError::WrongDtype { needed, found }));
        }
        let len = self.len().checked_div(T::LANES).filter(|len| len * T::LANES == self.len());
        let needed = || format!("of a multiple of {} elements", T::LANES);
        len.ok_or_else(|| TensorError::wrong_shape(needed(), self.shape()))
    }
}
