//! The mouse on a flow's graph. A click selects. A drag from a room ends in a link or in a new room, and a drag of a key
//! moves it. A drag edits nothing until it ends, since every edit builds another map.

use egui::{CursorIcon, Pos2, Rect, vec2};

use super::chart::{Chart, Item};
use super::marks::{Marks, colour_of_key, point_of};
use super::painting::{Lit, paint, paint_drag};
use super::selection::{Selection, Subject};
use crate::base::{Result, refuse};
use crate::viewer::state::State;
use crate::viewer::tools::floors::tile_at;
use crate::viewer::tools::grip::Grip;
use crate::viewer::tools::pins::NamePlate;
use crate::viewer::tools::scene::SceneArea;
use crate::viewer::widgets::ACCENT;

/// How far above the pointer a drag's caption is, in points, so that it does not hide the room there.
const CAPTION_HEIGHT: f32 = 16.0;
/// How far from the scene's edges the middle of a drag's caption stays, in points, so that a short one is not cut off.
const CAPTION_MARGIN: egui::Vec2 = vec2(70.0, 24.0);

/// The button's hold on a room or a key.
pub struct Hold {
    /// The item keeps its indices even if the press has entered a new name for it.
    item: Item,
    grip: Grip,
    has_moved: bool,
}

/// What a drag would do if it ended now.
enum Ending {
    Link([String; 2]),
    AddRoom {
        off: String,
    },
    MoveKey {
        key: String,
        room: String,
    },
    /// A key is over no named room.
    Miss,
}

impl Ending {
    fn caption(&self) -> String {
        match self {
            Self::Link([_, to]) => format!("Link to {to}"),
            Self::AddRoom { off } => format!("Add a room off {off}"),
            Self::MoveKey { key, room } => format!("Move {key} to {room}"),
            Self::Miss => "Drop it on a named room".into(),
        }
    }

    fn make(self, state: &mut State, selection: &mut Selection) -> Result<()> {
        match self {
            Self::Link([from, to]) => selection.link(state, [&from, &to]),
            Self::AddRoom { off } => {
                selection.subject = Some(Subject::Room(off));
                selection.add_room(state)
            }
            Self::MoveKey { key, room } => selection.move_key(state, &key, &room),
            Self::Miss => refuse!("Not done: a key must lie in a named room"),
        }
    }
}

/// The room of an item that is a room or a key.
fn room_of(item: Item) -> Option<usize> {
    match item {
        Item::Room(room) | Item::Key { room, .. } => Some(room),
        Item::Link(_) | Item::Unnamed(_) => None,
    }
}

impl Hold {
    /// The named room that the pointer is over, by its tag or by its floor.
    fn target(&self, marks: &Marks, scene: &SceneArea) -> Option<usize> {
        let pointer = self.grip.pointer();
        marks.item_at(pointer).and_then(room_of).or_else(|| marks.chart.room_at(tile_at(scene, pointer)?))
    }

    /// What letting go over the room `target` would do. It is nothing in the drag's own room, or outside the scene.
    fn ending_on(&self, target: Option<usize>, chart: &Chart, scene: &SceneArea) -> Option<Ending> {
        if !self.has_moved
            || target == room_of(self.item)
            || !scene.response.rect.contains(self.grip.pointer())
        {
            return None;
        }
        let target = target.map(|room| chart.flow.rooms[room].name.clone());
        Some(match (Subject::of(self.item, chart)?, target) {
            (Subject::Room(from), Some(to)) => Ending::Link([from, to]),
            (Subject::Room(off), None) => Ending::AddRoom { off },
            (Subject::Key(key), Some(room)) => Ending::MoveKey { key, room },
            _ => Ending::Miss,
        })
    }

    /// Paints a line from the held item's room to the pointer, and says what letting go would do.
    fn paint(&self, ending: &Ending, chart: &Chart, scene: &SceneArea) {
        let pointer = self.grip.pointer();
        let origin = room_of(self.item).and_then(|room| point_of(scene, *chart.rooms.get(room)?));
        let colour = match Subject::of(self.item, chart) {
            Some(Subject::Key(key)) => colour_of_key(chart, &key),
            _ => ACCENT,
        };
        paint_drag(&scene.painter, [origin.unwrap_or(pointer), pointer], colour);
        let place = caption_place(scene.response.rect, pointer);
        NamePlate::new(&scene.painter, place, &ending.caption(), None).paint(&scene.painter);
    }
}

