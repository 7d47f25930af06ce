//! The rooms, and the halls between them.

use super::Dungeon;

/// Each room's neighbours, and the halls that lead to them.
pub struct Graph(pub Vec<Vec<(u32, usize)>>);

impl Graph {
    pub fn new(map: &Dungeon) -> Self {
        let mut graph = Self(vec![Vec::new(); map.rooms.len()]);
        map.links.iter().enumerate().for_each(|(hall, link)| graph.add(*link, hall));
        graph
    }

    pub fn add(&mut self, [a, b]: [u32; 2], hall: usize) {
        self.0[a as usize].push((b, hall));
        self.0[b as usize].push((a, hall));
    }

    /// A tree's rooms, nearest first, each with the hall that leads to it and where in the list that starts.
    pub fn outward(&self, from: u32) -> Vec<(u32, usize, usize)> {
        let mut order = vec![(from, usize::MAX, 0)];
        let mut next = 0;
        while let Some(&(room, by, _)) = order.get(next) {
            let onward = self.0[room as usize].iter().filter(|(_, hall)| *hall != by);
            order.extend(onward.map(|(room, hall)| (*room, *hall, next)));
            next += 1;
        }
        order
    }

    pub fn is_within(&self, from: u32, to: u32, by: usize, halls: u32) -> bool {
        let mut onward = self.0[from as usize].iter().filter(|(_, hall)| *hall != by);
        from == to || (halls > 0 && onward.any(|(room, hall)| self.is_within(*room, to, *hall, halls - 1)))
    }
}

/// Sets that can be joined.
pub struct Parts(Vec<u32>);

impl Parts {
    pub fn new(count: usize) -> Self {
        Self((0..count as u32).collect())
    }

    pub fn leader(&mut self, mut member: u32) -> u32 {
        while self.0[member as usize] != member {
            self.0[member as usize] = self.0[self.0[member as usize] as usize];
            member = self.0[member as usize];
        }
        member
    }

    /// Says whether they were apart.
    pub fn join(&mut self, members: [u32; 2]) -> bool {
        let [a, b] = members.map(|member| self.leader(member));
        self.0[a as usize] = b;
        a != b
    }
}
