//! The op `reset`, which clears the heights and the cells, or one named field. Its shader is `wgsl/ops/reset.wgsl`.

use crate::ops::prelude::*;

params! {
    /// Levels the heights to 0 and kills every cell, with any water, roads, materials and objects. Other named
    /// fields, a dungeon and a level stay.
    pub struct Reset {
        /// a named field to set to 0, in place of the heights and the cells
        field: FieldName = FieldName(HEIGHT.into()), as "Field";
    }
}

impl Op for Reset {
    fn effects(&self) -> Effects<'_> {
        let writes = vec![(CELLS, Change::Clear), (HEIGHT, Change::Clear)];
        let components =
            if &*self.field == HEIGHT { vec![Component::Paint, Component::Objects] } else { Vec::new() };
        Effects { writes, components, new_relief: true, ..Effects::default() }
    }

    async fn run(&self, cx: &mut Context<'_>) -> Result<()> {
        if cx.field == HEIGHT {
            cx.state.automata_mut().start_again();
            cx.state.terrain_mut().clear_cover();
        }
        for (name, _) in self.effects().on_field(&self.field).writes {
            // A field that is not stored counts as 0 already.
            if cx.state.fields().contains(name) {
                cx.update(name, &Zero).await?;
            }
        }
        Ok(())
    }
}

uniform! {
    /// The kernel that sets every word of a field to 0. It suits cells as well as heights.
    pub struct Zero;
}

impl Kernel for Zero {
    const SHADER: Shader = shader!("ops/reset");
    const STRIPS: Strips = Strips::of(1);

    fn cpu(&self, job: cpu::Job) -> Result<()> {
        job.rows(|_, row| row.fill(0u32))
    }
}
