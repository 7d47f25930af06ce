//! Tests of running a recipe again after an edit: that the result is that of a run from scratch, and which ops run.

use super::*;
use crate::base::{Memory, Rng};
use crate::recipe::Step;
use crate::world::rerun::{Rerun, Reruns, Terms};

/// A part with a field of its own, a feature that it must keep on the ground, and a material.
const PART: &str = "recipe=\"variables = { lift = 5, line = 3 }\\nstep = [{ op = 'noise', field = 'a', height = 1 }, \
    { op = 'thermal', passes = 2 }, { op = 'combine', value = 'lift', mask = 'a' }, \
    { op = 'material', mask = 'height', mask_low = 'line' }]\"";

/// The steps that random recipes are made of. `#` stands for a digit from 1 to 4, and `PART` for [`PART`].
const STEPS: &[&str] = &[
    "noise height=#0",
    "noise height=knob",
    "noise field=a height=#",
    "gradient field=b high=0.#",
    "random max=#",
    "combine value=3000# mask=a",
    "combine value=3000#",
    "combine with=b field=a",
    "formula field=b value=\"u * knob + a / #\"",
    "smooth passes=# mask=b",
    "smooth mask=cells",
    "smooth mask=none mask_soft=#",
    "area points=[1.#, 1.9]",
    "derive field=a",
    "erode strength=0.#",
    "erode mask=a",
    "import file=grey.png",
    "reset",
    "reset field=a",
    "reset field=water",
    "lakes min_area=#",
    "rivers catchment=0.0#",
    "rivers catchment=1",
    "road points=[[0.1, 0.#], [0.9, 0.5]] grade=60",
    "road grade=60 mask=cells",
    "combine field=water value=#",
    "material name=m# mask=a",
    "material stacking=replace mask=b",
    "material mask=\"height > knob\"",
    "scatter spacing=#0 mask=b",
    "cells density=0.#",
    "cells heights=keep",
    "life steps=#",
    "life steps=13# heights=keep",
    "life rule=/2/3 steps=#",
    "islands steps=#",
    "pattern rle=bo$2bo$3o! mode=add x=#",
    "pattern rle=2A$B! mode=add",
    "dungeon width=2# height=20",
    "use PART with.lift=#",
    "use PART with.line=knob mask=b",
];

fn recipe(head: &str, steps: &[&str]) -> Recipe {
    let mut recipe: Recipe = head.parse().unwrap();
    for step in steps {
        recipe.push(step.replace("PART", PART).parse().unwrap()).unwrap();
    }
    recipe
}

fn rerun(reruns: &Reruns, recipe: &Recipe, backend: &Backend) -> Result<Rerun> {
    let start = World::start(recipe, backend, &Monitor::default())?;
    block_on(reruns.run(start, recipe.steps(), Terms::default()))
}

/// All that can be seen of a world, as text.
fn facts(world: &World) -> Vec<String> {
    let mut world = world.fork(&Monitor::default());
    let mut facts = block_on(world.digests()).unwrap();
    let history = world.state.automata().history();
    facts.extend([
        format!("{:?}", world.state.warnings()),
        format!("{:?}", Vec::from_iter(world.state.terrain().paint().materials())),
        format!("{} {} {}", history.generation, history.latest.rule, history.defaults.rule),
        format!("{:?} {:?}", world.plan.changed, world.state.input_files()),
    ]);
    facts.extend(world.weights.as_ref().map(|weights| block_on(weights.read()).unwrap().digest()));
    facts
}

/// Runs a recipe again, checks it against a run from scratch, and returns the ops that ran; or `None` if both fail.
fn checked(reruns: &Reruns, recipe: &Recipe, backend: &Backend) -> Option<String> {
    let from_scratch = World::start(recipe, &Backend::Cpu, &Monitor::default()).and_then(|mut world| {
        world.keeps_weights = true;
        block_on(world.apply_all(recipe))?;
        block_on(world.note_saturation())?;
        Ok(facts(&world))
    });
    let again = rerun(reruns, recipe, backend);
    let got = again.as_ref().map(|rerun| facts(&rerun.world)).map_err(Error::to_string);
    assert_eq!(got, from_scratch.map_err(|error| error.to_string()), "{recipe}");
    Some(Vec::from_iter(again.ok()?.ran.iter().map(|title| title.op)).join(" "))
}

