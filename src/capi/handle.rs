//! The objects that C holds by pointer.
//!
//! C only ever shares a handle. Its lock is never waited for, so misuse from a second thread or a
//! callback is a status, and neither a data race nor a deadlock.

use std::mem::MaybeUninit;
use std::panic::{AssertUnwindSafe, catch_unwind};

use parking_lot::{RwLock, RwLockReadGuard, RwLockWriteGuard};

use super::args::required;
use super::status::{Result, WrStatus, call};

/// A handle that the call changes. Rust shares it like any other, and the header has it without
/// `const`.
/// cbindgen:ignore
pub type Mut<'a, H> = Option<&'a H>;

pub trait Handle: Send + Sync + Sized {
    type Object;
    /// What messages call it.
    const NAME: &str;

    fn new(object: Self::Object) -> Self;
    fn lock(&self) -> &RwLock<Self::Object>;

    fn for_c(object: Self::Object) -> *mut Self {
        Box::into_raw(Box::new(Self::new(object)))
    }
}

/// Implements [`Handle`]. cbindgen expands no macro, so the struct is declared by itself.
macro_rules! handle {
    ($handle:ident($object:ty), $name:literal) => {
        impl $crate::capi::handle::Handle for $handle {
            type Object = $object;
            const NAME: &str = $name;

            fn new(object: $object) -> Self {
                Self(object.into())
            }

            fn lock(&self) -> &::parking_lot::RwLock<$object> {
                &self.0
            }
        }
    };
}
pub(super) use handle;

pub fn read<H: Handle>(handle: Option<&H>) -> Result<RwLockReadGuard<'_, H::Object>> {
    let busy = || WrStatus::Busy.because(format_args!("the {} is being changed", H::NAME));
    required(handle, H::NAME)?.lock().try_read().ok_or_else(busy)
}

pub fn write<H: Handle>(handle: Option<&H>) -> Result<RwLockWriteGuard<'_, H::Object>> {
    let busy = || {
        WrStatus::Busy.because(format_args!("the {} is in use, so it cannot be changed", H::NAME))
    };
    required(handle, H::NAME)?.lock().try_write().ok_or_else(busy)
}

/// The object of a handle that may be null.
pub fn copy<H: Handle<Object: Clone>>(handle: Option<&H>) -> Result<Option<H::Object>> {
    handle.map(|handle| Ok(read(Some(handle))?.clone())).transpose()
}

/// The body of a function that makes a handle. `out` is null unless it succeeds.
pub fn create<H: Handle>(
    out: Option<&mut MaybeUninit<*mut H>>,
    make: impl FnOnce() -> Result<H::Object>,
) -> WrStatus {
    call(|| {
        let out = required(out, "place for the result")?.write(std::ptr::null_mut());
        *out = H::for_c(make()?);
        Ok(())
    })
}

/// The body of a function that changes a handle and cannot fail otherwise.
pub fn change<H: Handle>(handle: Option<&H>, change: impl FnOnce(&mut H::Object)) -> WrStatus {
    call(|| write(handle).map(|mut object| change(&mut object)))
}

/// The body of a function that frees a handle. It leaves the thread's messages alone.
pub fn free<H: Handle>(handle: Option<Box<H>>) {
    let _ = catch_unwind(AssertUnwindSafe(|| drop(handle)));
}
