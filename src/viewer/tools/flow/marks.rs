//! Where the parts of a flow's graph are on screen in this frame, and which of them is under the pointer.
//!
//! Each room is a *dot* and each link a line. A *tag* is a plate with the name of a room, or with the icons and names of keys
//! or locks. Tags are the same size at any zoom, and none covers another or a dot. So one that has no room drops its words,
//! or is left out, until the view comes closer.

use std::sync::Arc;

use egui::{Align2, Color32, FontId, Galley, Pos2, Rect, vec2};
use glam::{Vec2, Vec3, Vec4};

use super::chart::{Chart, Item, distance_to_segment, place_along};
use crate::dungeon::flow::syntax::SECRET;
use crate::viewer::tools::floors::POINTING_HEIGHT;
use crate::viewer::tools::grip::PICK_DISTANCE;
use crate::viewer::tools::scene::SceneArea;
use crate::viewer::widgets::TEXT;

/// With more named rooms than this in sight, the graph is *crowded*: it is drawn smaller, and with fewer names.
const MAX_ROOMS_AT_FULL_SIZE: usize = 40;
/// The space that a room's tag leaves around it in a crowded graph, in points, so that the links can still be followed.
const CROWD_CLEARANCE: f32 = 14.0;
/// With more unnamed rooms than this in sight, they are not marked, since they would hide the graph.
const MAX_UNNAMED_MARKED: usize = 150;
/// The most characters of a name that a tag shows. The pointer's card has them all.
const MAX_SHOWN_LENGTH: usize = 20;
/// The most keys that a lock's tag shows.
const MAX_SHOWN_KEYS: usize = 6;
/// The least value of the strongest channel of a key's colour, at which it can still be seen on a dark plate.
const MIN_BRIGHTNESS: u8 = 125;
/// How far from a link's line the mouse may be and still take it, in points. It is small, to leave the map to the camera.
const LINE_REACH: f32 = 6.0;
/// The fractions of a link's length at which its tag is tried, if there is no room at its gate.
const OTHER_TAG_FRACTIONS: [f32; 5] = [0.5, 0.35, 0.65, 0.2, 0.8];
/// The space between a tag's content and its edges, in points.
pub const TAG_MARGIN: egui::Vec2 = vec2(4.0, 1.0);
/// The width that an icon takes in a tag, in points.
pub const ICON_WIDTH: f32 = 13.0;
/// The space after each word of a tag but the last, in points.
pub const WORD_GAP: f32 = 4.0;

#[derive(Clone, Copy)]
pub enum Icon {
    Key,
    Padlock,
}

/// A part of a tag: an icon, some text, or the one and then the other.
pub struct Word {
    pub icon: Option<Icon>,
    pub text: Option<Arc<Galley>>,
    pub colour: Color32,
}

impl Word {
    pub fn width(&self) -> f32 {
        self.icon.map_or(0.0, |_| ICON_WIDTH) + self.text.as_ref().map_or(0.0, |text| text.size().x)
    }
}

pub struct Tag {
    pub item: Item,
    pub rect: Rect,
    pub words: Vec<Word>,
}

/// The graph, as it is on screen. What is out of sight is left out.
pub struct Marks<'a> {
    pub chart: &'a Chart,
    scene: &'a SceneArea,
    /// The middle of each room, whether it is named or not.
    pub dots: Vec<(Item, Pos2)>,
    /// The straight pieces of each of the flow's links.
    pub lines: Vec<Vec<[Pos2; 2]>>,
    pub tags: Vec<Tag>,
    /// Whether so many rooms are in sight that all is drawn smaller.
    pub is_crowded: bool,
}

fn to_clip(scene: &SceneArea, place: Vec2) -> Vec4 {
    scene.clip_from_world * Vec3::new(place.x, POINTING_HEIGHT, place.y).extend(1.0)
}

fn clip_to_point(scene: &SceneArea, clip: Vec4) -> Pos2 {
    let rect = scene.response.rect;
    rect.center() + vec2(clip.x, -clip.y) / clip.w * rect.size() / 2.0
}

/// How far a position in clip space is inside each of the scene's four edges. One behind the eye is outside some.
fn insets(clip: Vec4) -> [f32; 4] {
    [clip.w - clip.x, clip.w + clip.x, clip.w - clip.y, clip.w + clip.y]
}

/// The point at which a place on the floor is drawn, if it is in sight.
pub fn point_of(scene: &SceneArea, place: Vec2) -> Option<Pos2> {
    let clip = to_clip(scene, place);
    insets(clip).iter().all(|inset| *inset > 0.0).then(|| clip_to_point(scene, clip))
}

