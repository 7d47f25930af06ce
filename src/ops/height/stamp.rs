//! The op `stamp`, which puts a heightmap at a place on the grid, scaled and turned.
//!
//! Each point of the grid reads the heightmap by bicubic interpolation. Its position on the heightmap is linear in
//! its own, so it is the sum of a term for its column and a term for its row. The host works those terms out in
//! floating point, and the kernel needs only integers. The shader is `wgsl/ops/stamp.wgsl`.

use std::borrow::Cow;
use std::path::PathBuf;
use std::sync::Arc;

use glam::{DVec2, IVec2, IVec4};

use crate::base::unit_vector;
use crate::compute::cpu::{WHOLE, lerp, ramp};
use crate::import::heightmap::{Encoding, Fill, Heightmap, Numbers, RawLayout, ReadPurpose, ReadSettings};
use crate::ops::mode::Mode;
use crate::ops::prelude::*;
use crate::params::Param;

params! {
    /// Puts a heightmap at a place.
    pub struct Stamp {
        /// any heightmap that import reads with no options; a clear pixel is 0
        file: Option<PathBuf>, as "Heightmap";
        /// the place where the stamp's middle goes
        at: Place = Place(DVec2::splat(0.5)), as "Place";
        /// the length from the stamp's west edge to its east edge; half the longer side if left out
        width: Option<f64>, in 0.0001..=*LENGTHS.end(), as "Width" in Length;
        /// how far the stamp is turned, in degrees clockwise
        rotation: f64 = 0.0, in -360.0..=360.0, as "Rotation" in Degrees;
        /// the height of a picture's top code or, if given, of the highest of a file's true heights; 1 on a named
        /// field
        height: Stated<f64> = 64.0, in 0.0..=32_767.0, as "Height" in Height, else "automatic";
        /// the fraction of the way from the stamp's edge to its middle over which it fades in
        fade: f64 = 0.0, in 0.0..=1.0, as "Edge fade" in Fraction;
        /// how the stamp is combined with the field
        mode: Mode = Mode::Add, as "Blend";
        /// what the numbers of a picture or a RAW file mean, as for import; codes run from 0 to height
        numbers: Numbers = Numbers::Auto, as "Numbers are";
    }
}

/// The default width, as a fraction of the grid's longer side.
const DEFAULT_WIDTH: f64 = 0.5;
/// The limit of a term, in pixels. It is further than any heightmap's corner from its middle, and small enough that two
/// can be added in fixed point.
const MAX_TERM: f64 = 16_000.0;
/// How far rounding may put a point of the heightmap's edge outside it, in 65,536ths of a pixel.
const TOLERANCE: i32 = wgsl_constant!("ops/stamp", TOLERANCE) as i32;

impl Stamp {
    /// Reads the heightmap, or returns it if it has been read already.
    fn load(&self, source: &Source) -> Result<Arc<Heightmap>> {
        let settings = ReadSettings {
            purpose: ReadPurpose::Stamp,
            range: [0.0, self.height.value],
            is_range_given: [self.height.is_stated; 2],
            numbers: self.numbers,
            layout: RawLayout { width: None, height: None, bits: None, byte_order: None },
            channel: None,
            fill: Fill::Smooth,
            encoding: Encoding::Grey,
            unit: None,
        };
        let file = self.file.as_ref().expect("`check` refuses a step with no file");
        source.open(file, |files, path| Heightmap::open(files, &[path.into()], &settings))
    }

    /// The vectors, in cells, from the stamp's middle to its east edge and to its south edge.
    pub fn axes(&self, map: &Heightmap, state: &State) -> [DVec2; 2] {
        let size = match &map.georeference {
            Some(georeference) => georeference.square_size(),
            None => map.heights.size,
        };
        let shape = size.spans();
        let east = unit_vector(self.rotation.to_radians()) * 0.5 * state.cells_in(self.width, DEFAULT_WIDTH);
        [east, east.perp() * shape.y / shape.x]
    }
}

impl Op for Stamp {
    fn effects(&self) -> Effects<'_> {
        Effects::on_heights(Change::Update)
    }

    fn capabilities(&self) -> Capabilities<'_> {
        Capabilities { keeps_file: Some(self), editor_hints: Some(self), ..Capabilities::default() }
    }

    fn use_named_field_defaults(&mut self) {
        self.height.value = self.height.or(1.0);
    }

    fn check(&self) -> Result<()> {
        if self.file.is_none() {
            refuse!(about "file": "stamp needs a file, as in file=volcano.png");
        }
        Ok(())
    }

    fn prepare(&self, step: &Setup, _: &Planned) -> Result<()> {
        self.load(step.source)?;
        Ok(())
    }

    fn example() -> Self {
        Self { file: Some("volcano.png".into()), fade: 0.3, ..Self::default() }
    }

    async fn run(&self, cx: &mut Context<'_>) -> Result<()> {
        let map = self.load(cx.step.source)?;
        let mut heights = Cow::Borrowed(&map.heights);
        let mut warnings = map.warnings.clone();
        if let Some(metres) = map.metres_per_height_unit() {
            // A recipe that gives its own scale may be in any unit.
            if cx.state.is_cell_size_stated() {
                warnings
                    .push("its heights are not metres, and were left so: give height to scale them".into());
            } else {
                heights = Cow::Owned(map.scaled(metres));
                warnings.push("its heights were turned into metres".into());
            }
        }
        for warning in warnings {
            cx.warn_untitled(Warning::new(WarningKind::File, warning).at(&map.name).about_parameter("file"));
        }

        let size = cx.state.size();
        let middle = self.at.0 * size.spans();
        let axes = self.axes(&map, cx.state);
        warn_of_no_effect(cx, middle, axes);

        let kernel = Imprint::new(middle, axes, [size, map.heights.size], self.fade, self.mode);
        let heights = cx.executor.upload("stamp", &heights).await?;
        cx.run(&kernel, &[&heights]).await
    }
}

