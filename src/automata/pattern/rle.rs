//! Run-length encoding.

use std::io::{self, Write};

use glam::I64Vec2;

use super::{Format, Header, Sink, lines, no_pattern, syntax_error};
use crate::automata::tile_map::Words;
use crate::base::Result;

const MAX_LINE: usize = 70;
/// Counts and places stop growing here, far past any grid and far from overflow.
const HUGE: i64 = 2_000_000_000_000_000_000;

pub struct Rle<'a> {
    text: &'a str,
    body: &'a str,
    letters: Letters,
}

fn pair(text: &str) -> Option<I64Vec2> {
    let (x, y) = text.split_once(',')?;
    Some(I64Vec2::new(x.parse().ok()?, y.parse().ok()?))
}

impl<'a> Rle<'a> {
    pub fn new(text: &'a str) -> Result<(Self, Header)> {
        let mut header = Header { frame: Some(I64Vec2::ZERO), ..Header::default() };
        let mut body = &text[text.len()..];
        for line in lines(text).filter(|line| !line.is_empty()) {
            if let Some(rule) = line.strip_prefix("#r") {
                header.read_rule(text, rule)?;
            } else if let Some(Ok(generation)) = line.strip_prefix("#C Generation ").map(str::parse) {
                header.generation = generation;
            } else if line.starts_with("#CXRLE") {
                let value = |key: &str| line.split_whitespace().find_map(|word| word.strip_prefix(key));
                header.position = value("Pos=").and_then(pair).or(header.position);
                header.generation =
                    value("Gen=").and_then(|count| count.parse().ok()).unwrap_or(header.generation);
            } else if line.starts_with(['x', 'X']) && line[1..].trim_start().starts_with('=') {
                let (sides, rule) =
                    line.split_at(line.to_ascii_lowercase().find("rule").unwrap_or(line.len()));
                let words = sides.split(|digit: char| !digit.is_ascii_digit());
                let mut numbers = words.filter_map(|digits| digits.parse().ok());
                header.frame = Some(I64Vec2::new(numbers.next().unwrap_or(0), numbers.next().unwrap_or(0)));
                if let Some(rule) = rule.get("rule".len()..) {
                    header
                        .read_rule(text, rule.trim_start_matches([' ', '\t', '=']).trim_end_matches(','))?;
                }
            } else if !line.starts_with('#') {
                body = &text[line.as_ptr().addr() - text.as_ptr().addr()..];
                break;
            }
        }
        // Only a header can say that there is meant to be nothing.
        if body.is_empty() && !lines(text).any(|line| line.replace(' ', "").starts_with("x=0,y=0")) {
            return Err(no_pattern());
        }
        let runs = || lines(body).map(|line| line.split('#').next().unwrap_or_default()).flat_map(str::bytes);
        let has = |letters: fn(u8) -> bool| runs().take_while(|byte| *byte != b'!').any(letters);
        // With no rule to say, `xA` is one state unless the runs are in b and o.
        let has_states = || {
            has(|byte| matches!(byte, b'B'..=b'X' | b'p'..=b'w')) || !has(|byte| matches!(byte, b'b' | b'o'))
        };
        let has_two = if header.rule.is_some() { header.states() == Some(2) } else { !has_states() };
        let letters = if has_two { Letters::TwoStates } else { Letters::ManyStates };
        Ok((Self { text, body, letters }, header))
    }
}

impl Format for Rle<'_> {
    fn walk(&self, sink: &mut impl Sink) -> Result<()> {
        walk_runs(self.text, [self.body].into_iter(), self.letters, sink)
    }

    fn is_open_ended(&self) -> bool {
        !lines(self.body).any(|line| line.split('#').next().is_some_and(|runs| runs.contains('!')))
    }
}

/// How states are spelt. `A` to `X` are 1 to 24, and a letter before one adds 24 for each place in its alphabet.
#[derive(Clone, Copy, PartialEq)]
pub enum Letters {
    /// Old files also have x, y and z for live cells.
    TwoStates,
    /// From `p`.
    ManyStates,
    /// From `a`. MCell colours cells by their age, so a state beyond this many is 1.
    MCell(u32),
}

