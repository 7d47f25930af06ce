//! Reads an LDtk project with the crate `ldtk2`, whose types are generated from LDtk's JSON schema, and draws it.
//!
//! The schema cannot say what the editor needs of a project, so [`load`] checks that too. The editor drops every key
//! that starts with `__` and works it out again as it saves, so each of those must follow from the other keys.

use std::collections::{HashMap, HashSet};

use ldtk2::{EntityInstance, FieldDefinition, FieldInstance, LayerInstance, Ldtk, Level};
use serde_json::{Value, json};

use crate::support::Folder;

/// Loads a project, which must have just the schema's keys and be as the editor would save it.
pub fn load(folder: &Folder, name: &str) -> Ldtk {
    let project = Ldtk::from_path(folder.path(name)).unwrap();
    let mut written = folder.read_json(name);
    written.as_object_mut().unwrap().remove("__header__");
    assert_keys_known(&written, &serde_json::to_value(&project).unwrap());
    check_names(&project);

    let mut references = HashMap::new();
    let mut iids = vec![&project.iid, &project.dummy_world_iid];
    for level in &project.levels {
        iids.push(&level.iid);
        for layer in layers(level) {
            iids.push(&layer.iid);
            for entity in &layer.entity_instances {
                iids.push(&entity.iid);
                let reference = json!({
                    "entityIid": entity.iid, "layerIid": layer.iid, "levelIid": level.iid,
                    "worldIid": project.dummy_world_iid,
                });
                references.insert(entity.iid.as_str(), reference);
            }
        }
    }
    assert_eq!(HashSet::<_>::from_iter(&iids).len(), iids.len(), "the iids differ");
    assert!(iids.iter().all(|iid| iid.split('-').map(str::len).eq([8, 4, 4, 4, 12])));

    for level in &project.levels {
        check_fields(&project, &project.defs.level_fields, &level.field_instances, &references);
        let uids = layers(level).iter().map(|layer| layer.layer_def_uid);
        assert!(uids.eq(project.defs.layers.iter().map(|layer| layer.uid)));
        for layer in layers(level) {
            check_cells(&project, level, layer);
            for entity in &layer.entity_instances {
                let definition = project.defs.entities.iter().find(|own| own.uid == entity.def_uid).unwrap();
                assert_eq!((&entity.identifier, &entity.tags), (&definition.identifier, &definition.tags));
                assert_eq!(json!(entity.tile), json!(definition.tile_rect));
                assert_eq!(entity.world_y, Some(level.world_y + entity.px[1]));
                check_fields(&project, &definition.field_defs, &entity.field_instances, &references);
            }
        }
    }
    project
}

/// Checks that the loader kept every key that was written, which it does only for those of the schema.
fn assert_keys_known(written: &Value, kept: &Value) {
    match written {
        Value::Object(members) => {
            for (key, value) in members {
                assert_keys_known(
                    value,
                    kept.get(key).unwrap_or_else(|| panic!("the schema has no `{key}`")),
                );
            }
        }
        Value::Array(items) => {
            (0..items.len()).for_each(|index| assert_keys_known(&items[index], &kept[index]))
        }
        _ => {}
    }
}

/// Checks that the uids differ and are under `nextUid`, and that each list's identifiers are valid and differ.
fn check_names(project: &Ldtk) {
    let defs = serde_json::to_value(&project.defs).unwrap();
    let levels =
        project.levels.iter().map(|level| json!({ "uid": level.uid, "identifier": level.identifier }));
    let levels = Value::from_iter(levels);
    let fields = defs["entities"].as_array().unwrap().iter().map(|entity| &entity["fieldDefs"]);
    let mut uids = HashSet::new();
    for list in defs.as_object().unwrap().values().chain(fields).chain([&levels]) {
        let mut identifiers = HashSet::new();
        for each in list.as_array().unwrap() {
            let (uid, identifier) = (each["uid"].as_i64().unwrap(), each["identifier"].as_str().unwrap());
            assert!(uids.insert(uid) && uid < project.next_uid, "uid {uid}");
            let is_word =
                |word: &str| !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_alphanumeric());
            let is_valid = identifier.starts_with(char::is_alphabetic) && identifier.split('_').all(is_word);
            assert!(is_valid && identifiers.insert(identifier.to_lowercase()), "{identifier}");
        }
    }
}

/// Checks that a layer's tiles are where the editor would put them, and that it has a name for each IntGrid value.
fn check_cells(project: &Ldtk, level: &Level, layer: &LayerInstance) {
    let sheet = &project.defs.tilesets[0];
    let pitch = sheet.tile_grid_size + sheet.spacing;
    assert_eq!(sheet.c_wid, (sheet.px_wid - 2 * sheet.padding + pitch - 1) / pitch);
    assert_eq!([layer.c_wid, layer.c_hei].map(|cells| cells * layer.grid_size), [level.px_wid, level.px_hei]);
    assert!(layer.auto_layer_tiles.is_empty(), "the editor drops tiles that no rule made");
    for tile in &layer.grid_tiles {
        let cell = [tile.d[0] % layer.c_wid, tile.d[0] / layer.c_wid];
        assert_eq!(tile.px, cell.map(|index| index * layer.grid_size));
        assert_eq!(
            tile.src,
            [tile.t % sheet.c_wid, tile.t / sheet.c_wid].map(|index| sheet.padding + index * pitch)
        );
    }
    let definition = project.defs.layers.iter().find(|own| own.uid == layer.layer_def_uid).unwrap();
    assert_eq!(
        [layer.px_total_offset_x, layer.px_total_offset_y],
        [definition.px_offset_x, definition.px_offset_y]
    );
    let is_named = |value: &i64| definition.int_grid_values.iter().any(|own| own.value == *value);
    assert!(layer.int_grid_csv.iter().all(is_named));
}

