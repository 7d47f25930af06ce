//! A rule as a decision tree, and the `@TREE` section of a rule file, which lists one.
//!
//! Each level of the tree asks for the state of one cell, and each node has a child for each state. The
//! children of the last level are the next states.
//!
//! The section starts with `num_states=`, `num_neighbors=` and `num_nodes=`. Each line after those is a node:
//! its depth, and then its children. At depth 1 they are states, and otherwise they are the numbers of
//! earlier nodes, counted from 0. The last node is the root.

use super::MAX_STATES;
use super::section::Section;
use crate::base::Result;

/// The most children that a tree's nodes may have between them.
pub const MAX_BRANCHES: usize = 1 << 22;

/// A rule as a decision tree. Nodes may be shared by several parents.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tree {
    pub states: u32,
    /// The cell that each level asks about, from the root down. The nine are numbered row by row from the
    /// north-west.
    pub cells: Vec<usize>,
    /// The children of every node, one for each state. A child is where its node starts in this list or, at
    /// the last level, the next state.
    pub nodes: Vec<u32>,
    /// Where the root starts in `nodes`.
    pub root: u32,
}

impl Tree {
    /// The next state of the middle one of nine cells in these states.
    pub fn next(&self, around: [u8; 9]) -> u8 {
        let mut node = self.root;
        for cell in &self.cells {
            node = self.nodes[node as usize + usize::from(around[*cell])];
        }
        node as u8
    }
}

/// Reads a `@TREE` section.
pub fn read(section: &Section) -> Result<Tree> {
    let (settings, lines) =
        section.lines.split_at(section.lines.iter().take_while(|line| line.contains('=')).count());
    let setting = |name: &str, allowed: &str, is_allowed: &dyn Fn(usize) -> bool| {
        let pairs = settings.iter().filter_map(|line| line.split_once('='));
        let value = pairs.rev().find(|(key, _)| key.trim() == name).map(|(_, value)| value.trim());
        let value = value
            .ok_or_else(|| section.error(section.heading, format!("{name}= must come before the nodes")))?;
        let number = value.parse().ok().filter(|number| is_allowed(*number));
        number.ok_or_else(|| section.error(value, format!("{name} must be {allowed}")))
    };
    let states =
        setting("num_states", "from 2 to 256", &|states| (2..=MAX_STATES as usize).contains(&states))?;
    // Golly's order is any corners, and then north, west, east, south and the middle.
    let cells = match setting("num_neighbors", "4 or 8", &|count| count == 4 || count == 8)? {
        4 => vec![1, 3, 5, 7, 4],
        _ => vec![0, 2, 6, 8, 1, 3, 5, 7, 4],
    };
    let max_nodes = MAX_BRANCHES / states;
    setting("num_nodes", &format!("from 1 to {max_nodes}"), &|count| (1..=max_nodes).contains(&count))?;
    setting("num_nodes", &format!("{}, the nodes that follow", lines.len()), &|count| count == lines.len())?;

    let mut nodes = Vec::new();
    let mut depths = Vec::new();
    for line in lines {
        let words = Vec::from_iter(line.split_whitespace());
        if words.len() != states + 1 {
            let problem =
                format!("a node is its depth and {states} children, and this is {} numbers", words.len());
            return Err(section.error(line, problem));
        }
        let depth = words[0].parse().ok().filter(|depth| (1..=cells.len()).contains(depth));
        let depth =
            depth.ok_or_else(|| section.error(line, format!("a depth is from 1 to {}", cells.len())))?;
        for word in &words[1..] {
            let child = match word.parse::<usize>() {
                Ok(state) if depth == 1 && state < states => state,
                Ok(child) if depth > 1 && depths.get(child) == Some(&(depth - 1)) => child * states,
                _ if depth == 1 => {
                    return Err(section.error(word, format!("`{word:.40}` is not a state below {states}")));
                }
                _ => {
                    let problem = format!("`{word:.40}` is not an earlier node of depth {}", depth - 1);
                    return Err(section.error(word, problem));
                }
            };
            nodes.push(child as u32);
        }
        depths.push(depth);
    }
    if depths.last() != Some(&cells.len()) {
        let problem = format!("the last node is the root, and its depth must be {}", cells.len());
        return Err(section.error(lines[lines.len() - 1], problem));
    }
    Ok(Tree { states: states as u32, cells, root: (nodes.len() - states) as u32, nodes })
}
