//! How things look, for both the renderer and the files. Levels are lists of sprites, which the renderer draws on the
//! GPU and [`Canvas`] on the CPU.

pub mod bridges;
mod canvas;
mod drawing;
mod icons;
pub mod land;
pub mod maps;
pub mod models;
mod rock;
mod surface;
pub mod tiles;

use std::collections::HashMap;
use std::sync::Arc;

use glam::{DVec2, UVec2, Vec2};
use rayon::prelude::*;

pub use canvas::Canvas;
pub use icons::Icon;
pub use rock::Rock;

use crate::asteroids::catalogue::Look;
use crate::asteroids::{Event, Group, Level};
use crate::base::{Key, Monitor, Result};
use crate::compute::{Backend, Executor};
use crate::ops::playback::Flash;

/// Pixels in all of a level's asteroid textures together.
const MOST_PIXELS: f64 = 48e6;
const STARS: usize = 420;
/// A level's first sprites, the nebula and the stars, depend on its extent alone.
const SKY_SPRITES: usize = 1 + STARS;

/// Red, green, blue and alpha, with the colours not multiplied by the alpha.
pub struct Image {
    pub size: [u32; 2],
    pub pixels: Vec<[u8; 4]>,
}

/// An image, placed in level space.
#[derive(Clone)]
pub struct Sprite {
    pub image: Arc<Image>,
    pub centre: Vec2,
    pub extent: Vec2,
    pub rotation: f32,
    pub opacity: f32,
}

/// Makes sprites, and keeps their images from one picture to the next.
pub struct SpriteCache {
    executor: Executor,
    rocks: HashMap<u64, Arc<Image>>,
    icons: HashMap<Icon, Arc<Image>>,
}

impl SpriteCache {
    pub fn new(backend: &Backend) -> Result<Self> {
        let executor = Executor::new(backend, &Monitor::default())?;
        Ok(Self { executor, rocks: HashMap::new(), icons: HashMap::new() })
    }

    /// Each asteroid's image, at `pitch` units a pixel or as near as memory allows, and the pitch that they got.
    pub async fn rocks(&mut self, level: &Level, mut pitch: f64) -> Result<(Vec<Arc<Image>>, f64)> {
        let rocks = Rock::all(level);
        while rocks.iter().map(Rock::area).sum::<f64>() > MOST_PIXELS * pitch * pitch {
            pitch *= 2.0;
        }
        let earlier = std::mem::take(&mut self.rocks);
        let mut images = Vec::new();
        for rock in &rocks {
            let identity = rock.identity(pitch);
            let image = match earlier.get(&identity) {
                Some(image) => image.clone(),
                None => rock.paint(pitch, &mut self.executor).await?.into(),
            };
            self.rocks.insert(identity, image.clone());
            images.push(image);
        }
        Ok((images, pitch))
    }

    fn icon(&mut self, icon: Icon) -> Arc<Image> {
        self.icons.entry(icon).or_insert_with(|| icon.draw().into()).clone()
    }

    fn placed(&mut self, icon: Icon, centre: [f64; 2], radius: f64, rotation: f64) -> Sprite {
        let centre = DVec2::from(centre).as_vec2();
        let extent = Vec2::splat(2.0 * radius as f32 * icon.margin());
        Sprite { image: self.icon(icon), centre, extent, rotation: rotation as f32, opacity: 1.0 }
    }

    /// Everything in a level, from back to front.
    pub async fn sprites(&mut self, level: &Level, flashes: &[Flash], pitch: f64) -> Result<Vec<Sprite>> {
        let extent = level.extent().as_vec2();
        let image = self.icon(Icon::Nebula);
        let mut sprites = vec![Sprite { image, centre: 0.5 * extent, extent, rotation: 0.0, opacity: 1.0 }];
        let mut rng = Key::new(0, "stars", 0).rng();
        let scale = (level.extent().max_element() / 2400.0).max(0.5);
        for _ in 0..STARS {
            let place = rng.point(DVec2::splat(4.0), level.extent() - 4.0);
            let size = rng.fraction();
            let radius = scale * (2.5 + 5.0 * size.powi(6));
            let star = self.placed(Icon::Glow([200, 215, 255]), place.into(), radius, 0.0);
            sprites.push(Sprite { opacity: 0.3 + 0.6 * size as f32, ..star });
        }
        let (images, pitch) = self.rocks(level, pitch).await?;
        for (body, image) in level.asteroids.iter().zip(images) {
            let centre = DVec2::from(body.position).as_vec2();
            let extent = UVec2::from(image.size).as_vec2() * pitch as f32;
            sprites.push(Sprite { image, centre, extent, rotation: body.rotation as f32, opacity: 1.0 });
        }
        // Things with no rotation of their own get one from where they are.
        let tumbled = |[x, y]: [f64; 2]| 0.011 * x + 0.017 * y;
        for resource in &level.resources {
            let Some(host) = level.asteroid(resource.asteroid) else { continue };
            let gem = Icon::Gem(level.style(Group::Resource, &resource.kind).colour);
            let rotation = host.rotation + 9.0 * tumbled(resource.offset);
            sprites.push(self.placed(gem, host.to_world(resource.offset), resource.radius, rotation));
        }
        for debris in &level.debris {
            let icon = Icon::of_debris(&debris.kind);
            sprites.push(self.placed(icon, debris.position, debris.radius, 9.0 * tumbled(debris.position)));
        }
        for entity in &level.entities {
            let style = level.style(Group::Entity, &entity.rule);
            let rotation = if style.look == Look::Station { 0.0 } else { tumbled(entity.position) };
            sprites.push(self.placed(Icon::Entity(style), entity.position, entity.radius, rotation));
        }
        if level.spawn != [0.0; 2] {
            let heading = (0.5 * level.extent() - DVec2::from(level.spawn)).to_angle();
            sprites.push(self.placed(Icon::Ship, level.spawn, level.ship_radius, heading));
        }
        for (event, left) in flashes {
            let Event::Crater { from, at, radius } = *event else { continue };
            let flash =
                self.placed(Icon::Glow([255, 170, 60]), at, radius * f64::from(5.5 - 3.0 * left), 0.0);
            let from = DVec2::from(from).as_vec2();
            let at = flash.centre;
            let tracer = Sprite {
                centre: from.midpoint(at),
                extent: Vec2::new(1.3 * from.distance(at), 9.0),
                rotation: (at - from).to_angle(),
                ..flash.clone()
            };
            sprites.extend([flash, tracer].map(|sprite| Sprite { opacity: *left, ..sprite }));
        }
        Ok(sprites)
    }
}

impl Image {
    fn from_fn(sides: [u32; 2], pixel: impl Fn(Vec2) -> [f32; 4] + Sync) -> Self {
        let size = UVec2::from(sides);
        let at = |index: u32| (UVec2::new(index % size.x, index / size.x).as_vec2() + 0.5) / size.as_vec2();
        let rounded = |index| pixel(at(index)).map(|channel| channel.round() as u8);
        Self { size: sides, pixels: (0..size.x * size.y).into_par_iter().map(rounded).collect() }
    }
}