/// Walks `parts`, which are slices of `text`, as one list of runs.
pub fn walk_runs<'a>(
    text: &str,
    parts: impl Iterator<Item = &'a str>,
    letters: Letters,
    sink: &mut impl Sink,
) -> Result<()> {
    let mut at = I64Vec2::ZERO;
    let mut count = 0i64;
    let mut end = text;
    let is_mcell = matches!(letters, Letters::MCell(_));
    for part in parts {
        let mut in_comment = false;
        let mut added = 0;
        let is_prefix =
            |index: usize| part[index + 1..].trim_start().starts_with(|next| matches!(next, 'A'..='X'));
        for (index, byte) in part.bytes().enumerate() {
            let length = count.max(1);
            match byte {
                b'\n' | b'\r' => in_comment = false,
                _ if in_comment => {}
                b'0'..=b'9' => count = count.saturating_mul(10).min(HUGE - 9) + i64::from(byte - b'0'),
                b'a'..=b'j' if is_mcell => added = 24 * u32::from(byte - b'a' + 1),
                b'p'..=b'y' if letters == Letters::ManyStates && is_prefix(index) => {
                    added = 24 * u32::from(byte - b'o')
                }
                b'b' | b'.' => (at.x, count) = ((at.x + length).min(HUGE), 0),
                b'o' | b'x' | b'y' | b'z' | b'A'..=b'X'
                    if letters != Letters::TwoStates || !matches!(byte, b'B'..=b'X') =>
                {
                    let state =
                        std::mem::take(&mut added) + if byte > b'X' { 1 } else { u32::from(byte - b'A' + 1) };
                    let state =
                        if matches!(letters, Letters::MCell(states) if state >= states) { 1 } else { state };
                    let too_high = |_| {
                        syntax_error(
                            text,
                            &part[index..],
                            format!("this is state {state}, and the last is 255"),
                        )
                    };
                    sink.run(at, length, state.try_into().map_err(too_high)?);
                    at.x = (at.x + length).min(HUGE);
                    count = 0;
                }
                b'$' => (at, count) = (I64Vec2::new(0, (at.y + length).min(HUGE)), 0),
                b'!' => return Ok(()),
                b' ' | b'\t' => {}
                b'#' => in_comment = true,
                _ => {
                    let rest = &part[index..];
                    let stray = rest.chars().next().unwrap_or_default().escape_debug();
                    let mut problem = format!("`{stray}` is not RLE's b, o, $, ! or a count");
                    if letters != Letters::TwoStates {
                        problem += ", or a state from A to X or pA to yO";
                    } else if byte.is_ascii_uppercase() {
                        problem += ", and marks a cell of a rule with more than two states";
                    }
                    return Err(syntax_error(text, rest, problem));
                }
            }
        }
        end = &part[part.trim_end().len()..];
    }
    if count > 0 {
        return Err(syntax_error(text, end, "it ends in a count, so it has been cut short"));
    }
    Ok(())
}

/// Writes the cells from `corner` on, in lines, with their end mark.
pub fn write_runs(words: Words, corner: I64Vec2, has_states: bool, mut out: impl Write) -> io::Result<()> {
    let mut line = Vec::new();
    let mut put = |count: i64, tag: &[u8]| -> io::Result<()> {
        let start = line.len();
        match count {
            0 => return Ok(()),
            1 => {}
            2..=9 => line.push(b'0' + count as u8),
            _ => write!(line, "{count}")?,
        }
        line.extend_from_slice(tag);
        if line.len() > MAX_LINE {
            out.write_all(&line[..start])?;
            out.write_all(b"\n")?;
            line.drain(..start);
        }
        Ok(())
    };
    let tags = Vec::from_iter((0..=255u8).map(|state| match (state, has_states) {
        (0, false) => vec![b'b'],
        (_, false) => vec![b'o'],
        (0, true) => vec![b'.'],
        (1..=24, true) => vec![b'A' + state - 1],
        _ => vec![b'o' + (state - 1) / 24, b'A' + (state - 1) % 24],
    }));
    // The run that has not been written yet, which ends before `at`.
    let mut run = (0, 0);
    let mut at = corner;
    for (start, word) in words {
        let mut left = word.live();
        while left != 0 {
            let bit = left.trailing_zeros();
            let state = if has_states { word.state(bit) } else { 1 };
            let differing = (0..)
                .zip(word.0)
                .fold(0, |all, (plane, bits)| all | bits ^ u32::from(state >> plane & 1).wrapping_neg());
            let length = (!differing >> bit).trailing_ones();
            left &= !(u32::MAX >> (32 - length) << bit);
            let cell = start + I64Vec2::new(bit.into(), 0);
            if cell != at || state != run.1 {
                put(run.0, &tags[usize::from(run.1)])?;
                put(cell.y - at.y, b"$")?;
                put(cell.x - if cell.y == at.y { at.x } else { corner.x }, &tags[0])?;
                run = (0, state);
            }
            run.0 += i64::from(length);
            at = cell + I64Vec2::new(length.into(), 0);
        }
    }
    put(run.0, &tags[usize::from(run.1)])?;
    put(1, b"!")?;
    out.write_all(&line)?;
    writeln!(out)
}
