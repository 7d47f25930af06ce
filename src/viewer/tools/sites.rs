//! Sites: showing their pins, dragging them, dropping new ones, and renaming or removing the one that was last touched.

use egui::{Button, CursorIcon, Pos2, Ui};
use glam::DVec2;

use super::figures::{Role, figures_of_step};
use super::grip::{Grip, PICK_DISTANCE};
use super::pen::works_on_ground;
use super::pins::{Pin, pin_or_name_at, pins};
use super::places::{Anchor, Path, move_site};
use super::projection::tidy_place;
use super::scene::SceneArea;
use super::{KeyHelp, Tool};
use crate::base::{Result, refuse};
use crate::formula::Quantity;
use crate::ops::HEIGHT;
use crate::recipe::Recipe;
use crate::viewer::state::document::Gesture;
use crate::viewer::state::shortcut::{Key, Shortcut};
use crate::viewer::state::variables::{numbered_name, rename, typed_name};
use crate::viewer::state::{Event, State};
use crate::viewer::widgets::{focus_text, key_button};

/// The key that switches the dropping of a site on and off.
pub const KEY: Key = Key::Y;
/// The key that hides or shows the pins.
const PINS_KEY: Shortcut = Shortcut::Shift(KEY);
/// What a new site is called, before a number.
const NAME_STEM: &str = "site";

/// The tool for sites.
#[derive(Default)]
pub struct Sites {
    /// The site whose pin was last dropped or pressed, which the bar is about.
    selected: Option<Selected>,
    /// The name of the site whose pin the button is down on, and the hold on that pin.
    held: Option<(String, Grip)>,
    /// Whether Enter has asked for a site in the middle of the scene, which the next frame finds.
    wants_middle: bool,
}

struct Selected {
    name: String,
    /// What the box for its name holds.
    typed: String,
    /// Whether the site has just been dropped, so that the box is to take the keyboard.
    is_new: bool,
}

impl Selected {
    fn new(name: &str, is_new: bool) -> Self {
        Self { name: name.into(), typed: name.into(), is_new }
    }
}

/// Whether a recipe has any variable that is shown on the ground.
fn has_places(recipe: &Recipe) -> bool {
    let mut values = recipe.variables().iter().filter_map(|variable| recipe.value_of(&variable.name));
    values.any(|value| matches!(value, Quantity::Place(_) | Quantity::Places(_)))
}

/// The selected step's free places, each as its path and its index there.
fn free_places(state: &State) -> Vec<(Path, usize)> {
    let figures = figures_of_step(state).into_iter().filter(|figure| figure.role != Role::Stroke);
    let mut free = Vec::new();
    for path in figures.flat_map(|figure| figure.paths) {
        let indices = (0..path.anchors.len()).filter(|index| path.anchors[*index].formula.is_none());
        free.extend(indices.map(|index| (path.clone(), index)));
    }
    free
}

impl Sites {
    /// Adds a site at a point, and gives up the pen. If one of the selected step's places is there, that becomes the site.
    fn drop_site(&mut self, state: &mut State, scene: &SceneArea, point: Pos2) -> Result<()> {
        let Some(ground) = &scene.ground else { return Ok(()) };
        let is_here =
            |place| ground.point(place).is_some_and(|at| at.distance(point) < scene.reach(PICK_DISTANCE));
        let taken = free_places(state).into_iter().find(|(path, index)| is_here(path.anchors[*index].place));
        let place: DVec2 = match (&taken, ground.place(point)) {
            (Some((path, index)), _) => path.anchors[*index].place,
            (None, Some(place)) => tidy_place(place),
            (None, None) => refuse!("A site goes on the ground"),
        };
        let name = numbered_name(state.recipe(), NAME_STEM);
        state.edit(None, |recipe| {
            move_site(recipe, &name, place)?;
            let Some((mut path, index)) = taken else { return Ok(()) };
            path.anchors[index] = Anchor::on_site(&name, place);
            path.write(recipe)
        })?;
        state.focus_mut().drop_pen();
        state.focus_mut().set_shows_pins(true);
        self.selected = Some(Selected::new(&name, true));
        scene.response.ctx.request_repaint();
        Ok(())
    }

    /// Follows the pointer while the tool holds the pen. The site goes where the button comes up.
    fn follow_pen(&mut self, state: &mut State, scene: &mut SceneArea) -> Result<()> {
        let pen = scene.pen_moves();
        scene.is_drag_taken |= pen.is_down;
        if let Some(ground) = &scene.ground {
            for (path, index) in free_places(state) {
                ground.dot(path.anchors[index].place, 4.0, egui::Color32::WHITE);
            }
        }
        if let Some(foot) = scene.pointer() {
            Pin { name: numbered_name(state.recipe(), NAME_STEM), place: DVec2::ZERO, foot, follows: None }
                .paint(&scene.painter, true);
        }
        let middle = std::mem::take(&mut self.wants_middle).then(|| scene.response.rect.center());
        match pen.path.last().copied().filter(|_| !pen.is_down).or(middle) {
            Some(point) => self.drop_site(state, scene, point),
            None => Ok(()),
        }
    }

