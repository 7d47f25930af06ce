//! Pictures of a world. Nothing here knows of a window.

mod blocking;
mod bounds;
mod camera;
mod cell_relief;
mod cells;
mod dungeon;
mod fields;
mod frame;
mod framing;
mod land;
mod measurement;
mod objects;
mod picture;
mod relief;
pub(crate) mod resources;
mod scene;
mod screen;
mod sprites;
mod terrain;
#[cfg(test)]
mod tests;
mod textures;

use std::ops::RangeInclusive;

use wgpu::{CommandEncoder, TextureFormat, TextureView};

pub use camera::Camera;
pub use picture::Picture;
pub use textures::Textures;

use bounds::Bounds;
pub(crate) use cell_relief::CellRelief;
use cells::CellPass;
use dungeon::DungeonPass;
pub(crate) use fields::{FALSE_COLOURS, Overlay};
use fields::{FieldPass, Texel};
use frame::Frame;
pub(crate) use framing::Framing;
use objects::ObjectPass;
use relief::ReliefPass;
use resources::{DEPTH_FORMAT, PipelineSpec, Resources, mip_level, mipmapped, size_of_view, texture_of};
pub(crate) use scene::Guides;
use scene::{Scene, SceneBuilder};
use screen::{EdgePass, SkyPass};
use sprites::SpritePass;
use terrain::TerrainPass;

use crate::base::{Error, Result};
use crate::compute::{Gpu, Shader, Uniform, shader};
use crate::world::World;

const DETAIL: Shader = shader!("render/detail");
const DETAIL_SIDE: u32 = 512;

/// How a world is looked at.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct View {
    /// The point of view. The flat view uses its zoom, and its offset east and south.
    pub camera: Camera,
    /// Shows the layer that changed last, from straight above.
    pub flat: bool,
    /// Shows only edges, dark on white.
    pub edges: bool,
    /// Draws a dungeon's partition over it.
    pub partition: bool,
    /// The floor of a dungeon that is shown, from 1.
    pub floor: u32,
    /// How many times as tall the ground is drawn.
    pub exaggeration: f32,
    /// Where the sun is, in degrees: clockwise from north, and above the horizon.
    pub sun: [f32; 2],
    /// Moves the flat view of an unbounded plane by so many cells, east and south.
    pub centre: [f64; 2],
    /// Dims live cells as they stay alive, from one flat picture to the next.
    pub fade: bool,
}

impl View {
    /// From the west-north-west, as on a map, and low enough to model the slopes.
    pub(crate) const USUAL_SUN: [f32; 2] = [293.0, 30.0];
    pub(crate) const SUN_HEIGHTS: RangeInclusive<f32> = 1.0..=89.0;
    pub(crate) const EXAGGERATIONS: RangeInclusive<f32> = 0.01..=100.0;

    /// The one that frames a world's latest layer.
    pub fn of(world: &World) -> Self {
        Self { camera: Camera::home_for(world.latest_layer()), ..Self::default() }
    }
}

