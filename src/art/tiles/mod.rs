//! The built-in tileset, and which of its tiles a dungeon shows where. Its Tiled map, its PNG and the viewer share this.

mod figures;
mod stone;

use std::collections::HashMap;
use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::Image;
use super::drawing::Colour;
use crate::base::Key;
use crate::dungeon::{Dungeon, Tile};

pub const SIDE: i32 = 16;
/// Tiles in a row of the sheet.
pub const COLUMNS: u32 = 8;
const START: Colour = [70, 220, 120];
const EXIT: Colour = [240, 70, 90];
const LOCKS: [Colour; 6] =
    [[255, 196, 30], [40, 150, 255], [214, 80, 255], [30, 214, 200], [255, 120, 30], [245, 245, 245]];
/// How often each variant of the ground is drawn.
const VARIANTS: [u8; 24] = [0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1, 1, 2, 2, 2, 2, 2, 3, 4, 5];
/// Tiles along a wall from one sconce to the next.
const SCONCE_SPACING: u32 = 5;

/// A tile's red, green, blue and alpha.
type Pixels = Vec<[u8; 4]>;

fn pixels(colour: impl Fn(i32, i32) -> Option<Colour>) -> Pixels {
    let opaque = |[red, green, blue]: Colour| [red, green, blue, 255];
    (0..SIDE * SIDE).map(|at| colour(at % SIDE, at / SIDE).map_or([0; 4], opaque)).collect()
}

