//! The `@TABLE` section: transitions, with their variables and symmetries.

mod merge;

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use super::file::Section;
use super::{CENTRE, MOST_STATES, Tree};
use crate::base::Result;
use merge::{Case, States};

/// The most cases that a table may stand for, once its variables and symmetries are spelt out.
const MOST_CASES: u64 = 1 << 20;

/// Each one's name, its neighbours in the table's order, and its symmetries besides `none` and `permute`.
const NEIGHBOURHOODS: [(&str, &[usize], &[&str]); 4] = [
    ("vonNeumann", &[1, 5, 7, 3], &["rotate4", "rotate4reflect", "reflect_horizontal"]),
    (
        "Moore",
        &[1, 2, 5, 8, 7, 6, 3, 0],
        &["rotate4", "rotate8", "rotate4reflect", "rotate8reflect", "reflect_horizontal"],
    ),
    ("hexagonal", &[1, 5, 8, 7, 3, 0], &["rotate2", "rotate3", "rotate6", "rotate6reflect"]),
    ("oneDimensional", &[3, 5], &["reflect"]),
];

/// A line, before it is spelt out.
struct Transition<'a> {
    line: &'a str,
    /// For the middle cell, each neighbour and the result: the word, and the states that it stands for.
    terms: Vec<(&'a str, Vec<u8>)>,
    /// The variables that occur more than once, and so mean one state at a time. The first changes fastest.
    bound: Vec<(&'a str, Vec<u8>)>,
}

struct Reader<'a> {
    section: &'a Section<'a>,
    states: u32,
    neighbours: usize,
    symmetry: &'a str,
    variables: BTreeMap<&'a str, Vec<u8>>,
}

impl<'a> Reader<'a> {
    fn values(&self, word: &str) -> Result<Vec<u8>> {
        let problem = match (self.variables.get(word), word.parse::<u32>()) {
            (Some(values), _) => return Ok(values.clone()),
            (_, Ok(state)) if state < self.states => return Ok(vec![state as u8]),
            (_, Ok(state)) => format!("there is no state {state}: n_states is {}", self.states),
            _ => format!("`{word:.40}` is not a state, or a variable declared above"),
        };
        Err(self.section.error(word, problem))
    }

