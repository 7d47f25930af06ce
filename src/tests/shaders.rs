//! Every kernel against its twin, and every shader against the host. A new op needs no edit here.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use naga::valid::{Capabilities, ValidationFlags, Validator};
use pollster::block_on;

use crate::base::{Error, Format, Grid, Monitor, Result, Size};
use crate::bench::cases::{CASES, Case, Work};
use crate::compute::gpu::SHADERS;
use crate::compute::{Backend, Executor, Gpu, Kernel, LAYOUTS, Shader, Uniform, cpu};
use crate::ops::mask::Mask;
use crate::ops::{Declaration, HEIGHT, Layer, OPS, Target};
use crate::params::{Changes, Kind, MaskName, Param, Params, Stated, Value, Values};
use crate::recipe::{Recipe, Step};
use crate::render::{Renderer, View};
use crate::tuning::kernels::{TUNABLE, Tunable};
use crate::world::{World, tests::banded};

/// Ragged in words and in quads, and wide enough for a kernel that works from coarse to fine.
const SIZE: Size = Size { width: 133, height: 37 };
/// A bit a point needs this many rows to outgrow a binding of the banded GPU.
const CELLS_SIZE: Size = Size { height: 651, ..SIZE };
/// Stands in for a larger limit of a whole number, which would take too long.
const LARGEST_WHOLE: i64 = 130;
/// Heights to start from: gentle enough for masks to vary, and then at both ends of the range.
const GROUNDS: [&str; 2] = ["random max=40", "random min=-32768 max=32767.99"];
/// A named field that is there from the start, and passes both ends of a mask's range.
const OTHER: &str = "random field=other min=-0.5 max=1.5 variant=7";
/// One for Life's kernel, and one for each kernel on tiles that needs no file.
pub const RULES: [&str; 4] =
    ["B1356/S0247", "12-a/2ik3/5", "R3,C3,M1,S9..24,B14..20,NM", "R4,C0,M0,S9..20,B14..20,NN"];
type Start = (&'static str, Option<Size>);
const USUAL: Start = (GROUNDS[0], None);

fn backends() -> [Backend; 3] {
    [Backend::Cpu, Backend::Gpu(Gpu::new().unwrap()), Backend::Gpu(banded(12 << 10))]
}

fn files_in_folders_of(folder: &str) -> BTreeSet<PathBuf> {
    let list = |folder: PathBuf| folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    list(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)).flat_map(list).collect()
}

/// Runs an op on random cells and heights. Cells then go through each automaton, which reads their history.
fn run((ground, size): Start, op: &Declaration, given: &Changes, backend: &Backend) -> Result<World> {
    let step = Step::new(op, given.clone())?;
    let on_cells = step.changes(Layer::Cells);
    let examples = OPS.iter().map(|op| Step::new(op, op.example.clone()).unwrap());
    let automata = examples.filter(|next| on_cells && next.generations().is_some());
    let mut recipe: Recipe = "seed = 11\ncell_size = 16".parse()?;
    recipe.size = size.or(Some(if on_cells { CELLS_SIZE } else { SIZE }));
    for step in ["cells".parse()?, ground.parse()?, OTHER.parse()?, step].into_iter().chain(automata) {
        recipe.push(step)?;
    }
    World::run(&recipe, backend)
}

pub fn outcome(mut world: World) -> Result<Vec<String>> {
    let mut parts = Vec::from_iter(world.warnings()?.iter().map(ToString::to_string));
    parts.push(world.heights()?.digest());
    for (name, field) in world.state.fields().iter() {
        parts.push(format!("{name}: {}", block_on(field.read())?.digest()));
    }
    for field in world.state.terrain().stored_fields() {
        parts.push(block_on(field.read())?.digest());
    }
    parts.push(format!("{:?}", world.state.terrain().lines()));
    parts.extend(
        world
            .state
            .terrain()
            .stands()
            .iter()
            .map(|stand| crate::base::digest(&[bytemuck::cast_slice(&stand.objects)])),
    );
    parts.extend(world.dungeon().map(|dungeon| dungeon.digest()));
    parts.extend(world.level().map(|level| level.digest()));
    Ok(parts)
}

/// An op's example. If that names a file, the first sample that the op accepts takes its place.
pub fn example(op: &Declaration) -> Changes {
    let with_file = |path: PathBuf| {
        let mut given = op.example.clone();
        for (_, value) in given.iter_mut().filter(|(param, _)| param.kind.is_path()) {
            *value = Value::Text(path.to_str().unwrap().into());
        }
        given
    };
    let mut tries = files_in_folders_of("tests/samples").into_iter().map(with_file);
    tries.find(|given| run(USUAL, op, given, &Backend::Cpu).is_ok()).expect(op.name)
}

