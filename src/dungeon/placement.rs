//! Finding places for a floor's prefabs. Each takes a leaf of its own, before the rest of the map is split.

use std::cmp::Reverse;

use super::floors::{Attempt, Misfit, PrefabOrder, Site};
use super::partition::{Tree, borders};
use super::template::{Cell, Template};
use super::{Dungeon, Prefab, Rect, Thing, Tile};
use crate::base::Rng;

/// Around a prefab: room for a hall, and for that hall's outer wall.
const MARGIN: u32 = 2;
/// So many attempts scatter a few prefabs freely, before any packs them.
const LOOSE_ATTEMPTS: u32 = 16;
const DRAWS: usize = 64;
/// An exit takes the furthest from the start of so many places.
const EXIT_CHOICES: usize = 6;

pub struct Placement<'a> {
    pub order: &'a PrefabOrder,
    pub template: &'a Template,
    corner: [u32; 2],
}

/// The tiles that prefabs are made of, which nothing else may dig.
pub struct Kept(Vec<bool>);

impl Kept {
    pub fn of(map: &Dungeon, placed: &[Placement]) -> Self {
        let mut kept = vec![false; if placed.is_empty() { 0 } else { map.tiles.len() }];
        let cells = placed.iter().flat_map(Placement::cells);
        cells.for_each(|(at, cell)| kept[map.index(at)] = cell != Cell::Outside);
        Self(kept)
    }

    pub fn has(&self, index: usize) -> bool {
        self.0.get(index) == Some(&true)
    }
}

impl Placement<'_> {
    /// The column and row in the map of a place in the prefab.
    pub fn moved(&self, [x, y]: [u32; 2]) -> [u32; 2] {
        [self.corner[0] + x, self.corner[1] + y]
    }

    fn cells(&self) -> impl Iterator<Item = ([u32; 2], Cell)> {
        self.template.cells().map(|(at, cell)| (self.moved(at), cell))
    }

    fn area(&self) -> Rect {
        Rect::new(self.corner, self.template.size)
    }

    pub fn has_one_entrance(&self) -> bool {
        self.template.entrances == 1
    }

    pub fn stairs(&self) -> [u32; 2] {
        self.moved(self.template.stairs)
    }

    /// In rows from the north.
    pub fn entrances(&self) -> Vec<[u32; 2]> {
        self.cells().filter(|(_, cell)| *cell == Cell::Entrance).map(|(at, _)| at).collect()
    }

    /// Puts it in a map, with its entrances shut.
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
            map.rooms[room as usize] = Rect::around(floor).expect("it has floor");
        }
        let prefab = Some(map.prefabs.len() as u32);
        let Template { objects, markers, mirrored, turns, .. } = self.template;
        map.things.extend(objects.iter().map(|object| Thing {
            at: self.moved(object.at),
            prefab,
            ..object.clone()
        }));
        let name = self.order.name.to_string();
        let corner = glam::UVec2::from(self.corner).as_dvec2();
        let markers =
            markers.iter().map(|marker| marker.moved(|at| self.moved(at), |point| point + corner)).collect();
        map.prefabs.push(Prefab {
            name,
            markers,
            labels: Vec::new(),
            area: self.area(),
            room,
            mirrored: *mirrored,
            turns: *turns,
        });
    }
}

/// The least and the greatest corner of something of this size in an area, with as much of a margin as there is.
fn corners(size: [u32; 2], area: Rect, margin: u32) -> Rect {
    let spare = [0, 1].map(|axis| area.sides()[axis] - size[axis]);
    let margins = spare.map(|spare| margin.min(spare / 2));
    Rect::new(
        [area.x + margins[0], area.y + margins[1]],
        [0, 1].map(|axis| spare[axis] - 2 * margins[axis] + 1),
    )
}

impl PrefabOrder {
    /// Where its stairs can be, with all of it in the map.
    pub(super) fn room_for_stairs(&self, map: Rect) -> Rect {
        let Template { size, stairs, .. } = self.templates[0];
        let corners = corners(size, map, MARGIN);
        Rect { x: corners.x + stairs[0], y: corners.y + stairs[1], ..corners }
    }
}

/// A placement, the node of the free area that it is in, and the leaf that it would take from that.
type Candidate<'a> = (Placement<'a>, usize, Rect);

