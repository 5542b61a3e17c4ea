use std::mem::ManuallyDrop;
use std::ptr::null;

use opencl3::command_queue::CommandQueue;
use opencl3::context::Context;
use opencl3::kernel::Kernel;
use opencl3::program::Program;
use windrule::Backend;
use windrule::interop::Producer;

use super::{Scrambler, pairs, scramble};

const SOURCE: &str = "
kernel void scramble(global uint *words, uint rounds) {
    uint at = get_global_id(0), word = words[at];
    while (rounds--) word = (word ^ word >> 7) * 747796405u + at;
    words[at] = word;
}";

/// The producer's queue and its context, which stay the producer's to release.
fn borrow(producer: &Producer) -> (ManuallyDrop<CommandQueue>, ManuallyDrop<Context>) {
    let queue = ManuallyDrop::new(CommandQueue::new(producer.opencl_queue().unwrap(), 3));
    let context = Context::new(queue.context().unwrap(), &[queue.device().unwrap()]);
    (queue, ManuallyDrop::new(context))
}

pub fn scrambler(producer: &Producer) -> Scrambler {
    let (queue, context) = borrow(producer);
    let program = Program::create_and_build_from_source(&context, SOURCE, "").unwrap();
    let kernel = Kernel::create(&program, "scramble").unwrap();
    // SAFETY: The arguments are the kernel's, and the buffer has `len` words and keeps the queue.
    Box::new(move |words, len, rounds| unsafe {
        kernel.set_arg(0, &words).unwrap();
        kernel.set_arg(1, &rounds).unwrap();
        queue.enqueue_nd_range_kernel(kernel.get(), 1, null(), &len, null(), &[]).unwrap();
    })
}

#[test]
fn a_caller_may_bring_a_context_and_a_queue() {
    for (device, opened, _) in pairs().filter(|(_, it, _)| it.info().backend == Backend::OpenCl) {
        let context = Context::from_device(&borrow(&opened).1.default_device().into()).unwrap();
        let queue = CommandQueue::create_default(&context, 0).unwrap();
        // SAFETY: The queue is alive.
        let producer = unsafe { Producer::from_opencl_queue(device, queue.get()) }.unwrap();
        assert_eq!(producer.opencl_queue(), Some(queue.get()));
        drop((queue, context));

        let (scrambler, mut shared) = (scrambler(&producer), producer.share::<u32>(4).unwrap());
        shared.buffer().write(0, &[1, 2, 3, 4]).unwrap();
        shared.lend(|words| scrambler(words, 4, 100_000)).unwrap();
        assert_eq!(shared.buffer().read().unwrap(), scramble(&[1, 2, 3, 4], 100_000));
    }
}
