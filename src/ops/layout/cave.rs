//! A cave, whose rock grows on a grid of its own.

use std::ops::RangeInclusive;
use std::sync::Arc;

use bytemuck::TransparentWrapper;

use super::dungeon::contents::{self, Lists, MOST_FLOORS, Prefabs, Things};
use crate::automata::{Edges, LifeLike};
use crate::base::Cells;
use crate::dungeon::MAX_SIDE;
use crate::dungeon::cave::{Pockets, Settings};
use crate::dungeon::floors::{Contents, Floors};
use crate::ops::cells::{cells::RandomCells, life::Advance};
use crate::ops::prelude::*;
use crate::params::Rows;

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
        /// each starts where the one above has its exit
        floors: u32 = 1, in 1..=MOST_FLOORS;
        /// hand-made rooms
        prefabs: Rows<Prefabs> = Rows::<Prefabs>(Vec::new());
        /// monsters, loot and the like
        things: Rows<Things> = Rows::<Things>(Vec::new());
    }
}

impl Cave {
    fn contents(&self, step: &Setup) -> Result<Arc<Contents>> {
        let Self { width, height, floors, .. } = *self;
        Lists { size: [width, height], floors, prefabs: &self.prefabs.0, things: &self.things.0 }
            .load(step.source)
    }
}

impl Op for Cave {
    fn effects(&self) -> Effects<'_> {
        Effects { parts: vec![Part::Floors], is_random: true, ..Effects::default() }
    }

    fn capabilities(&self) -> Capabilities<'_> {
        Capabilities { editor_hints: Some(self), makes_floors: Some(self), ..Capabilities::default() }
    }

    fn ignores(&self) -> Ignored {
        match (self.pockets, self.steps) {
            (Pockets::Remove, _) => Some((&["hall_width", "min_pocket"], "pockets = remove")),
            (_, 0) => Some((&["death_limit", "birth_limit"], "steps = 0")),
            _ => None,
        }
    }

    fn prepare(&self, step: &Setup, _: &Planned) -> Result<()> {
        self.contents(step).map(drop)
    }

    async fn run(&self, cx: &mut Context<'_>) -> Result<()> {
        let size = Size { width: self.width, height: self.height };
        let rule = LifeLike::islands(self.death_limit, self.birth_limit);
        let advance = |generations| Advance(rule, Edges::Alive, generations);
        let settings = Settings {
            pockets: self.pockets,
            min_pocket: self.min_pocket as usize,
            hall_width: self.hall_width,
        };
        let contents = self.contents(&cx.step)?;
        let mut floors = Floors::new(&contents, cx.step.key);
        while let Some(attempt) = floors.next(&cx.executor.monitor)? {
            let mut rock =
                cx.executor.make(&RandomCells::new(attempt.rock_key(), self.density), &[], size).await?;
            cx.executor.iterate(&mut rock, self.steps, advance).await?;
            floors.record(settings.build(Cells::wrap_ref(&*rock.read().await?), &attempt));
        }
        cx.state.maps_mut().set_floors(floors.done);
        contents::warn_of_unused(&contents, &self.prefabs.0, cx);
        Ok(())
    }
}

impl EditorHints for Cave {
    fn is_best_seen_flat(&self) -> bool {
        true
    }

    fn suggested_values(&self, _: &State) -> Changes {
        self.changes(|own| (own.prefabs, own.things) = contents::examples())
    }
}

impl MakesFloors for Cave {
    fn floor_numbers(&self, _: &Source) -> RangeInclusive<u32> {
        1..=self.floors
    }
}
