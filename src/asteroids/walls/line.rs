//! The centre line of a belt, a ring or a channel: a random smooth curve, sampled at even distances.

use std::f64::consts::TAU;

use glam::DVec2;

use crate::asteroids::budget::Budget;
use crate::asteroids::geometry::Solid;
use crate::asteroids::layout::Layout;
use crate::asteroids::space::Space;
use crate::base::{Rng, unit_vector};

/// The distance between neighbouring stations of a line, in units.
pub const STATION_SPACING: f64 = 6.0;
/// The fraction of the asteroids' summed diameters that the walls should take. The rest drift beside the walls.
const FRACTION_IN_WALLS: f64 = 0.8;
/// The least radius of a ring, in radii of the ship.
const MIN_RING_RADIUS: f64 = 12.0;
/// The height of the three bulges in a ring, as a fraction of its radius.
const RING_BULGE: f64 = 0.035;
/// The fewest stations on a line, however short it is.
const MIN_STATIONS: f64 = 8.0;
/// The most lines that are drawn for a channel that must pass fixed asteroids.
const MAX_CHANNEL_TRIES: u32 = 60;

/// One sample of a line.
#[derive(Clone, Copy)]
pub struct Station {
    pub at: DVec2,
    /// The unit vector to the right on screen, facing along the line.
    pub right: DVec2,
}

impl Station {
    /// The unit vector along the line.
    pub fn ahead(&self) -> DVec2 {
        -self.right.perp()
    }
}

/// A curve in world space, as a function of a parameter that runs from 0 to 1.
type Curve = Box<dyn Fn(f64) -> DVec2>;

/// The measures of the stock that shape a line, in units.
#[derive(Clone, Copy)]
struct StockMeasures {
    /// The length of wall that the stock can make.
    wall_length: f64,
    largest_radius: f64,
}

/// Draws the centre line of the budget's layout, about as long as its stock can line with walls. `half_width` is the
/// distance from the line to each wall of a channel, and 0 for the other layouts.
pub fn centre_line(budget: &Budget, half_width: f64, rng: &mut Rng) -> Vec<Station> {
    let diameters = budget.lists.asteroids.iter().map(|stock| 2.0 * stock.radius * f64::from(stock.count));
    let stock = StockMeasures {
        wall_length: FRACTION_IN_WALLS * diameters.sum::<f64>(),
        largest_radius: budget.lists.asteroids.iter().map(|stock| stock.radius).fold(0.0, f64::max),
    };
    let curve = if budget.layout == Layout::Ring {
        ring(budget, stock, rng)
    } else {
        wavy_line(budget, stock, half_width, rng)
    };
    let mut line = Vec::new();
    let mut t = 0.0;
    while t < 1.0 {
        // The curve's derivative, by a finite difference.
        let velocity = (curve(t + 1e-6) - curve(t)) * 1e6;
        line.push(Station { at: curve(t), right: velocity.normalize_or(DVec2::X).perp() });
        t += STATION_SPACING / velocity.length().max(MIN_STATIONS * STATION_SPACING);
    }
    line
}

/// Draws a channel's centre line so that its lane, of this width, misses the `fixed` bodies. Each try may lie further to one
/// side. If every one is blocked, the result is the one that is blocked the least.
pub fn channel_line_past(
    fixed: &Space,
    budget: &Budget,
    half_width: f64,
    width: f64,
    rng: &mut Rng,
) -> Vec<Station> {
    let is_blocked = |station: &&Station| !fixed.has_room(&Solid::disc(station.at, 0.5 * width), 0.0);
    let mut best = (usize::MAX, Vec::new());
    for tried in 0..MAX_CHANNEL_TRIES {
        let mut line = centre_line(budget, half_width, rng);
        let max_shift = 0.4 * fixed.extent.min_element() * f64::from(tried) / f64::from(MAX_CHANNEL_TRIES);
        let shift = line[line.len() / 2].right * rng.range(-max_shift, max_shift);
        line.iter_mut().for_each(|station| station.at += shift);
        match line.iter().filter(is_blocked).count() {
            0 => return line,
            blocked if blocked < best.0 => best = (blocked, line),
            _ => {}
        }
    }
    best.1
}

/// An ellipse near the middle of the field, stretched by up to a fifth along the field's longer side.
fn ring(budget: &Budget, stock: StockMeasures, rng: &mut Rng) -> Curve {
    let extent = budget.fixtures.level.extent();
    let phase = rng.angle();
    // The ring leaves room for its largest asteroid inside the border, unless that would make it tiny.
    let max_radii = (0.5 * extent - 1.25 * stock.largest_radius).max(0.25 * extent);
    let stretch = rng.range(1.0, 1.2);
    let stretch = if extent.x >= extent.y { DVec2::new(stretch, 1.0) } else { DVec2::new(1.0, stretch) };
    let radius = (stock.wall_length / TAU).max(MIN_RING_RADIUS * budget.fixtures.level.ship_radius);
    let radii = (radius * stretch).min(max_radii);
    let centre = 0.5 * extent + 0.5 * rng.point(radii - max_radii, max_radii - radii);
    Box::new(move |t| {
        centre + radii * unit_vector(TAU * t + phase) * (1.0 + RING_BULGE * unit_vector(3.0 * TAU * t).x)
    })
}

/// The line of a belt or a channel: a slanted sine wave across the middle of the field.
fn wavy_line(budget: &Budget, stock: StockMeasures, half_width: f64, rng: &mut Rng) -> Curve {
    let StockMeasures { wall_length, largest_radius } = stock;
    let extent = budget.fixtures.level.extent();
    let phase = rng.angle();
    let is_channel = budget.layout == Layout::Channel;
    let wall_count = if is_channel { 2.0 } else { 1.0 };
    // A belt must go from border to border, so it takes the short way if the stock is short.
    let goes_the_long_way = is_channel || wall_length * wall_length > extent.element_product();
    let goes_east = (extent.x >= extent.y) == goes_the_long_way;
    let along = if goes_east { DVec2::X } else { DVec2::Y };
    let field_length = if goes_east { extent.x } else { extent.y };
    let field_breadth = if goes_east { extent.y } else { extent.x };
    // A channel stops short of the borders, so that both its ends are open.
    let length = if is_channel {
        (wall_length / wall_count).clamp(0.3 * field_length, 0.86 * field_length)
    } else {
        field_length
    };
    // How far the line may stray sideways, with its walls still in the field.
    let sway =
        (0.5 * field_breadth - half_width - wall_count * 1.2 * largest_radius).clamp(0.0, 0.3 * length);
    let slant = rng.range(-1.3, 1.3);
    let amplitude = rng.range(0.15, 0.35);
    let wave_count = rng.range(0.7, 1.4);
    Box::new(move |t| {
        let aside = sway * (slant * (t - 0.5) + amplitude * unit_vector(TAU * wave_count * t + phase).y);
        0.5 * extent + along * length * (t - 0.5) + along.perp() * aside
    })
}
