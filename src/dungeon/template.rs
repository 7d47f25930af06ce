//! A prefab as it was drawn: checked, and turned each way that is allowed.

use std::collections::HashMap;

use glam::{DVec2, UVec2};

use super::references::Target;
use super::{Label, MAX_SIDE, Marker, Rect, Thing};
use crate::base::{Result, refuse};

/// The index in [`Drawing::stairs`] of the stairs by which a floor is entered.
pub(super) const START: usize = 0;
/// The index in [`Drawing::stairs`] of the stairs by which a floor is left.
pub(super) const EXIT: usize = 1;

/// The characters that have a meaning of their own.
pub const SIGNS: &str = "#.+<>_ ";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cell {
    /// No part of it.
    Outside,
    Wall,
    Floor,
    /// Between two parts of its floor.
    Door,
    /// Wall, unless a hall enters by it.
    Entrance,
}

/// A drawing that has not been checked. Every door is a [`Cell::Door`].
pub struct Drawing {
    pub size: [u32; 2],
    pub cells: Vec<Cell>,
    pub objects: Vec<Thing>,
    pub markers: Vec<Marker>,
    /// Where the start and the exit would go.
    pub stairs: [Option<[u32; 2]>; 2],
    /// What each object that was drawn in Tiled became, by its id there.
    pub targets: HashMap<u64, Target>,
    /// Each label, after what has it. Its `of` is not set until the prefab is placed.
    pub labels: Vec<(Target, Label)>,
    /// Says where a cell is, as its editor counts.
    pub locate: Box<dyn Fn([u32; 2]) -> String>,
}

#[derive(Clone, Debug)]
pub struct Template {
    pub size: [u32; 2],
    cells: Vec<Cell>,
    pub objects: Vec<Thing>,
    pub markers: Vec<Marker>,
    /// What each object that was drawn in Tiled became, by its id there.
    pub targets: HashMap<u64, Target>,
    /// Each label, after what has it. Its `of` is not set until the prefab is placed.
    pub labels: Vec<(Target, Label)>,
    pub entrances: usize,
    /// The start or the exit, if it is to hold one.
    pub stairs: [u32; 2],
    pub mirrored: bool,
    pub turns: u32,
}

impl Drawing {
    /// Rows of characters. Space around them all is dropped, and each of the `marks` is a named object.
    pub fn of_text(text: &str, marks: &[(char, &str)]) -> Result<Self> {
        if [".tmx", ".tmj"].iter().any(|extension| text.trim_end().ends_with(extension)) {
            refuse!("map holds the rows themselves: write file = {:?} for a Tiled map", text.trim());
        }
        let text = text.replace("\r\n", "\n").replace('\u{a0}', " ");
        let lines = Vec::from_iter(text.split(['\n', '\r']));
        let is_drawn = |line: &str| !line.trim().is_empty();
        let Some((first, last)) =
            lines.iter().position(|line| is_drawn(line)).zip(lines.iter().rposition(|line| is_drawn(line)))
        else {
            refuse!("its map is empty");
        };
        let lines = &lines[first..=last];
        let indents = lines
            .iter()
            .filter(|line| is_drawn(line))
            .map(|line| line.chars().take_while(|c| c.is_whitespace()).count());
        let indent = indents.min().unwrap_or(0);
        let lengths =
            Vec::from_iter(lines.iter().map(|line| line.trim_end().chars().count().saturating_sub(indent)));
        let (widest, &width) =
            lengths.iter().enumerate().rev().max_by_key(|(_, length)| **length).expect("one is drawn");
        if width.max(lines.len()) > MAX_SIDE as usize {
            refuse!("it is {width}x{}, which is larger than any map", lines.len());
        }
        let locate = Box::new(|[x, y]: [u32; 2]| format!("row {}, column {}", y + 1, x + 1));
        let size = [width as u32, lines.len() as u32];
        let mut drawing = Self {
            size,
            cells: Vec::new(),
            objects: Vec::new(),
            markers: Vec::new(),
            stairs: [None; 2],
            targets: HashMap::new(),
            labels: Vec::new(),
            locate,
        };
        for (y, line) in (0..).zip(lines) {
            let row = Vec::from_iter(line.chars().skip(indent).take(width));
            if row.len() < width {
                let lengths =
                    format!("row {} is {} long and row {} is {width}", y + 1, row.len(), widest + 1);
                refuse!("its map is ragged: {lengths}; put _ or a space for what is outside it");
            }
            for (x, character) in (0..).zip(row) {
                let cell = drawing.read(character, [x, y], marks)?;
                drawing.cells.push(cell);
            }
        }
        Ok(drawing)
    }

