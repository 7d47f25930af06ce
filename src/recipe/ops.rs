//! Every op and its parameters, declared once.

use super::param::{Kind, Param, Value};
use super::{Edges, Rule};
use crate::error::unknown;
use crate::{Error, Result};

/// One of the things that a world holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Layer {
    /// A height at each grid point.
    Height,
    /// A live or dead cell at each grid point.
    Cells,
    /// Rooms and halls, on a map of their own.
    Dungeon,
    /// A field of asteroids.
    Level,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Op {
    Reset,
    Random,
    Fault,
    Smooth,
    Noise,
    Erode,
    Thermal,
    Remap,
    Clamp,
    Terrace,
    Falloff,
    Import,
    Cells,
    Islands,
    Life,
    Pattern,
    Dungeon,
    Cave,
    Level,
}

#[derive(Debug)]
pub(crate) struct Declaration {
    pub op: Op,
    pub name: &'static str,
    #[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only the commands show it"))]
    pub help: &'static str,
    /// What it changes, the chief one last.
    pub layers: &'static [Layer],
    pub params: &'static [Param],
}

/// Parameters that every step on heights takes. The last two are for any step.
const SHARED: &[Param] = &[
    Param::choice(
        "mask",
        0,
        &["none", "height", "slope", "cells"],
        "limits the step, by the heights or slopes before it or to the live cells",
    ),
    Param::optional("mask_low", Kind::HEIGHT, "the least height, or slope in degrees, that it works on"),
    Param::optional("mask_high", Kind::HEIGHT, "the greatest"),
    Param::real(
        "mask_soft",
        4.0,
        [0.0, 32_767.0],
        "the width of the mask's edge: in height, degrees or cells (128 at most)",
    ),
    Param::flag("mask_invert", false, "works outside the mask"),
    Param::flag("enabled", true, "false skips the step"),
    Param::whole(
        "variant",
        0,
        [0, u32::MAX],
        "re-rolls this step alone; defaults to the number of earlier steps with its op",
    ),
];
#[cfg(feature = "cli")]
pub(crate) const MASK: &[Param] = SHARED.split_at(5).0;
pub(crate) const COMMON: &[Param] = SHARED.split_at(5).1;

const GENERATIONS: Param = Param::whole("steps", 1, [0, 1_000_000_000], "generations to run");
const HEIGHTS: Param = Param::choice(
    "heights",
    0,
    &["mirror", "keep"],
    "mirror sets heights to 1 on live cells and 0 elsewhere",
);

const fn edges(default: Edges) -> Param {
    Param::choice("edges", default as usize, Edges::NAMES, "what lies beyond the grid")
}

const DEATH_LIMIT: Param = Param::whole("death_limit", 4, [0, 9], "a live cell with fewer neighbours dies");
const BIRTH_LIMIT: Param = Param::whole("birth_limit", 4, [0, 8], "a dead cell with more neighbours is born");
const RAW_SIDE: Kind = Kind::Whole { min: 2, max: crate::Size::MAX_HEIGHTS_SIDE as i64 };
const PLACE: Kind = Kind::Whole { min: -65_535, max: 65_535 };
const MAX_DUNGEON_SIDE: u32 = 4096;

const COUNT: Param = Param::whole("count", 1, [0, 10_000], "how many, exactly");
const ASTEROIDS: &[Param] = &[
    Param::optional("size", Kind::Text, "large, medium, small, tiny or one from the catalogue"),
    Param::optional("type", Kind::Text, "purple, red, white or one from the catalogue"),
    COUNT,
];
const DESTRUCTION: &[Param] = &[
    Param::optional("kind", Kind::Choice(&["charge", "bullets"]), "one large crater, or a fan of small ones"),
    Param::whole("count", 1, [0, 1000], "how many charges or fans"),
    Param::real("chance", 1.0, [0.0, 1.0], "chance that each happens"),
    Param::real("debris_chance", 0.5, [0.0, 1.0], "chance that a crater leaves debris"),
];
const ENTITIES: &[Param] = &[
    Param::optional(
        "rule",
        Kind::Text,
        "SCRAP_PROCESSOR, SCRAP, CONTAINER_EMPTY, CONTAINER_LOOT_1 to _3 or one from the catalogue",
    ),
    COUNT,
];
const RESOURCES: &[Param] = &[
    Param::optional("type", Kind::Text, "blue, green, red or one from the catalogue"),
    COUNT,
    Param::optional(
        "depth",
        Kind::Many(&Kind::Whole { min: 1, max: 500 }),
        "the shallowest and deepest layer; any if left out",
    ),
    Param::optional(
        "weights",
        Kind::Many(&Kind::Real { min: 0.0, max: 1e9 }),
        "how likely each depth of the range is",
    ),
    Param::whole("cluster", 1, [1, 100], "how many lie together in a vein"),
    Param::optional(
        "hosts",
        Kind::Many(&Kind::Text),
        "the asteroid types that may hold it, in place of the catalogue's",
    ),
];

