//! Tests of the public interface. They form one program so that they can share each device,
//! since software drivers compile slowly.

mod adapters;
mod awaited;
mod bitmap;
mod canvas;
#[cfg(feature = "chart")]
mod chart;
#[cfg(feature = "cli")]
mod cli;
mod device;
mod drawings;
#[cfg(feature = "cli")]
mod drivers;
#[cfg(all(feature = "cli", unix))]
mod file;
#[cfg(all(feature = "svg", feature = "table"))]
mod fuzz;
#[cfg(feature = "cli")]
mod help;
#[cfg(any(feature = "cuda", feature = "opencl"))]
mod interop;
mod limits;
mod memory;
mod mesh;
#[cfg(all(feature = "pdf", feature = "image-files"))]
mod pdf;
#[cfg(feature = "cli")]
mod plot;
mod raster;
mod scan;
mod support;
#[cfg(feature = "svg")]
mod svg;
mod tensor;
#[cfg(feature = "text")]
mod text;
#[cfg(all(feature = "cli", feature = "window", target_os = "linux"))]
mod window;
#[cfg(feature = "cli")]
mod workload;
