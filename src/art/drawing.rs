//! Drawing flat shapes on a small image.

use std::f32::consts::TAU;

use glam::Vec2;
use tiny_skia::{FillRule, Paint, PathBuilder, Pixmap, Transform};

use super::image::Image;

/// Red, green and blue, in sRGB.
pub type Colour = [u8; 3];

/// A colour made darker by a `factor` below 1, or lighter by one above 1. At 0 it is black, and at 2 it is white.
pub fn scaled(colour: Colour, factor: f32) -> Colour {
    let lift = (factor - 1.0).max(0.0);
    colour.map(|channel| (f32::from(channel) * factor.min(1.0) + (255.0 - f32::from(channel)) * lift) as u8)
}

/// A square image that is being drawn, with its origin at the centre, x to the right and y down.
pub struct Drawing {
    pixmap: Pixmap,
    /// The transform from the drawing's coordinates to pixels.
    transform: Transform,
}

impl Drawing {
    /// A clear square of `side` pixels, which reaches from `-reach` to `reach`.
    pub fn new(side: u32, reach: f32) -> Self {
        let half = side as f32 / 2.0;
        let transform = Transform::from_scale(half / reach, half / reach).post_translate(half, half);
        Self { pixmap: Pixmap::new(side, side).expect("not empty"), transform }
    }

    pub fn finish(self) -> Image {
        let straight = self.pixmap.pixels().iter().map(|pixel| pixel.demultiply());
        let pixels = straight.map(|pixel| [pixel.red(), pixel.green(), pixel.blue(), pixel.alpha()]);
        Image { size: [self.pixmap.width(); 2], pixels: pixels.collect() }
    }

    /// Fills the polygon that has these corners.
    pub fn polygon(&mut self, points: impl IntoIterator<Item = impl Into<Vec2>>, colour: Colour, alpha: u8) {
        let mut path = PathBuilder::new();
        let mut paint = Paint::default();
        for point in points.into_iter().map(Into::into) {
            if path.is_empty() { path.move_to(point.x, point.y) } else { path.line_to(point.x, point.y) }
        }
        paint.set_color_rgba8(colour[0], colour[1], colour[2], alpha);
        let path = path.finish().expect("it has points");
        self.pixmap.fill_path(&path, &paint, FillRule::Winding, self.transform, None);
    }

    /// Fills a regular polygon, whose corners are `radius` from its centre.
    pub fn regular_polygon(&mut self, centre: Vec2, radius: f32, sides: u8, colour: Colour, alpha: u8) {
        let corner =
            |index| centre + Vec2::from_angle(TAU * (f32::from(index) + 0.5) / f32::from(sides)) * radius;
        self.polygon((0..sides).map(corner), colour, alpha);
    }

    /// Fills a rectangle that is turned about the drawing's origin by `angle`, in radians.
    pub fn bar(&mut self, [left, top, right, bottom]: [f32; 4], angle: f32, colour: Colour) {
        let corners = [[left, top], [right, top], [right, bottom], [left, bottom]];
        self.polygon(corners.map(|corner| Vec2::from_angle(angle).rotate(corner.into())), colour, 255);
    }
}
