//! Translating one stage of a pipeline to each platform's language, by naga, with the options that wgpu 30 gives it.
//!
//! Where wgpu's options depend on the adapter, these are the ones for the oldest that can run the stage. The numbers of
//! registers and slots are not wgpu's, which come from a pipeline's layout.

use std::io::Write;
use std::process::{Command, Stdio};

use naga::back::{hlsl, msl, pipeline_constants, spv};
use naga::proc::{BoundsCheckPolicies, BoundsCheckPolicy};
use naga::valid::{Capabilities, GlobalUse, ModuleInfo, ValidationFlags, Validator};
use naga::{AddressSpace, Binding, EntryPoint, GlobalVariable, Module, ScalarKind, ShaderStage, TypeInner};

pub type Outcome<T> = Result<T, Box<dyn std::error::Error>>;

/// The checks of indexes that wgpu asks for where the adapter makes none of its own.
const BOUNDS_CHECKS: BoundsCheckPolicies = BoundsCheckPolicies {
    index: BoundsCheckPolicy::Restrict,
    buffer: BoundsCheckPolicy::Restrict,
    image_load: BoundsCheckPolicy::Restrict,
    binding_array: BoundsCheckPolicy::Unchecked,
};

/// A module that holds one entry point, with its constants worked out.
pub struct Stage {
    pub module: Module,
    info: ModuleInfo,
}

/// HLSL, and what a compiler must be told of it.
pub struct Hlsl {
    pub source: String,
    pub entry: String,
    /// The stage and the shader model, such as `cs_5_1`.
    pub profile: String,
}

impl Stage {
    /// Validates WGSL, and gives the stage of each of these entry points.
    pub fn all_of(source: &str, has_subgroups: bool, entries: &[String]) -> Outcome<Vec<Self>> {
        let module = naga::front::wgsl::parse_str(source).map_err(|error| error.emit_to_string(source))?;
        let capabilities = if has_subgroups { Capabilities::SUBGROUP } else { Capabilities::empty() };
        let validated = Validator::new(ValidationFlags::all(), capabilities).validate(&module);
        let info = validated.map_err(|error| error.emit_to_string(source))?;
        let stage_of = |name: &String| {
            let entry =
                module.entry_points.iter().find(|entry| entry.name == *name).ok_or("no such entry point")?;
            // No constant is given, so this fails if one that the stage uses has no value in the source.
            let (module, info) = pipeline_constants::process_overrides(
                &module,
                &info,
                Some((entry.stage, name)),
                &Default::default(),
            )
            .map_err(|error| format!("{error:?}"))?;
            Ok(Self { module: module.into_owned(), info: info.into_owned() })
        };
        entries.iter().map(stage_of).collect()
    }

    pub fn entry(&self) -> &EntryPoint {
        &self.module.entry_points[0]
    }

    /// The module's variables that the entry point uses, each with how it does.
    pub fn globals(&self) -> impl Iterator<Item = (&GlobalVariable, GlobalUse)> {
        let uses = self.info.get_entry_point(0);
        let globals = self.module.global_variables.iter().map(|(handle, global)| (global, uses[handle]));
        globals.filter(|(_, usage)| !usage.is_empty())
    }

    /// The HLSL for DirectX 12. A vertex stage puts out only what the `next` stage takes in.
    pub fn hlsl(&self, shader_model: hlsl::ShaderModel, next: Option<&Self>) -> Outcome<Hlsl> {
        // Each bind group has the register space of its number, so the spaces that wgpu adds come after those.
        let space = |space, register| hlsl::BindTarget { space, register, ..Default::default() };
        let sampler_indexes = |group| (hlsl::SamplerIndexBufferKey { group }, space(6, group));
        let options = hlsl::Options {
            shader_model,
            sampler_heap_target: hlsl::SamplerHeapBindTargets {
                standard_samplers: space(4, 0),
                comparison_samplers: space(5, 0),
            },
            sampler_buffer_binding_map: (0..4).map(sampler_indexes).collect(),
            special_constants_binding: Some(space(7, 0)),
            zero_initialize_workgroup_memory: false,
            ..Default::default()
        };
        let EntryPoint { stage, name, .. } = self.entry();
        let pipeline = hlsl::PipelineOptions { entry_point: Some((*stage, name.clone())) };
        let fragment = next.and_then(|next| hlsl::FragmentEntryPoint::new(&next.module, &next.entry().name));
        let mut source = String::new();
        let mut writer = hlsl::Writer::new(&mut source, &options, &pipeline);
        let entry = writer.write(&self.module, &self.info, fragment.as_ref())?.entry_point_names.remove(0)?;
        let profile = format!("{}_{}", hlsl::shader_stage_to_hlsl_str(*stage), shader_model.to_str());
        Ok(Hlsl { source, entry, profile })
    }

