//! Reading and writing RLE, the run-length encoding in which most Life patterns are kept.
//!
//! ```text
//! #C A glider.
//! x = 3, y = 3, rule = B3/S23
//! bo$2bo$3o!
//! ```
//!
//! After any `#` lines and the header come *runs*, each an optional count and a tag. `b` or `.` is a dead
//! cell, `o` a live one, `$` the end of a row and `!` the end of the pattern. [`Letters`] gives the tags for
//! further states. Golly's `#CXRLE` line may give a position and a generation.

use std::io::{self, Write};

use glam::I64Vec2;

use super::{Header, PatternReader, RunSink, lines, no_pattern, syntax_error};
use crate::automata::tile_map::Words;
use crate::base::Result;

/// The most characters in a line that is written, by the format's convention.
const MAX_LINE_LENGTH: usize = 70;
/// Counts and coordinates stop growing here, which is far past any grid and far from overflow.
const MAX_COUNT: i64 = 2_000_000_000_000_000_000;

/// An RLE file whose header has been read.
pub struct Rle<'a> {
    text: &'a str,
    /// The end of `text`, from its first run on.
    body: &'a str,
    letters: Letters,
}

/// Reads a position such as `-3,4`.
fn read_position(text: &str) -> Option<I64Vec2> {
    let (x, y) = text.split_once(',')?;
    Some(I64Vec2::new(x.parse().ok()?, y.parse().ok()?))
}

/// Reads the size, and the rule if there is one, from a line such as `x = 3, y = 3, rule = B3/S23`.
fn read_header_line(text: &str, line: &str, header: &mut Header) -> Result<()> {
    let (sides, rule) = line.split_at(line.to_ascii_lowercase().find("rule").unwrap_or(line.len()));
    let words = sides.split(|digit: char| !digit.is_ascii_digit());
    let mut numbers = words.filter_map(|digits| digits.parse().ok());
    header.frame = Some(I64Vec2::new(numbers.next().unwrap_or(0), numbers.next().unwrap_or(0)));
    if let Some(rule) = rule.get("rule".len()..) {
        header.read_rule(text, rule.trim_start_matches([' ', '\t', '=']).trim_end_matches(','))?;
    }
    Ok(())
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
                header.position = value("Pos=").and_then(read_position).or(header.position);
                header.generation =
                    value("Gen=").and_then(|count| count.parse().ok()).unwrap_or(header.generation);
            } else if line.starts_with(['x', 'X']) && line[1..].trim_start().starts_with('=') {
                read_header_line(text, line, &mut header)?;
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
        // With no rule to say so, `xA` is taken as one cell of a high state, unless the runs use b or o and
        // no letter that only such states have.
        let has_states = || {
            has(|byte| matches!(byte, b'B'..=b'X' | b'p'..=b'w')) || !has(|byte| matches!(byte, b'b' | b'o'))
        };
        let has_two = if header.rule.is_some() { header.states() == Some(2) } else { !has_states() };
        let letters = if has_two { Letters::TwoStates } else { Letters::ManyStates };
        Ok((Self { text, body, letters }, header))
    }
}

impl PatternReader for Rle<'_> {
    fn walk(&self, sink: &mut impl RunSink) -> Result<()> {
        walk_runs(self.text, [self.body].into_iter(), self.letters, sink)
    }

    fn is_open_ended(&self) -> bool {
        !lines(self.body).any(|line| line.split('#').next().is_some_and(|runs| runs.contains('!')))
    }
}

/// How a file spells states. `A` to `X` are 1 to 24. A lower-case prefix adds 24 if it is the first of its
/// range, 48 if it is the second, and so on.
#[derive(Clone, Copy, PartialEq)]
pub enum Letters {
    /// There are no prefixes. Old files also have `x`, `y` and `z` for live cells.
    TwoStates,
    /// The prefixes are `p` to `y`, as in Golly.
    ManyStates,
    /// The prefixes are `a` to `j`. MCell colours cells by their age, so a state that the rule lacks is read
    /// as 1.
    MCell { states: u32 },
}

