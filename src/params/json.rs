//! A parameter's declaration as JSON, which the command `terrakiln ops` can print and the Python package reads.

use serde::de::IntoDeserializer;
use serde::{Deserialize, Serialize, Serializer};
use serde_json::{Value as Json, json};

use super::{Kind, PLACES, Param, Value};

impl Param {
    /// The value that the parameter has when it is left out, if it has one of its own.
    pub fn default_value(&self) -> Option<Json> {
        self.json(&self.default)
    }

    /// One of this parameter's values as JSON, unless it is not set.
    pub(crate) fn json(&self, value: &Value) -> Option<Json> {
        if *value == Value::Unset {
            return None;
        }
        toml_to_json(self.kind.to_toml(value))
    }
}

/// A TOML value as JSON, unless JSON has no such value.
pub fn toml_to_json(value: toml_edit::Value) -> Option<Json> {
    Json::deserialize(value.into_deserializer()).ok()
}

impl Serialize for Param {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self { name, kind, help, .. } = self;
        let mut facts =
            json!({ "name": name, "default": self.default_value(), "help": help, "allowed": kind.allowed() });
        facts
            .as_object_mut()
            .expect("an object")
            .append(kind_json(*kind).as_object_mut().expect("an object"));
        facts.serialize(serializer)
    }
}

/// The `type` of a parameter of this kind, with its range or its choices.
fn kind_json(kind: Kind) -> Json {
    let [min, max] = [PLACES.start(), PLACES.end()];
    match kind {
        Kind::Whole { min, max } => json!({ "type": "integer", "min": min, "max": max }),
        Kind::Real { min, max } => json!({ "type": "number", "min": min, "max": max }),
        Kind::Choice(names) => json!({ "type": "choice", "choices": names }),
        Kind::Rule => json!({ "type": "rule" }),
        Kind::Flag => json!({ "type": "boolean" }),
        Kind::Text => json!({ "type": "text" }),
        Kind::File => json!({ "type": "path" }),
        Kind::Files => kind_json(Kind::Many(&Kind::File)),
        Kind::Field => json!({ "type": "field" }),
        Kind::Mask => json!({ "type": "mask" }),
        Kind::Formula => json!({ "type": "formula" }),
        Kind::Arguments => json!({ "type": "variables" }),
        Kind::Properties => json!({ "type": "properties" }),
        Kind::Place => json!({ "type": "place", "min": min, "max": max }),
        Kind::Places { most } => json!({ "type": "places", "min": min, "max": max, "most": most }),
        Kind::Curve => json!({ "type": "curve" }),
        Kind::Colour => json!({ "type": "colour" }),
        Kind::Many(each) => json!({ "type": "list", "each": kind_json(*each) }),
        Kind::Rows(keys) => json!({ "type": "tables", "parameters": keys }),
    }
}
