//! The built-in tileset, and which of its tiles a dungeon shows where. A dungeon's Tiled map, its LDtk project, its
//! PNG and the viewer all use it.
//!
//! A [`Face`] is one picture of the tileset, and the *sheet* is the image that holds them all. Each tile of a
//! dungeon has several faces, one over another: its plain kind, then *scenery* that suits its neighbours, and
//! then whatever *stands* on it. A [`Dressing`] chooses them.

mod doors;
mod dressing;
mod figures;
mod keys;
mod stone;

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

pub use doors::Heading;
pub use dressing::{DoorKind, Dressing, Fixture, picture_rows};
pub use keys::key_colours;

use super::drawing::Colour;
use super::image::Image;
use crate::base::{Choice, Key};
use crate::compute::wgsl_constant;
use crate::dungeon::{Dungeon, Tile};

/// The pixels along a side of a tile, as it is drawn before any scaling.
pub const TILE_SIDE: i32 = wgsl_constant!("render/dungeon", TILE_SIDE) as i32;
/// The tiles in a row of the sheet.
pub const COLUMNS: u32 = wgsl_constant!("render/dungeon", SHEET_COLUMNS) as u32;
/// The colour of the frame around the stairs at the start.
const START: Colour = [70, 220, 120];
/// The colour of the frame around the stairs at the exit.
const EXIT: Colour = [240, 70, 90];
/// How many figures have ids before the faces of a flow's doors. Later figures follow those faces.
const EARLY_FIGURES: u8 = 28;

/// A tile's pixels as red, green, blue and alpha, in rows from the top left.
type Pixels = Vec<[u8; 4]>;

/// A tile whose pixels `colour` gives, from their x and y. A pixel with no colour is clear.
fn pixels(colour: impl Fn(i32, i32) -> Option<Colour>) -> Pixels {
    let opaque = |[red, green, blue]: Colour| [red, green, blue, 255];
    (0..TILE_SIDE * TILE_SIDE)
        .map(|at| colour(at % TILE_SIDE, at / TILE_SIDE).map_or([0; 4], opaque))
        .collect()
}

/// What a floor is made of: a room's flagstones, a hall's bricks or a cave's earth.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Flooring {
    Room,
    Hall,
    Cave,
}

/// One picture of the tileset.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Face {
    /// Rock that no floor is next to.
    Solid,
    Wall,
    Floor,
    Hall,
    /// A door. The flag says whether it is walked through from west to east.
    Door(bool),
    /// The stairs at which a player arrives.
    Start,
    /// The stairs by which a player leaves.
    Exit,
    /// A wall that suits its neighbours.
    Edge {
        /// Whether the wall is natural rock, and not masonry.
        cave: bool,
        /// The neighbours that are rock, as [`Dressing::rock_around`] gives them.
        rock: u8,
    },
    /// A floor that suits its neighbours.
    Ground {
        ground: Flooring,
        /// Which of the six patterns it has. 0 is plain.
        variant: u8,
        /// The rock that shades it: bits 0, 1 and 2 are the north, the west and the north-west.
        shadow: u8,
    },
    Lock(Colour),
    Key(Colour),
    /// A disc with a letter, for a thing that has no figure. The number is the letter's, from 0 for A.
    Token(u8),
    /// A figure, by its index in `assets/tiles/figures.txt`.
    Figure(u8),
    /// A one-way door. The flag says whether it is walked through from west to east.
    Portcullis(bool),
    /// An arrow on the floor, which points into a one-way door.
    Arrow(Heading),
    /// The crack by which a secret door is told from a wall. The flag is as for a door.
    Crack(bool),
    /// One of the padlocks of a door that needs several keys.
    SmallLock {
        colour: Colour,
        /// Which quarter of the tile it fills, from 0 to 3.
        place: u8,
    },
    /// A plus sign, on a door that needs more keys than it has room to show.
    MoreLocks,
}

