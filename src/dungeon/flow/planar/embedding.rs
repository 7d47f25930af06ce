//! Lays one block of a graph flat, by the method of Demoucron, Malgrange and Pertuiset. It adds one path at a time
//! across a *face*, or area that the edges so far enclose.

use super::edges::{Edge, neighbours};

/// The nodes around a face, in order. All of a block's faces go round the same way.
type Face = Vec<usize>;

/// A part of a block that is not yet laid flat, and so must go in one face as a whole: an edge between two placed
/// nodes, or a connected set of other nodes with their edges.
struct Fragment {
    /// The placed nodes that the fragment touches.
    contacts: Vec<usize>,
    /// A path through the fragment from one contact to another.
    path: Vec<usize>,
}

/// A block while it is being laid flat.
pub struct Embedding {
    /// For each node, the neighbours to which its edge is not placed yet.
    unplaced: Vec<Vec<usize>>,
    faces: Vec<Face>,
    /// For each node, the indices of the faces that it is on. A node that is on none is not placed.
    faces_at: Vec<Vec<usize>>,
}

impl Embedding {
    /// Places the first edge, whose two sides are one face.
    pub fn new(node_count: usize, edges: &[Edge]) -> Self {
        let mut faces_at = vec![Vec::new(); node_count];
        edges[0].iter().for_each(|node| faces_at[*node].push(0));
        Self { unplaced: neighbours(node_count, &edges[1..]), faces: vec![edges[0].into()], faces_at }
    }

    /// Places every other edge, and returns the faces. Returns `None` if a fragment fits in no face.
    pub fn finish(mut self) -> Option<Vec<Face>> {
        while let Some((path, faces)) = self.next_path() {
            let face = faces.into_iter().max_by_key(|face| self.merit(*face, &path))?;
            self.split(face, &path);
        }
        Some(self.faces)
    }

    fn is_placed(&self, node: usize) -> bool {
        !self.faces_at[node].is_empty()
    }

    /// The path to place next, and the faces that its fragment fits in. A fragment with no choice of faces goes
    /// first. Otherwise the longest path does. Returns `None` once all is placed.
    fn next_path(&self) -> Option<(Vec<usize>, Vec<usize>)> {
        let mut came_from = vec![None; self.unplaced.len()];
        let mut best: Option<(Vec<usize>, Vec<usize>)> = None;
        for from in (0..self.unplaced.len()).filter(|node| self.is_placed(*node)) {
            for &first in &self.unplaced[from] {
                let Fragment { contacts, path } = match self.is_placed(first) {
                    true if from < first => Fragment { contacts: vec![from, first], path: vec![from, first] },
                    false if came_from[first].is_none() => self.fragment(from, first, &mut came_from),
                    _ => continue,
                };
                let has_every_contact =
                    |face: &usize| contacts.iter().all(|node| self.faces_at[*node].contains(face));
                let faces = Vec::from_iter(self.faces_at[from].iter().copied().filter(has_every_contact));
                if faces.len() < 2 {
                    return Some((path, faces));
                }
                if best.as_ref().is_none_or(|(longest, _)| path.len() > longest.len()) {
                    best = Some((path, faces));
                }
            }
        }
        best
    }

    /// The fragment of the unplaced node `first`, which is a neighbour of the placed node `from`. It is searched
    /// breadth first, and `came_from` records the node from which each was reached.
    fn fragment(&self, from: usize, first: usize, came_from: &mut [Option<usize>]) -> Fragment {
        came_from[first] = Some(from);
        let mut fragment = Fragment { contacts: vec![from], path: Vec::new() };
        let mut queue = vec![first];
        let mut searched = 0;
        while let Some(&node) = queue.get(searched) {
            searched += 1;
            for &next in &self.unplaced[node] {
                if self.is_placed(next) {
                    fragment.contacts.push(next);
                    if fragment.path.is_empty() && next != from {
                        fragment.path.push(next);
                        fragment.path.extend(std::iter::successors(Some(node), |node| came_from[*node]));
                    }
                } else if came_from[next].is_none() {
                    came_from[next] = Some(node);
                    queue.push(next);
                }
            }
        }
        fragment
    }

    /// A face's nodes from the start of a path across it, and the index among those of the path's end.
    fn face_from_start(&self, face: usize, path: &[usize]) -> (Face, usize) {
        let mut nodes = self.faces[face].clone();
        let index_of =
            |nodes: &[usize], node| nodes.iter().position(|other| *other == node).expect("it is a contact");
        let start = index_of(&nodes, path[0]);
        nodes.rotate_left(start);
        let end = index_of(&nodes, path[path.len() - 1]);
        (nodes, end)
    }

    /// How well a face suits a path. A path that would lengthen a face goes in a long one, and any other in a short one.
    fn merit(&self, face: usize, path: &[usize]) -> (isize, isize) {
        let (nodes, end) = self.face_from_start(face, path);
        let edges_cut_off = end.min(nodes.len() - end);
        let gain = (path.len() - 1) as isize - edges_cut_off as isize;
        (gain, if gain > 0 { nodes.len() as isize } else { -(nodes.len() as isize) })
    }

    /// Places a path across a face, which becomes two.
    fn split(&mut self, face: usize, path: &[usize]) {
        for pair in path.windows(2) {
            self.unplaced[pair[0]].retain(|node| *node != pair[1]);
            self.unplaced[pair[1]].retain(|node| *node != pair[0]);
        }
        let (nodes, end) = self.face_from_start(face, path);
        nodes.iter().for_each(|node| self.faces_at[*node].retain(|other| *other != face));
        self.faces[face] = nodes[..end].iter().chain(path[1..].iter().rev()).copied().collect();
        self.faces.push([&nodes[end..], &path[..path.len() - 1]].concat());
        for face in [face, self.faces.len() - 1] {
            self.faces[face].iter().for_each(|node| self.faces_at[*node].push(face));
        }
    }
}
