//! What a recipe asks each floor of a dungeon or a cave to hold: which prefabs and things, how many, and where.

use std::ops::{Range, RangeInclusive};
use std::sync::Arc;

use crate::base::{Error, Result, choice, refuse};
use crate::dungeon::Rect;
use crate::dungeon::template::Template;

/// The most tiles in all floors together. Every floor is kept in memory, at a byte for each tile.
const MAX_TILES: u64 = 1 << 28;
/// The most prefabs on one floor.
const MAX_PREFABS: u64 = 10_000;
/// The most scattered things on all floors together.
const MAX_THINGS: u64 = 1_000_000;
/// The tiles that are kept free on each side of a prefab: one for a hall, and one for that hall's outer wall.
pub const PREFAB_MARGIN: u32 = 2;

choice! {
    /// Where a prefab goes.
    #[non_exhaustive]
    pub enum Site {
        /// Anywhere.
        Any = "any",
        /// Around the floor's start.
        Start = "start",
        /// Around the floor's exit.
        Exit = "exit",
        /// Anywhere, with exactly one hall.
        DeadEnd = "dead_end",
    }
}

choice! {
    /// Where a thing goes.
    #[non_exhaustive]
    pub enum Spot {
        /// On the floor of any room, or of the cave.
        Any = "any",
        /// In the start's room, or near the start of a cave.
        Start = "start",
        /// In the exit's room, or near the exit of a cave.
        Exit = "exit",
        /// In a room with one hall, or in a nook of a cave.
        DeadEnd = "dead_end",
        /// In a hall or a tunnel.
        Hall = "hall",
        /// Beside a wall.
        Wall = "wall",
        /// Beside two walls that meet.
        Corner = "corner",
    }
}

/// How many of a prefab or a thing there are on each floor.
#[derive(Clone)]
pub struct Quota {
    /// The number on the first of `floors`.
    pub count: u32,
    /// What is added to the number for each floor after that. The sum is rounded down.
    pub per_floor: f64,
    /// The numbers, from 1, of the first and last floor that may have any.
    pub floors: RangeInclusive<u32>,
    /// Only every this-many-th of those floors has any, starting with the first.
    pub every: u32,
    /// Which of a floor's copies this quota stands for, counted from 0. An entry may be split into several quotas.
    pub copies: Range<u32>,
}

impl Quota {
    /// The number that is wanted on a floor.
    pub fn on(&self, floor: u32) -> u32 {
        if !self.floors.contains(&floor) {
            return 0;
        }
        let floors_down = floor - self.floors.start();
        if !floors_down.is_multiple_of(self.every) {
            return 0;
        }
        // The 1e-9 keeps a product that should be whole from being rounded down for an error in its last bit.
        let growth = (self.per_floor * f64::from(floors_down) + 1e-9).floor();
        let all_copies = (f64::from(self.count) + growth) as u32;
        all_copies.clamp(self.copies.start, self.copies.end) - self.copies.start
    }
}

/// One entry of a recipe's `prefabs`.
#[derive(Clone)]
pub struct PrefabRequest {
    pub name: Arc<str>,
    /// The prefab in each orientation that it may have. There is at least one.
    pub templates: Vec<Template>,
    pub site: Site,
    pub quota: Quota,
}

impl PrefabRequest {
    /// Keeps the first copy on each floor, and returns a request for the others, which may go anywhere.
    pub fn split_off_copies(&mut self) -> Self {
        let quota = Quota { copies: 1..self.quota.copies.end, ..self.quota.clone() };
        self.quota.copies.end = 1;
        Self { site: Site::Any, quota, ..self.clone() }
    }
}

/// One entry of a recipe's `things`.
#[derive(Clone)]
pub struct ThingRequest {
    pub name: Arc<str>,
    /// The thing's least and greatest distance from the start, as fractions of the longest walk from there.
    pub depth: [f64; 2],
    pub spot: Spot,
    /// The name of the flow's room that the things must be in, as the flow writes it.
    pub room: Option<Arc<str>>,
    pub quota: Quota,
    /// The properties that each of the things has.
    pub properties: serde_json::Map<String, serde_json::Value>,
}

/// All that the floors of one dungeon or cave must hold.
#[derive(Clone)]
pub struct Contents {
    /// The width and height of every floor, in tiles.
    pub size: [u32; 2],
    /// The number of floors.
    pub floors: u32,
    pub prefabs: Vec<PrefabRequest>,
    pub things: Vec<ThingRequest>,
}

