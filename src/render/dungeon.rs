//! Draws a dungeon with the built-in tileset: a floor, boxes for walls and doors, and upright cards for what stands
//! on it.
//!
//! Each of those is a *slab*, which is one instance of a box. A texture with a texel for each tile tells the shader
//! what the floor looks like there, and how brightly it is lit.

use std::collections::VecDeque;
use std::sync::Arc;

use wgpu::{BufferUsages, TextureFormat, TextureView};

use super::DrawContext;
use super::resources::{Resources, new_texture};
use crate::art::tiles::{self, FACES, Face};
use crate::compute::{Shader, shader, wgsl_constant};
use crate::dungeon::{Dungeon, Rect, Tile};

const SHADER: Shader = shader!("render/dungeon");
/// The light on a flame's own tile.
const FLAME: u8 = 255;
/// The light that is lost with each step from a flame, so that it reaches seven tiles.
const DIMMING: u8 = 36;
/// A slab is the six faces of a box, with two triangles in each.
const SLAB_VERTICES: u32 = 36;
/// The neighbours of a wall that runs from west to east, as [`tiles::rock_around`] gives them.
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

impl Model {
    fn new(resources: &Resources, map: &Arc<Dungeon>, is_flat: bool, has_partition: bool) -> Self {
        let standing = Face::standing(map);
        let sconces = Vec::from_iter(map.area().positions().filter(|at| Face::sconce(map, *at).is_some()));
        let is_bright = |face: Face| matches!(face.class(), Some("start" | "exit" | "brazier" | "altar"));
        let flames = standing.iter().filter(|(_, face)| is_bright(**face)).map(|(at, _)| *at);
        let light = torchlight(map, sconces.iter().map(|[x, y]| [*x, y + 1]).chain(flames));
        let lies_flat = |face: &Face| is_flat || matches!(face.class(), Some("start" | "exit" | "trap"));
        let texel = |at: [u32; 2]| {
            // With perspective, doors are slabs and the shader makes the shadows, so the floor has neither.
            let ground = match Face::scenery(map, at).unwrap_or_else(|| Face::of(map, at)) {
                face if is_flat => face,
                Face::Door(_) => Face::Hall,
                Face::Ground { ground, variant, .. } => Face::Ground { ground, variant, shadow: 0 },
                face => face,
            };
            let over = standing.get(&at).copied().or_else(|| Face::sconce(map, at)).filter(lies_flat);
            let index = map.index(at);
            [
                ground.id() as u8,
                over.map_or(0, Face::id) as u8,
                light[index],
                255 * u8::from(map.tiles[index] == Tile::Solid),
            ]
        };
        let tiles =
            new_texture(&resources.gpu, "dungeon", [map.width, map.height], TextureFormat::Rgba8Unorm, 1, 1);
        resources.write(&tiles, &Vec::from_iter(map.area().positions().flat_map(texel)));

        let [width, height] = [map.width, map.height].map(|tiles| 8 * tiles as i32);
        let mut slabs = vec![Slab::new(Kind::Floor, Face::Solid, [0, 0], [0, 0, width, height], [0, 0])];
        if !is_flat {
            slabs.extend(walls(map));
            for at in &map.doors {
                let part = if map.leads_across(*at) { [3, 0, 2, 8] } else { [0, 3, 8, 2] };
                slabs.push(Slab::new(Kind::Door, Face::Door(false), *at, part, [0, 7]));
            }
            for at in sconces {
                slabs.push(Slab::new(Kind::Sconce, Face::SCONCE, at, [4, 9, 8, 0], [1, 9]));
            }
            let mut cards = Vec::from_iter(standing.iter().filter(|(_, face)| !lies_flat(face)));
            cards.sort_by_key(|(at, _)| **at);
            for (at, face) in cards {
                // A lock floats over its door.
                let bottom = if matches!(face, Face::Lock(_)) { 6 } else { 0 };
                slabs.push(Slab::new(Kind::Card, *face, *at, [4, 4, 11, 0], [bottom, bottom + 11]));
            }
        }
        if has_partition {
            slabs.extend(partition_lines(map));
        }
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
fn walls(map: &Dungeon) -> Vec<Slab> {
    let mut slabs: Vec<Slab> = Vec::new();
    let mut latest_at_column = vec![usize::MAX; map.width as usize];
    for y in 0..map.height {
        // Every side of a slab looks like the face of a wall that runs from west to east.
        let sides = |x| match Face::scenery(map, [x, y])? {
            Face::Edge { cave, .. } => Some(Face::Edge { cave, rock: ROCK_TO_WEST_AND_EAST }),
            _ => None,
        };
        let mut x = 0;
        for run in Vec::from_iter((0..map.width).map(sides)).chunk_by(|a, b| a == b) {
            if let Some(face) = run[0] {
                let slab = Slab::new(Kind::Wall, face, [x, y], [0, 0, 8 * run.len() as i32, 8], [0, 5]);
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