/// The colour that a lock shares with its key.
pub fn lock_colour(lock: usize) -> Colour {
    LOCKS[lock % LOCKS.len()]
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Ground {
    Room,
    Hall,
    Cave,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Face {
    Solid,
    Wall,
    Floor,
    Hall,
    /// Whether it is walked through from west to east.
    Door(bool),
    Start,
    Exit,
    /// A wall that suits its neighbours, as [`rock_around`] gives them.
    Edge {
        cave: bool,
        rock: u8,
    },
    Ground {
        ground: Ground,
        variant: u8,
        shadow: u8,
    },
    Lock(Colour),
    Key(Colour),
    Token(u8),
    Figure(u8),
}

/// Every face, at its id. Programs depend on the first six, and maps that people have edited on the rest.
pub static FACES: LazyLock<Vec<Face>> = LazyLock::new(|| {
    use Face::*;
    let mut faces = vec![Solid, Wall, Floor, Hall, Door(false), Door(true), Start, Exit];
    for cave in [false, true] {
        faces.extend(
            (0..=255).filter(|rock| without_loose_corners(*rock) == *rock).map(|rock| Edge { cave, rock }),
        );
    }
    for ground in [self::Ground::Room, self::Ground::Hall, self::Ground::Cave] {
        faces.extend((0..6).map(|variant| Ground { ground, variant, shadow: 0 }));
        faces.extend((1..5).map(|shadow| Ground { ground, variant: 0, shadow }));
    }
    faces.extend(LOCKS.map(Lock).into_iter().chain(LOCKS.map(Key)).chain((0..figures::TOKENS).map(Token)));
    faces.extend((0..figures::FIGURES.len() as u8).map(Figure));
    faces
});

/// A corner counts only with the two edges beside it, which leaves 47 cases.
fn without_loose_corners(rock: u8) -> u8 {
    rock & (0b0101_0101 | rock.rotate_left(1) & rock.rotate_right(1))
}

/// A bit for each neighbour that is rock, clockwise from the north.
pub fn rock_around(map: &Dungeon, [x, y]: [u32; 2]) -> u8 {
    let steps = [(-1, -1), (-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1)];
    let is_rock = |(dx, dy)| map.is_rock_at([x, y], dx, dy);
    without_loose_corners(steps.into_iter().fold(0, |rock, step| rock << 1 | u8::from(is_rock(step))))
}

/// A number that varies from tile to tile, for choosing among those that would do.
pub fn variety([x, y]: [u32; 2]) -> u32 {
    Key(3, 4).hash(x, y, 0)
}

impl Face {
    pub const SCONCE: Self = Self::Figure(figures::SCONCE);

    pub fn id(self) -> u32 {
        static IDS: LazyLock<FxHashMap<Face, u32>> =
            LazyLock::new(|| FACES.iter().copied().zip(0..).collect());
        IDS[&self]
    }

    /// What kind of tile it is: one of the first six.
    pub fn of(map: &Dungeon, [x, y]: [u32; 2]) -> Self {
        match map.tile(x.into(), y.into()) {
            Tile::Room => Self::Floor,
            Tile::Hall => Self::Hall,
            Tile::Door => Self::Door(map.leads_across([x, y])),
            Tile::Solid if map.is_wall(x.into(), y.into()) => Self::Wall,
            Tile::Solid => Self::Solid,
        }
    }

    /// What is drawn over that, to suit the neighbours.
    pub fn scenery(map: &Dungeon, at @ [x, y]: [u32; 2]) -> Option<Self> {
        let is_built = || !map.rooms.is_empty() || map.prefabs.iter().any(|prefab| prefab.area.holds(at));
        let ground = match Self::of(map, at) {
            Self::Wall => return Some(Self::Edge { cave: !is_built(), rock: rock_around(map, at) }),
            Self::Floor if is_built() => Ground::Room,
            Self::Hall if is_built() => Ground::Hall,
            Self::Floor | Self::Hall => Ground::Cave,
            _ => return None,
        };
        let is_rock = |dx: i64, dy: i64| u8::from(map.is_rock_at([x, y], dx, dy));
        let shadow = Some(is_rock(0, -1) | is_rock(-1, 0) << 1)
            .filter(|sides| *sides > 0)
            .unwrap_or(is_rock(-1, -1) << 2);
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

    /// The stairs, the locks and the keys.
    pub fn marks(map: &Dungeon) -> impl Iterator<Item = ([u32; 2], Self)> {
        let locks = map.locks.iter().enumerate().map(|(index, lock)| (lock, lock_colour(index)));
        let locks =
            locks.flat_map(|(lock, colour)| [(lock.door, Self::Lock(colour)), (lock.key, Self::Key(colour))]);
        let ends = [(map.start, Self::Start), (map.exit, Self::Exit)];
        ends.into_iter().filter(|(at, _)| *at != [0; 2]).chain(locks)
    }

    pub fn of_thing(name: &str) -> Self {
        figures::for_name(name).map_or_else(Self::Token, Self::Figure)
    }

    /// The marks and the things, by their places.
    pub fn standing(map: &Dungeon) -> HashMap<[u32; 2], Self> {
        let mut faces = HashMap::new();
        let things = map.things.iter().map(|thing| {
            (thing.at, *faces.entry(&thing.name).or_insert_with(|| Self::of_thing(&thing.name)))
        });
        things.chain(Self::marks(map)).collect()
    }

    /// Its class in Tiled, by which a prefab that is drawn with it is read.
    pub fn class(self) -> Option<&'static str> {
        Some(match self {
            Self::Solid | Self::Edge { rock: u8::MAX, .. } => "solid",
            Self::Wall | Self::Edge { .. } => "wall",
            Self::Hall | Self::Ground { ground: Ground::Hall, .. } => "hall",
            Self::Floor | Self::Ground { .. } => "floor",
            Self::Door(across) => ["door", "side_door"][usize::from(across)],
            Self::Start => "start",
            Self::Exit => "exit",
            Self::Figure(index) => figures::FIGURES[usize::from(index)].names[0],
            Self::Lock(_) | Self::Key(_) | Self::Token(_) => return None,
        })
    }

    fn pixels(self) -> Pixels {
        match self {
            Self::Solid => pixels(|_, _| Some(stone::DARK)),
            Self::Wall => stone::wall(0),
            Self::Floor => stone::ground(Ground::Room, 0, 0),
            Self::Hall => stone::ground(Ground::Hall, 0, 0),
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

    /// At any size: each pixel is the mean of those that it covers.
    pub fn draw(self, side: u32) -> Pixels {
        let source = self.pixels();
        let span = |at: u32| {
            at * SIDE as u32 / side..((at + 1) * SIDE as u32 / side).max(at * SIDE as u32 / side + 1)
        };
        let pixel = |at: u32| {
            let covered =
                span(at / side).flat_map(|y| span(at % side).map(move |x| (y * SIDE as u32 + x) as usize));
            let count = covered.clone().count() as u32;
            let shown = covered.map(|index| source[index]).filter(|pixel| pixel[3] > 0);
            let sum = |channel: usize| shown.clone().map(|pixel| u32::from(pixel[channel])).sum::<u32>();
            [0, 1, 2, 3].map(|channel| {
                (sum(channel) / if channel == 3 { count } else { (sum(3) / 255).max(1) }) as u8
            })
        };
        (0..side * side).map(pixel).collect()
    }
}

/// A sheet with each face at the id that is given for it. An earlier one covers a later.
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

/// A map's size with `side` pixels to a tile, and its red, green and blue, a row of pixels at a time.
pub fn rows(map: &Dungeon, side: u32) -> ([u32; 2], impl Iterator<Item = Vec<u8>>) {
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
            rows.iter_mut()
                .zip(image.chunks_exact(3 * side as usize))
                .for_each(|(row, part)| row.extend_from_slice(part));
        }
        rows
    };
    ([map.width * side, map.height * side], (0..map.height).flat_map(band))
}
