//! Builds the floors of a dungeon that follows a flow, or finds the size of map that it needs.

use std::sync::Arc;

use super::layout::Layout;
use super::plan::Plan;
use super::rooms::place_rooms;
use super::router::{Router, Stuck};
use super::wording::listed;
use crate::base::{Cause, Key, Monitor, Result};
use crate::dungeon::floors::{Attempt, Contents, Floors, Misfit};
use crate::dungeon::prefab_mask::PrefabMask;
use crate::dungeon::{Dungeon, MAX_SIDE, Settings};

/// The most attempts that a floor gets. An attempt at a flow costs more than at a plain dungeon, and succeeds more often.
const MAX_ATTEMPTS: u32 = 36;
/// The fewest attempts that a floor gets, however large it is.
const MIN_ATTEMPTS: u32 = 12;
/// The number of tiles in all of a floor's attempts together, between those limits.
const TILES_TRIED: u32 = 400_000;
/// The attempts that a floor gets on the first larger map that is tried. Each later map gives one more, up to
/// [`MIN_ATTEMPTS`]. They are the first of those that it would get if that map were asked for, so a map that is named
/// does fit.
const TRIAL_ATTEMPTS: u32 = 4;
/// The most larger maps that are built in search of one that fits. Those whose area is plainly too small do not count.
const MAX_SIZES: u32 = 20;

/// A flow, and how its floors are to be built.
pub struct FlowBuilder<'a> {
    pub plan: &'a Plan,
    /// The sizes and shapes of leaves, rooms and halls, and the number of loops. The map's size is not read from here.
    pub settings: &'a Settings,
    /// The number of rooms besides the flow's and the prefabs, or `None` for as many as fill the map. It is at least
    /// the number of loops.
    pub extra_rooms: Option<u32>,
}

/// The next size of map to try, with about a quarter more area. Of a long and thin map, only the short side grows.
fn larger([width, height]: [u32; 2]) -> [u32; 2] {
    let grown = |side: u32, other: u32| match side {
        _ if side > 2 * other => side,
        _ if other > 2 * side => side + side.div_ceil(4),
        _ => side + side.div_ceil(8),
    };
    [grown(width, height), grown(height, width)].map(|side| side.min(MAX_SIDE))
}

impl FlowBuilder<'_> {
    /// Builds every floor, from the top down. `contents` need not fit the map.
    ///
    /// If the floors do not fit, ever larger maps are built until one does, and the error gives that size.
    pub async fn build(&self, contents: &Contents, key: Key, monitor: &Monitor) -> Result<Vec<Arc<Dungeon>>> {
        let asked = contents.size;
        let attempts = (TILES_TRIED / (asked[0] * asked[1])).clamp(MIN_ATTEMPTS, MAX_ATTEMPTS);
        let error = match contents.clone().checked() {
            Err(error) => error,
            Ok(contents) => match self.build_floors(&contents, attempts, key, monitor).await? {
                Ok(floors) => return Ok(floors),
                Err((floor, misfit)) if !misfit.wants_larger_map() => {
                    return Err(contents.on_floor(floor, misfit.into_error()));
                }
                Err((floor, misfit)) => contents.on_floor(floor, misfit.into_error()),
            },
        };
        let mut size = asked;
        let mut sizes_tried = 0;
        loop {
            size = larger(size);
            let [width, height] = size;
            let contents = match (Contents { size, ..contents.clone() }).checked() {
                Ok(contents) => contents,
                Err(refusal) if refusal.is_because(Cause::DoesNotFit) && size != [MAX_SIDE; 2] => continue,
                Err(refusal) => return Err(error.followed_by(format_args!("on a larger map, {refusal}"))),
            };
            let attempts = MIN_ATTEMPTS.min(TRIAL_ATTEMPTS + sizes_tried);
            let Err((_, misfit)) = self.build_floors(&contents, attempts, key, monitor).await? else {
                let need =
                    format!("it needs a map of {width}x{height}, and this is {}x{}", asked[0], asked[1]);
                return Err(error.followed_by(need).because(Cause::DoesNotFit));
            };
            sizes_tried += u32::from(!misfit.is_of_area());
            if !misfit.wants_larger_map() || sizes_tried == MAX_SIZES || size == [MAX_SIDE; 2] {
                return Err(error.followed_by(format_args!(
                    "even on a map of {width}x{height}, {}",
                    misfit.into_error()
                )));
            }
            if misfit.is_hopeless() && !misfit.is_of_area() {
                size = larger(size);
            }
        }
    }

    /// Builds every floor at the size of `contents`, with this many attempts at each. The inner error is the number of a floor that did not fit, and why.
    async fn build_floors(
        &self,
        contents: &Contents,
        attempts: u32,
        key: Key,
        monitor: &Monitor,
    ) -> Result<Result<Vec<Arc<Dungeon>>, (u32, Misfit)>> {
        let mut floors = Floors::new(contents, key).with_attempts(attempts);
        loop {
            monitor.yield_now().await?;
            if let Some(failure) = floors.take_failure() {
                return Ok(Err(failure));
            }
            let Some(attempt) = floors.next(monitor)? else { return Ok(Ok(floors.done)) };
            floors.record(self.build_floor(&attempt).await);
        }
    }

    /// Makes one attempt at a floor, and says what did not fit if it fails.
    async fn build_floor(&self, attempt: &Attempt<'_>) -> Result<Dungeon, Misfit> {
        let Self { plan, settings, extra_rooms } = *self;
        let layout = Layout::new(plan, settings, extra_rooms, attempt).await?;
        let (mut map, prefabs) = place_rooms(&layout, settings, attempt)?;
        map.room_names = plan.flow.rooms.iter().map(|room| Some(room.name.clone())).collect();
        map.room_names.resize(map.rooms.len(), None);
        plan.place_stairs_and_keys(&mut map, attempt.settled_ends(&prefabs), attempt.exit_area)?;
        attempt.spend_pass().await?;

        let pairs = &layout.halls;
        let router = Router::new(&map, &prefabs, &mut attempt.key().named("doors").rng());
        let halls = router.route(pairs, layout.lines(&map), attempt).await?.map_err(|stuck| {
            let Stuck::At(hall) = stuck else { return Misfit::flow_crowded() };
            let names = pairs[hall]
                .map(|room| map.room_name(room).or(layout.nodes[room].prefab.map(|prefab| &*prefab.name)));
            Misfit::flow_halls(&listed(names.into_iter().flatten()))
        })?;
        for (pair, hall) in pairs.iter().zip(&halls) {
            map.dig(hall);
            map.links.push(pair.map(|room| room as u32));
        }
        plan.place_gates(&mut map, &halls);
        let prefab_mask = PrefabMask::new(&map, &prefabs);
        if settings.hall_width > 1 {
            map.widen(&halls, settings.hall_width, &prefab_mask, attempt).await?;
        }
        map.list_doors(&halls);
        attempt.furnish(map, &prefabs, &prefab_mask).await
    }
}
