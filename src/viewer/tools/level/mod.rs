//! Editing an asteroid level by hand: adding, moving, turning and deleting things, and marking the rules that this
//! breaks; and pinning what is good, to re-roll the rest. `record` says how each change goes into the recipe.

mod card;
mod lookalike;
mod marks;
mod record;
mod things;

use std::sync::Arc;

use egui::{Button, PointerButton, Pos2, Ui};
use glam::DVec2;

use super::scene::SceneArea;
use super::{KeyHelp, Tool};
use crate::asteroids::Level;
use crate::asteroids::catalogue::Catalogue;
use crate::asteroids::edit::{Addition, Selection};
use crate::asteroids::review::{Flaw, flaws};
use crate::base::Result;
use crate::ops::Layer;
use crate::params::Values;
use crate::recipe::Step;
use crate::viewer::state::document::Gesture;
use crate::viewer::state::shortcut::Shortcut::{Plain, Shift};
use crate::viewer::state::shortcut::{Key, Shortcut};
use crate::viewer::state::{Event, State};
use crate::viewer::widgets::{ACCENT, ALARM, key_button};
use marks::{draw_flaw, draw_outline, draw_pin};
pub use record::{edit, editable};
use record::{pinned_by, place, repin, reroll};
use things::{everything, is_part_of, pin_holder};

/// How far from a thing a click may be and still select it, in points.
const PICK_DISTANCE: f32 = 3.0;
/// How far one press of R turns a thing, in degrees.
const TURN_DEGREES: f64 = 15.0;

/// The tool for an asteroid level that is on screen.
#[derive(Default)]
pub struct LevelEditor {
    pub selected: Option<Selection>,
    /// What the next click puts down.
    adding: Option<Addition>,
    /// The offset from the pointer to the centre of the thing that is being dragged.
    drag_offset: Option<DVec2>,
    review: Option<Review>,
    found_pins: Option<FoundPins>,
}

/// The things of a level that a step pins. Finding them parses the step's text, so they are kept until either changes.
struct FoundPins {
    level: Arc<Level>,
    step_values: Arc<Values>,
    things: Vec<Selection>,
}

/// A level and its flaws, which are slow to find and so are kept until it changes.
struct Review {
    level: Arc<Level>,
    flaws: Vec<Flaw>,
}

/// The step that made the level on screen.
fn step_on_screen(state: &State) -> Option<&Step> {
    state.shown().recipe().enabled_steps().rfind(|step| step.changes(Layer::Level))
}

/// Whether the level on screen is one that its step holds or loads, and does not build.
fn is_held(state: &State) -> bool {
    step_on_screen(state).is_some_and(|step| step.source.loaded::<Level>().is_some())
}

/// The topmost thing at a point, or within reach of it.
fn thing_under(level: &Level, scene: &SceneArea, point: Pos2) -> Option<Selection> {
    level.thing_at(scene.level_place(point), f64::from(scene.reach(PICK_DISTANCE) / scene.level_scale()))
}

/// Turns a thing clockwise by some degrees.
fn turn(state: &mut State, thing: Selection, degrees: f64) -> Result<()> {
    place(state, None, &mut |level| level.rotate(thing, degrees.to_radians()).map(|()| thing)).map(drop)
}

/// Pins a thing. If it is pinned already, it is unpinned with the pieces that broke off it.
fn toggle_pin(state: &mut State, thing: Selection) -> Result<()> {
    repin(state, &|level, pinned| {
        let holder = pin_holder(level, thing);
        if pinned.contains(&holder) {
            pinned.retain(|other| !is_part_of(level, *other, holder));
        } else {
            pinned.push(holder);
        }
    })
}

impl LevelEditor {
    /// The rules that the level on screen breaks. A level that was generated and left alone breaks none.
    pub fn flaws(&mut self, state: &State) -> &[Flaw] {
        if !is_held(state) {
            return &[];
        }
        let Some(level) = editable(state) else { return &[] };
        self.review.take_if(|review| !Arc::ptr_eq(&review.level, &level));
        &self.review.get_or_insert_with(|| Review { flaws: flaws(&level), level }).flaws
    }