impl Contents {
    /// Drops the orientations in which a prefab is larger than the map, and refuses what no attempt could build.
    pub fn checked(mut self) -> Result<Self> {
        self.check_limits()?;
        let [width, height] = self.size;
        for PrefabRequest { name, templates, .. } in &mut self.prefabs {
            let [w, h] = templates[0].size;
            templates.retain(|template| template.size[0] <= width && template.size[1] <= height);
            if templates.is_empty() {
                refuse!(DoesNotFit: "prefab `{name}` is {w}x{h}, which is larger than the {width}x{height} map");
            }
        }
        for floor in 1..=self.floors {
            self.check_prefab_area(floor).map_err(|error| self.on_floor(floor, error))?;
        }
        Ok(self)
    }

    /// Refuses what no larger map would mend: too many tiles, prefabs or things, or two prefabs for the same stairs.
    pub fn check_limits(&self) -> Result<()> {
        let [width, height] = self.size;
        let floors = self.floors;
        if u64::from(width * height) * u64::from(floors) > MAX_TILES {
            refuse!(OverLimit: "{floors} floors of {width}x{height} are too many: all may have {MAX_TILES} tiles");
        }
        let mut things = 0;
        for floor in 1..=floors {
            self.check_prefab_counts(floor).map_err(|error| self.on_floor(floor, error))?;
            for ThingRequest { name, quota, .. } in &self.things {
                things += u64::from(quota.on(floor));
                if things > MAX_THINGS {
                    refuse!(OverLimit: "with `{name}` the things are too many: all floors may have {MAX_THINGS}");
                }
            }
        }
        Ok(())
    }

    /// Refuses a floor whose prefabs together are larger than the map.
    fn check_prefab_area(&self, floor: u32) -> Result<()> {
        let [width, height] = self.size;
        let mut tiles = 0;
        for PrefabRequest { name, templates, quota, .. } in &self.prefabs {
            let [w, h] = templates[0].size;
            let wanted = u64::from(quota.on(floor));
            tiles += wanted * u64::from(w * h);
            if tiles > u64::from(width * height) {
                let reason = format!("the prefabs cover more than the {width}x{height} map");
                refuse!(DoesNotFit: "{wanted} of prefab `{name}` do not fit: {reason}");
            }
        }
        Ok(())
    }

    /// Refuses a floor whose prefabs are too many, or include two for the same stairs.
    fn check_prefab_counts(&self, floor: u32) -> Result<()> {
        let mut count = 0;
        for PrefabRequest { name, quota, .. } in &self.prefabs {
            count += u64::from(quota.on(floor));
            if count > MAX_PREFABS {
                refuse!(OverLimit: "with `{name}` the prefabs are too many: a floor may have {MAX_PREFABS}");
            }
        }
        for (site, end) in [(Site::Start, "start"), (Site::Exit, "exit")] {
            let at_this_end = self.prefabs_on(floor).filter(|order| order.site == site);
            let names = Vec::from_iter(at_this_end.map(|order| &*order.name));
            if let [first, second, ..] = names[..] {
                let both = if first == second {
                    format!("{} of prefab `{first}`", names.len())
                } else {
                    format!("prefabs `{first}` and `{second}`")
                };
                refuse!("{both} cannot all be at the {end}, since a floor has one");
            }
        }
        Ok(())
    }

    /// The prefabs of a floor, with each entry repeated for every copy that is wanted.
    pub fn prefabs_on(&self, floor: u32) -> impl Iterator<Item = &PrefabRequest> {
        self.prefabs.iter().flat_map(move |order| std::iter::repeat_n(order, order.quota.on(floor) as usize))
    }

    /// The positions that a floor's exit may take. If the next floor starts in a prefab, those are the ones at which
    /// the prefab's stairs can be with all of it in the map. Otherwise they are the whole map.
    pub(super) fn exit_area(&self, floor: u32) -> Rect {
        let map = Rect::new([0, 0], self.size);
        if floor < self.floors
            && let Some(order) = self.prefabs_on(floor + 1).find(|order| order.site == Site::Start)
        {
            let template = &order.templates[0];
            let corners = template.possible_corners(map, PREFAB_MARGIN);
            return Rect { x: corners.x + template.stairs[0], y: corners.y + template.stairs[1], ..corners };
        }
        map
    }

    /// The error with the floor's number before its message, if there are several floors.
    pub fn on_floor(&self, floor: u32, error: Error) -> Error {
        if self.floors > 1 { error.at(format_args!("floor {floor}")) } else { error }
    }
}
