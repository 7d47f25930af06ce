//! The built-in recipe `campaign`: that its levels fit, differ, grow harder and cost a bounded amount of work.

use std::collections::BTreeSet;

use rayon::prelude::*;
use serde_json::Value;
use terrakiln::{Backend, Recipe, World};

use crate::level_checker::{check, list};
use crate::support::{Folder, example_text, seeds, stderr};

/// The JSON of one level, which must have been built with no warning and must keep every promise of a level.
fn level(number: u32, seed: u64) -> Value {
    let mut recipe: Recipe = example_text("campaign").parse().unwrap();
    recipe.seed = seed;
    recipe.set_variable("level", f64::from(number)).unwrap();
    let case = format!("level {number}, seed {seed}");
    let mut world = World::run(&recipe, &Backend::Cpu).unwrap_or_else(|error| panic!("{case}: {error}"));
    assert!(world.warnings().unwrap().is_empty(), "{case}");
    let level = serde_json::to_value(world.level().unwrap()).unwrap();
    assert_eq!(check(&level), Ok(()), "{case}");
    level
}

/// The number of a level's asteroids that have not broken off another.
fn asteroid_count(level: &Value) -> usize {
    list(level, "asteroids").iter().filter(|body| body["parent"].is_null()).count()
}

/// The first of a level's entities that has a rule.
fn entity<'a>(level: &'a Value, rule: &str) -> &'a Value {
    list(level, "entities").iter().find(|entity| entity["rule"] == rule).unwrap()
}

#[test]
fn early_and_late_levels_fit_for_any_seed() {
    seeds(12).into_par_iter().for_each(|seed| {
        // Sixty seeds meet each mix of formation, job and rock once, with the three starts taking turns.
        let start = [1, 10_021, 1_000_021][(seed + seed / 60) as usize % 3];
        level(start + (seed % 60) as u32, seed);
    });
}

#[test]
fn the_first_levels_differ_in_formation_and_in_contents() {
    let levels = [1, 2, 3, 4].map(|number| level(number, 1));
    assert_eq!(
        levels.each_ref().map(|level| level["layout"].as_str()),
        [None, Some("belt"), Some("ring"), Some("channel")]
    );
    let contents = |level: &Value| ["entities", "resources"].map(|name| list(level, name).len());
    assert_eq!(BTreeSet::from_iter(levels.iter().map(contents)).len(), 4);
}

#[test]
fn rewards_grow_for_ever_and_the_asteroids_level_off() {
    let [first, late, later] = [1, 10_000, 1_000_000].map(|number| level(number, 1));
    let quotas =
        [&first, &late, &later].map(|level| entity(level, "SCRAP_PROCESSOR")["properties"]["quota"].as_f64());
    assert_eq!(quotas, [120.0, 200_100.0, 20_000_100.0].map(Some));
    assert!(entity(&later, "SCRAP")["contents"][0]["count"].as_u64().unwrap() > 1_000_000);
    assert_eq!([&first, &late, &later].map(asteroid_count), [34, 65, 65]);
}

#[test]
fn a_hand_made_level_has_its_prize_in_the_same_place_for_any_seed() {
    seeds(1).into_par_iter().for_each(|seed| {
        for (number, place) in [(5, [1950.0, 700.0]), (10, [1200.0, 700.0]), (20, [2200.0, 720.0])] {
            let level = level(number, seed);
            assert_eq!(crate::level_checker::point(&entity(&level, "CONTAINER_LOOT_3")["position"]), place);
        }
    });
}

#[test]
fn a_level_in_a_series_is_the_same_as_alone_and_a_sheet_names_a_hand_made_one() {
    let folder = Folder::new();
    let series =
        folder.run("run campaign --backend cpu --var level=4..5 -o level-{level}.json -o sheet=a.png");
    assert!(!stderr(&series).contains("warning"), "{}", stderr(&series));
    folder.run("run campaign --backend cpu --var level=5 -o alone.json");
    assert_eq!(folder.read("level-5.json"), folder.read("alone.json"));

    // A label changes no level, so the two sheets can differ only in a caption.
    folder.run("run campaign --backend cpu --var level=4..5 --set 2.label=Other -o sheet=b.png");
    assert!(folder.png("a.png").1 != folder.png("b.png").1);
}
