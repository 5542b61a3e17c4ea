//! Taking memory back from other cores before it is written.
//!
//! Threads have read the last frame's scene, so each cache line of the next must first be fetched
//! from them. Left to the stores, that takes up to half of a call's time.

/// A few calls ahead.
const DISTANCE: usize = 1024;
const CACHE_LINE: usize = 64;

/// Call this with each push of `count` values.
#[inline(always)]
pub fn prefetch_spare<T>(values: &[T], count: usize) {
    let ahead = values.as_ptr_range().end.cast::<u8>().wrapping_add(DISTANCE);
    for line in 0..(count * size_of::<T>()).min(DISTANCE).div_ceil(CACHE_LINE) {
        prefetch_for_write(ahead.wrapping_add(line * CACHE_LINE));
    }
}

#[inline(always)]
fn prefetch_for_write(address: *const u8) {
    // SAFETY: It is a hint, which changes nothing and cannot fault at any address.
    #[cfg(target_arch = "x86_64")]
    unsafe {
        std::arch::asm!("prefetchw [{}]", in(reg) address, options(nostack, readonly, preserves_flags));
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = address;
}
