//! A room of a floor that follows a flow, before it has a place, and the space that it needs.

use glam::UVec2;

use super::plan::Plan;
use crate::dungeon::Settings;
use crate::dungeon::floors::{Contents, PREFAB_MARGIN, PrefabRequest};

/// The tiles of its leaf that an ordinary room leaves free on its west and north: one for its wall.
pub const LOW_MARGIN: u32 = 1;
/// The tiles that it leaves free on its east and south: one for its wall, and one for a hall between it and the next.
pub const HIGH_MARGIN: u32 = 2;

/// A room that is to be laid out.
#[derive(Clone, Copy)]
pub struct Node<'a> {
    pub prefab: Option<&'a PrefabRequest>,
    pub hall_count: usize,
    /// The number of keys, stairs and things that must stand in this room.
    pub occupants: u32,
}

impl<'a> Node<'a> {
    /// A node for each room of a flow, and the prefabs that a floor has besides.
    pub fn of_floor(plan: &Plan, contents: &'a Contents, floor: u32) -> (Vec<Self>, Vec<&'a PrefabRequest>) {
        let prefabs = plan.assign_prefabs(contents, floor).expect("each floor's prefabs were checked");
        let rooms = plan.flow.rooms.iter().zip(prefabs.of_room);
        let mut nodes = Vec::from_iter(rooms.map(|(room, prefab)| Self {
            prefab,
            hall_count: 0,
            occupants: room.keys.len() as u32,
        }));
        for room in plan.edges.as_flattened() {
            nodes[*room].hall_count += 1;
        }
        nodes[plan.course.start].occupants += 1;
        nodes[plan.course.exit].occupants += 1;
        for thing in &contents.things {
            if let Some(room) = thing.room.as_ref().and_then(|name| plan.room_named(name)) {
                nodes[room].occupants += thing.quota.on(floor);
            }
        }
        (nodes, prefabs.others)
    }

    /// A room with one hall, which the flow does not name.
    pub fn side_room(prefab: Option<&'a PrefabRequest>) -> Self {
        Self { prefab, hall_count: 1, occupants: 0 }
    }

    /// The shortest side, in tiles, of an ordinary room with space for these halls and occupants.
    pub fn least_side(&self, settings: &Settings) -> u32 {
        // Doors need a tile of wall between them, and most halls come from only some of the four sides.
        let for_doors = (3 * self.hall_count as u32).div_ceil(4);
        // A shape may turn up to half of the room into rock.
        let for_occupants = (2 * self.occupants.saturating_sub(1)).isqrt() + 1;
        settings.min_room.max(for_doors).max(for_occupants)
    }

    /// The side, in tiles, at which an ordinary room's halls can all come from much the same direction.
    pub fn side_for_doors(&self) -> u32 {
        3 * (self.hall_count as u32 - 1) / 2
    }

    /// The least width and height of the room's leaf, in tiles. A prefab is taken to have this `size`.
    pub fn least_leaf(&self, settings: &Settings, prefab_size: Option<[u32; 2]>) -> UVec2 {
        let with_walls = match prefab_size {
            Some(size) => UVec2::from(size) + 2 * PREFAB_MARGIN,
            None => UVec2::splat(self.least_side(settings) + LOW_MARGIN + HIGH_MARGIN),
        };
        with_walls.max(UVec2::splat(settings.min_leaf))
    }

    /// The least area of the room's leaf, in tiles.
    pub fn least_area(&self, settings: &Settings) -> f64 {
        self.least_leaf(settings, self.prefab.map(|prefab| prefab.templates[0].size))
            .as_dvec2()
            .element_product()
    }
}
