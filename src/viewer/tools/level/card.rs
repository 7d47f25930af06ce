//! The text of the card that describes the thing under the pointer in an asteroid level.

use crate::asteroids::Level;
use crate::asteroids::edit::Selection;
use crate::viewer::state::wording::property_lines;

/// The most items of an entity's contents that the card lists.
const MAX_ITEMS: usize = 12;

/// What a thing of a level is and where, and then a line for each thing that it holds and each of its properties.
pub fn describe(level: &Level, thing: Selection, is_pinned: bool) -> String {
    let mut contents = String::new();
    let (name, properties) = match thing {
        Selection::Spawn => ("the ship's start".into(), None),
        Selection::Debris(index) => (level.debris[index].kind.clone(), None),
        Selection::Resource(index) => {
            let resource = &level.resources[index];
            (format!("{} resource in layer {}", resource.kind, resource.depth), resource.properties())
        }
        Selection::Entity(index) => {
            let entity = &level.entities[index];
            for (item, count) in entity.contents().take(MAX_ITEMS) {
                contents += &format!("\nholds {count} {item}");
            }
            if entity.contents().count() > MAX_ITEMS {
                contents += "\nand more";
            }
            (entity.rule.clone(), entity.properties())
        }
        Selection::Asteroid(index) => {
            let body = &level.asteroids[index];
            let resources = level.resources.iter().filter(|resource| resource.asteroid == body.id).count();
            if resources > 0 {
                contents = format!("\nresources: {resources}");
            }
            let piece = if body.parent.is_some() { "piece of a " } else { "" };
            (format!("{piece}{} {} asteroid", body.size, body.kind), body.properties())
        }
    };
    let [x, y] = level.solid(thing).map(|solid| solid.centre.to_array()).unwrap_or_default();
    let pin = if is_pinned { ", pinned" } else { "" };
    format!("{name}, at {x:.0}, {y:.0}{pin}{contents}{}", properties.map(property_lines).unwrap_or_default())
}
