//! Recipes that a release saved, with the digests that it gave.

use serde_json::Value;
use terrakiln::{Backend, Gpu, Inputs, Monitor, Recipe, World};

const RELEASES: [&str; 2] = [
    include_str!("../samples/release/recipes-082ff31.jsonl"),
    include_str!("../samples/release/recipes-2cd12eb.jsonl"),
];

/// The digests that `CHANGELOG.md` names as corrected in this recipe. Every other must be as it was recorded.
fn corrected(recipe: &Recipe) -> Vec<&'static str> {
    let steps = recipe.steps();
    let first = |op: &str| steps.iter().position(|step| step.op() == op);
    let on_heights = |step: &terrakiln::Step| {
        !["material", "scatter", "lakes", "rivers", "road"].contains(&step.op())
            && step.values().get("field").is_none_or(|field| field == "height")
    };
    let is_followed = |op: &str| first(op).is_some_and(|index| steps[index..].iter().any(on_heights));
    let has_sea = |step: &terrakiln::Step| step.values()["base"].as_f64() > Some(-32_768.0);

    let mut names = Vec::new();
    if steps.iter().any(|step| step.op() == "erode" && has_sea(step)) {
        names.push("height");
    }
    if first("rivers").is_some() {
        names.extend(["height", "fields.water", "lines", "objects"]);
    }
    if is_followed("lakes") {
        names.extend(["fields.water", "objects"]);
    }
    if is_followed("road") {
        names.extend(["height", "fields.road", "lines"]);
    }
    names
}

fn check(backend: &Backend) {
    let [mut kept, mut excused] = [0; 2];
    for line in RELEASES.iter().flat_map(|release| release.lines()) {
        let sample: Value = serde_json::from_str(line).unwrap();
        let text = sample["recipe"].as_str().unwrap();
        let migrated: Recipe = text.parse().unwrap();
        let saved = migrated.to_string();
        let mut saved_lines = saved.lines();
        assert_eq!(saved_lines.next(), Some("version = 2"));
        assert!(
            text.lines().skip(1).all(|line| saved_lines.any(|kept| kept == line)),
            "{saved}\nlacks a line of\n{text}"
        );

        // What runs is the recipe as it is saved again, which proves that the migration wrote out all that it needs.
        let recipe: Recipe = saved.parse().unwrap();
        assert!(
            migrated
                .steps()
                .iter()
                .map(|step| step.values())
                .eq(recipe.steps().iter().map(|step| step.values()))
        );
        let mut world = World::run_from(&recipe, &Inputs::default(), backend, &Monitor::default()).unwrap();
        let summary = world.summary().unwrap();
        let corrected = corrected(&recipe);
        for (name, recorded) in sample["digests"].as_object().unwrap() {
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
