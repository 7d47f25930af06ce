//! The rows for a table of the user's own properties: a box for each, as in `hp = 50`, and an empty box for one more.

use egui::Ui;
use toml_edit::{InlineTable, Value as Toml};

use super::edit::Change;
use super::form::{Form, Heading, Request};
use crate::base::{Result, refuse};
use crate::params::{Kind, Value, follow, replace, typed_value};
use crate::viewer::widgets::named_text;

/// Shows the rows for a table of properties that has this value. Emptying a box removes its property.
pub fn show(ui: &mut Ui, form: &mut Form, heading: &Heading, value: &Value) {
    let mut row = form.row(ui, heading);
    form.show_plain_menu(&mut row, heading);
    let table = as_written(form, heading, value);
    let mut lines = Vec::from_iter(table.iter().map(|(key, value)| line_of(key, value)));
    lines.push(String::new());
    let mut is_changed = false;
    for (index, line) in lines.iter_mut().enumerate() {
        let name = if line.is_empty() { "New property".into() } else { format!("Property {}", index + 1) };
        if let Some(typed) = named_text(ui, &name, line, "name = value", ui.available_width()) {
            *line = typed;
            is_changed = true;
        }
    }
    if is_changed {
        match table_of(&lines) {
            Ok(table) if table.is_empty() => form.ask(heading.address.clone(), Change::Set(Value::Unset)),
            Ok(table) => form.ask(heading.address.clone(), Change::Type(table.into())),
            Err(error) => form.requests.push(Request::Report(error)),
        }
    }
}

/// The properties as the recipe has them, with each formula in place of what it came to.
fn as_written(form: &Form, heading: &Heading, value: &Value) -> InlineTable {
    if *value == Value::Unset {
        return InlineTable::new();
    }
    let mut written = Kind::Properties.to_toml(value);
    for derived in form.step.derived.iter() {
        if let Some(way) = derived.address.0.strip_prefix(&heading.address.0[..])
            && let Some(result) = follow(&mut written, way)
        {
            replace(result, derived.expression.to_toml());
        }
    }
    written.as_inline_table().cloned().unwrap_or_default()
}

/// The text of one property's box.
fn line_of(key: &str, value: &Toml) -> String {
    format!("{} = {}", toml_edit::Key::new(key), value.clone().decorated("", ""))
}

/// The table that the boxes' text gives. A line that is not TOML is split at its first `=`, and so needs no quotes.
fn table_of(lines: &[String]) -> Result<InlineTable> {
    let mut table = InlineTable::new();
    for line in lines.iter().filter(|line| !line.trim().is_empty()) {
        match (typed_value(&format!("{{ {line} }}")), line.split_once('=')) {
            (Toml::InlineTable(typed), _) => table.extend(typed),
            (_, Some((key, value))) if !key.trim().is_empty() => {
                table.insert(key.trim(), typed_value(value.trim()));
            }
            _ => refuse!("Write a property as its name, = and its value, as in hp = 50"),
        }
    }
    table.fmt();
    Ok(table)
}
