//! Choosing the CPU's vector instructions at run time.
//!
//! A kernel is generic over [`Simd`](fearless_simd::Simd). It and all that it calls in its loops
//! are `#[inline(always)]`, since a function that is not inlined has only the target's baseline.
//! No kernel fuses a multiplication with an addition, so every instruction set gives the same bits.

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

pub(crate) use {dispatch, outlined};
