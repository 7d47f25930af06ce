//! What the user can do only in a browser: go on from an earlier visit, and share or follow a link.

use super::document::Work;
use super::page::{Bundle, Kept, Request};
use super::{State, given, link};
use crate::base::Result;

/// Marks the work that the viewer started with as unsaved, as it was before the page was reloaded.
pub fn mark_unsaved(state: &mut State) {
    state.document.amend();
}

/// Takes up work from an earlier visit, with the files that were given then.
pub fn restore(state: &mut State, kept: Kept, files: &Bundle) -> Result<()> {
    let note = given::store(state, files)?;
    state.load(kept.into_work()?)?;
    if let Some(note) = note {
        state.messages.add_line(note);
    }
    state.store.keep_now(&state.document)?;
    if let Some(page) = state.page() {
        page.ask(Request::Restored);
    }
    Ok(())
}

/// Leaves the recipe unrun until it is changed, since it may be what stopped the page.
pub fn hold(state: &mut State) {
    let target = state.shown().target().into_owned();
    state.health.give_up_on(target);
    state.say("The recipe will run once you change it");
}

/// Has the page give the user a link that holds the recipe.
pub fn share(state: &State) -> Result<()> {
    let code = link::encode(state.recipe())?;
    if let Some(page) = state.page() {
        page.ask(Request::Share(&code));
    }
    Ok(())
}

/// Opens the recipe that the end of a link holds.
pub fn open_link(state: &mut State, code: &str) -> Result<()> {
    state.load(Work::unnamed(link::decode(code)?))
}

/// Stops all that is under way and has the page keep the work, since the viewer cannot go on.
pub fn shut_down(state: &mut State) -> Result<()> {
    state.cancel();
    state.store.keep_now(&state.document)
}
