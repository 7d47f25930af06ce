//! Partitions a map by BSP so that each leaf holds one node of a drawing, and is large enough for that node's room.
//!
//! The nodes are divided first, each time at a wide gap near their middle. That gives each part of the tree a least
//! width and height. The cuts are then made from the root down, each as near to its gap as those sizes allow.

use glam::{DVec2, IVec2, UVec2};

use crate::base::SharedSort;
use crate::dungeon::Rect;

/// What a part of the map must be able to hold, in tiles.
#[derive(Clone, Copy)]
pub struct Need {
    /// The least width and height.
    pub size: IVec2,
    /// The first position, and the position past the last, of a rectangle that the part must cover.
    pub cover: Option<[IVec2; 2]>,
}

/// A part of the map, with its nodes divided but its cuts not yet made.
struct Part {
    need: Need,
    division: Division,
}

enum Division {
    /// The index of the only node.
    Node(usize),
    /// Two parts, with the west or north one first. They would best be cut apart at the column or row `gap`.
    Halves { axis: usize, gap: f64, halves: Box<[Part; 2]> },
}

/// A finished partition.
pub struct Partition {
    /// The leaf of each node.
    pub leaves: Vec<Rect>,
    /// Each cut, as a line of no width or no height, the first cut first.
    pub cuts: Vec<Rect>,
}

/// Partitions a map of this size among nodes at these points, or returns `None` if their needs do not fit that way.
pub fn partition(size: [u32; 2], points: &[DVec2], needs: &[Need]) -> Option<Partition> {
    let end = UVec2::from(size).as_ivec2();
    let mut points = points.to_vec();
    keep_covers_outermost(&mut points, needs, end);
    let mut nodes = Vec::from_iter(0..points.len());
    let root = divide(&mut nodes, [DVec2::ZERO, end.as_dvec2()], &points, needs);
    let is_covered =
        root.need.cover.is_none_or(|[low, high]| low.min_element() >= 0 && high.cmple(end).all());
    if !is_covered || root.need.size.cmpgt(end).any() {
        return None;
    }

    let map = Rect::new([0, 0], size);
    let mut partition = Partition { leaves: vec![map; points.len()], cuts: Vec::new() };
    let mut queue = std::collections::VecDeque::from([(root, map)]);
    while let Some((part, area)) = queue.pop_front() {
        match part.division {
            Division::Node(node) => partition.leaves[node] = area,
            Division::Halves { axis, gap, halves } => {
                let [first, second] = *halves;
                let mut least = area.low()[axis] as i32 + first.need.size[axis];
                let mut greatest = area.end()[axis] as i32 - second.need.size[axis];
                if let Some([_, high]) = first.need.cover {
                    least = least.max(high[axis]);
                }
                if let Some([low, _]) = second.need.cover {
                    greatest = greatest.min(low[axis]);
                }
                let cut = (gap.round() as i32).clamp(least, greatest) as u32;
                let mut first_end = area.end();
                let mut second_low = area.low();
                first_end[axis] = cut;
                second_low[axis] = cut;
                partition.cuts.push(Rect::between(second_low, first_end));
                queue.push_back((first, Rect::between(area.low(), first_end)));
                queue.push_back((second, Rect::between(second_low, area.end())));
            }
        }
    }
    Some(partition)
}

/// Moves inwards each node that lies between another's covered rectangle and the border, if its leaf has no room there. `end`
/// is the map's size.
fn keep_covers_outermost(points: &mut [DVec2], needs: &[Need], end: IVec2) {
    let Some((covering, [low, high])) =
        needs.iter().enumerate().find_map(|(node, need)| Some((node, need.cover?)))
    else {
        return;
    };
    let pinned = points[covering];
    for (point, need) in points.iter_mut().zip(needs).filter(|(_, need)| need.cover.is_none()) {
        *point = DVec2::select(low.cmplt(need.size), point.max(pinned + 1.0), *point);
        *point = DVec2::select((end - high).cmplt(need.size), point.min(pinned - 1.0), *point);
    }
}

/// Divides the nodes that lie in the rectangle between two corners, again and again.
fn divide(nodes: &mut [usize], [low, high]: [DVec2; 2], points: &[DVec2], needs: &[Need]) -> Part {
    if let [node] = *nodes {
        return Part { need: needs[node], division: Division::Node(node) };
    }
    let sort = |nodes: &mut [usize], axis: usize| {
        nodes.order_by(|a, b| points[*a][axis].total_cmp(&points[*b][axis]))
    };
    // For each axis, the merit of its best gap and the number of nodes before that. The longer side is much preferred.
    let [across, down] = [0, 1].map(|axis| {
        sort(nodes, axis);
        let fewest = nodes.len().div_ceil(3);
        let side = (high - low)[axis];
        let merit =
            |count: usize| (points[nodes[count]][axis] - points[nodes[count - 1]][axis]) * side * side;
        let choices = (fewest..=nodes.len() - fewest).map(|count| (merit(count), count));
        choices.max_by(|a, b| a.0.total_cmp(&b.0)).expect("there are two nodes or more")
    });
    let (axis, count) = if across.0 > down.0 { (0, across.1) } else { (1, down.1) };
    sort(nodes, axis);
    let gap = points[nodes[count - 1]][axis].midpoint(points[nodes[count]][axis]);

    let (before, after) = nodes.split_at_mut(count);
    let mut first_high = high;
    let mut second_low = low;
    first_high[axis] = gap;
    second_low[axis] = gap;
    let halves =
        [divide(before, [low, first_high], points, needs), divide(after, [second_low, high], points, needs)];
    let need = side_by_side(halves[0].need, halves[1].need, axis);
    Part { need, division: Division::Halves { axis, gap, halves: Box::new(halves) } }
}

/// The need of two parts that follow one another along an axis. Only one of them may have a rectangle to cover.
fn side_by_side(first: Need, second: Need, axis: usize) -> Need {
    let mut size = first.size.max(second.size);
    size[axis] = first.size[axis] + second.size[axis];
    let along = IVec2::AXES[axis];
    let with_second = first.cover.map(|[low, high]| [low, high + along * second.size]);
    let with_first = second.cover.map(|[low, high]| [low - along * first.size, high]);
    Need { size, cover: with_second.or(with_first) }
}
