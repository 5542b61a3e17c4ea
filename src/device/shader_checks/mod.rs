//! Checks on shaders that need no GPU.

mod coverage;
mod export;
mod hlsl;
mod portable;
mod shared_constants;

use std::collections::BTreeMap;

use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};
use naga::{Expression, Literal, Module, TypeInner};

use super::gpu::Kernel;
use super::wgpu::source::{Dialect, SHADERS, assemble};

pub use portable::{assert_all_portable, assert_portable, entry_points};

const PORTABLE: Dialect = Dialect { subgroups: false, immediates: false };
const NATIVE: Dialect = Dialect { subgroups: true, immediates: true };

/// Asserts that a Rust struct and the WGSL struct of the same name have the same size and fields.
macro_rules! assert_layout {
    ($path:expr, $name:ident { $($field:ident),+ $(,)? }) => {
        assert_eq!(
            $crate::device::shader_checks::struct_layout($path, stringify!($name)),
            (size_of::<$name>(), vec![$((stringify!($field).to_string(), std::mem::offset_of!($name, $field))),+]),
        )
    };
}
pub(crate) use assert_layout;

/// The size of a WGSL struct, and the name and offset of each member.
type Layout = (usize, Vec<(String, usize)>);

pub fn struct_layout(path: &'static str, name: &str) -> Layout {
    let module = parse(&Kernel::new(path), PORTABLE);
    let found = module.types.iter().find(|(_, ty)| ty.name.as_deref() == Some(name));
    found
        .and_then(|(_, ty)| layout_of(&ty.inner))
        .unwrap_or_else(|| panic!("{path} has no struct {name}"))
}

fn layout_of(ty: &TypeInner) -> Option<Layout> {
    let TypeInner::Struct { members, span } = ty else { return None };
    let members =
        members.iter().map(|member| (member.name.clone().unwrap(), member.offset as usize));
    Some((*span as usize, members.collect()))
}

/// The layout of each struct that a shader shares with the host or with other shaders, under every
/// name that the shader has for it. A struct with atomic members often has a plain copy.
#[cfg(feature = "cuda")]
pub fn shared_structs(path: &'static str) -> Vec<(Vec<String>, Layout)> {
    let module = parse(&Kernel::new(path), PORTABLE);
    let bound = module.global_variables.iter().filter(|(_, global)| global.binding.is_some());
    let mut pending: Vec<_> = bound.map(|(_, global)| &module.types[global.ty]).collect();
    let mut structs = Vec::new();
    while let Some(ty) = pending.pop() {
        match &ty.inner {
            TypeInner::Array { base, .. } => pending.push(&module.types[*base]),
            TypeInner::Struct { members, .. } => {
                pending.extend(members.iter().map(|member| &module.types[member.ty]));
                let layout = layout_of(&ty.inner);
                let alike = module.types.iter().filter(|(_, it)| layout_of(&it.inner) == layout);
                let names = alike.filter_map(|(_, it)| it.name.clone()).collect();
                structs.extend(layout.map(|layout| (names, layout)));
            }
            _ => {}
        }
    }
    structs
}

/// The values of a shader's 32-bit constants.
pub fn constants(path: &'static str) -> BTreeMap<String, f64> {
    let module = parse(&Kernel::new(path), PORTABLE);
    let values = module.constants.iter().filter_map(|(_, constant)| {
        let value = match module.global_expressions[constant.init] {
            Expression::Literal(Literal::U32(value)) => value.into(),
            Expression::Literal(Literal::I32(value)) => value.into(),
            Expression::Literal(Literal::F32(value)) => value.into(),
            _ => return None,
        };
        Some((constant.name.clone()?, value))
    });
    values.collect()
}

fn parse(kernel: &Kernel, dialect: Dialect) -> Module {
    let wgsl = assemble(kernel, dialect);
    naga::front::wgsl::parse_str(&wgsl)
        .unwrap_or_else(|error| panic!("{}", error.emit_to_string_with_path(&wgsl, kernel.path)))
}

fn validate(kernel: &Kernel, dialect: Dialect) -> (Module, ModuleInfo) {
    let mut capabilities = Capabilities::default();
    capabilities.set(Capabilities::SUBGROUP, dialect.subgroups);
    capabilities.set(Capabilities::IMMEDIATES, dialect.immediates);
    let module = parse(kernel, dialect);
    let info = Validator::new(ValidationFlags::all(), capabilities)
        .subgroup_stages(naga::valid::ShaderStages::COMPUTE)
        .subgroup_operations(naga::valid::SubgroupOperationSet::all())
        .validate(&module)
        .unwrap_or_else(|error| {
            panic!("{}", error.emit_to_string_with_path(&assemble(kernel, dialect), kernel.path))
        });
    (module, info)
}
