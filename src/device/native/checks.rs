//! Checks on the C kernels that need no GPU.

use super::source::{KERNELS, Slot, Source};
use crate::Backend;
use crate::device::gpu::Kernel;

#[test]
fn parameters_become_slots() {
    let source = Source::assemble(&Kernel::new("device/repeat"), Backend::OpenCl);
    let pointer = |name: &str| Slot::Pointer(name.into());
    assert_eq!(source.slots, [Slot::Params, pointer("pattern"), pointer("words")]);
}

#[cfg(feature = "cuda")]
mod nvrtc {
    use rayon::prelude::*;

    use super::*;
    use crate::device::native::cuda::nvrtc;
    use crate::device::required::unless_missing;
    use crate::device::shader_checks::{constants, shared_structs};

    fn kernels_in(folder: &'static include_dir::Dir<'static>) -> Vec<&'static str> {
        let paths = folder.files().filter_map(|file| file.path().to_str()?.strip_suffix(".c"));
        paths.chain(folder.dirs().flat_map(kernels_in)).collect()
    }

    /// Assertions that each struct that the shader of the same path has too is laid out alike.
    /// The shaders' tests tie those to the host's.
    fn layout_assertions(path: &'static str, text: &str) -> String {
        let mut assertions = String::new();
        for (name, (size, members)) in shared_structs(path) {
            if !text.contains(&format!("}} {name};")) {
                continue;
            }
            assertions += &format!("static_assert(sizeof({name}) == {size});\n");
            for (member, offset) in members {
                assertions +=
                    &format!("static_assert(__INTADDR__(&(({name} *)0)->{member}) == {offset});\n");
            }
        }
        assertions
    }

    /// The same for the rasteriser's constants, but for how `fill` divides its work.
    fn constant_assertions(path: &'static str) -> String {
        if !path.starts_with("raster/") {
            return String::new();
        }
        let is_tuned = |name| path == "raster/fill" && ["BATCH", "PLANES", "JOBS"].contains(&name);
        let assertion =
            |(name, value)| format!("#ifdef {name}\nstatic_assert({name} == {value:?});\n#endif\n");
        constants(path).iter().filter(|(name, _)| !is_tuned(name)).map(assertion).collect()
    }

    #[test]
    fn every_kernel_compiles_for_cuda_with_its_shaders_layouts() {
        if unless_missing("nvrtc", "compiling for CUDA", nvrtc::version()).is_none() {
            return;
        }
        let paths = kernels_in(&KERNELS);
        assert!(paths.contains(&"scan/chain"));
        paths.into_par_iter().for_each(|path| {
            let mut source = Source::assemble(&Kernel::new(path), Backend::Cuda);
            source.text += &layout_assertions(path, &source.text);
            source.text += &constant_assertions(path);
            let cubin = nvrtc::compile(&source, 90).unwrap_or_else(|error| panic!("{error}"));
            assert!(cubin.starts_with(b"\x7fELF"), "{path}");
        });
    }
}
