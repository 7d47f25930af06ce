//! The op `dungeon`, which builds floors of rooms and halls by binary space partitioning (BSP), or loads a finished
//! floor.
//!
//! The map is split in two, again and again, and each rectangle that is left is a *leaf*, which holds one room. The
//! generator is [`crate::dungeon`]. This file declares its parameters, and refuses those that cannot go together.

pub mod contents;

use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::sync::Arc;

use contents::{ContentLists, MAX_FLOORS, Prefabs, Things};

use crate::base::{Cause, Error, Monitor, without_pausing};
use crate::dungeon::floors::{Contents, Floors};
use crate::dungeon::flow::{Flow, FlowBuilder, MAX_EXTRA_ROOMS, Plan};
use crate::dungeon::{Dungeon, Keys, MAX_SIDE, Replay, Settings, Shape};
use crate::ops::playback::{Playback, Subject};
use crate::ops::prelude::*;
use crate::params::{Param, Rows};

params! {
    /// Builds a BSP dungeon: splits a map into rectangles called leaves, puts a room in each and joins them with halls.
    pub struct BuildDungeon {
        /// the map's width in tiles, from west to east
        width: u32 = 80, in 3..=MAX_SIDE, as "Width" in Tiles;
        /// the map's height in tiles, from north to south
        height: u32 = 50, in 3..=MAX_SIDE, as "Height" in Tiles;
        /// the named rooms and the ways between them, such as "start - hall[key=red] -[lock=red]- exit", or the name of
        /// a ready flow: cycle, fork, gauntlet, hub or wings
        flow: Option<Arc<str>>, as "Flow";
        /// the exact number of rooms besides the flow's and the prefabs; as many as fill the map if left out
        extra_rooms: Option<u32>, in 0..=MAX_EXTRA_ROOMS, as "Extra rooms" in Number, else "fill the map";
        /// the least length of a leaf's side, in tiles
        min_leaf: u32 = 6, in 3..=MAX_SIDE, as "Least leaf" in Tiles;
        /// a leaf with a side of more tiles than this always splits; with a flow, this is about the size of a leaf
        max_leaf: u32 = 20, in 5..=2 * MAX_SIDE, as "Largest leaf" in Tiles;
        /// the least length of a room's side, in tiles
        min_room: u32 = 3, in 1..=MAX_SIDE - 2, as "Least room" in Tiles;
        /// the chance that a leaf splits although it is within max_leaf
        split_chance: f64 = 0.75, in 0.0..=1.0, as "Split chance" in Fraction;
        /// the width of halls in tiles; they narrow to one tile at doors, and where space is short
        hall_width: u32 = 1, in 1..=16, as "Hall width" in Tiles;
        /// the number of extra halls, each of which is a short cut; with a flow, the number of second ways along its links
        loops: u32 = 0, in 0..=100_000, as "Short cuts" in Number;
        /// the number of locked doors that cannot be walked around
        locks: u32 = 0, in 0..=100_000, as "Locked doors" in Number;
        /// where keys go: far puts each at least two rooms from its door, or fails; auto does so where the map has
        /// room; any may leave it beside its door
        keys: Keys = Keys::Auto, as "Keys";
        /// the shapes from which each room picks one at random; a room too small for its shape stays a rectangle
        shapes: Vec<Shape> = vec![Shape::Rectangle], as "Room shapes";
        /// the number of floors; each starts where the one above has its exit
        floors: u32 = 1, in 1..=MAX_FLOORS, as "Floors" in Number;
        /// hand-made rooms to put on the floors
        prefabs: Rows<Prefabs> = Rows::<Prefabs>(Vec::new()), as "Prefab rooms";
        /// monsters, loot and the like to put on the floors
        things: Rows<Things> = Rows::<Things>(Vec::new()), as "Things";
        /// a floor's JSON file, to load in place of building one
        file: Option<PathBuf>, as "Load from";
    }
}

/// What the floors must hold, and the flow that they follow.
struct Design {
    contents: Contents,
    plan: Option<Plan>,
}

impl BuildDungeon {
    /// Reads and checks the flow, the prefabs and the things. That is done only once.
    fn design(&self, step: &Setup) -> Result<Arc<Design>> {
        step.source.load(|| {
            let plan = self.flow.as_ref().map(|text| Flow::parse(text)?.plan());
            let plan = plan.transpose().map_err(|error| error.about_parameter("flow"))?;
            let lists = ContentLists {
                size: [self.width, self.height],
                floors: self.floors,
                prefabs: &self.prefabs.0,
                things: &self.things.0,
                plan: plan.as_ref(),
            };
            Ok(Design { contents: lists.read(step.source)?, plan })
        })
    }

