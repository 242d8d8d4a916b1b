//! A glTF file, binary or not, for levels and characters. Nothing in it is taken on trust: the
//! `gltf` crate panics on damaged files, and sets no bound on what they unfold to. An FBX file is
//! opened as the glTF that it amounts to.

mod accessors;
mod container;
mod extensions;
mod nodes;
mod skins;

use std::cell::Cell;

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use serde_json::Value;

pub(super) use self::extensions::GltfUse;
pub(super) use self::nodes::{PlacedNode, as_matrix, transform_of};
use crate::limits::{MAX_EXPANDED_GLTF_MEGABYTES, MAX_FILE_MEGABYTES};
use crate::resolver::fetch;
use crate::{Resolver, file_kind};

/// Some exporters leave the padding out.
const BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent),
);

/// The errors are clauses such as "it is cut short".
pub(super) struct GltfFile<'a> {
    pub json: Value,
    /// Clauses that name what the file holds and Muster does not honour.
    pub warnings: Vec<String>,
    buffers: Vec<Vec<u8>>,
    /// The file's own folder, as a prefix of names.
    folder: &'a str,
    resolver: &'a dyn Resolver,
    /// The bytes that may still be decoded; `None` once more were asked for.
    byte_budget: Cell<Option<usize>>,
}

/// Some exporters write `1.0` for 1.
pub(super) fn index(value: &Value) -> Option<usize> {
    let number = value.as_f64()?;
    (f64::from(number as u32) == number).then_some(number as usize)
}

pub(super) fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

pub(super) fn damaged(what: &str) -> String {
    format!("its {what} is damaged")
}

impl<'a> GltfFile<'a> {
    pub fn open(
        bytes: &[u8],
        name: &'a str,
        resolver: &'a dyn Resolver,
        purpose: GltfUse,
    ) -> Result<Self, String> {
        let folder = &name[..name.rfind(['/', '\\']).map_or(0, |slash| slash + 1)];
        let byte_budget = Cell::new(Some(MAX_EXPANDED_GLTF_MEGABYTES << 20));
        let (json, warnings, buffers) = Default::default();
        let mut file = Self { json, warnings, buffers, folder, resolver, byte_budget };
        if file_kind::is_fbx(name, bytes) {
            return file.filled_from_fbx(bytes, purpose);
        }
        let (json, mut blob) = container::open(bytes)?;
        (file.warnings, file.json) = (extensions::check(&json, purpose)?, json);
        let buffers =
            list(&file.json["buffers"]).iter().map(|buffer| match buffer["uri"].as_str() {
                Some(uri) => file.fetch(uri),
                None => Ok(blob.take().unwrap_or_default().into()),
            });
        file.buffers = buffers.collect::<Result<_, _>>()?;
        Ok(file)
    }

    #[cfg(not(target_family = "wasm"))]
    fn filled_from_fbx(self, bytes: &[u8], purpose: GltfUse) -> Result<Self, String> {
        let beside = |name: &str| {
            fetch(&format!("{}{name}", self.folder), self.resolver, MAX_FILE_MEGABYTES).ok()
        };
        let super::fbx::Document { json, buffer, warnings } =
            super::fbx::to_gltf(bytes, purpose, &beside)?;
        Ok(Self { json, warnings, buffers: vec![buffer], ..self })
    }

    #[cfg(target_family = "wasm")]
    fn filled_from_fbx(self, _: &[u8], _: GltfUse) -> Result<Self, String> {
        Err("the program `muster` reads FBX, but the studio and the JavaScript package do not"
            .into())
    }

    /// The entry with this index in one of the file's top-level lists, or null.
    pub fn entry(&self, list: &str, number: &Value) -> &Value {
        index(number).map_or(&Value::Null, |number| &self.json[list][number])
    }

    pub fn primitives(&self, node: &Value) -> &[Value] {
        list(&self.entry("meshes", &node["mesh"])["primitives"])
    }

    /// Data that is given in place, or in a file beside it.
    pub fn fetch(&self, uri: &str) -> Result<Vec<u8>, String> {
        let bytes = match uri.strip_prefix("data:").and_then(|it| it.split_once(";base64,")) {
            Some((_, data)) => BASE64.decode(data).map_err(|_| damaged("data"))?,
            None => {
                let own = percent_encoding::percent_decode_str(uri).decode_utf8_lossy();
                let name = self.folder.to_owned() + &own;
                fetch(&name, self.resolver, MAX_FILE_MEGABYTES)
                    .map_err(|error| format!("it needs `{name}`: {error}"))?
            }
        };
        self.charge(bytes.len()).ok_or_else(|| self.failure("data"))?;
        Ok(bytes)
    }

    pub fn view(&self, view: &Value) -> Option<&[u8]> {
        let buffer = self.buffers.get(index(&view["buffer"])?)?;
        buffer.get(index(&view["byteOffset"]).unwrap_or(0)..)?.get(..index(&view["byteLength"])?)
    }

    /// Takes bytes that are decoded from the file out of the budget. `None` once that is used up.
    pub fn charge(&self, bytes: usize) -> Option<()> {
        self.byte_budget.update(|byte_budget| byte_budget?.checked_sub(bytes));
        self.byte_budget.get().map(drop)
    }

    /// Why this part of the file could not be read.
    pub fn failure(&self, what: &str) -> String {
        match self.byte_budget.get() {
            Some(_) => damaged(what),
            None => format!("it unfolds to more than {MAX_EXPANDED_GLTF_MEGABYTES} MB"),
        }
    }
}
