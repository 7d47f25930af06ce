//! A dungeon as slabs: each room, and each run of hall or wall.

use wgpu::{BufferUsages, TextureFormat, TextureView};

use super::painter::{Brush, Painter, texture_of};
use crate::gpu::{Shader, shader};
use crate::{Dungeon, Tile};

pub const SHADER: Shader = shader!("render/dungeon", "common/frame");

/// As in `dungeon.wgsl`.
#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Room,
    Hall,
    Wall,
}

pub struct Slabs {
    pub revision: u64,
    /// Where there is anything, and where there is wall, for shadows.
    pub tiles: TextureView,
    instances: wgpu::Buffer,
}

impl Slabs {
    pub fn new(painter: &Painter, dungeon: &Dungeon, revision: u64) -> Self {
        let (gpu, width) = (&painter.gpu, dungeon.width);
        let kind = |x: u32, y: u32| match dungeon.tile(x.into(), y.into()) {
            Tile::Room => Some(Kind::Room),
            Tile::Hall => Some(Kind::Hall),
            Tile::Solid => dungeon.is_wall(x.into(), y.into()).then_some(Kind::Wall),
        };
        let kinds: Vec<_> = (0..dungeon.height).flat_map(|y| (0..width).map(move |x| kind(x, y))).collect();

        let texel =
            |kind: &Option<Kind>| [kind.is_some(), *kind == Some(Kind::Wall)].map(|set| 255 * u8::from(set));
        let texels: Vec<u8> = kinds.iter().flat_map(texel).collect();
        let tiles = texture_of(gpu, [width, dungeon.height], TextureFormat::Rg8Unorm, 1, 1);
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(2 * width), ..Default::default() };
        gpu.queue.write_texture(tiles.texture().as_image_copy(), &texels, layout, tiles.texture().size());
        let instances = gpu.buffer_of(bytemuck::cast_slice(&rectangles(&kinds, width)), BufferUsages::VERTEX);
        Self { revision, tiles, instances }
    }

    pub fn draw(&self, painter: &Painter, pass: &mut wgpu::RenderPass, scene: &Brush) {
        pass.set_pipeline(&painter.pipeline(&Brush {
            shader: SHADER,
            vertex: "slab",
            fragment: "shade_slab",
            ..scene.clone()
        }));
        pass.set_vertex_buffer(0, self.instances.slice(..));
        pass.draw(0..36, 0..(self.instances.size() / 16) as u32);
    }
}

/// Joins each row's runs of one kind with the same runs in the rows below.
fn rectangles(kinds: &[Option<Kind>], width: u32) -> Vec<[u32; 4]> {
    let mut slabs: Vec<[u32; 4]> = Vec::new();
    let mut latest_at_column = vec![usize::MAX; width as usize];
    for (y, row) in (0..).zip(kinds.chunks_exact(width as usize)) {
        let mut x = 0;
        for run in row.chunk_by(|a, b| a == b) {
            let (length, latest) = (run.len() as u32, &mut latest_at_column[x as usize]);
            match (run[0], slabs.get_mut(*latest)) {
                (None, _) => {}
                (Some(kind), Some([corner, extent, above, _]))
                    if (*extent & 0xffff, *above, (*corner >> 16) + (*extent >> 16))
                        == (length, kind as u32, y) =>
                {
                    *extent += 1 << 16;
                }
                (Some(kind), _) => {
                    *latest = slabs.len();
                    slabs.push([x | y << 16, length | 1 << 16, kind as u32, 0]);
                }
            }
            x += length;
        }
    }
    slabs
}
