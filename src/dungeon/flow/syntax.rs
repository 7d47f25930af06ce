//! Reads the text of a flow into chains of rooms and links, each with its place in the text.
//!
//! ```text
//! flow  = chain, and more after a new line, a comma or a semicolon
//! chain = room { link room }
//! room  = name [ "[key=" names "]" ]
//! link  = [ "<" ] "-" [ "[" gate "]" "-" ] [ ">" ]
//! gate  = "secret", "lock=" names, or both with a comma between
//! ```
//!
//! A `#` starts a comment. A name may have spaces inside it, and one in double quotes may have any mark. A chain goes
//! on over the end of a line if a link ends that line. The dashes, arrows and quotes that word processors put in place
//! of typed ones mean the same as those.

use std::fmt;
use std::ops::Range;

use crate::base::{Error, Result};

const DASHES: [char; 6] = ['-', '\u{2010}', '\u{2011}', '–', '—', '−'];
const QUOTES: [char; 3] = ['"', '“', '”'];
/// The marks, besides dashes, arrows and quotes, that end a name.
const MARKS: &str = ",;[]<>#=\r\n";
/// The word in a link's brackets that makes its door secret. No key can have this name.
pub const SECRET: &str = "secret";
/// The most characters in the name of a room or a key.
const MAX_NAME_LENGTH: usize = 100;

/// What stands in a player's way on a link. All of it is on one door.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Gate {
    /// The names of the keys that the door needs, every one of them.
    pub keys: Vec<String>,
    /// Whether the door is hidden.
    pub is_secret: bool,
    /// Whether the door opens from only one side.
    pub is_one_way: bool,
}

impl Gate {
    /// Whether nothing stands in the way.
    pub fn is_open(&self) -> bool {
        *self == Self::default()
    }
}

impl fmt::Display for Gate {
    /// Writes a link that has this gate, such as `-[lock=red]->`.
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let keys = Vec::from_iter(self.keys.iter().map(|key| quoted(key))).join(",");
        match (self.is_secret, keys.is_empty()) {
            (false, true) => write!(out, "-")?,
            (true, true) => write!(out, "-[{SECRET}]-")?,
            (false, false) => write!(out, "-[lock={keys}]-")?,
            (true, false) => write!(out, "-[{SECRET}, lock={keys}]-")?,
        }
        if self.is_one_way { write!(out, ">") } else { Ok(()) }
    }
}

/// Rooms that are written one after another, with a link between each and the next.
#[derive(Debug)]
pub struct Chain {
    /// There is at least one room.
    pub rooms: Vec<WrittenRoom>,
    /// Link `n` lies between room `n` and room `n + 1`.
    pub links: Vec<WrittenLink>,
}

/// One mention of a room.
#[derive(Debug)]
pub struct WrittenRoom {
    pub name: String,
    /// The keys that this mention puts in the room.
    pub keys: Vec<String>,
    /// The bytes of the text that hold the name, its quotes and its brackets.
    pub span: Range<usize>,
}

/// One link of a chain.
#[derive(Debug)]
pub struct WrittenLink {
    pub gate: Gate,
    /// Whether the link is a one-way arrow that points at the room before it.
    pub points_back: bool,
    /// The bytes of the text that hold the link.
    pub span: Range<usize>,
}

/// Whether a character is a space within a line. Those that have no width count, as pasted text often holds them.
fn is_space(character: char) -> bool {
    matches!(character, '\u{200b}' | '\u{feff}') || (character.is_whitespace() && !"\r\n".contains(character))
}

fn ends_name(character: char) -> bool {
    // An arrow that is not read as a link must not pass for a part of a name.
    let is_arrow =
        matches!(character, '\u{2190}'..='\u{21ff}' | '\u{2794}'..='\u{27bf}' | '\u{27f0}'..='\u{27ff}');
    is_arrow || MARKS.contains(character) || DASHES.contains(&character) || QUOTES.contains(&character)
}

/// A name as a flow must write it, which is in quotes if it holds a mark.
pub fn quoted(name: &str) -> String {
    if name.contains(ends_name) { format!("\"{name}\"") } else { name.into() }
}

/// Reads every chain of a flow's text. An error says at which line and column the text stops making sense.
pub fn chains(text: &str) -> Result<Vec<Chain>> {
    let mut reader = Reader { text, at: 0 };
    let mut chains = Vec::new();
    loop {
        reader.skip_lines();
        if reader.rest().is_empty() {
            return Ok(chains);
        }
        if !reader.take(&[',', ';']) {
            chains.push(reader.chain()?);
        }
    }
}

/// A flow's text, and the byte at which reading has arrived.
struct Reader<'a> {
    text: &'a str,
    at: usize,
}

