//! A control for each kind of parameter, so that every op has its panel from its declaration alone.
//!
//! Each function here shows a control for a value, and returns the new value only in the frame in which the user
//! changes it.

use std::cell::Cell;
use std::path::PathBuf;

use egui::{DragValue, Ui};
use glam::DVec2;

use super::curve;
use crate::base::Result;
use crate::params::names::MASK_WORDS;
use crate::params::{Colour, Kind, PLACES, Param, Paths, Typed, Value, Values};
use crate::viewer::widgets::{choice, field, number, row, rule, text};

/// Text of more bytes than this cannot be edited, and is shown only by its start.
const MAX_TEXT_BYTES: usize = 2000;
/// The width of a text box, in points.
const TEXT_WIDTH: f32 = 140.0;
/// The width of a text box with several lines, in points.
const MULTILINE_WIDTH: f32 = 160.0;

/// What a step's controls need to know besides its values.
#[derive(Default)]
pub struct StepContext {
    /// The value that a parameter which was left out starts from, and a list's first entry.
    pub suggested: Values,
    /// The names of the fields that the step can read.
    pub fields: Vec<String>,
    /// The controls set this if the user asks to paint the step's mask.
    pub wants_mask_painted: Cell<bool>,
}

/// A change that the user has made to one parameter.
pub struct Edit {
    pub param: &'static Param,
    /// The new value, or why what was typed is not one.
    pub value: Result<Value>,
}

/// Shows a row for each of some parameters, and returns the first that the user changed.
pub fn table(
    ui: &mut Ui,
    params: impl Iterator<Item = &'static Param>,
    values: &Values,
    context: &StepContext,
) -> Option<Edit> {
    let mut edit = None;
    for param in params {
        let current = values.get(param);
        let changed = ui.push_id(param.name, |ui| {
            if let Kind::Rows(keys) = param.kind {
                let rows = rows_of(current);
                let suggested = rows_of(context.suggested.get(param));
                let header = egui::CollapsingHeader::new(format!("{} ({})", param.name, rows.len()))
                    .id_salt(param.name);
                header.show(ui, |ui| entries(ui, keys, rows, suggested)).body_returned.flatten()
            } else {
                let help = format!("{}\n{}", param.help, param.kind.allowed());
                row(ui, param.name, &help, |ui| control(ui, param, current, context))
            }
        });
        if edit.is_none()
            && let Some(value) = changed.inner
        {
            edit = Some(Edit { param, value });
        }
    }
    edit
}

/// The control for one parameter that is not a list of entries.
fn control(ui: &mut Ui, param: &Param, value: &Value, context: &StepContext) -> Option<Result<Value>> {
    let suggested = context.suggested.given(param);
    match param.kind {
        Kind::Whole { min, max } => whole(ui, param, value, min, max).map(Ok),
        Kind::Real { min, max } => real(ui, param, value, suggested, [min, max]).map(Ok),
        Kind::Choice(names) => {
            let current = if let Value::Choice(index) = value { Some(*index) } else { None };
            Some(Ok(Value::Choice(choice(ui, names, current)?)))
        }
        Kind::Rule => Some(rule(ui, &param.display(value), true)?.map(Value::Rule)),
        Kind::Flag => flag(ui, value).map(Ok),
        Kind::Text | Kind::File => free_text(ui, value).map(Ok),
        Kind::Files => Some(Ok(paths(ui, Paths::from_value(value))?.to_value())),
        Kind::Many(_) => words(ui, param, value),
        // The field that a step writes may be a new one, so its name can be typed.
        Kind::Field if param.name == "field" => {
            Some(field(ui, &context.fields, value.text()?)?.map(|name| Value::Text(name.into())))
        }
        Kind::Field => field_to_read(ui, param, value, context).map(Ok),
        Kind::Mask => mask(ui, value, context).map(Ok),
        Kind::Place | Kind::Places { .. } => places(ui, value).map(Ok),
        Kind::Curve => {
            let Value::Points(knots) = value else { return None };
            Some(Ok(Value::Points(curve::edit(ui, knots)?.into())))
        }
        Kind::Colour => colour(ui, if *value == Value::Unset { suggested? } else { value }).map(Ok),
        Kind::Rows(_) | Kind::Formula | Kind::Arguments => None,
    }
}

