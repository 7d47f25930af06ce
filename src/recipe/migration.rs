//! Bringing a recipe of an earlier version up to date as it is read.
//!
//! Versions differ only in their defaults. A step of an earlier version is migrated by writing out each default that has
//! since changed, with the value that it had. The result is an ordinary recipe of the newest version, so nothing
//! outside this file needs to know that versions exist.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use toml_edit::{Item, Table};

use crate::ops::{Declaration, HEIGHT};
use crate::params::number;
use crate::terrain::objects::Model;

/// The version that saving writes, and that a recipe with no `version` has.
pub const NEWEST_VERSION: u32 = 2;
/// The versions that can be read.
pub const VERSIONS: RangeInclusive<u32> = 1..=NEWEST_VERSION;

/// What a parameter came to when a step left it out.
enum Former {
    /// This value, written as TOML.
    Value(&'static str),
    /// This value, in the steps that the test picks out. In any other step the parameter has no effect, is refused, or has
    /// the default that it had.
    ValueIf(&'static str, fn(&Table) -> bool),
    /// The number of earlier steps with the same op and field.
    EarlierSteps,
}

/// Whether a `level` step builds its level, and does not load it from a file.
fn is_built(step: &Table) -> bool {
    !step.contains_key("file")
}

fn has_locks(step: &Table) -> bool {
    step.get("locks").and_then(number).is_some_and(|locks| locks > 0.0)
}

/// Whether a `scatter` step has a name that suggests a house, and none of the earlier models.
fn is_named_as_house(step: &Table) -> bool {
    step.get("name").and_then(Item::as_str).is_some_and(|name| Model::for_name(name) == Model::House)
}

fn omits_edges(step: &Table) -> bool {
    !step.contains_key("edges")
}

fn omits_rule_or_edges(step: &Table) -> bool {
    !step.contains_key("rule") || omits_edges(step)
}

/// In place of an op's name in the table: the row applies to every op.
const EVERY_OP: &str = "*";

/// Each default that has changed: the last version that had it, the op, the parameter and the former default.
const CHANGED_DEFAULTS: &[(u32, &str, &str, Former)] = &[
    (1, EVERY_OP, "variant", Former::EarlierSteps),
    (1, "area", "blank_value", Former::Value("0")),
    // No ground is under the lowest height, so this is no sea.
    (1, "erode", "base", Former::Value("-32768")),
    (1, "scatter", "life_size", Former::Value("false")),
    (1, "material", "stacking", Former::Value(r#""replace""#)),
    (1, "scatter", "model", Former::ValueIf(r#""tree""#, is_named_as_house)),
    (1, "import", "numbers", Former::Value(r#""codes""#)),
    (1, "stamp", "numbers", Former::Value(r#""codes""#)),
    (1, "import", "voids", Former::Value(r#""inward""#)),
    (1, "pattern", "default_edges", Former::ValueIf(r#""dead""#, omits_edges)),
    (1, "life", "inherit", Former::ValueIf("false", omits_rule_or_edges)),
    (1, "dungeon", "keys", Former::ValueIf(r#""any""#, has_locks)),
    (1, "level", "collider_vertices", Former::ValueIf("0", is_built)),
];

/// Migrates one recipe's steps, which it must be given in order.
pub struct Migration {
    version: u32,
    /// The number of steps so far with each op and field.
    counts: HashMap<(&'static str, String), u32>,
}

impl Migration {
    pub fn from_version(version: u32) -> Self {
        Self { version, counts: HashMap::new() }
    }

    /// Writes out the former defaults that a step leaves unsaid. A step with no known op is left for the parser to refuse.
    pub fn migrate(&mut self, step: &mut Table) {
        let text = |key: &str| step.get(key).and_then(Item::as_str);
        let Some(op) = text("op").and_then(|name| Declaration::named(name).ok()) else { return };
        let field = text("field").unwrap_or(HEIGHT).trim().to_ascii_lowercase();
        let count = self.counts.entry((op.name, field)).or_default();
        let earlier_steps = *count;
        *count += 1;

        for (last_version, changed_op, parameter, former) in CHANGED_DEFAULTS {
            let applies = self.version <= *last_version && [EVERY_OP, op.name].contains(changed_op);
            if applies && !step.contains_key(parameter) {
                step[parameter] = Item::Value(match former {
                    Former::ValueIf(_, needs_it) if !needs_it(step) => continue,
                    Former::Value(toml) | Former::ValueIf(toml, _) => {
                        toml.parse().expect("the table holds valid TOML")
                    }
                    Former::EarlierSteps => i64::from(earlier_steps).into(),
                });
            }
        }
    }
}
