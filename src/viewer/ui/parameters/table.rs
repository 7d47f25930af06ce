//! The rows for a table of parameters, which is a step's own or one entry of its lists.

use egui::{CollapsingHeader, Ui};
use glam::DVec2;

use super::edit::Change;
use super::form::{Form, Heading, Request};
use super::slot::Slot;
use super::{flow, properties, text};
use crate::base::Result;
use crate::formula::Quantity;
use crate::ops::HEIGHT;
use crate::params::{Address, Expression, Kind, Param, Unit, Value, Values};
use crate::viewer::ui::controls::Sort;
use crate::viewer::widgets::number::{Scale, without_noise};

/// A list of more places than this starts folded.
const MAX_UNFOLDED_PLACES: usize = 8;
/// How far a new place is put from the last one along each axis, as a fraction of the map.
const NEW_PLACE_OFFSET: f64 = 0.05;

/// One parameter, of a step or of an entry in one of its lists.
pub struct Parameter<'a> {
    pub param: &'static Param,
    address: Address,
    /// The value that is shown, which may be a default.
    value: &'a Value,
    is_given: bool,
    /// What the parameter means while it is left out, if no one value says that.
    pub left_out: Option<&'static str>,
    /// What the parameter belongs to, for the name of its knob.
    pub subject: String,
}