/// For a parameter with no default, a box that is ticked while it is given. Returns whether that was clicked.
fn given_box(ui: &mut Ui, param: &Param, value: &Value) -> bool {
    let mut is_given = *value != Value::Unset;
    param.default == Value::Unset && ui.checkbox(&mut is_given, "").changed()
}

fn whole(ui: &mut Ui, param: &Param, value: &Value, min: i64, max: i64) -> Option<Value> {
    if given_box(ui, param, value) {
        return Some(if *value == Value::Unset { Value::Whole(0.clamp(min, max)) } else { Value::Unset });
    }
    let current = Option::<i64>::from_value(value)? as f64;
    Some(Value::Whole(number(ui, current, [min as f64, max as f64], true)? as i64))
}

/// If the number is left out, the `suggested` one is shown dimmed, and dragging that gives it.
fn real(
    ui: &mut Ui,
    param: &Param,
    value: &Value,
    suggested: Option<&Value>,
    range: [f64; 2],
) -> Option<Value> {
    let is_unset = *value == Value::Unset;
    if given_box(ui, param, value) {
        return Some(if is_unset { suggested.cloned().unwrap_or(Value::Real(0.0)) } else { Value::Unset });
    }
    let current = Option::from_value(if is_unset { suggested? } else { value })?;
    if is_unset {
        ui.multiply_opacity(0.6);
    }
    Some(Value::Real(number(ui, current, range, false)?))
}

fn flag(ui: &mut Ui, value: &Value) -> Option<Value> {
    let mut is_on = *value == Value::Flag(true);
    let response = ui.add(egui::Checkbox::without_text(&mut is_on).indeterminate(*value == Value::Unset));
    response.changed().then_some(Value::Flag(is_on))
}

/// A box for text or a path. Emptying it leaves the parameter out.
fn free_text(ui: &mut Ui, value: &Value) -> Option<Value> {
    let current = value.text().unwrap_or_default();
    if current.len() > MAX_TEXT_BYTES {
        ui.weak(format!("{:.22}…", current.lines().next()?));
        return None;
    }
    let typed = text(ui, current, if current.contains('\n') { MULTILINE_WIDTH } else { TEXT_WIDTH })?;
    Some(if typed.is_empty() { Value::Unset } else { Value::Text(typed.into()) })
}

/// A box for a list of words, with commas or spaces between them.
fn words(ui: &mut Ui, param: &Param, value: &Value) -> Option<Result<Value>> {
    let typed = text(ui, &param.display(value).replace(['[', ']'], ""), TEXT_WIDTH)?;
    let words = toml_edit::Array::from_iter(typed.split([',', ' ']).filter(|word| !word.is_empty()));
    Some(if words.is_empty() { Ok(Value::Unset) } else { param.read(&toml_edit::value(words)) })
}

/// A box for each path, which is removed by emptying its box, and an empty box for one more.
fn paths(ui: &mut Ui, Paths(mut paths): Paths) -> Option<Paths> {
    let mut is_changed = false;
    paths.push(PathBuf::new());
    ui.vertical(|ui| {
        for path in &mut paths {
            ui.horizontal(|ui| {
                if let Some(typed) = text(ui, &path.to_string_lossy(), TEXT_WIDTH) {
                    *path = typed.into();
                    is_changed = true;
                }
                if path.as_os_str().is_empty() {
                    ui.weak("+").on_hover_text("Type the path of another tile");
                }
            });
        }
    });
    paths.retain(|path| !path.as_os_str().is_empty());
    is_changed.then_some(Paths(paths))
}

/// A list of some special `words` and then of the step's fields. Returns the name that is clicked.
fn name_list<'a>(ui: &mut Ui, words: &[&'a str], value: &Value, context: &'a StepContext) -> Option<&'a str> {
    let names = Vec::from_iter(words.iter().copied().chain(context.fields.iter().map(String::as_str)));
    let current = names.iter().position(|name| Some(*name) == value.text()).unwrap_or(0);
    Some(names[choice(ui, &names, Some(current))?])
}

/// A list of the fields that a step can read. If the parameter can be left out, the list starts with `none`.
fn field_to_read(ui: &mut Ui, param: &Param, value: &Value, context: &StepContext) -> Option<Value> {
    let none = if param.default == Value::Unset { &MASK_WORDS[..1] } else { &[] };
    let name = name_list(ui, none, value, context)?;
    Some(if none.contains(&name) { Value::Unset } else { Value::Text(name.into()) })
}

