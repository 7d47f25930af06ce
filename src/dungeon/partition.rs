//! Splitting the map into leaves.

use super::{Rect, Settings};
use crate::base::Rng;

#[derive(Clone, Copy)]
pub enum Node {
    /// An index into the final leaves.
    Leaf(u32),
    Parent(Parent),
}

#[derive(Clone, Copy)]
pub struct Parent {
    pub area: Rect,
    /// 0 if the width is cut, 1 if the height.
    axis: usize,
    /// The first column or row of the second child.
    cut: u32,
    /// The first child's node. The second follows it.
    pub children: usize,
    /// Then its children are joined last, and not always to each other.
    pub holds_prefab: bool,
}

/// Areas that are being cut up. The first is the whole map.
pub struct Tree {
    areas: Vec<Rect>,
    /// `None` for an area that is still free.
    nodes: Vec<Option<Node>>,
    leaves: Vec<Rect>,
}

impl Tree {
    pub fn new(map: Rect) -> Self {
        Self { areas: vec![map], nodes: vec![None], leaves: Vec::new() }
    }

    /// Each free area, and its node.
    pub fn free(&self) -> impl Iterator<Item = (usize, Rect)> {
        self.areas.iter().copied().enumerate().filter(|(node, _)| self.nodes[*node].is_none())
    }

    /// Gives the first child.
    fn cut(&mut self, node: usize, axis: usize, cut: u32, holds_prefab: bool) -> usize {
        let area = self.areas[node];
        let children = self.areas.len();
        let [mut low, mut end] = [area.low(), area.end()];
        [low[axis], end[axis]] = [cut; 2];
        self.areas.extend([Rect::between(area.low(), end), Rect::between(low, area.end())]);
        self.nodes[node] = Some(Node::Parent(Parent { area, axis, cut, children, holds_prefab }));
        self.nodes.extend([None; 2]);
        children
    }

    fn close(&mut self, node: usize) {
        self.nodes[node] = Some(Node::Leaf(self.leaves.len() as u32));
        self.leaves.push(self.areas[node]);
    }

    /// Makes the next leaf of a part of a free area. The widest remainder is cut off first, and so stays whole.
    pub fn reserve(&mut self, mut node: usize, leaf: Rect) {
        while self.areas[node] != leaf {
            let area = self.areas[node];
            let edges = [0, 1].into_iter().flat_map(|axis| {
                let before = (leaf.low()[axis] - area.low()[axis], axis, leaf.low()[axis], 1);
                [before, (area.end()[axis] - leaf.end()[axis], axis, leaf.end()[axis], 0)]
            });
            let (_, axis, cut, side) = edges.max().expect("there are four");
            node = self.cut(node, axis, cut, true) + side;
        }
        self.close(node);
    }

    /// Splits all that is free, breadth first, and gives the nodes and the leaves. No cut passes beside `start`.
    pub fn split(
        mut self,
        settings: &Settings,
        start: Option<[u32; 2]>,
        rng: &mut Rng,
    ) -> (Vec<Node>, Vec<Rect>) {
        for node in 0.. {
            let Some(&area) = self.areas.get(node) else { break };
            if self.nodes[node].is_some() {
                continue;
            }
            let cut = axis_to_cut(area, settings, rng).and_then(|axis| {
                let [low, high] =
                    [area.low()[axis] + settings.min_leaf, area.end()[axis] - settings.min_leaf];
                let drawn = rng.between(low, high);
                let is_clear = |cut: &u32| !start.is_some_and(|at| area.holds(at) && borders(at[axis], *cut));
                Some((axis, (drawn..=high).chain((low..drawn).rev()).find(is_clear)?))
            });
            match cut {
                Some((axis, cut)) => drop(self.cut(node, axis, cut, false)),
                None => self.close(node),
            }
        }
        (self.nodes.into_iter().flatten().collect(), self.leaves)
    }
}

/// Whether a column or a row is next to a cut, where only wall can be.
pub fn borders(line: u32, cut: u32) -> bool {
    line == cut || line + 1 == cut
}

fn axis_to_cut(Rect { w, h, .. }: Rect, settings: &Settings, rng: &mut Rng) -> Option<usize> {
    if w.max(h) <= settings.max_leaf && !rng.chance(settings.split_chance) {
        return None;
    }
    let preferred = match (4 * w > 5 * h, 4 * h > 5 * w) {
        (true, _) => 0,
        (_, true) => 1,
        _ => rng.below(2) as usize,
    };
    [preferred, 1 - preferred].into_iter().find(|&axis| [w, h][axis] >= 2 * settings.min_leaf)
}

impl Node {
    /// A parent's cut, as a line.
    pub fn cut(&self) -> Option<Rect> {
        let Self::Parent(Parent { area, axis, cut, .. }) = *self else { return None };
        Some(if axis == 0 { Rect { x: cut, w: 0, ..area } } else { Rect { y: cut, h: 0, ..area } })
    }
}

impl Parent {
    /// The two leaves that meet at a random place on the cut. Joining those keeps halls short.
    pub fn facing_leaves(&self, nodes: &[Node], rng: &mut Rng) -> [u32; 2] {
        self.leaves_beside(super::halls::point_in(&self.area, rng), nodes)
    }

    /// Every two leaves that meet on the cut.
    pub fn all_facing_leaves(&self, nodes: &[Node], leaves: &[Rect]) -> Vec<[u32; 2]> {
        let mut point = [self.area.x, self.area.y];
        let mut pairs = Vec::new();
        let along = 1 - self.axis;
        while self.area.holds(point) {
            let pair = self.leaves_beside(point, nodes);
            let [a, b] =
                pair.map(|leaf| leaves[leaf as usize]).map(|leaf| [leaf.x + leaf.w, leaf.y + leaf.h][along]);
            point[along] = a.min(b);
            pairs.push(pair);
        }
        pairs
    }

    fn leaves_beside(&self, mut point: [u32; 2], nodes: &[Node]) -> [u32; 2] {
        [0, 1].map(|side| {
            point[self.axis] = self.cut - 1 + side as u32;
            let mut node = self.children + side;
            loop {
                node = match &nodes[node] {
                    Node::Leaf(leaf) => return *leaf,
                    Node::Parent(parent) => parent.children + usize::from(point[parent.axis] >= parent.cut),
                };
            }
        })
    }
}
