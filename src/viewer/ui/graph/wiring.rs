//! Which step feeds which, worked out from the steps' effects and formulas. Nothing here draws.
//!
//! A *wire* runs from the step that last wrote a field to each step that depends on that field's values. The materials and
//! objects count as one more field, [`COVER`]. Steps that are switched off feed nothing, and are left out.

use std::collections::{BTreeSet, HashMap};

use crate::ops::{CELLS, Change, Component, Effects, HEIGHT};
use crate::recipe::{Recipe, Step};
use crate::viewer::state::variables::with_followers;

/// What a step that paints materials or scatters objects writes. With its capital, it can be no field's name.
pub const COVER: &str = "Cover";
/// What a step that makes a dungeon, a cave or an asteroid level writes. No step reads it.
pub const MAP: &str = "Map";

/// A step that is switched on.
pub struct Node {
    /// The step's index in its recipe.
    pub index: usize,
    /// The names of all that the step writes, with the one that it is for first. There is at least one.
    pub outputs: Vec<String>,
    /// The variables and sites that the step's own formulas read.
    pub variables: Vec<String>,
}

/// A field that passes between two steps, which are given by their places among the nodes.
pub struct Wire {
    pub from: usize,
    pub to: usize,
    pub field: String,
}

/// One of the recipe's variables.
pub struct Input {
    pub name: String,
    pub is_site: bool,
    /// The places among the nodes of the steps that read it, directly or through other variables.
    pub readers: Vec<usize>,
}

/// The steps of a recipe, and what passes into and between them.
pub struct Wiring {
    /// The steps, in the recipe's order.
    pub nodes: Vec<Node>,
    /// The wires, in the order of the steps that they lead to.
    pub wires: Vec<Wire>,
    pub inputs: Vec<Input>,
}

fn changes_cover(effects: &Effects) -> bool {
    effects.components.iter().any(|component| matches!(component, Component::Paint | Component::Objects))
}

/// The names of all that a step writes, with the one that it is for first.
fn outputs_of<'a>(step: &Step, effects: &Effects<'a>) -> Vec<&'a str> {
    let mut outputs = Vec::from_iter(effects.writes.iter().map(|(name, _)| *name));
    outputs.extend(changes_cover(effects).then_some(COVER));
    if effects.makes_map() || outputs.is_empty() {
        outputs.push(MAP);
    }
    let makes_cells = !effects.writes.contains(&(CELLS, Change::Clear));
    // The step's field is `height` unless it names another.
    let preferred = makes_cells.then_some(CELLS).into_iter().chain([&*step.field, COVER]);
    let main = preferred.filter_map(|name| outputs.iter().position(|output| *output == name)).next();
    let last = outputs.len() - 1;
    outputs.swap(0, main.unwrap_or(last));
    outputs
}

impl Wiring {
    /// The wiring of a recipe that has been bound.
    pub fn of(recipe: &Recipe) -> Self {
        let (mut nodes, mut wires) = (Vec::new(), Vec::new());
        let mut last_writers = HashMap::<&str, usize>::new();
        for (index, step) in recipe.steps().iter().enumerate().filter(|(_, step)| step.enabled()) {
            let effects = step.effects();
            let to = nodes.len();
            let mut read = BTreeSet::from_iter(effects.depends_on());
            // `reset` takes no mask, and clears the cover where the others add to it.
            if changes_cover(&effects) && effects.takes_mask {
                read.insert(COVER);
                // Cover lies on the ground, so the first step to paint some ground is fed by it.
                if last_writers.get(HEIGHT) > last_writers.get(COVER) {
                    read.insert(HEIGHT);
                }
            }
            for field in read {
                wires.extend(last_writers.get(field).map(|&from| Wire { from, to, field: field.into() }));
            }
            let outputs = outputs_of(step, &effects);
            last_writers.extend(outputs.iter().map(|name| (*name, to)));
            let variables = recipe.variables().iter().filter(|variable| step.reads_name(&variable.name));
            nodes.push(Node {
                index,
                outputs: outputs.into_iter().map(String::from).collect(),
                variables: variables.map(|variable| variable.name.clone()).collect(),
            });
        }

        let mut inputs = Vec::new();
        for name in recipe.variables().iter().map(|variable| &variable.name) {
            let followers = with_followers(recipe, name);
            let reads = |node: &Node| node.variables.iter().any(|read| followers.contains(&&**read));
            inputs.push(Input {
                name: name.clone(),
                is_site: recipe.sites().any(|(site, _)| site == name),
                readers: (0..nodes.len()).filter(|node| reads(&nodes[*node])).collect(),
            });
        }
        Self { nodes, wires, inputs }
    }
}
