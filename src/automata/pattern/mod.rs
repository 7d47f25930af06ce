//! Reading Life patterns. A file's format is told from its content.

mod macrocell;
mod mcell;
mod rle;
mod text;

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use glam::{BVec2, I64Vec2};

pub use rle::write_runs;

use super::tile_map::{MOST_WORDS, SIDE, planes_for};
use super::{Area, Rule, RuleName, Suffix, TileMap};
use crate::base::files::{lines, syntax_error};
use crate::base::{Error, Files, Result, Size, files, refuse};
use crate::import::heightmap;

/// Dead cells around a pattern that sets the grid's size.
const MARGIN: i64 = 128;
/// The longest side of the grid that a pattern on the plane sets, which is only a window.
const WINDOW_SIDE: i64 = 4096;

pub struct Pattern {
    /// The live cells, whose rectangle starts at (0, 0).
    pub live: TileMap,
    pub extent: I64Vec2,
    /// That rectangle's top-left cell, in the text's own coordinates.
    corner: I64Vec2,
    population: u64,
    pub header: Header,
    pub warning: Option<String>,
    /// The header's, once it has been found.
    rule: OnceLock<Rule>,
}

/// What a pattern file says besides its cells.
#[derive(Default)]
pub struct Header {
    pub rule: Option<RuleName>,
    /// `None` on an unbounded plane.
    pub grid: Option<Suffix>,
    pub generation: u64,
    /// The size that the text claims, in formats whose coordinates start at their own top-left.
    frame: Option<I64Vec2>,
    position: Option<I64Vec2>,
}

impl Header {
    /// Reads a rule, and the bounded grid after its colon, from `part`, which is a slice of `text`.
    fn read_rule(&mut self, text: &str, part: &str) -> Result<()> {
        let part = part.trim();
        let name = Some(part).filter(|part| !part.is_empty()).map(str::parse::<RuleName>);
        let name = name.transpose().map_err(|error| syntax_error(text, part, error))?;
        self.grid = name.as_ref().and_then(|name| name.suffix).filter(|suffix| suffix.topology.ends.any());
        self.rule = name.filter(|_| !part.starts_with(':'));
        Ok(())
    }

    /// The rule's, if it says without being looked for.
    fn states(&self) -> Option<u32> {
        Some(self.rule.as_ref()?.known()?.states)
    }

    /// Where the text's (0, 0) lies from the middle of its bounded grid, as Golly has it.
    fn origin(&self, grid: Suffix) -> I64Vec2 {
        let sides = grid.sides.as_i64vec2();
        let fits =
            |frame: I64Vec2| frame.min_element() > 0 && (frame.cmple(sides) | !grid.topology.ends).all();
        let fitting = |frame: I64Vec2| if fits(frame) { frame } else { sides };
        self.position.unwrap_or(self.frame.map_or(I64Vec2::ZERO, |frame| -(fitting(frame) / 2)))
    }
}

/// Takes `length` cells in a state that is not 0, from a place eastwards.
trait Sink {
    fn run(&mut self, start: I64Vec2, length: i64, state: u8);
}

/// What is known of a pattern before any memory is spent on it.
#[derive(Clone, Copy)]
struct Measure {
    bounds: Area,
    population: u64,
    /// No fewer will hold it.
    tiles: u64,
    highest: u8,
}

impl Measure {
    const EMPTY: Self = Self { bounds: Area::EMPTY, population: 0, tiles: 0, highest: 0 };
}

impl Sink for Measure {
    fn run(&mut self, start: I64Vec2, length: i64, state: u8) {
        self.bounds = self.bounds.union(Area::new(start, I64Vec2::new(length, 1)));
        self.population = self.population.saturating_add(length as u64);
        self.tiles = self.tiles.max(self.population >> 10).max(length as u64 >> 5);
        self.highest = self.highest.max(state);
    }
}

impl Sink for Pattern {
    fn run(&mut self, start: I64Vec2, length: i64, state: u8) {
        self.live.set_run(start - self.corner, length, state);
    }
}

