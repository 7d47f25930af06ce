//! What the viewer calls steps and unsaved work, and a line about what a step does.

use std::path::Path;

use super::document::Document;
use crate::ops::HEIGHT;
use crate::params::{Address, Expression, Kind, Param, Value};
use crate::recipe::Step;

/// The most parameters in a step's summary, which are more than a row has room for.
const MAX_VALUES_SHOWN: usize = 4;
/// The most steps that are named in the name of work that has no other.
const MAX_STEPS_NAMED: usize = 2;
/// The most properties of a thing that the pointer's card lists.
const MAX_PROPERTIES_SHOWN: usize = 12;
/// The most characters of one of those properties.
const MAX_PROPERTY_LENGTH: usize = 80;
/// The words for each op whose name does not say enough.
const OP_TITLES: [(&str, &str); 12] = [
    ("fault", "Faults"),
    ("random", "Random heights"),
    ("import", "Heightmap"),
    ("brush", "Brush strokes"),
    ("erode", "Stream erosion"),
    ("thermal", "Thermal erosion"),
    ("hydraulic", "Hydraulic erosion"),
    ("terrace", "Terraces"),
    ("cells", "Random cells"),
    ("islands", "Grow islands"),
    ("level", "Asteroid level"),
    ("use", "Part"),
];
/// The ops whose steps go by the value of one parameter, if they are given it: the op, the parameter, and the words
/// before its value.
const TITLE_PARAMS: [(&str, &str, &str); 5] = [
    ("material", "name", "Cover with "),
    ("scatter", "name", "Scatter "),
    ("derive", "kind", "Measure "),
    ("use", "name", ""),
    ("use", "file", ""),
];

/// Some words with a capital letter at their start.
pub fn capitalised(words: &str) -> String {
    let mut characters = words.chars();
    characters.next().into_iter().flat_map(char::to_uppercase).chain(characters).collect()
}

/// The parameter that a step goes by, and the words that it gives.
fn titled_by(step: &Step) -> Option<(&'static str, String)> {
    TITLE_PARAMS.iter().filter(|(op, ..)| *op == step.op()).find_map(|(_, name, lead)| {
        let (param, value) = step.values.iter().find(|(param, _)| param.name == *name)?;
        let words = match value.text() {
            Some(path) if param.kind.is_path() => Path::new(path).file_stem()?.to_string_lossy().into(),
            _ => param.display(value),
        };
        Some((*name, format!("{lead}{words}")))
    })
}

/// What a step is, in a few words that ignore its label.
pub fn op_title(step: &Step) -> String {
    let listed = OP_TITLES.iter().find(|(op, _)| *op == step.op()).map_or(step.op(), |(_, title)| title);
    capitalised(&titled_by(step).map_or_else(|| listed.into(), |(_, words)| words))
}

/// A step's label, or else a few words for what it is.
pub fn title(step: &Step) -> String {
    step.label().map_or_else(|| op_title(step), String::from)
}

/// One line about what a step does: its field, its mask and the first values that it was given, or else its op's help.
pub fn summary(step: &Step) -> String {
    let mut clauses = Vec::from_iter(step.label().map(|_| op_title(step)));
    if let Ok(Some(part)) = step.part() {
        clauses.push(counted(part.steps.len(), "step"));
    }
    if &*step.field != HEIGHT {
        clauses.push(format!("on {}", &*step.field));
    }
    clauses.extend(mask_clause(step));
    let in_title = titled_by(step).map(|(name, _)| name);
    let own = step.declaration.params.iter();
    let values = own
        .filter(|param| Some(param.name) != in_title && !["field", "own_seed"].contains(&param.name))
        .filter_map(|param| brief_value(step, param));
    clauses.extend(values.take(MAX_VALUES_SHOWN));
    if clauses.is_empty() {
        return first_sentence(step.declaration.help);
    }
    clauses.join(" · ")
}

