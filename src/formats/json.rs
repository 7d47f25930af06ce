//! JSON laid out for people.

use std::io::{self, Write};

/// One line for each key, and for each entry of a list of things, which suits both an editor and a diff.
pub fn write(content: &impl serde::Serialize, mut out: impl Write) -> io::Result<()> {
    let serde_json::Value::Object(keys) = serde_json::to_value(content)? else { unreachable!("a struct") };
    for (index, (key, value)) in keys.iter().enumerate() {
        write!(out, "{}\n  {}: ", if index == 0 { "{" } else { "," }, serde_json::to_string(key)?)?;
        match value
            .as_array()
            .filter(|list| list.first().is_some_and(|first| first.is_object() || first.is_string()))
        {
            Some(list) => write!(
                out,
                "[\n    {}\n  ]",
                Vec::from_iter(list.iter().map(ToString::to_string)).join(",\n    ")
            )?,
            None => write!(out, "{value}")?,
        }
    }
    writeln!(out, "\n}}")
}
