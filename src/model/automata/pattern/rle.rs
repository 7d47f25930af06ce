//! Run-length encoding.

use glam::I64Vec2;

use super::{Format, Header, Sink, lines, no_pattern, syntax_error};
use crate::base::Result;

/// Counts and places stop growing here, far past any grid and far from overflow.
const HUGE: i64 = 2_000_000_000_000_000_000;

pub struct Rle<'a> {
    text: &'a str,
    body: &'a str,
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
        Ok((Self { text, body }, header))
    }
}

impl Format for Rle<'_> {
    fn walk(&self, sink: &mut impl Sink) -> Result<()> {
        walk_runs(self.text, [self.body].into_iter(), Letters::TwoStates, sink)
    }

    fn is_open_ended(&self) -> bool {
        !lines(self.body).any(|line| line.split('#').next().is_some_and(|runs| runs.contains('!')))
    }
}

/// What the letters of other states mean under a rule with two.
#[derive(PartialEq)]
pub enum Letters {
    TwoStates,
    /// Any is alive: MCell colours its cells by age.
    Colours,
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
    for part in parts {
        let mut in_comment = false;
        for (index, byte) in part.bytes().enumerate() {
            let length = count.max(1);
            match byte {
                b'\n' | b'\r' => in_comment = false,
                _ if in_comment => {}
                b'0'..=b'9' => count = count.saturating_mul(10).min(HUGE - 9) + i64::from(byte - b'0'),
                b'a'..=b'j' if letters == Letters::Colours => {}
                b'b' | b'.' => (at.x, count) = ((at.x + length).min(HUGE), 0),
                b'o' | b'x' | b'y' | b'z' | b'A'..=b'X'
                    if letters == Letters::Colours || !matches!(byte, b'B'..=b'X') =>
                {
                    sink.run(at, length);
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
                    if byte.is_ascii_uppercase() {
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
