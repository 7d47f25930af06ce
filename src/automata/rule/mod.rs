//! Rules of every [`Family`], and the names by which steps and patterns give them.
//!
//! A [`RuleName`] is parsed from text alone. It is either a notation, which gives the [`Rule`] at once, or
//! the name of a rule file or a built-in rule, which is looked for later.

pub mod colours;
mod file;
mod large;
mod life_like;
mod local;
mod section;
mod table;
mod tree;

use std::fmt;
use std::ops::Deref;
use std::path::PathBuf;
use std::str::FromStr;
use std::sync::{Arc, LazyLock};

pub use large::{LargerThanLife, Shape};
pub use life_like::LifeLike;
pub use local::LocalRule;
pub use tree::Tree;

use super::Suffix;
use crate::base::{Error, Files, Result, refuse};

/// The most states that a rule may have, so that a state fits a byte.
pub const MAX_STATES: u32 = 256;
/// The number of the middle cell, among three by three that are numbered row by row from the north-west.
pub const CENTRE: usize = 4;

/// A rule that is ready to run. Clones share one definition.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rule(Arc<Definition>);

/// The contents of a [`Rule`].
#[derive(Debug, PartialEq, Eq)]
pub struct Definition {
    /// The rule's name or notation, as Golly writes it.
    name: String,
    /// The number of states, from 2 to [`MAX_STATES`].
    pub states: u32,
    pub family: Family,
    /// Whether the cells stand for hexagons.
    pub is_hexagonal: bool,
    /// The states to which the rule's file gives colours, each with its colour in sRGB.
    colours: Vec<(u8, [u8; 3])>,
    /// The folder in which the rule's file was found, if it came from one.
    pub folder: Option<PathBuf>,
}

/// The way in which a rule decides a cell's next state.
///
/// In a `Local` or a `Large` rule, only the cells in state 1 count as alive. If there are more than two
/// states, a cell that dies goes through each of the others, one a generation, before it returns to 0.
#[derive(Debug, PartialEq, Eq)]
pub enum Family {
    /// By the arrangement of the nearest neighbours.
    Local(LocalRule),
    /// By the number of live cells within a range.
    Large(LargerThanLife),
    /// By the states of the nearest neighbours, as a rule file says.
    Tree(Tree),
}

impl Deref for Rule {
    type Target = Definition;

    fn deref(&self) -> &Definition {
        &self.0
    }
}

impl Default for Rule {
    fn default() -> Self {
        static LIFE: LazyLock<Rule> = LazyLock::new(|| LifeLike::LIFE.into());
        LIFE.clone()
    }
}

impl From<LifeLike> for Rule {
    fn from(counts: LifeLike) -> Self {
        Self::new(counts.to_string(), 2, Family::Local(counts.into()))
    }
}

impl Rule {
    fn new(name: String, states: u32, family: Family) -> Self {
        let is_hexagonal = matches!(&family, Family::Local(local) if local.is_hexagonal());
        Self(Arc::new(Definition { name, states, family, is_hexagonal, colours: Vec::new(), folder: None }))
    }

    /// Reads a rule's notation. It returns `None` if the text is in no notation, and an error if it is badly
    /// written in one.
    fn from_notation(text: &str) -> Option<Result<Self>> {
        if let Some(counts) = LifeLike::parse(text) {
            return Some(Ok(counts.into()));
        }
        let rule = large::parse(text).or_else(|| local::parse(text))?;
        Some(rule.map_err(|error| error.at(format_args!("`{text:.100}` is not a rule"))))
    }

    /// The rule's birth and survival counts, if it is Life-like.
    pub fn life_like(&self) -> Option<LifeLike> {
        match &self.family {
            Family::Local(local) if self.states == 2 => local.life_like(),
            _ => None,
        }
    }

    /// The furthest, in cells, that one cell affects another in a generation.
    pub fn range(&self) -> u32 {
        if let Family::Large(large) = &self.family { large.range } else { 1 }
    }

    /// Whether an empty region stays empty.
    pub fn is_quiescent(&self) -> bool {
        match &self.family {
            Family::Local(local) => !local.next(0),
            Family::Large(large) => large.birth[0] > 0,
            Family::Tree(tree) => tree.next([0; 9]) == 0,
        }
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)
    }
}

/// A rule as a step or a pattern gives it, which may yet have to be looked for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RuleName {
    named: Named,
    /// The surface that was given after a colon, if any.
    pub suffix: Option<Suffix>,
}

/// What comes before the colon of a [`RuleName`].
#[derive(Clone, Debug, PartialEq, Eq)]
enum Named {
    /// A rule that was given by its notation.
    Known(Rule),
    /// The name of a rule file, without `.rule`, or of a built-in rule.
    File(Arc<str>),
}

