//! Draws a dungeon with the built-in tileset: a floor, boxes for walls and doors, and upright cards for what stands
//! on it.
//!
//! Each of those is a *slab*, which is one instance of a box. A texture with a texel for each tile tells the shader
//! what the floor looks like there, and how brightly it is lit.

use std::collections::VecDeque;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use wgpu::{BufferUsages, TextureFormat, TextureView};

use super::DrawContext;
use super::resources::{Resources, new_texture};
use crate::art::tiles::{self, Dressing, FACES, Face};
use crate::base::SharedSort;
use crate::compute::{Shader, shader, wgsl_constant};
use crate::dungeon::{Dungeon, Rect, Tile};

const SHADER: Shader = shader!("render/dungeon");
/// The light on a flame's own tile.
const FLAME: u8 = 255;
/// The light that is lost with each step from a flame, so that it reaches seven tiles.
const DIMMING: u8 = 36;
/// A slab is the six faces of a box, with two triangles in each.
const SLAB_VERTICES: u32 = 36;
/// The height of a wall, in eighths of a tile.
const WALL_HEIGHT: i16 = 5;
/// The height of a door, in eighths of a tile.
const DOOR_HEIGHT: i16 = 7;
/// The neighbours of a wall that runs from west to east, as [`Dressing::rock_around`] gives them.
const ROCK_TO_WEST_AND_EAST: u8 = 0b0100_0100;

/// What a slab stands for.
#[derive(Clone, Copy)]
#[repr(u16)]
enum Kind {
    /// The floor of the whole map.
    Floor = wgsl_constant!("render/dungeon", FLOOR) as u16,
    Wall = wgsl_constant!("render/dungeon", WALL) as u16,
    Door = wgsl_constant!("render/dungeon", DOOR) as u16,
    /// A flat picture of a thing, which turns to face the eye.
    Card = wgsl_constant!("render/dungeon", CARD) as u16,
    /// A flat picture of a torch on a wall, which faces south.
    Sconce = wgsl_constant!("render/dungeon", SCONCE) as u16,
    /// A picture that lies flat on a tile, where the tile's texel cannot hold it. Its `heights` are that of the surface
    /// which it lies on, and its place in the pile there, from 1.
    Decal = wgsl_constant!("render/dungeon", DECAL) as u16,
    /// A line of the dungeon's binary space partition.
    Line = wgsl_constant!("render/dungeon", LINE) as u16,
}

/// One box, as `render/dungeon.wgsl` reads it. Lengths are in eighths of a tile.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Slab {
    /// The north-west corner. For a card or a sconce, the middle of its foot.
    corner: [u16; 2],
    /// The lengths eastwards and southwards.
    extent: [u16; 2],
    /// The heights of the bottom and the top above the floor.
    heights: [i16; 2],
    kind: u16,
    /// The id of the tile on its sides.
    tile: u16,
}

impl Slab {
    /// A slab on the tile `at`. The array of four gives its corner, from the tile's own, and then its extent.
    fn new(
        kind: Kind,
        face: Face,
        at: [u32; 2],
        [left, top, width, depth]: [i32; 4],
        heights: [i16; 2],
    ) -> Self {
        let corner = [(8 * at[0]).saturating_add_signed(left), (8 * at[1]).saturating_add_signed(top)];
        Self {
            corner: corner.map(|n| n as u16),
            extent: [width as u16, depth as u16],
            heights,
            kind: kind as u16,
            tile: face.id() as u16,
        }
    }
}

#[derive(Default)]
pub struct DungeonPass {
    /// The picture of every tile, which is made when the first dungeon is drawn.
    tileset: Option<TextureView>,
    model: Option<Model>,
}

/// A dungeon's slabs and tiles on the GPU.
struct Model {
    map: Arc<Dungeon>,
    /// Whether the model is for the flat view, which has only the floor.
    is_flat: bool,
    has_partition: bool,
    /// A texel for each tile. `common/frame.wgsl` describes its channels.
    tiles: TextureView,
    slabs: wgpu::Buffer,
}

impl DungeonPass {
    /// Builds the model again, if the dungeon or the view of it has changed.
    pub fn prepare(&mut self, encoder: &mut wgpu::CommandEncoder, context: &DrawContext) {
        let DrawContext { resources, scene, .. } = context;
        let Some(map) = &scene.dungeon else {
            self.model = None;
            return;
        };
        if self.tileset.is_none() {
            let sheet = tiles::sheet(tiles::TILE_SIDE as u32, &Vec::from_iter(0..FACES.len() as u32));
            self.tileset = Some(resources.upload_image(encoder, &sheet));
        }
        let is_current = self.model.as_ref().is_some_and(|model| {
            Arc::ptr_eq(&model.map, map)
                && model.is_flat == scene.view.flat
                && model.has_partition == scene.view.partition
        });
        if !is_current {
            self.model = Some(Model::new(resources, map, scene.view.flat, scene.view.partition));
        }
    }