/// Every face, at the index that is its id. The order must not change: programs depend on the first six ids, and
/// maps that people have edited depend on the rest.
pub static FACES: LazyLock<Vec<Face>> = LazyLock::new(|| {
    use Face::*;
    let mut faces = vec![Solid, Wall, Floor, Hall, Door(false), Door(true), Start, Exit];
    for cave in [false, true] {
        faces.extend(
            (0..=255).filter(|rock| without_loose_corners(*rock) == *rock).map(|rock| Edge { cave, rock }),
        );
    }
    for ground in [Flooring::Room, Flooring::Hall, Flooring::Cave] {
        faces.extend((0..6).map(|variant| Ground { ground, variant, shadow: 0 }));
        faces.extend((1..5).map(|shadow| Ground { ground, variant: 0, shadow }));
    }
    let colours = keys::KEY_COLOURS.map(|(colour, _)| colour);
    let (early_colours, later_colours) = colours.split_at(keys::UNNAMED_COLOURS);
    faces.extend(early_colours.iter().copied().map(Lock));
    faces.extend(early_colours.iter().copied().map(Key));
    faces.extend((0..figures::TOKENS).map(Token));
    faces.extend((0..EARLY_FIGURES).map(Figure));

    faces.extend([Face::FIRST_OF_FLOWS, Portcullis(true), Crack(false), Crack(true)]);
    faces.extend(Heading::ALL.iter().copied().map(Arrow));
    faces.extend(later_colours.iter().copied().map(Lock));
    faces.extend(later_colours.iter().copied().map(Key));
    for place in 0..doors::PADLOCK_PLACES {
        faces.extend(colours.map(|colour| SmallLock { colour, place }));
    }
    faces.push(MoreLocks);
    faces.extend((EARLY_FIGURES..figures::FIGURES.len() as u8).map(Figure));
    faces
});

/// Clears each corner's bit unless both edges beside it are rock too, since only then does it show. That leaves 47
/// cases.
fn without_loose_corners(rock: u8) -> u8 {
    rock & (0b0101_0101 | rock.rotate_left(1) & rock.rotate_right(1))
}

/// A random number for a tile, for choosing among faces that would all do. It is the same for every seed.
pub fn variety([x, y]: [u32; 2]) -> u32 {
    Key(3, 4).hash(x, y, 0)
}

impl Face {
    /// The face of a torch on a wall.
    pub const SCONCE: Self = Self::Figure(figures::SCONCE);
    /// The first of [`FACES`] that the sheet of a release with no flows lacks.
    pub const FIRST_OF_FLOWS: Self = Self::Portcullis(false);

    /// The face's index in [`FACES`].
    pub fn id(self) -> u32 {
        static IDS: LazyLock<FxHashMap<Face, u32>> =
            LazyLock::new(|| FACES.iter().copied().zip(0..).collect());
        IDS[&self]
    }

    /// The plain face of a tile, which is one of the first six.
    pub fn of(map: &Dungeon, [x, y]: [u32; 2]) -> Self {
        match map.tile(x.into(), y.into()) {
            Tile::Room => Self::Floor,
            Tile::Hall => Self::Hall,
            Tile::Door => Self::Door(map.leads_across([x, y])),
            Tile::Solid if map.is_wall(x.into(), y.into()) => Self::Wall,
            Tile::Solid => Self::Solid,
        }
    }

    /// The face of a thing that has this name.
    pub fn of_thing(name: &str) -> Self {
        match figures::figure_for(name) {
            Some(index) => Self::Figure(index),
            None => Self::Token(figures::letter_for(name)),
        }
    }

