//! The recorded runs, with which `terrakiln check` and the web page test a GPU driver.
//!
//! `assets/digests.json` lists a run of every op and example, as the arguments of `terrakiln run`, with the
//! digests that it must give. A digest is a hash of all the values of a layer or a field. The list and the
//! files that its runs read are embedded here, so a check needs no disk.

use std::sync::LazyLock;

use serde_json::{Map, Value};

use crate::base::{Memory, Monitor, Result, refuse};
use crate::compute::Backend;
use crate::formats::Report;
use crate::recipe::{Recipe, parse_seed};
use crate::world::World;

/// The path and the bytes of each of these files, which are named from the root of the repository.
macro_rules! samples {
    ($($path:literal)*) => { [$(($path, include_bytes!(concat!("../../", $path)))),*] };
}

/// The files that the recorded runs read.
const SAMPLES: [(&str, &[u8]); 5] = samples! {
    "assets/check/grey.jpg" "assets/check/tiled-lzw.tif" "assets/check/utm.tif"
    "assets/check/grey16.png" "assets/check/glider.rle"
};

/// The digests of each recorded run, by its arguments.
static RECORDED: LazyLock<Map<String, Value>> = LazyLock::new(|| {
    serde_json::from_str(include_str!("../../assets/digests.json")).expect("the tests read it too")
});

/// The recorded runs, each as the arguments of a `terrakiln run`.
pub fn recorded_runs() -> Vec<String> {
    RECORDED.keys().cloned().collect()
}

/// The recipe that a recorded run's `arguments` stand for. Its steps read the embedded sample files.
pub fn recipe_of(arguments: &str) -> Result<Recipe> {
    let mut recipe = Recipe::default();
    let mut words = shlex::Shlex::new(arguments);
    while let Some(word) = words.next() {
        let mut value = || words.next().unwrap_or_default();
        match &*word {
            "--size" => recipe.size = Some(value().parse()?),
            "--seed" => recipe.seed = parse_seed(&value())?,
            "--step" => recipe.push(value().parse()?)?,
            _ if let Some((_, text)) = Recipe::examples().find(|(name, _)| *name == word) => {
                recipe = text.parse()?
            }
            _ => refuse!("`{word}` is not an example, a size, a seed or a step"),
        }
    }
    let samples = Memory::default();
    for (path, bytes) in SAMPLES {
        samples.insert(path, bytes.to_vec());
    }
    Ok(recipe.reading_from(&samples))
}

/// The digests in a summary, in the form in which they are recorded: one for each layer, and under `fields` one for
/// each named field.
fn digests(summary: &Value) -> Map<String, Value> {
    let mut by_name = Map::new();
    for (name, facts) in summary.as_object().into_iter().flatten() {
        if let Some(digest) = facts.get("digest") {
            by_name.insert(name.clone(), digest.clone());
        } else if name == "fields" {
            by_name.insert(name.clone(), digests(facts).into());
        }
    }
    by_name
}

/// Runs a recipe, and gives what `--json` would print.
pub async fn summary(recipe: &Recipe, backend: &Backend, monitor: &Monitor) -> Result<Value> {
    let mut world = World::start(recipe, backend, monitor)?;
    world.apply_all_timed(recipe).await?;
    let (json, _) = Report::default().finish(&mut world).await?;
    Ok(json)
}

/// The digests that a run gave, beside those that were recorded for it.
pub struct Comparison {
    pub actual: Value,
    pub recorded: Value,
}

/// Repeats the recorded run with these `arguments`.
pub async fn check(arguments: &str, backend: &Backend, monitor: &Monitor) -> Result<Comparison> {
    let actual = digests(&summary(&recipe_of(arguments)?, backend, monitor).await?);
    Ok(Comparison { actual: actual.into(), recorded: RECORDED.get(arguments).cloned().unwrap_or_default() })
}
