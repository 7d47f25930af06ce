//! Stream-power erosion, coarse to fine. `wgsl/compute/erode.wgsl` says what a point's two words are.

use glam::{IVec2, ivec2};

use super::field::{Input, above, part_of};
use crate::pass::Erosion;
use crate::random::Key;

type Point = [i32; 2];

/// Neighbours are numbered 0 to 8 in rows, so a point's own number means that it drains nowhere.
const NOWHERE: i32 = 4;
const MOST_AREA: i32 = 0xff_ffff;
/// The stream of a point that drains only itself.
pub const DRY: i32 = 16 + NOWHERE;

pub fn flood(params: &Erosion, original: Input, at: IVec2, last: IVec2) -> Point {
    let ground = original.at(at << params.level);
    let is_outlet = ground <= params.base || at.min(last - at).min_element() == 0;
    [if is_outlet { ground } else { i32::MAX }, ground]
}

/// One word of each point of a row, with `beyond` at both ends and for a row outside the field.
#[inline(always)]
fn padded(source: Input, y: i32, word: usize, beyond: i32) -> Vec<i32> {
    let mut words = vec![beyond; source.size.width as usize + 2];
    if (0..=source.last().y).contains(&y) {
        for (to, point) in words[1..].iter_mut().zip(source.row(y).as_chunks::<2>().0) {
            *to = point[word];
        }
    }
    words
}

/// Water sinks to just above its lowest neighbour. The rise is random, so that streams wander over a filled pit.
#[inline(always)]
pub fn drain(params: &Erosion, source: Input, y: i32, row: &mut [Point]) {
    let (count, key) = (row.len(), Key::from_words(params.key));
    let [north, here, south] = [
        padded(source, y - 1, 0, i32::MAX),
        padded(source, y, 0, i32::MAX),
        padded(source, y + 1, 0, i32::MAX),
    ];
    let (north, here, south, points) = (
        &north[..count + 2],
        &here[..count + 2],
        &south[..count + 2],
        &source.row(y).as_chunks::<2>().0[..count],
    );
    for x in 0..count {
        let lowest = north[x]
            .min(north[x + 1])
            .min(north[x + 2])
            .min(here[x])
            .min(here[x + 2])
            .min(south[x])
            .min(south[x + 1])
            .min(south[x + 2]);
        let drawn = key.hash(x as u32, y as u32, 1) >> 28;
        let rise = ((8 + drawn * drawn * drawn / 8).min(256) << params.level) as i32;
        row[x] = [points[x][0].min(points[x][1].max(lowest.min(i32::MAX - rise) + rise)), points[x][1]];
    }
}

/// A logarithm with 23 bits of fraction, from a float's bits. The conversion is exact, and nothing is rounded.
#[inline(always)]
fn log_of(area: i32) -> u32 {
    (area as f32).to_bits() - 0x3f80_0000
}

/// About 16 times the square root of the number with this logarithm.
#[inline(always)]
fn root(logarithm: u32) -> u32 {
    (logarithm >> 1 & 0x7f_ffff | 0x80_0000) >> (19 - (logarithm >> 24))
}

struct Survey {
    area: i32,
    /// The steepest way down: its score, its neighbour and its drop.
    score: u32,
    way: i32,
    drop: u32,
    /// The drops to the side neighbours, less the rises, over 8.
    bulge: i32,
}

/// No neighbour's stream has this number, so it marks those beyond the border.
const OUTSIDE: i32 = 15;

#[inline(always)]
fn look(survey: &mut Survey, here: i32, [there, stream]: Point, [luck, wander]: [u32; 2], way: i32) {
    let (there, corner) = (if stream == OUTSIDE { here } else { there }, way & 1 == 0);
    let drop = above(here, there);
    // A little luck in each slope keeps streams off the grid's eight directions.
    let score = part_of(drop >> 1, (256 - (luck >> (3 * way) & 7) * wander) * if corner { 181 } else { 256 })
        + drop.min(1);
    survey.area += if stream & 15 == 8 - way { stream >> 4 } else { 0 };
    survey.way = if score > survey.score { way } else { survey.way };
    survey.drop = if score > survey.score { drop } else { survey.drop };
    survey.score = survey.score.max(score);
    survey.bulge += if corner { 0 } else { (here >> 3) - (there >> 3) };
}

