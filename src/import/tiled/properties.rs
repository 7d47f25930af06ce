//! Custom properties, the named values that a user may attach to almost anything in Tiled.
//!
//! A property's value is a number, a flag or text, or a list of items, or a *class*: a group of named members
//! that a project defines. Lists and classes may hold others to any depth. A property of type `file` holds a
//! path, and one of type `object` holds the id of another object on the map.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::loose;
use super::paths::{Relink, is_relative};
use crate::base::Result;

/// A property, a member of a class or an item of a list.
#[derive(Clone, Deserialize, Serialize)]
#[serde(from = "SavedProperty", into = "SavedProperty")]
pub struct Property {
    /// The name, which is empty for an item of a list.
    pub name: String,
    /// Tiled's name for the type, such as `int`, `file` or `object`. Its JSON gives none for a member of a class.
    pub kind: Option<String>,
    /// The name of the class or enum, if the type is one that a project defines.
    pub custom_type: Option<String>,
    pub content: Content,
}

/// The value of a property.
#[derive(Clone)]
pub enum Content {
    /// A number, a flag or text.
    Plain(Value),
    List(Vec<Property>),
    Class(Vec<Property>),
}

/// A property as Tiled's JSON has it.
#[derive(Default, Deserialize, Serialize)]
#[serde(default)]
struct SavedProperty {
    #[serde(deserialize_with = "loose::text")]
    name: String,
    r#type: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    propertytype: Option<String>,
    value: Value,
}

impl From<SavedProperty> for Property {
    fn from(saved: SavedProperty) -> Self {
        let content = Content::of_json(saved.value);
        Self { name: saved.name, kind: saved.r#type, custom_type: saved.propertytype, content }
    }
}

impl From<Property> for SavedProperty {
    fn from(property: Property) -> Self {
        let kind = property.kind.unwrap_or_else(|| "string".into());
        let value = property.content.to_json();
        Self { name: property.name, r#type: Some(kind), propertytype: property.custom_type, value }
    }
}

impl Content {
    /// Reads a value of Tiled's JSON, in which an array is a list and an object is a class.
    fn of_json(value: Value) -> Self {
        match value {
            Value::Array(items) => Self::List(items.into_iter().map(Property::of_item).collect()),
            Value::Object(members) => {
                Self::Class(members.into_iter().map(|(name, value)| Property::untyped(name, value)).collect())
            }
            plain => Self::Plain(plain),
        }
    }

    /// The value as Tiled's JSON has it, where each item of a list says its type.
    fn to_json(&self) -> Value {
        match self {
            Self::Plain(value) => value.clone(),
            Self::List(items) => items.iter().map(Property::to_item).collect(),
            Self::Class(members) => {
                members.iter().map(|member| (member.name.clone(), member.content.to_json())).collect()
            }
        }
    }
}

impl Property {
    /// A member or an item whose type the file does not give.
    fn untyped(name: String, value: Value) -> Self {
        Self { name, kind: None, custom_type: None, content: Content::of_json(value) }
    }

    /// Reads an item of a list. Tiled wraps each with its type, and a script may not.
    fn of_item(item: Value) -> Self {
        if item["type"].is_string()
            && item.get("value").is_some()
            && let Ok(property) = Self::deserialize(&item)
        {
            return property;
        }
        Self::untyped(String::new(), item)
    }

    /// The property as an item of a list in Tiled's JSON, wrapped with its type if it has one.
    fn to_item(&self) -> Value {
        let Some(kind) = &self.kind else { return self.content.to_json() };
        let mut item = json!({ "type": kind, "value": self.content.to_json() });
        if let Some(custom_type) = &self.custom_type {
            item["propertytype"] = custom_type.as_str().into();
        }
        item
    }

    fn has_type(&self, kind: &str) -> bool {
        self.kind.as_deref() == Some(kind)
    }

    /// The value with no types, as [`plain_values`] gives it.
    fn plain_value(&self, reference: &dyn Fn(&Value) -> Value) -> Value {
        match &self.content {
            Content::Plain(id) if self.has_type("object") => reference(id),
            Content::Plain(value) => value.clone(),
            Content::List(items) => items.iter().map(|item| item.plain_value(reference)).collect(),
            Content::Class(members) => plain_values(members, reference).into(),
        }
    }
}

/// Properties as JSON values by their names, with no types: a list is an array, and a class a table. Of two
/// with one name, the later counts. `reference` is given the id in each property of type `object`, and returns
/// the value to put in its place.
pub fn plain_values(properties: &[Property], reference: &dyn Fn(&Value) -> Value) -> Map<String, Value> {
    properties.iter().map(|property| (property.name.clone(), property.plain_value(reference))).collect()
}

/// Replaces the relative path in each property of type `file`, at any depth, with the one that `new_path`
/// gives.
pub fn relink(properties: &mut [Property], new_path: Relink) -> Result<()> {
    for property in properties {
        let is_file = property.has_type("file");
        match &mut property.content {
            Content::Plain(Value::String(path)) if is_file && is_relative(path) => *path = new_path(path)?,
            Content::Plain(_) => {}
            Content::List(parts) | Content::Class(parts) => relink(parts, new_path)?,
        }
    }
    Ok(())
}
