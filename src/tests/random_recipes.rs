//! Random recipes of every op, at odd sizes, under lowered limits and with any kernel shapes: WGSL against the twins.
//! `TERRAKILN_SEEDS` takes the test through more seeds.

use super::support::{FORMULAS, RULES, example, outcome};
use crate::base::{Error, Key, Result, Rng, Size};
use crate::compute::{Backend, Gpu};
use crate::formula::PointFormula;
use crate::ops::{Declaration, OPS};
use crate::params::{Changes, Colour, Kind, Param, Value, Values};
use crate::recipe::{Recipe, Step};
use crate::tuning::kernels::TUNABLE;
use crate::world::{World, tests::gpu_with_limits};

/// The names that a parameter which names a field may be given. Only the first two exist from the start.
const FIELDS: [&str; 3] = ["height", "other", "third"];
/// The steps, of which one is picked, that make the heights to start from.
const STARTS: [&str; 4] = ["noise", "random max=40", "fault count=30", "random min=-32768 max=32767.99"];

/// A random value for a parameter, mostly near its default, since a value at its limit may take minutes.
fn value(param: &Param, kind: Kind, rng: &mut Rng) -> Option<Value> {
    let places = |rng: &mut Rng, count, [low, high]: [f64; 2]| {
        Value::Points((0..count).map(|_| rng.point([low; 2].into(), [high; 2].into())).collect())
    };
    Some(match kind {
        Kind::Whole { min, max } => {
            let usual = if let Value::Whole(usual) = param.default { usual } else { min };
            Value::Whole((min + i64::from(rng.below(2 * (usual - min) as u32 + 12))).min(max))
        }
        Kind::Real { min, max } => Value::Real(match param.default {
            _ if max - min <= 720.0 => rng.range(min, max),
            Value::Real(usual) if usual != 0.0 => (usual * rng.range(0.25, 3.0)).clamp(min, max),
            _ => rng.range(-8.0, 64.0).clamp(min, max),
        }),
        Kind::Choice(names) => Value::Choice(rng.below(names.len() as u32) as usize),
        Kind::Flag => Value::Flag(rng.chance(0.5)),
        Kind::Rule => Value::Rule(rng.pick(&RULES)?.parse().unwrap()),
        Kind::Field => Value::Text((*rng.pick(&FIELDS)?).into()),
        Kind::Formula => Value::Formula(PointFormula::built_in(rng.pick(&FORMULAS)?)),
        Kind::Mask if rng.chance(0.2) => return value(param, Kind::Formula, rng),
        Kind::Mask => Value::Text((*rng.pick(&["slope", "cells", "height", "other"])?).into()),
        Kind::Place => places(rng, 1, [-0.2, 1.2]),
        Kind::Places { most } => {
            let count = rng.between(1, most.min(5) as u32);
            places(rng, count, [0.0, 1.0])
        }
        Kind::Curve => Value::Points([0.1, 0.5, 0.8].map(|x| [x, rng.fraction()].into()).into()),
        Kind::Colour => Value::Colour(Colour([0; 3].map(|_| rng.below(256) as u8))),
        Kind::Many(each) => Value::Many((0..2).map(|_| value(param, *each, rng)).collect::<Option<_>>()?),
        Kind::Rows(keys) => Value::Rows((0..3).map(|_| Values(changes(keys.iter(), 0.6, rng))).collect()),
        Kind::Text | Kind::File | Kind::Files | Kind::Arguments | Kind::Properties => return None,
    })
}

/// Random values for some of these parameters. Each is given one with the probability `chance`.
fn changes(params: impl Iterator<Item = &'static Param>, chance: f64, rng: &mut Rng) -> Changes {
    let change =
        |param: &'static Param| Some((param, rng.chance(chance).then(|| value(param, param.kind, rng))??));
    params.filter(|param| param.name != "enabled").filter_map(change).collect()
}

