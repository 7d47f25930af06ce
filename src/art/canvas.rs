//! Drawing sprites on the CPU.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{UVec2, Vec2};
use tiny_skia::{
    ColorU8, FilterQuality, IntRect, Pixmap, PixmapPaint, PremultipliedColorU8, Rect, Transform,
};

use super::{Image, SKY_SPRITES, Sprite};
use crate::asteroids::Level;

/// A level's whole field, as pixels.
pub struct Canvas {
    /// Sprites are drawn on this whole, so it is right only where the picture has just changed.
    pixmap: Pixmap,
    sky: Vec<PremultipliedColorU8>,
    picture: Vec<[u8; 3]>,
    /// Those in the picture, over the sky.
    shown: Vec<Sprite>,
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

    /// Units to a pixel of the asteroid textures that suit it.
    pub fn pitch(&self) -> f64 {
        f64::from(self.scale.recip().log2().floor().exp2().clamp(0.5, 16.0))
    }

    /// From the sprite's image, at that extent, to the picture.
    fn placing(&self, sprite: &Sprite, stretch: Transform) -> Transform {
        stretch
            .post_translate(-0.5 * sprite.extent.x, -0.5 * sprite.extent.y)
            .post_rotate(sprite.rotation.to_degrees())
            .post_translate(sprite.centre.x, sprite.centre.y)
            .post_scale(self.scale, self.scale)
    }

    /// The pixels that a sprite may touch, if any.
    fn reach(&self, sprite: &Sprite) -> Option<IntRect> {
        let area = Rect::from_xywh(0.0, 0.0, sprite.extent.x, sprite.extent.y)?;
        let area = area.transform(self.placing(sprite, Transform::identity()))?.outset(2.0, 2.0)?;
        area.round_out()?.intersect(&self.whole())
    }

    fn whole(&self) -> IntRect {
        IntRect::from_xywh(0, 0, self.pixmap.width(), self.pixmap.height()).expect("not empty")
    }

    fn paint(&mut self, sprite: &Sprite) {
        let Sprite { image, extent, opacity, .. } = sprite;
        let pyramid = || (image.clone(), std::iter::successors(Some(premultiplied(image)), halved).collect());
        self.pyramids.entry(Arc::as_ptr(image)).or_insert_with(pyramid);
        let (_, pyramid) = &self.pyramids[&Arc::as_ptr(image)];
        let fine_enough = |level: &&Pixmap| level.width() as f32 >= 0.9 * extent.x * self.scale;
        let source = pyramid.iter().rfind(fine_enough).unwrap_or(&pyramid[0]);
        let transform = self.placing(sprite, stretch(source, *extent));
        self.pixmap.draw_pixmap(0, 0, source.as_ref(), &smooth(*opacity), transform, None);
    }

    /// Where these sprites would differ from those that are shown: under each that came, went or changed its turn.
    fn changes(&self, sprites: &[Sprite]) -> Vec<IntRect> {
        let places = HashMap::<_, _>::from_iter(self.shown.iter().map(identity).zip(0..));
        let mut changed = Vec::new();
        let mut next = 0;
        for sprite in sprites {
            match places.get(&identity(sprite)) {
                Some(&place) if place >= next => {
                    changed.extend(&self.shown[std::mem::replace(&mut next, place + 1)..place])
                }
                _ => changed.push(sprite),
            }
        }
        changed.into_iter().chain(&self.shown[next..]).filter_map(|sprite| self.reach(sprite)).collect()
    }

    /// Draws a level's sprites, and gives their red, green and blue. Only what has changed is drawn again.
    pub fn draw(&mut self, sprites: &[Sprite]) -> Vec<[u8; 3]> {
        let (sky, sprites) = sprites.split_at(SKY_SPRITES);
        let mut changes = self.changes(sprites);
        if self.sky.is_empty() {
            self.pixmap.fill(tiny_skia::Color::BLACK);
            sky.iter().for_each(|sprite| self.paint(sprite));
            self.sky = self.pixmap.pixels().into();
            changes = vec![self.whole()];
        }
        self.shown = sprites.into();
        self.pyramids.retain(|_, (image, _)| Arc::strong_count(image) > 1);
        let width = self.pixmap.width() as i32;
        let rows = changes.iter().flat_map(|area| {
            (area.top()..area.bottom())
                .map(move |y| (y * width + area.left()) as usize..(y * width + area.right()) as usize)
        });
        rows.clone().for_each(|row| self.pixmap.pixels_mut()[row.clone()].copy_from_slice(&self.sky[row]));
        for sprite in sprites {
            if self
                .reach(sprite)
                .is_some_and(|reach| changes.iter().any(|area| area.intersect(&reach).is_some()))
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

/// All that decides a sprite's pixels.
fn identity(Sprite { image, centre, extent, rotation, opacity }: &Sprite) -> (*const Image, [u32; 6]) {
    (Arc::as_ptr(image), [centre.x, centre.y, extent.x, extent.y, *rotation, *opacity].map(f32::to_bits))
}
