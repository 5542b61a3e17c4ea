//! The WebAssembly module of the npm package.
#![cfg(target_arch = "wasm32")]
