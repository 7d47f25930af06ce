//! Prefabs before they are placed.
//!
//! A prefab is a hand-made room. It is first read into a [`Drawing`], from rows of characters or from a Tiled map.
//! [`Drawing::checked`] makes sure that a hall can enter it and a player can cross it, and gives a [`Template`].
//! [`Template::orientations`] then turns and mirrors that into each orientation in which it may be placed.
//!
//! | character | cell |
//! |---|---|
//! | `#` | wall |
//! | `.` | floor |
//! | `+` | a door |
//! | `<`, `>` | floor, with the start or the exit on it |
//! | `_`, a space | outside the prefab |
//! | a *mark*, which the recipe defines | floor, with a named object on it |

use std::collections::{HashMap, HashSet};

use glam::{DVec2, UVec2};

use super::{Label, MAX_SIDE, Marker, Rect, Thing};
use crate::base::{Result, refuse};

/// The index in [`Drawing::stairs`] of the stairs by which a floor is entered.
pub(super) const START: usize = 0;
/// The index in [`Drawing::stairs`] of the stairs by which a floor is left.
pub(super) const EXIT: usize = 1;

/// The characters that have a fixed meaning in a drawing, and so cannot be marks.
pub const RESERVED_CHARACTERS: &str = "#.+<>_ ";

/// One square of a prefab.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cell {
    /// Not part of the prefab, although it is within the prefab's rectangle.
    Outside,
    Wall,
    Floor,
    /// A door between two parts of the prefab's floor.
    Door,
    /// A door in the outer wall. It becomes wall unless a hall enters by it.
    Entrance,
}

/// What an object that was drawn in Tiled became, in a prefab that has not been placed.
#[derive(Clone, Copy, Debug)]
pub enum Referent {
    /// The thing with this index among the prefab's.
    Thing(usize),
    /// The marker with this index among the prefab's.
    Marker(usize),
    /// The door at this column and row of the prefab.
    Door([u32; 2]),
    Start,
    Exit,
    Room,
    Prefab,
}

/// A prefab as it was drawn, not yet checked. Every door is a [`Cell::Door`], even in the outer wall.
pub struct Drawing {
    /// The numbers of columns and rows.
    pub size: [u32; 2],
    /// Every cell, in rows from the north.
    pub cells: Vec<Cell>,
    /// The things that stand on the prefab's floor.
    pub objects: Vec<Thing>,
    pub markers: Vec<Marker>,
    /// The positions that are marked for the start and for the exit, indexed by [`START`] and [`EXIT`].
    pub stairs: [Option<[u32; 2]>; 2],
    /// What each object that was drawn in Tiled became, by its id there.
    pub targets: HashMap<u64, Referent>,
    /// Each labelled part, and its label. A label's `of` is not set until the prefab is placed.
    pub labels: Vec<(Referent, Label)>,
    /// Describes a cell's position for a message, counting as the editor in which it was drawn does.
    pub locate: Box<dyn Fn([u32; 2]) -> String>,
}

/// A checked prefab in one orientation, ready to be placed. Its positions are from its own north-west corner.
#[derive(Clone, Debug)]
pub struct Template {
    /// The numbers of columns and rows, walls included.
    pub size: [u32; 2],
    /// Every cell, in rows from the north.
    cells: Vec<Cell>,
    /// The things that stand on the prefab's floor.
    pub objects: Vec<Thing>,
    pub markers: Vec<Marker>,
    /// What each object that was drawn in Tiled became, by its id there.
    pub targets: HashMap<u64, Referent>,
    /// Each labelled part, and its label. A label's `of` is not set until the prefab is placed.
    pub labels: Vec<(Referent, Label)>,
    /// The number of cells that are a [`Cell::Entrance`].
    pub entrance_count: usize,
    /// The most halls that can enter. Two entrances that stand side by side can take only one.
    pub most_halls: usize,
    /// The position of the start or the exit. It is used only if the prefab is to hold one of them.
    pub stairs: [u32; 2],
    /// Whether west and east were swapped, before the prefab was turned.
    pub mirrored: bool,
    /// The number of quarter turns clockwise from the drawing, from 0 to 3.
    pub turns: u32,
}

