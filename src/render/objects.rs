//! Draws trees, rocks and bridges, and the *cover map*, a texture of the shade that objects cast on the ground.
//!
//! The objects of each `scatter` step are sorted into squares of the ground. A square is skipped if it is out of
//! sight, and is drawn with a simpler model if it is far away or if the frame's budget of vertices has run out.

use std::ops::Range;
use std::sync::Arc;

use glam::{UVec2, Vec3, Vec3Swizzles};
use wgpu::{BlendComponent, BufferUsages, TextureFormat, TextureView};

use super::DrawContext;
use super::resources::{PipelineSpec, Resources, mip_level, mipmapped};
use super::terrain::may_show;
use crate::art::bridges::Bridge;
use crate::art::models::{self, Detail, Vertex};
use crate::base::{Result, Size};
use crate::compute::gpu::GpuGrid;
use crate::compute::{Gpu, Shader, shader};
use crate::terrain::objects::{Object, Stand};

const SHADER: Shader = shader!("render/objects");
/// The squares along each side of the ground.
const SQUARES: u32 = 32;
/// The most texels along a side of the cover map, without the fine effects.
const COARSE_COVER_SIDE: u32 = 1024;
/// The most texels along a side of the cover map, with the fine effects.
const FINE_COVER_SIDE: u32 = 4096;
/// An object at least this many pixels tall is drawn with its full model.
const NEAR_PIXELS: f32 = 16.0;
/// Without the fine effects, an object is drawn only if it is more than this many pixels tall.
const MIN_COARSE_PIXELS: f32 = 4.0;
/// The vertices in a frame without the fine effects. Only the nearest objects are drawn, and the rest tint the ground.
const COARSE_VERTEX_BUDGET: u32 = 60_000;
/// The vertices in a frame with the fine effects. Once they are spent, the remaining objects get the far model.
const FINE_VERTEX_BUDGET: u32 = 12_000_000;

/// One object, as the vertex shader takes it.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Instance {
    /// The position of its foot in world space.
    foot: [f32; 3],
    /// The bits of its height in cells as an `f32`. The lowest byte is replaced by its yaw, in 256ths of a turn.
    height_and_yaw: u32,
}

/// The objects of one batch that stand in one square of the ground.
struct Square {
    instances: Range<u32>,
    /// The lowest corner of a box around the objects, in world space.
    low: Vec3,
    /// The highest corner of that box.
    high: Vec3,
}

/// The objects of one `scatter` step, which share a model.
struct Batch {
    full_model: GpuGrid,
    far_model: GpuGrid,
    /// The objects, square by square.
    instances: wgpu::Buffer,
    /// The squares that have any objects.
    squares: Vec<Square>,
    /// The height of an object of the usual size, in cells.
    height: f32,
    is_plant: bool,
}

/// A square that is in the picture.
struct SquareInSight {
    /// The index of its batch.
    batch: usize,
    instances: Range<u32>,
    /// The distance from the eye to its nearest point.
    distance: f32,
    /// Whether it is drawn with the far model.
    is_far: bool,
}

/// The numbers that the instances and the cover map depend on.
#[derive(Default, PartialEq)]
struct Settings {
    height_scale: f32,
    sun: Vec3,
    cover_side: u32,
}

#[derive(Default)]
pub struct ObjectPass {
    batches: Vec<Batch>,
    /// All the bridges, as one model.
    bridges: Option<GpuGrid>,
    /// The cover map, if there are any objects.
    pub cover: Option<TextureView>,
    /// The objects that the batches were made from.
    stands: Arc<[Stand]>,
    settings: Settings,
}

/// Puts a model on the GPU, as a grid with a row for each vertex.
fn upload_model(gpu: &Gpu, vertices: &[Vertex]) -> Result<GpuGrid> {
    let size = Size { width: size_of::<Vertex>() as u32 / 4, height: vertices.len() as u32 };
    let gpu_grid = GpuGrid::new(gpu, "model", size, size.width)?;
    gpu.queue.write_buffer(&gpu_grid.buffer, 0, bytemuck::cast_slice(vertices));
    Ok(gpu_grid)
}

