//! The parameters `prefabs` and `things`, which the ops `dungeon` and `cave` share.
//!
//! A *prefab* is a hand-made room, and a *thing* is anything that stands on one tile, such as a monster. Each entry
//! of these lists is checked and turned into an *order*, which is the form that the generators in
//! [`crate::dungeon`] take.

use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::sync::Arc;

use crate::base::{Cause, Error, unknown};
use crate::dungeon::Thing;
use crate::dungeon::floors::{Contents, PrefabRequest, Quota, Site, Spot, ThingRequest};
use crate::dungeon::flow::Plan;
use crate::dungeon::template::{Drawing, RESERVED_CHARACTERS};
use crate::ops::prelude::*;
use crate::params::{Properties, Rows};

/// The most floors that a dungeon or a cave may have.
pub const MAX_FLOORS: u32 = 1000;
/// The most entries in `prefabs`, and the most in `things`.
const MAX_ENTRIES: usize = 1000;

params! {
    /// An entry of `prefabs`.
    pub struct Prefabs {
        /// what the prefab is called in output files
        name: Option<Arc<str>>, as "Name";
        /// the exact number on each floor
        count: u32 = 1, in 0..=10_000, as "Count" in Number;
        /// the room as rows of text: # wall, . floor, + door, < start, > exit, and _ or space for what is outside it
        map: Option<Arc<str>>, as "Map";
        /// a Tiled map of the room, in place of map
        file: Option<PathBuf>, as "Tiled map";
        /// where the room goes; at a dead end it has exactly one hall
        r#where: Site = Site::Any, as "Where";
        /// whether the room may be turned
        turn: bool = true, as "May turn";
        /// whether the room may be mirrored; the same as turn if left out
        mirror: Option<bool>, as "May mirror", else "as turning";
        /// what the other characters of map stand for
        objects: Rows<Objects> = Rows::<Objects>(Vec::new()), as "Objects";
        /// the floors that have this entry, as [first, last] or one floor, where 1 is the top and -1 the lowest; all if
        /// left out
        floors: Option<Vec<i32>>, in -1000..=1000, as "On floors" in Number, else "all";
        /// the interval between the floors that have this entry: 3 is every third, from its first
        every: u32 = 1, in 1..=MAX_FLOORS, as "Floor interval" in Number;
        /// added to the count for each floor after this entry's first; the sum is rounded down
        per_floor: f64 = 0.0, in -10_000.0..=10_000.0, as "More per floor" in Number;
    }
}

params! {
    /// An entry of a prefab's `objects`.
    pub struct Objects {
        /// the character in map that stands for floor with this object on it
        mark: Option<Arc<str>>, as "Character";
        /// the name of the thing that the object becomes
        name: Option<Arc<str>>, as "Name";
        /// your own values, which the thing has in output files
        properties: Option<Properties>, as "Properties";
    }
}

params! {
    /// An entry of `things`.
    pub struct Things {
        /// what the thing is called in output files
        name: Option<Arc<str>>, as "Name";
        /// the exact number on each floor
        count: u32 = 1, in 0..=1_000_000, as "Count" in Number;
        /// how far from the start the thing may be, as [least, greatest] fractions of the longest walk; anywhere if
        /// left out
        depth: Option<Vec<f64>>, in 0.0..=1.0, as "From the start" in Fraction, else "anywhere";
        /// where the thing goes; any is the floor of any room, and wall and corner are beside a room's walls and in its
        /// corners
        r#where: Spot = Spot::Any, as "Where";
        /// the name of the room of the dungeon's flow that the thing must be in; any room if left out
        room: Option<Arc<str>>, as "In room", else "any";
        /// the floors that have this entry, as [first, last] or one floor, where 1 is the top and -1 the lowest; all if
        /// left out
        floors: Option<Vec<i32>>, in -1000..=1000, as "On floors" in Number, else "all";
        /// the interval between the floors that have this entry: 3 is every third, from its first
        every: u32 = 1, in 1..=MAX_FLOORS, as "Floor interval" in Number;
        /// added to the count for each floor after this entry's first; the sum is rounded down
        per_floor: f64 = 0.0, in -1_000_000.0..=1_000_000.0, as "More per floor" in Number;
        /// your own values, which each of the things has in output files
        properties: Option<Properties>, as "Properties";
    }
}

/// A step's two lists, and the map that they must fit.
pub struct ContentLists<'a> {
    /// The width and height of each floor, in tiles.
    pub size: [u32; 2],
    /// The number of floors.
    pub floors: u32,
    pub prefabs: &'a [Prefabs],
    pub things: &'a [Things],
    /// The flow that the floors follow, if they have one.
    pub plan: Option<&'a Plan>,
}

