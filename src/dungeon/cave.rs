//! The `cave` step, from the automaton's rock on: its pockets are joined or removed.

use std::collections::VecDeque;

use super::floors::{Attempt, Misfit, Site};
use super::graph::Parts;
use super::partition::Tree;
use super::placement::{Kept, Placement};
use super::{Dungeon, Rect, Tile};
use crate::base::{Cells, choice};

const NO_POCKET: u32 = u32::MAX;

choice! {
    #[non_exhaustive]
    pub enum Pockets { Join = "join", Remove = "remove" }
}

pub struct Settings {
    pub pockets: Pockets,
    /// A pocket of fewer tiles is removed, unless it is the largest.
    pub min_pocket: usize,
    pub hall_width: u32,
}

impl Settings {
    pub fn build(&self, rock: &Cells, attempt: &Attempt) -> Result<Dungeon, Misfit> {
        let mut map = Dungeon::solid(rock.size().width, rock.size().height);
        let placed = attempt.place_prefabs(&mut Tree::new(map.area()), 1)?;
        let kept = Kept::of(&map, &placed);
        for at in map.inner().places() {
            if !rock.get(at[0], at[1]) && !kept.has(map.index(at)) {
                map.set(at, Tile::Room);
            }
        }
        join_pockets(&mut map, self, &kept);
        let ends = attempt.ends(&placed);
        if let Some(start) = ends[0].filter(|at| map.at(*at) == Tile::Solid && !kept.has(map.index(*at))) {
            let way = way_to_floor(&map, &[start], &kept).ok_or_else(Misfit::stairs)?;
            way.into_iter().for_each(|at| map.set(at, Tile::Room));
        }
        for prefab in &placed {
            prefab.stamp(&mut map, None);
            open_doors(&mut map, prefab, &kept)?;
        }
        map.choose_ends(ends, attempt.exits, &kept).ok_or_else(Misfit::stairs)?;
        // A prefab that reaches from border to border parts the cave.
        let floor = || map.tiles.iter().filter(|tile| **tile != Tile::Solid).count();
        match placed.first() {
            Some(prefab) if map.distances().order.len() < floor() => Err(Misfit::doors(prefab)),
            _ => attempt.furnish(map, &placed, &kept),
        }
    }
}

/// From one of these tiles to the cave's nearest floor, and short of that.
fn way_to_floor(map: &Dungeon, from: &[[u32; 2]], kept: &Kept) -> Option<Vec<[u32; 2]>> {
    let is_floor = |index: usize| map.tiles[index] != Tile::Solid && !kept.has(index);
    let mut way = map.passage(from, map.inner(), |index| !kept.has(index), is_floor)?;
    way.pop().map(|_| way)
}

/// The door that is nearest to the cave, and for a room that may be walked through, the next nearest.
fn open_doors(map: &mut Dungeon, prefab: &Placement, kept: &Kept) -> Result<(), Misfit> {
    let mut doors = prefab.entrances();
    for opened in 0..if matches!(prefab.order.site, Site::Exit | Site::DeadEnd) { 1 } else { 2 } {
        match way_to_floor(map, &doors, kept) {
            Some(way) => {
                way.iter().for_each(|at| map.set(*at, Tile::Hall));
                map.set(way[0], Tile::Door);
                map.doors.push(way[0]);
                doors.retain(|door| super::steps_between(*door, way[0]) > 1);
            }
            None if opened == 0 => return Err(Misfit::doors(prefab)),
            None => {}
        }
    }
    Ok(())
}

