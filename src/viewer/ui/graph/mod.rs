//! The graph, which shows which step feeds which. It lies beside the scene, or over it if there is no room for both.
//!
//! Steps are cards, and fields are wires between them. Variables and sites are listed above. Wires for all of those would
//! hide the rest, so each card names those that it reads, and their wires are drawn only for the selected step and for the
//! variable that is being traced.

mod drawing;
pub mod placement;
pub mod wiring;

use egui::{Align, Frame, Id, Layout, Rect, RichText, Role, ScrollArea, Sense, Stroke, Ui, UiBuilder, vec2};

use super::{focus, style};
use crate::viewer::state::shortcut::{Key, Shortcut};
use crate::viewer::state::{State, wording};
use crate::viewer::widgets::key_button;
use drawing::{Drawing, Emphasis, Placed, VARIABLE_COLOUR, paint_bend};
use wiring::Wiring;

/// The key that shows and hides the graph, whose N is for nodes.
pub const KEY: Shortcut = Shortcut::Shift(Key::N);

/// The least width of scene that is worth showing beside the graph, in points.
const MIN_SCENE_WIDTH: f32 = 320.0;
/// The least width of the graph, in points, which holds its heading and a few variables in a line.
const MIN_WIDTH: f32 = 280.0;
/// The graph shrinks to fit its width down to this scale, under which its text could not be read. It then scrolls.
const MIN_SCALE: f32 = 0.8;
/// The most of the graph's height that the variables take, as a fraction.
const MAX_VARIABLES_FRACTION: f32 = 0.25;
/// Tab reaches the cards that lie within this many points of those in sight. A recipe may have too many to lay out all.
const KEYBOARD_REACH: f32 = 8000.0;

/// The graph, while it is shown.
pub struct Graph {
    drawing: Drawing,
    /// The revision of the document that the drawing is of.
    revision: u64,
    /// The variable that was clicked, whose readers stay marked.
    pinned: Option<String>,
    /// The index of the step that was selected when the graph last scrolled to the selection.
    revealed: Option<usize>,
}

/// A variable's button above the graph.
struct Chip {
    rect: Rect,
    is_traced: bool,
}

impl Graph {
    pub fn new(state: &State) -> Self {
        let drawing = Drawing::new(Wiring::of(state.recipe()));
        // The graph opens at its top, wherever the selection is.
        let revealed = state.selected_step().map(|(index, _)| index);
        Self { drawing, revision: state.document().revision(), pinned: None, revealed }
    }

    /// Shares an area between the graph and the scene, in that order. Both get all of it if it is too narrow to share.
    pub fn share(&self, area: Rect) -> (Rect, Rect) {
        let room = area.width() - MIN_SCENE_WIDTH;
        if room < MIN_WIDTH.max(MIN_SCALE * self.drawing.size.x) {
            return (area, area);
        }
        area.split_left_right_at_x((area.left() + self.drawing.size.x.clamp(MIN_WIDTH, room)).round())
    }

    /// Covers `area` with the graph. A click on a step chooses it.
    pub fn show(&mut self, ui: &mut Ui, area: Rect, state: &mut State) {
        if std::mem::replace(&mut self.revision, state.document().revision()) != self.revision {
            self.drawing = Drawing::new(Wiring::of(state.recipe()));
        }
        let mut ui = ui.new_child(UiBuilder::new().id_salt("graph").max_rect(area));
        ui.shrink_clip_rect(area);
        ui.painter().rect_filled(area, 0, style::BACKDROP);
        // This keeps the pointer from the scene underneath.
        ui.interact(area, Id::unique("behind the graph"), Sense::CLICK | Sense::DRAG);

        let chips = Frame::new().inner_margin(8).show(&mut ui, |ui| self.show_heading(ui, state)).inner;
        let scale = (ui.available_width() / self.drawing.size.x).clamp(MIN_SCALE, 1.0);
        let content = |ui: &mut Ui| focus::revealing(ui, |ui| self.show_steps(ui, state, scale, &chips));
        if let Some(index) = ScrollArea::both().auto_shrink(false).show(&mut ui, content).inner {
            state.focus_mut().choose(index);
        }
    }

