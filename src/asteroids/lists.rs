//! A step's lists of what to put in a level, with every name already looked up in the catalogue.

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::Entity;
use super::model::Extra;

/// The deepest layer in which resources can be asked for.
pub const MAX_DEPTH: u32 = 500;

/// What is still to be put in a level.
#[derive(Default)]
pub struct Lists {
    pub asteroids: Vec<Stock>,
    /// Each blast, in the order in which they happen.
    pub blasts: Vec<Blast>,
    pub entities: Vec<EntityOrder>,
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
    /// The place of the entry's one asteroid, if the entry gives it.
    pub at: Option<[f64; 2]>,
    /// The name of the asteroids' shape in the catalogue, unless each draws its own.
    pub shape: Option<String>,
    /// The asteroids' rotation in radians, unless each draws its own.
    pub rotation: Option<f64>,
    /// The keys that each asteroid's JSON has besides the usual ones.
    pub extra: Extra,
    /// The entry's index in its list.
    pub entry: usize,
}

/// One entity to be placed.
pub struct EntityOrder {
    /// The entity, with its contents and its properties, at the origin.
    pub entity: Entity,
    /// The entity's place, if its entry gives it.
    pub at: Option<[f64; 2]>,
    /// The index of that entry in a recipe's `entities`.
    pub entry: usize,
    /// The names of the items that the entity's contents were drawn from.
    pub items: Arc<[String]>,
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
    /// The keys that each resource's JSON has besides the usual ones.
    pub extra: Extra,
}

impl Lists {
    /// The number of asteroids in the whole stock.
    pub fn asteroid_count(&self) -> u32 {
        self.asteroids.iter().map(|stock| stock.count).sum()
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
