//! Checks, in debug builds, that a step changed only what its effects declare.
//!
//! Planning trusts those effects, so an op that left one out would have its result dropped, or not drawn again.

use std::sync::Arc;

use crate::compute::Field;
use crate::ops::{Effects, Part, State};

/// A mark for each field and each part of a state, which differs once that has been changed. It holds no field,
/// since sharing one would make the step copy it.
pub struct Audit {
    fields: Vec<(String, u64)>,
    parts: [(Part, String); 7],
}

impl Audit {
    pub fn of(state: &State) -> Self {
        let terrain = state.terrain();
        let maps = state.maps();
        let parts = [
            (Part::DrainedArea, format!("{:?}", terrain.drained_area().map(Field::version))),
            (Part::Lines, terrain.lines().len().to_string()),
            (Part::Paint, terrain.paint().materials().count().to_string()),
            (Part::Objects, terrain.stands().len().to_string()),
            (
                Part::Georeference,
                format!("{:?}", terrain.georeference().map(|place| place.cell_size(state.size()))),
            ),
            (Part::Floors, format!("{:?}", maps.floors().first().map(Arc::as_ptr))),
            (Part::Level, format!("{:?}", maps.level().map(Arc::as_ptr))),
        ];
        let fields = state.fields().iter().map(|(name, field)| (name.to_owned(), field.version())).collect();
        Self { fields, parts }
    }

    /// The fields and parts that have changed in `state` since this audit was taken, and that `effects` leave out.
    pub fn undeclared_changes(&self, state: &State, effects: &Effects) -> Vec<String> {
        let after = Self::of(state);
        let mut undeclared = Vec::new();
        for (one, other) in [(self, &after), (&after, self)] {
            for mark @ (name, _) in &one.fields {
                if !other.fields.contains(mark) && !effects.writes_to(name) && !undeclared.contains(name) {
                    undeclared.push(name.clone());
                }
            }
        }
        for ((part, mark), (_, later_mark)) in self.parts.iter().zip(&after.parts) {
            if mark != later_mark && !effects.parts.contains(part) {
                undeclared.push(format!("{part:?}"));
            }
        }
        undeclared
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ops::Change;
    use crate::{Backend, World};

    #[test]
    fn changes_that_effects_leave_out_are_found() {
        let recipe = "size = 33\n[[step]]\nop = 'noise'".parse().unwrap();
        let mut world = World::run(&recipe, &Backend::Cpu).unwrap();
        let audit = Audit::of(&world.state);
        for step in ["smooth", "noise field=other", "material"] {
            world.apply(&step.parse().unwrap()).unwrap();
        }
        let declared = Effects::on_heights(Change::Update);
        assert_eq!(audit.undeclared_changes(&world.state, &declared), ["other", "Paint"]);
    }
}
