//! Assembles a kernel's WGSL from the files under `shaders/`.
//!
//! Four things are added to the language:
//! - `#import path` pastes in `shaders/path.wgsl`, once. On a device with subgroups,
//!   `path.subgroup.wgsl` takes its place if there is one.
//! - A kernel's constants replace the lines `const NAME = …;`.
//! - `@group(0) @binding(0) var<uniform> params` becomes an immediate where the device has them.
//! - `rgba8unorm` becomes the format of the image that the kernel writes.

use include_dir::{Dir, include_dir};

use crate::device::gpu::Kernel;

pub static SHADERS: Dir<'static> = include_dir!("$CARGO_MANIFEST_DIR/shaders");

const UNIFORM_PARAMS: &str = "@group(0) @binding(0) var<uniform> params";

/// The optional features that a shader may use.
#[derive(Clone, Copy, Debug)]
pub struct Dialect {
    pub subgroups: bool,
    pub immediates: bool,
}

impl Dialect {
    /// What a browser demands before the text, and naga does not know.
    #[cfg(any(test, target_arch = "wasm32"))]
    pub fn directives(self) -> &'static str {
        if self.subgroups { "enable subgroups;\n" } else { "" }
    }
}

pub fn assemble(kernel: &Kernel, dialect: Dialect) -> String {
    let mut wgsl = String::new();
    let mut files = vec![kernel.path];
    let mut unused_constants = kernel.constants.clone();
    // Declarations may come in any order in WGSL, so imports simply queue up.
    let mut next = 0;
    while let Some(&path) = files.get(next) {
        next += 1;
        for line in file(path, dialect).lines() {
            if let Some(import) = line.strip_prefix("#import ") {
                if !files.contains(&import) {
                    files.push(import);
                }
            } else if let Some(at) =
                unused_constants.iter().position(|(name, _)| defines(line, name))
            {
                let (name, value) = unused_constants.swap_remove(at);
                wgsl += &format!("const {name} = {value}u;");
            } else if let Some(rest) =
                line.strip_prefix(UNIFORM_PARAMS).filter(|_| dialect.immediates)
            {
                wgsl += &format!("var<immediate> params{rest}");
            } else {
                wgsl += line;
            }
            wgsl.push('\n');
        }
    }
    assert!(unused_constants.is_empty(), "{} does not define {unused_constants:?}", kernel.path);
    wgsl.replace("rgba8unorm", super::image::FORMATS[kernel.format as usize].2)
}

fn defines(line: &str, constant: &str) -> bool {
    line.strip_prefix("const ")
        .and_then(|rest| rest.split_once(" ="))
        .is_some_and(|(name, _)| name == constant)
}

fn file(path: &str, dialect: Dialect) -> &'static str {
    let subgroup_form =
        SHADERS.get_file(format!("{path}.subgroup.wgsl")).filter(|_| dialect.subgroups);
    let file = subgroup_form.or_else(|| SHADERS.get_file(format!("{path}.wgsl")));
    file.and_then(|file| file.contents_utf8())
        .unwrap_or_else(|| panic!("no shader is called {path}"))
}
