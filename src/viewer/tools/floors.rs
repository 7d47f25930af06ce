//! Going up and down a dungeon's floors, and naming what is under the pointer on them.

use egui::{Button, Pos2, Ui};
use glam::{Vec3, Vec3Swizzles};

use super::scene::SceneArea;
use super::{KeyHelp, Tool};
use crate::base::Result;
use crate::dungeon::Dungeon;
use crate::ops::Layer;
use crate::viewer::state::State;
use crate::viewer::state::shortcut::{Key, Shortcut};
use crate::viewer::state::wording::property_lines;
use crate::viewer::widgets::key_button;

/// The height at which the pointer meets a floor, in tiles: about half that of what stands on it.
pub const POINTING_HEIGHT: f32 = 0.4;

/// The tool for a dungeon that is on screen.
pub struct Floors;

/// The floor on screen, unless it is still being built.
pub fn floor_on_screen(state: &State) -> Option<&Dungeon> {
    if state.shown().layer() != Some(Layer::Dungeon) || state.viewport().playback().is_some() {
        return None;
    }
    Some(state.world().floor(state.shown().floor())?)
}

/// The column and row of the tile under a point.
pub fn tile_at(scene: &SceneArea, point: Pos2) -> Option<[u32; 2]> {
    let rect = scene.response.rect;
    let clip = (point - rect.center()) / rect.size() * 2.0;
    // Any two depths give the ray from the eye.
    let [near, far] = [0.9, 0.01]
        .map(|depth| scene.clip_from_world.inverse().project_point3(Vec3::new(clip.x, -clip.y, depth)));
    let place = near.lerp(far, (near.y - POINTING_HEIGHT) / (near.y - far.y)).xz();
    (place.min_element() >= 0.0).then(|| place.as_uvec2().into())
}

/// What the key on a tile is called: by its name in the flow, or else by the number of its lock.
fn key_at(floor: &Dungeon, tile: [u32; 2]) -> Option<String> {
    let number = || Some((floor.locks.iter().position(|lock| lock.key == tile)? + 1).to_string());
    floor.key_name(tile).map(String::from).or_else(number)
}

/// The kind of door on a tile, with the keys that it needs, unless it is a plain door or no door.
fn door_at(floor: &Dungeon, tile: [u32; 2]) -> Option<String> {
    let locks = floor.locks.iter().filter(|lock| lock.door == tile);
    let keys = Vec::from_iter(locks.filter_map(|lock| key_at(floor, lock.key)));
    let is_one_way = floor.one_way_doors.iter().any(|one_way| one_way.door == tile);
    let mut kinds = Vec::from_iter(floor.secret_doors.contains(&tile).then_some("secret"));
    kinds.extend(is_one_way.then_some("one-way"));
    kinds.push("door");
    match (&kinds[..], &keys[..]) {
        ([_], []) => None,
        (_, []) => Some(kinds.join(" ")),
        _ => Some(format!("{} that needs {}", kinds.join(" "), keys_in_words(&keys))),
    }
}

/// Some keys in a sentence, such as `key red` or `keys red, green and blue`.
pub fn keys_in_words(keys: &[String]) -> String {
    match keys {
        [others @ .., last] if !others.is_empty() => format!("keys {} and {last}", others.join(", ")),
        _ => format!("key {}", keys.concat()),
    }
}

/// The name of the most important thing on a tile, if anything is there.
fn name_at(floor: &Dungeon, tile: [u32; 2]) -> Option<String> {
    if tile == floor.start {
        return Some("the start".into());
    }
    if tile == floor.exit {
        return Some("the exit".into());
    }
    if let Some(name) = key_at(floor, tile) {
        return Some(format!("key {name}"));
    }
    if let Some(door) = door_at(floor, tile) {
        return Some(door);
    }
    if let Some(thing) = floor.things.iter().find(|thing| thing.at == tile) {
        return Some(thing.name.clone());
    }
    let room = floor.rooms.iter().position(|room| room.contains(tile));
    if let Some(name) = room.and_then(|room| floor.room_name(room)) {
        return Some(format!("room {name}"));
    }
    let prefab = floor.prefabs.iter().find(|prefab| prefab.area.contains(tile))?;
    Some(format!("prefab {}", prefab.name))
}

/// Shows the floor that is so many below this one, or above it if that is negative.
fn descend(state: &mut State, floors: i32) {
    state.view_mut().floor = state.shown().floor().saturating_add_signed(floors);
}

impl Tool for Floors {
    fn help(&self, state: &State) -> Vec<KeyHelp> {
        let mut keys = Vec::new();
        if floor_on_screen(state).is_some() {
            keys.push(("O", "partition"));
            if state.world().floors().len() > 1 {
                keys.push(("[ ]", "floors"));
            }
        }
        keys
    }

    async fn press(&mut self, state: &mut State, shortcut: Shortcut) -> Result<bool> {
        if floor_on_screen(state).is_none() {
            return Ok(false);
        }
        match shortcut {
            Shortcut::Plain(Key::OpenBracket) => descend(state, -1),
            Shortcut::Plain(Key::CloseBracket) => descend(state, 1),
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn point(&mut self, state: &mut State, scene: &mut SceneArea) -> Result<()> {
        let pointer = scene.response.hover_pos().filter(|_| !scene.is_pointer_taken);
        let Some(floor) = floor_on_screen(state) else { return Ok(()) };
        let Some(tile) = pointer.and_then(|point| tile_at(scene, point)) else { return Ok(()) };
        if let Some(name) = name_at(floor, tile) {
            let [x, y] = tile;
            let thing = floor.things.iter().find(|thing| thing.at == tile && thing.name == name);
            let properties = thing.map(|thing| property_lines(&thing.properties)).unwrap_or_default();
            scene.response.clone().on_hover_text_at_pointer(format!("{name}, at {x}, {y}{properties}"));
        }
        if scene.clicked() {
            if tile == floor.exit {
                descend(state, 1);
            } else if tile == floor.start {
                descend(state, -1);
            }
        }
        Ok(())
    }

    fn has_bar(&self, state: &State) -> bool {
        floor_on_screen(state).is_some()
    }

    fn bar(&mut self, ui: &mut Ui, state: &mut State) -> Result<()> {
        let count = state.world().floors().len() as u32;
        if count > 1 {
            let floor = state.shown().floor();
            ui.add_enabled_ui(floor > 1, |ui| key_button(ui, state, Button::new("Up"), Key::OpenBracket));
            ui.label(format!("floor {floor} of {count}"));
            ui.add_enabled_ui(floor < count, |ui| {
                key_button(ui, state, Button::new("Down"), Key::CloseBracket)
            });
        }
        if !floor_on_screen(state).is_some_and(Dungeon::has_flow) {
            ui.weak("Green stairs are the start and red the exit. A key has the colour of its lock.");
        }
        Ok(())
    }
}
