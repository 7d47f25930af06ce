//! Golly's quadtree format. A few lines can describe more cells than any memory holds, so each node is
//! measured as it is read.

use glam::I64Vec2;

use super::{Bounds, Format, Header, Sink, lines, no_pattern, syntax_error};
use crate::base::Result;

const LEAF_LEVEL: u32 = 3;
const MAX_LEVEL: u32 = 62;

struct Node {
    /// Its side is 2 to this power.
    level: u32,
    bounds: Bounds,
    /// North-west, north-east, south-west and south-east; 0 is empty.
    children: [usize; 4],
    rows: [u8; 8],
}

/// The nodes, after an empty one at 0. The last is the root.
pub struct Macrocell(Vec<Node>);

const EMPTY: Node = Node { level: LEAF_LEVEL, bounds: Bounds::EMPTY, children: [0; 4], rows: [0; 8] };

fn quadrant(index: usize, level: u32) -> I64Vec2 {
    I64Vec2::new(index as i64 % 2, index as i64 / 2) << (level - 1)
}

fn leaf(text: &str, line: &str) -> Result<Node> {
    let mut node = EMPTY;
    let mut at = I64Vec2::ZERO;
    for (index, cell) in line.char_indices() {
        match cell {
            '$' => at = I64Vec2::new(0, at.y + 1),
            '.' => at.x += 1,
            '*' if at.max_element() < 8 => {
                node.rows[at.y as usize] |= 1 << at.x;
                node.bounds.run(at, 1);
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
        let mut tree = Self(vec![EMPTY]);
        let mut header = Header::default();
        for line in lines(text).filter(|line| !line.is_empty()).skip(1) {
            if let Some(rule) = line.strip_prefix("#R") {
                header.read_rule(text, rule)?;
            } else if let Some(count) = line.strip_prefix("#G") {
                header.generation = count.trim().parse().unwrap_or(0);
            } else if line.starts_with(['.', '*', '$']) {
                tree.0.push(leaf(text, line)?);
            } else if !line.starts_with('#') {
                tree.0.push(tree.branch(line).map_err(|problem| syntax_error(text, line, problem))?);
            }
        }
        // Golly writes an empty board with its rule and no node.
        if tree.0.len() == 1 && header.rule.is_none() {
            return Err(no_pattern());
        }
        // The root is centred on the origin, but for Golly's rows, which it counts from the south.
        header.position = Some(I64Vec2::Y - (1i64 << (tree.root().level - 1)));
        Ok((tree, header))
    }

    fn root(&self) -> &Node {
        &self.0[self.0.len() - 1]
    }

    fn branch(&self, line: &str) -> Result<Node, String> {
        let numbers: Option<Vec<usize>> = line.split_whitespace().map(|word| word.parse().ok()).collect();
        let Some(&[level, nw, ne, sw, se]) = numbers.as_deref() else {
            return Err("a node is five numbers: its level and its four children".into());
        };
        let level = match u32::try_from(level).unwrap_or(u32::MAX) {
            ..=LEAF_LEVEL => return Err("nodes this small belong to a rule with more than two states".into()),
            level @ ..=MAX_LEVEL => level,
            _ => {
                let width = format!("a node of level {level} is 2^{level} cells wide");
                return Err(format!("{width}, and the limit is level {MAX_LEVEL}"));
            }
        };
        let mut node = Node { level, children: [nw, ne, sw, se], ..EMPTY };
        for (index, number) in node.children.into_iter().enumerate().filter(|(_, number)| *number != 0) {
            let child = self.0.get(number).filter(|child| child.level + 1 == level);
            let unknown = || format!("{number} is not an earlier node of level {}", level - 1);
            let bounds = child.ok_or_else(unknown)?.bounds;
            if !bounds.is_empty() {
                node.bounds.add(bounds.0[0] + quadrant(index, level), bounds.0[1] + quadrant(index, level));
            }
        }
        Ok(node)
    }

    fn expand(&self, node: &Node, corner: I64Vec2, sink: &mut impl Sink) {
        if node.level > LEAF_LEVEL {
            let children = node.children.iter().map(|number| &self.0[*number]).enumerate();
            let alive = children.filter(|(_, child)| !child.bounds.is_empty());
            return alive
                .for_each(|(index, child)| self.expand(child, corner + quadrant(index, node.level), sink));
        }
        for (y, mut row) in (0..).zip(node.rows.map(u32::from)) {
            while row != 0 {
                let x = row.trailing_zeros();
                sink.run(corner + I64Vec2::new(x.into(), y), (row >> x).trailing_ones().into());
                row &= row + (1 << x);
            }
        }
    }
}

impl Format for Macrocell {
    fn walk(&self, sink: &mut impl Sink) -> Result<()> {
        self.expand(self.root(), I64Vec2::ZERO, sink);
        Ok(())
    }

    fn bounds(&self) -> Result<Bounds> {
        Ok(self.root().bounds)
    }
}
