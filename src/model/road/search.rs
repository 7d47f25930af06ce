//! Finding a road's way, by A* on a lattice. A way carries its own height, which follows the ground as fast as the
//! grade lets it. It pays for its length, its bends, and the depth of its cuts and fills.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::{DVec2, IVec2};

use super::{Design, SURVEY_SIDE, Survey};

/// The fewest steps along the lattice's longer side. It is otherwise no finer than half the road's width.
const FEWEST_STEPS: f64 = 16.0;
/// A move goes up to this many steps each way, which gives 32 directions.
const LONGEST_MOVE: i32 = 3;
/// A cut or a fill of this many widths doubles what a length costs.
const COSTLY_DEPTH: f64 = 0.25;
/// A right angle costs as much as this many widths of road.
const BEND_COST: f64 = 8.0;
/// A length on ground under the base costs this many more.
const UNDER_BASE_COST: f64 = 20.0;

pub struct Lattice<'a> {
    survey: &'a Survey<'a>,
    design: Design,
    last: IVec2,
    pub spacing: DVec2,
    /// The road's width, or a step if that is more.
    scale: f64,
    /// At each half step: the ground, and what a length there costs with no cut or fill.
    halves: Vec<[f64; 2]>,
    /// Each with its direction and its length.
    moves: Vec<(IVec2, DVec2, f64)>,
}

/// The best way so far to a point.
#[derive(Clone, Copy)]
struct Label {
    cost: f64,
    height: f64,
    heading: DVec2,
    previous: IVec2,
    is_final: bool,
}

impl<'a> Lattice<'a> {
    pub fn new(survey: &'a Survey, design: Design) -> Self {
        let longest = survey.lengths.max_element();
        let steps = (longest / (0.5 * design.width)).clamp(FEWEST_STEPS, f64::from(SURVEY_SIDE - 1));
        let last = (survey.lengths / longest * steps).round().max(DVec2::ONE).as_ivec2();
        let spacing = survey.lengths / last.as_dvec2();
        let scale = design.width.max(spacing.max_element());
        let half = |index: IVec2| {
            let position = 0.5 * spacing * index.as_dvec2();
            let ground = survey.height(position);
            // A level bed is cut into one side of a hill, and built out from the other.
            let bench =
                DVec2::from(DVec2::AXES.map(|axis| survey.height(position + 0.25 * scale * axis) - ground));
            let wet = if ground < design.base { UNDER_BASE_COST } else { 0.0 };
            [ground.max(design.base), 1.0 + wet + earthwork(bench.length(), scale)]
        };
        let points = |first: IVec2, last: IVec2| {
            (first.y..=last.y).flat_map(move |y| (first.x..=last.x).map(move |x| IVec2::new(x, y)))
        };
        let is_shortest = |step: &IVec2| (2..=LONGEST_MOVE).all(|factor| *step % factor != IVec2::ZERO);
        let moves = points(IVec2::splat(-LONGEST_MOVE), IVec2::splat(LONGEST_MOVE)).filter(is_shortest);
        let moves = moves.map(|step| (step, step.as_dvec2() * spacing));
        let moves = moves.map(|(step, way)| (step, way / way.length(), way.length())).collect();
        Self {
            survey,
            design,
            last,
            spacing,
            scale,
            halves: points(IVec2::ZERO, 2 * last).map(half).collect(),
            moves,
        }
    }

    fn at_half(&self, index: IVec2) -> [f64; 2] {
        self.halves[(index.y * (2 * self.last.x + 1) + index.x) as usize]
    }

    fn index(&self, point: IVec2) -> usize {
        (point.y * (self.last.x + 1) + point.x) as usize
    }

    /// The label that a move from a point gives.
    fn after(
        &self,
        from: IVec2,
        label: &Label,
        (step, heading, length): (IVec2, DVec2, f64),
        grade: f64,
    ) -> Label {
        let bend = (label.heading.length_squared() - label.heading.dot(heading)).max(0.0);
        // The inside of a bend is shorter than its middle, and may be no steeper.
        let climb = 0.5 * grade * (length - self.design.half_bed() * (2.0 * bend).sqrt()).max(0.0);
        let mut height = label.height;
        let mut cost = label.cost + BEND_COST * self.scale * bend;
        let mut depth = (self.at_half(2 * from)[0] - height).abs();
        for index in [2 * from + step, 2 * (from + step)] {
            let [ground, rate] = self.at_half(index);
            height = ground.clamp(height - climb, height + climb);
            let before = std::mem::replace(&mut depth, (ground - height).abs());
            // A depth owes the length that it will take to make up, which is refunded as it is. Otherwise a
            // steep way would reach each point first.
            let owed = ((depth - before) / grade).max(-0.5 * length);
            cost += 0.5 * length * (rate + earthwork(depth, self.scale)) + owed;
        }
        Label { cost, height, heading, previous: from, is_final: false }
    }

    /// The positions from one place to another. `heading` is how the road arrives at the first, or zero.
    pub fn search(&self, places: [DVec2; 2], heading: DVec2, grade: f64) -> Vec<DVec2> {
        let [start, goal] = places.map(|place| (place / self.spacing).round().as_ivec2().min(self.last));
        let [height, goal_height] = places.map(|place| self.survey.height(place).max(self.design.base));
        let unreached = Label { cost: f64::INFINITY, height, heading, previous: start, is_final: false };
        let mut labels = vec![unreached; self.index(self.last) + 1];
        labels[self.index(start)].cost = 0.0;
        // A positive float's bits sort as it does.
        let mut open = BinaryHeap::from([Reverse((0, start.to_array()))]);
        while let Some(Reverse((_, point))) =
            open.pop().filter(|Reverse((_, point))| *point != goal.to_array())
        {
            let point = IVec2::from(point);
            let label = labels[self.index(point)];
            if std::mem::replace(&mut labels[self.index(point)].is_final, true) {
                continue;
            }
            for way in &self.moves {
                let next = point + way.0;
                if next.min_element() < 0 || next.cmpgt(self.last).any() || labels[self.index(next)].is_final
                {
                    continue;
                }
                let label = self.after(point, &label, *way, grade);
                if label.cost < labels[self.index(next)].cost {
                    labels[self.index(next)] = label;
                    let to_climb = (goal_height - self.at_half(2 * next)[0]).abs() / grade;
                    let left = ((goal - next).as_dvec2() * self.spacing).length().max(to_climb);
                    open.push(Reverse(((label.cost + left).to_bits(), next.to_array())));
                }
            }
        }
        let back = std::iter::successors(Some(goal), |point| Some(labels[self.index(*point)].previous));
        let inner =
            back.skip(1).take_while(|point| *point != start).map(|point| point.as_dvec2() * self.spacing);
        let mut way = Vec::from_iter([places[1]].into_iter().chain(inner).chain([places[0]]));
        way.reverse();
        way
    }
}

/// What a cut or a fill adds to the cost of a length of 1.
fn earthwork(depth: f64, width: f64) -> f64 {
    let share = depth / (COSTLY_DEPTH * width);
    share * share
}
