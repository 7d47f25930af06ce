//! Changes to the text of a flow that rewrite only the rooms and links which they concern, so that comments, spacing and
//! the order of the lines stay as the designer had them.
//!
//! Each change reads the text again to find its places. The text stays well formed, but nothing here asks whether it
//! is a flow that can be played.

use std::ops::Range;

use crate::dungeon::flow::syntax::{self, Chain, Gate, WrittenRoom, quoted};

/// The characters that end a line.
const LINE_ENDS: [char; 2] = ['\r', '\n'];
/// The marks that part two chains on one line.
const SEPARATORS: [char; 2] = [',', ';'];

/// A link, by the names of its rooms. A one-way link leads from the first to the second.
#[derive(Clone, PartialEq)]
pub struct NamedLink {
    pub rooms: [String; 2],
    pub gate: Gate,
}

/// Whether two pairs of names are of the same two rooms, in either order.
pub fn is_same_pair(pair: [&str; 2], [first, second]: [&str; 2]) -> bool {
    pair == [first, second] || pair == [second, first]
}

fn room_text(name: &str, keys: &[String]) -> String {
    let list = Vec::from_iter(keys.iter().map(|key| quoted(key))).join(",");
    if keys.is_empty() { quoted(name) } else { format!("{}[key={list}]", quoted(name)) }
}

/// A link as it is written. If it is one-way and `points_back`, its arrow points at the room before it.
fn link_text(gate: &Gate, points_back: bool) -> String {
    let text = gate.to_string();
    match text.strip_suffix('>') {
        Some(line) if points_back => format!("<{line}"),
        _ => text,
    }
}

/// One place where a link is written, with the mentions of the rooms on each side of it.
struct Joint {
    before: WrittenRoom,
    span: Range<usize>,
    after: WrittenRoom,
}

/// The text of a flow, which is well formed.
#[derive(Clone)]
pub struct Script(pub String);

impl Script {
    /// The chains of the text. A change with a name that cannot be written leaves none, and reading the flow then fails.
    fn chains(&self) -> Vec<Chain> {
        syntax::chains(&self.0).unwrap_or_default()
    }

    /// Every mention of a room, in the order of the text.
    fn mentions(&self) -> Vec<WrittenRoom> {
        self.chains().into_iter().flat_map(|chain| chain.rooms).collect()
    }

    /// The first place where the link between two rooms is written.
    fn joint(&self, rooms: [&str; 2]) -> Option<Joint> {
        self.chains().into_iter().find_map(|mut chain| {
            let is_wanted = |pair: &[WrittenRoom]| is_same_pair([&pair[0].name, &pair[1].name], rooms);
            let index = chain.rooms.windows(2).position(is_wanted)?;
            let after = chain.rooms.remove(index + 1);
            Some(Joint { before: chain.rooms.remove(index), span: chain.links.remove(index).span, after })
        })
    }

    /// Offers the name and the keys of each mention of a room to `change`, and rewrites those that it changes.
    pub fn change_rooms(&mut self, change: &dyn Fn(&mut String, &mut Vec<String>)) {
        for room in self.mentions().into_iter().rev() {
            let (mut name, mut keys) = (room.name.clone(), room.keys.clone());
            change(&mut name, &mut keys);
            if name != room.name || keys != room.keys {
                self.0.replace_range(room.span, &room_text(&name, &keys));
            }
        }
    }

    /// Offers each link to `change`, and rewrites those whose gate it changes or whose rooms it swaps.
    pub fn change_links(&mut self, change: &dyn Fn(&mut NamedLink)) {
        for chain in self.chains().into_iter().rev() {
            for (written, pair) in chain.links.into_iter().zip(chain.rooms.windows(2)).rev() {
                let mut old =
                    NamedLink { rooms: [0, 1].map(|end| pair[end].name.clone()), gate: written.gate };
                if written.points_back {
                    old.rooms.reverse();
                }
                let mut new = old.clone();
                change(&mut new);
                if new.gate != old.gate || (new.gate.is_one_way && new.rooms != old.rooms) {
                    self.0.replace_range(written.span, &link_text(&new.gate, new.rooms[0] != pair[0].name));
                }
            }
        }
    }

    /// Puts a key in a room, beside its other keys or else where it is first named.
    pub fn add_key(&mut self, room: &str, key: &str) {
        let mentions = self.mentions().into_iter().filter(|mention| mention.name == room);
        if let Some(mut mention) = mentions.min_by_key(|mention| mention.keys.is_empty()) {
            mention.keys.push(key.into());
            self.0.replace_range(mention.span, &room_text(room, &mention.keys));
        }
    }