pub(crate) const OPS: &[Declaration] = &[
    Declaration {
        op: Op::Reset,
        name: "reset",
        help: "Levels the heights to 0 and kills every cell. A dungeon or a level stays.",
        layers: &[Layer::Cells, Layer::Height],
        params: &[],
    },
    Declaration {
        op: Op::Random,
        name: "random",
        help: "Gives each point a random height, uniform in a range.",
        layers: &[Layer::Height],
        params: &[Param::height("min", 0.0, "lowest height"), Param::height("max", 9.0, "highest height")],
    },
    Declaration {
        op: Op::Fault,
        name: "fault",
        help: "Draws random lines, raising the ground on one side of each and lowering it on the other.",
        layers: &[Layer::Height],
        params: &[
            Param::whole("count", 10, [0, 1_000_000], "number of lines"),
            Param::height("initial", 1.0, "how far the first line moves the ground"),
            Param::height("final", 0.5, "the distance that later lines tend to, linearly"),
        ],
    },
    Declaration {
        op: Op::Smooth,
        name: "smooth",
        help: "Replaces each height by the mean of itself and its side neighbours.",
        layers: &[Layer::Height],
        params: &[Param::whole("passes", 1, [0, 1_000_000], "times to do it")],
    },
    Declaration {
        op: Op::Noise,
        name: "noise",
        help: "Adds fractal gradient noise: the same landscape at any grid size.",
        layers: &[Layer::Height],
        params: &[
            Param::choice("kind", 0, &["plain", "ridged", "warped"], "hills, sharp crests or folded shapes"),
            Param::real("height", 96.0, [0.0, 32_767.0], "the most that it adds"),
            Param::whole("scale", 3, [1, 128], "the largest features across the longer side"),
            Param::whole("octaves", 8, [1, 14], "layers, each half the size of the last"),
            Param::real("gain", 0.47, [0.0, 1.0], "each layer's height beside the last's"),
            Param::optional(
                "warp",
                Kind::Real { min: 0.0, max: 1.0 },
                "how far shapes are bent; 0.8 for warped, and otherwise 0.25",
            ),
            Param::flag("tile", false, "makes the last row and column equal the first, so that it repeats"),
        ],
    },
    Declaration {
        op: Op::Erode,
        name: "erode",
        help: "Fills the pits and lets streams cut branching valleys that drain to the border.",
        layers: &[Layer::Height],
        params: &[
            Param::real("strength", 1.0, [0.0, 8.0], "how deep streams cut"),
            Param::real("talus", 33.0, [1.0, 89.0], "degrees beyond which valley sides give way"),
            Param::real(
                "grade",
                4.0,
                [0.0, 60.0],
                "degrees of fall that small streams keep; at 0 valley floors wear flat",
            ),
            Param::real("wander", 0.95, [0.0, 1.0], "how far streams stray from the steepest way down"),
            Param::real("softness", 0.3, [0.0, 1.0], "how much ridges are rounded"),
            Param::optional(
                "base",
                Kind::HEIGHT,
                "a sea level: streams end there, and nothing under it is worn",
            ),
        ],
    },
    Declaration {
        op: Op::Thermal,
        name: "thermal",
        help: "Slides material down slopes that are too steep. With no mask, the sum of the heights is exactly kept.",
        layers: &[Layer::Height],
        params: &[
            Param::real("talus", 35.0, [0.0, 89.0], "the steepest slope that stands, in degrees"),
            Param::whole("passes", 16, [0, 1_000_000], "times to do it"),
        ],
    },
    Declaration {
        op: Op::Remap,
        name: "remap",
        help: "Stretches the heights to a range. A flat field goes to its low end.",
        layers: &[Layer::Height],
        params: &[
            Param::height("low", 0.0, "the new lowest height"),
            Param::height("high", 64.0, "the new highest"),
        ],
    },
    Declaration {
        op: Op::Clamp,
        name: "clamp",
        help: "Cuts the heights off below, above or both. With neither given, it cuts below 0.",
        layers: &[Layer::Height],
        params: &[
            Param::optional("low", Kind::HEIGHT, "the lowest height"),
            Param::optional("high", Kind::HEIGHT, "the highest"),
        ],
    },
    Declaration {
        op: Op::Terrace,
        name: "terrace",
        help: "Turns slopes into steps, whose treads lie at the multiples of a height.",
        layers: &[Layer::Height],
        params: &[
            Param::real("step", 8.0, [0.001, 16_384.0], "from one tread to the next"),
            Param::real("flatness", 0.5, [0.0, 1.0], "the share of each step that is level"),
        ],
    },
    Declaration {
        op: Op::Falloff,
        name: "falloff",
        help: "Brings the ground to one level towards the border, which makes an island.",
        layers: &[Layer::Height],
        params: &[
            Param::real("start", 0.4, [0.0, 1.5], "where it begins, from 0 at the middle to 1 at the border"),
            Param::real("end", 1.0, [0.0, 1.5], "where it is complete"),
            Param::height("level", 0.0, "the height outside"),
            Param::choice("shape", 0, &["round", "square"], "of the island"),
        ],
    },
    Declaration {
        op: Op::Import,
        name: "import",
        help: "Loads a heightmap. It sets the grid's size if none is given, and is otherwise resampled.",
        layers: &[Layer::Height],
        params: &[
            Param::optional("file", Kind::File, "PNG, TIFF, GeoTIFF, EXR, RAW or SRTM"),
            Param::height(
                "low",
                0.0,
                "the height of code 0; for a file of true heights, if given, of its lowest",
            ),
            Param::height("high", 64.0, "the height of the top code, or of its highest"),
            Param::optional("width", RAW_SIDE, "of a RAW file that is not square"),
            Param::optional("height", RAW_SIDE, "of a RAW file that is not square"),
            Param::optional(
                "bits",
                Kind::Choice(&["8", "16", "32"]),
                "of a RAW file's numbers, 16 if left out; 32 is floats",
            ),
            Param::optional(
                "byte_order",
                Kind::Choice(&["little", "big"]),
                "of a RAW file, little if left out",
            ),
        ],
    },
    Declaration {
        op: Op::Cells,
        name: "cells",
        help: "Fills the grid with random cells, at generation 0.",
        layers: &[Layer::Cells],
        params: &[Param::real("density", 0.45, [0.0, 1.0], "chance that a cell is alive"), HEIGHTS],
    },
    Declaration {
        op: Op::Islands,
        name: "islands",
        help: "Clumps the cells into islands, by each one's count of eight neighbours.",
        layers: &[Layer::Cells],
        params: &[
            GENERATIONS,
            DEATH_LIMIT,
            BIRTH_LIMIT,
            Param::flag(
                "settle",
                false,
                "stops once nothing changes, or two states alternate; steps is then the most, 1000 unless given",
            ),
            edges(Edges::Dead),
            HEIGHTS,
        ],
    },
    Declaration {
        op: Op::Life,
        name: "life",
        help: "Runs Conway's Life, or any birth and survival rule. After a pattern, its rule and edges are the defaults.",
        layers: &[Layer::Cells],
        params: &[
            GENERATIONS,
            Param {
                name: "rule",
                kind: Kind::Rule,
                default: Value::Rule(Rule::LIFE),
                help: "as B36/S23 or 23/36, or Life, HighLife, Seeds, Day & Night or Maze",
            },
            edges(Edges::Wrap),
            HEIGHTS,
        ],
    },
    Declaration {
        op: Op::Pattern,
        name: "pattern",
        help: "Puts a Life pattern on the cells. With no size given, it sets the grid's.",
        layers: &[Layer::Cells],
        params: &[
            Param::optional(
                "file",
                Kind::File,
                "RLE, plaintext, Life 1.05 or 1.06 or macrocell, gzipped or not",
            ),
            Param::optional("rle", Kind::Text, "the pattern itself, in place of a file"),
            Param::choice(
                "mode",
                0,
                &["replace", "add", "erase"],
                "what becomes of the cells that are there",
            ),
            Param::optional("x", PLACE, "the column of its top-left cell; centred if left out"),
            Param::optional("y", PLACE, "the row of its top-left cell; centred if left out"),
            HEIGHTS,
        ],
    },
    Declaration {
        op: Op::Dungeon,
        name: "dungeon",
        help: "Splits a map into leaves, puts a room in each and joins them with halls.",
        layers: &[Layer::Dungeon],
        params: &[
            Param::whole("width", 80, [3, MAX_DUNGEON_SIDE], "tiles from west to east"),
            Param::whole("height", 50, [3, MAX_DUNGEON_SIDE], "tiles from north to south"),
            Param::whole("min_leaf", 6, [3, MAX_DUNGEON_SIDE], "no leaf has a shorter side"),
            Param::whole(
                "max_leaf",
                20,
                [5, 2 * MAX_DUNGEON_SIDE],
                "a leaf with a longer side always splits",
            ),
            Param::whole("min_room", 3, [1, MAX_DUNGEON_SIDE - 2], "no room has a shorter side"),
            Param::real("split_chance", 0.75, [0.0, 1.0], "chance that a leaf within max_leaf splits"),
            Param::whole(
                "hall_width",
                1,
                [1, 16],
                "halls narrow to one tile at doors, and where there is no room",
            ),
            Param::whole("loops", 0, [0, 100_000], "extra halls, each a short cut"),
            Param::whole("locks", 0, [0, 100_000], "locked doors that cannot be walked around"),
        ],
    },
    Declaration {
        op: Op::Cave,
        name: "cave",
        help: "Grows rock as islands grow, and makes one cave of the hollows. It leaves the cells and heights alone.",
        layers: &[Layer::Dungeon],
        params: &[
            Param::whole("width", 80, [12, MAX_DUNGEON_SIDE], "tiles from west to east"),
            Param::whole("height", 50, [12, MAX_DUNGEON_SIDE], "tiles from north to south"),
            Param::real("density", 0.45, [0.0, 1.0], "chance that a tile starts as rock"),
            Param::whole("steps", 4, [0, 1000], "generations to run, with rock as alive"),
            Param::whole("death_limit", 3, [0, 9], "rock with fewer neighbours crumbles"),
            BIRTH_LIMIT,
            Param::choice(
                "pockets",
                0,
                &["join", "remove"],
                "what becomes of the hollows apart from the largest",
            ),
            Param::whole(
                "min_pocket",
                8,
                [1, 100_000],
                "a smaller hollow is removed, unless it is the largest",
            ),
            Param::whole("hall_width", 2, [1, 16], "of the tunnels that join pockets"),
        ],
    },
    Declaration {
        op: Op::Level,
        name: "level",
        help: "Builds an asteroid level that holds exactly what its lists ask for. With none, it is a scrap job.",
        layers: &[Layer::Level],
        params: &[
            Param::whole("width", 2400, [100, 100_000], "from west to east"),
            Param::whole("height", 1600, [100, 100_000], "from north to south"),
            Param::real("spread", 0.5, [0.0, 1.0], "0 is condensed, and 1 scattered"),
            Param::real("ship_radius", 14.0, [1.0, 200.0], "of the disc that must reach everything"),
            Param::real("layer_thickness", 12.0, [2.0, 500.0], "of each depth inside an asteroid"),
            Param::optional(
                "asteroids",
                Kind::Rows(ASTEROIDS),
                "the stock; once it is given, the other lists default to empty",
            ),
            Param::optional("destruction", Kind::Rows(DESTRUCTION), "mining that was done before"),
            Param::optional("entities", Kind::Rows(ENTITIES), "things in open space"),
            Param::optional("resources", Kind::Rows(RESOURCES), "things inside asteroids"),
            Param::optional(
                "catalogue",
                Kind::File,
                "a TOML file of more sizes, types, shapes, presets and rules",
            ),
            Param::optional("file", Kind::File, "a level's JSON, to load in place of building one"),
        ],
    },
];

impl Declaration {
    pub fn named(name: &str) -> Result<&'static Self> {
        let found = OPS.iter().find(|op| op.name.eq_ignore_ascii_case(name.trim()));
        found.ok_or_else(|| Error::Input(unknown("op", name, &Vec::from_iter(OPS.iter().map(|op| op.name)))))
    }

    /// The parameters that it takes besides its own.
    pub fn shared(&self) -> &'static [Param] {
        if self.layers == [Layer::Height] { SHARED } else { COMMON }
    }
}
