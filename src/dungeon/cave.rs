//! One attempt at a floor of a cave, from rock that a cellular automaton has grown.
//!
//! The automaton leaves separate *pockets* of floor. The largest is always kept. The others are either filled in, or
//! joined to it by tunnels. To find short tunnels, every pocket is grown through the rock at the same speed, by one
//! breadth-first search, and a tunnel is dug wherever two pockets that are not yet connected first meet.
//!
//! The prefabs are placed beforehand, as in a dungeon, and the cave keeps out of them. Each is then joined to the
//! nearest floor.

use std::collections::VecDeque;

use super::bsp::Tree;
use super::disjoint_sets::DisjointSets;
use super::floors::{Attempt, Misfit, Site};
use super::placement::Placement;
use super::prefab_mask::PrefabMask;
use super::{Dungeon, Rect, Tile, steps_between};
use crate::base::{Cells, choice};

/// In place of a pocket's number, for a tile that is in none.
const NO_POCKET: u32 = u32::MAX;
/// A chamber is hollowed out if less than one tile in this many would be floor.
const MAX_TILES_PER_FLOOR_TILE: usize = 20;
/// A chamber is also hollowed out if fewer tiles than this would be floor.
const MIN_FLOOR_TILES: usize = 16;

choice! {
    /// What becomes of a cave's pockets of floor, apart from the largest.
    #[non_exhaustive]
    pub enum Pockets {
        /// They are joined by tunnels, unless they are smaller than `min_pocket`.
        Join = "join",
        /// They are filled with rock.
        Remove = "remove",
    }
}

/// How the automaton's pockets are made into one cave.
pub struct Settings {
    pub pockets: Pockets,
    /// A pocket of fewer tiles is removed, unless it is the largest.
    pub min_pocket: usize,
    /// The width of a tunnel, in tiles.
    pub hall_width: u32,
}

impl Settings {
    /// Makes one attempt at a floor, and says what did not fit if it fails. The live cells of `rock` are solid.
    pub async fn build(&self, rock: &Cells, attempt: &Attempt<'_>) -> Result<Dungeon, Misfit> {
        let mut map = Dungeon::solid(rock.size().width, rock.size().height);
        let prefabs = attempt.place_prefabs(&mut Tree::new(map.area()), 1).await?;
        let prefab_mask = PrefabMask::new(&map, &prefabs);
        for at in map.interior().positions() {
            if !rock.get(at[0], at[1]) && !prefab_mask.covers(map.index(at)) {
                map.set(at, Tile::Room);
            }
        }
        self.connect_pockets(&mut map, &prefab_mask, attempt).await?;

        // The stairs from the floor above may come down in rock.
        let ends = attempt.settled_ends(&prefabs);
        if let Some(start) = ends.start
            && map.tile_at(start) == Tile::Solid
            && !prefab_mask.covers(map.index(start))
        {
            for at in way_to_floor(&map, &[start], &prefab_mask).ok_or_else(Misfit::stairs)? {
                map.set(at, Tile::Room);
            }
        }
        for prefab in &prefabs {
            attempt.spend_pass().await?;
            prefab.stamp(&mut map, None);
            open_entrances(&mut map, prefab, &prefab_mask)?;
        }
        attempt.spend_pass().await?;
        map.choose_ends(ends, attempt.exit_area, &prefab_mask).ok_or_else(Misfit::stairs)?;
        // A prefab that reaches from border to border cuts the cave in two.
        if let Some(prefab) = prefabs.first()
            && !is_all_reachable(&map)
        {
            return Err(Misfit::doors(prefab.order));
        }
        attempt.furnish(map, &prefabs, &prefab_mask).await
    }

    /// For each pocket, given their sizes in tiles, whether it stays in the cave.
    fn kept_pockets(&self, sizes: &[usize]) -> Vec<bool> {
        let largest = (0..sizes.len()).max_by_key(|pocket| sizes[*pocket]);
        let is_joined = |pocket: usize| self.pockets == Pockets::Join && sizes[pocket] >= self.min_pocket;
        (0..sizes.len()).map(|pocket| Some(pocket) == largest || is_joined(pocket)).collect()
    }

