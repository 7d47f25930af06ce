//! The sizes that each engine takes.

use super::{Engine, Export};
use crate::base::{Choice, Result, Size, refuse};
use crate::formats::Options;
use crate::formats::tiling::Tiling;

/// Those that Unreal recommends. It takes any that is a row of whole sections, each of one of these many quads.
const UNREAL_SIDES: [u32; 7] = [127, 253, 505, 1009, 2017, 4033, 8129];
const UNREAL_SECTIONS: [u32; 6] = [7, 15, 31, 63, 127, 255];
const MOST_UNREAL_SECTIONS: u32 = 64;
const UNITY_SIDES: [u32; 8] = [33, 65, 129, 257, 513, 1025, 2049, 4097];
/// Terrain3D puts an import at the corner of a region, which has one of these sides.
const GODOT_REGIONS: [usize; 5] = [1024, 512, 256, 128, 64];

impl Engine {
    fn usual_sides(self) -> &'static [u32] {
        if self == Self::Unreal { &UNREAL_SIDES } else { &UNITY_SIDES }
    }

    fn takes(self, side: u32) -> bool {
        let quads = side.saturating_sub(1);
        let is_sections =
            |each: &u32| quads.is_multiple_of(*each) && (1..=MOST_UNREAL_SECTIONS).contains(&(quads / each));
        match self {
            Self::Unreal => UNREAL_SECTIONS.iter().any(is_sections),
            Self::Unity => UNITY_SIDES.contains(&side),
            Self::Godot => (2..=Size::MAX_HEIGHTS_SIDE).contains(&side),
        }
    }
}

fn checked(engine: Engine, [width, height]: [u32; 2]) -> Result<Size> {
    let most = Size::MAX_HEIGHTS_SIDE;
    if width.max(height) > most {
        refuse!(
            "{}'s tiles would come to {width}x{height}, and the limit is {most}: use fewer or smaller",
            engine.name()
        );
    }
    Ok(Size { width, height })
}

impl Export {
    /// How a grid of size `from` goes to an engine.
    pub fn new(engine: Engine, from: Size, options: &Options) -> Result<Self> {
        if let Some(side) = options.engine_size.filter(|side| !engine.takes(*side)) {
            let usual = Vec::from_iter(engine.usual_sides().iter().map(u32::to_string)).join(", ");
            let allowed =
                if engine == Engine::Godot { format!("2 to {}", Size::MAX_HEIGHTS_SIDE) } else { usual };
            refuse!("{} does not take a size of {side}: give one such as {allowed}", engine.name());
        }
        if engine == Engine::Godot {
            return Self::in_regions(from, options);
        }
        let counts = options.tiles;
        let shared = u32::from(options.shared_edges || engine == Engine::Unity);
        let whole = |axis: usize, side: u32| counts[axis] * (side - shared) + shared;
        // The next that loses no detail, or else the largest that fits.
        let next = |wanted: u32, count: u32| {
            let fits = |side: &u32| count * (side - shared) + shared <= Size::MAX_HEIGHTS_SIDE;
            let mut sides = engine.usual_sides().iter().copied().filter(fits);
            sides
                .clone()
                .find(|side| *side >= wanted)
                .or(sides.next_back())
                .unwrap_or(engine.usual_sides()[0])
        };
        let own = [0, 1].map(|axis| (from.sides()[axis] - shared).div_ceil(counts[axis]) + shared);
        let longer = own[0].max(own[1]);
        let sides = [0, 1].map(|axis| match (engine, options.engine_size) {
            (Engine::Unity, chosen) => chosen.unwrap_or(next(longer, counts[0].max(counts[1]))),
            (_, Some(chosen)) if own[axis] == longer => chosen,
            (_, Some(chosen)) => {
                next((own[axis] - 1) * (chosen - 1) / (longer - 1) + 1, counts[axis]).min(chosen)
            }
            (_, None) => next(own[axis], counts[axis]),
        });
        let size = checked(engine, [0, 1].map(|axis| whole(axis, sides[axis])))?;
        Ok(Self {
            engine,
            fast_exr: options.fast_exr,
            size,
            tiling: Tiling::new(size, counts, shared == 1),
            region: None,
        })
    }

    /// Terrain3D takes any size. Its regions share no edge, and tiles are cut between them.
    fn in_regions(from: Size, options: &Options) -> Result<Self> {
        let counts = options.tiles;
        let along = counts[usize::from(from.height > from.width)];
        let size = match options.engine_size {
            Some(side) => from.scaled(checked(Engine::Godot, [side * along; 2])?.width),
            None => from,
        };
        crate::formats::check_tiles(size, options)?;
        let mut tiling = Tiling::new(size, counts, false);
        let cut = || tiling.0.iter().filter(|cuts| cuts.len() > 1).flatten();
        let least = cut().map(|tile| tile.len()).min();
        let divides = |region: &usize| cut().all(|tile| tile.start.is_multiple_of(*region));
        let fitting = GODOT_REGIONS.into_iter().filter(|region| least.is_some_and(|least| *region <= least));
        let region = fitting.clone().find(divides).or(fitting.min());
        for (cuts, region) in
            tiling.0.iter_mut().zip([region; 2]).filter_map(|(cuts, region)| Some((cuts, region?)))
        {
            for index in 1..cuts.len() {
                cuts[index].start = (cuts[index].start + region / 2) / region * region;
                cuts[index - 1].end = cuts[index].start;
            }
        }
        Ok(Self { engine: Engine::Godot, size, tiling, region, fast_exr: options.fast_exr })
    }
}
