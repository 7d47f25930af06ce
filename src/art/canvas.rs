//! Draws an asteroid level's sprites on the CPU, for pictures and animations that need no GPU.
//!
//! An animation's frames differ little, so each frame is compared with the one before, and only the rectangles
//! under the sprites that have changed are drawn again.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{UVec2, Vec2};
use tiny_skia::{
    ColorU8, FilterQuality, IntRect, Pixmap, PixmapPaint, PremultipliedColorU8, Rect, Transform,
};

use super::image::{Image, Sprite};
use super::sprites::SKY_SPRITES;
use crate::asteroids::Level;

/// A picture of a whole level, which is kept from one frame to the next.
pub struct Canvas {
    /// The surface that sprites are painted on. A sprite is painted whole, so this is right only within the
    /// rectangles that have just changed.
    pixmap: Pixmap,
    /// The pixels of the sky alone. It is empty until the first frame.
    sky: Vec<PremultipliedColorU8>,
    /// The latest frame, as red, green and blue.
    picture: Vec<[u8; 3]>,
    /// The sprites of the latest frame, without those of the sky.
    shown: Vec<Sprite>,
    /// The pixels in one of the level's units.
    scale: f32,
    /// The mipmaps of each image in use, by its address. The image is held so that no other can take that address.
    pyramids: HashMap<*const Image, (Arc<Image>, Vec<Pixmap>)>,
}

/// An image as tiny-skia takes it, with its colours multiplied by its alpha.
fn premultiplied(image: &Image) -> Pixmap {
    let mut pixmap = Pixmap::new(image.size[0], image.size[1]).expect("not empty");
    for (to, [red, green, blue, alpha]) in pixmap.pixels_mut().iter_mut().zip(&image.pixels) {
        *to = ColorU8::from_rgba(*red, *green, *blue, *alpha).premultiply();
    }
    pixmap
}

fn bilinear_paint(opacity: f32) -> PixmapPaint {
    PixmapPaint { opacity, quality: FilterQuality::Bilinear, ..PixmapPaint::default() }
}

/// The transform that scales an image to `extent`.
fn stretch(image: &Pixmap, extent: Vec2) -> Transform {
    Transform::from_scale(extent.x / image.width() as f32, extent.y / image.height() as f32)
}

/// The next mipmap level of an image. `None` if a side is only one pixel.
fn halved(whole: &Pixmap) -> Option<Pixmap> {
    let mut half = Pixmap::new(whole.width() / 2, whole.height() / 2)?;
    let shrink = stretch(whole, Vec2::new(half.width() as f32, half.height() as f32));
    half.draw_pixmap(0, 0, whole.as_ref(), &bilinear_paint(1.0), shrink, None);
    Some(half)
}

impl Canvas {
    /// A canvas of the level's shape that is as large as fits in `room`, which is a width and a height in pixels.
    pub fn new(level: &Level, room: [u32; 2]) -> Self {
        let scale = (UVec2::from(room).as_dvec2() / level.extent()).min_element();
        let size = (level.extent() * scale).round().as_uvec2().max(UVec2::ONE);
        let pixmap = Pixmap::new(size.x, size.y).expect("not empty");
        let picture = vec![[0; 3]; pixmap.pixels().len()];
        Self {
            pixmap,
            sky: Vec::new(),
            picture,
            shown: Vec::new(),
            scale: scale as f32,
            pyramids: HashMap::new(),
        }
    }

    pub fn size(&self) -> [u32; 2] {
        [self.pixmap.width(), self.pixmap.height()]
    }

    /// The level's units to a pixel of the asteroid textures that suit this canvas.
    pub fn units_per_pixel(&self) -> f64 {
        f64::from(self.scale.recip().log2().floor().exp2().clamp(0.5, 16.0))
    }

    /// The transform from a sprite's image to the picture. `stretch` scales the image to the sprite's extent.
    fn placement(&self, sprite: &Sprite, stretch: Transform) -> Transform {
        stretch
            .post_translate(-0.5 * sprite.extent.x, -0.5 * sprite.extent.y)
            .post_rotate(sprite.rotation.to_degrees())
            .post_translate(sprite.centre.x, sprite.centre.y)
            .post_scale(self.scale, self.scale)
    }

