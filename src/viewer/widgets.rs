//! Controls and colours that the tools and the panel share.
//!
//! A control is given the current value, and returns `Some` new value only in the frame in which the user changes it.

pub mod colour;
pub mod number;
pub mod rules;

use egui::{Button, Color32, ComboBox, Id, Rect, TextureHandle, Ui};

use super::state::State;
use super::state::shortcut::{Key, Shortcut};
use crate::base::{Choice, Result};
use crate::params::names::read_name;

pub use rules::rule;

/// The colour of ordinary text.
pub const TEXT: Color32 = Color32::from_gray(222);
/// The colour of headings, outlines and whatever is selected.
pub const ACCENT: Color32 = Color32::from_rgb(255, 196, 110);
/// The colour of what is wrong or is being erased.
pub const ALARM: Color32 = Color32::from_rgb(255, 96, 96);

/// The width of the names in a column of [`row`]s, in points.
const NAME_WIDTH: f32 = 88.0;

/// A button that does what a key does, and names that key on hover.
pub fn key_button(
    ui: &mut Ui,
    state: &mut State,
    button: Button,
    shortcut: impl Into<Shortcut>,
) -> egui::Response {
    let shortcut = shortcut.into();
    let response = ui.add(button).on_hover_text(format!("Key: {shortcut}"));
    if response.clicked() {
        state.queue_press(shortcut);
    }
    response
}

/// The buttons that play or pause, step, and change the speed, with `speed` as the caption between the last two.
pub fn transport(ui: &mut Ui, state: &mut State, is_playing: bool, speed: String) {
    let play = Button::new(if is_playing { "Pause" } else { "Play" });
    key_button(ui, state, play.min_size([52.0, 0.0].into()), Key::P);
    key_button(ui, state, Button::new("Step"), Key::Period);
    key_button(ui, state, Button::new("−"), Key::Minus);
    ui.label(speed);
    key_button(ui, state, Button::new("+"), Key::Plus);
}

/// A text box. It returns what was typed once it is left or, if it has one line, once Enter is pressed.
/// Escape leaves it with no change.
pub fn text(ui: &mut Ui, current: &str, width: f32) -> Option<String> {
    named_text(ui, "", current, "", width)
}

/// As [`text`], with a name for screen readers, and a hint that is shown while the box is empty.
pub fn named_text(ui: &mut Ui, name: &str, current: &str, hint: &str, width: f32) -> Option<String> {
    // What has been typed so far is kept in egui's memory from frame to frame.
    let id = ui.next_auto_id();
    let mut typed = ui.data_mut(|data| data.remove_temp::<String>(id)).unwrap_or_else(|| current.into());
    let editor = if current.contains('\n') {
        egui::TextEdit::multiline(&mut typed).font(egui::TextStyle::Monospace)
    } else {
        egui::TextEdit::singleline(&mut typed).align(egui::Align2::LEFT_CENTER)
    };
    let mut response = ui.add(editor.hint_text(hint).desired_width(width));
    if !name.is_empty() {
        response = response.accessible_name(name);
    }
    if response.has_focus() {
        ui.data_mut(|data| data.insert_temp(id, typed.clone()));
    }
    if !current.contains('\n') {
        select_on_first_click(ui, &response, &typed);
    }
    let is_entered = response.lost_focus() && !ui.input(|input| input.key_pressed(Key::Escape));
    (is_entered && typed != current).then_some(typed)
}

/// Selects a box's `text` on the click that gives it the keyboard, so that typing replaces it, as in a number's box.
fn select_on_first_click(ui: &Ui, response: &egui::Response, text: &str) {
    // The box takes the focus as the button goes down, and a click ends as it comes up.
    let is_fresh = response.id.with("is fresh");
    if response.gained_focus() {
        ui.data_mut(|data| data.insert_temp(is_fresh, true));
    }
    if !ui.input(|input| input.pointer.any_down())
        && ui.data_mut(|data| data.remove_temp::<bool>(is_fresh)).is_some()
        && response.clicked()
    {
        focus_text(ui, response.id, text);
    }
}

