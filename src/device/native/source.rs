//! Assembles a kernel's C from the files under `kernels/`, whose README has the conventions.

use std::fmt::Write;

use include_dir::{Dir, include_dir};

use crate::Backend;
use crate::device::gpu::Kernel;

pub static KERNELS: Dir<'static> = include_dir!("$CARGO_MANIFEST_DIR/kernels");

/// A whole program with one entry point.
pub struct Source {
    pub entry: String,
    pub text: String,
    /// The entry point's parameters. On OpenCL each pointer is followed by an offset in bytes.
    pub slots: Vec<Slot>,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Slot {
    Params,
    /// The resource of this name.
    Pointer(String),
    /// The bytes that are bound of the memory of this name, or the size of the image.
    Extent(String),
}

pub fn exists(path: &str) -> bool {
    KERNELS.contains(format!("{path}.c"))
}

impl Source {
    pub fn assemble(kernel: &Kernel, backend: Backend) -> Self {
        let entry = kernel.path.replace('/', "_");
        let mut text = format!("#define ENTRY {entry}\n#define FORMAT {}\n", kernel.format as u32);
        for (name, value) in &kernel.constants {
            writeln!(text, "#define {name} {value}u").expect("a string takes any text");
        }
        let mut pasted = Vec::new();
        for file in [&format!("prelude/{backend}.h"), &format!("{}.c", kernel.path)] {
            paste(file, &mut text, &mut pasted);
        }

        let signature = text.rfind("\nKERNEL(").and_then(|at| {
            let start = at + text[at..].find(")(")? + 2;
            let end = start + text[start..].find(") {")?;
            Some(start..end)
        });
        let signature = signature.unwrap_or_else(|| panic!("{} has no KERNEL", kernel.path));
        let parameters: Vec<_> = text[signature.clone()].split(',').map(declaration).collect();
        let slots = parameters.iter().map(|&(kind, name)| slot(kind, name)).collect();
        if backend == Backend::OpenCl {
            let opening = opening_with_offsets(&parameters);
            text.replace_range(signature.start..signature.end + ") {".len(), &opening);
        }
        Self { entry, text, slots }
    }
}

/// Appends a file, and once each the files that it includes.
fn paste(path: &str, text: &mut String, pasted: &mut Vec<&'static str>) {
    let file = KERNELS.get_file(path).and_then(|file| file.contents_utf8());
    let file = file.unwrap_or_else(|| panic!("kernels/ has no {path}"));
    *text += &format!("#line 1 \"{path}\"\n");
    for (line, next_number) in file.lines().zip(2..) {
        match line.strip_prefix("#include ").map(|name| name.trim_matches('"')) {
            Some(header) if pasted.contains(&header) => text.push('\n'),
            Some(header) => {
                pasted.push(header);
                paste(header, text, pasted);
                *text += &format!("#line {next_number} \"{path}\"\n");
            }
            None => text.extend([line, "\n"]),
        }
    }
}

/// Splits a parameter into its type, with the space around it, and its name.
fn declaration(parameter: &str) -> (&str, &str) {
    let parameter = parameter.trim_end();
    parameter.split_at(parameter.rfind([' ', '*']).map_or(0, |at| at + 1))
}

fn slot(kind: &str, name: &str) -> Slot {
    match name.strip_suffix("_bytes").or(name.strip_suffix("_size")) {
        _ if kind.contains('*') => Slot::Pointer(name.into()),
        Some(resource) => Slot::Extent(resource.into()),
        None if name == "params" => Slot::Params,
        None => panic!("nothing can be bound to the parameter `{kind}{name}`"),
    }
}

/// The parameter list and the first statements of an OpenCL kernel that moves each pointer on by
/// an offset. Sub-buffers will not do: NVIDIA's start only at multiples of 512 bytes, and using
/// overlapping ones together is undefined.
fn opening_with_offsets(parameters: &[(&str, &str)]) -> String {
    let mut moves = String::new();
    let parameters = parameters.iter().map(|(kind, name)| match kind.split_once('*') {
        Some((pointee, _)) => {
            let pointee = pointee.trim();
            moves += &format!(" {name} = ({pointee} *)((GLOBAL char *){name} + {name}_offset);");
            format!("{kind}{name}, ulong {name}_offset")
        }
        None => format!("{kind}{name}"),
    });
    let list = parameters.collect::<Vec<_>>().join(",");
    format!("{list}) {{{moves}")
}
