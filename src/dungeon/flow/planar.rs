//! Finds a way to lay a graph flat with no crossing edges, or the edges that prevent it.
//!
//! The result is a *rotation*: the order of each node's neighbours around it. The graph is split into *blocks*, which
//! meet only at single nodes. Each block is laid flat by the method of Demoucron, Malgrange and Pertuiset, which adds
//! one path at a time across a *face*, or area that the edges so far enclose. The blocks are then joined in their
//! longest faces, so that little is squeezed inside short cycles.

use std::collections::VecDeque;

use crate::base::SharedSort;

/// The indices of the two nodes that an edge joins.
pub type Edge = [usize; 2];

/// The nodes around a face, in order. All of a block's faces go round the same way.
type Face = Vec<usize>;

/// A largest set of edges in which any two lie on a cycle, or an edge that is on no cycle.
struct Block {
    /// The block's node that is nearest to the root.
    top: usize,
    edges: Vec<Edge>,
}

/// Each node's neighbours, in the order of the edges.
pub fn neighbours(node_count: usize, edges: &[Edge]) -> Vec<Vec<usize>> {
    let mut neighbours = vec![Vec::new(); node_count];
    for &[a, b] in edges {
        neighbours[a].push(b);
        neighbours[b].push(a);
    }
    neighbours
}

/// Each node's neighbours in order around it, or `None` if the graph is not planar. The gap between the last and the
/// first neighbour of `root` is in a long face, which suits the outside. Another order of `edges` may give another result.
pub fn rotation(node_count: usize, edges: &[Edge], root: usize) -> Option<Vec<Vec<usize>>> {
    let mut rotation = vec![Vec::new(); node_count];
    for Block { top, edges } in blocks(node_count, edges, root) {
        if let [[a, b]] = edges[..] {
            rotation[a].push(b);
            rotation[b].push(a);
            continue;
        }
        // The block is laid out with its own nodes numbered from 0.
        let mut nodes = edges.as_flattened().to_vec();
        nodes.sort_unstable();
        nodes.dedup();
        let own_number = |node: usize| nodes.partition_point(|other| *other < node);
        let edges = Vec::from_iter(edges.iter().map(|edge| edge.map(own_number)));
        let mut faces = Embedding::new(nodes.len(), &edges).finish()?;
        faces.order_by_key(|face| std::cmp::Reverse(face.len()));
        let outer = faces.iter().position(|face| face.contains(&own_number(top)))?;
        faces[..=outer].rotate_right(1);

        // A corner is the neighbours before and after a node on one face. Each node's list starts after its first
        // corner, so the lists of other blocks, which go before or after it, lie in that corner's face.
        let mut corners = vec![Vec::new(); nodes.len()];
        for face in &faces {
            for (index, &node) in face.iter().enumerate() {
                corners[node]
                    .push([face[(index + face.len() - 1) % face.len()], face[(index + 1) % face.len()]]);
            }
        }
        for (&node, corners) in nodes.iter().zip(corners) {
            let [_, mut next] = corners[0];
            for _ in &corners {
                rotation[node].push(nodes[next]);
                next = corners.iter().find(|[before, _]| *before == next)?[1];
            }
        }
    }
    Some(rotation)
}

/// How deeply a connected graph's nodes are enclosed, if it is drawn with this [`rotation`] for `root`. It is the sum, over
/// the nodes, of the least number of edges that must be crossed to come to the node from the outside.
pub fn nesting(rotation: &[Vec<usize>], root: usize) -> usize {
    // A face is named by a node and the place in its list of the neighbour to which the face's border goes on.
    let mut queue = VecDeque::from([(root, 0, 0)]);
    let mut is_walked = Vec::from_iter(rotation.iter().map(|neighbours| vec![false; neighbours.len()]));
    let mut depths = vec![usize::MAX; rotation.len()];
    while let Some((mut node, mut place, depth)) = queue.pop_front() {
        while !std::mem::replace(&mut is_walked[node][place], true) {
            depths[node] = depths[node].min(depth);
            let next = rotation[node][place];
            let way_back =
                rotation[next].iter().position(|other| *other == node).expect("they are neighbours");
            queue.push_back((next, way_back, depth + 1));
            node = next;
            place = (way_back + 1) % rotation[next].len();
        }
    }
    depths.into_iter().sum()
}