    /// The face's class in Tiled. A prefab that is drawn with this tileset is read by those classes.
    pub fn class(self) -> Option<&'static str> {
        Some(match self {
            Self::Solid | Self::Edge { rock: u8::MAX, .. } => "solid",
            Self::Wall | Self::Edge { .. } => "wall",
            Self::Hall | Self::Ground { ground: Flooring::Hall, .. } => "hall",
            Self::Floor | Self::Ground { .. } => "floor",
            Self::Door(false) | Self::Portcullis(false) => "door",
            Self::Door(true) | Self::Portcullis(true) => "side_door",
            Self::Crack(false) => "secret_door",
            Self::Crack(true) => "secret_side_door",
            Self::Arrow(heading) => {
                ["arrow_north", "arrow_east", "arrow_south", "arrow_west"][heading as usize]
            }
            Self::Start => "start",
            Self::Exit => "exit",
            Self::Figure(index) => figures::FIGURES[usize::from(index)].names[0],
            Self::Lock(_) | Self::SmallLock { .. } | Self::MoreLocks | Self::Key(_) | Self::Token(_) => {
                return None;
            }
        })
    }

    /// The face at its own size, which is [`TILE_SIDE`].
    fn pixels(self) -> Pixels {
        match self {
            Self::Solid => pixels(|_, _| Some(stone::DARK)),
            Self::Wall => stone::wall(0),
            Self::Floor => stone::ground(Flooring::Room, 0, 0),
            Self::Hall => stone::ground(Flooring::Hall, 0, 0),
            Self::Door(across) => stone::door(across),
            Self::Start => stone::stairs(true, START),
            Self::Exit => stone::stairs(false, EXIT),
            Self::Edge { cave: false, rock } => stone::wall(rock),
            Self::Edge { rock, .. } => stone::cave_wall(rock),
            Self::Ground { ground, variant, shadow } => stone::ground(ground, variant, shadow),
            Self::Lock(colour) => figures::figure(figures::LOCK, colour),
            Self::Key(colour) => figures::figure(figures::KEY, colour),
            Self::Token(letter) => figures::token(letter),
            Self::Figure(index) => figures::figure(index, keys::KEY_COLOURS[0].0),
            Self::Portcullis(across) => stone::portcullis(across),
            Self::Arrow(heading) => doors::arrow(heading),
            Self::Crack(across) => doors::crack(across),
            Self::SmallLock { colour, place } => doors::small_padlock(place, colour),
            Self::MoreLocks => doors::more_padlocks(),
        }
    }

    /// The face at any size. Each pixel is the mean of those that it covers.
    pub fn draw(self, side: u32) -> Pixels {
        let source = self.pixels();
        let span = |at: u32| {
            at * TILE_SIDE as u32 / side
                ..((at + 1) * TILE_SIDE as u32 / side).max(at * TILE_SIDE as u32 / side + 1)
        };
        let pixel = |at: u32| {
            let covered = span(at / side)
                .flat_map(|y| span(at % side).map(move |x| (y * TILE_SIDE as u32 + x) as usize));
            let count = covered.clone().count() as u32;
            let shown = covered.map(|index| source[index]).filter(|pixel| pixel[3] > 0);
            let sum = |channel: usize| shown.clone().map(|pixel| u32::from(pixel[channel])).sum::<u32>();
            // A colour is the mean of the opaque pixels alone, so that clear ones do not darken it.
            let opaque_count = (sum(3) / 255).max(1);
            [sum(0) / opaque_count, sum(1) / opaque_count, sum(2) / opaque_count, sum(3) / count]
                .map(|mean| mean as u8)
        };
        (0..side * side).map(pixel).collect()
    }
}

/// The width and height in pixels of a [`sheet`].
pub fn sheet_size(side: u32, ids: &[u32]) -> [u32; 2] {
    [COLUMNS, ids.iter().max().unwrap_or(&0) / COLUMNS + 1].map(|tiles| tiles * side)
}

/// A sheet of tiles that are `side` pixels wide. `ids` gives each of [`FACES`] its place. Where two have the same
/// id, the earlier is shown.
pub fn sheet(side: u32, ids: &[u32]) -> Image {
    let size = sheet_size(side, ids);
    let mut pixels = vec![[0; 4]; (size[0] * size[1]) as usize];
    for (face, id) in FACES.iter().zip(ids).rev() {
        for (y, row) in (id / COLUMNS * side..).zip(face.draw(side).chunks_exact(side as usize)) {
            pixels[(y * size[0] + id % COLUMNS * side) as usize..][..row.len()].copy_from_slice(row);
        }
    }
    Image { size, pixels }
}
