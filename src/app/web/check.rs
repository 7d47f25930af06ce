//! Running every op and example, and comparing with the digests that the tests record.

use std::sync::LazyLock;

use serde_json::{Map, Value};

use crate::base::{Memory, Monitor, Result, refuse};
use crate::recipe::{Recipe, parse_seed};

macro_rules! samples {
    ($($path:literal)*) => { [$(($path, include_bytes!(concat!("../../../", $path)))),*] };
}

/// The files that the recorded runs read.
const SAMPLES: [(&str, &[u8]); 5] = samples! {
    "tests/samples/elevation/grey.jpg" "tests/samples/elevation/tiled-lzw.tif" "tests/samples/elevation/utm.tif"
    "tests/samples/height/grey16.png" "tests/samples/life/glider.rle"
};

/// The arguments of each run, and its digests.
static RECORDED: LazyLock<Map<String, Value>> = LazyLock::new(|| {
    serde_json::from_str(include_str!("../../../tests/product/digests.json")).expect("the tests read it too")
});

/// The recorded runs, each as the arguments of a `terrakiln run`.
pub fn checks() -> Vec<String> {
    RECORDED.keys().cloned().collect()
}

fn recipe_of(arguments: &str) -> Result<Recipe> {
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

/// Makes one of those runs, and gives JSON of the digests that it `found` and that were `recorded`.
pub async fn check(arguments: &str, on: &str) -> Result<String> {
    let summary =
        super::summary(&recipe_of(arguments)?, &super::backend(on).await?, &Monitor::default()).await?;
    let found = Value::from(digests(&summary));
    let recorded = RECORDED.get(arguments);
    Ok(serde_json::json!({ "agrees": Some(&found) == recorded, "found": found, "recorded": recorded })
        .to_string())
}
