//! Pictures of a world, drawn on a GPU. Nothing here knows of a window.
//!
//! A frame is made in two steps. First a scene builder gathers all that will be shown into a *scene*, and waits for
//! whatever must be computed or uploaded. Then [`Renderer`] hands the scene to its *passes*, one for each kind of
//! thing: the ground, objects, a dungeon, cells, sprites and the sky. A pass first *prepares* the textures and
//! buffers that it needs, and keeps them until their sources change. Then all the passes *draw* on one target.
//!
//! *World space* has x east, y up and z south, and its unit is one cell of the grid. The *flat view* looks straight
//! down, with no perspective. The *fine effects* are those that a software driver cannot afford in a window, such
//! as reflections and clouds.

mod blocking;
mod bounds;
mod camera;
mod cell_relief;
mod cell_scene;
mod cells;
mod contours;
mod dungeon;
mod fields;
mod frame;
mod framing;
mod gpu_field;
mod land;
mod lod;
mod measurement;
mod objects;
mod overlay;
mod picture;
mod relief;
pub(crate) mod resources;
mod scene;
mod scene_builder;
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
use fields::{FieldPass, Texel};
use frame::Frame;
pub(crate) use framing::CellFraming;
use lod::PATCH_QUADS;
use objects::ObjectPass;
pub(crate) use overlay::{FALSE_COLOURS, Overlay};
use relief::ReliefPass;
use resources::{Attachments, PipelineSpec, Resources, mip_level, mipmapped, texture_size};
use scene::Scene;
pub(crate) use scene_builder::Guides;
use scene_builder::SceneBuilder;
use screen::EdgePass;
use sprites::SpritePass;
use terrain::TerrainPass;

use crate::base::{Cause, Error, Result};
use crate::compute::{Gpu, Shader, Uniform, shader};
use crate::world::World;

/// The shader that draws the texture of tiling noise.
const DETAIL: Shader = shader!("render/detail");
/// The side of that noise's texture, in texels.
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
    /// Draws lines of equal height on the ground.
    pub contours: bool,
    /// The height between contours. With `None`, it is a round number that suits the land's relief.
    pub contour_interval: Option<f32>,
    /// Draws the ground in grey, shaded by its slope alone, with no shadows and no objects.
    pub hillshade: bool,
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
    /// The default sun. It shines from the west-north-west, as on a map, and is low enough to show the slopes.
    pub(crate) const DEFAULT_SUN: [f32; 2] = [293.0, 30.0];
    /// The degrees above the horizon at which a user may put the sun.
    pub(crate) const SUN_HEIGHTS: RangeInclusive<f32> = 1.0..=89.0;
    /// The values of `exaggeration` that a user may give.
    pub(crate) const EXAGGERATIONS: RangeInclusive<f32> = 0.01..=100.0;
    /// The values of `contour_interval` that a user may give.
    pub(crate) const CONTOUR_INTERVALS: RangeInclusive<f32> = 0.0001..=10_000.0;

    /// The view that frames a world's latest layer.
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
            contours: false,
            contour_interval: None,
            hillshade: false,
            floor: 1,
            exaggeration: 1.0,
            sun: Self::DEFAULT_SUN,
            centre: [0.0; 2],
            fade: false,
        }
    }
}

/// How much work goes into a frame.
#[derive(Clone, Copy)]
pub(crate) struct Quality {
    /// The samples in each pixel, for anti-aliasing.
    samples: u32,
    /// The ground's quads are from one to two times this many pixels wide.
    quad_pixels: f32,
    /// The quads along a side of a patch of ground. With fewer, the ground can grow coarse sooner without cracks.
    patch_quads: u32,
    /// Whether to draw the effects that a software driver cannot afford in a window.
    is_fine: bool,
}

impl Quality {
    pub const BEST: Self = Self { samples: 4, quad_pixels: 2.0, patch_quads: PATCH_QUADS, is_fine: true };
    pub const FAST: Self =
        Self { samples: 1, quad_pixels: 6.0, patch_quads: PATCH_QUADS / 2, is_fine: false };

    /// The best quality that this adapter can draw at a good frame rate.
    pub fn real_time(gpu: &Gpu) -> Self {
        if gpu.is_software() { Self::FAST } else { Self::BEST }
    }
}

/// Draws worlds. It keeps its textures and compiled shaders, so reuse one for many pictures.
pub struct Renderer {
    resources: Resources,
    /// The format of the textures that it draws on.
    format: TextureFormat,
    pub(crate) quality: Quality,
    pub(crate) scenes: SceneBuilder,
    /// Noise that tiles, for the ground, the water and the clouds.
    detail: TextureView,
    /// A user's pictures of grass, slope and rock. It is empty if there are none.
    textures: Vec<TextureView>,
    /// The depth buffer and its companions, at the size of the latest target.
    attachments: Option<Attachments>,
    edges: EdgePass,
    relief: ReliefPass,
    /// The ground's colour map.
    colour: FieldPass,
    /// The depth of lakes and rivers.
    shores: FieldPass,
    /// How much of each of the user's textures shows.
    texture_weights: FieldPass,
    objects: ObjectPass,
    overlay: FieldPass,
    cells: CellPass,
    dungeon: DungeonPass,
    terrain: TerrainPass,
    sprites: SpritePass,
    /// The projection of the latest frame, for finding what is under the pointer.
    pub(crate) clip_from_world: glam::Mat4,
}

/// All that a pass reads while it prepares and draws one frame.
struct DrawContext<'a> {
    resources: &'a Resources,
    scene: &'a Scene,
    bounds: &'a Bounds,
    frame: &'a Frame,
    quality: Quality,
    /// The sky's pipeline. The other passes start from it, since they share its format, its samples and its
    /// switches.
    target: PipelineSpec,
}

