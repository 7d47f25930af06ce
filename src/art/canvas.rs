//! Drawing sprites on the CPU.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{UVec2, Vec2};
use tiny_skia::{ColorU8, FilterQuality, Pixmap, PixmapPaint, Transform};

use super::{Image, Sprite};
use crate::model::level::Level;

/// A level's whole field, as pixels.
pub struct Canvas {
    pixmap: Pixmap,
    /// Pixels in a unit.
    scale: f32,
    /// Each image, kept so that its address stays its own, and its halvings.
    pyramids: HashMap<*const Image, (Arc<Image>, Vec<Pixmap>)>,
}

fn premultiplied(image: &Image) -> Pixmap {
    let mut pixmap = Pixmap::new(image.size[0], image.size[1]).expect("not empty");
    for (to, [red, green, blue, alpha]) in pixmap.pixels_mut().iter_mut().zip(&image.pixels) {
        *to = ColorU8::from_rgba(*red, *green, *blue, *alpha).premultiply();
    }
    pixmap
}

fn smooth(opacity: f32) -> PixmapPaint {
    PixmapPaint { opacity, quality: FilterQuality::Bilinear, ..PixmapPaint::default() }
}

/// Scales an image to `extent`.
fn stretch(image: &Pixmap, extent: Vec2) -> Transform {
    Transform::from_scale(extent.x / image.width() as f32, extent.y / image.height() as f32)
}

fn halved(whole: &Pixmap) -> Option<Pixmap> {
    let mut half = Pixmap::new(whole.width() / 2, whole.height() / 2)?;
    let shrink = stretch(whole, Vec2::new(half.width() as f32, half.height() as f32));
    half.draw_pixmap(0, 0, whole.as_ref(), &smooth(1.0), shrink, None);
    Some(half)
}

impl Canvas {
    /// The largest picture of the field that fits in `room`.
    pub fn new(level: &Level, room: [u32; 2]) -> Self {
        let scale = (UVec2::from(room).as_dvec2() / level.extent()).min_element();
        let size = (level.extent() * scale).round().as_uvec2().max(UVec2::ONE);
        let pixmap = Pixmap::new(size.x, size.y).expect("not empty");
        Self { pixmap, scale: scale as f32, pyramids: HashMap::new() }
    }

    pub fn size(&self) -> [u32; 2] {
        [self.pixmap.width(), self.pixmap.height()]
    }

    /// Units to a pixel of the asteroid textures that suit it.
    pub fn pitch(&self) -> f64 {
        f64::from(self.scale.recip().log2().floor().exp2().clamp(0.5, 16.0))
    }

    /// Draws a whole picture, and gives its red, green and blue.
    pub fn draw(&mut self, sprites: &[Sprite]) -> Vec<[u8; 3]> {
        self.pixmap.fill(tiny_skia::Color::BLACK);
        self.pyramids.retain(|_, (image, _)| Arc::strong_count(image) > 1);
        for Sprite { image, centre, extent, rotation, opacity } in sprites {
            let pyramid =
                || (image.clone(), std::iter::successors(Some(premultiplied(image)), halved).collect());
            let (_, pyramid) = self.pyramids.entry(Arc::as_ptr(image)).or_insert_with(pyramid);
            let fine_enough = |level: &&Pixmap| level.width() as f32 >= 0.9 * extent.x * self.scale;
            let source = pyramid.iter().rfind(fine_enough).unwrap_or(&pyramid[0]);
            let transform = stretch(source, *extent)
                .post_translate(-0.5 * extent.x, -0.5 * extent.y)
                .post_rotate(rotation.to_degrees())
                .post_translate(centre.x, centre.y)
                .post_scale(self.scale, self.scale);
            self.pixmap.draw_pixmap(0, 0, source.as_ref(), &smooth(*opacity), transform, None);
        }
        self.pixmap.pixels().iter().map(|pixel| [pixel.red(), pixel.green(), pixel.blue()]).collect()
    }
}
