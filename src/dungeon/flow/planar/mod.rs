//! Finds a way to lay a graph flat with no crossing edges, or the edges that prevent it.
//!
//! The result is a *rotation*: the order of each node's neighbours around it. The graph is split into `blocks`, and each
//! is laid flat (`embedding`). The blocks are then joined in their longest *faces*, or enclosed areas, so that little is
//! squeezed inside short cycles.

mod blocks;
mod edges;
mod embedding;

use std::collections::VecDeque;

use blocks::{Block, blocks};
pub use edges::{Edge, neighbours};
use embedding::Embedding;

use crate::base::SharedSort;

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
