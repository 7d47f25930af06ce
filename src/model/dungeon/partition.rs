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
}

/// The tree, breadth first, and its final leaves.
pub fn split(map: Rect, settings: &Settings, rng: &mut Rng) -> (Vec<Node>, Vec<Rect>) {
    let mut areas = vec![map];
    let mut nodes = Vec::new();
    let mut leaves = Vec::new();
    while let Some(&area) = areas.get(nodes.len()) {
        let Some(axis) = axis_to_cut(area, settings, rng) else {
            nodes.push(Node::Leaf(leaves.len() as u32));
            leaves.push(area);
            continue;
        };
        let first = rng.between(settings.min_leaf, [area.w, area.h][axis] - settings.min_leaf);
        let cut = [area.x, area.y][axis] + first;
        nodes.push(Node::Parent(Parent { area, axis, cut, children: areas.len() }));
        areas.extend(match axis {
            0 => [Rect { w: first, ..area }, Rect { x: area.x + first, w: area.w - first, ..area }],
            _ => [Rect { h: first, ..area }, Rect { y: area.y + first, h: area.h - first, ..area }],
        });
    }
    (nodes, leaves)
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
