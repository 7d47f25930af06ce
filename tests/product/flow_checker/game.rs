//! Plays a dungeon as a game of places, keys and gated links, by brute force.
//!
//! The player may walk past a key, and may or may not find a secret door. Keys are never used up, a secret door that
//! the player has come through stays known, and a one-way door never opens from behind. The player is *stranded* if
//! the exit cannot be reached without finding a further secret door.

use std::collections::BTreeSet;

use crate::random_flows::Link;

/// The most keys and secret doors, together, whose every combination is searched. Each doubles the time.
const MOST_FINDS: usize = 14;

pub struct Game {
    pub place_count: usize,
    pub start: usize,
    pub exit: usize,
    /// Each key's name and place.
    pub keys: Vec<(String, usize)>,
    /// The links, whose `rooms` are places.
    pub links: Vec<Link>,
}

/// One thing that the player can do in a place: cross a link, or pick up a key. A set of *finds* has a bit for each
/// key that is held and each secret door that is known.
#[derive(Clone, Copy)]
struct Move {
    to: usize,
    /// The keys that it takes.
    needs: usize,
    /// The secret door that it goes through, or 0.
    secret: usize,
    /// The key that it picks up, or 0.
    gains: usize,
}

impl Game {
    /// Whether each place can be reached by some walk from the start. A walk can take one-way doors that it cannot
    /// come back from, so this searches every state if the game is small. Otherwise it supposes that the player can
    /// always come back, and gathers keys until no more doors open.
    pub fn places_reached(&self, finds_secrets: bool) -> Vec<bool> {
        let mut is_reached = vec![false; self.place_count];
        if self.is_small() {
            for (place, _) in self.states_reached(&self.moves(), finds_secrets) {
                is_reached[place] = true;
            }
            return is_reached;
        }
        is_reached[self.start] = true;
        loop {
            let before = is_reached.clone();
            let held = BTreeSet::from_iter(self.keys.iter().filter(|key| before[key.1]).map(|key| &key.0));
            for Link { rooms: [from, to], gate } in &self.links {
                if (finds_secrets || !gate.is_secret) && gate.lock.iter().all(|key| held.contains(key)) {
                    is_reached[*to] |= is_reached[*from];
                    is_reached[*from] |= is_reached[*to] && !gate.is_one_way;
                }
            }
            if is_reached == before {
                return is_reached;
            }
        }
    }

    /// Whether the game has few enough keys and secret doors for every state to be searched.
    pub fn is_small(&self) -> bool {
        self.keys.len() + self.links.iter().filter(|link| link.gate.is_secret).count() <= MOST_FINDS
    }

    /// The places in which the player can be stranded. The game must be small.
    pub fn stranding_places(&self) -> BTreeSet<usize> {
        let moves = self.moves();
        let mut doubtful = self.states_reached(&moves, true);
        // A move never loses a find, so taking the states with the most finds first settles most of them in one pass.
        doubtful.sort_by_key(|(_, finds)| std::cmp::Reverse(*finds));
        let mut can_finish = self.flag_for_each_state();
        loop {
            let count = doubtful.len();
            doubtful.retain(|&(place, finds)| {
                let leads_on = |step: &Move| {
                    (step.needs | step.secret) & !finds == 0
                        && can_finish[self.index(step.to, finds | step.gains)]
                };
                let finishes = place == self.exit || moves[place].iter().any(leads_on);
                can_finish[self.index(place, finds)] = finishes;
                !finishes
            });
            if doubtful.len() == count {
                return doubtful.into_iter().map(|(place, _)| place).collect();
            }
        }
    }

    /// The moves that can be made in each place. A lock whose key does not exist allows none.
    fn moves(&self) -> Vec<Vec<Move>> {
        assert!(self.is_small());
        let mut moves = vec![Vec::new(); self.place_count];
        for (bit, (_, place)) in self.keys.iter().enumerate() {
            moves[*place].push(Move { to: *place, needs: 0, secret: 0, gains: 1 << bit });
        }
        let bit_of =
            |name: &String| self.keys.iter().position(|key| key.0 == *name).map(|bit| 1_usize << bit);
        let mut secret_bits = (self.keys.len()..).map(|bit| 1 << bit);
        for Link { rooms: [from, to], gate } in &self.links {
            let Some(needs) = gate.lock.iter().map(bit_of).sum() else { continue };
            let secret = if gate.is_secret { secret_bits.next().unwrap() } else { 0 };
            moves[*from].push(Move { to: *to, needs, secret, gains: 0 });
            if !gate.is_one_way {
                moves[*to].push(Move { to: *from, needs, secret, gains: 0 });
            }
        }
        moves
    }

    /// Every state that the player can get into, as a place and a set of finds.
    fn states_reached(&self, moves: &[Vec<Move>], finds_secrets: bool) -> Vec<(usize, usize)> {
        let mut is_seen = self.flag_for_each_state();
        let mut states = Vec::new();
        let mut pending = vec![(self.start, 0)];
        while let Some((place, finds)) = pending.pop() {
            if std::mem::replace(&mut is_seen[self.index(place, finds)], true) {
                continue;
            }
            states.push((place, finds));
            for step in &moves[place] {
                if step.needs & !finds == 0 && (finds_secrets || step.secret == 0) {
                    pending.push((step.to, finds | step.gains | step.secret));
                }
            }
        }
        states
    }

    fn flag_for_each_state(&self) -> Vec<bool> {
        vec![false; self.place_count << MOST_FINDS]
    }

    /// A state's index in [`Self::flag_for_each_state`].
    fn index(&self, place: usize, finds: usize) -> usize {
        finds * self.place_count + place
    }
}
