//! The recipe's knobs: a row for each of its variables, and the button that adds one.

mod change;
mod menu;
mod users;

use egui::{Align, CollapsingHeader, Id, Layout, RichText, Ui};

use super::completion::Vocabulary;
use super::controls::{self, Control, Input, Sort};
use super::formula_box::{self, FormulaBox};
use super::row::{Row, caption_of};
use super::style;
use crate::base::{Result, SharedSort};
use crate::formula::Quantity;
use crate::params::typed_value;
use crate::recipe::Variable;
use crate::viewer::state::State;
use crate::viewer::state::variables::free_name;
use crate::viewer::state::wording::capitalised;
use crate::viewer::widgets::number::slider;
use change::Change;
use users::Users;

/// The width of the box beside a slider, as a multiple of a control's height.
const BOX_WIDTH_IN_ROWS: f32 = 2.9;
/// A slider that would be shorter than this many times a control's height, as on a phone, goes under its row.
const MIN_SLIDER_WIDTH_IN_ROWS: f32 = 3.0;
/// The knobs that can be added: what the menu calls each, the start of its name, and its TOML.
const NEW_KNOBS: [(&str, &str, &str); 6] = [
    ("A slider", "amount", "{ value = 50, min = 0, max = 100 }"),
    ("A number", "number", "1"),
    ("A switch", "switch", "true"),
    ("A choice", "choice", r#"{ value = "first", choices = ["first", "second"] }"#),
    ("A colour", "colour", r##""#58683a""##),
    ("A site", "site", "[0.5, 0.5]"),
];

/// Shows the knobs under their heading, and makes any edit that the user asks for.
pub fn show(ui: &mut Ui, state: &mut State) -> Result<()> {
    let mut changes = Vec::from_iter(show_heading(ui, state));
    let variables = state.recipe().variables();
    for (index, variable) in variables.iter().enumerate() {
        let Some(value) = state.recipe().value_of(&variable.name) else { continue };
        let knob = Knob { state, variable, value, sort: Sort::of(variable, value) };
        // The id is by position, so that a knob's menu stays open when it is renamed there.
        let asked = knob.show(ui, Id::unique("knob").with(index));
        changes.extend(asked.into_iter().map(|change| (variable.name.clone(), change)));
    }
    reveal_new_knob(ui, variables.len());
    // One click may both enter what was typed and do something else, which needs the knob under its old name.
    changes.order_by_key(|(_, change)| matches!(change, Change::Rename(_) | Change::Remove));
    changes.into_iter().try_for_each(|(name, change)| change.make(state, &name))
}

/// Shows the heading, and the menu of new knobs. Returns the one to add, with its name.
fn show_heading(ui: &mut Ui, state: &State) -> Option<(String, Change)> {
    let mut added = None;
    let menu = |ui: &mut Ui| {
        for (title, stem, toml) in NEW_KNOBS {
            if ui.button(title).clicked() {
                added = Some((free_name(state.recipe(), &[stem]), Change::Write(typed_value(toml))));
            }
        }
    };
    ui.horizontal(|ui| {
        style::heading(ui, "Knobs");
        let button =
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| ui.menu_button("Add a knob", menu));
        button.inner.response.on_hover_text("The dial beside any parameter also makes a knob of it");
    });
    added
}

/// Scrolls to the end of the knobs if there is one more than there was.
fn reveal_new_knob(ui: &mut Ui, count: usize) {
    let id = Id::unique("number of knobs");
    let earlier = ui.data_mut(|data| std::mem::replace(data.get_temp_mut_or(id, count), count));
    if count == earlier + 1 {
        ui.scroll_to_cursor(None);
    }
}

/// One variable of the recipe.
struct Knob<'a> {
    state: &'a State,
    variable: &'a Variable,
    value: &'a Quantity,
    sort: Sort,
}

