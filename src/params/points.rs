//! Parameters that are pairs of numbers: places on the grid, and the points of a curve.

use std::ops::RangeInclusive;
use std::sync::Arc;

use glam::DVec2;
use toml_edit::{Array, Item, Value as Toml};

use super::item::{number, real_to_toml, shown};
use super::lists;
use crate::base::{Result, refuse};

/// The range of each of a place's two numbers. A shape may reach past the border by the grid's own size.
pub const PLACES: RangeInclusive<f64> = -1.0..=2.0;

/// A place on the grid, in fractions of its sides: `[0, 0]` is the north-west point and `[1, 1]` the south-east.
#[derive(Clone, Copy, Debug)]
pub struct Place(pub DVec2);

/// A list of from one to `MAX` places.
#[derive(Clone, Debug)]
pub struct Places<const MAX: usize>(pub Arc<[DVec2]>);

/// A curve's points, whose inputs and outputs are fractions from 0 to 1.
#[derive(Clone, Debug)]
pub struct Knots(pub Arc<[DVec2]>);

impl<const MAX: usize> Places<MAX> {
    pub fn new(places: &[[f64; 2]]) -> Self {
        Self(places.iter().copied().map(DVec2::from).collect())
    }
}

/// The two numbers of an array, if that is all that it holds.
fn pair(array: &Array) -> Option<DVec2> {
    if array.len() != 2 {
        return None;
    }
    let part = |index| number(&array.get(index)?.clone().into());
    Some(DVec2::new(part(0)?, part(1)?))
}

/// Reads the parameter `name` as a pair, or a list of up to `most` pairs, whose numbers lie in `range`. The result is
/// `None` if the item has another shape.
pub(super) fn read(
    name: &str,
    item: &Item,
    most: usize,
    range: RangeInclusive<f64>,
) -> Result<Option<Arc<[DVec2]>>> {
    let Some(list) = item.as_array() else { return Ok(None) };
    if let Some(alone) = pair(list) {
        return read(name, &toml_edit::value(Array::from_iter([pair_to_toml(alone)])), most, range);
    }
    let length = lists::length(list);
    if length > most && most > 1 {
        refuse!(OverLimit: "{name} has {length} points, and may have at most {most}");
    } else if !(1..=most).contains(&length) {
        return Ok(None);
    }
    let mut pairs = Vec::with_capacity(length);
    lists::entries(list, |entry| {
        let Some(pair) = entry.as_array().and_then(pair) else { return Ok(()) };
        if pair.to_array().iter().all(|part| range.contains(part)) {
            pairs.push(pair);
            Ok(())
        } else if range == PLACES {
            refuse!(
                "{} is far off the grid: a place is in fractions, from [0, 0] in the north-west to [1, 1] in the \
                 south-east, and may be from -1 to 2",
                shown(entry)
            )
        } else {
            refuse!("{} is not allowed: both numbers must be from 0 to 1", shown(entry))
        }
    })
    .map_err(|error| error.at(name))?;
    // An entry that was not a pair was left out.
    if pairs.len() == length { Ok(Some(pairs.into())) } else { Ok(None) }
}

pub(super) fn pair_to_toml(pair: DVec2) -> Toml {
    Array::from_iter(pair.to_array().map(real_to_toml)).into()
}
