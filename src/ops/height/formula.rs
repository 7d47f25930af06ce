//! The op `formula`, which works out a formula at each point. Its kernel is in `src/formula/kernel`.

use crate::formula::{Operation, PointFormula};
use crate::ops::mode::Mode;
use crate::ops::prelude::*;

params! {
    /// Sets each point to the value of a formula there.
    pub struct Formula {
        /// a formula of numbers, variables, fields, slope (in degrees), and u and v (the point's place, from 0 to 1)
        value: PointFormula = PointFormula::built_in(HEIGHT), as "Value";
        /// how the formula's value is combined with the field
        mode: Mode = Mode::Replace, as "Blend";
    }
}

impl Formula {
    /// The formula that gives the new values of the field with this name.
    fn for_field(&self, name: &str) -> PointFormula {
        let operation = match self.mode {
            Mode::Add => Operation::Add,
            Mode::Subtract => Operation::Subtract,
            Mode::Multiply => Operation::Multiply,
            Mode::Min => Operation::Min,
            Mode::Max => Operation::Max,
            Mode::Replace => return self.value.clone(),
        };
        self.value.applied_to(name, operation)
    }
}

impl Op for Formula {
    fn effects(&self) -> Effects<'_> {
        let reads = self.value.fields();
        let on_heights = Effects::on_heights(self.mode.change());
        Effects {
            new_relief: on_heights.new_relief && !reads.contains(&HEIGHT),
            // Any name that the formula lacks stands for the step's own field, which may make one more pass.
            scratch_words: self.for_field("").scratch_words(),
            reads,
            ..on_heights
        }
    }

    fn example() -> Self {
        Self { value: PointFormula::built_in("height * (0.5 + u)"), ..Self::default() }
    }

    async fn run(&self, cx: &mut Context<'_>) -> Result<()> {
        let formula = self.for_field(cx.field);
        let ground = cx.state.ground_for(&formula);
        formula.fill(cx.executor, ground, (cx.field, &mut cx.state.fields_mut()[cx.field])).await
    }
}
