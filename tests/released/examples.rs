//! Copies of the earlier built-in examples still give their values, although those names now stand for other recipes.
//!
//! Each line of `tests/samples/release/examples.jsonl` has an example's text and its recorded digests. They run on the
//! CPU alone, since they are large, and `recipes.rs` covers the same ops in WGSL.

use serde_json::Value;
use terrakiln::{Backend, Inputs, Monitor, Recipe, World};

#[test]
fn copies_of_the_earlier_examples_keep_their_values() {
    for line in include_str!("../samples/release/examples.jsonl").lines() {
        let sample: Value = serde_json::from_str(line).unwrap();
        let text = sample["recipe"].as_str().unwrap();
        let recipe: Recipe = text.parse().unwrap();
        let mut world =
            World::run_from(&recipe, &Inputs::default(), &Backend::Cpu, &Monitor::default()).unwrap();
        let summary = world.summary().unwrap();
        for (name, recorded) in sample["digests"].as_object().unwrap() {
            // A name such as `fields.water` is a path into the summary.
            let digest = &name.split('.').fold(&summary, |facts, key| &facts[key])["digest"];
            assert_eq!(digest, recorded, "{name} of\n{text}");
        }
    }
}
