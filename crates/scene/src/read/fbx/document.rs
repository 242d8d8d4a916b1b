//! A glTF document that is built in memory.

use serde_json::{Value, json};

use crate::limits::MAX_EXPANDED_GLTF_MEGABYTES;

const FLOAT: u32 = 5126;
const UNSIGNED_INT: u32 = 5125;

#[derive(Default)]
pub(in crate::read) struct Document {
    pub json: Value,
    /// The document's only buffer.
    pub buffer: Vec<u8>,
    /// Clauses that name what the FBX file holds and the document does not.
    pub warnings: Vec<String>,
}

pub(super) fn too_large() -> String {
    format!("it unfolds to more than {MAX_EXPANDED_GLTF_MEGABYTES} MB")
}

impl Document {
    /// Appends to a top-level list, and returns the entry's index.
    pub(super) fn add(&mut self, list: &str, entry: Value) -> usize {
        match &mut self.json[list] {
            Value::Array(entries) => {
                entries.push(entry);
                entries.len() - 1
            }
            missing => {
                *missing = Value::Array(vec![entry]);
                0
            }
        }
    }

    pub(super) fn add_view(&mut self, bytes: impl Iterator<Item = u8>) -> Result<usize, String> {
        let (start, most) = (self.buffer.len(), MAX_EXPANDED_GLTF_MEGABYTES << 20);
        self.buffer.extend(bytes.take(most - start));
        if self.buffer.len() == most {
            return Err(too_large());
        }
        let length = self.buffer.len() - start;
        let view = json!({ "buffer": 0, "byteOffset": start, "byteLength": length });
        Ok(self.add("bufferViews", view))
    }

    /// Returns the index of an accessor of scalars, vectors or 4 × 4 matrices.
    pub(super) fn add_floats<const N: usize>(
        &mut self,
        elements: impl Iterator<Item = [f64; N]>,
    ) -> Result<usize, String> {
        let words = elements.flatten().map(|number| (number as f32).to_le_bytes());
        self.add_accessor(words, FLOAT, N)
    }

    pub(super) fn add_indices(&mut self, indices: &[u32]) -> Result<usize, String> {
        self.add_accessor(indices.iter().map(|index| index.to_le_bytes()), UNSIGNED_INT, 1)
    }

    fn add_accessor(
        &mut self,
        words: impl Iterator<Item = [u8; 4]>,
        component: u32,
        width: usize,
    ) -> Result<usize, String> {
        let start = self.buffer.len();
        let view = self.add_view(words.flatten())?;
        let kind = match width {
            1 => "SCALAR".into(),
            16 => "MAT4".into(),
            _ => format!("VEC{width}"),
        };
        let count = (self.buffer.len() - start) / (4 * width);
        let accessor =
            json!({ "bufferView": view, "componentType": component, "type": kind, "count": count });
        Ok(self.add("accessors", accessor))
    }
}
