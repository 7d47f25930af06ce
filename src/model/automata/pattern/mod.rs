//! Reading Life patterns. A file's format is told from its content.

mod macrocell;
mod mcell;
mod rle;
mod text;

use std::io::Read;
use std::path::Path;

use glam::I64Vec2;

use super::{Edges, Rule};
use crate::base::{Cells, Error, Files, Result, Size, files, refuse};

/// Dead cells around a pattern that sets the grid's size.
const MARGIN: i64 = 128;

pub struct Pattern {
    /// The rectangle that holds the live cells, which may be narrower than any grid.
    live: Cells,
    /// That rectangle's top-left cell, in the text's own coordinates.
    corner: I64Vec2,
    pub header: Header,
    pub warning: Option<String>,
}

/// What a pattern file says besides its cells.
#[derive(Default)]
pub struct Header {
    pub rule: Option<Rule>,
    grid: Option<(Size, Edges)>,
    pub generation: u64,
    /// The size that the text claims, in formats whose coordinates start at their own top-left.
    frame: Option<I64Vec2>,
    position: Option<I64Vec2>,
}

impl Header {
    /// Reads a rule, and the bounded grid after its colon, from `part`, which is a slice of `text`.
    fn read_rule(&mut self, text: &str, part: &str) -> Result<()> {
        let located = |error: Error| syntax_error(text, part.trim_start(), error);
        let (rule, grid) = part.split_once(':').unzip();
        let rule = Some(rule.unwrap_or(part).trim()).filter(|rule| !rule.is_empty());
        self.rule = rule.map(str::parse::<Rule>).transpose().map_err(located)?;
        self.grid = grid.map(str::trim).map(bounded_grid).transpose().map_err(located)?;
        Ok(())
    }

    /// Where the text's (0, 0) lies from the middle of its bounded grid, as Golly has it.
    fn origin(&self, grid: I64Vec2) -> I64Vec2 {
        let fitting =
            |frame: I64Vec2| if frame.min_element() > 0 && frame.cmple(grid).all() { frame } else { grid };
        self.position.unwrap_or(self.frame.map_or(I64Vec2::ZERO, |frame| -(fitting(frame) / 2)))
    }
}

fn bounded_grid(text: &str) -> Result<(Size, Edges)> {
    let (letter, sides) = text.split_at(text.ceil_char_boundary(1));
    let (width, height) = sides.split_once(',').unwrap_or((sides, sides));
    let topology = match (&*letter.to_uppercase(), width.trim().parse(), height.trim().parse()) {
        ("T" | "P", Ok(0), Ok(_)) | ("T" | "P", Ok(_), Ok(0)) => "an endless strip or tube",
        ("T", Ok(width), Ok(height)) => return Ok((Size::new(width, height)?, Edges::Wrap)),
        ("P", Ok(width), Ok(height)) => return Ok((Size::new(width, height)?, Edges::Dead)),
        ("T", ..) if sides.contains(['+', '-']) => "a shifted torus",
        ("K", ..) => "a Klein bottle",
        ("C", ..) => "a cross-surface",
        ("S", ..) => "a sphere",
        _ => "not a grid that is known",
    };
    refuse!("`:{text}` is {topology}; terrakiln runs a torus (:Tw,h) and a bounded plane (:Pw,h)")
}

/// Takes `length` live cells, from a place eastwards.
trait Sink {
    fn run(&mut self, start: I64Vec2, length: i64);
}

/// The first live column and row, and those after the last.
#[derive(Clone, Copy)]
struct Bounds([I64Vec2; 2]);

impl Bounds {
    const EMPTY: Self = Self([I64Vec2::MAX, I64Vec2::MIN]);

    fn is_empty(self) -> bool {
        self.0[0].x > self.0[1].x
    }

    fn add(&mut self, low: I64Vec2, high: I64Vec2) {
        self.0 = [self.0[0].min(low), self.0[1].max(high)];
    }
}

impl Sink for Bounds {
    fn run(&mut self, start: I64Vec2, length: i64) {
        self.add(start, start + I64Vec2::new(length, 1));
    }
}

impl Sink for Pattern {
    fn run(&mut self, start: I64Vec2, length: i64) {
        let at = start - self.corner;
        let pitch = self.live.size().words_per_row();
        let row = &mut self.live.grid.words[at.y as usize * pitch..];
        let mut x = at.x as usize;
        let end = (at.x + length) as usize;
        while x < end {
            let taken = (32 - x % 32).min(end - x);
            row[x / 32] |= u32::MAX >> (32 - taken) << (x % 32);
            x += taken;
        }
    }
}

/// A reader, which is walked once to measure the pattern and once to fill it in.
trait Format {
    fn walk(&self, sink: &mut impl Sink) -> Result<()>;

    fn bounds(&self) -> Result<Bounds> {
        let mut bounds = Bounds::EMPTY;
        self.walk(&mut bounds).map(|()| bounds)
    }

    /// Whether it lacks the mark that should end it.
    fn is_open_ended(&self) -> bool {
        false
    }
}

/// An error at the start of `part`, which is a slice of `text`.
fn syntax_error(text: &str, part: &str, problem: impl std::fmt::Display) -> Error {
    Error::Input(format!("{}: {problem}", files::position(text, part)))
}

fn no_pattern() -> Error {
    Error::Input("no pattern was found in it, only comments or a header".into())
}

