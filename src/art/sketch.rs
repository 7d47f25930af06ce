//! *Sketches*: small pictures of a world from straight above, which need no renderer.
//!
//! A large field is resampled on its backend, so only a small copy is read back. The picture is then drawn on the CPU
//! at up to twice its size, and averaged down.

use glam::{DVec2, I64Vec2, UVec2, Vec2, Vec3};

use super::land::{Land, water};
use super::{Canvas, Image, SpriteCache};
use crate::automata::Area;
use crate::base::{Fixed, Result, Size, refuse};
use crate::compute::Resample;
use crate::compute::measure::{Extremes, extremes_of};
use crate::dungeon::Tile;
use crate::ops::{HEIGHT, Layer};
use crate::world::World;

/// How many times as wide as its picture a field is drawn, at most.
const OVERSAMPLING: u32 = 2;
/// A pixel is the mean of this many samples across and down.
const SAMPLES: u32 = 3;
/// The direction to the light, as east, south and up. It shines from the north-west, as on a map.
const LIGHT: Vec3 = Vec3::new(-0.6, -0.48, 0.64);
/// The brightness of ground that faces away from the light, where level ground has 1.
const AMBIENT: f32 = 0.38;
/// Slopes are drawn this many times as steep, since a small copy has lost the steepest.
const EXAGGERATION: f32 = 1.5;
/// Ground whose mean slope is less than this, as rise over run, is drawn as if it had this.
const MIN_MEAN_SLOPE: f32 = 0.15;
/// The part of the square of an object's height that it covers, seen from above.
const OBJECT_FOOTPRINT: f64 = 0.3;
/// The most cells in a grid that is sketched. All of them are read back, and the live ones are counted one by one.
const MAX_CELLS: usize = 4096 * 4096;
/// The least number of cells across a picture, so that a small pattern has room around it.
const MIN_CELLS_ACROSS: i64 = 16;

const DEAD: [u8; 3] = [18, 44, 72];
const LIVE: [u8; 3] = [190, 226, 140];
const ROCK: [u8; 3] = [30, 28, 34];
const ROOM: [u8; 3] = [206, 190, 160];
const HALL: [u8; 3] = [140, 128, 112];
const DOOR: [u8; 3] = [214, 132, 52];
const START: [u8; 3] = [70, 200, 90];
const EXIT: [u8; 3] = [226, 60, 60];

fn vector(colour: [u8; 3]) -> Vec3 {
    colour.map(f32::from).into()
}

/// The size at which a field of this size is drawn, for a picture of `side` pixels.
fn drawn_size(size: Size, side: u32) -> Size {
    size.scaled(size.sides().max_element().min(OVERSAMPLING * side))
}

/// A picture of a grid with these `sides`, whose longer side has `side` pixels. `colour` is given a point's index, in
/// rows from the top, and gives channels from 0 to 255.
fn sampled(sides: UVec2, side: u32, colour: &(dyn Fn(usize) -> Vec3 + Sync)) -> Image {
    let scale = side as f32 / sides.max_element() as f32;
    let pixels = (sides.as_vec2() * scale).round().max(Vec2::ONE);
    Image::from_fn(pixels.as_uvec2().into(), |centre| {
        let sample = |index: u32| {
            let offset =
                (UVec2::new(index % SAMPLES, index / SAMPLES).as_vec2() + 0.5) / SAMPLES as f32 - 0.5;
            let point = ((centre + offset / pixels) * sides.as_vec2()).as_uvec2().min(sides - 1);
            colour((point.y * sides.x + point.x) as usize)
        };
        let count = SAMPLES * SAMPLES;
        ((0..count).map(sample).sum::<Vec3>() / count as f32).extend(255.0).into()
    })
}

/// A picture of the layer that changed last, whose longer side has at most `side` pixels.
pub async fn of_world(world: &mut World, side: u32) -> Result<Image> {
    of_layer(world, world.latest_layer().unwrap_or(Layer::Height), side).await
}