/// Puts all the bridges on the GPU, as one model in world space. `None` if there is no bridge.
fn upload_bridges(DrawContext { resources, scene, bounds, .. }: &DrawContext) -> Result<Option<GpuGrid>> {
    let scale = Vec3::splat(1.0 / scene.cell_size as f32).with_y(bounds.vertical);
    let mut all = Vec::new();
    for Bridge { centre, vertices } in scene.land.bridges.iter() {
        all.extend(vertices.iter().map(|vertex| {
            let position = (*centre + Vec3::from(vertex.position)) * scale;
            Vertex { position: position.into(), ..*vertex }
        }));
    }
    if all.is_empty() {
        return Ok(None);
    }
    upload_model(&resources.gpu, &all).map(Some)
}

impl Batch {
    fn new(
        DrawContext { resources, scene, bounds, .. }: &DrawContext,
        Stand { species, objects }: &Stand,
    ) -> Result<Self> {
        let gpu = &resources.gpu;
        let cell = scene.cell_size as f32;
        let height = species.size as f32 / cell;
        let place = |object: &Object| object.at().xzy() * Vec3::new(1.0 / cell, bounds.vertical, 1.0 / cell);
        let square = |object: &Object| {
            (place(object).xz() / bounds.size * SQUARES as f32).as_uvec2().dot(UVec2::new(1, SQUARES))
        };
        let mut objects = objects.clone();
        objects.sort_by_cached_key(square);
        let instance = |object: &Object| {
            let yaw = (object.yaw / std::f32::consts::TAU * 256.0) as u32 & 255;
            let height = (height * object.scale).to_bits() & !255;
            Instance { foot: place(object).into(), height_and_yaw: height | yaw }
        };
        let mut squares = Vec::new();
        let mut first = 0;
        for members in objects.chunk_by(|a, b| square(a) == square(b)) {
            let end = first + members.len() as u32;
            let corner =
                |pick: fn(Vec3, Vec3) -> Vec3| members.iter().map(place).reduce(pick).unwrap_or_default();
            let low = corner(Vec3::min) - height;
            let high = corner(Vec3::max) + 2.0 * height;
            squares.push(Square { instances: first..end, low, high });
            first = end;
        }
        let model = |detail| upload_model(gpu, &models::mesh(species, detail));
        let instances = Vec::from_iter(objects.iter().map(instance));
        Ok(Self {
            full_model: model(Detail::Full)?,
            far_model: model(Detail::Far)?,
            instances: gpu.buffer_of("objects", bytemuck::cast_slice(&instances), BufferUsages::VERTEX),
            squares,
            height,
            is_plant: species.model.is_plant(),
        })
    }
}

impl ObjectPass {
    /// Makes the batches and the cover map again, if the objects, the scale of heights or the sun have changed.
    pub fn prepare(&mut self, encoder: &mut wgpu::CommandEncoder, context: &DrawContext) -> Result<()> {
        let DrawContext { resources, scene, frame, quality, .. } = context;
        let stands = &scene.land.stands;
        let max_side = if quality.is_fine { FINE_COVER_SIDE } else { COARSE_COVER_SIDE };
        let cover_side = max_side.min(4 * scene.pixels[0].next_power_of_two());
        let settings = Settings { height_scale: frame.height_scale, sun: frame.sun, cover_side };
        if Arc::ptr_eq(&self.stands, stands) && self.settings == settings {
            return Ok(());
        }
        let filled = stands.iter().filter(|stand| !stand.objects.is_empty());
        let batches = filled.map(|stand| Batch::new(context, stand)).collect::<Result<_>>()?;
        *self = Self {
            batches,
            bridges: upload_bridges(context)?,
            cover: None,
            stands: stands.clone(),
            settings,
        };
        if !self.batches.is_empty() {
            self.cover = Some(self.draw_cover(encoder, resources));
        }
        Ok(())
    }

