//! What the panel shows of a `use` step: its part's description, and the part's knobs as if they were its parameters.

use egui::Ui;

use super::form::{Form, Heading};
use super::slot::Slot;
use super::table::subject_of;
use crate::ops::parts::r#use::Use;
use crate::params::Address;
use crate::recipe::Step;
use crate::viewer::ui::controls::Sort;
use crate::viewer::ui::row::caption_of;

/// What a step's part makes, if it has a part that says so.
pub fn description(step: &Step) -> Option<String> {
    step.part().ok()??.definition.description()
}

/// Shows a row for each variable of the step's part.
pub fn show_knobs(ui: &mut Ui, form: &mut Form) {
    let (Some(op), Ok(Some(part))) = (form.step.get::<Use>(), form.step.part()) else { return };
    if part.definition.variables().is_empty() {
        ui.weak("This part has no knobs.");
    }
    for variable in part.definition.variables() {
        let name = &*variable.name;
        let Some(value) = part.scope.get(name) else { continue };
        let is_given = op.with.iter().flat_map(|arguments| &arguments.0).any(|(given, _)| &**given == name);
        let mut heading = Heading {
            address: Address::of("with").key(name.to_owned()),
            caption: caption_of(name),
            help: variable.help.as_deref().unwrap_or_default(),
            key: &format!("with.{name}"),
            commands: Vec::new(),
        };
        if is_given {
            heading.offer_default();
        }
        let slot = Slot {
            heading,
            sort: Sort::of(variable, value),
            value: value.clone(),
            words: None,
            is_given,
            needs_braces: false,
            phrases: vec![subject_of(form), name.into()],
        };
        slot.show(ui, form);
    }
}
