//! Decides all the rooms and halls of one floor, and about where each lies.
//!
//! The flow's own graph is drawn first, and the other rooms are then added to the drawing. Last, its long halls are
//! given *bends*: nodes that are not rooms, which let a hall curve round what it passes.

use glam::{DVec2, UVec2};

use super::drawing::{Drawing, Growth, Pin};
use super::extras::{Additions, Extender};
use super::node::Node;
use super::plan::Plan;
use super::planar::{self, Edge};
use crate::base::Rng;
use crate::dungeon::floors::{Attempt, Misfit};
use crate::dungeon::{Dungeon, Settings};

/// The most rooms that are added to a flow's, prefabs apart.
pub const MAX_EXTRA_ROOMS: u32 = 2000;
/// A map is full when each leaf has this share of the square of `max_leaf`.
const LEAF_SHARE: f64 = 0.75;
/// A map is also full when its area is this many times the least that its leaves need, which leaves room for halls.
const LEAST_SLACK: f64 = 2.25;
/// The number of attempts at a floor that fill its map. Every other later one leaves more rock for halls.
const FULL_ATTEMPTS: u32 = 4;
/// Such an attempt has the number of extra rooms that would fill the map, divided by this.
const SPARSE_DIVISOR: u32 = 4;
/// The share by which a room's spare area grows for each hall after its second.
const AREA_PER_HALL: f64 = 0.1;
/// The most ways of laying a flow flat that are compared.
const ROTATIONS_TRIED: usize = 8;
/// An edge that is longer than this many times the rooms' spacing gets a bend in its middle.
const LONGEST_STRAIGHT: f64 = 1.6;
/// The most times that a hall's edges are halved by bends.
const BENDING_ROUNDS: usize = 3;
/// The area that a bend wants, as a share of a room's.
const BEND_AREA: f64 = 0.5;
/// The work of moving one node of a drawing, as about so many tiles looked at.
const TILES_PER_MOVE: usize = 20;

/// A floor's rooms and halls, as a drawing.
pub struct Layout<'a> {
    /// The rooms, of which the flow's come first.
    pub nodes: Vec<Node<'a>>,
    /// The two rooms of each hall. The first halls have the gates of the flow's links, in the order of the links.
    pub halls: Vec<Edge>,
    /// The rooms, and after them the bends.
    pub drawing: Drawing,
    /// For each edge of the drawing, the index of the hall that it is part of.
    hall_of_edge: Vec<usize>,
}

/// The number of extra rooms that fills a map, beside rooms whose leaves need these areas.
fn rooms_to_fill(map_area: f64, least_areas: &[f64], settings: &Settings) -> u32 {
    let leaf_area = |least: f64| (LEAF_SHARE * f64::from(settings.max_leaf.pow(2))).max(LEAST_SLACK * least);
    let free_area = map_area - least_areas.iter().map(|area| leaf_area(*area)).sum::<f64>();
    let count = (free_area / leaf_area(Node::side_room(None).least_area(settings))) as u32;
    count.min(MAX_EXTRA_ROOMS)
}