impl Renderer {
    /// A renderer that draws on textures of this format. It must not be an sRGB format, because the shaders encode
    /// their own colours.
    pub(crate) fn for_target(gpu: &Gpu, format: TextureFormat, quality: Quality) -> Result<Self> {
        if !gpu.adapter.get_downlevel_capabilities().flags.contains(wgpu::DownlevelFlags::VERTEX_STORAGE) {
            let problem = "cannot read buffers in a vertex shader: update its driver";
            return Err(Error::system(format!("{} {problem}", gpu.name())).because(Cause::Gpu));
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
            edges: EdgePass::default(),
            relief: ReliefPass::new(&resources),
            textures: Vec::new(),
            colour: FieldPass::default(),
            shores: FieldPass::default(),
            texture_weights: FieldPass::default(),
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

    /// Records the commands that draw a scene on `output`, with its top left at the pixel `corner`. The caller can
    /// add more commands, and then submits them.
    pub(crate) fn draw(
        &mut self,
        scene: &Scene,
        output: &TextureView,
        corner: [u32; 2],
    ) -> Result<CommandEncoder> {
        let Self { ref resources, format, quality, .. } = *self;
        let gpu = &resources.gpu;
        let bounds = &scene.bounds();
        let frame = &Frame::new(scene, bounds, quality);
        gpu.queue.write_buffer(&resources.frame, 0, &frame.bytes());
        self.clip_from_world = frame.clip_from_world;

        let sky = PipelineSpec::filling(screen::SKY_SHADER, "sky", format)
            .switch("FLAT", scene.view.flat)
            .switch("FINE", quality.is_fine && !scene.view.flat)
            .switch("SEA", bounds.sea.is_some())
            .switch("UNDERGROUND", scene.dungeon.is_some());
        let target = PipelineSpec { samples: Some(quality.samples), ..sky };
        let context = &DrawContext { resources, scene, bounds, frame, quality, target };

        let mut encoder = gpu.encoder("frame");
        self.cells.prepare(&mut encoder, context);
        self.dungeon.prepare(&mut encoder, context);
        self.sprites.prepare(&mut encoder, context);
        self.relief.prepare(&mut encoder, context)?;
        self.objects.prepare(&mut encoder, context)?;
        let overlay_range = scene.overlay_range.map(|_| frame.overlay_range.into());
        for (pass, field, texel) in [
            (&mut self.colour, scene.land.colour.as_ref(), Texel::Colour),
            (&mut self.texture_weights, scene.land.texture_weights.as_ref(), Texel::Weights),
            (&mut self.shores, scene.land.shores.as_ref(), Texel::Depth(frame.height_scale)),
            (&mut self.overlay, scene.overlay.as_ref().map(Overlay::field), Texel::Value(overlay_range)),
        ] {
            pass.prepare(&mut encoder, resources, field, texel)?;
        }

        let size = texture_size(output);
        if !self.attachments.as_ref().is_some_and(|old| old.suit(size, quality.samples)) {
            // The old textures are freed before the new ones are made.
            self.attachments = None;
            self.attachments = Some(Attachments::new(gpu, size, format, quality.samples, !quality.is_fine));
        }
        let unfiltered = self.edges.prepare(context, size);
        let canvas = unfiltered.as_ref().unwrap_or(output);
        let textures = self.bound_textures();
        let mut pass = resources.pass(&mut encoder, "scene", canvas, self.attachments.as_ref(), &textures);
        let [left, top] = corner.map(|pixels| pixels as f32);
        let [width, height] = scene.pixels.map(|pixels| pixels as f32);
        pass.set_viewport(left, top, width, height, 0.0, 1.0);
        self.dungeon.draw(&mut pass, context);
        self.objects.draw(&mut pass, context);
        self.terrain.draw(&mut pass, context)?;
        let fills_picture = self.cells.draw(&mut pass, context);
        if !fills_picture {
            screen::draw_sky(&mut pass, context);
        }
        self.sprites.draw(&mut pass, context);
        drop(pass);
        self.edges.draw(&mut encoder, context, output);
        Ok(encoder)
    }

    /// Makes the passes prepare everything again. This is needed if the commands from [`Renderer::draw`] were not
    /// submitted, since the passes take their textures to be filled.
    #[cfg(any(feature = "viewer", feature = "web"))]
    pub(crate) fn forget_prepared(&mut self) {
        self.relief = ReliefPass::new(&self.resources);
        self.colour = FieldPass::default();
        self.shores = FieldPass::default();
        self.texture_weights = FieldPass::default();
        self.objects = ObjectPass::default();
        self.overlay = FieldPass::default();
        self.cells = CellPass::default();
        self.dungeon = DungeonPass::default();
        self.sprites = SpritePass::default();
    }

    /// The textures that the scene's shaders read, in the order of their bindings in `common/frame.wgsl`.
    fn bound_textures(&self) -> Vec<&TextureView> {
        let blank = &self.resources.blank;
        let mut textures = vec![
            &self.relief.pyramid,
            &self.relief.light,
            self.dungeon.tiles().unwrap_or(blank),
            &self.detail,
            self.dungeon.tileset().unwrap_or(blank),
            self.colour.texture.as_ref().unwrap_or(blank),
            self.shores.texture.as_ref().unwrap_or(blank),
            self.overlay.texture.as_ref().unwrap_or(blank),
            self.objects.cover.as_ref().unwrap_or(blank),
            self.texture_weights.texture.as_ref().unwrap_or(blank),
        ];
        textures.extend(&self.textures);
        textures
    }
}
