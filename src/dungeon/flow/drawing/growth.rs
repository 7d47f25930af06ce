//! Grows a drawing from one node, by undoing the merges that shrank its graph.

use glam::DVec2;

use super::additions::{SAFE_SHARE, random_direction};
use super::forces::Drawing;
use super::merging::{Merge, Merger};
use crate::base::Rng;
use crate::dungeon::flow::planar::Edge;

/// The direction halfway round from one direction to another, turning from the x axis towards the y axis. From a
/// direction to itself is a whole turn.
fn halfway(from: DVec2, to: DVec2) -> DVec2 {
    (from - to).perp().normalize_or(-from)
}

/// A drawing that is being grown from one node.
pub struct Growth {
    pub(super) drawing: Drawing,
    merger: Merger,
    /// The merges that are still to be undone, in rounds.
    rounds: Vec<Vec<Merge>>,
}

impl Growth {
    /// Shrinks a connected graph, which is given by its [`rotation`](crate::dungeon::flow::planar::rotation) for the node `root`.
    /// `blank` gives the rectangle, the area of each node and any pin, and has no nodes drawn.
    pub fn new(mut blank: Drawing, mut rotation: Vec<Vec<usize>>, root: usize, rng: &mut Rng) -> Self {
        // One more node, the *marker*, is never merged, and so keeps the face that it is in on the outside.
        let marker = rotation.len();
        rotation[root].push(marker);
        rotation.push(vec![root]);
        blank.areas.push(1.0);
        let mut merger = Merger { rotation, areas: blank.areas.clone() };
        let rounds = merger.merge_all(marker, blank.pin.map(|pin| pin.node), rng);

        let last = merger.rotation[marker][0];
        blank.points = vec![blank.size / 2.0; marker + 1];
        blank.points[marker] += random_direction(rng) * blank.size / 2.0;
        blank.nodes = vec![last, marker];
        blank.edges = vec![[last, marker]];
        Self { drawing: blank, merger, rounds }
    }

    /// Undoes one round of merges, and spreads the nodes. Returns the work that it took, as a number of nodes moved,
    /// or `None` if no round is left.
    pub fn advance(&mut self, rng: &mut Rng) -> Option<usize> {
        let round = self.rounds.pop()?;
        let added = round.len();
        for merge in round.into_iter().rev() {
            self.split(merge);
        }
        self.drawing.areas.clone_from(&self.merger.areas);
        Some(self.drawing.relax(added, rng))
    }

    /// The drawing, once every round is undone. Its `edges` become these, which are the graph's in any order.
    pub fn finish(self, edges: Vec<Edge>) -> Drawing {
        let mut drawing = Drawing { edges, ..self.drawing };
        let marker = drawing.points.len() - 1;
        drawing.nodes.retain(|node| *node != marker);
        drawing.points.pop();
        drawing.areas.pop();
        drawing
    }

    /// Undoes a merge, and draws the node that it had removed.
    fn split(&mut self, merge: Merge) {
        let Merge { kept, removed, .. } = merge;
        self.merger.undo(merge);
        let drawing = &mut self.drawing;
        let origin = drawing.points[kept];
        let direction_to = |node: &usize| (drawing.points[*node] - origin).normalize_or_zero();
        // Around the merged node lay the neighbours that are `moving` to the new node, and then those that are `staying`.
        let staying = self.merger.neighbours_after(kept, removed);
        let moving = self.merger.neighbours_after(removed, kept);
        let direction = match (staying.first().zip(staying.last()), moving.first().zip(moving.last())) {
            (Some((first, last)), None) => halfway(direction_to(last), direction_to(first)),
            (None, Some((first, last))) => -halfway(direction_to(last), direction_to(first)),
            (Some((first_staying, last_staying)), Some((first_moving, last_moving))) => {
                let [before, after] = self.merger.triangles_beside(kept, removed);
                // The two sets meet at a neighbour of both nodes, or else halfway across the gap between them.
                let border = |last, first, is_shared: bool| {
                    if is_shared {
                        direction_to(last)
                    } else {
                        halfway(direction_to(last), direction_to(first))
                    }
                };
                halfway(border(last_staying, first_moving, before), border(last_moving, first_staying, after))
            }
            (None, None) => unreachable!("the marker is joined to the graph"),
        };
        let mut gap = drawing.gap_to_edges(origin, |edge| !edge.contains(&kept));
        for &neighbour in &moving {
            gap = gap.min(drawing.gap_to_nodes([kept, neighbour]));
        }
        drawing.points[removed] = origin + direction * (SAFE_SHARE * gap);
        drawing.nodes.push(removed);
        drawing.edges.retain(|edge| !edge.contains(&kept));
        drawing.edges.extend(self.merger.rotation[kept].iter().map(|neighbour| [kept, *neighbour]));
        drawing.edges.extend(moving.iter().map(|neighbour| [removed, *neighbour]));
    }
}
