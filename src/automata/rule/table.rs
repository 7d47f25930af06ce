//! Reading the `@TABLE` section of a rule file.
//!
//! ```text
//! n_states:3
//! neighborhood:vonNeumann
//! symmetries:rotate4
//! var a={1,2}
//! 0,a,0,0,0,a
//! ```
//!
//! After the three settings come *variables*, which stand for sets of states, and *transitions*. A transition
//! lists the cell, its neighbours clockwise from the north, and the result. The first one that matches is
//! used, and a cell that matches none stays as it is. A variable that occurs more than once in a transition
//! is *bound*: it is the same state in each place.
//!
//! Each transition is spelt out as *cases*, one for each value of its bound variables and each order of
//! neighbours that the symmetry allows. `merge` then makes a decision tree of them.

mod merge;

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use super::section::Section;
use super::{CENTRE, MAX_STATES, Tree};
use crate::base::{Cause, Result};
use merge::{Case, StateSet};

/// The most cases that a table may stand for, once its variables and symmetries are spelt out.
const MAX_CASES: u64 = 1 << 20;

/// A neighbourhood that a table may name.
struct Neighbourhood {
    name: &'static str,
    /// The neighbours in the order in which a transition lists them, numbered row by row from the north-west.
    cells: &'static [usize],
    /// The symmetries that it allows, besides `none` and `permute`.
    symmetries: &'static [&'static str],
}

static NEIGHBOURHOODS: [Neighbourhood; 4] = [
    Neighbourhood {
        name: "vonNeumann",
        cells: &[1, 5, 7, 3],
        symmetries: &["rotate4", "rotate4reflect", "reflect_horizontal"],
    },
    Neighbourhood {
        name: "Moore",
        cells: &[1, 2, 5, 8, 7, 6, 3, 0],
        symmetries: &["rotate4", "rotate8", "rotate4reflect", "rotate8reflect", "reflect_horizontal"],
    },
    Neighbourhood {
        name: "hexagonal",
        cells: &[1, 5, 8, 7, 3, 0],
        symmetries: &["rotate2", "rotate3", "rotate6", "rotate6reflect"],
    },
    Neighbourhood { name: "oneDimensional", cells: &[3, 5], symmetries: &["reflect"] },
];

/// What a table says that its cells do.
pub struct Table {
    pub tree: Tree,
    pub is_hexagonal: bool,
}

/// The settings at the top of a table.
struct Settings {
    states: u32,
    neighbourhood: &'static Neighbourhood,
    symmetry: &'static str,
}

/// One entry of a transition: a state, or a variable.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Term<'a> {
    /// The entry as it is written.
    word: &'a str,
    /// The states that it stands for.
    values: Vec<u8>,
}

/// A transition, before it is spelt out.
struct Transition<'a> {
    /// The middle cell, each neighbour, and the result.
    terms: Vec<Term<'a>>,
    /// The bound variables. As their values are gone through, the first changes fastest.
    bound: Vec<Term<'a>>,
}

/// Reads a table's variables and transitions, a line at a time.
struct Reader<'a> {
    section: &'a Section<'a>,
    states: u32,
    /// The number of neighbours in a transition.
    neighbours: usize,
    symmetry: &'a str,
    /// The states of each variable that has been declared so far.
    variables: BTreeMap<&'a str, Vec<u8>>,
}

impl<'a> Reader<'a> {
    /// The states that a number or a variable stands for.
    fn values(&self, word: &str) -> Result<Vec<u8>> {
        let problem = match (self.variables.get(word), word.parse::<u32>()) {
            (Some(values), _) => return Ok(values.clone()),
            (_, Ok(state)) if state < self.states => return Ok(vec![state as u8]),
            (_, Ok(state)) => format!("there is no state {state}: n_states is {}", self.states),
            _ => format!("`{word:.40}` is not a state, or a variable declared above"),
        };
        Err(self.section.error(word, problem))
    }

    /// Reads a line that declares a variable. `declaration` is what follows `var`.
    fn declare(&mut self, line: &'a str, declaration: &'a str) -> Result<()> {
        let mut words = declaration.split(['=', '{', '}', ',', ' ', '\t']).filter(|word| !word.is_empty());
        let name = words.next();
        let mut values = Vec::new();
        let mut seen = StateSet::default();
        for word in words {
            values.extend(self.values(word)?.into_iter().filter(|state| seen.insert(*state)));
        }
        match name {
            Some(name) if declaration.contains('=') && !values.is_empty() => {
                self.variables.insert(name, values);
                Ok(())
            }
            _ => Err(self.section.error(line, "a variable is declared as in var a={0,1,2}")),
        }
    }

