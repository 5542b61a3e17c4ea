//! Strided views of buffers and of the caller's CUDA memory.

use std::ffi::c_void;
use std::mem::MaybeUninit;

use parking_lot::RwLock;

use super::args::{array, check_bytes, known, output, required};
use super::buffer::{WrBuffer, WrType, with_type};
use super::column::WrColumn;
use super::device::{WrDevice, device_of};
use super::handle::{Mut, create, free, handle, read};
use super::scene::WrScene;
use super::status::{Result, WrStatus, call};
use crate::canvas::{Canvas, Compositor};
use crate::tensor::{Dtype, ImageLayout, Tensor};

/// A view of elements with any shape and strides, in a buffer or in your own CUDA memory.
pub struct WrTensor(RwLock<Tensor>);
handle!(WrTensor(Tensor), "tensor");

/// Draws onto tensors, and keeps its memory from call to call.
pub struct WrCompositor(RwLock<Compositor>);
handle!(WrCompositor(Compositor), "compositor");

/// Which of a tensor's last three axes is the channels'. A tensor of two axes is one channel.
#[derive(Clone, Copy, bytemuck::CheckedBitPattern)]
#[repr(u32)]
pub enum WrImageLayout {
    Hwc = 0,
    Chw = 1,
}

fn image_layout(layout: MaybeUninit<WrImageLayout>) -> Result<ImageLayout> {
    Ok(match known(layout)? {
        WrImageLayout::Hwc => ImageLayout::Hwc,
        WrImageLayout::Chw => ImageLayout::Chw,
    })
}

fn dtype_of(element: WrType) -> Result<Dtype> {
    fn of_scalar<T: crate::tensor::Element>() -> Option<Dtype> {
        (!T::IS_ARRAY).then_some(T::DTYPE)
    }
    with_type!(element, T => of_scalar::<T>())
        .ok_or_else(|| WrStatus::BadArgument.because(format!("a tensor cannot be of {element}")))
}

/// `crate::Device`'s calls for CUDA, or their refusal in a build without it.
macro_rules! with_cuda {
    ($call:expr) => {
        cfg_select! {
            feature = "cuda" => Ok($call?),
            _ => Err(crate::Backend::Cuda.not_built().into()),
        }
    };
}

/// Opens the CUDA back end in the primary context of the GPU that `cudaSetDevice` calls `ordinal`.
#[unsafe(no_mangle)]
#[cfg_attr(not(feature = "cuda"), allow(unused_variables))]
pub extern "C" fn wr_device_open_cuda(
    ordinal: usize,
    out: Option<&mut MaybeUninit<*mut WrDevice>>,
) -> WrStatus {
    create(out, || with_cuda!(crate::Device::open_cuda(ordinal).map(Into::into)))
}

/// Has a CUDA device's later work wait for what is queued on your `cudaStream_t` now. Neither the
/// host nor any other stream waits.
#[unsafe(no_mangle)]
#[cfg_attr(not(feature = "cuda"), allow(unused_variables))]
pub unsafe extern "C" fn wr_device_wait_for_cuda_stream(
    device: Option<&WrDevice>,
    stream: *mut c_void,
) -> WrStatus {
    // SAFETY: The caller lends a stream.
    call(|| with_cuda!(unsafe { device_of(device)?.wait_for_cuda_stream(stream) }))
}

/// Has later work on your `cudaStream_t` wait for what a CUDA device has been given so far.
#[unsafe(no_mangle)]
#[cfg_attr(not(feature = "cuda"), allow(unused_variables))]
pub unsafe extern "C" fn wr_device_make_cuda_stream_wait(
    device: Option<&WrDevice>,
    stream: *mut c_void,
) -> WrStatus {
    // SAFETY: The caller lends a stream.
    call(|| with_cuda!(unsafe { device_of(device)?.make_cuda_stream_wait(stream) }))
}

/// Views your own memory in place, on a CUDA device. `pointer` is to the element whose indices are
/// all zero. `strides` count elements, and are null for row-major order. Booleans are `WR_TYPE_U8`.
/// The memory must stay until the tensor, and every column, plot and figure made of it, is freed.
#[unsafe(no_mangle)]
#[cfg_attr(not(feature = "cuda"), allow(unused_variables))]
pub unsafe extern "C" fn wr_tensor_from_cuda(
    device: Option<&WrDevice>,
    pointer: *mut c_void,
    element: MaybeUninit<WrType>,
    shape: *const usize,
    strides: *const isize,
    rank: usize,
    out: Option<&mut MaybeUninit<*mut WrTensor>>,
) -> WrStatus {
    // SAFETY: The caller lends `rank` lengths, as many strides or none, and the elements.
    create(out, || unsafe {
        let (device, dtype) = (device_of(device)?, dtype_of(known(element)?)?);
        let shape = array(shape, rank, "shape")?;
        let strides = (!strides.is_null()).then(|| array(strides, rank, "strides")).transpose()?;
        with_cuda!(Tensor::from_cuda(&device, pointer, dtype, shape, strides, ()))
    })
}