/// A reader, which is walked once to measure the pattern and once to fill it in.
trait Format {
    fn walk(&self, sink: &mut impl Sink) -> Result<()>;

    fn measure(&self) -> Result<Measure> {
        let mut measure = Measure::EMPTY;
        self.walk(&mut measure).map(|()| measure)
    }

    /// Whether it lacks the mark that should end it.
    fn is_open_ended(&self) -> bool {
        false
    }
}

fn no_pattern() -> Error {
    Error::input("no pattern was found in it, only comments or a header")
}

impl Pattern {
    pub fn open(files: &Files, path: &Path) -> Result<Self> {
        let (name, bytes) = files.read_unpacked(path)?.into_only_file(path)?;
        match Self::parse(&files::text(&bytes)) {
            Err(_) if heightmap::is_named_as_elevation(&name) => {
                refuse!("{} is a heightmap, and not a pattern: the step `import` reads it", name.display())
            }
            parsed => parsed.map_err(|error| error.in_file(&name)),
        }
    }

    pub fn parse(text: &str) -> Result<Self> {
        let Some(first) = lines(text).find(|line| !line.is_empty()) else {
            refuse!("it is empty, and should hold a pattern")
        };
        let starts =
            |mark: &str| first.get(..mark.len()).is_some_and(|start| start.eq_ignore_ascii_case(mark));
        let body = lines(text).find(|line| !line.is_empty() && !line.starts_with('#')).unwrap_or_default();
        let only = |allowed: &str| body.chars().all(|character| allowed.contains(character));
        // Rows of `o` and `.` could be RLE too, but that would end in `!` or hold a `$`.
        let is_drawn = || {
            body.starts_with('!')
                || (only(".Oo*") && (body.contains(['O', '*']) || !text.contains(['$', '!'])))
        };
        if starts("[M2]") {
            Self::read(macrocell::Macrocell::new(text)?)
        } else if starts("#MCell") || (body.is_empty() && mcell::MCell::has_cells(text)) {
            Self::read(mcell::MCell::new(text)?)
        } else if body.is_empty() {
            Err(no_pattern())
        } else if starts("#Life 1.06") || (only("0123456789+- \t") && body.contains([' ', '\t'])) {
            Self::read((text::Pairs(text), text::header(text)?))
        } else if starts("#Life") || is_drawn() {
            Self::read(text::Drawn::new(text)?)
        } else {
            Self::read(rle::Rle::new(text)?)
        }
    }

    fn read((format, header): (impl Format, Header)) -> Result<Self> {
        let Measure { bounds, population, tiles, highest } = format.measure()?;
        let Area { low, high } = bounds.or_zero();
        let extent @ I64Vec2 { x, y } = bounds.extent();
        let states = u32::from(highest) + 1;
        let most_tiles = MOST_WORDS / SIDE / planes_for(states);
        let limits = format!("a grid's side can be at most {}, and the unbounded plane", Size::MAX_SIDE);
        let too_many = || {
            refuse!(
                "the pattern is {x}x{y} cells, with {population} alive: {limits} holds at most {most_tiles} tiles of 32x32"
            )
        };
        if extent.max_element() > Area::PLANE.high.x {
            refuse!("the pattern is {x}x{y} cells: {limits} takes one of at most {}", Area::PLANE.high.x);
        } else if tiles.min(((extent + 31) >> 5i64).element_product() as u64) > most_tiles as u64 {
            return too_many();
        }
        let unfilled = header.frame.filter(|frame| high.cmplt(*frame).any() && format.is_open_ended());
        let warning = unfilled.map(|I64Vec2 { x, y }| {
            let filled = format!("fills only {}x{} of its header's {x}x{y}", high.x, high.y);
            format!("it has no closing `!` and {filled}, so it may have been cut short")
        });
        let live = TileMap::new(states);
        let mut pattern =
            Self { live, extent, corner: low, population, header, warning, rule: OnceLock::new() };
        format.walk(&mut pattern)?;
        if pattern.live.stored_words() > MOST_WORDS { too_many() } else { Ok(pattern) }
    }

