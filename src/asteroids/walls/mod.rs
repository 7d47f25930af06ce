//! Stage 1 for a belt, a ring or a channel: walls of asteroids that lie edge to edge, with choke points kept open.
//!
//! 1. A centre line is drawn, and sampled at *stations* (`line`). A belt or a ring has one wall on that line, and a
//!    channel has one on each side of it.
//! 2. The *choke points* are spaced along the line (`chokes`). Each is two asteroids, its *posts*, with a gap between them that
//!    the ship can just fly through. The way through is covered with discs, the *lanes*, which nothing may enter.
//! 3. The walls grow outwards from the posts. Each further asteroid is slid along the line from the end of a wall,
//!    until it is just clear of the one before.
//! 4. An asteroid that fits at no end is set adrift beside the walls.
//!
//! A wall that meets a fixture goes on beyond it, and a channel is moved aside to pass any fixed asteroids.

mod chokes;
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
use crate::base::{Choice, Rng, SharedSort};
use chokes::Choke;
use line::{STATION_SPACING, Station, centre_line, channel_line_past};

/// The most places that are tried for one asteroid that is set adrift.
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
    ranked.order_by(|(a, _), (b, _)| a.total_cmp(b));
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