/// `base`, and `base` with one parameter changed: to each choice, each flag and each limit.
fn variations(base: &Changes, params: &'static [Param]) -> Vec<Changes> {
    let points = |places: &[[f64; 2]]| Value::Points(places.iter().copied().map(Into::into).collect());
    let mut all = vec![base.clone()];
    for param in params {
        let values = match param.kind {
            Kind::Whole { min, max } => [min, LARGEST_WHOLE.clamp(min, max)].map(Value::Whole).into(),
            Kind::Real { min, max } => [min, max].map(Value::Real).into(),
            Kind::Choice(names) => (0..names.len()).map(Value::Choice).collect(),
            Kind::Flag => [false, true].map(Value::Flag).into(),
            Kind::Rule => RULES.map(|rule| Value::Rule(rule.parse().unwrap())).into(),
            Kind::Field => [HEIGHT, "other"].map(|name| Value::Text(name.into())).into(),
            Kind::Mask => ["none", "slope", "cells", "other"].map(|name| Value::Text(name.into())).into(),
            Kind::Place => [&[[0.0, 1.0]], &[[-1.0, 2.0]], &[[0.31, 0.77]]].map(|place| points(place)).into(),
            Kind::Places { .. } => [
                &[[0.3, 0.6]][..],
                &[[0.0, 0.0], [1.0, 1.0]],
                &[[-1.0, 0.4], [2.0, 0.5], [0.4, 2.0]],
                &[[0.1, 0.1], [0.9, 0.9], [0.9, 0.1], [0.1, 0.9], [0.1, 0.9]],
            ]
            .map(points)
            .into(),
            Kind::Curve => vec![points(&[[0.1, 1.0], [0.4, 0.0], [0.41, 0.7]])],
            // A list whose entries have places is drawn by a kernel. Its entries are varied, four to a list.
            Kind::Rows(keys) if keys.iter().any(|key| matches!(key.kind, Kind::Places { .. })) => {
                let kinds = variations(&Vec::new(), &keys[..1]);
                let rows = kinds.iter().flat_map(|kind| variations(kind, &keys[1..])).map(Values);
                let is_allowed = |row: &Values| {
                    Step::new(
                        Declaration::named("brush").unwrap(),
                        vec![(param, Value::Rows(vec![row.clone()]))],
                    )
                    .is_ok()
                };
                Vec::from_iter(rows.filter(is_allowed))
                    .chunks(4)
                    .map(|rows| Value::Rows(rows.into()))
                    .collect()
            }
            Kind::Text | Kind::File | Kind::Files | Kind::Colour | Kind::Many(_) | Kind::Rows(_) => {
                Vec::new()
            }
        };
        all.extend(values.into_iter().map(|value| [base.clone(), vec![(param, value)]].concat()));
    }
    all
}

fn check_twins(op: &Declaration, [cpu, whole, banded]: &[Backend; 3]) {
    let example = example(op);
    let mut all = variations(&example, op.params);
    // A field that it may read is tried with each other parameter.
    let default_op = (op.read)(&Values::default());
    let alternatives = default_op.capabilities().editor_hints.map_or(&[][..], |hints| hints.alternatives());
    let others = example.iter().filter(|(param, _)| !alternatives.contains(&param.name));
    let others = Changes::from_iter(others.cloned());
    for param in op.params.iter().filter(|param| matches!(param.kind, Kind::Field)) {
        all.extend(variations(
            &[others.clone(), vec![(param, Value::Text("other".into()))]].concat(),
            op.params,
        ));
    }
    if op.takes_mask {
        let mask = Mask::default().changes(|mask| {
            mask.mask = Stated::new(MaskName(HEIGHT.into()));
            mask.mask_low = Some(10.0);
            mask.mask_high = Some(30.0);
        });
        let weights = Mask::default().changes(|mask| mask.mask = Stated::new(MaskName("other".into())));
        let fields = if op.takes_field { Target::table() } else { &[] };
        all.extend(variations(&[example.clone(), weights].concat(), fields));
        all.extend(variations(&[example, mask].concat(), Mask::table()));
    }
    let reads_heights = op.takes_mask || op.group == "Water";
    let grounds = &GROUNDS[..1 + usize::from(reads_heights)];
    let varied = grounds.iter().flat_map(|ground| all.iter().map(|given| ((*ground, None), given)));
    let least = ((GROUNDS[0], Some(Size::square(2))), &all[0]);
    for (start, given) in varied.chain([least]) {
        let expected = match run(start, op, given, cpu).and_then(outcome) {
            // A limit may contradict another parameter.
            Err(Error::Input(_)) => continue,
            other => other.unwrap(),
        };
        let shown = Vec::from_iter(given.iter().map(|(param, value)| (param.name, param.display(value))));
        let case = format!("{} {shown:?} on {start:?}", op.name);
        for (name, backend) in [("one band", whole), ("many bands", banded)] {
            let found = run(start, op, given, backend).and_then(outcome).map_err(|error| error.to_string());
            // Tiles are not cut into bands: they must fit one binding, and are otherwise refused.
            if name == "many bands" && found.as_ref().is_err_and(|error| error.contains("tiles of")) {
                continue;
            }
            assert_eq!(found.as_ref(), Ok(&expected), "{case}: WGSL in {name}, then twin");
        }
    }
}

