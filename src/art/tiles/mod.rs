//! The built-in tileset, and which of its tiles a dungeon shows where. A dungeon's Tiled map, its PNG and the
//! viewer all use it.
//!
//! A [`Face`] is one picture of the tileset, and the *sheet* is the image that holds them all. Each tile of a
//! dungeon has up to three faces, one over another: its plain kind, then *scenery* that suits its neighbours, and
//! then whatever *stands* on it.

mod figures;
mod stone;

use std::collections::HashMap;
use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::drawing::Colour;
use super::image::Image;
use crate::base::Key;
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
/// The colours of locks and their keys, which are used in turn.
const LOCKS: [Colour; 6] =
    [[255, 196, 30], [40, 150, 255], [214, 80, 255], [30, 214, 200], [255, 120, 30], [245, 245, 245]];
/// The variants of the ground that a tile chooses from. Those that are listed more often are more common.
const VARIANTS: [u8; 24] = [0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1, 1, 2, 2, 2, 2, 2, 3, 4, 5];
/// Tiles along a wall from one sconce to the next.
const SCONCE_SPACING: u32 = 5;

/// A tile's pixels as red, green, blue and alpha, in rows from the top left.
type Pixels = Vec<[u8; 4]>;

/// A tile whose pixels `colour` gives, from their x and y. A pixel with no colour is clear.
fn pixels(colour: impl Fn(i32, i32) -> Option<Colour>) -> Pixels {
    let opaque = |[red, green, blue]: Colour| [red, green, blue, 255];
    (0..TILE_SIDE * TILE_SIDE)
        .map(|at| colour(at % TILE_SIDE, at / TILE_SIDE).map_or([0; 4], opaque))
        .collect()
}

/// The colour that a lock shares with its key.
pub fn lock_colour(lock: usize) -> Colour {
    LOCKS[lock % LOCKS.len()]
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
        /// The neighbours that are rock, as [`rock_around`] gives them.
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
    faces.extend(LOCKS.map(Lock).into_iter().chain(LOCKS.map(Key)).chain((0..figures::TOKENS).map(Token)));
    faces.extend((0..figures::FIGURES.len() as u8).map(Figure));
    faces
});

/// Clears each corner's bit unless both edges beside it are rock too, since only then does it show. That leaves 47
/// cases.
fn without_loose_corners(rock: u8) -> u8 {
    rock & (0b0101_0101 | rock.rotate_left(1) & rock.rotate_right(1))
}

/// A bit for each neighbour that is rock, clockwise from the north.
pub fn rock_around(map: &Dungeon, [x, y]: [u32; 2]) -> u8 {
    let steps = [(-1, -1), (-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1)];
    let is_rock = |(dx, dy)| map.is_rock_at([x, y], dx, dy);
    without_loose_corners(steps.into_iter().fold(0, |rock, step| rock << 1 | u8::from(is_rock(step))))
}

/// A random number for a tile, for choosing among faces that would all do. It is the same for every seed.
pub fn variety([x, y]: [u32; 2]) -> u32 {
    Key(3, 4).hash(x, y, 0)
}

impl Face {
    /// The face of a torch on a wall.
    pub const SCONCE: Self = Self::Figure(figures::SCONCE);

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

    /// The face that is drawn over the plain one, to suit the tile's neighbours. Only walls and floors have one.
    pub fn scenery(map: &Dungeon, at @ [x, y]: [u32; 2]) -> Option<Self> {
        let is_built = || !map.rooms.is_empty() || map.prefabs.iter().any(|prefab| prefab.area.contains(at));
        let ground = match Self::of(map, at) {
            Self::Wall => return Some(Self::Edge { cave: !is_built(), rock: rock_around(map, at) }),
            Self::Floor if is_built() => Flooring::Room,
            Self::Hall if is_built() => Flooring::Hall,
            Self::Floor | Self::Hall => Flooring::Cave,
            _ => return None,
        };
        let is_rock = |dx: i64, dy: i64| u8::from(map.is_rock_at([x, y], dx, dy));
        let sides = is_rock(0, -1) | is_rock(-1, 0) << 1;
        let shadow = if sides > 0 { sides } else { is_rock(-1, -1) << 2 };
        let variant = if shadow == 0 { VARIANTS[variety(at) as usize % VARIANTS.len()] } else { 0 };
        Some(Self::Ground { ground, variant, shadow })
    }

