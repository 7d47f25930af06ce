//! Reading Life patterns, and placing them on a grid.
//!
//! The formats are RLE, macrocell, MCell, plaintext, Life 1.05 and Life 1.06. A file's format is told from
//! its content, and not from its name.
//!
//! Every format is read as *runs*: rows of cells in one state. A short file can describe a vast pattern, so
//! it is walked twice: once to summarise it and check it against the limits, and once to store its cells.

mod macrocell;
mod mcell;
mod rle;
mod text;

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use glam::{BVec2, I64Vec2};

pub use rle::write_runs;

use super::tile_map::{MAX_WORDS, TILE_SIDE, planes_for};
use super::{Area, Rule, RuleName, Suffix, TileMap};
use crate::base::files::{lines, syntax_error};
use crate::base::{Error, Files, Result, Size, files, refuse};
use crate::import::heightmap;

/// The number of dead cells that are left on each side of a pattern that sets the grid's size.
const MARGIN: i64 = 128;
/// The longest side, in cells, of the grid that a pattern on the unbounded plane sets. That grid is only a
/// window.
const WINDOW_SIDE: i64 = 4096;

/// A pattern that has been read from a file or from text.
pub struct Pattern {
    /// The live cells, moved so that the rectangle that holds them starts at (0, 0).
    pub live: TileMap,
    /// The width and height of that rectangle, in cells.
    pub extent: I64Vec2,
    /// The north-west cell of the live cells' rectangle, in the text's own coordinates.
    corner: I64Vec2,
    population: u64,
    pub header: Header,
    /// A warning for the user, if the text seems to have been cut short.
    pub warning: Option<String>,
    /// The rule that the header names, once [`Pattern::rule`] has looked it up.
    rule: OnceLock<Rule>,
}

/// What a pattern file says besides its cells.
#[derive(Default)]
pub struct Header {
    pub rule: Option<RuleName>,
    /// The surface and size that the rule's suffix states, or `None` for the unbounded plane.
    pub grid: Option<Suffix>,
    /// The generation at which the pattern was saved.
    pub generation: u64,
    /// The width and height that the text claims, in formats whose coordinates start at their own north-west
    /// corner.
    frame: Option<I64Vec2>,
    /// Where the text says that its (0, 0) lies in Golly's coordinates, whose origin is the middle of the grid.
    position: Option<I64Vec2>,
}

impl Header {
    /// Reads a rule, and the bounded grid after its colon, from `part`, which is a slice of `text`.
    fn read_rule(&mut self, text: &str, part: &str) -> Result<()> {
        let part = part.trim();
        self.grid = None;
        self.rule = None;
        if part.is_empty() {
            return Ok(());
        }
        let name: RuleName = part.parse().map_err(|error| syntax_error(text, part, error))?;
        self.grid = name.suffix.filter(|suffix| suffix.topology.ends.any());
        // A suffix that comes alone names no rule.
        if !part.starts_with(':') {
            self.rule = Some(name);
        }
        Ok(())
    }

    /// The rule's number of states, if that is known without looking for a rule file.
    fn states(&self) -> Option<u32> {
        Some(self.rule.as_ref()?.known()?.states)
    }

    /// Where the text's (0, 0) lies from the middle of its bounded grid, as Golly has it.
    fn origin(&self, grid: Suffix) -> I64Vec2 {
        match (self.position, self.frame) {
            (Some(position), _) => position,
            (None, Some(frame)) => {
                // A frame that fits is centred. Any other starts at the grid's corner.
                let sides = grid.sides.as_i64vec2();
                let fits = frame.min_element() > 0 && (frame.cmple(sides) | !grid.topology.ends).all();
                let centred = if fits { frame } else { sides };
                -(centred / 2)
            }
            (None, None) => I64Vec2::ZERO,
        }
    }
}

/// Receives a pattern's live cells from a [`PatternReader`].
trait RunSink {
    /// Takes `length` cells from `start` eastwards, in a state that is not 0.
    fn add_run(&mut self, start: I64Vec2, length: i64, state: u8);
}

/// What is known of a pattern before any memory is spent on it.
#[derive(Clone, Copy)]
struct Summary {
    /// The smallest rectangle that holds the live cells.
    bounds: Area,
    population: u64,
    /// A lower bound on the number of tiles that the live cells need.
    tiles: u64,
    highest_state: u8,
}

impl Summary {
    const EMPTY: Self = Self { bounds: Area::EMPTY, population: 0, tiles: 0, highest_state: 0 };
}

impl RunSink for Summary {
    fn add_run(&mut self, start: I64Vec2, length: i64, state: u8) {
        self.bounds = self.bounds.union(Area::new(start, I64Vec2::new(length, 1)));
        self.population = self.population.saturating_add(length as u64);
        // A tile holds 2^10 cells, and 2^5 of any one row.
        self.tiles = self.tiles.max(self.population >> 10).max(length as u64 >> 5);
        self.highest_state = self.highest_state.max(state);
    }
}

