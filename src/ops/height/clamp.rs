//! The op `clamp`, which keeps the heights within a range. Its shader is `wgsl/ops/clamp.wgsl`.

use crate::ops::prelude::*;

params! {
    /// Cuts the heights off below, above or both. With neither given, it cuts below 0.
    pub struct Clamp {
        /// lower ground is raised to this height
        low: Option<f64>, in HEIGHTS, as "Floor" in Height, else "automatic";
        /// higher ground is cut down to this height
        high: Option<f64>, in HEIGHTS, as "Ceiling" in Height, else "no limit";
    }
}

impl Op for Clamp {
    fn effects(&self) -> Effects<'_> {
        Effects::on_heights(Change::Update)
    }

    fn check(&self) -> Result<()> {
        check_order(["low", "high"], [self.low, self.high])
    }

    async fn run(&self, cx: &mut Context<'_>) -> Result<()> {
        let low = match (self.low, self.high) {
            (Some(low), _) => Fixed::new(low),
            (None, Some(_)) => Fixed::MIN,
            (None, None) => Fixed(0),
        };
        let high = self.high.map_or(Fixed::MAX, Fixed::new);
        cx.run(&Bounds { low, high }, &[]).await
    }
}

uniform! {
    /// The kernel that clamps each height to the range from `low` to `high`.
    struct Bounds { low: Fixed, high: Fixed }
}

impl Kernel for Bounds {
    const SHADER: Shader = shader!("ops/clamp");
    const IN_PLACE: bool = true;

    fn cpu(&self, job: cpu::Job) -> Result<()> {
        job.points(|_, height: i32| height.clamp(self.low.0, self.high.0))
    }
}
