//! The last stage of an attempt at a floor, which dungeons and caves share.

use super::Dungeon;
use super::floors::{Attempt, Contents, Misfit};
use super::placement::Placement;
use super::prefab_mask::PrefabMask;

/// A strict attempt fails if an exit in a prefab is nearer to the start than this fraction of the longest walk.
const MIN_EXIT_DEPTH: f64 = 0.7;

impl Attempt<'_> {
    /// Numbers the floor, links its prefabs' references and scatters its things. The map's tiles, stairs and keys
    /// must be finished.
    pub(super) async fn furnish(
        &self,
        mut map: Dungeon,
        prefabs: &[Placement<'_>],
        prefab_mask: &PrefabMask,
    ) -> Result<Dungeon, Misfit> {
        let Contents { floors, things, .. } = self.contents;
        if *floors > 1 {
            map.floor = Some([self.floor, *floors]);
        }
        map.link_references(prefabs);
        let exit = map.index(map.exit);
        // A flow decides for itself how deep its exit is.
        let wants_deep_exit = prefab_mask.covers(exit) && self.is_strict() && !map.has_flow();
        if wants_deep_exit || !things.is_empty() {
            self.spend_pass().await?;
            let distances = map.distances();
            if wants_deep_exit && distances.depth(exit) < MIN_EXIT_DEPTH {
                return Err(Misfit::shallow_exit());
            }
            map.scatter_things(self, &distances, prefab_mask).await?;
        }
        Ok(map)
    }
}
