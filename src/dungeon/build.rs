//! One attempt at a floor of a BSP (binary space partitioning) dungeon.
//!
//! The map is first partitioned into a tree of rectangles (see `bsp`), which is then walked depth first. A leaf gets a
//! room. A parent lays out both its children, and digs one hall between two rooms that face each other across its
//! cut. Halls are proposed at random until one touches nothing else. If none does, the parent's area is filled in and
//! laid out again.
//!
//! The prefabs are joined next (`prefabs`), which makes the rooms and halls one tree. Last come the locks and loops
//! (`locks`), the widening of halls, the start and exit, and the keys.

mod locks;
mod prefabs;

use super::bsp::{Node, Parent, Partition, Tree};
use super::floors::{Attempt, Misfit};
use super::halls::{Clearance, Hall};
use super::placement::Placement;
use super::prefab_mask::PrefabMask;
use super::{Dungeon, Keys, Rect, Settings, Shape, Tile};
use crate::base::Rng;
use locks::LockSites;

/// The number of random halls that are proposed at one clearance, before a smaller clearance is tried.
const PROPOSALS: usize = 24;
/// The most times that a parent lays out its children in search of a hall between them.
const MAX_LAYOUTS: u32 = 40;
/// A parent with fewer halls than this under it is cheap to lay out again, so it does that before it settles for a
/// hall that touches other floor at a corner.
const FEW_HALLS: usize = 6;
/// The number of layouts for which such a parent holds out.
const STRICT_LAYOUTS: u32 = 3;
/// The work of digging a room or a hall, as about so many tiles looked at.
const TILES_PER_ROOM: usize = 100;

/// A floor while it is being built.
struct Draft<'a> {
    settings: &'a Settings,
    attempt: &'a Attempt<'a>,
    map: Dungeon,
    /// The BSP tree, with its root first.
    nodes: Vec<Node>,
    /// The tiles of each hall, in the order of the map's `links`.
    halls: Vec<Hall>,
    /// The floor's prefabs. Each has the leaf and the room with its own index.
    prefabs: Vec<Placement<'a>>,
    prefab_mask: PrefabMask,
    rng: Rng,
    /// The rooms' shapes have their own random numbers, so that choosing one takes none from the layout.
    shape_rng: Rng,
}

impl Settings {
    /// Makes one attempt at a floor, and says what did not fit if it fails.
    pub async fn build(&self, attempt: &Attempt<'_>) -> Result<Dungeon, Misfit> {
        let mut map = Dungeon::solid(self.width, self.height);
        let mut tree = Tree::new(map.area());
        let prefabs = attempt.place_prefabs(&mut tree, self.min_leaf).await?;
        let mut rng = attempt.key().rng();
        let Partition { nodes, leaves } = tree.split(self, attempt.start, &mut rng);
        attempt.spend_pass().await?;
        map.cuts = nodes.iter().filter_map(Node::cut_line).collect();
        // Each of these is replaced when its leaf gets a room.
        map.rooms = leaves.clone();
        map.leaves = leaves;
        for (room, prefab) in (0..).zip(&prefabs) {
            prefab.stamp(&mut map, Some(room));
        }
        let mut draft = Draft {
            settings: self,
            attempt,
            prefab_mask: PrefabMask::new(&map, &prefabs),
            map,
            nodes,
            halls: Vec::new(),
            prefabs,
            rng,
            shape_rng: attempt.key().named("shapes").rng(),
        };
        draft.lay_out().await?;
        draft.join_prefabs().await?;
        draft.finish().await
    }
}

/// What is still to be done in the walk of the tree.
enum Task {
    /// Lay out the node with this index, and all under it.
    LayOut(usize),
    /// Join a parent's children, which have been laid out this many times before. There were `halls_before` halls
    /// when the first child was begun.
    Join { parent: Parent, earlier_layouts: u32, halls_before: usize },
}

