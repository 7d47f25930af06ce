//! Parameters that are pairs of numbers: places on the grid, and the points of a curve.

use std::ops::RangeInclusive;
use std::sync::Arc;

use glam::DVec2;
use toml_edit::{Array, Item, Value as Toml};

use super::address::Segment;
use super::expression::{Expression, has_formula_entry, is_formula};
use super::item::{number, real_to_toml, shown};
use super::lists;
use super::reader::{Reader, quoting};
use crate::base::{Error, Result, refuse};
use crate::formula::Quantity;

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

/// Whether a list is one pair, and not a list of pairs. Two formulas may be either, so the first is worked out.
fn is_one_pair(list: &Array, reader: &mut Reader) -> bool {
    let items =
        Vec::from_iter(list.iter().take(3).filter(|entry| !entry.is_array()).cloned().map(Item::Value));
    let ([first, second], 2) = (&items[..], list.len()) else { return false };
    if !is_formula(first) || !is_formula(second) {
        return true;
    }
    let first_value = Expression::read(first).and_then(|first| reader.evaluate(&first));
    matches!(first_value, Ok(Some(Quantity::Number(_))))
}

/// Reads one entry of the parameter `name` as a pair, which may come from a formula. The result is `None` if the entry has
/// another shape.
fn read_pair(name: &str, entry: &Item, reader: &mut Reader) -> Result<Option<DVec2>> {
    if !(reader.takes_formulas() && (is_formula(entry) || has_formula_entry(entry))) {
        return Ok(entry.as_array().and_then(pair));
    }
    let quoted = |error| quoting(&format!("an entry of {name}"), entry, error);
    let expression = Expression::read(entry).map_err(quoted)?;
    let value = reader.evaluate(&expression).map_err(quoted)?;
    reader.record(expression);
    // The middle of the grid stands in for a place whose variables are not known yet.
    Ok(value.map_or(Some([0.5; 2]), |value| value.place()).map(DVec2::from))
}

/// Reads the parameter `name` as a pair, or a list of up to `most` pairs, whose numbers lie in `range`. The result is
/// `None` if the item has another shape.
pub(super) fn read(
    name: &str,
    item: &Item,
    most: usize,
    range: RangeInclusive<f64>,
    reader: &mut Reader,
) -> Result<Option<Arc<[DVec2]>>> {
    let Some(list) = item.as_array() else { return Ok(None) };
    if is_one_pair(list, reader) {
        return read(name, &toml_edit::value(Array::from_iter([list.clone()])), most, range, reader);
    }
    let length = lists::length(list);
    if length > most && most > 1 {
        refuse!(OverLimit: "{name} has {length} points, and may have at most {most}");
    } else if !(1..=most).contains(&length) {
        return Ok(None);
    }
    let mut pairs = Vec::with_capacity(length);
    lists::entries(list, |entry| {
        let formula_count = reader.derived.len();
        let read = reader.inside(Segment::Index(pairs.len()), |reader| read_pair(name, entry, reader));
        let Some(pair) = read? else { return Ok(()) };
        if pair.to_array().iter().all(|part| range.contains(part)) {
            pairs.push(pair);
            return Ok(());
        }
        let problem = if range == PLACES {
            "is far off the grid: a place is in fractions, from [0, 0] in the north-west to [1, 1] in the south-east, \
             and may be from -1 to 2"
        } else {
            "is not allowed: both numbers must be from 0 to 1"
        };
        if reader.derived.len() == formula_count {
            refuse!("{name}: {} {problem}", shown(entry));
        }
        let error = Error::input(format!("it comes to {pair}, which {problem}")).at_column(1);
        Err(quoting(&format!("an entry of {name}"), entry, error))
    })?;
    // An entry that was not a pair was left out.
    if pairs.len() == length { Ok(Some(pairs.into())) } else { Ok(None) }
}

pub(super) fn pair_to_toml(pair: DVec2) -> Toml {
    Array::from_iter(pair.to_array().map(real_to_toml)).into()
}
