//! Decides all the rooms and halls of one floor, and about where each room lies.
//!
//! The flow's own graph is drawn first. The other rooms are then added to the drawing, in ways that keep it planar and
//! give no new way round any room or gate of the flow: *along* a hall, as a *branch* off a room, or *beside* a hall that
//! has no gate, which makes a loop.

use glam::{DVec2, UVec2};

use super::drawing::{Drawing, Growth, Pin};
use super::node::Node;
use super::plan::Plan;
use super::planar;
use super::prefabs::most_halls;
use crate::base::Rng;
use crate::dungeon::Settings;
use crate::dungeon::floors::{Attempt, Misfit, PrefabRequest};

/// The most rooms that are added to a flow's, prefabs apart.
pub const MAX_EXTRA_ROOMS: u32 = 2000;
/// A map is full when each leaf has this share of the square of `max_leaf`.
const LEAF_SHARE: f64 = 0.75;
/// A map is also full when its area is this many times the least that its leaves need, which leaves room for halls.
const LEAST_SLACK: f64 = 2.25;
/// A hall that is this many times as long as the finished drawing's spacing always gets a room along it first.
const LONG_HALL: f64 = 2.0;
/// A hall with a gate counts as this share of its length, so that a short cut stays short where it can.
const GATED_LENGTH: f64 = 0.6;
/// A room with this many halls gets a branch only if no other room can.
const BUSY_HALLS: usize = 4;
/// The work of moving one node of a drawing, as about so many tiles looked at.
const TILES_PER_MOVE: usize = 20;

/// A floor's rooms and halls, as a drawing.
pub struct Layout<'a> {
    /// The rooms, of which the flow's come first.
    pub nodes: Vec<Node<'a>>,
    /// The halls are the drawing's edges. The first are those on which the flow's links have their gates, in the order
    /// of the links.
    pub drawing: Drawing,
}

/// The rooms that are still to be added to a layout.
struct Additions<'a> {
    prefabs: Vec<&'a PrefabRequest>,
    loops: usize,
    /// The number of rooms that are neither prefabs nor part of a new loop.
    plain: usize,
}

impl Additions<'_> {
    fn count(&self) -> usize {
        self.prefabs.len() + self.loops + self.plain
    }
}

/// A layout while it is being made.
struct Draft<'a, 'b> {
    plan: &'b Plan,
    settings: &'b Settings,
    layout: Layout<'a>,
    /// The area that each leaf gets besides the least that it needs, in tiles.
    spare_area: f64,
    /// The drawing's spacing once all its nodes are added, in tiles.
    final_spacing: f64,
}

impl<'a> Layout<'a> {
    /// Lays out a floor with this many extra rooms, or with as many as fill the map.
    pub async fn new(
        plan: &Plan,
        settings: &Settings,
        extra_rooms: Option<u32>,
        attempt: &Attempt<'a>,
    ) -> Result<Self, Misfit> {
        let mut rng = attempt.key().named("flow").rng();
        let (nodes, prefabs) = Node::of_floor(plan, attempt.contents, attempt.floor);
        let size = UVec2::from(attempt.contents.size).as_dvec2();
        let map_area = size.x * size.y;
        let side_nodes = Vec::from_iter(prefabs.iter().map(|prefab| Node::side_room(Some(prefab))));
        let areas = Vec::from_iter(nodes.iter().chain(&side_nodes).map(|node| node.least_area(settings)));
        let plain_area = Node::side_room(None).least_area(settings);
        let extra_rooms = extra_rooms.unwrap_or_else(|| {
            let leaf_area =
                |least: f64| (LEAF_SHARE * f64::from(settings.max_leaf.pow(2))).max(LEAST_SLACK * least);
            let free_area = map_area - areas.iter().map(|area| leaf_area(*area)).sum::<f64>();
            ((free_area / leaf_area(plain_area)) as u32).min(MAX_EXTRA_ROOMS).max(2 * settings.loops)
        });
        let spare_area = map_area - areas.iter().sum::<f64>() - f64::from(extra_rooms) * plain_area;
        if spare_area < 0.0 {
            return Err(Misfit::flow_area());
        }
        let room_count = (areas.len() + extra_rooms as usize) as f64;
        let spare_area = spare_area / room_count;

        let blank = Drawing {
            size,
            areas: areas[..nodes.len()].iter().map(|area| area + spare_area).collect(),
            pin: attempt
                .start
                .map(|at| Pin { node: plan.course.start, point: UVec2::from(at).as_dvec2() + 0.5 }),
            ..Drawing::default()
        };
        let drawing = draw_flow(plan, blank, attempt, &mut rng).await?;
        let final_spacing = (map_area / room_count).sqrt();
        let mut draft = Draft { plan, settings, layout: Self { nodes, drawing }, spare_area, final_spacing };
        let loops = settings.loops as usize;
        let mut additions = Additions { prefabs, loops, plain: extra_rooms as usize - loops };
        while additions.count() > 0 {
            // The drawing settles each time that it has grown by half.
            let added = additions.count().min(draft.layout.nodes.len().div_ceil(2));
            for _ in 0..added {
                draft.add_room(&mut additions, &mut rng)?;
                attempt.spend(draft.layout.nodes.len()).await?;
            }
            attempt.spend(TILES_PER_MOVE * draft.layout.drawing.relax(added, &mut rng)).await?;
        }
        Ok(draft.layout)
    }

    /// The directions from a room to those that it has a hall to.
    pub fn directions_from(&self, room: usize) -> Vec<DVec2> {
        let Drawing { points, edges, .. } = &self.drawing;
        let neighbours =
            edges.iter().filter(|edge| edge.contains(&room)).map(|&[a, b]| if a == room { b } else { a });
        neighbours.map(|other| (points[other] - points[room]).normalize_or_zero()).collect()
    }
}

