//! Cells as RLE, plaintext and PNG.

use std::io::{self, Write};
use std::path::Path;

use bytemuck::TransparentWrapper;
use glam::I64Vec2;
use png::{BitDepth, ColorType};

use super::{Notes, Options};
use crate::automata::tile_map::{Word, Words, bounds_of, words_of};
use crate::automata::{Area, Automaton, Board, Edges, LifeLike, TileMap, write_runs};
use crate::base::{Cells, Result, Size, Transaction, refuse};
use crate::ops::{CELLS, History};
use crate::world::World;

enum Source<'a> {
    Grid(&'a Cells),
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

/// What is written.
struct Subject<'a> {
    source: Source<'a>,
    area: Area,
    grid: Size,
    history: &'a History,
    /// Whether any cell is in a state above 1.
    has_states: bool,
}

pub async fn save(
    world: &mut World,
    path: &Path,
    format: &str,
    options: &Options,
    out: &mut Transaction,
) -> Result<Notes> {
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
    let I64Vec2 { x, y } = area.extent();
    if format != "rle" && x.max(y) > Size::MAX_SIDE.into() {
        refuse!(
            "cannot write {}: the cells cover {x}x{y}, and a side may be at most {}: use .rle",
            path.display(),
            Size::MAX_SIDE
        );
    } else if format == "cells" && has_states {
        refuse!("cannot write {}: plaintext has only two states, so use .rle", path.display());
    } else if format == "rle" && has_states && history.latest.rule.states == 2 {
        refuse!(
            "cannot write {}: some cells are in states that {} lacks, so it would not load: run `life` with their \
             rule first, for 0 steps",
            path.display(),
            history.latest.rule
        );
    }
    let subject = Subject { source, area, grid, history, has_states };
    out.write(path, |out| match format {
        "rle" => subject.rle(options, out),
        "cells" => subject.plaintext(out),
        _ => subject.png(out),
    })?;
    Ok(lost_in(format, &history.latest).iter().map(|warning| format!("  warning: {warning}")).collect())
}

/// What Golly will not know from a file in this format.
fn lost_in(format: &str, Automaton { rule, topology }: &Automaton) -> Option<String> {
    match format {
        "cells" if rule.life_like() != Some(LifeLike::LIFE) => Some(format!(
            "Golly reads no rule from a .cells file, and will run Life and not {rule}: use .rle"
        )),
        "rle" if topology.has_live_edges() => {
            Some("RLE cannot state live edges, so they will be dead".into())
        }
        _ => None,
    }
}

impl Subject<'_> {
    fn rle(&self, options: &Options, mut out: impl Write) -> io::Result<()> {
        let History { generation, latest: Automaton { rule, topology }, .. } = self.history;
        // A crop leaves a plain grid behind. Any other surface is part of what the pattern is.
        let is_special = topology.edges().is_none();
        let suffix = topology.suffix(self.grid).filter(|_| is_special || !options.crop);
        let I64Vec2 { x, y } = self.area.low - Area::from(self.grid).high / 2;
        let position = if is_special { format!(" Pos={x},{y}") } else { String::new() };
        // Golly reads this only at the very start.
        if is_special || (options.extended_rle && *generation > 0) {
            writeln!(out, "#CXRLE{position} Gen={generation}")?;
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

    /// Each row of an area, as what `put` makes of `length` zeros and each word with its distance from the left.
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

    fn states(&self, area: Area) -> impl Iterator<Item = Vec<u8>> {
        self.rows(area, area.extent().x as usize, |row, x, word| {
            let live = (0..32).filter(|bit| word.live() >> bit & 1 == 1);
            live.for_each(|bit| row[(x + i64::from(bit)) as usize] = word.state(bit));
        })
    }

    fn plaintext(&self, mut out: impl Write) -> io::Result<()> {
        writeln!(out, "!Generation {}\n!Rule: {}", self.history.generation, self.history.latest.rule)?;
        self.states(self.area).try_for_each(|row| {
            out.write_all(&Vec::from_iter(
                row.iter().map(|state| if *state == 0 { b'.' } else { b'O' }).chain([b'\n']),
            ))
        })
    }

    /// A pixel a cell: white on black, or else its state as an index into the rule's colours. With nothing to crop
    /// to, it is one dead cell.
    fn png(&self, out: impl Write) -> io::Result<()> {
        let area = Area::new(self.area.low, self.area.extent().max(I64Vec2::ONE));
        let size: [u32; 2] = area.extent().as_uvec2().into();
        let rule = &self.history.latest.rule;
        if self.has_states || !rule.is_plain() {
            return super::png::write_indexed(out, size, &rule.palette(), self.states(area));
        }
        // With a spare word at each end, since the words need not start where the area does.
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
