//! A control for each kind of parameter, so that every op has its panel from its declaration alone.

use egui::Ui;

use crate::app::viewer::widgets::{choice, number, row, rule, text};
use crate::base::Result;
use crate::model::automata::Rule;
use crate::params::{Kind, Param, Typed, Value, Values};

/// Longer text, or a pattern of several lines, is shown only by its start.
const LONGEST_TEXT: usize = 2000;

/// One parameter's control, and its new value if the user changed it.
fn control(ui: &mut Ui, param: &Param, value: &Value) -> Option<Result<Value>> {
    let unset = *value == Value::Unset;
    let toggled = |ui: &mut Ui| param.default == Value::Unset && ui.checkbox(&mut !unset, "").changed();
    Some(Ok(match param.kind {
        Kind::Whole { .. } | Kind::Real { .. } if toggled(ui) => match param.kind {
            _ if !unset => Value::Unset,
            Kind::Whole { min, max } => Value::Whole(0.clamp(min, max)),
            _ => Value::Real(0.0),
        },
        Kind::Whole { min, max } => {
            let current = Option::<i64>::from_value(value)? as f64;
            Value::Whole(number(ui, current, [min as f64, max as f64], true)? as i64)
        }
        Kind::Real { min, max } => Value::Real(number(ui, Option::from_value(value)?, [min, max], false)?),
        Kind::Choice(names) => {
            let current = if let Value::Choice(index) = value { Some(*index) } else { None };
            Value::Choice(choice(ui, names, current)?)
        }
        Kind::Rule => {
            let current = if let Value::Rule(rule) = value { *rule } else { Rule::LIFE };
            return Some(rule(ui, current)?.map(Value::Rule));
        }
        Kind::Flag => {
            let mut flag = *value == Value::Flag(true);
            ui.checkbox(&mut flag, "").changed().then_some(Value::Flag(flag))?
        }
        Kind::Text | Kind::File => {
            let current = value.text().unwrap_or_default();
            if current.len() > LONGEST_TEXT || current.contains('\n') {
                ui.weak(format!("{:.22}…", current.lines().next()?));
                return None;
            }
            let typed = text(ui, current, 140.0)?;
            if typed.is_empty() { Value::Unset } else { Value::Text(typed.into()) }
        }
        Kind::Many(_) => {
            let typed = text(ui, &param.display(value).replace(['[', ']'], ""), 140.0)?;
            let words = toml_edit::Array::from_iter(typed.split([',', ' ']).filter(|word| !word.is_empty()));
            if words.is_empty() { Value::Unset } else { return Some(param.read(&toml_edit::value(words))) }
        }
        _ => return None,
    }))
}

/// A list's entries, each folded under a summary, with buttons to add and remove them.
fn entries(ui: &mut Ui, keys: &'static [Param], rows: &[Values], usual: &[Values]) -> Option<Result<Value>> {
    let mut rows = rows.to_vec();
    let mut outcome = None;
    for (index, row) in rows.clone().iter().enumerate() {
        let counts = keys.iter().filter(|key| matches!(key.kind, Kind::Whole { .. })).take(1);
        let names =
            keys.iter().filter(|key| key.default == Value::Unset && !matches!(key.kind, Kind::Many(_)));
        let [count, name] = [Vec::from_iter(counts), names.collect()]
            .map(|keys| Vec::from_iter(keys.into_iter().map(|key| key.display(row.get(key)))).join(" "));
        egui::CollapsingHeader::new(format!("{count} × {name}")).id_salt(index).show(ui, |ui| {
            if let Some((key, value)) = table(ui, keys.iter(), row, &Values::default()) {
                outcome = Some(value.map(|value| rows[index].set(key, value)));
            }
            if ui.button("Remove entry").clicked() {
                rows.remove(index);
                outcome = Some(Ok(()));
            }
        });
    }
    if ui.small_button("Add entry").clicked() {
        rows.push(rows.last().or(usual.first()).cloned().unwrap_or_default());
        outcome = Some(Ok(()));
    }
    outcome.map(|outcome| outcome.map(|()| Value::Rows(rows)))
}

/// Controls for some parameters. A list's first entry is taken from `usual`. Says which one changed, and to what.
pub fn table(
    ui: &mut Ui,
    params: impl Iterator<Item = &'static Param>,
    values: &Values,
    usual: &Values,
) -> Option<(&'static Param, Result<Value>)> {
    let mut change = None;
    for param in params {
        let changed = ui.push_id(param.name, |ui| match param.kind {
            Kind::Rows(keys) => {
                let [rows, usual] = [values, usual].map(|values| match values.get(param) {
                    Value::Rows(rows) => &rows[..],
                    _ => &[],
                });
                let list = egui::CollapsingHeader::new(format!("{} ({})", param.name, rows.len()))
                    .id_salt(param.name);
                list.show(ui, |ui| entries(ui, keys, rows, usual)).body_returned.flatten()
            }
            _ => row(ui, param.name, &format!("{}\n{}", param.help, param.kind.allowed()), |ui| {
                control(ui, param, values.get(param))
            }),
        });
        change = change.or(changed.inner.map(|value| (param, value)));
    }
    change
}
