//! The variable that a parameter becomes: its value, and a range, a unit and help that suit it.

use toml_edit::{Array, InlineTable, Value as Toml};

use crate::formula::Quantity;
use crate::params::{Expression, real_to_toml};
use crate::viewer::ui::controls::Sort;
use crate::viewer::widgets::number::{Scale, without_noise};
use crate::viewer::widgets::rules;

/// A knob with no natural range reaches at least this many times its value, so that it starts well inside its slider.
const HEADROOM: f64 = 2.0;
/// How far a knob whose value is 0 reaches, if it has no unit to go by.
const REACH_FROM_ZERO: f64 = 10.0;
/// How far a length or a height of 0 reaches, as a fraction of the map's longer side.
const LENGTH_FROM_ZERO: f64 = 0.1;

/// The least number that is 1, 2 or 5 times a power of ten, and is not less than a positive `number`.
fn round_up(number: f64) -> f64 {
    let power = 10f64.powf(number.log10().floor());
    let mut round = [1.0, 2.0, 5.0].into_iter().map(|digit| without_noise(digit * power));
    round.find(|round| *round >= number).unwrap_or(without_noise(10.0 * power))
}

/// The ends of a slider for a value on a parameter's scale, on a map with this extent.
fn range(scale: &Scale, value: f64, extent: f64) -> [f64; 2] {
    if scale.is_narrow() {
        return [scale.min, scale.max];
    }
    let reach = round_up(match value.abs() {
        0.0 if scale.unit == "m" => LENGTH_FROM_ZERO * extent,
        0.0 => REACH_FROM_ZERO,
        // A count of 1 needs more room than a slider from 0 to 2.
        size if scale.step.is_some() => (HEADROOM * size).max(REACH_FROM_ZERO),
        size => HEADROOM * size,
    });
    let least = if value > 0.0 { 0.0 } else { -reach };
    [least.max(scale.min), reach.min(scale.max)]
}

/// The TOML of a variable that has a parameter's value. `extent` is the length of the map's longer side.
pub fn describe(sort: &Sort, value: &Expression, help: &str, extent: f64) -> Toml {
    let mut table = InlineTable::from_iter([("value", value.to_toml())]);
    match (sort, value) {
        (Sort::Number(scale), Expression::Plain(Quantity::Number(number))) => {
            let [min, max] = range(scale, *number, extent).map(real_to_toml);
            table.extend([("min", min), ("max", max)]);
            table.extend(scale.step.map(|step| ("step", real_to_toml(step))));
            // Formulas have a percentage as a fraction, and so does its knob.
            if !scale.unit.is_empty() && !scale.is_percentage {
                table.insert("unit", (&scale.unit).into());
            }
        }
        (Sort::Choice(names), _) => {
            table.insert("choices", Array::from_iter(names).into());
        }
        (Sort::Rule, Expression::Plain(Quantity::Word(rule))) => {
            let others = rules::well_known().filter(|other| other != rule);
            let mut choices = Array::from_iter([rule]);
            choices.extend(others);
            table.insert("choices", choices.into());
        }
        _ => {}
    }
    // A knob is never left out, so what the help says of that is dropped.
    let clauses = Vec::from_iter(help.split("; ").filter(|clause| !clause.contains("left out")));
    let help = if clauses.is_empty() {
        help.split([',', ':']).next().unwrap_or_default().into()
    } else {
        clauses.join("; ")
    };
    if !help.is_empty() {
        table.insert("help", help.replace('`', "").into());
    }
    table.into()
}
