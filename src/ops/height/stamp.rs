//! A heightmap at a place. Where a point lies on it is a term for its column plus one for its row.

use std::borrow::Cow;
use std::path::PathBuf;
use std::sync::Arc;

use glam::{DVec2, IVec2, IVec4};

use crate::base::turn;
use crate::compute::cpu::{WHOLE, lerp, ramp};
use crate::import::heightmap::{Encoding, Fill, Heightmap, Numbers, Purpose, RawLayout, Settings};
use crate::ops::mode::Mode;
use crate::ops::prelude::*;
use crate::params::Param;

params! {
    /// Puts a heightmap at a place.
    pub struct Stamp {
        /// any that import reads with no options; a clear pixel is 0
        file: Option<PathBuf>;
        /// where its middle goes
        at: Place = Place(DVec2::splat(0.5));
        /// from its west edge to its east; half the longer side if left out
        width: Option<f64>, in 0.0001..=*LENGTHS.end();
        /// degrees clockwise
        rotation: f64 = 0.0, in -360.0..=360.0;
        /// that of the top code, or if given of a file's highest; 1 on a named field
        height: Stated<f64> = 64.0, in 0.0..=32_767.0;
        /// the share of the way from its edge to its middle over which it fades in
        fade: f64 = 0.0, in 0.0..=1.0;
        /// how it meets what is there
        mode: Mode = Mode::Add;
        /// a picture's or a RAW file's, as for import; codes run from 0 to height
        numbers: Numbers = Numbers::Auto;
    }
}

/// In pixels: beyond any heightmap's corner from its middle, and small enough for two to be added.
const FARTHEST: f64 = 16_000.0;
/// By which rounding may put a point of its edge outside it, in fixed point.
const TOLERANCE: i32 = 2;

impl Stamp {
    fn load(&self, source: &Source) -> Result<Arc<Heightmap>> {
        let settings = Settings {
            purpose: Purpose::Stamp,
            range: [0.0, self.height.value],
            given: [self.height.is_stated; 2],
            numbers: self.numbers,
            layout: RawLayout { width: None, height: None, bits: None, byte_order: None },
            channel: None,
            fill: Fill::Smooth,
            encoding: Encoding::Grey,
            unit: None,
        };
        let file = self.file.as_ref().expect("it was checked");
        source.open(file, |files, path| Heightmap::open(files, &[path.into()], &settings))
    }

    /// In cells, the way from its middle to its east edge and to its south edge.
    pub fn axes(&self, map: &Heightmap, state: &State) -> [DVec2; 2] {
        let shape = map.georeference.as_ref().map_or(map.heights.size, |ground| ground.square_size()).spans();
        let east = turn(self.rotation.to_radians()) * 0.5 * state.cells_in(self.width, 0.5);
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
            refuse!("stamp needs a file, as in file=volcano.png");
        }
        Ok(())
    }

    fn prepare(&self, step: &Setup, _: &Planned) -> Result<()> {
        self.load(step.source).map(drop)
    }

    fn example() -> Self {
        Self { file: Some("volcano.png".into()), fade: 0.3, ..Self::default() }
    }

    async fn run(&self, cx: &mut Context<'_>) -> Result<()> {
        let map = self.load(cx.step.source)?;
        let (heights, foreign) = match map.foreign_unit() {
            None => (Cow::Borrowed(&map.heights), None),
            // A recipe that gives its own scale may be in any unit.
            Some(_) if cx.state.is_cell_size_stated() => (
                Cow::Borrowed(&map.heights),
                Some("its heights are not metres, and were left so: give height to scale them"),
            ),
            Some(metres) => (Cow::Owned(map.scaled(metres)), Some("its heights were turned into metres")),
        };
        let size = cx.state.size();
        let middle = self.at.0 * size.spans();
        let axes = self.axes(&map, cx.state);
        let reach = axes[0].abs() + axes[1].abs();
        let misses = (middle - reach).cmpgt(size.spans()).any() || (middle + reach).min_element() < 0.0;
        let warnings = map.warnings.iter().map(String::as_str).chain(foreign);
        for warning in warnings {
            cx.warn_untitled(Warning::new(WarningKind::File, warning).at(&map.name).about_parameter("file"));
        }
        if misses {
            cx.warn(
                Warning::new(WarningKind::NoEffect, "it lies off the grid, and changed nothing")
                    .about_parameter("at"),
            );
        } else if axes[0].length() < 0.5 {
            cx.warn(
                Warning::new(WarningKind::NoEffect, "it is narrower than a cell: a width is a length")
                    .about_parameter("width"),
            );
        }

        let kernel = Imprint::new(middle, axes, [size, map.heights.size], self.fade, self.mode);
        let heights = cx.executor.upload("stamp", &heights).await?;
        cx.run(&kernel, &[&heights]).await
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
        self.changes(|stamp| stamp.width = Some(0.5 * state.extent()))
    }
}

uniform! {
    /// `bounds` is the first and last column and row that it may touch. `half` is from its middle to its last pixel.
    pub struct Imprint { bounds: IVec4, half: IVec2, fade: IVec2, mode: Mode } + { terms: Vec<[i32; 2]> }
}

impl Imprint {
    pub fn new(middle: DVec2, axes: [DVec2; 2], [grid, file]: [Size; 2], fade: f64, mode: Mode) -> Self {
        let half = 0.5 * file.spans();
        let fixed = |pixels: DVec2| {
            IVec2::from(pixels.to_array().map(|part| Fixed::new(part.clamp(-FARTHEST, FARTHEST)).0))
        };
        let terms = |axis: usize| {
            let per_cell = half * DVec2::from(axes.map(|way| way[axis] / way.length_squared()));
            (0..grid.sides()[axis]).map(move |at| fixed(per_cell * (f64::from(at) - middle[axis])).into())
        };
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
        let cpu::Job { inputs: [source, ..], status, .. } = job;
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
            let value = source.sample(offset.clamp(-half, half) + half);
            lerp(old, mode.apply(old, value, status), cpu::part_of(across, down))
        })
    }

    fn gpu(&self, job: gpu::Job) -> Result<impl Iterator<Item = gpu::Command>> {
        job.gather()
    }
}