impl Drawing {
    /// Reads a prefab from rows of characters. Blank lines before and after them, and the indentation that they
    /// share, are dropped. `marks` gives the object that each of the recipe's own characters stands for.
    pub fn of_text(text: &str, marks: &[(char, Thing)]) -> Result<Self> {
        if [".tmx", ".tmj"].iter().any(|extension| text.trim_end().ends_with(extension)) {
            refuse!("map holds the rows themselves: write file = {:?} for a Tiled map", text.trim());
        }
        let text = text.replace("\r\n", "\n").replace('\u{a0}', " ");
        let lines = Vec::from_iter(text.split(['\n', '\r']));
        let is_drawn = |line: &&str| !line.trim().is_empty();
        let (Some(first), Some(last)) = (lines.iter().position(is_drawn), lines.iter().rposition(is_drawn))
        else {
            refuse!("its map is empty");
        };
        let lines = &lines[first..=last];
        let indent_of = |line: &str| line.chars().take_while(|character| character.is_whitespace()).count();
        let indent = lines.iter().copied().filter(is_drawn).map(indent_of).min().unwrap_or(0);
        let lengths =
            Vec::from_iter(lines.iter().map(|line| line.trim_end().chars().count().saturating_sub(indent)));
        // In reverse, so that the first of the widest rows is the one that a message names.
        let (widest, &width) =
            lengths.iter().enumerate().rev().max_by_key(|(_, length)| **length).expect("a row is drawn");
        if width.max(lines.len()) > MAX_SIDE as usize {
            refuse!(OverLimit: "it is {width}x{}, which is larger than any map", lines.len());
        }

        let mut drawing = Self {
            size: [width as u32, lines.len() as u32],
            cells: Vec::new(),
            objects: Vec::new(),
            markers: Vec::new(),
            stairs: [None; 2],
            targets: HashMap::new(),
            labels: Vec::new(),
            locate: Box::new(|[x, y]: [u32; 2]| format!("row {}, column {}", y + 1, x + 1)),
        };
        for (y, line) in (0..).zip(lines) {
            let row = Vec::from_iter(line.chars().skip(indent).take(width));
            if row.len() < width {
                let lengths =
                    format!("row {} is {} long and row {} is {width}", y + 1, row.len(), widest + 1);
                refuse!("its map is ragged: {lengths}; put _ or a space for what is outside it");
            }
            for (x, character) in (0..).zip(row) {
                let cell = drawing.read_character(character, [x, y], marks)?;
                drawing.cells.push(cell);
            }
        }
        Ok(drawing)
    }

    /// The cell that a character stands for. Any stairs or object that it marks are added to the drawing.
    fn read_character(&mut self, character: char, at: [u32; 2], marks: &[(char, Thing)]) -> Result<Cell> {
        match (character, marks.iter().find(|(mark, _)| *mark == character)) {
            ('#', _) => return Ok(Cell::Wall),
            ('+', _) => return Ok(Cell::Door),
            (' ' | '_', _) => return Ok(Cell::Outside),
            ('.', _) => {}
            ('<', _) => self.put_stairs(START, at)?,
            ('>', _) => self.put_stairs(EXIT, at)?,
            (_, Some((_, object))) => self.objects.push(Thing { at, ..object.clone() }),
            _ => {
                let remedy = format!(
                    "use # . + < > or _, or add objects = [{{ mark = {:?}, name = \"…\" }}]",
                    character.to_string()
                );
                refuse!("{character:?} at {} has no meaning: {remedy}", (self.locate)(at))
            }
        }
        Ok(Cell::Floor)
    }

    /// Marks the stairs of one `end` of the floor, which is [`START`] or [`EXIT`].
    pub(super) fn put_stairs(&mut self, end: usize, at: [u32; 2]) -> Result<()> {
        if let Some(earlier) = self.stairs[end].replace(at) {
            let [earlier, at] = [earlier, at].map(&self.locate);
            refuse!("it marks the {} twice, at {earlier} and at {at}", ["start", "exit"][end]);
        }
        Ok(())
    }

    fn area(&self) -> Rect {
        Rect::new([0, 0], self.size)
    }

    fn index(&self, [x, y]: [u32; 2]) -> usize {
        (y * self.size[0] + x) as usize
    }

    /// The cell at a position. Beyond the drawing, all is outside.
    pub(super) fn get(&self, at: [u32; 2]) -> Cell {
        if self.area().contains(at) { self.cells[self.index(at)] } else { Cell::Outside }
    }

    /// The positions of the cells of one kind, in rows from the north.
    fn positions_of(&self, kind: Cell) -> impl Iterator<Item = [u32; 2]> {
        self.area().positions().filter(move |at| self.get(*at) == kind)
    }

    /// How many of a position's four neighbours are cells of one kind.
    fn count_beside(&self, at: [u32; 2], kind: Cell) -> usize {
        beside(at).into_iter().filter(|next| self.get(*next) == kind).count()
    }

