//! A world's fields, by name.

use std::collections::BTreeMap;
use std::ops::{Index, IndexMut};

use crate::compute::Field;

/// The stored fields, by name: `height`, `cells`, and those that steps name. A field that is known to be 0
/// everywhere may be missing.
///
/// Indexing panics on a missing name. An op may index by any name that its `Effects` read, update or replace,
/// because the world stores those before the op runs.
#[derive(Clone, Default)]
pub struct Fields(BTreeMap<String, Field>);

impl Fields {
    pub fn get(&self, name: &str) -> Option<&Field> {
        self.0.get(name)
    }

    pub fn contains(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }

    /// Each field with its name, in the order of the alphabet.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &Field)> {
        self.0.iter().map(|(name, field)| (name.as_str(), field))
    }

    pub fn values(&self) -> impl Iterator<Item = &Field> {
        self.0.values()
    }

    /// Adds a field, or replaces the one of that name.
    pub fn insert(&mut self, name: &str, field: Field) {
        self.0.insert(name.into(), field);
    }

    /// Adds all of `others`, which replace any fields with the same names.
    pub fn extend(&mut self, others: Self) {
        self.0.extend(others.0);
    }

    pub fn remove(&mut self, name: &str) -> Option<Field> {
        self.0.remove(name)
    }

    /// Keeps only the fields whose names pass a test.
    pub fn retain(&mut self, keep: impl Fn(&str) -> bool) {
        self.0.retain(|name, _| keep(name));
    }

    /// Takes out the fields whose names pass a test.
    pub fn take(&mut self, is_taken: impl Fn(&str) -> bool) -> Self {
        Self(self.0.extract_if(.., |name, _| is_taken(name)).collect())
    }

    /// Copies of those of the named fields that are stored. A copy shares its memory until either is changed.
    pub fn copies_of<'a>(&self, names: impl IntoIterator<Item = &'a str>) -> Self {
        let copy = |name: &str| Some((name.to_owned(), self.get(name)?.clone()));
        Self(names.into_iter().filter_map(copy).collect())
    }
}

impl Index<&str> for Fields {
    type Output = Field;

    fn index(&self, name: &str) -> &Field {
        self.get(name).unwrap_or_else(|| panic!("the op's effects should name the field `{name}`"))
    }
}

impl IndexMut<&str> for Fields {
    fn index_mut(&mut self, name: &str) -> &mut Field {
        self.0.get_mut(name).unwrap_or_else(|| panic!("the op's effects should name the field `{name}`"))
    }
}
