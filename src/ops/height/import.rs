//! The op `import`, which loads heights from a file and resamples them to the grid.
//!
//! The files are read by [`crate::import::heightmap`]. This module turns the step's parameters into that reader's
//! settings, reconciles the file's units and its place on the Earth with the recipe's, and resamples. A picture's pixels
//! are *codes*, which run from 0 to a top code such as 255 and are scaled to a range of heights. Other files hold
//! *true heights*, which are kept as they are unless a range is given.
//!
//! The shader for bicubic resampling is `wgsl/ops/import.wgsl`.

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::IVec2;

use crate::compute::Resample;
use crate::compute::cpu::{Status, lerp, sag};
use crate::import::heightmap::{
    Bits, ByteOrder, Encoding, Fill, Georeference, Heightmap, Numbers, RawLayout, ReadPurpose, ReadSettings,
    Unit,
};
use crate::ops::prelude::*;
use crate::params::{Draft, Paths};

choice! {
    /// How a heightmap is read between its pixels.
    #[non_exhaustive]
    pub enum Filter { Bilinear = "bilinear", Bicubic = "bicubic" }
}

params! {
    /// Loads a heightmap, or adjacent tiles as one ground. It sets the grid's size and cell size if none is given, and
    /// is otherwise resampled.
    pub struct Import {
        /// GeoTIFF, TIFF, PNG, EXR, Esri ASCII, XYZ, SRTM, BIL, FLT, ENVI, Terragen, PGM, RAW, JPEG, BMP, TGA or WebP,
        /// zipped, gzipped or plain; several are tiles, placed by their georeference
        file: Option<Paths>, as "Heightmap";
        /// the height of a picture's code 0 or, if given, of the lowest of a file's true heights
        low: Stated<f64> = 0.0, in HEIGHTS, as "Lowest" in Height, else "automatic";
        /// the height of a picture's top code or, if given, of the highest of a file's true heights; 1 on a named
        /// field, which makes a picture a mask
        high: Stated<f64> = 64.0, in HEIGHTS, as "Highest" in Height, else "automatic";
        /// how the file is read between its pixels; bicubic shows no facets where the grid is finer than the file
        resample: Filter = Filter::Bilinear, as "Resampling";
        /// how holes in the data are filled; smooth spans each, and inward grows its rim, which leaves a cliff where
        /// the sides meet
        voids: Fill = Fill::Smooth, as "Fill holes";
        /// what the numbers of a picture or a RAW file mean; codes run from low to high, and auto takes the range
        /// that terrakiln recorded, or heights from a 16-bit TIFF that stays under 9000
        numbers: Numbers = Numbers::Auto, as "Numbers are";
        /// how a picture's colours stand for heights; mapbox and terrarium are Terrain-RGB
        encoding: Encoding = Encoding::Grey, as "Encoding";
        /// the unit of the file's true heights, which are then turned into metres
        unit: Option<Unit>, as "Heights are in", else "the file's unit";
        /// the channel to read from an EXR, as in ViewLayer.Depth.Z
        channel: Option<Arc<str>>, as "EXR channel";
        /// the number of columns in a RAW file that is not square
        width: Option<u32>, in 2..=Size::MAX_HEIGHTS_SIDE, as "RAW columns" in Pixels, else "automatic";
        /// the number of rows in a RAW file that is not square
        height: Option<u32>, in 2..=Size::MAX_HEIGHTS_SIDE, as "RAW rows" in Pixels, else "automatic";
        /// the bits in each number of a RAW file, 16 unless its extension or header says; 32 is floats
        bits: Option<Bits>, as "RAW bits", else "automatic";
        /// the byte order of a RAW file; little if left out
        byte_order: Option<ByteOrder>, as "RAW byte order", else "automatic";
    } + { is_on_named_field: bool }
}

impl Draft<Import> {
    /// Adjacent tiles to load as one ground, in place of a single `file`.
    pub fn files(self, paths: &[impl AsRef<Path>]) -> Self {
        self.set::<Vec<PathBuf>>("file", &Vec::from_iter(paths.iter().map(AsRef::as_ref)))
    }
}

/// A file's cell size draws a warning if it differs from the grid's by more than this fraction.
const CELL_SIZE_TOLERANCE: f64 = 0.01;

impl Import {
    /// Whether the step loads a mask: it is on a named field, and its range goes no higher than 1.
    fn is_mask(&self) -> bool {
        self.is_on_named_field && self.low.value.max(self.high.value) <= 1.0
    }

    /// Reads the heightmap, or returns it if it has been read already.
    fn load(&self, source: &Source) -> Result<Arc<Heightmap>> {
        let Self { low, high, voids, numbers, encoding, unit, width, height, bits, byte_order, .. } = *self;
        let settings = ReadSettings {
            purpose: if self.is_mask() { ReadPurpose::Mask } else { ReadPurpose::Ground },
            range: [low.value, high.value],
            is_range_given: [low.is_stated, high.is_stated],
            numbers,
            layout: RawLayout { width, height, bits, byte_order },
            channel: self.channel.as_deref(),
            fill: voids,
            encoding,
            unit,
        };
        let Paths(files) = self.file.as_ref().expect("`check` refuses a step with no file");
        let paths = Vec::from_iter(files.iter().map(|file| source.folder.join(file)));
        source.load(|| Heightmap::open(&source.files, &paths, &settings))
    }
}

