//! Draws the tiles of floors, walls, doors and stairs, as seen from above and a little to the south.
//!
//! From there a wall shows its *top* and, where there is floor to its south, its *face*. The bare numbers are
//! pixels within a tile of 16, and factors of brightness that were chosen by eye.

use super::{Flooring, Pixels, TILE_SIDE, pixels};
use crate::art::drawing::{Colour, scaled};
use crate::base::Key;

/// The colour of solid rock, far from any floor.
pub const DARK: Colour = [22, 19, 30];
/// The colour of the stones on top of a built wall.
const CAP: Colour = [122, 122, 150];
/// The colour of a built wall's face.
const BRICK: Colour = [88, 80, 112];
/// The colour of a cave's wall.
const ROCK: Colour = [98, 86, 92];
const MOSS: Colour = [98, 132, 72];
const WOOD: Colour = [150, 92, 50];
const IRON: Colour = [60, 56, 72];
/// The colour of a portcullis's bars.
const STEEL: Colour = [172, 184, 204];
/// The row at which the face of a wall starts, where there is floor to its south.
const FACE_TOP: i32 = 6;

/// A random number from 0 to 1 for a pixel. It is the same on every tile, and each `draw` gives another.
fn speckle(x: i32, y: i32, draw: u32) -> f32 {
    (Key(1, 2).hash(x.rem_euclid(TILE_SIDE) as u32, y.rem_euclid(TILE_SIDE) as u32, draw) >> 8) as f32
        / (1 << 24) as f32
}

/// How light a pixel is in courses of stones that are `length` by `height` pixels. Every other course is moved
/// along by `shift`.
fn masonry(x: i32, y: i32, [length, height]: [i32; 2], shift: i32, draw: u32) -> f32 {
    let x = (x + y / height % 2 * shift) % TILE_SIDE;
    let stone = 0.9 + 0.1 * speckle(x / length, y / height, draw);
    match [x % length, y % height] {
        [0, _] | [_, 0] => 0.76,
        [1, _] | [_, 1] => stone + 0.04,
        _ => stone - 0.05 * f32::from(speckle(x, y, draw + 1) > 0.88),
    }
}

/// A floor. `variant` 0 is plain, 3 is cracked, 4 is mossy and 5 has pebbles. `shadow` has a bit each for rock to
/// the north, the west and the north-west.
pub fn ground(ground: Flooring, variant: u8, shadow: u8) -> Pixels {
    let draw = 10 * u32::from(variant);
    pixels(|x, y| {
        let (colour, light) = match ground {
            Flooring::Room => {
                ([158, 138, 122], masonry(x, y, [if variant == 2 { 16 } else { 8 }, 8], 0, draw))
            }
            Flooring::Hall => ([132, 110, 98], masonry(x, y, [8, 4], 4, draw).max(0.8)),
            Flooring::Cave => (
                [150, 120, 88],
                0.93 + 0.04 * speckle(x / 2, y / 2, draw) - 0.09 * f32::from(speckle(x, y, draw + 1) > 0.95),
            ),
        };
        let is_pebble = |y: i32| [(4, 5), (5, 5), (11, 9), (6, 12), (7, 12)].contains(&(x, y));
        let patch = ((x - 6).pow(2) + (y - 7).pow(2)) as f32 / 34.0;
        let colour = match variant {
            3 if (3..13).contains(&x) && y == 3 + x * 2 / 3 + i32::from(x % 4 == 1) => scaled(colour, 0.68),
            4 if speckle(x, y, 3) > patch + if light < 0.85 { -0.3 } else { 0.25 } => scaled(MOSS, light),
            5 if is_pebble(y) => scaled(colour, 1.25),
            5 if is_pebble(y - 1) => scaled(colour, 0.62),
            _ => scaled(colour, light),
        };
        let is_shaded = [y < 3, x < 2, y < 3 && x < 2]
            .iter()
            .zip(0..)
            .any(|(under, bit)| *under && shadow >> bit & 1 == 1);
        Some(scaled(colour, if is_shaded { 0.68 } else { 1.0 }))
    })
}

