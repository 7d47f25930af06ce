//! Says by brute force whether a small, connected graph can be drawn with no links crossing.
//!
//! By Wagner's theorem it can, unless its rooms can be merged along links into five that are all linked (K5), or into
//! six of which three are each linked to the other three (K3,3). This tries every way to share the rooms among five
//! or six groups. A set of rooms is a bit for each.

/// The number of groups in K5, and in K3,3.
const GROUP_COUNTS: [usize; 2] = [5, 6];

/// Whether the graph of these links is planar. It takes a few milliseconds for ten rooms, and far longer for more.
pub fn is_planar(room_count: usize, links: impl IntoIterator<Item = [usize; 2]>) -> bool {
    let mut neighbours = vec![0; room_count];
    for [a, b] in links {
        neighbours[a] |= 1 << b;
        neighbours[b] |= 1 << a;
    }
    !has_obstacle(&neighbours, 0, &mut Vec::new())
}

/// Whether the rooms from `room` on can be added to `groups`, or to new groups, so as to make K5 or K3,3.
fn has_obstacle(neighbours: &[u32], room: usize, groups: &mut Vec<u32>) -> bool {
    let [fewest, most] = GROUP_COUNTS;
    if groups.len() > most || groups.len() + neighbours.len() - room < fewest {
        return false;
    }
    if room == neighbours.len() {
        return is_obstacle(neighbours, groups);
    }
    let joins_a_group = (0..groups.len()).any(|group| {
        groups[group] ^= 1 << room;
        let is_found = has_obstacle(neighbours, room + 1, groups);
        groups[group] ^= 1 << room;
        is_found
    });
    groups.push(1 << room);
    let is_found = joins_a_group || has_obstacle(neighbours, room + 1, groups);
    groups.pop();
    is_found
}

/// Whether five or six groups are each connected, and are linked as K5 or K3,3 is.
fn is_obstacle(neighbours: &[u32], groups: &[u32]) -> bool {
    let beside = |rooms: u32| {
        let members = neighbours.iter().enumerate().filter(|(room, _)| rooms & (1 << room) != 0);
        members.fold(0, |all, (_, next)| all | next)
    };
    let is_connected = |group: &u32| {
        let first = 1 << group.trailing_zeros();
        (1..group.count_ones()).fold(first, |reached, _| reached | (beside(reached) & group)) == *group
    };
    if !groups.iter().all(is_connected) {
        return false;
    }
    let are_linked = |a: usize, b: usize| beside(groups[a]) & groups[b] != 0;
    if groups.len() == 5 {
        return (0..5).all(|a| (0..a).all(|b| are_linked(a, b)));
    }
    (0_u32..1 << 6).filter(|side| side.count_ones() == 3).any(|side| {
        let is_on_side = |group: &usize| side & (1 << group) != 0;
        (0..6).filter(is_on_side).all(|a| (0..6).all(|b| is_on_side(&b) || are_linked(a, b)))
    })
}

#[test]
fn the_graphs_of_five_and_six_rooms_that_are_not_planar_are_as_many_as_is_known() {
    let count_not_planar = |room_count: usize| {
        let pairs = Vec::from_iter((0..room_count).flat_map(|a| (0..a).map(move |b| [a, b])));
        let links_of = |chosen: u32| (0..pairs.len()).filter(move |pair| chosen & (1 << pair) != 0);
        (0..1 << pairs.len())
            .filter(|chosen| !is_planar(room_count, links_of(*chosen).map(|pair| pairs[pair])))
            .count()
    };
    assert_eq!(count_not_planar(5), 1);
    // Of the 32,768 graphs on six numbered rooms, 32,071 are planar. Six of the others are not connected: they are
    // K5 and a room with no link.
    assert_eq!(count_not_planar(6), 32_768 - 32_071 - 6);
}