impl RunSink for Pattern {
    fn add_run(&mut self, start: I64Vec2, length: i64, state: u8) {
        self.live.set_run(start - self.corner, length, state);
    }
}

/// The reader of one format, once it has read a file's header.
trait PatternReader {
    /// Gives the sink every run of live cells, in the text's own coordinates.
    fn walk(&self, sink: &mut impl RunSink) -> Result<()>;

    fn summary(&self) -> Result<Summary> {
        let mut summary = Summary::EMPTY;
        self.walk(&mut summary)?;
        Ok(summary)
    }

    /// Whether the text lacks the mark that should end it.
    fn is_open_ended(&self) -> bool {
        false
    }
}

fn no_pattern() -> Error {
    Error::input("no pattern was found in it, only comments or a header")
}

impl Pattern {
    /// Reads a pattern file, which may be compressed or be the only file in an archive.
    pub fn open(files: &Files, path: &Path) -> Result<Self> {
        let (name, bytes) = files.read_unpacked(path)?.into_only_file(path)?;
        match Self::parse(&files::text(&bytes)) {
            Err(_) if heightmap::is_named_as_elevation(&name) => {
                refuse!(BadFile: "{} is a heightmap, and not a pattern: the step `import` reads it", name.display())
            }
            parsed => parsed.map_err(|error| error.in_file(&name)),
        }
    }

    /// Reads a pattern in any of the formats.
    pub fn parse(text: &str) -> Result<Self> {
        let Some(first) = lines(text).find(|line| !line.is_empty()) else {
            refuse!("it is empty, and should hold a pattern")
        };
        let starts_with_mark =
            |mark: &str| first.get(..mark.len()).is_some_and(|start| start.eq_ignore_ascii_case(mark));
        let body = lines(text).find(|line| !line.is_empty() && !line.starts_with('#')).unwrap_or_default();
        let body_has_only = |allowed: &str| body.chars().all(|character| allowed.contains(character));
        // Rows of `o` and `.` could be RLE too, but that would end in `!` or hold a `$`.
        let is_drawn = || {
            body.starts_with('!')
                || (body_has_only(".Oo*") && (body.contains(['O', '*']) || !text.contains(['$', '!'])))
        };
        if starts_with_mark("[M2]") {
            Self::read(macrocell::Macrocell::new(text)?)
        } else if starts_with_mark("#MCell") || (body.is_empty() && mcell::MCell::has_cells(text)) {
            Self::read(mcell::MCell::new(text)?)
        } else if body.is_empty() {
            Err(no_pattern())
        } else if starts_with_mark("#Life 1.06")
            || (body_has_only("0123456789+- \t") && body.contains([' ', '\t']))
        {
            Self::read((text::CoordinateList(text), text::header(text)?))
        } else if starts_with_mark("#Life") || is_drawn() {
            Self::read(text::CellRows::new(text)?)
        } else {
            Self::read(rle::Rle::new(text)?)
        }
    }

    /// Checks a pattern against the limits, and then stores its cells.
    fn read((reader, header): (impl PatternReader, Header)) -> Result<Self> {
        let Summary { bounds, population, tiles, highest_state } = reader.summary()?;
        let Area { low, high } = bounds.or_zero();
        let extent @ I64Vec2 { x, y } = bounds.extent();
        let states = u32::from(highest_state) + 1;
        let max_tiles = MAX_WORDS / TILE_SIDE / planes_for(states);
        let limits = format!("a grid's side can be at most {}, and the unbounded plane", Size::MAX_SIDE);
        let too_many = || {
            refuse!(
                OverLimit: "the pattern is {x}x{y} cells, with {population} alive: {limits} holds at most {max_tiles} tiles of 32x32"
            )
        };
        if extent.max_element() > Area::PLANE.high.x {
            refuse!(OverLimit: "the pattern is {x}x{y} cells: {limits} takes one of at most {}", Area::PLANE.high.x);
        } else if tiles.min(((extent + 31) >> 5i64).element_product() as u64) > max_tiles as u64 {
            return too_many();
        }
        let mut warning = None;
        if let Some(frame) = header.frame
            && high.cmplt(frame).any()
            && reader.is_open_ended()
        {
            let filled = format!("fills only {}x{} of its header's {}x{}", high.x, high.y, frame.x, frame.y);
            warning = Some(format!("it has no closing `!` and {filled}, so it may have been cut short"));
        }
        let live = TileMap::new(states);
        let mut pattern =
            Self { live, extent, corner: low, population, header, warning, rule: OnceLock::new() };
        reader.walk(&mut pattern)?;
        if pattern.live.stored_words() > MAX_WORDS { too_many() } else { Ok(pattern) }
    }