/// Gives the sink the runs of `parts`, which are slices of `text` and are read as one list.
pub fn walk_runs<'a>(
    text: &str,
    parts: impl Iterator<Item = &'a str>,
    letters: Letters,
    sink: &mut impl RunSink,
) -> Result<()> {
    let mut at = I64Vec2::ZERO;
    let mut count = 0i64;
    let mut end = text;
    let is_mcell = matches!(letters, Letters::MCell { .. });
    for part in parts {
        let mut in_comment = false;
        let mut prefix_value = 0;
        let is_prefix =
            |index: usize| part[index + 1..].trim_start().starts_with(|next| matches!(next, 'A'..='X'));
        for (index, byte) in part.bytes().enumerate() {
            let length = count.max(1);
            match byte {
                b'\n' | b'\r' => in_comment = false,
                _ if in_comment => {}
                b'0'..=b'9' => count = count.saturating_mul(10).min(MAX_COUNT - 9) + i64::from(byte - b'0'),
                b'a'..=b'j' if is_mcell => prefix_value = 24 * u32::from(byte - b'a' + 1),
                b'p'..=b'y' if letters == Letters::ManyStates && is_prefix(index) => {
                    prefix_value = 24 * u32::from(byte - b'o')
                }
                b'b' | b'.' => {
                    at.x = (at.x + length).min(MAX_COUNT);
                    count = 0;
                }
                b'o' | b'x' | b'y' | b'z' | b'A'..=b'X'
                    if letters != Letters::TwoStates || !matches!(byte, b'B'..=b'X') =>
                {
                    let letter_value = if byte > b'X' { 1 } else { u32::from(byte - b'A' + 1) };
                    let mut state = std::mem::take(&mut prefix_value) + letter_value;
                    if matches!(letters, Letters::MCell { states } if state >= states) {
                        state = 1;
                    }
                    let Ok(state) = u8::try_from(state) else {
                        let problem = format!("this is state {state}, and the last is 255");
                        return Err(syntax_error(text, &part[index..], problem));
                    };
                    sink.add_run(at, length, state);
                    at.x = (at.x + length).min(MAX_COUNT);
                    count = 0;
                }
                b'$' => {
                    at = I64Vec2::new(0, (at.y + length).min(MAX_COUNT));
                    count = 0;
                }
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

/// Writes cells as lines of runs that end in `!`, with `corner` as their (0, 0). With `has_states` the tags
/// are letters for many states, and otherwise they are `b` and `o`.
pub fn write_runs(words: Words, corner: I64Vec2, has_states: bool, mut out: impl Write) -> io::Result<()> {
    let mut line = Vec::new();
    let mut write_run = |count: i64, tag: &[u8]| -> io::Result<()> {
        let start = line.len();
        match count {
            0 => return Ok(()),
            1 => {}
            2..=9 => line.push(b'0' + count as u8),
            _ => write!(line, "{count}")?,
        }
        line.extend_from_slice(tag);
        if line.len() > MAX_LINE_LENGTH {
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
    // The run that has not been written yet, which ends before `at`. The next word may lengthen it.
    let mut pending_length = 0;
    let mut pending_state = 0;
    let mut at = corner;
    for (start, word) in words {
        let mut unwritten = word.live();
        while unwritten != 0 {
            let bit = unwritten.trailing_zeros();
            let state = if has_states { word.state(bit) } else { 1 };
            // A mask of the word's cells that are not in this state.
            let differing = (0..)
                .zip(word.0)
                .fold(0, |all, (plane, bits)| all | bits ^ u32::from(state >> plane & 1).wrapping_neg());
            let length = (!differing >> bit).trailing_ones();
            unwritten &= !(u32::MAX >> (32 - length) << bit);
            let cell = start + I64Vec2::new(bit.into(), 0);
            if cell != at || state != pending_state {
                write_run(pending_length, &tags[usize::from(pending_state)])?;
                write_run(cell.y - at.y, b"$")?;
                write_run(cell.x - if cell.y == at.y { at.x } else { corner.x }, &tags[0])?;
                pending_length = 0;
                pending_state = state;
            }
            pending_length += i64::from(length);
            at = cell + I64Vec2::new(length.into(), 0);
        }
    }
    write_run(pending_length, &tags[usize::from(pending_state)])?;
    write_run(1, b"!")?;
    out.write_all(&line)?;
    writeln!(out)
}
