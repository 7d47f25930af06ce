//! The typed fields of entities and levels.
//!
//! A property has a type for each object, and a field has one for all the entities of its definition. So a property's
//! field takes the narrowest type that holds all of its values, which at worst is JSON as text.

use serde_json::{Value, json};

use super::layers::Layer;
use super::parts::with_defaults;
use crate::art::tiles::Heading;
use crate::base::Choice;
use crate::dungeon::{Role, references};

/// The enums that a project defines.
#[derive(Clone, Copy, PartialEq)]
pub enum Enum {
    Direction,
    Role,
}

/// The type of a field's value, or of each item of its array.
#[derive(Clone, Copy, PartialEq)]
pub enum Item {
    /// Only nulls have been seen, which any type can hold.
    Unknown,
    Bool,
    Int,
    Float,
    /// Text with no line break and no backslash, which the editor's plain strings would not keep.
    String,
    /// Any text.
    Text,
    /// Any value, as its JSON.
    Json,
    /// Text such as `#ffc41e`.
    Colour,
    Enum(Enum),
    /// A reference to an entity, which is given as a table such as `{"$ref": "#/things/3"}`.
    Reference,
}

#[derive(Clone, Copy, PartialEq)]
pub struct FieldType {
    item: Item,
    is_array: bool,
}

/// The definition of a field.
pub struct Field {
    pub identifier: String,
    pub uid: usize,
    pub field_type: FieldType,
    /// Whether the editor shows the value on the map: a reference as an arrow, and any other as text.
    pub is_shown: bool,
}

/// Gives LDtk's reference to the entity that a pointer names, if there is one.
pub type Resolve<'a> = &'a dyn Fn(&Value) -> Option<Value>;

impl Enum {
    pub const ALL: [Self; 2] = [Self::Direction, Self::Role];
    /// The first uid after those of the enums, which follow the layers'.
    pub const NEXT_UID: usize = Layer::NEXT_UID + Self::ALL.len();

    fn uid(self) -> usize {
        Layer::NEXT_UID + self as usize
    }

    fn identifier(self) -> &'static str {
        ["Direction", "Role"][self as usize]
    }

    pub fn definition(self) -> Value {
        let names = [Heading::NAMES, Role::NAMES][self as usize];
        let values =
            names.iter().map(|name| json!({ "id": capitalised(name), "tileRect": null, "color": 0xffffff }));
        let values = Vec::from_iter(values);
        with_defaults("enum", json!({ "identifier": self.identifier(), "uid": self.uid(), "values": values }))
    }
}

/// Text with its first letter in upper case, as LDtk has the identifiers of all but fields.
pub fn capitalised(text: &str) -> String {
    let mut text = text.to_owned();
    if let Some(first) = text.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    text
}

impl Item {
    fn of(value: &Value) -> Self {
        match value {
            Value::Null => Self::Unknown,
            Value::Bool(_) => Self::Bool,
            Value::Number(number) if number.is_f64() => Self::Float,
            // LDtk's integers have 32 bits.
            Value::Number(number) if number.as_i64().is_some_and(|whole| i32::try_from(whole).is_ok()) => {
                Self::Int
            }
            Value::String(text) if text.contains(['\n', '\\']) => Self::Text,
            Value::String(_) => Self::String,
            _ if references::target_of(value).is_some() => Self::Reference,
            _ => Self::Json,
        }
    }

    /// The narrowest type that holds the values of both.
    fn or(self, other: Self) -> Self {
        match (self, other) {
            (Self::Unknown, known) | (known, Self::Unknown) => known,
            (Self::Int, Self::Float) | (Self::Float, Self::Int) => Self::Float,
            (Self::String, Self::Text) | (Self::Text, Self::String) => Self::Text,
            _ if self == other => self,
            _ => Self::Json,
        }
    }

    /// The type's name for games, and its name for the editor.
    fn names(self) -> [String; 2] {
        let names = match self {
            Self::Bool => ["Bool", "F_Bool"],
            Self::Int => ["Int", "F_Int"],
            Self::Float => ["Float", "F_Float"],
            Self::Unknown | Self::String => ["String", "F_String"],
            Self::Text | Self::Json => ["String", "F_Text"],
            Self::Colour => ["Color", "F_Color"],
            Self::Reference => ["EntityRef", "F_EntityRef"],
            Self::Enum(own) => {
                return [format!("LocalEnum.{}", own.identifier()), format!("F_Enum({})", own.uid())];
            }
        };
        names.map(String::from)
    }

