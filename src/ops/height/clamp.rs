//! Cutting the heights off.

use crate::ops::prelude::*;

params! {
    /// Cuts the heights off below, above or both. With neither given, it cuts below 0.
    pub struct Clamp {
        /// the lowest height
        low: Option<f64>, in HEIGHTS;
        /// the highest
        high: Option<f64>, in HEIGHTS;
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
        let low = self.low.map_or(if self.high.is_some() { Fixed::MIN } else { Fixed(0) }, Fixed::new);
        cx.run(&Bounds { low, high: self.high.map_or(Fixed::MAX, Fixed::new) }, &[]).await
    }
}

uniform! { struct Bounds { low: Fixed, high: Fixed } }

impl Kernel for Bounds {
    const SHADER: Shader = shader!("ops/clamp");
    const IN_PLACE: bool = true;

    fn cpu(&self, job: cpu::Job) -> Result<()> {
        job.points(|_, height: i32| height.clamp(self.low.0, self.high.0))
    }
}
