//! Walking over a floor's tiles as a player would, one tile north, south, east or west at a time.

use std::collections::{BTreeMap, VecDeque};

use terrakiln::{Dungeon, Rect, Tile};

/// A tile's column and row, from the north-west corner of the map.
pub type Place = [u32; 2];

/// The places in a rectangle, row by row.
pub fn tiles(area: &Rect) -> impl Iterator<Item = Place> + use<> {
    let Rect { x, y, w, h } = *area;
    (y..y + h).flat_map(move |y| (x..x + w).map(move |x| [x, y]))
}

/// The places to the west, east, north and south of one that is not on the map's first row or column.
pub fn beside([x, y]: Place) -> [Place; 4] {
    [[x - 1, y], [x + 1, y], [x, y - 1], [x, y + 1]]
}

/// The index of a place in the map's list of tiles.
pub fn index(map: &Dungeon, [x, y]: Place) -> usize {
    (y * map.width + x) as usize
}

pub fn tile_at(map: &Dungeon, place: Place) -> Tile {
    map.tiles[index(map, place)]
}

/// A breadth-first search: each place that can be reached from `from`, nearest first, with its distance in steps.
/// It crosses only tiles that are not solid and that `is_open` allows. It fails if it reaches the map's border.
pub fn walk(map: &Dungeon, from: Place, is_open: impl Fn(Place, Tile) -> bool) -> Vec<(Place, u32)> {
    search(map, from, |_, at| is_open(at, tile_at(map, at)))
}

/// A [`walk`] from the start with every lock and secret door open, which enters a one-way door only from its own side.
pub fn walk_from_start(map: &Dungeon) -> Vec<(Place, u32)> {
    let opens_from =
        BTreeMap::from_iter(map.one_way_doors.iter().map(|one_way| (one_way.door, one_way.from)));
    search(map, map.start, |before, at| opens_from.get(&at).is_none_or(|side| *side == before))
}

/// The search of [`walk`]. `may_step` is given the place that a step leaves and the one that it enters.
fn search(map: &Dungeon, from: Place, may_step: impl Fn(Place, Place) -> bool) -> Vec<(Place, u32)> {
    let mut is_reached = vec![false; map.tiles.len()];
    let mut queue = VecDeque::from([(from, from, 0)]);
    let mut reached = Vec::new();
    while let Some((before, at, distance)) = queue.pop_front() {
        if tile_at(map, at) == Tile::Solid || !may_step(before, at) || is_reached[index(map, at)] {
            continue;
        }
        let [x, y] = at;
        assert!(x > 0 && y > 0 && x + 1 < map.width && y + 1 < map.height, "the border is open at {at:?}");
        is_reached[index(map, at)] = true;
        reached.push((at, distance));
        queue.extend(beside(at).map(|next| (at, next, distance + 1)));
    }
    reached
}

/// Plays a map that must have `lock_count` locks. Taken in order, each lock and its key must be within reach while
/// that lock and the later ones are shut, and there must be no way round the lock.
pub fn solve(map: &Dungeon, lock_count: u32) {
    assert_eq!(map.locks.len(), lock_count as usize);
    for (number, lock) in map.locks.iter().enumerate() {
        let shut = &map.locks[number..];
        let reached = walk(map, map.start, |at, _| !shut.iter().any(|lock| lock.door == at));
        assert!(reached.iter().any(|(at, _)| *at == lock.key), "key {number} is out of reach");
        assert!(
            reached.iter().any(|(at, _)| beside(*at).contains(&lock.door)),
            "lock {number} is out of reach"
        );

        let around = walk(map, map.start, |at, _| at != lock.door);
        let is_shut_off =
            |place: &Place| tile_at(map, *place) != Tile::Solid && !around.iter().any(|(at, _)| at == place);
        assert!(beside(lock.door).iter().any(is_shut_off), "lock {number} can be walked around");

        assert!(map.doors.contains(&lock.door), "lock {number} is not on a door");
        assert!(![map.start, map.exit].contains(&lock.key), "key {number} is on the stairs");
    }
}
