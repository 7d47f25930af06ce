//! Finding the pipelines that any adapter may be given, with no list of them.
//!
//! A kernel's host code chooses its entry point and its constants, so that code is run, under a dry trace, which notes
//! each dispatch but compiles and runs none. Render pipelines have no shapes, and are read from the shaders.

use std::collections::{BTreeMap, HashSet};
use std::fmt::{self, Display};
use std::panic::{AssertUnwindSafe, catch_unwind};

use naga::{Binding, Module, ShaderStage, TypeInner};
use wgpu::DeviceType;

use crate::base::{Monitor, Size};
use crate::bench::cases::{CASES, Case, Work};
use crate::compute::gpu::{PipelineKey, Shape, Tuning};
use crate::compute::{Backend, Gpu, Shader, Variant};
use crate::ops::OPS;
use crate::params::{Kind, Param, Value};
use crate::tests::support::{DEFAULT_START, SIZE, files_in_folders_of, run};
use crate::tests::variations::variations_of;
use crate::tuning::kernels::{Family, TUNABLE, Tunable};
use crate::world::World;

/// The side of the largest grid that is traced. A kernel may take only part of its shape on a small grid, so as to have
/// enough invocations, but takes all of it on one as large as this.
const LARGE_SIDE: u32 = 4096;
/// The cases that are also run in earnest, since they choose their dispatches by what they read back.
const READING_CASES: [&str; 2] = ["lakes", "rivers"];

/// Why an adapter may be given a pipeline. The slowest compiler is run only on the first two kinds.
#[derive(Clone, Copy)]
pub enum Origin {
    /// The pipeline is one that runs before any tuning.
    BuiltIn,
    /// `terrakiln tune` may choose the pipeline, and each number of its shape is the least in its family, or each is the greatest.
    Extreme,
    /// `terrakiln tune` may choose it.
    Tuned,
}

impl Origin {
    pub fn name(self) -> &'static str {
        match self {
            Self::BuiltIn => "builtin",
            Self::Extreme => "extreme",
            Self::Tuned => "tuned",
        }
    }
}

/// A compute or a render pipeline.
pub struct Pipeline {
    pub shader: Shader,
    pub variant: Variant,
    /// A compute entry point, or a vertex and a fragment one.
    pub entries: Vec<String>,
    pub origin: Origin,
}

impl Display for Pipeline {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Variant { constants, subgroups, .. } = &self.variant;
        let with = if *subgroups { "with" } else { "without" };
        write!(f, "{}: {}, {with} subgroups, {constants:?}", self.shader.name, self.entries.join(" and "))
    }
}

/// Every pipeline, once each.
pub fn all() -> Vec<Pipeline> {
    let mut gpu = Gpu::new().unwrap();
    let mut traced = Vec::new();
    for (device, has_subgroups) in
        [(DeviceType::Cpu, false), (DeviceType::DiscreteGpu, false), (DeviceType::DiscreteGpu, true)]
    {
        gpu.tuning = Tuning::new(device, has_subgroups);
        traced.extend(built_in(&gpu).into_iter().map(|key| (key, Origin::BuiltIn)));
    }
    for shader in shaders().filter(|shader| shader.name.starts_with("ops/")) {
        assert!(traced.iter().any(|(key, _)| key.shader == shader), "no trace reaches {}", shader.name);
    }
    for kernel in &TUNABLE {
        for family in kernel.families {
            let shapes = shapes_of(family);
            let extremes = [shapes[0], shapes[shapes.len() - 1]].map(|shape| (shape, Origin::Extreme));
            for (shape, origin) in
                extremes.into_iter().chain(shapes.iter().map(|&shape| (shape, Origin::Tuned)))
            {
                let keys = on_large_grid(kernel, &kernel.with_shape(&gpu, shape));
                traced.extend(keys.into_iter().map(|key| (key, origin)));
            }
        }
    }

    let mut seen = HashSet::new();
    traced.retain(|(key, _)| seen.insert(key.clone()));
    let traced = traced.into_iter().map(|(PipelineKey { shader, entry, variant }, origin)| Pipeline {
        shader,
        variant,
        entries: vec![entry.into()],
        origin,
    });
    shaders().flat_map(as_written).chain(traced).collect()
}

/// Every shape of a family, from that with the least numbers to that with the greatest.
fn shapes_of(family: &Family) -> Vec<Shape> {
    let mut shapes = vec![family.start];
    for (field, values) in family.choices() {
        let with_each_value = |shape: Shape| {
            values.iter().map(move |&value| {
                let mut shape = shape;
                *field(&mut shape) = value;
                shape
            })
        };
        shapes = shapes.into_iter().flat_map(with_each_value).collect();
    }
    shapes.sort_by_key(|shape| (shape.fused, shape.strip_rows, shape.workgroup));
    shapes
}

/// The pipelines that `work` dispatches on this GPU. If the trace `is_dry`, whatever the work reads back is zeros.
fn dispatched(gpu: &Gpu, is_dry: bool, work: impl FnOnce(&Backend)) -> Vec<PipelineKey> {
    gpu.start_trace();
    gpu.traced(|trace| trace.is_dry = is_dry);
    work(&Backend::Gpu(gpu.clone()));
    gpu.take_trace().pipelines.into_iter().map(|used| used.key).collect()
}

/// The pipelines of a tunable kernel's case, on a grid that is large enough for the whole of its shape.
fn on_large_grid(kernel: &Tunable, gpu: &Gpu) -> Vec<PipelineKey> {
    let Work::Step(step) = kernel.case.work else { panic!("a kernel is tuned on a step") };
    let mut recipe = kernel.case.recipe(Size::square(kernel.hardware_side.min(LARGE_SIDE))).unwrap();
    recipe.push(step.parse().unwrap()).unwrap();
    dispatched(gpu, true, |backend| drop(World::run(&recipe, backend).unwrap()))
}

