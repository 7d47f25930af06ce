//! Checks that a dungeon's leaves are a binary space partition of its map, with a room in each.

use serde_json::Value;
use terrakiln::{Dungeon, Rect};

/// Checks the partition, and that each room has its walls within its leaf. Leaves and rooms must be as large as the
/// `step` asks, unless they hold a prefab.
pub fn check_leaves(map: &Dungeon, step: &Value) {
    check_partition([0..map.width, 0..map.height], map.leaves.clone());
    assert_eq!(map.leaves.len(), map.rooms.len());
    let min_leaf = step["min_leaf"].as_u64().unwrap_or(6) as u32;
    let min_room = step["min_room"].as_u64().unwrap_or(3) as u32;
    for (number, (leaf, room)) in (0..).zip(map.leaves.iter().zip(&map.rooms)) {
        for (outer, inner) in spans(leaf).into_iter().zip(spans(room)) {
            assert!(outer.start < inner.start && inner.end < outer.end, "{room:?} is not within {leaf:?}");
        }
        if !map.prefabs.iter().any(|prefab| prefab.room == Some(number)) {
            assert!(leaf.w.min(leaf.h) >= min_leaf, "the leaf {leaf:?} is too small");
            assert!(room.w.min(room.h) >= min_room, "the room {room:?} is too small");
        }
    }
}

/// A rectangle, as its columns and its rows.
type Spans = [std::ops::Range<u32>; 2];

fn spans(area: &Rect) -> Spans {
    [area.x..area.x + area.w, area.y..area.y + area.h]
}

/// Checks that `area` is its one leaf, or can be cut straight across into two parts of which the same is true.
fn check_partition(area: Spans, mut leaves: Vec<Rect>) {
    if let [leaf] = &leaves[..] {
        assert_eq!(spans(leaf), area, "the leaves do not tile the map");
        return;
    }
    for axis in 0..2 {
        leaves.sort_by_key(|leaf| spans(leaf)[axis].start);
        let mut cut = area[axis].start;
        for count in 1..leaves.len() {
            cut = cut.max(spans(&leaves[count - 1])[axis].end);
            if cut == spans(&leaves[count])[axis].start {
                let [mut before, mut after] = [area.clone(), area];
                before[axis].end = cut;
                after[axis].start = cut;
                check_partition(after, leaves.split_off(count));
                check_partition(before, leaves);
                return;
            }
        }
    }
    panic!("no straight cut divides the leaves of {area:?}");
}
