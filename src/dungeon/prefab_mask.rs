//! Marks the tiles that belong to prefabs, so that no hall or tunnel is dug through them.

use super::Dungeon;
use super::placement::Placement;
use super::template::Cell;

/// For each tile of a map, whether it is a prefab's wall, floor or door. The list is empty if there are no prefabs.
pub struct PrefabMask(Vec<bool>);

impl PrefabMask {
    pub fn new(map: &Dungeon, prefabs: &[Placement]) -> Self {
        if prefabs.is_empty() {
            return Self(Vec::new());
        }
        let mut covered = vec![false; map.tiles.len()];
        for (at, cell) in prefabs.iter().flat_map(Placement::cells) {
            covered[map.index(at)] = cell != Cell::Outside;
        }
        Self(covered)
    }

    /// Whether the tile with this index belongs to a prefab.
    pub fn covers(&self, index: usize) -> bool {
        self.0.get(index) == Some(&true)
    }
}