impl Knob<'_> {
    /// Shows the knob's row, and under it its formula or its points. Returns what the user asks for.
    fn show(&self, ui: &mut Ui, id: Id) -> Vec<Change> {
        let Self { state, variable, value, sort } = self;
        let caption = caption_of(&variable.name);
        let formula = formula_box::text_of(&variable.expression);
        let formula_id = Id::unique("knob's formula").with((&variable.name, &formula));
        let mut changes = Vec::new();

        let mut row = Row::new(ui, id, RichText::new(&caption), 1);
        row.caption.clone().on_hover_ui(|ui| self.show_help(ui));
        let is_derived = formula.is_some() || formula_box::is_open(ui, formula_id);
        if is_derived {
            controls::fix(&mut row.control);
        }
        let is_slider_in_row =
            slider_width(&row.control) >= MIN_SLIDER_WIDTH_IN_ROWS * ui.spacing().interact_size.y;
        if is_slider_in_row && !is_derived {
            let width = slider_width(&row.control);
            changes.extend(self.show_slider(&mut row.control, &caption, width));
        }
        let control = Control { name: &caption, sort, value, words: None, has_bar: false };
        match control.show(&mut row.control).filter(|_| !is_derived) {
            Some(Input::Value(new)) if new != **value => changes.push(Change::Turn(sort.plain(new))),
            Some(Input::Formula(typed)) => formula_box::carry_on(ui, formula_id, &typed),
            _ => {}
        }
        row.menu(&caption, &mut |ui| {
            changes.extend(menu::show(ui, state.recipe(), variable, value, formula_id))
        });
        if !is_slider_in_row && !is_derived {
            changes.extend(self.show_slider(ui, &caption, ui.available_width()));
        }

        let entered = FormulaBox {
            id: formula_id,
            caption: &caption,
            current: formula.as_deref(),
            state,
            vocabulary: Vocabulary { recipe: state.recipe(), own_name: Some(&variable.name), fields: None },
            place: (None, &format!("variables.{}", variable.name)),
            write: &|recipe, text| recipe.write_variables([(&*variable.name, change::formula(text)?)]),
        }
        .show(ui);
        changes.extend(entered.and_then(|text| change::formula(&text).ok()).map(Change::Write));
        if let (Quantity::Places(places), false) = (value, is_derived) {
            let moved = show_points(ui, id, &caption, places);
            changes.extend(moved.map(|places| Change::Turn(sort.plain(Quantity::Places(places)))));
        }
        changes
    }

    /// Shows a slider of this width in points, if the knob is a number with a range.
    fn show_slider(&self, ui: &mut Ui, caption: &str, width: f32) -> Option<Change> {
        let (Sort::Number(scale), Quantity::Number(value)) = (&self.sort, self.value) else { return None };
        if !scale.is_bounded() {
            return None;
        }
        let moved = ui.name_inputs(caption, |ui| slider(ui, scale, *value, width))?;
        Some(Change::Turn(self.sort.plain(moved.into())))
    }

    /// Shows what the knob means, its name in formulas, and what uses it.
    fn show_help(&self, ui: &mut Ui) {
        if let Some(help) = &self.variable.help {
            ui.label(capitalised(help));
        }
        ui.weak(format!("In formulas: {}", self.variable.name));
        ui.weak(Users::of(self.state.recipe(), &self.variable.name).sentence());
    }
}

/// The width that is left for a slider in a knob's row, beside the box for its number.
fn slider_width(control: &Ui) -> f32 {
    let spacing = control.spacing();
    control.available_width() - BOX_WIDTH_IN_ROWS * spacing.interact_size.y - spacing.item_spacing.x
}

/// Shows a row for each of a list's points, in a fold. Returns the list if one was moved.
fn show_points(ui: &mut Ui, id: Id, caption: &str, places: &[[f64; 2]]) -> Option<Vec<[f64; 2]>> {
    let mut moved = None;
    CollapsingHeader::new(format!("Points of {caption}")).id_salt(id).show_unindented(ui, |ui| {
        for (index, place) in places.iter().enumerate() {
            let name = &format!("Point {}", index + 1);
            let mut row = Row::new(ui, id.with(index), RichText::new(name).weak(), 1);
            let control =
                Control { name, sort: &Sort::Place, value: &(*place).into(), words: None, has_bar: false };
            if let Some(Input::Value(Quantity::Place(new))) = control.show(&mut row.control) {
                moved.get_or_insert_with(|| places.to_vec())[index] = new;
            }
        }
    });
    moved
}
