//! Making a tree of a table's cases, of which the first that matches counts.

use rustc_hash::FxHashMap;

use crate::automata::rule::Tree;
use crate::automata::rule::tree::MOST_BRANCHES;

/// The most children that are looked at on the way, which takes about a second.
const MOST_WORK: usize = 1 << 26;
/// No case matches.
const NONE: u32 = u32::MAX;

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct States([u64; 4]);

impl States {
    pub fn of(states: &[u8]) -> Self {
        let mut set = Self::default();
        states.iter().for_each(|state| _ = set.insert(*state));
        set
    }

    /// Says whether it is new.
    pub fn insert(&mut self, state: u8) -> bool {
        let is_new = !self.has(state.into());
        self.0[usize::from(state / 64)] |= 1 << (state % 64);
        is_new
    }

    fn has(self, state: usize) -> bool {
        self.0[state / 64] >> (state % 64) & 1 == 1
    }
}

pub struct Case {
    /// For each level, the number of the set of states that it matches.
    pub inputs: [u32; 9],
    pub result: u8,
}

/// Nodes, each kept once. A level is counted from the results, which are level 0.
struct Forest {
    states: usize,
    nodes: Vec<u32>,
    known: FxHashMap<(usize, Box<[u32]>), u32>,
    merged: FxHashMap<[u32; 2], u32>,
    work: usize,
}

impl Forest {
    fn node(&mut self, level: usize, children: Box<[u32]>) -> Option<u32> {
        // A node costs some looking up, however few its children.
        self.work += self.states + 16;
        let start = self.nodes.len() as u32;
        let nodes = &mut self.nodes;
        let node = *self.known.entry((level, children)).or_insert_with_key(|(_, children)| {
            nodes.extend_from_slice(children);
            start
        });
        (self.work <= MOST_WORK).then_some(node)
    }

    /// What `first` gives, and where it gives nothing what `second` does.
    fn merge(&mut self, level: usize, first: u32, second: u32) -> Option<u32> {
        if first == NONE {
            return Some(second);
        } else if level == 0 || second == NONE || first == second {
            return Some(first);
        } else if let Some(merged) = self.merged.get(&[first, second]) {
            return Some(*merged);
        }
        let states = 0..self.states;
        let child = |state: usize| {
            let [first, second] = [first, second].map(|node| self.nodes[node as usize + state]);
            self.merge(level - 1, first, second)
        };
        let children = states.map(child).collect::<Option<_>>()?;
        let merged = self.node(level, children)?;
        self.merged.insert([first, second], merged);
        Some(merged)
    }

    fn of_cases(&mut self, levels: usize, cases: &[Case], sets: &[States]) -> Option<u32> {
        match cases {
            [] => Some(NONE),
            [case] => (1..=levels).try_fold(case.result.into(), |below, level| {
                let set = sets[case.inputs[levels - level] as usize];
                self.node(
                    level,
                    (0..self.states).map(|state| if set.has(state) { below } else { NONE }).collect(),
                )
            }),
            _ => {
                let (earlier, later) = cases.split_at(cases.len() / 2);
                let [earlier, later] =
                    [self.of_cases(levels, earlier, sets)?, self.of_cases(levels, later, sets)?];
                self.merge(levels, earlier, later)
            }
        }
    }

    /// The tree in which the middle cell, which is asked about first, stays as it is.
    fn unchanged(&mut self, levels: usize) -> Option<u32> {
        let states = self.states;
        let always =
            |state| (1..levels).try_fold(state, |below, level| self.node(level, vec![below; states].into()));
        let children = (0..states as u32).map(always).collect::<Option<_>>()?;
        self.node(levels, children)
    }

    /// Copies to `kept` the nodes that this one leads to.
    fn copy(&self, level: usize, node: u32, kept: &mut Vec<u32>, copied: &mut FxHashMap<u32, u32>) -> u32 {
        if let Some(copy) = if level == 0 { Some(&node) } else { copied.get(&node) } {
            return *copy;
        }
        let children = &self.nodes[node as usize..][..self.states];
        let children =
            Vec::from_iter(children.iter().map(|child| self.copy(level - 1, *child, kept, copied)));
        copied.insert(node, kept.len() as u32);
        kept.extend(children);
        copied[&node]
    }
}

pub fn tree(states: u32, cells: Vec<usize>, cases: &[Case], sets: &[States]) -> Result<Tree, String> {
    let mut forest = Forest {
        states: states as usize,
        nodes: Vec::new(),
        known: Default::default(),
        merged: Default::default(),
        work: 0,
    };
    let levels = cells.len();
    let parts = forest.of_cases(levels, cases, sets).zip(forest.unchanged(levels));
    let root = parts.and_then(|(listed, unchanged)| forest.merge(levels, listed, unchanged));
    let mut nodes = Vec::new();
    let root = root.map(|root| forest.copy(levels, root, &mut nodes, &mut Default::default()));
    match root.filter(|_| nodes.len() <= MOST_BRANCHES) {
        Some(root) => Ok(Tree { states, cells, nodes, root }),
        None => Err(format!("the table expands past the limit, a tree of {MOST_BRANCHES} branches")),
    }
}
