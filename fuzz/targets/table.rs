//! Run with `fuzz/run table`.

#![no_main]

#[expect(dead_code, reason = "the other target is in the same file")]
#[path = "../../tests/suite/fuzz/targets.rs"]
mod targets;

libfuzzer_sys::fuzz_target!(|input: &[u8]| targets::table(input));
