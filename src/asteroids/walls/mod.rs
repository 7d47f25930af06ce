//! Stage 1 for a belt, a ring or a channel: walls of asteroids that lie edge to edge, with choke points kept open.
//!
//! 1. A centre line is drawn, and sampled at *stations* (`line`). A belt or a ring has one wall on that line, and a
//!    channel has one on each side of it.
//! 2. The *choke points* are spaced along the line. Each is two asteroids, its *posts*, with a gap between them that
//!    the ship can just fly through. The way through is covered with discs, the *lanes*, which nothing may enter.
//! 3. The walls grow outwards from the posts. Each further asteroid is slid along the line from the end of a wall,
//!    until it is just clear of the one before.
//! 4. An asteroid that fits at no end is set adrift beside the walls.
//!
//! A wall that meets a fixture goes on beyond it, and a channel is moved aside to pass any fixed asteroids.

mod line;

use glam::DVec2;
use serde_json::{Value, json};

use super::Asteroid;
use super::bodies::{CORE_FRACTION, MIN_GAP, new_body};
use super::budget::Budget;
use super::draft::{Draft, StageResult, no_fit};
use super::geometry::{Solid, lerp, snap, snap_angle};
use super::layout::{CHOKES_KEY, LAYOUT_KEY, Layout};
use super::lists::Stock;
use super::routes::Routes;
use super::space::Space;
use crate::base::{Choice, Rng};
use line::{STATION_SPACING, Station, centre_line, channel_line_past};

/// How far past its posts the lane through a choke point is kept open, in units.
const LANE_LENGTH: f64 = 500.0;
/// The distance between the discs of a lane through a choke point, as a fraction of its width.
const LANE_STRIDE: f64 = 0.25;
/// The most places that are tried for one choke point, or for one asteroid that is set adrift.
const MAX_TRIES: u32 = 600;
/// A wall stops growing at an end where this many asteroids have not fitted.
const MAX_FAILURES_AT_END: u32 = 12;
/// The most ends that are tried for one asteroid, before it is set adrift.
const MAX_ENDS_TRIED: usize = 8;
/// How far an asteroid of a wall may lie to either side of its place, as a fraction of its radius.
const WALL_JITTER: f64 = 0.35;
/// The number of tries after which an asteroid that is set adrift may go anywhere in the field.
const TRIES_TO_FULL_STRAIN: f64 = 300.0;
/// The most tries that the search for a place adrift skips, because earlier searches were long.
const MAX_SKIPPED_TRIES: u32 = 200;

/// An end of a wall, from which it can grow.
#[derive(Clone, Copy)]
struct WallEnd {
    /// The index of the station that the wall's last asteroid is level with.
    station: isize,
    /// 1 if the wall grows towards later stations, and -1 if towards earlier ones.
    direction: isize,
    /// In a channel, 1 for the wall on the right and -1 for that on the left. It is 0 in the other layouts.
    side: f64,
    /// The radius of the circle that holds the wall's last asteroid, in units.
    last_reach: f64,
    /// The number of asteroids that may still fail to fit here.
    failures_left: u32,
}

/// A choke point that has been placed.
struct Choke {
    middle: DVec2,
    /// The unit vector from the middle towards the first post.
    across: DVec2,
}

/// The walls while they are being built.
struct Walls<'a> {
    budget: &'a Budget,
    rng: &'a mut Rng,
    line: Vec<Station>,
    /// The width of a choke point, and of the lane along a channel, in units.
    choke_width: f64,
    /// The distance from the line to each wall of a channel, in units. It is 0 in the other layouts.
    half_width: f64,
    /// The asteroids so far.
    bodies: Vec<Asteroid>,
    /// The `cluster` of all those.
    cluster: u32,
    /// The solids of the fixtures and of `bodies`.
    space: Space,
    /// The solids of the bodies that are fixtures.
    fixed_bodies: &'a Space,
    /// The discs around the other fixtures.
    moats: &'a Space,
    /// The discs that are kept open.
    lanes: &'a mut Space,
    ends: Vec<WallEnd>,
    /// The try at which the next search for a place adrift starts. It rises when the space near the walls is full.
    first_adrift_try: u32,
}

