//! Back to nothing.

use crate::ops::prelude::*;

params! {
    /// Levels the heights to 0 and kills every cell. A dungeon or a level stays.
    pub struct Reset {}
}

impl Op for Reset {
    fn effects(&self) -> Effects<'_> {
        let writes = vec![(CELLS, Change::Clear), (HEIGHT, Change::Clear)];
        Effects { writes, new_relief: true, ..Effects::default() }
    }

    async fn run(&self, cx: &mut Context<'_>) -> Result<()> {
        cx.state.history = History::default();
        for (name, _) in self.effects().writes {
            if cx.state.fields.contains_key(name) {
                cx.update(name, &Zero).await?;
            }
        }
        Ok(())
    }
}

uniform! { pub struct Zero; }

impl Kernel for Zero {
    const SHADER: Shader = point_shader!("ops/reset");
    const STRIPS: Strips = Strips::of(1);

    fn cpu(&self, job: cpu::Job) -> Result<()> {
        job.rows(|_, row| row.fill(0u32))
    }
}