    fn declare(&mut self, line: &'a str, declaration: &'a str) -> Result<()> {
        let mut words = declaration.split(['=', '{', '}', ',', ' ', '\t']).filter(|word| !word.is_empty());
        let name = words.next().filter(|_| declaration.contains('='));
        let mut values = Vec::new();
        let mut seen = States::default();
        for word in words {
            values.extend(self.values(word)?.into_iter().filter(|state| seen.insert(*state)));
        }
        let Some(name) = name.filter(|_| !values.is_empty()) else {
            return Err(self.section.error(line, "a variable is declared as in var a={0,1,2}"));
        };
        self.variables.insert(name, values);
        Ok(())
    }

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
        let terms = words.iter().map(|word| Ok((*word, self.values(word)?))).collect::<Result<Vec<_>>>()?;
        let repeats = |(word, values): &(&str, Vec<u8>)| {
            values.len() > 1 && words.iter().filter(|other| *other == word).count() > 1
        };
        let bound = Vec::from_iter(BTreeSet::from_iter(terms.iter().filter(|term| repeats(term)).cloned()));
        let result = &terms[terms.len() - 1];
        if result.1.len() > 1 && !bound.contains(result) {
            let problem = format!("the result `{}` is a variable that is not among the inputs", result.0);
            return Err(self.section.error(result.0, problem));
        }
        Ok(Transition { line, terms, bound })
    }

    /// The orders in which a transition's neighbours may be read. Of those that say the same, one is enough.
    fn orders(&self, transition: &Transition) -> Vec<Vec<usize>> {
        let count = self.neighbours;
        let terms = &transition.terms[1..=count];
        let meaning = |index: usize| {
            (transition.bound.contains(&terms[index]).then_some(terms[index].0), &terms[index].1)
        };
        let first_alike =
            |index: usize| (0..index).find(|other| meaning(*other) == meaning(index)).unwrap_or(index);
        let mut order = Vec::from_iter((0..count).map(first_alike));
        let mut orders = Vec::new();
        if self.symmetry == "permute" || self.symmetry == "reflect" {
            order.sort_unstable();
            orders.push(order.clone());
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
    fn bindings(&self) -> u64 {
        self.bound.iter().map(|(_, values)| values.len() as u64).product()
    }

    /// Adds its cases. `sets` numbers the sets of states.
    fn spell_out(&self, orders: &[Vec<usize>], sets: &mut FxHashMap<States, u32>, cases: &mut Vec<Case>) {
        for mut binding in 0..self.bindings() as usize {
            let chosen = Vec::from_iter(self.bound.iter().map(|(name, values)| {
                let value = &values[binding % values.len()..][..1];
                binding /= values.len();
                (*name, value)
            }));
            let values = Vec::from_iter(self.terms.iter().map(|(word, all)| {
                chosen.iter().find(|(name, _)| name == word).map_or(&all[..], |(_, value)| value)
            }));
            let numbers = Vec::from_iter(values.iter().map(|values| {
                let next = sets.len() as u32;
                *sets.entry(States::of(values)).or_insert(next)
            }));
            cases.extend(orders.iter().map(|order| {
                let mut inputs = [numbers[0]; 9];
                order.iter().zip(&mut inputs[1..]).for_each(|(from, input)| *input = numbers[from + 1]);
                Case { inputs, result: values[values.len() - 1][0] }
            }));
        }
    }
}

/// And whether it is hexagonal.
pub fn read<'a>(section: &'a Section<'a>) -> Result<(Tree, bool)> {
    let (settings, lines) =
        section.lines.split_at(section.lines.iter().take_while(|line| line.contains(':')).count());
    let setting = |name: &str| {
        let pairs = settings.iter().filter_map(|line| line.split_once(':'));
        let value = pairs.rev().find(|(key, _)| key.trim().replace("bour", "bor").eq_ignore_ascii_case(name));
        let missing = || {
            section.error(section.heading, format!("{name}: must come before the variables and transitions"))
        };
        value.map(|(_, value)| value.trim()).ok_or_else(missing)
    };
    let given = setting("n_states")?;
    let states = given.parse().ok().filter(|states| (2..=MOST_STATES).contains(states));
    let states =
        states.ok_or_else(|| section.error(given, format!("n_states must be from 2 to {MOST_STATES}")))?;
    let given = setting("neighborhood")?;
    let Some(&(name, neighbours, symmetries)) =
        NEIGHBOURHOODS.iter().find(|own| own.0.eq_ignore_ascii_case(given))
    else {
        let known = NEIGHBOURHOODS.map(|(name, ..)| name).join(", ");
        return Err(section.error(given, format!("the neighborhood `{given:.40}` is not one of {known}")));
    };
    let given = setting("symmetries")?;
    let symmetries = [&["none", "permute"], symmetries].concat();
    let Some(symmetry) = symmetries.iter().find(|own| own.eq_ignore_ascii_case(given)) else {
        return Err(
            section.error(given, format!("the symmetries of {name} are one of {}", symmetries.join(", ")))
        );
    };

    let mut reader =
        Reader { section, states, neighbours: neighbours.len(), symmetry, variables: BTreeMap::new() };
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
        if total > MOST_CASES {
            let problem = format!(
                "by here its variables and symmetries expand to {total} cases, and the limit is {MOST_CASES}"
            );
            return Err(section.error(transition.line, problem));
        }
        transitions.push((transition, orders));
    }
    let mut sets = FxHashMap::default();
    let mut cases = Vec::new();
    transitions.iter().for_each(|(transition, orders)| transition.spell_out(orders, &mut sets, &mut cases));
    let mut sets = Vec::from_iter(sets);
    sets.sort_unstable_by_key(|(_, number)| *number);
    let sets = Vec::from_iter(sets.into_iter().map(|(set, _)| set));
    let tree = merge::tree(states, [&[CENTRE], neighbours].concat(), &cases, &sets);
    Ok((tree.map_err(|problem| section.error(section.heading, problem))?, name == "hexagonal"))
}
