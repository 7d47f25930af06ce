//! A formula that has been parsed, and the names in it.

use std::str::FromStr;
use std::sync::Arc;

use super::parse::{Term, parse};
use crate::base::{Error, Result};

/// A formula that is well formed. Its names have not been looked up yet.
#[derive(Clone, Debug, PartialEq)]
pub struct Formula {
    text: Arc<str>,
    /// The terms in postfix order, each with its column.
    pub(super) terms: Arc<[(Term, usize)]>,
}

impl FromStr for Formula {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Ok(Self { terms: parse(text)?.into(), text: text.into() })
    }
}

impl Formula {
    /// The formula as it was typed.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Each name of a variable or a field in the formula, with its column, from left to right.
    pub fn names(&self) -> impl DoubleEndedIterator<Item = (&str, usize)> {
        self.terms.iter().filter_map(|(term, column)| match term {
            Term::Name(name) => Some((&**name, *column)),
            _ => None,
        })
    }

    /// The name that is the whole formula, if it is nothing more.
    pub fn lone_name(&self) -> Option<&str> {
        if let [(Term::Name(name), _)] = &*self.terms { Some(name) } else { None }
    }

    /// This formula with the text `new` wherever it has the name `old`.
    pub fn renamed(&self, old: &str, new: &str) -> Result<Self> {
        let mut characters = Vec::from_iter(self.text.chars());
        // Working from the right keeps the other columns true.
        for (_, column) in self.names().rev().filter(|(name, _)| *name == old) {
            characters.splice(column - 1..column - 1 + old.len(), new.chars());
        }
        String::from_iter(characters).parse()
    }
}
