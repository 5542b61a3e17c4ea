//! Noticing work that the driver dropped.
//!
//! wgpu reports a Metal command buffer that the watchdog killed as complete, and it makes one for
//! each pass. So each compute pass ends by adding one to a serial number on the device, and each
//! submission has such a pass. Copying the number back is the last act of one that is awaited, and
//! if it is the host's own count, then every pass so far has run to its end.

use parking_lot::Mutex;

use super::adapter::Tier;
use super::context::Context;
use super::pipeline::{Bound, Pipeline};
use super::source::Dialect;
use crate::Result;
use crate::device::gpu::{Kernel, Memory};

pub struct Serial {
    pub memory: Memory,
    increment: Bound,
    /// What the number will be after all that has been submitted. Its lock orders submissions.
    pub expected: Mutex<u32>,
}

impl Serial {
    pub fn new(context: &Context, tier: Tier) -> Result<Self> {
        let memory = Memory::foreign(super::memory::allocate(context, "a serial number", 4)?, 4);
        let dialect = Dialect { subgroups: false, immediates: false };
        let pipeline = Pipeline::compile(context, &Kernel::new("device/serial"), dialect, tier)?;
        let increment = pipeline.bind(context, None, &[("serial", memory.whole())])?;
        Ok(Self { memory, increment, expected: Mutex::new(0) })
    }

    pub fn increment(&self, pass: &mut wgpu::ComputePass<'_>) {
        pass.set_pipeline(&self.increment.pipeline);
        pass.set_bind_group(0, &self.increment.resources, &[]);
        pass.dispatch_workgroups(1, 1, 1);
    }
}

#[test]
fn a_pass_that_never_ended_fails_all_that_follows() {
    use crate::device::required::{never_closed, unless_missing};
    use crate::{Backend, Buffer, Device, Error};

    let opened = Device::open(Backend::Wgpu).map(never_closed);
    let Some(device) = unless_missing("wgpu", "a test of serial numbers", opened) else { return };
    let buffer = Buffer::from_slice(&device, &[1_u32, 2]).unwrap();
    assert_eq!(buffer.read().unwrap(), [1, 2]);
    *device.wgpu().unwrap().serial.expected.lock() += 1;
    assert!(matches!(buffer.read(), Err(Error::DeviceLost(_))));
    assert!(matches!(device.synchronize(), Err(Error::DeviceLost(_))));
}