    /// For each cell, whether a flood fill from the positions in `frontier` reaches it over `passable` cells.
    fn flood(&self, mut frontier: Vec<[u32; 2]>, passable: &[Cell]) -> Vec<bool> {
        let mut reached = vec![false; self.cells.len()];
        while let Some(at) = frontier.pop() {
            if self.area().contains(at) && passable.contains(&self.get(at)) && !reached[self.index(at)] {
                reached[self.index(at)] = true;
                frontier.extend(beside(at));
            }
        }
        reached
    }

    /// Turns each courtyard, which is outside that the prefab encloses, into wall. No hall may then use it.
    fn fill_courtyards(&mut self) {
        let rim =
            self.area().positions().filter(|at| beside(*at).iter().any(|next| !self.area().contains(*next)));
        let open_air = self.flood(rim.collect(), &[Cell::Outside]);
        for (cell, is_open_air) in self.cells.iter_mut().zip(open_air) {
            if *cell == Cell::Outside && !is_open_air {
                *cell = Cell::Wall;
            }
        }
    }

    /// Turns each door in the outer wall into an entrance, and refuses a door that leads nowhere.
    fn find_entrances(&mut self) -> Result<()> {
        for at in Vec::from_iter(self.positions_of(Cell::Door)) {
            let floor_sides = self.count_beside(at, Cell::Floor);
            if floor_sides == 0 {
                refuse!("it is sealed: its door at {} has no floor beside it", (self.locate)(at));
            } else if self.count_beside(at, Cell::Outside) > 0 {
                let index = self.index(at);
                self.cells[index] = Cell::Entrance;
            } else if floor_sides == 1 {
                refuse!(
                    "it is sealed: its door at {} leads into a wall or a courtyard, and must open on the outside",
                    (self.locate)(at)
                );
            }
        }
        if self.positions_of(Cell::Entrance).next().is_none() {
            refuse!("it has no door in its outer wall, so no hall could enter it");
        }
        Ok(())
    }

    /// Tells entrances from inner doors, and refuses a prefab that no hall could enter or no player could cross.
    fn check_layout(&mut self) -> Result<()> {
        let Some(first) = self.positions_of(Cell::Floor).next() else { refuse!("it has no floor") };
        if let Some(at) = self.positions_of(Cell::Floor).find(|at| self.count_beside(*at, Cell::Outside) > 0)
        {
            refuse!("its floor at {} has no wall between it and the outside", (self.locate)(at));
        }
        self.fill_courtyards();
        self.find_entrances()?;
        let reached = self.flood(vec![first], &[Cell::Floor, Cell::Door]);
        if let Some(at) = self.positions_of(Cell::Floor).find(|at| !reached[self.index(*at)]) {
            let [at, first] = [at, first].map(&self.locate);
            refuse!("part of it is sealed: its floor at {at} cannot be reached from that at {first}");
        }
        Ok(())
    }

    /// For each cell, whether an object or the `stairs` are on it. Each must have a tile of floor to itself.
    fn occupied_cells(&self, stairs: Option<[u32; 2]>) -> Result<Vec<bool>> {
        let mut is_occupied = vec![false; self.cells.len()];
        let objects = self.objects.iter().map(|object| (&*object.name, object.at));
        for (name, at) in objects.chain(stairs.map(|at| ("stairs", at))) {
            if self.get(at) != Cell::Floor {
                refuse!("its `{name}` at {} is not on floor", (self.locate)(at));
            }
            if is_occupied[self.index(at)] {
                refuse!(
                    "its `{name}` shares the tile at {} with another object, and each needs its own",
                    (self.locate)(at)
                );
            }
            is_occupied[self.index(at)] = true;
        }
        Ok(is_occupied)
    }

