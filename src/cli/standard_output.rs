//! `-o LAYER=-`, which prints a text format. The file is made in memory, as any other would be on disk.

use std::io::Write;
use std::path::Path;

use crate::base::{Error, Memory, Result, refuse};
use crate::export::{OutputRequest, Subject};

/// The name that stands for standard output.
const DASH: &str = "-";
/// The extensions of the text formats that can be printed. A subject takes the first that it has.
const TEXT_EXTENSIONS: [&str; 3] = ["json", "rle", "toml"];

/// Whether an `-o` argument asks for standard output.
pub fn is_asked_by(argument: &Path) -> bool {
    argument.to_str().is_some_and(|text| text.rsplit('=').next() == Some(DASH))
}

/// The request for such an argument. Its path is a name for messages, with the extension of the subject's text format.
pub fn request(argument: &Path) -> Result<OutputRequest> {
    let text = argument.to_string_lossy();
    let subjects = Vec::from_iter(Subject::all().filter(|subject| text_extension(*subject).is_some()));
    let names = Vec::from_iter(subjects.iter().map(|subject| subject.name()));
    let wanted = text.strip_suffix("=-").unwrap_or_default();
    let Some(&subject) = subjects.iter().find(|subject| subject.name().eq_ignore_ascii_case(wanted)) else {
        let names = names.join(", ");
        refuse!(Output: "cannot print {text}: name a layer that is text, as in -o level=- (allowed: {names})");
    };
    let extension = text_extension(subject).expect("it was chosen for having one");
    OutputRequest::new(&[subject], format!("stdout.{extension}").into())
}

/// The extension of a subject's format that is one file of text, if it has one. An atlas's JSON needs its picture.
fn text_extension(subject: Subject) -> Option<&'static str> {
    let is_whole = subject != Subject::Content(crate::formats::Content::Atlas);
    TEXT_EXTENSIONS.into_iter().find(|extension| is_whole && subject.extensions().contains(extension))
}

/// Prints the one file that an output has written to memory.
pub fn print_file(memory: &Memory) -> Result<()> {
    let files = Vec::from_iter(memory.take().into_values());
    let [bytes] = &files[..] else {
        refuse!(Output: "this output is several files, and so cannot be printed: give it a file's name");
    };
    let line_end: &[u8] = if bytes.ends_with(b"\n") { b"" } else { b"\n" };
    let mut stdout = std::io::stdout();
    let written = stdout.write_all(bytes).and_then(|()| stdout.write_all(line_end));
    written.map_err(|error| Error::system(format!("cannot write to standard output: {error}")))
}