/// The first sentence of some help, as plain text with no full stop.
pub fn first_sentence(help: &str) -> String {
    help.split(". ").next().unwrap_or_default().trim_end_matches('.').replace('`', "")
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Where a step's mask lets it work, if it has one.
fn mask_clause(step: &Step) -> Option<String> {
    let mask = Some(&step.mask).filter(|mask| mask.is_given())?;
    let name = mask.name();
    let bound = |key, value: Option<f64>| formula_of(step, key).or(value.map(|value| value.to_string()));
    let condition = match (bound("mask_low", mask.mask_low), bound("mask_high", mask.mask_high)) {
        (Some(low), Some(high)) => format!("{low} < {name} < {high}"),
        (Some(low), None) => format!("{name} > {low}"),
        (None, Some(high)) => format!("{name} < {high}"),
        (None, None) if mask.formula().is_some() => name.into(),
        (None, None) => {
            return Some(format!("{} {name}", if mask.mask_invert { "outside" } else { "within" }));
        }
    };
    Some(format!("{} {condition}", if mask.mask_invert { "except where" } else { "where" }))
}

/// The text of the formula that gives a parameter, or the only place in its list.
fn formula_of(step: &Step, parameter: &'static str) -> Option<String> {
    let whole = Address::of(parameter);
    match step.expression_at(&whole).or_else(|| step.expression_at(&whole.clone().entry(0)))? {
        Expression::Formula(formula) | Expression::InBraces(formula) | Expression::InTable(formula) => {
            Some(formula.text().into())
        }
        _ => None,
    }
}

/// A parameter that a step was given, with its formula, its value or its length, or `None` if it is too long to show.
fn brief_value(step: &Step, param: &Param) -> Option<String> {
    use Kind::{Choice, Field, File, Files, Flag, Formula, Place, Places, Real, Rule, Whole};
    let value = step.values.given(param)?;
    let name = param.caption.to_lowercase();
    let shown = || formula_of(step, param.name).unwrap_or_else(|| param.display(value));
    match (value, param.kind) {
        (Value::Rows(rows), _) => Some(format!("{name}: {}", rows.len())),
        (Value::Many(paths), Files) => Some(counted(paths.len(), "file")),
        (Value::Points(places), Places { .. }) if places.len() > 1 => Some(counted(places.len(), "place")),
        (Value::Arguments(all), _) if !all.is_empty() => {
            Some(Vec::from_iter(all.iter().map(|(name, _)| &**name)).join(", "))
        }
        (_, Places { .. }) => Some(format!("at {}", formula_of(step, param.name)?)),
        (_, Place) => Some(format!("{name} {}", formula_of(step, param.name)?)),
        (_, Choice(_) | Rule | Formula | File | Files) => Some(shown()),
        (_, Whole { .. } | Real { .. } | Flag | Field) => Some(format!("{name} {}", shown())),
        _ => None,
    }
}

/// A name by which the user will know some work again: that of its file, of the example that it began as, or of the
/// first file that it reads. Failing those, it is its first steps.
pub fn work_name(document: &Document) -> String {
    let recipe = document.recipe();
    let file_name = |path: &Path| Some(path.file_name()?.to_string_lossy().into_owned());
    let of_first_step = || {
        let first = recipe.steps().first().filter(|step| step.edited_level().is_none())?;
        file_name(first.values.paths().first()?)
    };
    let of_example = || recipe.example_name().map(String::from);
    if let Some(name) = document.path().and_then(file_name).or_else(of_example).or_else(of_first_step) {
        return name;
    }
    let first = Vec::from_iter(recipe.steps().iter().take(MAX_STEPS_NAMED).map(title)).join(", ");
    match recipe.steps().len() {
        0 => "An empty recipe".into(),
        count if count > MAX_STEPS_NAMED => format!("{first} and {} more", count - MAX_STEPS_NAMED),
        _ => first,
    }
}

/// A thing's properties for the pointer's card, each on a new line, as in `hp = 50`.
pub fn property_lines(properties: &serde_json::Map<String, serde_json::Value>) -> String {
    let mut lines = String::new();
    for (name, value) in properties.iter().take(MAX_PROPERTIES_SHOWN) {
        lines += &format!("\n{:.MAX_PROPERTY_LENGTH$}", format!("{name} = {value}"));
    }
    if properties.len() > MAX_PROPERTIES_SHOWN {
        lines += "\nand more";
    }
    lines
}
