//! The texts that a scene is read from.

use std::cell::RefCell;
use std::io::{self, Read};
use std::ops::Range;
use std::path::PathBuf;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::Fault;

/// No input file may be larger, in bytes.
const LARGEST_FILE: u64 = 256 << 20;

/// Gives readers their bytes, so that they run where there are no files.
pub trait Resolver {
    /// The content of the file with this name, which is relative to the scene.
    fn read(&self, name: &str) -> io::Result<Vec<u8>>;

    /// How messages name that file.
    fn describe(&self, name: &str) -> String {
        name.to_owned()
    }
}

/// Finds files relative to a folder.
#[derive(Clone, Debug)]
pub struct Folder {
    path: PathBuf,
    files_read: RefCell<Vec<PathBuf>>,
}

impl Folder {
    /// Reads nothing yet.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), files_read: RefCell::default() }
    }

    /// The files that were read through it.
    #[doc(hidden)]
    pub fn into_files_read(self) -> Vec<PathBuf> {
        self.files_read.into_inner()
    }
}

impl Resolver for Folder {
    fn read(&self, name: &str) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        std::fs::File::open(self.path.join(name))?
            .take(LARGEST_FILE + 1)
            .read_to_end(&mut bytes)?;
        if bytes.len() as u64 > LARGEST_FILE {
            return Err(io::Error::other(format!("it is larger than {} MB", LARGEST_FILE >> 20)));
        }
        self.files_read.borrow_mut().push(self.path.join(name));
        Ok(bytes)
    }

    fn describe(&self, name: &str) -> String {
        self.path.join(name).display().to_string()
    }
}

pub(crate) fn bytes_of(name: &str, resolver: &dyn Resolver) -> Result<Vec<u8>, Fault> {
    let unread = |error| {
        Fault::new(
            &resolver.describe(name),
            format!("the file cannot be read: {error}"),
            "check its name",
        )
    };
    resolver.read(name).map_err(unread)
}

/// A file's text, with `\n` between its lines.
#[derive(Clone, Debug)]
pub(crate) struct Source {
    pub name: String,
    pub text: String,
}

impl Source {
    /// A file that the user named on the command line.
    pub fn open(name: &str, resolver: &dyn Resolver) -> Result<Self, Fault> {
        Ok(Self::decode(resolver.describe(name), &bytes_of(name, resolver)?))
    }

    pub fn decode(name: String, bytes: &[u8]) -> Self {
        let guess = match bytes[..] {
            [first, 0, ..] if first != 0 => UTF_16LE,
            [0, second, ..] if second != 0 => UTF_16BE,
            _ if Encoding::utf8_valid_up_to(bytes) == bytes.len() => UTF_8,
            _ => WINDOWS_1252,
        };
        // A byte order mark overrules the guess.
        let text = guess.decode(bytes).0.replace("\r\n", "\n").replace('\r', "\n");
        Self { name, text }
    }

    pub fn fault(
        &self,
        bytes: Range<usize>,
        cause: impl Into<String>,
        remedy: impl Into<String>,
    ) -> Fault {
        Fault::new(&self.name, cause, remedy).at(&self.text, bytes)
    }

    /// Each line with the bytes that it takes.
    pub fn lines(&self) -> impl Iterator<Item = (&str, Range<usize>)> + Clone {
        self.text.split('\n').scan(0, |start, line| {
            let bytes = *start..*start + line.len();
            *start = bytes.end + 1;
            Some((line, bytes))
        })
    }
}
