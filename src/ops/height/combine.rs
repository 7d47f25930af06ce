//! The op `combine`, which does arithmetic at each point with another field or with a number. [`Mode`] lists the
//! operations. Its shader is `wgsl/ops/combine.wgsl`.

use crate::base::Choice;
use crate::compute::cpu::Status;
use crate::ops::mode::Mode;
use crate::ops::prelude::*;

params! {
    /// Combines the field with another or with a number. Under a mask, replace blends two terrains.
    pub struct Combine {
        /// the other field to combine with
        with: Option<FieldName>, as "Other field", else "none";
        /// a number to combine with, in place of a field
        value: Option<f64>, in HEIGHTS, as "Number" in Height, else "none";
        /// how the other field or the number is combined with this field
        mode: Mode = Mode::Add, as "Blend";
    }
}

impl Op for Combine {
    fn effects(&self) -> Effects<'_> {
        Effects {
            reads: self.with.as_deref().into_iter().collect(),
            ..Effects::on_heights(self.mode.change())
        }
    }

    fn capabilities(&self) -> Capabilities<'_> {
        Capabilities { editor_hints: Some(self), ..Capabilities::default() }
    }

    fn check(&self) -> Result<()> {
        if self.with.is_some() == self.value.is_some() {
            refuse!(about "with": "give either with, the name of a field, or value, a number; and not both");
        }
        Ok(())
    }

    fn example() -> Self {
        Self { value: Some(10.0), ..Self::default() }
    }

    async fn run(&self, cx: &mut Context<'_>) -> Result<()> {
        let other = self.with.as_deref().map(|name| cx.state.fields()[name].clone());
        let kernel = Arithmetic { value: Fixed::new(self.value.unwrap_or_default()), mode: self.mode };
        cx.run(&kernel, &Vec::from_iter(&other)).await
    }
}

impl EditorHints for Combine {
    fn alternatives(&self) -> &'static [&'static str] {
        &["with", "value"]
    }
}

uniform! {
    /// The kernel that combines each point with the same point of its input, or with a number if it has no input.
    pub struct Arithmetic {
        /// The number to combine with, if there is no input.
        value: Fixed,
    } + {
        /// The operation. The shader gets it as a pipeline constant, so that it is compiled for each.
        mode: Mode,
    }
}

impl Arithmetic {
    /// The kernel that multiplies each point by the same point of its input.
    pub const PRODUCT: Self = Self { value: Fixed::ONE, mode: Mode::Multiply };
}

impl Kernel for Arithmetic {
    const SHADER: Shader = shader!("ops/combine");
    const IN_PLACE: bool = true;
    const STRIPS: Strips = Strips::of(4);

    fn cpu(&self, job: cpu::Job) -> Result<()> {
        let cpu::Job { inputs: [other, ..], status, .. } = job;
        let constant_row = vec![self.value.0; job.result.size.width as usize];
        job.rows(|y, row| {
            let others = if other.words.is_empty() { &constant_row } else { other.row(y) };
            vectorised!(_ => combine_row(self.mode, row, others, status));
        })
    }

    fn gpu(&self, job: gpu::Job) -> Result<impl Iterator<Item = gpu::Command>> {
        let has_field = !job.inputs.is_empty();
        job.constant("MODE", self.mode.index() as u32).constant("HAS_FIELD", has_field.into()).bands()
    }
}

/// Combines each value of `row` with the one at the same index of `others`.
#[inline(always)]
fn combine_row(mode: Mode, row: &mut [i32], others: &[i32], status: &Status) {
    // Each mode has its own loop, since a `match` inside one loop would keep it from vectorising. The loop returns
    // whether any value saturated.
    macro_rules! loop_for_each_mode {
        ($($mode:ident)*) => {
            match mode {$(
                Mode::$mode => row.iter_mut().zip(others).fold(false, |any_saturated, (value, other)| {
                    let saturated;
                    (*value, saturated) = Mode::$mode.saturating(*value, *other);
                    any_saturated | saturated
                }),
            )*}
        };
    }
    status.note_saturation(loop_for_each_mode!(Add Subtract Multiply Min Max Replace));
}