/// Checks that each field's `__value` is what the editor makes of its `realEditorValues`.
fn check_fields(
    project: &Ldtk,
    definitions: &[FieldDefinition],
    fields: &[FieldInstance],
    references: &HashMap<&str, Value>,
) {
    assert!(fields.iter().map(|field| field.def_uid).eq(definitions.iter().map(|own| own.uid)));
    for (field, definition) in fields.iter().zip(definitions) {
        let kind = definition.purple_type.as_str();
        let saved = |own: &Option<Value>| {
            let Some(own) = own else { return if kind == "F_Bool" { json!(false) } else { Value::Null } };
            let value = &own["params"][0];
            match (kind, own["id"].as_str().unwrap()) {
                ("F_Bool", "V_Bool") | ("F_Float", "V_Float") | ("F_String", "V_String") => value.clone(),
                ("F_Int", "V_Int") => i32::try_from(value.as_i64().unwrap()).unwrap().into(),
                ("F_Color", "V_Int") => format!("#{:06x}", value.as_u64().unwrap()).into(),
                ("F_Text", "V_String") => {
                    value.as_str().unwrap().replace(r"\\", r"\").replace(r"\n", "\n").into()
                }
                ("F_EntityRef", "V_String") => references[value.as_str().unwrap()].clone(),
                (_, "V_String") => {
                    let mut enums = project.defs.enums.iter();
                    let choices = enums.find(|own| kind == format!("F_Enum({})", own.uid)).unwrap();
                    assert!(choices.values.iter().any(|choice| *value == choice.id), "{value}");
                    value.clone()
                }
                _ => panic!("a field of type {kind} cannot hold {own}"),
            }
        };
        let values = Vec::from_iter(field.real_editor_values.iter().map(saved));
        let expected = if definition.is_array { Value::from(values) } else { values[0].clone() };
        assert_eq!(json!(field.value), expected, "{}", field.identifier);
        assert_eq!(field.identifier, definition.identifier);
        assert_eq!(field.field_instance_type, definition.field_definition_type);
    }
}

/// A level's layers, from the top.
pub fn layers(level: &Level) -> &[LayerInstance] {
    level.layer_instances.as_ref().unwrap()
}

/// A level's entities that have a tag, such as `door` or `thing`.
pub fn tagged<'a>(level: &'a Level, tag: &str) -> Vec<&'a EntityInstance> {
    let entities = layers(level).iter().flat_map(|layer| &layer.entity_instances);
    entities.filter(|entity| entity.tags.iter().any(|own| own == tag)).collect()
}

/// The type and the value of an entity's field.
pub fn typed_field<'a>(entity: &'a EntityInstance, name: &str) -> (&'a str, Value) {
    let field = entity.field_instances.iter().find(|field| field.identifier == name);
    let field = field.unwrap_or_else(|| panic!("{} has no field {name}", entity.identifier));
    (&field.field_instance_type, json!(field.value))
}

pub fn field(entity: &EntityInstance, name: &str) -> Value {
    typed_field(entity, name).1
}

/// The entity of a level to which a reference points.
pub fn follow<'a>(level: &'a Level, reference: &Value) -> &'a EntityInstance {
    let mut entities = layers(level).iter().flat_map(|layer| &layer.entity_instances);
    entities.find(|entity| reference["entityIid"] == entity.iid).unwrap()
}

/// The red, green and blue bytes of a level, as a game draws its tiles and its entities. The project must be directly
/// in the folder, and its sheet's pixels either opaque or clear.
pub fn draw(folder: &Folder, project: &Ldtk, level: &Level) -> Vec<u8> {
    let (info, sheet) = folder.png(project.defs.tilesets[0].rel_path.as_ref().unwrap());
    let channels = info.color_type.samples();
    let mut picture = vec![0; (3 * level.px_wid * level.px_hei) as usize];
    for layer in layers(level).iter().rev() {
        let side = layer.grid_size;
        let tiles = layer.grid_tiles.iter().map(|tile| (&tile.px, [tile.src[0], tile.src[1]], tile.f));
        let entities = layer.entity_instances.iter();
        let entities =
            entities.filter_map(|entity| entity.tile.as_ref().map(|tile| (&entity.px, [tile.x, tile.y], 0)));
        for (place, source, flips) in tiles.chain(entities) {
            for [x, y] in (0..side * side).map(|index| [index % side, index / side]) {
                let from_x = source[0] + if flips & 1 == 0 { x } else { side - 1 - x };
                let from_y = source[1] + if flips & 2 == 0 { y } else { side - 1 - y };
                let pixel =
                    &sheet[(from_y * i64::from(info.width) + from_x) as usize * channels..][..channels];
                let [to_x, to_y] =
                    [place[0] + layer.px_total_offset_x + x, place[1] + layer.px_total_offset_y + y];
                if pixel.get(3) != Some(&0) && to_x < level.px_wid && to_y < level.px_hei {
                    picture[3 * (to_y * level.px_wid + to_x) as usize..][..3].copy_from_slice(&pixel[..3]);
                }
            }
        }
    }
    picture
}
