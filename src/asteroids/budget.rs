//! What a level must hold.

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::catalogue::Catalogue;
use super::formation::Layout;
use super::{Group, Level};
use crate::base::{Result, refuse};

/// Random packing jams well before this share of the field is rock.
const DENSEST: f64 = 0.6;
/// No depth beyond this can be asked for.
pub const DEEPEST: u32 = 500;

pub struct Budget {
    pub catalogue: Arc<Catalogue>,
    /// The level before anything is in it.
    pub empty: Level,
    pub spread: f64,
    pub layout: Layout,
    pub chokes: u32,
    pub asteroids: Vec<Stock>,
    pub blasts: Vec<Blast>,
    /// A rule's name for each entity, the largest first.
    pub entities: Vec<String>,
    pub resources: Vec<Deposit>,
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
pub struct Deposit {
    pub kind: String,
    pub radius: f64,
    pub count: u32,
    pub depths: RangeInclusive<u32>,
    /// One for each depth, or none if all are alike.
    pub weights: Vec<f64>,
    pub vein: u32,
    pub hosts: Vec<String>,
}

impl Budget {
    /// Puts it in order, and refuses what is plainly impossible.
    pub fn checked(mut self) -> Result<Self> {
        let rules = &self.catalogue.entities;
        self.entities.sort_by(|a, b| rules[b].radius.total_cmp(&rules[a].radius));
        self.asteroids.retain(|stock| stock.count > 0);
        self.resources.retain(|deposit| deposit.count > 0);
        self.note_styles();
        self.check().map(|()| self)
    }

    /// Records how the user's own names look, so that the JSON draws the same without their catalogue.
    fn note_styles(&mut self) {
        let types = self.asteroids.iter().map(|stock| (Group::Type, &stock.kind));
        let entities = self.entities.iter().map(|rule| (Group::Entity, rule));
        let resources = self.resources.iter().map(|deposit| (Group::Resource, &deposit.kind));
        for (group, name) in types.chain(entities).chain(resources) {
            let built_in = group.style_in(Catalogue::built_in(), name);
            let own = group.style_in(&self.catalogue, name).filter(|style| Some(*style) != built_in);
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
            let name = |stock: &Stock| format!("{} {} {}", stock.count, stock.size, stock.kind);
            let stock = Vec::from_iter(self.asteroids.iter().map(name)).join(", ");
            let percent = 100.0 * self.filling(0.0);
            let cover = format!("they would cover {percent:.0}% of {width}x{height}");
            refuse!("the asteroids ({stock}) do not fit: {cover}, and about 45% can be packed");
        }
        if 2 * self.chokes > self.bodies() {
            refuse!(
                "chokes = {} needs two asteroids for each, and there are {} in stock",
                self.chokes,
                self.bodies()
            );
        }
        let chargeable = self.asteroids.iter().any(|stock| self.catalogue.sizes[&stock.size].takes_charges);
        for blast in self.blasts.iter().filter(|blast| blast.chance > 0.0) {
            if blast.charge && !chargeable {
                refuse!("a charge needs a large or medium asteroid, and there is none in stock");
            } else if self.asteroids.is_empty() {
                refuse!("bullets need an asteroid to hit, and there is none in stock");
            }
        }
        for Deposit { kind, hosts, depths, .. } in &self.resources {
            let radii =
                self.asteroids.iter().filter(|stock| hosts.contains(&stock.kind)).map(|stock| stock.radius);
            let Some(largest) = radii.reduce(f64::max) else {
                let hosts = hosts.join(" or ");
                refuse!("{kind} resources need a host of type {hosts}, and there is none in stock");
            };
            // No shape is half as wide again as its size.
            if *depths.start() > self.empty.depth_at(1.5 * largest) {
                let host =
                    format!("their largest host in stock is about {} deep", self.empty.depth_at(largest));
                refuse!("{kind} resources do not fit at depth {}: {host}", depths.start());
            }
        }
        Ok(())
    }
}

impl Deposit {
    pub fn weight(&self, depth: u32) -> f64 {
        let listed = || self.weights.get((depth - self.depths.start()) as usize).copied();
        if self.depths.contains(&depth) { listed().unwrap_or(1.0) } else { 0.0 }
    }
}