    /// The MSL for Metal 2.3, which is that of macOS 11, the oldest system that Rust builds for on Apple's own chips.
    pub fn msl(&self) -> Outcome<String> {
        let mut resources = msl::BindingMap::new();
        for (global, binding) in self.globals().filter_map(|(global, _)| Some((global, global.binding?))) {
            let slot = resources.len() as u8;
            let mut target = msl::BindTarget::default();
            match self.module.types[global.ty].inner {
                TypeInner::Sampler { .. } => target.sampler = Some(msl::BindSamplerTarget::Resource(slot)),
                TypeInner::Image { .. } => target.texture = Some(slot),
                _ => target.buffer = Some(slot),
            }
            target.mutable = matches!(global.space, AddressSpace::Storage { access } if access.contains(naga::StorageAccess::STORE));
            resources.insert(binding, target);
        }
        let sizes_slot = resources.len() as u8;
        let resources =
            msl::EntryPointResources { resources, sizes_buffer: Some(sizes_slot), immediates_buffer: None };
        let EntryPoint { stage, name, .. } = self.entry();
        let options = msl::Options {
            lang_version: (2, 3),
            per_entry_point_map: [(name.clone(), resources)].into(),
            fake_missing_bindings: false,
            bounds_check_policies: BOUNDS_CHECKS,
            zero_initialize_workgroup_memory: false,
            ..Default::default()
        };
        let pipeline = msl::PipelineOptions {
            entry_point: Some((*stage, name.clone())),
            vertex_pulling_transform: true,
            vertex_buffer_mappings: Vec::from_iter(self.vertex_buffer(sizes_slot + 1)),
            ..Default::default()
        };
        let (source, mut info) = msl::write_string(&self.module, &self.info, &options, &pipeline)?;
        info.entry_point_names.remove(0)?;
        Ok(source)
    }

    /// A buffer that holds a vertex stage's inputs, if it has any. On Metal, wgpu has the shader fetch them itself.
    fn vertex_buffer(&self, slot: u8) -> Option<msl::VertexBufferMapping> {
        const INPUT_BYTES: u32 = 16;
        let attribute = |input: &naga::FunctionArgument| {
            let Some(Binding::Location { location, .. }) = input.binding else { return None };
            let format = match self.module.types[input.ty].inner.scalar_kind()? {
                ScalarKind::Float => wgpu::VertexFormat::Float32x4,
                _ => wgpu::VertexFormat::Uint32x4,
            };
            Some(msl::AttributeMapping { shader_location: location, offset: INPUT_BYTES * location, format })
        };
        let attributes = Vec::from_iter(self.entry().function.arguments.iter().filter_map(attribute));
        (self.entry().stage == ShaderStage::Vertex && !attributes.is_empty()).then(|| {
            msl::VertexBufferMapping {
                id: slot.into(),
                stride: INPUT_BYTES * attributes.len() as u32,
                step_mode: msl::VertexBufferStepMode::ByInstance,
                attributes,
            }
        })
    }

    /// The SPIR-V for Vulkan 1.1, which is the first to have subgroup operations.
    pub fn spirv(&self) -> Outcome<Vec<u32>> {
        let options = spv::Options {
            lang_version: (1, 3),
            flags: spv::WriterFlags::LABEL_VARYINGS | spv::WriterFlags::FORCE_POINT_SIZE,
            bounds_check_policies: BOUNDS_CHECKS,
            zero_initialize_workgroup_memory: spv::ZeroInitializeWorkgroupMemoryMode::None,
            ..Default::default()
        };
        let pipeline =
            spv::PipelineOptions { shader_stage: self.entry().stage, entry_point: self.entry().name.clone() };
        Ok(spv::write_vec(&self.module, &self.info, &options, Some(&pipeline))?)
    }
}

/// Has Khronos's `spirv-val` check a module against the rules of Vulkan 1.1.
pub fn validate_spirv(words: &[u32]) -> Outcome<()> {
    let mut command = Command::new("spirv-val");
    command.args(["--target-env", "vulkan1.1", "-"]).stdin(Stdio::piped()).stderr(Stdio::piped());
    let mut validator = command.spawn().map_err(|error| format!("spirv-val, of spirv-tools: {error}"))?;
    validator.stdin.take().expect("it is piped").write_all(bytemuck::cast_slice(words))?;
    let output = validator.wait_with_output()?;
    if output.status.success() { Ok(()) } else { Err(String::from_utf8_lossy(&output.stderr).into()) }
}

#[test]
fn spirv_that_is_cut_short_is_refused() {
    let stages = Stage::all_of("@compute @workgroup_size(1) fn main() {}", false, &["main".into()]).unwrap();
    let words = stages[0].spirv().unwrap();
    validate_spirv(&words).unwrap();
    let error = validate_spirv(&words[..words.len() - 1]).unwrap_err();
    assert!(error.to_string().contains("OpFunctionEnd"), "{error}");
}
