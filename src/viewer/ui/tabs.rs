//! The tabs of a phone's layout, and the buttons beside them that undo and redo. Tapping the open tab closes its
//! sheet, and so gives the scene the whole window.

use egui::{Align2, FontId, Frame, Panel, Rect, Sense, Ui, UiBuilder, vec2};

use super::icons::{self, Icon};
use super::{Viewer, menus};
use crate::viewer::widgets::{ACCENT, TEXT};

/// The height of a row of tabs, in points, which holds an icon over a name.
const ROW_HEIGHT: f32 = 52.0;
/// The width of a column of tabs, in points, which holds the longest name.
const COLUMN_WIDTH: f32 = 68.0;

/// What a sheet can show.
#[derive(Clone, Copy, PartialEq)]
pub enum Tab {
    Menu,
    /// The recipe's knobs and the map's settings.
    Knobs,
    Steps,
    Parameters,
}

impl Tab {
    const ALL: [Self; 4] = [Self::Menu, Self::Knobs, Self::Steps, Self::Parameters];

    pub fn name(self) -> &'static str {
        match self {
            Self::Menu => "Menu",
            Self::Knobs => "Knobs",
            Self::Steps => "Steps",
            Self::Parameters => "Parameters",
        }
    }

    fn icon(self) -> Icon {
        match self {
            Self::Menu => icons::MENU,
            Self::Knobs => icons::KNOBS,
            Self::Steps => icons::STEPS,
            Self::Parameters => icons::PARAMETERS,
        }
    }
}

/// The way in which the tabs follow one another.
#[derive(Clone, Copy, PartialEq)]
pub enum Direction {
    Across,
    Down,
}

/// Shows the tabs along an edge of the window.
pub fn show(ui: &mut Ui, viewer: &mut Viewer, direction: Direction) {
    let panel = match direction {
        Direction::Across => Panel::bottom("tabs").exact_size(ROW_HEIGHT),
        Direction::Down => Panel::left("tabs").exact_size(COLUMN_WIDTH),
    };
    panel.resizable(false).frame(Frame::new().fill(ui.visuals().panel_fill)).show(ui, |ui| {
        let (_, bar) = ui.allocate_space(ui.available_size());
        let commands = menus::history_commands(&viewer.state);
        let count = (Tab::ALL.len() + commands.len()) as f32;
        let (size, stride) = match direction {
            Direction::Across => (vec2(bar.width() / count, bar.height()), vec2(1.0, 0.0)),
            Direction::Down => (vec2(bar.width(), bar.height() / count), vec2(0.0, 1.0)),
        };
        let cell = |index: usize| Rect::from_min_size(bar.min + index as f32 * stride * size, size);
        for (index, tab) in Tab::ALL.into_iter().enumerate() {
            let is_open = viewer.open_tab() == Some(tab);
            if tab_button(ui, cell(index), tab.name(), &tab.icon(), is_open) {
                viewer.tab = (!is_open).then_some(tab);
                viewer.close_gallery();
            }
        }
        for (index, command) in (Tab::ALL.len()..).zip(commands) {
            let mut inside = ui.new_child(UiBuilder::new().max_rect(cell(index)));
            if !command.is_enabled {
                inside.disable();
            }
            if tab_button(&inside, cell(index), command.name, &command.icon, false) {
                viewer.state.queue_press(command.shortcut);
            }
        }
    });
}

/// A button that fills `rect` with an icon over its name. Returns whether it was clicked.
fn tab_button(ui: &Ui, rect: Rect, name: &str, icon: &Icon, is_open: bool) -> bool {
    let response = ui.interact(rect, egui::Id::unique(("tab", name)), Sense::click());
    response.widget_info(|| egui::WidgetInfo::selected(egui::Role::Tab, ui.is_enabled(), is_open, name));
    if is_open || response.is_pointer_button_down_on() {
        ui.painter().rect_filled(rect.shrink(2.0), 6, ui.visuals().widgets.inactive.bg_fill);
    }
    let colour = if is_open { ACCENT } else { TEXT };
    icon.paint(ui, rect.center() - vec2(0.0, 8.0), colour);
    let under_icon = rect.center() + vec2(0.0, 5.0);
    ui.painter().text(under_icon, Align2::CENTER_TOP, name, FontId::proportional(11.0), colour);
    response.clicked()
}
