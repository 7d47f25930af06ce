//! What an op reads and writes, which is known before it runs.

use crate::base::{Format, choice};
use crate::params::names::{CELLS, HEIGHT};

/// One of the things that a world holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Layer {
    /// A height at each grid point.
    Height,
    /// A cell's state at each grid point.
    Cells,
    /// Rooms and halls, on a map of their own.
    Dungeon,
    /// A field of asteroids.
    Level,
}

/// The number of points that drain through each, as `erode` leaves it. No user's field can have this name.
pub const FLOW: &str = "points drained";

pub fn format_of(field: &str) -> Format {
    if field == CELLS { Format::Bits } else { Format::WORD }
}

/// What becomes of a field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change<'a> {
    Update,
    /// It owes nothing to what it was.
    Replace,
    /// All 0, which need not be stored.
    Clear,
    /// 1 on live cells and 0 elsewhere, with nothing stored.
    Mirror,
    /// It describes the named field, and lasts until that is changed.
    Measure(&'a str),
    Discard,
}

/// Something that lies on the ground and must follow it. Features are laid in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Feature {
    Lakes,
    Rivers,
    Road,
}

choice! {
    /// What a step on cells does to the heights.
    #[non_exhaustive]
    pub enum Follow { Mirror = "mirror", Keep = "keep" }
}

#[derive(Default)]
pub struct Effects<'a> {
    /// Fields that an earlier step must have written.
    pub reads: Vec<&'a str>,
    /// The chief one last.
    pub writes: Vec<(&'a str, Change<'a>)>,
    /// The dungeon or level that it makes.
    pub map: Option<Layer>,
    /// The feature that it lays. Such a step is run again whenever a later one changes the heights.
    pub lays: Option<Feature>,

    /// Whether it puts something on the heights, which counts as changing them.
    pub covers_ground: bool,
    /// Words a point that it needs, besides two copies of each field that it writes.
    pub scratch_words: u32,
    /// Whether it takes a mask. If it writes `height` it also takes a `field`, for which that stands.
    pub takes_mask: bool,
    pub is_masked: bool,
    /// Whether its `variant` changes anything.
    pub is_random: bool,
    /// Whether the recipe's sea level changes what it does.
    pub reads_sea_level: bool,
    /// Whether the heights no longer look like the cells that they may have begun as.
    pub new_relief: bool,
    /// Whether it can be shown being built.
    pub plays_back: bool,
    /// Whether what it leaves is best seen from straight above.
    pub best_flat: bool,
}

impl<'a> Effects<'a> {
    pub fn writes_to(&self, field: &str) -> bool {
        self.writes.iter().any(|(name, _)| *name == field)
    }

    pub fn on_heights(change: Change<'a>) -> Self {
        let new_relief = change == Change::Replace;
        Self { writes: vec![(HEIGHT, change)], takes_mask: true, new_relief, ..Self::default() }
    }

    pub fn on_cells(change: Change<'a>, heights: Follow) -> Self {
        let mirror = (heights == Follow::Mirror).then_some((HEIGHT, Change::Mirror));
        Self { writes: mirror.into_iter().chain([(CELLS, change)]).collect(), ..Self::default() }
    }

    /// The same on a named field in place of the heights, whose measures then stay.
    pub fn on_field(mut self, field: &'a str) -> Self {
        if field != HEIGHT {
            self.new_relief = false;
            self.lays = None;
            self.writes.retain(|(name, _)| *name != CELLS && *name != FLOW);
            self.writes.iter_mut().filter(|(name, _)| *name == HEIGHT).for_each(|(name, _)| *name = field);
        }
        self
    }

    /// The same under a mask, whose weights come from the named field.
    pub fn masked(mut self, source: &'a str) -> Self {
        self.is_masked = true;
        self.reads.push(source);
        self.scratch_words += 2;
        self.new_relief = false;
        // A measure would describe what the op made, and not what the mask lets through.
        let measures = self.writes.iter_mut().filter(|(_, change)| matches!(change, Change::Measure(_)));
        measures.for_each(|(_, change)| *change = Change::Discard);
        self
    }

    /// The fields that it works on, which are stored before it runs.
    pub fn targets(&self) -> impl Iterator<Item = &'a str> {
        let stored =
            self.writes.iter().filter(|(_, change)| matches!(change, Change::Update | Change::Replace));
        stored.map(|(name, _)| *name)
    }

    /// The fields whose earlier values matter to it.
    pub fn depends_on(&self) -> impl Iterator<Item = &'a str> {
        let kept = self.writes.iter().filter(|(_, change)| self.is_masked || *change == Change::Update);
        self.reads.iter().copied().chain(kept.map(|(name, _)| *name))
    }

    /// The layers that it changes, the chief one last.
    pub fn layers(&self) -> impl Iterator<Item = Layer> {
        let layer =
            |name| [(HEIGHT, Layer::Height), (CELLS, Layer::Cells)].into_iter().find(|pair| pair.0 == name);
        let written = self.writes.iter().filter_map(move |(name, _)| Some(layer(*name)?.1));
        written.chain(self.map).chain(self.covers_ground.then_some(Layer::Height))
    }
}