/// Shows some of the step's own parameters.
pub fn show(ui: &mut Ui, form: &mut Form, params: &[&'static Param]) {
    for param in params {
        Parameter::of_step(form, param).show(ui, form);
    }
}

/// What a step is about: its label, the name that it gives to what it makes, its field, or else its op.
pub fn subject_of(form: &Form) -> String {
    let step = form.step;
    let naming = step.declaration.params.iter().find(|param| param.name == "name");
    let name = naming.map(|param| param.display(step.values.get(param))).filter(|name| !name.is_empty());
    let field = Some(&*step.field).filter(|field| *field != HEIGHT);
    step.label().or(name.as_deref()).or(field).unwrap_or(step.op()).into()
}

impl<'a> Parameter<'a> {
    /// One of the step's own parameters.
    pub fn of_step(form: &Form<'a>, param: &'static Param) -> Self {
        Self {
            param,
            address: Address::of(param.name),
            value: form.editor.value(form.step, param),
            is_given: form.step.values.given(param).is_some(),
            left_out: param.left_out,
            subject: subject_of(form),
        }
    }

    pub fn heading(&self) -> Heading<'static> {
        let Param { name, caption, help, .. } = *self.param;
        let mut heading = Heading {
            address: self.address.clone(),
            caption: caption.into(),
            help,
            key: name,
            commands: Vec::new(),
        };
        if self.is_given {
            heading.offer_default();
        }
        heading
    }

    pub fn show(&self, ui: &mut Ui, form: &mut Form) {
        let mut heading = self.heading();
        match (self.param.kind, self.value) {
            (Kind::Rows(keys), _) => self.show_entries(ui, form, keys),
            // The part's knobs are shown in their place.
            (Kind::Arguments, _) => {}
            (Kind::Properties, value) => properties::show(ui, form, &heading, value),
            (Kind::Text, _) if self.param.name == "flow" => flow::show(ui, form, &heading),
            (Kind::Formula, value) => {
                let mut row = form.row(ui, &heading);
                row.control.weak("at each point");
                form.show_plain_menu(&mut row, &heading);
                let current = if let Value::Formula(formula) = value { formula.text() } else { "" };
                form.show_formula(ui, &heading, Some(current), true, read_point_formula);
            }
            (Kind::Places { .. } | Kind::Curve, Value::Points(points)) => self.show_points(ui, form, points),
            (Kind::Many(each), value) if each.takes_variable() => {
                if let Some(last) = value.entries().last() {
                    let more = Change::Append(Value::Many(vec![last.clone()]));
                    heading.commands.push(("Add an entry", Request::Change(self.address.clone(), more)));
                }
                text::show(ui, form, &heading, self.param, value, self.is_given);
                for (index, entry) in value.entries().iter().enumerate() {
                    self.slot(form, self.entry_heading(index, value.entries().len()), *each, entry)
                        .show(ui, form);
                }
            }
            (kind, value) if kind.takes_variable() => {
                self.slot(form, heading, kind, value).show(ui, form);
            }
            (_, value) => text::show(ui, form, &heading, self.param, value, self.is_given),
        }
    }

    /// The slot for a value of some kind, which is the parameter's whole value or an entry of it.
    fn slot(&self, form: &Form, heading: Heading<'static>, kind: Kind, value: &Value) -> Slot<'static> {
        let unit = self.param.unit.unwrap_or(Unit::Number);
        let number = |min: f64, max: f64, step: Option<f64>| {
            let scale = Scale {
                min,
                max,
                step,
                unit: form.symbol(unit).into(),
                is_percentage: unit == Unit::Fraction,
            };
            (Sort::Number(scale), 0f64.clamp(min, max).into())
        };
        let (sort, start): (Sort, Quantity) = match kind {
            Kind::Whole { min, max } => number(min as f64, max as f64, Some(1.0)),
            Kind::Real { min, max } => number(min, max, None),
            Kind::Choice(names) => (
                Sort::Choice(names.iter().map(|name| name.to_string()).collect()),
                Quantity::Word(names[0].into()),
            ),
            Kind::Rule => (Sort::Rule, Quantity::Word(String::new())),
            Kind::Colour => (Sort::Colour, Quantity::Colour([0.0; 3])),
            Kind::Place => (Sort::Place, [0.5; 2].into()),
            Kind::Places { .. } => (Sort::Places, Quantity::Places(Vec::new())),
            Kind::Curve => (Sort::Curve, Quantity::Places(Vec::new())),
            _ => (Sort::Flag, 0.into()),
        };
        let value = quantity(kind, value).unwrap_or(start);
        // A site is named after its step alone, as a place on a map would be.
        let is_site =
            matches!(&value, Quantity::Place(_)) || matches!(&value, Quantity::Places(all) if all.len() == 1);
        let has_one_place =
            form.step.declaration.params.iter().filter(|param| is_place(param.kind)).count() == 1;
        let what = match (is_site && has_one_place, form.step.label()) {
            (true, Some(_)) => "",
            (true, None) => "site",
            (false, _) => self.param.caption,
        };
        Slot {
            heading,
            sort,
            value,
            words: self.left_out.filter(|_| !self.is_given),
            is_given: self.is_given,
            needs_braces: kind.needs_braces(),
            phrases: vec![self.subject.clone(), what.into()],
        }
    }

    /// The heading of one of `count` entries of the parameter's list.
    fn entry_heading(&self, index: usize, count: usize) -> Heading<'static> {
        let removal =
            ("Remove this entry", Request::Change(self.address.clone(), Change::RemoveEntry(index)));
        Heading {
            address: self.address.clone().entry(index),
            caption: format!("{} {}", self.param.caption, index + 1),
            commands: Vec::from_iter((count > 1).then_some(removal)),
            ..self.heading()
        }
    }

    /// The change that adds a point to the parameter's list of places or to its curve, if there is room for one.
    fn adding_point(&self, points: &[DVec2]) -> Option<Change> {
        if let Kind::Places { most } = self.param.kind {
            let last = *points.last().filter(|_| points.len() < most)?;
            let towards_middle = NEW_PLACE_OFFSET * (DVec2::splat(0.5) - last).signum();
            return Some(Change::Append(Value::Points([(last + towards_middle).map(without_noise)].into())));
        }
        // A curve's points are in order of x, so the new one halves its widest gap.
        let gap = |index: &usize| points[*index].x - points[index - 1].x;
        let index = (1..points.len()).max_by(|a, b| gap(a).total_cmp(&gap(b)))?;
        let middle = points[index - 1].midpoint(points[index]).map(without_noise);
        Some(Change::Set(Value::Points([&points[..index], &[middle], &points[index..]].concat().into())))
    }

    /// Shows a row for a list of places or a curve, and one for each point unless a formula gives them all.
    fn show_points(&self, ui: &mut Ui, form: &mut Form, points: &[DVec2]) {
        let mut heading = self.heading();
        if let Some(change) = self.adding_point(points) {
            heading.commands.push(("Add a point", Request::Change(self.address.clone(), change)));
        }
        if self.slot(form, heading, self.param.kind, self.value).show(ui, form) {
            return;
        }
        let id = form.id_of(&self.address);
        let mut rows = |ui: &mut Ui| {
            for (index, point) in points.iter().enumerate() {
                let caption = format!("Point {}", index + 1);
                let heading = Heading { caption, ..self.entry_heading(index, points.len()) };
                self.slot(form, heading, Kind::Place, &Value::Points([*point].into())).show(ui, form);
            }
        };
        if is_place(self.param.kind) && points.len() <= MAX_UNFOLDED_PLACES {
            rows(ui);
        } else {
            CollapsingHeader::new("Each point").id_salt(id).show_unindented(ui, rows);
        }
    }

    /// Shows a list of tables with these keys, each in a fold of its own, with buttons to add and remove them.
    fn show_entries(&self, ui: &mut Ui, form: &mut Form, keys: &'static [Param]) {
        let entries = rows_of(self.value);
        let fold = CollapsingHeader::new(format!("{} ({})", self.param.caption, entries.len()));
        let shown = fold.id_salt(form.id_of(&self.address)).show_unindented(ui, |ui| {
            for (index, entry) in entries.iter().enumerate() {
                let fold = CollapsingHeader::new(entry_title(keys, entry, index)).id_salt(index);
                fold.show(ui, |ui| self.show_entry(ui, form, keys, index));
            }
            if ui.button("Add entry").clicked() {
                let example = rows_of(form.editor.examples.get(self.param)).first();
                let mut new = entries.last().or(example).cloned().unwrap_or_default();
                // The new entry starts as a copy, but two things cannot stand in one place.
                new.0.retain(|(key, _)| key.name != "at");
                form.ask(self.address.clone(), Change::Append(Value::Rows(vec![new])));
            }
        });
        shown.header_response.on_hover_ui(|ui| self.heading().show_help(ui));
    }

    /// Shows the entry with this index in the parameter's list of tables.
    fn show_entry(&self, ui: &mut Ui, form: &mut Form, keys: &'static [Param], index: usize) {
        let entry = &rows_of(self.value)[index];
        let names = entry_names(keys, entry);
        for key in keys {
            let parameter = Parameter {
                param: key,
                address: self.address.clone().entry(index).key(key.name),
                value: entry.get(key),
                is_given: entry.given(key).is_some(),
                left_out: key.left_out,
                subject: if names.is_empty() { self.param.caption.into() } else { names.clone() },
            };
            parameter.show(ui, form);
        }
        if ui.button("Remove entry").clicked() {
            form.ask(self.address.clone(), Change::RemoveEntry(index));
        }
    }
}

