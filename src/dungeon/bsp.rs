//! Binary space partitioning (BSP): cutting the map into the rectangles that will each hold a room.
//!
//! The tree starts as one *free* area, the whole map. Each free area is either cut in two along a random column
//! or row, which makes it a *parent* of two more free areas, or left whole as a *leaf*:
//!
//! - An area with a side longer than `max_leaf` is cut. A smaller one is cut with probability `split_chance`.
//! - The longer side is cut if it is more than 1.25 times the other. Otherwise the side is drawn at random.
//! - A cut leaves at least `min_leaf` tiles on both sides. An area that is too small for that is a leaf.
//!
//! A prefab needs a leaf of a given size and place, so [`Tree::reserve`] cuts its leaf out beforehand.
//! [`Tree::split`] then partitions all that is still free.

use super::{Rect, Settings};
use crate::base::Rng;

/// A node of the BSP tree. Nodes are kept in a list, with the root first.
#[derive(Clone, Copy)]
pub enum Node {
    /// An area that is not cut, by its index in the list of leaves. Its room has the same index.
    Leaf(u32),
    Parent(Parent),
}

/// An area that is cut in two.
#[derive(Clone, Copy)]
pub struct Parent {
    pub area: Rect,
    cut: Cut,
    /// The index of the west or north child's node. The other child's follows it.
    pub first_child: usize,
    /// Whether the cut was made to reserve a prefab's leaf. The children of such a parent are joined after all
    /// others, and not always to each other.
    pub holds_prefab: bool,
}

/// A line between two columns or two rows.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Cut {
    /// 0 for a line between columns, which divides the width, and 1 for a line between rows.
    axis: usize,
    /// The first column or row after the line.
    at: u32,
}

/// A BSP tree that is still being cut.
pub struct Tree {
    /// The area of each node.
    areas: Vec<Rect>,
    /// Each node, or `None` while its area is free.
    nodes: Vec<Option<Node>>,
    leaves: Vec<Rect>,
}

/// A finished BSP tree.
pub struct Partition {
    /// Every node, the root first.
    pub nodes: Vec<Node>,
    /// The area of each leaf. The reserved leaves come first, in the order in which they were reserved.
    pub leaves: Vec<Rect>,
}

/// An area that has been neither cut nor made a leaf.
#[derive(Clone, Copy)]
pub struct FreeArea {
    /// The index of the area's node in the tree.
    pub node: usize,
    pub area: Rect,
}

/// The part of an area that lies beyond one edge of a leaf. Strips are ordered by thickness first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Strip {
    /// The distance from the leaf's edge to the area's, in tiles.
    thickness: u32,
    /// The cut along the leaf's edge, which takes the strip off.
    cut: Cut,
    /// Which child of that cut holds the leaf: 0 or 1.
    leaf_side: usize,
}

impl Tree {
    /// A tree whose only node is the whole map, which is free.
    pub fn new(map: Rect) -> Self {
        Self { areas: vec![map], nodes: vec![None], leaves: Vec::new() }
    }

    pub fn free_areas(&self) -> impl Iterator<Item = FreeArea> {
        let all = self.areas.iter().enumerate().map(|(node, &area)| FreeArea { node, area });
        all.filter(|free| self.nodes[free.node].is_none())
    }

    /// Cuts a free area into two free areas, and returns the node of the first.
    fn make_parent(&mut self, node: usize, cut: Cut, holds_prefab: bool) -> usize {
        let area = self.areas[node];
        let first_child = self.areas.len();
        let mut first_end = area.end();
        first_end[cut.axis] = cut.at;
        let mut second_low = area.low();
        second_low[cut.axis] = cut.at;
        self.areas.extend([Rect::between(area.low(), first_end), Rect::between(second_low, area.end())]);
        self.nodes[node] = Some(Node::Parent(Parent { area, cut, first_child, holds_prefab }));
        self.nodes.extend([None; 2]);
        first_child
    }

    fn make_leaf(&mut self, node: usize) {
        self.nodes[node] = Some(Node::Leaf(self.leaves.len() as u32));
        self.leaves.push(self.areas[node]);
    }

    /// Makes `leaf`, which lies in the free area of `node`, the next leaf. Up to four strips are cut off around it,
    /// the thickest first so that it stays in one piece.
    pub fn reserve(&mut self, mut node: usize, leaf: Rect) {
        while self.areas[node] != leaf {
            let area = self.areas[node];
            let strips = [0, 1].into_iter().flat_map(|axis| {
                let low = leaf.low()[axis];
                let end = leaf.end()[axis];
                [
                    Strip { thickness: low - area.low()[axis], cut: Cut { axis, at: low }, leaf_side: 1 },
                    Strip { thickness: area.end()[axis] - end, cut: Cut { axis, at: end }, leaf_side: 0 },
                ]
            });
            let thickest = strips.max().expect("there are four strips");
            node = self.make_parent(node, thickest.cut, true) + thickest.leaf_side;
        }
        self.make_leaf(node);
    }

