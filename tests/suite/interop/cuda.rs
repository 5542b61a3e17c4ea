use cudarc::driver::{CudaContext, LaunchConfig, PushKernelArg};
use windrule::interop::Producer;

use super::Scrambler;

const SOURCE: &str = r#"
extern "C" __global__ void scramble(unsigned *words, unsigned len, unsigned rounds) {
    unsigned at = blockIdx.x * blockDim.x + threadIdx.x;
    if (at >= len) return;
    unsigned word = words[at];
    while (rounds--) word = (word ^ word >> 7) * 747796405u + at;
    words[at] = word;
}"#;

pub fn scrambler(producer: &Producer) -> Scrambler {
    let context = CudaContext::new(producer.cuda_ordinal().unwrap()).unwrap();
    let module = context.load_module(cudarc::nvrtc::compile_ptx(SOURCE).unwrap()).unwrap();
    let (kernel, stream) =
        (module.load_function("scramble").unwrap(), context.new_stream().unwrap());
    Box::new(move |words, len, rounds| {
        let (words, len) = (words as u64, len as u32);
        let mut launch = stream.launch_builder(&kernel);
        launch.arg(&words).arg(&len).arg(&rounds);
        // SAFETY: The arguments are the kernel's, and the buffer has `len` words.
        unsafe { launch.launch(LaunchConfig::for_num_elems(len)) }.unwrap();
    })
}
