//! A control for each kind of parameter, so that every op has its panel from its declaration alone.

use egui::{ComboBox, DragValue, Slider, Ui};

use crate::Result;
use crate::recipe::{Kind, Param, Rule, Value, Values};

/// Longer text, or a pattern of several lines, is shown only by its start.
const LONGEST_TEXT: usize = 2000;

/// A text field that gives what was typed, once it is left or Enter is pressed.
pub fn text(ui: &mut Ui, current: &str, width: f32) -> Option<String> {
    let id = ui.next_auto_id();
    let mut typed = ui.data_mut(|data| data.remove_temp::<String>(id)).unwrap_or_else(|| current.into());
    let response = ui.add(egui::TextEdit::singleline(&mut typed).desired_width(width));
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
        let field = DragValue::new(&mut changed)
            .range(min..=max)
            .clamp_existing_to_range(false)
            .update_while_editing(false);
        ui.add(
            field.speed((0.01 * value.abs()).max(if whole { 0.2 } else { 0.01 })).max_decimals(if whole {
                0
            } else {
                5
            }),
        );
    }
    Some(if whole { changed.round() } else { changed }).filter(|changed| *changed != value)
}

pub fn choice(ui: &mut Ui, names: &[&str], current: Option<usize>) -> Option<usize> {
    let list = ComboBox::from_id_salt(ui.next_auto_id())
        .width(64.0)
        .selected_text(current.map_or("", |index| names[index]));
    let rows = |ui: &mut Ui| {
        (0..names.len())
            .filter(|index| ui.selectable_label(current == Some(*index), names[*index]).clicked())
            .last()
    };
    list.show_ui(ui, rows).inner.flatten()
}

pub fn rule(ui: &mut Ui, current: Rule) -> Option<Result<Rule>> {
    let typed = text(ui, &current.to_string(), 76.0);
    let names = Rule::NAMED.map(|(name, _)| name);
    let named = choice(ui, &names, names.iter().position(|name| name.parse().ok() == Some(current)));
    typed.as_deref().or(named.map(|index| names[index])).map(str::parse)
}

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
            number(ui, value.number()?, [min as f64, max as f64], true).map(|n| Ok(Value::Whole(n as i64)))
        }
        Kind::Real { min, max } => number(ui, value.number()?, [min, max], false).map(|n| Ok(Value::Real(n))),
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
            let shown = if unset {
                String::new()
            } else {
                param.kind.to_toml(value).to_string().replace(['[', ']', '"'], "")
            };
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
    let (mut rows, mut outcome) = (rows.to_vec(), None);
    for (index, row) in rows.clone().iter().enumerate() {
        let words = keys
            .iter()
            .take(3)
            .filter(|key| key.default == Value::Unset && !matches!(key.kind, Kind::Many(_)));
        let words = Vec::from_iter(words.map(|key| row.text(key.name).unwrap_or(row.choice(key.name))));
        egui::CollapsingHeader::new(format!("{} × {}", row.whole("count"), words.join(" ")))
            .id_salt(index)
            .show(ui, |ui| {
                if let Some((name, value)) = table(ui, keys.iter(), row, &|_| None) {
                    outcome = Some(value.map(|value| rows[index].set(name, value)));
                }
                if ui.button("Remove entry").clicked() {
                    rows.remove(index);
                    outcome = Some(Ok(()));
                }
            });
    }
    if ui.small_button("Add entry").clicked() {
        rows.push(rows.last().or(fresh).cloned().unwrap_or_else(|| Values::none(keys, &[])));
        outcome = Some(Ok(()));
    }
    outcome.map(|outcome| outcome.map(|()| Value::Rows(rows)))
}

/// Controls for some parameters. `sample` gives a list's first entry. Says which one changed, and to what.
pub fn table<'a>(
    ui: &mut Ui,
    params: impl Iterator<Item = &'static Param>,
    values: &Values,
    sample: &dyn Fn(&str) -> Option<&'a Values>,
) -> Option<(&'static str, Result<Value>)> {
    let mut change = None;
    for param in params {
        let changed = ui.push_id(param.name, |ui| match param.kind {
            Kind::Rows(keys) => {
                let rows = values.rows(param.name).unwrap_or_default();
                let list = egui::CollapsingHeader::new(format!("{} ({})", param.name, rows.len()))
                    .id_salt(param.name);
                list.show(ui, |ui| entries(ui, keys, rows, sample(param.name))).body_returned.flatten()
            }
            _ => row(ui, param.name, &format!("{}\n{}", param.help, param.kind.allowed()), |ui| {
                control(ui, param, values.value(param.name))
            }),
        });
        change = change.or(changed.inner.map(|value| (param.name, value)));
    }
    change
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