/// Draws the flow's own rooms and links on a `blank` drawing.
async fn draw_flow(
    plan: &Plan,
    blank: Drawing,
    attempt: &Attempt<'_>,
    rng: &mut Rng,
) -> Result<Drawing, Misfit> {
    let room_count = plan.flow.rooms.len();
    // The root is on the outside of the drawing. That suits the start, unless the start is at the flow's heart.
    let root = if attempt.number.is_multiple_of(2) {
        plan.course.start
    } else {
        rng.below(room_count as u32) as usize
    };
    let mut edges = plan.edges.clone();
    rng.shuffle(&mut edges);
    let rotation = planar::rotation(room_count, &edges, root).expect("a plan is planar");
    let mut growth = Growth::new(blank, rotation, root, rng);
    while let Some(moves) = growth.advance(rng) {
        attempt.spend(TILES_PER_MOVE * moves).await?;
    }
    Ok(growth.finish(plan.edges.clone()))
}

impl<'a> Draft<'a, '_> {
    /// Adds one of the `additions`, drawn at random. If a prefab or a loop has no place yet, a plain room makes one.
    fn add_room(&mut self, additions: &mut Additions<'a>, rng: &mut Rng) -> Result<(), Misfit> {
        let choice = rng.below(additions.count() as u32) as usize;
        let mut needs_branch = false;
        if choice < additions.prefabs.len() {
            if let Some(parent) = self.choose_parent(rng) {
                self.add_branch(parent, Some(additions.prefabs.swap_remove(choice)), rng);
                return Ok(());
            }
        } else if choice < additions.prefabs.len() + additions.loops {
            if self.add_loop(rng) {
                additions.loops -= 1;
                return Ok(());
            }
            needs_branch = true;
        }
        additions.plain = additions.plain.checked_sub(1).ok_or_else(Misfit::no_extra_rooms)?;

        let (longest, length) = self.longest_hall();
        let wants_branch = needs_branch || (length < LONG_HALL * self.final_spacing && rng.chance(0.5));
        if wants_branch && let Some(parent) = self.choose_parent(rng) {
            self.add_branch(parent, None, rng);
        } else {
            let area = self.push_node(Node { hall_count: 2, ..Node::side_room(None) });
            self.layout.drawing.add_along(longest, area);
        }
        Ok(())
    }

    /// Lists a new room, and returns the area that it wants.
    fn push_node(&mut self, node: Node<'a>) -> f64 {
        self.layout.nodes.push(node);
        node.least_area(self.settings) + self.spare_area
    }

    fn add_branch(&mut self, parent: usize, prefab: Option<&'a PrefabRequest>, rng: &mut Rng) {
        let area = self.push_node(Node::side_room(prefab));
        self.layout.nodes[parent].hall_count += 1;
        self.layout.drawing.add_branch(parent, area, rng);
    }

    /// Adds a room beside a hall that has no gate, and returns whether there was such a hall with doors to spare.
    fn add_loop(&mut self, rng: &mut Rng) -> bool {
        let edges = &self.layout.drawing.edges;
        let reluctance = |hall: usize| {
            let [first, second] = edges[hall].map(|room| self.reluctance(room));
            if self.has_gate(hall) { None } else { Some(first? + second?) }
        };
        let Some(hall) = least_reluctant(edges.len(), reluctance, rng) else { return false };
        for room in edges[hall] {
            self.layout.nodes[room].hall_count += 1;
        }
        let area = self.push_node(Node { hall_count: 2, ..Node::side_room(None) });
        self.layout.drawing.add_beside(hall, area, rng);
        true
    }

    fn has_gate(&self, hall: usize) -> bool {
        self.plan.flow.links.get(hall).is_some_and(|link| !link.gate.is_open())
    }

    /// The hall that most needs a room along it, and its length in tiles.
    fn longest_hall(&self) -> (usize, f64) {
        let Drawing { points, edges, .. } = &self.layout.drawing;
        let lengths = edges.iter().enumerate().map(|(hall, &[a, b])| {
            (hall, points[a].distance(points[b]) * if self.has_gate(hall) { GATED_LENGTH } else { 1.0 })
        });
        lengths.max_by(|a, b| a.1.total_cmp(&b.1)).expect("a flow has a link")
    }

    /// Draws a room to which a branch can be added.
    fn choose_parent(&self, rng: &mut Rng) -> Option<usize> {
        least_reluctant(self.layout.nodes.len(), |room| self.reluctance(room), rng)
    }

    /// How badly a further hall suits a room, or `None` if the room has no door for one. The flow's dead ends and its
    /// exit had better stay as they were designed, and a prefab's doors may be hard to reach.
    fn reluctance(&self, room: usize) -> Option<usize> {
        let Node { prefab, hall_count, .. } = self.layout.nodes[room];
        let is_named_end =
            room < self.plan.flow.rooms.len() && (hall_count == 1 || room == self.plan.course.exit);
        match prefab {
            Some(prefab) if hall_count >= most_halls(prefab) => None,
            Some(_) => Some(2 * BUSY_HALLS),
            None if is_named_end => Some(BUSY_HALLS),
            None => Some((hall_count + 1).saturating_sub(BUSY_HALLS)),
        }
    }
}

/// Draws one of the indices below `count` that have the least reluctance. An index with none cannot be drawn.
fn least_reluctant(
    count: usize,
    reluctance: impl Fn(usize) -> Option<usize>,
    rng: &mut Rng,
) -> Option<usize> {
    let least = (0..count).filter_map(&reluctance).min()?;
    rng.pick(&Vec::from_iter((0..count).filter(|index| reluctance(*index) == Some(least)))).copied()
}
