//! A parameter's declaration, and the checked values that it may have.

use std::path::Path;
use std::sync::Arc;

use glam::DVec2;

use super::colour::Colour;
use super::unit::Unit;
use crate::automata::RuleName;
use crate::formula::{PointFormula, Quantity};

/// The greatest number of points in a curve.
pub(super) const MAX_KNOTS: usize = 64;

/// Parameters, each with its new value.
pub type Changes = Vec<(&'static Param, Value)>;

/// One parameter of an op. It serialises with its default and its kind.
#[derive(Clone, Debug)]
pub struct Param {
    /// The parameter's key in a recipe.
    pub name: &'static str,
    /// The values that the parameter accepts.
    pub kind: Kind,
    /// The value that the parameter has when a step leaves it out.
    pub(crate) default: Value,
    /// What the parameter means, for the help and the panel.
    pub help: &'static str,
    /// What the viewer calls the parameter.
    pub(crate) caption: &'static str,
    /// What the parameter measures, if it is a number or a list of them.
    pub(crate) unit: Option<Unit>,
    /// What the viewer shows while the parameter is left out, if no one value says what that means.
    pub(crate) left_out: Option<&'static str>,
}

/// What a parameter accepts.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
#[allow(missing_docs, reason = "a bound's name says it all")]
pub enum Kind {
    /// A whole number.
    Whole { min: i64, max: i64 },
    /// Any number.
    Real { min: f64, max: f64 },
    /// One of these words.
    Choice(&'static [&'static str]),
    /// An automaton's rule.
    Rule,
    /// True or false.
    Flag,
    /// Any text.
    Text,
    /// A path, relative to the recipe.
    File,
    /// A path, or a list of paths, relative to the recipe.
    Files,
    /// A field's name.
    Field,
    /// A field's name, `none`, `slope`, `cells` or a formula for each point.
    Mask,
    /// A formula for each point.
    Formula,
    /// A table that gives values to a part's variables.
    Arguments,
    /// A table of any keys and values, which are passed on to the files that are written.
    Properties,
    /// A place: two fractions of the grid, from its north-west point.
    Place,
    /// A list of from one to `most` places.
    Places { most: usize },
    /// The points of a curve: a list of pairs from 0 to 1.
    Curve,
    /// Red, green and blue.
    Colour,
    /// A list of numbers or of text. One alone needs no brackets.
    Many(&'static Kind),
    /// A list of tables with these keys.
    Rows(&'static [Param]),
}

/// A parameter's value, which has been checked against its [`Kind`].
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// The default of a parameter that can be left out.
    Unset,
    Whole(i64),
    Real(f64),
    /// An index into the parameter's choices.
    Choice(usize),
    Rule(RuleName),
    Flag(bool),
    Text(Arc<str>),
    /// A place, a list of them or a curve.
    Points(Arc<[DVec2]>),
    Colour(Colour),
    /// A list of numbers or of text.
    Many(Vec<Value>),
    /// A list of tables, such as a brush's strokes.
    Rows(Vec<Values>),
    /// A formula for each point.
    Formula(PointFormula),
    /// The values for a part's variables, by name.
    Arguments(Vec<(Arc<str>, Quantity)>),
    /// A table of the user's own keys and values.
    Properties(Arc<serde_json::Map<String, serde_json::Value>>),
}

impl Value {
    pub fn text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    /// The entries of a list. Any other value is its own only entry, and one that is not set has none.
    pub fn entries(&self) -> &[Self] {
        match self {
            Self::Unset => &[],
            Self::Many(entries) => entries,
            alone => std::slice::from_ref(alone),
        }
    }
}

impl Kind {
    /// Whether a value of this kind is a path, or a list of paths.
    pub(crate) fn is_path(self) -> bool {
        matches!(self, Self::File | Self::Files)
    }

    /// Whether a value of this kind may hold a path, even inside a list of tables.
    pub(crate) fn takes_path(self) -> bool {
        self.is_path() || matches!(self, Self::Rows(keys) if keys.iter().any(|key| key.kind.takes_path()))
    }

    /// The values that this kind accepts, as a phrase for a message.
    pub fn allowed(self) -> String {
        match self {
            Self::Whole { min, max } => format!("a whole number from {min} to {max}"),
            Self::Real { min, max } => format!("a number from {min} to {max}"),
            Self::Choice(names) => format!("one of {}", names.join(", ")),
            Self::Rule => "a rule in Golly's notation, or its name".into(),
            Self::Flag => "true or false".into(),
            Self::Text => "text".into(),
            Self::File => "a path".into(),
            Self::Files => "a path, or a list of paths".into(),
            Self::Field => "a field's name".into(),
            Self::Mask => "none, slope, cells, a field's name or a formula".into(),
            Self::Formula => "a formula for each point, as in \"height * (slope < 30)\"".into(),
            Self::Arguments => "a table of values, as in { peak = 900 }".into(),
            Self::Properties => "a table of any names and values, as in { hp = 50 }".into(),
            Self::Place => "a place, as in [0.5, 0.25]".into(),
            Self::Places { most } => format!("1 to {most} places, as in [[0.2, 0.5], [0.8, 0.5]]"),
            Self::Curve => {
                format!("up to {MAX_KNOTS} pairs from 0 to 1, as in [[0, 0], [0.5, 0.2], [1, 1]]")
            }
            Self::Colour => "[r, g, b] from 0 to 255, or all from 0 to 1, or \"#rrggbb\"".into(),
            Self::Many(each) => format!("a list, each {}", each.allowed()),
            Self::Rows(keys) => {
                format!("a list of {{ {} }}", Vec::from_iter(keys.iter().map(|key| key.name)).join(", "))
            }
        }
    }
}

impl Param {
    /// The declaration of one of a recipe's top-level keys, which has no default and no help.
    pub(crate) const fn bare(name: &'static str, kind: Kind) -> Self {
        Self { name, kind, default: Value::Unset, help: "", caption: "", unit: None, left_out: None }
    }
}

/// The values that were given to a step, or to one entry of its lists, in the order in which they were written.
#[derive(Clone, Debug, Default)]
pub struct Values(pub Changes);

/// The order in which values were written does not matter.
impl PartialEq for Values {
    fn eq(&self, other: &Self) -> bool {
        self.0.len() == other.0.len() && self.iter().all(|(param, value)| other.given(param) == Some(value))
    }
}

impl Values {
    pub fn iter(&self) -> impl Iterator<Item = (&'static Param, &Value)> {
        self.0.iter().map(|(param, value)| (*param, value))
    }

    /// Whether two steps were given the same values, apart from those of one parameter.
    pub fn agree_but_for(&self, ignored: &str, other: &Self) -> bool {
        let count = |values: &Self| values.iter().filter(|(param, _)| param.name != ignored).count();
        count(self) == count(other)
            && self.iter().all(|(param, value)| param.name == ignored || other.given(param) == Some(value))
    }

    /// The value that was given for a parameter, if one was.
    pub fn given(&self, param: &Param) -> Option<&Value> {
        self.iter().find(|(other, _)| other.name == param.name).map(|(_, value)| value)
    }

    /// The value that was given for a parameter, or else its default.
    pub fn get<'a>(&'a self, param: &'a Param) -> &'a Value {
        self.given(param).unwrap_or(&param.default)
    }

    /// The files that these values name, including those inside lists.
    pub fn paths(&self) -> Vec<&Path> {
        let paths = self.iter().flat_map(|(param, value)| match value {
            _ if param.kind.is_path() => {
                value.entries().iter().filter_map(Value::text).map(Path::new).collect()
            }
            Value::Rows(rows) => rows.iter().flat_map(Self::paths).collect(),
            _ => Vec::new(),
        });
        paths.collect()
    }

    /// The changes that replace each path by what `moved` makes of it. Where it gives `None`, the path stays.
    pub fn moved_paths(&self, moved: &dyn Fn(&Path) -> Option<String>) -> Changes {
        let moved_row = |row: &Self| {
            let mut new = row.clone();
            for (param, value) in row.moved_paths(moved) {
                new.set(param, value);
            }
            new
        };
        let moved_path = |old: &Value| match old.text().and_then(|text| moved(Path::new(text))) {
            Some(new) => Value::Text(new.into()),
            None => old.clone(),
        };
        let change = |(param, value): (&'static Param, &Value)| {
            let new = match value {
                Value::Text(_) if param.kind.is_path() => moved_path(value),
                Value::Many(paths) if param.kind.is_path() => {
                    Value::Many(paths.iter().map(moved_path).collect())
                }
                Value::Rows(rows) => Value::Rows(rows.iter().map(moved_row).collect()),
                _ => return None,
            };
            (new != *value).then_some((param, new))
        };
        self.iter().filter_map(change).collect()
    }

    /// Sets a parameter's value. [`Value::Unset`] returns it to its default.
    pub fn set(&mut self, param: &'static Param, value: Value) {
        match self.0.iter_mut().find(|(other, _)| other.name == param.name) {
            Some((_, old)) => *old = value,
            None => self.0.push((param, value)),
        }
        self.0.retain(|(_, value)| *value != Value::Unset);
    }
}
