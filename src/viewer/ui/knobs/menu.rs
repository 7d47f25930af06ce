//! A knob's menu, in which its name, its range and its help are edited.

use egui::{Id, RichText, ScrollArea, Ui};
use toml_edit::{Array, Value as Toml};

use super::change::Change;
use super::users::Users;
use crate::formula::Quantity;
use crate::params::{number, real_to_toml};
use crate::recipe::{Recipe, Variable};
use crate::viewer::ui::controls::Sort;
use crate::viewer::ui::formula_box;
use crate::viewer::ui::row::{Row, menu_entry};
use crate::viewer::widgets;

/// The most steps that the menu lists without scrolling.
const MAX_LISTED_STEPS: f32 = 6.0;

/// Shows a text box with a caption, and `hint` in it while it is empty. Returns what is entered.
fn text_row(ui: &mut Ui, caption: &str, current: &str, hint: &str) -> Option<String> {
    let mut row = Row::new(ui, ui.make_persistent_id(caption), RichText::new(caption), 0);
    let width = row.control.available_width();
    widgets::named_text(&mut row.control, caption, current, hint, width)
}

/// What was typed for a number, as TOML. Text that is no number is kept, so that the recipe says why it is refused.
fn number_or_text(typed: &str) -> Toml {
    number(&toml_edit::value(typed)).map_or_else(|| typed.into(), real_to_toml)
}

/// The words that were typed with a comma and a space between them, as TOML. A rule may have commas of its own.
fn words(typed: &str) -> Toml {
    Array::from_iter(typed.split(", ").map(str::trim).filter(|word| !word.is_empty())).into()
}

/// Shows the menu of a variable that has this value, and returns what the user asks for. `formula_id` is the id of its
/// formula's box.
pub fn show(
    ui: &mut Ui,
    recipe: &Recipe,
    variable: &Variable,
    value: &Quantity,
    formula_id: Id,
) -> Vec<Change> {
    let sort = Sort::of(variable, value);
    let mut changes = Vec::from_iter(text_row(ui, "Name", &variable.name, "").map(Change::Rename));
    let mut key_row = |caption, key, current: Option<String>, hint, read: fn(&str) -> Toml| {
        if let Some(typed) = text_row(ui, caption, &current.unwrap_or_default(), hint) {
            let typed = typed.trim();
            changes.push(Change::Describe(key, (!typed.is_empty()).then(|| read(typed))));
        }
    };
    if let Sort::Number(_) = sort {
        let shown = |number: Option<f64>| number.map(|number| number.to_string());
        key_row("Least", "min", shown(variable.min), "no limit", number_or_text);
        key_row("Greatest", "max", shown(variable.max), "no limit", number_or_text);
        key_row("In steps of", "step", shown(variable.step), "any size", number_or_text);
        key_row("Unit", "unit", variable.unit.clone(), "none", |text| text.into());
    }
    if !variable.choices.is_empty() {
        key_row("Choices", "choices", Some(variable.choices.join(", ")), "", words);
    }
    key_row("Help", "help", variable.help.clone(), "what it means", |text| text.into());

    ui.separator();
    if !variable.expression.formulas().is_empty() {
        if menu_entry(ui, "Keep the value, without the formula") {
            changes.push(Change::Write(variable.written(value)));
        }
    } else if variable.choices.is_empty() && menu_entry(ui, "Type a formula") {
        formula_box::offer(ui, formula_id, &value.to_string());
    }
    if menu_entry(ui, "Remove, and keep its value in the steps") {
        changes.push(Change::Remove);
    }

    ui.separator();
    let users = Users::of(recipe, &variable.name);
    if users.steps.is_empty() {
        ui.weak(users.sentence());
    }
    let row_height = ui.spacing().interact_size.y + ui.spacing().item_spacing.y;
    ScrollArea::vertical().max_height(MAX_LISTED_STEPS * row_height).show(ui, |ui| {
        for (index, title) in &users.steps {
            if menu_entry(ui, &format!("Used by {title}")) {
                changes.push(Change::ShowStep(*index));
            }
        }
    });
    changes
}
