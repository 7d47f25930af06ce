//! Draws what tells a flow's doors apart: an arrow for a one-way door, a crack for a secret one, and the small padlocks
//! of a door that needs several keys. All are clear around their shapes, so that they can lie one over another.

use super::figures::{colour_of, outlined};
use super::{Pixels, TILE_SIDE, pixels};
use crate::art::drawing::Colour;
use crate::base::choice;
use crate::dungeon::OneWayDoor;

/// The most padlocks that a door shows: one in each quarter of its tile.
pub const PADLOCK_PLACES: u8 = 4;

// These pictures have a letter for each pixel, as `assets/tiles/figures.txt` has.

/// A padlock that fills a quarter of a tile, once it has its outline.
const SMALL_PADLOCK: [&str; 6] = [".llll.", ".l..l.", "******", "**kk**", "******", "++++++"];
/// The sign that stands for the padlocks for which a door has no room.
const PLUS: [&str; 6] = ["..ww..", "..ww..", "wwwwww", "wwwwww", "..ww..", "..ww.."];
/// An arrow that points north.
const ARROW: [&str; 9] = [
    "....ww....",
    "...wwww...",
    "..wwwwww..",
    ".wwwwwwww.",
    "wwwwwwwwww",
    "...wwww...",
    "...wwww...",
    "...wwww...",
    "...wwww...",
];
/// A crack with light behind it, in a wall that runs from west to east. Its corner marks show around a padlock.
const CRACK: [&str; TILE_SIDE as usize] = [
    "ttt......kk..ttt",
    "t.......kok....t",
    "t......kok.....t",
    "......kok.......",
    "......kyk.......",
    ".......kyk......",
    "........kyk.....",
    "........kyk.....",
    ".......kyk......",
    "......kyk.......",
    ".....kyk........",
    "......kyk.......",
    ".......kok......",
    "t.......kok....t",
    "t......kok.....t",
    "ttt....kk....ttt",
];

choice! {
    /// The way in which a one-way door is walked through.
    #[derive(Hash)]
    pub enum Heading { North = "north", East = "east", South = "south", West = "west" }
}

impl Heading {
    pub fn of(&OneWayDoor { door, from }: &OneWayDoor) -> Self {
        if door[0] == from[0] {
            if door[1] < from[1] { Self::North } else { Self::South }
        } else if door[0] < from[0] {
            Self::West
        } else {
            Self::East
        }
    }
}

/// The colour of a picture's pixel, which is `None` where it is clear and beyond its edges.
fn pixel_of(rows: &[&str], x: i32, y: i32, tint: Colour) -> Option<Colour> {
    let row = rows.get(usize::try_from(y).ok()?)?;
    colour_of(*row.as_bytes().get(usize::try_from(x).ok()?)?, tint)
}

/// A tile with a picture in one quarter. The places are lower left, lower right, upper left and upper right.
fn in_quarter(rows: &[&str], place: u8, tint: Colour) -> Pixels {
    // The outline takes the first pixel of the quarter.
    let [left, top] = [place % 2, 1 - place / 2].map(|half| 1 + i32::from(half) * TILE_SIDE / 2);
    outlined(|x, y| pixel_of(rows, x - left, y - top, tint))
}

/// One of a door's several padlocks, in one of the [`PADLOCK_PLACES`].
pub fn small_padlock(place: u8, colour: Colour) -> Pixels {
    in_quarter(&SMALL_PADLOCK, place, colour)
}

/// A plus sign, in the last of the [`PADLOCK_PLACES`].
pub fn more_padlocks() -> Pixels {
    in_quarter(&PLUS, PADLOCK_PLACES - 1, Colour::default())
}

/// An arrow whose tip is at the edge of the tile that it points to.
pub fn arrow(heading: Heading) -> Pixels {
    let last = TILE_SIDE - 1;
    let margin = (TILE_SIDE - ARROW[0].len() as i32) / 2;
    outlined(|x, y| {
        let [sideways, backwards] = match heading {
            Heading::North => [x, y],
            Heading::East => [y, last - x],
            Heading::South => [x, last - y],
            Heading::West => [y, x],
        };
        pixel_of(&ARROW, sideways - margin, backwards - 1, Colour::default())
    })
}

/// The crack in a secret door. `across` says whether the door is walked through from west to east.
pub fn crack(across: bool) -> Pixels {
    pixels(|x, y| {
        let [x, y] = if across { [y, x] } else { [x, y] };
        pixel_of(&CRACK, x, y, Colour::default())
    })
}
