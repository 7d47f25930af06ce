//! Tells the user what their tileset lacks for the floors that were drawn with it.

use super::Palette;
use crate::art::tiles::{Dressing, Face};
use crate::formats::Notes;
use crate::import::tiled::CORNERS;

impl Palette {
    /// The warnings about what the user's tileset lacks for these floors.
    pub fn warnings(&self, floors: &[Dressing]) -> Notes {
        let Some(tileset) = &self.user_tileset else { return Notes::new() };
        let mut warnings = Vec::from_iter(tileset.warning.clone());
        let count = self.missing_wall_count(floors);
        if count > 0 {
            let what = if self.has_corner_set() { "ways that corners can be wall" } else { "walls" };
            warnings.push(format!(
                "the Wang set has no tile for {count} of the {what}, which get the nearest that it has"
            ));
        }
        if !tileset.names_door && floors.iter().any(|floor| !floor.map.doors.is_empty()) {
            warnings.push("no tile has the class `door`, so doors look like floor".into());
        }

        let undrawn =
            floors.iter().flat_map(Dressing::fixtures).filter(|each| self.fixture_gid(each).is_none());
        let undrawn = Vec::from_iter(undrawn.map(|fixture| fixture.face));
        if undrawn.iter().any(|face| matches!(face, Face::Crack(_))) {
            warnings.push("no tile has the class `secret_door`, so secret doors look like plain wall".into());
        }
        if undrawn
            .iter()
            .any(|face| matches!(face, Face::Arrow(heading) if self.one_way_gid(*heading).is_none()))
        {
            warnings
                .push("no tile has the class `one_way_door`, so one-way doors look like any other".into());
        }
        warnings.into_iter().map(|warning| format!("  warning: {warning}")).collect()
    }

    /// How many of the floors' walls have no exact tile in the Wang set. For a corner set, it is how many arrangements
    /// of corners have none, whatever the floors.
    pub fn missing_wall_count(&self, floors: &[Dressing]) -> usize {
        let Some(set) = self.wang_set() else { return 0 };
        let mut has_tile = [false; 256];
        for tile in set.tiles.iter().filter(|tile| !self.is_floor(tile.id)) {
            has_tile[usize::from(tile.walls)] = true;
        }
        if set.counted == CORNERS {
            return (1..=255u8).filter(|rock| rock & !CORNERS == 0 && !has_tile[usize::from(*rock)]).count();
        }
        let count_on = |floor: &Dressing| {
            let walls = floor.map.area().positions().filter(|at| Face::of(floor.map, *at) == Face::Wall);
            walls.filter(|at| !has_tile[usize::from(floor.rock_around(*at) & set.counted)]).count()
        };
        floors.iter().map(count_on).sum()
    }
}
