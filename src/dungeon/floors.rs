//! What each floor must hold, and trying again until it does. Dungeons and caves share this.

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::placement::{Kept, Placement};
use super::template::Template;
use super::{Dungeon, Rect};
use crate::base::{Error, Key, Monitor, Result, choice, refuse};

/// Tiles in all of a floor's attempts together, so that a map which cannot be made is refused within seconds.
const TILES_TRIED: u32 = 4_000_000;
const MOST_TILES: u64 = 1 << 28;
const MOST_PREFABS: u64 = 10_000;
const MOST_THINGS: u64 = 1_000_000;
/// An exit in a prefab should be at least this deep.
const EXIT_DEPTH: f64 = 0.7;

choice! {
    /// Where a prefab goes.
    #[non_exhaustive]
    pub enum Site { Any = "any", Start = "start", Exit = "exit", DeadEnd = "dead_end" }
}

choice! {
    /// Where a thing goes.
    #[non_exhaustive]
    pub enum Spot {
        Any = "any", Start = "start", Exit = "exit", DeadEnd = "dead_end", Hall = "hall", Wall = "wall", Corner = "corner",
    }
}

/// How many there are on each floor.
pub struct Quota {
    pub count: u32,
    pub per_floor: f64,
    pub floors: RangeInclusive<u32>,
    pub every: u32,
}

impl Quota {
    pub fn on(&self, floor: u32) -> u32 {
        // So that ten tenths make one.
        let more = || (self.per_floor * f64::from(floor - self.floors.start()) + 1e-9).floor();
        if self.floors.contains(&floor) && (floor - self.floors.start()).is_multiple_of(self.every) {
            (f64::from(self.count) + more()) as u32
        } else {
            0
        }
    }
}

pub struct PrefabOrder {
    pub name: Arc<str>,
    /// Each way that it may lie.
    pub templates: Vec<Template>,
    pub site: Site,
    pub quota: Quota,
}

pub struct ThingOrder {
    pub name: Arc<str>,
    pub depth: [f64; 2],
    pub spot: Spot,
    pub quota: Quota,
}

pub struct Contents {
    pub size: [u32; 2],
    pub floors: u32,
    pub prefabs: Vec<PrefabOrder>,
    pub things: Vec<ThingOrder>,
}

impl Contents {
    /// Drops the ways in which a prefab is too large, and refuses what is plainly impossible.
    pub fn checked(mut self) -> Result<Self> {
        let [width, height] = self.size;
        let area = u64::from(width * height);
        if area * u64::from(self.floors) > MOST_TILES {
            refuse!(
                "{} floors of {width}x{height} are too many: all may have {MOST_TILES} tiles",
                self.floors
            );
        }
        for PrefabOrder { name, templates, .. } in &mut self.prefabs {
            let [w, h] = templates[0].size;
            templates.retain(|template| template.size[0] <= width && template.size[1] <= height);
            if templates.is_empty() {
                refuse!("prefab `{name}` is {w}x{h}, which is larger than the {width}x{height} map");
            }
        }
        let mut things = 0;
        for floor in 1..=self.floors {
            let at_floor = |error: Error| self.blame(floor, error);
            self.check_prefabs(floor).map_err(at_floor)?;
            for ThingOrder { name, quota, .. } in &self.things {
                things += u64::from(quota.on(floor));
                if things > MOST_THINGS {
                    refuse!("with `{name}` the things are too many: all floors may have {MOST_THINGS}");
                }
            }
        }
        Ok(self)
    }

    fn check_prefabs(&self, floor: u32) -> Result<()> {
        let [width, height] = self.size;
        let mut count = 0;
        let mut tiles = 0;
        for PrefabOrder { name, templates, quota, .. } in &self.prefabs {
            let [w, h] = templates[0].size;
            let wanted = u64::from(quota.on(floor));
            count += wanted;
            tiles += wanted * u64::from(w * h);
            if count > MOST_PREFABS {
                refuse!("with `{name}` the prefabs are too many: a floor may have {MOST_PREFABS}");
            } else if tiles > u64::from(width * height) {
                refuse!(
                    "{wanted} of prefab `{name}` do not fit: the prefabs cover more than the {width}x{height} map"
                );
            }
        }
        for (site, end) in [(Site::Start, "start"), (Site::Exit, "exit")] {
            let names = Vec::from_iter(
                self.prefabs_on(floor).filter(|order| order.site == site).map(|order| &*order.name),
            );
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

    /// Each as often as it is wanted.
    pub(super) fn prefabs_on(&self, floor: u32) -> impl Iterator<Item = &PrefabOrder> {
        self.prefabs.iter().flat_map(move |order| std::iter::repeat_n(order, order.quota.on(floor) as usize))
    }

    fn blame(&self, floor: u32, error: Error) -> Error {
        if self.floors > 1 { error.at(format_args!("floor {floor}")) } else { error }
    }
}

/// Why an attempt failed, and how far it got. That of the furthest is what the user is told.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Misfit {
    stage: u8,
    progress: usize,
    message: String,
}

impl Misfit {
    pub(super) fn prefab(order: &PrefabOrder, placed: usize, [width, height]: [u32; 2]) -> Self {
        let place = format!("in the {width}x{height} map after {placed} other prefabs");
        let message =
            format!("prefab `{}` did not fit {place}: ask for fewer, or for a larger map", order.name);
        Self { stage: 0, progress: placed, message }
    }

