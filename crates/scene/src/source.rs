//! The texts that a scene is read from.

use std::ops::Range;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};

use crate::file_kind::{self, Purpose};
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
    /// Hands a file's text to `read`. If that fails on a file of another kind, the fault names the kind.
    pub fn read<T>(
        (name, bytes): (&str, &[u8]),
        resolver: &dyn Resolver,
        purpose: Purpose,
        read: impl FnOnce(&Self) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        let source = Self { name: resolver.describe(name), text: text_of(bytes) };
        read(&source).map_err(|fault| {
            let mismatch = file_kind::mismatch(name, bytes, purpose);
            mismatch.map_or(fault, |it| Fault::new(&source.name, it.cause(), it.remedy()))
        })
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
pub fn text_of(bytes: &[u8]) -> String {
    /// The detector reads a few megabytes a second, which is too slow for all of a large level.
    const SAMPLE_BYTES: usize = 1 << 19;
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    let sample_end =
        bytes.len().min(encoding_rs::Encoding::ascii_valid_up_to(bytes) + SAMPLE_BYTES);
    detector.feed(&bytes[..sample_end], sample_end == bytes.len());
    let (text, ..) = detector.guess(None, Utf8Detection::Allow).decode(bytes);
    text.replace("\r\n", "\n").replace('\r', "\n")
}