impl Op for Import {
    fn effects(&self) -> Effects<'_> {
        Effects { components: vec![Component::Georeference], ..Effects::on_heights(Change::Replace) }
    }

    fn capabilities(&self) -> Capabilities<'_> {
        Capabilities { editor_hints: Some(self), sizes_grid: Some(self), ..Capabilities::default() }
    }

    fn use_named_field_defaults(&mut self) {
        self.high.value = self.high.or(1.0);
        self.is_on_named_field = true;
    }

    fn check(&self) -> Result<()> {
        if self.file.is_none() {
            refuse!(about "file": "import needs a file, as in file=hills.png");
        }
        let ordered = check_order(["low", "high"], [self.low.value, self.high.value]);
        ordered.map_err(|error| error.at("give both low and high"))
    }

    fn prepare(&self, step: &Setup, _: &Planned) -> Result<()> {
        self.load(step.source)?;
        Ok(())
    }

    fn example() -> Self {
        Self { file: Some(Paths(vec!["hills.png".into()])), resample: Filter::Bicubic, ..Self::default() }
    }

    async fn run(&self, cx: &mut Context<'_>) -> Result<()> {
        let map = self.load(cx.step.source)?;
        let size = cx.state.size();
        let cell_size = cx.state.cell_size();
        let is_cell_size_stated = cx.state.is_cell_size_stated();
        let mut warnings = map.warnings.clone();
        let mut heights = Cow::Borrowed(&map.heights);
        let mut georeference = map.georeference.clone();
        if is_cell_size_stated && map.metres_per_height_unit().is_some() {
            warnings.push("its heights are not metres, and were left so, since cell_size is given".into());
        } else if !is_cell_size_stated && georeference.is_none() && self.encoding != Encoding::Grey {
            warnings.push("nothing says how wide its pixels are: give cell_size".into());
        }
        if !is_cell_size_stated && let Some(georeference) = &mut georeference {
            warnings.extend(georeference.warnings(size));
            let own = georeference.cell_size(size);
            if (own / cell_size - 1.0).abs() > CELL_SIZE_TOLERANCE {
                warnings.push(format!("its cells are {own:.3} m wide, and the grid's are {cell_size:.3}"));
            }
            // The cell size is in metres, so the heights must be.
            if let Some(metres) = map.metres_per_height_unit() {
                heights = Cow::Owned(map.scaled(metres));
                warnings.push(format!("its heights were turned into metres, at {metres:.4} to its unit"));
                georeference.height_unit = Some(1.0);
            }
        }
        place_on_earth(cx, georeference, &mut warnings);
        for warning in warnings {
            cx.warn_untitled(Warning::new(WarningKind::File, warning).at(&map.name).about_parameter("file"));
        }

        let heights = cx.executor.upload("import", &heights).await?;
        match self.resample {
            Filter::Bilinear => cx.run(&Resample, &[&heights]).await,
            Filter::Bicubic => cx.run(&Bicubic, &[&heights]).await,
        }
    }
}

/// Records a file's georeference as the world's. That of the heights replaces an earlier one, and that of a named field
/// does not. It adds to `warnings` if the two are of different places.
fn place_on_earth(cx: &mut Context<'_>, georeference: Option<Georeference>, warnings: &mut Vec<String>) {
    // Only a place on the Earth is carried to the outputs.
    let own = georeference.filter(|georeference| !georeference.keys.is_local());
    let earlier = cx.state.terrain().georeference().cloned();
    if let (Some(earlier), Some(own)) = (&earlier, &own)
        && earlier.lies_apart_from(own)
    {
        let problem = "it lies apart from an earlier import, and is put in the same place on the grid";
        warnings.push(format!(
            "{problem}: to join tiles, list them in one step, as in file=[\"a.tif\", \"b.tif\"]"
        ));
    }
    let kept = if cx.field == HEIGHT { own.or(earlier) } else { earlier.or(own) };
    cx.state.terrain_mut().set_georeference(kept);
}

impl EditorHints for Import {
    fn values_in_force(&self, _: &State) -> Changes {
        Self { high: Stated::new(self.high.value), ..self.clone() }.changes_from(self)
    }
}

impl SizesGrid for Import {
    fn grid_size(&self, source: &Source) -> Result<Size> {
        self.load(source).map(|map| map.heights.size)
    }

    fn georeference(&self, source: &Source) -> Option<Georeference> {
        self.load(source).ok()?.georeference.clone()
    }
}

uniform! {
    /// The kernel that resamples its input to the result's size by Catmull-Rom curves. The corners of the two grids
    /// coincide. Unlike [`cpu::bounded_cubic`], the curves may overshoot the values that they pass through.
    pub struct Bicubic;
}

/// The Catmull-Rom curve through `value(0)` to `value(last)`, a `fraction` of the way from the index `first` to the
/// next.
fn cubic(value: impl Fn(i32) -> i32, [first, last]: [i32; 2], fraction: u32, status: &Status) -> i32 {
    let values = [-1, 0, 1, 2].map(|step| value(first + step));
    let sag = sag(values, [first, last], fraction);
    let straight = lerp(values[1], values[2], fraction);
    status.note_saturation(straight.checked_sub(sag).is_none());
    straight.saturating_sub(sag)
}

impl Kernel for Bicubic {
    const SHADER: Shader = shader!("ops/import");

    fn footprint(&self) -> Footprint {
        Footprint { halo: 2, cost: 32 }
    }

    fn cpu(&self, job: cpu::Job) -> Result<()> {
        let cpu::Job { inputs: [source, ..], status, .. } = job;
        let last = job.last();
        let end = source.last();
        job.points(|at, _: i32| {
            let corner = at * end / last;
            let fraction = (((at * end % last) << 16i32) / last).as_uvec2();
            let across = |y| cubic(|x| source.at(IVec2::new(x, y)), [corner.x, end.x], fraction.x, status);
            cubic(across, [corner.y, end.y], fraction.y, status)
        })
    }
}
