//! Pictures of a world. Nothing here knows of a window.

mod camera;
pub(crate) mod dungeon;
pub(crate) mod frame;
pub(crate) mod painter;
mod patches;
mod picture;
pub(crate) mod relief;
mod source;
pub(crate) mod sprites;
mod stage;
pub(crate) mod terrain;
#[cfg(test)]
mod tests;
mod textures;

use encase::ShaderType;
use glam::Vec3Swizzles;
use wgpu::{TextureFormat, TextureView};

pub use camera::Camera;
pub use picture::Picture;
pub use textures::Textures;

use crate::art::{Sprite, Studio};
use crate::gpu::{Shader, shader, uniform_bytes};
use crate::world::{HeightSource, Playback};
use crate::{Backend, Error, Gpu, Layer, Result, World};
use dungeon::Slabs;
use frame::Frame;
use painter::{
    Brush, DEPTH_FORMAT, FILTERS, Painter, Target, mip_level, mipmapped, size_of_view, texture_of,
};
use patches::Selection;
use relief::Relief;
use source::{Source, Survey};
use sprites::Gallery;
use stage::Stage;
use terrain::{Style, Terrain};

pub(crate) const SKY: Shader = shader!("render/sky", "common/frame");
pub(crate) const MATERIALS: Shader = shader!("render/materials", "common/frame", "common/hash");
const MATERIAL_SIDE: u32 = 512;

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
    /// How many times as tall the ground is drawn.
    pub exaggeration: f32,
}

impl Default for View {
    fn default() -> Self {
        Self { camera: Camera::default(), flat: false, edges: false, partition: false, exaggeration: 1.0 }
    }
}

/// What one frame is drawn on.
#[derive(Clone, Copy)]
pub(crate) struct Shot<'a> {
    pub target: &'a TextureView,
    /// The left, top, width and height of the part that shows the scene.
    pub area: [u32; 4],
    /// Shown in place of the finished level or dungeon.
    pub playback: Option<&'a Playback>,
}

