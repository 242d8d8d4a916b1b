//! What is wrong with a user's file, and where.

use std::fmt;

use serde::{Deserialize, Serialize};

/// A quoted line shows this many characters before the fault, and twice as many in all.
const CONTEXT: usize = 60;
/// A cause or a remedy that quotes more of a file is cut to this many characters.
const LONGEST: usize = 1000;
/// A remedy lists this many choices, and compares this many letters of each.
const MOST_CHOICES: usize = 50;

/// An error or a warning about a file: where, why, and what to do.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fault(Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Details {
    file: String,
    spot: Option<Spot>,
    cause: String,
    remedy: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Spot {
    line: usize,
    column: usize,
    quote: String,
    /// The characters of the quote before the fault, and in it.
    indent: usize,
    width: usize,
}

impl Fault {
    /// A fault of a whole file.
    #[doc(hidden)]
    pub fn new(file: &str, cause: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self(Box::new(Details {
            file: file.into(),
            spot: None,
            cause: cut(&cause.into(), LONGEST),
            remedy: cut(&remedy.into(), LONGEST),
        }))
    }

    /// The file at fault.
    pub fn file(&self) -> &str {
        &self.0.file
    }

    /// The line and the column, both from 1, unless the fault is of the whole file.
    pub fn place(&self) -> Option<(usize, usize)> {
        self.0.spot.as_ref().map(|spot| (spot.line, spot.column))
    }

    /// The text round the fault.
    #[doc(hidden)]
    pub fn quote(&self) -> Option<&str> {
        self.0.spot.as_ref().map(|spot| spot.quote.as_str())
    }

    /// What is wrong.
    pub fn cause(&self) -> &str {
        &self.0.cause
    }

    /// What to do about it.
    pub fn remedy(&self) -> &str {
        &self.0.remedy
    }

    /// Points at these bytes of the file's text.
    pub(crate) fn at(mut self, text: &str, bytes: std::ops::Range<usize>) -> Self {
        let (before, after) = text.split_at(text.floor_char_boundary(bytes.start));
        let left = before.rsplit('\n').next().unwrap_or("");
        let right = after.lines().next().unwrap_or("");
        let column = left.chars().count();
        let indent = column.min(CONTEXT);
        let shown = left.chars().skip(column - indent).chain(right.chars()).take(2 * CONTEXT);
        let width = right[..right.floor_char_boundary(bytes.len())].chars().count();
        self.0.spot = Some(Spot {
            line: before.matches('\n').count() + 1,
            column: column + 1,
            quote: shown.collect(),
            indent,
            width: width.clamp(1, 2 * CONTEXT - indent),
        });
        self
    }
}

fn cut(text: &str, characters: usize) -> String {
    text.chars().take(characters).collect()
}

/// Text from a file must not steer the terminal that shows it.
fn printable(text: &str) -> String {
    text.chars().map(|c| if c.is_control() { ' ' } else { c }).collect()
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Details { file, spot, cause, remedy } = &*self.0;
        write!(f, "{}\n  --> {}", printable(cause), printable(file))?;
        if let Some(Spot { line, column, quote, indent, width }) = spot {
            let margin = " ".repeat(line.to_string().len());
            let marks = " ".repeat(*indent) + &"^".repeat(*width);
            write!(f, ":{line}:{column}\n {line} | {}\n {margin} | {marks}", printable(quote))?;
        }
        write!(f, "\n  help: {}", printable(remedy))
    }
}

impl std::error::Error for Fault {}

/// The remedy for a word that is none of the `known` ones.
pub(crate) fn suggest(word: &str, known: &[&str]) -> String {
    let likeness = |other: &str| {
        let [a, b] = [word, other].map(|word| cut(word, MOST_CHOICES).to_lowercase());
        strsim::normalized_damerau_levenshtein(&a, &b) + strsim::jaro_winkler(&a, &b)
    };
    let quoted: Vec<String> =
        known.iter().take(MOST_CHOICES).map(|word| format!("`{word}`")).collect();
    match known.iter().map(|other| (likeness(other), other)).max_by(|a, b| a.0.total_cmp(&b.0)) {
        Some((likeness, nearest)) if likeness > 1.1 => format!("did you mean `{nearest}`?"),
        Some(_) => format!("use one of {}", quoted.join(", ")),
        None => "remove it; there is none to choose from here".into(),
    }
}
