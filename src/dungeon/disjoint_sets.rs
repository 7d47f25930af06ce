//! A union-find structure, which tracks the rooms, pockets or tiles that are connected.

/// A partition of the numbers below some count into sets. Each member points at another of its set, and following the
/// pointers ends at the set's representative, which points at itself.
pub struct DisjointSets(Vec<u32>);

impl DisjointSets {
    /// Puts each number below `count` in a set of its own.
    pub fn new(count: usize) -> Self {
        Self((0..count as u32).collect())
    }

    /// The representative of a member's set. The path to it is halved on the way, so that later calls are quicker.
    pub fn find(&mut self, mut member: u32) -> u32 {
        while self.0[member as usize] != member {
            self.0[member as usize] = self.0[self.0[member as usize] as usize];
            member = self.0[member as usize];
        }
        member
    }

    /// Merges the sets of two members, and returns whether they were different sets.
    pub fn union(&mut self, members: [u32; 2]) -> bool {
        let [a, b] = members.map(|member| self.find(member));
        self.0[a as usize] = b;
        a != b
    }
}