    /// A sconce, if this is a wall that has one.
    pub fn sconce(map: &Dungeon, [x, y]: [u32; 2]) -> Option<Self> {
        let tile = |dx: i64, dy: i64| map.tile(i64::from(x) + dx, i64::from(y) + dy);
        let has_face = |dx| tile(dx, 0) == Tile::Solid && tile(dx, 1) == Tile::Room;
        let is_due = (x + variety([0, y]) % SCONCE_SPACING).is_multiple_of(SCONCE_SPACING);
        (is_due && has_face(0) && [-1, 1].into_iter().all(|dx| tile(dx, 0) == Tile::Solid))
            .then_some(Self::SCONCE)
    }

    /// The stairs, the locks and the keys, each with its tile.
    pub fn marks(map: &Dungeon) -> impl Iterator<Item = ([u32; 2], Self)> {
        let locks = map.locks.iter().enumerate().map(|(index, lock)| (lock, lock_colour(index)));
        let locks =
            locks.flat_map(|(lock, colour)| [(lock.door, Self::Lock(colour)), (lock.key, Self::Key(colour))]);
        let ends = [(map.start, Self::Start), (map.exit, Self::Exit)];
        ends.into_iter().filter(|(at, _)| *at != [0; 2]).chain(locks)
    }

    /// The face of a thing that has this name.
    pub fn of_thing(name: &str) -> Self {
        match figures::figure_for(name) {
            Some(index) => Self::Figure(index),
            None => Self::Token(figures::letter_for(name)),
        }
    }

    /// The faces of the marks and the things, by their tiles.
    pub fn standing(map: &Dungeon) -> HashMap<[u32; 2], Self> {
        let mut faces = HashMap::new();
        let things = map.things.iter().map(|thing| {
            (thing.at, *faces.entry(&thing.name).or_insert_with(|| Self::of_thing(&thing.name)))
        });
        things.chain(Self::marks(map)).collect()
    }

    /// The face's class in Tiled. A prefab that is drawn with this tileset is read by those classes.
    pub fn class(self) -> Option<&'static str> {
        Some(match self {
            Self::Solid | Self::Edge { rock: u8::MAX, .. } => "solid",
            Self::Wall | Self::Edge { .. } => "wall",
            Self::Hall | Self::Ground { ground: Flooring::Hall, .. } => "hall",
            Self::Floor | Self::Ground { .. } => "floor",
            Self::Door(false) => "door",
            Self::Door(true) => "side_door",
            Self::Start => "start",
            Self::Exit => "exit",
            Self::Figure(index) => figures::FIGURES[usize::from(index)].names[0],
            Self::Lock(_) | Self::Key(_) | Self::Token(_) => return None,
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
            Self::Figure(index) => figures::figure(index, LOCKS[0]),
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

/// A sheet of tiles that are `side` pixels wide. `ids` gives each of [`FACES`] its place. Where two have the same
/// id, the earlier is shown.
pub fn sheet(side: u32, ids: &[u32]) -> Image {
    let size = [COLUMNS, ids.iter().max().unwrap_or(&0) / COLUMNS + 1].map(|tiles| tiles * side);
    let mut pixels = vec![[0; 4]; (size[0] * size[1]) as usize];
    for (face, id) in FACES.iter().zip(ids).rev() {
        for (y, row) in (id / COLUMNS * side..).zip(face.draw(side).chunks_exact(side as usize)) {
            pixels[(y * size[0] + id % COLUMNS * side) as usize..][..row.len()].copy_from_slice(row);
        }
    }
    Image { size, pixels }
}

/// A picture of a dungeon with `side` pixels to a tile: its size, and each row of its red, green and blue bytes.
pub fn picture_rows(map: &Dungeon, side: u32) -> ([u32; 2], impl Iterator<Item = Vec<u8>>) {
    let standing = Face::standing(map);
    let mut images = FxHashMap::default();
    let band = move |y: u32| {
        let mut rows = vec![Vec::new(); side as usize];
        for at in (0..map.width).map(|x| [x, y]) {
            let under = Face::scenery(map, at).unwrap_or_else(|| Face::of(map, at));
            let over = standing.get(&at).copied().or_else(|| Face::sconce(map, at));
            let image = images.entry((under, over)).or_insert_with(|| {
                let [under, over] = [under, over.unwrap_or(under)].map(|face| face.draw(side));
                let blend = |(under, over): (&[u8; 4], &[u8; 4])| {
                    let alpha = u32::from(over[3]);
                    [0, 1, 2].map(|channel| {
                        ((u32::from(over[channel]) * alpha + u32::from(under[channel]) * (255 - alpha)) / 255)
                            as u8
                    })
                };
                Vec::from_iter(under.iter().zip(&over).flat_map(blend))
            });
            for (row, part) in rows.iter_mut().zip(image.chunks_exact(3 * side as usize)) {
                row.extend_from_slice(part);
            }
        }
        rows
    };
    ([map.width * side, map.height * side], (0..map.height).flat_map(band))
}
