//! The things of an asteroid level, and how they hang together, for selecting and pinning them.

use crate::asteroids::Level;
use crate::asteroids::edit::Selection;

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

/// Whether a level that was built around a file still has all of that file's things, exactly as they are there.
pub fn has_all_of(level: &Level, file: &Level) -> bool {
    file.asteroids.iter().all(|body| level.asteroid(body.id) == Some(body))
        && level.debris.starts_with(&file.debris)
        && level.entities.starts_with(&file.entities)
        && level.resources.starts_with(&file.resources)
}
