//! JSON laid out for people.

use std::io::{self, Write};

/// One line for each key, and for each entry of a list of things, which suits both an editor and a diff.
pub fn write(content: &impl serde::Serialize, mut out: impl Write) -> io::Result<()> {
    let serde_json::Value::Object(keys) = serde_json::to_value(content)? else { unreachable!("a struct") };
    for (index, (key, value)) in keys.iter().enumerate() {
        write!(out, "{}\n  {}: ", if index == 0 { "{" } else { "," }, serde_json::to_string(key)?)?;
        if let Some(list) = value.as_array()
            && (value[0].is_object() || value[0].is_string())
        {
            let entries = Vec::from_iter(list.iter().map(ToString::to_string));
            write!(out, "[\n    {}\n  ]", entries.join(",\n    "))?;
        } else {
            write!(out, "{value}")?;
        }
    }
    writeln!(out, "\n}}")
}
