//! The entries of a `level` step's lists, and looking up their names in the catalogue.

use std::ops::RangeInclusive;
use std::sync::Arc;

use serde_json::{Map, Value as Json};

use crate::asteroids::Entity;
use crate::asteroids::catalogue::{Catalogue, find};
use crate::asteroids::contents::with_properties;
use crate::asteroids::lists::{Deposit, EntityOrder, MAX_DEPTH, Stock};
use crate::asteroids::loot::{self, Loot, MAX_ITEM_COUNT};
use crate::ops::prelude::*;
use crate::params::{Properties, Rows};

/// The range of each number of a place in a level, in level units.
pub(super) const PLACES: RangeInclusive<f64> = 0.0..=100_000.0;

params! {
    /// An entry of `asteroids`.
    pub struct Asteroids {
        /// the asteroids' size: large, medium, small, tiny or one from the catalogue
        size: Option<Arc<str>>, as "Size";
        /// the asteroids' type: purple, red, white or one from the catalogue
        r#type: Option<Arc<str>>, as "Type";
        /// the exact number to place
        count: u32 = 1, in 0..=10_000, as "Count" in Number;
        /// where the asteroid's centre is and stays, as [x, y] in level units; count is then 0 or 1
        at: Option<Vec<f64>>, in PLACES, as "At" in LevelUnits, else "anywhere";
        /// the asteroids' shape: boulder, anvil, bean or another from the catalogue; any of their size's if left out
        shape: Option<Arc<str>>, as "Shape";
        /// how far the asteroids are turned as they are placed, in degrees clockwise
        rotation: Option<f64>, in -360.0..=360.0, as "Rotation" in Degrees, else "random";
        /// your own values, which each of the asteroids has in output files
        properties: Option<Properties>, as "Properties";
    }
}

choice! {
    /// What made the craters of an entry of `destruction`.
    #[non_exhaustive]
    pub enum BlastKind { Charge = "charge", Bullets = "bullets" }
}

params! {
    /// An entry of `destruction`.
    pub struct Destruction {
        /// charge makes one large crater, and bullets a fan of small ones
        kind: Option<BlastKind>, as "Made by", else "choose one";
        /// the number of charges or fans
        count: u32 = 1, in 0..=1000, as "Count" in Number;
        /// the chance that each charge or fan happens
        chance: f64 = 1.0, in 0.0..=1.0, as "Chance" in Fraction;
        /// the chance that a crater leaves debris
        debris_chance: f64 = 0.5, in 0.0..=1.0, as "Debris chance" in Fraction;
    }
}

params! {
    /// An entry of `entities`.
    pub struct Entities {
        /// what to place: SCRAP_PROCESSOR, SCRAP, CONTAINER_EMPTY, CONTAINER_LOOT_1 to _3 or a rule from the catalogue
        rule: Option<Arc<str>>, as "What";
        /// the exact number to place
        count: u32 = 1, in 0..=10_000, as "Count" in Number;
        /// where the entity's centre is, as [x, y] in level units; count is then 0 or 1
        at: Option<Vec<f64>>, in PLACES, as "At" in LevelUnits, else "by its rule";
        /// the items that each of the entities may hold, in place of its rule's
        contents: Option<Rows<Contents>>, as "Contents";
        /// your own values, which each of the entities has in output files
        properties: Option<Properties>, as "Properties";
    }
}

params! {
    /// An entry of an entity's `contents`.
    pub struct Contents {
        /// what the item is called in output files
        item: Option<Arc<str>>, as "Item";
        /// how many of the item, as one number or as [least, most]
        count: Vec<u32> = vec![1u32], in 0..=MAX_ITEM_COUNT, as "Count" in Number;
        /// the chance that the entity holds the item at all
        chance: f64 = 1.0, in 0.0..=1.0, as "Chance" in Fraction;
    }
}