fn join_pockets(map: &mut Dungeon, settings: &Settings, prefabs: &Kept) {
    let Settings { pockets: others, min_pocket: least, hall_width } = *settings;
    let (mut owners, mut sizes) = pockets(map);
    let keep = |sizes: &[usize]| {
        let largest = (0..sizes.len()).max_by_key(|pocket| sizes[*pocket]);
        let is_joined = |pocket: usize| others == Pockets::Join && sizes[pocket] >= least;
        Vec::from_iter((0..sizes.len()).map(|pocket| Some(pocket) == largest || is_joined(pocket)))
    };
    let floor: usize = sizes.iter().zip(keep(&sizes)).map(|(size, kept)| size * usize::from(kept)).sum();
    if floor < (map.tiles.len() / 20).max(16) {
        hollow_the_middle(map, prefabs);
        (owners, sizes) = pockets(map);
    }
    let kept = keep(&sizes);
    let tiles = map.tiles.iter_mut().zip(&mut owners);
    for (tile, owner) in tiles.filter(|(_, owner)| kept.get(**owner as usize) == Some(&false)) {
        *tile = Tile::Solid;
        *owner = NO_POCKET;
    }
    if kept.iter().filter(|kept| **kept).count() > 1 {
        tunnel(map, prefabs, owners, sizes.len(), hall_width);
    }
}

/// Which pocket each tile is in, and each pocket's size.
fn pockets(map: &Dungeon) -> (Vec<u32>, Vec<usize>) {
    let mut owners = vec![NO_POCKET; map.tiles.len()];
    let mut sizes = Vec::new();
    let mut frontier = Vec::new();
    for first in 0..owners.len() {
        let mut size = 0;
        frontier.push(first);
        while let Some(index) = frontier.pop() {
            if map.tiles[index] == Tile::Room && owners[index] == NO_POCKET {
                owners[index] = sizes.len() as u32;
                size += 1;
                frontier.extend(map.beside(index));
            }
        }
        sizes.extend((size > 0).then_some(size));
    }
    (owners, sizes)
}

/// An oval chamber, for when the automaton has left next to no floor.
fn hollow_the_middle(map: &mut Dungeon, kept: &Kept) {
    let width = u64::from(map.width);
    let height = u64::from(map.height);
    for index in 0..map.tiles.len() {
        let [x, y] = map.place(index).map(u64::from);
        let across = (2 * x + 1).abs_diff(width) * height;
        let down = (2 * y + 1).abs_diff(height) * width;
        if 3 * (across * across + down * down) < (width * height).pow(2) && !kept.has(index) {
            map.tiles[index] = Tile::Room;
        }
    }
}

/// Grows every pocket through the rock at once, and digs where two that are not yet joined first meet.
fn tunnel(map: &mut Dungeon, kept: &Kept, mut owners: Vec<u32>, pockets: usize, width: u32) {
    let inner = map.inner();
    let mut parts = Parts::new(pockets);
    // For each tile of rock, the side that it was reached from.
    let mut came_from = vec![0u8; owners.len()];
    let mut dug = Vec::new();
    let mut queue =
        VecDeque::from_iter((0..owners.len() as u32).filter(|index| owners[*index as usize] != NO_POCKET));
    while let Some(index) = queue.pop_front().map(|index| index as usize) {
        for (side, next) in (0..).zip(map.beside(index)).filter(|(_, next)| map.tiles[*next] == Tile::Solid) {
            if owners[next] == NO_POCKET && inner.holds(map.place(next)) && !kept.has(next) {
                owners[next] = owners[index];
                came_from[next] = side ^ 1;
                queue.push_back(next as u32);
            } else if owners[next] != NO_POCKET && owners[next] != owners[index] {
                let were_apart = parts.join([owners[index], owners[next]]);
                for end in [index, next].into_iter().filter(|_| were_apart) {
                    let before = |at: &usize| Some(map.beside(*at)[usize::from(came_from[*at])]);
                    let back = std::iter::successors(Some(end), before);
                    dug.extend(back.take_while(|at| map.tiles[*at] == Tile::Solid));
                }
            }
        }
    }
    for [x, y] in Vec::from_iter(dug.into_iter().map(|index| map.place(index))) {
        // Widening here could open a tile on the far side of a prefab's corner.
        let reach = Rect::new([x, y], [1, 1]).grown(width / 2, inner);
        let width = if reach.places().any(|at| kept.has(map.index(at))) { 1 } else { width };
        let span = |at: u32, last: u32| at.saturating_sub((width - 1) / 2).max(1)..=last.min(at + width / 2);
        for (x, y) in span(y, inner.h).flat_map(|y| span(x, inner.w).map(move |x| (x, y))) {
            if map.at([x, y]) == Tile::Solid {
                map.set([x, y], Tile::Hall);
            }
        }
    }
}
