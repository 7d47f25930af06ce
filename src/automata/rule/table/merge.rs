//! Making a decision tree of a table's cases, of which the first that matches counts.
//!
//! Each case is a tree of its own, which gives its result where it matches and [`NONE`] elsewhere. Those
//! trees are merged in pairs, and lastly with one that leaves every cell as it is. Equal nodes are stored
//! once, which keeps the trees small.

use rustc_hash::FxHashMap;

use crate::automata::rule::Tree;
use crate::automata::rule::tree::MAX_BRANCHES;

/// The most children that may be looked at while a tree is built, which takes about a second.
const MAX_WORK: usize = 1 << 26;
/// The work of looking a node up, however few its children, counted as children.
const NODE_WORK: usize = 16;
/// The child that says that no case matches.
const NONE: u32 = u32::MAX;

/// A set of states, with a bit for each.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct StateSet([u64; 4]);

impl StateSet {
    pub fn of(states: &[u8]) -> Self {
        let mut set = Self::default();
        for state in states {
            set.insert(*state);
        }
        set
    }

    /// Adds a state, and says whether it was new to the set.
    pub fn insert(&mut self, state: u8) -> bool {
        let is_new = !self.has(state.into());
        self.0[usize::from(state / 64)] |= 1 << (state % 64);
        is_new
    }

    fn has(self, state: usize) -> bool {
        self.0[state / 64] >> (state % 64) & 1 == 1
    }
}

/// One way in which a transition can match.
pub struct Case {
    /// For each cell that the tree asks about, in order, the number of the set of states that matches.
    pub inputs: [u32; 9],
    pub result: u8,
}

/// The nodes of many trees, each stored once. A node is named by where it starts in `nodes`. Levels are
/// counted up from the results, which are level 0.
///
/// The methods that make nodes return `None` once the work has passed [`MAX_WORK`].
struct Forest {
    states: usize,
    /// The children of every node, one for each state.
    nodes: Vec<u32>,
    /// Each node, by its level and children.
    known: FxHashMap<(usize, Box<[u32]>), u32>,
    /// The result of each merge that has been done.
    merged: FxHashMap<[u32; 2], u32>,
    /// The number of children that have been looked at so far.
    work: usize,
}

impl Forest {
    /// The node with these children, which is added if it is new.
    fn node(&mut self, level: usize, children: Box<[u32]>) -> Option<u32> {
        self.work += self.states + NODE_WORK;
        let start = self.nodes.len() as u32;
        let nodes = &mut self.nodes;
        let node = *self.known.entry((level, children)).or_insert_with_key(|(_, children)| {
            nodes.extend_from_slice(children);
            start
        });
        (self.work <= MAX_WORK).then_some(node)
    }

    /// The tree that gives what `first` does, and what `second` does where `first` gives [`NONE`].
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

    /// The tree that gives the result of the first of these cases to match.
    fn of_cases(&mut self, levels: usize, cases: &[Case], sets: &[StateSet]) -> Option<u32> {
        match cases {
            [] => Some(NONE),
            [case] => {
                let mut below = u32::from(case.result);
                for level in 1..=levels {
                    let set = sets[case.inputs[levels - level] as usize];
                    let children = (0..self.states).map(|state| if set.has(state) { below } else { NONE });
                    below = self.node(level, children.collect())?;
                }
                Some(below)
            }
            _ => {
                let (earlier, later) = cases.split_at(cases.len() / 2);
                let earlier = self.of_cases(levels, earlier, sets)?;
                let later = self.of_cases(levels, later, sets)?;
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

    /// Copies a node and all that it leads to into `kept`, and returns where it starts there. `copied` has
    /// the nodes that are there already.
    fn copy(&self, level: usize, node: u32, kept: &mut Vec<u32>, copied: &mut FxHashMap<u32, u32>) -> u32 {
        if level == 0 {
            return node;
        }
        if let Some(copy) = copied.get(&node) {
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

/// The tree of a table's cases. `cells` are those that it asks about, from the middle one on, and `sets` are
/// the sets of states that the cases refer to. An error says that the tree would be too large.
pub fn tree(states: u32, cells: Vec<usize>, cases: &[Case], sets: &[StateSet]) -> Result<Tree, String> {
    let mut forest = Forest {
        states: states as usize,
        nodes: Vec::new(),
        known: Default::default(),
        merged: Default::default(),
        work: 0,
    };
    let levels = cells.len();
    let too_large = || format!("the table expands past the limit, a tree of {MAX_BRANCHES} branches");
    let listed = forest.of_cases(levels, cases, sets).ok_or_else(too_large)?;
    let unchanged = forest.unchanged(levels).ok_or_else(too_large)?;
    let root = forest.merge(levels, listed, unchanged).ok_or_else(too_large)?;
    let mut nodes = Vec::new();
    let root = forest.copy(levels, root, &mut nodes, &mut Default::default());
    if nodes.len() > MAX_BRANCHES {
        return Err(too_large());
    }
    Ok(Tree { states, cells, nodes, root })
}
