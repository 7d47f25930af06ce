//! Turns a layout into leaves, and digs a room or stamps a prefab in each.

use glam::{DVec2, IVec2, UVec2};

use super::layout::Layout;
use super::node::{HIGH_MARGIN, LOW_MARGIN, Node};
use super::partition::{Need, Partition, partition};
use crate::base::Rng;
use crate::dungeon::floors::{Attempt, Misfit, PREFAB_MARGIN};
use crate::dungeon::placement::Placement;
use crate::dungeon::template::{Cell, Template};
use crate::dungeon::{Dungeon, Rect, Settings, Shape};

/// Rooms shrink from one attempt to the next, which leaves more rock for halls. They are at their least on the last
/// of each run of this many attempts.
const SHRINKING_ATTEMPTS: u32 = 6;
/// The tiles of its leaf that a room leaves free on each side, if it can, so that a second hall can pass it.
const SPARE_MARGIN: u32 = 1;
/// The tiles that a hall takes with one of its walls.
const HALL_PITCH: f64 = 2.0;
/// A room's side is at most this many times the free distance from its middle to other rooms' halls. At √2, its corners
/// would reach them.
const SIDE_PER_GAP: f64 = 1.4;
/// A room with more halls than this stays a rectangle, since other shapes have few places for doors.
const MAX_HALLS_OF_SHAPE: usize = 4;
/// The most by which chance changes the merit of a prefab's orientation. A door that faces its hall squarely adds 1.
const ORIENTATION_CHANCE: f64 = 0.5;

/// Makes a map with every room of a layout, and no halls. Also returns where its prefabs are, in the map's order.
pub fn place_rooms<'a>(
    layout: &Layout<'a>,
    settings: &Settings,
    attempt: &Attempt<'a>,
) -> Result<(Dungeon, Vec<Placement<'a>>), Misfit> {
    let mut rng = attempt.key().named("rooms").rng();
    let mut shape_rng = attempt.key().named("shapes").rng();
    let [width, height] = attempt.contents.size;
    let mut map = Dungeon::solid(width, height);
    let mut points = layout.drawing.points[..layout.nodes.len()].to_vec();
    if let Some(pin) = layout.drawing.pin {
        points[pin.node] = pin.point;
    }
    // The tile that a room must cover, which is the start if there is a floor above.
    let start_in =
        |room: usize| attempt.start.filter(|_| layout.drawing.pin.is_some_and(|pin| pin.node == room));

    let mut templates = Vec::new();
    let mut needs = Vec::new();
    for (room, node) in layout.nodes.iter().enumerate() {
        let template = match node.prefab {
            Some(prefab) => {
                let fitting =
                    prefab.templates.iter().filter(|template| fits(template, start_in(room), map.area()));
                Some(
                    best_orientation(fitting, &layout.directions_from(room), &mut rng)
                        .ok_or_else(Misfit::flow_rooms)?,
                )
            }
            None => None,
        };
        let size = node.least_leaf(settings, template.map(|template| template.size)).as_ivec2();
        needs.push(Need { size, cover: start_in(room).map(|start| area_around_start(start, template)) });
        templates.push(template);
    }
    let Partition { leaves, cuts } =
        partition([width, height], &points, &needs).ok_or_else(Misfit::flow_rooms)?;
    map.rooms.clone_from(&leaves);
    map.cuts = cuts;

    let mut prefabs = Vec::new();
    for (room, (node, &leaf)) in layout.nodes.iter().zip(&leaves).enumerate() {
        let start = start_in(room);
        if let Some((order, template)) = node.prefab.zip(templates[room]) {
            let corner = match start {
                Some(start) => (UVec2::from(start) - UVec2::from(template.stairs)).into(),
                None => corner_near(points[room], template.size, leaf, [PREFAB_MARGIN; 2], SPARE_MARGIN),
            };
            let placement = Placement { order, template, corner };
            placement.stamp(&mut map, Some(room as u32));
            prefabs.push(placement);
        } else {
            let gap = layout.drawing.gap_to_edges(points[room], |edge| !edge.contains(&room));
            let sides =
                leaf.sides().map(|side| draw_side(node, side, gap, settings, attempt.number, &mut rng));
            // A room that must cover the start may need all of its leaf to reach it.
            let spare_margin = if start.is_some() { 0 } else { SPARE_MARGIN };
            let corner = corner_near(points[room], sides, leaf, [LOW_MARGIN, HIGH_MARGIN], spare_margin);
            let shapes =
                if node.hall_count > MAX_HALLS_OF_SHAPE { &[Shape::Rectangle] } else { &settings.shapes[..] };
            map.dig_room(room, Rect::new(corner, sides), shapes, start, &mut shape_rng);
        }
    }
    map.leaves = leaves;
    Ok((map, prefabs))
}

