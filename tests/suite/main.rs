//! Tests of the public interface. They form one program so that they can share each device,
//! since software drivers compile slowly.

mod device;
mod support;