    /// The rule that the pattern names. It is looked for once, and only then are the `folders` listed.
    pub fn rule(&self, files: &Files, folders: impl FnOnce() -> Vec<PathBuf>) -> Result<Option<&Rule>> {
        if let (Some(name), None) = (&self.header.rule, self.rule.get()) {
            let rule = name.find(files, &folders())?;
            if self.live.states > rule.states {
                let last = rule.states - 1;
                refuse!(
                    "it has a cell in state {}, and the states of {rule} end at {last}",
                    self.live.states - 1
                );
            }
            let _ = self.rule.set(rule);
        }
        Ok(self.found_rule())
    }

    pub fn found_rule(&self) -> Option<&Rule> {
        self.rule.get()
    }

    /// Whether only the plane can hold it. One that is mostly alive is more likely a slip, and must ask for that.
    pub fn needs_plane(&self) -> bool {
        let is_sparse = self.population < self.extent.element_product() as u64 / 2;
        self.header.grid.is_none() && self.exceeds_any_grid() && is_sparse
    }

    /// Whether a side of the pattern is longer than a grid's may be.
    pub fn exceeds_any_grid(&self) -> bool {
        self.extent.max_element() > Size::MAX_SIDE.into()
    }

    /// Where its live cells start, from the cell that `x` and `y` name.
    pub fn inset(&self) -> I64Vec2 {
        if self.header.frame.is_some() { self.corner } else { I64Vec2::ZERO }
    }

    /// The grid that it asks for.
    pub fn grid(&self, is_window: bool) -> Size {
        let largest = Size::MAX_SIDE.into();
        let longest = if is_window || self.exceeds_any_grid() { WINDOW_SIDE } else { largest };
        let roomy = (self.extent.max(I64Vec2::X) + 2 * MARGIN).min(I64Vec2::splat(longest));
        let roomy = Size { width: roomy.x as u32, height: roomy.y as u32 };
        self.header.grid.map_or(roomy, |own| own.size(roomy))
    }

    /// The grid's cell that the live rectangle starts at. It must fit between any `ends`. `at` is where the user
    /// put it.
    pub fn place(&self, at: [Option<i32>; 2], size: Size, ends: BVec2) -> Result<I64Vec2> {
        let grid = size.sides().as_i64vec2();
        let extent = self.extent;
        let centred = grid / 2 - extent / 2;
        let usual = match (self.header.grid, self.header.frame) {
            (Some(own), _) if own.size(size) == size => {
                let from_middle =
                    self.header.origin(own).saturating_add(self.corner).clamp(-grid * 2, grid * 2);
                I64Vec2::select(own.topology.ends, grid / 2 + from_middle, centred)
            }
            // A whole grid, as it was written out.
            (_, Some(frame)) if frame == grid && (self.corner + extent).cmple(grid).all() => self.corner,
            _ => centred,
        };
        let given = |axis: usize| at[axis].map_or(usual[axis], |at| i64::from(at) + self.inset()[axis]);
        let start = I64Vec2::new(given(0), given(1));
        if extent.y == 0 {
            return Ok(I64Vec2::ZERO);
        }
        let I64Vec2 { x, y } = extent;
        if ((start.cmplt(I64Vec2::ZERO) | (start + extent).cmpgt(grid)) & ends).any() {
            let too_large = extent.cmpgt(grid).any();
            let needed = if too_large { extent } else { extent.max(start + extent).max(grid) };
            let at = if too_large { String::new() } else { format!(" at ({}, {})", start.x, start.y) };
            let remedy = match needed.max_element() {
                _ if needed == grid => "x and y of 0 or more".into(),
                side if side > Size::MAX_SIDE.into() => {
                    format!("a side above the limit of {}", Size::MAX_SIDE)
                }
                _ => format!("a size of at least {}x{}", needed.x, needed.y),
            };
            refuse!(
                "the pattern is {x}x{y} cells and does not fit the {size} grid{at}: it needs {remedy}, or edges=none"
            );
        } else if !Area::PLANE.contains(Area::new(start, extent)) {
            refuse!("the pattern would reach past {}, where the plane ends", Area::PLANE.high.x);
        }
        Ok(start)
    }
}
