//! Joining the prefabs, and the parts of the map that lie between them.

use super::Draft;
use crate::dungeon::floors::{Misfit, Site};
use crate::dungeon::graph::Parts;
use crate::dungeon::{Rect, Tile};

impl Draft<'_> {
    /// Whether a room may have only one hall. An exit gives that up before the map is refused.
    pub(super) fn is_dead_end(&self, room: u32) -> bool {
        self.placed.get(room as usize).is_some_and(|prefab| match prefab.order.site {
            Site::DeadEnd => true,
            Site::Exit if self.attempt.is_choosy() => true,
            _ => prefab.has_one_entrance(),
        })
    }

    fn is_prefab(&self, room: u32) -> bool {
        (room as usize) < self.placed.len()
    }

    /// Digs a hall between two rooms, if there is a way.
    pub(super) fn link(&mut self, pair: [u32; 2], strict: bool) -> bool {
        if pair.iter().any(|room| self.is_prefab(*room)) {
            self.wind(pair, self.leaves_of(&pair))
        } else {
            self.join(strict, |_| pair)
        }
    }

    fn leaves_of(&self, rooms: &[u32]) -> Rect {
        rooms.iter().map(|room| self.map.leaves[*room as usize]).reduce(Rect::joined).expect("there are some")
    }

    /// The tiles at which a new hall could enter a room.
    fn openings(&self, room: u32) -> Vec<[u32; 2]> {
        let map = &self.map;
        let area = map.rooms[room as usize];
        if let Some(prefab) = self.placed.get(room as usize) {
            return prefab.entrances().into_iter().filter(|at| map.at(*at) == Tile::Solid).collect();
        }
        let is_own = |index: usize| map.tiles[index] == Tile::Room && area.holds(map.place(index));
        let can_open = |at: &[u32; 2]| {
            let index = map.index(*at);
            map.tiles[index] == Tile::Solid
                && !self.kept.has(index)
                && map.count_beside(index, Tile::Room) == 1
                && map.around(index).into_iter().all(|other| map.tiles[other] == Tile::Solid || is_own(other))
        };
        area.grown(1, map.inner()).places().filter(can_open).collect()
    }

    /// Digs a hall that may bend many times, to get around a prefab to its door.
    fn wind(&mut self, pair: [u32; 2], within: Rect) -> bool {
        let Self { map, kept, .. } = &*self;
        let [from, to] = pair.map(|room| self.openings(room));
        let to = Vec::from_iter(to.into_iter().map(|at| map.index(at)));
        // A prefab's wall may be so thin that its floor touches the outside at a corner.
        let is_clear = |index: usize| {
            let is_shut = |other: usize| map.tiles[other] == Tile::Solid;
            let is_thin_wall = |other: usize| kept.has(other) && map.tiles[other] == Tile::Room;
            is_shut(index)
                && !kept.has(index)
                && map.around(index).into_iter().all(|other| is_shut(other) || is_thin_wall(other))
        };
        let path = map
            .passage(&from, within.grown(0, map.inner()), is_clear, |index| to.binary_search(&index).is_ok());
        path.filter(|path| path.len() > 2).map(|path| self.add_hall(pair, path)).is_some()
    }

    /// The prefabs go first, while the ways to their doors are free.
    pub(super) fn join_prefabs(&mut self) -> Result<(), Misfit> {
        if self.placed.is_empty() {
            return Ok(());
        }
        let mut parts = Parts::new(self.map.rooms.len());
        self.map.links.iter().for_each(|link| _ = parts.join(*link));
        let mut pairs = self.facing_leaves(|parent| parent.holds_prefab);
        self.rng.shuffle(&mut pairs);
        pairs.sort_by_key(|pair| !pair.iter().any(|room| self.is_prefab(*room)));
        let mut is_entered = vec![false; self.map.rooms.len()];
        let mut try_pair = |draft: &mut Self, pair: [u32; 2], dig: &dyn Fn(&mut Self) -> bool| {
            let is_shut = |room: &u32| draft.is_dead_end(*room) && is_entered[*room as usize];
            // Two dead ends would close each other, unless they are all that there is.
            let are_alone = pair.iter().all(|room| draft.is_dead_end(*room)) && is_entered.len() > 2;
            if parts.leader(pair[0]) != parts.leader(pair[1])
                && !pair.iter().any(is_shut)
                && !are_alone
                && dig(draft)
            {
                parts.join(pair);
                pair.into_iter().for_each(|room| is_entered[room as usize] = true);
            }
        };
        for (strict, pair) in
            [true, false].into_iter().flat_map(|strict| pairs.iter().map(move |pair| (strict, *pair)))
        {
            try_pair(self, pair, &|draft| draft.link(pair, strict));
        }
        // What is still apart may be joined around the prefab that lies between.
        let is_whole = |draft: &Self| draft.halls.len() + 1 == draft.map.rooms.len();
        for between in 0..self.placed.len() as u32 {
            if is_whole(self) {
                break;
            }
            let around = Vec::from_iter(
                pairs.iter().filter(|pair| pair.contains(&between)).map(|[a, b]| a + b - between),
            );
            for (a, b) in
                around.iter().flat_map(|a| around.iter().map(move |b| (*a, *b))).filter(|(a, b)| a < b)
            {
                try_pair(self, [a, b], &|draft| draft.wind([a, b], draft.leaves_of(&[a, b, between])));
            }
        }
        let unentered = is_entered.iter().take(self.placed.len()).position(|entered| !entered);
        if is_whole(self) { Ok(()) } else { Err(Misfit::doors(&self.placed[unentered.unwrap_or(0)])) }
    }
}
