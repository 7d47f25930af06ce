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
//! A list may also be typed as a run of tables, each headed like `[[step.strokes]]`. All but the first and the last of
//! a run are hidden in the same way. They fill whole lines, so their text becomes the space before the last one's header,
//! where [`tables`] finds it.
//!
//! Code that reads a list which may be long must therefore use [`entries`] or [`tables`], and not the list's own iterator.

use std::borrow::Cow;
use std::ops::Range;

use toml_edit::visit::{self, Visit};
use toml_edit::visit_mut::{self, VisitMut};
use toml_edit::{Array, ArrayOfTables, Document, DocumentMut, Item, Value as Toml};
use toml_parser::Source;
use toml_parser::lexer::{Token, TokenKind};

use crate::base::{Result, refuse};

/// A text of up to this many bytes is parsed whole, which takes about 16 MB.
const LONG_BYTES: usize = 64 << 10;
/// A hidden array is cut into chunks at the first comma after each run of this many bytes.
const CHUNK_BYTES: usize = 8 << 10;
/// A message quotes the line of a syntax error for up to this many bytes on each side of it.
const QUOTED_BYTES: usize = 40;
/// The key under which a chunk of an array is parsed.
const CHUNK_KEY: &str = "chunk";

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

/// Takes the tokens up to the bracket or brace that closes one just opened, and gives that token.
fn closing_token(tokens: &mut impl Iterator<Item = Token>) -> Option<Token> {
    let mut depth = 1;
    tokens.find(|token| {
        depth += depth_change(token);
        depth == 0
    })
}

/// Where each table's header lies, with its brackets.
///
/// A header must start its line. One that does not is left as part of the table before it, for the parser to refuse.
fn headers(text: &str) -> Vec<Range<usize>> {
    let mut headers = Vec::new();
    let mut tokens = tokens(text);
    let mut follows_equals = false;
    while let Some(token) = tokens.next() {
        if depth_change(&token) > 0 {
            let Some(closing) = closing_token(&mut tokens) else { break };
            let before = text[..token.span().start()].trim_end_matches([' ', '\t']);
            let starts_line = before.is_empty() || before.ends_with('\n');
            if starts_line && !follows_equals {
                headers.push(token.span().start()..closing.span().end());
            }
        }
        follows_equals = token.kind() == TokenKind::Equals;
    }
    headers
}

/// Where the tables between the first and the last of each run lie.
///
/// Any other header ends a run, so only the last table, which stays in view, can have a sub-table. The recipe's list of
/// steps is never hidden: its header, `[[step]]`, has no dot.
fn tables_to_hide(text: &str) -> Vec<Range<usize>> {
    let mut hidden = Vec::new();
    for run in headers(text).chunk_by(|a, b| text[a.clone()] == text[b.clone()]) {
        let [first, second, .., last] = run else { continue };
        let header = &text[first.clone()];
        if header.starts_with("[[") && header.contains('.') {
            hidden.push(second.start..last.start);
        }
    }
    hidden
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
        let closing = closing_token(&mut tokens);
        let inside = opening.span().end()..closing.map_or(text.len(), |token| token.span().start());
        if is_nested || inside.len() > LONG_BYTES {
            lists.push(inside);
        }
    }
    lists
}

/// The text with spaces in place of each of these parts, which are in order.
fn blank(text: &str, parts: Vec<Range<usize>>) -> String {
    let mut blanked = String::with_capacity(text.len());
    for part in parts {
        blanked.push_str(&text[blanked.len()..part.start]);
        // The line breaks stay, so that the parser's errors give the right line.
        let breaks = text[part.clone()].matches('\n').count();
        blanked.push_str(&" ".repeat(part.len() - breaks));
        blanked.push_str(&"\n".repeat(breaks));
    }
    blanked.push_str(&text[blanked.len()..]);
    blanked
}

/// The text for the parser to read. If it is long, its runs of tables are blank in the middle, and its arrays are blank
/// but for one whose key is `shown_key`.
pub fn hide<'a>(text: &'a str, shown_key: &str) -> Cow<'a, str> {
    if text.len() <= LONG_BYTES {
        return text.into();
    }
    let with_few_tables = blank(text, tables_to_hide(text));
    blank(&with_few_tables, lists_to_hide(&with_few_tables, shown_key)).into()
}

/// Collects the parts of the text in which a list may be hidden, in the order in which [`Refill`] meets them: the
/// inside of each empty array, and the space before each table of a list.
#[derive(Default)]
struct HidingPlaces(Vec<Range<usize>>);

