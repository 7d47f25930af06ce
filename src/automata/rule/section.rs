//! Cutting a `.rule` file into its sections. A section starts with a line such as `@TABLE`, and a `#` starts
//! a comment.

use crate::base::Error;
use crate::base::files::{lines, syntax_error};

/// One section of a rule file. Its heading and lines are slices of the file, so that an error can give its
/// place.
pub struct Section<'a> {
    /// The whole file.
    text: &'a str,
    /// The line that starts with `@`.
    pub heading: &'a str,
    /// The lines after the heading, without comments or blank ones.
    pub lines: Vec<&'a str>,
}

impl Section<'_> {
    /// Whether the heading's first word is this one, such as `@TABLE`, in any case.
    pub fn is(&self, word: &str) -> bool {
        self.heading.split_whitespace().next().is_some_and(|own| own.eq_ignore_ascii_case(word))
    }

    /// An error at the start of `part`, which is a slice of the file.
    pub fn error(&self, part: &str, problem: impl std::fmt::Display) -> Error {
        syntax_error(self.text, part, problem)
    }
}

/// A file's sections, in order. Any text before the first is ignored.
pub fn sections(text: &str) -> Vec<Section<'_>> {
    let mut sections = Vec::new();
    for line in lines(text) {
        let line = line.split('#').next().unwrap_or_default().trim_end();
        if line.starts_with('@') {
            sections.push(Section { text, heading: line, lines: Vec::new() });
        } else if let Some(section) = sections.last_mut()
            && !line.is_empty()
        {
            section.lines.push(line);
        }
    }
    sections
}