/// Adds a step of this op that can follow the others. Each refusal makes the next try plainer.
fn add(recipe: &mut Recipe, (op, example): &(&Declaration, Changes), rng: &mut Rng) -> bool {
    (0..12).any(|refusals| {
        let given =
            [example.clone(), changes(op.all_params(), 0.5 - 0.04 * f64::from(refusals), rng)].concat();
        let mut longer = recipe.clone();
        let run = Step::new(op, given)
            .and_then(|step| longer.push(step))
            .and_then(|()| World::run(&longer, &Backend::Cpu));
        match run {
            Ok(_) => *recipe = longer,
            Err(Error::Input(_)) => return false,
            Err(error) => panic!("{error}\n{longer}"),
        }
        true
    })
}

/// The GPU with a random workgroup and strip shape for each kernel that can be tuned.
fn with_random_shapes(gpu: Gpu, rng: &mut Rng) -> Gpu {
    TUNABLE.iter().fold(gpu, |gpu, kernel| {
        let built_in = (kernel.shape)(&gpu.tuning);
        assert!(kernel.family_of(built_in).is_some(), "{} could not be kept as it is", kernel.case.name);
        let family = rng.pick(kernel.families).unwrap();
        let mut shape = family.start;
        for (field, values) in family.choices() {
            *field(&mut shape) = *rng.pick(values).unwrap();
        }
        kernel.with_shape(&gpu, shape)
    })
}

fn run(recipe: &Recipe, backend: &Backend) -> Result<Vec<String>> {
    World::run(recipe, backend).and_then(outcome)
}

#[test]
fn a_random_recipe_gives_the_same_bytes_on_each_backend_and_once_it_is_saved() {
    let ops = Vec::from_iter(OPS.iter().map(|op| (op, example(op))));
    let mut compared = std::collections::BTreeSet::new();
    for seed in 0..std::env::var("TERRAKILN_SEEDS").map_or(2, |count| count.parse().unwrap()) {
        let rng = &mut Key::new(seed, "random recipes", 0).rng();
        let binding = 4 * u64::from(rng.between(6 << 10, 12 << 10));
        let mut gpu = gpu_with_limits(|limits| limits.max_storage_buffer_binding_size = binding);
        if seed % 2 == 1 {
            gpu.tuning.device = wgpu::DeviceType::DiscreteGpu;
        }
        let gpu = Backend::Gpu(with_random_shapes(gpu, rng));
        for op in &ops {
            let mut recipe: Recipe =
                format!("seed = {seed}\ncell_size = {}", rng.range(0.5, 20.0)).parse().unwrap();
            let longest = *rng.pick(&[12, 140, 140, 300]).unwrap();
            recipe.size = Some(Size { width: rng.between(2, longest), height: rng.between(2, longest) });
            for step in ["cells", rng.pick(&STARTS).unwrap(), "random field=other min=-0.5 max=1.5"] {
                recipe.push(step.parse().unwrap()).unwrap();
            }
            let [before, after] = [0; 2].map(|_| rng.pick(&ops).unwrap());
            for op in [before, op, after] {
                add(&mut recipe, op, rng);
            }

            let case = format!("seed {seed}, with bindings of {binding} bytes:\n{recipe}");
            let expected = run(&recipe, &Backend::Cpu).expect(&case);
            assert_eq!(
                run(&recipe.to_string().parse().unwrap(), &Backend::Cpu).expect(&case),
                expected,
                "{case}"
            );
            match run(&recipe, &gpu) {
                // Tiles are not cut into bands: they must fit one binding, and are otherwise refused.
                Err(Error::Input(problem))
                    if ["tiles of", "is too much for"]
                        .iter()
                        .any(|cause| problem.message().contains(cause)) =>
                {
                    continue;
                }
                found => assert_eq!(found.expect(&case), expected, "{case}"),
            }
            compared.extend(recipe.steps().iter().map(Step::op));
        }
    }
    assert_eq!(Vec::from_iter(OPS.iter().map(|op| op.name).filter(|op| !compared.contains(op))), [""; 0]);
}
