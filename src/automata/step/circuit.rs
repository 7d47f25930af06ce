//! Compiling a rule into logic gates.
//!
//! A *wire* carries one bit for each cell of a row, so a gate is one bitwise operation on many cells. A
//! circuit reads the bit planes of three rows, reaches the columns to each side by shifting, and gives the
//! bit planes of the middle row's next states.
//!
//! The nine cells of a neighbourhood are numbered row by row from the north-west.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use crate::automata::rule::{CENTRE, LocalRule, Tree};
use crate::automata::tile_map::planes_for;

/// The most gates that a tree is compiled into. Past this many, looking each cell up in the tree is faster.
const MAX_GATES: usize = 400;

/// A wire, as the index of the gate that drives it.
pub type Wire = usize;
/// The wire that is 0 for every cell.
pub const ZERO: Wire = 0;
/// The wire that is 1 for every cell.
pub const ONE: Wire = 1;

/// What a gate does with its three input wires.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum GateKind {
    Constant(bool),
    /// A bit plane of the cells' states, in the row above (0), the cell's own (1) or the one below (2).
    Input {
        row: usize,
        plane: usize,
    },
    /// The first wire's value at the cell to the west.
    West,
    /// The first wire's value at the cell to the east.
    East,
    /// The low bit of the sum of the three wires.
    Parity,
    /// The high bit of the sum of the three wires.
    Majority,
    /// The second wire where the first is set, and the third elsewhere.
    Select,
}

/// A gate and its input wires. Those that it does not read are [`ZERO`].
pub type Gate = (GateKind, [Wire; 3]);

/// A rule as logic gates.
pub struct Circuit {
    /// The gates, each after those that it reads. The first two are the constants.
    pub gates: Vec<Gate>,
    /// The wire for each bit plane of the next state.
    pub outputs: Vec<Wire>,
    /// The wire of each gate that has been made, so that none is made twice.
    known: FxHashMap<Gate, Wire>,
}

impl Circuit {
    fn new() -> Self {
        let gates = [false, true].map(|value| (GateKind::Constant(value), [ZERO; 3])).into();
        Self { gates, outputs: Vec::new(), known: FxHashMap::default() }
    }

    /// The wire of a gate. The gate is added only if no wire has its value already.
    fn gate(&mut self, kind: GateKind, inputs: [Wire; 3]) -> Wire {
        match (kind, inputs) {
            (GateKind::Select, [_, set, clear]) if set == clear => set,
            (GateKind::Select, [wire, ONE, ZERO] | [ONE, wire, _] | [ZERO, _, wire]) => wire,
            _ => *self.known.entry((kind, inputs)).or_insert_with(|| {
                self.gates.push((kind, inputs));
                self.gates.len() - 1
            }),
        }
    }

    /// A wire that is `set` where `by` is 1, and `clear` elsewhere.
    fn select(&mut self, by: Wire, set: Wire, clear: Wire) -> Wire {
        self.gate(GateKind::Select, [by, set, clear])
    }

    /// Builds any function of some wires. `value` takes their bits as a number, with the first wire lowest,
    /// and gives `None` where either result will do.
    fn function(&mut self, wires: &[Wire], value: &dyn Fn(usize) -> Option<bool>) -> Wire {
        self.table(wires, &Vec::from_iter((0..1 << wires.len()).map(value)))
    }

    /// Builds a truth table, by selecting between its halves on the last wire. If the halves agree wherever
    /// both matter, that wire is not read.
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

    /// The wires for the bit planes of one of the three rows.
    fn planes(&mut self, row: usize, states: u32) -> Vec<Wire> {
        (0..planes_for(states)).map(|plane| self.gate(GateKind::Input { row, plane }, [ZERO; 3])).collect()
    }

    /// A wire's value in the column to the west (0), the cell's own (1) or the one to the east (2).
    fn beside(&mut self, column: usize, wire: Wire) -> Wire {
        match column {
            0 => self.gate(GateKind::West, [wire, ZERO, ZERO]),
            1 => wire,
            _ => self.gate(GateKind::East, [wire, ZERO, ZERO]),
        }
    }

    /// A wire that says whether one of the nine cells is in a state for which `chosen` is true.
    fn is_among(&mut self, cell: usize, states: u32, chosen: &dyn Fn(usize) -> bool) -> Wire {
        let planes = self.planes(cell / 3, states);
        let wire = self.function(&planes, &|state| (state < states as usize).then(|| chosen(state)));
        self.beside(cell % 3, wire)
    }

