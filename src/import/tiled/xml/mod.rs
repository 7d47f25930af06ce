//! Tiled's XML. Each struct has the layout of an element, where `@` marks an attribute, and converts to the struct of the
//! same name that has the layout of the JSON. Attributes and elements that are not listed are passed over.

mod map;
mod object;
mod properties;
mod template;
mod tileset;
mod wang;

use std::error::Error;

use quick_xml::DeError;
use quick_xml::de::Deserializer;
use quick_xml::events::Event;
use serde::de::DeserializeOwned;

pub use map::Map;
pub use template::Template;
pub use tileset::Tileset;

use super::located;
use crate::base::files::position;

/// Parses a document whose root element should be `expected`, such as `map`, or says why the text is not one.
pub(super) fn parse<T: DeserializeOwned>(text: &str, expected: &str) -> Result<T, String> {
    let root = root_name(text)?;
    if root != expected {
        return Err(format!("it is a <{root}>"));
    }
    serde_path_to_error::deserialize(&mut Deserializer::from_str(text)).map_err(|error| fault(&error))
}

/// What is wrong with a value in well-formed XML, and where that value is.
fn fault(error: &serde_path_to_error::Error<DeError>) -> String {
    match error.inner() {
        // The path to such an element would fill the screen.
        too_deep @ DeError::TooDeeplyNested(_) => cause(too_deep),
        // `$value` is the parser's name for the list of layers in a map or a group.
        other => located(error.path(), cause(other)).replace("$value[", "layers["),
    }
}

/// The name of the root element. It reads to that element's end, since only a plain reader can say where a tag is wrong.
fn root_name(text: &str) -> Result<String, String> {
    let mut reader = quick_xml::Reader::from_str(text);
    reader.config_mut().expand_empty_elements = true;
    let error = loop {
        match reader.read_event() {
            Ok(Event::Start(root)) => match reader.read_to_end(root.name()) {
                Ok(_) => return Ok(String::from(root.name().as_ref())),
                Err(error) => break error,
            },
            Ok(Event::Eof) => return Err("it has no XML element".into()),
            Ok(_) => {}
            Err(error) => break error,
        }
    };
    // The reader gives no position for a file that ends too soon.
    match text.get(reader.error_position() as usize..) {
        Some(rest) if rest.len() < text.len() => Err(format!("{}: {}", position(text, rest), cause(&error))),
        _ => Err(cause(&error)),
    }
}

/// What is wrong with some XML. The parser's own error says only that it is ill-formed, and its source says how.
fn cause(error: &dyn Error) -> String {
    error.source().unwrap_or(error).to_string()
}

/// Reads a `visible` attribute, which hides only if it is 0.
fn is_visible(attribute: Option<String>) -> Option<bool> {
    attribute.map(|text| text != "0")
}

/// Converts each struct that has the layout of the XML to the one that has the layout of the JSON.
fn converted<T: Into<U>, U>(elements: Vec<T>) -> Vec<U> {
    elements.into_iter().map(Into::into).collect()
}

/// The entries of a JSON object whose values are not `null`. This makes a struct's `other` field, of the keys
/// that we only pass on for other programs.
fn without_nulls(keys: serde_json::Value) -> serde_json::Map<String, serde_json::Value> {
    let serde_json::Value::Object(mut keys) = keys else { unreachable!("callers give an object") };
    keys.retain(|_, value| !value.is_null());
    keys
}
