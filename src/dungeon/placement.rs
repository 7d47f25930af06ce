//! Finds places for a floor's prefabs, before the rest of the map is partitioned.
//!
//! The prefabs at the start and the exit are placed first, and then the others from the largest down. For each, a
//! free area of the BSP tree is drawn by its size, then an orientation, and then a position in that area. A leaf is
//! reserved around the prefab, and what is left of the area is free for the next.
//!
//! Some attempts *pack* the prefabs, by putting each in a corner of its free area. Many more fit that way, but their
//! doors are harder to reach.

use std::cmp::Reverse;

use super::bsp::{FreeArea, Tree, is_beside_cut};
use super::floors::{Attempt, Misfit, PREFAB_MARGIN, PrefabRequest, Site};
use super::template::{Cell, Template};
use super::{Dungeon, Ends, Prefab, Rect, Thing, Tile};
use crate::base::{Rng, SharedSort};

/// The number of attempts at an uncrowded floor before any of them packs the prefabs.
const LOOSE_ATTEMPTS: u32 = 16;
/// The most places that are drawn for one prefab, before the attempt fails.
const MAX_DRAWS: usize = 64;
/// The prefab at the exit takes the furthest from the start of this many places that fit.
const EXIT_CHOICES: usize = 6;

/// One copy of a prefab, with its orientation and its place in the map.
pub struct Placement<'a> {
    /// The recipe's entry that asked for the prefab.
    pub order: &'a PrefabRequest,
    /// The prefab, in the orientation that was drawn.
    pub template: &'a Template,
    /// The position in the map of the template's north-west corner.
    pub corner: [u32; 2],
}

impl Placement<'_> {
    /// The position in the map of a position in the prefab.
    pub fn in_map(&self, [x, y]: [u32; 2]) -> [u32; 2] {
        [self.corner[0] + x, self.corner[1] + y]
    }

    /// Each of the prefab's cells, after its position in the map.
    pub fn cells(&self) -> impl Iterator<Item = ([u32; 2], Cell)> {
        self.template.cells().map(|(at, cell)| (self.in_map(at), cell))
    }

    fn area(&self) -> Rect {
        Rect::new(self.corner, self.template.size)
    }

    pub fn has_one_entrance(&self) -> bool {
        self.template.entrance_count == 1
    }

    /// The position in the map of the start or the exit, if the prefab is to hold one.
    fn stairs(&self) -> [u32; 2] {
        self.in_map(self.template.stairs)
    }

    /// The positions in the map of the doors in the prefab's outer wall, in rows from the north.
    pub fn entrances(&self) -> Vec<[u32; 2]> {
        self.cells().filter(|(_, cell)| *cell == Cell::Entrance).map(|(at, _)| at).collect()
    }

    /// Copies the prefab into a map, with its entrances left as rock. `room` is its index in the map's `rooms`, or
    /// `None` in a cave.
    pub fn stamp(&self, map: &mut Dungeon, room: Option<u32>) {
        for (at, cell) in self.cells() {
            match cell {
                Cell::Floor => map.set(at, Tile::Room),
                Cell::Door => {
                    map.set(at, Tile::Door);
                    map.doors.push(at);
                }
                Cell::Outside | Cell::Wall | Cell::Entrance => {}
            }
        }
        if let Some(room) = room {
            let floor = self.cells().filter(|(_, cell)| *cell == Cell::Floor).map(|(at, _)| at);
            map.rooms[room as usize] = Rect::bounding(floor).expect("a prefab has floor");
        }
        let Template { objects, markers, mirrored, turns, .. } = self.template;
        let prefab = Some(map.prefabs.len() as u32);
        for object in objects {
            map.things.push(Thing { at: self.in_map(object.at), prefab, ..object.clone() });
        }
        let corner = glam::UVec2::from(self.corner).as_dvec2();
        let markers = markers.iter().map(|marker| marker.moved(|at| self.in_map(at), |point| point + corner));
        map.prefabs.push(Prefab {
            name: self.order.name.to_string(),
            markers: markers.collect(),
            labels: Vec::new(),
            area: self.area(),
            room,
            mirrored: *mirrored,
            turns: *turns,
        });
    }
}

