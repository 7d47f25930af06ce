//! Which row of the list has which step. Each of the recipe's steps has one, and an unfolded part has one more for each
//! step inside it, at any depth.

use std::collections::HashSet;

use egui::{Id, Rect, Ui, vec2};

use crate::base::Choice;
use crate::ops::parts::r#use::Use;
use crate::recipe::{Recipe, Step};

/// How much higher a row is than a button, in points, which makes room for its second line.
const SECOND_LINE_HEIGHT: f32 = 18.0;

/// What one row shows.
pub enum Row<'a> {
    /// One of the recipe's own steps. `is_unfolded` is `None` unless it is a part.
    Step { index: usize, is_unfolded: Option<bool> },
    /// A step inside the part whose index is `owner`. Its `depth` is the number of parts that it lies in.
    Inner { owner: usize, depth: usize, step: &'a Step },
}

/// An unfolded part.
struct Unfolded<'a> {
    index: usize,
    /// The steps inside it, each with its depth.
    steps: Vec<(usize, &'a Step)>,
}

/// The rows of a list, and where they lie on the screen.
pub struct Rows<'a> {
    recipe: &'a Recipe,
    /// The unfolded parts, in order.
    unfolded: Vec<Unfolded<'a>>,
    /// Where the first row is. The others are as large, and follow it with no gap.
    first: Rect,
    count: usize,
}

/// What a part is known by while other steps come and go around it, or `None` for a step that is no part.
pub fn fold_key(step: &Step) -> Option<Id> {
    let op = step.get::<Use>()?;
    let text_length = op.recipe.as_deref().map(str::len);
    Some(Id::unique((step.common.variant.value, op.name.map(Choice::index), &op.file, text_length)))
}

/// Adds the steps inside a part to a list, each followed by those inside it.
fn list_inside<'a>(step: &'a Step, depth: usize, list: &mut Vec<(usize, &'a Step)>) {
    if let Ok(Some(part)) = step.part() {
        for inner in &part.steps {
            list.push((depth, inner));
            list_inside(inner, depth + 1, list);
        }
    }
}

impl<'a> Rows<'a> {
    /// Takes room in `ui` for a recipe's rows, with the parts unfolded whose [`fold_key`] is among `keys`.
    pub fn new(ui: &mut Ui, recipe: &'a Recipe, keys: &HashSet<Id>) -> Self {
        let mut unfolded = Vec::new();
        let searched = if keys.is_empty() { &[] } else { recipe.steps() };
        for (index, step) in searched.iter().enumerate() {
            if fold_key(step).is_some_and(|key| keys.contains(&key)) {
                let mut steps = Vec::new();
                list_inside(step, 1, &mut steps);
                unfolded.push(Unfolded { index, steps });
            }
        }
        let count = recipe.steps().len() + unfolded.iter().map(|part| part.steps.len()).sum::<usize>();
        let size = vec2(ui.available_width(), ui.spacing().interact_size.y + SECOND_LINE_HEIGHT);
        let (_, all) = ui.allocate_space(size * vec2(1.0, count as f32));
        Self { recipe, unfolded, first: Rect::from_min_size(all.min, size), count }
    }

    fn rect_at(&self, row: usize) -> Rect {
        self.first.translate(vec2(0.0, row as f32 * self.first.height()))
    }

    /// Where the row of the recipe's step at `index` is, or would be if that were a new last step.
    pub fn rect_of(&self, index: usize) -> Rect {
        let earlier = self.unfolded.iter().take_while(|part| part.index < index);
        self.rect_at(index + earlier.map(|part| part.steps.len()).sum::<usize>())
    }

    fn at(&self, row: usize) -> Row<'a> {
        let mut index = row;
        for part in &self.unfolded {
            let Some(offset) = index.checked_sub(part.index + 1) else { break };
            match part.steps.get(offset) {
                Some(&(depth, step)) => return Row::Inner { owner: part.index, depth, step },
                None => index -= part.steps.len(),
            }
        }
        let is_unfolded = self.unfolded.iter().any(|part| part.index == index);
        Row::Step { index, is_unfolded: self.recipe.steps()[index].get::<Use>().map(|_| is_unfolded) }
    }

    /// How many rows lie above a height on the screen, with a fraction.
    fn rows_above(&self, y: f32) -> f32 {
        ((y - self.first.top()) / self.first.height()).clamp(0.0, self.count as f32)
    }

    /// The rows that lie at least partly in a part of the screen, and any that is being dragged from outside it.
    pub fn in_sight(&self, area: Rect, dragged: Option<usize>) -> impl Iterator<Item = (Rect, Row<'a>)> {
        let seen = self.rows_above(area.top()) as usize..self.rows_above(area.bottom()).ceil() as usize;
        let dragged = dragged.map(|index| self.rows_above(self.rect_of(index).center().y) as usize);
        let unseen = dragged.filter(|row| !seen.contains(row) && *row < self.count);
        seen.chain(unseen).map(|row| (self.rect_at(row), self.at(row)))
    }

    /// The index of the recipe's step whose top is nearest to a height on the screen, or their number past the last.
    pub fn gap_near(&self, y: f32) -> usize {
        let row = self.rows_above(y).round() as usize;
        match (row < self.count).then(|| self.at(row)) {
            Some(Row::Step { index, .. }) => index,
            Some(Row::Inner { owner, .. }) => owner + 1,
            None => self.recipe.steps().len(),
        }
    }
}
