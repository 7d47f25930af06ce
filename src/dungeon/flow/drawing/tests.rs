//! A drawing has no crossing at any stage, whatever planar graph it is of.

use glam::DVec2;

use super::*;
use crate::base::{Key, Rng};
use crate::dungeon::flow::planar::{self, Edge};

/// A planar graph that is made by putting each node in a random triangle, and then dropping edges that are not in a
/// spanning tree, each with this probability.
fn stacked_triangles(node_count: usize, drop_chance: f64, rng: &mut Rng) -> Vec<Edge> {
    let mut edges = vec![[0, 1], [1, 2], [2, 0]];
    let mut triangles = vec![[0, 1, 2], [0, 1, 2]];
    for node in 3..node_count {
        let [a, b, c] = triangles.swap_remove(rng.below(triangles.len() as u32) as usize);
        triangles.extend([[a, b, node], [b, c, node], [c, a, node]]);
        edges.push([a, node]);
        edges.extend([[b, node], [c, node]].into_iter().filter(|_| !rng.chance(drop_chance)));
    }
    edges
}

fn crossings(drawing: &Drawing) -> usize {
    let parts = |line: Edge, other: Edge| {
        let [start, end] = line.map(|node| drawing.points[node]);
        let [first, second] = other.map(|node| (end - start).perp_dot(drawing.points[node] - start));
        first * second < 0.0
    };
    let pairs = drawing.edges.iter().flat_map(|a| drawing.edges.iter().map(move |b| (*a, *b)));
    pairs.filter(|&(a, b)| a.iter().all(|node| !b.contains(node)) && parts(a, b) && parts(b, a)).count()
}

#[test]
fn no_edges_cross_as_a_graph_is_grown_and_added_to() {
    for seed in 0..60 {
        let rng = &mut Key::new(seed, "test", 0).rng();
        let node_count = rng.between(3, 30) as usize;
        let edges = stacked_triangles(node_count, (seed % 5) as f64 / 4.0, rng);
        let root = rng.below(node_count as u32) as usize;
        let rotation = planar::rotation(node_count, &edges, root).unwrap();
        let pin = (seed % 2 == 0).then_some(Pin { node: 1, point: DVec2::new(5.0, 70.0) });
        let blank = Drawing {
            size: DVec2::new(120.0, 80.0),
            areas: vec![1.0; node_count],
            pin,
            ..Drawing::default()
        };
        let mut growth = Growth::new(blank, rotation, root, rng);
        while growth.advance(rng).is_some() {
            assert_eq!(crossings(&growth.drawing), 0, "seed {seed}");
        }
        let mut drawing = growth.finish(edges);
        assert_eq!((drawing.nodes.len(), crossings(&drawing)), (node_count, 0), "seed {seed}");
        for _ in 0..4 {
            drawing.add_branch(rng.below(drawing.nodes.len() as u32) as usize, 1.0, rng);
            drawing.add_beside(rng.below(drawing.edges.len() as u32) as usize, 1.0, rng);
            drawing.add_along(rng.below(drawing.edges.len() as u32) as usize, 1.0);
            drawing.relax(3, rng);
            assert_eq!(crossings(&drawing), 0, "seed {seed}");
        }
        // The count would see a crossing: nodes that swap places tangle their edges.
        drawing.points.reverse();
        assert!(crossings(&drawing) > 0, "seed {seed}");
    }
}