    fn read(&mut self, character: char, at: [u32; 2], marks: &[(char, &str)]) -> Result<Cell> {
        match (character, marks.iter().find(|(mark, _)| *mark == character)) {
            ('#', _) => return Ok(Cell::Wall),
            ('+', _) => return Ok(Cell::Door),
            (' ' | '_', _) => return Ok(Cell::Outside),
            ('.', _) => {}
            ('<', _) => self.put_stairs(START, at)?,
            ('>', _) => self.put_stairs(EXIT, at)?,
            (_, Some((_, name))) => self.objects.push(Thing { name: (*name).into(), at, ..Thing::default() }),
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

    pub(super) fn get(&self, at: [u32; 2]) -> Cell {
        if self.area().holds(at) { self.cells[self.index(at)] } else { Cell::Outside }
    }

    fn all(&self, cell: Cell) -> impl Iterator<Item = [u32; 2]> {
        self.area().places().filter(move |at| self.get(*at) == cell)
    }

    /// Which cells can be reached from these, over cells of these kinds.
    fn flood(&self, mut frontier: Vec<[u32; 2]>, over: &[Cell]) -> Vec<bool> {
        let mut reached = vec![false; self.cells.len()];
        while let Some(at) = frontier.pop() {
            if self.area().holds(at)
                && over.contains(&self.get(at))
                && !std::mem::replace(&mut reached[self.index(at)], true)
            {
                frontier.extend(beside(at));
            }
        }
        reached
    }

    /// Tells entrances from inner doors, and refuses what no hall could enter or no player cross.
    fn check_layout(&mut self) -> Result<()> {
        let count = |drawing: &Self, at, cell| {
            beside(at).into_iter().filter(|next| drawing.get(*next) == cell).count()
        };
        let Some(first) = self.all(Cell::Floor).next() else { refuse!("it has no floor") };
        if let Some(at) = self.all(Cell::Floor).find(|at| count(self, *at, Cell::Outside) > 0) {
            refuse!("its floor at {} has no wall between it and the outside", (self.locate)(at));
        }
        // A courtyard is rock that no hall may use.
        let rim = self.area().places().filter(|at| beside(*at).iter().any(|next| !self.area().holds(*next)));
        let open_air = self.flood(rim.collect(), &[Cell::Outside]);
        let enclosed =
            self.cells.iter_mut().zip(open_air).filter(|(cell, is_open)| **cell == Cell::Outside && !is_open);
        enclosed.for_each(|(cell, _)| *cell = Cell::Wall);
        for at in Vec::from_iter(self.all(Cell::Door)) {
            let index = self.index(at);
            match [Cell::Floor, Cell::Outside].map(|cell| count(self, at, cell)) {
                [0, _] => refuse!("it is sealed: its door at {} has no floor beside it", (self.locate)(at)),
                [1, 0] => refuse!(
                    "it is sealed: its door at {} leads into a wall or a courtyard, and must open on the outside",
                    (self.locate)(at)
                ),
                [_, 0] => {}
                _ => self.cells[index] = Cell::Entrance,
            }
        }
        if self.all(Cell::Entrance).next().is_none() {
            refuse!("it has no door in its outer wall, so no hall could enter it");
        }
        let reached = self.flood(vec![first], &[Cell::Floor, Cell::Door]);
        if let Some(at) = self.all(Cell::Floor).find(|at| !reached[self.index(*at)]) {
            let [at, first] = [at, first].map(&self.locate);
            refuse!("part of it is sealed: its floor at {at} cannot be reached from that at {first}");
        }
        Ok(())
    }

    /// `end` is [`START`] or [`EXIT`] if the prefab is to hold those stairs.
    pub fn checked(mut self, end: Option<usize>) -> Result<Template> {
        self.check_layout()?;
        let stairs = end.and_then(|end| self.stairs[end]);
        let mut is_taken = vec![false; self.cells.len()];
        let standing = self.objects.iter().map(|object| (&*object.name, object.at));
        for (name, at) in standing.chain(stairs.map(|at| ("stairs", at))) {
            if self.get(at) != Cell::Floor {
                refuse!("its `{name}` at {} is not on floor", (self.locate)(at));
            } else if std::mem::replace(&mut is_taken[self.index(at)], true) {
                refuse!(
                    "its `{name}` shares the tile at {} with another object, and each needs its own",
                    (self.locate)(at)
                );
            }
        }
        let drawn = self.area().places().filter(|at| self.get(*at) != Cell::Outside);
        let drawn = Rect::around(drawn).expect("it has floor");
        let free = self.all(Cell::Floor).filter(|at| !is_taken[self.index(*at)]);
        let stairs = stairs.or_else(|| free.min_by_key(|at| drawn.off_centre(*at)));
        let Some(stairs) = stairs.or(end.is_none().then_some(drawn.low())) else {
            refuse!("it has no free floor for the stairs");
        };
        let cells = drawn.places().map(|at| self.get(at)).collect();
        let entrances = self.all(Cell::Entrance).count();
        self.markers.iter_mut().for_each(|marker| marker.area = marker.area.grown(0, drawn));
        if let Some(marker) = self.markers.iter().find(|marker| marker.area.sides().contains(&0)) {
            refuse!("its `{}` is outside it", marker.name);
        }
        let template = Template {
            size: drawn.sides(),
            cells,
            entrances,
            markers: self.markers,
            objects: self.objects,
            targets: self.targets,
            labels: self.labels,
            stairs,
            mirrored: false,
            turns: 0,
        };
        let corner = UVec2::from(drawn.low()).as_dvec2();
        Ok(template.with_places(|[x, y]| [x - drawn.x, y - drawn.y], |point| point - corner))
    }
}

fn beside([x, y]: [u32; 2]) -> [[u32; 2]; 4] {
    [[x.wrapping_sub(1), y], [x.wrapping_add(1), y], [x, y.wrapping_sub(1)], [x, y.wrapping_add(1)]]
}

impl Template {
    pub fn cells(&self) -> impl Iterator<Item = ([u32; 2], Cell)> {
        Rect::new([0, 0], self.size).places().zip(self.cells.iter().copied())
    }

    /// Moves what is on a tile by `moved`, and the points of polygons and polylines by `moved_point`.
    fn with_places(
        mut self,
        moved: impl Fn([u32; 2]) -> [u32; 2],
        moved_point: impl Fn(DVec2) -> DVec2,
    ) -> Self {
        self.objects.iter_mut().for_each(|object| object.at = moved(object.at));
        self.markers.iter_mut().for_each(|marker| *marker = marker.moved(&moved, &moved_point));
        let labelled = self.labels.iter_mut().map(|(target, _)| target);
        for target in self.targets.values_mut().chain(labelled) {
            if let Target::Door(at) = target {
                *at = moved(*at);
            }
        }
        Self { stairs: moved(self.stairs), ..self }
    }

    fn transformed(&self, mirrored: bool, turns: u32) -> Self {
        let [w, h] = self.size;
        let moved = |[x, y]: [u32; 2]| {
            let x = if mirrored { w - 1 - x } else { x };
            [[x, y], [h - 1 - y, x], [w - 1 - x, h - 1 - y], [y, w - 1 - x]][turns as usize]
        };
        let moved_point = |DVec2 { x, y }| {
            let [w, h] = self.size.map(f64::from);
            let x = if mirrored { w - x } else { x };
            DVec2::from([[x, y], [h - y, x], [w - x, h - y], [y, w - x]][turns as usize])
        };
        let size = if turns % 2 == 1 { [h, w] } else { [w, h] };
        let mut cells = self.cells.clone();
        self.cells()
            .map(|(at, cell)| (moved(at), cell))
            .for_each(|([x, y], cell)| cells[(y * size[0] + x) as usize] = cell);
        Self { size, cells, mirrored, turns, ..self.clone() }.with_places(moved, moved_point)
    }

    /// Each way that it may lie, as it was drawn first.
    pub fn ways(&self, turn: bool, mirror: bool) -> Vec<Self> {
        let turns =
            |mirrored| (0..if turn { 4 } else { 1 }).map(move |turns| self.transformed(mirrored, turns));
        [false].into_iter().chain(mirror.then_some(true)).flat_map(turns).collect()
    }
}
