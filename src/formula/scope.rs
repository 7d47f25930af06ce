//! What the names in a formula stand for.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::quantity::Quantity;

/// The name by which every formula knows the length of the grid's longer side.
pub const EXTENT: &str = "extent";
/// The name by which every formula knows the recipe's sea level, which is 0 if it has no sea.
pub const SEA_LEVEL: &str = "sea_level";
/// The name by which every formula knows whether the recipe has a sea: 1 if it has, and otherwise 0.
const HAS_SEA: &str = "has_sea";
/// The name of a point's place from west to east, from 0 to 1.
pub(super) const U: &str = "u";
/// The name of a point's place from north to south, from 0 to 1.
pub(super) const V: &str = "v";

/// The variables that a step's formulas can read, with their values.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Scope {
    /// [`EXTENT`], [`SEA_LEVEL`] and [`HAS_SEA`]. A variable of the same name comes first.
    settings: BTreeMap<&'static str, Quantity>,
    variables: BTreeMap<Arc<str>, Quantity>,
    /// Those of the earlier steps' fields whose names could be taken for something else.
    ambiguous_fields: BTreeSet<Arc<str>>,
}

impl Scope {
    /// A scope with no variables, on a grid with this extent, and with this sea level if it has a sea.
    pub fn new(extent: f64, sea_level: impl Into<Option<f64>>) -> Self {
        let sea_level = sea_level.into();
        let settings =
            [(EXTENT, extent), (SEA_LEVEL, sea_level.unwrap_or(0.0)), (HAS_SEA, sea_level.is_some().into())];
        Self { settings: settings.map(|(name, value)| (name, value.into())).into(), ..Self::default() }
    }

    /// The scope in which a part's variables start: the same grid, and none of this scope's variables.
    pub fn for_part(&self) -> Self {
        Self { settings: self.settings.clone(), ..Self::default() }
    }

    /// Adds a variable, or replaces the one of that name.
    pub fn insert(&mut self, name: Arc<str>, value: Quantity) {
        self.variables.insert(name, value);
    }

    /// The value of a variable or a setting.
    pub fn get(&self, name: &str) -> Option<&Quantity> {
        self.variables.get(name).or(self.settings.get(name))
    }

    /// Whether a recipe has declared a variable of this name.
    pub fn declares(&self, name: &str) -> bool {
        self.variables.contains_key(name)
    }

    /// The names of the variables, and then of the settings.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.variables.keys().map(|name| &**name).chain(self.settings.keys().copied())
    }

    /// Whether a word has a meaning in a formula even if no field has that name.
    pub fn has_meaning_for(&self, word: &str) -> bool {
        let is_number = word.starts_with(|first: char| first.is_ascii_digit()) && word.parse::<f64>().is_ok();
        let is_truth = ["true", "false"].contains(&word);
        self.get(word).is_some() || [U, V].contains(&word) || is_number || is_truth
    }

    /// Whether an earlier step has made a field of this name, for which [`Scope::has_meaning_for`] holds too.
    pub fn has_ambiguous_field(&self, name: &str) -> bool {
        self.ambiguous_fields.contains(name)
    }

    /// This scope, for a step that can also read these fields.
    pub fn with_fields<'a>(self: &Arc<Self>, fields: impl IntoIterator<Item = &'a str>) -> Arc<Self> {
        let mut scope = self.clone();
        for field in fields {
            if scope.has_meaning_for(field) && !scope.has_ambiguous_field(field) {
                Arc::make_mut(&mut scope).ambiguous_fields.insert(field.into());
            }
        }
        scope
    }

    /// Whether a name means the same in another scope.
    pub fn agrees_on(&self, other: &Self, name: &str) -> bool {
        self.get(name) == other.get(name)
            && self.declares(name) == other.declares(name)
            && self.has_ambiguous_field(name) == other.has_ambiguous_field(name)
    }

    /// Whether another scope has the same extent and sea level.
    pub fn agrees_on_settings(&self, other: &Self) -> bool {
        self.settings == other.settings
    }
}