/// Parses what was typed as a formula for each point.
pub fn read_point_formula(text: &str) -> Result<Expression> {
    Ok(Expression::Formula(text.parse()?))
}

fn is_place(kind: Kind) -> bool {
    matches!(kind, Kind::Place | Kind::Places { .. })
}

/// A checked value of some kind as a variable would hold it, unless it is not set.
fn quantity(kind: Kind, value: &Value) -> Option<Quantity> {
    Some(match (value, kind) {
        (Value::Whole(whole), _) => (*whole as f64).into(),
        (Value::Real(real), _) => (*real).into(),
        (Value::Flag(flag), _) => f64::from(*flag).into(),
        (Value::Choice(index), Kind::Choice(names)) => Quantity::Word(names[*index].into()),
        (Value::Rule(rule), _) => Quantity::Word(rule.to_string()),
        (Value::Colour(colour), _) => (*colour).into(),
        (Value::Points(places), Kind::Place) => places[0].to_array().into(),
        (Value::Points(places), _) => Quantity::Places(places.iter().map(DVec2::to_array).collect()),
        _ => return None,
    })
}

/// The entries of a list, which are none if it is left out.
fn rows_of(value: &Value) -> &[Values] {
    match value {
        Value::Rows(rows) => rows,
        _ => &[],
    }
}

/// The words that say what an entry is, such as `large purple`.
fn entry_names(keys: &'static [Param], entry: &Values) -> String {
    let naming = keys
        .iter()
        .filter(|key| key.default == Value::Unset && matches!(key.kind, Kind::Text | Kind::Choice(_)));
    let names = naming.map(|key| key.display(entry.get(key)));
    Vec::from_iter(names.filter(|name| !name.is_empty() && !name.contains('\n'))).join(" ")
}

/// The heading of a list's entry. One with a count reads like `3 × large`, and any other has its number and its
/// first value.
fn entry_title(keys: &'static [Param], entry: &Values, index: usize) -> String {
    match keys.iter().find(|key| matches!(key.kind, Kind::Whole { .. })) {
        Some(count) => format!("{} × {}", count.display(entry.get(count)), entry_names(keys, entry)),
        None => format!("{}  {}", index + 1, keys[0].display(entry.get(&keys[0]))),
    }
}
