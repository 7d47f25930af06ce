//! Tests of the text that each edit leaves, and of the edits that are refused.

use super::*;
use crate::base::Key;

const WINGS: &str = "\
# Two wings.
  start - shop  -  hub   # the way in
  hub - west[key=red], hub - east[key=blue]
  hub -[lock=red,blue]- boss - exit
  hub -[secret]- vault
";

/// The text of a flow after an edit, or the message that refuses the edit.
fn edited<T>(flow: &str, change: impl FnOnce(&mut FlowEdit) -> Result<T>) -> String {
    let mut edit = FlowEdit::new(flow).unwrap();
    change(&mut edit)
        .and_then(|_| edit.finish().map(String::from))
        .unwrap_or_else(|error| format!("! {error}"))
}

/// Asserts that an edit of [`WINGS`] makes exactly these replacements in its text.
#[track_caller]
fn assert_replaces<T>(change: impl FnOnce(&mut FlowEdit) -> Result<T>, replacements: &[[&str; 2]]) {
    let expected = replacements.iter().fold(WINGS.to_owned(), |text, [old, new]| text.replace(old, new));
    assert_ne!(expected, WINGS);
    assert_eq!(edited(WINGS, change), expected);
}

#[track_caller]
fn assert_refused<T>(change: impl FnOnce(&mut FlowEdit) -> Result<T>, words: &str) {
    let outcome = edited(WINGS, change);
    assert!(outcome.starts_with('!') && outcome.contains(words), "{outcome}");
}

#[test]
fn a_room_is_added_where_a_designer_would_write_it() {
    assert_replaces(|edit| edit.add_room(None, "west"), &[["[key=red]", "[key=red] - room 1"]]);
    assert_replaces(
        |edit| edit.add_room(Some(" a-b  c "), "shop"),
        &[["vault\n", "vault\n  shop - \"a-b c\"\n"]],
    );
    assert_replaces(
        |edit| edit.insert_room(Some("hall"), ["hub", "boss"]),
        &[["hub -[lock", "hub - hall -[lock"]],
    );
    assert_replaces(|edit| edit.insert_room(Some("hall"), ["boss", "hub"]), &[["- boss", "- hall - boss"]]);
    assert_eq!(edited("a - b # end\r\n", |edit| edit.add_room(None, "a")), "a - b # end\r\na - room 1\r\n");
}

#[test]
fn a_new_name_reaches_every_mention_and_no_comment() {
    assert_replaces(|edit| edit.rename_room("hub", "great hall"), &[["hub", "great hall"]]);
    assert_replaces(|edit| edit.rename_room("hub", "Hub"), &[["hub", "Hub"]]);
    assert_replaces(|edit| edit.rename_key("red", "old, red"), &[["=red", "=\"old, red\""]]);
    assert_eq!(edited("a - b # a - b", |edit| edit.rename_room("a", "é")), "é - b # a - b");
    assert_refused(|edit| edit.rename_room("hub", "Shop"), "already");
    assert_refused(|edit| edit.rename_key("red", "blue"), "already");
    assert_refused(|edit| edit.rename_key("red", "Secret"), "cannot be named");
    for typed in ["", " ", "a\"b", "a\", \"b", "a\"[key=b] - \"c", "a\nb", &"a".repeat(200)] {
        assert_refused(|edit| edit.rename_room("hub", typed), "a name must be");
    }
}

#[test]
fn a_room_that_is_removed_leaves_its_links_and_keys_to_the_room_before_it() {
    assert_replaces(|edit| edit.remove_room("shop"), &[["start - shop", "start"]]);
    assert_replaces(|edit| edit.remove_room("vault"), &[["  hub -[secret]- vault\n", ""]]);
    assert_replaces(|edit| edit.remove_room("west"), &[["hub - west[", "hub["]]);
    assert_replaces(|edit| edit.remove_room("boss"), &[["-[lock=red,blue]- boss -", "-[lock=blue,red]-"]]);
    assert_replaces(|edit| edit.remove_room("hub"), &[["  -  hub", ""], ["hub", "shop"]]);
    assert_eq!(edited("a -> b - c", |edit| edit.remove_room("b")), "a -> c");
    // Pasted text may have a space of no width after a comma.
    let pasted = edited("a - b\nb - c,\u{200b}b - d", |edit| edit.remove_room("d"));
    assert!(pasted.starts_with("a - b\nb - c") && !pasted.contains('d'), "{pasted}");
    assert_eq!(edited("a - b - c - a", |edit| edit.remove_room("b")), "a, c - a");
    assert_eq!(edited("a - # why\n b - c", |edit| edit.remove_room("b")), "a # why\n a - c");
    assert!(edited("a - b", |edit| edit.remove_room("b")).contains("at least two rooms"));
}

