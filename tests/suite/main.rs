//! Tests of the public interface. They form one program so that they can share each device,
//! since software drivers compile slowly.

mod bitmap;
mod device;
mod mesh;
mod scan;
mod support;
