//! The rows for the parameters that no variable can stand for: text, paths, lists of words, and the names of fields.

use std::path::PathBuf;

use egui::Ui;

use super::edit::Change;
use super::form::{Form, Heading, Request};
use crate::base::Result;
use crate::params::{Kind, Param, Paths, Typed, Value};
use crate::viewer::ui::controls::dim;
use crate::viewer::widgets::{choice_of_width, field, named_text};

/// Text of more bytes than this cannot be edited, and is shown only by its start.
const MAX_TEXT_BYTES: usize = 2000;

/// Shows the row for a parameter that has this value, and under it any text that needs more room.
pub fn show(ui: &mut Ui, form: &mut Form, heading: &Heading, param: &Param, value: &Value, is_given: bool) {
    let mut row = form.row(ui, heading);
    if !is_given {
        dim(&mut row.control);
    }
    let text = value.text().unwrap_or_default();
    let is_long = text.contains('\n') || text.len() > MAX_TEXT_BYTES;
    let mut changed = row.control.name_inputs(&heading.caption, |ui| match param.kind {
        // The field that a step writes may be a new one, so its name can be typed.
        Kind::Field if param.name == "field" => {
            Some(field(ui, &form.fields, text)?.map(|name| Value::Text(name.into())))
        }
        Kind::Field => field_to_read(ui, param, value, &form.fields).map(Ok),
        Kind::Many(_) => words(ui, param, value),
        Kind::Files => None,
        _ if is_long => {
            ui.weak(format!("{} lines", text.lines().count()));
            None
        }
        _ => free_text(ui, param, text).map(Ok),
    });
    form.show_plain_menu(&mut row, heading);
    if let Kind::Files = param.kind {
        changed = paths(ui, param, Paths::from_value(value)).map(|paths| Ok(paths.to_value()));
    } else if is_long && text.len() <= MAX_TEXT_BYTES {
        changed = free_text(ui, param, text).map(Ok);
    }
    match changed {
        Some(Ok(value)) => form.ask(heading.address.clone(), Change::Set(value)),
        Some(Err(error)) => form.requests.push(Request::Report(error)),
        None => {}
    }
}

/// A box for text or a path. Emptying it leaves the parameter out.
fn free_text(ui: &mut Ui, param: &Param, current: &str) -> Option<Value> {
    let typed = named_text(ui, param.caption, current, "none", ui.available_width())?;
    Some(if typed.is_empty() { Value::Unset } else { Value::Text(typed.into()) })
}

/// A box for a list of words or numbers, with commas or spaces between them.
fn words(ui: &mut Ui, param: &Param, value: &Value) -> Option<Result<Value>> {
    let current = param.display(value).replace(['[', ']'], "");
    let typed =
        named_text(ui, param.caption, &current, param.left_out.unwrap_or_default(), ui.available_width())?;
    let words = toml_edit::Array::from_iter(typed.split([',', ' ']).filter(|word| !word.is_empty()));
    Some(if words.is_empty() { Ok(Value::Unset) } else { param.read(&toml_edit::value(words)) })
}

/// A box for each path, which is removed by emptying its box, and an empty box for one more.
fn paths(ui: &mut Ui, param: &Param, Paths(mut paths): Paths) -> Option<Paths> {
    let mut is_changed = false;
    paths.push(PathBuf::new());
    for path in &mut paths {
        let hint = "The path of another tile";
        if let Some(typed) =
            named_text(ui, param.caption, &path.to_string_lossy(), hint, ui.available_width())
        {
            *path = typed.into();
            is_changed = true;
        }
    }
    paths.retain(|path| !path.as_os_str().is_empty());
    is_changed.then_some(Paths(paths))
}

/// A list of the fields that a step can read. If the parameter can be left out, the list starts with the words for that.
fn field_to_read(ui: &mut Ui, param: &Param, value: &Value, fields: &[String]) -> Option<Value> {
    let names = Vec::from_iter(param.left_out.into_iter().chain(fields.iter().map(String::as_str)));
    let shown = value.text().or(param.left_out).unwrap_or_default();
    let index = choice_of_width(ui, &names, shown, ui.available_width())?;
    Some(if index == 0 && param.left_out.is_some() { Value::Unset } else { Value::Text(names[index].into()) })
}
