//! The `dungeon` step: rooms and halls from the leaves up, then the prefabs' halls, and then loops and locks.

mod locks;
mod prefabs;

use super::floors::{Attempt, Misfit};
use super::halls::{Clearance, Path};
use super::partition::{Node, Parent, Tree};
use super::placement::{Kept, Placement};
use super::{Dungeon, Keys, Rect, Shape, Tile};
use crate::base::Rng;

/// Halls tried for each kind of clearance.
const PROPOSALS: usize = 24;
/// Times that a parent lays its children out again to find a way between them.
const REDRAWS: u32 = 40;
/// A parent with so few leaves is cheap to lay out again, and does that before it settles for a cramped hall.
const FEW_LEAVES: usize = 6;

#[derive(Clone)]
pub struct Settings {
    pub width: u32,
    pub height: u32,
    pub min_leaf: u32,
    pub max_leaf: u32,
    pub min_room: u32,
    pub split_chance: f64,
    pub hall_width: u32,
    pub loops: u32,
    pub locks: u32,
    pub keys: Keys,
    pub shapes: Vec<Shape>,
}

struct Draft<'a> {
    settings: &'a Settings,
    attempt: &'a Attempt<'a>,
    map: Dungeon,
    nodes: Vec<Node>,
    halls: Vec<Path>,
    /// They have the first leaves and rooms.
    placed: Vec<Placement<'a>>,
    kept: Kept,
    rng: Rng,
    shape_rng: Rng,
}

impl Settings {
    pub fn build(&self, attempt: &Attempt) -> Result<Dungeon, Misfit> {
        let mut map = Dungeon::solid(self.width, self.height);
        let mut tree = Tree::new(map.area());
        let placed = attempt.place_prefabs(&mut tree, self.min_leaf)?;
        let mut rng = attempt.key().rng();
        let (nodes, leaves) = tree.split(self, attempt.start, &mut rng);
        map.cuts = nodes.iter().filter_map(Node::cut).collect();
        map.rooms = leaves.clone();
        map.leaves = leaves;
        (0..).zip(&placed).for_each(|(room, prefab)| prefab.stamp(&mut map, Some(room)));
        let kept = Kept::of(&map, &placed);
        let shape_rng = attempt.key().named("shapes").rng();
        let mut draft =
            Draft { settings: self, attempt, map, nodes, halls: Vec::new(), placed, kept, rng, shape_rng };
        draft.lay_out(0).ok_or_else(|| draft.too_few_rooms())?;
        draft.join_prefabs()?;
        draft.finish()
    }
}

