//! The flat view of cells that have states, hexagons, ages or no border. A survey of those in sight is drawn into a
//! texture, with a texel for each cell or for each block of them, and the picture is drawn from that.

use glam::{DVec2, I64Vec2, IVec2, UVec2, Vec2, Vec4};
use wgpu::{CommandEncoder, RenderPass, TextureFormat, TextureView};

use super::Draw;
use super::framing::Framing;
use super::resources::{PipelineSpec, size_of_view, texture_of};
use crate::automata::{Area, Board, Rule};
use crate::compute::gpu::Plane;
use crate::compute::{Shader, Uniform, shader, uniform};
use crate::ops::State;

const SHADER: Shader = shader!("render/cells");
const FORMAT: TextureFormat = TextureFormat::Rgba8Unorm;
/// A texel is at least this many pixels wide, and the survey less than twice this many texels.
const LEAST_TEXEL: f64 = 1.0;
const MOST_TEXELS: i64 = 4096;
/// A cell that lives in two frames may have died between them, so a frame ages it by at most this.
const MOST_AGEING: u64 = 4;

uniform! {
    #[derive(Clone, Default)]
    struct CellView {
        inside: Vec4,
        origin: Vec2,
        across: Vec2,
        down: Vec2,
        corner: IVec2,
        limit: UVec2,
        shift: IVec2,
        level: u32,
        side: u32,
        planes: u32,
        pitch: u32,
        ageing: u32,
        scale: f32,
    }
}

/// Which texels there are. Each stands for 2 to the `level` cells each way.
#[derive(Clone, Copy, PartialEq)]
struct Survey {
    level: u32,
    texels: Area,
}

pub struct CellScene {
    framing: Framing,
    survey: Survey,
    view: CellView,
    /// A pool of tiles, or else the grid.
    words: Plane,
    /// For each tile in sight its slot, or if a texel is no smaller, each texel's population.
    table: Option<Vec<u32>>,
    version: u64,
    generation: u64,
    rule: Rule,
}

fn blocks(cells: Area, level: u32) -> Area {
    Area { low: cells.low >> i64::from(level), high: ((cells.high - 1) >> i64::from(level)) + 1 }
}

impl CellScene {
    /// `words` is the board's pool or the cells' field, with its version.
    pub fn new(state: &State, words: Plane, version: u64, framing: Framing) -> Self {
        let visible = framing.visible();
        let coarsest =
            (LEAST_TEXEL / framing.scale).max((visible.extent().max_element() / MOST_TEXELS) as f64);
        let level = coarsest.log2().ceil().max(0.0) as u32;
        let survey = Survey { level, texels: blocks(visible, level) };
        let corner = survey.texels.low << i64::from(level);
        let in_texels = |place: DVec2| (place / f64::from(level).exp2()).as_vec2();
        let from_corner = |place: DVec2| in_texels(place - corner.as_dvec2());
        let grid = state.automata().history().latest.topology.area(state.size());
        let [low, high] = [grid.low, grid.high].map(|cell| from_corner(cell.as_dvec2()));
        let mut view = CellView {
            inside: Vec4::new(low.x, low.y, high.x, high.y),
            origin: from_corner(framing.place(DVec2::ZERO)),
            across: in_texels(framing.across(DVec2::X * framing.pixels)),
            down: in_texels(framing.across(DVec2::Y * framing.pixels)),
            corner: corner.as_ivec2(),
            limit: state.size().sides(),
            level,
            planes: 1,
            pitch: words.pitch,
            scale: framing.scale as f32,
            ..CellView::default()
        };
        let table = state.automata().board().map(|board| list_tiles(board, survey, &mut view));
        let rule = state.automata().history().latest.rule.clone();
        Self {
            framing,
            survey,
            view,
            words,
            table,
            version,
            generation: state.automata().history().generation,
            rule,
        }
    }

    fn is_counted(&self) -> bool {
        self.table.is_some() && self.view.level >= self.view.side.ilog2()
    }
}

