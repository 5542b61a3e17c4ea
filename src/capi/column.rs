//! The values that plots show.

use std::ffi::c_char;
use std::mem::MaybeUninit;
use std::time::{Duration, UNIX_EPOCH};

use parking_lot::RwLock;

use super::args::{array, known, strings};
use super::buffer::{AnyBuffer, WrBuffer, WrType, with_type};
use super::handle::{create, free, handle, read};
use super::status::{Result, WrStatus};
use crate::chart::Column;

/// One value for each row of a plot. NaN and infinite values count as missing.
pub struct WrColumn(RwLock<Column>);
handle!(WrColumn(Column), "column");

fn strided(buffer: &AnyBuffer, element: WrType, offset: usize, stride: usize) -> Result<Column> {
    with_type!(buffer.element, Record => {
        let strided = match element {
            WrType::F32 => Column::strided::<f32>,
            WrType::I32 => Column::strided::<i32>,
            WrType::U32 => Column::strided::<u32>,
            WrType::I16 => Column::strided::<i16>,
            WrType::U16 => Column::strided::<u16>,
            WrType::U8 => Column::strided::<u8>,
            WrType::I8 => Column::strided::<i8>,
            WrType::I64 => Column::strided::<i64>,
            WrType::U64 => Column::strided::<u64>,
            WrType::F16 => Column::strided::<half::f16>,
            WrType::Bf16 => Column::strided::<half::bf16>,
            WrType::F64 => Column::strided::<f64>,
            _ => {
                let reason = format!("a column cannot be of {element}");
                return Err(WrStatus::BadArgument.because(reason));
            }
        };
        Ok(strided(buffer.of::<Record>()?, offset, stride)?)
    })
}

/// All of a buffer of single numbers. It is read anew for every frame, on its device.
#[unsafe(no_mangle)]
pub extern "C" fn wr_column_from_buffer(
    buffer: Option<&WrBuffer>,
    out: Option<&mut MaybeUninit<*mut WrColumn>>,
) -> WrStatus {
    create(out, || {
        let buffer = read(buffer)?;
        strided(&buffer, buffer.element, 0, with_type!(buffer.element, T => size_of::<T>()))
    })
}

/// Like `wr_column_from_buffer` for values that lie apart, such as one field of an array of structs.
/// The offset and the stride must be multiples of the size of `element`.
#[unsafe(no_mangle)]
pub extern "C" fn wr_column_strided(
    buffer: Option<&WrBuffer>,
    element: MaybeUninit<WrType>,
    byte_offset: usize,
    byte_stride: usize,
    rows: usize,
    out: Option<&mut MaybeUninit<*mut WrColumn>>,
) -> WrStatus {
    create(out, || {
        Ok(strided(&*read(buffer)?, known(element)?, byte_offset, byte_stride)?.slice(0..rows)?)
    })
}

/// A copy of numbers on the host, which keep their precision at any zoom.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wr_column_from_numbers(
    numbers: *const f64,
    count: usize,
    out: Option<&mut MaybeUninit<*mut WrColumn>>,
) -> WrStatus {
    // SAFETY: The caller lends `count` numbers.
    create(out, || Ok(unsafe { array(numbers, count, "numbers") }?.into()))
}

/// Moments in nanoseconds since 1970 in UTC, which make a time axis. `INT64_MIN` is a missing one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wr_column_from_times(
    nanoseconds: *const i64,
    count: usize,
    out: Option<&mut MaybeUninit<*mut WrColumn>>,
) -> WrStatus {
    let moment = |&nanoseconds: &i64| {
        let distance = Duration::from_nanos(nanoseconds.unsigned_abs());
        match nanoseconds {
            i64::MIN => None,
            _ if nanoseconds < 0 => UNIX_EPOCH.checked_sub(distance),
            _ => UNIX_EPOCH.checked_add(distance),
        }
    };
    create(out, || {
        // SAFETY: The caller lends `count` times.
        Ok(Column::timestamps(unsafe { array(nanoseconds, count, "times") }?.iter().map(moment)))
    })
}

/// Names, which an axis or a legend lists in the order that they first come. "" is a missing one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wr_column_from_names(
    names: *const *const c_char,
    count: usize,
    out: Option<&mut MaybeUninit<*mut WrColumn>>,
) -> WrStatus {
    // SAFETY: The caller lends `count` strings.
    create(out, || Ok(Column::categories(unsafe { strings(names, count) }?)))
}

#[unsafe(no_mangle)]
pub extern "C" fn wr_column_free(column: Option<Box<WrColumn>>) {
    free(column);
}