/// Parses a shader that must be valid with no optional capability.
fn validated(shader: Shader) -> naga::Module {
    let (name, source) = (shader.name, &shader.source(None));
    let parsed = naga::front::wgsl::parse_str(source);
    let module = parsed.unwrap_or_else(|error| panic!("{name}: {}", error.emit_to_string(source)));
    if let Err(error) = Validator::new(ValidationFlags::all(), Capabilities::empty()).validate(&module) {
        panic!("{name}: {}", error.emit_to_string(source));
    }
    module
}

/// Checks that each file under `wgsl/{folder}` has been compiled, with each of its compute entry points.
fn check_reached(folder: &str, by: &str) {
    let shaders = SHADERS.with_borrow(Clone::clone);
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("wgsl").join(folder);
    for path in files_in_folders_of("wgsl").iter().filter(|path| path.starts_with(&folder)) {
        let text = std::fs::read_to_string(path).unwrap();
        let code = text.lines().rfind(|line| line.starts_with("fn ") || line.starts_with("struct ")).unwrap();
        let own = shaders.iter().find(|(shader, _)| shader.text == text);
        let is_common = path.parent().unwrap().ends_with("common");
        let found = own
            .or_else(|| shaders.iter().find(|(shader, _)| is_common && shader.source(None).contains(code)));
        let (shader, compiled) = found.unwrap_or_else(|| panic!("no {by} runs {path:?}"));
        for entry in validated(*shader).entry_points.iter().filter(|_| own.is_some()) {
            let reached = entry.stage != naga::ShaderStage::Compute || compiled.contains(&&*entry.name);
            assert!(reached, "no {by} runs {} in {path:?}", entry.name);
        }
    }
}

/// The glam or Rust type that stands for a WGSL one.
fn host_type(kind: &naga::TypeInner) -> String {
    let [scalar, vector] = match kind.scalar_kind() {
        Some(naga::ScalarKind::Uint) => ["u32", "UVec"],
        Some(naga::ScalarKind::Sint) => ["i32", "IVec"],
        _ => ["f32", "Vec"],
    };
    match kind {
        naga::TypeInner::Scalar(_) => scalar.into(),
        naga::TypeInner::Vector { size, .. } => format!("{vector}{}", *size as u8),
        naga::TypeInner::Matrix { columns, rows, .. } if columns == rows => format!("Mat{}", *rows as u8),
        other => panic!("no host type for {other:?}"),
    }
}

/// Checks that the shaders' bound structs and the host's have the same names, types, offsets and sizes.
fn check_layouts() {
    let mut wgsl = BTreeSet::new();
    for shader in SHADERS.take().into_keys() {
        let naga::Module { types, global_variables, .. } = validated(shader);
        for (_, global) in global_variables.iter().filter(|(_, global)| global.binding.is_some()) {
            let naga::TypeInner::Struct { members, span } = &types[global.ty].inner else {
                assert_ne!(global.space, naga::AddressSpace::Uniform, "{}: not a struct", shader.name);
                continue;
            };
            let fields = members.iter().map(|field| {
                let kind = host_type(&types[field.ty].inner);
                format!("{}: {kind} at {}", field.name.as_ref().unwrap(), field.offset)
            });
            wgsl.insert((types[global.ty].name.clone().unwrap(), u64::from(*span), Vec::from_iter(fields)));
        }
    }
    let host = BTreeSet::from_iter(LAYOUTS.take().into_iter().map(|layout| {
        let fields = layout.fields.iter().map(|((name, kind), offset)| {
            format!("{name}: {} at {offset}", kind.rsplit("::").next().unwrap())
        });
        (layout.name.to_owned(), layout.size, Vec::from_iter(fields))
    }));
    assert!(wgsl == host, "only in WGSL: {:#?}\nonly in Rust: {:#?}", &wgsl - &host, &host - &wgsl);
}

