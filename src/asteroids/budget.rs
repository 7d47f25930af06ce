//! The budget of an asteroid level: exactly what it must hold, and the checks that refuse a hopeless one untried.

use std::sync::Arc;

use super::catalogue::Catalogue;
use super::fixtures::Fixtures;
use super::geometry::Solid;
use super::layout::Layout;
use super::lists::{Blast, Deposit, Lists, Stock};
use super::{Group, Level, MAX_THINGS};
use crate::base::{Result, SharedSort, refuse};

/// A budget whose asteroids would cover more than this fraction of the field is refused untried. Random packing jams
/// well before that, at about 0.45.
const MAX_COVERAGE: f64 = 0.6;
/// No outline reaches further from its centre than this many times its size's radius.
const MAX_REACH_IN_RADII: f64 = 1.5;

/// All that a level is built from, apart from its random numbers.
pub struct Budget {
    pub catalogue: Arc<Catalogue>,
    /// What is in the level from the start. Its level also gives the size, the ship's radius and the layers' thickness.
    pub fixtures: Fixtures,
    /// How far apart the asteroids lie, from 0 for condensed to 1 for scattered.
    pub spread: f64,
    pub layout: Layout,
    /// The number of choke points, which are narrow ways through a belt, a ring or a channel.
    pub chokes: u32,
    /// What the stages add to the fixtures. [`Budget::checked`] puts the largest entities first.
    pub lists: Lists,
}

impl Budget {
    /// Sorts the entities, drops the entries with a count of 0, and refuses what no attempt could build.
    pub fn checked(mut self) -> Result<Self> {
        self.lists.entities.order_by(|a, b| b.entity.radius.total_cmp(&a.entity.radius));
        self.lists.asteroids.retain(|stock| stock.count > 0);
        self.lists.resources.retain(|deposit| deposit.count > 0);
        self.record_styles();
        self.check_totals()?;
        self.check_asteroids()?;
        self.check_blasts()?;
        self.check_resources()?;
        Ok(self)
    }

    /// Records how the user's own names look, so that the JSON draws the same without their catalogue. A style that the
    /// step's file has stays as it is.
    fn record_styles(&mut self) {
        let Level { asteroids, entities, resources, styles, .. } = &mut self.fixtures.level;
        let file = self.fixtures.file.clone().unwrap_or_default();
        let mut names = Vec::new();
        names.extend(asteroids[file.asteroids.len()..].iter().map(|body| (Group::Type, &body.kind)));
        names.extend(entities[file.entities.len()..].iter().map(|entity| (Group::Entity, &entity.rule)));
        names.extend(resources[file.resources.len()..].iter().map(|item| (Group::Resource, &item.kind)));
        names.extend(self.lists.asteroids.iter().map(|stock| (Group::Type, &stock.kind)));
        names.extend(self.lists.entities.iter().map(|order| (Group::Entity, &order.entity.rule)));
        names.extend(self.lists.resources.iter().map(|deposit| (Group::Resource, &deposit.kind)));
        for (group, name) in names {
            let built_in = group.style_in(Catalogue::built_in(), name);
            if let Some(style) = group.style_in(&self.catalogue, name)
                && Some(style) != built_in
                && !file.styles.contains_key(&group.key(name))
            {
                styles.insert(group.key(name), style);
            }
        }
    }

    /// The fraction of the field that the fixtures and the stock would cover. Those of the stock count as discs, with each
    /// radius `extra` units larger.
    pub fn coverage(&self, extra: f64) -> f64 {
        let area = |stock: &Stock| {
            f64::from(stock.count) * std::f64::consts::PI * (stock.radius + extra) * (stock.radius + extra)
        };
        let rock_area = self.lists.asteroids.iter().map(area).sum::<f64>() + self.fixtures.rock_area;
        rock_area / self.fixtures.level.extent().element_product()
    }

