//! Cells as RLE, plaintext and PNG.

use std::io::{self, Write};
use std::ops::Range;

use png::{BitDepth, ColorType};

use super::Options;
use crate::base::Cells;
use crate::model::automata::{Edges, Rule};
use crate::ops::History;

const MAX_LINE: usize = 70;

/// The columns and rows to write.
fn area(cells: &Cells, crop: bool) -> [Range<u32>; 2] {
    if !crop {
        return [0..cells.size().width, 0..cells.size().height];
    }
    let live = |(y, row): (u32, &[u32])| Some([Cells::live_columns(row)?, y..y + 1]);
    let join = |[columns, rows]: [Range<u32>; 2], [more, row]: [Range<u32>; 2]| {
        [columns.start.min(more.start)..columns.end.max(more.end), rows.start..row.end]
    };
    (0..).zip(cells.rows()).filter_map(live).reduce(join).unwrap_or_default()
}

/// The first column from `x` on whose cell is `alive`.
fn find(row: &[u32], x: u32, alive: bool) -> Option<u32> {
    let flip = if alive { 0 } else { u32::MAX };
    (x / 32..).zip(row.get(x as usize / 32..)?).find_map(|(index, word)| {
        let matches = (word ^ flip) & u32::MAX << x.saturating_sub(32 * index);
        (matches != 0).then(|| 32 * index + matches.trailing_zeros())
    })
}

pub fn rle(cells: &Cells, history: History, options: &Options, mut out: impl Write) -> io::Result<()> {
    let Options { crop, extended_rle, .. } = *options;
    let [columns, rows] = area(cells, crop);
    let width = columns.len();
    let height = rows.len();
    // Golly reads this only at the very start.
    if extended_rle && history.generation > 0 {
        writeln!(out, "#CXRLE Gen={}", history.generation)?;
    }
    writeln!(out, "#C Generation {}", history.generation)?;
    if history.latest.edges == Edges::Alive {
        writeln!(out, "#C Made with live edges, which RLE cannot state")?;
    }
    let topology = if history.latest.edges == Edges::Wrap { 'T' } else { 'P' };
    let grid = if crop { String::new() } else { format!(":{topology}{width},{height}") };
    writeln!(out, "x = {width}, y = {height}, rule = {}{grid}", history.latest.rule)?;

    let mut line = Vec::new();
    let mut put = |count: u32, tag: u8| -> io::Result<()> {
        let start = line.len();
        match count {
            0 => {}
            1 => line.push(tag),
            2..=9 => line.extend([b'0' + count as u8, tag]),
            _ => write!(line, "{count}{}", char::from(tag))?,
        }
        if line.len() > MAX_LINE {
            out.write_all(&line[..start])?;
            out.write_all(b"\n")?;
            line.drain(..start);
        }
        Ok(())
    };
    let mut last_y = rows.start;
    for (y, row) in (0..rows.end).zip(cells.rows()) {
        let mut x = columns.start;
        while let Some(start) = find(row, x, true) {
            let end = find(row, start, false).unwrap_or(columns.end);
            put(y - last_y, b'$')?;
            put(start - x, b'b')?;
            put(end - start, b'o')?;
            x = end;
            last_y = y;
        }
    }
    put(1, b'!')?;
    out.write_all(&line)?;
    writeln!(out)
}

/// What Golly will not know from a file in this format.
pub fn lost_in(format: &str, History { latest, .. }: History) -> Option<String> {
    let problem = match format {
        "cells" if latest.rule != Rule::LIFE => {
            format!(
                "Golly reads no rule from a .cells file, and will run Life and not {}: use .rle",
                latest.rule
            )
        }
        "rle" if latest.edges == Edges::Alive => "RLE cannot state live edges, so they will be dead".into(),
        _ => return None,
    };
    Some(format!("  warning: {problem}"))
}

pub fn plaintext(cells: &Cells, history: History, crop: bool, mut out: impl Write) -> io::Result<()> {
    let [columns, rows] = area(cells, crop);
    writeln!(out, "!Generation {}\n!Rule: {}", history.generation, history.latest.rule)?;
    rows.into_iter().try_for_each(|y| {
        let row = columns.clone().map(|x| if cells.get(x, y) { b'O' } else { b'.' });
        out.write_all(&Vec::from_iter(row.chain([b'\n'])))
    })
}

/// A pixel a cell, live ones white. With nothing to crop to, it is one dead cell.
pub fn png(cells: &Cells, crop: bool, out: impl Write) -> io::Result<()> {
    let [columns, rows] = area(cells, crop).map(|range| if range.is_empty() { 0..1 } else { range });
    let pack = |row: &[u32]| {
        let byte = |x: u32| {
            let [low, high] = [0, 1].map(|next| u64::from(*row.get(x as usize / 32 + next).unwrap_or(&0)));
            (((high << 32 | low) >> (x % 32)) as u8).reverse_bits()
        };
        columns.clone().step_by(8).map(byte).collect::<Vec<_>>()
    };
    let packed = cells.rows().skip(rows.start as usize).take(rows.len()).map(pack);
    let size = [columns.len() as u32, rows.len() as u32];
    super::png::write(out, size, (ColorType::Grayscale, BitDepth::One), packed)
}