/// One test, since its last checks are of all that it has run.
#[test]
fn every_kernel_is_timed_and_equals_its_twin_and_every_shader_fits_the_host() {
    let backends = backends();
    let gpu = backends[1].gpu().unwrap();
    let has_own_kernels = |case: &&Case| !matches!(case.work, Work::Frame { .. } | Work::Layout(..));
    for case in CASES.iter().filter(|case| case.usual).filter(has_own_kernels) {
        pollster::block_on(crate::bench::trials(case, SIZE, Some(gpu), &Monitor::default()))
            .expect(case.name);
    }
    // A card's shapes may run other entry points.
    for Tunable { case, .. } in &TUNABLE {
        let trials =
            pollster::block_on(crate::bench::trials(case, SIZE, backends[2].gpu(), &Monitor::default()));
        trials.expect(case.name);
    }
    check_reached("ops", "benchmark case");

    let mut renderer = Renderer::new(gpu).unwrap();
    for op in OPS.iter() {
        check_twins(op, &backends);
        let mut world = run(USUAL, op, &example(op), &backends[1]).unwrap();
        for view in [View::default(), View { flat: true, edges: true, ..View::default() }] {
            renderer.picture(&mut world, &view, [32, 24]).unwrap();
        }
    }
    let rules = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/samples/rules");
    let [expected, found] = [&backends[0], &backends[1]].map(|backend| {
        let steps = format!(
            "step = [{{ op = 'cells', states = 23 }}, {{ op = 'life', rule = 'Sums', rules = '{rules}' }}]"
        );
        let mut world = World::run(&steps.parse().unwrap(), backend).unwrap();
        renderer.picture(&mut world, &View { flat: true, ..View::default() }, [32, 24]).unwrap();
        outcome(world).unwrap()
    });
    assert_eq!(found, expected);
    #[cfg(feature = "viewer")]
    crate::viewer::Painter::new(gpu, wgpu::TextureFormat::Rgba8Unorm);
    check_reached("", "op, benchmark case or picture");
    check_layouts();
}

/// The shader of [`Mix`].
macro_rules! mix {
    ($sign:literal) => {
        Shader {
            name: $sign,
            text: concat!(
                "#import common/field\n#import common/points\n",
                "@group(0) @binding(LIST) var<storage, read> list: array<i32>;
                fn new_value(at: vec2<u32>, unused: i32) -> i32 {
                    let values = vec4(source[input_index(0u, at)], second[input_index(1u, at)],
                        third[input_index(2u, at)], fourth[input_index(3u, at)]);
                    return dot(values, vec4(list[0], list[1], list[2], list[3])) * ",
                $sign,
                "; }"
            ),
        }
    };
}

/// Weighs four fields by a list. Each sign has a shader of its own, with the same entry point.
struct Mix<const SIGN: i32>([u32; 4]);

impl<const SIGN: i32> Uniform for Mix<SIGN> {}

impl<const SIGN: i32> Kernel for Mix<SIGN> {
    const SHADER: Shader = if SIGN > 0 { mix!("1") } else { mix!("-1") };

    fn list(&self) -> &[u32] {
        &self.0
    }

    fn cpu(&self, job: cpu::Job) -> Result<()> {
        let inputs = job.inputs;
        job.points(|at, _| -> i32 { (0..4).map(|n| SIGN * inputs[n].at(at) * self.0[n] as i32).sum() })
    }
}

#[test]
fn a_kernel_may_read_four_fields_and_a_list_and_share_its_entry_name() {
    let [cpu, whole, banded] = backends().map(|backend| {
        let mut executor = Executor::new(&backend, &Monitor::default()).unwrap();
        let inputs = [1, 2, 3, 4].map(|index| {
            // Each has a pitch of its own.
            let size = Size { width: SIZE.width + 8 * index, ..SIZE };
            let words = (0..size.area() as u32).map(|at| at * at % (1000 + index)).collect();
            block_on(executor.upload("input", &Grid { size, format: Format::WORD, words })).unwrap()
        });
        let plus = block_on(executor.make(&Mix::<1>([2, 3, 5, 7]), &inputs.each_ref(), SIZE));
        let minus = block_on(executor.make(&Mix::<-1>([2, 3, 5, 7]), &inputs.each_ref(), SIZE));
        [plus, minus].map(|field| block_on(field.unwrap().read()).unwrap().digest())
    });
    assert_eq!([&whole, &banded], [&cpu; 2]);
}
