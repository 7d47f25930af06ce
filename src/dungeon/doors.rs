//! The doors that do not simply open, and their keys.

use serde::{Deserialize, Serialize};

/// A locked door, and where one key that it needs lies. In a dungeon with a flow, a door that needs several keys has a
/// lock for each, and one key may open several locks. Otherwise each door has its own key, and is the only way into a
/// part of the map.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Lock {
    /// The door's column and row.
    pub door: [u32; 2],
    /// The key's column and row.
    pub key: [u32; 2],
}

/// A key that a flow names.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct NamedKey {
    /// The name that the flow gives to the key.
    pub name: String,
    /// The key's column and row.
    pub at: [u32; 2],
}

/// A door that opens from only one side.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct OneWayDoor {
    /// The door's column and row.
    pub door: [u32; 2],
    /// The column and row of the only tile from which a player can step onto the door. It is beside the door.
    pub from: [u32; 2],
}
