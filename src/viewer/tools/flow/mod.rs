//! A dungeon's flow, drawn over its map as a graph and edited there. Each change is one edit of the step's `flow`.
//!
//! | file | job |
//! |---|---|
//! | `chart` | finds where the flow's rooms and links lie on the floor |
//! | `marks`, `painting` | lay the graph out on screen, and paint it |
//! | `selection` | what is selected, and the edits of it |
//! | `pointing`, `bar` | the mouse on the graph, and the controls under the scene |

mod bar;
mod chart;
mod marks;
mod painting;
mod pointing;
mod selection;

use std::sync::Arc;

use egui::{Button, Ui};

use self::chart::Chart;
use self::pointing::Hold;
use self::selection::{Selection, Subject};
use super::floors::floor_on_screen;
use super::scene::SceneArea;
use super::{KeyHelp, Tool};
use crate::base::Result;
use crate::dungeon::flow::Flow;
use crate::ops::Layer;
use crate::viewer::state::flows::flow_of;
use crate::viewer::state::shortcut::Shortcut::{Plain, Shift};
use crate::viewer::state::shortcut::{Key, Shortcut};
use crate::viewer::state::{Event, State};
use crate::viewer::widgets::key_button;

/// The key that hides or shows the graph.
const KEY: Shortcut = Shift(Key::O);

/// The tool for a dungeon that has a flow, or could be given one.
#[derive(Default)]
pub struct FlowEditor {
    is_hidden: bool,
    /// The flow of the floor on screen.
    chart: Option<Chart>,
    /// The flow that an edit would change, with its text. It may be an edit ahead of the chart.
    edited: Option<(String, Flow)>,
    selection: Selection,
    hold: Option<Hold>,
}

/// The chart of the floor on screen, if that follows a flow.
fn chart_on_screen(state: &State) -> Option<Chart> {
    let number = floor_on_screen(state)?.number();
    let step = state.shown().recipe().enabled_steps().rfind(|step| step.changes(Layer::Dungeon))?;
    let flow = Flow::parse(flow_of(step)?).ok()?;
    let floor = state.world().state.maps().floors().iter().find(|floor| floor.number() == number)?;
    Chart::new(floor.clone(), flow)
}

impl FlowEditor {
    /// Brings the chart up to date with the screen, and the edited flow and the selection with the recipe.
    fn refresh(&mut self, state: &State) {
        let floor = floor_on_screen(state);
        if floor.map(std::ptr::from_ref) != self.chart.as_ref().map(|chart| Arc::as_ptr(&chart.floor)) {
            let old = std::mem::replace(&mut self.chart, chart_on_screen(state));
            let room_count = |chart: &Option<Chart>| chart.as_ref().map(|chart| chart.rooms.len());
            self.hold.take_if(|_| room_count(&old) != room_count(&self.chart));
            self.selection.subject.take_if(|subject| matches!(subject, Subject::Unnamed { .. }));
        }
        let step = floor.and_then(|_| state.dungeon_step());
        let text = step.and_then(|index| flow_of(&state.recipe().steps()[index]));
        if text != self.edited.as_ref().map(|(text, _)| text.as_str()) {
            self.edited = text.and_then(|text| Some((text.into(), Flow::parse(text).ok()?)));
        }
        match &self.edited {
            Some((_, flow)) if !self.is_hidden => self.selection.follow(flow),
            _ => self.selection = Selection::default(),
        }
    }

    /// Whether the graph is on screen and can be edited.
    fn is_editing(&self) -> bool {
        self.chart.is_some() && self.edited.is_some() && !self.is_hidden
    }
}

impl Tool for FlowEditor {
    fn help(&self, _: &State) -> Vec<KeyHelp> {
        let mut keys = Vec::from_iter(self.chart.is_some().then_some(("Shift+O", "flow")));
        keys.extend(self.is_editing().then_some((", .", "select in it")));
        let [add, name, remove] = [("+", "add a room"), ("Enter", "name"), ("Delete", "remove")];
        match self.selection.subject {
            Some(Subject::Room(_)) => keys.extend([add, name, remove]),
            Some(Subject::Key(_)) => keys.extend([name, remove]),
            Some(Subject::Link(_)) => keys.extend([add, ("Enter", "change"), remove]),
            Some(Subject::Unnamed { .. }) => keys.push(name),
            None => {}
        }
        keys
    }

    async fn press(&mut self, state: &mut State, shortcut: Shortcut) -> Result<bool> {
        self.refresh(state);
        if shortcut == KEY && self.chart.is_some() {
            self.is_hidden ^= true;
            return Ok(true);
        }
        let Some((_, flow)) = self.edited.as_ref().filter(|_| self.is_editing()) else { return Ok(false) };
        let selection = &mut self.selection;
        match (shortcut, &selection.subject) {
            (Plain(Key::Period), _) => selection.step(flow, true),
            (Plain(Key::Comma), _) => selection.step(flow, false),
            (_, None) => return Ok(false),
            (Plain(Key::Enter), _) => selection.wants_keyboard = true,
            (Plain(Key::Plus | Key::Equals), _) => selection.add_room(state)?,
            (Plain(Key::Delete | Key::Backspace), _) => selection.remove(state)?,
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn point(&mut self, state: &mut State, scene: &mut SceneArea) -> Result<()> {
        self.refresh(state);
        let Some(chart) = self.chart.as_ref().filter(|_| !self.is_hidden) else { return Ok(()) };
        if self.edited.is_some() {
            pointing::follow(chart, scene, state, &mut self.selection, &mut self.hold)
        } else {
            scene.is_pointer_taken |= pointing::show(chart, scene);
            Ok(())
        }
    }

    fn notice(&mut self, _: &State, event: Event) {
        match event {
            Event::Loaded => *self = Self::default(),
            Event::Cancelled => self.selection = Selection::default(),
            Event::Appended | Event::Reverted | Event::DragCancelled => self.hold = None,
            Event::Arrived => {}
        }
    }

    fn has_bar(&self, state: &State) -> bool {
        floor_on_screen(state).is_some()
    }

    fn bar(&mut self, ui: &mut Ui, state: &mut State) -> Result<()> {
        self.refresh(state);
        if self.chart.is_none() && self.edited.is_none() {
            return state.dungeon_step().map_or(Ok(()), |index| bar::offer_flows(ui, state, index));
        }
        key_button(ui, state, Button::selectable(!self.is_hidden, "Flow"), KEY);
        let outcome = match &self.edited {
            _ if self.is_hidden => Ok(()),
            Some((_, flow)) => bar::show(ui, state, flow, &mut self.selection),
            None => {
                ui.weak("This flow is in a part. Unpack the part to edit it.");
                Ok(())
            }
        };
        // The other tools' controls have a row of their own, so that they stay where they are as the selection changes.
        ui.end_row();
        outcome
    }
}
