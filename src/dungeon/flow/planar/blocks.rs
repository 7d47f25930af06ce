//! Splits a graph into *blocks*, which meet only at single nodes, and so can be laid flat one at a time.

use super::edges::{Edge, neighbours};

/// A largest set of edges in which any two lie on a cycle, or an edge that is on no cycle.
pub struct Block {
    /// The block's node that is nearest to the root.
    pub top: usize,
    pub edges: Vec<Edge>,
}

/// Splits a graph into its blocks, by the depth-first search of Hopcroft and Tarjan.
pub fn blocks(node_count: usize, edges: &[Edge], root: usize) -> Vec<Block> {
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
