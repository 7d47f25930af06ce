//! Recipes that a release saved, with the digests that it gave.

use serde_json::Value;
use terrakiln::{Backend, Gpu, Recipe, World};

fn check(backend: &Backend) {
    let lines = Vec::from_iter(include_str!("../samples/release/recipes-082ff31.jsonl").lines());
    assert_eq!(lines.len(), 150);
    for line in lines {
        let sample: Value = serde_json::from_str(line).unwrap();
        let text = sample["recipe"].as_str().unwrap();
        let recipe: Recipe = text.parse().unwrap();
        assert_eq!(recipe.to_string(), text, "it is saved again as it was");
        let mut world = World::run(&recipe, backend).unwrap();
        for (layer, recorded) in sample["digests"].as_object().unwrap() {
            let digest = match layer.as_str() {
                "height" => world.heights().unwrap().digest(),
                "cells" => world.cells().unwrap().digest(),
                "dungeon" => world.dungeon().unwrap().digest(),
                "level" => world.level().unwrap().digest(),
                other => panic!("{other} is no layer"),
            };
            assert_eq!(digest, *recorded, "{layer} of\n{text}");
        }
    }
}

#[test]
fn saved_recipes_keep_their_bytes_on_the_cpu() {
    check(&Backend::Cpu);
}

#[test]
fn saved_recipes_keep_their_bytes_in_wgsl() {
    check(&Backend::Gpu(Gpu::new().unwrap()));
}
