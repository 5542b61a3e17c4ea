//! Compiling kernels with NVRTC, which needs no driver.

use std::ffi::CString;
use std::sync::LazyLock;

use cudarc::nvrtc::result::{self, NvrtcError};
use cudarc::nvrtc::sys;

use super::unavailable;
use crate::device::native::source::Source;
use crate::{Error, Result};

const OLDEST_MAJOR_VERSION: i32 = 12;

struct Compiler {
    version: String,
    /// The compute capabilities that it knows, in ascending order.
    architectures: Vec<i32>,
}

static COMPILER: LazyLock<Result<Compiler>> = LazyLock::new(|| {
    // SAFETY: This loads NVIDIA's compiler, whose initialisers are sound to run at any time.
    if !unsafe { sys::is_culib_present() } {
        return Err(unavailable(
            "NVRTC was not found; put the CUDA toolkit's libnvrtc on the library path",
        ));
    }
    let (mut major, mut minor, mut count) = (0, 0, 0);
    // SAFETY: The library is there, and the call writes one integer through each pointer.
    unsafe { sys::nvrtcVersion(&raw mut major, &raw mut minor) }.result().map_err(failure)?;
    let version = format!("{major}.{minor}");
    if major < OLDEST_MAJOR_VERSION {
        return Err(unavailable(format!(
            "NVRTC is {version}, and {OLDEST_MAJOR_VERSION} is needed"
        )));
    }
    // SAFETY: As above.
    unsafe { sys::nvrtcGetNumSupportedArchs(&raw mut count) }.result().map_err(failure)?;
    let mut architectures = vec![0; count as usize];
    // SAFETY: There is room for as many as it counted.
    unsafe { sys::nvrtcGetSupportedArchs(architectures.as_mut_ptr()) }.result().map_err(failure)?;
    Ok(Compiler { version, architectures })
});

fn compiler() -> Result<&'static Compiler> {
    COMPILER.as_ref().map_err(Error::clone)
}

pub fn version() -> Result<&'static str> {
    Ok(&compiler()?.version)
}

/// Machine code for a compute capability. For a device that is newer than the compiler it is PTX,
/// which the driver finishes.
pub fn compile(source: &Source, architecture: i32) -> Result<Vec<u8>> {
    let Compiler { version, architectures } = compiler()?;
    let Some(&nearest) = architectures.iter().rfind(|&&known| known <= architecture) else {
        return Err(unavailable(format!("NVRTC {version} cannot compile for sm_{architecture}")));
    };
    let is_exact = nearest == architecture;
    let target = format!("-arch={}_{nearest}", if is_exact { "sm" } else { "compute" });
    let text = CString::new(source.text.as_str()).expect("kernels have no NUL");
    let program = Program(result::create_program(&text, None).map_err(failure)?);
    program.build(&[&target, "-std=c++17", "-default-device", "-fmad=false"], is_exact)
}

struct Program(sys::nvrtcProgram);

impl Program {
    fn build(&self, options: &[&str], to_machine_code: bool) -> Result<Vec<u8>> {
        // SAFETY: The program lives as long as `self`. The cubin goes into as many bytes as
        // NVRTC asked for.
        unsafe {
            if let Err(error) = result::compile_program(self.0, options) {
                let log = result::get_program_log(self.0).map_err(failure)?;
                let log = String::from_utf8_lossy(bytemuck::cast_slice(&log));
                return Err(Error::Driver(format!(
                    "{:?}: {}",
                    error.0,
                    log.trim_end_matches('\0')
                )));
            }
            if !to_machine_code {
                return result::get_ptx(self.0).map(bytemuck::cast_vec).map_err(failure);
            }
            let mut bytes = 0;
            sys::nvrtcGetCUBINSize(self.0, &raw mut bytes).result().map_err(failure)?;
            let mut cubin = vec![0_u8; bytes];
            sys::nvrtcGetCUBIN(self.0, cubin.as_mut_ptr().cast()).result().map_err(failure)?;
            Ok(cubin)
        }
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        // SAFETY: The program is destroyed once. That fails only for one that does not exist.
        unsafe { sys::nvrtcDestroyProgram(&raw mut self.0) };
    }
}

fn failure(error: NvrtcError) -> Error {
    Error::Driver(format!("{:?}", error.0))
}
