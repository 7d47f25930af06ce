//! A floor's stairs, doors, keys, rooms, prefabs, markers and things, as entities with the values of their fields.

use std::borrow::Cow;
use std::fmt;

use rustc_hash::FxHashMap;
use serde_json::{Map, Value, json};

use super::fields::{Enum, FieldType, Item};
use super::layers::Layer;
use crate::art::tiles::Dressing;
use crate::base::Choice;
use crate::dungeon::references::{Part, reference};
use crate::dungeon::{Label, Rect};
use crate::formats::palette::{Palette, hex, kind_of};

/// The start of a pointer to a key, which the key's number follows.
const KEY_POINTER: &str = "#/keys/";

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Start,
    Exit,
    Door,
    Key,
    Room,
    Prefab,
    Thing,
    Marker,
}

/// What tells the definitions of entities apart. Things and markers have one for each name and tile.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Class<'a> {
    pub kind: Kind,
    /// The name of a thing or a marker. It is empty for the other kinds.
    pub name: &'a str,
    /// The gid of the tile that the entity shows, if it shows one.
    pub gid: Option<u32>,
}

/// Which of a floor's entities one is.
#[derive(Clone, Copy)]
pub enum EntityId {
    Part(Part),
    /// A key, by its number in the floor's keyring.
    Key(usize),
}

pub struct Entity<'a> {
    pub id: EntityId,
    pub class: Class<'a>,
    /// The tiles that the entity covers.
    pub area: Rect,
    /// The entity's name, which is empty if it has none.
    pub name: &'a str,
    /// The value of each of [`Kind::fields`].
    pub values: Vec<Value>,
    /// The properties that the user gave to the entity.
    pub properties: Cow<'a, Map<String, Value>>,
}

impl Kind {
    /// The kinds that have one definition each, in every project.
    pub const FIXED: [Self; 6] = [Self::Start, Self::Exit, Self::Door, Self::Key, Self::Room, Self::Prefab];

    pub fn name(self) -> &'static str {
        ["start", "exit", "door", "key", "room", "prefab", "thing", "marker"][self as usize]
    }

    /// The colour of the entity's outline in the editor, which is as in a Tiled map.
    pub fn colour(self) -> &'static str {
        ["#46DC78", "#46DC78", "#FFB050", "#FFE030", "#6AA0FF", "#D080FF", "#FF6A6A", "#60E0E0"]
            [self as usize]
    }

    pub fn layer(self) -> Layer {
        if matches!(self, Self::Room | Self::Prefab | Self::Marker) { Layer::Areas } else { Layer::Entities }
    }

    /// The fields that every entity of the kind has after its `name`, each with whether the editor shows it on the map.
    pub fn fields(self) -> Vec<(&'static str, FieldType, bool)> {
        let [one, array] = [FieldType::one, FieldType::array];
        match self {
            Self::Start | Self::Exit => vec![],
            Self::Door => vec![
                ("keys", array(Item::Reference), true),
                ("secret", one(Item::Bool), false),
                ("one_way", one(Item::Enum(Enum::Direction)), false),
            ],
            Self::Key => vec![("colour", one(Item::Colour), false), ("doors", array(Item::Reference), false)],
            Self::Room => vec![
                ("index", one(Item::Int), false),
                ("role", one(Item::Enum(Enum::Role)), false),
                ("depth", one(Item::Float), false),
                ("links", array(Item::Reference), false),
            ],
            Self::Prefab => vec![
                ("room", one(Item::Reference), false),
                ("mirrored", one(Item::Bool), false),
                ("turns", one(Item::Int), false),
            ],
            Self::Thing => vec![("prefab", one(Item::Reference), false)],
            Self::Marker => vec![
                ("prefab", one(Item::Reference), false),
                ("polygon", array(Item::Float), false),
                ("polyline", array(Item::Float), false),
            ],
        }
    }
}

