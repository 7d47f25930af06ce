//! Stage 1 for a belt, a ring or a channel: walls of bodies that lie edge to edge, with choke points kept open.

use std::f64::consts::TAU;

use glam::DVec2;
use serde_json::json;

use super::budget::{Budget, Stock};
use super::clusters::{LEAST_GAP, body};
use super::geometry::{Solid, lerp, snap, snap_angle};
use super::routes::Routes;
use super::space::Space;
use super::{Asteroid, Attempt, Draft, no_fit};
use crate::base::{Choice, Rng, choice, turn};

/// Between the stations of a line.
const STEP: f64 = 6.0;
/// How far past the bodies that flank it a choke point is kept open.
const LANE: f64 = 500.0;
const ATTEMPTS: u32 = 600;
/// A wall stops growing at an end where so many bodies have not fitted.
const PATIENCE: u32 = 12;
/// The share of the bodies' girth that walls should take. The rest drifts beside them.
const IN_WALLS: f64 = 0.8;

choice! {
    #[non_exhaustive]
    pub enum Layout { Clusters = "clusters", Belt = "belt", Ring = "ring", Channel = "channel" }
}

/// A point of a line, and the unit vector to its right.
#[derive(Clone, Copy)]
struct Station {
    at: DVec2,
    right: DVec2,
}

/// Where a wall is growing from.
struct End {
    station: isize,
    direction: isize,
    /// In a channel, 1 or -1 for the wall on the right or the left. Otherwise 0.
    side: f64,
    reach: f64,
    patience: u32,
}

struct Formation<'a> {
    budget: &'a Budget,
    rng: &'a mut Rng,
    line: Vec<Station>,
    /// From the line to a channel's walls.
    half_width: f64,
    space: Space,
    /// What is kept open.
    lanes: &'a mut Space,
    bodies: Vec<Asteroid>,
    ends: Vec<End>,
    /// How far the search for room has had to give way, in attempts.
    crowding: u32,
}

/// The bodies that flank the choke points come first.
pub(super) fn arrange(draft: &mut Draft, budget: &Budget) -> Attempt<Vec<Asteroid>> {
    let Draft { level, rng, lanes, chokes: middles, .. } = draft;
    let stock = budget.asteroids.iter().flat_map(|stock| std::iter::repeat_n(stock, stock.count as usize));
    // Large ones first, while there is room, but not so strictly that it shows.
    let mut stock = Vec::from_iter(stock.map(|stock| (stock.radius * rng.range(0.3, 1.0), stock)));
    stock.sort_by(|a, b| a.0.total_cmp(&b.0));
    let width =
        (4.0 * level.ship_radius).max(2.0 * level.ship_radius + 3.5 * Routes::pitch_for(level.extent()));
    let half_width =
        if budget.layout == Layout::Channel { width * lerp(1.2, 2.2, budget.spread) } else { 0.0 };
    let line = line_for(budget, half_width, rng);
    let lanes = lanes.insert(Space::of(level));
    let space = Space::of(level);
    let mut formation = Formation {
        budget,
        rng,
        line,
        half_width,
        space,
        lanes,
        bodies: Vec::new(),
        ends: Vec::new(),
        crowding: 0,
    };
    let mut chokes = Vec::new();
    for number in 0..budget.chokes {
        let found = (0..ATTEMPTS).find_map(|attempt| {
            // The first in line that leave room for the other chokes, and smaller ones as the search goes on.
            let share = formation.line.len() as f64 * STEP / f64::from(budget.chokes);
            let most = (0.2 * share).min(0.25 * level.extent().min_element()) * f64::from(ATTEMPTS - attempt)
                / f64::from(ATTEMPTS);
            let mut ranked = Vec::from_iter((0..stock.len()).rev());
            ranked.sort_by(|a, b| stock[*a].1.radius.max(most).total_cmp(&stock[*b].1.radius.max(most)));
            let posts = [ranked[0].max(ranked[1]), ranked[0].min(ranked[1])];
            let choke = formation.choke(number, posts.map(|index| stock[index].1), width)?;
            posts.into_iter().for_each(|index| _ = stock.remove(index));
            Some(choke)
        });
        let Some(Station { at, right }) = found else {
            let remedy = "ask for fewer chokes, or for a larger level";
            no_fit!(
                "choke point {} of {} did not fit in the {}: {remedy}",
                number + 1,
                budget.chokes,
                budget.layout.name()
            );
        };
        let heading = snap_angle(libm::atan2(right.x, -right.y));
        chokes.push(json!({ "position": snap(at), "width": width.floor() - 2.0, "heading": heading }));
        middles.push(at);
    }
    if budget.layout == Layout::Channel {
        let middle = Vec::from_iter(formation.line.iter().step_by(2).map(|station| station.at));
        middle.into_iter().for_each(|at| formation.keep_open(at, width));
    }
    while let Some((_, next)) = stock.pop() {
        if !formation.lengthen(next) && !formation.set_adrift(next) {
            let Stock { size, kind, .. } = next;
            let remedy =
                format!("make the level larger than {}x{}, or ask for fewer", level.width, level.height);
            no_fit!(
                "a {size} {kind} asteroid did not fit, with {} of {} still to place: {remedy}",
                stock.len() + 1,
                budget.bodies()
            );
        }
    }
    level.extra.extend([("layout".into(), budget.layout.name().into()), ("chokes".into(), chokes.into())]);
    Ok(formation.bodies)
}

