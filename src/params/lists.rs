//! Reading long lists with little memory.
//!
//! `toml_edit` spends about 250 bytes on each byte of a list of numbers, so a brush step of 10 MB would take gigabytes.
//! In a long text, lists are therefore hidden from the parser, and parsed a few thousand bytes at a time when their
//! entries are wanted:
//!
//! 1. [`hide`] overwrites the inside of each list with spaces, which leaves every position in the text as it was.
//! 2. The parser finds an empty array there.
//! 3. [`editable`] gives that array the hidden text as its trailing space, so that it is saved exactly as it was read.
//! 4. [`entries`] parses that text, one chunk at a time.
//!
//! Code that reads a list which may be long must therefore use [`entries`], and not the array's own iterator.

use std::borrow::Cow;
use std::ops::Range;

use toml_edit::visit::{self, Visit};
use toml_edit::visit_mut::{self, VisitMut};
use toml_edit::{Array, Document, DocumentMut, Item, Value as Toml};
use toml_parser::Source;
use toml_parser::lexer::{Token, TokenKind};

use crate::base::{Result, refuse};

/// A text of up to this many bytes is parsed whole, which takes about 16 MB.
const LONG_BYTES: usize = 64 << 10;
/// A hidden list is cut into chunks at the first comma after each run of this many bytes.
const CHUNK_BYTES: usize = 8 << 10;

/// The tokens of some TOML, without its spaces and comments.
fn tokens(text: &str) -> impl Iterator<Item = Token> {
    use TokenKind::{Comment, Eof, Newline, Whitespace};
    Source::new(text).lex().filter(|token| !matches!(token.kind(), Whitespace | Newline | Comment | Eof))
}

/// How a token changes the depth of brackets and braces.
fn depth_change(token: &Token) -> i32 {
    match token.kind() {
        TokenKind::LeftSquareBracket | TokenKind::LeftCurlyBracket => 1,
        TokenKind::RightSquareBracket | TokenKind::RightCurlyBracket => -1,
        _ => 0,
    }
}

/// Where the insides of the lists that are worth hiding lie: lists of lists or tables, and any other that is long.
fn lists_to_hide(text: &str, shown_key: &str) -> Vec<Range<usize>> {
    let mut lists = Vec::new();
    let mut tokens = tokens(text).peekable();
    let mut key = "";
    while let Some(token) = tokens.next() {
        if token.kind() != TokenKind::Equals {
            key = text[token.span().start()..token.span().end()].trim_matches(['"', '\'']);
            continue;
        }
        let opening = tokens.next_if(|next| next.kind() == TokenKind::LeftSquareBracket);
        let Some(opening) = opening.filter(|_| key != shown_key) else { continue };
        let is_nested = tokens.peek().is_some_and(|first| depth_change(first) > 0);
        let mut depth = 1;
        let closing = tokens.find(|token| {
            depth += depth_change(token);
            depth == 0
        });
        let inside = opening.span().end()..closing.map_or(text.len(), |token| token.span().start());
        if is_nested || inside.len() > LONG_BYTES {
            lists.push(inside);
        }
    }
    lists
}

/// The text for the parser to read. If it is long, its lists are blank, but for one whose key is `shown_key`.
pub fn hide<'a>(text: &'a str, shown_key: &str) -> Cow<'a, str> {
    if text.len() <= LONG_BYTES {
        return text.into();
    }
    let mut blanked = String::with_capacity(text.len());
    for inside in lists_to_hide(text, shown_key) {
        blanked.push_str(&text[blanked.len()..inside.start]);
        // The line breaks stay, so that the parser's errors give the right line.
        let breaks = text[inside.clone()].matches('\n').count();
        blanked.push_str(&" ".repeat(inside.len() - breaks));
        blanked.push_str(&"\n".repeat(breaks));
    }
    blanked.push_str(&text[blanked.len()..]);
    blanked.into()
}

/// Collects where each empty array lies in the text, in the order in which [`Refill`] meets them.
#[derive(Default)]
struct EmptyArrays(Vec<Range<usize>>);

impl Visit<'_> for EmptyArrays {
    fn visit_array(&mut self, array: &Array) {
        if array.is_empty() {
            self.0.push(array.span().expect("it has just been parsed"));
        }
        visit::visit_array(self, array);
    }
}

/// Gives each empty array the text that lay between its brackets.
struct Refill<'a> {
    text: &'a str,
    spans: std::vec::IntoIter<Range<usize>>,
}

impl VisitMut for Refill<'_> {
    fn visit_array_mut(&mut self, array: &mut Array) {
        if array.is_empty() {
            let span = self.spans.next().expect("both visitors meet the same arrays");
            array.set_trailing(&self.text[span.start + 1..span.end - 1]);
        }
        visit_mut::visit_array_mut(self, array);
    }
}

/// What was parsed from [`hide`]'s result as an editable document, with the hidden lists of `text` put back.
pub fn editable(parsed: Document<&str>, text: &str) -> DocumentMut {
    let mut empty = EmptyArrays::default();
    empty.visit_table(parsed.as_table());
    let mut document = parsed.into_mut();
    Refill { text, spans: empty.0.into_iter() }.visit_document_mut(&mut document);
    document
}

/// The text of a hidden list. For any other list it has only spaces and comments.
fn hidden_text(list: &Array) -> &str {
    list.trailing().as_str().unwrap_or_default()
}

/// The position after each entry of a hidden list, and after its comma if it has one.
fn entry_ends(text: &str) -> impl Iterator<Item = usize> {
    let mut tokens = tokens(text).peekable();
    std::iter::from_fn(move || {
        tokens.peek()?;
        let mut depth = 0;
        let comma = tokens.find(|token| {
            depth += depth_change(token);
            depth == 0 && token.kind() == TokenKind::Comma
        });
        Some(comma.map_or(text.len(), |comma| comma.span().end()))
    })
}

/// The number of entries in a list, hidden or not. It parses none of them.
pub fn length(list: &Array) -> usize {
    list.len() + entry_ends(hidden_text(list)).count()
}

fn parse_chunk(chunk: &str) -> Result<Array> {
    const KEY: &str = "chunk";
    let text = format!("{KEY} = [{chunk}\n]");
    let blanked = hide(&text, KEY);
    let parsed = match Document::parse(&*blanked) {
        Ok(parsed) => parsed,
        Err(error) => {
            let start = error.span().map_or(0, |span| text.floor_char_boundary(span.start));
            let near = text[start..].lines().next().unwrap_or_default();
            refuse!("its list is not TOML at `{near:.40}`: {}", error.message().trim_end())
        }
    };
    match editable(parsed, &text).remove(KEY) {
        Some(Item::Value(Toml::Array(entries))) => Ok(entries),
        _ => unreachable!("the text is one key with an array"),
    }
}

/// Calls `read` on each entry of a list, hidden or not, and stops at the first error.
pub fn entries(list: &Array, mut read: impl FnMut(&Item) -> Result<()>) -> Result<()> {
    for entry in list {
        read(&entry.clone().into())?;
    }
    let text = hidden_text(list);
    let mut ends = entry_ends(text).peekable();
    let mut start = 0;
    while let Some(end) = ends.next() {
        if end - start >= CHUNK_BYTES || ends.peek().is_none() {
            for entry in parse_chunk(&text[start..end])? {
                read(&entry.into())?;
            }
            start = end;
        }
    }
    Ok(())
}