/// Lines, however they end, without the space around them.
fn lines(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.split_terminator('\n')
        .flat_map(|line| line.strip_suffix('\r').unwrap_or(line).split('\r'))
        .map(str::trim)
}

impl Pattern {
    pub fn open(files: &Files, path: &Path) -> Result<Self> {
        Self::from_bytes(&files.read(path, files::MAX_BYTES)?).map_err(|error| error.at(path.display()))
    }

    fn from_bytes(bytes: &[u8]) -> Result<Self> {
        if !bytes.starts_with(&[0x1f, 0x8b]) {
            return Self::parse(&files::text(bytes));
        }
        // It is measured first, so that one which expands without end takes no memory.
        let unpacked = || flate2::read::MultiGzDecoder::new(bytes).take(files::MAX_BYTES + 1);
        let damaged = |error| Error::Input(format!("its gzip data is damaged: {error}"));
        let length = std::io::copy(&mut unpacked(), &mut std::io::sink()).map_err(damaged)?;
        if length > files::MAX_BYTES {
            refuse!("it expands to more than {} GiB, the limit for an input", files::MAX_BYTES >> 30);
        }
        let mut text = crate::base::zeroed(length as usize)?;
        unpacked().read_exact(&mut text).map_err(damaged)?;
        Self::parse(&files::text(&text))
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
        let bounds = format.bounds()?;
        let [low, high] = if bounds.is_empty() { [I64Vec2::ZERO; 2] } else { bounds.0 };
        let extent = high.saturating_sub(low);
        if extent.max_element() > Size::MAX_SIDE.into() {
            let I64Vec2 { x, y } = extent;
            refuse!("the pattern is {x}x{y} cells, and a grid's side can be at most {}", Size::MAX_SIDE);
        }
        let live = Cells::dead(Size { width: extent.x.max(1) as u32, height: extent.y as u32 })?;
        let unfilled = header.frame.filter(|frame| high.cmplt(*frame).any() && format.is_open_ended());
        let warning = unfilled.map(|I64Vec2 { x, y }| {
            let filled = format!("fills only {}x{} of its header's {x}x{y}", high.x, high.y);
            format!("it has no closing `!` and {filled}, so it may have been cut short")
        });
        let mut pattern = Self { live, corner: low, header, warning };
        format.walk(&mut pattern).map(|()| pattern)
    }

    /// `None` if the file is on an unbounded plane.
    pub fn edges(&self) -> Option<Edges> {
        self.header.grid.map(|(_, edges)| edges)
    }

    pub fn extent(&self) -> I64Vec2 {
        self.live.size().sides().as_i64vec2()
    }

    /// Where its live cells start, from the cell that `x` and `y` name.
    pub fn inset(&self) -> I64Vec2 {
        if self.header.frame.is_some() { self.corner } else { I64Vec2::ZERO }
    }

    /// The grid that it asks for.
    pub fn grid(&self) -> Size {
        let roomy = (self.extent() + 2 * MARGIN).min(I64Vec2::splat(Size::MAX_SIDE.into()));
        self.header.grid.map_or(Size { width: roomy.x as u32, height: roomy.y as u32 }, |(size, _)| size)
    }

    /// The grid's cell that the live rectangle starts at, if all of it fits. `at` is where the user put it.
    pub fn place(&self, at: [Option<i32>; 2], size: Size) -> Result<[u32; 2]> {
        let grid = size.sides().as_i64vec2();
        let extent = self.extent();
        let usual = match (self.header.grid, self.header.frame) {
            (Some((own, _)), _) if own == size => {
                grid / 2 + self.header.origin(grid).saturating_add(self.corner).clamp(-grid * 2, grid * 2)
            }
            // A whole grid, as it was written out.
            (_, Some(frame)) if frame == grid && (self.corner + extent).cmple(grid).all() => self.corner,
            _ => grid / 2 - extent / 2,
        };
        let given = |axis: usize| at[axis].map_or(usual[axis], |at| i64::from(at) + self.inset()[axis]);
        let start = I64Vec2::new(given(0), given(1));
        if extent.y == 0 {
            return Ok([0; 2]);
        }
        if start.min_element() < 0 || (start + extent).cmpgt(grid).any() {
            let too_large = extent.cmpgt(grid).any();
            let needed = if too_large { extent } else { extent.max(start + extent).max(grid) };
            let at = if too_large { String::new() } else { format!(" at ({}, {})", start.x, start.y) };
            let remedy = if needed == grid {
                "x and y of 0 or more".into()
            } else {
                format!("a size of at least {}x{}", needed.x, needed.y)
            };
            let I64Vec2 { x, y } = extent;
            refuse!("the pattern is {x}x{y} cells and does not fit the {size} grid{at}: it needs {remedy}");
        }
        Ok(start.as_uvec2().into())
    }

    /// Some of its rows, moved `left` cells east into rows of `pitch` words.
    pub fn rows_at(&self, rows: std::ops::Range<u32>, left: u32, pitch: usize) -> Vec<u32> {
        let mut words = vec![0; rows.len() * pitch];
        for (to, from) in words.chunks_exact_mut(pitch).zip(self.live.rows().skip(rows.start as usize)) {
            let mut carried = 0;
            for (to, from) in to[left as usize / 32..].iter_mut().zip(from.iter().chain(&[0])) {
                carried = carried >> 32 | u64::from(*from) << (left % 32);
                *to = carried as u32;
            }
        }
        words
    }
}
