//! Shrinks a planar graph to one node, by merging the two ends of an edge again and again, and undoes that.
//!
//! Two nodes with a neighbour in common form a triangle with it. They are merged only if nothing lies inside that
//! triangle, since its two other edges become one. A planar graph always has such a pair.

use crate::base::{Rng, SharedSort};

/// The record of one merge.
pub struct Merge {
    /// The node that stands for both.
    pub kept: usize,
    pub removed: usize,
    /// Each node whose neighbours changed, with its list from before.
    earlier_lists: Vec<(usize, Vec<usize>)>,
}

/// A graph whose nodes are being merged.
pub struct Merger {
    /// Each node's neighbours in order around it. A removed node has none.
    pub rotation: Vec<Vec<usize>>,
    /// The area that each node wants, with those of all that were merged into it.
    pub areas: Vec<f64>,
}

impl Merger {
    /// Merges all nodes but `marker` into one, and returns the merges in rounds. A node takes part in one merge of a
    /// round at most, and small nodes go first. The node `pinned` is never the one that is removed.
    pub fn merge_all(&mut self, marker: usize, pinned: Option<usize>, rng: &mut Rng) -> Vec<Vec<Merge>> {
        let mut nodes = Vec::from_iter(0..marker);
        let mut rounds = Vec::new();
        while nodes.len() > 1 {
            rng.shuffle(&mut nodes);
            nodes.order_by(|a, b| self.areas[*a].total_cmp(&self.areas[*b]));
            let mut is_taken = vec![false; marker + 1];
            is_taken[marker] = true;
            let mut round = Vec::new();
            for &node in &nodes {
                if is_taken[node] {
                    continue;
                }
                let partners = self.rotation[node].iter().filter(|other| !is_taken[**other]);
                let partners = partners.filter(|other| self.can_merge(node, **other));
                if let Some(&partner) = partners.min_by(|a, b| self.areas[**a].total_cmp(&self.areas[**b])) {
                    is_taken[node] = true;
                    is_taken[partner] = true;
                    round.push(if pinned == Some(node) {
                        self.merge(node, partner)
                    } else {
                        self.merge(partner, node)
                    });
                }
            }
            assert!(!round.is_empty(), "a planar graph has two nodes that can be merged");
            nodes.retain(|node| !self.rotation[*node].is_empty());
            rounds.push(round);
        }
        rounds
    }

    /// The place of `neighbour` in the list of a node.
    fn place_of(&self, node: usize, neighbour: usize) -> usize {
        self.rotation[node].iter().position(|other| *other == neighbour).expect("they are neighbours")
    }

    /// A node's other neighbours, in order around it from the one after `neighbour`.
    pub fn neighbours_after(&self, node: usize, neighbour: usize) -> Vec<usize> {
        let place = self.place_of(node, neighbour);
        [&self.rotation[node][place + 1..], &self.rotation[node][..place]].concat()
    }

    /// The neighbour that comes next around a node after `neighbour`.
    fn next_after(&self, node: usize, neighbour: usize) -> usize {
        self.rotation[node][(self.place_of(node, neighbour) + 1) % self.rotation[node].len()]
    }

    /// Whether there is an empty triangle before the edge from `a` to `b`, in the order around `a`, and whether there
    /// is one after it.
    pub fn triangles_beside(&self, a: usize, b: usize) -> [bool; 2] {
        [[a, b], [b, a]].map(|[from, to]| {
            let third = self.next_after(to, from);
            third != from && self.next_after(third, to) == from && self.next_after(from, third) == to
        })
    }

    fn can_merge(&self, a: usize, b: usize) -> bool {
        let shared = self.rotation[a].iter().filter(|node| self.rotation[b].contains(node)).count();
        shared == 0 || shared == self.triangles_beside(a, b).into_iter().filter(|is_there| *is_there).count()
    }

    fn merge(&mut self, kept: usize, removed: usize) -> Merge {
        let staying = self.neighbours_after(kept, removed);
        let moving = self.neighbours_after(removed, kept);
        let changed = moving.iter().copied().chain([kept, removed]);
        let earlier_lists = changed.map(|node| (node, self.rotation[node].clone())).collect();
        let mut merged = Vec::new();
        for node in moving {
            let place = self.place_of(node, removed);
            if staying.contains(&node) {
                self.rotation[node].remove(place);
            } else {
                self.rotation[node][place] = kept;
                merged.push(node);
            }
        }
        merged.extend(staying);
        self.rotation[kept] = merged;
        self.rotation[removed].clear();
        self.areas[kept] += self.areas[removed];
        Merge { kept, removed, earlier_lists }
    }

    /// Undoes the latest merge that has not been undone.
    pub fn undo(&mut self, Merge { kept, removed, earlier_lists }: Merge) {
        for (node, list) in earlier_lists {
            self.rotation[node] = list;
        }
        self.areas[kept] -= self.areas[removed];
    }
}