/// Places the whole stock, and returns the asteroids with the choke points' posts first. The choke points and their
/// lanes are recorded in the draft, but the asteroids are not added to it.
pub fn arrange(draft: &mut Draft, budget: &Budget) -> StageResult<Vec<Asteroid>> {
    let Draft { level, rng, space: fixed_bodies, moats, lanes, .. } = draft;
    let mut pile = shuffled_pile(budget, rng);
    // A choke point is twice as wide as the ship, or wider if the search for routes would otherwise miss it.
    let choke_width =
        (4.0 * level.ship_radius).max(2.0 * level.ship_radius + 3.5 * Routes::pitch_for(level.extent()));
    let half_width =
        if budget.layout == Layout::Channel { choke_width * lerp(1.2, 2.2, budget.spread) } else { 0.0 };
    let line = if budget.layout == Layout::Channel && !fixed_bodies.solids.is_empty() {
        channel_line_past(fixed_bodies, budget, half_width, choke_width, rng)
    } else {
        centre_line(budget, half_width, rng)
    };
    let mut walls = Walls {
        budget,
        line,
        rng,
        choke_width,
        half_width,
        bodies: Vec::new(),
        space: Space::of(level),
        cluster: level.unused_cluster(),
        fixed_bodies,
        moats,
        lanes,
        ends: Vec::new(),
        first_adrift_try: 0,
    };
    let mut chokes = Vec::new();
    for number in 0..budget.chokes {
        chokes.push(walls.place_choke(number, &mut pile)?);
    }
    if walls.is_channel() {
        for station in (0..walls.line.len()).step_by(2) {
            walls.keep_open(walls.line[station].at);
        }
    }
    walls.place_rest(pile)?;

    let choke_as_json = |&Choke { middle, across }: &Choke| {
        let heading = snap_angle(libm::atan2(across.x, -across.y));
        // The lane's discs stay a unit inside each post.
        json!({ "position": snap(middle), "width": choke_width.floor() - 2.0, "heading": heading })
    };
    // A file's layout stays, and its choke points come before the new ones.
    level.extra.entry(LAYOUT_KEY).or_insert(budget.layout.name().into());
    if let Value::Array(listed) = level.extra.entry(CHOKES_KEY).or_insert(json!([])) {
        listed.extend(chokes.iter().map(choke_as_json));
    }
    draft.chokes = chokes.iter().map(|choke| choke.middle).collect();
    Ok(walls.bodies)
}

/// An entry for each asteroid of the stock, to be taken from the end. Large ones tend to be taken first, while there is
/// room, but not so strictly that it shows.
fn shuffled_pile<'a>(budget: &'a Budget, rng: &mut Rng) -> Vec<&'a Stock> {
    let each =
        budget.lists.asteroids.iter().flat_map(|stock| std::iter::repeat_n(stock, stock.count as usize));
    let mut ranked = Vec::from_iter(each.map(|stock| (stock.radius * rng.range(0.3, 1.0), stock)));
    ranked.sort_by(|(a, _), (b, _)| a.total_cmp(b));
    ranked.into_iter().map(|(_, stock)| stock).collect()
}