/// A picture of one of a world's layers, whose longer side has at most `side` pixels.
pub async fn of_layer(world: &mut World, layer: Layer, side: u32) -> Result<Image> {
    match layer {
        Layer::Height => of_land(world, side).await,
        Layer::Cells => of_cells(world, side).await,
        Layer::Dungeon => of_dungeon(world, side),
        Layer::Level => of_level(world, side).await,
    }
}

/// A picture of a named field in false colour. The `colours` run from its lowest value to its highest.
pub async fn of_field(world: &mut World, name: &str, colours: &[[u8; 3]], side: u32) -> Result<Image> {
    let field = world.stored(name).await?.clone();
    let size = drawn_size(field.size, side);
    let small = world.executor.make(&Resample, &[&field], size).await?;
    let grid = small.read().await?;
    let values = grid.signed();
    let [low, high] = extremes_of(values).map(f64::from);
    let last = colours.len() - 1;
    Ok(sampled(size.sides(), side, &|point| {
        let along = last as f64 * (f64::from(values[point]) - low) / (high - low).max(1.0);
        let below = (along as usize).min(last - 1);
        vector(colours[below]).lerp(vector(colours[below + 1]), (along - below as f64) as f32)
    }))
}

/// How brightly each point of the ground is lit, where level ground has 1. Heights and `cell_size` share their unit.
fn hillshade(heights: &[f32], sides: UVec2, cell_size: f32) -> Vec<f32> {
    let height = |at: UVec2| heights[(at.y * sides.x + at.x) as usize];
    let gradient = |index: u32| {
        let at = UVec2::new(index % sides.x, index / sides.x);
        Vec2::from([UVec2::X, UVec2::Y].map(|step| {
            let [from, to] = [at.saturating_sub(step), (at + step).min(sides - 1)];
            (height(to) - height(from)) / ((to - from).element_sum() as f32 * cell_size)
        }))
    };
    let gradients = Vec::from_iter((0..sides.element_product()).map(gradient));
    let mean_slope = gradients.iter().map(|gradient| gradient.length()).sum::<f32>() / gradients.len() as f32;
    let steepening = if mean_slope > 0.0 { EXAGGERATION.max(MIN_MEAN_SLOPE / mean_slope) } else { 1.0 };
    let brightness = |gradient: &Vec2| {
        let normal = (-steepening * *gradient).extend(1.0).normalize();
        AMBIENT + (1.0 - AMBIENT) * normal.dot(LIGHT).max(0.0) / LIGHT.z
    };
    gradients.iter().map(brightness).collect()
}

/// The ground in shaded relief, with its materials, its objects and its water.
async fn of_land(world: &mut World, side: u32) -> Result<Image> {
    let extremes = world.measure(&Extremes, HEIGHT).await?;
    let heights = world.stored(HEIGHT).await?.clone();
    let size = drawn_size(heights.size, side);
    let mut land = Land::of(world, &heights, extremes).shrunk(size).await?;
    let lengths = |raw: &[i32]| Vec::from_iter(raw.iter().map(|value| Fixed(*value).to_f64() as f32));
    let heights = lengths(land.heights.read().await?.signed());
    let lakes = match &land.water {
        Some(water) => lengths(water.read().await?.signed()),
        None => vec![0.0; heights.len()],
    };

    let paint = land.coats().await?.colour(&mut land.executor).await?;
    let of_word = |word: &u32| {
        let [red, green, blue, _] = word.to_le_bytes();
        vector([red, green, blue])
    };
    let mut colours = Vec::from_iter(paint.read().await?.words.iter().map(of_word));
    for stand in world.state.terrain().stands() {
        let cover = (OBJECT_FOOTPRINT * (stand.species.size / land.cell_size).powi(2)).min(1.0) as f32;
        for object in &stand.objects {
            let place = object.at().truncate().as_dvec2() / land.cell_size;
            let point = place.round().clamp(DVec2::ZERO, size.spans()).as_uvec2();
            let colour = &mut colours[(point.y * size.width + point.x) as usize];
            *colour = colour.lerp(vector(stand.species.colour), cover);
        }
    }

    let light = hillshade(&heights, size.sides(), land.cell_size as f32);
    let sea = land.sea().map_or(f32::NEG_INFINITY, |level| Fixed::new(level).to_f64() as f32);
    let flat_sea_depth = land.flat_sea_depth().to_f64() as f32;
    let clarity = land.clarity() as f32;
    Ok(sampled(size.sides(), side, &|point| {
        let ground = colours[point] * light[point];
        let sea_depth = if heights[point] == sea { flat_sea_depth } else { sea - heights[point] };
        let depth = lakes[point].max(sea_depth);
        if depth <= 0.0 {
            return ground;
        }
        let [red, green, blue, opacity] = water::colour(depth, clarity);
        ground.lerp(vector([red, green, blue]), f32::from(opacity) / 255.0)
    }))
}

