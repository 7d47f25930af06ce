//! Stream-power erosion, coarse to fine. `wgsl/common/erosion.wgsl` says what a point's two words are.

mod passes;

use glam::{IVec2, UVec2, ivec2};

use crate::base::Choice;
use crate::compute::cpu::{Input, Status, above};
use crate::compute::{Executor, Field, Uniform};
use crate::ops::prelude::*;
use crate::terrain::slope::drops;
pub use passes::Passes;

params! {
    /// Fills the pits and lets streams cut branching valleys that drain to the border.
    pub struct Erode {
        /// how deep streams cut
        strength: f64 = 1.0, in 0.0..=8.0;
        /// degrees beyond which valley sides give way
        talus: f64 = 33.0, in 1.0..=89.0;
        /// degrees of fall that small streams keep; at 0 valley floors wear flat
        grade: f64 = 4.0, in 0.0..=60.0;
        /// how far streams stray from the steepest way down
        wander: f64 = 0.95, in 0.0..=1.0;
        /// how much ridges are rounded
        softness: f64 = 0.3, in 0.0..=1.0;
        /// a sea level, the recipe's if left out on the heights: streams end there, the sea floor stays as it is, and land stays land
        base: Option<f64>, in HEIGHTS;
    }
}

impl Op for Erode {
    fn effects(&self) -> Effects<'_> {
        Effects {
            writes: vec![(HEIGHT, Change::Update)],
            parts: vec![Part::DrainedArea],
            takes_mask: true,
            is_random: true,
            reads_sea_level: self.base.is_none(),
            scratch_words: 2,
            ..Effects::default()
        }
    }

    fn ignores(&self) -> Ignored {
        (self.strength == 0.0).then_some((&["talus", "softness"], "strength = 0"))
    }

    async fn run(&self, cx: &mut Context<'_>) -> Result<()> {
        let is_on_heights = cx.field == HEIGHT;
        if is_on_heights {
            // Free the earlier drained area before the new one is allocated.
            cx.state.terrain_mut().set_drained_area(None);
        }
        let sea_level = if is_on_heights { cx.sea_level } else { None };
        let erode = Self { base: self.base.or(sea_level), ..*self };
        let before = &cx.state.fields()[cx.field];
        let [heights, drained_area] =
            erode.erode(cx.executor, before, cx.step.key, cx.state.cell_size()).await?;
        cx.state.fields_mut().insert(cx.field, heights);
        if is_on_heights {
            cx.state.terrain_mut().set_drained_area(Some(drained_area));
        }
        Ok(())
    }
}

/// Valleys are laid out on the first level whose longer side is at most this.
const COARSEST_SIDE: u32 = 130;
/// Passes of carving on the coarsest level, and on each finer one. Finer levels than these only gain detail.
const PASSES: [u32; 7] = [260, 90, 44, 24, 12, 4, 2];
/// The share of its drop, in 65,536ths, that a point with nothing upstream loses in each pass of each level.
const STRENGTHS: [f64; 7] = [450.0, 700.0, 850.0, 1000.0, 1200.0, 1500.0, 1500.0];

/// Seven times this still leaves a slope some of its 256 parts.
const MOST_WANDER: f64 = 35.0;
/// The share of its bulge, in 65,536ths, that the softest ridge loses in a pass.
const MOST_CREEP: f64 = 8192.0;

impl Erode {
    /// The points that would drain through each, as water runs over the heights with no wear, to the border or the sea.
    pub async fn flow(
        executor: &mut Executor,
        heights: &Field,
        cell_size: f64,
        sea_level: Option<f64>,
    ) -> Result<Field> {
        let unworn = Self { strength: 0.0, base: sea_level, ..Self::default() };
        let [_, flow] = unworn.erode(executor, heights, Key::new(0, "erode", 0), cell_size).await?;
        Ok(flow)
    }

