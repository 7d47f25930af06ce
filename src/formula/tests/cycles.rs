//! Tests of `mod`, `pick` and words in quotes.

use crate::base::Result;
use crate::formula::{Formula, PointFormula, Quantity, Scope};

fn scope() -> Scope {
    let mut scope = Scope::default();
    scope.insert("level".into(), 7.into());
    scope.insert("shape".into(), Quantity::Word("ring".into()));
    scope
}

fn value(text: &str) -> Result<Quantity> {
    text.parse::<Formula>()?.evaluate(&scope())
}

#[test]
fn a_remainder_has_the_sign_of_its_divisor() {
    for (text, expected) in [
        ("mod(level, 3)", 1.0),
        ("mod(-1, 4)", 3.0),
        ("mod(1, -4)", -3.0),
        ("mod(-8, 4)", 0.0),
        ("MOD(5.5, 2)", 1.5),
        ("mod(4294967295, 60)", 15.0),
    ] {
        assert_eq!(value(text).unwrap().to_string(), expected.to_string(), "{text}");
    }
}

#[test]
fn pick_counts_from_one_and_goes_round() {
    let picked = ["-1", "0", "1", "2.9", "3", "4", "1e15"]
        .map(|turn| value(&format!("pick({turn}, 'a', 'b', 'c')")).unwrap().to_string());
    assert_eq!(picked.concat(), "bcabcaa");
    assert_eq!(value("pick(2, 1 / 0, [0.5, level])").unwrap(), [0.5, 7.0].into());
}

#[test]
fn words_are_compared_in_any_case_and_any_quotes() {
    for text in
        ["shape == 'ring'", "shape == \"Ring\"", "‘ring’ == shape", "shape != 'belt'", "not '' == 'é'"]
    {
        assert_eq!(value(text).unwrap(), 1.into(), "{text}");
    }
    let formula: Formula = "if(shape == 'shape', 'é', shape)".parse().unwrap();
    assert_eq!(formula.renamed("shape", "form").unwrap().text(), "if(form == 'shape', 'é', form)");
}

#[test]
fn a_mistake_is_named_at_its_column() {
    for (text, expected) in [
        ("1 + mod(level, 0)", "column 5: this is a division by zero"),
        ("mod(1, 2, 3)", "column 1: mod is written mod(a, b)"),
        ("pick(1)", "column 1: pick is written pick(n, first, second)"),
        ("pick(shape, 1)", "column 1: a number is needed here, and not a word"),
        ("pick(1, 1 / 0, 2)", "column 11: this is a division by zero"),
        ("shape < 'belt'", "column 7: a number is needed here, and not a word"),
        ("shape == 'ring", "column 10: this quote is not closed"),
        ("level % 2", "column 7: a formula has no `%`: write `mod(a, b)`"),
    ] {
        let message = value(text).unwrap_err().to_string();
        assert!(message.contains(expected), "{text}: {message}");
    }
}

#[test]
fn a_formula_for_each_point_may_cycle_only_on_variables() {
    let per_point = |text: &str| PointFormula::new(&text.parse().unwrap(), &scope());
    assert!(per_point("height * pick(level, 2, 3) + (shape == 'ring')").is_ok());
    let message = per_point("mod(height, 3)").unwrap_err().to_string();
    assert!(message.contains("a - b * floor(a / b)"), "{message}");
}
