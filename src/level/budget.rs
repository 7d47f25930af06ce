//! What a `level` step asks for, with its names looked up and what is plainly impossible refused.

use std::ops::RangeInclusive;
use std::sync::{Arc, LazyLock};

use super::catalogue::{Catalogue, find};
use super::model::Group;
use super::{Level, MAX_THINGS};
use crate::error::refuse;
use crate::recipe::{Value, Values};
use crate::{Recipe, Result, Step};

/// Random packing jams well before this share of the field is rock.
const DENSEST: f64 = 0.6;

pub struct Budget {
    pub catalogue: Arc<Catalogue>,
    /// The level before anything is in it.
    pub empty: Level,
    pub spread: f64,
    pub asteroids: Vec<Stock>,
    pub blasts: Vec<Blast>,
    /// A rule's name for each entity, the largest first.
    pub entities: Vec<String>,
    pub resources: Vec<Lode>,
}

#[derive(Clone)]
pub struct Stock {
    pub size: String,
    pub kind: String,
    pub radius: f64,
    pub count: u32,
}

#[derive(Clone, Copy)]
pub struct Blast {
    pub charge: bool,
    pub chance: f64,
    pub debris_chance: f64,
}

/// One entry of `resources`.
pub struct Lode {
    pub kind: String,
    pub radius: f64,
    pub count: u32,
    pub depths: RangeInclusive<u32>,
    /// One for each depth, or none if all are alike.
    pub weights: Vec<f64>,
    pub vein: u32,
    pub hosts: Vec<String>,
}

/// A list as the step gives it, or else the scrap job's unless the step has asteroids of its own.
pub(crate) fn list<'a>(step: &'a Step, name: &str) -> &'a [Values] {
    static SCRAP_JOB: LazyLock<Recipe> =
        LazyLock::new(|| include_str!("../../assets/recipes/scrap-job.toml").parse().expect("tested"));
    let built_in = || SCRAP_JOB.steps()[0].values.rows(name).filter(|_| !step.values.has("asteroids"));
    step.values.rows(name).or_else(built_in).unwrap_or_default()
}

fn total(what: &str, rows: &[Values]) -> Result<()> {
    match rows.iter().map(|row| row.whole("count") as usize).sum() {
        ..=MAX_THINGS => Ok(()),
        count => refuse!("{count} {what} are too many: a level holds at most {MAX_THINGS}"),
    }
}

impl Budget {
    pub fn new(step: &Step, seed: u64) -> Result<Self> {
        let open = || {
            step.path("catalogue")
                .map_or_else(|| Ok(Catalogue::built_in().clone()), |path| Catalogue::open(&path))
        };
        let (catalogue, values) = (step.loaded(open)?, &step.values);
        ["asteroids", "destruction", "entities", "resources"]
            .into_iter()
            .try_for_each(|name| total(name, list(step, name)))?;
        let name = |row: &Values, key: &str| row.text(key).unwrap_or_default().to_owned();
        let stock = |row: &Values| {
            let size = find("size", &name(row, "size"), &catalogue.sizes)?;
            let kind = find("type", &name(row, "type"), &catalogue.types)?;
            Ok(Stock { radius: catalogue.sizes[&size].radius, size, kind, count: row.whole("count") })
        };
        let blast = |row: &Values| {
            let blast = Blast {
                charge: row.choice("kind") == "charge",
                chance: row.real("chance"),
                debris_chance: row.real("debris_chance"),
            };
            std::iter::repeat_n(blast, row.whole("count") as usize)
        };
        let mut entities = Vec::new();
        for row in list(step, "entities") {
            entities.extend(std::iter::repeat_n(
                find("entity rule", &name(row, "rule"), &catalogue.entities)?,
                row.whole("count") as usize,
            ));
        }
        entities.sort_by(|a, b| catalogue.entities[b].radius.total_cmp(&catalogue.entities[a].radius));
        let mut budget = Self {
            empty: Level {
                version: super::file::VERSION,
                seed: seed.to_string(),
                width: values.whole("width"),
                height: values.whole("height"),
                ship_radius: values.real("ship_radius"),
                layer_thickness: values.real("layer_thickness"),
                ..Level::default()
            },
            spread: values.real("spread"),
            asteroids: list(step, "asteroids").iter().map(stock).collect::<Result<_>>()?,
            blasts: list(step, "destruction").iter().flat_map(blast).collect(),
            entities,
            resources: list(step, "resources")
                .iter()
                .map(|row| Lode::new(row, &catalogue))
                .collect::<Result<_>>()?,
            catalogue: catalogue.clone(),
        };
        budget.asteroids.retain(|stock| stock.count > 0);
        budget.resources.retain(|lode| lode.count > 0);
        budget.note_styles();
        budget.check().map(|()| budget)
    }

