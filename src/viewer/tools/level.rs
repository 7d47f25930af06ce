//! Editing an asteroid level by hand: adding, moving, turning and deleting things, and marking the rules that this
//! breaks. Each change puts a step that holds the whole level at the recipe's end.

use std::sync::Arc;

use egui::{Align2, Button, Color32, FontId, PointerButton, Pos2, Ui};
use glam::DVec2;

use super::scene::SceneArea;
use super::{KeyHelp, Tool};
use crate::asteroids::Level;
use crate::asteroids::catalogue::Catalogue;
use crate::asteroids::edit::{Addition, Selection};
use crate::asteroids::geometry::Solid;
use crate::asteroids::review::{Flaw, flaws};
use crate::base::Result;
use crate::ops::Layer;
use crate::viewer::state::document::{Gesture, edited_level};
use crate::viewer::state::shortcut::Shortcut::{Plain, Shift};
use crate::viewer::state::shortcut::{Key, Shortcut};
use crate::viewer::state::{Event, State};
use crate::viewer::widgets::{ACCENT, ALARM, key_button};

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
}

/// A level and its flaws, which are slow to find and so are kept until it changes.
struct Review {
    level: Arc<Level>,
    flaws: Vec<Flaw>,
}

/// The level on screen, unless it is still being built.
pub fn editable(state: &State) -> Option<Arc<Level>> {
    if !state.shown().is_level() || state.viewport().playback().is_some() {
        return None;
    }
    state.world().state.maps().level().cloned()
}

/// Changes the level, and records the result as the recipe's last step.
pub fn edit(
    state: &mut State,
    gesture: Option<Gesture>,
    change: impl FnOnce(&mut Level) -> Result<()>,
) -> Result<()> {
    // The recipe can be an edit ahead of the screen, so a level in its last step comes first.
    let last_step = state.recipe().steps().last().filter(|step| step.enabled());
    let in_last_step = last_step.and_then(|step| step.source.loaded());
    let replaces_last = in_last_step.is_some();
    let Some(mut level) = in_last_step.or(editable(state)).map(Arc::unwrap_or_clone) else { return Ok(()) };
    change(&mut level)?;
    state.edit(gesture, |recipe| {
        let replaced = recipe.steps.pop_if(|_| replaces_last);
        let label = replaced.as_ref().and_then(|step| step.label()).unwrap_or_default();
        recipe.push(edited_level(level).with_label(label))
    })?;
    let last = state.recipe().steps().len() - 1;
    state.focus_mut().select(Some(last));
    Ok(())
}

fn draw_outline(scene: &SceneArea, solid: &Solid, colour: Color32) {
    let points = Vec::from_iter(solid.points.iter().map(|place| scene.level_point(*place)));
    if points.is_empty() {
        let radius = solid.reach as f32 * scene.level_scale() + 3.0;
        scene.painter.circle_stroke(scene.level_point(solid.centre), radius, (2.0, colour));
    } else {
        scene.painter.add(egui::Shape::closed_line(points, (2.0, colour)));
    }
}

/// Draws a ring round a flaw, and its name above that.
fn draw_flaw(scene: &SceneArea, flaw: &Flaw) {
    draw_outline(scene, &Solid::disc(flaw.centre, flaw.radius), ALARM);
    let above = scene.level_point(flaw.centre - DVec2::Y * flaw.radius) - egui::vec2(0.0, 5.0);
    let label = scene.painter.layout_no_wrap(flaw.what.into(), FontId::proportional(13.0), Color32::WHITE);
    let rect = Align2::CENTER_BOTTOM.anchor_size(above, label.size());
    scene.painter.rect_filled(rect.expand(2.0), 3, Color32::from_rgb(150, 20, 30));
    scene.painter.galley(rect.min, label, Color32::WHITE);
}

impl LevelEditor {
    /// The rules that the level on screen breaks. A level that was generated and left alone breaks none.
    pub fn flaws(&mut self, state: &State) -> &[Flaw] {
        let latest = state.shown().recipe().enabled_steps().rfind(|step| step.changes(Layer::Level));
        let is_loaded = latest.is_some_and(|step| step.source.loaded::<Level>().is_some());
        if !is_loaded {
            return &[];
        }
        let Some(level) = editable(state) else { return &[] };
        self.review.take_if(|review| !Arc::ptr_eq(&review.level, &level));
        &self.review.get_or_insert_with(|| Review { flaws: flaws(&level), level }).flaws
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
        self.selected = level.thing_at(place, f64::from(scene.reach(PICK_DISTANCE) / scene.level_scale()));
        self.drag_offset =
            self.selected.and_then(|thing| level.solid(thing)).map(|solid| solid.centre - place);
    }
}

impl Tool for LevelEditor {
    fn help(&self, state: &State) -> Vec<KeyHelp> {
        let has_selection = self.selected.is_some() && editable(state).is_some();
        if has_selection { vec![("R Shift+R", "turn"), ("Delete", "remove")] } else { Vec::new() }
    }

    async fn press(&mut self, state: &mut State, shortcut: Shortcut) -> Result<bool> {
        let (Some(thing), Some(_)) = (self.selected, editable(state)) else { return Ok(false) };
        match shortcut {
            Plain(Key::R) => edit(state, None, |level| level.rotate(thing, TURN_DEGREES.to_radians()))?,
            Shift(Key::R) => edit(state, None, |level| level.rotate(thing, -TURN_DEGREES.to_radians()))?,
            Plain(Key::Delete | Key::Backspace) => {
                edit(state, None, |level| level.remove(thing))?;
                self.selected = None;
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn point(&mut self, state: &mut State, scene: &mut SceneArea) -> Result<()> {
        let Some(level) = editable(state) else { return Ok(()) };
        for flaw in self.flaws(state) {
            draw_flaw(scene, flaw);
        }
        if let Some(solid) = self.selected.and_then(|thing| level.solid(thing)) {
            draw_outline(scene, &solid, ACCENT);
        }
        let response = &scene.response;
        let Some(pointer) = response.interact_pointer_pos().filter(|_| !scene.is_drag_cancelled) else {
            self.drag_offset = None;
            return Ok(());
        };
        let place = scene.level_place(pointer);
        if response.clicked()
            && let Some(kind) = &self.adding
        {
            edit(state, None, |level| {
                self.selected = Some(level.add(kind, place)?);
                Ok(())
            })?;
            self.adding = None;
        } else if response.clicked() || response.drag_started_by(PointerButton::Primary) {
            self.pick(&level, scene, scene.press_origin().unwrap_or(pointer));
        }
        let (Some(thing), Some(offset)) = (self.selected, self.drag_offset) else { return Ok(()) };
        if response.drag_started() || response.drag_delta() != egui::Vec2::ZERO {
            edit(state, Some(Gesture::MoveInLevel), |level| {
                level.move_to(thing, place + offset);
                Ok(())
            })?;
        }
        scene.is_drag_taken = true;
        Ok(())
    }

    fn notice(&mut self, _: &State, event: Event) {
        if matches!(event, Event::Cancelled | Event::Loaded) {
            *self = Self::default();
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
        });
        let flaw_count = self.flaws(state).len();
        if self.adding.is_some() {
            ui.colored_label(ACCENT, "Click where it should go");
        } else if flaw_count == 0 {
            ui.weak("Drag anything to move it");
        } else {
            ui.colored_label(ALARM, format!("Broken rules: {flaw_count}"));
        }
        Ok(())
    }
}
