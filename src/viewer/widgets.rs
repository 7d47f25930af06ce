//! Controls and colours that the tools and the panel share.

mod rules;

use egui::{Button, Color32, ComboBox, DragValue, Slider, Ui};

use super::state::State;
use crate::base::{Choice, Result};
use crate::params::names::read_name;

pub use rules::rule;

pub const ACCENT: Color32 = Color32::from_rgb(255, 196, 110);
pub const ALARM: Color32 = Color32::from_rgb(255, 96, 96);

/// A key's name as it is shown: `Ctrl+Shift+S`.
pub fn key_caption(key: &str) -> String {
    key.split_inclusive('+').map(|word| word[..1].to_uppercase() + &word[1..]).collect()
}

/// A button that does what a key does.
pub fn key_button(ui: &mut Ui, state: &mut State, button: Button, key: &str) -> egui::Response {
    let response = ui.add(button).on_hover_text(format!("Key: {}", key_caption(key)));
    state.presses.extend(response.clicked().then(|| key.into()));
    response
}

/// Play, step and the speed.
pub fn transport(ui: &mut Ui, state: &mut State, playing: bool, speed: String) {
    let play = Button::new(if playing { "Pause" } else { "Play" });
    key_button(ui, state, play.min_size([52.0, 0.0].into()), "p");
    key_button(ui, state, Button::new("Step"), ".");
    key_button(ui, state, Button::new("−"), "-");
    ui.label(speed);
    key_button(ui, state, Button::new("+"), "+");
}

/// A text field that gives what was typed, once it is left or, if it has one line, Enter is pressed.
pub fn text(ui: &mut Ui, current: &str, width: f32) -> Option<String> {
    let id = ui.next_auto_id();
    let mut typed = ui.data_mut(|data| data.remove_temp::<String>(id)).unwrap_or_else(|| current.into());
    let field = match current.contains('\n') {
        true => egui::TextEdit::multiline(&mut typed).font(egui::TextStyle::Monospace),
        false => egui::TextEdit::singleline(&mut typed),
    };
    let response = ui.add(field.desired_width(width));
    if response.has_focus() {
        ui.data_mut(|data| data.insert_temp(id, typed.clone()));
    }
    (response.lost_focus() && typed != current && !ui.input(|input| input.key_pressed(egui::Key::Escape)))
        .then_some(typed)
}

pub fn number(ui: &mut Ui, value: f64, [min, max]: [f64; 2], whole: bool) -> Option<f64> {
    let mut changed = value;
    if max - min <= 16.0 {
        let slider = Slider::new(&mut changed, min..=max).clamping(egui::SliderClamping::Edits);
        ui.add(if whole { slider.integer() } else { slider }.update_while_editing(false));
    } else {
        let speed = (0.01 * value.abs()).max(if whole { 0.2 } else { 0.01 });
        let field = DragValue::new(&mut changed).range(min..=max).clamp_existing_to_range(false);
        ui.add(field.update_while_editing(false).speed(speed).max_decimals(if whole { 0 } else { 5 }));
    }
    Some(if whole { changed.round() } else { changed }).filter(|changed| *changed != value)
}

pub fn choice(ui: &mut Ui, names: &[&str], current: Option<usize>) -> Option<usize> {
    let shown = current.map_or("", |index| names[index]);
    let list = ComboBox::from_id_salt(ui.next_auto_id()).width(64.0).selected_text(shown);
    let row = |ui: &mut Ui, index: usize| ui.selectable_label(current == Some(index), names[index]);
    let rows = |ui: &mut Ui| (0..names.len()).filter(|index| row(ui, *index).clicked()).last();
    list.show_ui(ui, rows).inner.flatten()
}

pub fn pick<T: Choice>(ui: &mut Ui, current: T) -> Option<T> {
    choice(ui, T::NAMES, Some(current.index())).map(|index| T::ALL[index])
}

/// A name, with its help on hover, and a control beside it.
pub fn row<T>(ui: &mut Ui, name: &str, help: &str, control: impl FnOnce(&mut Ui) -> T) -> T {
    let content = |ui: &mut Ui| {
        let width = ui.label(name).on_hover_text(help).rect.width();
        ui.add_space((88.0 - width).max(0.0));
        control(ui)
    };
    ui.horizontal(content).inner
}

/// A list of fields, and a box in which to name a new one. Gives the one chosen or typed.
pub fn field(ui: &mut Ui, known: &[String], current: &str) -> Option<Result<String>> {
    let names = Vec::from_iter(known.iter().map(String::as_str));
    let typed =
        text(ui, current, 84.0).map(|typed| read_name(typed.trim(), &[]).map(|name| name.to_string()));
    let list = ComboBox::from_id_salt(ui.next_auto_id()).width(0.0).selected_text("");
    let rows = |ui: &mut Ui| {
        names.iter().filter(|name| ui.selectable_label(**name == current, **name).clicked()).last()
    };
    let listed = list.show_ui(ui, rows);
    listed.response.on_hover_text("Choose a field, or type a new name beside this");
    typed.or(listed.inner.flatten().map(|name| Ok(name.to_string())))
}

/// With three digits that matter, as a person would have typed it.
pub fn tidy(value: f64) -> f64 {
    format!("{value:.2e}").parse().unwrap_or(value)
}

/// A length or a height, with digits in step with its size.
pub fn figure(value: f64) -> String {
    format!("{value:.*}", (2.0 - value.abs().max(0.01).log10().floor()).clamp(0.0, 3.0) as usize)
}
