//! Why an attempt at a floor failed.

use super::contents::PrefabRequest;
use crate::base::{Cause, Error};

/// The stages at which an attempt can fail, in the order in which they are reached.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Stage {
    PlacingPrefabs,
    JoiningPrefabs,
    LoopsAndLocks,
    FlowArea,
    FlowExtraRooms,
    FlowRooms,
    FlowKeys,
    FlowCrowded,
    FlowHalls,
    Stairs,
    Keys,
    Things,
}

/// Why an attempt failed. The greater of two misfits is that of the attempt which got further. If every attempt at a
/// floor fails, the user is told the greatest.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Misfit {
    stage: Stage,
    /// How well the attempt did within its stage: a number of prefabs, rooms or things.
    progress: usize,
    message: String,
}

impl Misfit {
    /// A prefab found no place in a map of this size, after `placed` others had.
    pub fn prefab(order: &PrefabRequest, placed: usize, [width, height]: [u32; 2]) -> Self {
        let place = format!("in the {width}x{height} map after {placed} other prefabs");
        let message =
            format!("prefab `{}` did not fit {place}: ask for fewer, or for a larger map", order.name);
        Self { stage: Stage::PlacingPrefabs, progress: placed, message }
    }

    /// The user cancelled the attempt. No further attempt is handed out, so this needs no message.
    pub fn cancelled() -> Self {
        Self { stage: Stage::PlacingPrefabs, progress: 0, message: String::new() }
    }

    /// The exit's prefab is too near the start. Only a strict attempt fails for this, and it is the least of all
    /// misfits, so the user is never told it and it needs no message.
    pub fn shallow_exit() -> Self {
        Self { stage: Stage::PlacingPrefabs, progress: 0, message: String::new() }
    }

    /// No hall could join a prefab to the rest of the map.
    pub fn doors(order: &PrefabRequest) -> Self {
        let remedy = "give it more doors, or ask for fewer prefabs or a larger map";
        let message =
            format!("prefab `{}` did not fit, since no hall could join it to the rest: {remedy}", order.name);
        Self { stage: Stage::JoiningPrefabs, progress: 0, message }
    }

    /// The loops and locks did not fit among this many rooms.
    pub fn rooms(rooms: usize, message: String) -> Self {
        Self { stage: Stage::LoopsAndLocks, progress: rooms, message }
    }

    /// The map's area is less than the least that a flow's leaves need.
    pub fn flow_area() -> Self {
        Self { stage: Stage::FlowArea, ..Self::flow_rooms() }
    }

    /// A flow's loops or side prefabs found no room or hall to be joined to, and no extra room was left to make one.
    pub fn no_extra_rooms() -> Self {
        let problem =
            "the loops and the other prefabs did not fit, since the flow has no door to spare for them";
        Self { stage: Stage::FlowExtraRooms, progress: 0, message: format!("{problem}: raise extra_rooms") }
    }

    /// A flow's leaves did not fit the map as they were arranged.
    pub fn flow_rooms() -> Self {
        Self { stage: Stage::FlowRooms, progress: 0, message: "the flow's rooms did not fit".into() }
    }

    /// The room of a flow that has this name had no free tile for a key or for stairs.
    pub fn full_room(name: &str) -> Self {
        let message =
            format!("the keys and stairs of `{name}` did not fit on its free floor: give its prefab more");
        Self { stage: Stage::FlowKeys, progress: 0, message }
    }

    /// A flow's halls were in one another's way all over the map.
    pub fn flow_crowded() -> Self {
        Self { stage: Stage::FlowCrowded, ..Self::flow_halls("") }
    }

    /// One of a flow's halls found no way. `rooms` lists those of its two rooms that have names.
    pub fn flow_halls(rooms: &str) -> Self {
        let place = if rooms.is_empty() { String::new() } else { format!(" around {rooms}") };
        Self { stage: Stage::FlowHalls, progress: 0, message: format!("the flow's halls did not fit{place}") }
    }

    /// The start or the exit could not be put in line with the stairs of a neighbouring floor.
    pub fn stairs() -> Self {
        let message =
            "the stairs did not fit, in line with those of the next floor: ask for a larger map".into();
        Self { stage: Stage::Stairs, progress: 0, message }
    }

    /// A key could not be put far from its door, in a map with this many locks and rooms.
    pub fn keys(locks: u32, rooms: usize) -> Self {
        let problem = format!("keys = far did not fit with locks = {locks} in {rooms} rooms or fewer");
        let message = problem + ": ask for fewer locks, or for a larger map";
        Self { stage: Stage::Keys, progress: rooms, message }
    }

    /// A thing found no tile, after `placed` others had.
    pub fn things(placed: usize, message: String) -> Self {
        Self { stage: Stage::Things, progress: placed, message }
    }

    /// Whether this is [`Misfit::flow_area`], which is found with no work.
    pub fn is_of_area(&self) -> bool {
        self.stage == Stage::FlowArea
    }

    /// Whether the attempt was so far from fitting that others on the same map will fail too.
    pub fn is_hopeless(&self) -> bool {
        matches!(self.stage, Stage::FlowArea | Stage::FlowCrowded)
    }

    /// Whether a flow that failed in this way might fit a larger map.
    pub fn wants_larger_map(&self) -> bool {
        !matches!(self.stage, Stage::FlowExtraRooms | Stage::FlowKeys)
    }

    /// The error for the user, once no attempt is left.
    pub fn into_error(self) -> Error {
        Error::input(self.message).because(Cause::DoesNotFit)
    }
}