impl From<Kind> for Class<'_> {
    fn from(kind: Kind) -> Self {
        Self { kind, name: "", gid: None }
    }
}

impl fmt::Display for EntityId {
    /// Writes the entity's pointer, such as `#/things/3`.
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Part(part) => part.fmt(out),
            Self::Key(number) => write!(out, "{KEY_POINTER}{number}"),
        }
    }
}

impl EntityId {
    /// The entity of a floor to which a pointer points, with its kind. `None` if the floor has no such entity.
    pub fn of_pointer(pointer: &Value, floor: &Dressing) -> Option<(Self, Kind)> {
        if let Some(number) = pointer.as_str()?.strip_prefix(KEY_POINTER) {
            let number = number.parse().ok().filter(|number| *number < floor.keyring.keys.len())?;
            return Some((Self::Key(number), Kind::Key));
        }
        let map = floor.map;
        let part = Part::of_pointer(pointer)?;
        let (kind, exists) = match part {
            Part::Start => (Kind::Start, true),
            Part::Exit => (Kind::Exit, true),
            Part::Door(index) => (Kind::Door, index < map.doors.len()),
            Part::Room(index) => (Kind::Room, index < map.rooms.len()),
            Part::Prefab(index) => (Kind::Prefab, index < map.prefabs.len()),
            Part::Thing(index) => (Kind::Thing, index < map.things.len()),
            Part::Marker { prefab, index } => (Kind::Marker, index < map.prefabs.get(prefab)?.markers.len()),
        };
        exists.then_some((Self::Part(part), kind))
    }
}

/// A reference to an entity, in the form that properties have.
fn reference_to(id: &dyn fmt::Display) -> Value {
    reference(id.to_string().into())
}

/// The one tile at a column and row.
fn square([x, y]: [u32; 2]) -> Rect {
    Rect { x, y, w: 1, h: 1 }
}

/// Makes the entities of one floor.
struct Entities<'a> {
    floor: &'a Dressing<'a>,
    /// The names and properties that prefabs give to doors, stairs, rooms and themselves.
    labels: FxHashMap<Part, Vec<&'a Label>>,
}

