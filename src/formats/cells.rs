//! An automaton's cells as a pattern file or a picture.
//!
//! RLE is Golly's run-length format. Its header gives the rule, with a suffix for a bounded surface, and a `#CXRLE` line
//! gives the generation and the position. Plaintext (`.cells`) draws each cell as `.` or `O`.
//!
//! Cells are read as *words*, each of which holds the states of 32 cells in a row.

use std::io::{self, Write};
use std::path::Path;

use bytemuck::TransparentWrapper;
use glam::I64Vec2;
use png::{BitDepth, ColorType};

use super::format::Job;
use super::{Notes, Options};
use crate::automata::tile_map::{Word, Words, bounds_of, words_of};
use crate::automata::{Area, Automaton, Board, Edges, LifeLike, TileMap, write_runs};
use crate::base::{Cells, Result, Size, refuse};
use crate::ops::{CELLS, History};

/// The kinds of file that hold cells.
#[derive(Clone, Copy, PartialEq)]
pub enum PatternFormat {
    Rle,
    Plaintext,
    Png,
}

/// Where a world keeps its cells.
enum Source<'a> {
    /// A bit for each point of the grid.
    Grid(&'a Cells),
    /// Sparse tiles, which can hold more than two states, and cells beyond the grid.
    Tiles(&'a TileMap),
}

impl Source<'_> {
    fn words(&self) -> Words<'_> {
        match self {
            Self::Grid(cells) => words_of(cells),
            Self::Tiles(tiles) => tiles.words(),
        }
    }
}

/// The cells that are written, with all that a file says about them.
struct Pattern<'a> {
    source: Source<'a>,
    /// The rectangle of cells that the file holds.
    area: Area,
    /// The size of the world's grid.
    grid: Size,
    history: &'a History,
    /// Whether any cell is in a state above 1.
    has_states: bool,
}

pub async fn save(job: Job<'_>, format: PatternFormat) -> Result<Notes> {
    let Job { world, path, options, mut out, .. } = job;
    let history = &world.state.automata().history().clone();
    let grid = world.size();
    let board_bounds = world.state.automata().board().map(Board::bounds);
    let (tiles, cells);
    let source = match world.state.automata().board() {
        Some(board) => {
            tiles = board.read().await?;
            Source::Tiles(&tiles)
        }
        None => {
            cells = world.read(CELLS).await?;
            Source::Grid(Cells::wrap_ref(&*cells))
        }
    };
    // Cells on the plane may lie beyond the grid. The file then holds their rectangle, so that none is left out.
    let outgrows_grid = board_bounds.is_some_and(|live| !Area::from(grid).contains(live));
    let area = if options.crop || outgrows_grid { bounds_of(source.words()).or_zero() } else { grid.into() };
    let has_states =
        matches!(source, Source::Tiles(_)) && source.words().any(|(_, word)| word.0[1..] != [0; 7]);
    let pattern = Pattern { source, area, grid, history, has_states };
    pattern.check_fits(format, path)?;
    out.write(path, |out| match format {
        PatternFormat::Rle => pattern.write_rle(options, out),
        PatternFormat::Plaintext => pattern.write_plaintext(out),
        PatternFormat::Png => pattern.write_png(out),
    })?;
    out.commit(path)?;
    Ok(warnings(format, &history.latest))
}

/// The warnings about what Golly will not know from a file in this format.
fn warnings(format: PatternFormat, Automaton { rule, topology }: &Automaton) -> Notes {
    match format {
        PatternFormat::Plaintext if rule.life_like() != Some(LifeLike::LIFE) => vec![format!(
            "  warning: Golly reads no rule from a .cells file, and will run Life and not {rule}: use .rle"
        )],
        PatternFormat::Rle if topology.has_live_edges() => {
            vec!["  warning: RLE cannot state live edges, so they will be dead".into()]
        }
        _ => Notes::new(),
    }
}