params! {
    /// An entry of `resources`.
    pub struct Resources {
        /// the resource's type: blue, green, red or one from the catalogue
        r#type: Option<Arc<str>>, as "Type";
        /// the exact number to place
        count: u32 = 1, in 0..=10_000, as "Count" in Number;
        /// the layers that may hold the resource, as [shallowest, deepest], from 1 at the surface; any if left out
        depth: Option<Vec<u32>>, in 1..=MAX_DEPTH, as "Layers" in Number, else "any";
        /// the relative chance of each layer in depth, from the shallowest
        weights: Option<Vec<f64>>, in 0.0..=1e9, as "Layer weights" in Number, else "equal";
        /// the number that lie together in a vein
        cluster: u32 = 1, in 1..=100, as "Vein size" in Number;
        /// the asteroid types that may hold the resource, in place of the catalogue's
        hosts: Option<Vec<Arc<str>>>, as "Found in", else "its usual types";
        /// your own values, which each of the resources has in output files
        properties: Option<Properties>, as "Properties";
    }
}

/// The entries of a list, which has none if it is left out.
pub(super) fn rows<T>(list: &Option<Rows<T>>) -> std::slice::Iter<'_, T> {
    list.as_ref().map_or(&[][..], |rows| &rows.0).iter()
}

/// The text of a name in an entry, which is empty if the entry lacks it.
fn name_or_empty(name: &Option<Arc<str>>) -> &str {
    name.as_deref().unwrap_or_default()
}

/// The place that the parameter `name` gives, unless it is left out.
pub(super) fn place(name: &str, numbers: &Option<Vec<f64>>) -> Result<Option<[f64; 2]>> {
    match numbers.as_deref() {
        None => Ok(None),
        Some(&[x, y]) => Ok(Some([x, y])),
        Some(other) => refuse!("{name} = {other:?} is not allowed: it must be [x, y], in level units"),
    }
}

/// The place of an entry that asks for `count` of `what`, if it has one. A count of 0 lets a formula leave the thing out.
fn place_of_entry(at: &Option<Vec<f64>>, count: u32, what: &str) -> Result<Option<[f64; 2]>> {
    let at = place("at", at)?;
    if let Some([x, y]) = at.filter(|_| count > 1) {
        let remedy = "give each that has a place an entry of its own";
        refuse!("at = [{x}, {y}] places one {what}, so count = {count} cannot go with it: {remedy}");
    }
    Ok(at)
}

/// The properties of each of `count` things: the catalogue's `defaults`, and in their place any that the entry gives.
fn merged(defaults: &Map<String, Json>, given: &Option<Properties>, count: u32) -> Result<Map<String, Json>> {
    let mut properties = defaults.clone();
    properties.extend(Properties::for_copies(given, count.into())?);
    Ok(properties)
}

