//! A dungeon in its own tileset: a floor, boxes for walls and doors, and upright cards for what stands on it.

use std::collections::VecDeque;
use std::sync::Arc;

use wgpu::{BufferUsages, TextureFormat, TextureView};

use super::Draw;
use super::resources::{Resources, texture_of};
use crate::art::tiles::{self, FACES, Face};
use crate::compute::{Shader, shader};
use crate::dungeon::{Dungeon, Rect, Tile};

const SHADER: Shader = shader!("render/dungeon");
/// A flame's light, and what it loses at each step.
const FLAME: u8 = 255;
const DIMMING: u8 = 36;

/// As `dungeon.wgsl` numbers them.
#[derive(Clone, Copy)]
enum Kind {
    Floor,
    Wall,
    Door,
    Card,
    Sconce,
    Line,
}

/// As `dungeon.wgsl` reads it. Lengths are in eighths of a tile.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Slab {
    corner: [u16; 2],
    extent: [u16; 2],
    /// From the floor.
    heights: [i16; 2],
    kind: u16,
    /// The id of the tile on its sides.
    tile: u16,
}

impl Slab {
    /// `part` is the corner and the extent, from that of the tile.
    fn new(kind: Kind, face: Face, at: [u32; 2], [left, top, w, h]: [i32; 4], heights: [i16; 2]) -> Self {
        let corner = [(8 * at[0]).saturating_add_signed(left), (8 * at[1]).saturating_add_signed(top)];
        Self {
            corner: corner.map(|n| n as u16),
            extent: [w as u16, h as u16],
            heights,
            kind: kind as u16,
            tile: face.id() as u16,
        }
    }
}

#[derive(Default)]
pub struct DungeonPass {
    tileset: Option<TextureView>,
    slabs: Option<Slabs>,
}

struct Slabs {
    map: Arc<Dungeon>,
    /// Whether it is for the flat view, and has the partition.
    switches: [bool; 2],
    tiles: TextureView,
    instances: wgpu::Buffer,
}

impl DungeonPass {
    pub fn prepare(&mut self, encoder: &mut wgpu::CommandEncoder, Draw { resources, scene, .. }: &Draw) {
        let switches = [scene.view.flat, scene.view.partition];
        self.slabs = scene.dungeon.as_ref().map(|map| {
            let sheet = || tiles::sheet(tiles::SIDE as u32, &Vec::from_iter(0..FACES.len() as u32));
            self.tileset.get_or_insert_with(|| super::sprites::upload(resources, encoder, &sheet()));
            let kept = self.slabs.take_if(|slabs| Arc::ptr_eq(&slabs.map, map) && slabs.switches == switches);
            kept.unwrap_or_else(|| Slabs::new(resources, map, switches))
        });
    }

    pub fn textures(&self) -> Option<[&TextureView; 2]> {
        Some([&self.slabs.as_ref()?.tiles, self.tileset.as_ref()?])
    }

    pub fn draw(&self, pass: &mut wgpu::RenderPass, Draw { resources, target, .. }: &Draw) {
        if let Some(slabs) = &self.slabs {
            pass.set_pipeline(&resources.pipeline(&target.instanced(SHADER, "slab", "shade_slab")));
            pass.set_vertex_buffer(0, slabs.instances.slice(..));
            pass.draw(0..36, 0..(slabs.instances.size() as usize / size_of::<Slab>()) as u32);
        }
    }
}

/// Light that spreads over the floor from these tiles, and onto the walls that stop it.
fn torchlight(map: &Dungeon, flames: impl Iterator<Item = [u32; 2]>) -> Vec<u8> {
    let mut light = vec![0; map.tiles.len()];
    let mut queue = VecDeque::from_iter(flames.map(|at| (map.index(at), FLAME)));
    while let Some((index, level)) = queue.pop_front() {
        if light[index] < level {
            light[index] = level;
            if matches!(map.tiles[index], Tile::Room | Tile::Hall) {
                queue.extend(map.beside(index).map(|next| (next, level.saturating_sub(DIMMING))));
            }
        }
    }
    light
}

impl Slabs {
    fn new(resources: &Resources, map: &Arc<Dungeon>, switches @ [flat, partition]: [bool; 2]) -> Self {
        let standing = Face::standing(map);
        let sconces = Vec::from_iter(map.area().places().filter(|at| Face::sconce(map, *at).is_some()));
        let is_bright = |face: Face| matches!(face.class(), Some("start" | "exit" | "brazier" | "altar"));
        let flames = standing.iter().filter(|(_, face)| is_bright(**face)).map(|(at, _)| *at);
        let light = torchlight(map, sconces.iter().map(|[x, y]| [*x, y + 1]).chain(flames));
        let lies_flat = |face: &Face| flat || matches!(face.class(), Some("start" | "exit" | "trap"));
        let texel = |at: [u32; 2]| {
            let ground = match Face::scenery(map, at).unwrap_or_else(|| Face::of(map, at)) {
                face if flat => face,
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
            texture_of(&resources.gpu, "dungeon", [map.width, map.height], TextureFormat::Rgba8Unorm, 1, 1);
        resources.write(&tiles, &Vec::from_iter(map.area().places().flat_map(texel)));

        let [width, height] = [map.width, map.height].map(|tiles| 8 * tiles as i32);
        let mut slabs = vec![Slab::new(Kind::Floor, Face::Solid, [0, 0], [0, 0, width, height], [0, 0])];
        if !flat {
            slabs.extend(walls(map));
            slabs.extend(map.doors.iter().map(|at| {
                let part = if map.leads_across(*at) { [3, 0, 2, 8] } else { [0, 3, 8, 2] };
                Slab::new(Kind::Door, Face::Door(false), *at, part, [0, 7])
            }));
            slabs.extend(
                sconces.iter().map(|at| Slab::new(Kind::Sconce, Face::SCONCE, *at, [4, 9, 8, 0], [1, 9])),
            );
            let mut cards = Vec::from_iter(standing.iter().filter(|(_, face)| !lies_flat(face)));
            cards.sort_by_key(|(at, _)| **at);
            slabs.extend(cards.into_iter().map(|(at, face)| {
                let bottom = if matches!(face, Face::Lock(_)) { 6 } else { 0 };
                Slab::new(Kind::Card, *face, *at, [4, 4, 11, 0], [bottom, bottom + 11])
            }));
        }
        if partition {
            let north = Rect { h: 0, ..map.area() };
            let west = Rect { w: 0, ..map.area() };
            let border = [north, Rect { y: map.height, ..north }, west, Rect { x: map.width, ..west }];
            slabs.extend(map.cuts.iter().chain(&border).map(|cut| {
                Slab::new(
                    Kind::Line,
                    Face::Solid,
                    [cut.x, cut.y],
                    [-1, -1, 8 * cut.w as i32 + 2, 8 * cut.h as i32 + 2],
                    [7, 8],
                )
            }));
        }
        let instances = resources.gpu.buffer_of("slabs", bytemuck::cast_slice(&slabs), BufferUsages::VERTEX);
        Self { map: map.clone(), switches, tiles, instances }
    }
}

/// Joins each row's runs of wall with the same runs in the rows below.
fn walls(map: &Dungeon) -> Vec<Slab> {
    let mut slabs: Vec<Slab> = Vec::new();
    let mut latest_at_column = vec![usize::MAX; map.width as usize];
    for y in 0..map.height {
        // Its sides are those of a wall that runs from west to east.
        let sides = |x| match Face::scenery(map, [x, y])? {
            Face::Edge { cave, .. } => Some(Face::Edge { cave, rock: 0b0100_0100 }),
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
