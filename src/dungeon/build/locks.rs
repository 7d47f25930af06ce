//! Locks cut the tree of halls into zones, and loops stay inside a zone, so no locked door can be walked around.

use std::collections::HashSet;

use super::Draft;
use crate::dungeon::graph::Graph;

/// Halls that a loop should save, from the most useful down to any at all.
const DETOURS: [u32; 4] = [7, 5, 3, 2];

/// Halls spaced along the way between the rooms of the `ends`, or the longest way where those are free; or with `at_the_ends`, those that shut off the least.
pub fn choose_locks(
    draft: &mut Draft,
    count: usize,
    ends: [Option<u32>; 2],
    at_the_ends: bool,
) -> Option<Vec<usize>> {
    if count == 0 || count > draft.halls.len() {
        return (count == 0).then(Vec::new);
    }
    let graph = Graph::new(&draft.map);
    let order = graph.outward(ends[0].or(ends[1]).or_else(|| Some(graph.outward(0).last()?.0))?);
    let last = order[1..].iter().find(|(room, ..)| Some(*room) == ends[1]).or(order.last());
    let mut rest = Vec::from_iter(order[1..].iter().rev().map(|(_, hall, _)| *hall));
    let mut chosen = Vec::new();
    if !at_the_ends {
        let way = std::iter::successors(last, |(_, _, before)| (*before > 0).then(|| &order[*before]));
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
    let mut graph = Graph::new(&draft.map);
    let locked = HashSet::<_>::from_iter(locked);
    let order = graph.outward(0);
    let mut zones = vec![0; graph.0.len()];
    for (room, hall, before) in &order[1..] {
        zones[*room as usize] = if locked.contains(hall) { *room } else { zones[order[*before].0 as usize] };
    }
    let neighbours = draft.facing_leaves(|_| true).into_iter();
    let neighbours = neighbours.filter(|pair| !pair.iter().any(|room| draft.is_dead_end(*room)));
    let mut pairs = Vec::from_iter(neighbours.filter(|[a, b]| zones[*a as usize] == zones[*b as usize]));
    draft.rng.shuffle(&mut pairs);
    let wanted = draft.halls.len() + count;
    for detour in DETOURS {
        pairs.retain(|pair| {
            let useful =
                draft.halls.len() < wanted && !graph.is_within(pair[0], pair[1], usize::MAX, detour - 1);
            if useful && draft.link(*pair, false) {
                graph.add(*pair, draft.halls.len() - 1);
            }
            !useful
        });
    }
    (draft.halls.len() == wanted).then_some(())
}
