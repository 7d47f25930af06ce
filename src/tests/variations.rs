//! The values with which each op is tried, worked out from the kinds of its parameters.

use super::support::{FORMULAS, RULES, example};
use crate::formula::PointFormula;
use crate::ops::mask::Mask;
use crate::ops::{Declaration, HEIGHT, TargetField};
use crate::params::{Changes, Kind, MaskSource, Param, Params, Stated, Value, Values};
use crate::recipe::Step;

/// A whole number's upper limit is replaced by this if it is larger, since so many passes would take too long.
const LARGEST_WHOLE: i64 = 130;

/// Every set of values to try for an op. The first is its example, and each other differs from that in one
/// parameter, and perhaps in having a mask or a field to read.
pub fn variations_of(op: &Declaration) -> Vec<Changes> {
    let example = example(op);
    let mut all = variations(&example, op.params);
    // A field that it may read is tried with each other parameter.
    let default_op = (op.read)(&Values::default());
    let alternatives = default_op.capabilities().editor_hints.map_or(&[][..], |hints| hints.alternatives());
    let others = example.iter().filter(|(param, _)| !alternatives.contains(&param.name));
    let others = Changes::from_iter(others.cloned());
    for param in op.params.iter().filter(|param| matches!(param.kind, Kind::Field)) {
        all.extend(variations(
            &[others.clone(), vec![(param, Value::Text("other".into()))]].concat(),
            op.params,
        ));
    }
    if op.takes_mask {
        let mask = Mask::default().changes(|mask| {
            mask.mask = Stated::new(MaskSource::Name(HEIGHT.into()));
            mask.mask_low = Some(10.0);
            mask.mask_high = Some(30.0);
        });
        let weights =
            Mask::default().changes(|mask| mask.mask = Stated::new(MaskSource::Name("other".into())));
        let fields = if op.takes_field { TargetField::table() } else { &[] };
        all.extend(variations(&[example.clone(), weights].concat(), fields));
        all.extend(variations(&[example, mask].concat(), Mask::table()));
    }
    all
}

/// The values `base`, and then `base` with one parameter changed: to each choice, each flag and each limit.
fn variations(base: &Changes, params: &'static [Param]) -> Vec<Changes> {
    let points = |places: &[[f64; 2]]| Value::Points(places.iter().copied().map(Into::into).collect());
    let formula = |text| Value::Formula(PointFormula::built_in(text));
    let mut all = vec![base.clone()];
    for param in params {
        let values = match param.kind {
            Kind::Whole { min, max } => [min, LARGEST_WHOLE.clamp(min, max)].map(Value::Whole).into(),
            Kind::Real { min, max } => [min, max].map(Value::Real).into(),
            Kind::Choice(names) => (0..names.len()).map(Value::Choice).collect(),
            Kind::Flag => [false, true].map(Value::Flag).into(),
            Kind::Rule => RULES.map(|rule| Value::Rule(rule.parse().unwrap())).into(),
            Kind::Field => [HEIGHT, "other"].map(|name| Value::Text(name.into())).into(),
            Kind::Mask => {
                let names = ["none", "slope", "cells", "other"].map(|name| Value::Text(name.into()));
                names.into_iter().chain([formula("height * other")]).collect()
            }
            Kind::Formula => FORMULAS.map(formula).into(),
            Kind::Place => [&[[0.0, 1.0]], &[[-1.0, 2.0]], &[[0.31, 0.77]]].map(|place| points(place)).into(),
            Kind::Places { .. } => [
                &[[0.3, 0.6]][..],
                &[[0.0, 0.0], [1.0, 1.0]],
                &[[-1.0, 0.4], [2.0, 0.5], [0.4, 2.0]],
                &[[0.1, 0.1], [0.9, 0.9], [0.9, 0.1], [0.1, 0.9], [0.1, 0.9]],
            ]
            .map(points)
            .into(),
            Kind::Curve => vec![points(&[[0.1, 1.0], [0.4, 0.0], [0.41, 0.7]])],
            // A list whose entries have places is drawn by a kernel. Its entries are varied, four to a list.
            Kind::Rows(keys) if keys.iter().any(|key| matches!(key.kind, Kind::Places { .. })) => {
                let kinds = variations(&Vec::new(), &keys[..1]);
                let rows = kinds.iter().flat_map(|kind| variations(kind, &keys[1..])).map(Values);
                let is_allowed = |row: &Values| {
                    Step::new(
                        Declaration::named("brush").unwrap(),
                        vec![(param, Value::Rows(vec![row.clone()]))],
                    )
                    .is_ok()
                };
                Vec::from_iter(rows.filter(is_allowed))
                    .chunks(4)
                    .map(|rows| Value::Rows(rows.into()))
                    .collect()
            }
            Kind::Text
            | Kind::File
            | Kind::Files
            | Kind::Colour
            | Kind::Many(_)
            | Kind::Rows(_)
            | Kind::Arguments
            | Kind::Properties => Vec::new(),
        };
        all.extend(values.into_iter().map(|value| [base.clone(), vec![(param, value)]].concat()));
    }
    all
}