    pub(super) fn doors(prefab: &Placement) -> Self {
        let remedy = "give it more doors, or ask for fewer prefabs or a larger map";
        let message = format!(
            "prefab `{}` did not fit, since no hall could join it to the rest: {remedy}",
            prefab.order.name
        );
        Self { stage: 1, progress: 0, message }
    }

    pub(super) fn rooms(rooms: usize, message: String) -> Self {
        Self { stage: 2, progress: rooms, message }
    }

    pub(super) fn stairs() -> Self {
        let message =
            "the stairs did not fit, in line with those of the next floor: ask for a larger map".into();
        Self { stage: 3, progress: 0, message }
    }

    pub(super) fn keys(locks: u32, rooms: usize) -> Self {
        let problem = format!("keys = far did not fit with locks = {locks} in {rooms} rooms or fewer");
        Self { stage: 4, progress: rooms, message: problem + ": ask for fewer locks, or for a larger map" }
    }

    pub(super) fn things(placed: usize, message: String) -> Self {
        Self { stage: 5, progress: placed, message }
    }
}

/// One try at one floor.
pub struct Attempt<'a> {
    pub(super) contents: &'a Contents,
    /// From 1.
    pub(super) floor: u32,
    /// From 0.
    pub(super) number: u32,
    attempts: u32,
    floor_key: Key,
    /// Where the floor above has its exit.
    pub(super) start: Option<[u32; 2]>,
    /// Where this one may have its exit, for the prefab at the start of the next to fit.
    pub(super) exits: Rect,
}

impl Attempt<'_> {
    pub(super) fn key(&self) -> Key {
        self.floor_key.child(self.number)
    }

    pub fn rock_key(&self) -> Key {
        if self.number == 0 { self.floor_key } else { self.key() }
    }

    /// Whether it still holds out for what is only preferred.
    pub(super) fn is_choosy(&self) -> bool {
        self.number < self.attempts / 2
    }

    /// The start and the exit, where they are settled.
    pub(super) fn ends(&self, placed: &[Placement]) -> [Option<[u32; 2]>; 2] {
        let stairs = |site| placed.iter().find(|prefab| prefab.order.site == site).map(Placement::stairs);
        [self.start.or(stairs(Site::Start)), stairs(Site::Exit)]
    }

    /// Links the prefabs' references and scatters the things, in a map that is otherwise finished.
    pub(super) fn furnish(
        &self,
        mut map: Dungeon,
        placed: &[Placement],
        kept: &Kept,
    ) -> Result<Dungeon, Misfit> {
        let Contents { floors, things, .. } = self.contents;
        map.floor = (*floors > 1).then_some([self.floor, *floors]);
        map.link_references(placed);
        let exit = map.index(map.exit);
        let wants_deep_exit = kept.has(exit) && self.is_choosy();
        if wants_deep_exit || !things.is_empty() {
            let distances = map.distances();
            if wants_deep_exit && distances.depth(exit) < EXIT_DEPTH {
                return Err(Misfit { stage: 0, progress: 0, message: String::new() });
            }
            map.scatter(self, &distances, kept)?;
        }
        Ok(map)
    }
}

/// Hands out attempts, and takes what comes of them, until every floor is made.
pub struct Floors<'a> {
    contents: &'a Contents,
    key: Key,
    failures: u32,
    furthest: Option<Misfit>,
    pub done: Vec<Arc<Dungeon>>,
}

impl<'a> Floors<'a> {
    pub fn new(contents: &'a Contents, key: Key) -> Self {
        Self { contents, key, failures: 0, furthest: None, done: Vec::new() }
    }

    pub fn next(&mut self, monitor: &Monitor) -> Result<Option<Attempt<'a>>> {
        let Self { contents, key, failures: number, .. } = *self;
        let floor = self.done.len() as u32 + 1;
        let fewest = if contents.prefabs.is_empty() { 2 } else { 6 };
        let attempts = (TILES_TRIED / (contents.size[0] * contents.size[1])).clamp(fewest, 200);
        monitor.report(floor - 1, contents.floors)?;
        if let Some(misfit) = self.furthest.take_if(|_| number == attempts) {
            return Err(contents.blame(floor, Error::input(misfit.message)));
        }
        let floor_key = if floor == 1 { key } else { key.named("floors").child(floor) };
        let start = self.done.last().map(|above| above.exit);
        let below =
            contents.prefabs_on(floor + 1).find(|order| order.site == Site::Start && floor < contents.floors);
        let map = Rect::new([0, 0], contents.size);
        let exits = below.map_or(map, |order| order.room_for_stairs(map));
        Ok((floor <= contents.floors).then_some(Attempt {
            contents,
            floor,
            number,
            attempts,
            floor_key,
            start,
            exits,
        }))
    }

    pub fn record(&mut self, outcome: Result<Dungeon, Misfit>) {
        (self.failures, self.furthest) = match outcome {
            Ok(map) => {
                self.done.push(map.into());
                (0, None)
            }
            Err(misfit) => (self.failures + 1, self.furthest.take().max(Some(misfit))),
        };
    }
}