/// Gives the keyboard to the text box with this id, and selects its `text` so that typing replaces it.
pub fn focus_text(ui: &Ui, id: Id, text: &str) {
    let mut editor = egui::text_edit::TextEditState::default();
    editor.cursor.set_char_range(Some(egui::text::CCursorRange::select_all_str(text)));
    editor.store(ui, id);
    ui.memory_mut(|memory| memory.request_focus(id));
}

/// Paints a picture as large as it fits in the middle of a square, with corners of this radius in points.
pub fn paint_fitted(ui: &Ui, texture: &TextureHandle, square: Rect, corner_radius: u8, tint: Color32) {
    let size = texture.resolution_vec2() * square.width() / texture.resolution_vec2().max_elem();
    let image = egui::Image::new(texture).corner_radius(corner_radius).tint(tint);
    image.paint_at(ui, Rect::from_center_size(square.center(), size));
}

/// A drop-down list of names. It returns the index of the one that is clicked, even if that is the current one.
pub fn choice(ui: &mut Ui, names: &[&str], current: Option<usize>) -> Option<usize> {
    let list = ComboBox::from_id_salt(ui.next_auto_id()).width(64.0);
    show_list(ui, list, names, current.map_or("", |index| names[index]))
}

/// As [`choice`], but of this width in points. What it shows while it is shut need not be one of the names.
pub fn choice_of_width(ui: &mut Ui, names: &[&str], shown: &str, width: f32) -> Option<usize> {
    show_list(ui, ComboBox::from_id_salt(ui.next_auto_id()).width(width).truncate(), names, shown)
}

fn show_list(ui: &mut Ui, list: ComboBox, names: &[&str], shown: &str) -> Option<usize> {
    let mut chosen = None;
    list.selected_text(shown).show_ui(ui, |ui| {
        for (index, name) in names.iter().enumerate() {
            if ui.selectable_label(*name == shown, *name).clicked() {
                chosen = Some(index);
            }
        }
    });
    chosen
}

/// The width that is left for a text box if the arrow of a drop-down list follows it, up to `most` points.
fn width_before_arrow(ui: &Ui, most: f32) -> f32 {
    let spacing = ui.spacing();
    let arrow = spacing.icon_width + spacing.icon_spacing + 2.0 * spacing.button_padding.x;
    (ui.available_width() - arrow - spacing.item_spacing.x).clamp(0.5 * most, most)
}

/// A drop-down list of an enum's values.
pub fn pick<T: Choice>(ui: &mut Ui, current: T) -> Option<T> {
    choice(ui, T::NAMES, Some(current.index())).map(|index| T::ALL[index])
}

/// A name, with its help on hover, and a control beside it. Returns what the control does.
pub fn row<T>(ui: &mut Ui, name: &str, help: &str, control: impl FnOnce(&mut Ui) -> T) -> T {
    let content = |ui: &mut Ui| {
        let width = ui.label(name).on_hover_text(help).rect.width();
        ui.add_space((NAME_WIDTH - width).max(0.0));
        control(ui)
    };
    ui.horizontal(content).inner
}

/// A box for a field's name, and a list of those that are `known`. A typed name that is not allowed is an error.
pub fn field(ui: &mut Ui, known: &[String], current: &str) -> Option<Result<String>> {
    let typed = text(ui, current, width_before_arrow(ui, 84.0));
    let mut listed = None;
    let list = ComboBox::from_id_salt(ui.next_auto_id()).width(0.0).selected_text("").show_ui(ui, |ui| {
        for name in known {
            if ui.selectable_label(name == current, name).clicked() {
                listed = Some(name.clone());
            }
        }
    });
    list.response.on_hover_text("Choose a field, or type a new name beside this");
    match typed {
        Some(typed) => Some(read_name(typed.trim(), &[]).map(|name| name.to_string())),
        None => listed.map(Ok),
    }
}

/// A number rounded to three significant digits, as a person would have typed it.
pub fn tidy(value: f64) -> f64 {
    format!("{value:.2e}").parse().unwrap_or(value)
}

/// A length or a height as text, with as many decimals as give three significant digits, but no more than three.
pub fn format_length(value: f64) -> String {
    let magnitude = value.abs().max(0.01).log10().floor();
    let decimals = (2.0 - magnitude).clamp(0.0, 3.0) as usize;
    format!("{value:.decimals$}")
}
