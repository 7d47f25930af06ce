//! Reads a level from the JSON that terrakiln writes, which a designer may have edited.
//!
//! The keys are the fields of [`Level`]. Only a file that could not be drawn or edited is refused. One that breaks the
//! generator's other rules, as by an overlap, is loaded and left to `review`.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use super::catalogue::{Catalogue, MAX_REACH, spelling};
use super::model::VERSION;
use super::{Asteroid, Damage, Debris, Level, MAX_THINGS};
use crate::base::{Error, Files, Result, files, refuse};

/// The most points in a body's outline.
const MAX_OUTLINE_POINTS: usize = 4096;
/// The largest width or height of a level, in units.
const MAX_SIDE: f64 = 100_000.0;
/// The thinnest layer that a file may have, in units. Distances are divided by it.
const MIN_LAYER_THICKNESS: f64 = 0.01;
/// The largest rotation of a body either way, in radians.
const MAX_ROTATION: f64 = 1e6;

/// The keys that are read first, to tell whether a file is a level of this version at all.
#[derive(serde::Deserialize)]
struct Head {
    version: Option<f64>,
    /// Only a dungeon's JSON has tiles.
    tiles: Option<serde::de::IgnoredAny>,
}

/// Refuses any of the `values` that is not from `min` to `max`. `what` says which values they are.
fn check_range(what: &str, values: &[f64], min: f64, max: f64) -> Result<()> {
    if let Some(value) = values.iter().find(|value| !(min..=max).contains(*value)) {
        refuse!("{what} is {value}, and must be from {min} to {max}");
    }
    Ok(())
}

/// Refuses a point that is far outside even the largest level.
fn check_point(point: &[f64; 2]) -> Result<()> {
    check_range("a position or offset", point, -2.0 * MAX_SIDE, 2.0 * MAX_SIDE)
}

fn check_disc(centre: &[f64; 2], radius: f64) -> Result<()> {
    check_point(centre)?;
    check_range("a radius", &[radius], 0.0, MAX_REACH)
}

fn check_body(body: &Asteroid) -> Result<()> {
    let point_count = body.outline.len() as f64;
    check_range("the number of points in its outline", &[point_count], 3.0, MAX_OUTLINE_POINTS as f64)?;
    check_range("a coordinate of its outline", body.outline.as_flattened(), -MAX_REACH, MAX_REACH)?;
    check_range("its rotation", &[body.rotation], -MAX_ROTATION, MAX_ROTATION)?;
    check_point(&body.position)
}

/// Gives a name the spelling that a table has for it. A name that is not in the table stays as it is.
fn respell<T>(name: &mut String, table: &BTreeMap<String, T>) {
    if let Some(known) = spelling(name, table) {
        name.clone_from(known);
    }
}

impl Level {
    /// Reads a level from a JSON file. Bodies with no `colliders` get them.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::read(&Files::default(), path.as_ref())
    }

    /// Reads a level from a JSON file among `files`.
    pub(crate) fn read(files: &Files, path: &Path) -> Result<Self> {
        Self::parse(&files.read_text(path, files::MAX_INPUT_BYTES)?).map_err(|error| error.in_file(path))
    }

    fn parse(text: &str) -> Result<Self> {
        let not_a_level = |error| Error::input(format!("this is not a level's JSON: {error}"));
        let head: Head = serde_json::from_str(text).map_err(not_a_level)?;
        if let Some(version) = head.version
            && version != f64::from(VERSION)
        {
            refuse!("version {version} is unknown to this terrakiln, which reads level version {VERSION}");
        }
        if head.tiles.is_some() {
            refuse!("this is a dungeon: load it with a `dungeon` step");
        }
        let mut level: Self = serde_json::from_str(text).map_err(not_a_level)?;
        level.check()?;
        level.respell_names();
        for index in 0..level.asteroids.len() {
            if level.asteroids[index].colliders.is_empty() {
                level.asteroids[index].colliders = level.colliders_of(&level.asteroids[index].outline);
            }
        }
        Ok(level)
    }

    /// Gives the built-in names their own spelling, whatever their case and the space around them.
    fn respell_names(&mut self) {
        let catalogue = Catalogue::built_in();
        for body in &mut self.asteroids {
            respell(&mut body.size, &catalogue.sizes);
            respell(&mut body.kind, &catalogue.types);
        }
        for entity in &mut self.entities {
            respell(&mut entity.rule, &catalogue.entities);
        }
        for resource in &mut self.resources {
            respell(&mut resource.kind, &catalogue.resources);
        }
        let kinds = [Damage::CHARGE, Damage::BULLET, Debris::SHRAPNEL, Debris::DUD];
        let kinds = BTreeMap::from(kinds.map(|kind| (kind.into(), ())));
        for crater in &mut self.damage {
            respell(&mut crater.kind, &kinds);
        }
        for debris in &mut self.debris {
            respell(&mut debris.kind, &kinds);
        }
    }

    /// Refuses a level that could not be drawn or edited.
    fn check(&self) -> Result<()> {
        check_range("the width or height", &self.extent().to_array(), 1.0, MAX_SIDE)?;
        check_range("layer_thickness", &[self.layer_thickness], MIN_LAYER_THICKNESS, MAX_SIDE)?;
        self.check_things()
    }

    /// Refuses a spawn or lists that could not be drawn or edited, whatever the level's size.
    pub(super) fn check_things(&self) -> Result<()> {
        check_disc(&self.spawn, self.ship_radius)?;
        let counts =
            [self.asteroids.len(), self.entities.len(), self.resources.len()].map(|count| count as f64);
        check_range("the number of bodies, entities or resources", &counts, 0.0, MAX_THINGS as f64)?;

        let mut ids = HashSet::new();
        for body in &self.asteroids {
            if !ids.insert(body.id) {
                refuse!("two asteroids have the id {}", body.id);
            }
            check_body(body).map_err(|error| error.at(format_args!("asteroid {}", body.id)))?;
        }
        let check_disc_on_body = |host: u32, offset: &[f64; 2], radius: f64| {
            if !ids.contains(&host) {
                refuse!("a crater or resource is on asteroid {host}, and no asteroid has that id");
            }
            check_disc(offset, radius)
        };
        for crater in &self.damage {
            check_disc_on_body(crater.asteroid, &crater.offset, crater.radius)?;
        }
        for resource in &self.resources {
            check_disc_on_body(resource.asteroid, &resource.offset, resource.radius)?;
        }
        for debris in &self.debris {
            check_disc(&debris.position, debris.radius)?;
        }
        for entity in &self.entities {
            check_disc(&entity.position, entity.radius)?;
        }
        Ok(())
    }
}