/// The middle of a belt, a ring or a channel, about as long as the stock can line.
fn line_for(budget: &Budget, half_width: f64, rng: &mut Rng) -> Vec<Station> {
    let extent = budget.empty.extent();
    let girth = IN_WALLS
        * budget.asteroids.iter().map(|stock| 2.0 * stock.radius * f64::from(stock.count)).sum::<f64>();
    let largest = budget.asteroids.iter().map(|stock| stock.radius).fold(0.0, f64::max);
    let phase = rng.angle();
    let curve: Box<dyn Fn(f64) -> DVec2> = if budget.layout == Layout::Ring {
        let room = (0.5 * extent - 1.25 * largest).max(0.25 * extent);
        let stretch = DVec2::new(rng.range(1.0, 1.2), 1.0);
        let radius = (girth / TAU).max(12.0 * budget.empty.ship_radius);
        let radii = (radius * if extent.x >= extent.y { stretch } else { stretch.perp().abs() }).min(room);
        let centre = 0.5 * extent + 0.5 * rng.point(radii - room, room - radii);
        Box::new(move |share| {
            centre + radii * turn(TAU * share + phase) * (1.0 + 0.035 * turn(3.0 * TAU * share).x)
        })
    } else {
        let walls = if budget.layout == Layout::Channel { 2.0 } else { 1.0 };
        // A belt goes from border to border, the short way if the stock is short.
        let goes_east = (extent.x >= extent.y) == (walls > 1.0 || girth * girth > extent.element_product());
        let (along, [length, breadth]) =
            if goes_east { (DVec2::X, [extent.x, extent.y]) } else { (DVec2::Y, [extent.y, extent.x]) };
        let length = if walls > 1.0 { (girth / walls).clamp(0.3 * length, 0.86 * length) } else { length };
        let sway = (0.5 * breadth - half_width - walls * 1.2 * largest).clamp(0.0, 0.3 * length);
        let [slant, wave, waves] = [rng.range(-1.3, 1.3), rng.range(0.15, 0.35), rng.range(0.7, 1.4)];
        Box::new(move |share| {
            let aside = sway * (slant * (share - 0.5) + wave * turn(TAU * waves * share + phase).y);
            0.5 * extent + along * length * (share - 0.5) + along.perp() * aside
        })
    };
    let mut line = Vec::new();
    let mut share = 0.0;
    while share < 1.0 {
        let ahead = (curve(share + 1e-6) - curve(share)) * 1e6;
        line.push(Station { at: curve(share), right: ahead.normalize_or(DVec2::X).perp() });
        share += STEP / ahead.length().max(8.0 * STEP);
    }
    line
}