    /// The parameters that shape a floor, as the generator takes them.
    fn settings(&self) -> Settings {
        Settings {
            width: self.width,
            height: self.height,
            min_leaf: self.min_leaf,
            max_leaf: self.max_leaf,
            min_room: self.min_room,
            split_chance: self.split_chance,
            hall_width: self.hall_width,
            loops: self.loops,
            locks: self.locks,
            keys: self.keys,
            shapes: self.shapes.clone(),
        }
    }

    /// Builds every floor, from the top down.
    async fn build(&self, design: &Design, key: Key, monitor: &Monitor) -> Result<Vec<Arc<Dungeon>>> {
        let Design { contents, plan } = design;
        let settings = &self.settings();
        if let Some(plan) = plan {
            return FlowBuilder { plan, settings, extra_rooms: self.extra_rooms }
                .build(contents, key, monitor)
                .await;
        }
        let mut floors = Floors::new(contents, key);
        while let Some(attempt) = floors.next(monitor)? {
            floors.record(settings.build(&attempt).await);
            monitor.yield_now().await?;
        }
        Ok(floors.done)
    }

    /// Refuses sizes of leaf that do not suit the rooms, the map or the halls.
    fn check_leaves(&self) -> Result<()> {
        let Self { width, height, min_leaf, max_leaf, min_room, hall_width, .. } = *self;
        let room_with_walls = min_room + 2;
        if min_leaf < room_with_walls {
            let problem = format!("min_leaf = {min_leaf} cannot hold min_room = {min_room} and its walls");
            refuse!(about "min_leaf": "{problem}: it must be at least {room_with_walls}");
        }
        for (side, length) in [("width", width), ("height", height)] {
            if length < min_leaf {
                let message = format!(
                    "{side} = {length} cannot hold a leaf: it must be at least min_leaf = {min_leaf}"
                );
                return Err(Error::input(message).about_parameter(side));
            }
        }
        let longest_unsplittable = 2 * min_leaf - 1;
        if max_leaf < longest_unsplittable {
            let problem = format!("max_leaf = {max_leaf} would split leaves below min_leaf = {min_leaf}");
            refuse!(about "max_leaf": "{problem}: it must be at least {longest_unsplittable}");
        }
        let widest_hall = min_leaf - 2;
        if hall_width > widest_hall {
            let problem = format!("hall_width = {hall_width} and its walls do not fit min_leaf = {min_leaf}");
            refuse!(about "hall_width": "{problem}: it must be at most {widest_hall}");
        }
        Ok(())
    }

    /// Refuses what cannot go with a flow.
    fn check_flow(&self) -> Result<()> {
        let Self { locks, loops, extra_rooms, .. } = *self;
        if locks > 0 {
            refuse!(about "locks": "locks = {locks} cannot go with a flow: write its locks in it, as in a[key=red] -[lock=red]- b");
        }
        // Each loop is given two extra rooms if their number is left out.
        let most = MAX_EXTRA_ROOMS / 2;
        if loops > most {
            refuse!(about "loops": "loops = {loops} is too many: a dungeon with a flow may have {most}");
        }
        if extra_rooms.is_some_and(|rooms| loops > rooms) {
            refuse!(about "loops": "with a flow, each of loops = {loops} takes an extra room: extra_rooms must be at least that");
        }
        Ok(())
    }

    /// Refuses more loops and locks than the map could hold, even with as many rooms as its leaves allow.
    fn check_loops_and_locks(&self) -> Result<()> {
        let Self { width, height, min_leaf, max_leaf, loops, locks, .. } = *self;
        let does_not_fit =
            |parameter, message| Error::input(message).because(Cause::DoesNotFit).about_parameter(parameter);
        let two_leaves = 2 * min_leaf;
        if loops > 0 && width.min(height) < two_leaves {
            let message = format!(
                "loops = {loops} needs two rows of rooms, so both sides must be at least {two_leaves}"
            );
            return Err(does_not_fit("loops", message));
        }
        let never_splits =
            self.split_chance == 0.0 && width.max(height) <= max_leaf && self.prefabs.0.is_empty();
        let rooms = if never_splits { 1 } else { (width / min_leaf) * (height / min_leaf) };
        // Halls never cross, and no two join the same rooms, so they form a planar graph. With n rooms that has at
        // most 3n - 6 halls, of which n - 1 are needed to join the rooms. No locked hall is part of a loop, so in
        // the best case each lock leads to a single room, and the other rooms make the loops.
        if locks >= rooms || loops > (2 * (rooms - locks)).saturating_sub(5) {
            let limit = format!("the {rooms} at most of a {width}x{height} map with these leaves");
            let message = format!("loops = {loops} and locks = {locks} need more rooms than {limit}");
            return Err(does_not_fit(if locks >= rooms { "locks" } else { "loops" }, message));
        }
        Ok(())
    }
}

