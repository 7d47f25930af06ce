//! The kernel on each backend, against the real numbers of [`Operation::apply`] and against itself.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use pollster::block_on;

use super::tape::{Instruction, Opcode, Tape};
use super::{Ground, wgsl};
use crate::base::{Fixed, Grid, Monitor, Packing, Rng, Size};
use crate::compute::{Backend, Executor, Gpu};
use crate::formula::tests::seeded;
use crate::formula::tests::trees::{Tree, operations};
use crate::formula::{Operation, PointFormula, Scope};
use crate::self_test::probes::Probe;
use crate::world::tests::banded_gpu;

/// The width of the grids. A row is two of the twin's blocks, and ends part of the way through a quad.
const WIDTH: usize = 261;
/// The least step in fixed point.
const STEP: f64 = 1.0 / 65536.0;
/// The numbers at which operations are most likely to go wrong.
const EDGES: [f64; 22] = [
    0.0,
    STEP,
    -STEP,
    0.5,
    -0.5,
    1.0 - STEP,
    1.0,
    -1.0,
    1.0 + STEP,
    -1.5,
    2.0,
    -2.0,
    2.5,
    3.0,
    15.0,
    -181.02,
    181.02,
    16384.0,
    32767.5,
    32768.0 - STEP,
    STEP - 32768.0,
    -32768.0,
];

/// The words of some fields, by name. All have the same whole number of rows.
type Fields = BTreeMap<String, Vec<i32>>;

fn parsed(text: &str) -> PointFormula {
    PointFormula::new(&text.parse().unwrap(), &Scope::default()).unwrap()
}

/// A formula's values, and whether they raise the alarm. They are written over the first field.
fn run(text: &str, fields: &Fields, backend: &Backend) -> (Vec<i32>, bool) {
    let (name, words) = fields.first_key_value().unwrap();
    let size = Size { width: WIDTH as u32, height: (words.len() / WIDTH) as u32 };
    let executor = &mut Executor::new(backend, &Monitor::default()).unwrap();
    let upload = |(name, words): (&String, &Vec<i32>)| {
        let grid = Grid { size, format: Packing::WORD, words: bytemuck::cast_slice(words).to_vec() };
        (Arc::from(&**name), block_on(executor.upload(name, &grid)).unwrap())
    };
    let ground = Ground { size, cell_size: 3.0, fields: fields.iter().map(upload).collect() };
    let mut target = ground.fields[&**name].clone();
    block_on(parsed(text).fill(executor, ground, (name, &mut target))).unwrap();
    (block_on(target.read()).unwrap().signed().to_vec(), block_on(executor.saturated()).unwrap())
}

/// As [`run`], on the CPU. It fails unless the GPU gives the same.
fn run_on_both(text: &str, fields: &Fields, gpu: &Backend) -> (Vec<i32>, bool) {
    let [(expected, alarm), (found, found_alarm)] =
        [&Backend::Cpu, gpu].map(|backend| run(text, fields, backend));
    if let Some(at) = (0..expected.len()).find(|at| found[*at] != expected[*at]) {
        let inputs = Vec::from_iter(fields.iter().map(|(name, words)| (name, words[at])));
        panic!("{text} of {inputs:?} is {} in WGSL, and {} on the CPU", found[at], expected[at]);
    }
    assert_eq!(found_alarm, alarm, "the alarm of {text}");
    (expected, alarm)
}

/// Random words. Each row has a greatest size of its own, since the twin works differently where none can saturate.
fn random_rows(rows: usize, rng: &mut Rng) -> Vec<i32> {
    let mut words = Vec::new();
    for _ in 0..rows {
        let spare_bits = *rng.pick(&[0, 0, 1, 2, 8, 9, 12, 13, 14, 32]).unwrap();
        for _ in 0..WIDTH {
            let word = (rng.below(1 << 16) << 16 | rng.below(1 << 16)) as i32;
            let word = word.checked_shr(spare_bits + rng.below(2) * rng.below(16)).unwrap_or(0);
            words.push(if rng.chance(0.1) { word & !0xffff } else { word });
        }
    }
    words
}

/// Three fields, `a`, `b` and `c`, which have every choice of three [`EDGES`] and then random rows.
fn edges_and_random(rng: &mut Rng) -> Fields {
    let field = |(name, period): (&str, u32)| {
        let edge = |at: usize| Fixed::new(EDGES[at / EDGES.len().pow(period) % EDGES.len()]).0;
        let edges = (0..EDGES.len().pow(3).next_multiple_of(WIDTH)).map(edge);
        (name.to_owned(), edges.chain(random_rows(60, rng)).collect())
    };
    [("a", 0), ("b", 1), ("c", 2)].into_iter().map(field).collect()
}

