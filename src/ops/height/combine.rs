//! Arithmetic on fields.

use crate::base::Choice;
use crate::compute::cpu::Status;
use crate::ops::mode::Mode;
use crate::ops::prelude::*;

params! {
    /// Combines the field with another or with a number. Under a mask, replace blends two terrains.
    pub struct Combine {
        /// the other field
        with: Option<FieldName>;
        /// a number, in place of that
        value: Option<f64>, in HEIGHTS;
        /// how the two make one
        mode: Mode = Mode::Add;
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
            refuse!("give either with, the name of a field, or value, a number; and not both");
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
    /// With its input, or with `value` if it has none.
    pub struct Arithmetic { value: Fixed } + { mode: Mode }
}

impl Kernel for Arithmetic {
    const SHADER: Shader = shader!("ops/combine");
    const IN_PLACE: bool = true;
    const STRIPS: Strips = Strips::of(4);

    fn cpu(&self, job: cpu::Job) -> Result<()> {
        let cpu::Job { inputs: [other, ..], status, .. } = job;
        let constant = vec![self.value.0; job.result.size.width as usize];
        job.rows(|y, row| {
            let others = if other.words.is_empty() { &constant } else { other.row(y) };
            vectorised!(_ => combine(self.mode, row, others, status));
        })
    }

    fn gpu(&self, job: gpu::Job) -> Result<impl Iterator<Item = gpu::Command>> {
        let has_field = !job.inputs.is_empty();
        job.constant("MODE", self.mode.index() as u32).constant("HAS_FIELD", has_field.into()).bands()
    }
}

#[inline(always)]
fn combine(mode: Mode, row: &mut [i32], others: &[i32], status: &Status) {
    // A loop for each mode, since a choice within one keeps it from vectorising.
    macro_rules! each {
        ($($mode:ident)*) => {
            match mode {$(
                Mode::$mode => row.iter_mut().zip(others).fold(false, |any, (value, other)| {
                    let saturated;
                    (*value, saturated) = Mode::$mode.saturating(*value, *other);
                    any | saturated
                }),
            )*}
        };
    }
    status.note_saturation(each!(Add Subtract Multiply Min Max Replace));
}