impl Default for View {
    fn default() -> Self {
        Self {
            camera: Camera::default(),
            flat: false,
            edges: false,
            partition: false,
            floor: 1,
            exaggeration: 1.0,
            sun: Self::USUAL_SUN,
            centre: [0.0; 2],
            fade: false,
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Quality {
    samples: u32,
    /// The ground's quads are from one to two times this many pixels wide.
    quad_pixels: f32,
    /// Along a patch's side. With fewer, the ground can grow coarse sooner without cracks.
    patch_quads: u32,
    /// Whether it has the effects that a software driver cannot afford in a window.
    is_fine: bool,
}

impl Quality {
    pub const BEST: Self = Self { samples: 4, quad_pixels: 2.0, patch_quads: terrain::QUADS, is_fine: true };
    pub const FAST: Self =
        Self { samples: 1, quad_pixels: 6.0, patch_quads: terrain::QUADS / 2, is_fine: false };

    /// What the adapter can draw at a good rate.
    pub fn real_time(gpu: &Gpu) -> Self {
        if gpu.is_software() { Self::FAST } else { Self::BEST }
    }
}

/// Draws worlds. It keeps its textures and compiled shaders, so reuse one for many pictures.
pub struct Renderer {
    resources: Resources,
    format: TextureFormat,
    pub(crate) quality: Quality,
    pub(crate) scenes: SceneBuilder,
    /// Noise that tiles, for the ground, the water and the clouds.
    detail: TextureView,
    /// A user's grass, slope and rock.
    textures: Vec<TextureView>,
    attachments: Option<Attachments>,
    relief: ReliefPass,
    colour: FieldPass,
    shores: FieldPass,
    shares: FieldPass,
    objects: ObjectPass,
    overlay: FieldPass,
    cells: CellPass,
    dungeon: DungeonPass,
    terrain: TerrainPass,
    sprites: SpritePass,
    /// Of the latest frame, for finding what is under the pointer.
    pub(crate) clip_from_world: glam::Mat4,
}

/// What the scene is drawn on, at the target's size.
struct Attachments {
    depth: TextureView,
    multisampled: Option<TextureView>,
    edges: EdgePass,
    /// Whether its textures are read on one mipmap level.
    is_coarse: bool,
}

/// What each pass reads.
struct Draw<'a> {
    resources: &'a Resources,
    scene: &'a Scene,
    bounds: &'a Bounds,
    frame: &'a Frame,
    quality: Quality,
    /// The sky's pipeline, whose format, samples and switches they all share.
    target: PipelineSpec,
}

impl Renderer {
    /// `format` must not be sRGB: the shaders encode their own colours.
    pub(crate) fn for_target(gpu: &Gpu, format: TextureFormat, quality: Quality) -> Result<Self> {
        if !gpu.adapter.get_downlevel_capabilities().flags.contains(wgpu::DownlevelFlags::VERTEX_STORAGE) {
            let problem = "cannot read buffers in a vertex shader: update its driver";
            return Err(Error::system(format!("{} {problem}", gpu.name())));
        }
        let resources = Resources::new(gpu, Frame::default().bytes().len())?;
        let mut encoder = gpu.encoder("detail");
        let spec = PipelineSpec::filling(DETAIL, "detail", TextureFormat::Rgba8Unorm);
        let detail = mipmapped(gpu, "detail", [DETAIL_SIDE; 2], spec.format);
        resources.fill(&mut encoder, &spec, &[], &mip_level(&detail, 0));
        resources.fill_mipmaps(&mut encoder, &detail);
        gpu.submit(encoder)?;
        Ok(Self {
            format,
            quality,
            scenes: SceneBuilder::new(resources.level_ground.clone())?,
            detail,
            attachments: None,
            relief: ReliefPass::new(&resources),
            textures: Vec::new(),
            colour: FieldPass::default(),
            shores: FieldPass::default(),
            shares: FieldPass::default(),
            objects: ObjectPass::default(),
            overlay: FieldPass::default(),
            cells: CellPass::default(),
            dungeon: DungeonPass::default(),
            terrain: TerrainPass::new(&resources),
            sprites: SpritePass::default(),
            clip_from_world: glam::Mat4::IDENTITY,
            resources,
        })
    }

    /// Records a frame with its top left at `corner`, for the caller to add to and submit.
    pub(crate) fn draw(
        &mut self,
        scene: &Scene,
        output: &TextureView,
        corner: [u32; 2],
    ) -> Result<CommandEncoder> {
        let Self { ref resources, format, quality: quality @ Quality { samples, .. }, .. } = *self;
        let gpu = &resources.gpu;
        let bounds = &Bounds::new(scene);
        let frame = &Frame::new(scene, bounds, self.quality);
        gpu.queue.write_buffer(&resources.frame, 0, &frame.bytes());
        self.clip_from_world = frame.clip_from_world;

        let sky = PipelineSpec::filling(SkyPass::SHADER, "sky", format)
            .switch("FLAT", scene.view.flat)
            .switch("FINE", quality.is_fine && !scene.view.flat)
            .switch("SEA", bounds.sea.is_some())
            .switch("UNDERGROUND", scene.dungeon.is_some());
        let target = PipelineSpec { samples: Some(samples), ..sky };
        let draw = &Draw { resources, scene, bounds, frame, quality, target };
        let mut encoder = gpu.encoder("frame");
        self.cells.prepare(&mut encoder, draw);
        self.dungeon.prepare(&mut encoder, draw);
        self.sprites.prepare(&mut encoder, draw);
        self.relief.prepare(&mut encoder, draw)?;
        self.objects.prepare(&mut encoder, draw)?;
        let range = scene.overlay_range.map(|_| frame.overlay_range.into());
        for (pass, field, texel) in [
            (&mut self.colour, scene.land.colour.as_ref(), Texel::Colour),
            (&mut self.shares, scene.land.shares.as_ref(), Texel::Shares),
            (&mut self.shores, scene.land.shores.as_ref(), Texel::Depth(frame.height_scale)),
            (&mut self.overlay, scene.overlay.as_ref().map(Overlay::field), Texel::Value(range)),
        ] {
            pass.prepare(&mut encoder, resources, field, texel)?;
        }
        let size = size_of_view(output);
        self.attachments
            .take_if(|old| size_of_view(&old.depth) != size || old.depth.texture().sample_count() != samples);
        let texture = |label, format, samples| texture_of(gpu, label, size, format, 1, samples);
        let attachments = &*self.attachments.get_or_insert_with(|| Attachments {
            is_coarse: !quality.is_fine,
            depth: texture("depth", DEPTH_FORMAT, samples),
            multisampled: (samples > 1).then(|| texture("multisampled", format, samples)),
            edges: EdgePass { input: texture("before edges", format, 1) },
        });

        let [tiles, tileset] = self.dungeon.textures().unwrap_or([&resources.blank; 2]);
        let made = [
            &self.colour.texture,
            &self.shores.texture,
            &self.overlay.texture,
            &self.objects.cover,
            &self.shares.texture,
        ];
        let made = made.map(|texture| texture.as_ref().unwrap_or(&resources.blank));
        let textures = [&self.relief.pyramid, &self.relief.light, tiles, &self.detail, tileset].into_iter();
        let textures = Vec::from_iter(textures.chain(made).chain(&self.textures));
        let colour = if scene.view.edges { &attachments.edges.input } else { output };
        let mut pass = resources.pass(&mut encoder, "scene", colour, Some(attachments), &textures);
        let [left, top] = corner.map(|pixels| pixels as f32);
        let [width, height] = scene.pixels.map(|pixels| pixels as f32);
        pass.set_viewport(left, top, width, height, 0.0, 1.0);
        self.dungeon.draw(&mut pass, draw);
        self.objects.draw(&mut pass, draw);
        self.terrain.draw(&mut pass, draw)?;
        if !self.cells.draw(&mut pass, draw) {
            SkyPass.draw(&mut pass, draw);
        }
        self.sprites.draw(&mut pass, draw);
        drop(pass);
        if scene.view.edges {
            attachments.edges.draw(&mut encoder, draw, output);
        }
        Ok(encoder)
    }
}
