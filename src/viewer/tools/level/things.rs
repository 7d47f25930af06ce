//! Questions about the things in an asteroid level, for selecting, pinning and describing them.

use crate::asteroids::edit::Selection;
use crate::asteroids::layout::Layout;
use crate::asteroids::{Damage, Level};
use crate::base::Choice;
use crate::ops::layout::level::BuildLevel;
use crate::ops::layout::level::entries::{Asteroids, BlastKind, Destruction, Entities, Resources};
use crate::params::Rows;

/// Everything that can have a pin of its own. A resource has none, since it goes with its host.
pub fn everything(level: &Level) -> Vec<Selection> {
    let mut things = vec![Selection::Spawn];
    things.extend((0..level.entities.len()).map(Selection::Entity));
    things.extend((0..level.asteroids.len()).map(Selection::Asteroid));
    things.extend((0..level.debris.len()).map(Selection::Debris));
    things
}

/// The thing whose pin holds another: a resource's host, or else that thing itself.
pub fn pin_holder(level: &Level, thing: Selection) -> Selection {
    let Selection::Resource(index) = thing else { return thing };
    let host = level.resources.get(index).map(|resource| resource.asteroid);
    level.asteroids.iter().position(|body| Some(body.id) == host).map_or(thing, Selection::Asteroid)
}

/// Whether a thing is `whole`, or a piece that broke off it.
pub fn is_part_of(level: &Level, thing: Selection, whole: Selection) -> bool {
    let (Selection::Asteroid(piece), Selection::Asteroid(whole)) = (thing, whole) else {
        return thing == whole;
    };
    let ancestors = std::iter::successors(level.asteroids.get(piece), |body| level.asteroid(body.parent?));
    // The parents in a file that was edited by hand may form a circle.
    ancestors.take(level.asteroids.len()).any(|body| body.id == level.asteroids[whole].id)
}

/// Each pair of names that occurs, in order, with the number of times that it does.
fn tally<'a>(names: &mut dyn Iterator<Item = [&'a str; 2]>) -> Vec<([&'a str; 2], u32)> {
    let mut counts: Vec<([&str; 2], u32)> = Vec::new();
    for name in names {
        match counts.iter_mut().find(|(known, _)| *known == name) {
            Some((_, count)) => *count += 1,
            None => counts.push((name, 1)),
        }
    }
    counts
}

/// An op that builds a level of the same size and formation as this one, with as many things of each kind.
pub fn lists_like(level: &Level) -> BuildLevel {
    let whole = level.asteroids.iter().filter(|body| body.parent.is_none());
    let asteroids =
        tally(&mut whole.map(|body| [&*body.size, &*body.kind])).into_iter().map(|([size, kind], count)| {
            Asteroids { size: Some(size.into()), r#type: Some(kind.into()), count, ..Asteroids::default() }
        });
    let entities = tally(&mut level.entities.iter().map(|entity| [&*entity.rule, ""]))
        .into_iter()
        .map(|([rule, _], count)| Entities { rule: Some(rule.into()), count, ..Entities::default() });
    let resources = tally(&mut level.resources.iter().map(|resource| [&*resource.kind, ""]))
        .into_iter()
        .map(|([kind, _], count)| Resources { r#type: Some(kind.into()), count, ..Resources::default() });
    let count = level.damage.iter().filter(|crater| crater.kind == Damage::CHARGE).count() as u32;
    let charges = Destruction { kind: Some(BlastKind::Charge), count, ..Destruction::default() };
    let layout = level.extra.get("layout").and_then(|name| name.as_str());
    BuildLevel {
        width: level.width,
        height: level.height,
        ship_radius: level.ship_radius,
        layer_thickness: level.layer_thickness,
        layout: Layout::ALL
            .iter()
            .copied()
            .find(|known| Some(known.name()) == layout)
            .unwrap_or(Layout::Clusters),
        asteroids: Some(Rows(asteroids.collect())),
        destruction: Some(Rows(vec![charges])),
        entities: Some(Rows(entities.collect())),
        resources: Some(Rows(resources.collect())),
        ..BuildLevel::default()
    }
}
