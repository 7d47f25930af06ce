//! What an op reads and writes, which is known before it runs.
//!
//! From its steps' effects alone, a world checks their order, works out the memory that they need, allocates each
//! field just before it is used, and drops those that are stale or finished with. It needs no table of ops.

use crate::base::{Packing, choice};
use crate::params::names::{CELLS, HEIGHT};

/// A kind of result that a world holds, and that can be shown or exported.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Layer {
    /// A height at each grid point.
    Height,
    /// A cell's state at each grid point.
    Cells,
    /// Rooms and halls, on a map of their own.
    Dungeon,
    /// An asteroid level.
    Level,
}

/// How the field of this name is stored: a bit for each cell, or a 32-bit word for each point.
pub fn format_of(field: &str) -> Packing {
    if field == CELLS { Packing::Bits } else { Packing::WORD }
}

/// What a step does to a field that it writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    /// The new values depend on the old.
    Update,
    /// The new values owe nothing to the old.
    Replace,
    /// The field becomes 0 everywhere, which need not be stored.
    Clear,
    /// The field becomes 1 on live cells and 0 elsewhere, which need not be stored.
    Mirror,
}

/// A piece of a world's state that a step may change, other than a field with a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Component {
    /// The number of points that drain through each point. It lasts until the heights change.
    DrainedArea,
    /// The centre lines of rivers and roads.
    Lines,
    /// The materials that are painted on the ground.
    Paint,
    /// The trees and rocks that stand on the ground.
    Objects,
    /// Where on the Earth the grid lies.
    Georeference,
    /// The floors of the dungeon or cave.
    Floors,
    /// The asteroid level.
    Level,
}

impl Component {
    /// The layer that counts as changed when this component is.
    fn layer(self) -> Option<Layer> {
        match self {
            Self::Paint | Self::Objects => Some(Layer::Height),
            Self::Floors => Some(Layer::Dungeon),
            Self::Level => Some(Layer::Level),
            Self::DrainedArea | Self::Lines | Self::Georeference => None,
        }
    }
}

/// Something that lies on the ground and must follow it when it changes. Features are laid in this order.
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

/// Everything that a step reads and writes. A debug build panics if a step writes anything else.
#[derive(Default)]
pub struct Effects<'a> {
    /// The fields that the step reads, which an earlier step must have written.
    pub reads: Vec<&'a str>,
    /// The fields that the step reads if an earlier step has written them, and otherwise does without.
    pub reads_if_present: Vec<&'a str>,
    /// Whether the recipe's sea level changes what the step does.
    pub reads_sea_level: bool,
    /// The fields that the step writes, in order. The last decides what a bare `-o a.png` writes. Writing `cells`
    /// includes their tiles, their rule and their generation.
    pub writes: Vec<(&'a str, Change)>,
    /// What the step adds to or replaces, besides fields.
    pub components: Vec<Component>,
    /// The feature that the step lays. Such a step is run again whenever a later one changes the heights.
    pub lays: Option<Feature>,
    /// The working memory that the step needs, in 32-bit words for each point, besides two copies of each field
    /// that it writes.
    pub scratch_words: u32,
    /// Whether the op takes a mask. If it writes `height` it also takes a `field`, for which `height` then stands.
    pub takes_mask: bool,
    /// Whether the step has been given a mask. An op leaves this to [`Effects::masked`].
    pub is_masked: bool,
    /// Whether the step draws random numbers, so that its `variant` changes its result.
    pub is_random: bool,
    /// Whether the step gives the heights a new shape, so that they no longer look like the cells that they may
    /// have begun as. Pictures then stop drawing the sea around those cells.
    pub new_relief: bool,
}

impl<'a> Effects<'a> {
    /// The effects of an op that changes only the heights, or the field that its step names, under any mask.
    pub fn on_heights(change: Change) -> Self {
        let new_relief = change == Change::Replace;
        Self { writes: vec![(HEIGHT, change)], takes_mask: true, new_relief, ..Self::default() }
    }

    /// The effects of an op that changes the cells, which the heights may then mirror.
    pub fn on_cells(change: Change, heights: Follow) -> Self {
        let mut writes = Vec::new();
        if heights == Follow::Mirror {
            writes.push((HEIGHT, Change::Mirror));
        }
        writes.push((CELLS, change));
        Self { writes, ..Self::default() }
    }

    /// These effects for a step that works on `field` in place of the heights.
    pub fn on_field(mut self, field: &'a str) -> Self {
        if field == HEIGHT {
            return self;
        }
        // The ground is untouched, so nothing that describes it or follows it changes.
        self.new_relief = false;
        self.lays = None;
        self.components.retain(|component| *component != Component::DrainedArea);
        self.writes.retain(|(name, _)| *name != CELLS);
        for (name, _) in &mut self.writes {
            if *name == HEIGHT {
                *name = field;
            }
        }
        self
    }

    /// These effects for a step with a mask, whose weights come from the fields `sources`.
    pub fn masked(mut self, sources: impl IntoIterator<Item = &'a str>) -> Self {
        self.is_masked = true;
        self.reads.extend(sources);
        // One word is the weight, and one is the value from before the step.
        self.scratch_words += 2;
        self.new_relief = false;
        self
    }

    pub fn writes_to(&self, field: &str) -> bool {
        self.writes.iter().any(|(name, _)| *name == field)
    }

    /// Whether the step leaves a drained area that is true of the heights. Under a mask it would describe what the
    /// op made, and not what the mask let through.
    pub fn leaves_drained_area(&self) -> bool {
        self.components.contains(&Component::DrainedArea) && !self.is_masked
    }

    /// Whether the step makes a dungeon, a cave or an asteroid level, none of which lies on the grid.
    pub fn makes_map(&self) -> bool {
        self.components.iter().any(|component| matches!(component, Component::Floors | Component::Level))
    }

    /// The fields that the step updates or replaces, which the world allocates before it runs.
    pub fn targets(&self) -> impl Iterator<Item = &'a str> {
        let stored =
            self.writes.iter().filter(|(_, change)| matches!(change, Change::Update | Change::Replace));
        stored.map(|(name, _)| *name)
    }

    /// The fields whose earlier values matter to the step.
    pub fn depends_on(&self) -> impl Iterator<Item = &'a str> {
        let read = self.reads.iter().chain(&self.reads_if_present).copied();
        let kept = self.writes.iter().filter(|(_, change)| self.is_masked || *change == Change::Update);
        read.chain(kept.map(|(name, _)| *name))
    }

    /// The layers that the step changes. The last becomes the world's latest layer.
    pub fn layers(&self) -> impl Iterator<Item = Layer> {
        let of_fields = self.writes.iter().filter_map(|(name, _)| match *name {
            HEIGHT => Some(Layer::Height),
            CELLS => Some(Layer::Cells),
            _ => None,
        });
        of_fields.chain(self.components.iter().filter_map(|component| component.layer()))
    }
}