    /// The rule that the pattern names, if it names one. It is looked for only on the first call, and
    /// `folders` is called only then.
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
        Ok(self.resolved_rule())
    }

    /// The rule that the pattern names, if [`Pattern::rule`] has already looked it up.
    pub fn resolved_rule(&self) -> Option<&Rule> {
        self.rule.get()
    }

    /// About the most words of memory that a pattern's text could fill, found without parsing it. A few characters can
    /// stand for millions of cells.
    pub fn most_words(text: &str) -> usize {
        // A macrocell file can double its cells with each line.
        if text.contains("[M2]") {
            return MAX_WORDS;
        }
        // In RLE, a run of live cells may need a word for each cell, since a tile has as many rows as a word has bits.
        let mut words = 0usize;
        let mut count = 0usize;
        for byte in text.bytes().filter(|byte| !byte.is_ascii_whitespace()) {
            if byte.is_ascii_digit() {
                count = count.saturating_mul(10).saturating_add(usize::from(byte - b'0'));
                continue;
            }
            if !b"b.$,".contains(&byte) {
                words = words.saturating_add(count.max(1));
            }
            count = 0;
        }
        words.min(MAX_WORDS)
    }

    /// Whether the pattern should go on the unbounded plane because no grid can hold it. One that fills half
    /// of its rectangle is more likely a mistyped count, so the user must ask for the plane.
    pub fn needs_plane(&self) -> bool {
        let is_sparse = self.population < self.extent.element_product() as u64 / 2;
        self.header.grid.is_none() && self.exceeds_any_grid() && is_sparse
    }

    /// Whether a side of the pattern is longer than a grid's may be.
    pub fn exceeds_any_grid(&self) -> bool {
        self.extent.max_element() > Size::MAX_SIDE.into()
    }

    /// The offset of the live cells' rectangle from the cell that a step's `x` and `y` place.
    pub fn inset(&self) -> I64Vec2 {
        if self.header.frame.is_some() { self.corner } else { I64Vec2::ZERO }
    }

    /// The size of grid that the pattern asks for: its suffix's, or else its own with a margin. `is_window`
    /// says that the grid is only a window on the unbounded plane.
    pub fn grid(&self, is_window: bool) -> Size {
        let largest = Size::MAX_SIDE.into();
        let longest = if is_window || self.exceeds_any_grid() { WINDOW_SIDE } else { largest };
        let roomy = (self.extent.max(I64Vec2::X) + 2 * MARGIN).min(I64Vec2::splat(longest));
        let roomy = Size { width: roomy.x as u32, height: roomy.y as u32 };
        self.header.grid.map_or(roomy, |own| own.size(roomy))
    }

    /// The grid's cell at which the live cells' rectangle starts. `at` is the `x` and `y` that the user gave,
    /// if any. It is refused unless the rectangle fits the grid along each axis that `ends`.
    pub fn place(&self, at: [Option<i32>; 2], size: Size, ends: BVec2) -> Result<I64Vec2> {
        let extent = self.extent;
        if extent.y == 0 {
            return Ok(I64Vec2::ZERO);
        }
        let mut start = self.default_start(size);
        for (axis, given) in at.into_iter().enumerate() {
            if let Some(given) = given {
                start[axis] = i64::from(given) + self.inset()[axis];
            }
        }
        let overhangs = start.cmplt(I64Vec2::ZERO) | (start + extent).cmpgt(size.sides().as_i64vec2());
        if (overhangs & ends).any() {
            refuse!(DoesNotFit: "{}", self.misfit_message(start, size));
        }
        if !Area::PLANE.contains(Area::new(start, extent)) {
            refuse!(OverLimit: "the pattern would reach past {}, where the plane ends", Area::PLANE.high.x);
        }
        Ok(start)
    }

    /// Where the live cells' rectangle starts if the user does not say: where the file had it on a grid of
    /// this size, or else in the middle.
    fn default_start(&self, size: Size) -> I64Vec2 {
        let grid = size.sides().as_i64vec2();
        let centred = grid / 2 - self.extent / 2;
        match (self.header.grid, self.header.frame) {
            (Some(own), _) if own.size(size) == size => {
                let from_middle =
                    self.header.origin(own).saturating_add(self.corner).clamp(-grid * 2, grid * 2);
                I64Vec2::select(own.topology.ends, grid / 2 + from_middle, centred)
            }
            // The file holds a whole grid, as it was written out.
            (_, Some(frame)) if frame == grid && (self.corner + self.extent).cmple(grid).all() => self.corner,
            _ => centred,
        }
    }

    /// The message for a pattern that does not fit the grid when it starts at `start`. It says what would help.
    fn misfit_message(&self, start: I64Vec2, size: Size) -> String {
        let grid = size.sides().as_i64vec2();
        let extent @ I64Vec2 { x, y } = self.extent;
        let too_large = extent.cmpgt(grid).any();
        let needed = if too_large { extent } else { extent.max(start + extent).max(grid) };
        let at = if too_large { String::new() } else { format!(" at ({}, {})", start.x, start.y) };
        let remedy = if needed == grid {
            "x and y of 0 or more".into()
        } else if needed.max_element() > Size::MAX_SIDE.into() {
            format!("a side above the limit of {}", Size::MAX_SIDE)
        } else {
            format!("a size of at least {}x{}", needed.x, needed.y)
        };
        format!(
            "the pattern is {x}x{y} cells and does not fit the {size} grid{at}: it needs {remedy}, or edges=none"
        )
    }
}
