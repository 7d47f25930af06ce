//! Rules of every family, and their names.

pub mod colours;
mod file;
mod large;
mod life_like;
mod local;
mod table;
mod tree;

use std::fmt;
use std::ops::Deref;
use std::path::PathBuf;
use std::str::FromStr;
use std::sync::{Arc, LazyLock};

pub use large::{Large, Shape};
pub use life_like::LifeLike;
pub use local::Local;
pub use tree::Tree;

use super::Suffix;
use crate::base::{Error, Files, Result, refuse};

pub const MOST_STATES: u32 = 256;
/// The middle of a cell's three rows of three, which are numbered from the north-west.
pub const CENTRE: usize = 4;

/// Clones share one definition.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rule(Arc<Definition>);

#[derive(Debug, PartialEq, Eq)]
pub struct Definition {
    /// As Golly takes it.
    name: String,
    pub states: u32,
    pub family: Family,
    pub is_hexagonal: bool,
    /// Those that its file gives, by state.
    colours: Vec<(u8, [u8; 3])>,
    /// Where its file was found.
    pub folder: Option<PathBuf>,
}

/// In the first two, only state 1 is counted, and a cell that dies first goes through any further states.
#[derive(Debug, PartialEq, Eq)]
pub enum Family {
    Local(Local),
    Large(Large),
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

    /// `None` if the text is in no notation, and an error if it is badly written in one.
    fn from_notation(text: &str) -> Option<Result<Self>> {
        let life_like = LifeLike::parse(text).map(|counts| Ok(counts.into()));
        let rule = life_like.or_else(|| large::parse(text)).or_else(|| local::parse(text))?;
        Some(rule.map_err(|error| error.at(format_args!("`{text:.100}` is not a rule"))))
    }

    pub fn life_like(&self) -> Option<LifeLike> {
        let Family::Local(local) = &self.family else { return None };
        local.life_like().filter(|_| self.states == 2)
    }

    /// The most cells that anything moves in a generation.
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
    pub suffix: Option<Suffix>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Named {
    Known(Rule),
    File(Arc<str>),
}

impl RuleName {
    pub fn new(rule: &Rule, suffix: Option<Suffix>) -> Self {
        Self { named: Named::Known(rule.clone()), suffix }
    }

    /// The rule, unless it must be looked for.
    pub fn known(&self) -> Option<&Rule> {
        if let Named::Known(rule) = &self.named { Some(rule) } else { None }
    }

    /// A file in the first of the folders that has one comes before a rule that is built in.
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
        self.suffix.map_or(Ok(()), |suffix| suffix.fmt(f))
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
