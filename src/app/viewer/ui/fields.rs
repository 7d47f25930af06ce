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
    match param.kind {
        Kind::Whole { .. } | Kind::Real { .. }
            if param.default == Value::Unset && ui.checkbox(&mut !unset, "").changed() =>
        {
            Some(Ok(match param.kind {
                _ if !unset => Value::Unset,
                Kind::Whole { min, max } => Value::Whole(0.clamp(min, max)),
                _ => Value::Real(0.0),
            }))
        }
        Kind::Whole { min, max } => {
            number(ui, Option::<i64>::from_value(value)? as f64, [min as f64, max as f64], true)
                .map(|n| Ok(Value::Whole(n as i64)))
        }
        Kind::Real { min, max } => {
            number(ui, Option::from_value(value)?, [min, max], false).map(|n| Ok(Value::Real(n)))
        }
        Kind::Choice(names) => {
            choice(ui, names, if let Value::Choice(index) = value { Some(*index) } else { None })
                .map(|index| Ok(Value::Choice(index)))
        }
        Kind::Rule => rule(ui, if let Value::Rule(rule) = value { *rule } else { Rule::LIFE })
            .map(|rule| rule.map(Value::Rule)),
        Kind::Flag => {
            let mut flag = *value == Value::Flag(true);
            ui.checkbox(&mut flag, "").changed().then_some(Ok(Value::Flag(flag)))
        }
        Kind::Text | Kind::File
            if value.text().is_some_and(|text| text.len() > LONGEST_TEXT || text.contains('\n')) =>
        {
            ui.weak(format!("{:.22}…", value.text()?.lines().next()?));
            None
        }
        Kind::Text | Kind::File => {
            let typed = text(ui, value.text().unwrap_or_default(), 140.0)?;
            Some(Ok(if typed.is_empty() { Value::Unset } else { Value::Text(typed.into()) }))
        }
        Kind::Many(_) => {
            let shown = param.display(value).replace(['[', ']'], "");
            let words = toml_edit::Array::from_iter(
                text(ui, &shown, 140.0)?.split([',', ' ']).filter(|word| !word.is_empty()),
            );
            Some(if words.is_empty() { Ok(Value::Unset) } else { param.read(&toml_edit::value(words)) })
        }
        Kind::Rows(_) => None,
    }
}

/// A list's entries, each folded under a summary, with buttons to add and remove them.
fn entries(
    ui: &mut Ui,
    keys: &'static [Param],
    rows: &[Values],
    fresh: Option<&Values>,
) -> Option<Result<Value>> {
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
        rows.push(rows.last().or(fresh).cloned().unwrap_or_default());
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
                list.show(ui, |ui| entries(ui, keys, rows, usual.first())).body_returned.flatten()
            }
            _ => row(ui, param.name, &format!("{}\n{}", param.help, param.kind.allowed()), |ui| {
                control(ui, param, values.get(param))
            }),
        });
        change = change.or(changed.inner.map(|value| (param, value)));
    }
    change
}
