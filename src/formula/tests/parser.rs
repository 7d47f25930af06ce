//! Fuzzing the parser, and all that is worked out from what it accepts.

use super::seeded;
use super::trees::Tree;
use crate::base::{Cause, Error, Rng};
use crate::formula::parse::{MAX_DEPTH, MAX_LENGTH};
use crate::formula::per_point::MAX_COST;
use crate::formula::{Formula, KEYWORDS, Operation, PointFormula, Quantity, Scope, functions};

/// The variables that are numbers.
const VARIABLES: [(&str, f64); 3] = [("peak", 1500.0), ("dip", -2.5), ("none", 0.0)];
/// The pieces that a soup of tokens has besides the keywords and the functions, with spaces between them.
const PIECES: &str = "( ) ( ) [ ] , , . .x .y + - * / < <= > >= == != = ! ** ^ & % ? ≤ − × é 山 \u{200b} \0 \" \
                      ' 'ring' 0 1 2.5 .5 1. 1e9 1e308 1e999 1e- 1_000 0x10 peak dip none town ridge tint height slope u extent";

fn scope() -> Scope {
    let mut scope = Scope::new(1000.0, 0.0);
    for (name, value) in VARIABLES {
        scope.insert(name.into(), value.into());
    }
    scope.insert("town".into(), [0.3, 0.65].into());
    scope.insert("tint".into(), Quantity::Word("green".into()));
    let ridge = "[town, [0, 1]]".parse::<Formula>().unwrap().evaluate(&scope).unwrap();
    scope.insert("ridge".into(), ridge);
    scope
}

/// Parses any text, and works it out in both ways. Every error must have a column in the text, or just after its end.
/// Returns whether the text is well formed.
fn check(text: &str, scope: &Scope) -> bool {
    let check_error = |error: Error| {
        let column = error.problem().and_then(|problem| problem.column());
        assert!(column.is_some_and(|at| (1..=text.chars().count() + 1).contains(&at)), "{text:?}: {error}");
    };
    let Ok(formula) = text.parse::<Formula>().map_err(check_error) else { return false };
    _ = formula.evaluate(scope).map_err(check_error);
    _ = PointFormula::new(&formula, scope).map(|formula| formula.scratch_words()).map_err(check_error);
    for (name, column) in formula.names() {
        assert!(String::from_iter(text.chars().skip(column - 1)).starts_with(name), "{text:?}");
    }
    true
}

fn piece(rng: &mut Rng) -> &'static str {
    let pieces = PIECES.split(' ').chain(KEYWORDS).chain(functions().map(|(name, _)| name));
    rng.pick(&Vec::from_iter(pieces)).unwrap()
}

#[test]
fn random_bytes_and_soups_of_tokens_are_parsed_or_refused_at_a_column() {
    let scope = scope();
    let mut accepted = 0;
    for mut rng in seeded("soups", 20) {
        for _ in 0..200 {
            let highest = *rng.pick(&[127, 255]).unwrap();
            let bytes = Vec::from_iter((0..rng.below(12)).map(|_| rng.between(0, highest) as u8));
            check(&String::from_utf8_lossy(&bytes), &scope);
            let gap = *rng.pick(&["", " ", "\n"]).unwrap();
            let soup = Vec::from_iter((0..rng.below(8)).map(|_| piece(&mut rng))).join(gap);
            accepted += u32::from(check(&soup, &scope));
        }
    }
    assert!(accepted > 0);
}

#[test]
fn a_damaged_formula_is_parsed_or_refused_at_a_column() {
    let scope = scope();
    let names =
        ["peak", "none", "town", "town.x", "[dip, 1]", "ridge", "tint", "height", "a", "b", "c", "d", "u"];
    let mut counts = [0; 2];
    for mut rng in seeded("damage", 20) {
        for _ in 0..100 {
            let mut text = Vec::from_iter(Tree::random(&names, 4, &mut rng).to_string().chars());
            for _ in 0..rng.below(3) {
                let start = rng.between(0, text.len() as u32) as usize;
                let end = text.len().min(start + rng.below(4) as usize);
                let inserted = if rng.chance(0.5) { piece(&mut rng) } else { "" };
                text.splice(start..end, inserted.chars());
            }
            counts[usize::from(check(&String::from_iter(text), &scope))] += 1;
        }
    }
    assert!(counts[0] > 0 && counts[1] > 0, "{counts:?} were refused and accepted");
}

/// A tree's value, or `None` if it has none. A branch that is not taken need have none.
fn value_of(tree: &Tree) -> Option<f64> {
    match tree {
        Tree::Number(number) => Some(*number),
        Tree::Name(name) => VARIABLES.iter().find(|variable| variable.0 == name).map(|variable| variable.1),
        Tree::Apply(operation, arguments) => match (operation, value_of(&arguments[0])? != 0.0) {
            (Operation::If, holds) => value_of(&arguments[if holds { 1 } else { 2 }]),
            (Operation::And, false) => Some(0.0),
            (Operation::Or, true) => Some(1.0),
            _ => {
                let mut values = [0.0; 3];
                for (value, argument) in values.iter_mut().zip(arguments) {
                    *value = value_of(argument)?;
                }
                operation.apply(values).ok()
            }
        },
    }
}

#[test]
fn a_tree_that_is_printed_and_parsed_has_its_own_value() {
    let scope = scope();
    for mut rng in seeded("trees", 20) {
        for _ in 0..100 {
            let tree = Tree::random(&VARIABLES.map(|(name, _)| name), 4, &mut rng);
            let formula: Formula = tree.to_string().parse().unwrap();
            assert_eq!(formula.evaluate(&scope).ok(), value_of(&tree).map(Quantity::Number), "{tree}");
        }
    }
}

/// The column of an error, which must be for going over a limit.
fn column_over_limit(error: Error) -> usize {
    let problem = error.problem().unwrap();
    assert_eq!(problem.cause(), Cause::OverLimit, "{error}");
    problem.column().unwrap()
}

#[test]
fn the_limit_on_length_counts_characters_exactly() {
    let longest = "1×".repeat(MAX_LENGTH / 2 - 1) + "77";
    assert_eq!(longest.parse::<Formula>().unwrap().evaluate(&scope()).unwrap(), 77.into());
    for longer in [longest + " ", "(".repeat(1 << 20)] {
        assert_eq!(column_over_limit(longer.parse::<Formula>().unwrap_err()), MAX_LENGTH + 1);
    }
}

#[test]
fn the_limit_on_depth_is_exact_for_each_way_to_nest() {
    for (opening, closing) in [("(", ")"), ("[", "]"), ("abs(", ")"), ("-", ""), ("+", ""), ("not ", "")] {
        let nested = |depth| format!("{}1{}", opening.repeat(depth), closing.repeat(depth));
        assert!(check(&nested(MAX_DEPTH), &scope()), "{opening}");
        let error = nested(MAX_DEPTH + 1).parse::<Formula>().unwrap_err();
        assert_eq!(column_over_limit(error), opening.len() * (MAX_DEPTH + 1) + 1, "{opening}");
    }
}

#[test]
fn the_limit_on_a_formula_for_each_point_is_exact_and_leaves_out_what_is_worked_out_once() {
    let per_point = |text: String| PointFormula::new(&text.parse().unwrap(), &scope());
    let costliest = "u".to_owned() + &"/v".repeat(MAX_COST as usize / 4);
    assert!(per_point(costliest.clone()).is_ok());
    assert!(per_point(costliest.replacen('u', "pow(peak, 2)", 1)).is_ok());
    assert_eq!(column_over_limit(per_point(costliest.clone() + "+1").unwrap_err()), costliest.len() + 1);
}