impl Draft<'_> {
    /// Puts a room in a leaf, or lays out a parent's children and joins them.
    fn lay_out(&mut self, node: usize) -> Option<()> {
        let parent = match self.nodes[node] {
            Node::Leaf(leaf) => {
                self.put_room(leaf as usize);
                return Some(());
            }
            Node::Parent(parent) => parent,
        };
        let before = self.halls.len();
        for redraw in 0..REDRAWS {
            self.lay_out(parent.children).and_then(|()| self.lay_out(parent.children + 1))?;
            let strict = redraw < 3 && self.halls.len() - before < FEW_LEAVES;
            if parent.holds_prefab
                || self.join(strict, |draft| parent.facing_leaves(&draft.nodes, &mut draft.rng))
            {
                return Some(());
            }
            self.map.fill(parent.area, Tile::Solid);
            self.halls.truncate(before);
            self.map.links.truncate(before);
        }
        None
    }

    fn put_room(&mut self, index: usize) {
        if index < self.placed.len() {
            return;
        }
        let leaf = self.map.leaves[index];
        let start = self.attempt.start.filter(|at| leaf.holds(*at));
        let sides = leaf.sides().map(|side| self.rng.between(self.settings.min_room, side - 2));
        let low = [0, 1].map(|axis| {
            let [first, last] = [leaf.low()[axis] + 1, leaf.end()[axis] - sides[axis] - 1];
            let drawn = self.rng.between(first, last);
            start.map_or(drawn, |at| at[axis].saturating_sub(sides[axis] / 2).clamp(first, last))
        });
        let room = Rect::new(low, sides);
        self.map.rooms[index] = room;
        self.map.fill(room, Tile::Room);
        let shape = *self.shape_rng.pick(&self.settings.shapes).expect("there is one");
        let rock = shape.rock_in(room, &mut self.shape_rng);
        if !start.is_some_and(|at| rock.contains(&at)) {
            rock.into_iter().for_each(|at| self.map.set(at, Tile::Solid));
        }
    }

    /// Digs a hall between two rooms that `pair` draws, with as much rock around it as can be had.
    fn join(&mut self, strict: bool, pair: impl Fn(&mut Self) -> [u32; 2]) -> bool {
        let hall_width = self.settings.hall_width;
        let clearances = [
            (hall_width > 1).then_some(Clearance::Apart(hall_width)),
            Some(Clearance::Apart(1)),
            (!strict).then_some(Clearance::Sealed),
        ];
        for clearance in clearances.into_iter().flatten().flat_map(|each| [each; PROPOSALS]) {
            let link = pair(self);
            if let Some(path) = self.map.propose(link, clearance, &self.kept, &mut self.rng) {
                self.add_hall(link, path);
                return true;
            }
        }
        false
    }

    fn add_hall(&mut self, link: [u32; 2], path: Path) {
        self.map.dig(&path);
        self.map.links.push(link);
        self.halls.push(path);
    }

    /// Every two leaves that meet on the cut of one of these parents.
    fn facing_leaves(&self, of: impl Fn(&Parent) -> bool) -> Vec<[u32; 2]> {
        let pairs = self.nodes.iter().flat_map(|node| match node {
            Node::Parent(parent) if of(parent) => parent.all_facing_leaves(&self.nodes, &self.map.leaves),
            _ => Vec::new(),
        });
        pairs.collect()
    }

    fn too_few_rooms(&self) -> Misfit {
        let Settings { width, height, loops, locks, .. } = self.settings;
        let rooms = self.map.rooms.len();
        let remedy = "ask for fewer, or make more rooms with a larger map or smaller leaves";
        let place = format!("the {rooms} rooms or fewer of a {width}x{height} map");
        Misfit::rooms(rooms, format!("loops = {loops} and locks = {locks} do not fit in {place}: {remedy}"))
    }

    fn finish(mut self) -> Result<Dungeon, Misfit> {
        let Settings { hall_width, loops, locks, keys, ref shapes, .. } = *self.settings;
        // Early attempts hold out for a map on which every key is far. Later ones take the furthest place that there is.
        let keys = if keys == Keys::Auto && self.attempt.is_choosy() { Keys::Far } else { keys };
        let ends = self.attempt.ends(&self.placed);
        let end_rooms = ends.map(|end| self.map.room_holding(end?));
        // Where there are more reasons to try again, locks stay on the way to the exit for longer.
        let has_more_to_fit = !self.placed.is_empty() || ends[0].is_some() || keys == Keys::Far;
        let spare_the_loops = self.attempt.number % 2 == 1 && !(has_more_to_fit && self.attempt.is_choosy());
        let locked = locks::choose_locks(&mut self, locks as usize, end_rooms, spare_the_loops);
        let locked = locked.filter(|locked| locks::add_loops(&mut self, loops as usize, locked).is_some());
        let locked = locked.ok_or_else(|| self.too_few_rooms())?;
        let Self { map, halls, kept, attempt, .. } = &mut self;
        if hall_width > 1 {
            map.widen(halls, hall_width, kept);
        }
        map.entrances = halls.iter().map(|path| path[0]).collect();
        let doors = Vec::from_iter(halls.iter().flatten().copied().filter(|at| map.at(*at) == Tile::Door));
        map.doors.splice(..0, doors);
        map.choose_ends(ends, attempt.exits, kept).ok_or_else(Misfit::stairs)?;
        map.hide_keys(locked.iter().map(|hall| &halls[*hall])).ok_or_else(|| self.too_few_rooms())?;
        // The keys' first places suit only empty rectangles.
        let is_plain = self.placed.is_empty() && shapes.iter().all(|shape| *shape == Shape::Rectangle);
        if locks > 0 && (keys != Keys::Any || !is_plain) {
            self.map.move_keys(&self.halls, keys).ok_or_else(|| match self.settings.keys {
                Keys::Far => Misfit::keys(locks, self.map.rooms.len()),
                Keys::Any | Keys::Auto => self.too_few_rooms(),
            })?;
        }
        self.attempt.furnish(self.map, &self.placed, &self.kept)
    }
}
