//! Trees, rocks and bridges: their models, in squares of the ground that are each drawn as finely as they are near, and
//! a map of their shadows.

use std::ops::Range;
use std::sync::Arc;

use glam::{UVec2, Vec3, Vec3Swizzles};
use wgpu::{BlendComponent, BufferUsages, TextureFormat, TextureView};

use super::Draw;
use super::resources::{PipelineSpec, mip_level, mipmapped};
use super::terrain::may_show;
use crate::art::bridges::Bridge;
use crate::art::models::{self, Detail, Vertex};
use crate::base::{Result, Size};
use crate::compute::gpu::Plane;
use crate::compute::{Gpu, Shader, shader};
use crate::terrain::objects::{Model, Object, Stand};

const SHADER: Shader = shader!("render/objects");
/// Squares along each side of the ground.
const SQUARES: u32 = 32;
/// The side of the map of shadows, without the fine effects and with them.
const COVER_SIDES: [u32; 2] = [1024, 4096];
/// An object at least this many pixels tall is drawn with its whole model.
const NEAR_PIXELS: f32 = 16.0;
/// Without the fine effects only the nearest are drawn, up to this many vertices, and the rest only tint the ground.
const FEW_VERTICES: u32 = 60_000;
/// With them, whole models are drawn up to this many.
const MANY_VERTICES: u32 = 12_000_000;

/// East, up and south in cells, then the height's upper three bytes with the yaw in the last.
type Instance = [u32; 4];

struct Batch {
    /// Whole, and from afar.
    models: [Plane; 2],
    instances: wgpu::Buffer,
    /// Each that has any: its instances, and a corner of the box around them each way.
    squares: Vec<(Range<u32>, [Vec3; 2])>,
    /// In cells.
    height: f32,
    is_plant: bool,
}

#[derive(Default)]
pub struct ObjectPass {
    batches: Vec<Batch>,
    /// All the bridges, as one model.
    bridges: Option<Plane>,
    pub cover: Option<TextureView>,
    stands: Arc<[Stand]>,
    /// The scale of heights, the sun and the side of the cover that those were last drawn with.
    numbers: (f32, Vec3, u32),
}

/// A plane with a row for each vertex.
fn upload_model(gpu: &Gpu, vertices: &[Vertex]) -> Result<Plane> {
    let size = Size { width: size_of::<Vertex>() as u32 / 4, height: vertices.len() as u32 };
    let plane = Plane::new(gpu, "model", size, size.width)?;
    gpu.queue.write_buffer(&plane.buffer, 0, bytemuck::cast_slice(vertices));
    Ok(plane)
}

/// All the bridges as one model in cells. `None` if there is no bridge.
fn upload_bridges(Draw { resources, scene, bounds, .. }: &Draw) -> Result<Option<Plane>> {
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
    fn new(Draw { resources, scene, bounds, .. }: &Draw, Stand { species, objects }: &Stand) -> Result<Self> {
        let gpu = &resources.gpu;
        let cell = scene.cell_size as f32;
        let height = species.size as f32 / cell;
        let place = |object: &Object| object.at().xzy() * Vec3::new(1.0 / cell, bounds.vertical, 1.0 / cell);
        let square = |object: &Object| {
            (place(object).xz() / bounds.size * SQUARES as f32).as_uvec2().dot(UVec2::new(1, SQUARES))
        };
        let mut objects = objects.clone();
        objects.sort_by_cached_key(square);
        let instance = |object: &Object| -> Instance {
            let [x, y, z] = place(object).to_array().map(f32::to_bits);
            [
                x,
                y,
                z,
                (height * object.scale).to_bits() & !255
                    | (object.yaw / std::f32::consts::TAU * 256.0) as u32 & 255,
            ]
        };
        let mut first = 0;
        let squares = objects.chunk_by(|a, b| square(a) == square(b)).map(|objects| {
            first += objects.len() as u32;
            let corner =
                |pick: fn(Vec3, Vec3) -> Vec3| objects.iter().map(place).reduce(pick).unwrap_or_default();
            (
                first - objects.len() as u32..first,
                [corner(Vec3::min) - height, corner(Vec3::max) + 2.0 * height],
            )
        });
        let model = |detail| upload_model(gpu, &models::mesh(species, detail));
        let instances = Vec::from_iter(objects.iter().map(instance));
        Ok(Self {
            models: [model(Detail::Full)?, model(Detail::Far)?],
            instances: gpu.buffer_of("objects", bytemuck::cast_slice(&instances), BufferUsages::VERTEX),
            squares: squares.collect(),
            height,
            is_plant: species.model != Model::Rock,
        })
    }
}