impl<'a> Attempt<'a> {
    pub(super) fn place_prefabs(&self, tree: &mut Tree, min_leaf: u32) -> Result<Vec<Placement<'a>>, Misfit> {
        let mut rng = self.key().named("prefabs").rng();
        let mut orders = Vec::from_iter(self.contents.prefabs_on(self.floor));
        let size = |order: &PrefabOrder| Reverse(order.templates[0].size.iter().product::<u32>());
        orders.sort_by_key(|order| (order.site != Site::Start, order.site != Site::Exit, size(order)));
        let taken = |order: &&PrefabOrder| {
            order.templates[0].size.iter().map(|side| u64::from(side + 2 * MARGIN)).product::<u64>()
        };
        let is_crowded =
            4 * orders.iter().map(taken).sum::<u64>() > self.contents.size.iter().product::<u32>().into();
        // In the corners of what is free many more fit, though their doors are harder to reach.
        let is_packed =
            (is_crowded || self.number >= LOOSE_ATTEMPTS) && (self.number % 4 > 1 || !self.is_choosy());
        let mut placed = Vec::new();
        for order in orders {
            let start = self.ends(&placed[..placed.len().min(1)])[0];
            let margin = if is_packed && !self.is_choosy() && self.number % 2 == 1 { 1 } else { MARGIN };
            let map = self.contents.size;
            let holds = |area: &Rect, template: &Template| {
                (0..2).all(|axis| area.sides()[axis] >= (template.size[axis] + 2 * margin).min(map[axis]))
            };
            let free = Vec::from_iter(
                tree.free().filter(|(_, area)| order.templates.iter().any(|way| holds(area, way))),
            );
            let weights = Vec::from_iter(free.iter().map(|(_, area)| f64::from(area.w * area.h)));
            let drawn = (0..DRAWS).filter_map(|_| {
                let free = free[rng.weighted(&weights)?];
                let template = rng.pick(&order.templates).filter(|template| holds(&free.1, template))?;
                self.candidate(order, template, free, [margin, min_leaf], is_packed, &mut rng)
            });
            let away = |(prefab, ..): &Candidate| start.map(|start| prefab.area().off_centre(start));
            let best = drawn.take(if order.site == Site::Exit { EXIT_CHOICES } else { 1 }).max_by_key(away);
            let (prefab, node, leaf) = best.ok_or_else(|| Misfit::prefab(order, placed.len(), map))?;
            tree.reserve(node, leaf);
            placed.push(prefab);
        }
        Ok(placed)
    }

    fn candidate(
        &self,
        order: &'a PrefabOrder,
        template: &'a Template,
        (node, area): (usize, Rect),
        [margin, min_leaf]: [u32; 2],
        is_packed: bool,
        rng: &mut Rng,
    ) -> Option<Candidate<'a>> {
        let corners = corners(template.size, area, margin);
        let corner = match self.start.filter(|_| order.site == Site::Start) {
            Some([x, y]) => [x.wrapping_sub(template.stairs[0]), y.wrapping_sub(template.stairs[1])],
            None if is_packed => {
                [0, 1].map(|axis| corners.low()[axis] + rng.below(2) * (corners.sides()[axis] - 1))
            }
            None => super::halls::point_in(&corners, rng),
        };
        let corner = match order.site {
            Site::Exit => [0, 1].map(|axis| {
                let [low, high] = [self.exits.low()[axis], self.exits.end()[axis] - 1];
                (corner[axis] + template.stairs[axis]).clamp(low, high).wrapping_sub(template.stairs[axis])
            }),
            _ => corner,
        };
        let prefab = corners.holds(corner).then_some(Placement { order, template, corner })?;
        let leaf = leaf_around(prefab.area().grown(margin, area), area, min_leaf);
        let is_in_the_way = |at: [u32; 2]| {
            let is_cut =
                |axis: usize| [leaf.low(), leaf.end()].iter().any(|edge| borders(at[axis], edge[axis]));
            leaf.holds(at) || (area.holds(at) && (0..2).any(is_cut))
        };
        (order.site == Site::Start || !self.start.is_some_and(is_in_the_way)).then_some((prefab, node, leaf))
    }
}

/// A part of an area, grown until neither it nor what it leaves is too thin for a leaf.
fn leaf_around(part: Rect, area: Rect, min_leaf: u32) -> Rect {
    let [across, down] = [0, 1].map(|axis| {
        let [first, last] = [area.low()[axis], area.end()[axis]];
        let end = part.end()[axis].max(part.low()[axis] + min_leaf).min(last);
        let low = part.low()[axis].min(end - min_leaf);
        [if low - first < min_leaf { first } else { low }, if last - end < min_leaf { last } else { end }]
    });
    Rect::between([across[0], down[0]], [across[1], down[1]])
}