    /// Adds up wires with full adders, and returns the sum's bits from the lowest. Each wire in `weights[n]`
    /// counts as 2^n.
    fn sum(&mut self, mut weights: Vec<Vec<Wire>>) -> Vec<Wire> {
        let mut bits = Vec::new();
        let mut wires = Vec::new();
        while !weights.is_empty() || !wires.is_empty() {
            if !weights.is_empty() {
                wires.extend(weights.remove(0));
            }
            let mut carries = Vec::new();
            while wires.len() > 1 {
                let three = std::array::from_fn(|_| wires.pop().unwrap_or(ZERO));
                wires.push(self.gate(GateKind::Parity, three));
                carries.push(self.gate(GateKind::Majority, three));
            }
            bits.extend(std::mem::replace(&mut wires, carries));
        }
        bits
    }

    /// The circuit with these outputs. Gates that no output needs are left out, and each of the others comes
    /// just before its first reader, so that few wires are in use at once.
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

    /// A wire that says whether the rule makes a cell alive, built on the sum of the cell and its neighbours.
    /// It is `None` if the rule depends on more than their count. `alive` says which of the nine cells are in
    /// state 1.
    fn by_count(&mut self, local: &LocalRule, alive: [Wire; 9]) -> Option<Wire> {
        let counts = local.counts()?;
        let bits = if local.neighbours == LocalRule::MOORE {
            // Each column's sum serves three cells.
            let column = self.sum(vec![vec![alive[1], alive[4], alive[7]]]);
            let across =
                column.iter().map(|bit| (0..3).map(|column| self.beside(column, *bit)).collect()).collect();
            self.sum(across)
        } else {
            let counted = (0..9).filter(|cell| *cell == CENTRE || local.neighbours >> cell & 1 == 1);
            self.sum(vec![counted.map(|cell| alive[cell]).collect()])
        };
        // The index's lowest bit is the cell itself, and the rest is the sum.
        Some(self.function(&[&[alive[CENTRE]], &bits[..]].concat(), &|index| {
            let neighbours = (index >> 1)
                .checked_sub(index & 1)
                .filter(|count| *count as u32 <= local.neighbours.count_ones())?;
            Some([counts.birth, counts.survival][index & 1] >> neighbours & 1 == 1)
        }))
    }
}

/// Compiles a rule on the nearest neighbours. With more than two `states`, it is a Generations rule.
pub fn of_local(local: &LocalRule, states: u32) -> Circuit {
    // The size of a table's circuit depends on the order in which it asks about the cells, so several are
    // tried.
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
        // The next state depends on that wire, in the index's lowest bit, and on the cell's own state.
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

/// Compiles a decision tree, or returns `None` if it would need more than [`MAX_GATES`].
pub fn of_tree(tree: &Tree) -> Option<Circuit> {
    /// The wire for one bit plane of the result, from a node on. `done` has the nodes that are built already.
    fn decide(
        tree: &Tree,
        level: usize,
        node: usize,
        plane: usize,
        circuit: &mut Circuit,
        done: &mut FxHashMap<usize, Wire>,
    ) -> Option<Wire> {
        // Past the last level, the node is the next state itself.
        let Some(cell) = tree.cells.get(level) else { return Some(node >> plane & 1) };
        if let Some(wire) = done.get(&node) {
            return Some(*wire);
        }
        // The states of this level's cell, grouped by the wire that they lead to.
        let mut branches = BTreeMap::<Wire, Vec<usize>>::new();
        for (state, child) in tree.nodes[node..][..tree.states as usize].iter().enumerate() {
            let wire = decide(tree, level + 1, *child as usize, plane, circuit, done)?;
            branches.entry(wire).or_default().push(state);
        }
        // The largest group needs no test.
        let usual = *branches.iter().max_by_key(|(_, states)| states.len())?.0;
        branches.remove(&usual);
        let wire = branches.into_iter().fold(usual, |otherwise, (wire, states)| {
            let is_taken = circuit.is_among(*cell, tree.states, &|state| states.contains(&state));
            circuit.select(is_taken, wire, otherwise)
        });
        done.insert(node, wire);
        (circuit.gates.len() <= MAX_GATES).then_some(wire)
    }
    let mut circuit = Circuit::new();
    let plane = |plane| decide(tree, 0, tree.root as usize, plane, &mut circuit, &mut FxHashMap::default());
    let outputs = (0..planes_for(tree.states)).map(plane).collect::<Option<Vec<_>>>()?;
    Some(circuit.finish(&outputs))
}
