//! A cave, whose rock grows on a grid of its own.

use bytemuck::TransparentWrapper;

use crate::base::Cells;
use crate::model::automata::{Edges, LifeLike};
use crate::model::dungeon::MAX_SIDE;
use crate::model::dungeon::cave::{Pockets, from_rock};
use crate::ops::cells::{cells::RandomCells, life::Advance};
use crate::ops::prelude::*;

params! {
    /// Grows rock as islands grow, and makes one cave of the hollows. It leaves the cells and heights alone.
    pub struct Cave {
        /// tiles from west to east
        width: u32 = 80, in 12..=MAX_SIDE;
        /// tiles from north to south
        height: u32 = 50, in 12..=MAX_SIDE;
        /// chance that a tile starts as rock
        density: f64 = 0.45, in 0.0..=1.0;
        /// generations to run, with rock as alive
        steps: u32 = 4, in 0..=1000;
        /// rock with fewer neighbours crumbles
        death_limit: u32 = 3, in 0..=9;
        /// a dead cell with more neighbours is born
        birth_limit: u32 = 4, in 0..=8;
        /// what becomes of the hollows apart from the largest
        pockets: Pockets = Pockets::Join;
        /// a smaller hollow is removed, unless it is the largest
        min_pocket: u32 = 8, in 1..=100_000;
        /// of the tunnels that join pockets
        hall_width: u32 = 2, in 1..=16;
    }
}

impl Op for Cave {
    fn effects(&self) -> Effects<'_> {
        Effects { map: Some(Layer::Dungeon), best_flat: true, is_random: true, ..Effects::default() }
    }

    fn ignores(&self) -> Ignored {
        match (self.pockets, self.steps) {
            (Pockets::Remove, _) => Some((&["hall_width", "min_pocket"], "pockets = remove")),
            (_, 0) => Some((&["death_limit", "birth_limit"], "steps = 0")),
            _ => None,
        }
    }

    async fn run(&self, cx: &mut Context<'_>) -> Result<()> {
        let size = Size { width: self.width, height: self.height };
        let mut rock = cx.executor.make(&RandomCells::new(cx.step.key, self.density), &[], size).await?;
        let rule = LifeLike::islands(self.death_limit, self.birth_limit);
        let advance = |generations| Advance(rule, Edges::Alive, generations);
        cx.executor.iterate(&mut rock, self.steps, advance).await?;
        let rock = rock.read().await?;
        let map = from_rock(Cells::wrap_ref(&*rock), self.pockets, self.min_pocket as usize, self.hall_width);
        cx.state.dungeon = Some(map.into());
        Ok(())
    }
}
