//! What the user can do only in a browser: go on from an earlier visit, and share or follow a link.

use super::document::Work;
use super::link::{self, Decoded};
use super::page::{Bundle, Consent, Kept, Request};
use super::{State, given};
use crate::base::Result;

fn ask(state: &State, request: Request) {
    if let Some(page) = state.page() {
        page.ask(request);
    }
}

/// Marks the work that the viewer started with as unsaved, as it was before the page was reloaded.
pub fn mark_unsaved(state: &mut State) {
    state.document.set_unsaved(true);
}

/// Takes up work from an earlier visit, with the files that were given then.
pub fn restore(state: &mut State, kept: Kept, files: &Bundle) -> Result<()> {
    let note = given::store(state, files)?;
    state.load(kept.into_work()?)?;
    if let Some(note) = note {
        state.messages.add_line(note);
    }
    state.store.keep_now(&state.document)?;
    ask(state, Request::Restored);
    Ok(())
}

/// Takes up the work of an entry in the browser's history, to which Back or Forward has gone.
pub fn revisit(state: &mut State, kept: Kept) -> Result<()> {
    let outcome = kept.into_work().and_then(|work| state.load(work));
    ask(state, Request::Followed);
    outcome
}

/// Leaves the recipe unrun until it is changed, since it may be what stopped the page, or be too heavy.
pub fn hold(state: &mut State) {
    let target = state.shown().target().into_owned();
    state.health.give_up_on(target);
    state.say("The recipe will run once you change it");
}

/// Has the page give the user a link that holds the recipe.
pub fn share(state: &State) -> Result<()> {
    ask(state, Request::Share(&link::encode(state.recipe())?));
    Ok(())
}

/// Opens the recipe that the end of a link holds, unless it is heavy and the user has yet to be asked.
pub fn open_link(state: &mut State, code: &str, consent: Consent) -> Result<()> {
    let outcome = match link::decode(code, consent != Consent::NotAsked) {
        Ok(Decoded::Heavy(reason)) => {
            ask(state, Request::ConfirmLink(code, &reason));
            return Ok(());
        }
        Ok(Decoded::Recipe(recipe)) => state.load(Work::unnamed(*recipe)),
        Err(error) => Err(error),
    };
    if outcome.is_ok() && consent == Consent::OpenOnly {
        hold(state);
    }
    ask(state, Request::Followed);
    outcome
}

/// Stops all that is under way and has the page keep the work, since the viewer cannot go on.
pub fn shut_down(state: &mut State) -> Result<()> {
    state.cancel();
    state.store.keep_now(&state.document)
}