impl<'a> Shot<'a> {
    pub fn whole(target: &'a TextureView) -> Self {
        let [width, height] = size_of_view(target);
        Self { target, area: [0, 0, width, height], playback: None }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Quality {
    samples: u32,
    /// The ground's quads are from one to two times this many pixels wide.
    quad_pixels: f32,
}

impl Quality {
    pub const BEST: Self = Self { samples: 4, quad_pixels: 2.0 };
    #[cfg(feature = "cli")]
    pub const FAST: Self = Self { samples: 1, quad_pixels: 4.5 };

    /// What the adapter can draw at a good rate.
    #[cfg(feature = "cli")]
    pub fn real_time(gpu: &Gpu) -> Self {
        if gpu.is_software() { Self::FAST } else { Self::BEST }
    }
}

/// Draws worlds. It keeps its textures and compiled shaders, so reuse one for many pictures.
pub struct Renderer {
    painter: Painter,
    format: TextureFormat,
    pub(crate) quality: Quality,
    materials: [TextureView; 4],
    terrain: Terrain,
    relief: Relief,
    source: Option<Source>,
    slabs: Option<Slabs>,
    attachments: Option<Attachments>,
    studio: Studio,
    gallery: Gallery,
    pub(crate) survey: Survey,
    /// Of the latest frame, for finding what is under the pointer.
    pub(crate) clip_from_world: glam::Mat4,
}

/// What the scene is drawn on, at the target's size.
#[derive(Clone)]
struct Attachments {
    depth: TextureView,
    multisampled: Option<TextureView>,
    before_edges: TextureView,
}

impl Renderer {
    /// `format` must not be sRGB: the shaders encode their own colours.
    pub(crate) fn for_target(gpu: &Gpu, format: TextureFormat, quality: Quality) -> Result<Self> {
        if !gpu.adapter.get_downlevel_capabilities().flags.contains(wgpu::DownlevelFlags::VERTEX_STORAGE) {
            return Err(Error::System(format!(
                "{} cannot read buffers in a vertex shader: update its driver",
                gpu.name()
            )));
        }
        let painter = Painter::new(gpu, Frame::min_size().get())?;
        let mut encoder = gpu.encoder();
        let materials = [0, 1, 2, 3].map(|index| {
            let brush = Brush::filling(MATERIALS, "material", TextureFormat::Rgba8UnormSrgb);
            let texture = mipmapped(gpu, [MATERIAL_SIDE; 2], brush.format);
            painter.fill(&mut encoder, &brush, &[], &mip_level(&texture, 0), index);
            painter.fill_mipmaps(&mut encoder, &texture);
            texture
        });
        gpu.submit(encoder)?;
        let (terrain, relief, survey) = (Terrain::new(&painter), Relief::new(&painter), Survey::default());
        Ok(Self {
            painter,
            format,
            quality,
            materials,
            terrain,
            relief,
            survey,
            source: None,
            slabs: None,
            attachments: None,
            studio: Studio::new(&Backend::Gpu(gpu.clone())),
            gallery: Gallery::default(),
            clip_from_world: glam::Mat4::IDENTITY,
        })
    }

    /// Records a frame, for the caller to add to and submit. It never waits for the GPU.
    pub(crate) fn draw(
        &mut self,
        world: &mut World,
        view: &View,
        shot: Shot,
    ) -> Result<wgpu::CommandEncoder> {
        let gpu = &self.painter.gpu.clone();
        if world.grids.gpu().is_some_and(|other| other.device != gpu.device) {
            return Err(Error::Input("the world and the renderer are on different GPUs".into()));
        }
        self.survey.update(world, false)?;
        let (subject, Shot { target, area, .. }) = (frame::subject(world, view), shot);
        let view = &View { flat: view.flat || subject == Layer::Level, ..*view };
        let stage = Stage::new(world, view.exaggeration, self.survey.measures.range);
        let frame = Frame::new(world, &stage, view, [area[2], area[3]], self.quality);
        gpu.queue.write_buffer(&self.painter.frame, 0, &uniform_bytes(&frame));
        self.clip_from_world = frame.clip_from_world;
        let mut encoder = gpu.encoder();
        self.prepare_dungeon(world, view, shot.playback);
        self.prepare_ground(&mut encoder, world, subject, &frame, view)?;
        let sprites = self.prepare_level(
            &mut encoder,
            world.level().filter(|_| subject == Layer::Level),
            &frame,
            shot.playback,
        )?;
        let Attachments { depth, multisampled, before_edges } = &self.attachments(size_of_view(target));

        let scene =
            Brush { scene_samples: Some(self.quality.samples), ..Brush::filling(SKY, "sky", self.format) }
                .switch("FLAT", view.flat);
        let tiles = self.slabs.as_ref().map_or(&self.painter.blank, |slabs| &slabs.tiles);
        let textures =
            [&[&self.relief.pyramid, &self.relief.light, tiles][..], &self.materials.each_ref()].concat();
        let colour = if view.edges { before_edges } else { target };
        let mut pass = self.painter.pass(
            &mut encoder,
            Target { colour, multisampled: multisampled.as_ref(), depth: Some(depth) },
            &textures,
        );
        let [left, top, width, height] = area.map(|pixels| pixels as f32);
        pass.set_viewport(left, top, width, height, 0.0, 1.0);
        if let Some(slabs) = self.slabs.as_ref().filter(|_| !view.flat || subject == Layer::Dungeon) {
            slabs.draw(&self.painter, &mut pass, &scene);
        }
        if let Some(source) = &self.source {
            let bounded = view.flat
                || world.contents.heights != HeightSource::Stored
                || self.survey.heights_are_current(world);
            let selection = Selection {
                size: world.size(),
                clip_from_world: frame.clip_from_world,
                heights: bounded.then_some([stage.base(), stage.high]),
                eye: frame.eye.xz(),
                lift: frame.lod_lift,
                range: frame.lod_range,
            };
            let detail_levels = frame.detail_levels(view.flat);
            let style = Style {
                climate: world.climate,
                scene: scene.clone(),
                flat: view.flat,
                water: stage.sea.is_some(),
                detail_levels,
            };
            self.terrain.draw(&self.painter, &mut pass, source, &selection, &style)?;
        }
        pass.set_pipeline(&self.painter.pipeline(&scene));
        pass.draw(0..3, 0..1);
        if !sprites.is_empty() {
            self.gallery.draw(&self.painter, &mut pass, &scene, &sprites);
        }
        drop(pass);

        if view.edges {
            self.painter.fill(
                &mut encoder,
                &Brush::filling(FILTERS, "edges", self.format),
                &[before_edges],
                target,
                0,
            );
        }
        Ok(encoder)
    }

    fn prepare_dungeon(&mut self, world: &World, view: &View, playback: Option<&Playback>) {
        let replayed = playback.and_then(|playback| Some((playback.dungeon()?, (playback.revision, true))));
        let shown = replayed
            .or(world.dungeon().map(|map| (map, (world.revisions[Layer::Dungeon as usize], view.partition))));
        let current =
            self.slabs.take().filter(|slabs| shown.is_some_and(|(_, wanted)| slabs.made_from == wanted));
        self.slabs =
            current.or_else(|| shown.map(|(map, made_from)| Slabs::new(&self.painter, map, made_from)));
    }

    fn prepare_level(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        level: Option<&crate::Level>,
        frame: &Frame,
        playback: Option<&Playback>,
    ) -> Result<Vec<Sprite>> {
        let Some(level) = level else { return Ok(Vec::new()) };
        let (level, flashes) = playback
            .and_then(|playback| Some((playback.level()?, &playback.flashes[..])))
            .unwrap_or((level, &[]));
        let sprites = self.studio.sprites(level, flashes, if frame.footprint < 0.8 { 0.5 } else { 1.0 })?;
        self.gallery.prepare(&self.painter, encoder, &sprites);
        Ok(sprites)
    }

    fn prepare_ground(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        world: &mut World,
        subject: Layer,
        frame: &Frame,
        view: &View,
    ) -> Result<()> {
        let earlier = self.source.take();
        if matches!(subject, Layer::Height | Layer::Cells) {
            let source =
                self.source.insert(Source::of(world, subject == Layer::Cells, &self.painter, earlier)?);
            let reads_bits_alone = view.flat && source.cells && frame.detail_levels(true) > 0;
            if !reads_bits_alone {
                self.relief.update(
                    &self.painter,
                    encoder,
                    source,
                    [frame.height_scale, frame.datum, frame.sea],
                )?;
            }
        }
        Ok(())
    }

    fn attachments(&mut self, size: [u32; 2]) -> Attachments {
        let (gpu, samples) = (&self.painter.gpu, self.quality.samples);
        let kept = self.attachments.take().filter(|kept| {
            size_of_view(&kept.depth) == size && kept.depth.texture().sample_count() == samples
        });
        let attachments = kept.unwrap_or_else(|| Attachments {
            depth: texture_of(gpu, size, DEPTH_FORMAT, 1, samples),
            multisampled: (samples > 1).then(|| texture_of(gpu, size, self.format, 1, samples)),
            before_edges: texture_of(gpu, size, self.format, 1, 1),
        });
        self.attachments.insert(attachments).clone()
    }
}