impl Draft<'_> {
    /// Puts a room in each leaf, and joins the children of each parent. The walk keeps a stack of its own, so that it
    /// can pause.
    async fn lay_out(&mut self) -> Result<(), Misfit> {
        let mut tasks = vec![Task::LayOut(0)];
        while let Some(task) = tasks.pop() {
            self.attempt.spend(TILES_PER_ROOM).await?;
            let (parent, earlier_layouts) = match task {
                Task::LayOut(node) => match self.nodes[node] {
                    Node::Parent(parent) => (parent, 0),
                    Node::Leaf(leaf) => {
                        if !self.is_prefab(leaf) {
                            self.put_room(leaf as usize);
                        }
                        continue;
                    }
                },
                Task::Join { parent, earlier_layouts, halls_before } => {
                    if parent.holds_prefab || self.join_children(parent, earlier_layouts, halls_before) {
                        continue;
                    }
                    (parent, earlier_layouts + 1)
                }
            };
            if earlier_layouts == MAX_LAYOUTS {
                return Err(self.too_few_rooms());
            }
            tasks.extend([
                Task::Join { parent, earlier_layouts, halls_before: self.halls.len() },
                Task::LayOut(parent.first_child + 1),
                Task::LayOut(parent.first_child),
            ]);
        }
        Ok(())
    }

    /// Digs a hall between a parent's children, and returns whether it could. If not, its area is filled in again.
    fn join_children(&mut self, parent: Parent, earlier_layouts: u32, halls_before: usize) -> bool {
        let keep_apart = earlier_layouts < STRICT_LAYOUTS && self.halls.len() - halls_before < FEW_HALLS;
        if self.join(keep_apart, |draft| parent.random_facing_leaves(&draft.nodes, &mut draft.rng)) {
            return true;
        }
        self.map.fill(parent.area, Tile::Solid);
        self.halls.truncate(halls_before);
        self.map.links.truncate(halls_before);
        false
    }

    /// Digs a room of a random size, position and shape in the leaf with this index, with at least one tile of rock
    /// around it. If the floor must start in this leaf, the room is centred on the start as far as the leaf allows.
    fn put_room(&mut self, index: usize) {
        let leaf = self.map.leaves[index];
        let start = self.attempt.start.filter(|at| leaf.contains(*at));
        let sides = leaf.sides().map(|side| self.rng.between(self.settings.min_room, side - 2));
        let corner = [0, 1].map(|axis| {
            let first = leaf.low()[axis] + 1;
            let last = leaf.end()[axis] - sides[axis] - 1;
            let drawn = self.rng.between(first, last);
            match start {
                Some(at) => at[axis].saturating_sub(sides[axis] / 2).clamp(first, last),
                None => drawn,
            }
        });
        self.map.dig_room(index, Rect::new(corner, sides), &self.settings.shapes, start, &mut self.shape_rng);
    }

    /// Digs a straight or L-shaped hall, with as much rock around it as can be had, and returns whether it could.
    /// `choose_rooms` gives the two rooms, anew for each proposal. With `keep_apart`, the hall may not touch other
    /// floor even at a corner.
    fn join(&mut self, keep_apart: bool, choose_rooms: impl Fn(&mut Self) -> [u32; 2]) -> bool {
        let hall_width = self.settings.hall_width;
        if hall_width > 1 && self.join_with(Clearance::Apart(hall_width), &choose_rooms) {
            return true;
        }
        if self.join_with(Clearance::Apart(1), &choose_rooms) {
            return true;
        }
        !keep_apart && self.join_with(Clearance::Sealed, &choose_rooms)
    }

    /// Proposes halls until one has this clearance, and digs it. Returns whether one had.
    fn join_with(&mut self, clearance: Clearance, choose_rooms: &impl Fn(&mut Self) -> [u32; 2]) -> bool {
        for _ in 0..PROPOSALS {
            let rooms = choose_rooms(self);
            if let Some(hall) = self.map.propose_hall(rooms, clearance, &self.prefab_mask, &mut self.rng) {
                self.add_hall(rooms, hall);
                return true;
            }
        }
        false
    }

    /// Digs a hall, and records that it links two rooms.
    fn add_hall(&mut self, rooms: [u32; 2], hall: Hall) {
        self.map.dig(&hall);
        self.map.links.push(rooms);
        self.halls.push(hall);
    }

    /// Every pair of leaves that meet on the cut of a parent for which `is_wanted` is true.
    fn facing_leaves(&self, is_wanted: impl Fn(&Parent) -> bool) -> Vec<[u32; 2]> {
        let mut pairs = Vec::new();
        for node in &self.nodes {
            if let Node::Parent(parent) = node
                && is_wanted(parent)
            {
                pairs.extend(parent.all_facing_leaves(&self.nodes, &self.map.leaves));
            }
        }
        pairs
    }

    /// The failure of an attempt whose rooms cannot take the halls, loops and locks that were asked for.
    fn too_few_rooms(&self) -> Misfit {
        let Settings { width, height, loops, locks, .. } = self.settings;
        let rooms = self.map.rooms.len();
        let remedy = "ask for fewer, or make more rooms with a larger map or smaller leaves";
        let place = format!("the {rooms} rooms or fewer of a {width}x{height} map");
        Misfit::rooms(rooms, format!("loops = {loops} and locks = {locks} do not fit in {place}: {remedy}"))
    }

    /// How far this attempt puts keys from their doors. With [`Keys::Auto`], the strict attempts hold out for a map
    /// on which every key is far, and the later ones take the furthest place that there is.
    fn key_rule(&self) -> Keys {
        match self.settings.keys {
            Keys::Auto if self.attempt.is_strict() => Keys::Far,
            keys => keys,
        }
    }

    /// Which halls this attempt locks. Every other attempt locks the outermost, which leaves the most room for loops.
    /// A floor with other reasons to be tried again does that only after its strict attempts.
    fn lock_sites(&self) -> LockSites {
        let has_more_to_fit =
            !self.prefabs.is_empty() || self.attempt.start.is_some() || self.key_rule() == Keys::Far;
        if self.attempt.number % 2 == 1 && !(has_more_to_fit && self.attempt.is_strict()) {
            LockSites::Outermost
        } else {
            LockSites::OnTheWay
        }
    }

    /// Locks a door of each of the `locked` halls, which are indices into `halls`, and puts down the keys.
    async fn place_locks_and_keys(&mut self, locked: &[usize]) -> Result<(), Misfit> {
        let Settings { locks, ref shapes, .. } = *self.settings;
        let locked_halls = locked.iter().map(|hall| &self.halls[*hall]);
        self.map.locks = self.map.locks_for(locked_halls).ok_or_else(|| self.too_few_rooms())?;
        // `locks_for` puts keys in the middles of rooms, which suits only empty rectangles.
        let is_plain = self.prefabs.is_empty() && shapes.iter().all(|shape| *shape == Shape::Rectangle);
        let keys = self.key_rule();
        let must_move_keys = locks > 0 && (keys != Keys::Any || !is_plain);
        if must_move_keys && !self.map.move_keys(&self.halls, keys, self.attempt).await? {
            return Err(match self.settings.keys {
                Keys::Far => Misfit::keys(locks, self.map.rooms.len()),
                Keys::Any | Keys::Auto => self.too_few_rooms(),
            });
        }
        Ok(())
    }

    /// Finishes a floor whose rooms and halls form one tree.
    async fn finish(mut self) -> Result<Dungeon, Misfit> {
        let Settings { hall_width, loops, locks, .. } = *self.settings;
        let ends = self.attempt.settled_ends(&self.prefabs);
        let sites = self.lock_sites();
        let locked =
            self.choose_locked_halls(locks as usize, ends, sites).ok_or_else(|| self.too_few_rooms())?;
        if !self.add_loops(loops as usize, &locked).await? {
            return Err(self.too_few_rooms());
        }
        if hall_width > 1 {
            self.map.widen(&self.halls, hall_width, &self.prefab_mask, self.attempt).await?;
        }
        self.map.list_doors(&self.halls);
        self.attempt.spend_pass().await?;
        self.map.choose_ends(ends, self.attempt.exit_area, &self.prefab_mask).ok_or_else(Misfit::stairs)?;
        self.attempt.spend_pass().await?;
        self.place_locks_and_keys(&locked).await?;
        self.attempt.furnish(self.map, &self.prefabs, &self.prefab_mask).await
    }
}
