//! Checking what C hands over.

use std::any::type_name;
use std::ffi::{CStr, c_char, c_void};
use std::mem::MaybeUninit;
use std::{ptr, slice};

use bytemuck::CheckedBitPattern;

use super::status::{Failure, Result, WrStatus};

/// A `struct_size` above this is taken for a field that was never set.
const MAX_STRUCT_BYTES: usize = 4096;

pub fn required<T>(pointer: Option<T>, name: &str) -> Result<T> {
    pointer.ok_or_else(|| null(name))
}

fn null(name: &str) -> Failure {
    WrStatus::BadArgument.because(format_args!("the pointer to the {name} is null"))
}

fn c_name<T>() -> &'static str {
    let path = type_name::<T>().split('<').next().unwrap_or_default();
    path.rsplit("::").next().unwrap_or(path)
}

/// The enum that an integer from C stands for.
pub fn known<E: CheckedBitPattern<Bits = u32>>(value: MaybeUninit<E>) -> Result<E> {
    // SAFETY: `E` has the layout of its bits. Every `value` is an integer that C passed or a field
    // of a zeroed struct, so those bits are initialised.
    let bits = unsafe { value.as_ptr().cast::<u32>().read() };
    bytemuck::checked::try_cast(bits).map_err(|_| {
        WrStatus::BadArgument.because(format_args!("{bits} is not a {}", c_name::<E>()))
    })
}

/// Converts an enum of the header to the library's, whose variants have the same names.
macro_rules! mirror {
    ($c:ident => $rust:ty: $($variant:ident),+) => {
        impl From<$c> for $rust {
            fn from(value: $c) -> Self {
                match value {
                    $($c::$variant => Self::$variant,)+
                }
            }
        }
    };
    ($c:ident <=> $rust:ident: $($variant:ident),+) => {
        mirror!($c => $rust: $($variant),+);
        mirror!($rust => $c: $($variant),+);
    };
}
pub(super) use mirror;

/// Passes if `count` elements can lie at `start`.
fn check_array<T>(start: *const T, count: usize, name: &str) -> Result {
    if start.is_null() {
        return Err(null(name));
    }
    if !start.is_aligned() {
        let reason = format!("the pointer to the {name} is not aligned to {}", align_of::<T>());
        return Err(WrStatus::BadArgument.because(reason));
    }
    if count > isize::MAX as usize / size_of::<T>() {
        return Err(WrStatus::BadSize.because(format_args!("{count} {name} fit in no memory")));
    }
    Ok(())
}

/// # Safety
///
/// Unless it is null, `start` must point to `count` valid elements that nothing changes for `'a`.
pub unsafe fn array<'a, T>(start: *const T, count: usize, name: &str) -> Result<&'a [T]> {
    if count == 0 {
        return Ok(&[]);
    }
    check_array(start, count, name)?;
    // SAFETY: The pointer and the size were checked, and the caller vouches for the elements.
    Ok(unsafe { slice::from_raw_parts(start, count) })
}

/// # Safety
///
/// Unless it is null, `start` must point to `count` valid elements that nothing else uses for `'a`.
pub unsafe fn array_mut<'a, T>(start: *mut T, count: usize, name: &str) -> Result<&'a mut [T]> {
    if count == 0 {
        return Ok(&mut []);
    }
    check_array(start, count, name)?;
    // SAFETY: The pointer and the size were checked, and the caller vouches for the elements.
    Ok(unsafe { slice::from_raw_parts_mut(start, count) })
}

/// Memory of the caller's that is about to be overwritten. It is cleared first, since C may not have
/// initialised it.
///
/// # Safety
///
/// Unless it is null, `start` must point to room for `count` elements that nothing else uses for `'a`.
pub unsafe fn output<'a, T: bytemuck::Pod>(start: *mut T, count: usize) -> Result<&'a mut [T]> {
    // SAFETY: The caller vouches for the room, and any bytes are a valid `MaybeUninit`.
    let room = unsafe { array_mut(start.cast::<MaybeUninit<T>>(), count, "output") }?;
    room.fill(MaybeUninit::zeroed());
    // SAFETY: Zeros are a valid `Pod`.
    Ok(unsafe { room.assume_init_mut() })
}

/// How many elements `bytes` hold.
pub fn count_of<T>(bytes: usize) -> Result<usize> {
    let size = size_of::<T>();
    if !bytes.is_multiple_of(size) {
        let reason = format!("{bytes} bytes are not a whole number of {size}-byte elements");
        return Err(WrStatus::BadSize.because(reason));
    }
    Ok(bytes / size)
}

pub fn check_bytes(found: usize, expected: usize) -> Result {
    if found != expected {
        let reason = format!("the data has {found} bytes where {expected} are needed");
        return Err(WrStatus::BadSize.because(reason));
    }
    Ok(())
}

/// The elements behind a `void *`.
///
/// # Safety
///
/// Unless it is null, `data` must point to `bytes` initialised bytes that nothing changes for `'a`.
pub unsafe fn elements<'a, T: bytemuck::Pod>(data: *const c_void, bytes: usize) -> Result<&'a [T]> {
    // SAFETY: The caller vouches for the bytes, and any bytes are a valid `Pod`.
    unsafe { array(data.cast(), count_of::<T>(bytes)?, "data") }
}

