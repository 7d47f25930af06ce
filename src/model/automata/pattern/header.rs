//! What a pattern file says besides its cells.

use glam::I64Vec2;

use super::syntax_error;
use crate::base::{Error, Result, Size, refuse};
use crate::model::automata::{Edges, Rule};

#[derive(Default)]
pub struct Header {
    pub rule: Option<Rule>,
    pub grid: Option<(Size, Edges)>,
    pub generation: u64,
    /// The size that the text claims, in formats whose coordinates start at their own top-left.
    pub frame: Option<I64Vec2>,
    pub position: Option<I64Vec2>,
}

impl Header {
    /// Reads a rule, and the bounded grid after its colon, from `part`, which is a slice of `text`.
    pub fn read_rule(&mut self, text: &str, part: &str) -> Result<()> {
        let located = |error: Error| syntax_error(text, part.trim_start(), error);
        let (rule, grid) = part.split_once(':').unzip();
        let rule = Some(rule.unwrap_or(part).trim()).filter(|rule| !rule.is_empty());
        self.rule = rule.map(str::parse::<Rule>).transpose().map_err(located)?;
        self.grid = grid.map(str::trim).map(bounded_grid).transpose().map_err(located)?;
        Ok(())
    }

    /// Where the text's (0, 0) lies from the middle of its bounded grid, as Golly has it.
    pub fn origin(&self, grid: I64Vec2) -> I64Vec2 {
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