fn list_tiles(board: &Board, Survey { level, texels }: Survey, view: &mut CellView) -> Vec<u32> {
    let own = board.layout.side.ilog2();
    let entries = blocks(texels, own.saturating_sub(level));
    let mut table = vec![0u32; entries.extent().element_product() as usize];
    for (at, slot, population) in board.tiles() {
        let entry = at.as_i64vec2() >> i64::from(level.saturating_sub(own));
        if entries.contains(Area::new(entry, I64Vec2::ONE)) {
            let I64Vec2 { x, y } = entry - entries.low;
            let entry = &mut table[(y * entries.extent().x + x) as usize];
            *entry = if level < own { slot } else { entry.saturating_add(population) };
        }
    }
    view.corner = ((texels.low << i64::from(level)) - (entries.low << i64::from(own.max(level)))).as_ivec2();
    view.limit = entries.extent().as_uvec2();
    view.side = board.layout.side as u32;
    view.planes = board.layout.planes as u32;
    table
}

struct Surveyed {
    texture: TextureView,
    /// The one before, for the next to be drawn on.
    spare: Option<TextureView>,
    /// What it shows: the survey, the cells' version and rule, and whether they fade.
    of: (Survey, u64, Rule, bool),
    generation: u64,
}

#[derive(Default)]
pub struct CellPass(Option<Surveyed>);

impl CellPass {
    pub fn prepare(&mut self, encoder: &mut CommandEncoder, Draw { resources, scene, .. }: &Draw) {
        let Some(cells) = &scene.cells else { return self.0 = None };
        let of = (cells.survey, cells.version, cells.rule.clone(), scene.view.fade);
        if self.0.as_ref().is_some_and(|surveyed| surveyed.of == of) {
            return;
        }
        let texture = |label, size| texture_of(&resources.gpu, label, size, FORMAT, 1, 1);
        let holding = |label, size, texels: &[u8]| {
            let texture = texture(label, size);
            resources.write(&texture, texels);
            texture
        };
        let palette = Vec::from_iter(
            cells.rule.palette().into_iter().flat_map(|[red, green, blue]| [red, green, blue, 255]),
        );
        let palette = holding("palette", [256, 1], &palette);
        let table = cells
            .table
            .as_ref()
            .map(|table| holding("tiles", cells.view.limit.into(), bytemuck::cast_slice(table)));

        let mut before = self.0.take();
        let size = cells.survey.texels.extent().as_uvec2().into();
        let spare = before.as_mut().and_then(|before| before.spare.take());
        let target =
            spare.filter(|spare| size_of_view(spare) == size).unwrap_or_else(|| texture("survey", size));
        let ages = before.as_ref().filter(|before| before.of.0.level == cells.survey.level && before.of.3);
        let view = CellView {
            shift: ages
                .map_or(IVec2::MAX / 2, |ages| (cells.survey.texels.low - ages.of.0.texels.low).as_ivec2()),
            ageing: ages
                .map_or(0, |ages| cells.generation.saturating_sub(ages.generation).min(MOST_AGEING) as u32),
            ..cells.view.clone()
        };
        let [ages, table] =
            [ages.map(|ages| &ages.texture), table.as_ref()].map(|given| given.unwrap_or(&resources.blank));
        let mut pass = resources.pass(encoder, "survey", &target, None, &[ages, table, &palette]);
        let spec = PipelineSpec::filling(SHADER, "survey", FORMAT)
            .switch("TILED", cells.table.is_some())
            .switch("COUNTED", cells.is_counted())
            .switch("FADE", scene.view.fade);
        pass.set_pipeline(&resources.pipeline(&spec));
        resources.show(&mut pass, &view.bytes(), cells.words.buffer.as_entire_buffer_binding());
        pass.draw(0..3, 0..1);
        drop(pass);
        self.0 = Some(Surveyed {
            texture: target,
            spare: before.map(|before| before.texture),
            of,
            generation: cells.generation,
        });
    }

    /// Says whether it has drawn the whole picture.
    pub fn draw(&self, pass: &mut RenderPass, Draw { resources, scene, target, .. }: &Draw) -> bool {
        let Some((cells, surveyed)) = scene.cells.as_ref().zip(self.0.as_ref()) else { return false };
        let hexagons = cells.framing.is_hexagonal && cells.framing.scale >= 3.0;
        let spec = PipelineSpec { shader: SHADER, fragment: "show_cells", ..target.clone() };
        pass.set_pipeline(&resources.pipeline(&spec.switch("HEXAGONS", hexagons)));
        pass.set_bind_group(0, &resources.bind(&[&surveyed.texture], false), &[]);
        resources.show(pass, &cells.view.bytes(), cells.words.buffer.as_entire_buffer_binding());
        pass.draw(0..3, 0..1);
        true
    }
}
