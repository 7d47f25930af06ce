//! The op `cave`, which grows a cave with a cellular automaton.
//!
//! Each floor starts as random rock, on a grid of its own. Life's kernel then clumps the rock by the rule of
//! `islands`, with solid rock beyond the edges. [`crate::dungeon::cave`] makes one cave of the *pockets*, which are
//! the separate hollows that are left. A floor that cannot hold its contents is grown again from other random rock.

use std::ops::RangeInclusive;
use std::sync::Arc;

use bytemuck::TransparentWrapper;

use super::dungeon::contents::{self, ContentLists, MAX_FLOORS, Prefabs, Things};
use crate::automata::{Edges, LifeLike};
use crate::base::Cells;
use crate::dungeon::MAX_SIDE;
use crate::dungeon::cave::{Pockets, Settings};
use crate::dungeon::floors::{Contents, Floors};
use crate::ops::cells::{cells::RandomCells, life::Advance};
use crate::ops::prelude::*;
use crate::params::Rows;

params! {
    /// Grows a cave with the cellular automaton of `islands`, and makes its hollows into one. It leaves the
    /// cells and heights alone.
    pub struct Cave {
        /// the map's width in tiles, from west to east
        width: u32 = 80, in 12..=MAX_SIDE, as "Width" in Tiles;
        /// the map's height in tiles, from north to south
        height: u32 = 50, in 12..=MAX_SIDE, as "Height" in Tiles;
        /// the chance that a tile starts as rock
        density: f64 = 0.45, in 0.0..=1.0, as "Rock at first" in Fraction;
        /// the number of generations to run, in which rock counts as alive
        steps: u32 = 4, in 0..=1000, as "Generations" in Number;
        /// rock with fewer rock neighbours than this becomes floor
        death_limit: u32 = 3, in 0..=9, as "Death limit" in Number;
        /// floor with more rock neighbours than this becomes rock
        birth_limit: u32 = 4, in 0..=8, as "Birth limit" in Number;
        /// what becomes of all hollows but the largest: join digs tunnels to them, and remove fills them
        pockets: Pockets = Pockets::Join, as "Other hollows";
        /// a hollow of fewer tiles than this is filled, unless it is the largest
        min_pocket: u32 = 8, in 1..=100_000, as "Least hollow" in Tiles;
        /// the width in tiles of the tunnels that join hollows
        hall_width: u32 = 2, in 1..=16, as "Tunnel width" in Tiles;
        /// the number of floors; each starts where the one above has its exit
        floors: u32 = 1, in 1..=MAX_FLOORS, as "Floors" in Number;
        /// hand-made rooms to put on the floors
        prefabs: Rows<Prefabs> = Rows::<Prefabs>(Vec::new()), as "Prefab rooms";
        /// monsters, loot and the like to put on the floors
        things: Rows<Things> = Rows::<Things>(Vec::new()), as "Things";
    }
}

impl Cave {
    /// The prefabs and things that the floors must hold. Their files are read only once.
    fn contents(&self, step: &Setup) -> Result<Arc<Contents>> {
        let Self { width, height, floors, .. } = *self;
        let lists = ContentLists {
            size: [width, height],
            floors,
            prefabs: &self.prefabs.0,
            things: &self.things.0,
            plan: None,
        };
        step.source.load(|| lists.read(step.source))
    }
}

impl Op for Cave {
    fn effects(&self) -> Effects<'_> {
        Effects { components: vec![Component::Floors], is_random: true, ..Effects::default() }
    }

    fn capabilities(&self) -> Capabilities<'_> {
        Capabilities { editor_hints: Some(self), makes_floors: Some(self), ..Capabilities::default() }
    }

    fn ignores(&self) -> Ignored {
        if self.pockets == Pockets::Remove {
            Some((&["hall_width", "min_pocket"], "pockets = remove"))
        } else if self.steps == 0 {
            Some((&["death_limit", "birth_limit"], "steps = 0"))
        } else {
            None
        }
    }

    fn prepare(&self, step: &Setup, _: &Planned) -> Result<()> {
        self.contents(step)?;
        Ok(())
    }

    fn work(&self, _: f64) -> f64 {
        let tiles = f64::from(self.width * self.height);
        let for_rock = tiles * f64::from(self.steps);
        f64::from(self.floors)
            * (contents::work_of_floor(tiles, &self.prefabs.0, self.things.0.len()) + for_rock)
    }

    async fn run(&self, cx: &mut Context<'_>) -> Result<()> {
        let size = Size { width: self.width, height: self.height };
        let rule = LifeLike::islands(self.death_limit, self.birth_limit);
        let advance = |generations| Advance { rule, edges: Edges::Alive, generations };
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
            floors.record(settings.build(Cells::wrap_ref(&*rock.read().await?), &attempt).await);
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
        self.changes(|op| {
            op.prefabs = contents::example_prefabs();
            op.things = contents::example_things();
        })
    }
}

impl MakesFloors for Cave {
    fn floor_numbers(&self, _: &Source) -> RangeInclusive<u32> {
        1..=self.floors
    }
}
