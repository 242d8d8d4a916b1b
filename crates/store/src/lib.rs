//! The byte format of the Muster crowd engine's snapshots: a serde format.
//!
//! Fields and variants go by name, so a later release can add, drop and reorder them and still
//! read what an earlier one wrote. Yet each list of names is stored once, and values are read by
//! position while the list is unchanged, so that a name costs nothing per agent.
//!
//! | bytes | hold, with the lowest byte first |
//! |---|---|
//! | some | the format's `magic` |
//! | 4 | its version |
//! | 8 | the XXH3 of all that follows, seeded with the version |
//! | 8 | the length of the value |
//! | some | the value: a tag from `tags.rs`, and what that tag says |
//! | the rest | the layouts, as a value: a list of lists of names |
//!
//! This crate is a part of Muster's insides, and may change in any release.

mod layouts;
mod read;
pub mod shared;
mod tags;
mod write;

use std::collections::{BTreeMap, HashMap};

use serde::{Deserialize, Serialize, Serializer};
use twox_hash::XxHash3_64;

use self::read::Reader;
use self::write::{Purpose, Writer};

/// A kind of stored document.
#[derive(Clone, Copy, Debug)]
pub struct Format {
    /// What a document's bytes start with.
    pub magic: &'static [u8],
    /// The version that is written, and the newest that is read.
    pub version: u32,
}

/// Why bytes were not read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Refusal {
    /// The bytes are not in this format.
    Foreign,
    /// The bytes are intact, and of this later version.
    Newer(u32),
    /// The bytes were cut short or changed.
    Damaged,
    /// The bytes are intact, yet do not hold what was asked for.
    Unfit(String),
}

impl Format {
    /// The value as bytes. The value must hold no variant that serde skips: [`Format::read`] would
    /// refuse the result.
    pub fn write(self, value: &impl Serialize) -> Vec<u8> {
        let head = [self.magic, &self.version.to_le_bytes(), &[0; 8]].concat();
        let start = head.len();
        let mut bytes = Writer::document(head, value, Purpose::Keeping);
        let sum = XxHash3_64::oneshot_with_seed(self.version.into(), &bytes[start..]);
        bytes[start - 8..start].copy_from_slice(&sum.to_le_bytes());
        bytes
    }

    /// Reads what [`Format::write`] wrote, in this version or an earlier one.
    pub fn read<'a, T: Deserialize<'a>>(self, bytes: &'a [u8]) -> Result<T, Refusal> {
        self.open(bytes)?.read()
    }

    /// Checks the header and the checksum, for a caller that reads each version in its own way.
    pub fn open(self, bytes: &[u8]) -> Result<Document<'_>, Refusal> {
        let rest = bytes.strip_prefix(self.magic).ok_or(Refusal::Foreign)?;
        let (version, rest) = rest.split_first_chunk().ok_or(Refusal::Damaged)?;
        let (sum, document) = rest.split_first_chunk().ok_or(Refusal::Damaged)?;
        let version = u32::from_le_bytes(*version);
        if u64::from_le_bytes(*sum) != XxHash3_64::oneshot_with_seed(version.into(), document) {
            return Err(Refusal::Damaged);
        }
        if version > self.version {
            return Err(Refusal::Newer(version));
        }
        Ok(Document { version, bytes: document })
    }
}

/// Stored bytes that are intact, and of a version that can be read.
#[derive(Clone, Copy, Debug)]
pub struct Document<'a> {
    /// The version in which the bytes were written.
    pub version: u32,
    bytes: &'a [u8],
}

impl<'a> Document<'a> {
    /// The value. Fields that `T` lacks are skipped.
    pub fn read<T: Deserialize<'a>>(self) -> Result<T, Refusal> {
        Reader::document(self.bytes).map_err(|error| Refusal::Unfit(error.to_string()))
    }
}

/// A hash of the value, without its [`unhashed`] fields. It is the same on every platform.
pub fn hash(value: &impl Serialize) -> u64 {
    XxHash3_64::oneshot(&Writer::document(Vec::new(), value, Purpose::Hashing))
}

/// For `serialize_with`: a field that is stored, and that [`hash`] leaves out.
pub fn unhashed<S: Serializer>(value: &impl Serialize, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_newtype_struct(write::UNHASHED, value)
}

/// For `serialize_with`: a hash map, in the order of its keys.
pub fn sorted<K: Ord + Serialize, V: Serialize, H, S: Serializer>(
    map: &HashMap<K, V, H>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    map.iter().collect::<BTreeMap<_, _>>().serialize(serializer)
}

/// Bytes that are stored as they are, and read without a copy.
#[derive(Clone, Copy, Debug, Deserialize)]
pub struct Bytes<'a>(pub &'a [u8]);

impl Serialize for Bytes<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(self.0)
    }
}

/// Serde's own error type, boxed so that a result fits in registers.
#[derive(Debug)]
struct Error(Box<serde::de::value::Error>);

impl std::fmt::Display for Error {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.fmt(formatter)
    }
}

impl std::error::Error for Error {}

impl serde::de::Error for Error {
    #[cold]
    fn custom<T: std::fmt::Display>(message: T) -> Self {
        Self(Box::new(serde::de::Error::custom(message)))
    }
}

impl serde::ser::Error for Error {
    fn custom<T: std::fmt::Display>(message: T) -> Self {
        serde::de::Error::custom(message)
    }
}
