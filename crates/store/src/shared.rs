//! For `#[serde(with = "muster_store::shared")]` on a field that holds `Arc`s: a shared value is
//! stored once, and is shared again after reading.

use std::any::Any;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::Arc;

use serde::de::{DeserializeOwned, Error};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

#[derive(Default)]
struct SeenArcs {
    /// By address, the number of each `Arc` that was written.
    written: BTreeMap<usize, usize>,
    /// By number, each `Arc` that was read.
    read: BTreeMap<usize, Box<dyn Any>>,
    /// One of each type.
    tables: Vec<Box<dyn Any>>,
}

thread_local! {
    // Serde passes no context down to a field.
    static SEEN_ARCS: RefCell<SeenArcs> = RefCell::default();
}

/// Runs the writing or reading of one document.
pub(crate) fn scoped<T>(work: impl FnOnce() -> T) -> T {
    let outer = SEEN_ARCS.take();
    let result = work();
    SEEN_ARCS.set(outer);
    result
}

/// An `Arc`, or an option or list of them.
pub trait Sharing: Sized {
    /// Writes the value.
    fn write<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error>;

    /// Reads the value.
    fn read<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error>;
}

/// Lends out a table that lasts while one document is written or read, for a type that shares its
/// values in a way of its own.
pub fn with_table<T: Default + 'static, R>(work: impl FnOnce(&mut T) -> R) -> R {
    SEEN_ARCS.with_borrow_mut(|met| {
        match met.tables.iter_mut().find_map(|any| any.downcast_mut()) {
            Some(table) => work(table),
            None => {
                let mut table = T::default();
                let result = work(&mut table);
                met.tables.push(Box::new(table));
                result
            }
        }
    })
}

/// Writes a field.
pub fn serialize<S: Serializer>(field: &impl Sharing, serializer: S) -> Result<S::Ok, S::Error> {
    field.write(serializer)
}

/// Reads a field.
pub fn deserialize<'de, T: Sharing, D: Deserializer<'de>>(deserializer: D) -> Result<T, D::Error> {
    T::read(deserializer)
}

/// An `Arc` is stored as its number, and the first time also with its content.
impl<T: Serialize + ?Sized + 'static> Sharing for Arc<T>
where
    Box<T>: DeserializeOwned,
{
    fn write<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (number, is_first) = SEEN_ARCS.with_borrow_mut(|met| {
            let next = met.written.len();
            let number = *met.written.entry(Self::as_ptr(self).addr()).or_insert(next);
            (number, number == next)
        });
        (number, is_first.then_some(&**self)).serialize(serializer)
    }

    fn read<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (number, content) = <(usize, Option<Box<T>>)>::deserialize(deserializer)?;
        SEEN_ARCS.with_borrow_mut(|met| {
            met.read.extend(content.map(|content| (number, Box::new(Self::from(content)) as _)));
            let known = met.read.get(&number).and_then(|any| any.downcast_ref::<Self>());
            known.cloned().ok_or_else(|| D::Error::custom("a shared value is missing"))
        })
    }
}

struct Written<'a, T>(&'a T);

impl<T: Sharing> Serialize for Written<'_, T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.write(serializer)
    }
}

#[derive(Deserialize)]
#[serde(transparent, bound = "T: Sharing")]
struct Read<T>(#[serde(deserialize_with = "deserialize")] T);

impl<T: Sharing> Sharing for Option<T> {
    fn write<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.as_ref().map(Written).serialize(serializer)
    }

    fn read<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Option::<Read<T>>::deserialize(deserializer)?.map(|read| read.0))
    }
}

impl<T: Sharing> Sharing for Vec<T> {
    fn write<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter().map(Written))
    }

    fn read<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Vec::<Read<T>>::deserialize(deserializer)?.into_iter().map(|read| read.0).collect())
    }
}