    /// Reads a line that is a transition.
    fn transition(&self, line: &'a str) -> Result<Transition<'a>> {
        let mut words = Vec::from_iter(line.split([',', ' ', '\t']).filter(|word| !word.is_empty()));
        // With few states the commas may be left out.
        if self.states <= 10 && words.len() == 1 && line.bytes().all(|digit| digit.is_ascii_digit()) {
            words = Vec::from_iter((0..line.len()).map(|at| &line[at..=at]));
        }
        if words.len() != self.neighbours + 2 {
            let parts = format!("the cell, its {} neighbours and the result", self.neighbours);
            let problem = format!(
                "a transition has {} entries ({parts}), and this has {}",
                self.neighbours + 2,
                words.len()
            );
            return Err(self.section.error(line, problem));
        }
        let mut terms = Vec::new();
        for &word in &words {
            terms.push(Term { word, values: self.values(word)? });
        }
        let is_bound = |term: &&Term| {
            term.values.len() > 1 && words.iter().filter(|word| **word == term.word).count() > 1
        };
        let bound = Vec::from_iter(BTreeSet::from_iter(terms.iter().filter(is_bound).cloned()));
        let result = &terms[terms.len() - 1];
        if result.values.len() > 1 && !bound.contains(result) {
            let problem = format!("the result `{}` is a variable that is not among the inputs", result.word);
            return Err(self.section.error(result.word, problem));
        }
        Ok(Transition { terms, bound })
    }

    /// The orders in which the symmetry lets a transition's neighbours be read, as indices among them. Of
    /// orders that match the same cells, only one is given.
    fn orders(&self, transition: &Transition) -> Vec<Vec<usize>> {
        let count = self.neighbours;
        let terms = &transition.terms[1..=count];
        // Two terms are alike if they have the same states and, if they are bound, the same name.
        let meaning = |index: usize| {
            let term = &terms[index];
            (transition.bound.contains(term).then_some(term.word), &term.values)
        };
        let first_alike =
            |index: usize| (0..index).find(|other| meaning(*other) == meaning(index)).unwrap_or(index);
        let mut order = Vec::from_iter((0..count).map(first_alike));
        let mut orders = Vec::new();
        if self.symmetry == "permute" || self.symmetry == "reflect" {
            order.sort_unstable();
            orders.push(order.clone());
            // Each pass steps to the next permutation in lexicographic order.
            while let Some(rise) = order.windows(2).rposition(|pair| pair[0] < pair[1]) {
                let next = order.iter().rposition(|other| *other > order[rise]).expect("it rises there");
                order.swap(rise, next);
                order[rise + 1..].reverse();
                orders.push(order.clone());
            }
            return orders;
        }
        let turns = self.symmetry.chars().find_map(|digit| digit.to_digit(10)).unwrap_or(1) as usize;
        for turn in (0..count).step_by(count / turns) {
            orders.push(Vec::from_iter((0..count).map(|at| order[(turn + at) % count])));
            if self.symmetry.contains("reflect") {
                orders.push(Vec::from_iter((0..count).map(|at| order[(turn + count - at) % count])));
            }
        }
        Vec::from_iter(BTreeSet::from_iter(orders))
    }
}

impl Transition<'_> {
    /// The number of ways to give values to the bound variables.
    fn bindings(&self) -> u64 {
        self.bound.iter().map(|term| term.values.len() as u64).product()
    }

