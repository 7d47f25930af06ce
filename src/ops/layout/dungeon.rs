//! Rooms and halls.

pub mod contents;

use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::sync::Arc;

use contents::{Lists, MOST_FLOORS, Prefabs, Things};

use crate::base::Monitor;
use crate::dungeon::floors::{Contents, Floors};
use crate::dungeon::{Dungeon, Keys, MAX_SIDE, Replay, Settings, Shape};
use crate::ops::playback::{Playback, Subject};
use crate::ops::prelude::*;
use crate::params::{Param, Rows};

params! {
    /// Splits a map into leaves, puts a room in each and joins them with halls.
    pub struct BuildDungeon {
        /// tiles from west to east
        width: u32 = 80, in 3..=MAX_SIDE;
        /// tiles from north to south
        height: u32 = 50, in 3..=MAX_SIDE;
        /// no leaf has a shorter side
        min_leaf: u32 = 6, in 3..=MAX_SIDE;
        /// a leaf with a longer side always splits
        max_leaf: u32 = 20, in 5..=2 * MAX_SIDE;
        /// no room has a shorter side
        min_room: u32 = 3, in 1..=MAX_SIDE - 2;
        /// chance that a leaf within max_leaf splits
        split_chance: f64 = 0.75, in 0.0..=1.0;
        /// halls narrow to one tile at doors, and where there is no room
        hall_width: u32 = 1, in 1..=16;
        /// extra halls, each a short cut
        loops: u32 = 0, in 0..=100_000;
        /// locked doors that cannot be walked around
        locks: u32 = 0, in 0..=100_000;
        /// far puts each key at least two rooms from its door, or fails; auto does so where the map has room; any may leave it beside its door
        keys: Keys = Keys::Auto;
        /// each room draws one; one too small for it stays a rectangle
        shapes: Vec<Shape> = vec![Shape::Rectangle];
        /// each starts where the one above has its exit
        floors: u32 = 1, in 1..=MOST_FLOORS;
        /// hand-made rooms
        prefabs: Rows<Prefabs> = Rows::<Prefabs>(Vec::new());
        /// monsters, loot and the like
        things: Rows<Things> = Rows::<Things>(Vec::new());
        /// a floor's JSON, to load in place of building one
        file: Option<PathBuf>;
    }
}

impl BuildDungeon {
    fn contents(&self, step: &Setup) -> Result<Arc<Contents>> {
        let Self { width, height, floors, .. } = *self;
        Lists { size: [width, height], floors, prefabs: &self.prefabs.0, things: &self.things.0 }
            .load(step.source)
    }

    fn settings(&self) -> Settings {
        let Self {
            width,
            height,
            min_leaf,
            max_leaf,
            min_room,
            split_chance,
            hall_width,
            loops,
            locks,
            keys,
            ..
        } = *self;
        let shapes = self.shapes.clone();
        Settings {
            width,
            height,
            min_leaf,
            max_leaf,
            min_room,
            split_chance,
            hall_width,
            loops,
            locks,
            keys,
            shapes,
        }
    }
}

impl Op for BuildDungeon {
    fn effects(&self) -> Effects<'_> {
        let is_built = self.file.is_none();
        Effects { parts: vec![Part::Floors], is_random: is_built, ..Effects::default() }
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
        (self.locks == 0).then_some((&["keys"], "locks = 0"))
    }

    fn check(&self) -> Result<()> {
        let Self { width, height, min_leaf, max_leaf, min_room, hall_width, loops, locks, .. } = *self;
        let for_room = min_room + 2;
        let for_split = 2 * min_leaf - 1;
        let for_hall = min_leaf - 2;
        // Halls never cross, and no two join the same rooms.
        let never_splits = self.split_chance == 0.0 && width.max(height) <= max_leaf;
        let never_splits = never_splits && self.prefabs.0.is_empty();
        let rooms = if never_splits { 1 } else { (width / min_leaf) * (height / min_leaf) };
        let (side, length) = if width < min_leaf { ("width", width) } else { ("height", height) };
        if self.shapes.is_empty() {
            refuse!("shapes must name at least one");
        } else if min_leaf < for_room {
            let problem = format!("min_leaf = {min_leaf} cannot hold min_room = {min_room} and its walls");
            refuse!("{problem}: it must be at least {for_room}");
        } else if length < min_leaf {
            refuse!("{side} = {length} cannot hold a leaf: it must be at least min_leaf = {min_leaf}");
        } else if max_leaf < for_split {
            let problem = format!("max_leaf = {max_leaf} would split leaves below min_leaf = {min_leaf}");
            refuse!("{problem}: it must be at least {for_split}");
        } else if hall_width > for_hall {
            let problem = format!("hall_width = {hall_width} and its walls do not fit min_leaf = {min_leaf}");
            refuse!("{problem}: it must be at most {for_hall}");
        } else if width.min(height) <= for_split && loops > 0 {
            let least = 2 * min_leaf;
            refuse!("loops = {loops} needs two rows of rooms, so both sides must be at least {least}");
        } else if locks >= rooms || loops > (2 * (rooms - locks)).saturating_sub(5) {
            let limit = format!("the {rooms} at most of a {width}x{height} map with these leaves");
            refuse!("loops = {loops} and locks = {locks} need more rooms than {limit}");
        }
        Ok(())
    }

    fn prepare(&self, step: &Setup, _: &Planned) -> Result<()> {
        match &self.file {
            Some(file) => step.source.open(file, Dungeon::read).map(drop),
            None => self.contents(step).map(drop),
        }
    }

    async fn run(&self, cx: &mut Context<'_>) -> Result<()> {
        if let Some(file) = &self.file {
            let map = cx.step.source.open(file, Dungeon::read)?;
            if let Some(flaws) = map.review() {
                cx.warn_untitled(Warning::new(WarningKind::Flawed, flaws).about_parameter("file"));
            }
            cx.state.maps_mut().set_floors(vec![map]);
        } else {
            let contents = self.contents(&cx.step)?;
            let mut floors = Floors::new(&contents, cx.step.key);
            while let Some(attempt) = floors.next(&cx.executor.monitor)? {
                floors.record(self.settings().build(&attempt));
                cx.executor.monitor.yield_now().await?;
            }
            cx.state.maps_mut().set_floors(floors.done);
            contents::warn_of_unused(&contents, &self.prefabs.0, cx);
        }
        Ok(())
    }
}

impl ExcludesParams for BuildDungeon {
    fn why_excluded(&self, param: &Param) -> Option<String> {
        (self.file.is_some() && param.name != "file")
            .then(|| format!("file loads a finished floor, so {} cannot go with it", param.name))
    }
}

impl MakesFloors for BuildDungeon {
    fn floor_numbers(&self, source: &Source) -> RangeInclusive<u32> {
        source.loaded::<Dungeon>().map_or(1..=self.floors, |map| map.number()..=map.number())
    }
}

impl EditorHints for BuildDungeon {
    fn suggested_values(&self, _: &State) -> Changes {
        self.changes(|own| (own.prefabs, own.things) = contents::examples())
    }
}

impl PlaysBack for BuildDungeon {
    fn playback(&self, step: &Setup, _: &Backend) -> Result<Playback> {
        let contents = self.contents(step)?;
        let mut floors = Floors::new(&contents, step.key);
        while let Some(attempt) = floors.next(&Monitor::default())? {
            floors.record(self.settings().build(&attempt));
        }
        Ok(Playback::new(Subject::Dungeon(Replay::new(floors.done).into())))
    }
}