impl Op for BuildDungeon {
    fn effects(&self) -> Effects<'_> {
        let is_built = self.file.is_none();
        Effects { components: vec![Component::Floors], is_random: is_built, ..Effects::default() }
    }

    fn capabilities(&self) -> Capabilities<'_> {
        Capabilities {
            excludes_params: Some(self),
            makes_floors: Some(self),
            editor_hints: Some(self),
            plays_back: if self.file.is_none() { Some(self) } else { None },
            ..Capabilities::default()
        }
    }

    fn ignores(&self) -> Ignored {
        match (&self.flow, self.locks) {
            (Some(_), _) => Some((&["split_chance", "locks", "keys"], "there is a flow")),
            (None, 0) => Some((&["keys"], "locks = 0")),
            (None, _) => None,
        }
    }

    fn check(&self) -> Result<()> {
        if self.shapes.is_empty() {
            refuse!(about "shapes": "shapes must name at least one");
        }
        self.check_leaves()?;
        if self.flow.is_some() { self.check_flow() } else { self.check_loops_and_locks() }
    }

    fn prepare(&self, step: &Setup, _: &Planned) -> Result<()> {
        if let Some(file) = &self.file {
            step.source.open(file, Dungeon::read).map_err(|error| error.about_parameter("file"))?;
        } else {
            self.design(step)?;
        }
        Ok(())
    }

    fn work(&self, _: f64) -> f64 {
        let tiles = f64::from(self.width * self.height);
        // The search for each key may look at every room, and a floor with locks often takes several attempts.
        let for_keys = 300.0 * f64::from(self.locks) * tiles / f64::from(self.min_leaf.pow(2));
        f64::from(self.floors)
            * (contents::work_of_floor(tiles, &self.prefabs.0, self.things.0.len()) + for_keys)
    }

    async fn run(&self, cx: &mut Context<'_>) -> Result<()> {
        if let Some(file) = &self.file {
            let map = cx.step.source.open(file, Dungeon::read)?;
            if let Some(flaws) = map.review() {
                cx.warn_untitled(Warning::new(WarningKind::Flawed, flaws).about_parameter("file"));
            }
            cx.state.maps_mut().set_floors(vec![map]);
        } else {
            let design = self.design(&cx.step)?;
            let floors = self.build(&design, cx.step.key, &cx.executor.monitor).await?;
            cx.state.maps_mut().set_floors(floors);
            contents::warn_of_unused(&design.contents, &self.prefabs.0, cx);
            if let Some((plan, text)) = design.plan.as_ref().zip(self.flow.as_ref()) {
                for doubt in plan.doubts(text, &design.contents) {
                    cx.warn(Warning::new(WarningKind::Flawed, doubt).about_parameter("flow"));
                }
            }
        }
        Ok(())
    }
}

impl ExcludesParams for BuildDungeon {
    fn why_excluded(&self, param: &Param) -> Option<String> {
        if self.file.is_some() && param.name != "file" {
            Some(format!("file loads a finished floor, so {} cannot go with it", param.name))
        } else if self.flow.is_none() && param.name == "extra_rooms" {
            Some("extra_rooms counts the rooms besides a flow's, so it needs a flow".into())
        } else {
            None
        }
    }
}

impl MakesFloors for BuildDungeon {
    fn floor_numbers(&self, source: &Source) -> RangeInclusive<u32> {
        match source.loaded::<Dungeon>() {
            Some(floor) => floor.number()..=floor.number(),
            None => 1..=self.floors,
        }
    }
}

impl EditorHints for BuildDungeon {
    fn suggested_values(&self, _: &State) -> Changes {
        self.changes(|op| {
            op.prefabs = contents::example_prefabs();
            op.things = contents::example_things();
        })
    }
}

impl PlaysBack for BuildDungeon {
    fn playback(&self, step: &Setup, _: &Backend) -> Result<Playback> {
        let design = self.design(step)?;
        let floors = without_pausing(self.build(&design, step.key, &Monitor::default()))?;
        Ok(Playback::new(Subject::Dungeon(Replay::new(floors).into())))
    }
}