    /// The things that are pinned in the level on screen.
    pub fn pinned(&mut self, state: &State) -> &[Selection] {
        let (Some(step), Some(level)) = (step_on_screen(state), editable(state)) else { return &[] };
        self.found_pins.take_if(|found| {
            !Arc::ptr_eq(&found.level, &level) || !Arc::ptr_eq(&found.step_values, &step.values)
        });
        let find = || FoundPins { things: pinned_by(step, &level), level, step_values: step.values.clone() };
        &self.found_pins.get_or_insert_with(find).things
    }

    /// Whether a re-roll would keep a thing of the level on screen.
    fn is_pinned(&mut self, state: &State, thing: Selection) -> bool {
        editable(state).is_some_and(|level| self.pinned(state).contains(&pin_holder(&level, thing)))
    }

    /// The menu of what can be done with all the pins at once.
    fn pins_menu(&mut self, ui: &mut Ui, state: &mut State) -> Result<()> {
        if ui.button("Pin everything").clicked() {
            repin(state, &|level, pinned| *pinned = everything(level))?;
        }
        if ui.add_enabled(!self.pinned(state).is_empty(), Button::new("Remove all pins")).clicked() {
            repin(state, &|_, pinned| pinned.clear())?;
        }
        let help = "Pins everything, and adds whatever else the level's lists ask for";
        if ui.button("Generate around it").on_hover_text(help).clicked() {
            reroll(state, true)?;
            state.say("Everything is pinned. Add to the selected step's lists to get more around it.");
        }
        Ok(())
    }

    /// Selects the thing that is so many places after the selected one, going round after the last.
    fn select_next(&mut self, level: &Level, places: isize) {
        let mut things = everything(level);
        things.extend((0..level.resources.len()).map(Selection::Resource));
        let index = things.iter().position(|thing| Some(*thing) == self.selected);
        let next = index.map_or(0, |index| (index as isize + places).rem_euclid(things.len() as isize));
        self.selected = Some(things[next as usize]);
    }

    /// Paints the pins, the flaws and the selection, and describes what is under the pointer.
    fn show_marks(&mut self, state: &State, level: &Level, scene: &SceneArea) {
        for solid in self.pinned(state).iter().filter_map(|thing| level.solid(*thing)) {
            draw_pin(scene, &solid);
        }
        for flaw in self.flaws(state) {
            draw_flaw(scene, flaw);
        }
        if let Some(solid) = self.selected.and_then(|thing| level.solid(thing)) {
            draw_outline(scene, &solid, ACCENT);
        }
        if let Some(thing) = scene.response.hover_pos().and_then(|point| thing_under(level, scene, point)) {
            let text = card::describe(level, thing, self.is_pinned(state, thing));
            scene.response.clone().on_hover_text_at_pointer(text);
        }
    }

    /// The menu of all that can be added.
    fn add_menu(&mut self, ui: &mut Ui) {
        let Catalogue { sizes, types, entities, resources, .. } = Catalogue::built_in();
        for size in sizes.keys() {
            self.submenu(ui, &format!("{size} asteroid"), types.keys(), |name| Addition::Asteroid {
                size: size.clone(),
                kind: name,
            });
        }
        self.submenu(ui, "entity", entities.keys(), Addition::Entity);
        self.submenu(ui, "resource", resources.keys(), Addition::Resource);
    }

    fn submenu<'a>(
        &mut self,
        ui: &mut Ui,
        title: &str,
        names: impl Iterator<Item = &'a String>,
        kind: impl Fn(String) -> Addition,
    ) {
        ui.menu_button(title, |ui| {
            for name in names {
                if ui.button(name).clicked() {
                    self.adding = Some(kind(name.clone()));
                }
            }
        });
    }

    /// Selects the thing at a point, or nothing, and gets ready to drag it.
    fn pick(&mut self, level: &Level, scene: &SceneArea, point: Pos2) {
        let place = scene.level_place(point);
        self.selected = thing_under(level, scene, point);
        self.drag_offset =
            self.selected.and_then(|thing| level.solid(thing)).map(|solid| solid.centre - place);
    }
}