    /// Follows a press on a pin, which selects it, and the drag that moves it. A click anywhere else selects none.
    fn follow_drag(&mut self, state: &mut State, scene: &mut SceneArea, pins: &[Pin]) -> Result<()> {
        let pen = scene.pen_moves();
        if pen.began {
            let pressed = pen.path[0];
            let pin = pin_or_name_at(pins, scene, pressed).filter(|_| !scene.is_drag_taken);
            self.held = pin.map(|pin| (pin.name.clone(), Grip::new(pressed, pin.foot)));
        }
        let Some((name, grip)) = &mut self.held else {
            self.selected.take_if(|_| scene.clicked());
            return Ok(());
        };
        scene.is_drag_taken = true;
        let point = grip.follow(&pen);
        let pin = pins.iter().find(|pin| pin.name == *name);
        // The bar changes only on the release, since a taller one would move the scene under the pointer.
        if !pen.is_down {
            self.selected = Some(Selected::new(name, false));
            self.held = None;
        }
        let (Some(pin), Some(place)) = (pin, point.and_then(|point| scene.ground.as_ref()?.place(point)))
        else {
            return Ok(());
        };
        if let Some(names) = &pin.follows {
            refuse!("{} follows {names}, so it cannot be dragged by itself", pin.name);
        }
        let change = |recipe: &mut Recipe| move_site(recipe, &pin.name, tidy_place(place));
        // A site that nothing uses changes no ground, and so needs no preview.
        if state.recipe().reads_name(&pin.name) {
            state.drag(Gesture::OnGround, change)
        } else {
            state.edit(Some(Gesture::OnGround), change)
        }
    }

    /// The box for the selected site's name, and the button that removes it.
    fn selected_controls(&mut self, ui: &mut Ui, state: &mut State) -> Result<()> {
        self.selected.take_if(|selected| !state.recipe().sites().any(|(name, _)| name == selected.name));
        let Some(Selected { name, typed, is_new }) = &mut self.selected else { return Ok(()) };
        let label = ui.label("Site's name");
        let id = egui::Id::unique("site's name");
        if std::mem::take(is_new) {
            focus_text(ui, id, typed);
        }
        let editor =
            ui.add(egui::TextEdit::singleline(typed).id(id).desired_width(96.0)).labelled_by(label.id);
        let remove = ui.button("Remove site").on_hover_text("What uses the site stays where it is");
        // egui leaves a box the keyboard through a drag elsewhere, which may select another site.
        let is_left =
            editor.has_focus() && !editor.contains_pointer() && ui.input(|input| input.pointer.any_pressed());
        if is_left {
            editor.surrender_focus();
        }
        if is_left || editor.lost_focus() {
            let new_name = typed_name(&std::mem::replace(typed, name.clone()));
            if new_name != *name && !ui.input(|input| input.key_pressed(Key::Escape)) {
                state.edit(None, |recipe| rename(recipe, name, &new_name))?;
                typed.clone_from(&new_name);
                *name = new_name;
            }
        }
        if remove.clicked() {
            state.edit(None, |recipe| recipe.remove_variable(name))?;
        }
        Ok(())
    }
}

impl Tool for Sites {
    fn help(&self, state: &State) -> Vec<KeyHelp> {
        if state.focus().has_pen(KEY) {
            vec![("Click", "drop a site"), ("Enter", "drop it in the middle")]
        } else if works_on_ground(state) && state.focus().pen().is_none() {
            vec![("Y", "site")]
        } else {
            Vec::new()
        }
    }

    async fn press(&mut self, state: &mut State, shortcut: Shortcut) -> Result<bool> {
        // Elsewhere these keys flip a selection.
        if !works_on_ground(state) {
            return Ok(false);
        }
        match shortcut {
            Shortcut::Plain(KEY) => state.focus_mut().toggle_pen(KEY, HEIGHT),
            PINS_KEY => {
                let shows_pins = state.focus().shows_pins();
                state.focus_mut().set_shows_pins(!shows_pins);
            }
            Shortcut::Plain(Key::Enter) if state.focus().has_pen(KEY) => self.wants_middle = true,
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn point(&mut self, state: &mut State, scene: &mut SceneArea) -> Result<()> {
        let pins = pins(state, scene);
        let is_free = state.focus().pen().is_none();
        let hovered = scene.pointer().and_then(|point| pin_or_name_at(&pins, scene, point));
        for pin in &pins {
            let is_selected = self.selected.as_ref().is_some_and(|selected| selected.name == pin.name);
            let is_hovered = hovered.is_some_and(|hovered| hovered.name == pin.name);
            pin.paint(&scene.painter, is_hovered || (is_selected && is_free));
        }
        if is_free && hovered.is_some_and(|pin| pin.follows.is_none()) {
            scene.response.ctx.set_cursor_icon(CursorIcon::Grab);
        }
        if state.focus().has_pen(KEY) {
            self.follow_pen(state, scene)
        } else if is_free {
            self.follow_drag(state, scene, &pins)
        } else {
            Ok(())
        }
    }

    fn notice(&mut self, _: &State, event: Event) {
        match event {
            Event::Cancelled | Event::Loaded => *self = Self::default(),
            Event::Appended | Event::Reverted | Event::DragCancelled => self.held = None,
            Event::Arrived => {}
        }
    }

    fn has_bar(&self, state: &State) -> bool {
        works_on_ground(state)
    }

    fn bar(&mut self, ui: &mut Ui, state: &mut State) -> Result<()> {
        if state.focus().has_pen(KEY) {
            ui.weak("Click on the ground, or on one of the selected step's places");
        } else if state.focus().pen().is_none() && has_places(state.recipe()) {
            ui.separator();
            key_button(ui, state, Button::selectable(state.focus().shows_pins(), "Pins"), PINS_KEY);
            self.selected_controls(ui, state)?;
        }
        Ok(())
    }
}
