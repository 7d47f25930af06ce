//! Choices on the room graph. Locks cut the tree of halls into zones, and loops stay inside a zone, so no
//! locked door can be walked around.

use std::collections::HashSet;

use super::build::Draft;
use super::partition::Node;

/// Halls that a loop should save, from the most useful down to any at all.
const DETOURS: [u32; 4] = [7, 5, 3, 2];

/// Each room's neighbours, and the halls that lead to them.
struct Graph(Vec<Vec<(u32, usize)>>);

impl Graph {
    fn new(draft: &Draft) -> Self {
        let mut graph = Self(vec![Vec::new(); draft.map.rooms.len()]);
        draft.map.links.iter().enumerate().for_each(|(hall, link)| graph.add(*link, hall));
        graph
    }

    fn add(&mut self, [a, b]: [u32; 2], hall: usize) {
        self.0[a as usize].push((b, hall));
        self.0[b as usize].push((a, hall));
    }

    /// A tree's rooms, nearest first, each with the hall that leads to it and where in the list that starts.
    fn outward(&self, from: u32) -> Vec<(u32, usize, usize)> {
        let mut order = vec![(from, usize::MAX, 0)];
        let mut next = 0;
        while let Some(&(room, by, _)) = order.get(next) {
            let onward = self.0[room as usize].iter().filter(|(_, hall)| *hall != by);
            order.extend(onward.map(|(room, hall)| (*room, *hall, next)));
            next += 1;
        }
        order
    }

    fn is_within(&self, from: u32, to: u32, by: usize, halls: u32) -> bool {
        let mut onward = self.0[from as usize].iter().filter(|(_, hall)| *hall != by);
        from == to || (halls > 0 && onward.any(|(room, hall)| self.is_within(*room, to, *hall, halls - 1)))
    }
}

/// Halls spaced along the longest way through the map; or with `at_the_ends`, those that shut off the least.
pub fn choose_locks(draft: &mut Draft, count: usize, at_the_ends: bool) -> Option<Vec<usize>> {
    if count == 0 || count > draft.halls.len() {
        return (count == 0).then(Vec::new);
    }
    let graph = Graph::new(draft);
    let order = graph.outward(graph.outward(0).last()?.0);
    let mut rest = Vec::from_iter(order[1..].iter().rev().map(|(_, hall, _)| *hall));
    let mut chosen = Vec::new();
    if !at_the_ends {
        let way =
            std::iter::successors(order.last(), |(_, _, before)| (*before > 0).then(|| &order[*before]));
        let way = Vec::from_iter(way.map(|(_, hall, _)| *hall));
        let on_the_way = count.min(way.len().div_ceil(2));
        chosen.extend((0..on_the_way).map(|lock| way[(2 * lock + 1) * way.len() / (2 * on_the_way + 1)]));
        draft.rng.shuffle(&mut rest);
    }
    let mut seen = HashSet::new();
    Some(chosen.into_iter().chain(rest).filter(|hall| seen.insert(*hall)).take(count).collect())
}

pub fn add_loops(draft: &mut Draft, count: usize, locked: &[usize]) -> Option<()> {
    if count == 0 {
        return Some(());
    }
    let mut graph = Graph::new(draft);
    let locked = HashSet::<_>::from_iter(locked);
    let order = graph.outward(0);
    let mut zones = vec![0; graph.0.len()];
    for (room, hall, before) in &order[1..] {
        zones[*room as usize] = if locked.contains(hall) { *room } else { zones[order[*before].0 as usize] };
    }
    let neighbours = draft.nodes.iter().flat_map(|node| match node {
        Node::Parent(parent) => parent.all_facing_leaves(&draft.nodes, &draft.map.leaves),
        Node::Leaf(_) => Vec::new(),
    });
    let mut pairs = Vec::from_iter(neighbours.filter(|[a, b]| zones[*a as usize] == zones[*b as usize]));
    draft.rng.shuffle(&mut pairs);
    let wanted = draft.halls.len() + count;
    for detour in DETOURS {
        pairs.retain(|pair| {
            let useful =
                draft.halls.len() < wanted && !graph.is_within(pair[0], pair[1], usize::MAX, detour - 1);
            if useful && draft.join(false, |_| *pair) {
                graph.add(*pair, draft.halls.len() - 1);
            }
            !useful
        });
    }
    (draft.halls.len() == wanted).then_some(())
}
