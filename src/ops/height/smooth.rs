//! Smoothing.

mod twin;

use glam::IVec2;

use crate::compute::Average;
use crate::compute::gpu::Shape;
use crate::ops::prelude::*;

params! {
    /// Replaces each height by the mean of itself and its side neighbours.
    pub struct Smooth {
        /// times to do it
        passes: u32 = 1, in 0..=1_000_000;
        /// blurs over this length in place of that, which is the same at any grid size
        radius: Option<f64>, in LENGTHS;
    }
}

impl Op for Smooth {
    fn effects(&self) -> Effects<'_> {
        Effects::on_heights(Change::Update)
    }

    fn capabilities(&self) -> Capabilities<'_> {
        Capabilities { editor_hints: Some(self), passes: Some(self.passes), ..Capabilities::default() }
    }

    fn ignores(&self) -> Ignored {
        self.radius.map(|_| (&["passes"][..], "radius is given"))
    }

    async fn run(&self, cx: &mut Context<'_>) -> Result<()> {
        let Some(radius) = self.radius else { return cx.iterate(cx.field, self.passes, Means).await };
        // Means of three points, each half as far apart as the last, make a tent whose foot is one cell beyond their sum.
        let mut left = (radius.min(cx.state.extent()) / cx.state.cell_size()).round() as i32 - 1;
        while left > 0 {
            let step = (left + 1) / 2;
            let before = cx.before();
            cx.run(&Average { origin: IVec2::ZERO, offsets: IVec2::new(0, step), spacing: 1 }, &[&before])
                .await?;
            cx.executor.recycle(before);
            left -= step;
        }
        Ok(())
    }
}

impl EditorHints for Smooth {
    fn suggested_values(&self, state: &State) -> Changes {
        self.changes(|smooth| smooth.radius = Some(0.01 * state.extent()))
    }
}

uniform! {
    /// So many passes at once.
    pub struct Means(u32);
}

impl Kernel for Means {
    const SHADER: Shader = shader!("ops/smooth");
    const ENTRY: &str = "smooth_heights";
    const STRIPS: Strips = Strips {
        words: Some(8),
        software: Shape { workgroup: 32, strip_rows: 64, fused: 4 },
        hardware: Shape { workgroup: 64, strip_rows: 32, fused: 2 },
        // More passes would spend more on the halo than they save in memory traffic.
        twin_fused: 16,
    };

    fn footprint(&self) -> Footprint {
        Footprint { halo: self.0, cost: self.0 }
    }

    fn cpu(&self, job: cpu::Job) -> Result<()> {
        twin::run(job, self.0 as usize);
        Ok(())
    }

    fn gpu(&self, job: gpu::Job) -> Result<impl Iterator<Item = gpu::Command>> {
        job.constant("PASSES", self.0).bands()
    }
}