    /// The eroded heights, and the number of points that drain through each.
    async fn erode(
        &self,
        executor: &mut Executor,
        heights: &Field,
        key: Key,
        cell_size: f64,
    ) -> Result<[Field; 2]> {
        let halved = |size: &Size| Size { width: size.width / 2 + 1, height: size.height / 2 + 1 };
        let coarser = |size: &Size| (size.width.max(size.height) > COARSEST_SIDE).then(|| halved(size));
        let sizes = Vec::from_iter(std::iter::successors(Some(heights.size), coarser));
        let levels = sizes.len() as u32;
        let base = self.base.map_or(Fixed::MIN, Fixed::new);
        let monitor = executor.monitor.clone();
        let mut state: Option<Field> = None;
        for (stage, (level, &size)) in (0..).zip((0..levels).zip(&sizes).rev()) {
            let talus = drops(self.talus, cell_size * f64::from(1 << level));
            let erosion = Erosion {
                key: key.child(stage),
                talus: if self.strength > 0.0 { talus } else { UVec2::MAX },
                level,
                base,
                strength: (self.strength * STRENGTHS[(stage as usize).min(STRENGTHS.len() - 1)]) as u32,
                // The same stream drains four times the points on each finer level.
                grade: drops(self.grade, cell_size * f64::from(1 << (levels - 1))).x,
                wander: (self.wander * MOST_WANDER) as u32,
                creep: (self.softness * self.strength.min(1.0) * MOST_CREEP) as u32,
            };
            let kernel = |pass| Once(erosion, pass);
            let repeated = |drains, count| Passes { erosion, drains, count };
            let mut points = match state.take() {
                Some(coarse) => executor.make(&kernel(Pass::Refine), &[&coarse, heights], size).await?,
                None => {
                    let mut water = executor.make(&kernel(Pass::Flood), &[heights], size).await?;
                    executor
                        .iterate(&mut water, size.width + size.height, |count| repeated(true, count))
                        .await?;
                    executor.make(&kernel(Pass::Wet), &[&water], size).await?
                }
            };
            executor.trim().await?;
            let passes = PASSES.get(stage as usize).copied().unwrap_or(0);
            let carve = executor.iterate(&mut points, passes, |count| repeated(false, count));
            monitor.within(stage..stage + 1, levels, carve).await?;
            state = Some(points);
        }
        executor.trim().await?;
        let points = &state.expect("there is a level");
        let eroded = executor.make(&Take { areas: false, base }, &[points, heights], heights.size).await?;
        Ok([eroded, executor.make(&Take { areas: true, base }, &[points, heights], heights.size).await?])
    }
}

choice! {
    enum Pass { Flood = "flood", Wet = "wet", Refine = "refine" }
}

uniform! {
    #[derive(Clone, Copy)]
    struct Erosion {
        key: Key, talus: UVec2, level: u32, base: Fixed, strength: u32, creep: u32, grade: u32, wander: u32,
    }
}

/// A pass that starts a level.
struct Once(Erosion, Pass);

impl Uniform for Once {
    fn bytes(&self) -> Vec<u8> {
        self.0.bytes()
    }
}

impl Kernel for Once {
    const SHADER: Shader = shader!("ops/erode");
    const FORMAT: Format = Format::Words(2);

    fn footprint(&self) -> Footprint {
        // Two of the passes read the original heights, whose rows are closer together.
        let halo = if self.1 == Pass::Wet { 0 } else { 3 << self.0.level };
        Footprint { halo, cost: 8 }
    }

    fn cpu(&self, job: cpu::Job) -> Result<()> {
        let cpu::Job { inputs: [source, original, ..], status, .. } = job;
        let last = job.last();
        match self.1 {
            Pass::Flood => job.points(|at, _| flood(&self.0, source, at, last)),
            Pass::Wet => job.points(|at, _| {
                let [water, ground] = source.row(at.y).as_chunks().0[at.x as usize];
                status.note_saturation(water == i32::MAX && ground != i32::MAX);
                [water, DRY]
            }),
            Pass::Refine => job.points(|at, _| refine(&self.0, source, original, at, status)),
        }
    }

    fn gpu(&self, job: gpu::Job) -> Result<impl Iterator<Item = gpu::Command>> {
        job.entry(self.1.name()).bands()
    }
}

uniform! {
    /// The heights of the finest level, or the areas of its streams. The second input is the original heights.
    struct Take { areas: bool, base: Fixed }
}

impl Kernel for Take {
    const SHADER: Shader = Once::SHADER;

