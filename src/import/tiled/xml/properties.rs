//! The `<properties>` element of Tiled's XML. Every value in it is text, which is parsed by its `type`
//! attribute.

use serde::Deserialize;
use serde_json::Value;

use super::converted;
use crate::import::tiled::properties::{self, Content};

/// A `<properties>`, which is a list of `<property>`s.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Properties {
    property: Vec<Property>,
}

/// A `<property>`, or an `<item>` of a list.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Property {
    #[serde(rename = "@name")]
    name: String,
    #[serde(rename = "@type")]
    kind: Option<String>,
    #[serde(rename = "@propertytype")]
    custom_type: Option<String>,
    #[serde(rename = "@value")]
    value: Option<String>,
    /// The value, if it has several lines.
    #[serde(rename = "$text")]
    text: String,
    /// The members of a class.
    properties: Vec<Properties>,
    /// The items of a list.
    item: Vec<Property>,
}

impl Properties {
    /// The properties in all of an element's `<properties>`, of which Tiled reads any number.
    pub fn joined(elements: Vec<Self>) -> Vec<properties::Property> {
        elements.into_iter().flat_map(|element| element.property).map(Into::into).collect()
    }
}

impl From<Property> for properties::Property {
    fn from(xml: Property) -> Self {
        let kind = xml.kind.unwrap_or_else(|| "string".into());
        let text = xml.value.unwrap_or(xml.text);
        let content = match kind.as_str() {
            "list" => Content::List(converted(xml.item)),
            _ if kind == "class" || !xml.properties.is_empty() => {
                Content::Class(Properties::joined(xml.properties))
            }
            // A value that is not of its type stays text, so that nothing is lost.
            "int" | "float" | "bool" | "object" => {
                Content::Plain(serde_json::from_str(&text).unwrap_or(Value::String(text)))
            }
            _ => Content::Plain(Value::String(text)),
        };
        Self { name: xml.name, kind: Some(kind), custom_type: xml.custom_type, content }
    }
}