impl Formation<'_> {
    fn station(&self, index: isize) -> Option<Station> {
        let index = if self.budget.layout == Layout::Ring {
            index.rem_euclid(self.line.len() as isize)
        } else {
            index
        };
        self.line.get(usize::try_from(index).ok()?).copied()
    }

    fn new_body(&mut self, stock: &Stock) -> Asteroid {
        body(self.rng, self.budget, stock, 0).0
    }

    fn fits(&self, body: &Asteroid, gap: f64) -> bool {
        let solid = Solid::of(body);
        self.space.has_room(&solid, gap) && self.lanes.near(&solid, 1.0).next().is_none()
    }

    fn add(&mut self, body: Asteroid) {
        self.space.put(self.bodies.len(), Solid::of(&body));
        self.bodies.push(body);
    }

    fn keep_open(&mut self, at: DVec2, width: f64) {
        self.lanes.put(self.lanes.solids.len(), Solid::disc(at, 0.5 * width - 1.0));
    }

    fn grow_from(&mut self, station: isize, direction: isize, side: f64, body: &Asteroid) {
        self.ends.push(End { station, direction, side, reach: Solid::of(body).reach, patience: PATIENCE });
    }

    /// Puts two bodies with just `width` between them. Gives the middle of that, and the way to one of them.
    fn choke(&mut self, number: u32, posts: [&Stock; 2], width: f64) -> Option<Station> {
        let share = (f64::from(number) + self.rng.range(0.25, 0.75)) / f64::from(self.budget.chokes);
        let station = (share * self.line.len() as f64) as isize;
        let Station { at, right } = self.station(station)?;
        let is_channel = self.budget.layout == Layout::Channel;
        let across = if is_channel { right } else { -right.perp() };
        let posts = [(posts[0], 1.0), (posts[1], -1.0)].map(|(stock, side)| {
            let body = self.new_body(stock);
            let points = Solid::of(&body).points.into_iter();
            let tip = points
                .min_by(|a, b| (side * a.dot(across)).total_cmp(&(side * b.dot(across))))
                .expect("it has points");
            (Asteroid { position: snap(at + across * side * 0.5 * width - tip), ..body }, side)
        });
        let reach = posts.iter().map(|(body, _)| Solid::of(body).reach).fold(0.0, f64::max) + width;
        // It goes on through what may drift beside the wall, as far as it is open.
        let steps = if is_channel { 0 } else { (4.0 * (reach + LANE) / width) as u32 };
        let is_open = |at: &DVec2| self.space.has_room(&Solid::disc(*at, 0.5 * width), 0.0);
        let halves = [-0.25, 0.25].map(|stride| {
            Vec::from_iter(
                (0..=steps)
                    .map(|step| at + across.perp() * stride * width * f64::from(step))
                    .take_while(is_open),
            )
        });
        let is_through =
            |half: &Vec<DVec2>| half.last().is_some_and(|end| is_channel || end.distance(at) >= reach);
        if !posts.iter().all(|(body, _)| self.fits(body, LEAST_GAP)) || !halves.iter().all(is_through) {
            return None;
        }
        halves.concat().into_iter().for_each(|at| self.keep_open(at, width));
        for (body, side) in posts {
            let along = station + ((DVec2::from(body.position) - at).dot(-right.perp()) / STEP) as isize;
            match is_channel {
                true => {
                    [-1, 1].into_iter().for_each(|direction| self.grow_from(along, direction, side, &body))
                }
                false => self.grow_from(along, side as isize, 0.0, &body),
            }
            self.add(body);
        }
        Some(Station { at, right: across })
    }

    /// Slides a body along a wall from one of its ends, until it is just clear of the last.
    fn lengthen(&mut self, stock: &Stock) -> bool {
        if self.bodies.is_empty() {
            let middle = self.line.len() as isize / 2;
            let sides = if self.budget.layout == Layout::Channel { &[-1.0, 1.0][..] } else { &[0.0] };
            let end = |side: f64, direction| End {
                station: middle,
                direction,
                side,
                reach: 2.0 * stock.radius,
                patience: PATIENCE,
            };
            self.ends.extend(sides.iter().flat_map(|side| [end(*side, -1), end(*side, 1)]));
        }
        let mut body = self.new_body(stock);
        let reach = Solid::of(&body).reach;
        let first = self.rng.below(self.ends.len() as u32) as usize;
        for index in (first..self.ends.len()).chain(0..first).take(8) {
            let End { station, direction, side, reach: last, .. } = self.ends[index];
            let jitter = stock.radius * self.rng.range(-0.35, 0.35);
            let aside =
                if side == 0.0 { jitter } else { side * (self.half_width + 0.8 * stock.radius + jitter) };
            let gap = LEAST_GAP + self.rng.range(0.0, 0.7) * self.budget.empty.ship_radius;
            let stations =
                (0..=(1.3 * (last + reach + gap) / STEP) as isize).map(|step| station + direction * step);
            for station in stations {
                let Some(Station { at, right }) = self.station(station) else { break };
                body.position = snap(at + right * aside);
                if self.space.has_room(&Solid::disc(body.position, 0.5 * stock.radius), gap)
                    && self.fits(&body, gap)
                {
                    self.ends[index] = End { station, reach, ..self.ends[index] };
                    self.add(body);
                    return true;
                }
            }
            self.ends[index].patience -= 1;
            if self.ends[index].patience == 0 {
                self.ends.swap_remove(index);
                break;
            }
        }
        false
    }

    /// Puts a body beside the walls, or as far off as there is room.
    fn set_adrift(&mut self, stock: &Stock) -> bool {
        let mut body = self.new_body(stock);
        let extent = self.space.extent;
        for attempt in self.crowding..self.crowding + ATTEMPTS {
            let strain = (f64::from(attempt) / 300.0).min(1.0);
            let Station { at, right } = *self.rng.pick(&self.line).expect("it has stations");
            let reach = lerp(
                lerp(60.0, 220.0, self.budget.spread) + 2.0 * stock.radius,
                extent.max_element(),
                strain * strain,
            );
            let aside = reach * (self.rng.fraction() - self.rng.fraction());
            let near = at + right * (aside + aside.signum() * (self.half_width + stock.radius));
            body.position = snap(if strain < 1.0 { near } else { self.rng.point(DVec2::ZERO, extent) });
            if self.space.has_room(&Solid::disc(body.position, 0.35 * stock.radius), LEAST_GAP)
                && self.fits(&body, LEAST_GAP)
            {
                self.crowding = (attempt / 2).min(200);
                self.add(body);
                return true;
            }
        }
        false
    }
}