    /// The texture with a texel for each tile, if the scene has a dungeon.
    pub fn tiles(&self) -> Option<&TextureView> {
        self.model.as_ref().map(|model| &model.tiles)
    }

    pub fn tileset(&self) -> Option<&TextureView> {
        self.tileset.as_ref()
    }

    pub fn draw(&self, pass: &mut wgpu::RenderPass, DrawContext { resources, target, .. }: &DrawContext) {
        if let Some(model) = &self.model {
            resources.set_pipeline(pass, &target.instanced(SHADER, "slab", "shade_slab"));
            pass.set_vertex_buffer(0, model.slabs.slice(..));
            pass.draw(0..SLAB_VERTICES, 0..(model.slabs.size() as usize / size_of::<Slab>()) as u32);
        }
    }
}

/// The light on each tile. It spreads from the tiles of the flames over the floor, and onto the walls that stop it.
fn torchlight(map: &Dungeon, flames: impl Iterator<Item = [u32; 2]>) -> Vec<u8> {
    let mut light = vec![0; map.tiles.len()];
    let mut queue = VecDeque::from_iter(flames.map(|at| (map.index(at), FLAME)));
    while let Some((index, level)) = queue.pop_front() {
        if light[index] < level {
            light[index] = level;
            if matches!(map.tiles[index], Tile::Room | Tile::Hall) {
                queue.extend(map.neighbours(index).map(|next| (next, level.saturating_sub(DIMMING))));
            }
        }
    }
    light
}

/// The faces on each tile that has any, from the lowest.
type Piles = FxHashMap<[u32; 2], Vec<Face>>;

/// Whether a face lies on the ground or on a wall's top even with perspective, and is no card.
fn lies_flat(face: Face) -> bool {
    matches!(face, Face::Arrow(_) | Face::Crack(_)) || matches!(face.class(), Some("start" | "exit" | "trap"))
}

/// A texel for each tile, row by row. `lying` has the id of a face that lies on a tile's ground.
fn texels(dressing: &Dressing, lying: &FxHashMap<[u32; 2], u8>, light: &[u8], is_flat: bool) -> Vec<u8> {
    let map = dressing.map;
    let texel = |at: [u32; 2]| {
        // With perspective, doors are slabs and the shader makes the shadows, so the floor has neither.
        let ground = match dressing.ground(at) {
            face if is_flat => face,
            Face::Door(_) | Face::Portcullis(_) => Face::Hall,
            Face::Ground { ground, variant, .. } => Face::Ground { ground, variant, shadow: 0 },
            face => face,
        };
        let over = lying.get(&at).copied().unwrap_or(0);
        [ground.id() as u8, over, light[map.index(at)], 255 * u8::from(dressing.looks_like_rock(at, 0, 0))]
    };
    map.area().positions().flat_map(texel).collect()
}

/// Adds a card or a decal to `slabs` for each face of the piles. The lowest face on a tile's ground needs neither if
/// its id fits in a texel, and those ids are returned.
fn add_piles(
    slabs: &mut Vec<Slab>,
    piles: Piles,
    dressing: &Dressing,
    is_flat: bool,
) -> FxHashMap<[u32; 2], u8> {
    let mut lying = FxHashMap::default();
    let mut piles = Vec::from_iter(piles);
    piles.order_by_key(|(at, _)| *at);
    for (at, faces) in piles {
        let surface = if !is_flat && dressing.looks_like_rock(at, 0, 0) { WALL_HEIGHT } else { 0 };
        for (place, face) in (1..i16::MAX).zip(faces) {
            if !is_flat && !lies_flat(face) {
                // A lock floats over its door.
                let is_lock = matches!(face, Face::Lock(_) | Face::SmallLock { .. } | Face::MoreLocks);
                let bottom = if is_lock { 6 } else { 0 };
                slabs.push(Slab::new(Kind::Card, face, at, [4, 4, 11, 0], [bottom, bottom + 11]));
            } else if let (1, 0, Ok(id)) = (place, surface, u8::try_from(face.id())) {
                lying.insert(at, id);
            } else {
                slabs.push(Slab::new(Kind::Decal, face, at, [0, 0, 8, 8], [surface, place]));
            }
        }
    }
    lying
}

