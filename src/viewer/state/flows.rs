//! Edits of a dungeon's flow, with whatever else in its step must change with it.

use super::State;
use crate::base::{Cause, Error, Result, refuse};
use crate::dungeon::flow::edit::FlowEdit;
use crate::ops::Layer;
use crate::ops::layout::dungeon::BuildDungeon;
use crate::params::{Address, Changes, Params, Value};
use crate::recipe::Step;

/// The parameters that only a dungeon with no flow has.
const WITHOUT_FLOW: [&str; 3] = ["locks", "keys", "split_chance"];
/// The parameters that only a dungeon with a flow has.
const WITH_FLOW: [&str; 1] = ["extra_rooms"];

/// The width and height that an error asks for, if it is that of a flow which does not fit its map.
fn size_needed(error: &Error) -> Option<[u32; 2]> {
    let problem = error.problem().filter(|problem| problem.cause() == Cause::DoesNotFit)?;
    let (_, size) = problem.message().split_once("needs a map of ")?;
    let mut numbers = size.split(|character: char| !character.is_ascii_digit());
    Some([numbers.next()?.parse().ok()?, numbers.next()?.parse().ok()?])
}

/// The `flow` of a step, as it is written, if the step is a dungeon that has one.
pub fn flow_of(step: &Step) -> Option<&str> {
    step.get::<BuildDungeon>()?.flow.as_deref()
}

impl State {
    /// The index of the step that builds the dungeon which should be on screen. There is none if that dungeon is a cave,
    /// is read from a file or is built in a part.
    pub fn dungeon_step(&self) -> Option<usize> {
        let shown = &self.recipe().steps()[..self.steps_shown()];
        let index = shown.iter().rposition(|step| step.enabled() && step.changes(Layer::Dungeon))?;
        shown[index].get::<BuildDungeon>()?.file.is_none().then_some(index)
    }

    /// Gives the dungeon step at `index` another flow, or none, and takes away the parameters that cannot go with that.
    pub fn set_flow(&mut self, index: usize, flow: Option<&str>) -> Result<()> {
        let step = &self.recipe().steps()[index];
        let Some(op) = step.get::<BuildDungeon>() else { refuse!("only a dungeon has a flow") };
        let excluded = if flow.is_some() { &WITHOUT_FLOW[..] } else { &WITH_FLOW };
        let dropped =
            step.values.iter().map(|(param, _)| param).filter(|param| excluded.contains(&param.name));
        let mut changes = Changes::from_iter(dropped.map(|param| (param, Value::Unset)));
        let had_locks = flow.is_some() && op.locks > 0;
        changes.extend(op.changes(|op| op.flow = flow.map(Into::into)));
        self.change_step(index, changes)?;
        if had_locks {
            self.say("The flow has taken the place of the locked doors");
        }
        Ok(())
    }

    /// Makes one edit of the flow of the dungeon on screen. Things that belong in a room follow it to its new name, or
    /// to the neighbour that takes its place.
    pub fn edit_flow(&mut self, change: &mut dyn FnMut(&mut FlowEdit) -> Result<()>) -> Result<()> {
        let Some(index) = self.dungeon_step() else { refuse!("Unpack the part to edit its flow") };
        let op = self.recipe().steps()[index].get::<BuildDungeon>().expect("the step is a dungeon");
        let mut edit = FlowEdit::new(op.flow.as_deref().unwrap_or_default())?;
        let text = change(&mut edit).and_then(|()| edit.finish()).map_err(|error| error.at("Not done"))?;
        let mut changed = BuildDungeon { flow: Some(text.into()), ..op.clone() };
        let mut remark = None;
        if let Some([old, new]) = &edit.replaced_room {
            let is_old =
                |name: Option<&str>| name.is_some_and(|name| name.to_lowercase() == old.to_lowercase());
            for things in changed.things.0.iter_mut().filter(|things| is_old(things.room.as_deref())) {
                things.room = Some(new.as_str().into());
            }
            if !is_old(Some(new)) && op.prefabs.0.iter().any(|prefab| is_old(prefab.name.as_deref())) {
                remark =
                    Some(format!("No room of the flow is named `{old}` now, so that prefab is a side room"));
            }
        }
        self.change_step(index, changed.changes_from(op))?;
        if let Some(remark) = remark {
            self.say(remark);
        }
        Ok(())
    }

    /// Changes some of a step's values as one edit, unless there are no changes.
    fn change_step(&mut self, index: usize, changes: Changes) -> Result<()> {
        if changes.is_empty() {
            return Ok(());
        }
        let changed = self.recipe().steps()[index].with(changes)?;
        self.edit(None, |recipe| {
            recipe.steps[index] = changed;
            Ok(())
        })
    }

    /// If a run has failed because an edit made a flow outgrow its map, enlarges the map as part of that edit, and returns
    /// true. A side that follows a formula is the user's to change.
    pub(super) fn enlarge_map_for(&mut self, error: &Error) -> bool {
        let Some((index, step, [width, height])) = self.enlarged_step(error) else { return false };
        self.amend(|recipe| recipe.steps[index] = step);
        self.say(format!("The map has grown to {width}x{height} tiles, to hold the flow"));
        true
    }

    /// The index of the step that an error is about, that step with the map that it needs, and that map's size.
    fn enlarged_step(&self, error: &Error) -> Option<(usize, Step, [u32; 2])> {
        let [width, height] = size_needed(error)?;
        let index = error.problem()?.step()? - 1;
        let step = self.recipe().steps().get(index)?;
        let op = step.get::<BuildDungeon>()?;
        let earlier = self.shown().recipe().steps().get(index)?.get::<BuildDungeon>()?;
        let changes = BuildDungeon { width, height, ..op.clone() }.changes_from(op);
        let has_formula =
            changes.iter().any(|(param, _)| step.expression_at(&Address::of(param.name)).is_some());
        let grows = width > op.width || height > op.height;
        if op.flow == earlier.flow || has_formula || !grows {
            return None;
        }
        Some((index, step.with(changes).ok()?, [width, height]))
    }
}
