//! Going up and down a dungeon's floors, and naming what is under the pointer on them.

use egui::{Button, Ui};
use glam::{Vec3, Vec3Swizzles};

use super::scene::SceneArea;
use super::{KeyHelp, Tool};
use crate::base::Result;
use crate::dungeon::Dungeon;
use crate::ops::Layer;
use crate::viewer::state::State;
use crate::viewer::state::shortcut::{Key, Shortcut};
use crate::viewer::widgets::key_button;

/// The height at which the pointer meets a floor, in tiles: about half that of what stands on it.
const POINTING_HEIGHT: f32 = 0.4;

/// The tool for a dungeon that is on screen.
pub struct Floors;

/// The floor on screen, unless it is still being built.
fn floor_on_screen(state: &State) -> Option<&Dungeon> {
    if state.shown().layer() != Some(Layer::Dungeon) || state.viewport().playback().is_some() {
        return None;
    }
    Some(state.world().floor(state.shown().floor())?)
}

/// The column and row of the tile under the pointer.
fn tile_under_pointer(scene: &SceneArea) -> Option<[u32; 2]> {
    let rect = scene.response.rect;
    let clip = (scene.response.hover_pos()? - rect.center()) / rect.size() * 2.0;
    // Any two depths give the ray from the eye.
    let [near, far] = [0.9, 0.01]
        .map(|depth| scene.clip_from_world.inverse().project_point3(Vec3::new(clip.x, -clip.y, depth)));
    let place = near.lerp(far, (near.y - POINTING_HEIGHT) / (near.y - far.y)).xz();
    (place.min_element() >= 0.0).then(|| place.as_uvec2().into())
}

/// The name of the most important thing on a tile, if anything is there.
fn name_at(floor: &Dungeon, tile: [u32; 2]) -> Option<String> {
    if tile == floor.start {
        return Some("the start".into());
    }
    if tile == floor.exit {
        return Some("the exit".into());
    }
    for (number, lock) in (1..).zip(&floor.locks) {
        if tile == lock.door {
            return Some(format!("lock {number}"));
        }
        if tile == lock.key {
            return Some(format!("key {number}"));
        }
    }
    if let Some(thing) = floor.things.iter().find(|thing| thing.at == tile) {
        return Some(thing.name.clone());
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
        let (Some(floor), Some(tile)) = (floor_on_screen(state), tile_under_pointer(scene)) else {
            return Ok(());
        };
        if let Some(name) = name_at(floor, tile) {
            scene.response.clone().on_hover_text_at_pointer(format!("{name}, at {}, {}", tile[0], tile[1]));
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
        ui.weak("Green stairs are the start and red the exit. A key has the colour of its lock.");
        Ok(())
    }
}
