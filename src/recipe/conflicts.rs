//! Refusing values that are each in range but contradict one another.

use super::{Op, Values};
use crate::Result;
use crate::error::refuse;

pub(super) fn check(op: Op, values: &Values) -> Result<()> {
    let masked = ["height", "slope"].iter().any(|kind| values.has("mask") && values.choice("mask") == *kind);
    if masked && !values.has("mask_low") && !values.has("mask_high") {
        refuse!("mask = {} needs mask_low, mask_high or both", values.choice("mask"));
    }
    if !values.has("mask")
        && let Some(name) =
            ["mask_low", "mask_high", "mask_soft", "mask_invert"].into_iter().find(|name| values.has(name))
    {
        refuse!("{name} needs a mask: height, slope or cells");
    }
    if masked {
        ordered(values, "mask_low", "mask_high")?;
    }
    match op {
        Op::Remap | Op::Clamp => ordered(values, "low", "high"),
        Op::Falloff => ordered(values, "start", "end"),
        Op::Import if !values.has("file") => refuse!("import needs a file, as in file=hills.png"),
        Op::Import => ordered(values, "low", "high").map_err(|error| error.at("give both low and high")),
        Op::Random => ordered(values, "min", "max"),
        Op::Pattern if values.has("file") == values.has("rle") => {
            refuse!("give either file or rle, and not both")
        }
        Op::Dungeon => leaves(values),
        Op::Level => level(values),
        _ => Ok(()),
    }
}

fn ordered(values: &Values, low: &str, high: &str) -> Result<()> {
    match (values.number(low), values.number(high)) {
        (Some(a), Some(b)) if a > b => {
            refuse!("{low} = {a} is above {high} = {b}: {low} must be at most {high}")
        }
        _ => Ok(()),
    }
}

fn leaves(values: &Values) -> Result<()> {
    let [min_leaf, max_leaf, min_room] = ["min_leaf", "max_leaf", "min_room"].map(|name| values.whole(name));
    let (for_room, for_split) = (min_room + 2, 2 * min_leaf - 1);
    if min_leaf < for_room {
        refuse!(
            "min_leaf = {min_leaf} cannot hold min_room = {min_room} and its walls: it must be at least {for_room}"
        );
    }
    if let Some(side) = ["width", "height"].into_iter().find(|side| values.whole(side) < min_leaf) {
        refuse!(
            "{side} = {} cannot hold a leaf: it must be at least min_leaf = {min_leaf}",
            values.whole(side)
        );
    }
    if max_leaf < for_split {
        refuse!(
            "max_leaf = {max_leaf} would split leaves below min_leaf = {min_leaf}: it must be at least {for_split}"
        );
    }
    let [width, height, hall_width, loops, locks] =
        ["width", "height", "hall_width", "loops", "locks"].map(|name| values.whole(name));
    if hall_width > min_leaf - 2 {
        refuse!(
            "hall_width = {hall_width} and its walls do not fit min_leaf = {min_leaf}: it must be at most {}",
            min_leaf - 2
        );
    }
    // Halls never cross, and no two join the same rooms.
    let (across, down) = (width / min_leaf, height / min_leaf);
    let rooms =
        if values.real("split_chance") == 0.0 && width.max(height) <= max_leaf { 1 } else { across * down };
    if across.min(down) == 1 && loops > 0 {
        refuse!("loops = {loops} needs two rows of rooms, so both sides must be at least {}", 2 * min_leaf);
    }
    let most_loops = (2 * rooms.saturating_sub(locks)).saturating_sub(5);
    if locks >= rooms || loops > most_loops {
        refuse!(
            "loops = {loops} and locks = {locks} need more rooms than the {rooms} at most of a {width}x{height} map with these leaves"
        );
    }
    Ok(())
}

fn level(values: &Values) -> Result<()> {
    let other = values
        .iter()
        .map(|(param, _)| param.name)
        .find(|name| !["file", "enabled", "variant"].contains(name));
    if let Some(other) = other.filter(|_| values.has("file")) {
        refuse!("file loads a finished level, so {other} cannot go with it");
    }
    for (list, needed) in [
        ("asteroids", "size"),
        ("asteroids", "type"),
        ("destruction", "kind"),
        ("entities", "rule"),
        ("resources", "type"),
    ] {
        if values.rows(list).is_some_and(|rows| rows.iter().any(|row| !row.has(needed))) {
            refuse!("each entry of {list} needs a {needed}");
        }
    }
    Ok(())
}