/// Whether a pixel, which may be in a neighbour, is the top of a wall. `rock` has a bit for each neighbour that is
/// rock, clockwise from the north.
fn is_top(rock: u8, x: i32, y: i32) -> bool {
    let is_rock = |dx: i32, dy: i32| {
        let bit =
            [[7, 0, 1], [6, 8, 2], [5, 4, 3]].get((dy + 1) as usize).map_or(8, |row| row[(dx + 1) as usize]);
        (u16::from(rock) | 1 << 8) >> bit & 1 == 1
    };
    let [dx, dy] = [x, y].map(|part| part.div_euclid(TILE_SIDE));
    is_rock(dx, dy) && (y.rem_euclid(TILE_SIDE) < FACE_TOP || is_rock(dx, dy + 1))
}

/// The least number of steps, diagonal ones too, from a pixel to one that is not `inside`. It is at most `limit`.
fn inset(x: i32, y: i32, limit: i32, inside: impl Fn(i32, i32) -> bool) -> i32 {
    let is_clear =
        |reach: &i32| (-reach..=*reach).all(|dy| (-reach..=*reach).all(|dx| inside(x + dx, y + dy)));
    (0..limit).take_while(is_clear).count() as i32
}

/// A built wall. `rock` has a bit for each neighbour that is rock, clockwise from the north.
pub fn wall(rock: u8) -> Pixels {
    pixels(|x, y| {
        let top = |x, y| is_top(rock, x, y);
        let is_joint = |along: i32| along % 8 == 3;
        let runs_across = !top(x, y - 4) || !top(x, y + 4);
        let runs_down = !top(x - 4, y) || !top(x + 4, y);
        Some(match inset(x, y, 6, top) {
            0 if y == TILE_SIDE - 1 => scaled(BRICK, 0.45),
            0 => scaled(
                BRICK,
                masonry(x, y - FACE_TOP, [8, 3], 4, 5).powi(2) * (1.12 - 0.03 * (y - FACE_TOP) as f32),
            ),
            1 if !top(x, y + 1) && top(x - 1, y) && top(x + 1, y) => scaled(CAP, 1.22),
            1 => scaled(BRICK, 0.5),
            2..=4 if runs_across != runs_down && is_joint(if runs_across { x } else { y }) => {
                scaled(CAP, 0.7)
            }
            2 => scaled(CAP, 1.06),
            3..=4 => scaled(CAP, 0.88 + 0.1 * speckle(x, y, 6)),
            5 => scaled(BRICK, 0.5),
            _ => DARK,
        })
    })
}

/// A cave's wall, which is rounded and has a ragged edge. `rock` has a bit for each neighbour that is rock,
/// clockwise from the north.
pub fn cave_wall(rock: u8) -> Pixels {
    // The shape of the top is worked out once, for the tile and this many pixels around it.
    const MARGIN: i32 = 10;
    let rounded = |x: i32, y: i32| {
        let disc = (-3..=3)
            .flat_map(|dy| (-3..=3).map(move |dx| (dx, dy)))
            .filter(|(dx, dy)| dx * dx + dy * dy < 12);
        let around = disc.filter(|(dx, dy)| is_top(rock, x + dx, y + dy)).count();
        is_top(rock, x, y)
            && around as f32 > 21.0 + 9.0 * speckle(x.div_euclid(2) * 2, y.div_euclid(2) * 2, 7)
    };
    let span = || -MARGIN..TILE_SIDE + MARGIN;
    let tops = Vec::from_iter(span().map(|y| Vec::from_iter(span().map(|x| rounded(x, y)))));
    let top = |x: i32, y: i32| tops[(y + MARGIN) as usize][(x + MARGIN) as usize];
    let floor = ground(Flooring::Cave, 0, 0);
    pixels(|x, y| {
        let under = (1..=MARGIN).find(|up| top(x, y - up)).filter(|up| y - up >= 0 || is_top(rock, x, 0));
        let grain = speckle(x / 2, y / 2, 8);
        let [red, green, blue, _] = floor[(y * TILE_SIDE + x) as usize];
        Some(match (inset(x, y, 5, top), under) {
            (0, Some(drop)) if rock & 1 << 4 == 0 || !is_top(rock, x, y) => {
                let crease = speckle(x / 2, (y + x / 2 * 3) / 5, 9);
                scaled(
                    ROCK,
                    (0.95 - 0.045 * drop as f32) * if crease > 0.7 { 0.66 } else { 0.85 + 0.2 * crease },
                )
            }
            (0, _) => scaled([red, green, blue], 0.68),
            (1, _) => scaled(ROCK, if top(x, y + 1) { 0.55 } else { 1.2 }),
            (2, _) => scaled(ROCK, 1.02 + 0.12 * grain),
            (3, _) => scaled(ROCK, 0.7 + 0.3 * grain),
            (4, _) if grain > 0.35 => scaled(ROCK, 0.48),
            _ => DARK,
        })
    })
}

