//! A rule as a tree of decisions, and the `@TREE` section that lists one.

use super::MOST_STATES;
use super::file::Section;
use crate::base::Result;

/// The most children that a tree's nodes may have between them.
pub const MOST_BRANCHES: usize = 1 << 22;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tree {
    pub states: u32,
    /// The cell that each level asks about, of the nine from the north-west.
    pub cells: Vec<usize>,
    /// A child for each state of each node: where that node starts or, at the last level, the next state.
    pub nodes: Vec<u32>,
    pub root: u32,
}

impl Tree {
    pub fn next(&self, around: [u8; 9]) -> u8 {
        self.cells.iter().fold(self.root, |node, cell| self.nodes[node as usize + usize::from(around[*cell])])
            as u8
    }
}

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
        setting("num_states", "from 2 to 256", &|states| (2..=MOST_STATES as usize).contains(&states))?;
    let cells = match setting("num_neighbors", "4 or 8", &|count| count == 4 || count == 8)? {
        4 => vec![1, 3, 5, 7, 4],
        _ => vec![0, 2, 6, 8, 1, 3, 5, 7, 4],
    };
    let most = MOST_BRANCHES / states;
    setting("num_nodes", &format!("from 1 to {most}"), &|count| (1..=most).contains(&count))?;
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
            nodes.push(match word.parse::<usize>() {
                Ok(state) if depth == 1 && state < states => state,
                Ok(child) if depth > 1 && depths.get(child) == Some(&(depth - 1)) => child * states,
                _ if depth == 1 => {
                    return Err(section.error(word, format!("`{word:.40}` is not a state below {states}")));
                }
                _ => {
                    return Err(section
                        .error(word, format!("`{word:.40}` is not an earlier node of depth {}", depth - 1)));
                }
            } as u32);
        }
        depths.push(depth);
    }
    if depths.last() != Some(&cells.len()) {
        let problem = format!("the last node is the root, and its depth must be {}", cells.len());
        return Err(section.error(lines[lines.len() - 1], problem));
    }
    Ok(Tree { states: states as u32, cells, root: (nodes.len() - states) as u32, nodes })
}
