//! Choosing the tiles that a round must step.
//!
//! A cell can differ from what it was two rounds ago only if a cell near it did so in the last round. So
//! each rectangle that changed is grown by the distance that a round reaches, and the tiles that it then
//! touches are woken, and made if they do not exist. The part of a tile that it covers is that tile's
//! *stale* rectangle. Rectangles are given as reaches: see
//! [`TileReport`](crate::automata::step::TileReport).

use glam::{I64Vec2, IVec2};

use super::{EMPTY_SLOT, ITSELF, TileIndex, TileRecord, neighbour_offset};
use crate::automata::Area;
use crate::automata::board::seams::Ghost;
use crate::base::Result;

impl TileIndex {
    /// Whether it is no longer worth choosing: about three quarters of the grid's tiles are among the `awake`
    /// ones, and three quarters of their rows are stale.
    pub fn is_busy(&self, awake: usize) -> bool {
        let extent = self.grid_tiles.extent();
        let side = self.layout.side;
        let stale_rows =
            self.tiles.iter().map(|tile| usize::from(tile.stale[1] + tile.stale[3]).saturating_sub(side));
        extent.x * extent.y < awake as i64 * 4 / 3 + 1 && 4 * stale_rows.sum::<usize>() >= 3 * awake * side
    }

    /// Wakes the tile in a slot, and grows its stale rectangle to hold this one.
    fn mark(&mut self, slot: u32, stale: [u16; 4]) {
        self.awake[slot as usize / 64] |= 1 << (slot % 64);
        let own = &mut self.tiles[slot as usize].stale;
        *own = std::array::from_fn(|side| own[side].max(stale[side]));
    }

    /// Wakes the tile at a position, and makes it if need be. A position that is off the surface is ignored.
    fn wake_at(&mut self, at: IVec2, stale: [u16; 4]) -> Result<()> {
        if self.grid_tiles.contains(Area::new(at.as_i64vec2(), I64Vec2::ONE)) {
            let slot = self.slot_for(at)?;
            self.mark(slot, stale);
        }
        Ok(())
    }

    /// Wakes the cells within `reach` of a rectangle in the tile in this slot.
    fn wake_around(&mut self, slot: u32, [west, north, east, south]: [u32; 4], reach: u32) -> Result<()> {
        let side = self.layout.side as u32;
        // Along one axis: the grown rectangle's two reaches in the tile before, in this one and in the one
        // after. It misses a tile in which either is 0.
        let spans = |back: u32, on: u32| {
            let [back, on] = [back + reach, on + reach];
            [
                [back.saturating_sub(side), side],
                [back.min(side), on.min(side)],
                [side, on.saturating_sub(side)],
            ]
        };
        let [columns, rows] = [spans(west, east), spans(north, south)];
        let TileRecord { at, neighbours, .. } = self.tiles[slot as usize];
        let is_near_seam = self.seams.as_ref().is_some_and(|seams| seams.is_near(at));
        for (row, [north, south]) in rows.into_iter().enumerate().filter(|(_, [a, b])| a * b > 0) {
            for (column, [west, east]) in columns.into_iter().enumerate().filter(|(_, [a, b])| a * b > 0) {
                let stale = [west as u16, north as u16, east as u16, south as u16];
                let direction = 3 * row + column;
                if is_near_seam {
                    self.wake_across_seams(at + neighbour_offset(direction), stale)?;
                }
                match neighbours[direction] {
                    EMPTY_SLOT => self.wake_at(at + neighbour_offset(direction), stale)?,
                    neighbour => self.mark(neighbour, stale),
                }
            }
        }
        Ok(())
    }

    /// Passes a change that has reached the ghost tile at `at` on to the tiles that the ghost is copied from.
    /// The cells that see a change across a seam are those that are seen from it.
    fn wake_across_seams(&mut self, at: IVec2, stale: [u16; 4]) -> Result<()> {
        match self.seams.as_mut().and_then(|seams| seams.ghost(at)) {
            Some(&Ghost { copy_of: Some(source), .. }) => self.wake_at(source, stale),
            Some(ghost) => {
                for source in ghost.sources.clone() {
                    self.wake_at(source, self.whole_tile())?;
                }
                Ok(())
            }
            None => Ok(()),
        }
    }

    /// Wakes the whole of each tile of a bounded grid that is fewer than `depth` tiles from its border.
    pub(super) fn wake_border(&mut self, depth: i64) -> Result<()> {
        if depth <= 0 {
            return Ok(());
        }
        let I64Vec2 { x: width, y: height } = self.grid_tiles.high;
        let is_near = |at: i64, length: i64| at.min(length - 1 - at) < depth;
        for y in 0..height {
            for x in 0..width {
                if is_near(x, width) || is_near(y, height) {
                    self.wake_at(IVec2::new(x as i32, y as i32), self.whole_tile())?;
                }
            }
        }
        Ok(())
    }

    /// Wakes the tiles that the next round must step, and returns their number. `reach` is the most cells
    /// that anything moves in that round. Tiles that are empty and stay asleep are freed.
    pub fn wake(&mut self, reach: u32, is_settling: bool) -> Result<usize> {
        if is_settling {
            self.wake_border(self.spontaneous_depth)?;
            for slot in 1..self.tiles.len() {
                let TileRecord { neighbours, live, .. } = &self.tiles[slot];
                let live = live.map(|live| live.reach.map(u32::from));
                if neighbours[ITSELF] != EMPTY_SLOT && live != [[0; 4]; 2] {
                    self.mark(slot as u32, self.whole_tile());
                }
                if live[self.history.latest] != [0; 4] {
                    self.wake_around(slot as u32, live[self.history.latest], reach)?;
                }
            }
        } else {
            for index in 0..self.stepped.len() {
                let (slot, changed) = self.stepped[index];
                if changed != [0; 4] {
                    self.wake_around(slot, changed, reach)?;
                }
            }
        }
        for index in 0..self.stepped.len() {
            self.free_if_idle(self.stepped[index].0);
        }
        Ok(self.awake.iter().map(|bits| bits.count_ones() as usize).sum())
    }

    /// Frees a slot if its tile is asleep, and is empty in both pools.
    fn free_if_idle(&mut self, slot: u32) {
        let TileRecord { at, neighbours, live, .. } = self.tiles[slot as usize];
        let is_awake = self.awake[slot as usize / 64] >> (slot % 64) & 1 == 1;
        if !is_awake && live[0].population + live[1].population == 0 && neighbours[ITSELF] != EMPTY_SLOT {
            self.link(neighbours, EMPTY_SLOT);
            self.tiles[slot as usize] = TileRecord::default();
            self.slots.remove(&at);
            self.free.push(slot);
        }
    }
}