    fn cpu(&self, job: cpu::Job) -> Result<()> {
        let [source, original, ..] = job.inputs;
        job.rows(|y, row| {
            let points = source.row(y).as_chunks().0.iter().zip(original.row(y));
            for (to, ([height, stream], was)) in row.iter_mut().zip(points) {
                *to = if self.areas { stream >> 4 } else { keep_coast(*height, *was, *height, self.base) };
            }
        })
    }
}

/// Keeps a point on its own side of the coast. One that `was` sea floor keeps that height. One that was land stays
/// above `base`, by an eighth of what `nearby` is above it. The lowest `base` stands for no sea.
fn keep_coast(height: i32, was: i32, nearby: i32, base: Fixed) -> i32 {
    if base == Fixed::MIN {
        height
    } else if was <= base.0 {
        was
    } else {
        height.max(base.0.wrapping_add_unsigned((above(was.min(nearby), base.0) / 8).max(1)))
    }
}

type Point = [i32; 2];

/// Neighbours are numbered 0 to 8 in rows, so a point's own number means that it drains nowhere.
const NOWHERE: i32 = 4;
/// The most that a float holds exactly.
const MOST_AREA: i32 = 0xff_ffff;
/// The stream of a point that drains only itself.
const DRY: i32 = 16 + NOWHERE;

fn flood(params: &Erosion, original: Input, at: IVec2, last: IVec2) -> Point {
    let ground = original.at(at << params.level);
    let is_outlet = ground <= params.base.0 || at.min(last - at).min_element() == 0;
    [if is_outlet { ground } else { i32::MAX }, ground]
}

fn mean(a: i32, b: i32) -> i32 {
    (a >> 1) + (b >> 1) + (a & b & 1)
}

fn refine(params: &Erosion, coarse: Input, original: Input, at: IVec2, status: &Status) -> Point {
    let odd: IVec2 = at & 1;
    let corner: IVec2 = at >> 1;
    let point = |at: IVec2| coarse.row(at.y).as_chunks::<2>().0[at.x.min(coarse.last().x) as usize];
    // A new point lies between two old ones, or at the crossing of two such pairs.
    let [a, b, c, d] = [IVec2::ZERO, odd, ivec2(odd.x, 0), ivec2(0, odd.y)].map(|step| point(corner + step));
    let way = NOWHERE + odd.x + 3 * odd.y;
    let was = |step: IVec2| original.at((at + step) << params.level);
    let kept = |height: i32, nearby: i32| keep_coast(height, was(IVec2::ZERO), nearby, params.base);
    if way == NOWHERE {
        return [kept(a[0], a[0]), (4 * (a[1] >> 4) - 3).min(MOST_AREA) << 4 | a[1] & 15];
    }
    let is_stream = |(p, q, ahead): &(Point, Point, i32)| p[1] & 15 == *ahead || q[1] & 15 == 8 - ahead;
    // Where two streams cross, the lower one keeps the point.
    let pairs = [(a, b, way), (c, d, 6)].into_iter().take(1 + usize::from(odd == IVec2::ONE));
    if let Some((p, q, ahead)) = pairs.filter(is_stream).min_by_key(|(p, q, _)| mean(p[0], q[0])) {
        let (upper, way) = if p[0] > q[0] { (p, ahead) } else { (q, 8 - ahead) };
        return [kept(mean(p[0], q[0]), upper[0]), (4 * (upper[1] >> 4)).min(MOST_AREA) << 4 | way];
    }
    let coarsely = mean(mean(was(-odd), was(odd)), mean(was(odd * ivec2(1, -1)), was(odd * ivec2(-1, 1))));
    let middle = mean(mean(a[0], b[0]), mean(c[0], d[0]));
    let lowest = a[0].min(b[0]).min(c[0]).min(d[0]);
    // A quarter of the height, moved by what the original has at this point and the coarser level lacks.
    let quarter = (middle >> 2) + (was(IVec2::ZERO) >> 2) - (coarsely >> 2);
    let height = quarter.clamp(i32::MIN >> 2, i32::MAX >> 2) << 2;
    status.note_saturation(quarter > i32::MAX >> 2 || (quarter < i32::MIN >> 2 && lowest <= params.base.0));
    let height = if lowest > params.base.0 { height.max(mean(lowest, mean(lowest, middle))) } else { height };
    [kept(height, a[0].max(b[0]).max(c[0]).max(d[0])), DRY]
}
