//! What a stage must keep to, besides being valid, if it is to run everywhere. `docs/architecture.md` gives the reasons.

use std::path::{Path, PathBuf};

use naga::valid::GlobalUse;
use naga::{AddressSpace, Handle, Module, Type, TypeInner};

use super::languages::{Outcome, Stage};

/// Checks the size of the workgroup and of its memory against WebGPU's default limits.
pub fn check_limits(stage: &Stage) -> Outcome<()> {
    let limits = wgpu::Limits::defaults();
    let invocations: u32 = stage.entry().workgroup_size.iter().product();
    if invocations > limits.max_compute_invocations_per_workgroup {
        return Err(format!("a workgroup has {invocations} invocations").into());
    }
    let shared = stage.globals().filter(|(global, _)| global.space == AddressSpace::WorkGroup);
    let sizes = shared.map(|(global, _)| stage.module.types[global.ty].inner.size(stage.module.to_ctx()));
    // WebGPU counts each variable in whole blocks of 16 bytes.
    let bytes: u32 = sizes.map(|size| size.next_multiple_of(16)).sum();
    if bytes > limits.max_compute_workgroup_storage_size {
        return Err(format!("it has {bytes} bytes of workgroup memory").into());
    }
    Ok(())
}

/// Whether every value in a type is an atomic.
fn is_atomic(module: &Module, kind: Handle<Type>) -> bool {
    match &module.types[kind].inner {
        TypeInner::Atomic(_) => true,
        TypeInner::Array { base, .. } => is_atomic(module, *base),
        TypeInner::Struct { members, .. } => members.iter().all(|member| is_atomic(module, member.ty)),
        _ => false,
    }
}

/// Checks that invocations pass values across a barrier only in atomics. Metal's compiler may move any other read or
/// write to the barrier's wrong side. The `msl` is the stage's own.
pub fn check_shared_values_are_atomic(stage: &Stage, msl: &str) -> Outcome<()> {
    let has_storage_barrier = msl.contains("mem_flags::mem_device");
    for (global, usage) in stage.globals() {
        let is_shared = match global.space {
            AddressSpace::WorkGroup => true,
            AddressSpace::Storage { .. } => {
                has_storage_barrier && usage.contains(GlobalUse::READ | GlobalUse::WRITE)
            }
            _ => false,
        };
        if is_shared && !is_atomic(&stage.module, global.ty) {
            let name = global.name.as_deref().unwrap_or_default();
            return Err(format!(
                "`{name}` is shared across barriers, so for Metal it must be made of atomics"
            )
            .into());
        }
    }
    Ok(())
}

/// The one stage of a compute shader that has these declarations, this size of workgroup and this body.
fn kernel(declarations: &str, workgroup: u32, body: &str) -> Stage {
    let source = format!("{declarations}\n@compute @workgroup_size({workgroup}) fn main() {{ {body} }}");
    Stage::all_of(&source, false, &["main".into()]).unwrap().remove(0)
}

#[test]
fn a_workgroup_that_is_over_a_limit_is_refused() {
    let within_limits = |words: u32, workgroup| {
        let declarations = format!("override WORDS = {words}; var<workgroup> tile: array<u32, WORDS>;");
        check_limits(&kernel(&declarations, workgroup, "tile[0] = 1u;")).is_ok()
    };
    assert_eq!(
        [within_limits(4096, 256), within_limits(4097, 256), within_limits(4096, 257)],
        [true, false, false]
    );
}

#[test]
fn a_plain_value_that_crosses_a_barrier_is_refused() {
    let is_allowed = |declaration, body| {
        let stage = kernel(declaration, 64, body);
        check_shared_values_are_atomic(&stage, &stage.msl().unwrap()).is_ok()
    };
    assert!(is_allowed(
        "var<workgroup> a: array<atomic<u32>, 2>;",
        "atomicStore(&a[0], 1u); workgroupBarrier();"
    ));
    assert!(!is_allowed("var<workgroup> a: array<u32, 2>;", "a[0] = 1u; workgroupBarrier();"));
    let buffer = "@group(0) @binding(0) var<storage, read_write> a: array<u32>;";
    assert!(is_allowed(buffer, "a[0] = 1u; a[2] = a[1];"));
    assert!(!is_allowed(buffer, "a[0] = 1u; storageBarrier(); a[2] = a[1];"));
}

/// Whether Rust code may give constants to a pipeline. It does not if it only ever writes a stage's options out in
/// place, as the default or as a struct that has no `constants`.
fn may_give_constants(code: &str) -> bool {
    code.split("compilation_options").skip(1).any(|after| {
        let fields =
            after.strip_prefix(": wgpu::PipelineCompilationOptions {").and_then(|rest| rest.split_once('}'));
        let has_none = fields.is_some_and(|(fields, _)| {
            !fields.contains("constants") && fields.trim_end().ends_with("..Default::default()")
        });
        !has_none && !after.starts_with(": Default::default()")
    })
}

/// The files in a folder and in all those below it.
fn files_under(folder: &Path) -> Vec<PathBuf> {
    let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files_under(&path) } else { vec![path] }).collect()
}

/// WebKit refuses a stage that is given a constant which it does not use. wgpu's own backends accept one, and cannot be
/// asked what they were given, so this reads the code. `tests/web` watches what a browser is given.
#[test]
fn no_stage_is_given_a_constant() {
    assert!(may_give_constants(
        "compilation_options: wgpu::PipelineCompilationOptions { constants, ..Default::default() }"
    ));
    assert!(may_give_constants("compilation_options: options.clone()"));
    let files = files_under(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"));
    let mut stage_count = 0;
    for path in files.iter().filter(|path| !path.ends_with(file!())) {
        let code = std::fs::read_to_string(path).unwrap();
        stage_count += code.matches("compilation_options").count();
        assert!(!may_give_constants(&code), "{path:?} must put a pipeline's constants in its `Variant`");
    }
    assert!(stage_count > 0, "wgpu's options have another name now");
}
