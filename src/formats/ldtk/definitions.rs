//! The definitions of a project's entities, found from all the floors that it holds.

use std::collections::BTreeMap;
use std::ops::RangeFrom;

use serde_json::{Value, json};

use super::entities::{Class, Entity, Kind, entities_of};
use super::fields::{Enum, Field, FieldType, Item, Resolve, capitalised};
use super::layers::{AREA_TAG, Layer};
use super::parts::{Identifiers, with_defaults};
use super::sheet::{SHEET_UID, Sheet};
use crate::art::tiles::Dressing;
use crate::formats::palette::Palette;

/// The types of the values that the entities of one class have.
struct Types {
    /// The type of the field `name`, which must be the longer kind of text for some names.
    name: FieldType,
    properties: BTreeMap<String, FieldType>,
}

/// The definition of the entities of one class.
pub struct EntityDefinition {
    kind: Kind,
    identifier: String,
    uid: usize,
    /// The part of the sheet that the entities show, or null.
    tile: Value,
    name_field: Field,
    /// The fields of [`Kind::fields`].
    own_fields: Vec<Field>,
    /// The name of each of the user's properties, with its field.
    property_fields: Vec<(String, Field)>,
}

pub struct Definitions<'a> {
    /// The layers, from the top.
    pub layers: Vec<Layer>,
    pub entities: BTreeMap<Class<'a>, EntityDefinition>,
    /// The fields `seed`, `floor` and `floors`.
    pub level_fields: [Field; 3],
    /// The first uid that no definition has.
    pub first_level_uid: usize,
}

impl Default for Types {
    fn default() -> Self {
        Self { name: FieldType::one(Item::String), properties: BTreeMap::new() }
    }
}

impl Types {
    /// Widens the types to hold an entity's values.
    fn include(&mut self, entity: &Entity) {
        self.name = self.name.widened(&entity.name.into());
        for (name, value) in entity.properties.iter() {
            let field_type = self.properties.entry(name.clone()).or_insert(FieldType::one(Item::Unknown));
            *field_type = field_type.widened(value);
        }
    }
}

/// Takes the next uid from the project's counter.
fn next_uid(uids: &mut RangeFrom<usize>) -> usize {
    uids.next().expect("the range is endless")
}

impl EntityDefinition {
    fn new(kind: Kind, identifier: String, tile: Value, types: Types, uids: &mut RangeFrom<usize>) -> Self {
        let uid = next_uid(uids);
        let mut identifiers = Identifiers::default();
        let mut field = |name: &str, field_type, is_shown| Field {
            identifier: identifiers.take(name, "field"),
            uid: next_uid(uids),
            field_type,
            is_shown,
        };
        // A thing's picture says what it is.
        let name_field = field("name", types.name, tile.is_null());
        let own_fields = kind
            .fields()
            .into_iter()
            .map(|(name, field_type, is_shown)| field(name, field_type, is_shown))
            .collect();
        let mut property_fields = Vec::new();
        for (name, field_type) in types.properties {
            let field = field(&name, field_type, field_type.holds_references());
            property_fields.push((name, field));
        }
        Self { kind, identifier, uid, tile, name_field, own_fields, property_fields }
    }

