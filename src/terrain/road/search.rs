//! Finding a road's way, by A* search on a lattice.
//!
//! A way carries its own height, which follows the ground as fast as the grade lets it. The *depth* is how
//! far that is from the ground, in a cut or a fill. A way pays for its length, its bends and its depth, and
//! costs are counted as lengths of level road.
//!
//! A way goes by *moves* between the lattice's points. The ground is sampled at *sites*, which are twice as
//! close, so that each move is tested at its middle and at its end.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::{DVec2, IVec2};

use super::{RoadDesign, Surroundings};

/// The fewest and the most steps along the lattice's longer side. Between these, a step is half the road's
/// width.
const MIN_STEPS: f64 = 16.0;
const MAX_STEPS: f64 = 144.0;
/// A move goes up to this many steps each way, which gives 32 directions.
const LONGEST_MOVE: i32 = 3;
/// A cut or a fill of this many widths doubles what a length costs.
const COSTLY_DEPTH: f64 = 0.4;
/// A right angle costs as much as this many widths of road.
const BEND_COST: f64 = 8.0;
/// The extra cost of a length of 1 beside water, which keeps a way so far off that rounding its bends does
/// not take it in.
const SHORE_COST: f64 = 2.0;
/// The extra cost of a length of 1 on a bridge, under the base, or so near the border that part of the bed is
/// off the grid.
const UNFIT_COST: f64 = 20.0;
/// Arriving above or below a place costs this many times the length that it would take to make up.
const MISS_COST: f64 = 30.0;

/// The points through which a road's way is sought, and what it costs to pass each.
pub struct Lattice<'a> {
    surroundings: &'a Surroundings<'a>,
    design: RoadDesign,
    /// The column and row of the south-east point.
    last: IVec2,
    /// The distance between points along each axis, which is a step.
    pub spacing: DVec2,
    /// The road's width, or a step if that is more.
    scale: f64,
    /// The sites, row by row, at every half step.
    sites: Vec<Site>,
    /// The moves that can be made from any point.
    moves: Vec<Move>,
}

/// What a road meets at one position.
#[derive(Clone, Copy)]
struct Site {
    /// The height at which a road would best lie: that of the ground, the base or a bridge's deck.
    ground: f64,
    /// What a length of 1 costs here with no cut or fill.
    rate: f64,
    /// The direction in which the ground rises. Its length is the rise over a quarter of the lattice's scale.
    uphill: DVec2,
}

/// A straight move from one point of the lattice to another.
struct Move {
    /// The offset, in steps.
    step: IVec2,
    /// The unit vector along the move.
    heading: DVec2,
    length: f64,
}

/// A move that may follow another.
#[derive(Clone, Copy)]
struct Turn<'a> {
    /// The move's index in [`Lattice::moves`].
    number: u32,
    way: &'a Move,
    /// The cost of the bend between the two moves.
    bend_cost: f64,
    /// The most that the road may rise or fall over each half of the move.
    climb: f64,
}

/// The outcome of a move.
struct Travel {
    cost: f64,
    /// The road's height at the move's end.
    height: f64,
}

/// The best way so far to a point. Each point has two labels, for the hill on the left and on the right, or
/// the road that comes back from a hairpin would find its points taken.
#[derive(Clone, Copy)]
struct Label {
    cost: f64,
    /// The road's height at this point.
    height: f64,
    /// The index of the move that the way came by. At the start it is the number of moves.
    arrival: u32,
    /// The index of the label that the way came from.
    previous: u32,
    /// Whether the search has gone on from this label, after which it does not change.
    is_final: bool,
}

/// The points of a rectangle, row by row. Both corners are among them.
fn points(first: IVec2, last: IVec2) -> impl Iterator<Item = IVec2> {
    (first.y..=last.y).flat_map(move |y| (first.x..=last.x).map(move |x| IVec2::new(x, y)))
}

/// What a cut or a fill adds to the cost of a length of 1.
fn earthwork(depth: f64, width: f64) -> f64 {
    depth * depth * (COSTLY_DEPTH * COSTLY_DEPTH * width * width).recip()
}

