//! Makes a step's lists from what a level holds, so that a level which no step built can be rolled again.
//!
//! Things of one kind share an entry if they have the same properties and contents, so a re-roll loses none of those. The
//! step has no catalogue, so a thing with a name of the user's own cannot be listed, and must be pinned instead.

use std::sync::Arc;

use serde_json::{Map, Value};

use super::things::everything;
use crate::asteroids::catalogue::Catalogue;
use crate::asteroids::colliders::{BOX2D_VERTICES, VERTEX_LIMIT_KEY};
use crate::asteroids::edit::Selection;
use crate::asteroids::layout::{LAYOUT_KEY, Layout};
use crate::asteroids::{Asteroid, Damage, Entity, Level, Resource};
use crate::base::Choice;
use crate::ops::layout::level::BuildLevel;
use crate::ops::layout::level::entries::{Asteroids, BlastKind, Contents, Destruction, Entities, Resources};
use crate::params::{Properties, Rows};

fn can_list_body(body: &Asteroid) -> bool {
    let Catalogue { sizes, types, .. } = Catalogue::built_in();
    sizes.contains_key(&body.size) && types.contains_key(&body.kind)
}

fn can_list_entity(entity: &Entity) -> bool {
    Catalogue::built_in().entities.contains_key(&entity.rule)
}

fn can_list_resource(resource: &Resource, level: &Level) -> bool {
    Catalogue::built_in().resources.contains_key(&resource.kind)
        && level.asteroid(resource.asteroid).is_some_and(can_list_body)
}

/// The things of a level that [`op_like`] leaves out, since the built-in catalogue lacks their names.
pub fn unlistable(level: &Level) -> Vec<Selection> {
    let mut things = everything(level);
    things.extend((0..level.resources.len()).map(Selection::Resource));
    things.retain(|thing| match *thing {
        Selection::Asteroid(index) => !can_list_body(&level.asteroids[index]),
        Selection::Entity(index) => !can_list_entity(&level.entities[index]),
        Selection::Resource(index) => !can_list_resource(&level.resources[index], level),
        Selection::Spawn | Selection::Debris(_) => false,
    });
    things
}

/// The first of each set of things that are alike, with the number in that set.
fn tally<'a, T>(
    things: impl Iterator<Item = &'a T>,
    are_alike: impl Fn(&T, &T) -> bool,
) -> impl Iterator<Item = (&'a T, u32)>
where
    T: 'a,
{
    let mut counts: Vec<(&T, u32)> = Vec::new();
    for thing in things {
        match counts.iter_mut().find(|(first, _)| are_alike(first, thing)) {
            Some((_, count)) => *count += 1,
            None => counts.push((thing, 1)),
        }
    }
    counts.into_iter()
}

fn copied(properties: Option<&Map<String, Value>>) -> Option<Properties> {
    properties.map(|table| Properties(Arc::new(table.clone())))
}

fn asteroid_entries(level: &Level) -> Vec<Asteroids> {
    let bodies = level.asteroids.iter().filter(|body| body.parent.is_none() && can_list_body(body));
    let are_alike =
        |a: &Asteroid, b: &Asteroid| a.size == b.size && a.kind == b.kind && a.properties() == b.properties();
    let entry = |(body, count): (&Asteroid, u32)| Asteroids {
        size: Some(body.size.as_str().into()),
        r#type: Some(body.kind.as_str().into()),
        count,
        properties: copied(body.properties()),
        ..Asteroids::default()
    };
    tally(bodies, are_alike).map(entry).collect()
}

/// The list of contents that always gives what an entity holds, unless it holds nothing.
fn contents_of(entity: &Entity) -> Option<Rows<Contents>> {
    let entry = |(item, count): (&str, u64)| Contents {
        item: Some(item.into()),
        count: vec![u32::try_from(count).unwrap_or(u32::MAX)],
        ..Contents::default()
    };
    let entries = Vec::from_iter(entity.contents().map(entry));
    (!entries.is_empty()).then_some(Rows(entries))
}

fn entity_entries(level: &Level) -> Vec<Entities> {
    let are_alike = |a: &Entity, b: &Entity| {
        a.rule == b.rule && a.properties() == b.properties() && a.contents().eq(b.contents())
    };
    let entry = |(entity, count): (&Entity, u32)| Entities {
        rule: Some(entity.rule.as_str().into()),
        count,
        contents: contents_of(entity),
        properties: copied(entity.properties()),
        ..Entities::default()
    };
    tally(level.entities.iter().filter(|entity| can_list_entity(entity)), are_alike).map(entry).collect()
}

/// The types of rock that hold a level's resources of one type, unless all of them are its usual hosts.
fn unusual_hosts(level: &Level, kind: &str) -> Option<Vec<Arc<str>>> {
    let mut hosts: Vec<Arc<str>> = Vec::new();
    for resource in level.resources.iter().filter(|resource| resource.kind == kind) {
        if let Some(host) = level.asteroid(resource.asteroid).filter(|host| can_list_body(host))
            && !hosts.iter().any(|known| **known == host.kind)
        {
            hosts.push(host.kind.as_str().into());
        }
    }
    let usual = &Catalogue::built_in().resources[kind].hosts;
    hosts.iter().any(|host| !usual.iter().any(|name| **name == **host)).then_some(hosts)
}

fn resource_entries(level: &Level) -> Vec<Resources> {
    let resources = level.resources.iter().filter(|resource| can_list_resource(resource, level));
    let are_alike = |a: &Resource, b: &Resource| a.kind == b.kind && a.properties() == b.properties();
    let entry = |(resource, count): (&Resource, u32)| Resources {
        r#type: Some(resource.kind.as_str().into()),
        count,
        hosts: unusual_hosts(level, &resource.kind),
        properties: copied(resource.properties()),
        ..Resources::default()
    };
    tally(resources, are_alike).map(entry).collect()
}

/// An op that builds a level of the same size and formation as this one, with as many things of each kind.
pub fn op_like(level: &Level) -> BuildLevel {
    let count = level.damage.iter().filter(|crater| crater.kind == Damage::CHARGE).count() as u32;
    let charges = Destruction { kind: Some(BlastKind::Charge), count, ..Destruction::default() };
    let layout_name = level.extra.get(LAYOUT_KEY).and_then(Value::as_str);
    let layout = Layout::ALL.iter().copied().find(|known| Some(known.name()) == layout_name);
    let vertex_limit = level.extra.get(VERTEX_LIMIT_KEY).and_then(Value::as_f64);
    BuildLevel {
        width: level.width,
        height: level.height,
        ship_radius: level.ship_radius,
        layer_thickness: level.layer_thickness,
        collider_vertices: vertex_limit.map_or(BOX2D_VERTICES, |limit| limit as u32),
        layout: layout.unwrap_or(Layout::Clusters),
        asteroids: Some(Rows(asteroid_entries(level))),
        destruction: Some(Rows(vec![charges])),
        entities: Some(Rows(entity_entries(level))),
        resources: Some(Rows(resource_entries(level))),
        ..BuildLevel::default()
    }
}