/// What the manual says that an operation gives, before it is held to the range, and the error that is allowed.
fn real_result(operation: Operation, arguments @ [a, b, _]: [f64; 3]) -> (f64, f64) {
    let value = operation.apply(arguments).unwrap_or_else(|_| match operation {
        Operation::Divide if a != 0.0 => a * f64::INFINITY,
        Operation::Pow if a >= 0.0 || b.fract() == 0.0 => a.powf(b),
        _ => 0.0,
    });
    let is_exact_power = b == 1.0 || b == 2.0 || (a.fract() == 0.0 && b.fract() == 0.0 && b >= 0.0);
    let error = match operation {
        Operation::Smoothstep => 2.0 * STEP,
        Operation::Pow if !is_exact_power => STEP + value.abs().min(32768.0) * (2.0 + b.abs()) * 1e-9,
        _ => 0.500_01 * STEP,
    };
    (value, error)
}

fn assert_close(found: i32, real: f64, error: f64, case: impl Fn() -> String) {
    let (found, held) = (Fixed(found).to_f64(), real.clamp(Fixed::MIN.to_f64(), Fixed::MAX.to_f64()));
    assert!((found - held).abs() <= error, "{} is {found}, and should be {held}", case());
}

#[test]
fn every_operation_is_close_to_the_real_one_for_any_arguments() {
    let gpu = Backend::Gpu(Gpu::new().unwrap());
    for mut rng in seeded("operations", 1) {
        let fields = edges_and_random(&mut rng);
        for operation in operations() {
            let names = fields.keys().take(operation.arity()).cloned().map(Tree::Name);
            let text = Tree::Apply(operation, names.collect()).to_string();
            for (at, found) in run_on_both(&text, &fields, &gpu).0.into_iter().enumerate() {
                let arguments = ["a", "b", "c"].map(|name| Fixed(fields[name][at]).to_f64());
                let (real, error) = real_result(operation, arguments);
                assert_close(found, real, error, || format!("{text} of {arguments:?}"));
            }
        }
    }
}

#[test]
fn a_factor_or_a_divisor_is_accurate_at_any_size() {
    let gpu = Backend::Gpu(Gpu::new().unwrap());
    let fields = Fields::from([(
        "a".into(),
        edges_and_random(&mut seeded("factors", 1).next().unwrap())["a"].clone(),
    )]);
    for number in [0.0, 1e-300, 1e-9, 0.0001, 0.1, 0.5, 1.0, 3.0, 100_000.0, 2.2e9, 1e300] {
        for number in [number, -number] {
            let divisor = number + 0.0;
            for (text, factor) in
                [(format!("{number:?} * a"), number), (format!("a / {number:?}"), 1.0 / divisor)]
            {
                for (word, found) in fields["a"].iter().zip(run_on_both(&text, &fields, &gpu).0) {
                    let real = if *word == 0 { 0.0 } else { Fixed(*word).to_f64() * factor };
                    let error = if factor.abs() < 2e9 { 0.75 * STEP } else { STEP };
                    assert_close(found, real, error, || format!("{text} of the word {word}"));
                }
            }
        }
    }
}

/// Works out a tree one operation at a time, on the CPU, into further fields. It returns the tree that is left, which is
/// the name of one of those unless it is the same at every point.
fn step_by_step(tree: &Tree, fields: &mut Fields) -> Tree {
    let Tree::Apply(operation, arguments) = tree else { return tree.clone() };
    let arguments = Vec::from_iter(arguments.iter().map(|argument| step_by_step(argument, fields)));
    let varies = arguments.iter().any(|argument| matches!(argument, Tree::Name(_)));
    let step = Tree::Apply(*operation, arguments);
    if !varies {
        return step;
    }
    let name = format!("step{}", fields.len());
    fields.insert(name.clone(), run(&step.to_string(), fields, &Backend::Cpu).0);
    Tree::Name(name)
}

