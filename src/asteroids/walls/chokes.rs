//! Places the choke points of a belt, a ring or a channel: two posts with a gap between them, and the lane through it.

use glam::DVec2;

use super::Walls;
use super::line::STATION_SPACING;
use crate::asteroids::Asteroid;
use crate::asteroids::bodies::MIN_GAP;
use crate::asteroids::budget::Budget;
use crate::asteroids::draft::{StageResult, no_fit};
use crate::asteroids::geometry::{Solid, snap};
use crate::asteroids::lists::Stock;
use crate::base::{Choice, SharedSort};

/// How far past its posts the lane through a choke point is kept open, in units.
const LANE_LENGTH: f64 = 500.0;
/// The distance between the discs of a lane through a choke point, as a fraction of its width.
const LANE_STRIDE: f64 = 0.25;
/// The most places that are tried for one choke point.
const MAX_TRIES: u32 = 600;

/// A choke point that has been placed.
pub struct Choke {
    pub middle: DVec2,
    /// The unit vector from the middle towards the first post.
    pub across: DVec2,
}

impl Walls<'_> {
    /// Places the choke point with this number, from 0, and takes its two posts from the pile.
    pub(super) fn place_choke(&mut self, number: u32, pile: &mut Vec<&Stock>) -> StageResult<Choke> {
        let Budget { chokes, layout, .. } = *self.budget;
        let length_per_choke = self.line.len() as f64 * STATION_SPACING / f64::from(chokes);
        // Posts within this radius leave room for the other choke points. The limit shrinks as the search goes on.
        let first_limit = (0.2 * length_per_choke).min(0.25 * self.space.extent.min_element());
        // Fixtures may fill the choke point's own stretch of the line, so among them a second round tries all of it.
        let has_fixtures = !self.fixed_bodies.solids.is_empty() || !self.moats.solids.is_empty();
        let rounds = if has_fixtures { 2 } else { 1 };
        for tried in 0..rounds * MAX_TRIES {
            let limit = first_limit * f64::from(MAX_TRIES - tried % MAX_TRIES) / f64::from(MAX_TRIES);
            let fraction = if tried < MAX_TRIES {
                (f64::from(number) + self.rng.range(0.25, 0.75)) / f64::from(chokes)
            } else {
                self.rng.fraction()
            };
            // The posts are the next two of the pile that are within the limit, or else the smallest.
            let mut ranked = Vec::from_iter((0..pile.len()).rev());
            ranked.order_by(|a, b| pile[*a].radius.max(limit).total_cmp(&pile[*b].radius.max(limit)));
            let later = ranked[0].max(ranked[1]);
            let earlier = ranked[0].min(ranked[1]);
            if let Some(choke) = self.try_choke(fraction, [pile[later], pile[earlier]]) {
                pile.remove(later);
                pile.remove(earlier);
                return Ok(choke);
            }
        }
        let remedy = "ask for fewer chokes, or for a larger level";
        no_fit!("choke point {} of {chokes} did not fit in the {}: {remedy}", number + 1, layout.name())
    }

    /// Adds a choke point this fraction of the way along the line, if it fits there.
    fn try_choke(&mut self, fraction: f64, posts: [&Stock; 2]) -> Option<Choke> {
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
        let is_plugged =
            |side| self.is_near_a_fixture(choke.middle + choke.across.perp() * side, 0.5 * width);
        if self.is_channel() && (is_plugged(width) || is_plugged(-width)) {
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
}