impl Asteroids {
    /// Checks the entry, whose index in its list is `entry`, and looks up its names in the catalogue.
    pub(super) fn stock(&self, entry: usize, catalogue: &Catalogue) -> Result<Stock> {
        let size = find("size", name_or_empty(&self.size), &catalogue.sizes)?;
        let kind = find("type", name_or_empty(&self.r#type), &catalogue.types)?;
        Ok(Stock {
            radius: catalogue.sizes[&size].radius,
            count: self.count,
            at: place_of_entry(&self.at, self.count, &format!("{size} {kind} asteroid"))?,
            shape: self.shape.as_deref().map(|name| find("shape", name, &catalogue.shapes)).transpose()?,
            rotation: self.rotation.map(f64::to_radians),
            extra: with_properties(&merged(
                &catalogue.types[&kind].properties,
                &self.properties,
                self.count,
            )?),
            entry,
            size,
            kind,
        })
    }
}

impl Contents {
    /// The entry that the viewer's panel starts a user with.
    pub(super) fn example() -> Self {
        Self { item: Some("gold".into()), count: vec![2, 5], ..Self::default() }
    }

    fn loot(&self) -> Result<Loot> {
        let item = name_or_empty(&self.item).to_owned();
        let count = match self.count[..] {
            [exactly] => [exactly; 2],
            [least, most] => [least, most],
            _ => refuse!(
                "{item}: count = {:?} is not allowed: it must be one number or [least, most]",
                self.count
            ),
        };
        Ok(Loot { item, count, chance: self.chance })
    }
}

/// What the entries of `entities` share as they become orders.
pub(super) struct EntityOrders<'a> {
    pub catalogue: &'a Catalogue,
    /// Whether a rule with no contents takes those of the catalogue's `loot`.
    pub has_loot: bool,
    /// The key from which all contents are drawn.
    pub key: Key,
    /// An order for each entity so far.
    pub orders: Vec<EntityOrder>,
}

impl EntityOrders<'_> {
    /// Checks an entry, whose index in its list is `entry`, and adds an order for each of its entities. Their contents are
    /// drawn here, by their rule and their number among those of that rule, and so do not depend on where they go.
    pub fn add(&mut self, entry: usize, row: &Entities) -> Result<()> {
        let name = find("entity rule", name_or_empty(&row.rule), &self.catalogue.entities)?;
        let rule = &self.catalogue.entities[&name];
        let at = place_of_entry(&row.at, row.count, &name)?;
        let own = rows(&row.contents).map(Contents::loot).collect::<Result<Vec<_>>>()?;
        loot::check(&own)?;
        let standard = self.catalogue.loot.get(&name).filter(|_| self.has_loot);
        let contents = row.contents.as_ref().map(|_| &own).or(rule.contents.as_ref()).or(standard);
        let items: Arc<[String]> = contents.into_iter().flatten().map(|loot| loot.item.clone()).collect();

        let key = self.key.named(&name);
        let earlier = self.orders.iter().filter(|order| order.entity.rule == name).count() as u32;
        let extra = with_properties(&merged(&rule.properties, &row.properties, row.count)?);
        let empty = Entity { rule: name, radius: rule.radius, extra, ..Entity::default() };
        for number in earlier..earlier + row.count {
            let mut entity = empty.clone();
            if let Some(contents) = contents {
                entity.draw_contents(contents, key.child(number));
            }
            self.orders.push(EntityOrder { entity, at, entry, items: items.clone() });
        }
        Ok(())
    }
}

impl Resources {
    /// Checks the entry, and looks up its names in the catalogue.
    pub(super) fn deposit(&self, catalogue: &Catalogue) -> Result<Deposit> {
        let kind = find("resource type", name_or_empty(&self.r#type), &catalogue.resources)?;
        let mineral = &catalogue.resources[&kind];
        let weights = self.weights.clone().unwrap_or_default();
        let [first, last] = match *self.depth.as_deref().unwrap_or_default() {
            [] => [1, if weights.is_empty() { MAX_DEPTH } else { weights.len() as u32 }],
            [only] => [only; 2],
            [first, last] if first <= last => [first, last],
            ref other => {
                refuse!("{kind}: depth = {other:?} is not allowed: it must be [shallowest, deepest]")
            }
        };
        let count = (first..=last).count();
        if self.weights.is_some() && (weights.len() != count || weights.iter().all(|weight| *weight == 0.0)) {
            let each = format!("one for each depth from {first} to {last}");
            refuse!("{kind}: weights must be {count} numbers, not all 0: {each}");
        }
        let hosts = match &self.hosts {
            Some(names) => {
                names.iter().map(|name| find("type", name, &catalogue.types)).collect::<Result<_>>()?
            }
            None => mineral.hosts.clone(),
        };
        if hosts.is_empty() {
            refuse!("{kind}: hosts must name at least one asteroid type");
        }
        let Self { count, cluster: vein_length, .. } = *self;
        let extra = with_properties(&merged(&mineral.properties, &self.properties, count)?);
        Ok(Deposit {
            radius: mineral.radius,
            kind,
            count,
            vein_length,
            depths: first..=last,
            weights,
            hosts,
            extra,
        })
    }
}
