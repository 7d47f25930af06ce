//! Editing a level by hand. Each change puts a step that holds the whole level at the recipe's end.

use std::sync::Arc;

use egui::{Align2, Button, Color32, FontId, PointerButton, Ui};
use glam::DVec2;

use super::{Event, SceneArea, State, Tool};
use crate::asteroids::Level;
use crate::asteroids::catalogue::Catalogue;
use crate::asteroids::edit::{Kind, Thing};
use crate::asteroids::geometry::Solid;
use crate::asteroids::review::{Flaw, flaws};
use crate::base::Result;
use crate::ops::Layer;
use crate::viewer::state::document::{Gesture, edited_level};
use crate::viewer::widgets::{ACCENT, ALARM, key_button};

/// Points by which a click may miss.
const SLACK: f32 = 3.0;
const TURN_DEGREES: f64 = 15.0;

#[derive(Default)]
pub struct LevelEditor {
    pub selected: Option<Thing>,
    /// What the next click puts down.
    adding: Option<Kind>,
    /// From the pointer to the centre of what it is dragging.
    grip: Option<DVec2>,
    /// A level, and its flaws.
    review: Option<(Arc<Level>, Vec<Flaw>)>,
}

/// The level on screen, unless it is still being built.
pub fn editable(state: &State) -> Option<Arc<Level>> {
    state.world().state.maps().level().cloned().filter(|_| state.shows_level() && state.playback.is_none())
}

pub fn edit(state: &mut State, gesture: Gesture, apply: impl FnOnce(&mut Level) -> Result<()>) -> Result<()> {
    // The recipe can be an edit ahead of the screen.
    let last =
        state.recipe().steps().last().filter(|step| step.enabled()).and_then(|step| step.source.loaded());
    let replaces_last = last.is_some();
    let Some(mut level) = last.or(editable(state)).map(Arc::unwrap_or_clone) else { return Ok(()) };
    apply(&mut level)?;
    state.edit(gesture, |recipe| {
        recipe.steps.pop_if(|_| replaces_last);
        recipe.push(edited_level(level))
    })?;
    state.selected = Some(state.recipe().steps().len() - 1);
    Ok(())
}

fn outline(area: &SceneArea, solid: &Solid, colour: Color32) {
    let points = Vec::from_iter(solid.points.iter().map(|point| area.point(point.as_vec2())));
    if points.is_empty() {
        let radius = solid.reach as f32 * area.scale() + 3.0;
        area.painter.circle_stroke(area.point(solid.centre.as_vec2()), radius, (2.0, colour));
    } else {
        area.painter.add(egui::Shape::closed_line(points, (2.0, colour)));
    }
}

impl LevelEditor {
    pub fn flaws(&mut self, state: &State) -> &[Flaw] {
        // A level that was built and left alone has none.
        let latest = state.runner.shown.enabled_steps().rfind(|step| step.changes(Layer::Level));
        let by_hand = latest.is_some_and(|step| step.source.loaded::<Level>().is_some());
        let Some(level) = editable(state).filter(|_| by_hand) else { return &[] };
        self.review.take_if(|(reviewed, _)| !Arc::ptr_eq(reviewed, &level));
        &self.review.get_or_insert_with(|| (level.clone(), flaws(&level))).1
    }

    fn add_menu(&mut self, ui: &mut Ui) {
        let mut menu = |ui: &mut Ui, title: &str, names: Vec<&String>, kind: &dyn Fn(String) -> Kind| {
            let list = |ui: &mut Ui| names.into_iter().filter(|name| ui.button(*name).clicked()).last();
            self.adding =
                ui.menu_button(title, list).inner.flatten().cloned().map(kind).or(self.adding.take());
        };
        let Catalogue { sizes, types, entities, resources, .. } = Catalogue::built_in();
        for size in sizes.keys() {
            let asteroid = |kind| Kind::Asteroid(size.clone(), kind);
            menu(ui, &format!("{size} asteroid"), types.keys().collect(), &asteroid);
        }
        menu(ui, "entity", entities.keys().collect(), &Kind::Entity);
        menu(ui, "resource", resources.keys().collect(), &Kind::Resource);
    }
}

impl Tool for LevelEditor {
    async fn press(&mut self, state: &mut State, key: &str) -> Result<bool> {
        let Some(thing) = self.selected.filter(|_| editable(state).is_some()) else { return Ok(false) };
        match key {
            "r" => edit(state, None, |level| level.rotate(thing, TURN_DEGREES.to_radians()))?,
            "shift+r" => edit(state, None, |level| level.rotate(thing, -TURN_DEGREES.to_radians()))?,
            "Delete" | "Backspace" => {
                edit(state, None, |level| level.remove(thing)).map(|()| self.selected = None)?
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn point(&mut self, state: &mut State, area: &mut SceneArea) -> Result<()> {
        let Some(level) = editable(state) else { return Ok(()) };
        let SceneArea { response: scene, painter, .. } = &*area;
        for flaw in self.flaws(state) {
            outline(area, &Solid::disc(flaw.centre, flaw.radius), ALARM);
            let above = area.point((flaw.centre - DVec2::Y * flaw.radius).as_vec2()) - egui::vec2(0.0, 5.0);
            let label = painter.layout_no_wrap(flaw.what.into(), FontId::proportional(13.0), Color32::WHITE);
            let place = Align2::CENTER_BOTTOM.anchor_size(above, label.size());
            painter.rect_filled(place.expand(2.0), 3, Color32::from_rgb(150, 20, 30));
            painter.galley(place.min, label, Color32::WHITE);
        }
        self.selected.and_then(|thing| level.solid(thing)).inspect(|solid| outline(area, solid, ACCENT));
        let Some(pointer) = scene.interact_pointer_pos() else {
            self.grip = None;
            return Ok(());
        };
        let place = area.place(pointer).as_dvec2();
        if scene.clicked()
            && let Some(kind) = self.adding.clone()
        {
            edit(state, None, |level| level.add(&kind, place).map(|thing| self.selected = Some(thing)))?;
            self.adding = None;
        } else if scene.clicked() || scene.drag_started_by(PointerButton::Primary) {
            let start = area.place(area.press_origin().unwrap_or(pointer)).as_dvec2();
            self.selected = level.thing_at(start, f64::from(SLACK / area.scale()));
            self.grip = self.selected.and_then(|thing| level.solid(thing)).map(|solid| solid.centre - start);
        }
        let Some((thing, grip)) = self.selected.zip(self.grip) else { return Ok(()) };
        if scene.drag_started() || scene.drag_delta() != egui::Vec2::ZERO {
            edit(state, Some("drag".into()), |level| {
                level.move_to(thing, place + grip);
                Ok(())
            })?;
        }
        area.taken = true;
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
            for (name, key) in [("Turn left", "shift+r"), ("Turn right", "r"), ("Delete", "Delete")] {
                key_button(ui, state, Button::new(name), key);
            }
        });
        match self.flaws(state).len() {
            _ if self.adding.is_some() => ui.colored_label(ACCENT, "Click where it should go"),
            0 => ui.weak("Drag anything to move it"),
            count => ui.colored_label(ALARM, format!("Broken rules: {count}")),
        };
        Ok(())
    }
}
