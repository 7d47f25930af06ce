//! A rule as logic gates, which take a row of cells a bit at a time.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use crate::automata::rule::{CENTRE, Local, Tree};
use crate::automata::tile_map::planes_for;

/// Past this many, looking each cell up in the tree is faster.
const MOST_GATES: usize = 400;

/// The index of the gate that drives it.
pub type Wire = usize;
pub const ZERO: Wire = 0;
pub const ONE: Wire = 1;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Kind {
    Constant(bool),
    /// A plane of the row above, of the cell's own or of the one below.
    Input {
        row: usize,
        plane: usize,
    },
    /// What the cell to that side has on the first wire.
    West,
    East,
    Parity,
    Majority,
    /// The second wire where the first is set, and the third elsewhere.
    Select,
}

/// Wires that it does not read are [`ZERO`].
pub type Gate = (Kind, [Wire; 3]);

/// Each gate follows those that it reads.
pub struct Circuit {
    pub gates: Vec<Gate>,
    /// The next state's planes.
    pub outputs: Vec<Wire>,
    known: FxHashMap<Gate, Wire>,
}

impl Circuit {
    fn new() -> Self {
        let gates = [false, true].map(|value| (Kind::Constant(value), [ZERO; 3])).into();
        Self { gates, outputs: Vec::new(), known: FxHashMap::default() }
    }

    fn gate(&mut self, kind: Kind, inputs: [Wire; 3]) -> Wire {
        match (kind, inputs) {
            (Kind::Select, [_, set, clear]) if set == clear => set,
            (Kind::Select, [wire, ONE, ZERO] | [ONE, wire, _] | [ZERO, _, wire]) => wire,
            _ => *self.known.entry((kind, inputs)).or_insert_with(|| {
                self.gates.push((kind, inputs));
                self.gates.len() - 1
            }),
        }
    }

    fn select(&mut self, by: Wire, set: Wire, clear: Wire) -> Wire {
        self.gate(Kind::Select, [by, set, clear])
    }

    /// Any function of some wires, whose first is its argument's lowest bit. It gives `None` where either will do.
    fn function(&mut self, wires: &[Wire], value: &dyn Fn(usize) -> Option<bool>) -> Wire {
        self.table(wires, &Vec::from_iter((0..1 << wires.len()).map(value)))
    }

    fn table(&mut self, wires: &[Wire], values: &[Option<bool>]) -> Wire {
        let Some((last, rest)) = wires.split_last() else { return Wire::from(values[0] == Some(true)) };
        let (clear, set) = values.split_at(values.len() / 2);
        let agreed =
            |(a, b): (&Option<bool>, &Option<bool>)| a.zip(*b).is_none_or(|(a, b)| a == b).then(|| a.or(*b));
        match clear.iter().zip(set).map(agreed).collect::<Option<Vec<_>>>() {
            Some(both) => self.table(rest, &both),
            None => {
                let [set, clear] = [set, clear].map(|half| self.table(rest, half));
                self.select(*last, set, clear)
            }
        }
    }

    fn planes(&mut self, row: usize, states: u32) -> Vec<Wire> {
        (0..planes_for(states)).map(|plane| self.gate(Kind::Input { row, plane }, [ZERO; 3])).collect()
    }

    /// What a wire is in one of three columns, of which the cell's own is 1.
    fn beside(&mut self, column: usize, wire: Wire) -> Wire {
        if column == 1 {
            wire
        } else {
            self.gate(if column == 0 { Kind::West } else { Kind::East }, [wire, ZERO, ZERO])
        }
    }

    /// Whether one of the nine cells is in one of some states.
    fn is_among(&mut self, cell: usize, states: u32, chosen: &dyn Fn(usize) -> bool) -> Wire {
        let planes = self.planes(cell / 3, states);
        let wire = self.function(&planes, &|state| (state < states as usize).then(|| chosen(state)));
        self.beside(cell % 3, wire)
    }

    /// The bits of a sum, from the wires that each have that bit's weight.
    fn sum(&mut self, mut weights: Vec<Vec<Wire>>) -> Vec<Wire> {
        let mut bits = Vec::new();
        let mut wires = Vec::new();
        while !weights.is_empty() || !wires.is_empty() {
            wires.extend(weights.drain(..weights.len().min(1)).flatten());
            let mut carries = Vec::new();
            while wires.len() > 1 {
                let three = [(); 3].map(|()| wires.pop().unwrap_or(ZERO));
                wires.push(self.gate(Kind::Parity, three));
                carries.push(self.gate(Kind::Majority, three));
            }
            bits.extend(std::mem::replace(&mut wires, carries));
        }
        bits
    }