/// Makes one edit of any kind that the viewer can.
fn edit_at_random(recipe: &mut Recipe, rng: &mut Rng, files: &Memory) -> Result<()> {
    let count = recipe.steps.len();
    let [index, other] = [(); 2].map(|()| rng.below(count as u32) as usize);
    let text = rng.pick(STEPS).unwrap().replace('#', &rng.between(1, 4).to_string()).replace("PART", PART);
    let mut step: Step = text.parse().unwrap_or_else(|error| panic!("{text}: {error}"));
    step.source.files = files.into();
    match rng.below(12) {
        0..5 if count < 12 => recipe.steps.insert(index + 1, step.with_variant(rng.below(2))),
        0..3 | 5 if count > 3 => drop(recipe.steps.remove(index)),
        0..6 => recipe.steps[index] = step,
        6 => recipe.steps.swap(index, other),
        7 | 8 => recipe.steps[index] = recipe.steps[index].with_enabled(!recipe.steps[index].enabled()),
        9 => recipe.set_variable("knob", f64::from(rng.between(1, 3)))?,
        10 => recipe.set_sea_level(rng.chance(0.7).then(|| rng.between(0, 2).into()))?,
        _ => recipe.seed = rng.below(2).into(),
    }
    recipe.bind()
}

/// Makes random edits of a random recipe, and checks each. Returns how many ops ran, and how many steps there were.
fn check_random_edits(seed: u64, edits: u32, reruns: &Reruns, backend: &Backend) -> [usize; 2] {
    let mut rng = Key::new(seed, "edits", 0).rng();
    let files = Memory::default();
    files.insert("grey.png", include_bytes!("../../../assets/check/grey16.png").to_vec());
    let head = "size = 17\nextent = 200\nvariables = { knob = 2 }";
    let mut current = recipe(head, &["noise field=a height=1", "gradient field=b", "noise height=20"]);
    let mut totals = [0; 2];
    for _ in 0..edits {
        let mut edited = current.clone();
        if edit_at_random(&mut edited, &mut rng, &files).is_ok()
            && let Some(ran) = checked(reruns, &edited, backend)
        {
            totals[0] += ran.split_whitespace().count();
            totals[1] += edited.enabled_steps().count();
            current = edited;
        }
    }
    totals
}

#[test]
fn any_edit_of_any_recipe_gives_what_a_run_from_scratch_does() {
    for seed in 0..12 {
        let reruns = Reruns::default();
        if seed % 3 == 0 {
            // This is room for about four fields.
            reruns.limit_results(5000);
        }
        let [ran, steps] = check_random_edits(seed, 60, &reruns, &Backend::Cpu);
        assert!(steps > 100 && ran < steps, "seed {seed}: {ran} ops ran for {steps} steps");
    }
}

#[test]
fn a_gpu_uses_its_results_again_too() {
    let backend = Backend::Gpu(Gpu::new().unwrap());
    let reruns = Reruns::default();
    let steps =
        ["gradient field=b", "random min=32000 max=32767", "combine value=900", "smooth", "material mask=b"];
    let mut recipe = recipe("size = 17", &steps);
    checked(&reruns, &recipe, &backend);
    for (setting, ran) in [("1.high=0.5", "gradient material"), ("3.value=-900", "combine smooth")] {
        recipe.set([setting]).unwrap();
        assert_eq!(checked(&reruns, &recipe, &backend).unwrap(), ran);
    }
}

type Edit<'a> = &'a dyn Fn(&mut Recipe);

/// Runs `steps`, and then checks the ops that run after each edit in turn.
fn expect_runs(steps: &[&str], edits: &[(Edit, &str)]) {
    let reruns = Reruns::default();
    let mut recipe = recipe("size = 17\nextent = 200\nvariables = { knob = 2 }", steps);
    checked(&reruns, &recipe, &Backend::Cpu).unwrap();
    for (index, (edit, expected)) in edits.iter().enumerate() {
        edit(&mut recipe);
        recipe.bind().unwrap();
        assert_eq!(checked(&reruns, &recipe, &Backend::Cpu).unwrap(), *expected, "edit {index}");
    }
}

fn set(setting: &str) -> impl Fn(&mut Recipe) {
    move |recipe| recipe.set([setting]).unwrap()
}

