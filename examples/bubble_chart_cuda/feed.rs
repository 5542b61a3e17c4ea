//! Running a CUDA kernel of your own on a shared buffer.

use std::error::Error;

use cudarc::driver::{CudaContext, LaunchConfig, PushKernelArg};
use windrule::Buffer;
use windrule::interop::Producer;

pub fn samples(producer: &Producer, count: usize) -> Result<Buffer<[f32; 8]>, Box<dyn Error>> {
    let context = CudaContext::new(producer.cuda_ordinal().ok_or("the producer is not CUDA")?)?;
    let module = context.load_module(cudarc::nvrtc::compile_ptx(include_str!("samples.cu"))?)?;
    let (kernel, stream) = (module.load_function("sample")?, context.default_stream());

    // A simulation would keep this, and lend it again for each step.
    let mut samples = producer.share(count)?;
    samples.lend(|pointer| {
        let (pointer, count) = (pointer as u64, count as u32);
        let mut launch = stream.launch_builder(&kernel);
        // SAFETY: These are the kernel's parameters, and the buffer holds `count` samples.
        unsafe { launch.arg(&pointer).arg(&count).launch(LaunchConfig::for_num_elems(count)) }
    })??;
    Ok(samples.buffer().clone())
}
