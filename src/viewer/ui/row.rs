//! The layout of a row in the knobs' panel and the parameters': a caption, a control, and small buttons at its end.

use egui::{
    Align, Id, Label, Layout, Popup, PopupCloseBehavior, Rect, Response, RichText, Ui, UiBuilder, vec2,
};

use super::icons::MORE;
use crate::viewer::state::wording::capitalised;

/// The fraction of a row's width that its caption takes.
const CAPTION_FRACTION: f32 = 0.37;
/// The width of a row's menu, as a multiple of a control's height.
const MENU_WIDTH_IN_ROWS: f32 = 11.0;

/// The three parts of a row.
pub struct Row {
    pub caption: Response,
    pub control: Ui,
    pub buttons: Ui,
}

impl Row {
    /// Takes a row of `ui`, and shows its caption. Its controls have the same ids wherever it is, so a drag goes on even if
    /// another row appears above it.
    pub fn new(ui: &mut Ui, id: Id, caption: RichText, button_count: u8) -> Self {
        let height = ui.spacing().interact_size.y;
        let gap = ui.spacing().item_spacing.x;
        let (_, rect) = ui.allocate_space(vec2(ui.available_width(), height));
        let control_left = (rect.left() + CAPTION_FRACTION * rect.width()).round();
        let buttons_left = rect.right() - f32::from(button_count) * height;
        let mut part = |name: &str, left: f32, right: f32| {
            let builder =
                UiBuilder::new().scope_id(id.with(name)).layout(Layout::left_to_right(Align::Center));
            ui.new_child(builder.max_rect(Rect::from_x_y_ranges(left..=right.max(left), rect.y_range())))
        };
        let caption = part("caption", rect.left(), control_left - gap).add(Label::new(caption).truncate());
        let control = part("control", control_left, buttons_left - 0.5 * gap);
        let mut buttons = part("buttons", buttons_left, rect.right());
        buttons.spacing_mut().item_spacing.x = 0.0;
        Self { caption, control, buttons }
    }

    /// Shows the button that opens the row's menu, and the menu if it is open. An entry must close it.
    pub fn menu(&mut self, caption: &str, content: &mut dyn FnMut(&mut Ui)) {
        let button = MORE.button(&mut self.buttons, &format!("Menu of {caption}"));
        let menu = Popup::menu(&button).close_behavior(PopupCloseBehavior::CloseOnClickOutside);
        menu.show(|ui| {
            ui.set_width(MENU_WIDTH_IN_ROWS * ui.spacing().interact_size.y);
            // A menu's style has too little padding for the text boxes in a knob's.
            ui.spacing_mut().button_padding = ui.global_style().spacing.button_padding;
            content(ui);
        });
    }
}

/// Shows an entry of a menu. Returns whether it was clicked, which closes the menu.
pub fn menu_entry(ui: &mut Ui, text: &str) -> bool {
    let is_clicked = ui.add(egui::Button::new(text).truncate()).clicked();
    if is_clicked {
        ui.close();
    }
    is_clicked
}

/// The caption of a variable with this name.
pub fn caption_of(name: &str) -> String {
    capitalised(&name.replace('_', " "))
}
