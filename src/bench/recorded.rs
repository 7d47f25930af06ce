//! The runs of every op and example whose digests the tests record, for checking an adapter.

use std::sync::LazyLock;

use serde_json::{Map, Value};

use crate::base::{Memory, Monitor, Result, refuse};
use crate::compute::Backend;
use crate::formats::Report;
use crate::recipe::{Recipe, parse_seed};
use crate::world::World;

macro_rules! samples {
    ($($path:literal)*) => { [$(($path, include_bytes!(concat!("../../", $path)))),*] };
}

/// The files that the recorded runs read.
const SAMPLES: [(&str, &[u8]); 5] = samples! {
    "assets/check/grey.jpg" "assets/check/tiled-lzw.tif" "assets/check/utm.tif"
    "assets/check/grey16.png" "assets/check/glider.rle"
};

/// The arguments of each run, and its digests.
static RECORDED: LazyLock<Map<String, Value>> = LazyLock::new(|| {
    serde_json::from_str(include_str!("../../assets/digests.json")).expect("the tests read it too")
});

/// The recorded runs, each as the arguments of a `terrakiln run`.
pub fn checks() -> Vec<String> {
    RECORDED.keys().cloned().collect()
}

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
    SAMPLES.iter().for_each(|(path, bytes)| samples.insert(path, bytes.to_vec()));
    Ok(recipe.reading_from(&samples))
}

/// The digests in a summary, in the form in which they are recorded.
fn digests(summary: &Value) -> Map<String, Value> {
    let digest = |(name, facts): (&String, &Value)| match name == "fields" && facts.get("digest").is_none() {
        true => Some((name.clone(), digests(facts).into())),
        false => Some((name.clone(), facts.get("digest")?.clone())),
    };
    summary.as_object().into_iter().flatten().filter_map(digest).collect()
}

/// Runs a recipe, and gives what `--json` would print.
pub async fn summary(recipe: &Recipe, backend: &Backend, monitor: &Monitor) -> Result<Value> {
    let mut world = World::start(recipe, backend, monitor)?;
    world.apply_all_timed(recipe).await?;
    Report::default().finish(&mut world).await.map(|(json, _)| json)
}

/// Makes one of those runs, and gives the digests that it found and those that were recorded.
pub async fn check(arguments: &str, backend: &Backend, monitor: &Monitor) -> Result<[Value; 2]> {
    let found = digests(&summary(&recipe_of(arguments)?, backend, monitor).await?);
    Ok([found.into(), RECORDED.get(arguments).cloned().unwrap_or_default()])
}
