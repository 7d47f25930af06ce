//! The formats that spell out each cell.
//!
//! - Plaintext (`.cells`) draws rows of `.` and `O`. Its comments start with `!`.
//! - Life 1.05 draws rows of `.` and `*`, in blocks that each start with `#P x y`.
//! - Life 1.06 lists the `x y` of each live cell, one to a line.

use glam::I64Vec2;

use super::{Header, PatternReader, RunSink, lines, no_pattern, syntax_error};
use crate::base::Result;

/// The text of a file in plaintext or Life 1.05.
pub struct CellRows<'a>(&'a str);

/// The text of a file in Life 1.06.
pub struct CoordinateList<'a>(pub &'a str);

/// Reads the rule and the generation from the comments of any of these formats. `#N` stands for Life itself.
pub fn header(text: &str) -> Result<Header> {
    let mut header = Header::default();
    for line in lines(text) {
        // `#R` followed by a position does not state a rule.
        let is_position = |rest: &&str| read_position(text, rest).is_ok();
        let stated = ["#R", "#r", "!Rule:"].into_iter().find_map(|mark| line.strip_prefix(mark));
        if let Some(rule) = stated.filter(|rest| !is_position(rest)) {
            header.read_rule(text, rule)?;
        } else if let Some(Ok(generation)) = line.strip_prefix("!Generation ").map(str::parse) {
            header.generation = generation;
        } else if line == "#N" {
            header.rule = Some(Default::default());
        }
    }
    Ok(header)
}

/// Reads `x y` from `pair`, which is a slice of `text`. Each must be small enough to add to without overflow.
fn read_position(text: &str, pair: &str) -> Result<I64Vec2> {
    let number = |word: &str| word.parse::<i64>().ok().filter(|n| n.unsigned_abs() < 1 << 60);
    let [Some(x), Some(y)] = Vec::from_iter(pair.split_whitespace().map(number))[..] else {
        let problem = format!("`{:.40}` is not two whole numbers, x and y", pair.trim());
        return Err(syntax_error(text, pair, problem));
    };
    Ok(I64Vec2::new(x, y))
}

impl<'a> CellRows<'a> {
    pub fn new(text: &'a str) -> Result<(Self, Header)> {
        let mut header = header(text)?;
        let rows = lines(text).filter(|line| !line.is_empty() && !line.starts_with(['!', '#']));
        // An empty board has no rows. terrakiln writes one with its generation, and RLE as the end mark alone.
        let is_empty_board = text.trim() == "!" || lines(text).any(|line| line.starts_with("!Generation "));
        if rows.clone().next().is_none() && !is_empty_board {
            return Err(no_pattern());
        }
        if !lines(text).any(|line| line.starts_with("#P")) {
            let grow = |frame: I64Vec2, row: &str| I64Vec2::new(frame.x.max(row.len() as i64), frame.y + 1);
            header.frame = Some(rows.fold(I64Vec2::ZERO, grow));
        }
        Ok((Self(text), header))
    }
}

impl PatternReader for CellRows<'_> {
    fn walk(&self, sink: &mut impl RunSink) -> Result<()> {
        let mut row = I64Vec2::ZERO;
        for line in lines(self.0).skip_while(|line| line.is_empty()) {
            if let Some(pair) = line.strip_prefix("#P") {
                row = if pair.is_empty() { I64Vec2::ZERO } else { read_position(self.0, pair)? };
            } else if !line.starts_with(['!', '#']) {
                for (x, cell) in line.char_indices() {
                    match cell {
                        '.' => {}
                        'O' | 'o' | '*' => sink.add_run(row + I64Vec2::new(x as i64, 0), 1, 1),
                        _ => {
                            let problem = format!("`{}` is not a cell: write . or O", cell.escape_debug());
                            return Err(syntax_error(self.0, &line[x..], problem));
                        }
                    }
                }
                row.y += 1;
            }
        }
        Ok(())
    }
}

impl PatternReader for CoordinateList<'_> {
    fn walk(&self, sink: &mut impl RunSink) -> Result<()> {
        for line in lines(self.0).filter(|line| !line.is_empty() && !line.starts_with('#')) {
            sink.add_run(read_position(self.0, line)?, 1, 1);
        }
        Ok(())
    }
}
