//! `--var`, which sets a variable or runs each of its values, and the runs that it and `--seeds` ask for.

use std::ops::RangeInclusive;

use crate::base::{Result, refuse};

/// The most combinations of variables' values in one command. Each is checked before the first runs.
const MAX_COMBINATIONS: usize = 10_000;

/// One `--var`: a variable's name, and each of its values as it was typed.
#[derive(Clone)]
pub struct VariableArg {
    pub name: String,
    values: Vec<String>,
}

/// A name and a value for each variable that the command sets.
pub type Assignment<'a> = Vec<(&'a str, &'a str)>;

impl VariableArg {
    /// Reads `NAME=VALUE`, `NAME=A..B` or `NAME=A,B,C`.
    pub fn parse(text: &str) -> Result<Self> {
        let Some((name, list)) = text.split_once('=') else {
            refuse!("give a name and a value, as in peak=900, level=1..20 or peak=500,1000");
        };
        let mut values = Vec::new();
        for entry in split_at_commas(list) {
            match entry.split_once("..") {
                Some((first, last)) => {
                    values.extend(whole_numbers(first, last)?.map(|number| number.to_string()))
                }
                None if entry.is_empty() => refuse!("a value is missing"),
                None => values.push(entry.to_owned()),
            }
            check_count(values.len())?;
        }
        Ok(Self { name: name.trim().into(), values })
    }

    /// Whether the variable has several values, and so makes several runs.
    pub fn varies(&self) -> bool {
        self.values.len() > 1
    }
}

/// The entries of a list, trimmed. A comma inside brackets belongs to a place or a formula.
fn split_at_commas(list: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0;
    let is_separator = move |character| {
        depth += i32::from("([".contains(character)) - i32::from(")]".contains(character));
        character == ',' && depth == 0
    };
    list.split(is_separator).map(str::trim)
}

/// The numbers that `A..B` stands for. `A..=B` means the same.
fn whole_numbers(first: &str, last: &str) -> Result<RangeInclusive<i32>> {
    let (Ok(first), Ok(last)) = (first.trim().parse::<i32>(), last.trim_start_matches('=').trim().parse())
    else {
        refuse!("a range is of whole numbers, as in 1..20; list any others, as in 0.5,1,1.5");
    };
    if first > last {
        refuse!("the first number of a range must be at most the last");
    }
    check_count((first.abs_diff(last) as usize).saturating_add(1))?;
    Ok(first..=last)
}

fn check_count(combinations: usize) -> Result<()> {
    if combinations > MAX_COMBINATIONS {
        refuse!(OverLimit: "--var may ask for at most {MAX_COMBINATIONS} combinations of values");
    }
    Ok(())
}

/// All the runs that a command asks for: each combination of its variables' values, with each of its seeds.
pub struct Sweep<'a> {
    variables: &'a [VariableArg],
    /// The value of `--seeds`.
    pub seeds: Option<RangeInclusive<u64>>,
}

impl<'a> Sweep<'a> {
    /// Refuses a variable that is given twice, and too many combinations.
    pub fn new(variables: &'a [VariableArg], seeds: Option<RangeInclusive<u64>>) -> Result<Self> {
        let mut combinations = 1;
        for (index, VariableArg { name, values }) in variables.iter().enumerate() {
            if variables[..index].iter().any(|earlier| earlier.name == *name) {
                refuse!("--var {name} is given twice: to run several values, write {name}=A,B");
            }
            combinations *= values.len();
            check_count(combinations)?;
        }
        Ok(Self { variables, seeds })
    }

    /// Each combination of values. The last variable changes fastest.
    pub fn assignments(&self) -> Vec<Assignment<'a>> {
        let mut all = vec![Assignment::new()];
        for VariableArg { name, values } in self.variables {
            let extended = |start: Assignment<'a>| {
                values.iter().map(move |value| [&start[..], &[(name.as_str(), value.as_str())]].concat())
            };
            all = all.into_iter().flat_map(extended).collect();
        }
        all
    }

    /// The names of the variables that have several values.
    pub fn varying_names(&self) -> impl Iterator<Item = &'a str> {
        self.variables.iter().filter(|variable| variable.varies()).map(|variable| &*variable.name)
    }

    /// Whether the command asks for a series of runs, each of which is reported by itself if it fails.
    pub fn is_series(&self) -> bool {
        self.seeds.is_some() || self.varying_names().next().is_some()
    }

    /// The number of runs, or the greatest `u64` if there are more.
    pub fn run_count(&self) -> u64 {
        let seeds = self.seeds.as_ref().map_or(1, |seeds| (seeds.end() - seeds.start()).saturating_add(1));
        self.variables
            .iter()
            .fold(seeds, |count, variable| count.saturating_mul(variable.values.len() as u64))
    }

    /// The varying part of an assignment, such as `level=3`. It is empty if no variable varies.
    pub fn describe(&self, assignment: &Assignment) -> String {
        let varying =
            assignment.iter().filter(|(name, _)| self.varying_names().any(|varying| varying == *name));
        Vec::from_iter(varying.map(|(name, value)| format!("{name}={value}"))).join(" ")
    }
}
