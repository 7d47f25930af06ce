//! The lists of prefabs and things, which dungeons and caves share.

use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::sync::Arc;

use crate::dungeon::floors::{Contents, PrefabOrder, Quota, Site, Spot, ThingOrder};
use crate::dungeon::template::{Drawing, SIGNS};
use crate::ops::prelude::*;
use crate::params::Rows;

pub const MOST_FLOORS: u32 = 1000;
const MOST_ENTRIES: usize = 1000;

params! {
    /// An entry of `prefabs`.
    pub struct Prefabs {
        /// what the files call it
        name: Option<Arc<str>>;
        /// how many on each floor, exactly
        count: u32 = 1, in 0..=10_000;
        /// rows of # wall, . floor, + door, < start, > exit, and _ or space for what is outside it
        map: Option<Arc<str>>;
        /// a Tiled map, in place of map
        file: Option<PathBuf>;
        /// a dead end has one hall
        r#where: Site = Site::Any;
        /// whether it may be turned
        turn: bool = true;
        /// whether it may be mirrored; as turn if left out
        mirror: Option<bool>;
        /// what the other characters of map stand for
        objects: Rows<Objects> = Rows::<Objects>(Vec::new());
        /// the first and last floor that have it, or one floor, where -1 is the lowest; all if left out
        floors: Option<Vec<i32>>, in -1000..=1000;
        /// 3 puts it on every third of those, from the first
        every: u32 = 1, in 1..=MOST_FLOORS;
        /// added to the count on each floor after its first; the sum is rounded down
        per_floor: f64 = 0.0, in -10_000.0..=10_000.0;
    }
}

params! {
    /// An entry of a prefab's `objects`.
    pub struct Objects {
        /// one character, which is floor with the object on it
        mark: Option<Arc<str>>;
        /// the thing that it becomes
        name: Option<Arc<str>>;
    }
}

params! {
    /// An entry of `things`.
    pub struct Things {
        /// what the files call it
        name: Option<Arc<str>>;
        /// how many on each floor, exactly
        count: u32 = 1, in 0..=1_000_000;
        /// the least and the greatest share of the longest walk from the start; any if left out
        depth: Option<Vec<f64>>, in 0.0..=1.0;
        /// any is any room's floor; wall and corner are beside those in a room
        r#where: Spot = Spot::Any;
        /// the first and last floor that have it, or one floor, where -1 is the lowest; all if left out
        floors: Option<Vec<i32>>, in -1000..=1000;
        /// 3 puts it on every third of those, from the first
        every: u32 = 1, in 1..=MOST_FLOORS;
        /// added to the count on each floor after its first; the sum is rounded down
        per_floor: f64 = 0.0, in -1_000_000.0..=1_000_000.0;
    }
}

pub struct Lists<'a> {
    pub size: [u32; 2],
    pub floors: u32,
    pub prefabs: &'a [Prefabs],
    pub things: &'a [Things],
}

fn named(name: &Option<Arc<str>>, list: &str) -> Result<Arc<str>> {
    name.clone()
        .filter(|name| !name.trim().is_empty())
        .map_or_else(|| refuse!("each entry of {list} needs a name"), Ok)
}

