//! Checks, in debug builds, that a step changed only what its effects declare.
//!
//! Planning trusts those effects, so an op that left one out would have its result dropped, or not drawn again.

use std::sync::Arc;

use crate::compute::Field;
use crate::ops::{Component, Effects, State};

/// A mark for each field and each component of a state, which differs once that has been changed. It holds no field,
/// since sharing one would make the step copy it.
pub struct Audit {
    fields: Vec<(String, u64)>,
    components: [(Component, String); 7],
}

impl Audit {
    pub fn of(state: &State) -> Self {
        let terrain = state.terrain();
        let maps = state.maps();
        let components = [
            (Component::DrainedArea, format!("{:?}", terrain.drained_area().map(Field::version))),
            (Component::Lines, terrain.lines().len().to_string()),
            (Component::Paint, terrain.paint().materials().count().to_string()),
            (Component::Objects, terrain.stands().len().to_string()),
            (
                Component::Georeference,
                format!("{:?}", terrain.georeference().map(|place| place.cell_size(state.size()))),
            ),
            (Component::Floors, format!("{:?}", maps.floors().first().map(Arc::as_ptr))),
            (Component::Level, format!("{:?}", maps.level().map(Arc::as_ptr))),
        ];
        let fields = state.fields().iter().map(|(name, field)| (name.to_owned(), field.version())).collect();
        Self { fields, components }
    }

    /// The fields and components that have changed in `state` since this audit was taken, and that `effects` leave out.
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
        for ((component, mark), (_, later_mark)) in self.components.iter().zip(&after.components) {
            if mark != later_mark && !effects.components.contains(component) {
                undeclared.push(format!("{component:?}"));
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
