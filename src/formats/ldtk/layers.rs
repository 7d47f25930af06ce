//! The layers that every level has, and the values of its IntGrid.

use serde_json::{Value, json};

use super::parts::with_defaults;
use super::sheet::SHEET_UID;
use crate::art::tiles::Face;

/// The name and the editor's colour of each value of the IntGrid, from 1. LDtk keeps 0 for an empty cell.
const GRID_VALUES: [(&str, &str); 5] = [
    ("solid", "#16131E"),
    ("wall", "#7A7A96"),
    ("floor", "#9E8A7A"),
    ("hall", "#846E62"),
    ("door", "#FFB050"),
];
/// The tag of the entities that belong on [`Layer::Areas`].
pub const AREA_TAG: &str = "area";

#[derive(Clone, Copy, PartialEq)]
pub enum Layer {
    /// The stairs, the doors, the keys and the things.
    Entities,
    /// The rooms, the prefabs and the markers.
    Areas,
    /// The pictures of stairs, keys, locks, arrows, cracks and sconces.
    Fixtures,
    /// The walls of a corner set, half a tile to the south-east. A project with another tileset lacks this layer.
    Corners,
    /// A picture for each cell.
    Ground,
    /// The IntGrid, with the kind of each cell.
    Grid,
}

/// The IntGrid's value for a tile's plain face.
pub fn grid_value(face: Face) -> u8 {
    match face {
        Face::Solid => 1,
        Face::Wall => 2,
        Face::Floor => 3,
        Face::Hall => 4,
        _ => 5,
    }
}

impl Layer {
    /// The layers from the top, as LDtk lists them.
    pub const ALL: [Self; 6] =
        [Self::Entities, Self::Areas, Self::Fixtures, Self::Corners, Self::Ground, Self::Grid];
    /// The first uid after those of the tileset and the layers.
    pub const NEXT_UID: usize = SHEET_UID + 1 + Self::ALL.len();

    pub fn uid(self) -> usize {
        SHEET_UID + 1 + self as usize
    }

    pub fn identifier(self) -> &'static str {
        ["Entities", "Areas", "Fixtures", "Corners", "Ground", "Grid"][self as usize]
    }

    /// LDtk's name for the type of the layer.
    pub fn kind(self) -> &'static str {
        match self {
            Self::Entities | Self::Areas => "Entities",
            Self::Fixtures | Self::Corners | Self::Ground => "Tiles",
            Self::Grid => "IntGrid",
        }
    }

    /// The uid of the layer's tileset, if it has tiles.
    pub fn tileset(self) -> Option<usize> {
        (self.kind() == "Tiles").then_some(SHEET_UID)
    }

    /// How far the layer is moved both east and south, in pixels, where a cell's side is `side`.
    pub fn offset(self, side: u32) -> u32 {
        if self == Self::Corners { side / 2 } else { 0 }
    }

    pub fn definition(self, side: u32) -> Value {
        let values = (1..).zip(GRID_VALUES).filter(|_| self == Self::Grid).map(|(value, (name, colour))| {
            json!({ "value": value, "identifier": name, "color": colour, "tile": null, "groupUid": 0 })
        });
        let definition = json!({
            "identifier": self.identifier(), "uid": self.uid(), "__type": self.kind(), "type": self.kind(),
            "gridSize": side, "pxOffsetX": self.offset(side), "pxOffsetY": self.offset(side),
            "tilesetDefUid": self.tileset(), "intGridValues": Vec::from_iter(values),
        });
        let mut definition = with_defaults("layer definition", definition);
        // The editor offers each entity on just its own layer.
        match self {
            Self::Entities => definition["excludedTags"] = json!([AREA_TAG]),
            Self::Areas => definition["requiredTags"] = json!([AREA_TAG]),
            _ => {}
        }
        definition
    }
}