impl<'a> Lattice<'a> {
    /// Lays a lattice over the ground, and samples its sites.
    pub fn new(surroundings: &'a Surroundings, design: RoadDesign) -> Self {
        let Surroundings { survey, waters, .. } = surroundings;
        let longest = survey.lengths.max_element();
        let steps = (longest / (0.5 * design.width)).clamp(MIN_STEPS, MAX_STEPS);
        let last = (survey.lengths / longest * steps).round().max(DVec2::ONE).as_ivec2();
        let spacing = survey.lengths / last.as_dvec2();
        let scale = design.width.max(spacing.max_element());
        let deck = |index: IVec2| {
            waters.as_ref()?.deck_at(0.5 * spacing * index.as_dvec2(), 0.25 * spacing.max_element(), design)
        };
        let decks = Vec::from_iter(points(IVec2::ZERO, 2 * last).map(deck));
        let deck = |index: IVec2| decks[(index.y * (2 * last.x + 1) + index.x) as usize];
        let site = |index: IVec2| {
            let position = 0.5 * spacing * index.as_dvec2();
            let ground = survey.height(position);
            // A level bed is cut into one side of a hill, and built out from the other.
            let rise = |way: DVec2| 0.5 * (survey.height(position + way) - survey.height(position - way));
            let uphill = DVec2::from(DVec2::AXES.map(|axis| rise(0.25 * scale * axis)));
            let is_at_border = position.min(survey.lengths - position).min_element() < design.half_bed();
            let mut around = points((index - 1).max(IVec2::ZERO), (index + 1).min(2 * last));
            let unfit = if ground < design.base || is_at_border || deck(index).is_some() {
                UNFIT_COST
            } else if around.any(|other| deck(other).is_some()) {
                SHORE_COST
            } else {
                0.0
            };
            Site {
                ground: ground.max(design.base).max(deck(index).unwrap_or(ground)),
                rate: 1.0 + unfit + earthwork(uphill.length(), scale),
                uphill,
            }
        };
        // A move that is a multiple of a shorter one adds no direction.
        let is_shortest = |step: &IVec2| (2..=LONGEST_MOVE).all(|factor| *step % factor != IVec2::ZERO);
        let steps = points(IVec2::splat(-LONGEST_MOVE), IVec2::splat(LONGEST_MOVE)).filter(is_shortest);
        let ways = steps.map(|step| (step, step.as_dvec2() * spacing));
        let moves = ways
            .map(|(step, way)| Move { step, heading: way / way.length(), length: way.length() })
            .collect();
        Self {
            surroundings,
            design,
            last,
            spacing,
            scale,
            sites: points(IVec2::ZERO, 2 * last).map(site).collect(),
            moves,
        }
    }

    /// The site at a position that is counted in half steps.
    fn site(&self, halves: IVec2) -> &Site {
        &self.sites[(halves.y * (2 * self.last.x + 1) + halves.x) as usize]
    }

    /// The index of the label for a way that reaches a point with this heading.
    fn label_at(&self, point: IVec2, heading: DVec2) -> usize {
        2 * (point.y * (self.last.x + 1) + point.x) as usize
            + usize::from(heading.perp_dot(self.site(2 * point).uphill) > 0.0)
    }

    /// The point that has the label with this index.
    fn point_of(&self, label: usize) -> IVec2 {
        IVec2::new((label / 2) as i32 % (self.last.x + 1), (label / 2) as i32 / (self.last.x + 1))
    }

