//! The figures and digests of a run.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::{Value, json};

use crate::art::land::Land;
use crate::automata::Automaton;
use crate::base::{Fixed, Result, digest};
use crate::compute::measure::Extremes;
use crate::compute::{Gpu, cpu};
use crate::dungeon::Dungeon;
use crate::ops::{CELLS, HEIGHT, Layer};
use crate::world::{FieldStatus, World};

/// What is noted as the steps run.
#[derive(Default)]
pub struct Report {
    fields: BTreeMap<String, Summary>,
}

#[derive(Serialize)]
struct Summary {
    min: f64,
    max: f64,
    digest: String,
}

impl Summary {
    async fn of(world: &mut World, name: &str) -> Result<Self> {
        let [min, max] = world.measure(&Extremes, name).await?.map(Fixed::to_f64);
        Ok(Self { min, max, digest: world.read(name).await?.digest() })
    }

    fn range(&self) -> String {
        format!("from {:.3} to {:.3}", self.min, self.max)
    }
}

impl Report {
    /// Notes a named field, which is about to go.
    pub async fn note_field(&mut self, world: &mut World, name: &str) -> Result<()> {
        self.fields.insert(name.into(), Summary::of(world, name).await?);
        Ok(())
    }

    /// As JSON, and as a line of text for the run and one for each layer.
    pub async fn finish(mut self, world: &mut World) -> Result<(Value, String)> {
        let held = world.field_names().filter(|name| world.plan.status(name) != Some(&FieldStatus::Released));
        for name in Vec::from_iter(held.map(str::to_owned)) {
            self.note_field(world, &name).await?;
        }
        let fields = self.fields;
        let timings = Vec::from_iter(world.timings.iter().map(|(op, time)| (*op, time.as_secs_f64())));
        let seed = world.seed().to_string();
        let size = world.size();
        let gpu = world.backend().gpu();
        let adapter = gpu.map_or_else(cpu::name, Gpu::name);
        let backend = if gpu.is_some() { "gpu" } else { "cpu" };
        let seconds = timings.iter().fold(0.0, |sum, (_, seconds)| sum + seconds);
        let mut text = format!("seed {seed}, {size}, {seconds:.3} s on {adapter}");
        let mut line = json!({ "seed": seed, "size": [size.width, size.height], "cell_size": world.cell_size(), "backend": backend, "adapter": adapter });
        let mut add = |layer: &str, digest: String, summary: String, facts: Value| {
            text += &format!("\n  {layer:<8} {digest}  {summary}");
            line[layer] = facts;
            line[layer]["digest"] = digest.into();
        };
        let own_heights =
            world.plan.has(Layer::Height) && world.plan.status(HEIGHT) != Some(&FieldStatus::Mirror);
        if own_heights && size.check_holds_heights().is_ok() {
            let summary = Summary::of(world, HEIGHT).await?;
            add(HEIGHT, summary.digest.clone(), summary.range(), json!(summary));
        }
        if world.plan.has(Layer::Cells) {
            let population = world.population_async().await?;
            let generation = world.generation();
            let Automaton { rule, topology } = &world.state.automata().history().latest;
            let mut facts =
                json!({ "population": population, "generation": generation, "rule": rule.to_string() });
            let mut summary = format!("{population} alive at generation {generation}");
            if topology.is_unbounded() {
                let cells = world.state.read_tiles().await?;
                let live = cells.bounds().or_zero();
                let [[x, y], [w, h]] = [live.low, live.extent()].map(|pair| pair.to_array());
                facts["plane"] = json!({ "x": x, "y": y, "w": w, "h": h, "digest": cells.digest() });
                summary += &format!(", within {w}x{h}");
            }
            add("cells", world.read(CELLS).await?.digest(), summary, facts);
        }
        let digests = Vec::from_iter(world.floors().map(Dungeon::digest));
        let rooms: usize = world.floors().map(|map| map.rooms.len()).sum();
        match &digests[..] {
            [] => {}
            [only] => add("dungeon", only.clone(), format!("{rooms} rooms"), json!({ "rooms": rooms })),
            all => {
                let summary = format!("{rooms} rooms on {} floors", all.len());
                add(
                    "dungeon",
                    digest(&[all.concat().as_bytes()]),
                    summary,
                    json!({ "rooms": rooms, "floors": all }),
                );
            }
        }
        if let Some(level) = world.level() {
            let bodies = level.asteroids.len();
            add("level", level.digest(), format!("{bodies} bodies"), json!({ "bodies": bodies }));
        }
        if !world.state.terrain().lines().is_empty() {
            let lines = world.state.terrain().lines();
            let stations = lines.iter().flat_map(|line| &line.stations);
            let numbers =
                Vec::from_iter(stations.map(|station| station.position.extend(station.width).to_array()));
            let summary = format!("{} rivers and roads", lines.len());
            add("lines", digest(&[bytemuck::cast_slice(&numbers)]), summary, json!({ "count": lines.len() }));
        }
        if !world.state.terrain().stands().is_empty() {
            let heights = world.stored(HEIGHT).await?.clone();
            let stands = Land::of(world, &heights, [Fixed(0); 2]).stands().await?;
            let count: usize = stands.iter().map(|stand| stand.objects.len()).sum();
            let parts = Vec::from_iter(stands.iter().map(|stand| bytemuck::cast_slice(&stand.objects)));
            add("objects", digest(&parts), format!("{count} on dry land"), json!({ "count": count }));
        }
        text.extend(
            fields.iter().map(|(name, field)| format!("\n  {name:<8} {}  {}", field.digest, field.range())),
        );
        if !fields.is_empty() {
            line["fields"] = json!(fields);
        }
        line["steps"] = timings.iter().map(|(op, seconds)| json!({ "op": op, "seconds": seconds })).collect();
        Ok((line, text))
    }
}
