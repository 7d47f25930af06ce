//! Where the panels go, which depends on the size of the window.
//!
//! | window | panels |
//! |---|---|
//! | wide | the recipe on the left, and the selected step's parameters on the right |
//! | medium | the recipe on the left, and the parameters under it |
//! | a phone's | a row or a column of tabs, and a sheet that shows one of them |

use egui::{Frame, Margin, Panel, Ui, UiBuilder, Vec2};

use super::steady::steady_height;
use super::style::Pointer;
use super::tabs::Tab;
use super::{Viewer, focus, menus, panel, tabs};

/// The least width of a side panel for a mouse, in points. It holds a name, a slider and its number.
const PANEL_WIDTH: f32 = 292.0;
/// The same for a finger, whose controls and text are larger.
const FINGER_PANEL_WIDTH: f32 = 330.0;
/// In a large window a side panel grows to this fraction of the width, up to [`MAX_PANEL_WIDTH`].
const PANEL_WIDTH_FRACTION: f32 = 0.2;
/// The greatest width of a side panel, in points. More would only part the names from their values.
const MAX_PANEL_WIDTH: f32 = 380.0;
/// The least width that the side panels leave for the scene, in points.
const MIN_SCENE_WIDTH: f32 = 400.0;
/// A window that is lower than this many points has no room for knobs, settings and steps at once.
const MIN_HEIGHT_FOR_PANELS: f32 = 480.0;
/// A window that is narrower than this many points has its sheet under the scene. The height is not compared, since
/// a phone's keyboard changes that while a box in the sheet is typed in.
const MIN_WIDTH_FOR_SIDE_SHEET: f32 = 560.0;
/// The fraction of the height that a sheet under the scene takes, as do parameters under the steps.
const LOWER_FRACTION: f32 = 0.42;
/// The space between a panel's edges and its content.
const PADDING: Margin = Margin::symmetric(10, 8);

/// An arrangement of the panels.
#[derive(Clone, Copy, PartialEq)]
pub enum Layout {
    Wide,
    Medium,
    /// Tabs down the left side, and their sheet beside them.
    Landscape,
    /// Tabs along the bottom, and their sheet over them.
    Portrait,
}

/// The width of a side panel in a window of this width, in points.
fn panel_width(window_width: f32, pointer: Pointer) -> f32 {
    let least = if pointer == Pointer::Mouse { PANEL_WIDTH } else { FINGER_PANEL_WIDTH };
    (PANEL_WIDTH_FRACTION * window_width).clamp(least, MAX_PANEL_WIDTH).round()
}

impl Layout {
    /// The layout for a window of this size, in points.
    pub fn of(window: Vec2, pointer: Pointer) -> Self {
        let panels_that_fit = (window.x - MIN_SCENE_WIDTH) / panel_width(window.x, pointer);
        if window.x < MIN_WIDTH_FOR_SIDE_SHEET {
            Self::Portrait
        } else if window.y < MIN_HEIGHT_FOR_PANELS || panels_that_fit < 1.0 {
            Self::Landscape
        } else if panels_that_fit < 2.0 {
            Self::Medium
        } else {
            Self::Wide
        }
    }

    /// Whether the panels share one sheet.
    pub fn has_tabs(self) -> bool {
        matches!(self, Self::Landscape | Self::Portrait)
    }