#[test]
fn an_edit_runs_only_the_steps_that_read_what_it_changes() {
    expect_runs(
        &[
            "gradient field=b",
            "noise height=20",
            "hydraulic",
            "scatter mask=b",
            "material mask=flow",
            "dungeon",
        ],
        &[
            (&set("1.high=0.5"), "gradient scatter"),
            (&set("3.label=Rain"), ""),
            (&|recipe| recipe.steps.insert(1, "smooth field=b".parse().unwrap()), "smooth scatter"),
            (&|recipe| recipe.steps.swap(1, 3), "hydraulic noise material"),
            (&|recipe| recipe.steps.swap(1, 3), ""),
            (&|recipe| recipe.steps[1..4].rotate_left(1), ""),
            (&set("4.enabled=false"), ""),
            (&|recipe| drop(recipe.steps.remove(3)), ""),
            (&|recipe| recipe.set_sea_level(Some(3.0)).unwrap(), "hydraulic material"),
        ],
    );
}

#[test]
fn the_steps_of_a_part_are_run_one_by_one() {
    expect_runs(
        &["gradient field=b", "noise height=20", "use PART with.line=knob mask=b", "erode"],
        &[
            (&|recipe| recipe.set_variable("knob", 3.0).unwrap(), "material"),
            (&set("3.with.lift=6"), "combine material erode"),
            (&set("1.high=0.5"), "gradient thermal combine material erode"),
        ],
    );
}

#[test]
fn features_are_laid_again_only_on_ground_that_has_changed() {
    expect_runs(
        &[
            "gradient field=b",
            "noise height=20",
            "road grade=60",
            "lakes",
            "rivers",
            "smooth",
            "material mask=b",
        ],
        &[(&set("1.high=0.5"), "gradient material"), (&set("6.passes=3"), "smooth lakes rivers road")],
    );
}

#[test]
fn cells_and_the_heights_that_mirror_them_are_used_again() {
    expect_runs(
        &["gradient field=b", "cells", "life rule=/2/3 steps=3", "smooth", "erode", "material mask=cells"],
        &[(&set("1.high=0.5"), "gradient"), (&set("3.steps=4"), "life smooth erode material")],
    );
}

#[test]
fn a_warning_of_a_step_that_is_not_run_takes_its_new_number() {
    let reruns = Reruns::default();
    let mut recipe = recipe("size = 17", &["noise", "rivers catchment=1"]);
    rerun(&reruns, &recipe, &Backend::Cpu).unwrap();
    recipe.steps.insert(0, "gradient field=b".parse().unwrap());
    let Rerun { world, ran } = rerun(&reruns, &recipe, &Backend::Cpu).unwrap();
    let [warning] = world.state.warnings() else { panic!("{:?}", world.state.warnings()) };
    assert!(warning.message().starts_with("step 3 (rivers): ") && warning.step() == Some(3), "{warning:?}");
    assert_eq!(ran.len(), 1);
}

#[test]
fn with_no_memory_to_spare_the_results_that_the_world_holds_are_still_used() {
    let reruns = Reruns::default();
    reruns.limit_results(0);
    let mut recipe =
        recipe("size = 17", &["gradient field=b", "noise", "smooth", "erode", "material mask=b"]);
    checked(&reruns, &recipe, &Backend::Cpu);
    recipe.set(["1.high=0.5"]).unwrap();
    assert_eq!(checked(&reruns, &recipe, &Backend::Cpu).unwrap(), "gradient noise smooth material");
}

#[test]
fn a_run_with_no_patience_paints_materials_and_gives_up_at_anything_else() {
    let reruns = Reruns::default();
    let mut recipe = recipe("size = 17", &["noise", "material mask=height mask_low=1"]);
    checked(&reruns, &recipe, &Backend::Cpu);
    for (setting, finishes) in [("2.mask_low=2", true), ("1.height=5", false)] {
        recipe.set([setting]).unwrap();
        let start = World::start(&recipe, &Backend::Cpu, &Monitor::default()).unwrap();
        let rerun = block_on(reruns.run_within(Duration::ZERO, start, recipe.steps(), Terms::default()));
        assert_eq!(rerun.unwrap().is_some(), finishes, "{setting}");
    }
}