/// The colour of a pixel of the arch around a door that faces south, or `None` in its opening.
fn arch(x: i32, y: i32) -> Option<Colour> {
    let from_side = x.min(TILE_SIDE - 1 - x);
    match from_side.min(y - 2).min((from_side + y - 5) / 2 + 1) {
        _ if y == 0 => Some(scaled(BRICK, 0.5)),
        ..2 => Some(scaled(CAP, if y % 4 == 1 && y > 1 { 0.72 } else { 1.08 - 0.015 * y as f32 })),
        2 => Some(scaled(WOOD, 0.3)),
        _ => None,
    }
}

/// A door. It is seen edge on if `across`, which means that it is walked through from west to east.
pub fn door(across: bool) -> Pixels {
    let floor = ground(Flooring::Hall, 0, 0);
    pixels(|x, y| {
        let plank = |along: i32| scaled(WOOD, [0.66, 1.1, 0.98][along as usize % 3]);
        let [red, green, blue, _] = floor[(y * TILE_SIDE + x) as usize];
        Some(match (across, x, y) {
            (true, 5 | 10, _) => scaled(WOOD, 0.36),
            (true, 6..=9, 3 | 12) => IRON,
            (true, 4 | 11, 8) => [255, 214, 84],
            (true, 6..=9, _) => scaled(WOOD, [1.18, 1.0, 0.96, 0.78][x as usize - 6]),
            (true, 11..=12, _) => scaled([red, green, blue], 0.68),
            (true, ..) => [red, green, blue],
            _ if let Some(colour) = arch(x, y) => colour,
            (_, 10, 10) => [255, 214, 84],
            (_, _, 8 | 13) => IRON,
            _ => plank(x),
        })
    })
}

/// A gate of steel bars. It is seen edge on if `across`, as a door is.
pub fn portcullis(across: bool) -> Pixels {
    let floor = ground(Flooring::Hall, 0, 0);
    pixels(|x, y| {
        let [red, green, blue, _] = floor[(y * TILE_SIDE + x) as usize];
        Some(match (across, x, y) {
            (true, 5..=10, _) if y % 3 == 1 => scaled(STEEL, if x < 8 { 1.2 } else { 0.9 }),
            (true, 7..=8, _) => scaled(STEEL, 0.66),
            (true, 4..=11, _) => scaled(IRON, 0.6),
            (true, 12..=13, _) => scaled([red, green, blue], 0.68),
            (true, ..) => [red, green, blue],
            _ if let Some(colour) = arch(x, y) => colour,
            (_, 4 | 6 | 9 | 11, _) => scaled(STEEL, 1.25 - 0.03 * y as f32),
            (_, _, 8 | 12) => scaled(STEEL, 0.66),
            _ => scaled([red, green, blue], 0.1 + 0.02 * y as f32),
        })
    })
}

/// Steps that rise into the light, or sink into the dark, inside a frame of this colour.
pub fn stairs(rise: bool, frame: Colour) -> Pixels {
    pixels(|x, y| {
        let step = (y - 2) / 3;
        let light = if rise { 1.5 - 0.15 * step as f32 } else { 0.25 + 0.22 * step as f32 };
        match x.min(y).min(TILE_SIDE - 2 - x.max(y)) {
            ..0 => None,
            0 => Some(scaled(frame, 0.4)),
            1 => Some(frame),
            _ if !rise && (x - 2).min(12 - x) < 3 - step => Some(DARK),
            _ => Some(scaled(scaled(CAP, light), if (y - 2) % 3 == 2 { 0.58 } else { 1.0 })),
        }
    })
}
