//! Arrays on a device.

use std::any::Any;
use std::ffi::c_void;
use std::fmt;
use std::mem::MaybeUninit;

use bytemuck::{CheckedBitPattern, Pod};

use parking_lot::RwLock;

use super::args::{array, check_bytes, count_of, elements, known, output, required};
use super::device::{WrDevice, device_of};
use super::handle::{Mut, create, free, handle, read, write};
use super::sharing::AnySharedBuffer;
use super::status::{Failure, Result, WrStatus, call};
use crate::Buffer;
use crate::device::{check_range, host_zeros};

/// An array on a device, whose elements are of one `WrType`.
pub struct WrBuffer(RwLock<AnyBuffer>);
handle!(WrBuffer(AnyBuffer), "buffer");

/// The type of a buffer's elements.
#[derive(Clone, Copy, Debug, CheckedBitPattern)]
#[repr(u32)]
pub enum WrType {
    U8 = 0,
    I16 = 1,
    U16 = 2,
    I32 = 3,
    U32 = 4,
    /// IEEE binary16.
    F16 = 5,
    F32 = 6,
    /// Two floats, such as texture coordinates.
    F32x2 = 7,
    /// Four floats, such as a point's x, y, z and selection weight.
    F32x4 = 8,
    /// Four bytes, such as a colour.
    U8x4 = 9,
    I8 = 10,
    I64 = 11,
    U64 = 12,
    /// The upper half of a float.
    Bf16 = 13,
    F64 = 14,
}

pub trait Element: Pod + Send + Sync {
    const TYPE: WrType;
}

/// Ties each type to its variant, and defines `with_type!`, which evaluates a body with a name for
/// the type of a variant. `$d` is a dollar sign.
macro_rules! types {
    ($d:tt $($variant:ident: $type:ty),+) => {
        $(impl Element for $type {
            const TYPE: WrType = WrType::$variant;
        })+

        macro_rules! with_type {
            ($d variant:expr, $d name:ident => $d body:expr) => {
                match $d variant {
                    $($crate::capi::buffer::WrType::$variant => {
                        type $d name = $type;
                        $d body
                    })+
                }
            };
        }
        pub(super) use with_type;
    };
}

types!($ U8: u8, I16: i16, U16: u16, I32: i32, U32: u32, F16: ::half::f16, F32: f32,
    F32x2: [f32; 2], F32x4: [f32; 4], U8x4: [u8; 4], I8: i8, I64: i64, U64: u64, Bf16: ::half::bf16,
    F64: f64);

impl fmt::Display for WrType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "WR_TYPE_{}", format!("{self:?}").to_uppercase())
    }
}

/// A `Buffer<T>` whose `T` is known only at run time.
pub struct AnyBuffer {
    pub element: WrType,
    len: usize,
    buffer: Box<dyn Any + Send + Sync>,
    /// How the caller's kernels borrow it, if they can.
    pub loan: Option<Box<dyn AnySharedBuffer>>,
    pub is_lent: bool,
}

impl AnyBuffer {
    pub fn of<T: Element>(&self) -> Result<&Buffer<T>> {
        if self.is_lent {
            return Err(WrStatus::Busy.because("the buffer has been acquired and not released"));
        }
        self.buffer.downcast_ref().ok_or_else(|| self.wrong_type(T::TYPE))
    }

    pub fn wrong_type(&self, needed: impl fmt::Display) -> Failure {
        let reason = format!("the buffer holds {} where {needed} is needed", self.element);
        WrStatus::BadArgument.because(reason)
    }
}

impl<T: Element> From<Buffer<T>> for AnyBuffer {
    fn from(buffer: Buffer<T>) -> Self {
        let (element, len) = (T::TYPE, buffer.len());
        Self { element, len, buffer: Box::new(buffer), loan: None, is_lent: false }
    }
}

/// Allocates `length` elements whose bytes are all zero.
#[unsafe(no_mangle)]
pub extern "C" fn wr_buffer_new(
    device: Option<&WrDevice>,
    element: MaybeUninit<WrType>,
    length: usize,
    out: Option<&mut MaybeUninit<*mut WrBuffer>>,
) -> WrStatus {
    create(out, || {
        let device = device_of(device)?;
        with_type!(known(element)?, T => Ok(Buffer::<T>::zeroed(&device, length)?.into()))
    })
}

/// The number of elements.
#[unsafe(no_mangle)]
pub extern "C" fn wr_buffer_length(
    buffer: Option<&WrBuffer>,
    out: Option<&mut MaybeUninit<usize>>,
) -> WrStatus {
    call(|| {
        required(out, "length")?.write(read(buffer)?.len);
        Ok(())
    })
}

/// Overwrites the elements from `offset` on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wr_buffer_write(
    buffer: Mut<'_, WrBuffer>,
    offset: usize,
    data: *const c_void,
    bytes: usize,
) -> WrStatus {
    call(|| {
        let buffer = read(buffer)?;
        with_type!(buffer.element, T => {
            // SAFETY: The caller lends `bytes` at `data`.
            let values = unsafe { elements::<T>(data, bytes) }?;
            Ok(buffer.of()?.write(offset, values)?)
        })
    })
}

