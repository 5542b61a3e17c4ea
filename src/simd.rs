//! Choosing the CPU's vector instructions at run time.
//!
//! A kernel is generic over [`Simd`]. It and all that it calls in its loops
//! are `#[inline(always)]`, since a function that is not inlined has only the target's baseline.
//! No kernel fuses a multiplication with an addition, so every instruction set gives the same bits.

use fearless_simd::{i32x8, prelude::*};

/// Evaluates `$body` with `$simd` as the token of AVX2 or SSE2, of Neon, or of wasm's SIMD.
///
/// `fearless_simd::dispatch!` would compile each kernel four times for x86-64, and not twice.
macro_rules! dispatch {
    ($simd:pat => $body:expr) => {{
        let level = ::fearless_simd::Level::new();
        #[cfg(target_arch = "x86_64")]
        let result = match (level.as_avx2(), level.as_sse2().expect("x86-64 has SSE2")) {
            (Some(avx2), _) => $crate::simd::outlined!(avx2, { let $simd = avx2; $body }),
            (None, sse2) => $crate::simd::outlined!(sse2, { let $simd = sse2; $body }),
        };
        #[cfg(not(target_arch = "x86_64"))]
        let result = ::fearless_simd::dispatch!(level, $simd => $body);
        result
    }};
}

/// Evaluates `$body` in a function of its own, which has the instructions of the token `$simd`.
macro_rules! outlined {
    ($simd:expr, $body:expr) => {
        ::fearless_simd::Simd::vectorize(
            $simd,
            #[inline(always)]
            || $body,
        )
    };
}

/// `interleave` within each half of the vectors, which AVX2 does in one instruction for each result.
#[inline(always)]
pub fn interleave_halves<S: Simd>(a: i32x8<S>, b: i32x8<S>) -> (i32x8<S>, i32x8<S>) {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = a.token().level().as_avx2() {
        use std::arch::x86_64::{__m256i, _mm256_unpackhi_epi32, _mm256_unpacklo_epi32};
        fearless_simd::kernel!(
            #[inline(always)]
            fn unpack(_avx2: Avx2, a: __m256i, b: __m256i) -> (__m256i, __m256i) {
                (_mm256_unpacklo_epi32(a, b), _mm256_unpackhi_epi32(a, b))
            }
        );
        let (low, high) = unpack(avx2, a.into(), b.into());
        return (low.simd_into(a.token()), high.simd_into(a.token()));
    }
    let (a, b) = (a.split(), b.split());
    let (first, second) = (a.0.interleave(b.0), a.1.interleave(b.1));
    (first.0.combine(second.0), first.1.combine(second.1))
}

/// Fills `to` from the start of `from`, at the end of a row. Were this inlined, the store of a whole
/// vector beside it would be merged with it into one call of `memcpy`.
#[cold]
#[inline(never)]
pub fn copy_start(from: &[u8], to: &mut [u8]) {
    to.copy_from_slice(&from[..to.len()]);
}

/// Hints that the byte `at`, which may lie past the end, will soon be used. Only x86-64 has a
/// stable way to say so.
#[inline(always)]
pub fn prefetch(bytes: &[u8], at: usize) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: x86-64 has SSE, and a prefetch of any address neither faults nor changes memory.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T1, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T1>(bytes.as_ptr().wrapping_add(at).cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = (bytes, at);
}

pub(crate) use {dispatch, outlined};
