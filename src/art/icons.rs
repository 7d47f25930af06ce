//! The small pictures of an asteroid level: the ship, stations, gems and the like, and the sky behind them.
//!
//! An icon is drawn from flat shapes, in coordinates where 1 is the radius of the thing that it shows.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3};

use super::drawing::{Colour, Drawing, scaled};
use super::image::Image;
use crate::asteroids::Style;
use crate::asteroids::catalogue::Look;
use crate::base::Key;

/// The colour of hulls and girders.
const STEEL: Colour = [176, 188, 204];
/// The colour of gaps and outlines.
const SHADOW: Colour = [24, 28, 40];

/// A picture that is drawn by code. Equal icons have the same pixels, so each is drawn once.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Icon {
    /// The clouds behind a whole level.
    Nebula,
    /// A soft point of light, for a star or a flash.
    Glow(Colour),
    /// A resource on an asteroid.
    Gem(Colour),
    /// A station, a crate or a piece of scrap.
    Entity(Style),
    /// A fragment of debris.
    Shrapnel,
    /// A shell that did not explode.
    Dud,
    Ship,
}

impl Drawing {
    /// Draws a soft glow, as faint discs of growing size.
    fn halo(&mut self, radius: f32, colour: Colour) {
        for ring in 1..=14 {
            self.regular_polygon(Vec2::ZERO, radius * ring as f32 / 14.0, 32, colour, 24 - ring);
        }
    }

    fn station(&mut self, colour: Colour) {
        self.halo(2.0, colour);
        self.regular_polygon(Vec2::ZERO, 1.0, 8, scaled(STEEL, 0.8), 255);
        self.regular_polygon(Vec2::ZERO, 0.9, 8, scaled(STEEL, 0.42), 255);
        self.regular_polygon(Vec2::ZERO, 0.68, 8, SHADOW, 255);
        for angle in (0..4u8).map(|quarter| TAU * f32::from(quarter) / 4.0) {
            self.bar([0.3, -0.13, 0.98, 0.13], angle, STEEL);
            self.bar([0.5, -0.04, 0.9, 0.04], angle, scaled(STEEL, 0.5));
            self.bar([0.68, -0.17, 0.78, 0.17], angle + TAU / 8.0, colour);
        }
        self.regular_polygon(Vec2::ZERO, 0.44, 24, STEEL, 255);
        self.regular_polygon(Vec2::ZERO, 0.33, 24, colour, 255);
        self.regular_polygon(Vec2::ZERO, 0.18, 24, scaled(colour, 1.8), 255);
    }

    fn container(&mut self, colour: Colour) {
        self.halo(2.0, colour);
        self.bar([-0.8, -0.6, 0.8, 0.6], 0.0, scaled(colour, 1.3));
        self.bar([-0.7, -0.5, 0.7, 0.5], 0.0, scaled(colour, 0.62));
        for x in [-0.5, 0.36] {
            self.bar([x, -0.6, x + 0.14, 0.6], 0.0, SHADOW);
        }
        self.regular_polygon(Vec2::ZERO, 0.26, 4, scaled(colour, 1.7), 255);
    }

    fn scrap(&mut self, colour: Colour) {
        self.halo(1.8, colour);
        let plate = [[-0.9, -0.3], [-0.2, -0.85], [0.1, -0.3], [0.75, -0.55], [0.85, 0.35], [-0.3, 0.85]];
        self.polygon(plate, scaled(colour, 0.6), 255);
        self.polygon([[-0.9, -0.3], [-0.2, -0.85], [0.2, 0.1], [-0.3, 0.85]], colour, 255);
        self.bar([-0.95, -0.11, 0.95, 0.11], 0.5, STEEL);
    }

    fn gem(&mut self, colour: Colour) {
        self.halo(3.0, colour);
        self.regular_polygon(Vec2::ZERO, 1.2, 6, SHADOW, 170);
        let corner = |index: u8| Vec2::from_angle(TAU * (f32::from(index) + 0.5) / 6.0);
        for (index, light) in (0..).zip([0.7, 0.85, 1.2, 1.45, 1.15, 0.9]) {
            self.polygon([Vec2::ZERO, corner(index), corner(index + 1)], scaled(colour, light), 255);
        }
        self.regular_polygon(Vec2::ZERO, 0.45, 6, scaled(colour, 1.7), 255);
    }