/// Where a drag's caption goes in a scene: above the pointer, and away from the edges if the scene is large enough.
fn caption_place(scene: Rect, pointer: Pos2) -> Pos2 {
    let limit = scene.shrink2(CAPTION_MARGIN);
    (pointer - vec2(0.0, CAPTION_HEIGHT)).max(limit.min).min(limit.max)
}

/// Shows the card of the item under the pointer, and returns that item.
fn hover(marks: &Marks, scene: &SceneArea, pointer: Option<Pos2>) -> Option<Item> {
    let item = marks.item_at(pointer?)?;
    let description = Subject::of(item, marks.chart)?.description(&marks.chart.flow);
    scene.response.clone().on_hover_text_at_pointer(description);
    Some(item)
}

/// Paints a graph that cannot be edited. Returns whether the pointer is on it.
pub fn show(chart: &Chart, scene: &SceneArea) -> bool {
    let marks = Marks::new(chart, scene, None, false);
    let pointed = hover(&marks, scene, scene.response.hover_pos());
    paint(&scene.painter, &marks, Lit { selected: None, pointed });
    pointed.is_some()
}

/// Paints a graph, and follows the mouse on it.
pub fn follow(
    chart: &Chart,
    scene: &mut SceneArea,
    state: &mut State,
    selection: &mut Selection,
    hold: &mut Option<Hold>,
) -> Result<()> {
    let selected = selection.subject.as_ref().and_then(|subject| subject.item(&chart.flow));
    let marks = Marks::new(chart, scene, selected, true);
    let pen = scene.pen_moves();
    if pen.began {
        let pressed = pen.path[0];
        let item = marks.item_at(pressed).filter(|item| room_of(*item).is_some());
        *hold = item.map(|item| Hold { item, grip: Grip::new(pressed, pressed), has_moved: false });
    }
    let Some(held) = hold else {
        let pointed = hover(&marks, scene, scene.pointer().filter(|_| !scene.response.dragged()));
        paint(&scene.painter, &marks, Lit { selected, pointed });
        if let Some(item) = pointed {
            let cursor = if room_of(item).is_some() { CursorIcon::Grab } else { CursorIcon::PointingHand };
            scene.response.ctx.set_cursor_icon(cursor);
        }
        if scene.clicked() {
            selection.subject = pointed.and_then(|item| Subject::of(item, chart));
            selection.wants_keyboard = matches!(pointed, Some(Item::Unnamed(_)));
        }
        scene.is_pointer_taken |= pointed.is_some();
        return Ok(());
    };

    held.has_moved |= held.grip.follow(&pen).is_some();
    let target = held.target(&marks, scene);
    let ending = held.ending_on(target, chart, scene);
    paint(&scene.painter, &marks, Lit { selected, pointed: target.map(Item::Room) });
    if let Some(ending) = &ending {
        held.paint(ending, chart, scene);
    }
    scene.is_drag_taken = true;
    scene.is_pointer_taken = true;
    // The selection changes only on the release, since a taller bar would move the scene under the pointer.
    let Some(Hold { item, .. }) = hold.take_if(|_| !pen.is_down) else { return Ok(()) };
    match ending {
        Some(ending) => ending.make(state, selection),
        None => {
            selection.subject = Subject::of(item, chart);
            selection.wants_keyboard = scene.response.double_clicked();
            Ok(())
        }
    }
}

#[cfg(test)]
mod tests {
    use egui::pos2;

    use super::*;

    #[test]
    fn a_caption_has_a_place_in_a_scene_of_any_size() {
        let scene = |side: f32| Rect::from_min_size(Pos2::ZERO, vec2(side, side));
        assert_eq!(caption_place(scene(500.0), pos2(5.0, 100.0)), pos2(70.0, 84.0));
        assert!(scene(100.0).contains(caption_place(scene(100.0), pos2(5.0, 5.0))));
    }
}