impl<'a> Reader<'a> {
    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    /// Reads characters for as long as they pass a test, and returns them.
    fn take_while(&mut self, test: fn(char) -> bool) -> &'a str {
        let rest = self.rest();
        let length = rest.len() - rest.trim_start_matches(test).len();
        self.at += length;
        &rest[..length]
    }

    /// Reads any spaces and then one of these marks, if one comes next. Returns whether one did.
    fn take(&mut self, marks: &[char]) -> bool {
        let after = self.rest().trim_start_matches(is_space).strip_prefix(marks);
        if let Some(after) = after {
            self.at = self.text.len() - after.len();
        }
        after.is_some()
    }

    /// Reads past spaces, comments and the ends of lines.
    fn skip_lines(&mut self) {
        loop {
            self.take_while(|character| is_space(character) || character.is_whitespace());
            if !self.take(&['#']) {
                return;
            }
            self.take_while(|character| !"\r\n".contains(character));
        }
    }

    /// An error about the text at a byte.
    fn error_at(&self, at: usize, message: &str) -> Error {
        let before = self.text[..at].replace("\r\n", "\n");
        let line = before.split(['\r', '\n']).count();
        let column = before.rsplit(['\r', '\n']).next().unwrap_or_default().chars().count() + 1;
        Error::syntax(format!("line {line}, column {column} of the flow: {message}"))
    }

    /// An error that says what should come next, and what does.
    fn expected(&mut self, what: &str) -> Error {
        self.take_while(is_space);
        let found = match self.rest().chars().next() {
            None | Some('\r' | '\n') => "the line ends".into(),
            Some(character) => format!("there is `{character}`"),
        };
        self.error_at(self.at, &format!("{what} should come here, but {found}"))
    }

    /// Reads a name, in which each run of spaces becomes one space. `what` describes it, for a message.
    fn name(&mut self, what: &str) -> Result<String> {
        self.take_while(is_space);
        let start = self.at;
        let written = if self.take(&QUOTES) {
            let inside =
                self.take_while(|character| !QUOTES.contains(&character) && !"\r\n".contains(character));
            if !self.take(&QUOTES) {
                return Err(self.error_at(start, "this quote is not closed"));
            }
            inside
        } else {
            let bare = self.take_while(|character| !ends_name(character)).trim_end_matches(is_space);
            self.at = start + bare.len();
            bare
        };
        let name = Vec::from_iter(written.split(is_space).filter(|word| !word.is_empty())).join(" ");
        if name.is_empty() {
            self.at = start;
            Err(self.expected(what))
        } else if name.chars().count() > MAX_NAME_LENGTH {
            Err(self.error_at(start, &format!("a name may have {MAX_NAME_LENGTH} characters at most")))
        } else if name.contains(char::is_control) {
            Err(self.error_at(start, "this name has a control character in it"))
        } else {
            Ok(name)
        }
    }

    /// Reads what follows an opening bracket, up to the closing one. `list` is the word that starts a list of keys
    /// here. Returns the keys, and whether the word `secret` is there.
    fn brackets(&mut self, list: &str, may_be_secret: bool) -> Result<(Vec<String>, bool)> {
        let mut keys = Vec::new();
        let mut is_secret = false;
        loop {
            self.take_while(is_space);
            let start = self.at;
            let word = self.name(&format!("`{list}=` and the name of a key"))?;
            let has_value = self.take(&['=']);
            let key = if has_value && word.eq_ignore_ascii_case(list) {
                Some(self.name("the name of a key")?)
            } else if !has_value && word.eq_ignore_ascii_case(SECRET) && may_be_secret {
                is_secret = true;
                None
            } else if !has_value && !keys.is_empty() {
                Some(word)
            } else {
                let forms =
                    "a room takes [key=NAME], a link takes -[lock=NAME]- or -[secret]-, and -> is one-way";
                return Err(self.error_at(start, &format!("`{word}` cannot stand here: {forms}")));
            };
            if let Some(key) = key {
                if key.eq_ignore_ascii_case(SECRET) {
                    return Err(
                        self.error_at(start, "a key cannot be named `secret`: a secret door is -[secret]-")
                    );
                }
                keys.push(key);
            }
            let has_comma = self.take(&[',']);
            if self.take(&[']']) {
                return Ok((keys, is_secret));
            }
            if !has_comma {
                return Err(self.expected("`,` or `]`"));
            }
        }
    }

    fn room(&mut self) -> Result<WrittenRoom> {
        self.take_while(is_space);
        let start = self.at;
        let name = self.name("the name of a room")?;
        let mut keys = Vec::new();
        while self.take(&['[']) {
            keys.extend(self.brackets("key", false)?.0);
        }
        Ok(WrittenRoom { name, keys, span: start..self.at })
    }

    /// Reads a run of dashes, and returns whether there was one.
    fn dashes(&mut self) -> bool {
        let has_dash = self.take(&DASHES);
        self.take_while(|character| DASHES.contains(&character));
        has_dash
    }

    /// Reads a link, if one comes next.
    fn link(&mut self) -> Result<Option<WrittenLink>> {
        self.take_while(is_space);
        let start = self.at;
        let points_back = self.take(&['<', '←']);
        let mut gate = Gate::default();
        if self.dashes() && self.take(&['[']) {
            (gate.keys, gate.is_secret) = self.brackets("lock", true)?;
            self.dashes();
        }
        let points_on = self.take(&['>', '→']);
        // An arrow with two heads leads both ways, as a plain link does.
        gate.is_one_way = points_back != points_on;
        let link = WrittenLink { gate, points_back: points_back && !points_on, span: start..self.at };
        Ok((self.at > start).then_some(link))
    }

    fn chain(&mut self) -> Result<Chain> {
        let mut chain = Chain { rooms: vec![self.room()?], links: Vec::new() };
        while let Some(link) = self.link()? {
            let link_start = link.span.start;
            chain.links.push(link);
            self.skip_lines();
            if self.rest().is_empty() {
                return Err(self.error_at(link_start, "this link has no room after it"));
            }
            chain.rooms.push(self.room()?);
        }
        if !self.rest().is_empty() && !self.rest().starts_with([',', ';', '#', '\r', '\n']) {
            return Err(self.expected("a link such as `-`, a comma or a new line"));
        }
        Ok(chain)
    }
}