    /// Fills in the pockets that are not kept, and joins the rest by tunnels.
    async fn connect_pockets(
        &self,
        map: &mut Dungeon,
        prefab_mask: &PrefabMask,
        attempt: &Attempt<'_>,
    ) -> Result<(), Misfit> {
        attempt.spend_pass().await?;
        let mut pockets = PocketMap::of(map);
        let mut is_kept = self.kept_pockets(&pockets.sizes);
        let kept_sizes = pockets.sizes.iter().zip(&is_kept).filter(|(_, is_kept)| **is_kept);
        let floor_tiles: usize = kept_sizes.map(|(size, _)| size).sum();
        if floor_tiles < (map.tiles.len() / MAX_TILES_PER_FLOOR_TILE).max(MIN_FLOOR_TILES) {
            hollow_the_middle(map, prefab_mask);
            pockets = PocketMap::of(map);
            is_kept = self.kept_pockets(&pockets.sizes);
        }
        for (tile, pocket) in map.tiles.iter_mut().zip(&mut pockets.pocket_of_tile) {
            if is_kept.get(*pocket as usize) == Some(&false) {
                *tile = Tile::Solid;
                *pocket = NO_POCKET;
            }
        }
        if is_kept.iter().filter(|is_kept| **is_kept).count() > 1 {
            attempt.spend_pass().await?;
            for index in find_tunnels(map, pockets, prefab_mask) {
                attempt.spend(self.hall_width.pow(2) as usize).await?;
                dig_tunnel_tile(map, index, self.hall_width, prefab_mask);
            }
        }
        Ok(())
    }
}

/// The connected regions of a map's floor, numbered in the order of their first tiles.
struct PocketMap {
    /// For each tile, the number of its pocket, or [`NO_POCKET`].
    pocket_of_tile: Vec<u32>,
    /// The number of tiles in each pocket.
    sizes: Vec<usize>,
}

impl PocketMap {
    /// Finds the pockets by flood fill.
    fn of(map: &Dungeon) -> Self {
        let mut pocket_of_tile = vec![NO_POCKET; map.tiles.len()];
        let mut sizes = Vec::new();
        let mut frontier = Vec::new();
        for first in 0..pocket_of_tile.len() {
            let mut size = 0;
            frontier.push(first);
            while let Some(index) = frontier.pop() {
                if map.tiles[index] == Tile::Room && pocket_of_tile[index] == NO_POCKET {
                    pocket_of_tile[index] = sizes.len() as u32;
                    size += 1;
                    frontier.extend(map.neighbours(index));
                }
            }
            if size > 0 {
                sizes.push(size);
            }
        }
        Self { pocket_of_tile, sizes }
    }
}

/// Digs an oval chamber, for when the automaton has left next to no floor. It spans 1/√3 of the map's width and height.
fn hollow_the_middle(map: &mut Dungeon, prefab_mask: &PrefabMask) {
    let width = u64::from(map.width);
    let height = u64::from(map.height);
    for index in 0..map.tiles.len() {
        // The tile's offset from the centre, scaled so that the map's edges are width × height away on both axes.
        let [x, y] = map.position(index).map(u64::from);
        let across = (2 * x + 1).abs_diff(width) * height;
        let down = (2 * y + 1).abs_diff(height) * width;
        if 3 * (across * across + down * down) < (width * height).pow(2) && !prefab_mask.covers(index) {
            map.tiles[index] = Tile::Room;
        }
    }
}

