//! Chooses the halls to lock, and adds loops.
//!
//! Locks are chosen while the rooms and halls are still a tree, so each locked hall is the only way to the rooms
//! beyond it. The locked halls cut the tree into *zones*. A *loop* is an extra hall between neighbouring rooms. It
//! always joins two rooms of one zone, so no locked door can be walked around.

use std::collections::HashSet;

use super::Draft;
use crate::dungeon::Ends;
use crate::dungeon::floors::Misfit;
use crate::dungeon::graph::RoomGraph;

/// The least number of halls between two rooms for a loop to join them, in each pass over the candidates. The longest
/// detours are cut short first. The last pass takes any two rooms that no hall joins yet.
const MIN_DETOURS: [u32; 4] = [7, 5, 3, 2];

/// Which halls are locked.
#[derive(Clone, Copy, PartialEq)]
pub enum LockSites {
    /// Halls spaced along the way from the start to the exit, up to half of that way, and then any at random.
    OnTheWay,
    /// The halls furthest from the start, which shut off the fewest rooms.
    Outermost,
}

impl Draft<'_> {
    /// The indices of `count` halls to lock, or `None` if there are not that many. An end that is not settled is taken
    /// to be in the room furthest from the other.
    pub(super) fn choose_locked_halls(
        &mut self,
        count: usize,
        ends: Ends,
        sites: LockSites,
    ) -> Option<Vec<usize>> {
        if count == 0 {
            return Some(Vec::new());
        }
        if count > self.halls.len() {
            return None;
        }
        let start_room = ends.start.and_then(|at| self.map.room_holding(at));
        let exit_room = ends.exit.and_then(|at| self.map.room_holding(at));
        let graph = RoomGraph::new(&self.map);
        let root = match start_room.or(exit_room) {
            Some(room) => room,
            None => graph.breadth_first(0).last()?.room,
        };
        let visits = graph.breadth_first(root);
        let mut others = Vec::from_iter(visits[1..].iter().rev().map(|visit| visit.hall));
        let mut chosen = Vec::new();
        if sites == LockSites::OnTheWay {
            // The way is traced back, from its far end to the root.
            let mut visit =
                visits[1..].iter().find(|visit| Some(visit.room) == exit_room).or(visits.last())?;
            let mut way = vec![visit.hall];
            while visit.parent > 0 {
                visit = &visits[visit.parent];
                way.push(visit.hall);
            }
            let on_the_way = count.min(way.len().div_ceil(2));
            chosen.extend((0..on_the_way).map(|lock| way[(2 * lock + 1) * way.len() / (2 * on_the_way + 1)]));
            self.rng.shuffle(&mut others);
        }
        let mut seen = HashSet::new();
        Some(chosen.into_iter().chain(others).filter(|hall| seen.insert(*hall)).take(count).collect())
    }

    /// Digs `count` more halls, each inside one of the zones that the `locked` halls make. Returns whether all fitted.
    pub(super) async fn add_loops(&mut self, count: usize, locked: &[usize]) -> Result<bool, Misfit> {
        if count == 0 {
            return Ok(true);
        }
        let mut graph = RoomGraph::new(&self.map);
        let zones = zone_of_each_room(&graph, locked);
        let mut candidates = self.facing_leaves(|_| true);
        candidates.retain(|&[a, b]| {
            !self.is_dead_end(a) && !self.is_dead_end(b) && zones[a as usize] == zones[b as usize]
        });
        self.rng.shuffle(&mut candidates);

        let wanted = self.halls.len() + count;
        for min_detour in MIN_DETOURS {
            let mut untried = Vec::new();
            for rooms @ [a, b] in candidates {
                if self.halls.len() == wanted {
                    return Ok(true);
                }
                self.spend_on_link(rooms).await?;
                if graph.is_within(a, b, min_detour - 1) {
                    untried.push(rooms);
                } else if self.link(rooms, false) {
                    graph.add_hall(rooms, self.halls.len() - 1);
                }
            }
            candidates = untried;
        }
        Ok(self.halls.len() == wanted)
    }
}

/// For each room of a tree, a number that it shares with just the rooms that it can reach through no `locked` hall.
fn zone_of_each_room(tree: &RoomGraph, locked: &[usize]) -> Vec<u32> {
    let locked = HashSet::<_>::from_iter(locked);
    let visits = tree.breadth_first(0);
    let mut zones = vec![0; tree.room_count()];
    for visit in &visits[1..] {
        let parent_zone = zones[visits[visit.parent].room as usize];
        zones[visit.room as usize] = if locked.contains(&visit.hall) { visit.room } else { parent_zone };
    }
    zones
}