/// The part of the line between two places that is in sight. Cutting it keeps the number of its dashes small at any zoom.
fn visible_part(scene: &SceneArea, places: &[Vec2]) -> Option<[Pos2; 2]> {
    let [from, to] = [0, 1].map(|end| to_clip(scene, places[end]));
    let (mut enters, mut leaves) = (0f32, 1f32);
    for (at_start, at_end) in insets(from).into_iter().zip(insets(to)) {
        let crossing = at_start / (at_start - at_end);
        match (at_start > 0.0, at_end > 0.0) {
            (false, false) => return None,
            (false, true) => enters = enters.max(crossing),
            (true, false) => leaves = leaves.min(crossing),
            (true, true) => {}
        }
    }
    let ends = [enters, leaves].map(|along| clip_to_point(scene, from.lerp(to, along)));
    // Rounding can throw an end that is very near the eye far outside the scene.
    let limit = scene.response.rect;
    (enters < leaves && ends.iter().all(|end| end.is_finite())).then(|| ends.map(|end| limit.clamp(end)))
}

/// The colour that a key and its locks have on the map, made lighter if it is very dark.
pub fn colour_of_key(chart: &Chart, key: &str) -> Color32 {
    let Some(index) = chart.floor.keys.iter().position(|on_floor| on_floor.name == key) else { return TEXT };
    let [red, green, blue] = chart.key_colours[index];
    let lift = MIN_BRIGHTNESS.saturating_sub(red.max(green).max(blue));
    Color32::from_rgb(red + lift, green + lift, blue + lift)
}

impl<'a> Marks<'a> {
    /// Lays out a chart. The `selected` room is sure to have its tag.
    pub fn new(chart: &'a Chart, scene: &'a SceneArea, selected: Option<Item>, marks_unnamed: bool) -> Self {
        let in_sight = |(index, place): (usize, Vec2)| Some((index, point_of(scene, place)?));
        let rooms = Vec::from_iter(chart.rooms.iter().copied().enumerate().filter_map(in_sight));
        let pieces =
            |places: &[Vec2]| places.windows(2).filter_map(|pair| visible_part(scene, pair)).collect();
        let mut marks = Self {
            chart,
            scene,
            dots: rooms.iter().map(|(room, point)| (Item::Room(*room), *point)).collect(),
            lines: chart.routes.iter().map(|route| pieces(&route.places)).collect(),
            tags: Vec::new(),
            is_crowded: rooms.len() > MAX_ROOMS_AT_FULL_SIZE,
        };
        for (room, point) in rooms.iter().filter(|(room, _)| selected == Some(Item::Room(*room))) {
            let words = marks.words_of_room(*room);
            let rect = Rect::from_center_size(*point, marks.size_of(&words));
            marks.tags.push(Tag { item: Item::Room(*room), rect, words });
        }
        // In a crowd, the stairs, the keys and the locks say more than the other rooms' names do.
        for (room, point) in &rooms {
            if !marks.is_crowded || chart.stairs.contains(&Some(*room)) {
                marks.tag_room(*room, *point, 0.0);
            }
        }
        let unnamed =
            Vec::from_iter(chart.unnamed.iter().map(|room| room.place).enumerate().filter_map(in_sight));
        if marks_unnamed && !marks.is_crowded && unnamed.len() <= MAX_UNNAMED_MARKED {
            marks.dots.extend(unnamed.into_iter().map(|(room, point)| (Item::Unnamed(room), point)));
        }
        for (room, point) in &rooms {
            marks.tag_keys(*room, *point);
        }
        for link in 0..chart.routes.len() {
            marks.tag_gate(link);
        }
        if marks.is_crowded {
            for (room, point) in &rooms {
                marks.tag_room(*room, *point, CROWD_CLEARANCE);
            }
        }
        marks
    }

    /// The radius of a named room's dot, in points.
    pub fn dot_radius(&self) -> f32 {
        if self.is_crowded { 3.5 } else { 5.0 }
    }

    fn font(&self) -> FontId {
        FontId::proportional(if self.is_crowded { 11.0 } else { 13.0 })
    }

    fn word(&self, icon: Option<Icon>, name: Option<&str>, colour: Color32) -> Word {
        let text = name.map(|name| {
            let ending = if name.chars().count() > MAX_SHOWN_LENGTH { "…" } else { "" };
            self.scene.painter.layout_no_wrap(format!("{name:.MAX_SHOWN_LENGTH$}{ending}"), self.font(), TEXT)
        });
        Word { icon, text, colour }
    }

    fn size_of(&self, words: &[Word]) -> egui::Vec2 {
        let width: f32 = words.iter().map(|word| word.width() + WORD_GAP).sum();
        vec2(width - WORD_GAP, self.font().size + 3.0) + 2.0 * TAG_MARGIN
    }

    /// Whether the tag of an item would cover no other room's dot, and be `clearance` points from every other tag.
    fn is_free(&self, item: Item, rect: Rect, clearance: f32) -> bool {
        let around = rect.expand(self.dot_radius());
        !self.tags.iter().any(|tag| tag.rect.intersects(rect.expand(clearance)))
            && !self.dots.iter().any(|(other, point)| *other != item && around.contains(*point))
    }

    /// Adds a tag at the first of some anchors that has room for it. Returns whether any had.
    fn place_tag(
        &mut self,
        item: Item,
        words: Vec<Word>,
        anchors: &[(Align2, Pos2)],
        clearance: f32,
    ) -> bool {
        let size = self.size_of(&words);
        let mut rects = anchors.iter().map(|(align, point)| align.anchor_size(*point, size));
        let Some(rect) = rects.find(|rect| self.is_free(item, *rect, clearance)) else { return false };
        self.tags.push(Tag { item, rect, words });
        true
    }

