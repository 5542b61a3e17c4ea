//! Checks on shaders that need no GPU.

use std::collections::BTreeMap;

use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};
use naga::{AddressSpace, Expression, Literal, Module, TypeInner};

use super::gpu::Kernel;
use super::wgpu::source::{Dialect, SHADERS, assemble};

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

/// The layout of each struct that a shader shares with the host or with other shaders. It is empty
/// if there is no such shader.
#[cfg(feature = "cuda")]
pub fn shared_structs(path: &'static str) -> Vec<(String, Layout)> {
    if !SHADERS.contains(format!("{path}.wgsl")) {
        return Vec::new();
    }
    let module = parse(&Kernel::new(path), PORTABLE);
    let bound = module.global_variables.iter().filter(|(_, global)| global.binding.is_some());
    let mut pending: Vec<_> = bound.map(|(_, global)| &module.types[global.ty]).collect();
    let mut structs = Vec::new();
    while let Some(ty) = pending.pop() {
        match &ty.inner {
            TypeInner::Array { base, .. } => pending.push(&module.types[*base]),
            TypeInner::Struct { members, .. } => {
                pending.extend(members.iter().map(|member| &module.types[member.ty]));
                structs.extend(ty.name.clone().zip(layout_of(&ty.inner)));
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

/// Asserts that both forms of a kernel translate for every platform, and that the portable one
/// fits WebGPU's default limits.
pub fn assert_portable(kernel: &Kernel) {
    translate(kernel, NATIVE, Capabilities::SUBGROUP | Capabilities::IMMEDIATES);
    if kernel.path.ends_with(".subgroup") {
        return;
    }
    let module = translate(kernel, PORTABLE, Capabilities::default());
    let limits = wgpu::Limits::default();
    let globals = || module.global_variables.iter().map(|(_, global)| global);
    let buffers =
        globals().filter(|global| matches!(global.space, AddressSpace::Storage { .. })).count();
    let workgroup_bytes: u32 = globals()
        .filter(|global| global.space == AddressSpace::WorkGroup)
        .map(|global| module.types[global.ty].inner.size(module.to_ctx()).next_multiple_of(16))
        .sum();
    let threads: u32 = module.entry_points[0].workgroup_size.iter().product();
    assert!(
        buffers as u32 <= limits.max_storage_buffers_per_shader_stage,
        "{kernel:?}: {buffers} buffers"
    );
    assert!(
        workgroup_bytes <= limits.max_compute_workgroup_storage_size,
        "{kernel:?}: {workgroup_bytes} bytes"
    );
    assert!(
        threads <= limits.max_compute_invocations_per_workgroup,
        "{kernel:?}: {threads} threads"
    );
}

fn parse(kernel: &Kernel, dialect: Dialect) -> Module {
    let wgsl = assemble(kernel, dialect);
    naga::front::wgsl::parse_str(&wgsl)
        .unwrap_or_else(|error| panic!("{}", error.emit_to_string_with_path(&wgsl, kernel.path)))
}

fn translate(kernel: &Kernel, dialect: Dialect, capabilities: Capabilities) -> Module {
    let module = parse(kernel, dialect);
    let info = Validator::new(ValidationFlags::all(), capabilities)
        .subgroup_stages(naga::valid::ShaderStages::COMPUTE)
        .subgroup_operations(naga::valid::SubgroupOperationSet::all())
        .validate(&module)
        .unwrap_or_else(|error| {
            panic!("{}", error.emit_to_string_with_path(&assemble(kernel, dialect), kernel.path))
        });
    write_all(&module, &info).unwrap_or_else(|error| panic!("{kernel:?} in {dialect:?}: {error}"));
    module
}

fn write_all(module: &Module, info: &ModuleInfo) -> Result<(), Box<dyn std::error::Error>> {
    use naga::back::{hlsl, msl, spv};

    spv::write_vec(
        module,
        info,
        &spv::Options { lang_version: (1, 3), ..Default::default() },
        None,
    )?;

    let options = msl::Options { lang_version: (2, 2), ..Default::default() };
    let (_, reflection) = msl::write_string(module, info, &options, &Default::default())?;
    reflection.entry_point_names.into_iter().try_for_each(|name| name.map(drop))?;

    let options = hlsl::Options {
        shader_model: hlsl::ShaderModel::V6_0,
        immediates_target: Some(Default::default()),
        ..Default::default()
    };
    let reflection = hlsl::Writer::new(String::new(), &options, &Default::default())
        .write(module, info, None)?;
    reflection.entry_point_names.into_iter().try_for_each(|name| name.map(drop))?;
    Ok(())
}

fn kernels_in(folder: &'static include_dir::Dir<'static>) -> Vec<Kernel> {
    let entry_points = folder.files().filter(|file| {
        ["@compute", "@fragment"].iter().any(|stage| file.contents_utf8().unwrap().contains(stage))
    });
    let paths =
        entry_points.map(|file| file.path().to_str().unwrap().strip_suffix(".wgsl").unwrap());
    paths.map(Kernel::new).chain(folder.dirs().flat_map(kernels_in)).collect()
}

#[test]
fn every_shader_translates_to_spirv_msl_and_hlsl_within_default_limits() {
    let kernels = kernels_in(&SHADERS);
    assert!(kernels.contains(&Kernel::new("device/probe.subgroup")));
    kernels.iter().for_each(assert_portable);
}