/// The indices of the tiles of rock to dig, for tunnels one tile wide that connect all the pockets.
fn find_tunnels(map: &Dungeon, pockets: PocketMap, prefab_mask: &PrefabMask) -> Vec<usize> {
    let interior = map.interior();
    let mut connected = DisjointSets::new(pockets.sizes.len());
    // For each tile, the pocket that it is in or that has grown to it.
    let mut owners = pockets.pocket_of_tile;
    // For each tile of rock, the neighbour from which it was reached, as an index into `Dungeon::neighbours`.
    let mut came_from = vec![0u8; owners.len()];
    let mut tunnels = Vec::new();
    let mut queue =
        VecDeque::from_iter((0..owners.len() as u32).filter(|index| owners[*index as usize] != NO_POCKET));
    while let Some(index) = queue.pop_front() {
        let index = index as usize;
        for (side, next) in (0..).zip(map.neighbours(index)) {
            if map.tiles[next] != Tile::Solid {
                continue;
            }
            if owners[next] == NO_POCKET {
                if interior.contains(map.position(next)) && !prefab_mask.covers(next) {
                    owners[next] = owners[index];
                    // Opposite sides differ in their lowest bit.
                    came_from[next] = side ^ 1;
                    queue.push_back(next as u32);
                }
            } else if owners[next] != owners[index] && connected.union([owners[index], owners[next]]) {
                // Two pockets have met. Trace each half of the tunnel back to its own.
                for mut tile in [index, next] {
                    while map.tiles[tile] == Tile::Solid {
                        tunnels.push(tile);
                        tile = map.neighbours(tile)[usize::from(came_from[tile])];
                    }
                }
            }
        }
    }
    tunnels
}

/// Digs the rock from a square of `width` tiles around one tile of a tunnel.
fn dig_tunnel_tile(map: &mut Dungeon, index: usize, width: u32, prefab_mask: &PrefabMask) {
    let interior = map.interior();
    let [x, y] = map.position(index);
    // The tunnel narrows near a prefab, where widening could open a tile on the far side of the prefab's corner.
    let reach = Rect::new([x, y], [1, 1]).grown(width / 2, interior);
    let width = if reach.positions().any(|at| prefab_mask.covers(map.index(at))) { 1 } else { width };
    let span = |at: u32, last: u32| at.saturating_sub((width - 1) / 2).max(1)..=last.min(at + width / 2);
    for row in span(y, interior.h) {
        for column in span(x, interior.w) {
            if map.tile_at([column, row]) == Tile::Solid {
                map.set([column, row], Tile::Hall);
            }
        }
    }
}

/// The positions to dig, in order, from one of the positions `from` to the cave's nearest floor. No prefab is crossed.
fn way_to_floor(map: &Dungeon, from: &[[u32; 2]], prefab_mask: &PrefabMask) -> Option<Vec<[u32; 2]>> {
    let can_dig = |index: usize| !prefab_mask.covers(index);
    let is_cave_floor = |index: usize| map.tiles[index] != Tile::Solid && !prefab_mask.covers(index);
    let mut way = map.shortest_passage(from, map.interior(), can_dig, is_cave_floor)?;
    // The last tile is floor already.
    way.pop();
    Some(way)
}

/// Joins a prefab to the cave by the entrance that is nearest to it. A prefab that may be walked through is joined by
/// the next nearest as well, if it has another.
fn open_entrances(map: &mut Dungeon, prefab: &Placement, prefab_mask: &PrefabMask) -> Result<(), Misfit> {
    let mut entrances = prefab.entrances();
    let wanted = if matches!(prefab.order.site, Site::Exit | Site::DeadEnd) { 1 } else { 2 };
    for opened in 0..wanted {
        let Some(way) = way_to_floor(map, &entrances, prefab_mask) else {
            return if opened == 0 { Err(Misfit::doors(prefab.order)) } else { Ok(()) };
        };
        for at in &way {
            map.set(*at, Tile::Hall);
        }
        let door = way[0];
        map.set(door, Tile::Door);
        map.doors.push(door);
        // Two doors may not stand side by side.
        entrances.retain(|entrance| steps_between(*entrance, door) > 1);
    }
    Ok(())
}

/// Whether all of a map's floor can be walked to from its start.
fn is_all_reachable(map: &Dungeon) -> bool {
    let floor_tiles = map.tiles.iter().filter(|tile| **tile != Tile::Solid).count();
    map.distances().nearest_first.len() >= floor_tiles
}
