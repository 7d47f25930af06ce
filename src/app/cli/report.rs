//! What a run says about the world that it made.

use serde::Serialize;
use serde_json::{Value, json};

use crate::base::Result;
use crate::compute::{Gpu, cpu};
use crate::ops::{HEIGHT, Layer};
use crate::world::{Held, World};

#[derive(Serialize)]
pub struct Timing {
    pub op: &'static str,
    pub seconds: f64,
}

/// One line of JSON, or a line of text for the run and one for each layer.
pub fn report(world: &mut World, steps: &[Timing], as_json: bool) -> Result<String> {
    let seed = world.seed().to_string();
    let size = world.size();
    let gpu = world.backend().gpu();
    let adapter = gpu.map_or_else(cpu::name, Gpu::name);
    let backend = if gpu.is_some() { "gpu" } else { "cpu" };
    let seconds = steps.iter().fold(0.0, |sum, step| sum + step.seconds);
    let mut text = format!("seed {seed}, {size}, {seconds:.3} s on {adapter}");
    let mut line =
        json!({ "seed": seed, "size": [size.width, size.height], "backend": backend, "adapter": adapter });
    let mut add = |layer: &str, digest: String, summary: String, facts: Value| {
        text += &format!("\n  {layer:<8} {digest}  {summary}");
        line[layer] = facts;
        line[layer]["digest"] = digest.into();
    };
    let own_heights = world.plan.has(Layer::Height) && world.plan.held(HEIGHT) != Some(&Held::Mirror);
    if own_heights && size.check_holds_heights().is_ok() {
        let [min, max] = world.height_range()?;
        let facts = json!({ "min": min, "max": max });
        add("height", world.heights()?.digest(), format!("from {min:.3} to {max:.3}"), facts);
    }
    if world.plan.has(Layer::Cells) {
        let population = world.population()?;
        let generation = world.generation();
        let facts = json!({ "population": population, "generation": generation });
        let summary = format!("{population} alive at generation {generation}");
        add("cells", world.cells()?.digest(), summary, facts);
    }
    if let Some(map) = world.dungeon() {
        let rooms = map.rooms.len();
        add("dungeon", map.digest(), format!("{rooms} rooms"), json!({ "rooms": rooms }));
    }
    if let Some(level) = world.level() {
        let bodies = level.asteroids.len();
        add("level", level.digest(), format!("{bodies} bodies"), json!({ "bodies": bodies }));
    }
    line["steps"] = json!(steps);
    Ok(if as_json { line.to_string() } else { text })
}
