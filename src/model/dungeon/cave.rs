//! The `cave` step, from the automaton's rock on: its pockets are joined or removed.

use std::collections::VecDeque;

use super::{Dungeon, Rect, Tile};
use crate::base::{Cells, choice};

const NO_POCKET: u32 = u32::MAX;

choice! {
    pub enum Pockets { Join = "join", Remove = "remove" }
}

/// A pocket of fewer than `least` tiles is removed, unless it is the largest.
pub fn from_rock(rock: &Cells, others: Pockets, least: usize, hall_width: u32) -> Dungeon {
    let mut map = Dungeon::solid(rock.size().width, rock.size().height);
    let inner = Rect { x: 1, y: 1, w: map.width - 2, h: map.height - 2 };
    let places = (1..=inner.h).flat_map(|y| (1..=inner.w).map(move |x| (x, y)));
    for (x, y) in places.filter(|(x, y)| !rock.get(*x, *y)) {
        map.tiles[(y * map.width + x) as usize] = Tile::Room;
    }

    let (mut owners, mut sizes) = pockets(&map);
    let keep = |sizes: &[usize]| {
        let largest = (0..sizes.len()).max_by_key(|pocket| sizes[*pocket]);
        let is_joined = |pocket: usize| others == Pockets::Join && sizes[pocket] >= least;
        Vec::from_iter((0..sizes.len()).map(|pocket| Some(pocket) == largest || is_joined(pocket)))
    };
    let floor: usize = sizes.iter().zip(keep(&sizes)).map(|(size, kept)| size * usize::from(kept)).sum();
    if floor < (map.tiles.len() / 20).max(16) {
        hollow_the_middle(&mut map);
        (owners, sizes) = pockets(&map);
    }
    let kept = keep(&sizes);
    let tiles = map.tiles.iter_mut().zip(&mut owners);
    for (tile, owner) in tiles.filter(|(_, owner)| kept.get(**owner as usize) == Some(&false)) {
        *tile = Tile::Solid;
        *owner = NO_POCKET;
    }
    if kept.iter().filter(|kept| **kept).count() > 1 {
        tunnel(&mut map, inner, owners, sizes.len(), hall_width);
    }
    map.choose_ends();
    map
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
fn hollow_the_middle(map: &mut Dungeon) {
    let width = u64::from(map.width);
    let height = u64::from(map.height);
    for index in 0..map.tiles.len() {
        let [x, y] = map.place(index).map(u64::from);
        let across = (2 * x + 1).abs_diff(width) * height;
        let down = (2 * y + 1).abs_diff(height) * width;
        if 3 * (across * across + down * down) < (width * height).pow(2) {
            map.tiles[index] = Tile::Room;
        }
    }
}

/// Grows every pocket through the rock at once, and digs where two that are not yet joined first meet.
fn tunnel(map: &mut Dungeon, inner: Rect, mut owners: Vec<u32>, pockets: usize, width: u32) {
    let mut leaders = Vec::from_iter(0..pockets as u32);
    let leader = |leaders: &mut [u32], mut pocket: u32| {
        while leaders[pocket as usize] != pocket {
            leaders[pocket as usize] = leaders[leaders[pocket as usize] as usize];
            pocket = leaders[pocket as usize];
        }
        pocket
    };
    // For each tile of rock, the side that it was reached from.
    let mut came_from = vec![0u8; owners.len()];
    let mut dug = Vec::new();
    let mut queue =
        VecDeque::from_iter((0..owners.len() as u32).filter(|index| owners[*index as usize] != NO_POCKET));
    while let Some(index) = queue.pop_front().map(|index| index as usize) {
        for (side, next) in (0..).zip(map.beside(index)).filter(|(_, next)| map.tiles[*next] == Tile::Solid) {
            if owners[next] == NO_POCKET && inner.holds(map.place(next)) {
                owners[next] = owners[index];
                came_from[next] = side ^ 1;
                queue.push_back(next as u32);
            } else if owners[next] != NO_POCKET && owners[next] != owners[index] {
                let [a, b] = [index, next].map(|end| leader(&mut leaders, owners[end]));
                leaders[a as usize] = b;
                for end in [index, next].into_iter().filter(|_| a != b) {
                    let before = |at: &usize| Some(map.beside(*at)[usize::from(came_from[*at])]);
                    let back = std::iter::successors(Some(end), before);
                    dug.extend(back.take_while(|at| map.tiles[*at] == Tile::Solid));
                }
            }
        }
    }
    for [x, y] in Vec::from_iter(dug.into_iter().map(|index| map.place(index))) {
        let span = |at: u32, last: u32| at.saturating_sub((width - 1) / 2).max(1)..=last.min(at + width / 2);
        for (x, y) in span(y, inner.h).flat_map(|y| span(x, inner.w).map(move |x| (x, y))) {
            let tile = &mut map.tiles[(y * map.width + x) as usize];
            *tile = if *tile == Tile::Solid { Tile::Hall } else { *tile };
        }
    }
}