    /// Shows the panels, and leaves the rest of `ui` for the scene.
    pub fn show(self, ui: &mut Ui, viewer: &mut Viewer, pointer: Pointer) {
        let window = ui.available_size();
        let width = panel_width(window.x, pointer);
        let lower_height = (LOWER_FRACTION * window.y).round();
        // No step is selected while the gallery is new, and it can use the room.
        let has_parameters = viewer.gallery.is_none();
        // The tap that leaves a sheet also enters what was being typed in it, so that sheet is shown for one more frame.
        let tab = viewer.open_tab();
        match self {
            Self::Wide => {
                show_panel(ui, Panel::left("recipe").exact_size(width), &mut |ui| panel::show(ui, viewer));
                if has_parameters {
                    let side = Panel::right("parameters").exact_size(width);
                    show_panel(ui, side, &mut |ui| panel::show_parameters(ui, &mut viewer.state));
                }
            }
            Self::Medium => show_panel(ui, Panel::left("recipe").exact_size(width), &mut |ui| {
                let upper_height = ui.available_height() - if has_parameters { lower_height } else { 0.0 };
                confine(ui, upper_height, &mut |ui| panel::show(ui, viewer));
                if has_parameters {
                    ui.separator();
                    panel::show_parameters(ui, &mut viewer.state);
                }
            }),
            Self::Landscape => {
                tabs::show(ui, viewer, tabs::Direction::Down);
                show_sheet(ui, Panel::left("sheet").exact_size(width.min(0.5 * window.x)), viewer, tab);
            }
            Self::Portrait => {
                tabs::show(ui, viewer, tabs::Direction::Across);
                show_sheet(ui, Panel::bottom("sheet").exact_size(lower_height), viewer, tab);
            }
        }
    }
}

/// Shows a panel of a fixed size.
fn show_panel(ui: &mut Ui, panel: Panel, content: &mut dyn FnMut(&mut Ui)) {
    let frame = Frame::new().fill(ui.visuals().panel_fill).inner_margin(PADDING);
    panel.resizable(false).frame(frame).show(ui, |ui| confine(ui, ui.available_height(), content));
}

/// Gives `content` the whole width and this height, in points. It gets no more, even if it takes more.
fn confine(ui: &mut Ui, height: f32, content: &mut dyn FnMut(&mut Ui)) {
    let (_, rect) = ui.allocate_space(egui::vec2(ui.available_width(), height).max(Vec2::ZERO));
    let mut inside = ui.new_child(UiBuilder::new().max_rect(rect));
    inside.shrink_clip_rect(rect.expand2(egui::vec2(PADDING.leftf(), 2.0)));
    content(&mut inside);
}

/// Shows a tab's sheet, if one is given.
fn show_sheet(ui: &mut Ui, sheet: Panel, viewer: &mut Viewer, tab: Option<Tab>) {
    let Some(tab) = tab else { return };
    show_panel(ui, sheet, &mut |ui| {
        ui.push_id(tab.name(), |ui| match tab {
            Tab::Menu => {
                focus::scrolled(ui, "menu", f32::INFINITY, &mut |ui| menus::show_unfolded(ui, viewer))
            }
            Tab::Knobs => panel::show_knobs(ui, &mut viewer.state, f32::INFINITY),
            Tab::Steps => panel::show_steps(ui, viewer),
            Tab::Parameters => panel::show_parameters(ui, &mut viewer.state),
        });
    });
}

/// Shows the bar under the scene, if any tool has controls for it. With tabs it is one row, which scrolls sideways.
pub fn show_tool_bar(ui: &mut Ui, viewer: &mut Viewer, layout: Layout) {
    let Viewer { tools, state, .. } = viewer;
    let mut with_bars = Vec::from_iter(tools.iter_mut().filter(|tool| tool.has_bar(state)));
    if with_bars.is_empty() {
        return;
    }
    let layer = state.shown().layer();
    let mut controls = |ui: &mut Ui| {
        for tool in &mut with_bars {
            state.attempt(|state| tool.bar(ui, state));
        }
    };
    let frame =
        Frame::new().fill(ui.visuals().panel_fill).inner_margin(Margin { top: 5, bottom: 5, ..PADDING });
    Panel::bottom("tools").resizable(false).frame(frame).show(ui, |ui| {
        if layout.has_tabs() {
            let row = egui::ScrollArea::horizontal().auto_shrink([false, true]);
            row.show(ui, |ui| focus::revealing(ui, |ui| ui.horizontal(&mut controls)));
        } else {
            steady_height(ui, layer, &mut |ui| {
                ui.horizontal_wrapped(&mut controls);
            });
        }
    });
}
