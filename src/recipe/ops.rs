//! Every op and its parameters, declared once.

use super::param::{Kind, Param, Value};
use super::{Edges, Rule, Step};
use crate::Result;
use crate::error::refuse;

/// One of the things that a world holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Layer {
    /// A height at each grid point.
    Height,
    /// A live or dead cell at each grid point.
    Cells,
    /// Rooms and halls, on a map of their own.
    Dungeon,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Op {
    Reset,
    Random,
    Fault,
    Smooth,
    Cells,
    Islands,
    Life,
    Dungeon,
}

#[derive(Debug)]
pub(crate) struct Declaration {
    pub op: Op,
    pub name: &'static str,
    pub help: &'static str,
    /// What it changes, the chief one last.
    pub layers: &'static [Layer],
    pub params: &'static [Param],
}

/// Parameters that every step takes.
pub(crate) const COMMON: [Param; 2] = [
    Param { name: "enabled", kind: Kind::Flag, default: Value::Flag(true), help: "false skips the step" },
    Param::whole(
        "variant",
        0,
        [0, u32::MAX],
        "re-rolls this step alone; defaults to the number of earlier steps with its op",
    ),
];

const GENERATIONS: Param = Param::whole("steps", 1, [0, 1_000_000_000], "generations to run");
const HEIGHTS: Param = Param::choice(
    "heights",
    0,
    &["mirror", "keep"],
    "mirror sets heights to 1 on live cells and 0 elsewhere",
);

const fn edges(default: Edges) -> Param {
    Param::choice("edges", default as usize, Edges::NAMES, "what lies beyond the grid")
}

const MAX_DUNGEON_SIDE: u32 = 4096;

pub(crate) const OPS: &[Declaration] = &[
    Declaration {
        op: Op::Reset,
        name: "reset",
        help: "Levels the heights to 0 and kills every cell. A dungeon stays.",
        layers: &[Layer::Cells, Layer::Height],
        params: &[],
    },
    Declaration {
        op: Op::Random,
        name: "random",
        help: "Gives each point a random height, uniform in a range.",
        layers: &[Layer::Height],
        params: &[Param::height("min", 0.0, "lowest height"), Param::height("max", 9.0, "highest height")],
    },
    Declaration {
        op: Op::Fault,
        name: "fault",
        help: "Draws random lines, raising the ground on one side of each and lowering it on the other.",
        layers: &[Layer::Height],
        params: &[
            Param::whole("count", 10, [0, 1_000_000], "number of lines"),
            Param::height("initial", 1.0, "how far the first line moves the ground"),
            Param::height("final", 0.5, "the distance that later lines tend to, linearly"),
        ],
    },
    Declaration {
        op: Op::Smooth,
        name: "smooth",
        help: "Replaces each height by the mean of itself and its side neighbours.",
        layers: &[Layer::Height],
        params: &[Param::whole("passes", 1, [0, 1_000_000], "times to do it")],
    },
    Declaration {
        op: Op::Cells,
        name: "cells",
        help: "Fills the grid with random cells, at generation 0.",
        layers: &[Layer::Cells],
        params: &[Param::real("density", 0.45, [0.0, 1.0], "chance that a cell is alive"), HEIGHTS],
    },
    Declaration {
        op: Op::Islands,
        name: "islands",
        help: "Clumps the cells into islands, by each one's count of eight neighbours.",
        layers: &[Layer::Cells],
        params: &[
            GENERATIONS,
            Param::whole("death_limit", 4, [0, 9], "a live cell with fewer neighbours dies"),
            Param::whole("birth_limit", 4, [0, 8], "a dead cell with more neighbours is born"),
            edges(Edges::Dead),
            HEIGHTS,
        ],
    },
    Declaration {
        op: Op::Life,
        name: "life",
        help: "Runs Conway's Life, or any other birth and survival rule.",
        layers: &[Layer::Cells],
        params: &[
            GENERATIONS,
            Param {
                name: "rule",
                kind: Kind::Rule,
                default: Value::Rule(Rule::LIFE),
                help: "as B36/S23 or 23/36, or Life, HighLife, Seeds, Day & Night or Maze",
            },
            edges(Edges::Wrap),
            HEIGHTS,
        ],
    },
    Declaration {
        op: Op::Dungeon,
        name: "dungeon",
        help: "Splits a map into leaves, puts a room in each and joins them with halls.",
        layers: &[Layer::Dungeon],
        params: &[
            Param::whole("width", 80, [3, MAX_DUNGEON_SIDE], "tiles from west to east"),
            Param::whole("height", 50, [3, MAX_DUNGEON_SIDE], "tiles from north to south"),
            Param::whole("min_leaf", 6, [3, MAX_DUNGEON_SIDE], "no leaf has a shorter side"),
            Param::whole(
                "max_leaf",
                20,
                [5, 2 * MAX_DUNGEON_SIDE],
                "a leaf with a longer side always splits",
            ),
            Param::whole("min_room", 3, [1, MAX_DUNGEON_SIDE - 2], "no room has a shorter side"),
            Param::real("split_chance", 0.75, [0.0, 1.0], "chance that a leaf within max_leaf splits"),
        ],
    },
];

/// Refuses values that are each in range but contradict one another.
pub(super) fn check_together(step: &Step) -> Result<()> {
    match step.declaration.op {
        Op::Random if step.real("min") > step.real("max") => {
            refuse!("min = {} is above max = {}: min must be at most max", step.real("min"), step.real("max"))
        }
        Op::Dungeon => check_leaves(step),
        _ => Ok(()),
    }
}

fn check_leaves(step: &Step) -> Result<()> {
    let [min_leaf, max_leaf, min_room] = ["min_leaf", "max_leaf", "min_room"].map(|name| step.whole(name));
    if min_leaf < min_room + 2 {
        refuse!(
            "min_leaf = {min_leaf} cannot hold min_room = {min_room} and its walls: it must be at least {}",
            min_room + 2
        );
    }
    for side in ["width", "height"] {
        if step.whole(side) < min_leaf {
            refuse!(
                "{side} = {} cannot hold a leaf: it must be at least min_leaf = {min_leaf}",
                step.whole(side)
            );
        }
    }
    if max_leaf < 2 * min_leaf - 1 {
        refuse!(
            "max_leaf = {max_leaf} would split leaves below min_leaf = {min_leaf}: it must be at least {}",
            2 * min_leaf - 1
        );
    }
    Ok(())
}