/// Views all the numbers of a buffer, in row-major order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wr_tensor_from_buffer(
    buffer: Option<&WrBuffer>,
    shape: *const usize,
    rank: usize,
    out: Option<&mut MaybeUninit<*mut WrTensor>>,
) -> WrStatus {
    create(out, || {
        let buffer = read(buffer)?;
        let all = with_type!(buffer.element, T => Tensor::from(buffer.of::<T>()?));
        // SAFETY: The caller lends `rank` lengths.
        Ok(all.reshaped(unsafe { array(shape, rank, "shape") }?)?)
    })
}

/// The CUDA address of the element whose indices are all zero, and the `rank` strides in elements.
/// The address is valid until the tensor is freed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wr_tensor_cuda_pointer(
    tensor: Option<&WrTensor>,
    pointer: Option<&mut MaybeUninit<*mut c_void>>,
    strides: *mut isize,
    rank: usize,
) -> WrStatus {
    call(|| {
        let (tensor, pointer) = (read(tensor)?, required(pointer, "place for the result")?);
        let address = tensor.as_ptr().filter(|_| !tensor.is_on_host());
        pointer.write(
            address.ok_or_else(|| WrStatus::BadArgument.because("the tensor is not on CUDA"))?,
        );
        let expected = tensor.strides().len();
        if rank != expected {
            return Err(crate::Error::LengthMismatch {
                what: "the list of strides",
                expected,
                found: rank,
            }
            .into());
        }
        // SAFETY: The caller lends room for `rank` strides.
        unsafe { output(strides, rank) }?.copy_from_slice(tensor.strides());
        Ok(())
    })
}

/// Waits for earlier work, and fills `data` with all the elements in row-major order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wr_tensor_read(
    tensor: Option<&WrTensor>,
    data: *mut c_void,
    bytes: usize,
) -> WrStatus {
    call(|| {
        let tensor = read(tensor)?;
        check_bytes(bytes, tensor.len() * tensor.dtype().bytes())?;
        // SAFETY: The caller lends `bytes` at `data`.
        Ok(crate::device::gpu::block_on(tensor.read_bytes(unsafe { output(data.cast(), bytes) }?))?)
    })
}

/// A new tensor with each image at another size. Each element is the exact average of the area that
/// it covers. Any axes before the last three are a batch's.
#[unsafe(no_mangle)]
pub extern "C" fn wr_tensor_resize(
    tensor: Option<&WrTensor>,
    width: u32,
    height: u32,
    layout: MaybeUninit<WrImageLayout>,
    out: Option<&mut MaybeUninit<*mut WrTensor>>,
) -> WrStatus {
    create(out, || Ok(read(tensor)?.resized(width, height, image_layout(layout)?)?))
}

#[unsafe(no_mangle)]
pub extern "C" fn wr_tensor_free(tensor: Option<Box<WrTensor>>) {
    free(tensor);
}

/// All of a tensor's elements in row-major order. They are read anew for every frame.
#[unsafe(no_mangle)]
pub extern "C" fn wr_column_from_tensor(
    tensor: Option<&WrTensor>,
    out: Option<&mut MaybeUninit<*mut WrColumn>>,
) -> WrStatus {
    create(out, || Ok((&*read(tensor)?).into()))
}

#[unsafe(no_mangle)]
pub extern "C" fn wr_compositor_new(
    device: Option<&WrDevice>,
    out: Option<&mut MaybeUninit<*mut WrCompositor>>,
) -> WrStatus {
    create(out, || Ok(Compositor::new(&device_of(device)?)))
}

/// Lays a scene over an image of 1 to 4 channels, in place. A pixel that nothing covers keeps its
/// bytes. White is 1 for floats, the greatest integer of 8 or 16 bits, and 255 for wider ones.
#[unsafe(no_mangle)]
pub extern "C" fn wr_compositor_draw(
    compositor: Mut<'_, WrCompositor>,
    scene: Option<&WrScene>,
    image: Mut<'_, WrTensor>,
    layout: MaybeUninit<WrImageLayout>,
) -> WrStatus {
    call(|| {
        let canvas = Canvas::new(&*read(image)?, image_layout(layout)?)?;
        Ok(super::handle::write(compositor)?.draw(&*read(scene)?, &canvas)?)
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn wr_compositor_free(compositor: Option<Box<WrCompositor>>) {
    free(compositor);
}