/// A slab for each door but the secret ones, which are part of the walls. A one-way door has an arrow on top, since
/// it may hide the one on the floor.
fn doors(dressing: &Dressing) -> Vec<Slab> {
    let mut slabs = Vec::new();
    for &at in &dressing.map.doors {
        let (front, across) = match dressing.ground(at) {
            Face::Door(across) => (Face::Door(false), across),
            Face::Portcullis(across) => (Face::Portcullis(false), across),
            _ => continue,
        };
        let part = if across { [3, 0, 2, 8] } else { [0, 3, 8, 2] };
        slabs.push(Slab::new(Kind::Door, front, at, part, [0, DOOR_HEIGHT]));
        if let Some(heading) = dressing.door_kind(at).heading {
            slabs.push(Slab::new(Kind::Decal, Face::Arrow(heading), at, [0, 0, 8, 8], [DOOR_HEIGHT, 1]));
        }
    }
    slabs
}

impl Model {
    fn new(resources: &Resources, map: &Arc<Dungeon>, is_flat: bool, has_partition: bool) -> Self {
        let dressing = &Dressing::of(map);
        let mut piles = dressing.standing();
        let sconces = Vec::from_iter(map.area().positions().filter(|at| dressing.sconce(*at).is_some()));
        let is_bright = |face: &Face| matches!(face.class(), Some("start" | "exit" | "brazier" | "altar"));
        let flames = piles.iter().filter(|(_, faces)| faces.iter().any(is_bright)).map(|(at, _)| *at);
        let light = torchlight(map, sconces.iter().map(|[x, y]| [*x, y + 1]).chain(flames));

        let [width, height] = [map.width, map.height].map(|tiles| 8 * tiles as i32);
        let mut slabs = vec![Slab::new(Kind::Floor, Face::Solid, [0, 0], [0, 0, width, height], [0, 0])];
        if is_flat {
            for at in sconces {
                piles.entry(at).or_insert_with(|| vec![Face::SCONCE]);
            }
        } else {
            slabs.extend(walls(dressing));
            slabs.extend(doors(dressing));
            for at in sconces {
                slabs.push(Slab::new(Kind::Sconce, Face::SCONCE, at, [4, 9, 8, 0], [1, 9]));
            }
        }
        let lying = add_piles(&mut slabs, piles, dressing, is_flat);
        if has_partition {
            slabs.extend(partition_lines(map));
        }

        let tiles =
            new_texture(&resources.gpu, "dungeon", [map.width, map.height], TextureFormat::Rgba8Unorm, 1, 1);
        resources.write(&tiles, &texels(dressing, &lying, &light, is_flat));
        let slabs = resources.gpu.buffer_of("slabs", bytemuck::cast_slice(&slabs), BufferUsages::VERTEX);
        Self { map: map.clone(), is_flat, has_partition, tiles, slabs }
    }
}

/// A thin slab above the walls for each cut of the partition, and for each side of the map.
fn partition_lines(map: &Dungeon) -> Vec<Slab> {
    let north = Rect { h: 0, ..map.area() };
    let west = Rect { w: 0, ..map.area() };
    let border = [north, Rect { y: map.height, ..north }, west, Rect { x: map.width, ..west }];
    let line = |cut: &Rect| {
        let part = [-1, -1, 8 * cut.w as i32 + 2, 8 * cut.h as i32 + 2];
        Slab::new(Kind::Line, Face::Solid, [cut.x, cut.y], part, [7, 8])
    };
    map.cuts.iter().chain(&border).map(line).collect()
}

/// The slabs of the walls. Each run of wall in a row is one slab, which also takes in the same runs in the rows
/// below.
fn walls(dressing: &Dressing) -> Vec<Slab> {
    let map = dressing.map;
    let mut slabs: Vec<Slab> = Vec::new();
    let mut latest_at_column = vec![usize::MAX; map.width as usize];
    for y in 0..map.height {
        // Every side of a slab looks like the face of a wall that runs from west to east.
        let sides = |x| match dressing.scenery([x, y])? {
            Face::Edge { cave, .. } => Some(Face::Edge { cave, rock: ROCK_TO_WEST_AND_EAST }),
            _ => None,
        };
        let mut x = 0;
        for run in Vec::from_iter((0..map.width).map(sides)).chunk_by(|a, b| a == b) {
            if let Some(face) = run[0] {
                let slab =
                    Slab::new(Kind::Wall, face, [x, y], [0, 0, 8 * run.len() as i32, 8], [0, WALL_HEIGHT]);
                let joins = |above: &&mut Slab| {
                    (above.extent[0], above.tile, above.corner[1] + above.extent[1])
                        == (slab.extent[0], slab.tile, slab.corner[1])
                };
                match slabs.get_mut(latest_at_column[x as usize]).filter(joins) {
                    Some(above) => above.extent[1] += 8,
                    None => {
                        latest_at_column[x as usize] = slabs.len();
                        slabs.push(slab);
                    }
                }
            }
            x += run.len() as u32;
        }
    }
    slabs
}
