//! What comes in through pointers, and what goes out through them.

use std::ffi::{CStr, c_char};

use muster_host::Error;
use serde_json::Value;

pub fn null(what: &str) -> Error {
    Error::new(format!("`{what}` is null"), "pass a valid pointer")
}

/// `text` must be null, or end with a zero.
pub unsafe fn text<'a>(what: &str, text: *const c_char) -> Result<&'a str, Error> {
    if text.is_null() {
        return Err(null(what));
    }
    let text = unsafe { CStr::from_ptr(text) };
    text.to_str().map_err(|_| Error::new(format!("`{what}` is not UTF-8"), "convert it"))
}

/// `items` must be null, or point at `count` values.
pub unsafe fn list<'a, T>(what: &str, items: *const T, count: usize) -> Result<&'a [T], Error> {
    match (items.is_null(), count) {
        (_, 0) => Ok(&[]),
        (true, _) => Err(null(what)),
        (false, _) => Ok(unsafe { std::slice::from_raw_parts(items, count) }),
    }
}

/// The inside of a TOML inline table, as an object. `words` must be as for [`text`].
pub unsafe fn inline_table(words: *const c_char) -> Result<Value, Error> {
    let words = unsafe { text("words", words) }?;
    let table = toml::de::ValueDeserializer::parse(&format!("{{{words}}}"))
        .and_then(<Value as serde::Deserialize>::deserialize)
        .map_err(|error| {
            let remedy = "write keys and values as in \"kind = 'crowd', at = [0, 5]\"";
            Error::new(format!("the words are not TOML: {}", error.message()), remedy)
        })?;
    refuse_nulls("words", &table).map(|()| table)
}

/// `nan` and `inf` have become null, which would count as a key that is not given.
fn refuse_nulls(key: &str, value: &Value) -> Result<(), Error> {
    match value {
        Value::Null => Err(Error::new(format!("`{key}` is not finite"), "give a finite number")),
        Value::Array(items) => items.iter().try_for_each(|item| refuse_nulls(key, item)),
        Value::Object(table) => table.iter().try_for_each(|(key, item)| refuse_nulls(key, item)),
        _ => Ok(()),
    }
}

/// Where a result goes, unless the caller does not want it. It may hold anything before.
pub type Out<'a, T> = Option<&'a mut std::mem::MaybeUninit<T>>;

pub fn write_out<T>(out: Out<'_, T>, value: T) {
    if let Some(out) = out {
        out.write(value);
    }
}
