//! A stable sort that is compiled once, for lists whose sorting takes no time worth measuring.
//!
//! The standard library compiles its sort anew for each comparison, at about 2 kB of the browser's download each. This
//! one sorts indices through a function pointer, so all its callers share one copy. That makes it slower.

use std::cmp::Ordering;

/// Gives the same order as the standard library's `sort_by` and `sort_by_key`.
pub trait SharedSort<T> {
    /// Sorts by a comparison, and keeps equal items in their order.
    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering);

    /// Sorts by a key, and keeps items with equal keys in their order.
    fn order_by_key<K: Ord>(&mut self, key: impl Fn(&T) -> K) {
        self.order_by(|a, b| key(a).cmp(&key(b)));
    }
}

impl<T> SharedSort<T> for [T] {
    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering) {
        for [a, b] in swaps_to_sort(self.len(), &|a, b| compare(&self[a], &self[b])) {
            self.swap(a, b);
        }
    }
}

/// The pairs of indices to swap, in turn, to sort a list of this length whose items are compared by their indices.
#[inline(never)]
fn swaps_to_sort(length: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<[usize; 2]> {
    // For each place, the index of the item that belongs there.
    let mut sources = Vec::from_iter(0..length);
    sources.sort_by(|a, b| compare(*a, *b));
    let mut swaps = Vec::new();
    for first in 0..length {
        // The first item of a cycle is carried round it, and each swap puts one other item in its place.
        let mut place = first;
        while sources[place] != first {
            let source = std::mem::replace(&mut sources[place], place);
            swaps.push([place, source]);
            place = source;
        }
        sources[place] = place;
    }
    swaps
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Key;

    #[test]
    fn the_order_is_that_of_the_standard_stable_sort() {
        let mut rng = Key::new(1, "test", 0).rng();
        for length in 0..200 {
            let mut ours = Vec::from_iter((0..length).map(|index| (rng.below(20), index)));
            let mut standard = ours.clone();
            ours.order_by_key(|(key, _)| *key);
            standard.sort_by_key(|(key, _)| *key);
            assert_eq!(ours, standard);
        }
    }
}