#[test]
fn a_random_formula_gives_the_same_on_both_backends_as_its_operations_do_one_by_one() {
    let gpu = Backend::Gpu(banded_gpu(10 << 10));
    let names = ["height", "n", "o", "p", "q", "r", "slope", "u", "v"];
    for mut rng in seeded("formulas", 12) {
        let inputs =
            Fields::from_iter(names[..6].iter().map(|name| (name.to_string(), random_rows(12, &mut rng))));
        // A part with only numbers is refused if it has no value.
        let is_accepted =
            |tree: &Tree| PointFormula::new(&tree.to_string().parse().unwrap(), &Scope::default()).is_ok();
        let tree = std::iter::repeat_with(|| Tree::random(&names, 4, &mut rng)).find(is_accepted).unwrap();
        let mut fields = inputs.clone();
        let last = step_by_step(&tree, &mut fields).to_string();
        assert!(
            run_on_both(&tree.to_string(), &inputs, &gpu).0 == run(&last, &fields, &Backend::Cpu).0,
            "{tree}"
        );
    }
}

#[test]
fn a_formula_may_read_any_number_of_fields_in_little_memory() {
    let field = |index: i32| (format!("f{index}"), (0..2 * WIDTH as i32).map(|at| at * index).collect());
    let fields = Fields::from_iter((1..=40).map(field));
    let sum = Vec::from_iter(fields.keys().cloned()).join(" + ");
    let expected = Vec::from_iter((0..2 * WIDTH as i32).map(|at| at * (1..=40).sum::<i32>()));
    assert_eq!(run_on_both(&sum, &fields, &Backend::Gpu(Gpu::new().unwrap())), (expected, false));
    assert_eq!(
        [&sum, "a + b + c + d + e", "a + b + c + d"].map(|text| parsed(text).scratch_words()),
        [2, 1, 0]
    );
}

#[test]
fn the_alarm_is_raised_only_where_saturation_changes_the_value() {
    let gpu = Backend::Gpu(Gpu::new().unwrap());
    let fields = Fields::from([("a".into(), (0..2 * WIDTH as i32).map(|at| at << 16).collect())]);
    let cases = [
        ("a * a", true),
        ("a * a / 1000", true),
        ("a * a > a * 200", true),
        ("1 / a", true),
        ("a - 100000", true),
        ("if(a < 100, 0, a * a - 1)", true),
        ("max(-(a * a), -1) + min(a * a, 5)", false),
        ("a * a > 100", false),
        ("if(a > 0, 1 / a - 1, 0)", false),
        ("(a < 100) * (a * a - 1)", false),
        ("a > 0 and 1 / a - 1 < 0 or a == 0 or 1 / a + 1 > 0", false),
        // The padding of a row, where `a` is 0 and `u` is over 1, must not count.
        ("1 / (a + (u < 0.5))", false),
    ];
    for (text, is_raised) in cases {
        assert_eq!(run_on_both(text, &fields, &gpu).1, is_raised, "{text}");
    }
}

#[test]
fn the_shader_is_the_same_for_any_values_of_variables_and_has_a_repeated_part_once() {
    let tape = |knob: f64| {
        let mut scope = Scope::default();
        scope.insert("knob".into(), knob.into());
        let text = "pow(a * knob + 1, knob) / knob + pow(a * knob + 1, knob) * smoothstep(knob, 2, a)";
        Tape::new(PointFormula::new(&text.parse().unwrap(), &scope).unwrap().terms(), None)
    };
    let tapes = [0.0, 1.0, 2.0, -1e-9, 30_000.0].map(tape);
    assert_eq!(HashSet::<_>::from_iter(tapes.iter().map(wgsl::function)).len(), 1);
    let is_power = |instruction: &&Instruction| {
        matches!(instruction, Instruction::Compute(Opcode::Apply(Operation::Pow), _))
    };
    assert_eq!(tapes[0].instructions.iter().filter(is_power).count(), 1);
}

#[test]
fn the_probe_reaches_every_instruction() {
    let gpu = Gpu::new().unwrap();
    gpu.start_trace();
    assert!(block_on(Probe::Op("formula").agrees_on(&gpu, &Monitor::default())).unwrap());
    let without_digits = |code: &str| code.replace(|character: char| character.is_ascii_digit(), "");
    let pipelines = gpu.take_trace().pipelines;
    let code = String::from_iter(pipelines.iter().filter_map(|used| used.key.variant.generated.as_deref()));
    let opcodes = operations().into_iter().map(Opcode::Apply).chain([Opcode::Scale, Opcode::Alarm]);
    let leaves = {
        use Instruction::{Cells, Input, Number, Old, Slope, U, V};
        [Number(0), Input(0), Old, Cells(0), Slope, U, V]
    };
    for instruction in opcodes.map(|opcode| Instruction::Compute(opcode, [0; 3])).chain(leaves) {
        let line = format!("= {};", wgsl::expression(instruction));
        assert!(without_digits(&code).contains(&without_digits(&line)), "{instruction:?}");
    }
}
