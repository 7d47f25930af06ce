//! Reading a level's JSON back.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use serde::de::{Deserialize, Deserializer, Error as _, IntoDeserializer};

use super::catalogue::{Catalogue, MAX_REACH, find};
use super::{Level, MAX_THINGS};
use crate::base::{Error, Files, Result, files, refuse};

pub const VERSION: u32 = 1;
const MAX_OUTLINE: usize = 4096;
const MAX_SIDE: f64 = 100_000.0;

pub fn first_version() -> u32 {
    1
}

/// Editors and scripts write 5 as 5.0.
pub fn whole<'de, D: Deserializer<'de>>(from: D) -> Result<u32, D::Error> {
    let number = f64::deserialize(from)?;
    let exact = f64::from(number as u32) == number;
    let problem = || D::Error::custom(format!("{number} is not a whole number from 0"));
    exact.then_some(number as u32).ok_or_else(problem)
}

pub fn whole_or_null<'de, D: Deserializer<'de>>(from: D) -> Result<Option<u32>, D::Error> {
    Option::<f64>::deserialize(from)?.map(|number| whole(number.into_deserializer())).transpose()
}

pub fn seed<'de, D: Deserializer<'de>>(from: D) -> Result<String, D::Error> {
    let value = serde_json::Value::deserialize(from)?;
    Ok(value.as_str().map_or_else(|| value.to_string(), str::to_owned))
}

fn within(what: &str, values: &[f64], min: f64, max: f64) -> Result<()> {
    match values.iter().find(|value| !(min..=max).contains(*value)) {
        Some(value) => refuse!("{what} is {value}, and must be from {min} to {max}"),
        None => Ok(()),
    }
}

impl Level {
    /// Reads a level's JSON. Bodies with no `colliders` get them.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::read(&Files::default(), path.as_ref())
    }

    pub(crate) fn read(files: &Files, path: &Path) -> Result<Self> {
        Self::parse(&files.read_text(path, files::MAX_BYTES)?).map_err(|error| error.in_file(&path))
    }

    fn parse(text: &str) -> Result<Self> {
        #[derive(serde::Deserialize)]
        struct Head {
            version: Option<f64>,
            tiles: Option<serde::de::IgnoredAny>,
        }
        let not_a_level = |error| Error::input(format!("this is not a level's JSON: {error}"));
        let head: Head = serde_json::from_str(text).map_err(not_a_level)?;
        if let Some(version) = head.version.filter(|version| *version != f64::from(VERSION)) {
            refuse!("version {version} is unknown to this terrakiln, which reads level version {VERSION}");
        }
        if head.tiles.is_some() {
            refuse!("this is a dungeon: load it with a `dungeon` step");
        }
        let mut level: Self = serde_json::from_str(text).map_err(not_a_level)?;
        level.check()?;
        level.respell();
        for index in 0..level.asteroids.len() {
            if level.asteroids[index].colliders.is_empty() {
                level.asteroids[index].colliders = level.colliders_of(&level.asteroids[index].outline);
            }
        }
        Ok(level)
    }

    /// Gives the built-in names their own spelling, whatever their case and the space around them.
    fn respell(&mut self) {
        fn respell<T>(name: &mut String, among: &BTreeMap<String, T>) {
            *name = find("", name, among).unwrap_or_else(|_| std::mem::take(name));
        }
        let catalogue = Catalogue::built_in();
        for body in &mut self.asteroids {
            respell(&mut body.size, &catalogue.sizes);
            respell(&mut body.kind, &catalogue.types);
        }
        self.entities.iter_mut().for_each(|entity| respell(&mut entity.rule, &catalogue.entities));
        self.resources.iter_mut().for_each(|resource| respell(&mut resource.kind, &catalogue.resources));
        let kinds = BTreeMap::from(["charge", "bullet", "shrapnel", "dud"].map(|kind| (kind.into(), ())));
        let craters = self.damage.iter_mut().map(|crater| &mut crater.kind);
        let debris = self.debris.iter_mut().map(|debris| &mut debris.kind);
        craters.chain(debris).for_each(|kind| respell(kind, &kinds));
    }

    /// Refuses what could not be drawn or edited. Overlaps and the like are the designer's to keep.
    fn check(&self) -> Result<()> {
        let place = |point: &[f64; 2]| within("a position or offset", point, -2.0 * MAX_SIDE, 2.0 * MAX_SIDE);
        let disc = |point, radius| place(point).and(within("a radius", &[radius], 0.0, MAX_REACH));
        within("the width or height", &self.extent().to_array(), 1.0, MAX_SIDE)?;
        within("layer_thickness", &[self.layer_thickness], 0.01, MAX_SIDE)?;
        disc(&self.spawn, self.ship_radius)?;
        let counts =
            [self.asteroids.len(), self.entities.len(), self.resources.len()].map(|count| count as f64);
        within("the number of bodies, entities or resources", &counts, 0.0, MAX_THINGS as f64)?;

        let mut ids = HashSet::new();
        for body in &self.asteroids {
            if !ids.insert(body.id) {
                refuse!("two asteroids have the id {}", body.id);
            }
            let outline = &body.outline;
            within("the number of points in its outline", &[outline.len() as f64], 3.0, MAX_OUTLINE as f64)
                .and(within("a coordinate of its outline", outline.as_flattened(), -MAX_REACH, MAX_REACH))
                .and(within("its rotation", &[body.rotation], -1e6, 1e6))
                .and(place(&body.position))
                .map_err(|error| error.at(format_args!("asteroid {}", body.id)))?;
        }
        let craters = self.damage.iter().map(|crater| (crater.asteroid, &crater.offset, crater.radius));
        let resources = self.resources.iter().map(|item| (item.asteroid, &item.offset, item.radius));
        for (host, offset, radius) in craters.chain(resources) {
            if !ids.contains(&host) {
                refuse!("a crater or resource is on asteroid {host}, and no asteroid has that id");
            }
            disc(offset, radius)?;
        }
        self.debris.iter().try_for_each(|debris| disc(&debris.position, debris.radius))?;
        self.entities.iter().try_for_each(|entity| disc(&entity.position, entity.radius))
    }
}