fn floors_of(floors: &Option<Vec<i32>>, count: u32) -> Result<RangeInclusive<u32>> {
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
    fn marks(&self) -> Result<Vec<(char, &str)>> {
        let mut marks = Vec::new();
        for Objects { mark, name } in &self.objects.0 {
            named(name, "objects")?;
            match Vec::from_iter(mark.as_deref().unwrap_or_default().chars())[..] {
                [mark] if marks.iter().any(|(other, _)| *other == mark) => {
                    refuse!("two objects have the mark {mark:?}")
                }
                [mark] if !SIGNS.contains(mark) => marks.push((mark, name.as_deref().unwrap_or_default())),
                _ => refuse!("each entry of objects needs a mark: one character, and none of {SIGNS:?}"),
            }
        }
        Ok(marks)
    }

    fn order(&self, name: Arc<str>, floors: u32, source: &Source) -> Result<PrefabOrder> {
        let drawing = match (&self.map, &self.file) {
            (Some(map), None) => Drawing::of_text(map, &self.marks()?)?,
            (None, Some(_)) if !self.objects.0.is_empty() => {
                refuse!("objects are for a map: with a file, put them in that")
            }
            (None, Some(file)) => Drawing::of_tiled(&source.files, &source.folder.join(file))?,
            _ => refuse!("it needs a map or a file, and not both"),
        };
        let Self { count, per_floor, r#where: site, turn, mirror, .. } = *self;
        let template = drawing.checked([Site::Start, Site::Exit].iter().position(|end| *end == site))?;
        let quota = Quota { count, per_floor, every: self.every, floors: floors_of(&self.floors, floors)? };
        Ok(PrefabOrder { name, templates: template.ways(turn, mirror.unwrap_or(turn)), site, quota })
    }
}

impl Things {
    fn order(&self, name: Arc<str>, floors: u32) -> Result<ThingOrder> {
        let depth = match self.depth.as_deref() {
            None => [0.0, 1.0],
            Some(&[least, most]) if least <= most => [least, most],
            Some(other) => refuse!("depth = {other:?} is not allowed: it must be [least, greatest]"),
        };
        let quota = Quota {
            count: self.count,
            per_floor: self.per_floor,
            every: self.every,
            floors: floors_of(&self.floors, floors)?,
        };
        Ok(ThingOrder { name, depth, spot: self.r#where, quota })
    }
}

impl Lists<'_> {
    /// Reads the prefabs, the first time, and refuses what is plainly impossible.
    pub fn load(&self, source: &Source) -> Result<Arc<Contents>> {
        let Self { size, floors, prefabs, things } = *self;
        if prefabs.len().max(things.len()) > MOST_ENTRIES {
            refuse!("prefabs and things may each have {MOST_ENTRIES} entries at most");
        }
        let prefab = |entry: &Prefabs| {
            let name = named(&entry.name, "prefabs")?;
            entry
                .order(name.clone(), floors, source)
                .map_err(|error| error.at(format_args!("prefab `{name}`")))
        };
        let thing = |entry: &Things| {
            let name = named(&entry.name, "things")?;
            entry.order(name.clone(), floors).map_err(|error| error.at(format_args!("thing `{name}`")))
        };
        source.load(|| {
            let prefabs = prefabs.iter().map(prefab).collect::<Result<_>>()?;
            Contents { size, floors, prefabs, things: things.iter().map(thing).collect::<Result<_>>()? }
                .checked()
        })
    }
}

/// Warns of each entry that is only for floors which the map lacks, and of each mark that is in no prefab.
pub fn warn_of_unused(contents: &Contents, entries: &[Prefabs], cx: &mut Context) {
    let prefabs = contents.prefabs.iter().map(|order| (&order.name, &order.quota));
    for (name, quota) in prefabs.chain(contents.things.iter().map(|order| (&order.name, &order.quota))) {
        if *quota.floors.start() > contents.floors {
            cx.warn(
                Warning::new(
                    WarningKind::Ignored,
                    format_args!(
                        "`{name}` starts on floor {}, and floors = {}",
                        quota.floors.start(),
                        contents.floors
                    ),
                )
                .about_parameter("prefabs"),
            );
        }
    }
    for (entry, PrefabOrder { name, .. }) in entries.iter().zip(&contents.prefabs) {
        let is_unused = |(mark, _): &(char, &str)| !entry.map.as_ref().is_some_and(|map| map.contains(*mark));
        for (mark, object) in entry.marks().into_iter().flatten().filter(is_unused) {
            cx.warn(
                Warning::new(
                    WarningKind::Ignored,
                    format_args!("prefab `{name}` has no {mark:?} in its map, and so no `{object}`"),
                )
                .about_parameter("prefabs"),
            );
        }
    }
}

/// What the panel's first entries are.
pub fn examples() -> (Rows<Prefabs>, Rows<Things>) {
    let map = Some("###+###\n#.....#\n+.#.#.+\n#.....#\n###+###".into());
    let prefab = Prefabs { name: Some("shrine".into()), map, ..Prefabs::default() };
    (Rows(vec![prefab]), Rows(vec![Things { name: Some("rat".into()), count: 8, ..Things::default() }]))
}