    fn tags(&self) -> Vec<&'static str> {
        let area = (self.kind.layer() == Layer::Areas).then_some(AREA_TAG);
        [self.kind.name()].into_iter().chain(area).collect()
    }

    /// The definition as a project holds it. `side` is a cell's, in pixels.
    fn json(&self, side: u32) -> Value {
        let has_tile = !self.tile.is_null();
        let is_area = self.kind.layer() == Layer::Areas;
        let properties = self.property_fields.iter().map(|(_, field)| field);
        let fields = [&self.name_field].into_iter().chain(&self.own_fields).chain(properties);
        let definition = json!({
            "identifier": self.identifier, "uid": self.uid, "tags": self.tags(), "color": self.kind.colour(),
            "width": side, "height": side, "resizableX": is_area, "resizableY": is_area,
            // A click inside a hollow entity goes to whatever lies under it.
            "hollow": is_area && !has_tile,
            "renderMode": if has_tile { "Tile" } else { "Rectangle" }, "lineOpacity": u8::from(!has_tile),
            "tilesetId": has_tile.then_some(SHEET_UID), "tileRect": self.tile,
            "fieldDefs": Value::from_iter(fields.map(Field::definition)),
        });
        with_defaults("entity definition", definition)
    }

    /// An entity of this definition. `side` is a cell's, and `level_top` is its level's y in the world, both in pixels.
    pub fn instance(
        &self,
        entity: &Entity,
        iid: String,
        side: u32,
        level_top: u64,
        resolve: Resolve,
    ) -> Value {
        let name = if entity.name.is_empty() { Value::Null } else { entity.name.into() };
        let mut fields = vec![self.name_field.instance(&name, resolve)];
        for (field, value) in self.own_fields.iter().zip(&entity.values) {
            fields.push(field.instance(value, resolve));
        }
        for (name, field) in &self.property_fields {
            fields.push(field.instance(entity.properties.get(name).unwrap_or(&Value::Null), resolve));
        }
        let area = entity.area;
        let [x, y, width, height] = [area.x, area.y, area.w, area.h].map(|tiles| tiles * side);
        json!({
            "__identifier": self.identifier, "__grid": [area.x, area.y], "__pivot": [0, 0], "__tags": self.tags(),
            "__tile": self.tile, "__smartColor": self.kind.colour(), "__worldX": x, "__worldY": level_top + u64::from(y),
            "iid": iid, "defUid": self.uid, "px": [x, y], "width": width, "height": height, "fieldInstances": fields,
        })
    }
}

impl<'a> Definitions<'a> {
    pub fn of(floors: &'a [Dressing<'a>], palette: &Palette, sheet: &Sheet) -> Self {
        let mut classes = BTreeMap::<Class, Types>::new();
        for kind in Kind::FIXED {
            classes.entry(kind.into()).or_default();
        }
        for floor in floors {
            for entity in entities_of(floor, palette) {
                classes.entry(entity.class).or_default().include(&entity);
            }
        }

        // The fixed kinds sort first, so they keep their identifiers even if a thing is named `key`.
        let mut uids = Enum::NEXT_UID..;
        let mut identifiers = Identifiers::default();
        let mut entities = BTreeMap::new();
        for (class, types) in classes {
            let identifier = capitalised(&identifiers.take(class.name, class.kind.name()));
            let tile = class.gid.map_or(Value::Null, |gid| sheet.rectangle(gid));
            entities.insert(class, EntityDefinition::new(class.kind, identifier, tile, types, &mut uids));
        }
        let level_fields =
            [("seed", Item::Text), ("floor", Item::Int), ("floors", Item::Int)].map(|(name, item)| Field {
                identifier: name.into(),
                uid: next_uid(&mut uids),
                field_type: FieldType::one(item),
                is_shown: false,
            });
        let is_needed = |layer: &Layer| *layer != Layer::Corners || palette.has_corner_set();
        let layers = Layer::ALL.into_iter().filter(is_needed).collect();
        Self { layers, entities, level_fields, first_level_uid: uids.start }
    }

    /// The definitions as a project holds them.
    pub fn json(&self, sheet: &Sheet) -> Value {
        json!({
            "layers": Value::from_iter(self.layers.iter().map(|layer| layer.definition(sheet.side))),
            "entities": Value::from_iter(self.entities.values().map(|entity| entity.json(sheet.side))),
            "tilesets": [sheet.definition()],
            "enums": Enum::ALL.map(Enum::definition),
            "externalEnums": [],
            "levelFields": self.level_fields.each_ref().map(Field::definition),
        })
    }
}