impl<'a> Entities<'a> {
    /// The entity for a part that may have labels. It takes a label's name unless it has a `name` of its own.
    fn labelled(
        &self,
        kind: Kind,
        part: Part,
        area: Rect,
        name: Option<&'a str>,
        values: Vec<Value>,
    ) -> Entity<'a> {
        let labels = self.labels.get(&part).map_or(&[][..], Vec::as_slice);
        let name =
            name.or_else(|| labels.iter().map(|label| label.name.as_str()).rfind(|name| !name.is_empty()));
        let properties = Cow::Owned(labels.iter().flat_map(|label| label.properties.clone()).collect());
        Entity {
            id: EntityId::Part(part),
            class: kind.into(),
            area,
            name: name.unwrap_or_default(),
            values,
            properties,
        }
    }

    fn add_stairs_doors_and_keys(&self, entities: &mut Vec<Entity<'a>>) {
        let Dressing { map, keyring, .. } = self.floor;
        entities.push(self.labelled(Kind::Start, Part::Start, square(map.start), None, Vec::new()));
        entities.push(self.labelled(Kind::Exit, Part::Exit, square(map.exit), None, Vec::new()));

        let mut doors_of_keys = vec![Vec::new(); keyring.keys.len()];
        for (index, &at) in map.doors.iter().enumerate() {
            let mut keys = Vec::new();
            for &number in keyring.opening(at) {
                keys.push(reference_to(&EntityId::Key(number)));
                doors_of_keys[number].push(reference_to(&Part::Door(index)));
            }
            let kind = self.floor.door_kind(at);
            let values = vec![keys.into(), kind.is_secret.into(), kind.heading.map(Choice::name).into()];
            entities.push(self.labelled(Kind::Door, Part::Door(index), square(at), None, values));
        }
        for (number, (key, doors)) in keyring.keys.iter().zip(doors_of_keys).enumerate() {
            entities.push(Entity {
                id: EntityId::Key(number),
                class: Kind::Key.into(),
                area: square(key.at),
                name: key.name.unwrap_or_default(),
                values: vec![hex(key.colour).into(), doors.into()],
                properties: Cow::default(),
            });
        }
    }

    fn add_rooms(&self, entities: &mut Vec<Entity<'a>>) {
        let map = self.floor.map;
        let mut links = vec![Vec::new(); map.rooms.len()];
        for [one, other] in map.links.iter().map(|link| link.map(|room| room as usize)) {
            links[one].push(reference_to(&Part::Room(other)));
            links[other].push(reference_to(&Part::Room(one)));
        }
        for (index, (role, links)) in map.roles().into_iter().zip(links).enumerate() {
            let values = vec![index.into(), role.role.name().into(), role.depth.into(), links.into()];
            entities.push(self.labelled(
                Kind::Room,
                Part::Room(index),
                map.rooms[index],
                map.room_name(index),
                values,
            ));
        }
    }

    fn add_prefabs_and_markers(&self, entities: &mut Vec<Entity<'a>>, palette: &Palette) {
        let side = f64::from(palette.tile_size[0]);
        // The editor keeps three decimals.
        let in_pixels = |points: &[[f64; 2]]| {
            Value::from_iter(
                points.as_flattened().iter().map(|tiles| (tiles * side * 1000.0).round() / 1000.0),
            )
        };
        for (number, prefab) in self.floor.map.prefabs.iter().enumerate() {
            let part = Part::Prefab(number);
            let room = prefab.room.map(|room| reference_to(&Part::Room(room as usize)));
            let values = vec![json!(room), prefab.mirrored.into(), prefab.turns.into()];
            entities.push(self.labelled(Kind::Prefab, part, prefab.area, Some(&prefab.name), values));
            for (index, marker) in prefab.markers.iter().enumerate() {
                entities.push(Entity {
                    id: EntityId::Part(Part::Marker { prefab: number, index }),
                    class: Class { kind: Kind::Marker, name: &marker.name, gid: palette.marker_gid(marker) },
                    area: marker.area,
                    name: &marker.name,
                    values: vec![
                        reference_to(&part),
                        in_pixels(&marker.polygon),
                        in_pixels(&marker.polyline),
                    ],
                    properties: Cow::Borrowed(&marker.properties),
                });
            }
        }
    }

    fn add_things(&self, entities: &mut Vec<Entity<'a>>, palette: &Palette) {
        let mut gids = FxHashMap::default();
        for (index, thing) in self.floor.map.things.iter().enumerate() {
            let (name, kind) = (thing.name.as_str(), kind_of(&thing.properties));
            let gid = *gids.entry((name, kind)).or_insert_with(|| palette.object_gid(name, kind));
            entities.push(Entity {
                id: EntityId::Part(Part::Thing(index)),
                class: Class { kind: Kind::Thing, name, gid },
                area: square(thing.at),
                name,
                values: vec![json!(thing.prefab.map(|prefab| reference_to(&Part::Prefab(prefab as usize))))],
                properties: Cow::Borrowed(&thing.properties),
            });
        }
    }
}

/// Every entity of a floor.
pub fn entities_of<'a>(floor: &'a Dressing<'a>, palette: &Palette) -> Vec<Entity<'a>> {
    let mut labels = FxHashMap::<_, Vec<_>>::default();
    for label in floor.map.prefabs.iter().flat_map(|prefab| &prefab.labels) {
        if let Some(part) = label.part() {
            labels.entry(part).or_default().push(label);
        }
    }
    let maker = Entities { floor, labels };
    let mut entities = Vec::new();
    maker.add_stairs_doors_and_keys(&mut entities);
    maker.add_rooms(&mut entities);
    maker.add_prefabs_and_markers(&mut entities, palette);
    maker.add_things(&mut entities, palette);
    entities
}