    /// A value of this type as games read it, and as the editor does.
    fn written(self, value: &Value, resolve: Resolve) -> [Value; 2] {
        let for_editor = |tag: &str, value: &Value| json!({ "id": tag, "params": [value] });
        let text = |text: String| {
            // The editor takes one level of escapes off a text as it reads it.
            let escaped = text.replace('\\', r"\\").replace('\n', r"\n");
            [text.into(), for_editor("V_String", &escaped.into())]
        };
        match (self, value) {
            // LDtk's booleans cannot be null.
            (Self::Bool, Value::Null) => [false.into(), Value::Null],
            (_, Value::Null) => [Value::Null, Value::Null],
            (Self::Bool, _) => [value.clone(), for_editor("V_Bool", value)],
            (Self::Int, _) => [value.clone(), for_editor("V_Int", value)],
            (Self::Float, _) => [value.clone(), for_editor("V_Float", value)],
            (Self::Unknown | Self::String | Self::Text, Value::String(own)) => text(own.clone()),
            (Self::Enum(_), Value::String(name)) => text(capitalised(name)),
            (Self::Colour, Value::String(hex)) => {
                [value.clone(), for_editor("V_Int", &u32::from_str_radix(&hex[1..], 16).ok().into())]
            }
            (Self::Reference, _) => match references::target_of(value).and_then(resolve) {
                Some(reference) => [reference.clone(), for_editor("V_String", &reference["entityIid"])],
                None => [Value::Null, Value::Null],
            },
            _ => {
                let mut value = value.clone();
                let iid = &mut |pointer: &Value| resolve(pointer).unwrap_or_default()["entityIid"].clone();
                references::replace(&mut value, iid);
                text(value.to_string())
            }
        }
    }
}

impl FieldType {
    pub const fn one(item: Item) -> Self {
        Self { item, is_array: false }
    }

    pub const fn array(item: Item) -> Self {
        Self { item, is_array: true }
    }

    /// The narrowest type that holds the values of this one, and `value` too.
    pub fn widened(self, value: &Value) -> Self {
        let item = match value {
            Value::Null => return self,
            Value::Array(items) if self.is_array || self.item == Item::Unknown => {
                items.iter().map(Item::of).fold(self.item, Item::or)
            }
            _ if self.is_array => Item::Json,
            _ => self.item.or(Item::of(value)),
        };
        Self { item, is_array: value.is_array() && item != Item::Json }
    }

    pub fn holds_references(self) -> bool {
        self.item == Item::Reference
    }

    /// The type's name for games.
    fn name(self) -> String {
        let [name, _] = self.item.names();
        if self.is_array { format!("Array<{name}>") } else { name }
    }
}

impl Field {
    pub fn definition(&self) -> Value {
        let FieldType { item, is_array } = self.field_type;
        let display = match item {
            _ if !self.is_shown => "Hidden",
            Item::Reference => "RefLinkBetweenCenters",
            _ => "ValueOnly",
        };
        let [_, editor_type] = item.names();
        let definition = json!({
            "identifier": self.identifier, "uid": self.uid, "__type": self.field_type.name(), "type": editor_type,
            "isArray": is_array, "canBeNull": !matches!(item, Item::Bool | Item::Colour), "editorDisplayMode": display,
            "textLanguageMode": (item == Item::Json).then_some("LangJson"),
        });
        with_defaults("field definition", definition)
    }

    /// The field with a value, which is null for an object that lacks it.
    pub fn instance(&self, value: &Value, resolve: Resolve) -> Value {
        let FieldType { item, is_array } = self.field_type;
        let items = if is_array {
            value.as_array().map_or(&[][..], Vec::as_slice)
        } else {
            std::slice::from_ref(value)
        };
        let (mut for_games, for_editor): (Vec<Value>, Vec<Value>) =
            items.iter().map(|value| <(Value, Value)>::from(item.written(value, resolve))).unzip();
        let for_games = if is_array { for_games.into() } else { for_games.remove(0) };
        json!({
            "__identifier": self.identifier, "__type": self.field_type.name(), "__value": for_games, "__tile": null,
            "defUid": self.uid, "realEditorValues": for_editor,
        })
    }
}
