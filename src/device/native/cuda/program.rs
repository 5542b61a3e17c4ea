//! Loading and launching a compiled kernel.

use std::ffi::CString;
use std::sync::Arc;

use cudarc::driver::sys::{CUfunction, CUfunction_attribute, CUmodule};
use cudarc::driver::{CudaStream, DriverError, result};

use super::memory::Allocation;
use crate::device::gpu::MAX_PARAMS;
use crate::device::native::driver::Argument;

pub struct Program {
    module: CUmodule,
    function: CUfunction,
    threads: u32,
    stream: Arc<CudaStream>,
}

// SAFETY: The driver's interface is thread-safe, and its handles belong to a context, not a thread.
unsafe impl Send for Program {}
// SAFETY: As above. A launch does not change its function.
unsafe impl Sync for Program {}

impl Program {
    /// Loads what NVRTC made. The stream's context must be current.
    pub fn load(stream: &Arc<CudaStream>, image: &[u8], entry: &str) -> Result<Self, DriverError> {
        // SAFETY: The image is a whole cubin, or PTX with its closing NUL.
        let module = unsafe { result::module::load_data(image.as_ptr().cast()) }?;
        let mut program =
            Self { module, function: std::ptr::null_mut(), threads: 0, stream: Arc::clone(stream) };
        let entry = CString::new(entry).expect("a path has no NUL");
        // The prelude's `KERNEL` makes the size of a workgroup its launch bound.
        let bound = CUfunction_attribute::CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK;
        // SAFETY: The module is loaded, and the function is one of its own.
        unsafe {
            program.function = result::module::get_function(module, entry)?;
            program.threads =
                result::function::get_function_attribute(program.function, bound)? as u32;
        }
        Ok(program)
    }

    /// The stream's context must be current.
    pub fn launch(
        &self,
        arguments: &[Argument],
        params: &[u8],
        groups: u32,
    ) -> Result<(), DriverError> {
        // The driver reads as many bytes as each parameter has, so each gets room for the largest.
        let mut values = vec![[0_u8; MAX_PARAMS]; arguments.len()];
        for (value, argument) in values.iter_mut().zip(arguments) {
            let mut set = |bytes: &[u8]| value[..bytes.len()].copy_from_slice(bytes);
            match argument {
                Argument::Params => set(params),
                Argument::Pointer(memory, offset) => {
                    set(&memory.own::<Allocation>().address_of(*offset, 0).to_ne_bytes());
                }
                Argument::Bytes(bytes) => set(&bytes.to_ne_bytes()),
                Argument::Size(size) => set(bytemuck::bytes_of(size)),
            }
        }
        let mut pointers: Vec<_> =
            values.iter_mut().map(|value| value.as_mut_ptr().cast()).collect();
        let (grid, block, stream) = ((groups, 1, 1), (self.threads, 1, 1), self.stream.cu_stream());
        // SAFETY: There is a value for each parameter, and the driver copies them before it
        // returns. The kernel is one of ours, which stay within what is bound to them.
        unsafe { result::launch_kernel(self.function, grid, block, 0, stream, &mut pointers) }
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        // SAFETY: The module is unloaded once, after its launches have ended.
        let unload = |()| unsafe { result::module::unload(self.module) };
        self.stream.context().record_err(self.stream.synchronize().and_then(unload));
    }
}