    /// Checks the drawing, and crops it to the cells that are not outside. `end` is [`START`] or [`EXIT`] if the
    /// prefab is to hold those stairs. If they are not marked, they go on the free floor nearest to the middle.
    pub fn checked(mut self, end: Option<usize>) -> Result<Template> {
        self.check_layout()?;
        let marked_stairs = end.and_then(|end| self.stairs[end]);
        let is_occupied = self.occupied_cells(marked_stairs)?;
        let drawn = self.area().positions().filter(|at| self.get(*at) != Cell::Outside);
        let crop = Rect::bounding(drawn).expect("the drawing has floor");

        let free = self.positions_of(Cell::Floor).filter(|at| !is_occupied[self.index(*at)]);
        let stairs = match marked_stairs.or_else(|| free.min_by_key(|at| crop.distance_from_centre(*at))) {
            Some(stairs) => stairs,
            None if end.is_none() => crop.low(),
            None => refuse!("it has no free floor for the stairs"),
        };
        for marker in &mut self.markers {
            marker.area = marker.area.intersection(crop);
            if marker.area.sides().contains(&0) {
                refuse!("its `{}` is outside it", marker.name);
            }
        }
        let cells = crop.positions().map(|at| self.get(at)).collect();
        let entrance_count = self.positions_of(Cell::Entrance).count();
        let mut usable_entrances = HashSet::new();
        for at in self.positions_of(Cell::Entrance) {
            if !beside(at).iter().any(|next| usable_entrances.contains(next)) {
                usable_entrances.insert(at);
            }
        }
        let template = Template {
            most_halls: usable_entrances.len(),
            size: crop.sides(),
            cells,
            entrance_count,
            markers: self.markers,
            objects: self.objects,
            targets: self.targets,
            labels: self.labels,
            stairs,
            mirrored: false,
            turns: 0,
        };
        let corner = UVec2::from(crop.low()).as_dvec2();
        Ok(template.with_contents_moved(|[x, y]| [x - crop.x, y - crop.y], |point| point - corner))
    }
}

/// A position's four neighbours. A column or row before 0 wraps round to one that is outside any drawing.
fn beside([x, y]: [u32; 2]) -> [[u32; 2]; 4] {
    [[x.wrapping_sub(1), y], [x.wrapping_add(1), y], [x, y.wrapping_sub(1)], [x, y.wrapping_add(1)]]
}

impl Template {
    /// Each position and its cell, in rows from the north.
    pub fn cells(&self) -> impl Iterator<Item = ([u32; 2], Cell)> {
        Rect::new([0, 0], self.size).positions().zip(self.cells.iter().copied())
    }

    /// The positions that the template's north-west corner can take in an area that is at least as large, leaving
    /// `margin` tiles free on each side, or as many as there is room for.
    pub(super) fn possible_corners(&self, area: Rect, margin: u32) -> Rect {
        let spare = [0, 1].map(|axis| area.sides()[axis] - self.size[axis]);
        let margins = spare.map(|spare| margin.min(spare / 2));
        Rect::new(
            [area.x + margins[0], area.y + margins[1]],
            [0, 1].map(|axis| spare[axis] - 2 * margins[axis] + 1),
        )
    }

    /// Moves all that is on a tile by `move_tile`, and the points of polygons and polylines by `move_point`. The
    /// cells are left as they are.
    fn with_contents_moved(
        mut self,
        move_tile: impl Fn([u32; 2]) -> [u32; 2],
        move_point: impl Fn(DVec2) -> DVec2,
    ) -> Self {
        for object in &mut self.objects {
            object.at = move_tile(object.at);
        }
        for marker in &mut self.markers {
            *marker = marker.moved(&move_tile, &move_point);
        }
        let labelled = self.labels.iter_mut().map(|(target, _)| target);
        for target in self.targets.values_mut().chain(labelled) {
            if let Referent::Door(at) = target {
                *at = move_tile(*at);
            }
        }
        Self { stairs: move_tile(self.stairs), ..self }
    }

    /// A copy that is mirrored west to east if asked, and then given this many quarter turns clockwise.
    fn oriented(&self, mirrored: bool, turns: u32) -> Self {
        let [w, h] = self.size;
        let move_tile = |[x, y]: [u32; 2]| {
            let x = if mirrored { w - 1 - x } else { x };
            [[x, y], [h - 1 - y, x], [w - 1 - x, h - 1 - y], [y, w - 1 - x]][turns as usize]
        };
        let move_point = |DVec2 { x, y }| {
            let [w, h] = self.size.map(f64::from);
            let x = if mirrored { w - x } else { x };
            DVec2::from([[x, y], [h - y, x], [w - x, h - y], [y, w - x]][turns as usize])
        };
        let size = if turns % 2 == 1 { [h, w] } else { [w, h] };
        let mut cells = self.cells.clone();
        for (at, cell) in self.cells() {
            let [x, y] = move_tile(at);
            cells[(y * size[0] + x) as usize] = cell;
        }
        Self { size, cells, mirrored, turns, ..self.clone() }.with_contents_moved(move_tile, move_point)
    }

    /// The prefab in each orientation that is allowed, of which there are up to 8. The first is as it was drawn.
    pub fn orientations(&self, may_turn: bool, may_mirror: bool) -> Vec<Self> {
        let turn_count = if may_turn { 4 } else { 1 };
        let mut orientations = Vec::from_iter((0..turn_count).map(|turns| self.oriented(false, turns)));
        if may_mirror {
            orientations.extend((0..turn_count).map(|turns| self.oriented(true, turns)));
        }
        orientations
    }
}
