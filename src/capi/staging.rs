//! Transfers that do not block.

use std::any::Any;
use std::ffi::c_void;
use std::mem::MaybeUninit;

use parking_lot::RwLock;

use super::args::{elements, known, required};
use super::buffer::{Element, WrBuffer, WrType, with_type};
use super::device::{WrDevice, device_of};
use super::handle::{Mut, create, free, handle, read, write};
use super::status::{WrStatus, call};
use crate::Staging;
use crate::device::check_range;

/// Pinned host memory, which carries one upload and one download at a time beside other work.
pub struct WrStaging(RwLock<AnyStaging>);
handle!(WrStaging(AnyStaging), "staging memory");

pub struct AnyStaging {
    element: WrType,
    staging: Box<dyn Any + Send + Sync>,
}

impl AnyStaging {
    fn of<T: Element>(&mut self) -> &mut Staging<T> {
        self.staging.downcast_mut().expect("`element` names its type")
    }
}

/// Pins memory for transfers of up to `capacity` elements.
#[unsafe(no_mangle)]
pub extern "C" fn wr_staging_new(
    device: Option<&WrDevice>,
    element: MaybeUninit<WrType>,
    capacity: usize,
    out: Option<&mut MaybeUninit<*mut WrStaging>>,
) -> WrStatus {
    create(out, || {
        let (device, element) = (device_of(device)?, known(element)?);
        with_type!(element, T => {
            Ok(AnyStaging { element, staging: Box::new(Staging::<T>::new(&device, capacity)?) })
        })
    })
}

/// Starts to overwrite the elements from `offset` on. It waits only for this memory's last upload.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wr_staging_upload(
    staging: Mut<'_, WrStaging>,
    buffer: Mut<'_, WrBuffer>,
    offset: usize,
    data: *const c_void,
    bytes: usize,
) -> WrStatus {
    call(|| {
        let (mut staging, buffer) = (write(staging)?, read(buffer)?);
        with_type!(staging.element, T => {
            // SAFETY: The caller lends `bytes` at `data`.
            let values = unsafe { elements::<T>(data, bytes) }?;
            Ok(staging.of().upload(buffer.of()?, offset, values)?)
        })
    })
}

/// Starts to fetch `count` elements from `offset` on, as earlier work leaves them.
#[unsafe(no_mangle)]
pub extern "C" fn wr_staging_download(
    staging: Mut<'_, WrStaging>,
    buffer: Option<&WrBuffer>,
    offset: usize,
    count: usize,
) -> WrStatus {
    call(|| {
        let (mut staging, buffer) = (write(staging)?, read(buffer)?);
        with_type!(staging.element, T => {
            let buffer = buffer.of::<T>()?;
            check_range(offset, count, buffer.len())?;
            Ok(staging.of().download(buffer, offset..offset + count)?)
        })
    })
}

/// Waits for the last download, and lends its bytes until the next call with this handle.
#[unsafe(no_mangle)]
pub extern "C" fn wr_staging_downloaded(
    staging: Mut<'_, WrStaging>,
    data: Option<&mut MaybeUninit<*const c_void>>,
    bytes: Option<&mut MaybeUninit<usize>>,
) -> WrStatus {
    call(|| {
        let (data, bytes) = (required(data, "data")?, required(bytes, "size")?);
        let mut staging = write(staging)?;
        let arrived: &[u8] =
            with_type!(staging.element, T => bytemuck::cast_slice(staging.of::<T>().downloaded()?));
        data.write(arrived.as_ptr().cast());
        bytes.write(arrived.len());
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn wr_staging_free(staging: Option<Box<WrStaging>>) {
    free(staging);
}