impl Visit<'_> for HidingPlaces {
    fn visit_array(&mut self, array: &Array) {
        if array.is_empty() {
            let span = array.span().expect("it has just been parsed");
            self.0.push(span.start + 1..span.end - 1);
        }
        visit::visit_array(self, array);
    }

    fn visit_array_of_tables(&mut self, tables: &ArrayOfTables) {
        for table in tables {
            self.0.push(table.decor().prefix().and_then(|space| space.span()).unwrap_or_default());
        }
        visit::visit_array_of_tables(self, tables);
    }
}

/// Gives each of the [`HidingPlaces`] the text that lay there.
struct Refill<'a> {
    text: &'a str,
    places: std::vec::IntoIter<Range<usize>>,
}

impl<'a> Refill<'a> {
    fn next_text(&mut self) -> &'a str {
        &self.text[self.places.next().expect("both visitors meet the same places")]
    }
}

impl VisitMut for Refill<'_> {
    fn visit_array_mut(&mut self, array: &mut Array) {
        if array.is_empty() {
            array.set_trailing(self.next_text());
        }
        visit_mut::visit_array_mut(self, array);
    }

    fn visit_array_of_tables_mut(&mut self, tables: &mut ArrayOfTables) {
        for table in tables.iter_mut() {
            table.decor_mut().set_prefix(self.next_text());
        }
        visit_mut::visit_array_of_tables_mut(self, tables);
    }
}

/// What was parsed from [`hide`]'s result as an editable document, with the hidden lists of `text` put back.
pub fn editable(parsed: Document<&str>, text: &str) -> DocumentMut {
    let mut places = HidingPlaces::default();
    places.visit_table(parsed.as_table());
    let mut document = parsed.into_mut();
    Refill { text, places: places.0.into_iter() }.visit_document_mut(&mut document);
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

/// The part of its line that lies around a position.
fn line_around(text: &str, position: usize) -> &str {
    let line_start = text[..position].rfind('\n').map_or(0, |newline| newline + 1);
    let start = text.floor_char_boundary(position.saturating_sub(QUOTED_BYTES)).max(line_start);
    let end = text.floor_char_boundary(position + QUOTED_BYTES);
    text[start..end].lines().next().unwrap_or_default()
}

/// Parses part of a hidden list. Long arrays inside it are hidden in their turn.
fn parse_part(text: &str) -> Result<DocumentMut> {
    let blanked = hide(text, CHUNK_KEY);
    match Document::parse(&*blanked) {
        Ok(parsed) => Ok(editable(parsed, text)),
        Err(error) => {
            let position = error.span().map_or(0, |span| text.floor_char_boundary(span.start));
            let near = line_around(text, position).trim_start_matches(&format!("{CHUNK_KEY} = ["));
            refuse!(Syntax: "its list is not TOML at `{near}`: {}", error.message().trim_end())
        }
    }
}

/// Parses some of the entries from between an array's brackets.
fn parse_chunk(chunk: &str) -> Result<Array> {
    match parse_part(&format!("{CHUNK_KEY} = [{chunk}\n]"))?.remove(CHUNK_KEY) {
        Some(Item::Value(Toml::Array(entries))) => Ok(entries),
        _ => unreachable!("the text is one key with an array"),
    }
}

/// Parses one table of a run, from its header on.
fn parse_table(text: &str) -> Result<Item> {
    // `[[step.strokes]]` parses as a table `step` that holds only the list `strokes`, which holds only our table.
    let mut item = parse_part(text)?.into_item();
    loop {
        match item {
            Item::ArrayOfTables(mut list) => return Ok(list.remove(0).into()),
            Item::Table(outer) => item = outer.into_iter().next().expect("the header has made it").1,
            _ => unreachable!("the text starts with a header in double brackets"),
        }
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

/// Calls `read` on each table of the list called `name`, hidden or not, and stops at the first error.
pub fn tables(name: &str, list: &ArrayOfTables, mut read: impl FnMut(&Item) -> Result<()>) -> Result<()> {
    let mut number = 0;
    for table in list {
        // Unless tables are hidden there, the space before a header has only comments.
        let space = table.decor().prefix().and_then(|space| space.as_str()).unwrap_or_default();
        let mut starts = headers(space).into_iter().map(|header| header.start).peekable();
        while let Some(start) = starts.next() {
            number += 1;
            let end = starts.peek().copied().unwrap_or(space.len());
            let hidden = parse_table(&space[start..end]);
            read(&hidden.map_err(|error| error.at(format_args!("entry {number} of {name}")))?)?;
        }
        number += 1;
        read(&table.clone().into())?;
    }
    Ok(())
}
