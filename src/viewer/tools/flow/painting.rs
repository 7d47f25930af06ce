//! Painting a flow's graph over the map.
//!
//! A locked link has the colour of its first key, a secret one is dashed, and a one-way one has arrowheads. So each kind can be
//! told even where there is no room for its tag.

use egui::{Color32, Painter, Pos2, Rect, Shape, Stroke, StrokeKind, vec2};

use super::chart::Item;
use super::marks::{ICON_WIDTH, Icon, Marks, TAG_MARGIN, Tag, WORD_GAP, colour_of_key};
use crate::viewer::widgets::{ACCENT, TEXT};

/// The colour of a link with no lock, and of a room's dot.
const PLAIN: Color32 = Color32::from_rgb(226, 234, 246);
/// The colour of a room's tag.
const ROOM_PLATE: Color32 = Color32::from_rgb(38, 62, 98);
/// The colours of the tags of the start's room and the exit's, which hide the green and the red stairs.
const STAIRS_PLATES: [Color32; 2] = [Color32::from_rgb(22, 96, 54), Color32::from_rgb(132, 34, 46)];
/// The colour of every other tag.
const DARK_PLATE: Color32 = Color32::from_rgb(16, 20, 28);
/// The colour of the edge that lets a line or a dot be seen on any floor.
const EDGE: Color32 = Color32::from_black_alpha(200);
/// The length of a secret link's dashes, and of the gaps between them, in points.
const DASH_LENGTH: f32 = 5.0;
/// About how far apart a one-way link's arrowheads are, in points.
const ARROW_SPACING: f32 = 36.0;
/// The radius of the ring that marks an unnamed room, in points.
const RING_RADIUS: f32 = 3.0;

/// The items that stand out.
#[derive(Clone, Copy)]
pub struct Lit {
    pub selected: Option<Item>,
    /// The item under the pointer, or the room that a drag would end in.
    pub pointed: Option<Item>,
}

impl Lit {
    /// The colour of the outline that an item has, if it stands out.
    fn outline(self, item: Item) -> Option<Color32> {
        if self.selected == Some(item) {
            Some(ACCENT)
        } else {
            (self.pointed == Some(item)).then_some(Color32::WHITE)
        }
    }
}

pub fn paint(painter: &Painter, marks: &Marks, lit: Lit) {
    for link in 0..marks.lines.len() {
        paint_link(painter, marks, link, lit.outline(Item::Link(link)));
    }
    for (item, point) in &marks.dots {
        match (*item, lit.outline(*item)) {
            (Item::Room(room), outline) => {
                let key = marks.chart.flow.rooms[room].keys.first();
                let fill = key.map_or(PLAIN, |key| colour_of_key(marks.chart, key));
                painter.circle(*point, marks.dot_radius(), fill, (1.5, outline.unwrap_or(EDGE)))
            }
            (_, Some(outline)) => painter.circle(*point, 2.0 * RING_RADIUS, EDGE, (2.0, outline)),
            (_, None) => painter.circle(*point, RING_RADIUS, EDGE, (1.0, PLAIN.gamma_multiply(0.7))),
        };
    }
    for tag in &marks.tags {
        paint_tag(painter, marks, tag, lit.outline(tag.item));
    }
}

fn paint_link(painter: &Painter, marks: &Marks, link: usize, outline: Option<Color32>) {
    let (gate, pieces) = (&marks.chart.flow.links[link].gate, &marks.lines[link]);
    let colour = gate.keys.first().map_or(PLAIN, |key| colour_of_key(marks.chart, key));
    let width = if marks.is_crowded { 1.5 } else { 2.5 };
    for (width, colour) in
        outline.map(|outline| (width + 6.0, outline)).into_iter().chain([(width + 2.5, EDGE)])
    {
        for piece in pieces {
            painter.line_segment(*piece, (width, colour));
        }
    }
    for piece in pieces {
        if gate.is_secret {
            painter.extend(Shape::dashed_line(piece, (width, colour), DASH_LENGTH, DASH_LENGTH));
        } else {
            painter.line_segment(*piece, (width, colour));
        }
    }
    if gate.is_one_way {
        paint_arrowheads(painter, pieces, 2.0 * width + 2.0, colour);
    }
}

/// Paints arrowheads at even spaces along a line, and at least one. Each reaches `size` points from its middle.
fn paint_arrowheads(painter: &Painter, pieces: &[[Pos2; 2]], size: f32, colour: Color32) {
    let length: f32 = pieces.iter().map(|[from, to]| from.distance(*to)).sum();
    let spacing = (length / (length / ARROW_SPACING).round().max(1.0)).max(1.0);
    let mut ahead = spacing / 2.0;
    for [from, to] in pieces {
        let forward = (*to - *from).normalized();
        while ahead < from.distance(*to) {
            let corners = [forward, 0.8 * (forward.rot90() - forward), -0.8 * (forward.rot90() + forward)];
            let points = corners.map(|corner| *from + ahead * forward + size * corner);
            painter.add(Shape::convex_polygon(points.into(), colour, (1.0, EDGE)));
            ahead += spacing;
        }
        ahead -= from.distance(*to);
    }
}

fn paint_tag(painter: &Painter, marks: &Marks, tag: &Tag, outline: Option<Color32>) {
    let (fill, edge) = match tag.item {
        Item::Room(room) => {
            let stairs = marks.chart.stairs.iter().position(|own_room| *own_room == Some(room));
            (stairs.map_or(ROOM_PLATE, |end| STAIRS_PLATES[end]), PLAIN.gamma_multiply(0.6))
        }
        _ => (DARK_PLATE, tag.words[0].colour.gamma_multiply(0.6)),
    };
    let edge = outline.map_or(Stroke::new(1.0, edge), |outline| Stroke::new(2.0, outline));
    painter.rect(tag.rect, 4, fill, edge, StrokeKind::Middle);
    let mut left = tag.rect.left_center() + vec2(TAG_MARGIN.x, 0.0);
    for word in &tag.words {
        if let Some(icon) = word.icon {
            paint_icon(painter, icon, left + vec2(ICON_WIDTH / 2.0 - 1.0, 0.0), word.colour);
        }
        if let Some(text) = &word.text {
            let corner = left + vec2(word.width() - text.size().x, -text.size().y / 2.0);
            painter.galley(corner, text.clone(), TEXT);
        }
        left.x += word.width() + WORD_GAP;
    }
}

/// Paints an icon about 10 points across.
fn paint_icon(painter: &Painter, icon: Icon, middle: Pos2, colour: Color32) {
    let at = |x: f32, y: f32| middle + vec2(x, y);
    let stroke = Stroke::new(1.6, colour);
    match icon {
        Icon::Key => {
            painter.circle_stroke(at(0.0, -3.0), 2.0, stroke);
            painter.line(vec![at(0.0, -0.5), at(0.0, 5.0), at(3.0, 5.0)], stroke);
            painter.line_segment([at(0.0, 2.2), at(3.0, 2.2)], stroke);
        }
        Icon::Padlock => {
            painter.circle_stroke(at(0.0, -2.0), 2.2, stroke);
            painter.rect_filled(Rect::from_min_max(at(-4.5, -1.0), at(4.5, 5.5)), 1, colour);
        }
    }
}

/// Paints the line of a drag from one point to another.
pub fn paint_drag(painter: &Painter, ends: [Pos2; 2], colour: Color32) {
    painter.line_segment(ends, (5.0, EDGE));
    painter.line_segment(ends, (2.5, colour));
    painter.circle(ends[1], 5.0, colour, (1.5, EDGE));
}
