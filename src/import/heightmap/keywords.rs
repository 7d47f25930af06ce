//! The keys and values of a text header: ENVI's or Esri's `.hdr`, or an Arc/Info `.prj`.
//!
//! Esri's form has a key and a value on each line, as in `NROWS 1201`. ENVI's has `key = value`, where a value
//! in braces is a list that may take several lines. Keys are in any letter case.

use std::collections::BTreeMap;

use super::decimal;
use crate::base::{Result, files, refuse};

/// Values by their keys. A key is in lower case, with one space between its words.
pub struct Keywords(BTreeMap<String, String>);

impl Keywords {
    /// Reads Esri's form, in which a line is a key, a space and a value, and may end in a remark.
    pub fn of_esri(text: &str) -> Self {
        let pair = |line: &str| {
            let mut words = line.split([' ', '\t', '=']).filter(|word| !word.is_empty());
            Some((words.next()?.to_lowercase(), words.next()?.to_owned()))
        };
        Self(files::lines(text).filter_map(pair).collect())
    }

    /// Reads ENVI's form, `key = value`. A value in braces may take several lines, and `;` starts a comment line.
    pub fn of_envi(text: &str) -> Self {
        let mut pairs = BTreeMap::new();
        let mut lines = files::lines(text).filter(|line| !line.starts_with(';'));
        while let Some(line) = lines.next() {
            let Some((key, start)) = line.split_once('=') else { continue };
            let mut value = start.trim().to_owned();
            let mut is_open = value.starts_with('{') && !value.contains('}');
            while is_open && let Some(more) = lines.next() {
                value.push_str(more);
                is_open = !more.contains('}');
            }
            let key =
                Vec::from_iter(key.replace('_', " ").split_whitespace().map(str::to_lowercase)).join(" ");
            pairs.insert(key, value.trim_matches(['{', '}', ' ']).to_owned());
        }
        Self(pairs)
    }

    /// A key's value as it is written. `None` if the key is missing or its value is empty.
    pub fn text(&self, key: &str) -> Option<&str> {
        self.0.get(key).map(String::as_str).filter(|value| !value.is_empty())
    }

    /// A key's value in lower case.
    pub fn word(&self, key: &str) -> Option<String> {
        self.text(key).map(str::to_lowercase)
    }

    /// A key's value as a number, which may have a decimal comma.
    pub fn number(&self, key: &str) -> Result<Option<f64>> {
        self.text(key).map(|value| number(key, value)).transpose()
    }

    /// A key's value as a whole number that is not negative.
    pub fn count(&self, key: &str) -> Result<Option<u64>> {
        match self.number(key)? {
            None => Ok(None),
            Some(count) if count == f64::from(count as u32) => Ok(Some(count as u64)),
            Some(other) => refuse!("{key} is {other}, and must be a whole number from 0 to {}", u32::MAX),
        }
    }

    /// A key's value as a whole number that is not negative. It is an error if the key is missing.
    pub fn required_count(&self, key: &str) -> Result<u64> {
        let Some(count) = self.count(key)? else { refuse!("it does not give `{key}`") };
        Ok(count)
    }
}

/// Parses a number that is the value of `key`, or a part of that value. The key is only for the error.
pub fn number(key: &str, word: &str) -> Result<f64> {
    let Some(number) = decimal::parse(word.trim()) else { refuse!("in {key}, `{word:.40}` is not a number") };
    Ok(number)
}