/// Some edges of a graph that is not planar, which are not planar either, but would be with any one of them removed.
/// By Kuratowski's theorem, five or six nodes have more than two of these edges.
pub fn obstacle(node_count: usize, edges: &[Edge]) -> Vec<Edge> {
    let mut edges = edges.to_vec();
    let mut run = edges.len();
    while run > 1 {
        run = run.div_ceil(2);
        let mut first = 0;
        while first < edges.len() {
            let end = edges.len().min(first + run);
            let others = [&edges[..first], &edges[end..]].concat();
            if rotation(node_count, &others, 0).is_none() {
                edges = others;
            } else {
                first = end;
            }
        }
    }
    edges
}

/// Splits a graph into its blocks, by the depth-first search of Hopcroft and Tarjan.
fn blocks(node_count: usize, edges: &[Edge], root: usize) -> Vec<Block> {
    let neighbours = neighbours(node_count, edges);
    let mut search = BlockSearch {
        neighbours: &neighbours,
        depths: vec![0; node_count],
        open_edges: Vec::new(),
        blocks: Vec::new(),
    };
    for node in [root].into_iter().chain(0..node_count) {
        if search.depths[node] == 0 {
            search.visit(node, 1);
        }
    }
    search.blocks
}

/// The state of the search in [`blocks`].
struct BlockSearch<'a> {
    neighbours: &'a [Vec<usize>],
    /// Each node's depth in the search, from 1, or 0 if it has not been visited.
    depths: Vec<usize>,
    /// The edges that have been followed, and are in no block yet.
    open_edges: Vec<Edge>,
    blocks: Vec<Block>,
}

impl BlockSearch<'_> {
    /// Searches all that lies under a node, and returns the least depth to which an edge leads back from there.
    fn visit(&mut self, node: usize, depth: usize) -> usize {
        self.depths[node] = depth;
        let mut least_depth = depth;
        for &next in &self.neighbours[node] {
            if self.depths[next] == 0 {
                let first_edge = self.open_edges.len();
                self.open_edges.push([node, next]);
                let reached = self.visit(next, depth + 1);
                least_depth = least_depth.min(reached);
                if reached >= depth {
                    self.blocks.push(Block { top: node, edges: self.open_edges.split_off(first_edge) });
                }
            } else if self.depths[next] + 1 < depth {
                self.open_edges.push([node, next]);
                least_depth = least_depth.min(self.depths[next]);
            }
        }
        least_depth
    }
}

/// A part of a block that is not yet laid flat, and so must go in one face as a whole: an edge between two placed
/// nodes, or a connected set of other nodes with their edges.
struct Fragment {
    /// The placed nodes that the fragment touches.
    contacts: Vec<usize>,
    /// A path through the fragment from one contact to another.
    path: Vec<usize>,
}

/// A block while it is being laid flat.
struct Embedding {
    /// For each node, the neighbours to which its edge is not placed yet.
    unplaced: Vec<Vec<usize>>,
    faces: Vec<Face>,
    /// For each node, the indices of the faces that it is on. A node that is on none is not placed.
    faces_at: Vec<Vec<usize>>,
}

impl Embedding {
    /// Places the first edge, whose two sides are one face.
    fn new(node_count: usize, edges: &[Edge]) -> Self {
        let mut faces_at = vec![Vec::new(); node_count];
        edges[0].iter().for_each(|node| faces_at[*node].push(0));
        Self { unplaced: neighbours(node_count, &edges[1..]), faces: vec![edges[0].into()], faces_at }
    }

    /// Places every other edge, and returns the faces. Returns `None` if a fragment fits in no face.
    fn finish(mut self) -> Option<Vec<Face>> {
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