#[test]
fn a_link_that_is_removed_leaves_no_stray_name() {
    let without = |flow, rooms| edited(flow, |edit| edit.remove_link(rooms));
    assert_eq!(without("a - b - c - d\nb - d # back\n", ["c", "b"]), "a - b, c - d\nb - d # back\n");
    assert_eq!(without("a - b - c - d\nb - d # back\n", ["b", "d"]), "a - b - c - d\n# back\n");
    assert_eq!(without("a - b - c\na - c; c - a, c - d", ["a", "c"]), "a - b - c\nc - d");
    assert_eq!(without("a - b - c - a", ["a", "b"]), "a, b - c - a", "the start is still named first");
    assert_refused(|edit| edit.remove_link(["hub", "vault"]), "vault");
}

#[test]
fn a_link_takes_each_kind_of_gate() {
    assert_replaces(|edit| edit.add_link(["west", "east"]), &[["vault\n", "vault\n  west - east\n"]]);
    assert_refused(|edit| edit.add_link(["shop", "start"]), "linked already");
    assert_replaces(|edit| edit.make_one_way(["boss", "hub"]), &[["]- boss", "]-> boss"]]);
    assert_replaces(
        |edit| edit.change_gate(["hub", "vault"], &|gate| gate.is_secret = false),
        &[["-[secret]-", "-"]],
    );
    assert_refused(|edit| edit.change_gate(["hub", "west"], &|gate| gate.is_secret = true), "secret");
    assert_eq!(edited("a - b -> c - a", |edit| edit.point(["c", "b"])), "a - b <- c - a");
}

#[test]
fn a_new_lock_brings_a_key_that_can_be_reached() {
    let locked = |flow, rooms| edited(flow, |edit| edit.lock(rooms));
    assert_eq!(locked("start - exit", ["start", "exit"]), "start[key=red] -[lock=red]- exit");
    assert_eq!(locked("a - b - c, a - d", ["b", "c"]), "a - b -[lock=red]- c, a - d[key=red]");
    assert_eq!(locked("a - d, a -> b - exit", ["b", "exit"]), "a - d, a -> b[key=red] -[lock=red]- exit");
    assert_replaces(
        |edit| edit.lock(["hub", "vault"]),
        &[["[secret]", "[secret, lock=green]"], ["boss", "boss[key=green]"]],
    );
}

#[test]
fn keys_are_put_moved_and_removed() {
    assert_replaces(|edit| edit.add_key("west"), &[["key=red", "key=red,green"]]);
    assert_replaces(|edit| edit.move_key("red", "shop"), &[["[key=red]", ""], ["shop", "shop[key=red]"]]);
    assert_refused(|edit| edit.move_key("red", "boss"), "red");
    let mut edit = FlowEdit::new(WINGS).unwrap();
    edit.remove_key("red");
    assert_eq!(edit.finish().unwrap(), WINGS.replace("[key=red]", "").replace("red,", ""));
}

#[test]
fn random_edits_of_the_ready_flows_change_only_what_they_should() {
    let mut rng = Key::new(1, "edits", 0).rng();
    let mut made_count = 0;
    for name in ready::names() {
        let mut text = name.to_owned();
        let comment = ready::text_of(name).unwrap().lines().next().unwrap();
        for _ in 0..100 {
            let flow = Flow::parse(&text).unwrap();
            let [room, other] =
                [(); 2].map(|()| &*flow.rooms[rng.below(flow.rooms.len() as u32) as usize].name);
            let link = flow.names_of_link(rng.below(flow.links.len() as u32) as usize);
            let mut edit = FlowEdit::new(&text).unwrap();
            let (outcome, more_rooms, more_keys) = match rng.below(8) {
                0 => (edit.add_room(None, room).map(drop), 1, 0),
                1 => (edit.insert_room(None, link).map(drop), 1, 0),
                2 | 3 => (edit.remove_room(room).map(drop), -1, 0),
                4 => (edit.add_link([room, other]), 0, 0),
                5 => (edit.remove_link(link), 0, 0),
                6 => (edit.make_one_way(link), 0, 0),
                _ => (edit.lock(link).map(drop), 0, 1),
            };
            assert!(syntax::chains(&edit.script.0).is_ok(), "{text}\nbecame\n{}", edit.script.0);
            let Ok(new_text) = outcome.and_then(|()| edit.finish()) else { continue };
            let counts = |flow: &Flow| {
                [flow.rooms.len(), flow.rooms.iter().map(|room| room.keys.len()).sum()]
                    .map(|count| count as i32)
            };
            let [rooms, keys] = counts(&flow);
            assert_eq!(counts(&Flow::parse(new_text).unwrap()), [rooms + more_rooms, keys + more_keys]);
            assert!(new_text.starts_with(comment), "{new_text}");
            text = new_text.into();
            made_count += 1;
        }
    }
    assert!(made_count > 50 * ready::names().len(), "{made_count}");
}
