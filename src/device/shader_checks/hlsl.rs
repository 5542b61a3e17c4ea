//! HLSL as wgpu's DX12 back end writes it for our pipelines.

use std::error::Error;

use itertools::Itertools;
use naga::back::hlsl::{self, BindTarget, ShaderModel};
use naga::back::pipeline_constants::process_overrides;
use naga::valid::ModuleInfo;
use naga::{AddressSpace, ImageClass, Module, StorageAccess, TypeInner};

/// One entry point, with what a compiler must be told.
pub struct Hlsl {
    pub text: String,
    pub entry: String,
    /// Such as `cs_5_1`.
    pub profile: String,
}

pub fn write(
    module: &Module,
    info: &ModuleInfo,
    model: ShaderModel,
    bounds_loops: bool,
) -> Result<Vec<Hlsl>, Box<dyn Error>> {
    let options = hlsl::Options {
        shader_model: model,
        zero_initialize_workgroup_memory: false,
        force_loop_bounding: bounds_loops,
        ..registers(module)
    };
    let write_entry = |entry: &naga::EntryPoint| {
        let stage = entry.stage;
        let (module, info) =
            process_overrides(module, info, Some((stage, &entry.name)), &Default::default())?;
        let pipeline = hlsl::PipelineOptions {
            entry_point: Some((stage, entry.name.clone())),
            ..Default::default()
        };
        let mut text = String::new();
        let written = hlsl::Writer::new(&mut text, &options, &pipeline).write(&module, &info, None);
        let entry = written?.entry_point_names.remove(0)?;
        let profile = format!("{}_{}", hlsl::shader_stage_to_hlsl_str(stage), model.to_str());
        Ok(Hlsl { text, entry, profile })
    };
    module.entry_points.iter().map(write_entry).collect()
}

/// Each class of register is numbered in the order of the bindings. Immediates take the first
/// constant buffer and move the rest to another space, and `num_workgroups` takes the last.
fn registers(module: &Module) -> hlsl::Options {
    let [mut constants, mut readable, mut writable] = [BindTarget::default(); 3];
    let take = |next: &mut BindTarget| {
        std::mem::replace(next, BindTarget { register: next.register + 1, ..*next })
    };
    let globals = || module.global_variables.iter().map(|(_, global)| global);
    let has_immediates = globals().any(|global| global.space == AddressSpace::Immediate);
    let immediates_target = has_immediates.then(|| take(&mut constants));
    constants.space += u8::from(has_immediates);

    let bound = globals().filter_map(|global| Some((global.binding?, global)));
    let binding_map = bound.sorted_by_key(|(binding, _)| *binding).map(|(binding, global)| {
        let target = match (global.space, &module.types[global.ty].inner) {
            (AddressSpace::Uniform, _) => {
                BindTarget { restrict_indexing: true, ..take(&mut constants) }
            }
            (AddressSpace::Storage { access }, _) if access.contains(StorageAccess::STORE) => {
                take(&mut writable)
            }
            (_, TypeInner::Image { class: ImageClass::Storage { .. }, .. }) => take(&mut writable),
            _ => take(&mut readable),
        };
        (binding, target)
    });
    hlsl::Options {
        binding_map: binding_map.collect(),
        fake_missing_bindings: false,
        immediates_target,
        special_constants_binding: Some(constants),
        restrict_indexing: true,
        ..Default::default()
    }
}
