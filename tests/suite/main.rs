//! Tests of the public interface. They form one program so that they can share each device,
//! since software drivers compile slowly.

#[cfg(feature = "cli")]
mod cli;
mod device;
mod raster;
mod support;
#[cfg(feature = "svg")]
mod svg;
