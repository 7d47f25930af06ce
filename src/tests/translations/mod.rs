//! Every pipeline, in every shape, can be given to DirectX 12, Metal and Vulkan, and keeps to what a browser allows.
//!
//! | file | job |
//! |---|---|
//! | `pipelines` | finds the pipelines that any adapter may be given |
//! | `languages` | translates one stage of a pipeline to HLSL, MSL and SPIR-V, as wgpu does |
//! | `rules` | checks what no translator does: WebGPU's limits, and the ways round the faults of Metal and WebKit |
//!
//! `spirv-val` validates the SPIR-V here. Microsoft's compilers need Wine and take minutes, so `scripts/test-compilers`
//! runs them, on the files that this test writes into the folder that `TERRAKILN_TRANSLATIONS` names. Apple's compiler
//! runs only on a Mac, so nothing compiles the MSL.

mod languages;
mod pipelines;
mod rules;

use std::fs;
use std::path::Path;

use naga::back::hlsl::ShaderModel;
use rayon::prelude::*;

use languages::{Outcome, Stage};
use pipelines::Pipeline;

/// Checks each stage of a pipeline, and translates it. With a `folder`, it writes the WGSL and the HLSL there.
fn check(pipeline: &Pipeline, number: usize, folder: Option<&Path>) -> Outcome<()> {
    let source = pipeline.shader.source(&pipeline.variant);
    let has_subgroups = pipeline.variant.subgroups;
    let stages = Stage::all_of(&source, has_subgroups, &pipeline.entries)?;
    let save = |name: String, text: &str| match folder {
        Some(folder) => fs::write(folder.join(format!("{}-{number}-{name}", pipeline.origin.name())), text),
        None => Ok(()),
    };
    let shader_name = pipeline.shader.name.replace('/', "_");
    // wgpu has no subgroup operations in a browser, or with FXC, whose shader model is 5.1.
    let models =
        if has_subgroups { &[ShaderModel::V6_0][..] } else { &[ShaderModel::V5_1, ShaderModel::V6_0] };
    if !has_subgroups {
        save(format!("{shader_name}.wgsl"), &source)?;
    }
    for (index, stage) in stages.iter().enumerate() {
        rules::check_limits(stage)?;
        rules::check_shared_values_are_atomic(stage, &stage.msl()?)?;
        languages::validate_spirv(&stage.spirv()?)?;
        for &model in models {
            let hlsl = stage.hlsl(model, stages.get(index + 1))?;
            let text = format!("// {pipeline}\n{}", hlsl.source);
            save(format!("{shader_name}.{}.{}.hlsl", hlsl.entry, hlsl.profile), &text)?;
        }
    }
    Ok(())
}

#[test]
fn every_pipeline_in_every_shape_translates_for_every_platform() {
    let folder = std::env::var_os("TERRAKILN_TRANSLATIONS");
    let pipelines = pipelines::all();
    let fault_of = |(number, pipeline)| {
        let error = check(pipeline, number, folder.as_ref().map(Path::new)).err()?;
        Some(format!("{pipeline}: {error}"))
    };
    let faults: Vec<_> = pipelines.par_iter().enumerate().filter_map(fault_of).collect();
    // One fault in a shader is found in each of its shapes, so only the first few are shown.
    let first_faults = faults[..faults.len().min(20)].join("\n");
    assert!(faults.is_empty(), "{} of {} pipelines fail:\n{first_faults}", faults.len(), pipelines.len());
}
