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

    /// The shaders' structs that a kernel does without.
    const UNUSED_STRUCTS: &[(&str, &str)] = &[
        // A view of `Counters`, since C needs no atomic type.
        ("raster/wind", "WindCounters"),
        // It is read as 64-bit words, and no other kernel sees it.
        ("scan/chain", "TileStatus"),
    ];

    /// The constants that a kernel and its shader choose for themselves, by the start of the path.
    const OWN_CONSTANTS: &[(&str, &[&str])] = &[
        // A float in C, and its bits in WGSL.
        ("", &["INFINITY"]),
        // How the work is divided.
        ("raster/fill", &["BATCH", "PLANES", "JOBS"]),
        ("scan/chain", &["WINDOW"]),
        ("tensor/resize", &["CHUNK"]),
    ];

    /// Assertions that the kernel lays out each struct as its shader does. The shaders' tests tie
    /// those to the host's.
    fn layout_assertions(path: &'static str, text: &str) -> String {
        let mut assertions = String::new();
        for (names, (size, members)) in shared_structs(path) {
            let Some(name) = names.iter().find(|name| text.contains(&format!("}} {name};"))) else {
                if !names.iter().any(|name| UNUSED_STRUCTS.contains(&(path, name))) {
                    assertions += &format!("#error no struct matches {names:?} of the shader\n");
                }
                continue;
            };
            assertions += &format!("static_assert(sizeof({name}) == {size});\n");
            for (member, offset) in members {
                assertions +=
                    &format!("static_assert(__INTADDR__(&(({name} *)0)->{member}) == {offset});\n");
            }
        }
        assertions
    }

    /// The same for each macro or enumerator that has the name of one of the shader's constants.
    fn constant_assertions(path: &'static str, text: &str) -> String {
        let is_own = |name: &str| {
            OWN_CONSTANTS
                .iter()
                .any(|(start, names)| path.starts_with(start) && names.contains(&name))
        };
        let enums = text.split("enum {").skip(1).filter_map(|rest| rest.split('}').next());
        let enumerators: Vec<_> = enums.flat_map(|names| names.split([',', ' ', '\n'])).collect();
        let assertion = |(name, value): (&String, &f64)| {
            let assertion = format!("static_assert({name} == {value:?}, \"{name}\");\n");
            match enumerators.contains(&name.as_str()) {
                true => assertion,
                false if text.contains(&format!("#define {name} ")) => {
                    format!("#ifdef {name}\n{assertion}#endif\n")
                }
                false => String::new(),
            }
        };
        constants(path).iter().filter(|(name, _)| !is_own(name)).map(assertion).collect()
    }

    #[test]
    fn every_kernel_compiles_for_cuda_with_its_shaders_layouts_and_constants() {
        let compiler = nvrtc::find(i32::MAX, 90);
        let Some(compiler) = unless_missing("nvrtc", "compiling for CUDA", compiler) else {
            return;
        };
        let paths = kernels_in(&KERNELS);
        assert!(paths.contains(&"scan/chain"));
        let errors = paths.into_par_iter().filter_map(|path| {
            let mut source = Source::assemble(&Kernel::new(path), Backend::Cuda);
            source.text += &layout_assertions(path, &source.text);
            source.text += &constant_assertions(path, &source.text);
            let compiled = compiler.compile(&source, 90);
            let error = compiled.inspect(|cubin| assert!(cubin.starts_with(b"\x7fELF"))).err()?;
            Some(format!("{path}: {error}\n"))
        });
        let errors: String = errors.collect();
        assert!(errors.is_empty(), "{errors}");
    }

    #[test]
    fn a_constant_that_differs_from_the_shaders_does_not_compile() {
        let compiler = nvrtc::find(i32::MAX, 90);
        let Some(compiler) = unless_missing("nvrtc", "compiling for CUDA", compiler) else {
            return;
        };
        for (right, wrong) in
            [("{ AFFINE, POWER,", "{ POWER, AFFINE,"), ("THREADS 256u", "THREADS 128u")]
        {
            let mut source = Source::assemble(&Kernel::new("bitmap/apply"), Backend::Cuda);
            source.text = source.text.replace(right, wrong);
            source.text += &constant_assertions("bitmap/apply", &source.text);
            let error = compiler.compile(&source, 90).expect_err(wrong).to_string();
            assert!(error.contains("static assertion failed"), "{error}");
        }
    }
}
