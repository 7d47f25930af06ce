//! The cases that the benchmark times. A case is some steps that set a world up, and then a piece of work on it.

use std::sync::LazyLock;

use super::counting::Unit;
use super::edits::Knob;
use crate::base::{Result, Size};
use crate::ops::height::import::Filter;
use crate::ops::{Declaration, OPS};
use crate::recipe::Recipe;

/// The text of the steps that make the state that a case's work starts from. They are not timed.
type Setup = &'static [&'static str];

/// One row of the benchmark.
#[derive(Clone, Copy)]
pub struct Case {
    /// The name by which the user asks for it. Cases whose names share a first word can be asked for by that word.
    pub name: &'static str,
    /// The number of points along each side of its grid, unless the user gives a size.
    pub side: u32,
    pub setup: Setup,
    pub work: Work,
    /// What its rate counts.
    pub unit: Unit,
    /// Whether it runs when no case is named.
    pub runs_by_default: bool,
    /// The name of the case that this one is compared with. The two are sampled in turn.
    pub against: Option<&'static str>,
    /// The step that its plain baselines run, if it has any. This may have fewer passes than the case's own step, over
    /// which they would take minutes. Only their rates are compared.
    pub baseline: Option<&'static str>,
}

/// The work that a case times.
#[derive(Clone, Copy)]
pub enum Work {
    /// The step with this text.
    Step(&'static str),
    /// The example that an op declares.
    Example(&'static Declaration),
    /// A step whose cost does not depend on the grid, such as a dungeon, and how many variants of it a sample runs.
    Layout(&'static str, u32),
    /// The default asteroid level with ten times as much of everything, in ten times the area.
    TenfoldLevel,
    /// Several variants of the level with this number in the example `campaign`.
    Campaign(i32),
    /// Making the depth field and the texture of each asteroid of a level.
    Sprites,
    /// Resampling the heights to one more point each way.
    Resample(Filter),
    /// Resampling the heights' words as if they were colours, to one more point each way.
    ResampleBytes,
    /// Resampling the surface of the lakes to one more point each way.
    ResampleWater,
    /// Decoding a 16-bit PNG that is in memory, and making the heights from it.
    Import,
    /// Stamping a turned, half-size copy of the heights on the heights.
    Stamp,
    /// One `brush` step of this many short strokes, scattered over the grid.
    Strokes(u32),
    /// Making the normal map of the heights.
    NormalMap,
    /// Copying the heights this many times, which measures the speed of memory.
    Copy(u32),
    /// Making the heights that mirror the cells.
    Mirror,
    /// Finding the lowest and the highest height.
    Extremes,
    /// Counting the live cells.
    Population,
    /// Moving a number of the setup's recipe, and running what that reaches; or with no knob, running all of it.
    Edit(Option<Knob>),
    /// Drawing frames as the viewer does, with no window.
    Frame {
        /// Whether the view is the flat one from above, and not the 3D one.
        flat: bool,
        /// Whether a generation is run before each frame, as it is while G is held.
        life: bool,
        /// The frame's width and height.
        pixels: [u32; 2],
    },
}

/// Random cells, half of them alive.
const SOUP: &[&str] = &["cells density=0.5"];
/// Random cells under Brian's Brain, a rule of three states.
const STATES: &[&str] = &["cells", r#"pattern mode=add rle="x=1,y=1,rule=/2/3\nA!""#];
/// An independent random height at each point.
const ROUGH: &[&str] = &["random"];
/// Cells and heights, so that any op has something to work on.
const CELLS_AND_HEIGHTS: &[&str] = &["cells", "random"];
const HILLS: &[&str] = &["random max=1", "fault count=200", "smooth passes=2"];
const TWO_FIELDS: &[&str] = &["random", "random field=other variant=1"];
const MOUNTAINS: &[&str] = &["reset", "noise kind=ridged height=500"];
const NOISE: &[&str] = &["reset", "noise"];
/// Noise with its hollows filled by lakes, so that rivers can cross it.
const FILLED: &[&str] = &["reset", "noise", "lakes"];
const WOODS: &[&str] = &["noise height=200", "lakes", "scatter name=pine spacing=1.5"];
/// An eroded landscape with water. Its first step makes a mask that only its cover reads, and its last paints snow.
const LANDSCAPE: &[&str] = &[
    "gradient field=north",
    "noise kind=ridged height=500",
    "erode",
    "hydraulic",
    "lakes",
    "rivers",
    "material name=heath mask=north",
    "scatter mask=north",
    "material name=snow mask=height mask_low=300",
];
const DRAG_MASK: Work = Work::Edit(Some(Knob { setting: "1.high", start: 1 }));
const DRAG_SNOW_LINE: Work = Work::Edit(Some(Knob { setting: "9.mask_low", start: 300 }));
/// A brush stroke that is a tenth of the grid long, and about a thirtieth of its case's grid wide.
const STROKE: &str = "brush strokes=[{ points = [[0.45, 0.5], [0.5, 0.52], [0.55, 0.5]], radius = 32 }]";
/// A formula of ten operations.
const FORMULA: &str = "formula value='smoothstep(3, 6, height) * (other < 7) * (height - other) + max(height * 0.9 + 1, other / 2)'";
/// A formula of ten operations, with the slope and a division by a field, which are among the slowest.
const COSTLY_FORMULA: &str = "formula value='smoothstep(3, 6, height) * (slope < 54) * (height - other) + max(height * 0.9, other / (height + 1))'";
/// A dungeon with three prefabs and fifty things.
const FURNISHED_DUNGEON: &str = r######"dungeon prefabs=[
    { name = "boss", where = "exit", map = "###+###\n#.....#\n#.#.#.#\n+.....+\n#######" },
    { name = "vault", where = "dead_end", map = "#####\n#...+\n#...#\n#####" },
    { name = "shrine", map = "_##+##_\n##...##\n+..#..+\n##...##\n_##+##_" },
] things=[
    { name = "rat", count = 30, depth = [0.2, 1] },
    { name = "gold", count = 16 },
    { name = "chest", count = 4, where = "dead_end" },
]"######;
const LARGEST_DUNGEON: Work = Work::Layout("dungeon width=4096 height=4096", 1);
/// The width and height of the frames that most cases draw.
const FRAME_PIXELS: [u32; 2] = [1280, 720];
const IDLE_3D: Work = Work::Frame { flat: false, life: false, pixels: FRAME_PIXELS };
const LIFE_3D: Work = Work::Frame { flat: false, life: true, pixels: FRAME_PIXELS };
const IDLE_FLAT: Work = Work::Frame { flat: true, life: false, pixels: FRAME_PIXELS };
const LIFE_FLAT: Work = Work::Frame { flat: true, life: true, pixels: FRAME_PIXELS };

/// A case that runs when none is named, is compared with no other, and has no plain baselines.
const fn case(name: &'static str, side: u32, setup: Setup, work: Work) -> Case {
    let unit = match work {
        Work::Frame { .. } => Unit::Frames,
        Work::Layout(..) | Work::TenfoldLevel | Work::Campaign(_) | Work::Sprites => Unit::Layouts,
        Work::Stamp | Work::Strokes(_) | Work::Edit(_) => Unit::Runs,
        _ => Unit::CellUpdates,
    };
    Case { name, side, setup, work, unit, runs_by_default: true, against: None, baseline: None }
}

/// A case that times one step.
pub const fn step(name: &'static str, side: u32, setup: Setup, step: &'static str) -> Case {
    case(name, side, setup, Work::Step(step))
}

/// A case that times one step whose cell updates cannot be counted: it visits only some of the points, or its passes
/// depend on the ground, or are over grids of several sizes.
const fn whole_step(name: &'static str, side: u32, setup: Setup, text: &'static str) -> Case {
    Case { unit: Unit::Runs, ..step(name, side, setup, text) }
}

impl Case {
    /// The case that copies random heights this many times in each run.
    pub const fn copying(copies: u32) -> Self {
        case("copy", 4096, ROUGH, Work::Copy(copies))
    }

    /// The name of the op whose step the case times, if it times one.
    #[cfg(feature = "cli")]
    pub fn op(&self) -> Option<&'static str> {
        match self.work {
            Work::Step(text) | Work::Layout(text, _) => text.split(' ').next(),
            Work::Example(op) => Some(op.name),
            Work::Strokes(_) => Some("brush"),
            Work::Import => Some("import"),
            Work::TenfoldLevel | Work::Campaign(_) => Some("level"),
            _ => None,
        }
    }

    /// Whether the CPU can do the work. Only a GPU can draw a frame.
    pub fn runs_on_cpu(&self) -> bool {
        !matches!(self.work, Work::Frame { .. })
    }

    /// The case as one that runs only when it is named.
    const fn on_request(self) -> Self {
        Self { runs_by_default: false, ..self }
    }

    const fn against(self, other: &'static str) -> Self {
        Self { against: Some(other), ..self }
    }

    const fn baseline(self, step: &'static str) -> Self {
        Self { baseline: Some(step), ..self }
    }

    /// The recipe that sets the case up on a grid of this size.
    pub fn recipe(&self, size: Size) -> Result<Recipe> {
        let mut recipe = Recipe::default();
        recipe.size = Some(size);
        for step in self.setup {
            recipe.push(step.parse()?)?;
        }
        Ok(recipe)
    }
}

/// Every case: those that are listed by hand, and then the example of each op that has none of those.
pub static CASES: LazyLock<Vec<Case>> = LazyLock::new(|| {
    let has_case = |op: &Declaration| LISTED.iter().any(|case| case.name.split('-').next() == Some(op.name));
    let others = OPS.iter().filter(|op| !has_case(op));
    LISTED
        .iter()
        .copied()
        .chain(others.map(|op| case(op.name, 1024, CELLS_AND_HEIGHTS, Work::Example(op))))
        .collect()
});

/// The cases that are listed by hand. One that is named `OP` or `OP-something` counts as that op's case.
const LISTED: &[Case] = &[
    Case::copying(1),
    step("combine", 4096, TWO_FIELDS, "combine with=other").against("copy"),
    step("combine-2049", 2049, TWO_FIELDS, "combine with=other"),
    step("formula", 2049, TWO_FIELDS, FORMULA).against("combine-2049"),
    step("formula-slope", 2049, TWO_FIELDS, COSTLY_FORMULA).against("combine-2049"),
    step("reset", 4096, ROUGH, "reset"),
    step("random", 4096, ROUGH, "random variant=1").baseline("random variant=1"),
    step("fault-10", 2048, ROUGH, "fault count=10").baseline("fault count=10"),
    step("fault-1000", 2048, ROUGH, "fault count=1000").against("fault-10"),
    step("smooth", 4096, ROUGH, "smooth passes=16").baseline("smooth passes=3"),
    whole_step("erode", 513, NOISE, "erode"),
    whole_step("hydraulic", 513, NOISE, "hydraulic").against("erode"),
    whole_step("erode-2049", 2049, MOUNTAINS, "erode").on_request(),
    whole_step("hydraulic-2049", 2049, MOUNTAINS, "hydraulic").on_request().against("erode-2049"),
    whole_step("road-2049", 2049, MOUNTAINS, "road points=[[0.02, 0.02], [0.98, 0.98]]")
        .on_request()
        .against("erode-2049"),
    whole_step("road", 513, &["reset", "noise height=12"], "road width=2"),
    whole_step("use", 1024, NOISE, "use name=hills"),
    whole_step("lakes", 2049, NOISE, "lakes"),
    whole_step("lakes-rough", 513, ROUGH, "lakes min_area=4"),
    whole_step("rivers", 513, FILLED, "rivers"),
    step(
        "material",
        1024,
        &["reset", "random", "material stacking=over"],
        "material name=rock mask=height mask_low=4",
    ),
    whole_step("scatter", 1024, &["reset", "random"], "scatter spacing=2 mask=height mask_low=4"),
    step("noise", 2049, ROUGH, "noise"),
    whole_step("brush", 2049, ROUGH, STROKE).against("noise"),
    case("brush-1000", 2049, ROUGH, Work::Strokes(1000)).on_request(),
    case("brush-10000", 2049, ROUGH, Work::Strokes(10_000)).on_request().against("brush-1000"),
    case("stamp", 1024, ROUGH, Work::Stamp),
    step("derive", 1024, ROUGH, "derive field=steep"),
    whole_step("derive-distance", 1024, ROUGH, "derive field=far kind=distance level=8.9"),
    whole_step("smooth-radius", 1024, ROUGH, "smooth radius=32"),
    step("thermal", 1024, ROUGH, "thermal passes=4"),
    step("mask", 1024, ROUGH, "clamp mask=slope mask_low=30"),
    case("import", 1024, ROUGH, Work::Import),
    case("resample", 1024, ROUGH, Work::Resample(Filter::Bilinear)),
    case("resample-bicubic", 1024, ROUGH, Work::Resample(Filter::Bicubic)),
    case("resample-bytes", 1024, ROUGH, Work::ResampleBytes),
    case("resample-water", 1024, &["random", "lakes"], Work::ResampleWater),
    case("normal-map", 1024, ROUGH, Work::NormalMap),
    case("range", 4096, ROUGH, Work::Extremes),
    step("cells", 4096, SOUP, "cells"),
    case("mirror", 4096, SOUP, Work::Mirror),
    case("population", 4096, SOUP, Work::Population),
    step("life", 4096, SOUP, "life steps=1000").baseline("life steps=3"),
    step("life-dead", 4096, SOUP, "life steps=1000 edges=dead").against("life"),
    step("life-alive", 4096, SOUP, "life steps=1000 edges=alive").against("life").on_request(),
    step("life-ragged", 4095, SOUP, "life steps=1000").against("life").on_request(),
    step("highlife", 4096, SOUP, "life steps=1000 rule=HighLife").against("life").on_request(),
    step("day-and-night", 4096, SOUP, "life steps=1000 rule=B3678/S34678").against("life").on_request(),
    step("life-any-rule", 4096, SOUP, "life steps=1000 rule=B1368/S0245").against("life"),
    // This soup soon settles, and a run that was long enough to notice would skip the rest of its generations.
    step("islands", 4096, SOUP, "islands steps=48").against("life"),
    whole_step("pattern", 4096, SOUP, "pattern rle=bo$2bo$3o! edges=dead"),
    whole_step("life-plane", 256, &["pattern rle=bo$3bo$2o2b3o! edges=none"], "life steps=2000"),
    // These four run in tiles, under rules that keep a soup changing all over, so that no tile sleeps.
    step("generations", 512, SOUP, "life steps=100 rule=/2/3"),
    step("non-totalistic", 512, SOUP, "life steps=100 rule=B2-a3/S12"),
    step("larger-than-life", 512, SOUP, "life steps=100 rule=R5,C0,M1,S34..58,B30..45,NM"),
    step("wireworld", 512, &["cells density=0.75 states=4"], "life steps=100 rule=WireWorld"),
    case("dungeon", 256, &[], Work::Layout("dungeon", 100)),
    case("dungeon-furnished", 256, &[], Work::Layout(FURNISHED_DUNGEON, 100)).against("dungeon"),
    case("cave", 256, &[], Work::Layout("cave", 20)),
    case("level", 256, &[], Work::Layout("level", 4)),
    case("level-10x", 256, &[], Work::TenfoldLevel).against("level"),
    case("campaign-1", 256, &[], Work::Campaign(1)).on_request(),
    case("campaign-10000", 256, &[], Work::Campaign(10_000)).on_request().against("campaign-1"),
    case("sprites", 256, &["level"], Work::Sprites),
    case("frame-idle", 1024, SOUP, IDLE_3D),
    case("frame-life", 1024, SOUP, LIFE_3D).against("frame-idle"),
    case("frame-flat-idle", 1024, SOUP, IDLE_FLAT),
    case("frame-flat-life", 1024, SOUP, LIFE_FLAT).against("frame-flat-idle"),
    case("frame-states-idle", 1024, STATES, IDLE_FLAT),
    case("frame-states-life", 1024, STATES, LIFE_FLAT).against("frame-states-idle"),
    case("frame-256", 256, HILLS, IDLE_3D),
    case("frame-4096", 4096, HILLS, IDLE_3D).against("frame-256"),
    case("frame-woods", 1024, WOODS, IDLE_3D).against("frame-256"),
    case("edit-scratch", 1025, LANDSCAPE, Work::Edit(None)).on_request(),
    case("edit-mask", 1025, LANDSCAPE, DRAG_MASK).on_request().against("edit-scratch"),
    case("edit-material", 1025, LANDSCAPE, DRAG_SNOW_LINE).on_request().against("edit-scratch"),
    // The second of each pair has ten times the points of the first, or as near as the limits allow.
    step("scale-smooth-1x", 4096, ROUGH, "smooth passes=8").on_request(),
    step("scale-smooth-10x", 12_953, ROUGH, "smooth passes=8").on_request().against("scale-smooth-1x"),
    step("scale-fault-1x", 4096, ROUGH, "fault count=100").on_request(),
    step("scale-fault-10x", 12_953, ROUGH, "fault count=100").on_request().against("scale-fault-1x"),
    step("scale-life-1x", 23_168, SOUP, "life steps=16").on_request(),
    step("scale-life-8x", 65_536, SOUP, "life steps=16").on_request().against("scale-life-1x"),
    whole_step("scale-hydraulic-1x", 1025, NOISE, "hydraulic").on_request(),
    whole_step("scale-hydraulic-10x", 3241, NOISE, "hydraulic").on_request().against("scale-hydraulic-1x"),
    whole_step("scale-lakes-1x", 1025, NOISE, "lakes").on_request(),
    whole_step("scale-lakes-10x", 3241, NOISE, "lakes").on_request().against("scale-lakes-1x"),
    whole_step("scale-rivers-1x", 1025, FILLED, "rivers").on_request(),
    whole_step("scale-rivers-10x", 3241, FILLED, "rivers").on_request().against("scale-rivers-1x"),
    whole_step("scale-scatter-1x", 1025, NOISE, "scatter spacing=2.4").on_request(),
    whole_step("scale-scatter-10x", 3241, NOISE, "scatter spacing=2.4")
        .on_request()
        .against("scale-scatter-1x"),
    case("scale-dungeon-1x", 256, &[], Work::Layout("dungeon width=1295 height=1295", 1)).on_request(),
    case("scale-dungeon-10x", 256, &[], LARGEST_DUNGEON).on_request().against("scale-dungeon-1x"),
    // These are large enough to keep a hardware GPU busy.
    step("card-life", 65_536, SOUP, "life steps=256").on_request(),
    step("card-smooth", 16_384, ROUGH, "smooth passes=16").on_request(),
    case("card-copy", 16_384, ROUGH, Work::Copy(1)).on_request().against("card-smooth"),
    case("card-frame", 16_384, SOUP, Work::Frame { flat: true, life: true, pixels: [1920, 1080] })
        .on_request(),
];