/// The name of an entry of `list`. An entry with none, or with a blank one, is refused.
fn required_name(name: &Option<Arc<str>>, list: &str) -> Result<Arc<str>> {
    match name {
        Some(name) if !name.trim().is_empty() => Ok(name.clone()),
        _ => refuse!("each entry of {list} needs a name"),
    }
}

/// The numbers, from 1, of the floors that an entry's `floors` names, in a map with `count` floors.
fn floor_range(floors: &Option<Vec<i32>>, count: u32) -> Result<RangeInclusive<u32>> {
    // A negative number counts up from the lowest floor.
    let number = |floor: i32| u32::try_from(floor).unwrap_or((count + 1).saturating_add_signed(floor).max(1));
    match floors.as_deref() {
        None => Ok(1..=count),
        Some(&[only]) if only != 0 => Ok(number(only)..=number(only)),
        Some(&[first, last]) if first != 0 && last != 0 && (first <= last || (first > 0 && last < 0)) => {
            Ok(number(first)..=number(last))
        }
        Some(other) => {
            let remedy = "it must be one floor or [first, last], counted from 1, and `every` can skip some";
            refuse!("floors = {other:?} is not allowed: {remedy}")
        }
    }
}

impl Prefabs {
    /// The character that stands for each of the prefab's objects in its map, with the thing that it becomes.
    fn marks(&self) -> Result<Vec<(char, Thing)>> {
        let mut marks = Vec::new();
        for Objects { mark, name, properties } in &self.objects.0 {
            let name = required_name(name, "objects")?.to_string();
            let properties = Properties::for_copies(properties, self.count.into())?;
            match Vec::from_iter(mark.as_deref().unwrap_or_default().chars())[..] {
                [mark] if marks.iter().any(|(other, _)| *other == mark) => {
                    refuse!("two objects have the mark {mark:?}")
                }
                [mark] if !RESERVED_CHARACTERS.contains(mark) => {
                    marks.push((mark, Thing { name, properties, ..Thing::default() }))
                }
                _ => refuse!(
                    "each entry of objects needs a mark: one character, and none of {RESERVED_CHARACTERS:?}"
                ),
            }
        }
        Ok(marks)
    }

