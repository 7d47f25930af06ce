//! A dungeon's tiles and marks as pictures, for its PNG and its tileset.

use std::collections::HashMap;

use glam::Vec2;

use super::Image;
use super::drawing::{Colour, Drawing, scaled};
use crate::model::dungeon::{Dungeon, Tile};

pub const START: Colour = [70, 220, 120];
pub const EXIT: Colour = [240, 70, 90];
pub const WOOD: Colour = [128, 72, 36];
const FLOOR: Colour = [226, 203, 160];
const HALL: Colour = [190, 142, 104];
const WALL: Colour = [88, 96, 116];
const DARK: Colour = [20, 24, 33];

/// The colour that a lock shares with its key.
pub fn lock_colour(lock: usize) -> Colour {
    [[255, 196, 30], [40, 150, 255], [214, 80, 255], [30, 214, 200], [255, 120, 30], [245, 245, 245]]
        [lock % 6]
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
    Lock(Colour),
    Key(Colour),
}

impl Face {
    /// What a tile looks like, marks aside.
    pub fn of(map: &Dungeon, x: u32, y: u32) -> Self {
        match map.tile(x.into(), y.into()) {
            Tile::Room => Self::Floor,
            Tile::Hall => Self::Hall,
            Tile::Door => Self::Door(map.leads_across([x, y])),
            Tile::Solid if map.is_wall(x.into(), y.into()) => Self::Wall,
            Tile::Solid => Self::Solid,
        }
    }

    pub fn marks(map: &Dungeon) -> impl Iterator<Item = ([u32; 2], Self)> {
        let locks = map.locks.iter().enumerate().map(|(index, lock)| (lock, lock_colour(index)));
        let locks =
            locks.flat_map(|(lock, colour)| [(lock.door, Self::Lock(colour)), (lock.key, Self::Key(colour))]);
        let ends = [(map.start, Self::Start), (map.exit, Self::Exit)];
        ends.into_iter().filter(|(at, _)| *at != [0; 2]).chain(locks)
    }

    pub fn draw(self, side: u32) -> Image {
        let mut drawing = Drawing::new(side, 1.0);
        let line = if side >= 8 { 2.0 / side as f32 } else { 0.0 };
        let ground = match self {
            Self::Solid => DARK,
            Self::Wall => WALL,
            Self::Hall | Self::Door(_) => HALL,
            Self::Lock(colour) => colour,
            Self::Floor | Self::Start | Self::Exit | Self::Key(_) => FLOOR,
        };
        let seam = scaled(ground, if self == Self::Solid { 1.0 } else { 0.84 });
        drawing.bar([-1.0, -1.0, 1.0, 1.0], 0.0, seam);
        drawing.bar([line - 1.0, line - 1.0, 1.0, 1.0], 0.0, ground);
        match self {
            Self::Wall => {
                drawing.bar([-1.0, 0.0, 1.0, line], 0.0, seam);
                drawing.bar([0.0, 0.0, line, 1.0], 0.0, seam);
            }
            Self::Door(across) => {
                let angle = if across { 0.0 } else { std::f32::consts::FRAC_PI_2 };
                drawing.bar([-0.5, -1.0, 0.5, 1.0], angle, scaled(WOOD, 0.5));
                drawing.bar([-0.375, -0.875, 0.375, 0.875], angle, WOOD);
                drawing.regular(Vec2::ZERO, 0.18, 12, [250, 214, 120], 255);
            }
            Self::Start | Self::Exit => {
                let colour = if self == Self::Start { START } else { EXIT };
                drawing.regular(Vec2::ZERO, 1.0, 24, scaled(colour, 0.45), 255);
                drawing.regular(Vec2::ZERO, 0.84, 24, colour, 255);
                let tip = if self == Self::Start { -1.0 } else { 1.0 };
                drawing.polygon([[0.0, 0.55 * tip], [0.5, -0.35 * tip], [-0.5, -0.35 * tip]], [255; 3], 255);
            }
            Self::Lock(_) => {
                drawing.regular(Vec2::new(0.0, -0.2), 0.34, 12, DARK, 255);
                drawing.polygon([[0.0, -0.4], [0.3, 0.62], [-0.3, 0.62]], DARK, 255);
            }
            Self::Key(colour) => {
                drawing.regular(Vec2::ZERO, 1.0, 24, DARK, 255);
                drawing.bar([-0.2, -0.125, 0.75, 0.125], 0.0, colour);
                drawing.bar([0.5, 0.0, 0.75, 0.5], 0.0, colour);
                drawing.regular(Vec2::new(-0.4, 0.0), 0.42, 12, colour, 255);
                drawing.regular(Vec2::new(-0.4, 0.0), 0.16, 12, DARK, 255);
            }
            Self::Solid | Self::Floor | Self::Hall => {}
        }
        drawing.finish()
    }
}

/// A map's size with `side` pixels to a tile, and its red, green and blue, a row of pixels at a time.
pub fn rows(map: &Dungeon, side: u32) -> ([u32; 2], impl Iterator<Item = Vec<u8>>) {
    let marks = HashMap::<_, _>::from_iter(Face::marks(map));
    let mut images = HashMap::new();
    let band = move |y: u32| {
        let mut rows = vec![Vec::new(); side as usize];
        for x in 0..map.width {
            let face = marks.get(&[x, y]).copied().unwrap_or_else(|| Face::of(map, x, y));
            let image: &Image = images.entry(face).or_insert_with(|| face.draw(side));
            let is_rock = |dx: i64, dy: i64| map.tile(i64::from(x) + dx, i64::from(y) + dy) == Tile::Solid;
            let shadows = [is_rock(-1, 0), is_rock(0, -1)]
                .map(|rock| if rock && matches!(face, Face::Floor | Face::Hall) { side / 4 } else { 0 });
            for (at, &[red, green, blue, _]) in (0..).zip(&image.pixels) {
                let shadowed = at % side < shadows[0] || at / side < shadows[1];
                rows[(at / side) as usize]
                    .extend(scaled([red, green, blue], if shadowed { 0.72 } else { 1.0 }));
            }
        }
        rows
    };
    ([map.width * side, map.height * side], (0..map.height).flat_map(band))
}
