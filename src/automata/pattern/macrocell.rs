//! Macrocell, Golly's quadtree format, whose files start with `[M2]`.
//!
//! `#R` gives the rule and `#G` the generation. Each line that does not start with `#` is a node. Nodes are
//! numbered from 1, and the last is the root. A node is either:
//!
//! - a leaf of 8 by 8 cells of two states, drawn with `.`, `*` and a `$` after each row; or
//! - five numbers: its *level*, and its north-west, north-east, south-west and south-east children. It is
//!   2^level cells wide, and a child of 0 is empty. At level 1 the children are states.
//!
//! A few lines can describe more cells than any memory holds, so each node is summarised as it is read, and
//! nothing is expanded until the root is known to fit.

use glam::I64Vec2;

use super::{Header, PatternReader, RunSink, Summary, lines, no_pattern, syntax_error};
use crate::base::Result;

/// The level of a leaf, which is 8 cells wide.
const LEAF_LEVEL: u32 = 3;
/// The level of a node that is as wide as a tile.
const TILE_LEVEL: u32 = 5;
/// The highest level whose width an `i64` holds.
const MAX_LEVEL: u32 = 62;

struct Node {
    /// The node's side, in cells, is 2 to this power.
    level: u32,
    summary: Summary,
    /// The numbers of the north-west, north-east, south-west and south-east children, with 0 for an empty
    /// one. At level 1 they are states.
    children: [usize; 4],
    /// The cells of a leaf, a byte for each row. They are 0 in any other node.
    rows: [u8; 8],
}

/// A macrocell file that has been read, but not expanded.
pub struct Macrocell {
    /// The nodes by their numbers, after an empty one at 0. The last is the root.
    nodes: Vec<Node>,
}

const EMPTY: Node = Node { level: LEAF_LEVEL, summary: Summary::EMPTY, children: [0; 4], rows: [0; 8] };

/// The offset, in cells, of the child with this index from the corner of a node of this level.
fn quadrant(index: usize, level: u32) -> I64Vec2 {
    I64Vec2::new(index as i64 % 2, index as i64 / 2) << (level - 1)
}

/// Reads a leaf from `line`, which is a slice of the file's `text`.
fn leaf(text: &str, line: &str) -> Result<Node> {
    let mut node = EMPTY;
    let mut at = I64Vec2::ZERO;
    for (index, cell) in line.char_indices() {
        match cell {
            '$' => at = I64Vec2::new(0, at.y + 1),
            '.' => at.x += 1,
            '*' if at.max_element() < 8 => {
                node.rows[at.y as usize] |= 1 << at.x;
                node.summary.add_run(at, 1, 1);
                at.x += 1;
            }
            _ => {
                let problem = "a leaf is at most 8 rows of 8 cells, in . * and $";
                return Err(syntax_error(text, &line[index..], problem));
            }
        }
    }
    Ok(node)
}

impl Macrocell {
    pub fn new(text: &str) -> Result<(Self, Header)> {
        let mut tree = Self { nodes: vec![EMPTY] };
        let mut header = Header::default();
        for line in lines(text).filter(|line| !line.is_empty()).skip(1) {
            if let Some(rule) = line.strip_prefix("#R") {
                header.read_rule(text, rule)?;
            } else if let Some(count) = line.strip_prefix("#G") {
                header.generation = count.trim().parse().unwrap_or(0);
            } else if line.starts_with(['.', '*', '$']) {
                tree.nodes.push(leaf(text, line)?);
            } else if !line.starts_with('#') {
                tree.nodes.push(tree.branch(line).map_err(|problem| syntax_error(text, line, problem))?);
            }
        }
        // Golly writes an empty board with its rule and no node.
        if tree.nodes.len() == 1 && header.rule.is_none() {
            return Err(no_pattern());
        }
        // The root is centred on the origin, but for Golly's rows, which it counts from the south.
        header.position = Some(I64Vec2::Y - (1i64 << (tree.root().level - 1)));
        Ok((tree, header))
    }

    fn root(&self) -> &Node {
        &self.nodes[self.nodes.len() - 1]
    }

    /// Reads a node of five numbers. An error is the problem alone, and the caller adds its place.
    fn branch(&self, line: &str) -> Result<Node, String> {
        let numbers: Option<Vec<usize>> = line.split_whitespace().map(|word| word.parse().ok()).collect();
        let Some(&[level, nw, ne, sw, se]) = numbers.as_deref() else {
            return Err("a node is five numbers: its level and its four children".into());
        };
        let level = match u32::try_from(level).unwrap_or(u32::MAX) {
            0 => return Err("a node's level is at least 1".into()),
            level @ ..=MAX_LEVEL => level,
            _ => {
                let width = format!("a node of level {level} is 2^{level} cells wide");
                return Err(format!("{width}, and the limit is level {MAX_LEVEL}"));
            }
        };
        let mut node = Node { level, children: [nw, ne, sw, se], ..EMPTY };
        for (index, number) in node.children.into_iter().enumerate().filter(|(_, number)| *number != 0) {
            if level == 1 {
                let state = u8::try_from(number)
                    .map_err(|_| format!("there is no state {number}: the last is 255"))?;
                node.summary.add_run(quadrant(index, level), 1, state);
                continue;
            }
            let child = self.nodes.get(number).filter(|child| child.level + 1 == level);
            let unknown = || format!("{number} is not an earlier node of level {}", level - 1);
            let own = node.summary;
            let part = child.ok_or_else(unknown)?.summary;
            node.summary = Summary {
                bounds: own.bounds.union(part.bounds.moved(quadrant(index, level))),
                population: own.population.saturating_add(part.population),
                tiles: own.tiles.saturating_add(part.tiles),
                highest_state: own.highest_state.max(part.highest_state),
            };
        }
        if level <= TILE_LEVEL {
            node.summary.tiles = node.summary.population.min(1);
        }
        Ok(node)
    }

    /// Gives the sink the live cells of a node whose north-west cell is at `corner`.
    fn expand(&self, node: &Node, corner: I64Vec2, sink: &mut impl RunSink) {
        for (index, number) in node.children.into_iter().enumerate().filter(|(_, number)| *number != 0) {
            let corner = corner + quadrant(index, node.level);
            if node.level == 1 {
                sink.add_run(corner, 1, number as u8);
            } else if self.nodes[number].summary.population > 0 {
                self.expand(&self.nodes[number], corner, sink);
            }
        }
        for (y, mut row) in (0..).zip(node.rows.map(u32::from)) {
            while row != 0 {
                let x = row.trailing_zeros();
                sink.add_run(corner + I64Vec2::new(x.into(), y), (row >> x).trailing_ones().into(), 1);
                // Adding the run's lowest bit carries through the run, which clears it.
                row &= row + (1 << x);
            }
        }
    }
}

impl PatternReader for Macrocell {
    fn walk(&self, sink: &mut impl RunSink) -> Result<()> {
        self.expand(self.root(), I64Vec2::ZERO, sink);
        Ok(())
    }

    fn summary(&self) -> Result<Summary> {
        Ok(self.root().summary)
    }
}
