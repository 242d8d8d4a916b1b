//! The texts that a scene is read from.

use std::ops::Range;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::resolver::{fetch, remedy};
use crate::{Fault, Resolver};

/// Reads a file that the user named directly, so that no line of a scene can be blamed.
pub(crate) fn bytes_of(
    name: &str,
    resolver: &dyn Resolver,
    max_megabytes: usize,
) -> Result<Vec<u8>, Fault> {
    fetch(name, resolver, max_megabytes).map_err(|error| {
        let cause = format!("the file cannot be read: {error}");
        Fault::new(&resolver.describe(name), cause, remedy(&error, "check its name"))
    })
}

/// A file's text, with `\n` between its lines.
#[derive(Clone, Debug)]
pub(crate) struct Source {
    pub name: String,
    pub text: String,
}

impl Source {
    /// Reads a file with [`bytes_of`], and decodes it.
    pub fn open(name: &str, resolver: &dyn Resolver, max_megabytes: usize) -> Result<Self, Fault> {
        let text = text_of(&bytes_of(name, resolver, max_megabytes)?);
        Ok(Self { name: resolver.describe(name), text })
    }

    pub fn fault(
        &self,
        bytes: Range<usize>,
        cause: impl Into<String>,
        remedy: impl Into<String>,
    ) -> Fault {
        Fault::new(&self.name, cause, remedy).at(&self.text, bytes)
    }

    /// Each line, with its span in the text.
    pub fn lines(&self) -> impl Iterator<Item = (&str, Range<usize>)> + Clone {
        self.text.split('\n').scan(0, |start, line| {
            let bytes = *start..*start + line.len();
            *start = bytes.end + 1;
            Some((line, bytes))
        })
    }
}

/// Decodes any reader's bytes as text, with `\n` between its lines.
pub(crate) fn text_of(bytes: &[u8]) -> String {
    let guess = match bytes[..] {
        [first, 0, ..] if first != 0 => UTF_16LE,
        [0, second, ..] if second != 0 => UTF_16BE,
        _ if Encoding::utf8_valid_up_to(bytes) == bytes.len() => UTF_8,
        _ => WINDOWS_1252,
    };
    // A byte order mark overrules the guess.
    guess.decode(bytes).0.replace("\r\n", "\n").replace('\r', "\n")
}
