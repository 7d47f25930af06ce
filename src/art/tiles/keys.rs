//! A floor's keys, each with its colour and the doors that it opens.

use rustc_hash::FxHashMap;

use crate::art::drawing::Colour;
use crate::dungeon::Dungeon;

/// The colours of keys and their locks, each with the words that call for it in a key's name.
pub const KEY_COLOURS: [(Colour, &[&str]); 12] = [
    ([255, 196, 30], &["gold", "golden", "yellow"]),
    ([40, 150, 255], &["blue", "sapphire"]),
    ([214, 80, 255], &["purple", "violet", "magenta"]),
    ([30, 214, 200], &["cyan", "teal", "turquoise"]),
    ([255, 120, 30], &["orange", "amber"]),
    ([245, 245, 245], &["white", "ivory"]),
    ([232, 44, 48], &["red", "crimson", "ruby"]),
    ([72, 206, 62], &["green", "emerald", "jade"]),
    ([255, 150, 196], &["pink", "rose"]),
    ([160, 170, 190], &["silver", "grey", "gray", "steel"]),
    ([190, 122, 58], &["bronze", "brown", "copper", "brass"]),
    ([74, 72, 88], &["black", "iron"]),
];
/// How many of [`KEY_COLOURS`] the keys with no name take in turn. Maps with no flow depend on this number.
pub const UNNAMED_COLOURS: usize = 6;

/// One key of a floor.
pub struct FloorKey<'a> {
    /// The name that the flow gives to the key. The keys of `locks = 2` have none.
    pub name: Option<&'a str>,
    /// The key's column and row.
    pub at: [u32; 2],
    pub colour: Colour,
    /// The column and row of each door that needs the key.
    pub doors: Vec<[u32; 2]>,
}

/// A floor's keys, and which of them each door needs.
pub struct Keyring<'a> {
    /// The flow's keys, and then those that only a lock speaks of. A key's index is its number in exported maps.
    pub keys: Vec<FloorKey<'a>>,
    by_door: FxHashMap<[u32; 2], Vec<usize>>,
}

/// The colour that the first known word of a key's name calls for.
fn named_colour(name: &str) -> Option<Colour> {
    let colour = |word| Some(KEY_COLOURS.iter().find(|(_, words)| words.contains(&word))?.0);
    name.to_lowercase().split(|letter: char| !letter.is_alphabetic()).find_map(colour)
}

/// The colour of each of a flow's keys. A key that is not named for a colour takes the next that no name calls for.
pub fn key_colours(names: &[&str]) -> Vec<Colour> {
    let named = Vec::from_iter(names.iter().map(|name| named_colour(name)));
    let all = KEY_COLOURS.map(|(colour, _)| colour);
    let free = Vec::from_iter(all.into_iter().filter(|colour| !named.contains(&Some(*colour))));
    let mut spare = free.into_iter().cycle().chain(all.into_iter().cycle());
    named.into_iter().filter_map(|colour| colour.or_else(|| spare.next())).collect()
}

impl<'a> Keyring<'a> {
    pub fn of(map: &'a Dungeon) -> Self {
        let names = Vec::from_iter(map.keys.iter().map(|key| key.name.as_str()));
        let mut keys = Vec::new();
        let mut number_at = FxHashMap::default();
        for (key, colour) in map.keys.iter().zip(key_colours(&names)) {
            number_at.insert(key.at, keys.len());
            keys.push(FloorKey { name: Some(&key.name), at: key.at, colour, doors: Vec::new() });
        }

        let mut by_door = FxHashMap::<_, Vec<_>>::default();
        for lock in &map.locks {
            let number = *number_at.entry(lock.key).or_insert(keys.len());
            if number == keys.len() {
                let (colour, _) = KEY_COLOURS[number % UNNAMED_COLOURS];
                keys.push(FloorKey { name: None, at: lock.key, colour, doors: Vec::new() });
            }
            keys[number].doors.push(lock.door);
            by_door.entry(lock.door).or_default().push(number);
        }
        Self { keys, by_door }
    }

    /// The numbers of the keys that the door at a column and row needs. There are none if it is not locked.
    pub fn opening(&self, door: [u32; 2]) -> &[usize] {
        self.by_door.get(&door).map_or(&[], Vec::as_slice)
    }
}
