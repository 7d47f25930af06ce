//! Names a flow's rooms and links in messages.

use std::fmt::Display;

use super::graph::Flow;
use super::syntax::quoted;

/// The most names that a message lists.
const MAX_LISTED: usize = 8;

/// Names in backquotes, as in "`a`, `b` and `c`". A long list ends with the number of those that are left out.
pub fn listed(names: impl IntoIterator<Item = impl Display>) -> String {
    let mut names = Vec::from_iter(names.into_iter().map(|name| format!("`{name}`")));
    if names.len() > MAX_LISTED {
        let left_out = names.len() - (MAX_LISTED - 1);
        names.truncate(MAX_LISTED - 1);
        names.push(format!("{left_out} more"));
    }
    match names.split_last() {
        Some((last, others)) if !others.is_empty() => format!("{} and {last}", others.join(", ")),
        _ => names.concat(),
    }
}

/// The link with this index, with its two rooms, as a flow would write it.
pub fn link_text(flow: &Flow, link: usize) -> String {
    let link = &flow.links[link];
    let [first, second] = link.rooms.map(|room| quoted(&flow.rooms[room].name));
    format!("{first} {} {second}", link.gate)
}