/// The corners of the area that the start's leaf must cover, if the start is at this tile and in this prefab or none.
fn area_around_start(start: [u32; 2], template: Option<&Template>) -> [IVec2; 2] {
    let start = UVec2::from(start).as_ivec2();
    let Some(template) = template else { return [start - LOW_MARGIN as i32, start + 1 + HIGH_MARGIN as i32] };
    let corner = start - UVec2::from(template.stairs).as_ivec2();
    [corner - PREFAB_MARGIN as i32, corner + UVec2::from(template.size).as_ivec2() + PREFAB_MARGIN as i32]
}

/// Whether a prefab and its margin fit in a map, with its stairs at `start` if that is given.
fn fits(template: &Template, start: Option<[u32; 2]>, map: Rect) -> bool {
    let [low, high] = match start {
        Some(start) => area_around_start(start, Some(template)),
        None => [IVec2::ZERO, (UVec2::from(template.size) + 2 * PREFAB_MARGIN).as_ivec2()],
    };
    low.min_element() >= 0 && high.cmple(UVec2::from(map.end()).as_ivec2()).all()
}

/// The orientation of a prefab whose entrances best face the directions in which its halls lead.
fn best_orientation<'a>(
    templates: impl Iterator<Item = &'a Template>,
    directions: &[DVec2],
    rng: &mut Rng,
) -> Option<&'a Template> {
    let with_merit = templates.map(|template| {
        let middle = (UVec2::from(template.size).as_dvec2() - 1.0) / 2.0;
        let entrances = template.cells().filter(|(_, cell)| *cell == Cell::Entrance);
        let mut unused = Vec::from_iter(
            entrances.map(|(at, _)| (UVec2::from(at).as_dvec2() - middle).normalize_or_zero()),
        );
        let mut merit = rng.range(0.0, ORIENTATION_CHANCE);
        for direction in directions {
            let facings = unused.iter().map(|entrance| entrance.dot(*direction)).enumerate();
            let (entrance, facing) =
                facings.max_by(|a, b| a.1.total_cmp(&b.1)).expect("there is a door for each hall");
            unused.swap_remove(entrance);
            merit += facing;
        }
        (template, merit)
    });
    with_merit.max_by(|a, b| a.1.total_cmp(&b.1)).map(|(template, _)| template)
}

/// Draws one side of an ordinary room, in tiles, for a leaf with this side, in the attempt with this number. `gap` is the
/// distance from the room's middle to the nearest hall of other rooms, as they are drawn.
fn draw_side(node: &Node, leaf_side: u32, gap: f64, settings: &Settings, attempt: u32, rng: &mut Rng) -> u32 {
    let least = node.least_side(settings);
    let widest = leaf_side - LOW_MARGIN - HIGH_MARGIN;
    let roomy = leaf_side.min(settings.max_leaf).saturating_sub(LOW_MARGIN + HIGH_MARGIN + 2 * SPARE_MARGIN);
    let range = roomy.min((SIDE_PER_GAP * (gap - HALL_PITCH)) as u32).saturating_sub(least);
    let last = SHRINKING_ATTEMPTS - 1;
    let range = range * (last - attempt % SHRINKING_ATTEMPTS) / last;
    // The larger of two draws makes few rooms tiny.
    let drawn = least + rng.between(0, range).max(rng.between(0, range));
    drawn.max(node.side_for_doors().min(widest))
}

/// The north-west corner at which a rectangle with these sides is most nearly centred on a point. It stays inside a
/// leaf by the low and the high margin, and by `spare_margin` more as far as the leaf allows.
fn corner_near(
    point: DVec2,
    sides: [u32; 2],
    leaf: Rect,
    [low, high]: [u32; 2],
    spare_margin: u32,
) -> [u32; 2] {
    [0, 1].map(|axis| {
        let first = leaf.low()[axis] + low;
        let last = leaf.end()[axis] - high - sides[axis];
        let spare = spare_margin.min((last - first) / 2);
        (point[axis] as u32).saturating_sub(sides[axis] / 2).clamp(first + spare, last - spare)
    })
}