/// The cells to show: the whole grid, unless the `live` ones have left it or take up only a little of it.
fn framed_cells(grid: Area, live: Area) -> Area {
    if live.is_empty() {
        return grid;
    }
    // There is a margin of an eighth on each side.
    let across = (live.extent().max_element() * 5 / 4).max(MIN_CELLS_ACROSS);
    if grid.contains(live) && 2 * across > grid.extent().min_element() {
        return grid;
    }
    Area::new(live.low - (across - live.extent()) / 2, I64Vec2::splat(across))
}

/// The cells, as bright as they are dense.
async fn of_cells(world: &World, side: u32) -> Result<Image> {
    if world.size().area() > MAX_CELLS {
        refuse!(OverLimit: "there are too many cells for a small picture");
    }
    let cells = world.state.read_tiles().await?;
    let area = framed_cells(world.size().into(), cells.bounds());
    // Cells are counted in square blocks with this many to a side.
    let block = (area.extent().max_element() - 1) / i64::from(OVERSAMPLING * side) + 1;
    let blocks = ((area.extent() - 1) / block + 1).as_uvec2();
    let mut counts = vec![0u32; blocks.element_product() as usize];
    for (cell, _) in cells.cells() {
        let at = ((cell - area.low) / block).as_uvec2();
        counts[(at.y * blocks.x + at.x) as usize] += 1;
    }
    // The root keeps a few cells in a large block from being lost.
    let brightness = |count: u32| (count as f32).sqrt() / block as f32;
    Ok(sampled(blocks, side, &|point| vector(DEAD).lerp(vector(LIVE), brightness(counts[point]))))
}

/// The plan of the dungeon's first floor.
fn of_dungeon(world: &World, side: u32) -> Result<Image> {
    let Some(map) = world.dungeon() else { refuse!("there is no dungeon") };
    let [start, exit] = [map.start, map.exit].map(|[x, y]| (y * map.width + x) as usize);
    Ok(sampled(UVec2::new(map.width, map.height), side, &|point| {
        vector(match map.tiles[point] {
            _ if point == start => START,
            _ if point == exit => EXIT,
            Tile::Solid => ROCK,
            Tile::Room => ROOM,
            Tile::Hall => HALL,
            Tile::Door => DOOR,
        })
    }))
}

async fn of_level(world: &World, side: u32) -> Result<Image> {
    let Some(level) = world.level() else { refuse!("there is no level") };
    let mut canvas = Canvas::new(level, [side; 2]);
    let sprites = SpriteCache::new(world.backend())?.sprites(level, &[], canvas.units_per_pixel()).await?;
    let pixels =
        canvas.draw(&sprites).into_iter().map(|[red, green, blue]| [red, green, blue, 255]).collect();
    Ok(Image { size: canvas.size(), pixels })
}
