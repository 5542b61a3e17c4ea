//! 2D vector graphics on any GPU, built on one idea: **mark, scan, fill**. Edges add integer marks
//! with atomics, a prefix sum turns the marks into coverage, and a fill pass blends.
//!
//! Open a [`Device`], describe a [`Scene`], and have a [`Renderer`] draw it into a [`Target`]:
//!
//! ```
//! use windrule::kurbo::{Circle, Stroke};
//! use windrule::peniko::color::palette::css;
//! use windrule::{Device, RenderOptions, Renderer, Scene, Target};
//!
//! let mut scene = Scene::new();
//! let disc = Circle::new((128.0, 128.0), 100.0);
//! scene.fill(&disc, css::GOLD);
//! scene.stroke(&disc, &Stroke::new(8.0), css::NAVY).opacity(0.5);
//!
//! let device = Device::auto()?;
//! let mut target = Target::new(&device, 256, 256)?;
//! Renderer::new(&device).render(&scene, &mut target, &RenderOptions::new())?;
//! let rgba = target.read()?;
//! assert_eq!(rgba[4 * (128 * 256 + 128)..][..4], [255, 215, 0, 255]);
//! # Ok::<(), windrule::Error>(())
//! ```
//!
//! A frame is either drawn whole or fails with an [`Error`] that says why.
//!
//! The same devices run prefix sums ([`scan`]), resizing and pixel operations ([`bitmap`]), and
//! polygon meshes ([`mesh`]). A [`tensor`] is another library's array, and a [`canvas`] draws on one.
//! The rest comes with features:
//!
//! | Feature | Adds | Default |
//! |---|---|---|
//! | `chart` | Charts drawn from device buffers | Yes |
//! | `svg` | SVG files as scenes | Yes |
//! | `table` | CSV and other text tables as columns and charts | Yes |
//! | `text` | Fonts, shaped strings and glyph runs | Yes |
//! | `window` | A window for scenes and charts, with pan and zoom | Yes |
//! | `image-files`, `mesh-files` | `decode` and `encode` for images and for meshes, and the `file` module | Yes |
//! | `cli` | The `windrule` command | Yes |
//! | `pdf` | Scenes as PDF files | No |
//! | `cuda`, `opencl` | Native back ends, and `interop` for buffers that your own kernels write | No |
//! | `dxc` | On DX12, a built-in DXC compiles the shaders in place of the slower FXC | No |
//! | `capi` | The functions of `windrule.h` | No |

#![warn(missing_docs, missing_debug_implementations, clippy::undocumented_unsafe_blocks)]

mod alpha;
pub mod bitmap;
pub mod canvas;
#[cfg(feature = "capi")]
mod capi;
#[cfg(feature = "chart")]
pub mod chart;
mod device;
mod error;
#[cfg(any(feature = "image-files", feature = "mesh-files"))]
pub mod file;
mod loops;
pub mod mesh;
mod parallel;
#[cfg(feature = "pdf")]
pub mod pdf;
pub mod preview;
mod raster;
pub mod scan;
mod scene;
pub mod self_check;
mod simd;
#[cfg(feature = "svg")]
pub mod svg;
#[cfg(feature = "table")]
pub mod table;
pub mod tensor;
#[cfg(feature = "text")]
pub mod text;
#[cfg(feature = "window")]
pub mod window;
mod workload;

pub use {kurbo, peniko, wgpu};

pub use alpha::Alpha;
#[cfg(any(feature = "cuda", feature = "opencl"))]
pub use device::interop;
pub use device::{
    AdapterInfo, Backend, Buffer, Device, MemoryUse, StageTime, Staging, TargetFormat, Traffic,
};
pub use error::{Error, Result, SceneFault};
pub use raster::{Antialias, Band, Frame, FrameStats, Outcome, RenderOptions, Renderer, Target};
pub use raster::{Hit, HitOptions};
pub use raster::{MAX_DASHES, MAX_FRAME_SIDE, MAX_LAYER_DEPTH, MAX_SURFACE_DEPTH};
#[doc(hidden)]
pub use scene::Script;
pub use scene::{
    ClipOptions, DrawOptions, GroupOptions, MaskKind, Paint, Pattern, Picture, Scene, Series,
    filter,
};
pub use workload::Workload;

#[cfg(all(doctest, feature = "image-files"))]
#[doc = include_str!("../README.md")]
struct Readme;
