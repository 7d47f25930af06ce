//! Random graphs of rooms, which are connected and planar by the way in which they are made.
//!
//! Each is a tree with further links, called *chords*. A *face* is a region of the plane that the links enclose, or
//! the outside, and is kept as the rooms that are met on a walk round it. A chord that is drawn within one face
//! crosses no link, and splits that face in two.

use std::collections::BTreeSet;

use super::Dice;

/// A family of hubs has one hub for this many rooms.
const ROOMS_PER_HUB: usize = 10;
/// The tries at drawing each chord. A try fails if its rooms are linked already, which few are but in a dense graph.
const TRIES_PER_CHORD: usize = 30;

/// A kind of graph.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Family {
    /// Each room leads to the next.
    Chain,
    /// Each room branches off any earlier one.
    Tree,
    /// A few rooms have most of the links.
    Hubs,
    /// A tree with a chord for every four to ten rooms.
    Loops,
    /// A square grid that keeps a tree of its links, and half of the others.
    Grid,
    /// From two links for each room up to the most that can lie flat, which is three for each, less six.
    Dense,
}

/// A tree of rooms from room 0, with chords.
pub struct Graph {
    /// The room from which each branches off, which has a lower number. Room 0 is its own parent.
    pub parents: Vec<usize>,
    /// The links that are not in the tree, each with its lower room first.
    pub chords: Vec<[usize; 2]>,
}

impl Family {
    pub const ALL: [Self; 6] = [Self::Chain, Self::Tree, Self::Hubs, Self::Loops, Self::Grid, Self::Dense];

    pub(super) fn graph(self, room_count: usize, dice: &mut Dice) -> Graph {
        let chord_count = match self {
            Self::Grid => return grid(room_count, dice),
            Self::Chain | Self::Tree | Self::Hubs => 0,
            Self::Loops => room_count.div_ceil(dice.between(4, 10)),
            Self::Dense => dice.between(room_count, (2 * room_count).saturating_sub(5).max(room_count)),
        };
        let mut parents = vec![0];
        for room in 1..room_count {
            parents.push(self.parent_of(room, dice));
        }
        let chords = chords_across(&parents, chord_count, dice);
        Graph { parents, chords }
    }

    fn parent_of(self, room: usize, dice: &mut Dice) -> usize {
        match self {
            Self::Chain => room - 1,
            Self::Hubs if dice.one_in(4) => room - 1,
            Self::Hubs => (room - 1) / ROOMS_PER_HUB * ROOMS_PER_HUB,
            _ => dice.below(room),
        }
    }
}

/// Adds to `face` the rooms that are met on a walk round the branch of the tree that starts at `room`.
fn walk_round(parents: &[usize], room: usize, face: &mut Vec<usize>) {
    face.push(room);
    for child in (room + 1..parents.len()).filter(|child| parents[*child] == room) {
        walk_round(parents, child, face);
        face.push(room);
    }
}

/// Up to `count` chords that cross neither the tree nor one another.
fn chords_across(parents: &[usize], count: usize, dice: &mut Dice) -> Vec<[usize; 2]> {
    let mut outside = Vec::new();
    walk_round(parents, 0, &mut outside);
    // The walk ends where it began.
    outside.pop();
    let mut faces = vec![outside];
    let mut chords = BTreeSet::new();
    for _ in 0..count * TRIES_PER_CHORD {
        // A triangle has no room for a chord.
        faces.retain(|face| face.len() > 3);
        if faces.is_empty() || chords.len() == count {
            break;
        }
        let chosen = dice.below(faces.len());
        let face = &mut faces[chosen];
        let first = dice.below(face.len());
        face.rotate_left(first);
        let across = dice.between(2, face.len() - 2);
        let [low, high] = [face[0].min(face[across]), face[0].max(face[across])];
        if low != high && parents[high] != low && chords.insert([low, high]) {
            let other_part = [&face[across..], &face[..1]].concat();
            face.truncate(across + 1);
            faces.push(other_part);
        }
    }
    Vec::from_iter(chords)
}

/// Rooms in rows, each of which branches off the room to its west or its north, and may have a chord to the other.
fn grid(room_count: usize, dice: &mut Dice) -> Graph {
    let width = room_count.isqrt().max(2);
    let mut graph = Graph { parents: vec![0], chords: Vec::new() };
    for room in 1..room_count {
        let west = (!room.is_multiple_of(width)).then_some(room - 1);
        let north = room.checked_sub(width);
        let mut neighbours = Vec::from_iter(west.into_iter().chain(north));
        dice.shuffle(&mut neighbours);
        graph.parents.push(neighbours[0]);
        if neighbours.len() == 2 && dice.one_in(2) {
            graph.chords.push([neighbours[1], room]);
        }
    }
    graph
}