/// How one attempt spaces its prefabs.
#[derive(Clone, Copy)]
struct Spacing {
    /// The tiles that are kept free on each side of a prefab.
    margin: u32,
    /// The shortest side, in tiles, of a prefab's leaf and of the free areas that are left around it.
    min_leaf: u32,
    /// Whether each prefab goes in a corner of its free area.
    is_packed: bool,
}

/// A place where a prefab fits.
struct Candidate<'a> {
    placement: Placement<'a>,
    /// The tree's node for the free area that the prefab is in.
    node: usize,
    /// The leaf that the prefab would take out of that area.
    leaf: Rect,
}

impl<'a> Attempt<'a> {
    /// The start and the exit, as far as the floor above and these prefabs settle them.
    pub(super) fn settled_ends(&self, prefabs: &[Placement]) -> Ends {
        let stairs = |site| prefabs.iter().find(|prefab| prefab.order.site == site).map(Placement::stairs);
        Ends { start: self.start.or(stairs(Site::Start)), exit: stairs(Site::Exit) }
    }

    /// Places every prefab of the floor, and reserves a leaf of `tree` for each, in the order that is returned.
    pub(super) async fn place_prefabs(
        &self,
        tree: &mut Tree,
        min_leaf: u32,
    ) -> Result<Vec<Placement<'a>>, Misfit> {
        let mut rng = self.key().named("prefabs").rng();
        let mut orders = Vec::from_iter(self.contents.prefabs_on(self.floor));
        orders.order_by_key(|order| {
            let [width, height] = order.templates[0].size;
            (order.site != Site::Start, order.site != Site::Exit, Reverse(width * height))
        });
        let spacing = self.spacing(&orders, min_leaf);
        let mut placed = Vec::new();
        for order in orders {
            // Each prefab so far has left free areas, all of which are weighed for each draw.
            self.spend(MAX_DRAWS * placed.len()).await?;
            // Only the first prefab can hold the start.
            let start = self.settled_ends(&placed[..placed.len().min(1)]).start;
            let Some(Candidate { placement, node, leaf }) =
                self.find_place(order, tree, spacing, start, &mut rng)
            else {
                return Err(Misfit::prefab(order, placed.len(), self.contents.size));
            };
            tree.reserve(node, leaf);
            placed.push(placement);
        }
        Ok(placed)
    }

    /// How this attempt spaces these prefabs. Once packing is called for, two in every four strict attempts pack, and
    /// so do all the later attempts, every other one with a margin of one tile.
    fn spacing(&self, orders: &[&PrefabRequest], min_leaf: u32) -> Spacing {
        let tiles_with_margin = |order: &&PrefabRequest| {
            order.templates[0].size.iter().map(|side| u64::from(side + 2 * PREFAB_MARGIN)).product::<u64>()
        };
        let [width, height] = self.contents.size;
        // A floor is crowded if its prefabs take more than a quarter of it.
        let is_crowded = 4 * orders.iter().map(tiles_with_margin).sum::<u64>() > u64::from(width * height);
        let may_pack = is_crowded || self.number >= LOOSE_ATTEMPTS;
        let is_packed = may_pack && (self.number % 4 > 1 || !self.is_strict());
        let margin = if is_packed && !self.is_strict() && self.number % 2 == 1 { 1 } else { PREFAB_MARGIN };
        Spacing { margin, min_leaf, is_packed }
    }

    /// Draws places for one prefab until one fits. The prefab at the exit takes the furthest of several from `start`.
    fn find_place(
        &self,
        order: &'a PrefabRequest,
        tree: &Tree,
        spacing: Spacing,
        start: Option<[u32; 2]>,
        rng: &mut Rng,
    ) -> Option<Candidate<'a>> {
        let map_size = self.contents.size;
        // A prefab that nearly spans the map makes do with what margin there is.
        let fits = |template: &Template, area: Rect| {
            (0..2).all(|axis| {
                area.sides()[axis] >= (template.size[axis] + 2 * spacing.margin).min(map_size[axis])
            })
        };
        let is_large_enough =
            |free: &FreeArea| order.templates.iter().any(|template| fits(template, free.area));
        let free_areas = Vec::from_iter(tree.free_areas().filter(is_large_enough));
        let weights = Vec::from_iter(free_areas.iter().map(|free| f64::from(free.area.w * free.area.h)));
        let candidates = (0..MAX_DRAWS).filter_map(|_| {
            let free = free_areas[rng.weighted(&weights)?];
            let template = rng.pick(&order.templates)?;
            if !fits(template, free.area) {
                return None;
            }
            self.draw_candidate(order, template, free, spacing, rng)
        });
        let choices = if order.site == Site::Exit { EXIT_CHOICES } else { 1 };
        candidates
            .take(choices)
            .max_by_key(|candidate| start.map(|start| candidate.placement.area().distance_from_centre(start)))
    }

    /// Draws a position for a template in a free area. Returns `None` if the stairs rule that position out.
    fn draw_candidate(
        &self,
        order: &'a PrefabRequest,
        template: &'a Template,
        FreeArea { node, area }: FreeArea,
        spacing: Spacing,
        rng: &mut Rng,
    ) -> Option<Candidate<'a>> {
        let corners = template.possible_corners(area, spacing.margin);
        let mut corner = match self.start {
            // The prefab's stairs must be under those of the floor above.
            Some(start) if order.site == Site::Start => {
                [0, 1].map(|axis| start[axis].wrapping_sub(template.stairs[axis]))
            }
            _ if spacing.is_packed => {
                [0, 1].map(|axis| corners.low()[axis] + rng.below(2) * (corners.sides()[axis] - 1))
            }
            _ => corners.random_position(rng),
        };
        if order.site == Site::Exit {
            // Slide the prefab until its stairs are where the next floor can start.
            corner = [0, 1].map(|axis| {
                let stairs = corner[axis] + template.stairs[axis];
                let allowed = stairs.clamp(self.exit_area.low()[axis], self.exit_area.end()[axis] - 1);
                allowed.wrapping_sub(template.stairs[axis])
            });
        }
        if !corners.contains(corner) {
            return None;
        }
        let placement = Placement { order, template, corner };
        let leaf = leaf_around(placement.area().grown(spacing.margin, area), area, spacing.min_leaf);
        if order.site != Site::Start && self.start.is_some_and(|start| obstructs(leaf, area, start)) {
            return None;
        }
        Some(Candidate { placement, node, leaf })
    }
}

/// Whether reserving `leaf` out of the free `area` could keep `start` out of an ordinary room, because the leaf covers
/// it or a cut may pass beside it.
fn obstructs(leaf: Rect, area: Rect, start: [u32; 2]) -> bool {
    let is_beside_an_edge = |axis: usize| {
        is_beside_cut(start[axis], leaf.low()[axis]) || is_beside_cut(start[axis], leaf.end()[axis])
    };
    leaf.contains(start) || (area.contains(start) && (0..2).any(is_beside_an_edge))
}

/// Grows a part of an area until neither it, nor any strip that it leaves, is thinner than `min_leaf` tiles.
fn leaf_around(part: Rect, area: Rect, min_leaf: u32) -> Rect {
    let [columns, rows] = [0, 1].map(|axis| {
        let area_low = area.low()[axis];
        let area_end = area.end()[axis];
        let mut end = part.end()[axis].max(part.low()[axis] + min_leaf).min(area_end);
        let mut low = part.low()[axis].min(end - min_leaf);
        if low - area_low < min_leaf {
            low = area_low;
        }
        if area_end - end < min_leaf {
            end = area_end;
        }
        low..end
    });
    Rect::between([columns.start, rows.start], [columns.end, rows.end])
}
