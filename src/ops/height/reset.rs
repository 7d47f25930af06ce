//! Back to nothing.

use crate::ops::prelude::*;

params! {
    /// Levels the heights to 0 and kills every cell, with any water, roads, materials and objects. Other named
    /// fields, a dungeon and a level stay.
    pub struct Reset {
        /// a named field to set to 0, in place of the heights and the cells
        field: FieldName = FieldName(HEIGHT.into());
    }
}

impl Op for Reset {
    fn effects(&self) -> Effects<'_> {
        let writes = vec![(CELLS, Change::Clear), (HEIGHT, Change::Clear)];
        Effects { writes, new_relief: true, ..Effects::default() }
    }

    async fn run(&self, cx: &mut Context<'_>) -> Result<()> {
        if cx.field == HEIGHT {
            cx.state.history = History::default();
            cx.state.board = None;
            cx.state.stands.clear();
            cx.state.paint = Default::default();
        }
        for (name, _) in self.effects().on_field(&self.field).writes {
            if cx.state.fields.contains_key(name) {
                cx.update(name, &Zero).await?;
            }
        }
        Ok(())
    }
}

uniform! { pub struct Zero; }

impl Kernel for Zero {
    const SHADER: Shader = shader!("ops/reset");
    const STRIPS: Strips = Strips::of(1);

    fn cpu(&self, job: cpu::Job) -> Result<()> {
        job.rows(|_, row| row.fill(0u32))
    }
}
