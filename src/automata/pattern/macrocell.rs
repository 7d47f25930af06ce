//! Golly's quadtree format. A few lines can describe more cells than any memory holds, so each node is
//! measured as it is read.

use glam::I64Vec2;

use super::{Format, Header, Measure, Sink, lines, no_pattern, syntax_error};
use crate::base::Result;

const LEAF_LEVEL: u32 = 3;
const TILE_LEVEL: u32 = 5;
const MAX_LEVEL: u32 = 62;

struct Node {
    /// Its side is 2 to this power.
    level: u32,
    measure: Measure,
    /// North-west, north-east, south-west and south-east; 0 is empty. At level 1 they are states.
    children: [usize; 4],
    /// Those of a leaf of two states.
    rows: [u8; 8],
}

/// The nodes, after an empty one at 0. The last is the root.
pub struct Macrocell(Vec<Node>);

const EMPTY: Node = Node { level: LEAF_LEVEL, measure: Measure::EMPTY, children: [0; 4], rows: [0; 8] };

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
                node.measure.run(at, 1, 1);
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
                node.measure.run(quadrant(index, level), 1, state);
                continue;
            }
            let child = self.0.get(number).filter(|child| child.level + 1 == level);
            let unknown = || format!("{number} is not an earlier node of level {}", level - 1);
            let [own, part] = [node.measure, child.ok_or_else(unknown)?.measure];
            node.measure = Measure {
                bounds: own.bounds.union(part.bounds.moved(quadrant(index, level))),
                population: own.population.saturating_add(part.population),
                tiles: own.tiles.saturating_add(part.tiles),
                highest: own.highest.max(part.highest),
            };
        }
        if level <= TILE_LEVEL {
            node.measure.tiles = node.measure.population.min(1);
        }
        Ok(node)
    }

    fn expand(&self, node: &Node, corner: I64Vec2, sink: &mut impl Sink) {
        for (index, number) in node.children.into_iter().enumerate().filter(|(_, number)| *number != 0) {
            let corner = corner + quadrant(index, node.level);
            if node.level == 1 {
                sink.run(corner, 1, number as u8);
            } else if self.0[number].measure.population > 0 {
                self.expand(&self.0[number], corner, sink);
            }
        }
        for (y, mut row) in (0..).zip(node.rows.map(u32::from)) {
            while row != 0 {
                let x = row.trailing_zeros();
                sink.run(corner + I64Vec2::new(x.into(), y), (row >> x).trailing_ones().into(), 1);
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

    fn measure(&self) -> Result<Measure> {
        Ok(self.root().measure)
    }
}
