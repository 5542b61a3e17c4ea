//! Running an OpenCL kernel of your own on shared buffers.

use std::error::Error;
use std::mem::ManuallyDrop;

use opencl3::command_queue::CommandQueue;
use opencl3::context::Context;
use opencl3::kernel::{ExecuteKernel, Kernel};
use opencl3::program::Program;
use windrule::Buffer;
use windrule::interop::Producer;

use super::figure::{ARROWS, POINTS};

type Field = (Buffer<[f32; 4]>, Buffer<[u32; 2]>);

pub fn field(producer: &Producer) -> Result<Field, Box<dyn Error>> {
    // The queue and its context are the producer's to release.
    let queue = producer.opencl_queue().ok_or("the producer is not OpenCL")?;
    let queue = ManuallyDrop::new(CommandQueue::new(queue, 3));
    let context = ManuallyDrop::new(Context::new(queue.context()?, &[queue.device()?]));
    let program = Program::create_and_build_from_source(&context, include_str!("field.cl"), "")?;
    let kernel = Kernel::create(&program, "field")?;

    // A simulation would keep these, and acquire them again for each step.
    let (mut arrows, mut points) = (producer.share(ARROWS)?, producer.share(POINTS)?);
    // SAFETY: These are the kernel's parameters, and the buffers are as long as it expects.
    unsafe {
        ExecuteKernel::new(&kernel)
            .set_arg(&arrows.acquire()?)
            .set_arg(&points.acquire()?)
            .set_global_work_size(ARROWS)
            .enqueue_nd_range(&queue)
    }?;
    arrows.release()?;
    points.release()?;
    Ok((arrows.buffer().clone(), points.buffer().clone()))
}
