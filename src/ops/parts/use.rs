//! The op `use`, which stands for another recipe's steps: a *part*.
//!
//! This file has only the op's parameters and the built-in parts. `recipe/step/part.rs` finds a part's steps, and
//! `world/parts.rs` runs them.

use std::path::PathBuf;
use std::sync::Arc;

use crate::ops::prelude::*;
use crate::params::{Arguments, Param};

/// Declares the built-in parts, each of which is the recipe of its name in `assets/parts`.
macro_rules! built_in_parts {
    ($($variant:ident = $name:literal,)*) => {
        choice! {
            /// A part that comes with terrakiln.
            #[non_exhaustive]
            pub enum BuiltInPart { $($variant = $name),* }
        }

        impl BuiltInPart {
            /// The part's recipe, as TOML.
            pub fn text(self) -> &'static str {
                match self {
                    $(Self::$variant => include_str!(concat!("../../../assets/parts/", $name, ".toml")),)*
                }
            }
        }
    };
}

built_in_parts! {
    Range = "range",
    Hills = "hills",
    Badlands = "badlands",
    Volcano = "volcano",
    Coast = "coast",
    Alpine = "alpine",
    Forest = "forest",
    Grassland = "grassland",
    Desert = "desert",
}

impl BuiltInPart {
    /// What the part makes, in a sentence. It is the comment on its recipe's first line.
    pub fn description(self) -> &'static str {
        self.text().lines().next().unwrap_or_default().trim_start_matches(['#', ' '])
    }
}

/// The parameters that say where a part's steps are, of which a step has exactly one.
const SOURCES: [&str; 3] = ["name", "file", "recipe"];

params! {
    /// Runs another recipe's steps as one part. Its fields are its own, but for height, water, road and those that it
    /// exports.
    pub struct Use {
        /// a built-in part
        name: Option<BuiltInPart>, as "Built-in part", else "none";
        /// a recipe's file, in place of a built-in part
        file: Option<PathBuf>, as "From a file";
        /// a recipe's text, in place of a file
        recipe: Option<Arc<str>>, as "From text";
        /// values for the part's variables, which may be formulas of this recipe's
        with: Option<Arguments>, as "The part's knobs";
        /// false gives the part's steps the random numbers that they would have outside it
        own_seed: bool = true, as "Own seed";
    }
}

impl Op for Use {
    /// The step's real effects are those of its part's steps, which `Step::effects` gathers.
    fn effects(&self) -> Effects<'_> {
        Effects { takes_mask: true, ..Effects::default() }
    }

    fn capabilities(&self) -> Capabilities<'_> {
        Capabilities { editor_hints: Some(self), keeps_file: Some(self), ..Capabilities::default() }
    }

    fn check(&self) -> Result<()> {
        let given = [self.name.is_some(), self.file.is_some(), self.recipe.is_some()];
        if given.into_iter().filter(|is_given| *is_given).count() != 1 {
            refuse!(about "name": "give exactly one of name, a built-in part; file, a recipe's; and recipe, its text");
        }
        Ok(())
    }

    fn example() -> Self {
        Self { name: Some(BuiltInPart::Hills), ..Self::default() }
    }

    async fn run(&self, _: &mut Context<'_>) -> Result<()> {
        unreachable!("a world runs the part's steps in place of this one")
    }
}

impl EditorHints for Use {
    fn alternatives(&self) -> &'static [&'static str] {
        &SOURCES
    }
}

impl KeepsFile for Use {
    fn keeps_file_after_change(&self, param: &Param) -> bool {
        !SOURCES.contains(&param.name)
    }
}