/// The pipelines that this GPU is given by the benchmark's cases, and by each op with each of its choices, rules and masks.
fn built_in(gpu: &Gpu) -> Vec<PipelineKey> {
    let run_case = |case: &Case, backend: &Backend| {
        pollster::block_on(crate::bench::outcome(case, SIZE, backend, &Monitor::default()))
    };
    let has_own_kernels =
        |case: &&Case| !matches!(case.work, Work::Frame { .. } | Work::Layout(..) | Work::TenfoldLevel);
    let is_number =
        |(param, _): &(&Param, Value)| matches!(param.kind, Kind::Whole { .. } | Kind::Real { .. });
    let mut keys = Vec::new();
    // Zeros that no real run could give may make the work fail or panic. Its dispatches until then still count.
    let mut attempt = |work: &dyn Fn(&Backend)| {
        keys.extend(dispatched(gpu, true, |backend| _ = catch_unwind(AssertUnwindSafe(|| work(backend)))));
    };
    for case in CASES.iter().filter(|case| case.runs_by_default).filter(has_own_kernels) {
        attempt(&|backend| _ = run_case(case, backend));
    }
    for op in OPS.iter() {
        for given in variations_of(op).iter().filter(|given| !given.last().is_some_and(is_number)) {
            attempt(&|backend| _ = run(DEFAULT_START, op, given, backend));
        }
    }
    for name in READING_CASES {
        let case = CASES.iter().find(|case| case.name == name).expect(name);
        keys.extend(dispatched(gpu, false, |backend| drop(run_case(case, backend).expect(name))));
    }
    keys.extend(TUNABLE.iter().flat_map(|kernel| on_large_grid(kernel, gpu)));
    keys
}

/// Every file under `wgsl/` that is not only for importing.
fn shaders() -> impl Iterator<Item = Shader> {
    files_in_folders_of("wgsl").into_iter().filter_map(|path| {
        let folder = path.parent()?.file_name()?.to_str()?;
        let name = format!("{folder}/{}", path.file_stem()?.to_str()?);
        let text = std::fs::read_to_string(&path).unwrap();
        (folder != "common").then(|| Shader { name: name.leak(), text: text.leak() })
    })
}

/// The pipelines that a shader's text alone describes. Each compute entry point is taken with its default constants,
/// since the host dispatches some only for what it reads back. Each vertex entry point is taken with each fragment
/// one that can follow it, with all switches off and with all on. A switch only picks between branches, and naga
/// translates both.
fn as_written(shader: Shader) -> Vec<Pipeline> {
    let source = shader.source(&Variant::default());
    let parsed = naga::front::wgsl::parse_str(&source);
    let module = parsed.unwrap_or_else(|error| panic!("{}: {}", shader.name, error.emit_to_string(&source)));
    let entries = |stage| module.entry_points.iter().filter(move |entry| entry.stage == stage);
    let pipeline = |entries: &[&str], variant| Pipeline {
        shader,
        variant,
        entries: entries.iter().map(ToString::to_string).collect(),
        origin: Origin::BuiltIn,
    };

    let mut pipelines = Vec::new();
    for entry in entries(ShaderStage::Compute) {
        pipelines.push(pipeline(&[&entry.name], Variant::default()));
        if shader.text.contains("#if subgroups") {
            pipelines.push(pipeline(&[&entry.name], Variant { subgroups: true, ..Variant::default() }));
        }
    }

    let overrides = module.overrides.iter().map(|(_, declared)| declared);
    let switches =
        overrides.filter(|declared| module.types[declared.ty].inner == TypeInner::Scalar(naga::Scalar::BOOL));
    let switches = Vec::from_iter(switches.map(|switch| &*switch.name.clone().unwrap().leak()));
    for fragment in entries(ShaderStage::Fragment) {
        let inputs =
            locations(&module, fragment.function.arguments.iter().map(|input| (input.ty, &input.binding)));
        let count_before = pipelines.len();
        for vertex in entries(ShaderStage::Vertex) {
            let outputs =
                locations(&module, vertex.function.result.iter().map(|output| (output.ty, &output.binding)));
            if inputs.iter().any(|(location, input)| outputs.get(location) != Some(input)) {
                continue;
            }
            for value in [0, 1] {
                let constants = switches.iter().map(|&name| (name, value)).collect();
                pipelines.push(pipeline(
                    &[&vertex.name, &fragment.name],
                    Variant { constants, ..Variant::default() },
                ));
            }
        }
        assert!(pipelines.len() > count_before, "{}: no vertex shader fits {}", shader.name, fragment.name);
    }
    pipelines
}

/// The type and the binding of each `@location` among these values and their members.
fn locations<'a>(
    module: &'a Module,
    values: impl Iterator<Item = (naga::Handle<naga::Type>, &'a Option<Binding>)>,
) -> BTreeMap<u32, (naga::Handle<naga::Type>, &'a Binding)> {
    let members = values.flat_map(|(kind, binding)| match &module.types[kind].inner {
        TypeInner::Struct { members, .. } => {
            members.iter().map(|member| (member.ty, &member.binding)).collect()
        }
        _ => vec![(kind, binding)],
    });
    let located = members.filter_map(|(kind, binding)| match binding.as_ref()? {
        binding @ Binding::Location { location, .. } => Some((*location, (kind, binding))),
        Binding::BuiltIn(_) => None,
    });
    located.collect()
}