    /// Adds the transition's cases to `cases`. `sets` gives a number to each set of states that any case uses.
    fn spell_out(&self, orders: &[Vec<usize>], sets: &mut FxHashMap<StateSet, u32>, cases: &mut Vec<Case>) {
        for mut binding in 0..self.bindings() as usize {
            // The binding's digits, in a mixed radix, choose a value for each bound variable.
            let mut chosen = Vec::new();
            for Term { word, values } in &self.bound {
                chosen.push((*word, &values[binding % values.len()..][..1]));
                binding /= values.len();
            }
            let mut values = Vec::new();
            for term in &self.terms {
                match chosen.iter().find(|(word, _)| *word == term.word) {
                    Some((_, value)) => values.push(*value),
                    None => values.push(&term.values[..]),
                }
            }
            let numbers = Vec::from_iter(values.iter().map(|values| {
                let next = sets.len() as u32;
                *sets.entry(StateSet::of(values)).or_insert(next)
            }));
            for order in orders {
                let mut inputs = [numbers[0]; 9];
                for (from, input) in order.iter().zip(&mut inputs[1..]) {
                    *input = numbers[from + 1];
                }
                cases.push(Case { inputs, result: values[values.len() - 1][0] });
            }
        }
    }
}

/// Reads a table's settings from their lines. If one is given twice, the last counts.
fn read_settings(section: &Section, settings: &[&str]) -> Result<Settings> {
    let setting = |name: &str| {
        let pairs = settings.iter().filter_map(|line| line.split_once(':'));
        let value = pairs.rev().find(|(key, _)| key.trim().replace("bour", "bor").eq_ignore_ascii_case(name));
        let missing = || {
            section.error(section.heading, format!("{name}: must come before the variables and transitions"))
        };
        value.map(|(_, value)| value.trim()).ok_or_else(missing)
    };
    let given = setting("n_states")?;
    let states = given.parse().ok().filter(|states| (2..=MAX_STATES).contains(states));
    let states =
        states.ok_or_else(|| section.error(given, format!("n_states must be from 2 to {MAX_STATES}")))?;
    let given = setting("neighborhood")?;
    let Some(neighbourhood) = NEIGHBOURHOODS.iter().find(|own| own.name.eq_ignore_ascii_case(given)) else {
        let known = NEIGHBOURHOODS.each_ref().map(|own| own.name).join(", ");
        return Err(section.error(given, format!("the neighborhood `{given:.40}` is not one of {known}")));
    };
    let given = setting("symmetries")?;
    let name = neighbourhood.name;
    let symmetries = [&["none", "permute"], neighbourhood.symmetries].concat();
    let Some(&symmetry) = symmetries.iter().find(|own| own.eq_ignore_ascii_case(given)) else {
        return Err(
            section.error(given, format!("the symmetries of {name} are one of {}", symmetries.join(", ")))
        );
    };
    Ok(Settings { states, neighbourhood, symmetry })
}

/// Reads a `@TABLE` section, and compiles it into a tree.
pub fn read<'a>(section: &'a Section<'a>) -> Result<Table> {
    let setting_count = section.lines.iter().take_while(|line| line.contains(':')).count();
    let (settings, lines) = section.lines.split_at(setting_count);
    let Settings { states, neighbourhood, symmetry } = read_settings(section, settings)?;
    let neighbours = neighbourhood.cells.len();
    let mut reader = Reader { section, states, neighbours, symmetry, variables: BTreeMap::new() };
    let mut transitions = Vec::new();
    let mut total = 0u64;
    for line in lines {
        if let Some(declaration) = line.strip_prefix("var").filter(|rest| rest.starts_with([' ', '\t'])) {
            reader.declare(line, declaration)?;
            continue;
        }
        let transition = reader.transition(line)?;
        let orders = reader.orders(&transition);
        total += transition.bindings() * orders.len() as u64;
        if total > MAX_CASES {
            let problem = format!(
                "by here its variables and symmetries expand to {total} cases, and the limit is {MAX_CASES}"
            );
            return Err(section.error(line, problem).because(Cause::OverLimit));
        }
        transitions.push((transition, orders));
    }
    let mut sets = FxHashMap::default();
    let mut cases = Vec::new();
    for (transition, orders) in &transitions {
        transition.spell_out(orders, &mut sets, &mut cases);
    }
    let mut sets = Vec::from_iter(sets);
    sets.sort_unstable_by_key(|(_, number)| *number);
    let sets = Vec::from_iter(sets.into_iter().map(|(set, _)| set));
    let tree = merge::tree(states, [&[CENTRE], neighbourhood.cells].concat(), &cases, &sets)
        .map_err(|problem| section.error(section.heading, problem).because(Cause::OverLimit))?;
    Ok(Table { tree, is_hexagonal: neighbourhood.name == "hexagonal" })
}
