//! No shader is left untested: every file under `wgsl/` is run, every op's is timed by the benchmark, and every struct
//! that a shader binds has the layout that Rust gives it.

use std::collections::BTreeSet;
use std::path::Path;

use naga::valid::{Capabilities, ValidationFlags, Validator};

use super::support::{DEFAULT_START, SIZE, backends, example, files_in_folders_of, outcome, run};
use super::variations::variations_of;
use crate::base::{Error, Monitor};
use crate::bench::cases::{CASES, Case, Work};
use crate::compute::gpu::SHADERS;
use crate::compute::{LAYOUTS, Shader, Variant};
use crate::ops::OPS;
use crate::params::{Kind, Param, Value};
use crate::render::{Renderer, View};
use crate::tuning::kernels::{TUNABLE, Tunable};
use crate::world::World;

/// Parses a shader that must be valid with no optional capability.
fn validated(shader: Shader) -> naga::Module {
    let (name, source) = (shader.name, &shader.source(&Variant::default()));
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
        let found = own.or_else(|| {
            shaders.iter().find(|(shader, _)| is_common && shader.source(&Variant::default()).contains(code))
        });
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

/// This is one test because its last checks are of all the shaders that it has compiled.
#[test]
fn every_shader_is_run_and_timed_and_fits_the_host() {
    let backends = backends();
    let gpu = backends[1].gpu().unwrap();
    let has_own_kernels = |case: &&Case| !matches!(case.work, Work::Frame { .. } | Work::Layout(..));
    for case in CASES.iter().filter(|case| case.runs_by_default).filter(has_own_kernels) {
        for gpu in [gpu, &gpu.shaped_as_card()] {
            pollster::block_on(crate::bench::trials(case, SIZE, Some(gpu), &Monitor::default()))
                .expect(case.name);
        }
    }
    // A card's shapes may run other entry points.
    for Tunable { case, .. } in &TUNABLE {
        for card in [&gpu.shaped_as_card(), backends[2].gpu().unwrap()] {
            let trials =
                pollster::block_on(crate::bench::trials(case, SIZE, Some(card), &Monitor::default()));
            trials.expect(case.name);
        }
    }
    check_reached("ops", "benchmark case");

    let mut renderer = Renderer::new(gpu).unwrap();
    for op in OPS.iter() {
        // A number's value picks no shader, but a choice, a rule or a mask may.
        let is_number =
            |(param, _): &(&Param, Value)| matches!(param.kind, Kind::Whole { .. } | Kind::Real { .. });
        for given in variations_of(op).iter().filter(|given| !given.last().is_some_and(is_number)) {
            match run(DEFAULT_START, op, given, &backends[1]).and_then(outcome) {
                Ok(_) | Err(Error::Input(_)) => {}
                Err(error) => panic!("{}: {error}", op.name),
            }
        }
        let mut world = run(DEFAULT_START, op, &example(op), &backends[1]).unwrap();
        for view in [View::default(), View { flat: true, edges: true, ..View::default() }] {
            renderer.picture(&mut world, &view, [32, 24]).unwrap();
        }
    }
    let rules = concat!(env!("CARGO_MANIFEST_DIR"), "/assets/check");
    let [expected, found] = [&backends[0], &backends[1]].map(|backend| {
        let steps = format!(
            "step = [{{ op = 'cells', states = 23 }}, {{ op = 'life', rule = 'Sums', rules = '{rules}' }}]"
        );
        let mut world = World::run(&steps.parse().unwrap(), backend).unwrap();
        renderer.picture(&mut world, &View { flat: true, ..View::default() }, [32, 24]).unwrap();
        outcome(world).unwrap()
    });
    assert_eq!(found, expected);
    // A card steps tiles by another entry point.
    let soup = "size = 40\nstep = [{ op = 'cells' }, { op = 'life', rule = '/2/3' }]";
    let [expected, found] = [&backends[0], &backends[2]]
        .map(|backend| outcome(World::run(&soup.parse().unwrap(), backend).unwrap()).unwrap());
    assert_eq!(found, expected);
    #[cfg(feature = "viewer")]
    crate::viewer::Painter::new(gpu, wgpu::TextureFormat::Rgba8Unorm);
    check_reached("", "op, benchmark case or picture");
    check_layouts();
}
