//! What holds for every dungeon.

use terrakiln::{Dungeon, Rect, Tile};

use crate::support::world;

fn tiles(area: &Rect) -> impl Iterator<Item = [i64; 2]> + use<> {
    let Rect { x, y, w, h } = *area;
    (y..y + h).flat_map(move |y| (x..x + w).map(move |x| [x.into(), y.into()]))
}

fn check(map: &Dungeon, [min_leaf, max_leaf, min_room]: [u32; 3]) {
    let index = |[x, y]: [i64; 2]| (y * i64::from(map.width) + x) as usize;
    let mut covered = vec![0; map.tiles.len()];
    assert_eq!((map.leaves.len(), map.links.len() + 1), (map.rooms.len(), map.rooms.len()));
    for (leaf, room) in map.leaves.iter().zip(&map.rooms) {
        assert!([leaf.w, leaf.h].iter().all(|side| (min_leaf..=max_leaf).contains(side)), "{leaf:?}");
        assert!(room.w >= min_room && room.h >= min_room && room.x > leaf.x && room.y > leaf.y);
        assert!(
            room.x + room.w < leaf.x + leaf.w && room.y + room.h < leaf.y + leaf.h,
            "{room:?} in {leaf:?}"
        );
        assert!(tiles(room).all(|[x, y]| map.tile(x, y) == Tile::Room));
        tiles(leaf).for_each(|at| covered[index(at)] += 1);
    }
    assert!(covered.iter().all(|count| *count == 1), "the leaves tile the map");

    let (mut reached, mut frontier) = (vec![false; map.tiles.len()], Vec::from_iter(tiles(&map.rooms[0])));
    while let Some([x, y]) = frontier.pop() {
        if map.tile(x, y) != Tile::Solid && !std::mem::replace(&mut reached[index([x, y])], true) {
            assert!(
                x > 0 && y > 0 && x + 1 < map.width.into() && y + 1 < map.height.into(),
                "the border is solid"
            );
            frontier.extend([[x - 1, y], [x + 1, y], [x, y - 1], [x, y + 1]]);
        }
    }
    assert!(
        map.tiles.iter().zip(reached).all(|(tile, reached)| reached == (*tile != Tile::Solid)),
        "the floor is split"
    );
}

#[test]
fn ten_thousand_seeds_are_connected_with_each_room_inside_its_leaf() {
    for seed in 0..10_000 {
        check(world(&format!("seed = {seed}"), &["dungeon"]).dungeon().unwrap(), [6, 20, 3]);
    }
}

#[test]
fn thin_maps_and_the_smallest_leaves_work_too() {
    for seed in 0..200 {
        for (width, height) in [(3, 3), (3, 60), (61, 4), (23, 19)] {
            let step = format!("dungeon width={width} height={height} min_leaf=3 max_leaf=5 min_room=1");
            check(world(&format!("seed = {seed}"), &[&step]).dungeon().unwrap(), [3, 5, 1]);
        }
    }
}

#[test]
fn split_chance_decides_for_leaves_that_need_not_split() {
    let rooms = |chance| {
        world("", &[&format!("dungeon max_leaf=80 split_chance={chance}")]).dungeon().unwrap().leaves.clone()
    };
    assert_eq!(rooms(0).len(), 1);
    assert!(rooms(1).iter().all(|leaf| leaf.w < 12 && leaf.h < 12));
}
