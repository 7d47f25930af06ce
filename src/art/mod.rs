//! Levels as lists of sprites, which the renderer draws on the GPU and [`Canvas`] on the CPU.

mod canvas;
mod icons;
mod pad;
mod rock;
pub mod tiles;

use std::collections::HashMap;
use std::sync::Arc;

use glam::{DVec2, Vec2};
use rayon::prelude::*;

pub use canvas::Canvas;
pub use icons::Icon;
pub use rock::Rock;

use crate::level::catalogue::Look;
use crate::level::{Event, Group, Level};
use crate::stencil::Stencils;
use crate::{Backend, Result};

/// Pixels in all of a level's asteroid textures together.
const MOST_PIXELS: f64 = 48e6;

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
pub struct Studio {
    stencils: Box<dyn Stencils>,
    rocks: HashMap<u64, Arc<Image>>,
    icons: HashMap<Icon, Arc<Image>>,
}

/// A crater's flash, and how much of it is left, from 1 to 0.
pub type Flash = (Event, f32);

impl Studio {
    pub fn new(backend: &Backend) -> Self {
        Self { stencils: backend.stencils(), rocks: HashMap::new(), icons: HashMap::new() }
    }

    /// Each asteroid's image, at `pitch` units a pixel or as near as memory allows, and the pitch that they got.
    pub fn rocks(&mut self, level: &Level, mut pitch: f64) -> Result<(Vec<Arc<Image>>, f64)> {
        let rocks = Rock::all(level);
        while rocks.iter().map(Rock::area).sum::<f64>() > MOST_PIXELS * pitch * pitch {
            pitch *= 2.0;
        }
        let earlier = std::mem::take(&mut self.rocks);
        let image = |rock: &Rock| {
            let identity = rock.identity(pitch);
            let image = earlier
                .get(&identity)
                .cloned()
                .map_or_else(|| rock.paint(pitch, self.stencils.as_ref()).map(Arc::new), Ok)?;
            Ok((identity, image))
        };
        let images: Vec<_> = rocks.iter().map(image).collect::<Result<_>>()?;
        self.rocks = images.iter().cloned().collect();
        Ok((images.into_iter().map(|(_, image)| image).collect(), pitch))
    }

    pub fn icon(&mut self, icon: Icon) -> Arc<Image> {
        self.icons.entry(icon).or_insert_with(|| icon.draw().into()).clone()
    }

    fn placed(&mut self, icon: Icon, centre: [f64; 2], radius: f64, rotation: f64) -> Sprite {
        let extent = Vec2::splat(2.0 * radius as f32 * icon.margin());
        Sprite {
            image: self.icon(icon),
            centre: DVec2::from(centre).as_vec2(),
            extent,
            rotation: rotation as f32,
            opacity: 1.0,
        }
    }

    /// Everything in a level, from back to front.
    pub fn sprites(&mut self, level: &Level, flashes: &[Flash], pitch: f64) -> Result<Vec<Sprite>> {
        let extent = level.extent().as_vec2();
        let mut sprites = vec![Sprite {
            image: self.icon(Icon::Nebula),
            centre: 0.5 * extent,
            extent,
            rotation: 0.0,
            opacity: 1.0,
        }];
        let mut dice = crate::random::Key::new(0, "stars", 0).dice();
        let scale = (level.extent().max_element() / 2400.0).max(0.5);
        for _ in 0..420 {
            let (place, size) = (dice.point(DVec2::splat(4.0), level.extent() - 4.0), dice.fraction());
            let star = self.placed(
                Icon::Glow([200, 215, 255]),
                place.into(),
                scale * (2.5 + 5.0 * size.powi(6)),
                0.0,
            );
            sprites.push(Sprite { opacity: 0.3 + 0.6 * size as f32, ..star });
        }
        let (images, pitch) = self.rocks(level, pitch)?;
        for (body, image) in level.asteroids.iter().zip(images) {
            let (centre, extent) = (
                DVec2::from(body.position).as_vec2(),
                glam::UVec2::from(image.size).as_vec2() * pitch as f32,
            );
            sprites.push(Sprite { image, centre, extent, rotation: body.rotation as f32, opacity: 1.0 });
        }
        // Things with no rotation of their own get one from where they are.
        let tumbled = |[x, y]: [f64; 2]| 0.011 * x + 0.017 * y;
        for resource in &level.resources {
            let Some(host) = level.asteroid(resource.asteroid) else { continue };
            let gem = Icon::Gem(level.style(Group::Resource, &resource.kind).colour);
            sprites.push(self.placed(
                gem,
                host.to_world(resource.offset),
                resource.radius,
                host.rotation + 9.0 * tumbled(resource.offset),
            ));
        }
        for debris in &level.debris {
            let icon = if debris.kind == "dud" { Icon::Dud } else { Icon::Shrapnel };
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
            let (from, at) = (DVec2::from(from).as_vec2(), flash.centre);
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
    fn from_fn(size: [u32; 2], pixel: impl Fn(Vec2) -> [f32; 4] + Sync) -> Self {
        let at = |index: u32| {
            (Vec2::new((index % size[0]) as f32, (index / size[0]) as f32) + 0.5)
                / glam::UVec2::from(size).as_vec2()
        };
        let pixels = (0..size[0] * size[1])
            .into_par_iter()
            .map(|index| pixel(at(index)).map(|channel| channel.round() as u8));
        Self { size, pixels: pixels.collect() }
    }
}