    /// Leaves out the gates that no output needs, and puts each just before its first reader.
    fn finish(self, outputs: &[Wire]) -> Self {
        fn copy(from: &[Gate], wire: Wire, to: &mut Circuit, copies: &mut [Option<Wire>]) -> Wire {
            if copies[wire].is_none() {
                let (kind, inputs) = from[wire];
                let inputs = inputs.map(|input| copy(from, input, to, copies));
                copies[wire] = Some(to.gate(kind, inputs));
            }
            copies[wire].expect("just made")
        }
        let mut kept = Self::new();
        let mut copies = Vec::from_iter((0..self.gates.len()).map(|wire| (wire <= ONE).then_some(wire)));
        kept.outputs = outputs.iter().map(|wire| copy(&self.gates, *wire, &mut kept, &mut copies)).collect();
        kept
    }

    /// Whether a rule on counts gives life, from the sum that includes the cell itself.
    fn by_count(&mut self, local: &Local, alive: [Wire; 9]) -> Option<Wire> {
        let counts = local.counts()?;
        let bits = if local.neighbours == Local::MOORE {
            // Each column's sum serves three cells.
            let column = self.sum(vec![vec![alive[1], alive[4], alive[7]]]);
            let across =
                column.iter().map(|bit| (0..3).map(|column| self.beside(column, *bit)).collect()).collect();
            self.sum(across)
        } else {
            let counted = (0..9).filter(|cell| *cell == CENTRE || local.neighbours >> cell & 1 == 1);
            self.sum(vec![counted.map(|cell| alive[cell]).collect()])
        };
        Some(self.function(&[&[alive[CENTRE]], &bits[..]].concat(), &|index| {
            let neighbours = (index >> 1)
                .checked_sub(index & 1)
                .filter(|count| *count as u32 <= local.neighbours.count_ones())?;
            Some([counts.birth, counts.survival][index & 1] >> neighbours & 1 == 1)
        }))
    }
}

pub fn of_local(local: &Local, states: u32) -> Circuit {
    // The size of a table's circuit depends on the order in which it asks about the cells.
    const ORDERS: [[usize; 9]; 4] = [
        [0, 1, 2, 5, 8, 7, 6, 3, 4],
        [4, 0, 1, 2, 5, 8, 7, 6, 3],
        [0, 2, 8, 6, 1, 5, 7, 3, 4],
        [1, 5, 7, 3, 0, 2, 8, 6, 4],
    ];
    let build = |order: [usize; 9]| {
        let mut circuit = Circuit::new();
        let alive = std::array::from_fn(|cell| circuit.is_among(cell, states, &|state| state == 1));
        let arrangement = |index: usize| (0..9).map(|bit| (index >> bit & 1) << order[bit]).sum();
        let lives = circuit.by_count(local, alive).unwrap_or_else(|| {
            circuit.function(&order.map(|cell| alive[cell]), &|index| Some(local.next(arrangement(index))))
        });
        let own = [vec![lives], circuit.planes(1, states)].concat();
        let next = |index: usize| match (index as u32 >> 1, index & 1 == 1) {
            (0 | 1, true) => Some(1),
            (0, false) => Some(0),
            (state, _) => (state < states).then_some((state + 1) % states),
        };
        let plane = |plane| circuit.function(&own, &|index| next(index).map(|state| state >> plane & 1 == 1));
        let outputs = Vec::from_iter((0..planes_for(states)).map(plane));
        circuit.finish(&outputs)
    };
    let orders = &ORDERS[..if local.counts().is_some() { 1 } else { ORDERS.len() }];
    orders.iter().copied().map(build).min_by_key(|circuit| circuit.gates.len()).expect("there are orders")
}

/// `None` if it would be too large.
pub fn of_tree(tree: &Tree) -> Option<Circuit> {
    fn decide(
        tree: &Tree,
        [level, node, plane]: [usize; 3],
        circuit: &mut Circuit,
        done: &mut FxHashMap<usize, Wire>,
    ) -> Option<Wire> {
        let Some(cell) = tree.cells.get(level) else { return Some(node >> plane & 1) };
        if let Some(wire) = done.get(&node) {
            return Some(*wire);
        }
        let mut branches = BTreeMap::<Wire, Vec<usize>>::new();
        for (state, child) in tree.nodes[node..][..tree.states as usize].iter().enumerate() {
            branches
                .entry(decide(tree, [level + 1, *child as usize, plane], circuit, done)?)
                .or_default()
                .push(state);
        }
        let usual = *branches.iter().max_by_key(|(_, states)| states.len())?.0;
        branches.remove(&usual);
        let wire = branches.into_iter().fold(usual, |otherwise, (wire, states)| {
            let is_taken = circuit.is_among(*cell, tree.states, &|state| states.contains(&state));
            circuit.select(is_taken, wire, otherwise)
        });
        done.insert(node, wire);
        (circuit.gates.len() <= MOST_GATES).then_some(wire)
    }
    let mut circuit = Circuit::new();
    let plane = |plane| decide(tree, [0, tree.root as usize, plane], &mut circuit, &mut FxHashMap::default());
    let outputs = (0..planes_for(tree.states)).map(plane).collect::<Option<Vec<_>>>()?;
    Some(circuit.finish(&outputs))
}