/// A list of the masks that a step can have, and the button that paints one.
fn mask(ui: &mut Ui, value: &Value, context: &StepContext) -> Option<Value> {
    let name = name_list(ui, &MASK_WORDS[..], value, context);
    let help = "Paints this step's mask on the ground, making one if it has none";
    context.wants_mask_painted.set(ui.button("Paint").on_hover_text(help).clicked());
    Some(Value::Text(name?.into()))
}

/// Two boxes for a place's x and y.
fn place(ui: &mut Ui, current: DVec2) -> Option<DVec2> {
    let mut moved = current;
    for part in [&mut moved.x, &mut moved.y] {
        ui.add(DragValue::new(part).range(PLACES).speed(0.002).min_decimals(3).update_while_editing(false));
    }
    (moved != current).then_some(moved)
}

/// The boxes for one place, or a folded list of them for several.
fn places(ui: &mut Ui, value: &Value) -> Option<Value> {
    let Value::Points(places) = value else { return None };
    if let [only] = places[..] {
        return Some(Value::Points([place(ui, only)?].into()));
    }
    let mut places = places.to_vec();
    let mut is_changed = false;
    ui.vertical(|ui| {
        egui::CollapsingHeader::new("on the ground").id_salt("places").show(ui, |ui| {
            for current in &mut places {
                if let Some(moved) = ui.horizontal(|ui| place(ui, *current)).inner {
                    *current = moved;
                    is_changed = true;
                }
            }
        });
    });
    is_changed.then(|| Value::Points(places.into()))
}

fn colour(ui: &mut Ui, value: &Value) -> Option<Value> {
    let Colour(mut rgb) = Colour::from_value(value);
    ui.color_edit_button_srgb(&mut rgb).changed().then_some(Value::Colour(Colour(rgb)))
}

/// The entries of a list, which are none if it is left out.
fn rows_of(value: &Value) -> &[Values] {
    match value {
        Value::Rows(rows) => rows,
        _ => &[],
    }
}

/// The heading of a list's entry. One with a count reads like `3 × large`, and any other has its number and its
/// first value.
fn entry_title(keys: &'static [Param], entry: &Values, index: usize) -> String {
    let shown = |key: &'static Param| key.display(entry.get(key));
    let count = keys.iter().find(|key| matches!(key.kind, Kind::Whole { .. })).map(shown).unwrap_or_default();
    if count.is_empty() {
        return format!("{}  {}", index + 1, shown(&keys[0]));
    }
    let naming = keys
        .iter()
        .filter(|key| key.default == Value::Unset && !matches!(key.kind, Kind::Many(_) | Kind::Flag));
    let names = Vec::from_iter(naming.map(shown).filter(|name| !name.contains('\n')));
    format!("{count} × {}", names.join(" "))
}

/// A list's entries, each folded under its heading, with buttons to add and remove them. `keys` are an entry's
/// parameters.
fn entries(
    ui: &mut Ui,
    keys: &'static [Param],
    current: &[Values],
    suggested: &[Values],
) -> Option<Result<Value>> {
    let mut rows = current.to_vec();
    let mut is_changed = false;
    let mut error = None;
    let mut removed = None;
    for (index, entry) in current.iter().enumerate() {
        egui::CollapsingHeader::new(entry_title(keys, entry, index)).id_salt(index).show(ui, |ui| {
            match table(ui, keys.iter(), entry, &StepContext::default()) {
                Some(Edit { param, value: Ok(value) }) => {
                    rows[index].set(param, value);
                    is_changed = true;
                }
                Some(Edit { value: Err(refusal), .. }) => error = Some(refusal),
                None => {}
            }
            if ui.button("Remove entry").clicked() {
                removed = Some(index);
            }
        });
    }
    // An entry is removed after the loop, since the same click may enter what was typed in a later one.
    if let Some(index) = removed {
        rows.remove(index);
        is_changed = true;
    }
    if ui.small_button("Add entry").clicked() {
        rows.push(rows.last().or(suggested.first()).cloned().unwrap_or_default());
        is_changed = true;
    }
    if is_changed { Some(Ok(Value::Rows(rows))) } else { error.map(Err) }
}