    /// The pixels that a sprite may touch, if any.
    fn covered_area(&self, sprite: &Sprite) -> Option<IntRect> {
        let area = Rect::from_xywh(0.0, 0.0, sprite.extent.x, sprite.extent.y)?;
        let area = area.transform(self.placement(sprite, Transform::identity()))?.outset(2.0, 2.0)?;
        area.round_out()?.intersect(&self.whole_area())
    }

    fn whole_area(&self) -> IntRect {
        IntRect::from_xywh(0, 0, self.pixmap.width(), self.pixmap.height()).expect("not empty")
    }

    /// Paints a sprite, from the smallest mipmap level that is about as wide as the sprite will look.
    fn paint(&mut self, sprite: &Sprite) {
        let Sprite { image, extent, opacity, .. } = sprite;
        let pyramid = || (image.clone(), std::iter::successors(Some(premultiplied(image)), halved).collect());
        self.pyramids.entry(Arc::as_ptr(image)).or_insert_with(pyramid);
        let (_, pyramid) = &self.pyramids[&Arc::as_ptr(image)];
        let fine_enough = |level: &&Pixmap| level.width() as f32 >= 0.9 * extent.x * self.scale;
        let source = pyramid.iter().rfind(fine_enough).unwrap_or(&pyramid[0]);
        let transform = self.placement(sprite, stretch(source, *extent));
        self.pixmap.draw_pixmap(0, 0, source.as_ref(), &bilinear_paint(*opacity), transform, None);
    }

    /// The rectangles in which these sprites would differ from those that are shown. There is one under each sprite
    /// that came, went, changed, or moved in the order of drawing.
    fn changed_areas(&self, sprites: &[Sprite]) -> Vec<IntRect> {
        let positions = HashMap::<_, _>::from_iter(self.shown.iter().map(identity).zip(0..));
        let mut changed = Vec::new();
        let mut next = 0;
        for sprite in sprites {
            match positions.get(&identity(sprite)) {
                Some(&position) if position >= next => {
                    // The shown sprites that were skipped to reach this one have gone.
                    changed.extend(&self.shown[next..position]);
                    next = position + 1;
                }
                _ => changed.push(sprite),
            }
        }
        changed
            .into_iter()
            .chain(&self.shown[next..])
            .filter_map(|sprite| self.covered_area(sprite))
            .collect()
    }

    /// Draws a level's sprites, and gives their red, green and blue. Only what has changed is drawn again.
    pub fn draw(&mut self, sprites: &[Sprite]) -> Vec<[u8; 3]> {
        let (sky, sprites) = sprites.split_at(SKY_SPRITES);
        let mut changed_areas = self.changed_areas(sprites);
        if self.sky.is_empty() {
            self.pixmap.fill(tiny_skia::Color::BLACK);
            for sprite in sky {
                self.paint(sprite);
            }
            self.sky = self.pixmap.pixels().into();
            changed_areas = vec![self.whole_area()];
        }
        self.shown = sprites.into();
        self.pyramids.retain(|_, (image, _)| Arc::strong_count(image) > 1);
        let width = self.pixmap.width() as i32;
        let rows = changed_areas.iter().flat_map(|area| {
            (area.top()..area.bottom())
                .map(move |y| (y * width + area.left()) as usize..(y * width + area.right()) as usize)
        });
        for row in rows.clone() {
            self.pixmap.pixels_mut()[row.clone()].copy_from_slice(&self.sky[row]);
        }
        for sprite in sprites {
            if let Some(covered) = self.covered_area(sprite)
                && changed_areas.iter().any(|area| area.intersect(&covered).is_some())
            {
                self.paint(sprite);
            }
        }
        for row in rows {
            for (to, pixel) in self.picture[row.clone()].iter_mut().zip(&self.pixmap.pixels()[row]) {
                *to = [pixel.red(), pixel.green(), pixel.blue()];
            }
        }
        self.picture.clone()
    }
}

/// All that decides a sprite's pixels, in a form that can be hashed.
fn identity(Sprite { image, centre, extent, rotation, opacity }: &Sprite) -> (*const Image, [u32; 6]) {
    (Arc::as_ptr(image), [centre.x, centre.y, extent.x, extent.y, *rotation, *opacity].map(f32::to_bits))
}
