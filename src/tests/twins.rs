//! An op's shaders against its CPU twin. The `ops!` macro makes a test of this for each op.

use std::io::Write;

use super::support::{
    DEFAULT_START, EXTREME_GROUND, GENTLE_GROUND, HIGH_GROUND, Start, backends, outcome, run,
};
use super::variations::variations_of;
use crate::base::{Error, Size};
use crate::ops::Declaration;

/// The most of an op's variations that may be refused, and so not compared. A parameter at its limit often
/// contradicts another, as a `low` above its `high` does.
const MAX_REFUSED_FRACTION: f64 = 0.5;

/// Runs every variation of an op on the CPU and on a GPU, in one band and in many, and checks that all agree.
pub fn check_op(name: &str) {
    let op = Declaration::named(name).unwrap();
    let [cpu, whole, banded] = &backends();
    let variations = variations_of(op);
    let reads_heights = op.takes_mask || op.group == "Water";
    let mut grounds = vec![GENTLE_GROUND];
    if reads_heights {
        // An op that refuses cliffs, as `road` does, would have nothing compared on them.
        let takes_cliffs = run(Start { ground: EXTREME_GROUND, size: None }, op, &variations[0], cpu).is_ok();
        grounds.push(if takes_cliffs { EXTREME_GROUND } else { HIGH_GROUND });
    }
    let mut cases = Vec::new();
    for ground in grounds {
        cases.extend(variations.iter().map(|given| (Start { ground, size: None }, given)));
    }
    cases.push((Start { size: Some(Size::square(2)), ..DEFAULT_START }, &variations[0]));

    let mut refused = 0;
    let mut too_large_for_bands = 0;
    for &(start, given) in &cases {
        let expected = match run(start, op, given, cpu).and_then(outcome) {
            Err(Error::Input(_)) => {
                refused += 1;
                continue;
            }
            other => other.unwrap(),
        };
        let shown = Vec::from_iter(given.iter().map(|(param, value)| (param.name, param.display(value))));
        for (bands, backend) in [("one band", whole), ("many bands", banded)] {
            let found = run(start, op, given, backend).and_then(outcome).map_err(|error| error.to_string());
            // Tiles of cells are not cut into bands: they must fit one binding, and are otherwise refused.
            if bands == "many bands" && found.as_ref().is_err_and(|error| error.contains("tiles of")) {
                too_large_for_bands += 1;
                continue;
            }
            assert_eq!(
                found.as_ref(),
                Ok(&expected),
                "{name} {shown:?} on {start:?}: WGSL in {bands}, then twin"
            );
        }
    }

    let total = cases.len();
    let counts = format!(
        "{name}: of {total} variations, {refused} were refused and {too_large_for_bands} more ran in one band only"
    );
    // The test harness hides what `println!` prints, and these counts are wanted when the test passes too.
    std::io::stderr().write_all(format!("{counts}\n").as_bytes()).unwrap();
    assert!(f64::from(refused) <= MAX_REFUSED_FRACTION * total as f64, "{counts}");
}