impl ObjectPass {
    pub fn prepare(&mut self, encoder: &mut wgpu::CommandEncoder, draw: &Draw) -> Result<()> {
        let Draw { resources, scene, frame, quality, .. } = draw;
        let stands = &scene.land.stands;
        let side = COVER_SIDES[usize::from(quality.is_fine)].min(4 * scene.pixels[0].next_power_of_two());
        let numbers = (frame.height_scale, frame.sun, side);
        if Arc::ptr_eq(&self.stands, stands) && self.numbers == numbers {
            return Ok(());
        }
        let filled = stands.iter().filter(|stand| !stand.objects.is_empty());
        let batches = filled.map(|stand| Batch::new(draw, stand)).collect::<Result<_>>()?;
        *self =
            Self { batches, bridges: upload_bridges(draw)?, cover: None, stands: stands.clone(), numbers };
        if self.batches.is_empty() {
            return Ok(());
        }
        let cover =
            self.cover.insert(mipmapped(&resources.gpu, "cover", [side; 2], TextureFormat::Rgba8Unorm));
        let most = BlendComponent {
            operation: wgpu::BlendOperation::Max,
            dst_factor: wgpu::BlendFactor::One,
            ..BlendComponent::REPLACE
        };
        let spec = PipelineSpec::filling(SHADER, "", cover.texture().format()).instanced(
            SHADER,
            "footprint",
            "shade_footprint",
        );
        let spec = PipelineSpec { blend: Some(wgpu::BlendState { color: most, alpha: most }), ..spec };
        let mut pass = resources.pass(encoder, "cover", &mip_level(cover, 0), None, &[]);
        for batch in &self.batches {
            pass.set_pipeline(&resources.pipeline(&spec.clone().switch("PLANT", batch.is_plant)));
            pass.set_vertex_buffer(0, batch.instances.slice(..));
            resources.show_rows(&mut pass, &batch.models[1], &(0..1), 0);
            pass.draw(0..6, 0..(batch.instances.size() / size_of::<Instance>() as u64) as u32);
        }
        drop(pass);
        resources.fill_mipmaps(encoder, cover);
        Ok(())
    }

    pub fn draw(&self, pass: &mut wgpu::RenderPass, draw: &Draw) {
        let Draw { resources, scene, frame, quality, target, .. } = draw;
        if let Some(model) = &self.bridges {
            let spec = PipelineSpec { inputs: 0, ..target.instanced(SHADER, "bridge", "shade_model") };
            pass.set_pipeline(&resources.pipeline(&spec));
            resources.show_rows(pass, model, &(0..model.size.height), 0);
            pass.draw(0..model.size.height, 0..1);
        }
        // From straight above, and under a field that is laid over the ground, objects only tint it.
        if self.batches.is_empty() || scene.view.flat || scene.overlay.is_some() {
            return;
        }
        // Each square in sight, with its objects' height in pixels. The largest are first.
        let mut seen = Vec::new();
        for (index, batch) in self.batches.iter().enumerate() {
            let squares = batch.squares.iter().filter(|(_, [low, high])| may_show(draw, *low, *high));
            seen.extend(squares.map(|(instances, [low, high])| {
                (
                    batch.height / (frame.eye.clamp(*low, *high).distance(frame.eye) * frame.footprint),
                    index,
                    instances.clone(),
                )
            }));
        }
        seen.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut left = if quality.is_fine { MANY_VERTICES } else { FEW_VERTICES };
        let mut draws = Vec::new();
        for (pixels, index, instances) in
            seen.into_iter().filter(|(pixels, ..)| quality.is_fine || *pixels > 0.25 * NEAR_PIXELS)
        {
            let [whole, far] = self.batches[index]
                .models
                .each_ref()
                .map(|model| model.size.height.saturating_mul(instances.len() as u32));
            let is_far = pixels < NEAR_PIXELS || whole > left;
            if quality.is_fine || far <= left {
                left = left.saturating_sub(if is_far { far } else { whole });
                draws.push(((index, is_far), instances));
            }
        }
        draws.sort_by_key(|(model, _)| *model);
        pass.set_pipeline(&resources.pipeline(&target.instanced(SHADER, "model", "shade_model")));
        for alike in draws.chunk_by(|a, b| a.0 == b.0) {
            let (index, is_far) = alike[0].0;
            let batch = &self.batches[index];
            let model = &batch.models[usize::from(is_far)];
            pass.set_vertex_buffer(0, batch.instances.slice(..));
            resources.show_rows(pass, model, &(0..model.size.height), 0);
            alike.iter().for_each(|(_, instances)| pass.draw(0..model.size.height, instances.clone()));
        }
    }
}
