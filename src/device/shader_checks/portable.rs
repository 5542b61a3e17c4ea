//! That every form of a shader translates for every platform. A form is a shader with its constants.

use itertools::Itertools;
use naga::back::hlsl::ShaderModel;
use naga::valid::ModuleInfo;
use naga::{AddressSpace, Module};
use rayon::prelude::*;

use super::coverage::Coverage;
use super::export::Export;
use super::{Dialect, Kernel, NATIVE, PORTABLE, SHADERS, assemble, hlsl, validate};
use crate::device::wgpu::bindings;

/// [`assert_all_portable`] for one form.
pub fn assert_portable(kernel: &Kernel) {
    assert_all_portable([kernel.clone()]);
}

/// Asserts that forms translate for every platform and fit WebGPU's default limits. Of each
/// shader's forms it takes enough to have every value of every constant.
///
/// `scripts/check-shaders` runs the tests that have `portable` in their names, and gives the forms
/// that they pass here to Tint, FXC and DXC.
pub fn assert_all_portable(forms: impl IntoIterator<Item = Kernel>) {
    let shaders = forms.into_iter().unique().into_group_map_by(|form| form.path);
    assert!(!shaders.is_empty(), "there is no form to check");
    let export = Export::requested();
    shaders.par_iter().for_each(|(_, forms)| match &export {
        Some(export) => export.write(forms),
        None => Coverage::Values.select(forms).into_iter().for_each(check),
    });
}

fn check(kernel: &Kernel) {
    translate(kernel, NATIVE);
    if kernel.path.ends_with(".subgroup") {
        return;
    }
    let module = translate(kernel, PORTABLE);
    let limits = wgpu::Limits::default();
    let globals = || module.global_variables.iter().map(|(_, global)| global);
    let bound = globals().filter_map(|it| Some((it.name.as_deref()?, it.binding?.binding)));
    let wgsl = assemble(kernel, PORTABLE);
    let declared = bindings::declared(&wgsl, kernel).map(|it| (it.name, it.number));
    assert!(bound.sorted().eq(declared.sorted()), "{kernel:?}: a binding is not in the usual form");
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

fn translate(kernel: &Kernel, dialect: Dialect) -> Module {
    let (module, info) = validate(kernel, dialect);
    write_all(&module, &info).unwrap_or_else(|error| panic!("{kernel:?} in {dialect:?}: {error}"));
    module
}

fn write_all(module: &Module, info: &ModuleInfo) -> Result<(), Box<dyn std::error::Error>> {
    use naga::back::{msl, spv};

    spv::write_vec(
        module,
        info,
        &spv::Options { lang_version: (1, 3), ..Default::default() },
        None,
    )?;

    let options = msl::Options { lang_version: (2, 2), ..Default::default() };
    let (_, reflection) = msl::write_string(module, info, &options, &Default::default())?;
    reflection.entry_point_names.into_iter().try_for_each(|name| name.map(drop))?;

    hlsl::write(module, info, ShaderModel::V6_0, false).map(drop)
}

/// The shaders under a folder of `shaders/` that have an entry point, with their own constants.
pub fn entry_points(folder: &str) -> Vec<Kernel> {
    fn within(folder: &'static include_dir::Dir<'static>) -> Vec<Kernel> {
        let has_entry = |text: &str| text.contains("@compute") || text.contains("@fragment");
        let files = folder.files().filter(|file| file.contents_utf8().is_some_and(has_entry));
        let paths = files.filter_map(|file| file.path().to_str()?.strip_suffix(".wgsl"));
        paths.map(Kernel::new).chain(folder.dirs().flat_map(within)).collect()
    }
    within(&SHADERS).into_iter().filter(|kernel| kernel.path.starts_with(folder)).collect()
}

#[test]
fn every_shader_is_portable_as_it_is_written() {
    let kernels = entry_points("");
    assert!(kernels.contains(&Kernel::new("device/probe.subgroup")));
    assert_all_portable(kernels);
}
