//! A graph as a list of edges.

/// The indices of the two nodes that an edge joins.
pub type Edge = [usize; 2];

/// Each node's neighbours, in the order of the edges.
pub fn neighbours(node_count: usize, edges: &[Edge]) -> Vec<Vec<usize>> {
    let mut neighbours = vec![Vec::new(); node_count];
    for &[a, b] in edges {
        neighbours[a].push(b);
        neighbours[b].push(a);
    }
    neighbours
}