    fn ship(&mut self) {
        let glow = [90, 230, 255];
        self.halo(3.0, glow);
        self.polygon([[-0.4, -0.25], [-1.5, 0.0], [-0.4, 0.25]], glow, 220);
        self.polygon([[1.0, 0.0], [-0.7, 0.72], [-0.4, 0.0], [-0.7, -0.72]], STEEL, 255);
        self.polygon([[1.0, 0.0], [-0.4, 0.0], [-0.7, -0.72]], [250; 3], 255);
        self.regular_polygon(Vec2::new(0.1, 0.0), 0.2, 12, scaled(glow, 0.6), 255);
    }
}

/// Smooth noise from 0 to 1, over four octaves. Each `draw` gives other noise.
fn clouds(place: Vec2, draw: u32) -> f32 {
    let key = Key::new(0, "nebula", draw);
    let octave = |octave: u32| {
        let place = place * (3 << octave) as f32;
        let cell = place.as_uvec2();
        let t = place.fract() * place.fract() * (3.0 - 2.0 * place.fract());
        let at = |x, y| key.hash(cell.x + x, cell.y + y, octave) as f32 / u32::MAX as f32;
        let row = |y| at(0, y) + (at(1, y) - at(0, y)) * t.x;
        (row(0) + (row(1) - row(0)) * t.y) / (2 << octave) as f32
    };
    (0..4).map(octave).sum()
}

/// The nebula's pixel at a place, which is given as fractions of the image's sides.
fn nebula(place: Vec2) -> [f32; 4] {
    let violet = Vec3::new(52.0, 20.0, 84.0) * clouds(place, 0).powi(3);
    let teal = Vec3::new(0.0, 46.0, 66.0) * clouds(place, 1).powi(3);
    (Vec3::new(9.0, 11.0, 22.0) + violet + teal).extend(255.0).into()
}

/// A glow's pixel at a place, which is given as fractions of the image's sides. It is white at the centre.
fn glow(place: Vec2, colour: Colour) -> [f32; 4] {
    let heat = (1.0 - (2.0 * place - 1.0).length()).max(0.0);
    Vec3::from(scaled(colour, 1.0 + heat * heat).map(f32::from)).extend(400.0 * heat * heat).into()
}

impl Icon {
    /// The side of the icon's image, in diameters of the thing that it shows. The rest of the image holds its halo.
    pub fn margin(self) -> f32 {
        match self {
            Self::Nebula | Self::Glow(_) => 1.0,
            Self::Shrapnel | Self::Dud => 1.25,
            Self::Entity(_) => 2.0,
            Self::Gem(_) | Self::Ship => 3.0,
        }
    }

    /// The icon for debris of the kind that has this name.
    pub fn of_debris(kind: &str) -> Self {
        if kind == "dud" { Self::Dud } else { Self::Shrapnel }
    }

    /// The icon's image, at a size that suits how large it is usually shown.
    pub fn draw(self) -> Image {
        self.draw_at(match self {
            Self::Entity(Style { look: Look::Station, .. }) => 256,
            Self::Entity(_) | Self::Ship => 128,
            Self::Gem(_) => 64,
            _ => 24,
        })
    }

    /// The icon's image, `side` pixels wide and high. A nebula and a glow have fixed sizes, and ignore `side`.
    pub fn draw_at(self, side: u32) -> Image {
        let mut drawing = Drawing::new(side, self.margin());
        match self {
            Self::Nebula => return Image::from_fn([384, 256], nebula),
            Self::Glow(colour) => return Image::from_fn([64; 2], |place| glow(place, colour)),
            Self::Gem(colour) => drawing.gem(colour),
            Self::Entity(Style { look: Look::Station, colour }) => drawing.station(colour),
            Self::Entity(Style { look: Look::Crate, colour }) => drawing.container(colour),
            Self::Entity(Style { look: Look::Scrap, colour }) => drawing.scrap(colour),
            Self::Shrapnel => {
                drawing.polygon([[1.0, 0.0], [-0.5, 0.8], [-0.9, -0.3], [0.0, -0.6]], [104, 92, 92], 255);
                drawing.polygon([[1.0, 0.0], [-0.5, 0.8], [-0.1, 0.1]], [255, 140, 60], 255);
            }
            Self::Dud => {
                drawing.bar([-0.9, -0.36, 0.4, 0.36], 0.0, [226, 184, 92]);
                drawing.polygon([[0.4, -0.36], [1.0, 0.0], [0.4, 0.36]], [236, 84, 60], 255);
            }
            Self::Ship => drawing.ship(),
        }
        drawing.finish()
    }
}
