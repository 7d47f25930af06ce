//! Rooms and halls.

use crate::base::Monitor;
use crate::model::dungeon::{MAX_SIDE, Replay, Settings};
use crate::model::playback::{Playback, Subject};
use crate::ops::prelude::*;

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
    }
}

impl BuildDungeon {
    fn settings(&self) -> Settings {
        let Self { width, height, min_leaf, max_leaf, min_room, split_chance, hall_width, loops, locks } =
            *self;
        Settings { width, height, min_leaf, max_leaf, min_room, split_chance, hall_width, loops, locks }
    }
}

impl Op for BuildDungeon {
    fn effects(&self) -> Effects<'_> {
        Effects { map: Some(Layer::Dungeon), plays_back: true, is_random: true, ..Effects::default() }
    }

    fn check(&self) -> Result<()> {
        let Self { width, height, min_leaf, max_leaf, min_room, hall_width, loops, locks, .. } = *self;
        let for_room = min_room + 2;
        let for_split = 2 * min_leaf - 1;
        let for_hall = min_leaf - 2;
        // Halls never cross, and no two join the same rooms.
        let never_splits = self.split_chance == 0.0 && width.max(height) <= max_leaf;
        let rooms = if never_splits { 1 } else { (width / min_leaf) * (height / min_leaf) };
        let (side, length) = if width < min_leaf { ("width", width) } else { ("height", height) };
        if min_leaf < for_room {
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

    fn playback(&self, step: &Setup, _: &Backend) -> Result<Playback> {
        let whole = self.settings().build(step.key, &Monitor::default())?;
        Ok(Playback::new(Subject::Dungeon(Replay::new(whole).into())))
    }

    async fn run(&self, cx: &mut Context<'_>) -> Result<()> {
        cx.state.dungeon = Some(self.settings().build(cx.step.key, &cx.executor.monitor)?.into());
        Ok(())
    }
}