/// Warns if a stamp with this middle and these [`Stamp::axes`], in cells, can cover no point of the grid.
fn warn_of_no_effect(cx: &mut Context<'_>, middle: DVec2, [east, south]: [DVec2; 2]) {
    let reach = east.abs() + south.abs();
    if (middle - reach).cmpgt(cx.state.size().spans()).any() || (middle + reach).min_element() < 0.0 {
        let message = "it lies off the grid, and changed nothing";
        cx.warn(Warning::new(WarningKind::NoEffect, message).about_parameter("at"));
    } else if east.length() < 0.5 {
        let message = "it is narrower than a cell: a width is a length";
        cx.warn(Warning::new(WarningKind::NoEffect, message).about_parameter("width"));
    }
}

impl KeepsFile for Stamp {
    fn keeps_file_after_change(&self, changed: &Param) -> bool {
        !["file", "height", "numbers", "field"].contains(&changed.name)
    }
}

impl EditorHints for Stamp {
    fn values_in_force(&self, _: &State) -> Changes {
        Self { height: Stated::new(self.height.value), ..self.clone() }.changes_from(self)
    }

    fn suggested_values(&self, state: &State) -> Changes {
        self.changes(|stamp| stamp.width = Some(DEFAULT_WIDTH * state.extent()))
    }
}

uniform! {
    /// The kernel that combines its input, a heightmap, with the field. Distances on the heightmap are in pixels, in
    /// fixed point.
    pub struct Imprint {
        /// The first column and row of the grid that the stamp may touch, and then the last.
        bounds: IVec4,
        /// The distances from the heightmap's middle to its last column and row.
        half: IVec2,
        /// The distances from the heightmap's edges over which it fades in.
        fade: IVec2,
        mode: Mode,
    } + {
        /// The offset from the heightmap's middle that each of the grid's columns adds, and then each row.
        terms: Vec<[i32; 2]>,
    }
}

impl Imprint {
    /// The kernel for a stamp with this middle and these [`Stamp::axes`], in cells. `grid` and `file` are the sizes
    /// of the grid and of the heightmap, and `fade` is the op's parameter.
    pub fn new(middle: DVec2, axes: [DVec2; 2], [grid, file]: [Size; 2], fade: f64, mode: Mode) -> Self {
        let half = 0.5 * file.spans();
        let fixed = |pixels: DVec2| {
            IVec2::from(pixels.to_array().map(|part| Fixed::new(part.clamp(-MAX_TERM, MAX_TERM)).0))
        };
        let terms = |axis: usize| {
            let per_cell =
                half * DVec2::from(axes.map(|half_axis| half_axis[axis] / half_axis.length_squared()));
            (0..grid.sides()[axis]).map(move |at| fixed(per_cell * (f64::from(at) - middle[axis])).into())
        };
        // The slack keeps rounding from leaving out a point that lies exactly on the stamp's edge.
        let reach = axes[0].abs() + axes[1].abs() + 1e-6;
        let bounds = ((middle - reach).ceil().as_ivec2(), (middle + reach).floor().as_ivec2()).into();
        Self {
            bounds,
            half: fixed(half),
            fade: fixed(half * fade),
            mode,
            terms: terms(0).chain(terms(1)).collect(),
        }
    }
}

impl Kernel for Imprint {
    const SHADER: Shader = shader!("ops/stamp");
    const IN_PLACE: bool = true;

    fn footprint(&self) -> Footprint {
        Footprint { halo: 2, cost: 32 }
    }

    fn list(&self) -> &[u32] {
        bytemuck::cast_slice(&self.terms)
    }

    fn cpu(&self, job: cpu::Job) -> Result<()> {
        let Self { bounds, half, fade, mode, .. } = *self;
        let cpu::Job { inputs: [heightmap, ..], status, .. } = job;
        let (columns, rows) = self.terms.split_at(job.result.size.width as usize);
        job.points(|at, old| {
            let offset = IVec2::from(columns[at.x as usize]) + IVec2::from(rows[at.y as usize]);
            let inset = half - offset.abs();
            let is_near = (bounds.x..=bounds.z).contains(&at.x) && (bounds.y..=bounds.w).contains(&at.y);
            if !is_near || inset.min_element() < -TOLERANCE {
                return old;
            }
            let [across, down] =
                [0, 1].map(|axis| if fade[axis] > 0 { ramp(inset[axis], 0, fade[axis]) } else { WHOLE });
            let value = heightmap.sample(offset.clamp(-half, half) + half);
            lerp(old, mode.apply(old, value, status), cpu::part_of(across, down))
        })
    }

    fn gpu(&self, job: gpu::Job) -> Result<impl Iterator<Item = gpu::Command>> {
        job.gather()
    }
}
