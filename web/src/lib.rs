//! The WebAssembly module of the npm package. `js/` wraps it, and `js/windrule.d.ts` declares it.
#![cfg(target_arch = "wasm32")]

mod chart;
mod device;
mod error;
mod fonts;
mod image;
mod paint;
mod scene;
mod shape;
mod svg;
mod table;
mod value;