#[inline(always)]
pub fn carve(params: &Erosion, source: Input, y: i32, row: &mut [Point]) {
    let (count, key, params) = (row.len(), Key::from_words(params.key), *params);
    let heights = [padded(source, y - 1, 0, 0), padded(source, y, 0, 0), padded(source, y + 1, 0, 0)];
    let streams =
        [padded(source, y - 1, 1, OUTSIDE), padded(source, y, 1, OUTSIDE), padded(source, y + 1, 1, OUTSIDE)];
    let [heights, streams] = [&heights, &streams].map(|rows| rows.each_ref().map(|row| &row[..count + 2]));
    for (x, point) in row.iter_mut().enumerate() {
        let (here, luck) = (heights[1][x + 1], key.hash(x as u32, y as u32, 0));
        let mut survey = Survey { area: 1, score: 0, way: NOWHERE, drop: 0, bulge: 0 };
        // Written out, because a loop here would keep the one over the row from vectorising.
        macro_rules! look_each {
            ($($way:literal)*) => { $(look(&mut survey, here, [heights[$way / 3][x + $way % 3], streams[$way / 3][x + $way % 3]], [luck, params.wander], $way);)* };
        }
        look_each!(0 1 2 3 5 6 7 8);

        let Survey { way, drop, bulge, .. } = survey;
        let (area, corner) = (survey.area.min(MOST_AREA), way & 1 == 0);
        let power =
            (((root(log_of(area)) * params.strength) >> 4).min(40_000) * if corner { 181 } else { 256 }) >> 8;
        let stands = if corner { params.talus.y } else { params.talus.x };
        let kept = part_of(params.grade, root((24 << 23) - log_of(area)));
        let worn = part_of(drop.saturating_sub(kept) >> 1, power)
            + (drop.saturating_sub(stands) >> 3)
            + part_of(bulge.max(0) as u32, params.creep);
        let room = drop.saturating_sub((drop >> 2).max(4 << params.level)).min(above(here, params.base));
        *point = [here.wrapping_sub_unsigned(worn.min(room >> 1) << 1), area << 4 | way];
    }
}

fn mean(a: i32, b: i32) -> i32 {
    (a >> 1) + (b >> 1) + (a & b & 1)
}

pub fn refine(params: &Erosion, coarse: Input, original: Input, at: IVec2) -> Point {
    let (odd, corner): (IVec2, IVec2) = (at & 1, at >> 1);
    let point = |at: IVec2| coarse.row(at.y).as_chunks::<2>().0[at.x.min(coarse.last().x) as usize];
    // A new point lies between two old ones, or at the crossing of two such pairs.
    let [a, b, c, d] = [IVec2::ZERO, odd, ivec2(odd.x, 0), ivec2(0, odd.y)].map(|step| point(corner + step));
    let way = NOWHERE + odd.x + 3 * odd.y;
    if way == NOWHERE {
        return [a[0], (4 * (a[1] >> 4) - 3).min(MOST_AREA) << 4 | a[1] & 15];
    }
    let is_stream = |(p, q, ahead): &(Point, Point, i32)| p[1] & 15 == *ahead || q[1] & 15 == 8 - ahead;
    // Where two streams cross, the lower one keeps the point.
    let pairs = [(a, b, way), (c, d, 6)].into_iter().take(1 + usize::from(odd == IVec2::ONE));
    if let Some((p, q, ahead)) = pairs.filter(is_stream).min_by_key(|(p, q, _)| mean(p[0], q[0])) {
        let (upper, way) = if p[0] > q[0] { (p, ahead) } else { (q, 8 - ahead) };
        return [mean(p[0], q[0]), (4 * (upper[1] >> 4)).min(MOST_AREA) << 4 | way];
    }
    let was = |step: IVec2| original.at((at + step) << params.level);
    let coarsely = mean(mean(was(-odd), was(odd)), mean(was(odd * ivec2(1, -1)), was(odd * ivec2(-1, 1))));
    let (middle, lowest) = (mean(mean(a[0], b[0]), mean(c[0], d[0])), a[0].min(b[0]).min(c[0]).min(d[0]));
    let height =
        ((middle >> 2) + (was(IVec2::ZERO) >> 2) - (coarsely >> 2)).clamp(-0x2000_0000, 0x1fff_ffff) << 2;
    [if lowest > params.base { height.max(mean(lowest, mean(lowest, middle))) } else { height }, DRY]
}