    /// Reads and checks the prefab, for a map with this number of floors and this flow.
    fn order(
        &self,
        name: Arc<str>,
        floors: u32,
        plan: Option<&Plan>,
        source: &Source,
    ) -> Result<PrefabRequest> {
        let drawing = match (&self.map, &self.file) {
            (Some(map), None) => Drawing::of_text(map, &self.marks()?)?,
            (None, Some(_)) if !self.objects.0.is_empty() => {
                refuse!("objects are for a map: with a file, put them in that")
            }
            (None, Some(file)) => Drawing::of_tiled(&source.files, &source.folder.join(file))?,
            _ => refuse!("it needs a map or a file, and not both"),
        };
        let Self { count, per_floor, turn, mirror, .. } = *self;
        let site = plan.map_or(Ok(self.r#where), |plan| plan.site_of_prefab(&name, self.r#where))?;
        // A prefab at the start or the exit holds the stairs there, which a drawing numbers in this order.
        let stairs = [Site::Start, Site::Exit].iter().position(|end| *end == site);
        let template = drawing.checked(stairs)?;
        let quota = Quota {
            count,
            per_floor,
            every: self.every,
            floors: floor_range(&self.floors, floors)?,
            copies: 0..u32::MAX,
        };
        Ok(PrefabRequest {
            name,
            templates: template.orientations(turn, mirror.unwrap_or(turn)),
            site,
            quota,
        })
    }
}

impl Things {
    /// The entry's room, with its name as the flow writes it. A room that the flow lacks is refused.
    fn room_in(&self, plan: Option<&Plan>) -> Result<Option<Arc<str>>> {
        let Some(name) = &self.room else { return Ok(None) };
        let Some(Plan { flow, .. }) = plan else {
            refuse!("room = {name} names a room of a flow, and there is no flow")
        };
        match flow.room_named(name) {
            Some(_) if self.r#where == Spot::Hall => {
                refuse!("it cannot be both in a hall and in the room `{name}`")
            }
            Some(room) => Ok(Some(flow.rooms[room].name.as_str().into())),
            None => {
                let names = Vec::from_iter(flow.rooms.iter().map(|room| room.name.as_str()));
                refuse!(UnknownName: "{}", unknown("room", name, &names))
            }
        }
    }

    /// Checks the entry, for a map with this number of floors and this flow.
    fn order(&self, name: Arc<str>, floors: u32, plan: Option<&Plan>) -> Result<ThingRequest> {
        let depth = match self.depth.as_deref() {
            None => [0.0, 1.0],
            Some(&[least, most]) if least <= most => [least, most],
            Some(other) => refuse!("depth = {other:?} is not allowed: it must be [least, greatest]"),
        };
        let quota = Quota {
            count: self.count,
            per_floor: self.per_floor,
            every: self.every,
            floors: floor_range(&self.floors, floors)?,
            copies: 0..u32::MAX,
        };
        let total = (1..=floors).map(|floor| f64::from(quota.on(floor))).sum();
        let properties = Properties::for_copies(&self.properties, total)?;
        Ok(ThingRequest { name, depth, spot: self.r#where, room: self.room_in(plan)?, quota, properties })
    }
}

impl ContentLists<'_> {
    /// Turns the lists into orders, and refuses what is plainly impossible. It reads the prefabs' files from `source`.
    pub fn read(&self, source: &Source) -> Result<Contents> {
        let Self { size, floors, prefabs, things, plan } = *self;
        for (list, entries) in [("prefabs", prefabs.len()), ("things", things.len())] {
            if entries > MAX_ENTRIES {
                let message = format!("prefabs and things may each have {MAX_ENTRIES} entries at most");
                return Err(Error::input(message).because(Cause::OverLimit).about_parameter(list));
            }
        }
        let prefabs = self.prefab_orders(source).map_err(|error| error.about_parameter("prefabs"))?;
        let things = self.thing_orders().map_err(|error| error.about_parameter("things"))?;
        let contents = Contents { size, floors, prefabs, things };
        match plan {
            Some(plan) => plan.checked_contents(contents),
            None => contents.checked(),
        }
    }

    fn prefab_orders(&self, source: &Source) -> Result<Vec<PrefabRequest>> {
        let mut orders = Vec::new();
        for entry in self.prefabs {
            let name = required_name(&entry.name, "prefabs")?;
            let order = entry.order(name.clone(), self.floors, self.plan, source);
            orders.push(order.map_err(|error| error.at(format_args!("prefab `{name}`")))?);
        }
        // Of a prefab that holds stairs only by its name in a flow, the further copies are side rooms.
        for (index, entry) in self.prefabs.iter().enumerate() {
            if orders[index].site != entry.r#where && (entry.count > 1 || entry.per_floor > 0.0) {
                let copies = orders[index].split_off_copies();
                orders.push(copies);
            }
        }
        Ok(orders)
    }

    fn thing_orders(&self) -> Result<Vec<ThingRequest>> {
        let mut orders = Vec::new();
        for entry in self.things {
            let name = required_name(&entry.name, "things")?;
            let order = entry.order(name.clone(), self.floors, self.plan);
            orders.push(order.map_err(|error| error.at(format_args!("thing `{name}`")))?);
        }
        Ok(orders)
    }
}

/// Warns of each entry that is only for floors which the map lacks, and of each object whose mark is not in its
/// prefab's map. `entries` is the list that `contents.prefabs` was made from.
pub fn warn_of_unused(contents: &Contents, entries: &[Prefabs], cx: &mut Context) {
    let prefabs = contents.prefabs.iter().map(|order| ("prefabs", &order.name, &order.quota));
    let things = contents.things.iter().map(|order| ("things", &order.name, &order.quota));
    for (list, name, quota) in prefabs.chain(things) {
        let first_floor = *quota.floors.start();
        if first_floor > contents.floors {
            let message = format!("`{name}` starts on floor {first_floor}, and floors = {}", contents.floors);
            cx.warn(Warning::new(WarningKind::Ignored, message).about_parameter(list));
        }
    }
    for (entry, PrefabRequest { name, .. }) in entries.iter().zip(&contents.prefabs) {
        let map = entry.map.as_deref().unwrap_or_default();
        // Bad marks were refused when the contents were loaded.
        for (mark, Thing { name: object, .. }) in entry.marks().unwrap_or_default() {
            if !map.contains(mark) {
                let message = format!("prefab `{name}` has no {mark:?} in its map, and so no `{object}`");
                cx.warn(Warning::new(WarningKind::Ignored, message).about_parameter("prefabs"));
            }
        }
    }
}

/// The list of prefabs that the viewer's panel starts a user with.
pub fn example_prefabs() -> Rows<Prefabs> {
    let map = Some("###+###\n#.....#\n+.#.#.+\n#.....#\n###+###".into());
    Rows(vec![Prefabs { name: Some("shrine".into()), map, ..Prefabs::default() }])
}

/// The list of things that the viewer's panel starts a user with.
pub fn example_things() -> Rows<Things> {
    Rows(vec![Things { name: Some("rat".into()), count: 8, ..Things::default() }])
}

/// The [work](crate::ops::Op::work) of building and drawing one floor of so many tiles. Each prefab, and each entry of
/// `things`, may need a pass over them all.
pub fn work_of_floor(tiles: f64, prefabs: &[Prefabs], thing_entries: usize) -> f64 {
    let prefab_count: f64 = prefabs.iter().map(|entry| f64::from(entry.count)).sum();
    tiles * (600.0 + 2.0 * prefab_count + 10.0 * thing_entries as f64)
}