    /// Refuses lists that, with the fixtures, are more than a level can hold.
    fn check_totals(&self) -> Result<()> {
        let Self { lists, fixtures: Fixtures { level, .. }, .. } = self;
        let resource_count: u32 = lists.resources.iter().map(|deposit| deposit.count).sum();
        for (list, count) in [
            ("asteroids", level.asteroids.len() + lists.asteroid_count() as usize),
            ("entities", level.entities.len() + lists.entities.len()),
            ("resources", level.resources.len() + resource_count as usize),
        ] {
            if count > MAX_THINGS {
                refuse!(OverLimit: "{count} {list} in all are too many: a level holds at most {MAX_THINGS}");
            }
        }
        Ok(())
    }

    /// Refuses too much rock for the field, or too little for the choke points.
    fn check_asteroids(&self) -> Result<()> {
        let Level { width, height, .. } = self.fixtures.level;
        let has_fixed = !self.fixtures.level.asteroids.is_empty();
        if self.coverage(0.0) > MAX_COVERAGE && !self.lists.asteroids.is_empty() {
            let name = |stock: &Stock| format!("{} {} {}", stock.count, stock.size, stock.kind);
            let stock = Vec::from_iter(self.lists.asteroids.iter().map(name)).join(", ");
            let percent = 100.0 * self.coverage(0.0);
            let they = if has_fixed { "with the fixed ones they" } else { "they" };
            let cover = format!("{they} would cover {percent:.0}% of {width}x{height}");
            refuse!(DoesNotFit: "the asteroids ({stock}) do not fit: {cover}, and about 45% can be packed");
        }
        let (chokes, count) = (self.chokes, self.lists.asteroid_count());
        if 2 * chokes > count {
            let besides = if has_fixed { " besides the fixed ones" } else { "" };
            refuse!(
                "chokes = {chokes} needs two asteroids for each, and there are {count} in stock{besides}"
            );
        }
        Ok(())
    }

    /// Refuses a blast that has nothing to hit. If that is only because its targets are pinned, it is dropped, unless it is
    /// a charge that is certain to happen, whose count is exact.
    fn check_blasts(&mut self) -> Result<()> {
        let Self { fixtures, lists, catalogue, .. } = self;
        let fixed = fixtures.level.asteroids.iter().enumerate();
        let fixed = fixed.filter(|(index, _)| !fixtures.keeps_shape(*index)).map(|(_, body)| &body.size);
        let sizes = Vec::from_iter(lists.asteroids.iter().map(|stock| &stock.size).chain(fixed));
        let has_charge_target = sizes.iter().any(|size| catalogue.sizes[*size].takes_charges);
        let has_bullet_target = !sizes.is_empty();
        let can_hit = |blast: &Blast| if blast.is_charge { has_charge_target } else { has_bullet_target };
        if fixtures.has_pinned_bodies() {
            lists.blasts.retain(|blast| can_hit(blast) || (blast.is_charge && blast.chance == 1.0));
        }
        if let Some(blast) = lists.blasts.iter().find(|blast| blast.chance > 0.0 && !can_hit(blast)) {
            let need = if blast.is_charge {
                "a charge needs a large or medium asteroid"
            } else {
                "bullets need an asteroid to hit"
            };
            let spared =
                if fixtures.keeps_shape(0) { ": a file's and pinned ones keep their shapes" } else { "" };
            refuse!("{need}, and there is none in stock{spared}");
        }
        Ok(())
    }

    /// Refuses resources that have no host, or none that is deep enough.
    fn check_resources(&self) -> Result<()> {
        let level = &self.fixtures.level;
        let mut bodies = Vec::from_iter(self.lists.asteroids.iter().map(|stock| (&stock.kind, stock.radius)));
        bodies.extend(level.asteroids.iter().map(|body| (&body.kind, Solid::of(body).reach)));
        for Deposit { kind, hosts, depths, .. } in &self.lists.resources {
            let radii = bodies.iter().filter(|(rock, _)| hosts.contains(rock)).map(|(_, radius)| *radius);
            let Some(largest) = radii.reduce(f64::max) else {
                let hosts = hosts.join(" or ");
                refuse!("{kind} resources need a host of type {hosts}, and there is none in stock");
            };
            if *depths.start() > level.depth_at(MAX_REACH_IN_RADII * largest) {
                let host = format!("their largest host in stock is about {} deep", level.depth_at(largest));
                refuse!(DoesNotFit: "{kind} resources do not fit at depth {}: {host}", depths.start());
            }
        }
        Ok(())
    }
}