    /// Links a new room to another. It goes on the end of a chain if the other is first named there.
    pub fn add_room(&mut self, name: &str, off: &str) {
        for chain in self.chains() {
            match chain.rooms.iter().position(|room| room.name == off) {
                Some(index) if index == chain.links.len() => {
                    return self.0.insert_str(chain.rooms[index].span.end, &format!(" - {}", quoted(name)));
                }
                Some(_) => break,
                None => {}
            }
        }
        self.add_link([off, name]);
    }

    /// Writes a plain link on a new last line, which is indented as the line before it is.
    pub fn add_link(&mut self, rooms: [&str; 2]) {
        let end = self.0.trim_end().len();
        let last_line = &self.0[self.line_start(end)..end];
        let indent = &last_line[..last_line.len() - last_line.trim_start().len()];
        let line_end = if self.0.contains("\r\n") { "\r\n" } else { "\n" };
        let line = format!("{line_end}{indent}{} - {}", quoted(rooms[0]), quoted(rooms[1]));
        self.0.insert_str(end, &line);
    }

    /// Puts a new room along a link, with a plain link to `beside`. The old link then joins it to `far`.
    pub fn insert_room(&mut self, name: &str, beside: &str, far: &str) {
        while let Some(Joint { before, after, .. }) = self.joint([beside, far]) {
            if before.name == beside {
                self.0.insert_str(before.span.end, &format!(" - {}", quoted(name)));
            } else {
                self.0.insert_str(after.span.start, &format!("{} - ", quoted(name)));
            }
        }
    }

    /// Removes a link, by breaking its chain in two there.
    pub fn remove_link(&mut self, rooms: [&str; 2]) {
        while let Some(joint) = self.joint(rooms) {
            self.break_at(&joint);
        }
    }

    fn break_at(&mut self, Joint { before, span, after }: &Joint) {
        let gap = &self.0[span.end..after.span.start];
        // A gap that goes over the end of a line parts the chains by itself, and may hold a comment.
        let between = if gap.contains(LINE_ENDS) { gap.to_owned() } else { ", ".into() };
        self.0.replace_range(before.span.end..after.span.start, &between);
        self.remove_if_needless(before.span.end + between.len());
        self.remove_if_needless(before.span.start);
    }

    /// Makes `room` one with its neighbour `heir`, which takes its keys and its other links.
    pub fn merge_rooms(&mut self, room: &str, heir: &str) {
        self.change_rooms(&|name, _| {
            if name == room {
                *name = heir.into();
            }
        });
        while let Some(joint) = self.joint([heir, heir]) {
            let Joint { before, span, after } = &joint;
            if self.0[span.end..after.span.start].contains('#') {
                self.break_at(&joint);
            } else {
                let keys = [&before.keys[..], &after.keys].concat();
                self.0.replace_range(before.span.start..after.span.end, &room_text(heir, &keys));
                self.remove_if_needless(before.span.start);
            }
        }
    }

    /// Removes the chain that starts at a byte, if it says only the name of a room that is named elsewhere too. The first
    /// chain stays, since it may say which room is the start.
    fn remove_if_needless(&mut self, at: usize) {
        let is_bare = |chain: &Chain| chain.links.is_empty() && chain.rooms[0].keys.is_empty();
        let chain = self.chains().into_iter().skip(1).find(|chain| chain.rooms[0].span.start == at);
        let Some(Chain { rooms, .. }) = chain.filter(is_bare) else { return };
        if self.mentions().iter().filter(|mention| mention.name == rooms[0].name).count() > 1 {
            self.0.replace_range(self.with_surroundings(rooms[0].span.clone()), "");
        }
    }

    /// The bytes to remove with a chain: a separator beside it, or its whole line if that holds nothing else.
    fn with_surroundings(&self, chain: Range<usize>) -> Range<usize> {
        let text = &self.0;
        let line_start = self.line_start(chain.start);
        let line_end = text[chain.end..].find(LINE_ENDS).map_or(text.len(), |length| chain.end + length);
        let before = text[line_start..chain.start].trim_end();
        let after = text[chain.end..line_end].trim_start();
        if let Some(rest) = after.strip_prefix(SEPARATORS) {
            chain.start..line_end - rest.trim_start().len()
        } else if let Some(rest) = before.strip_suffix(SEPARATORS) {
            line_start + rest.len()..chain.end
        } else if before.is_empty() && after.is_empty() {
            let earlier = &text[..line_start];
            let earlier = earlier.strip_suffix('\n').unwrap_or(earlier);
            earlier.strip_suffix('\r').unwrap_or(earlier).len()..line_end
        } else {
            chain.start..line_end - after.len()
        }
    }

    /// The first byte of the line that holds a byte.
    fn line_start(&self, at: usize) -> usize {
        self.0[..at].rfind(LINE_ENDS).map_or(0, |end| end + 1)
    }
}