impl Pattern<'_> {
    /// Refuses a format that cannot hold these cells.
    fn check_fits(&self, format: PatternFormat, path: &Path) -> Result<()> {
        let path = path.display();
        let rule = &self.history.latest.rule;
        let I64Vec2 { x: width, y: height } = self.area.extent();
        if format != PatternFormat::Rle && width.max(height) > Size::MAX_SIDE.into() {
            refuse!(
                Output: "cannot write {path}: the cells cover {width}x{height}, and a side may be at most {}: use .rle",
                Size::MAX_SIDE
            );
        }
        if format == PatternFormat::Plaintext && self.has_states {
            refuse!(Output: "cannot write {path}: plaintext has only two states, so use .rle");
        }
        if format == PatternFormat::Rle && self.has_states && rule.states == 2 {
            refuse!(
                Output: "cannot write {path}: some cells are in states that {rule} lacks, so it would not load: run \
                 `life` with their rule first, for 0 steps"
            );
        }
        Ok(())
    }

    fn write_rle(&self, options: &Options, mut out: impl Write) -> io::Result<()> {
        let History { generation, latest: Automaton { rule, topology }, .. } = self.history;
        // Cropping takes a pattern out of a plain grid. Any other surface is part of what the pattern is, and so is the
        // pattern's position on it.
        let is_plain_grid = topology.edges().is_some();
        let suffix = if is_plain_grid && options.crop { None } else { topology.suffix(self.grid) };
        // Golly reads the `#CXRLE` line only at the very start. Its positions are from the middle of the grid.
        if !is_plain_grid {
            let I64Vec2 { x, y } = self.area.low - Area::from(self.grid).high / 2;
            writeln!(out, "#CXRLE Pos={x},{y} Gen={generation}")?;
        } else if *generation > 0 {
            writeln!(out, "#CXRLE Gen={generation}")?;
        }
        writeln!(out, "#C Generation {generation}")?;
        if topology.edges() == Some(Edges::Alive) {
            writeln!(out, "#C Made with live edges, which RLE cannot state")?;
        }
        let I64Vec2 { x, y } = self.area.extent();
        writeln!(
            out,
            "x = {x}, y = {y}, rule = {rule}{}",
            suffix.map(|suffix| suffix.to_string()).unwrap_or_default()
        )?;
        write_runs(self.source.words(), self.area.low, self.has_states || rule.states > 2, out)
    }

    /// Each row of an area. A row starts as `length` zeros, and `put` is called for each word in it, with the distance
    /// in cells from the area's left edge to the word's first cell.
    fn rows<T: Clone + Default>(
        &self,
        area: Area,
        length: usize,
        put: impl Fn(&mut [T], i64, Word),
    ) -> impl Iterator<Item = Vec<T>> {
        let mut words = self.source.words().peekable();
        (area.low.y..area.high.y).map(move |y| {
            let mut row = vec![T::default(); length];
            while let Some((start, word)) = words.next_if(|(start, _)| start.y == y) {
                put(&mut row, start.x - area.low.x, word);
            }
            row
        })
    }

    /// Each row of an area, as the state of each cell.
    fn states(&self, area: Area) -> impl Iterator<Item = Vec<u8>> {
        self.rows(area, area.extent().x as usize, |row, x, word| {
            for bit in (0..32).filter(|bit| word.live() >> bit & 1 == 1) {
                row[(x + i64::from(bit)) as usize] = word.state(bit);
            }
        })
    }

    fn write_plaintext(&self, mut out: impl Write) -> io::Result<()> {
        writeln!(out, "!Generation {}\n!Rule: {}", self.history.generation, self.history.latest.rule)?;
        for row in self.states(self.area) {
            let marks = row.iter().map(|state| if *state == 0 { b'.' } else { b'O' });
            out.write_all(&Vec::from_iter(marks.chain([b'\n'])))?;
        }
        Ok(())
    }

    /// Writes a pixel for each cell. Two states are white on black, and a rule with colours of its own gives an indexed
    /// picture. A PNG cannot be empty, so a crop with no live cells gives one dead cell.
    fn write_png(&self, out: impl Write) -> io::Result<()> {
        let area = Area::new(self.area.low, self.area.extent().max(I64Vec2::ONE));
        let size: [u32; 2] = area.extent().as_uvec2().into();
        let rule = &self.history.latest.rule;
        if self.has_states || !rule.is_plain() {
            return super::png::write_indexed(out, size, &rule.palette(), self.states(area));
        }
        // Each row has a spare word at each end, since the words need not start where the area does.
        let rows = self.rows(area, size[0].div_ceil(32) as usize + 2, |row, x, word| {
            let wide = u64::from(word.0[0]) << (x & 31);
            row[(x + 32) as usize / 32] |= wide as u32;
            row[(x + 64) as usize / 32] |= (wide >> 32) as u32;
        });
        let bytes = |row: Vec<u32>| {
            Vec::from_iter(
                row[1..]
                    .iter()
                    .flat_map(|word| word.reverse_bits().to_be_bytes())
                    .take(size[0].div_ceil(8) as usize),
            )
        };
        super::png::write(out, size, (ColorType::Grayscale, BitDepth::One), rows.map(bytes))
    }
}