/// # Safety
///
/// `text` must be null, or end in a zero and stay as it is for `'a`.
pub unsafe fn c_str<'a>(text: *const c_char, name: &str) -> Result<&'a CStr> {
    // SAFETY: It is not null, and the caller vouches for the rest.
    required((!text.is_null()).then(|| unsafe { CStr::from_ptr(text) }), name)
}

/// # Safety
///
/// As for [`c_str`].
pub unsafe fn string<'a>(text: *const c_char, name: &str) -> Result<&'a str> {
    // SAFETY: The caller's promise is the same.
    let text = unsafe { c_str(text, name) }?;
    text.to_str().map_err(|_| WrStatus::BadArgument.because(format!("the {name} is not UTF-8")))
}

/// # Safety
///
/// As for [`c_str`].
pub unsafe fn optional_string<'a>(text: *const c_char, name: &str) -> Result<Option<&'a str>> {
    // SAFETY: The caller's promise is the same.
    (!text.is_null()).then(|| unsafe { string(text, name) }).transpose()
}

/// # Safety
///
/// `texts` must be as [`array()`] requires, and each of them as [`c_str`] does.
pub unsafe fn strings<'a>(texts: *const *const c_char, count: usize) -> Result<Vec<&'a str>> {
    // SAFETY: The caller's promise is the same.
    unsafe { array(texts, count, "names")?.iter().map(|&text| string(text, "name")).collect() }
}

/// A struct that later versions may lengthen. A new field must begin at or past the old size, since
/// padding may hold anything, and its zero must mean what the library did before.
///
/// # Safety
///
/// It must be `repr(C)`, begin with `struct_size: usize`, and be valid as all zeros.
pub unsafe trait Extensible: Copy {}

/// # Safety
///
/// `start` must point to a struct of any version of the header.
unsafe fn struct_size<T: Extensible>(start: *const T) -> Result<usize> {
    check_array(start, 1, c_name::<T>())?;
    // SAFETY: The pointer was checked, and every version begins with this field.
    let size = unsafe { start.cast::<usize>().read() };
    if size == 0 || size > MAX_STRUCT_BYTES || !size.is_multiple_of(align_of::<T>()) {
        let reason = format!("struct_size is {size}: set it to sizeof({})", c_name::<T>());
        return Err(WrStatus::BadArgument.because(reason));
    }
    Ok(size)
}

/// A struct from C, with zeros for the fields that its version lacks. Null is all zeros.
///
/// # Safety
///
/// Unless it is null, `start` must point to `struct_size` bytes that hold valid fields.
pub unsafe fn read_struct<T: Extensible>(start: *const T) -> Result<T> {
    let mut value = MaybeUninit::<T>::zeroed();
    if !start.is_null() {
        // SAFETY: The caller vouches for the struct.
        let size = unsafe { struct_size(start) }?;
        let (start, shared) = (start.cast::<u8>(), size.min(size_of::<T>()));
        // SAFETY: `shared` is within both structs, and the rest is within the caller's.
        let unknown = unsafe {
            ptr::copy_nonoverlapping(start, value.as_mut_ptr().cast(), shared);
            slice::from_raw_parts(start.add(shared), size - shared)
        };
        if unknown.iter().any(|&byte| byte != 0) {
            let reason =
                format!("the {} sets a field that is newer than the library", c_name::<T>());
            return Err(WrStatus::Unavailable.because(reason));
        }
    }
    // SAFETY: Each field is zero or the caller's. `shared` is aligned, so it splits no pointer.
    Ok(unsafe { value.assume_init() })
}

/// A struct of the caller's, of any version, that a call will fill in.
pub struct StructOut<T> {
    start: *mut T,
    size: usize,
}

impl<T: Extensible> StructOut<T> {
    /// Zeroes all but `struct_size`, which is how a failure leaves it.
    ///
    /// # Safety
    ///
    /// Unless it is null, `start` must point to `struct_size` bytes that nothing else uses while
    /// the result lives.
    pub unsafe fn new(start: *mut T) -> Result<Self> {
        // SAFETY: The caller vouches for the struct.
        let size = unsafe { struct_size(start) }?;
        // SAFETY: A checked size is at least that of the first field, and these bytes follow it.
        unsafe { Self::fields(start).write_bytes(0, size - size_of::<usize>()) };
        Ok(Self { start, size })
    }

    /// # Safety
    ///
    /// As for [`new`](Self::new).
    pub unsafe fn optional(start: *mut T) -> Result<Option<Self>> {
        // SAFETY: The caller's promise is the same.
        (!start.is_null()).then(|| unsafe { Self::new(start) }).transpose()
    }

    /// Writes the fields that the caller's version has. The `struct_size` of `value` is ignored.
    pub fn write(self, mut value: T) {
        let bytes = self.size.min(size_of::<T>()) - size_of::<usize>();
        // SAFETY: These bytes are within both structs, and `new` was promised that they are ours.
        unsafe { Self::fields(self.start).copy_from(Self::fields(&raw mut value), bytes) };
    }

    fn fields(start: *mut T) -> *mut u8 {
        start.cast::<usize>().wrapping_add(1).cast()
    }
}
