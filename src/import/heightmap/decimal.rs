//! Numbers in text files. Programs write them with a decimal point or, in many countries, with a decimal comma.

/// Parses a number such as `1.5` or `1,5`.
pub fn parse(word: &str) -> Option<f64> {
    word.parse().ok().or_else(|| word.replace(',', ".").parse().ok())
}