impl Tool for LevelEditor {
    fn help(&self, state: &State) -> Vec<KeyHelp> {
        let mut keys = Vec::new();
        if editable(state).is_some() {
            keys.extend([(", .", "select"), ("Shift+K", "re-roll the rest")]);
            if self.selected.is_some() {
                keys.extend([("Shift+P", "pin, unpin"), ("R Shift+R", "turn"), ("Delete", "remove")]);
            }
        }
        keys
    }

    async fn press(&mut self, state: &mut State, shortcut: Shortcut) -> Result<bool> {
        let Some(level) = editable(state) else { return Ok(false) };
        // An undo may have taken the selected thing away.
        let selected = self.selected.filter(|thing| level.solid(*thing).is_some());
        match (shortcut, selected) {
            (Plain(Key::Period), _) => self.select_next(&level, 1),
            (Plain(Key::Comma), _) => self.select_next(&level, -1),
            (Shift(Key::K), _) => {
                reroll(state, false)?;
                self.selected = None;
            }
            (Shift(Key::P), Some(thing)) => toggle_pin(state, thing)?,
            (Shift(Key::P), None) => state.say("Select something to pin"),
            (Plain(Key::R), Some(thing)) => turn(state, thing, TURN_DEGREES)?,
            (Shift(Key::R), Some(thing)) => turn(state, thing, -TURN_DEGREES)?,
            (Plain(Key::Delete | Key::Backspace), Some(thing)) => {
                edit(state, None, |level| level.remove(thing))?;
                self.selected = None;
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn point(&mut self, state: &mut State, scene: &mut SceneArea) -> Result<()> {
        let Some(level) = editable(state) else { return Ok(()) };
        self.show_marks(state, &level, scene);
        let response = &scene.response;
        let Some(pointer) = response.interact_pointer_pos().filter(|_| !scene.is_drag_cancelled) else {
            self.drag_offset = None;
            return Ok(());
        };
        let target = scene.level_place(pointer);
        if response.clicked()
            && let Some(kind) = &self.adding
        {
            self.selected = Some(place(state, None, &mut |level| level.add(kind, target))?);
            self.adding = None;
        } else if response.clicked() || response.drag_started_by(PointerButton::Primary) {
            self.pick(&level, scene, scene.press_origin().unwrap_or(pointer));
        }
        let (Some(thing), Some(offset)) = (self.selected, self.drag_offset) else { return Ok(()) };
        if response.drag_started() || response.drag_delta() != egui::Vec2::ZERO {
            place(state, Some(Gesture::MoveInLevel), &mut |level| {
                level.move_to(thing, target + offset);
                Ok(thing)
            })?;
        }
        scene.is_drag_taken = true;
        Ok(())
    }

    fn notice(&mut self, state: &State, event: Event) {
        match event {
            Event::Cancelled | Event::Loaded => *self = Self::default(),
            // A selection is an index, which means another thing in a level that was built afresh.
            Event::Arrived if !is_held(state) => self.selected = None,
            _ => {}
        }
    }

    fn has_bar(&self, state: &State) -> bool {
        editable(state).is_some()
    }

    fn bar(&mut self, ui: &mut Ui, state: &mut State) -> Result<()> {
        ui.menu_button("Add", |ui| self.add_menu(ui));
        ui.add_enabled_ui(self.selected.is_some(), |ui| {
            key_button(ui, state, Button::new("Turn left"), Shift(Key::R));
            key_button(ui, state, Button::new("Turn right"), Key::R);
            key_button(ui, state, Button::new("Delete"), Key::Delete);
            let is_pinned = self.selected.is_some_and(|thing| self.is_pinned(state, thing));
            key_button(ui, state, Button::new(if is_pinned { "Unpin" } else { "Pin" }), Shift(Key::P));
        });
        key_button(ui, state, Button::new("Re-roll the rest"), Shift(Key::K));
        let title = format!("Pins: {}", self.pinned(state).len());
        let outcome = ui.menu_button(title, |ui| self.pins_menu(ui, state)).inner;
        let flaw_count = self.flaws(state).len();
        if self.adding.is_some() {
            ui.colored_label(ACCENT, "Click where it should go");
        } else if flaw_count == 0 {
            ui.weak("Drag anything to move it");
        } else {
            ui.colored_label(ALARM, format!("Broken rules: {flaw_count}"));
        }
        outcome.unwrap_or(Ok(()))
    }
}