    /// The moves that may follow a heading. Only at a place may a road turn by more than a right angle at once.
    fn turns(&self, heading: DVec2, is_at_place: bool, grade: f64) -> Vec<Turn<'_>> {
        let mut turns = Vec::new();
        for (number, way) in (0..).zip(&self.moves) {
            if is_at_place || heading.dot(way.heading) > -1e-9 {
                // This is 1 less the cosine of the bend, or 0 if there is no heading yet.
                let bend = (heading.length_squared() - heading.dot(way.heading)).max(0.0);
                // The inside of a bend is shorter than its middle, and may be no steeper.
                let inside = way.length - self.design.half_bed() * (2.0 * bend).sqrt();
                let bend_cost = BEND_COST * self.scale * bend;
                turns.push(Turn { number, way, bend_cost, climb: 0.5 * grade * inside.max(0.0) });
            }
        }
        turns
    }

    /// Makes a move from a point at which the road has this height. `climb` is the most that it may rise or
    /// fall over each half.
    fn travel(&self, from: IVec2, mut height: f64, way: &Move, climb: f64, grade: f64) -> Travel {
        // A depth is charged at once for the road that it will take to get back to the ground, and that is
        // refunded as it does. Otherwise a steep way would reach each point first.
        let owed = |depth: f64| grade.recip() * depth * (1.0 + earthwork(depth, self.scale) * (1.0 / 3.0));
        let mut cost = -owed((self.site(2 * from).ground - height).abs());
        let mut depth = 0.0;
        for site in [2 * from + way.step, 2 * (from + way.step)].map(|halves| self.site(halves)) {
            height = site.ground.max(height - climb).min(height + climb);
            depth = (site.ground - height).abs();
            cost += 0.5 * way.length * (site.rate + earthwork(depth, self.scale));
        }
        Travel { cost: (cost + owed(depth)).max(0.0), height }
    }

    /// The cheapest way from one place to another, as positions. `heading` is the direction in which the road
    /// arrives at the first place, or zero.
    pub fn search(&self, places: [DVec2; 2], heading: DVec2, grade: f64) -> Vec<DVec2> {
        let [start, goal] = places.map(|place| (place / self.spacing).round().as_ivec2().min(self.last));
        let [height, goal_height] = places.map(|place| self.surroundings.best_height(place, self.design));
        // The turns that may follow each move, and then those at the start.
        let headings = self.moves.iter().map(|way| (way.heading, false)).chain([(heading, true)]);
        let turns =
            Vec::from_iter(headings.map(|(heading, is_at_place)| self.turns(heading, is_at_place, grade)));
        let first = self.label_at(start, heading);
        let arrival = self.moves.len() as u32;
        let unreached =
            Label { cost: f64::INFINITY, height, arrival, previous: first as u32, is_final: false };
        let mut labels = vec![unreached; self.label_at(self.last, DVec2::ZERO) + 2];
        labels[first].cost = 0.0;
        // A positive float's bits sort as it does.
        let mut open = BinaryHeap::from([Reverse((0, first))]);
        let last = loop {
            // If no way reaches the goal, as when there is no room to turn, the road goes straight.
            let Some(Reverse((_, index))) = open.pop() else { break first };
            let point = self.point_of(index);
            let label = labels[index];
            if point == goal {
                break index;
            } else if std::mem::replace(&mut labels[index].is_final, true) {
                continue;
            }
            for &Turn { number: arrival, way, bend_cost, climb } in &turns[label.arrival as usize] {
                let next = point + way.step;
                if next.min_element() < 0 || next.cmpgt(self.last).any() {
                    continue;
                }
                let target = self.label_at(next, way.heading);
                if labels[target].is_final || labels[target].cost <= label.cost + bend_cost {
                    continue;
                }
                let Travel { cost, height } = self.travel(point, label.height, way, climb, grade);
                let miss = if next == goal { MISS_COST * (goal_height - height).abs() / grade } else { 0.0 };
                let cost = label.cost + bend_cost + cost + miss;
                if cost < labels[target].cost {
                    labels[target] = Label { cost, height, arrival, previous: index as u32, is_final: false };
                    // What is left is at least the straight distance, and at least the length that the climb
                    // takes.
                    let to_climb = (goal_height - self.site(2 * next).ground).abs() / grade;
                    let estimate = ((goal - next).as_dvec2() * self.spacing).length().max(to_climb);
                    open.push(Reverse(((cost + estimate).to_bits(), target)));
                }
            }
        };
        // The way is followed back from the goal. Its two ends are the places themselves, and not their
        // nearest points.
        let back = std::iter::successors(Some(last), |index| Some(labels[*index].previous as usize));
        let inner = back.skip(1).take_while(|index| *index != first);
        let inner = inner.map(|index| self.point_of(index).as_dvec2() * self.spacing);
        let mut way = Vec::from_iter([places[1]].into_iter().chain(inner).chain([places[0]]));
        way.reverse();
        way
    }
}
