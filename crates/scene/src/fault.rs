//! What is wrong with a user's file, and where.

use std::fmt;

/// A quoted line shows this many characters before the fault, and twice as many in all.
const QUOTE_CONTEXT_CHARS: usize = 60;
/// A cause or a remedy that quotes more of a file is cut to this many characters.
const MAX_MESSAGE_CHARS: usize = 1000;
const MAX_LISTED_CHOICES: usize = 50;
/// Comparing two words takes quadratic time, so long words are cut first.
const MAX_COMPARED_CHARS: usize = 50;
/// Two words are close if at most one character in this many is a slip of the keyboard.
const CHARS_PER_SLIP: usize = 3;
/// A word is also close to one that holds it, if it has this many characters.
const MIN_PART_CHARS: usize = 4;

/// An error or a warning about a file: where, why, and what to do.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault(Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    file: String,
    excerpt: Option<Excerpt>,
    cause: String,
    remedy: String,
}

/// The line at fault, and the part of the line to underline.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Excerpt {
    pub line: usize,
    pub column: usize,
    pub quote: String,
    /// The characters of the quote before the underline.
    pub indent: usize,
    /// The characters that are underlined.
    pub width: usize,
}

impl Fault {
    /// A fault of a whole file.
    #[doc(hidden)]
    pub fn new(file: &str, cause: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self(Box::new(Details {
            file: file.into(),
            excerpt: None,
            cause: truncate(&cause.into(), MAX_MESSAGE_CHARS),
            remedy: truncate(&remedy.into(), MAX_MESSAGE_CHARS),
        }))
    }

    /// The file at fault.
    pub fn file(&self) -> &str {
        &self.0.file
    }

    /// The line and the column, both from 1, unless the fault is of the whole file.
    pub fn place(&self) -> Option<(usize, usize)> {
        self.0.excerpt.as_ref().map(|excerpt| (excerpt.line, excerpt.column))
    }

    /// What is wrong.
    pub fn cause(&self) -> &str {
        &self.0.cause
    }

    /// What to do about the fault.
    pub fn remedy(&self) -> &str {
        &self.0.remedy
    }

    pub(crate) fn excerpt(&self) -> Option<&Excerpt> {
        self.0.excerpt.as_ref()
    }

    /// Sets a stored excerpt. The underline is bounded, since a snapshot may hold any numbers.
    pub(crate) fn with_excerpt(mut self, excerpt: Option<Excerpt>) -> Self {
        self.0.excerpt = excerpt.map(|excerpt| Excerpt {
            indent: excerpt.indent.min(QUOTE_CONTEXT_CHARS),
            width: excerpt.width.min(2 * QUOTE_CONTEXT_CHARS),
            ..excerpt
        });
        self
    }

    /// Points at these bytes of the file's text.
    pub(crate) fn at(mut self, text: &str, bytes: std::ops::Range<usize>) -> Self {
        let (before, after) = text.split_at(text.floor_char_boundary(bytes.start));
        let left = before.rsplit('\n').next().unwrap_or("");
        let right = after.lines().next().unwrap_or("");
        let column = left.chars().count();
        let indent = column.min(QUOTE_CONTEXT_CHARS);
        let shown =
            left.chars().skip(column - indent).chain(right.chars()).take(2 * QUOTE_CONTEXT_CHARS);
        let width = right[..right.floor_char_boundary(bytes.len())].chars().count();
        self.0.excerpt = Some(Excerpt {
            line: before.matches('\n').count() + 1,
            column: column + 1,
            quote: shown.collect(),
            indent,
            width: width.clamp(1, 2 * QUOTE_CONTEXT_CHARS - indent),
        });
        self
    }
}

fn truncate(text: &str, characters: usize) -> String {
    text.chars().take(characters).collect()
}

/// Text from a file must not steer the terminal that shows it.
fn printable(text: &str) -> String {
    text.chars().map(|c| if c.is_control() { ' ' } else { c }).collect()
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Details { file, excerpt, cause, remedy } = &*self.0;
        write!(f, "{}\n  --> {}", printable(cause), printable(file))?;
        if let Some(Excerpt { line, column, quote, indent, width }) = excerpt {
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
    let lower = |word: &str| truncate(word, MAX_COMPARED_CHARS).to_lowercase();
    let word = lower(word);
    let slips_if_close = |other: &str| {
        let (other, length) = (lower(other), word.chars().count());
        let (slips, shorter) =
            (strsim::osa_distance(&word, &other), length.min(other.chars().count()));
        let is_part = shorter >= MIN_PART_CHARS && (word.contains(&other) || other.contains(&word));
        // A letter is more often left out than mistaken, so of two equally near words the longer wins.
        (is_part || slips * CHARS_PER_SLIP <= length.max(other.chars().count()))
            .then_some((slips, std::cmp::Reverse(other.len())))
    };
    let quoted: Vec<String> =
        known.iter().take(MAX_LISTED_CHOICES).map(|word| format!("`{word}`")).collect();
    match known.iter().filter_map(|other| Some((slips_if_close(other)?, other))).min() {
        Some((_, nearest)) => format!("did you mean `{nearest}`?"),
        None if known.is_empty() => "remove it; there is none to choose from here".into(),
        None => format!("use one of {}", quoted.join(", ")),
    }
}
