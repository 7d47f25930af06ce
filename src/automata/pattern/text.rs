//! Cells drawn as characters (plaintext and Life 1.05), and listed as pairs (Life 1.06).

use glam::I64Vec2;

use super::{Format, Header, Sink, lines, no_pattern, syntax_error};
use crate::base::Result;

pub struct Drawn<'a>(&'a str);

pub struct Pairs<'a>(pub &'a str);

pub fn header(text: &str) -> Result<Header> {
    let mut header = Header::default();
    for line in lines(text) {
        let is_place = |rest: &&str| place(text, rest).is_ok();
        let stated = ["#R", "#r", "!Rule:"].into_iter().find_map(|mark| line.strip_prefix(mark));
        if let Some(rule) = stated.filter(|rest| !is_place(rest)) {
            header.read_rule(text, rule)?;
        } else if let Some(Ok(generation)) = line.strip_prefix("!Generation ").map(str::parse) {
            header.generation = generation;
        } else if line == "#N" {
            header.rule = Some(Default::default());
        }
    }
    Ok(header)
}

fn place(text: &str, pair: &str) -> Result<I64Vec2> {
    let number = |word: &str| word.parse::<i64>().ok().filter(|n| n.unsigned_abs() < 1 << 60);
    let [Some(x), Some(y)] = Vec::from_iter(pair.split_whitespace().map(number))[..] else {
        let problem = format!("`{:.40}` is not two whole numbers, x and y", pair.trim());
        return Err(syntax_error(text, pair, problem));
    };
    Ok(I64Vec2::new(x, y))
}

impl<'a> Drawn<'a> {
    pub fn new(text: &'a str) -> Result<(Self, Header)> {
        let mut header = header(text)?;
        let rows = lines(text).filter(|line| !line.is_empty() && !line.starts_with(['!', '#']));
        // An empty board is written with no rows: by us with its generation, and in RLE as the end mark alone.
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

impl Format for Drawn<'_> {
    fn walk(&self, sink: &mut impl Sink) -> Result<()> {
        let mut row = I64Vec2::ZERO;
        for line in lines(self.0).skip_while(|line| line.is_empty()) {
            if let Some(pair) = line.strip_prefix("#P") {
                row = if pair.is_empty() { I64Vec2::ZERO } else { place(self.0, pair)? };
            } else if !line.starts_with(['!', '#']) {
                for (x, cell) in line.char_indices() {
                    match cell {
                        '.' => {}
                        'O' | 'o' | '*' => sink.run(row + I64Vec2::new(x as i64, 0), 1, 1),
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

impl Format for Pairs<'_> {
    fn walk(&self, sink: &mut impl Sink) -> Result<()> {
        let mut pairs = lines(self.0).filter(|line| !line.is_empty() && !line.starts_with('#'));
        pairs.try_for_each(|pair| place(self.0, pair).map(|at| sink.run(at, 1, 1)))
    }
}