/// The number of extra rooms that is sure to give every loop and side prefab a place among these rooms of a flow.
fn rooms_to_attach(nodes: &[Node], loops: u32, side_prefabs: usize) -> u32 {
    // A loop takes one room, and may need another to give it a hall with no gate. Prefabs may have no door to spare, and
    // then nothing can be attached until there is a room along a hall.
    let are_prefabs = nodes.iter().all(|node| node.prefab.is_some());
    2 * loops + u32::from(are_prefabs && (loops > 0 || side_prefabs > 0))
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
        let side_rooms = prefabs.iter().map(|prefab| Node::side_room(Some(prefab)));
        let mut least_areas =
            Vec::from_iter(nodes.iter().copied().chain(side_rooms).map(|node| node.least_area(settings)));
        let extra_rooms = extra_rooms.unwrap_or_else(|| {
            let is_sparse = attempt.number >= FULL_ATTEMPTS && attempt.number.is_multiple_of(2);
            let filling =
                rooms_to_fill(map_area, &least_areas, settings) / if is_sparse { SPARSE_DIVISOR } else { 1 };
            filling.max(rooms_to_attach(&nodes, settings.loops, prefabs.len()))
        }) as usize;
        least_areas.extend(std::iter::repeat_n(Node::side_room(None).least_area(settings), extra_rooms));
        let room_count = least_areas.len() as f64;
        let spare_area = (map_area - least_areas.iter().sum::<f64>()) / room_count;
        if spare_area < 0.0 {
            return Err(Misfit::flow_area());
        }

        let area_of = |(node, least): (&Node, f64)| {
            least + spare_area * (1.0 + AREA_PER_HALL * node.hall_count.saturating_sub(2) as f64)
        };
        let blank = Drawing {
            size,
            areas: nodes.iter().zip(least_areas).map(area_of).collect(),
            pin: attempt
                .start
                .map(|at| Pin { node: plan.course.start, point: UVec2::from(at).as_dvec2() + 0.5 }),
            ..Drawing::default()
        };
        let drawing = draw_flow(plan, blank, attempt, &mut rng).await?;

        let spacing = (map_area / room_count).sqrt();
        let mut extender = Extender { plan, settings, nodes, drawing, spare_area, spacing };
        let loops = settings.loops as usize;
        let mut additions = Additions { prefabs, loops, plain: extra_rooms - loops };
        while additions.count() > 0 {
            // The drawing settles each time that it has grown by half.
            let added = additions.count().min(extender.nodes.len().div_ceil(2));
            for _ in 0..added {
                extender.add_room(&mut additions, &mut rng)?;
                attempt.spend(extender.nodes.len()).await?;
            }
            attempt.spend(TILES_PER_MOVE * extender.drawing.relax(added, &mut rng)).await?;
        }

        let Extender { nodes, drawing, .. } = extender;
        let halls = drawing.edges.clone();
        let mut layout = Self { nodes, hall_of_edge: (0..halls.len()).collect(), halls, drawing };
        for _ in 0..BENDING_ROUNDS {
            let added = layout.bend_long_edges(spacing);
            if added == 0 {
                break;
            }
            // A bend frees the rooms around it to move too.
            attempt.spend(TILES_PER_MOVE * layout.drawing.relax(2 * added, &mut rng)).await?;
        }
        Ok(layout)
    }

    /// Puts a bend in each edge that is long for rooms with this spacing, and returns how many it put.
    fn bend_long_edges(&mut self, spacing: f64) -> usize {
        let edge_count = self.drawing.edges.len();
        for edge in 0..edge_count {
            let [start, end] = self.drawing.edges[edge].map(|node| self.drawing.points[node]);
            if start.distance(end) > LONGEST_STRAIGHT * spacing {
                self.drawing.add_along(edge, BEND_AREA * spacing * spacing);
                self.hall_of_edge.push(self.hall_of_edge[edge]);
            }
        }
        self.drawing.edges.len() - edge_count
    }

    /// The directions in which a room's halls leave it.
    pub fn directions_from(&self, room: usize) -> Vec<DVec2> {
        let Drawing { points, edges, .. } = &self.drawing;
        let neighbours =
            edges.iter().filter(|edge| edge.contains(&room)).map(|&[a, b]| if a == room { b } else { a });
        neighbours.map(|other| (points[other] - points[room]).normalize_or_zero()).collect()
    }

    /// For each hall, the indices of the tiles that its drawn line crosses, once the rooms are in `map`.
    pub fn lines(&self, map: &Dungeon) -> Vec<Vec<usize>> {
        let point_of = |node: usize| match map.rooms.get(node) {
            Some(room) => (UVec2::from(room.low()) + UVec2::from(room.end())).as_dvec2() / 2.0,
            None => self.drawing.points[node],
        };
        let mut lines = vec![Vec::new(); self.halls.len()];
        for (edge, &hall) in self.drawing.edges.iter().zip(&self.hall_of_edge) {
            let [start, end] = edge.map(point_of);
            let steps = (end - start).abs().max_element().ceil();
            for step in 0..steps as u32 {
                let point = start + (end - start) * (f64::from(step) / steps);
                lines[hall]
                    .push(map.index(point.clamp(DVec2::ONE, self.drawing.size - 2.0).as_uvec2().into()));
            }
        }
        lines
    }
}

/// Draws the flow's own rooms and links on a `blank` drawing. Of several ways to lay them flat, it takes the one in
/// which loops enclose the rooms least.
async fn draw_flow(
    plan: &Plan,
    blank: Drawing,
    attempt: &Attempt<'_>,
    rng: &mut Rng,
) -> Result<Drawing, Misfit> {
    let room_count = plan.flow.rooms.len();
    let loop_count = plan.edges.len() + 1 - room_count;
    let mut edges = plan.edges.clone();
    let mut choices = Vec::new();
    for choice in 0..loop_count.clamp(1, ROTATIONS_TRIED) {
        // The root is on the outside of the drawing, which suits the start best.
        let root = if choice == 0 { plan.course.start } else { rng.below(room_count as u32) as usize };
        rng.shuffle(&mut edges);
        choices.push((planar::rotation(room_count, &edges, root).expect("a plan is planar"), root));
        attempt.spend(loop_count * edges.len()).await?;
    }
    let flattest = choices.into_iter().min_by_key(|(rotation, root)| planar::nesting(rotation, *root));
    let (rotation, root) = flattest.expect("there is at least one choice");
    let mut growth = Growth::new(blank, rotation, root, rng);
    while let Some(moves) = growth.advance(rng) {
        attempt.spend(TILES_PER_MOVE * moves).await?;
    }
    Ok(growth.finish(plan.edges.clone()))
}
