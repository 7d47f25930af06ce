//! Forgiving the rounding error in a formula's result, where it would make a large difference.
//!
//! In `f64`, `1.4 * 45` is just under 63 and `0.7 - 14 * 0.05` is just under 0. Taken strictly, the first would lose a
//! whole count, and the second would be outside a range that starts at 0.

use super::Quantity;

/// The greatest difference that is put down to rounding. It is several times the spacing of `f64`s near 100,000.
const TOLERANCE: f64 = 1e-10;

/// Rounds a result down to a whole number, unless only rounding error keeps it under the next one.
pub fn round_down(result: f64) -> f64 {
    if result.ceil() - result <= TOLERANCE { result.ceil() + 0.0 } else { result.floor() }
}

/// Moves a result to the end of a range, if only rounding error puts it outside.
pub fn nudge_into(result: f64, min: f64, max: f64) -> f64 {
    let inside = result.max(min).min(max);
    if (inside - result).abs() <= TOLERANCE { inside } else { result }
}

/// A result as a message gives it, without the decimals that are finer than the tolerance.
pub fn without_noise(result: &Quantity) -> String {
    let rounded = result.number().and_then(|number| format!("{number:.10}").parse::<f64>().ok());
    rounded.map_or_else(|| result.to_string(), |number| (number + 0.0).to_string())
}
