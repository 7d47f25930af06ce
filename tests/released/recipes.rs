//! Recipes that earlier releases saved still give the values that those releases gave.
//!
//! Each line of a file in `tests/samples/release` has a recipe's text and the digests that a release reported
//! for it. The recipe is migrated to the newest version, saved, read again and run, and must give those
//! digests.

use serde_json::Value;
use terrakiln::{Backend, Gpu, Inputs, Monitor, Recipe, World};

/// The samples of each release, as JSON Lines.
const RELEASES: [&str; 2] = [
    include_str!("../samples/release/recipes-082ff31.jsonl"),
    include_str!("../samples/release/recipes-2cd12eb.jsonl"),
];

/// The names of the digests that this recipe need not keep, because `CHANGELOG.md` lists a correction that
/// changes them.
fn corrected(recipe: &Recipe) -> Vec<&'static str> {
    let steps = recipe.steps();
    let first = |op: &str| steps.iter().position(|step| step.op() == op);
    let changes_ground = |step: &terrakiln::Step| {
        !["material", "scatter", "lakes", "rivers", "road"].contains(&step.op())
            && step.values().get("field").is_none_or(|field| field == "height")
    };
    let ground_changes_after =
        |op: &str| first(op).is_some_and(|index| steps[index..].iter().any(changes_ground));
    let has_sea = |step: &terrakiln::Step| step.values()["base"].as_f64() > Some(-32_768.0);

    let mut names = Vec::new();
    if steps.iter().any(|step| step.op() == "erode" && has_sea(step)) {
        names.push("height");
    }
    if first("rivers").is_some() {
        names.extend(["height", "fields.water", "lines", "objects"]);
    }
    if ground_changes_after("lakes") {
        names.extend(["fields.water", "objects"]);
    }
    if ground_changes_after("road") {
        names.extend(["height", "fields.road", "lines"]);
    }
    names
}

/// Reads an old recipe, saves it and reads it again. Running the result proves that the migration wrote out all that
/// the recipe needs.
fn migrate_and_reload(text: &str) -> Recipe {
    let migrated: Recipe = text.parse().unwrap();
    let saved = migrated.to_string();

    // Every line but the version is kept, in its order.
    let mut saved_lines = saved.lines();
    assert_eq!(saved_lines.next(), Some("version = 2"));
    for line in text.lines().skip(1) {
        assert!(saved_lines.any(|kept| kept == line), "{saved}\nlacks a line of\n{text}");
    }

    let reloaded: Recipe = saved.parse().unwrap();
    let values = |recipe: &Recipe| Vec::from_iter(recipe.steps().iter().map(|step| step.values()));
    assert_eq!(values(&migrated), values(&reloaded));
    reloaded
}

/// Runs every sample on a backend, and compares its digests with the recorded ones.
fn check(backend: &Backend) {
    let mut kept = 0;
    let mut excused = 0;
    for line in RELEASES.iter().flat_map(|release| release.lines()) {
        let sample: Value = serde_json::from_str(line).unwrap();
        let text = sample["recipe"].as_str().unwrap();
        let recipe = migrate_and_reload(text);
        let mut world = World::run_from(&recipe, &Inputs::default(), backend, &Monitor::default()).unwrap();
        let summary = world.summary().unwrap();
        let corrected = corrected(&recipe);
        for (name, recorded) in sample["digests"].as_object().unwrap() {
            // A name such as `fields.water` is a path into the summary.
            let digest = &name.split('.').fold(&summary, |facts, key| &facts[key])["digest"];
            if corrected.contains(&name.as_str()) {
                assert!(digest.is_string(), "{name} is missing from\n{text}");
                excused += 1;
            } else {
                assert_eq!(digest, recorded, "{name} of\n{text}");
                kept += 1;
            }
        }
    }
    // The counts are fixed so that `corrected` cannot come to excuse more unnoticed.
    assert_eq!([kept, excused], [579, 112]);
}

#[test]
fn saved_recipes_keep_their_values_on_the_cpu() {
    check(&Backend::Cpu);
}

#[test]
fn saved_recipes_keep_their_values_in_wgsl() {
    check(&Backend::Gpu(Gpu::new().unwrap()));
}
