//! The budget of an asteroid level: exactly what it must hold, with every name already looked up in the catalogue.

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::catalogue::Catalogue;
use super::layout::Layout;
use super::{Group, Level};
use crate::base::{Result, refuse};

/// A budget whose asteroids would cover more than this fraction of the field is refused untried. Random packing jams
/// well before that, at about 0.45.
const MAX_COVERAGE: f64 = 0.6;
/// No outline reaches further from its centre than this many times its size's radius.
const MAX_REACH_IN_RADII: f64 = 1.5;
/// The deepest layer in which resources can be asked for.
pub const MAX_DEPTH: u32 = 500;

/// All that a level is built from, apart from its random numbers.
pub struct Budget {
    pub catalogue: Arc<Catalogue>,
    /// The level before anything is in it, which gives its size, the ship's radius and the layers' thickness.
    pub empty_level: Level,
    /// How far apart the asteroids lie, from 0 for condensed to 1 for scattered.
    pub spread: f64,
    pub layout: Layout,
    /// The number of choke points, which are narrow ways through a belt, a ring or a channel.
    pub chokes: u32,
    pub asteroids: Vec<Stock>,
    /// Each blast, in the order in which they happen.
    pub blasts: Vec<Blast>,
    /// The name of the catalogue's rule for each entity. [`Budget::checked`] puts the largest first.
    pub entities: Vec<String>,
    pub resources: Vec<Deposit>,
}

/// A number of asteroids of one size and type: an entry of a recipe's `asteroids`.
#[derive(Clone)]
pub struct Stock {
    /// The name of the size in the catalogue.
    pub size: String,
    /// The name of the type of rock in the catalogue.
    pub kind: String,
    /// The size's radius, in units.
    pub radius: f64,
    pub count: u32,
}

/// One explosive charge, or one fan of bullets.
#[derive(Clone, Copy)]
pub struct Blast {
    /// Whether the blast is a charge, and not bullets.
    pub is_charge: bool,
    /// The probability that the blast happens at all.
    pub chance: f64,
    /// The probability that each of its craters leaves debris.
    pub debris_chance: f64,
}

/// A number of resources of one type: an entry of a recipe's `resources`.
pub struct Deposit {
    /// The name of the resource's type in the catalogue.
    pub kind: String,
    /// The radius of each resource, in units.
    pub radius: f64,
    pub count: u32,
    /// The layers that the resources may be in, counted from 1 at the outline.
    pub depths: RangeInclusive<u32>,
    /// The relative likelihood of each of those layers. It is empty if all are alike.
    pub weights: Vec<f64>,
    /// The number of resources that lie together in a vein.
    pub vein_length: u32,
    /// The names of the types of rock that may hold the resources.
    pub hosts: Vec<String>,
}

impl Budget {
    /// Sorts the entities, drops the entries with a count of 0, and refuses what no attempt could build.
    pub fn checked(mut self) -> Result<Self> {
        let rules = &self.catalogue.entities;
        self.entities.sort_by(|a, b| rules[b].radius.total_cmp(&rules[a].radius));
        self.asteroids.retain(|stock| stock.count > 0);
        self.resources.retain(|deposit| deposit.count > 0);
        self.record_styles();
        self.check_asteroids()?;
        self.check_blasts()?;
        self.check_resources()?;
        Ok(self)
    }

    /// Records how the user's own names look, so that the JSON draws the same without their catalogue.
    fn record_styles(&mut self) {
        let types = self.asteroids.iter().map(|stock| (Group::Type, &stock.kind));
        let entities = self.entities.iter().map(|rule| (Group::Entity, rule));
        let resources = self.resources.iter().map(|deposit| (Group::Resource, &deposit.kind));
        for (group, name) in types.chain(entities).chain(resources) {
            let built_in = group.style_in(Catalogue::built_in(), name);
            if let Some(style) = group.style_in(&self.catalogue, name)
                && Some(style) != built_in
            {
                self.empty_level.styles.insert(group.key(name), style);
            }
        }
    }

    /// The number of asteroids in the whole stock.
    pub fn asteroid_count(&self) -> u32 {
        self.asteroids.iter().map(|stock| stock.count).sum()
    }

    /// The fraction of the field that the asteroids would cover as discs, with each radius `extra` units larger.
    pub fn coverage(&self, extra: f64) -> f64 {
        let area = |stock: &Stock| {
            f64::from(stock.count) * std::f64::consts::PI * (stock.radius + extra) * (stock.radius + extra)
        };
        self.asteroids.iter().map(area).sum::<f64>() / self.empty_level.extent().element_product()
    }

    /// Refuses too much rock for the field, or too little for the choke points.
    fn check_asteroids(&self) -> Result<()> {
        let Level { width, height, .. } = self.empty_level;
        if self.coverage(0.0) > MAX_COVERAGE {
            let name = |stock: &Stock| format!("{} {} {}", stock.count, stock.size, stock.kind);
            let stock = Vec::from_iter(self.asteroids.iter().map(name)).join(", ");
            let percent = 100.0 * self.coverage(0.0);
            let cover = format!("they would cover {percent:.0}% of {width}x{height}");
            refuse!(DoesNotFit: "the asteroids ({stock}) do not fit: {cover}, and about 45% can be packed");
        }
        if 2 * self.chokes > self.asteroid_count() {
            refuse!(
                "chokes = {} needs two asteroids for each, and there are {} in stock",
                self.chokes,
                self.asteroid_count()
            );
        }
        Ok(())
    }

    /// Refuses a blast that has nothing to hit.
    fn check_blasts(&self) -> Result<()> {
        let has_charge_target =
            self.asteroids.iter().any(|stock| self.catalogue.sizes[&stock.size].takes_charges);
        for blast in self.blasts.iter().filter(|blast| blast.chance > 0.0) {
            if blast.is_charge && !has_charge_target {
                refuse!("a charge needs a large or medium asteroid, and there is none in stock");
            } else if self.asteroids.is_empty() {
                refuse!("bullets need an asteroid to hit, and there is none in stock");
            }
        }
        Ok(())
    }

    /// Refuses resources that have no host, or none that is deep enough.
    fn check_resources(&self) -> Result<()> {
        for Deposit { kind, hosts, depths, .. } in &self.resources {
            let radii =
                self.asteroids.iter().filter(|stock| hosts.contains(&stock.kind)).map(|stock| stock.radius);
            let Some(largest) = radii.reduce(f64::max) else {
                let hosts = hosts.join(" or ");
                refuse!("{kind} resources need a host of type {hosts}, and there is none in stock");
            };
            if *depths.start() > self.empty_level.depth_at(MAX_REACH_IN_RADII * largest) {
                let host = format!(
                    "their largest host in stock is about {} deep",
                    self.empty_level.depth_at(largest)
                );
                refuse!(DoesNotFit: "{kind} resources do not fit at depth {}: {host}", depths.start());
            }
        }
        Ok(())
    }
}

impl Deposit {
    /// The relative likelihood of a layer. It is 0 outside `depths`.
    pub fn weight(&self, depth: u32) -> f64 {
        if !self.depths.contains(&depth) {
            return 0.0;
        }
        self.weights.get((depth - self.depths.start()) as usize).copied().unwrap_or(1.0)
    }
}
