//! Going up and down a dungeon's floors, and seeing what is on them.

use egui::{Button, Ui};
use glam::{Vec3, Vec3Swizzles};

use super::{SceneArea, State, Tool};
use crate::base::Result;
use crate::dungeon::Dungeon;
use crate::ops::Layer;
use crate::viewer::widgets::key_button;

pub struct Floors;

fn shown(state: &State) -> Option<&Dungeon> {
    let is_shown = state.subject() == Some(Layer::Dungeon) && state.playback.is_none();
    state.world().floor(state.floor()).filter(|_| is_shown).map(|map| &**map)
}

/// The tile under the pointer.
fn pointed(area: &SceneArea) -> Option<[u32; 2]> {
    let rect = area.response.rect;
    let clip = (area.response.hover_pos()? - rect.center()) / rect.size() * 2.0;
    let [near, far] = [0.9, 0.01]
        .map(|depth| area.clip_from_world.inverse().project_point3(Vec3::new(clip.x, -clip.y, depth)));
    // At about half the height of what stands there.
    let place = near.lerp(far, (near.y - 0.4) / (near.y - far.y)).xz();
    (place.min_element() >= 0.0).then(|| place.as_uvec2().into())
}

fn describe(map: &Dungeon, at: [u32; 2]) -> Option<String> {
    let ends = [(map.start, "the start"), (map.exit, "the exit")].map(|(at, name)| (at, name.to_owned()));
    let locks = (1..)
        .zip(&map.locks)
        .flat_map(|(n, lock)| [(lock.door, format!("lock {n}")), (lock.key, format!("key {n}"))]);
    let mark = ends.into_iter().chain(locks).find(|(place, _)| *place == at).map(|(_, name)| name);
    let thing = || map.things.iter().find(|thing| thing.at == at).map(|thing| thing.name.clone());
    let prefab = || {
        map.prefabs
            .iter()
            .find(|prefab| prefab.area.holds(at))
            .map(|prefab| format!("prefab {}", prefab.name))
    };
    mark.or_else(thing).or_else(prefab).map(|name| format!("{name}, at {}, {}", at[0], at[1]))
}

fn step(state: &mut State, down: bool) {
    state.view.floor = state.floor().saturating_add_signed(if down { 1 } else { -1 });
}

impl Tool for Floors {
    async fn press(&mut self, state: &mut State, key: &str) -> Result<bool> {
        let is_taken = shown(state).is_some() && ["[", "]"].contains(&key);
        if is_taken {
            step(state, key == "]");
        }
        Ok(is_taken)
    }

    fn point(&mut self, state: &mut State, area: &mut SceneArea) -> Result<()> {
        let Some((map, at)) = shown(state).zip(pointed(area)) else { return Ok(()) };
        if let Some(text) = describe(map, at) {
            area.response.clone().on_hover_text_at_pointer(text);
        }
        if area.response.clicked() && [map.start, map.exit].contains(&at) {
            step(state, at == map.exit);
        }
        Ok(())
    }

    fn has_bar(&self, state: &State) -> bool {
        shown(state).is_some()
    }

    fn bar(&mut self, ui: &mut Ui, state: &mut State) -> Result<()> {
        let floors = state.world().floors().len() as u32;
        if floors > 1 {
            ui.add_enabled_ui(state.floor() > 1, |ui| key_button(ui, state, Button::new("Up"), "["));
            ui.label(format!("floor {} of {floors}", state.floor()));
            ui.add_enabled_ui(state.floor() < floors, |ui| key_button(ui, state, Button::new("Down"), "]"));
        }
        ui.weak("Green stairs are the start and red the exit. A key has the colour of its lock.");
        Ok(())
    }
}