impl RuleName {
    pub fn new(rule: &Rule, suffix: Option<Suffix>) -> Self {
        Self { named: Named::Known(rule.clone()), suffix }
    }

    /// The rule, unless it must still be looked for with [`RuleName::find`].
    pub fn known(&self) -> Option<&Rule> {
        if let Named::Known(rule) = &self.named { Some(rule) } else { None }
    }

    /// The rule, looked for if need be. A file in the first of the folders that has one comes before a rule
    /// that is built in.
    pub fn find(&self, files: &Files, folders: &[PathBuf]) -> Result<Rule> {
        match &self.named {
            Named::Known(rule) => Ok(rule.clone()),
            Named::File(name) => file::find(name, files, folders),
        }
    }
}

impl Default for RuleName {
    fn default() -> Self {
        Self::new(&Rule::default(), None)
    }
}

impl FromStr for RuleName {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (name, suffix) = text.split_once(':').unzip();
        let name = name.unwrap_or(text).trim();
        let named = match Rule::from_notation(name) {
            // The suffix may come alone.
            _ if name.is_empty() && suffix.is_some() => Named::Known(Rule::default()),
            Some(Ok(rule)) => Named::Known(rule),
            _ if file::is_name(name) => Named::File(name.trim_end_matches(".rule").into()),
            Some(Err(error)) => return Err(error),
            None if name.ends_with(".rule") => {
                refuse!("`{name}` is a path: give its name, and its folder as rules=DIR")
            }
            None => refuse!("`{name:.100}` is not a rule: {}", file::USAGE),
        };
        let mut suffix = suffix.map(|text| text.trim().parse::<Suffix>()).transpose()?;
        if let (Named::Known(rule), Some(suffix)) = (&named, &mut suffix)
            && let Family::Large(large) = &rule.family
        {
            // As in Golly, a Larger than Life grid is at least twice the range, and has ends.
            suffix.sides = suffix.sides.max(glam::UVec2::splat(2 * large.range));
            suffix.topology.ends = glam::BVec2::TRUE;
        }
        Ok(Self { named, suffix })
    }
}

impl fmt::Display for RuleName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.named {
            Named::Known(rule) => rule.fmt(f)?,
            Named::File(name) => name.fmt(f)?,
        }
        match self.suffix {
            Some(suffix) => suffix.fmt(f),
            None => Ok(()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_gives_the_name_that_golly_writes() {
        for (name, spellings) in [
            ("B36/S23", &["b36s23", "S23/B36", "s23b36", "23/36", "highlife", " B63 / S32 ", "23/36/2"][..]),
            ("B2/S", &["B2", "/2", "Seeds", "B2aceikn/S"]),
            ("B3678/S34678", &["day and night"]),
            ("345/2/4", &["B2/S345/C4", "B2/S345/4", "G4/B2/S345", "g4b2s345", "345_2_4", "Star Wars"]),
            ("/2/3H", &["B2/S/C3H", "B2/SH/3"]),
            ("B2-a/S12", &["B2cekin_S21", "12/2-a"]),
            ("B4aceikny/S", &["B4-qjrtwz/S"]),
            ("B2/S013V", &["013/2v"]),
            ("R5,C0,M1,S34..58,B34..45,NM", &["5,34,45,34,58", "r5, c2, m1, s34..58, b34..45, nm"]),
            ("W30", &["w30"]),
            ("WireWorld", &["wireworld", "WireWorld.rule"]),
            ("Langtons-Ant", &["Langton's ant"]),
        ] {
            for spelling in spellings.iter().chain([&name]) {
                let rule = spelling.parse::<RuleName>().unwrap().find(&Files::default(), &[]).unwrap();
                assert_eq!(rule.to_string(), name, "{spelling}");
            }
        }
    }

    #[test]
    fn a_slip_is_never_run_as_some_other_rule() {
        let slips = "B9/S23 B B3/S23/1 B3/S23/257 B1a/S B7/S2H B2a/S2H B5/SV W31 W256 MAPAAAA 3 B3/S2/3/4 B-/S \
            R0,C0,M1,S1..2,B1..2,NM R501,C0,M1,S1..2,B1..2,NM R1,C0,M1,S1..10,B1..2,NM R1,C0,M2,S1..2,B1..2,NM \
            B3/S23:T30*,20 B3/S23:S30,20 B3/S23:T30+1,20+1 B3/S23:K0,20 B3/S23:X3 B3/S23:T70000 B3/S23:";
        for slip in slips.split(' ').chain([""]) {
            let found = slip.parse::<RuleName>().and_then(|name| name.find(&Files::default(), &[]));
            assert!(found.is_err(), "{slip}");
        }
    }
}
