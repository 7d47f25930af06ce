//! The report of a run: the chief figures and the digest of each layer and field, as JSON and as text.
//!
//! Two runs that give the same digests have made the same bytes, which is how backends are compared.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::{Value, json};

use crate::art::land::Land;
use crate::automata::Automaton;
use crate::base::{Fixed, Result, digest};
use crate::compute::cpu;
use crate::compute::measure::Extremes;
use crate::dungeon::Dungeon;
use crate::ops::{CELLS, HEIGHT, Layer};
use crate::params::{quantity_to_toml, toml_to_json};
use crate::world::{FieldStatus, World};

/// A report that is being gathered. Fields may be released before the run ends, so they are noted as it goes.
#[derive(Default)]
pub struct Report {
    fields: BTreeMap<String, FieldSummary>,
}

/// A field's lowest and highest values, and its digest.
#[derive(Serialize)]
struct FieldSummary {
    min: f64,
    max: f64,
    digest: String,
}

impl FieldSummary {
    async fn of(world: &mut World, name: &str) -> Result<Self> {
        let [min, max] = world.measure(&Extremes, name).await?.map(Fixed::to_f64);
        Ok(Self { min, max, digest: world.read(name).await?.digest() })
    }

    fn range(&self) -> String {
        format!("from {:.3} to {:.3}", self.min, self.max)
    }
}

impl Report {
    /// Notes a named field, which may then be released.
    pub async fn note_field(&mut self, world: &mut World, name: &str) -> Result<()> {
        self.fields.insert(name.into(), FieldSummary::of(world, name).await?);
        Ok(())
    }

    /// Gives the report as JSON, and as text with a line for the run and one for each layer and field.
    pub async fn finish(mut self, world: &mut World) -> Result<(Value, String)> {
        let unreleased =
            world.field_names().filter(|name| world.plan.status(name) != Some(&FieldStatus::Released));
        for name in Vec::from_iter(unreleased.map(str::to_owned)) {
            self.note_field(world, &name).await?;
        }
        let seed = world.seed().to_string();
        let size = world.size();
        let (backend, adapter) = match world.backend().gpu() {
            Some(gpu) => ("gpu", gpu.name()),
            None => ("cpu", cpu::name()),
        };
        let seconds = world.timings.iter().fold(0.0, |sum, (_, time)| sum + time.as_secs_f64());
        let mut text = format!("seed {seed}, {size}, {seconds:.3} s on {adapter}");
        let mut json = json!({
            "seed": seed, "size": [size.width, size.height], "cell_size": world.cell_size(), "backend": backend,
            "adapter": adapter,
        });

        for (name, value) in world.variables() {
            json["variables"][name] = toml_to_json(quantity_to_toml(value)).into();
        }

        let entries = [
            heights(world).await?,
            cells(world).await?,
            dungeon(world),
            level(world),
            lines(world),
            objects(world).await?,
        ];
        for Entry { name, digest, summary, facts } in entries.into_iter().flatten() {
            text += &text_line(name, &digest, &summary);
            json[name] = facts;
            json[name]["digest"] = digest.into();
        }
        for (name, field) in &self.fields {
            text += &text_line(name, &field.digest, &field.range());
        }
        if !self.fields.is_empty() {
            json["fields"] = json!(self.fields);
        }
        let steps = world.timings.iter().map(|(op, time)| json!({ "op": op, "seconds": time.as_secs_f64() }));
        json["steps"] = steps.collect();
        Ok((json, text))
    }
}

fn text_line(name: &str, digest: &str, summary: &str) -> String {
    format!("\n  {name:<8} {digest}  {summary}")
}

/// What the report says of one layer or list. Each function below gives `None` if the world lacks its subject.
struct Entry {
    name: &'static str,
    digest: String,
    /// The chief figures, for the text.
    summary: String,
    /// The chief figures, for the JSON.
    facts: Value,
}

async fn heights(world: &mut World) -> Result<Option<Entry>> {
    // Heights that only mirror the cells would say nothing new.
    let has_own_heights =
        world.plan.has(Layer::Height) && world.plan.status(HEIGHT) != Some(&FieldStatus::Mirror);
    if !has_own_heights || world.size().check_holds_heights().is_err() {
        return Ok(None);
    }
    let field = FieldSummary::of(world, HEIGHT).await?;
    Ok(Some(Entry { name: HEIGHT, summary: field.range(), facts: json!(field), digest: field.digest }))
}

async fn cells(world: &mut World) -> Result<Option<Entry>> {
    if !world.plan.has(Layer::Cells) {
        return Ok(None);
    }
    let population = world.population_async().await?;
    let generation = world.generation();
    let Automaton { rule, topology } = &world.state.automata().history().latest;
    let mut facts = json!({ "population": population, "generation": generation, "rule": rule.to_string() });
    let mut summary = format!("{population} alive at generation {generation}");
    if topology.is_unbounded() {
        let cells = world.state.read_tiles().await?;
        let live = cells.bounds().or_zero();
        let [x, y] = live.low.to_array();
        let [width, height] = live.extent().to_array();
        facts["plane"] = json!({ "x": x, "y": y, "w": width, "h": height, "digest": cells.digest() });
        summary += &format!(", within {width}x{height}");
    }
    Ok(Some(Entry { name: "cells", digest: world.read(CELLS).await?.digest(), summary, facts }))
}

fn dungeon(world: &World) -> Option<Entry> {
    let name = "dungeon";
    let digests = Vec::from_iter(world.floors().map(Dungeon::digest));
    let rooms: usize = world.floors().map(|map| map.rooms.len()).sum();
    match &digests[..] {
        [] => None,
        [only] => Some(Entry {
            name,
            digest: only.clone(),
            summary: format!("{rooms} rooms"),
            facts: json!({ "rooms": rooms }),
        }),
        all => Some(Entry {
            name,
            digest: digest(&[all.concat().as_bytes()]),
            summary: format!("{rooms} rooms on {} floors", all.len()),
            facts: json!({ "rooms": rooms, "floors": all }),
        }),
    }
}

fn level(world: &World) -> Option<Entry> {
    let level = world.level()?;
    let bodies = level.asteroids.len();
    Some(Entry {
        name: "level",
        digest: level.digest(),
        summary: format!("{bodies} bodies"),
        facts: json!({ "bodies": bodies }),
    })
}

fn lines(world: &World) -> Option<Entry> {
    let lines = world.state.terrain().lines();
    if lines.is_empty() {
        return None;
    }
    let stations = lines.iter().flat_map(|line| &line.stations);
    let numbers = Vec::from_iter(stations.map(|station| station.position.extend(station.width).to_array()));
    Some(Entry {
        name: "lines",
        digest: digest(&[bytemuck::cast_slice(&numbers)]),
        summary: format!("{} rivers and roads", lines.len()),
        facts: json!({ "count": lines.len() }),
    })
}

async fn objects(world: &mut World) -> Result<Option<Entry>> {
    if world.state.terrain().stands().is_empty() {
        return Ok(None);
    }
    let heights = world.stored(HEIGHT).await?.clone();
    let stands = Land::of(world, &heights, [Fixed(0); 2]).stands().await?;
    let count: usize = stands.iter().map(|stand| stand.objects.len()).sum();
    let bytes = Vec::from_iter(stands.iter().map(|stand| bytemuck::cast_slice(&stand.objects)));
    Ok(Some(Entry {
        name: "objects",
        digest: digest(&bytes),
        summary: format!("{count} on dry land"),
        facts: json!({ "count": count }),
    }))
}