    /// Draws a new cover map. Where shadows overlap, the darkest is kept.
    fn draw_cover(&self, encoder: &mut wgpu::CommandEncoder, resources: &Resources) -> TextureView {
        let format = TextureFormat::Rgba8Unorm;
        let cover = mipmapped(&resources.gpu, "cover", [self.settings.cover_side; 2], format);
        let keep_greatest = BlendComponent {
            operation: wgpu::BlendOperation::Max,
            dst_factor: wgpu::BlendFactor::One,
            ..BlendComponent::REPLACE
        };
        let spec = PipelineSpec {
            vertex: "footprint",
            instance_inputs: 1,
            blend: Some(wgpu::BlendState { color: keep_greatest, alpha: keep_greatest }),
            ..PipelineSpec::filling(SHADER, "shade_footprint", format)
        };
        let mut pass = resources.pass(encoder, "cover", &mip_level(&cover, 0), None, &[]);
        for batch in &self.batches {
            resources.set_pipeline(&mut pass, &spec.clone().switch("PLANT", batch.is_plant));
            pass.set_vertex_buffer(0, batch.instances.slice(..));
            resources.bind_rows(&mut pass, &batch.far_model, &(0..1), 0);
            pass.draw(0..6, 0..(batch.instances.size() / size_of::<Instance>() as u64) as u32);
        }
        drop(pass);
        resources.fill_mipmaps(encoder, &cover);
        cover
    }

    /// The squares to draw, each with the model that its distance and the budget of vertices allow.
    fn squares_to_draw(&self, context: &DrawContext) -> Vec<SquareInSight> {
        let DrawContext { frame, quality, .. } = context;
        let mut in_sight = Vec::new();
        for (index, batch) in self.batches.iter().enumerate() {
            for square in batch.squares.iter().filter(|square| may_show(context, square.low, square.high)) {
                let distance = frame.eye.clamp(square.low, square.high).distance(frame.eye);
                let pixels = batch.height / (distance * frame.footprint);
                if quality.is_fine || pixels > MIN_COARSE_PIXELS {
                    let instances = square.instances.clone();
                    in_sight.push(SquareInSight {
                        batch: index,
                        instances,
                        distance,
                        is_far: pixels < NEAR_PIXELS,
                    });
                }
            }
        }
        // The nearest objects have the first claim on the budget, so that tall trees do not crowd out the houses before them.
        in_sight.sort_by(|a, b| a.distance.total_cmp(&b.distance));
        let mut budget = if quality.is_fine { FINE_VERTEX_BUDGET } else { COARSE_VERTEX_BUDGET };
        let mut chosen = Vec::new();
        for mut square in in_sight {
            let batch = &self.batches[square.batch];
            let count = square.instances.len() as u32;
            let full_cost = batch.full_model.size.height.saturating_mul(count);
            let far_cost = batch.far_model.size.height.saturating_mul(count);
            square.is_far |= full_cost > budget;
            if quality.is_fine || far_cost <= budget {
                budget = budget.saturating_sub(if square.is_far { far_cost } else { full_cost });
                chosen.push(square);
            }
        }
        chosen
    }

    pub fn draw(&self, pass: &mut wgpu::RenderPass, context: &DrawContext) {
        let DrawContext { resources, scene, target, .. } = context;
        if let Some(model) = &self.bridges {
            let spec =
                PipelineSpec { instance_inputs: 0, ..target.instanced(SHADER, "bridge", "shade_model") };
            resources.set_pipeline(pass, &spec);
            resources.bind_rows(pass, model, &(0..model.size.height), 0);
            pass.draw(0..model.size.height, 0..1);
        }
        // From straight above, and under a field that is laid over the ground, objects only tint it.
        if self.batches.is_empty() || scene.view.flat || scene.overlay.is_some() {
            return;
        }
        let mut squares = self.squares_to_draw(context);
        let model_of = |square: &SquareInSight| (square.batch, square.is_far);
        squares.sort_by_key(model_of);
        resources.set_pipeline(pass, &target.instanced(SHADER, "model", "shade_model"));
        for alike in squares.chunk_by(|a, b| model_of(a) == model_of(b)) {
            let batch = &self.batches[alike[0].batch];
            let model = if alike[0].is_far { &batch.far_model } else { &batch.full_model };
            pass.set_vertex_buffer(0, batch.instances.slice(..));
            resources.bind_rows(pass, model, &(0..model.size.height), 0);
            for square in alike {
                pass.draw(0..model.size.height, square.instances.clone());
            }
        }
    }
}