/// Waits for earlier work, and fills `data` with the elements from `offset` on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wr_buffer_read(
    buffer: Option<&WrBuffer>,
    offset: usize,
    data: *mut c_void,
    bytes: usize,
) -> WrStatus {
    call(|| {
        let buffer = read(buffer)?;
        with_type!(buffer.element, T => {
            let (buffer, count) = (buffer.of::<T>()?, count_of::<T>(bytes)?);
            check_range(offset, count, buffer.len())?;
            // SAFETY: The caller lends room for `bytes` at `data`.
            Ok(buffer.read_into(offset, unsafe { output(data.cast(), count) }?)?)
        })
    })
}

/// Uploads `height` rows of `width` elements, and leaves the gaps between them alone. Row y is read
/// from element `y * data_pitch` of `data`, and written at `offset + y * pitch`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wr_buffer_write_rows(
    buffer: Mut<'_, WrBuffer>,
    offset: usize,
    pitch: usize,
    data: *const c_void,
    bytes: usize,
    data_pitch: usize,
    width: usize,
    height: usize,
) -> WrStatus {
    call(|| {
        let buffer = read(buffer)?;
        with_type!(buffer.element, T => {
            // SAFETY: The caller lends `bytes` at `data`.
            let values = unsafe { elements::<T>(data, bytes) }?;
            Ok(buffer.of()?.write_rows(offset, pitch, values, data_pitch, [width, height])?)
        })
    })
}

/// Overwrites elements of a `WR_TYPE_U32` buffer. If an index is past 32 bits, nothing is written.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wr_buffer_write_indices(
    buffer: Mut<'_, WrBuffer>,
    offset: usize,
    indices: *const u64,
    count: usize,
) -> WrStatus {
    call(|| {
        // SAFETY: The caller lends `count` indices.
        let indices = unsafe { array(indices, count, "indices") }?;
        Ok(read(buffer)?.of::<u32>()?.write_indices(offset, indices)?)
    })
}

/// Waits for earlier work, and reads elements of a `WR_TYPE_U32` buffer as 64-bit indices.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wr_buffer_read_indices(
    buffer: Option<&WrBuffer>,
    offset: usize,
    indices: *mut u64,
    count: usize,
) -> WrStatus {
    call(|| {
        let buffer = read(buffer)?;
        let buffer = buffer.of::<u32>()?;
        check_range(offset, count, buffer.len())?;
        let mut narrow = host_zeros("a download", count)?;
        buffer.read_into(offset, &mut narrow)?;
        // SAFETY: The caller lends room for `count` indices.
        let indices = unsafe { output(indices, count) }?;
        indices.iter_mut().zip(narrow).for_each(|(wide, index)| *wide = index.into());
        Ok(())
    })
}

/// Sets every element to the one at `value`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wr_buffer_fill(
    buffer: Mut<'_, WrBuffer>,
    value: *const c_void,
    bytes: usize,
) -> WrStatus {
    call(|| {
        let buffer = read(buffer)?;
        with_type!(buffer.element, T => {
            check_bytes(bytes, size_of::<T>())?;
            // SAFETY: The caller lends `bytes` at `value`.
            Ok(buffer.of()?.fill(unsafe { elements::<T>(value, bytes) }?[0])?)
        })
    })
}

/// Copies `count` elements between buffers of one type and device. The ranges may overlap.
#[unsafe(no_mangle)]
pub extern "C" fn wr_buffer_copy(
    buffer: Mut<'_, WrBuffer>,
    offset: usize,
    source: Option<&WrBuffer>,
    source_offset: usize,
    count: usize,
) -> WrStatus {
    call(|| {
        let (buffer, source) = (read(buffer)?, read(source)?);
        with_type!(buffer.element, T => {
            let source = source.of::<T>()?;
            check_range(source_offset, count, source.len())?;
            Ok(buffer.of()?.copy_from(offset, source, source_offset..source_offset + count)?)
        })
    })
}

/// Changes the length, keeping the elements that remain. New ones are zero. A new length means new
/// memory, which a mesh or chart that had the old does not see.
#[unsafe(no_mangle)]
pub extern "C" fn wr_buffer_resize(buffer: Mut<'_, WrBuffer>, length: usize) -> WrStatus {
    call(|| {
        let mut buffer = write(buffer)?;
        if buffer.loan.is_some() {
            return Err(WrStatus::BadArgument.because("a shared buffer cannot be resized"));
        }
        with_type!(buffer.element, T => {
            let mut resized = buffer.of::<T>()?.clone();
            resized.resize(length)?;
            *buffer = resized.into();
        });
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn wr_buffer_free(buffer: Option<Box<WrBuffer>>) {
    free(buffer);
}