    /// Shows the title, the button that closes the graph, and a button for each variable.
    fn show_heading(&mut self, ui: &mut Ui, state: &mut State) -> Vec<Chip> {
        let max_height = MAX_VARIABLES_FRACTION * ui.available_height();
        ui.horizontal(|ui| {
            style::heading(ui, "What feeds what");
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                key_button(ui, state, egui::Button::new("Close"), KEY);
            });
        });
        if self.drawing.wiring.nodes.is_empty() {
            ui.weak("No step is switched on");
        }
        let mut chips = Vec::new();
        let mut list = |ui: &mut Ui| {
            for input in &self.drawing.wiring.inputs {
                let is_pinned = self.pinned.as_ref() == Some(&input.name);
                let kind = if input.is_site { "site" } else { "variable" };
                let text = if input.is_site { format!("{} (site)", input.name) } else { input.name.clone() };
                let button =
                    egui::Button::new(RichText::new(text).color(VARIABLE_COLOUR)).selected(is_pinned);
                let response = ui.add(button).accessible_name(format!("Trace the {kind} {}", input.name));
                if response.clicked() {
                    self.pinned = (!is_pinned).then(|| input.name.clone());
                }
                chips.push(Chip { rect: response.rect, is_traced: is_pinned || response.hovered() });
            }
        };
        if !self.drawing.wiring.inputs.is_empty() {
            focus::scrolled(ui, "variables", max_height, &mut |ui| drop(ui.horizontal_wrapped(&mut list)));
        }
        chips
    }

    /// Shows the cards and the wires. Returns the index of a step that was clicked.
    fn show_steps(&mut self, ui: &mut Ui, state: &State, scale: f32, chips: &[Chip]) -> Option<usize> {
        let Wiring { nodes, wires, inputs } = &self.drawing.wiring;
        let size = scale * self.drawing.size;
        let (_, rect) = ui.allocate_space(size.max(vec2(ui.available_width(), 0.0)));
        let corner = (rect.center_top() - vec2(size.x / 2.0, 0.0)).round();
        let placed = Placed { drawing: &self.drawing, corner, scale };

        let selected_index = state.selected_step().map(|(index, _)| index);
        let selected = nodes.iter().position(|node| Some(node.index) == selected_index);
        if std::mem::replace(&mut self.revealed, selected_index) != selected_index
            && let Some(place) = selected
        {
            ui.scroll_to_rect(placed.card(place).expand(8.0), None);
        }

        // The wires of the selected step are painted last, over any that share their lane.
        for is_bold in [false, true] {
            for (place, wire) in wires.iter().enumerate() {
                if [wire.from, wire.to].map(Some).contains(&selected) == is_bold {
                    placed.paint_wire(ui, place, is_bold);
                }
            }
        }
        let mut marked = Vec::new();
        for (input, chip) in inputs.iter().zip(chips) {
            for &place in input.readers.iter().filter(|place| chip.is_traced || selected == Some(**place)) {
                let card = placed.card(place);
                if ui.is_rect_visible(card) {
                    let end = card.lerp_inside([0.88, 0.0]);
                    paint_bend(
                        ui,
                        chip.rect.center_bottom(),
                        end,
                        Stroke::new(1.0, VARIABLE_COLOUR.gamma_multiply(0.6)),
                    );
                    marked.push(place);
                }
            }
        }

        let mut clicked = None;
        let reach = ui.clip_rect().expand(KEYBOARD_REACH);
        for (place, node) in
            nodes.iter().enumerate().filter(|(place, _)| reach.intersects(placed.card(*place)))
        {
            let step = &state.recipe().steps()[node.index];
            let response = ui.interact(placed.card(place), Id::unique(("card", node.index)), Sense::click());
            let name = || format!("Step {} in the graph: {}", node.index + 1, wording::title(step));
            response.widget_info(|| {
                egui::WidgetInfo::selected(Role::Button, true, selected == Some(place), name())
            });
            if response.clicked() {
                clicked = Some(node.index);
            }
            if ui.is_rect_visible(response.rect) {
                let emphasis = match (selected == Some(place), response.hovered() || marked.contains(&place))
                {
                    (true, _) => Emphasis::Selected,
                    (false, true) => Emphasis::Marked,
                    (false, false) => Emphasis::None,
                };
                placed.paint_card(ui, state, place, emphasis);
                response.on_hover_ui(|ui| {
                    ui.label(format!("{}. {}", node.index + 1, wording::title(step)));
                    ui.weak(wording::summary(step));
                });
            }
        }
        clicked
    }
}
