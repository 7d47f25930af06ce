//! Draws the flat view of cells that have states, hexagons, ages or no border. `cell_scene.rs` explains the method.

use glam::IVec2;
use wgpu::{CommandEncoder, RenderPass, TextureFormat, TextureView};

use super::DrawContext;
use super::cell_scene::{CellScene, Survey};
use super::resources::{PipelineSpec, Resources, new_texture, texture_size};
use crate::automata::Rule;
use crate::compute::{Shader, Uniform, shader};

const SHADER: Shader = shader!("render/cells");
/// The format of the survey, of the palette and of the table of tiles.
const FORMAT: TextureFormat = TextureFormat::Rgba8Unorm;
/// The most generations by which one frame ages a cell. A cell that is alive in two frames may have died between them.
const MAX_AGEING: u64 = 4;
/// Hexagons that are fewer pixels across than this are drawn as sheared squares.
const MIN_HEXAGON_PIXELS: f64 = 3.0;

/// All that decides what a survey's texture holds.
#[derive(PartialEq)]
struct Sources {
    survey: Survey,
    /// The version of the cells.
    version: u64,
    rule: Rule,
    /// Whether cells dim with age. The texture's alpha then holds their ages.
    fades: bool,
}

/// A survey that has been drawn.
struct Surveyed {
    texture: TextureView,
    /// The texture of the survey before, for the next one to be drawn on.
    spare: Option<TextureView>,
    made_from: Sources,
    generation: u64,
}

#[derive(Default)]
pub struct CellPass {
    latest: Option<Surveyed>,
}

/// A new texture that holds these texels.
fn texture_holding(resources: &Resources, label: &str, size: [u32; 2], texels: &[u8]) -> TextureView {
    let texture = new_texture(&resources.gpu, label, size, FORMAT, 1, 1);
    resources.write(&texture, texels);
    texture
}

/// Draws the survey of `cells` on `target`. The cells' ages carry on from `before`, if it has them at the same scale.
fn draw_survey(
    encoder: &mut CommandEncoder,
    DrawContext { resources, scene, .. }: &DrawContext,
    cells: &CellScene,
    before: Option<&Surveyed>,
    target: &TextureView,
) {
    let opaque = |[red, green, blue]: [u8; 3]| [red, green, blue, 255];
    let palette = Vec::from_iter(cells.rule.palette().into_iter().flat_map(opaque));
    let palette = texture_holding(resources, "palette", [256, 1], &palette);
    let table = match &cells.table {
        Some(table) => {
            texture_holding(resources, "tiles", cells.view.limit.into(), bytemuck::cast_slice(table))
        }
        None => resources.blank.clone(),
    };

    let mut view = cells.view.clone();
    let mut ages = &resources.blank;
    if let Some(before) = before
        && before.made_from.fades
        && before.made_from.survey.level == cells.survey.level
    {
        ages = &before.texture;
        view.shift = (cells.survey.texels.low - before.made_from.survey.texels.low).as_ivec2();
        view.ageing = cells.generation.saturating_sub(before.generation).min(MAX_AGEING) as u32;
    } else {
        // This puts every texel outside the earlier survey, so that each cell starts young.
        view.shift = IVec2::MAX / 2;
    }

    let mut pass = resources.pass(encoder, "survey", target, None, &[ages, &table, &palette]);
    let spec = PipelineSpec::filling(SHADER, "survey", FORMAT)
        .switch("TILED", cells.table.is_some())
        .switch("COUNTED", cells.is_counted())
        .switch("FADE", scene.view.fade);
    resources.set_pipeline(&mut pass, &spec);
    resources.bind_buffer(&mut pass, &view.bytes(), cells.words.buffer.as_entire_buffer_binding());
    pass.draw(0..3, 0..1);
}

impl CellPass {
    /// Draws the survey again, if the cells or the view have changed.
    pub fn prepare(&mut self, encoder: &mut CommandEncoder, context: &DrawContext) {
        let DrawContext { resources, scene, .. } = context;
        let Some(cells) = &scene.cells else {
            self.latest = None;
            return;
        };
        let sources = Sources {
            survey: cells.survey,
            version: cells.version,
            rule: cells.rule.clone(),
            fades: scene.view.fade,
        };
        if self.latest.as_ref().is_some_and(|latest| latest.made_from == sources) {
            return;
        }
        let mut before = self.latest.take();
        let size = cells.survey.texels.extent().as_uvec2().into();
        let texture = match before.as_mut().and_then(|before| before.spare.take()) {
            Some(spare) if texture_size(&spare) == size => spare,
            _ => new_texture(&resources.gpu, "survey", size, FORMAT, 1, 1),
        };
        draw_survey(encoder, context, cells, before.as_ref(), &texture);
        let spare = before.map(|before| before.texture);
        self.latest = Some(Surveyed { texture, spare, made_from: sources, generation: cells.generation });
    }

    /// Draws the cells over the whole picture, if the scene has such cells, and says whether it did.
    pub fn draw(
        &self,
        pass: &mut RenderPass,
        DrawContext { resources, scene, target, .. }: &DrawContext,
    ) -> bool {
        let (Some(cells), Some(surveyed)) = (&scene.cells, &self.latest) else { return false };
        let hexagons = cells.framing.is_hexagonal && cells.framing.scale >= MIN_HEXAGON_PIXELS;
        let spec = PipelineSpec { shader: SHADER, fragment: "show_cells", ..target.clone() };
        resources.set_pipeline(pass, &spec.switch("HEXAGONS", hexagons));
        pass.set_bind_group(0, &resources.frame_bindings(&[&surveyed.texture], false), &[]);
        resources.bind_buffer(pass, &cells.view.bytes(), cells.words.buffer.as_entire_buffer_binding());
        pass.draw(0..3, 0..1);
        true
    }
}
