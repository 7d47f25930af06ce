//! Splitting a formula's text into numbers, words and symbols.

use crate::base::{Error, Result};

/// The words that are part of the language, in any letter case, and so can name no variable.
pub const KEYWORDS: [&str; 5] = ["and", "or", "not", "true", "false"];

/// Each symbol as it may be typed, and as the parser knows it. The signs that word processors put in are among them. A
/// symbol comes before any other that it starts with.
const SYMBOLS: [(&str, &str); 22] = [
    ("<=", "<="),
    (">=", ">="),
    ("==", "=="),
    ("!=", "!="),
    ("<", "<"),
    (">", ">"),
    ("+", "+"),
    ("-", "-"),
    ("*", "*"),
    ("/", "/"),
    ("(", "("),
    (")", ")"),
    ("[", "["),
    ("]", "]"),
    (",", ","),
    (".", "."),
    ("≤", "<="),
    ("≥", ">="),
    ("≠", "!="),
    ("−", "-"),
    ("×", "*"),
    ("÷", "/"),
];

/// Symbols of other languages, each with what a formula has in its place.
const FOREIGN_SYMBOLS: [(&str, &str); 8] = [
    ("**", "pow(x, power)"),
    ("^", "pow(x, power)"),
    ("&", "and"),
    ("|", "or"),
    ("!", "not"),
    ("=", "=="),
    ("?", "if(condition, then, otherwise)"),
    ("%", "mod(a, b)"),
];

/// The marks that may open and close a word. Those that word processors put in are among them.
const QUOTES: [char; 6] = ['\'', '"', '‘', '’', '“', '”'];

/// The smallest piece of a formula that has a meaning.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Token<'a> {
    Number(f64),
    /// The name of a variable, a field or a function.
    Name(&'a str),
    /// What stands between two quotes.
    Word(&'a str),
    /// One of [`SYMBOLS`] or [`KEYWORDS`].
    Symbol(&'static str),
    /// The end of the text.
    End,
}

fn is_in_name(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}

fn as_keyword(word: &str) -> Option<&'static str> {
    KEYWORDS.into_iter().find(|keyword| keyword.eq_ignore_ascii_case(word))
}

/// Whether a formula would read a word as one name.
pub fn is_name(word: &str) -> bool {
    let starts_well = word.starts_with(|first: char| !first.is_ascii_digit());
    starts_well && word.chars().all(is_in_name) && as_keyword(word).is_none()
}

/// The length in bytes of the number at the start of `text`, with any letters that are joined to it.
fn number_length(text: &str) -> usize {
    let mut previous = ' ';
    let ends = |character: char| {
        let is_exponents_sign = matches!((previous, character), ('e' | 'E', '+' | '-'));
        previous = character;
        !(is_in_name(character) || character == '.' || is_exponents_sign)
    };
    text.find(ends).unwrap_or(text.len())
}

/// The token at the start of `text`, and its length in bytes; or else what is wrong there.
fn first_token(text: &str) -> Result<(Token<'_>, usize), String> {
    if text.strip_prefix('.').unwrap_or(text).starts_with(|first: char| first.is_ascii_digit()) {
        let word = &text[..number_length(text)];
        return match word.replace('_', "").parse::<f64>() {
            Ok(number) if number.is_finite() => Ok((Token::Number(number), word.len())),
            Ok(_) => Err(format!("`{word}` is too large to be a number")),
            Err(_) => Err(format!("`{word}` is not a number")),
        };
    }
    if let Some(quoted) = text.strip_prefix(QUOTES) {
        let Some((word, rest)) = quoted.split_once(QUOTES) else {
            return Err("this quote is not closed: write a word as 'ring'".into());
        };
        return Ok((Token::Word(word), text.len() - rest.len()));
    }
    let word = &text[..text.find(|character| !is_in_name(character)).unwrap_or(text.len())];
    if !word.is_empty() {
        return Ok((as_keyword(word).map_or(Token::Name(word), Token::Symbol), word.len()));
    }
    let symbol = SYMBOLS.iter().find(|(typed, _)| text.starts_with(typed));
    let foreign = FOREIGN_SYMBOLS.iter().find(|(typed, _)| text.starts_with(typed));
    match (symbol, foreign) {
        (Some((typed, symbol)), _) if foreign.is_none_or(|(other, _)| other.len() < typed.len()) => {
            Ok((Token::Symbol(symbol), typed.len()))
        }
        (_, Some((typed, remedy))) => Err(format!("a formula has no `{typed}`: write `{remedy}`")),
        _ => Err(format!("a formula has no `{}`", text.chars().take(1).collect::<String>().escape_debug())),
    }
}

/// Each token of a formula with its column, from 1. The last is [`Token::End`].
pub fn tokens(text: &str) -> Result<Vec<(Token<'_>, usize)>> {
    let mut tokens = Vec::new();
    let mut rest = text;
    let mut column = 1;
    while let Some(first) = rest.chars().next() {
        let mut length = first.len_utf8();
        if !first.is_whitespace() {
            let token;
            (token, length) =
                first_token(rest).map_err(|problem| Error::syntax(problem).at_column(column))?;
            tokens.push((token, column));
        }
        column += rest[..length].chars().count();
        rest = &rest[length..];
    }
    tokens.push((Token::End, column));
    Ok(tokens)
}
