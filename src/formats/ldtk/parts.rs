//! What every part of a project needs: the editor's settings, identifiers and iids.

use std::sync::LazyLock;

use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::Value;

use crate::base::digest;

/// For each kind of object, the keys that LDtk requires and that are the same in every project of ours.
static DEFAULTS: LazyLock<Value> =
    LazyLock::new(|| serde_json::from_str(include_str!("defaults.json")).expect("it is valid JSON"));

/// A JSON object, followed by the keys that `defaults.json` has for its `kind`.
pub fn with_defaults(kind: &str, mut object: Value) -> Value {
    for (key, value) in DEFAULTS[kind].as_object().expect("the kind is in the file") {
        object[key] = value.clone();
    }
    object
}

/// The iid of what has this `name` within a floor or a project. `owner` is a digest of that floor or project, so the
/// same dungeon always has the same iids, and two dungeons share none.
pub fn iid(owner: &str, name: &str) -> String {
    let hex = digest(&[owner.as_bytes(), name.as_bytes()]);
    // The two 8s mark a UUID of the standard layout whose bits are its maker's own.
    format!("{}-{}-8{}-8{}-{}", &hex[..8], &hex[8..12], &hex[13..16], &hex[17..20], &hex[20..])
}

/// Gives out identifiers that differ from one another. An identifier is ASCII letters, digits and single underscores,
/// and does not start with a digit.
#[derive(Default)]
pub struct Identifiers {
    /// Those that were given out, in lower case, since loaders turn them into the names of classes and files.
    taken: FxHashSet<String>,
    /// The last number that was added to each stem.
    suffixes: FxHashMap<String, u32>,
}

impl Identifiers {
    /// The identifier that is most like `text`. If that does not start with a letter, `prefix` goes before it.
    pub fn take(&mut self, text: &str, prefix: &str) -> String {
        let words = text.split(|character: char| !character.is_ascii_alphanumeric());
        let mut words = Vec::from_iter(words.filter(|word| !word.is_empty()));
        if !words.first().is_some_and(|word| word.starts_with(char::is_alphabetic)) {
            words.insert(0, prefix);
        }
        let stem = words.join("_");
        let mut identifier = stem.clone();
        while !self.taken.insert(identifier.to_lowercase()) {
            let suffix = self.suffixes.entry(stem.to_lowercase()).or_insert(1);
            *suffix += 1;
            identifier = format!("{stem}_{suffix}");
        }
        identifier
    }
}
