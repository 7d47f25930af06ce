//! Turns an asteroid level into a list of sprites: the sky, the asteroids, and the icons of all that is among them.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{DVec2, UVec2, Vec2};

use super::icons::Icon;
use super::image::{Image, Sprite};
use super::rock::Rock;
use crate::asteroids::catalogue::Look;
use crate::asteroids::{Event, Group, Level};
use crate::base::{Key, Monitor, Result};
use crate::compute::{Backend, Executor};
use crate::ops::playback::Flash;

/// The most pixels in all of a level's asteroid textures together. At four bytes each, they take under 200 MB.
const MAX_ROCK_PIXELS: f64 = 48e6;
/// The number of stars in a level's sky.
const STARS: usize = 420;
/// How many of a level's first sprites are its sky: the nebula and the stars. They depend on the level's extent alone.
pub(super) const SKY_SPRITES: usize = 1 + STARS;
const STAR_COLOUR: [u8; 3] = [200, 215, 255];
const FLASH_COLOUR: [u8; 3] = [255, 170, 60];
/// The width of the streak that a shot leaves, in the level's units.
const TRACER_WIDTH: f32 = 9.0;

/// Makes sprites, and keeps their images from one picture to the next.
pub struct SpriteCache {
    executor: Executor,
    /// The images of the latest level's asteroids, by their [`Rock::identity`].
    rocks: HashMap<u64, Arc<Image>>,
    icons: HashMap<Icon, Arc<Image>>,
}

impl SpriteCache {
    pub fn new(backend: &Backend) -> Result<Self> {
        let executor = Executor::new(backend, &Monitor::default())?;
        Ok(Self { executor, rocks: HashMap::new(), icons: HashMap::new() })
    }

    /// Each asteroid's image, at `pitch` units to a pixel or as near to that as memory allows, and the pitch that
    /// was used.
    pub async fn rock_images(&mut self, level: &Level, mut pitch: f64) -> Result<(Vec<Arc<Image>>, f64)> {
        let rocks = Rock::all(level);
        while rocks.iter().map(Rock::area).sum::<f64>() > MAX_ROCK_PIXELS * pitch * pitch {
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

    /// The sprite of an icon, for a thing of this radius.
    fn icon_sprite(&mut self, icon: Icon, centre: [f64; 2], radius: f64, rotation: f64) -> Sprite {
        let centre = DVec2::from(centre).as_vec2();
        let extent = Vec2::splat(2.0 * radius as f32 * icon.margin());
        Sprite { image: self.icon(icon), centre, extent, rotation: rotation as f32, opacity: 1.0 }
    }

    /// The nebula and the stars behind a level.
    fn sky(&mut self, level: &Level) -> Vec<Sprite> {
        let extent = level.extent().as_vec2();
        let image = self.icon(Icon::Nebula);
        let mut sprites = vec![Sprite { image, centre: 0.5 * extent, extent, rotation: 0.0, opacity: 1.0 }];
        let mut rng = Key::new(0, "stars", 0).rng();
        let scale = (level.extent().max_element() / 2400.0).max(0.5);
        for _ in 0..STARS {
            let place = rng.point(DVec2::splat(4.0), level.extent() - 4.0);
            let size = rng.fraction();
            let radius = scale * (2.5 + 5.0 * size.powi(6));
            let star = self.icon_sprite(Icon::Glow(STAR_COLOUR), place.into(), radius, 0.0);
            sprites.push(Sprite { opacity: 0.3 + 0.6 * size as f32, ..star });
        }
        sprites
    }

    /// The flash of a shot's impact, and the streak back to where it came from.
    fn flash(&mut self, Flash { event, strength }: &Flash) -> Option<[Sprite; 2]> {
        let Event::Crater { from, at, radius } = *event else { return None };
        // The flash grows as it fades.
        let radius = radius * f64::from(5.5 - 3.0 * strength);
        let flash =
            Sprite { opacity: *strength, ..self.icon_sprite(Icon::Glow(FLASH_COLOUR), at, radius, 0.0) };
        let from = DVec2::from(from).as_vec2();
        let at = flash.centre;
        let tracer = Sprite {
            centre: from.midpoint(at),
            extent: Vec2::new(1.3 * from.distance(at), TRACER_WIDTH),
            rotation: (at - from).to_angle(),
            ..flash.clone()
        };
        Some([flash, tracer])
    }

    /// Everything in a level, from back to front. `pitch` is the units to a pixel of the asteroids' images.
    pub async fn sprites(&mut self, level: &Level, flashes: &[Flash], pitch: f64) -> Result<Vec<Sprite>> {
        let mut sprites = self.sky(level);
        let (images, pitch) = self.rock_images(level, pitch).await?;
        for (body, image) in level.asteroids.iter().zip(images) {
            let centre = DVec2::from(body.position).as_vec2();
            let extent = UVec2::from(image.size).as_vec2() * pitch as f32;
            sprites.push(Sprite { image, centre, extent, rotation: body.rotation as f32, opacity: 1.0 });
        }
        for resource in &level.resources {
            let Some(host) = level.asteroid(resource.asteroid) else { continue };
            let gem = Icon::Gem(level.style(Group::Resource, &resource.kind).colour);
            let rotation = host.rotation + 9.0 * tumble(resource.offset);
            sprites.push(self.icon_sprite(gem, host.to_world(resource.offset), resource.radius, rotation));
        }
        for debris in &level.debris {
            let icon = Icon::of_debris(&debris.kind);
            sprites.push(self.icon_sprite(
                icon,
                debris.position,
                debris.radius,
                9.0 * tumble(debris.position),
            ));
        }
        for entity in &level.entities {
            let style = level.style(Group::Entity, &entity.rule);
            let rotation = if style.look == Look::Station { 0.0 } else { tumble(entity.position) };
            sprites.push(self.icon_sprite(Icon::Entity(style), entity.position, entity.radius, rotation));
        }
        if level.spawn != [0.0; 2] {
            let heading = (0.5 * level.extent() - DVec2::from(level.spawn)).to_angle();
            sprites.push(self.icon_sprite(Icon::Ship, level.spawn, level.ship_radius, heading));
        }
        sprites.extend(flashes.iter().filter_map(|flash| self.flash(flash)).flatten());
        Ok(sprites)
    }
}

/// An angle in radians that varies from place to place, for things that have no rotation of their own.
fn tumble([x, y]: [f64; 2]) -> f64 {
    0.011 * x + 0.017 * y
}