    /// Records how the user's own names look, so that the JSON draws the same without their catalogue.
    fn note_styles(&mut self) {
        let types = self.asteroids.iter().map(|stock| (Group::Type, &stock.kind));
        let entities = self.entities.iter().map(|rule| (Group::Entity, rule));
        for (group, name) in
            types.chain(entities).chain(self.resources.iter().map(|lode| (Group::Resource, &lode.kind)))
        {
            let own = group
                .style_in(&self.catalogue, name)
                .filter(|style| Some(*style) != group.style_in(Catalogue::built_in(), name));
            self.empty.styles.extend(own.map(|style| (group.key(name), style)));
        }
    }

    pub fn bodies(&self) -> u32 {
        self.asteroids.iter().map(|stock| stock.count).sum()
    }

    /// The share of the field that would be rock, with each radius `extra` larger.
    pub fn filling(&self, extra: f64) -> f64 {
        let area = |stock: &Stock| {
            f64::from(stock.count) * std::f64::consts::PI * (stock.radius + extra) * (stock.radius + extra)
        };
        self.asteroids.iter().map(area).sum::<f64>() / self.empty.extent().element_product()
    }

    fn check(&self) -> Result<()> {
        let Level { width, height, .. } = self.empty;
        if self.filling(0.0) > DENSEST {
            let stock = Vec::from_iter(
                self.asteroids.iter().map(|stock| format!("{} {} {}", stock.count, stock.size, stock.kind)),
            )
            .join(", ");
            let percent = 100.0 * self.filling(0.0);
            refuse!(
                "the asteroids ({stock}) do not fit: they would cover {percent:.0}% of {width}x{height}, and about 45% can be packed"
            );
        }
        let chargeable = self.asteroids.iter().any(|stock| self.catalogue.sizes[&stock.size].takes_charges);
        match self
            .blasts
            .iter()
            .filter(|blast| blast.chance > 0.0)
            .find(|blast| if blast.charge { !chargeable } else { self.asteroids.is_empty() })
        {
            Some(Blast { charge: true, .. }) => {
                refuse!("a charge needs a large or medium asteroid, and there is none in stock")
            }
            Some(_) => refuse!("bullets need an asteroid to hit, and there is none in stock"),
            None => {}
        }
        for Lode { kind, hosts, depths, .. } in &self.resources {
            let radii =
                self.asteroids.iter().filter(|stock| hosts.contains(&stock.kind)).map(|stock| stock.radius);
            let Some(largest) = radii.reduce(f64::max) else {
                refuse!(
                    "{kind} resources need a host of type {}, and there is none in stock",
                    hosts.join(" or ")
                );
            };
            // No shape is half as wide again as its size.
            if *depths.start() > self.empty.depth_at(1.5 * largest) {
                let (wanted, deepest) = (depths.start(), self.empty.depth_at(largest));
                refuse!(
                    "{kind} resources do not fit at depth {wanted}: their largest host in stock is about {deepest} deep"
                );
            }
        }
        Ok(())
    }
}

impl Lode {
    fn new(row: &Values, catalogue: &Catalogue) -> Result<Self> {
        let kind = find("resource type", row.text("type").unwrap_or_default(), &catalogue.resources)?;
        let numbers =
            |name| Vec::from_iter(row.many(name).unwrap_or_default().iter().filter_map(Value::number));
        let (weights, mineral) = (numbers("weights"), &catalogue.resources[&kind]);
        let depths = match numbers("depth")[..] {
            [] => 1..=if weights.is_empty() { 500 } else { weights.len() as u32 },
            [only] => only as u32..=only as u32,
            [first, last] if first <= last => first as u32..=last as u32,
            ref other => {
                refuse!("{kind}: depth = {other:?} is not allowed: it must be [shallowest, deepest]")
            }
        };
        if row.has("weights")
            && (weights.len() != depths.clone().count() || weights.iter().all(|weight| *weight == 0.0))
        {
            let (first, last, count) = (depths.start(), depths.end(), depths.clone().count());
            refuse!(
                "{kind}: weights must be {count} numbers, not all 0: one for each depth from {first} to {last}"
            );
        }
        let host = |name: &Value| find("type", name.text().unwrap_or_default(), &catalogue.types);
        let hosts = row
            .many("hosts")
            .map_or_else(|| Ok(mineral.hosts.clone()), |names| names.iter().map(host).collect())?;
        if hosts.is_empty() {
            refuse!("{kind}: hosts must name at least one asteroid type");
        }
        Ok(Self {
            radius: mineral.radius,
            count: row.whole("count"),
            vein: row.whole("cluster"),
            kind,
            depths,
            weights,
            hosts,
        })
    }

    pub fn weight(&self, depth: u32) -> f64 {
        if self.depths.contains(&depth) {
            self.weights.get((depth - self.depths.start()) as usize).copied().unwrap_or(1.0)
        } else {
            0.0
        }
    }
}