    fn words_of_room(&self, room: usize) -> Vec<Word> {
        vec![self.word(None, Some(&self.chart.flow.rooms[room].name), TEXT)]
    }

    /// Tags a room that has no tag yet, on its dot. If it needs no clearance, the tag may be beside the dot instead.
    fn tag_room(&mut self, room: usize, point: Pos2, clearance: f32) {
        let item = Item::Room(room);
        let mut anchors = vec![(Align2::CENTER_CENTER, point)];
        if clearance == 0.0 {
            anchors.extend(anchors_around(Rect::from_pos(point).expand(self.dot_radius())));
        }
        if !self.tags.iter().any(|tag| tag.item == item) {
            self.place_tag(item, self.words_of_room(room), &anchors, clearance);
        }
    }

    /// Tags each of a room's keys, beside the room's own tag or beside the key before it.
    fn tag_keys(&mut self, room: usize, point: Pos2) {
        let chart = self.chart;
        let own_tag = self.tags.iter().find(|tag| tag.item == Item::Room(room));
        let dot = Rect::from_pos(point).expand(self.dot_radius());
        let mut anchors = anchors_around(own_tag.map_or(dot, |tag| tag.rect.union(dot))).to_vec();
        for (key, name) in chart.flow.rooms[room].keys.iter().enumerate() {
            for text in [Some(name.as_str()), None] {
                let words = vec![self.word(Some(Icon::Key), text, colour_of_key(chart, name))];
                if self.place_tag(Item::Key { room, key }, words, &anchors, 0.0) {
                    anchors.splice(..0, anchors_around(self.tags[self.tags.len() - 1].rect));
                    break;
                }
            }
        }
    }

    /// Tags a link that is locked or secret, at its gate or else wherever there is room along it.
    fn tag_gate(&mut self, link: usize) {
        let chart = self.chart;
        let (gate, route) = (&chart.flow.links[link].gate, &chart.routes[link]);
        if gate.keys.is_empty() && !gate.is_secret {
            return;
        }
        let others = OTHER_TAG_FRACTIONS.map(|fraction| place_along(&route.places, fraction));
        let points = [route.gate].into_iter().chain(others).filter_map(|place| point_of(self.scene, place));
        let mut anchors = Vec::from_iter(points.map(|point| (Align2::CENTER_CENTER, point)));
        if let Some((_, first)) = anchors.first() {
            anchors.extend(anchors_around(Rect::from_pos(*first)));
        }
        for has_names in [true, false] {
            let secret = if has_names { SECRET } else { "?" };
            let mut words = Vec::from_iter(gate.is_secret.then(|| self.word(None, Some(secret), TEXT)));
            for key in gate.keys.iter().take(MAX_SHOWN_KEYS) {
                words.push(self.word(
                    Some(Icon::Padlock),
                    has_names.then_some(key),
                    colour_of_key(chart, key),
                ));
            }
            if gate.keys.len() > MAX_SHOWN_KEYS {
                words.push(self.word(None, Some("…"), TEXT));
            }
            if self.place_tag(Item::Link(link), words, &anchors, 0.0) {
                return;
            }
        }
    }

    /// What is under a point: a tag, or else the nearest dot, or else the nearest line.
    pub fn item_at(&self, point: Pos2) -> Option<Item> {
        if let Some(tag) = self.tags.iter().find(|tag| tag.rect.contains(point)) {
            return Some(tag.item);
        }
        let dots = self.dots.iter().map(|(item, dot)| (*item, dot.distance(point)));
        nearest(dots.collect(), self.scene.reach(PICK_DISTANCE)).or_else(|| {
            let as_vector = |point: Pos2| Vec2::new(point.x, point.y);
            let mut pieces = Vec::new();
            for (link, line) in self.lines.iter().enumerate() {
                let distance =
                    |piece: &[Pos2; 2]| distance_to_segment(as_vector(point), piece.map(as_vector));
                pieces.extend(line.iter().map(|piece| (Item::Link(link), distance(piece))));
            }
            nearest(pieces, self.scene.reach(LINE_REACH))
        })
    }
}

/// The item with the least distance, if that is within reach.
fn nearest(items: Vec<(Item, f32)>, reach: f32) -> Option<Item> {
    let (item, distance) = items.into_iter().min_by(|a, b| a.1.total_cmp(&b.1))?;
    (distance < reach).then_some(item)
}

/// The ways to put a tag just outside a rectangle: below it, above it, and on each side.
fn anchors_around(rect: Rect) -> [(Align2, Pos2); 4] {
    let rect = rect.expand(1.0);
    [
        (Align2::CENTER_TOP, rect.center_bottom()),
        (Align2::CENTER_BOTTOM, rect.center_top()),
        (Align2::LEFT_CENTER, rect.right_center()),
        (Align2::RIGHT_CENTER, rect.left_center()),
    ]
}