impl Walls<'_> {
    fn is_channel(&self) -> bool {
        self.budget.layout == Layout::Channel
    }

    /// The station with an index, which wraps round on a ring. Past either end of another line there is none.
    fn station(&self, mut index: isize) -> Option<Station> {
        if self.budget.layout == Layout::Ring {
            index = index.rem_euclid(self.line.len() as isize);
        }
        self.line.get(usize::try_from(index).ok()?).copied()
    }

    /// A new asteroid at the origin. All those of a formation are in one cluster.
    fn new_body(&mut self, stock: &Stock) -> Asteroid {
        let (body, _) = new_body(self.rng, &self.budget.catalogue, stock, self.cluster);
        body
    }

    /// Whether a body is in bounds, `gap` units from all others, and out of the lanes and the moats.
    fn fits(&self, body: &Asteroid, gap: f64) -> bool {
        let solid = Solid::of(body);
        self.space.has_room(&solid, gap)
            && !self.lanes.has_any_near(&solid, 1.0)
            && !self.moats.has_any_near(&solid, 0.0)
    }

    /// Whether a fixture, or the moat around one, is within `distance` of a point.
    fn is_near_a_fixture(&self, point: impl Into<DVec2>, distance: f64) -> bool {
        let disc = Solid::disc(point, distance);
        self.fixed_bodies.has_any_near(&disc, 0.0) || self.moats.has_any_near(&disc, 0.0)
    }

    fn add(&mut self, body: Asteroid) {
        self.space.push(Solid::of(&body));
        self.bodies.push(body);
    }

    /// Adds a disc to the lanes, a unit narrower on each side than a choke point.
    fn keep_open(&mut self, centre: DVec2) {
        self.lanes.push(Solid::disc(centre, 0.5 * self.choke_width - 1.0));
    }

    fn add_end(&mut self, station: isize, direction: isize, side: f64, last_reach: f64) {
        self.ends.push(WallEnd { station, direction, side, last_reach, failures_left: MAX_FAILURES_AT_END });
    }

    /// Places the choke point with this number, from 0, and takes its two posts from the pile.
    fn place_choke(&mut self, number: u32, pile: &mut Vec<&Stock>) -> StageResult<Choke> {
        let Budget { chokes, layout, .. } = *self.budget;
        let length_per_choke = self.line.len() as f64 * STATION_SPACING / f64::from(chokes);
        // Posts within this radius leave room for the other choke points. The limit shrinks as the search goes on.
        let first_limit = (0.2 * length_per_choke).min(0.25 * self.space.extent.min_element());
        for tried in 0..MAX_TRIES {
            let limit = first_limit * f64::from(MAX_TRIES - tried) / f64::from(MAX_TRIES);
            // The posts are the next two of the pile that are within the limit, or else the smallest.
            let mut ranked = Vec::from_iter((0..pile.len()).rev());
            ranked.sort_by(|a, b| pile[*a].radius.max(limit).total_cmp(&pile[*b].radius.max(limit)));
            let later = ranked[0].max(ranked[1]);
            let earlier = ranked[0].min(ranked[1]);
            if let Some(choke) = self.try_choke(number, [pile[later], pile[earlier]]) {
                pile.remove(later);
                pile.remove(earlier);
                return Ok(choke);
            }
        }
        let remedy = "ask for fewer chokes, or for a larger level";
        no_fit!("choke point {} of {chokes} did not fit in the {}: {remedy}", number + 1, layout.name())
    }

    /// Draws a station in a choke point's own stretch of the line, and adds the choke point there if it fits.
    fn try_choke(&mut self, number: u32, posts: [&Stock; 2]) -> Option<Choke> {
        let fraction = (f64::from(number) + self.rng.range(0.25, 0.75)) / f64::from(self.budget.chokes);
        let index = (fraction * self.line.len() as f64) as isize;
        let station = self.station(index)?;
        // A channel's posts face each other across the line. Those of a belt or a ring lie on it.
        let across = if self.is_channel() { station.right } else { station.ahead() };
        let choke = Choke { middle: station.at, across };
        let posts = [(posts[0], 1.0), (posts[1], -1.0)]
            .map(|(stock, side)| (self.new_post(stock, &choke, side), side));
        if !posts.iter().all(|(body, _)| self.fits(body, MIN_GAP)) {
            return None;
        }
        let post_reach = posts.iter().map(|(body, _)| Solid::of(body).reach).fold(0.0, f64::max);
        for centre in self.lane_through(&choke, post_reach)? {
            self.keep_open(centre);
        }
        for (body, side) in posts {
            let ahead = (DVec2::from(body.position) - choke.middle).dot(station.ahead());
            let level_with = index + (ahead / STATION_SPACING) as isize;
            let reach = Solid::of(&body).reach;
            if self.is_channel() {
                self.add_end(level_with, -1, side, reach);
                self.add_end(level_with, 1, side, reach);
            } else {
                self.add_end(level_with, side as isize, 0.0, reach);
            }
            self.add(body);
        }
        Some(choke)
    }

    /// A new asteroid on one `side`, 1 or -1, of a choke point. Its innermost point is half the width from the middle.
    fn new_post(&mut self, stock: &Stock, choke: &Choke, side: f64) -> Asteroid {
        let body = self.new_body(stock);
        let outwardness = |point: &DVec2| side * point.dot(choke.across);
        let points = Solid::of(&body).points.into_iter();
        let tip =
            points.min_by(|a, b| outwardness(a).total_cmp(&outwardness(b))).expect("an outline has points");
        Asteroid { position: snap(choke.middle + choke.across * side * 0.5 * self.choke_width - tip), ..body }
    }

    /// The centres of the discs that keep the way through a choke point open. The way runs both ways as far as it is
    /// free, so that nothing drifts into it later. Returns `None` if it is blocked before it is clear of the posts.
    fn lane_through(&self, choke: &Choke, post_reach: f64) -> Option<Vec<DVec2>> {
        let width = self.choke_width;
        let clear_of_posts = post_reach + width;
        // A fixture could plug a channel just beyond the posts.
        if self.is_channel() && self.is_near_a_fixture(choke.middle, 2.0 * width) {
            return None;
        }
        // A channel's whole line is kept open, so only the middle is tested.
        let steps =
            if self.is_channel() { 0 } else { ((clear_of_posts + LANE_LENGTH) / LANE_STRIDE / width) as u32 };
        let is_free = |centre: &DVec2| self.space.has_room(&Solid::disc(*centre, 0.5 * width), 0.0);
        let mut lane = Vec::new();
        for stride in [-LANE_STRIDE, LANE_STRIDE] {
            let centres =
                (0..=steps).map(|step| choke.middle + choke.across.perp() * stride * width * f64::from(step));
            let half = Vec::from_iter(centres.take_while(is_free));
            let length = half.last()?.distance(choke.middle);
            if !self.is_channel() && length < clear_of_posts {
                return None;
            }
            lane.extend(half);
        }
        Some(lane)
    }

    /// Places what is left of the pile, in the walls if it can and otherwise adrift.
    fn place_rest(&mut self, mut pile: Vec<&Stock>) -> StageResult<()> {
        while let Some(stock) = pile.pop() {
            if !self.lengthen_a_wall(stock) && !self.set_adrift(stock) {
                let Stock { size, kind, .. } = stock;
                let level = &self.budget.fixtures.level;
                let remedy =
                    format!("make the level larger than {}x{}, or ask for fewer", level.width, level.height);
                let left = pile.len() + 1;
                let all = self.budget.lists.asteroid_count();
                no_fit!(
                    "a {size} {kind} asteroid did not fit, with {left} of {all} still to place: {remedy}"
                );
            }
        }
        Ok(())
    }

    /// Starts each wall at the middle of the line, for a level with no choke points to start from.
    fn start_in_the_middle(&mut self, first: &Stock) {
        let middle = self.line.len() as isize / 2;
        let sides: &[f64] = if self.is_channel() { &[-1.0, 1.0] } else { &[0.0] };
        for &side in sides {
            self.add_end(middle, -1, side, 2.0 * first.radius);
            self.add_end(middle, 1, side, 2.0 * first.radius);
        }
    }

    /// Adds an asteroid at an end of a wall, trying the ends in turn from a random one. Returns whether it fitted.
    fn lengthen_a_wall(&mut self, stock: &Stock) -> bool {
        if self.bodies.is_empty() {
            self.start_in_the_middle(stock);
        }
        let mut body = self.new_body(stock);
        let reach = Solid::of(&body).reach;
        let first = self.rng.below(self.ends.len() as u32) as usize;
        for index in (first..self.ends.len()).chain(0..first).take(MAX_ENDS_TRIED) {
            let end = self.ends[index];
            if let Some(station) = self.slide_from(end, &mut body, stock.radius, reach) {
                self.ends[index] = WallEnd { station, last_reach: reach, ..end };
                self.add(body);
                return true;
            }
            self.ends[index].failures_left -= 1;
            if self.ends[index].failures_left == 0 {
                self.ends.swap_remove(index);
                break;
            }
        }
        false
    }

    /// Moves a body away from the end of a wall, a station at a time, until it fits, and returns that station. It gives
    /// up before the wall would have a hole, but slides past a fixture however far that takes it. `radius`
    /// is that of the body's size, and `reach` that of its outline.
    fn slide_from(&mut self, end: WallEnd, body: &mut Asteroid, radius: f64, reach: f64) -> Option<isize> {
        let jitter = radius * self.rng.range(-WALL_JITTER, WALL_JITTER);
        let aside =
            if end.side == 0.0 { jitter } else { end.side * (self.half_width + 0.8 * radius + jitter) };
        // Unless the ship is tiny, this is narrower than the ship.
        let gap = MIN_GAP + self.rng.range(0.0, 0.7) * self.budget.fixtures.level.ship_radius;
        let first_max_steps = (1.3 * (end.last_reach + reach + gap) / STATION_SPACING) as isize;
        let mut max_steps = first_max_steps;
        // A ring has no end, so the slide also stops once it could have gone all the way round.
        for step in 0..=first_max_steps + self.line.len() as isize {
            let index = end.station + end.direction * step;
            let Station { at, right } = self.station(index)?;
            body.position = snap(at + right * aside);
            // The disc is a cheap test that rules out most stations.
            if self.space.has_room(&Solid::disc(body.position, 0.5 * radius), gap) && self.fits(body, gap) {
                return Some(index);
            }
            if self.is_near_a_fixture(body.position, reach + gap) {
                max_steps = max_steps.max(step + 1);
            } else if step >= max_steps {
                break;
            }
        }
        None
    }

    /// Adds an asteroid beside the walls, or as far off as it must go to find room. Returns whether it fitted.
    fn set_adrift(&mut self, stock: &Stock) -> bool {
        let mut body = self.new_body(stock);
        let extent = self.space.extent;
        let preferred_range = lerp(60.0, 220.0, self.budget.spread) + 2.0 * stock.radius;
        for tried in self.first_adrift_try..self.first_adrift_try + MAX_TRIES {
            let strain = (f64::from(tried) / TRIES_TO_FULL_STRAIN).min(1.0);
            let Station { at, right } = *self.rng.pick(&self.line).expect("a line has stations");
            let range = lerp(preferred_range, extent.max_element(), strain * strain);
            // The difference of two uniform numbers is most often near 0, so most asteroids stay close to the walls.
            let aside = range * (self.rng.fraction() - self.rng.fraction());
            let near_wall = at + right * (aside + aside.signum() * (self.half_width + stock.radius));
            body.position = snap(if strain < 1.0 { near_wall } else { self.rng.point(DVec2::ZERO, extent) });
            if self.space.has_room(&Solid::disc(body.position, CORE_FRACTION * stock.radius), MIN_GAP)
                && self.fits(&body, MIN_GAP)
            {
                self.first_adrift_try = (tried / 2).min(MAX_SKIPPED_TRIES);
                self.add(body);
                return true;
            }
        }
        false
    }
}
