//! A control for each kind of parameter, so that every op has its panel from its declaration alone.

use std::cell::Cell;
use std::path::PathBuf;

use egui::{DragValue, Ui};
use glam::DVec2;

use crate::base::Result;
use crate::params::names::MASK_WORDS;
use crate::params::{Colour, Kind, PLACES, Param, Paths, Typed, Value, Values};
use crate::viewer::widgets::{choice, field, number, row, rule, text};

/// Longer text is shown only by its start.
const LONGEST_TEXT: usize = 2000;

/// What a step's controls draw on.
#[derive(Default)]
pub struct Known {
    /// What a parameter that was left out starts from, and a list's first entry.
    pub usual: Values,
    /// The fields that it can read.
    pub fields: Vec<String>,
    /// Set if the user asks to paint its mask.
    pub paints_mask: Cell<bool>,
}

fn place(ui: &mut Ui, place: DVec2) -> Option<DVec2> {
    let mut parts = place.to_array();
    for part in &mut parts {
        ui.add(DragValue::new(part).range(PLACES).speed(0.002).min_decimals(3).update_while_editing(false));
    }
    Some(parts.into()).filter(|moved| *moved != place)
}

/// A box for each path, which is removed by emptying its box, and an empty box for one more. Gives the new list if the
/// user changed it.
fn paths(ui: &mut Ui, Paths(mut paths): Paths) -> Option<Paths> {
    let mut is_changed = false;
    paths.push(PathBuf::new());
    ui.vertical(|ui| {
        for path in &mut paths {
            ui.horizontal(|ui| {
                if let Some(typed) = text(ui, &path.to_string_lossy(), 140.0) {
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

/// One parameter's control, and its new value if the user changed it.
fn control(ui: &mut Ui, param: &Param, value: &Value, known: &Known) -> Option<Result<Value>> {
    let unset = *value == Value::Unset;
    let toggled = |ui: &mut Ui| param.default == Value::Unset && ui.checkbox(&mut !unset, "").changed();
    Some(Ok(match param.kind {
        Kind::Whole { .. } | Kind::Real { .. } if toggled(ui) => match param.kind {
            _ if !unset => Value::Unset,
            Kind::Whole { min, max } => Value::Whole(0.clamp(min, max)),
            _ => known.usual.given(param).cloned().unwrap_or(Value::Real(0.0)),
        },
        Kind::Whole { min, max } => {
            let current = Option::<i64>::from_value(value)? as f64;
            Value::Whole(number(ui, current, [min as f64, max as f64], true)? as i64)
        }
        Kind::Real { min, max } => {
            // What it comes to when left out can be dragged, which gives it.
            let current = Option::from_value(if unset { known.usual.given(param)? } else { value })?;
            ui.multiply_opacity(if unset { 0.6 } else { 1.0 });
            Value::Real(number(ui, current, [min, max], false)?)
        }
        Kind::Choice(names) => {
            let current = if let Value::Choice(index) = value { Some(*index) } else { None };
            Value::Choice(choice(ui, names, current)?)
        }
        Kind::Rule => return Some(rule(ui, &param.display(value), true)?.map(Value::Rule)),
        Kind::Flag => {
            let mut flag = *value == Value::Flag(true);
            ui.add(egui::Checkbox::without_text(&mut flag).indeterminate(unset))
                .changed()
                .then_some(Value::Flag(flag))?
        }
        Kind::Text | Kind::File => {
            let current = value.text().unwrap_or_default();
            if current.len() > LONGEST_TEXT {
                ui.weak(format!("{:.22}…", current.lines().next()?));
                return None;
            }
            let typed = text(ui, current, if current.contains('\n') { 160.0 } else { 140.0 })?;
            if typed.is_empty() { Value::Unset } else { Value::Text(typed.into()) }
        }
        Kind::Files => paths(ui, Paths::from_value(value))?.to_value(),
        Kind::Many(_) => {
            let typed = text(ui, &param.display(value).replace(['[', ']'], ""), 140.0)?;
            let words = toml_edit::Array::from_iter(typed.split([',', ' ']).filter(|word| !word.is_empty()));
            if words.is_empty() { Value::Unset } else { return Some(param.read(&toml_edit::value(words))) }
        }
        Kind::Field if param.name == "field" => {
            return Some(field(ui, &known.fields, value.text()?)?.map(|name| Value::Text(name.into())));
        }
        Kind::Field | Kind::Mask => {
            let words = match param.kind {
                Kind::Mask => &MASK_WORDS[..],
                _ => &MASK_WORDS[..usize::from(param.default == Value::Unset)],
            };
            let names = Vec::from_iter(words.iter().copied().chain(known.fields.iter().map(String::as_str)));
            let chosen =
                choice(ui, &names, names.iter().position(|name| Some(*name) == value.text()).or(Some(0)));
            if matches!(param.kind, Kind::Mask) {
                let help = "Paints this step's mask on the ground, making one if it has none";
                known.paints_mask.set(ui.button("Paint").on_hover_text(help).clicked());
            }
            match (chosen?, param.kind) {
                (0, Kind::Field) if !words.is_empty() => Value::Unset,
                (index, _) => Value::Text(names[index].into()),
            }
        }
        Kind::Place | Kind::Places { .. } => {
            let Value::Points(places) = value else { return None };
            if let [alone] = places[..] {
                return Some(Ok(Value::Points([place(ui, alone)?].into())));
            }
            let mut places = places.to_vec();
            let mut list = |ui: &mut Ui| {
                let moved = places
                    .iter_mut()
                    .filter_map(|at| ui.horizontal(|ui| place(ui, *at)).inner.map(|to| *at = to));
                moved.count() > 0
            };
            let header = egui::CollapsingHeader::new("on the ground").id_salt("places");
            ui.vertical(|ui| header.show(ui, &mut list))
                .inner
                .body_returned?
                .then(|| Value::Points(places.into()))?
        }
        Kind::Curve => {
            let Value::Points(knots) = value else { return None };
            Value::Points(super::curve::edit(ui, knots)?.into())
        }
        Kind::Colour => {
            let Colour(mut rgb) = Colour::from_value(if unset { known.usual.given(param)? } else { value });
            ui.color_edit_button_srgb(&mut rgb).changed().then_some(Value::Colour(Colour(rgb)))?
        }
        Kind::Rows(_) => return None,
    }))
}

/// A list's entries, each folded under a summary, with buttons to add and remove them.
fn entries(ui: &mut Ui, keys: &'static [Param], rows: &[Values], usual: &[Values]) -> Option<Result<Value>> {
    let mut rows = rows.to_vec();
    let (mut outcome, mut removed) = (None, None);
    for (index, row) in rows.clone().iter().enumerate() {
        let counts = keys.iter().filter(|key| matches!(key.kind, Kind::Whole { .. })).take(1);
        let is_word = |key: &&Param| {
            !matches!(key.kind, Kind::Many(_) | Kind::Flag) && !key.display(row.get(key)).contains('\n')
        };
        let names = keys.iter().filter(|key| key.default == Value::Unset).filter(is_word);
        let [count, name] = [Vec::from_iter(counts), names.collect()]
            .map(|keys| Vec::from_iter(keys.into_iter().map(|key| key.display(row.get(key)))).join(" "));
        let title = if count.is_empty() {
            format!("{}  {}", index + 1, keys[0].display(row.get(&keys[0])))
        } else {
            format!("{count} × {name}")
        };
        egui::CollapsingHeader::new(title).id_salt(index).show(ui, |ui| {
            if let Some((key, value)) = table(ui, keys.iter(), row, &Known::default()) {
                outcome = Some(value.map(|value| rows[index].set(key, value)));
            }
            if ui.button("Remove entry").clicked() {
                removed = Some(index);
            }
        });
    }
    // Afterwards, since the same click may enter what was typed in a later entry.
    if let Some(index) = removed {
        rows.remove(index);
        outcome = Some(Ok(()));
    }
    if ui.small_button("Add entry").clicked() {
        rows.push(rows.last().or(usual.first()).cloned().unwrap_or_default());
        outcome = Some(Ok(()));
    }
    outcome.map(|outcome| outcome.map(|()| Value::Rows(rows)))
}

/// Controls for some parameters. Says which one changed, and to what.
pub fn table(
    ui: &mut Ui,
    params: impl Iterator<Item = &'static Param>,
    values: &Values,
    known: &Known,
) -> Option<(&'static Param, Result<Value>)> {
    let mut change = None;
    for param in params {
        let changed = ui.push_id(param.name, |ui| match param.kind {
            Kind::Rows(keys) => {
                let [rows, usual] = [values, &known.usual].map(|values| match values.get(param) {
                    Value::Rows(rows) => &rows[..],
                    _ => &[],
                });
                let list = egui::CollapsingHeader::new(format!("{} ({})", param.name, rows.len()))
                    .id_salt(param.name);
                list.show(ui, |ui| entries(ui, keys, rows, usual)).body_returned.flatten()
            }
            _ => row(ui, param.name, &format!("{}\n{}", param.help, param.kind.allowed()), |ui| {
                control(ui, param, values.get(param), known)
            }),
        });
        change = change.or(changed.inner.map(|value| (param, value)));
    }
    change
}