    /// Partitions every free area, breadth first. `start` is a tile that must end up inside a room, so no cut passes
    /// beside it.
    pub fn split(mut self, settings: &Settings, start: Option<[u32; 2]>, rng: &mut Rng) -> Partition {
        let mut node = 0;
        while let Some(&area) = self.areas.get(node) {
            if self.nodes[node].is_none() {
                if let Some(cut) = choose_cut(area, settings, start, rng) {
                    self.make_parent(node, cut, false);
                } else {
                    self.make_leaf(node);
                }
            }
            node += 1;
        }
        Partition { nodes: self.nodes.into_iter().flatten().collect(), leaves: self.leaves }
    }
}

/// Whether a column or a row is on either side of the cut before column or row `cut`. No room reaches there.
pub fn is_beside_cut(line: u32, cut: u32) -> bool {
    line == cut || line + 1 == cut
}

/// Draws the cut of an area, or `None` if it is to be a leaf. A cut that would pass beside `start` is moved.
fn choose_cut(area: Rect, settings: &Settings, start: Option<[u32; 2]>, rng: &mut Rng) -> Option<Cut> {
    let axis = choose_axis(area, settings, rng)?;
    let first = area.low()[axis] + settings.min_leaf;
    let last = area.end()[axis] - settings.min_leaf;
    let drawn = rng.between(first, last);
    let spares_start =
        |cut: &u32| !start.is_some_and(|at| area.contains(at) && is_beside_cut(at[axis], *cut));
    let at = (drawn..=last).chain((first..drawn).rev()).find(spares_start)?;
    Some(Cut { axis, at })
}

/// Draws the axis along which an area is cut, or `None` if it is to be a leaf.
fn choose_axis(area: Rect, settings: &Settings, rng: &mut Rng) -> Option<usize> {
    let Rect { w, h, .. } = area;
    if w.max(h) <= settings.max_leaf && !rng.chance(settings.split_chance) {
        return None;
    }
    // A side that is more than 5/4 of the other is cut, so that leaves stay roughly square.
    let preferred = if 4 * w > 5 * h {
        0
    } else if 4 * h > 5 * w {
        1
    } else {
        rng.below(2) as usize
    };
    [preferred, 1 - preferred].into_iter().find(|&axis| area.sides()[axis] >= 2 * settings.min_leaf)
}

impl Node {
    /// A parent's cut, as a rectangle of no width or no height. A leaf has none.
    pub fn cut_line(&self) -> Option<Rect> {
        let Self::Parent(Parent { area, cut, .. }) = *self else { return None };
        Some(if cut.axis == 0 { Rect { x: cut.at, w: 0, ..area } } else { Rect { y: cut.at, h: 0, ..area } })
    }
}

impl Parent {
    /// The two leaves that meet at a random place on the cut. A hall between those is short.
    pub fn random_facing_leaves(&self, nodes: &[Node], rng: &mut Rng) -> [u32; 2] {
        self.leaves_facing_at(self.area.random_position(rng), nodes)
    }

    /// Every pair of leaves that meet on the cut, from the north or the west.
    pub fn all_facing_leaves(&self, nodes: &[Node], leaves: &[Rect]) -> Vec<[u32; 2]> {
        let along = 1 - self.cut.axis;
        let mut position = self.area.low();
        let mut pairs = Vec::new();
        while self.area.contains(position) {
            let pair = self.leaves_facing_at(position, nodes);
            let [first_end, second_end] = pair.map(|leaf| leaves[leaf as usize].end()[along]);
            position[along] = first_end.min(second_end);
            pairs.push(pair);
        }
        pairs
    }

    /// The leaf on each side of the cut, level with a position.
    fn leaves_facing_at(&self, mut position: [u32; 2], nodes: &[Node]) -> [u32; 2] {
        [0, 1].map(|side| {
            position[self.cut.axis] = self.cut.at - 1 + side as u32;
            leaf_holding(position, self.first_child + side, nodes)
        })
    }
}

/// The leaf under `node` that holds a position.
fn leaf_holding(position: [u32; 2], mut node: usize, nodes: &[Node]) -> u32 {
    loop {
        match &nodes[node] {
            Node::Leaf(leaf) => return *leaf,
            Node::Parent(Parent { cut, first_child, .. }) => {
                node = first_child + usize::from(position[cut.axis] >= cut.at);
            }
        }
    }
}
