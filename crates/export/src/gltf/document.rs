//! A glTF file in the making: its lists, its data and its one animation.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};

use serde_json::{Value, json};

use super::keys::Keys;

const BYTE: u32 = 5121;
const SHORT: u32 = 5123;
const WHOLE: u32 = 5125;
const FLOAT: u32 = 5126;
const VERTICES: u32 = 34962;
const INDICES: u32 = 34963;
/// The buffer view that all keys share.
const KEYS: usize = 0;

#[derive(Default)]
pub(super) struct Document {
    /// Each list's length, and its entries as text, which takes a tenth of the memory of values.
    lists: BTreeMap<&'static str, (usize, String)>,
    /// All but the keys.
    data: Vec<u8>,
    keys: Vec<u8>,
    pub extensions: BTreeSet<String>,
    pub credits: BTreeSet<String>,
}

fn accessor(view: usize, component: u32, count: usize, width: usize) -> Value {
    let shape = ["SCALAR", "VEC2", "VEC3", "VEC4"].get(width - 1).unwrap_or(&"MAT4");
    json!({ "bufferView": view, "componentType": component, "count": count, "type": shape })
}

impl Document {
    /// Returns the entry's index.
    pub fn add(&mut self, list: &'static str, entry: Value) -> usize {
        let (length, text) = self.lists.entry(list).or_default();
        text.push_str(if *length == 0 { "" } else { "," });
        text.push_str(&entry.to_string());
        *length += 1;
        *length - 1
    }

    /// The index that the next entry will get.
    pub fn next(&self, list: &str) -> usize {
        self.lists.get(list).map_or(0, |list| list.0)
    }

    pub fn view(&mut self, bytes: impl IntoIterator<Item = u8>, target: Option<u32>) -> usize {
        let start = self.data.len();
        self.data.extend(bytes);
        let mut view =
            json!({ "buffer": 0, "byteOffset": start, "byteLength": self.data.len() - start });
        target.into_iter().for_each(|target| view["target"] = target.into());
        self.data.resize(self.data.len().next_multiple_of(4), 0);
        self.add("bufferViews", view) + 1
    }

    /// An accessor for a vertex attribute, or with a `width` of 16 for matrices.
    pub fn floats(&mut self, numbers: &[f32], width: usize) -> usize {
        let bytes = numbers.iter().flat_map(|number| number.to_le_bytes());
        let view = self.view(bytes, (width < 16).then_some(VERTICES));
        let extreme = |pick: fn(f32, f32) -> f32| -> Vec<Option<f32>> {
            (0..width)
                .map(|k| numbers.iter().copied().skip(k).step_by(width).reduce(pick))
                .collect()
        };
        let mut accessor = accessor(view, FLOAT, numbers.len() / width, width);
        (accessor["min"], accessor["max"]) = (extreme(f32::min).into(), extreme(f32::max).into());
        self.add("accessors", accessor)
    }

    pub fn joints(&mut self, joints: &[[u16; 4]]) -> usize {
        let view =
            self.view(joints.as_flattened().iter().flat_map(|it| it.to_le_bytes()), Some(VERTICES));
        self.add("accessors", accessor(view, SHORT, joints.len(), 4))
    }

    pub fn triangles(&mut self, triangles: &[[u32; 3]]) -> usize {
        let indices = triangles.as_flattened();
        let view = self.view(indices.iter().flat_map(|index| index.to_le_bytes()), Some(INDICES));
        self.add("accessors", accessor(view, WHOLE, indices.len(), 1))
    }

    /// Gives the next node its first key as `path`, and animates it if there are more.
    pub fn place<const N: usize>(&mut self, node: &mut Value, path: &str, keys: &Keys<N>) {
        node[path] = keys.first()[..].into();
        if !keys.is_still() {
            self.animate(path, "LINEAR", &keys.keys);
        }
    }

    /// The same for the weights of this many morph targets, in a byte each.
    pub fn morph<const N: usize>(&mut self, node: &mut Value, targets: usize, keys: &Keys<N>) {
        node["weights"] = keys.first()[..targets].into();
        if !keys.is_still() {
            let weights = keys.keys.iter().flat_map(|key| &key.1[..targets]);
            let mut accessor = accessor(KEYS, BYTE, targets * keys.keys.len(), 1);
            accessor["normalized"] = true.into();
            let output =
                self.key_data(weights.map(|weight| (255.0 * weight).round() as u8), accessor);
            self.channel("weights", "LINEAR", &keys.keys, output);
        }
    }

    /// Animates the next node.
    pub fn animate<const N: usize>(
        &mut self,
        path: &str,
        interpolation: &str,
        keys: &[(f32, [f32; N])],
    ) {
        let bytes = keys.iter().flat_map(|key| key.1).flat_map(f32::to_le_bytes);
        let output = self.key_data(bytes, accessor(KEYS, FLOAT, keys.len(), N));
        self.channel(path, interpolation, keys, output);
    }

    fn channel<T>(&mut self, path: &str, interpolation: &str, keys: &[(f32, T)], output: usize) {
        let [min, max] = [keys.first(), keys.last()].map(|key| [key.map(|key| key.0)]);
        let mut accessor = accessor(KEYS, FLOAT, keys.len(), 1);
        (accessor["min"], accessor["max"]) = (json!(min), json!(max));
        let input = self.key_data(keys.iter().flat_map(|key| key.0.to_le_bytes()), accessor);
        let sampler = self.add(
            "_samplers",
            json!({ "input": input, "output": output, "interpolation": interpolation }),
        );
        let node = self.next("nodes");
        self.add(
            "_channels",
            json!({ "sampler": sampler, "target": { "node": node, "path": path } }),
        );
    }

    fn key_data(&mut self, bytes: impl Iterator<Item = u8>, mut accessor: Value) -> usize {
        accessor["byteOffset"] = self.keys.len().into();
        self.keys.extend(bytes);
        self.keys.resize(self.keys.len().next_multiple_of(4), 0);
        self.add("accessors", accessor)
    }

    /// Writes it as binary glTF, with these nodes at its top.
    pub fn write(mut self, roots: &[usize], sink: &mut dyn Write) -> io::Result<()> {
        self.keys.resize(self.keys.len().max(4), 0);
        let mut text = self.json(roots).into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');
        let data = self.data.len() + self.keys.len();
        let too_large =
            |_| io::Error::other("glTF holds no more than 4 GB, so write .usda or fewer frames");
        let total = u32::try_from(28 + text.len() as u64 + data as u64).map_err(too_large)?;
        let lengths = [2, total, text.len() as u32, data as u32].map(u32::to_le_bytes);
        let primitives: [&[u8]; 10] = [
            b"glTF",
            &lengths[0],
            &lengths[1],
            &lengths[2],
            b"JSON",
            &text,
            &lengths[3],
            b"BIN\0",
            &self.data,
            &self.keys,
        ];
        primitives.into_iter().try_for_each(|part| sink.write_all(part))
    }

    fn json(&mut self, roots: &[usize]) -> String {
        let mut head = json!({
            "asset": { "version": "2.0", "generator": concat!("Muster ", env!("CARGO_PKG_VERSION")) },
            "scene": 0,
            "scenes": [{ "name": "shot", "nodes": roots }],
            "buffers": [{ "byteLength": self.data.len() + self.keys.len() }],
        });
        if !self.credits.is_empty() {
            head["asset"]["copyright"] = Vec::from_iter(self.credits.clone()).join("; ").into();
        }
        if !self.extensions.is_empty() {
            head["extensionsUsed"] = Value::from_iter(self.extensions.clone());
        }
        let mut text = head.to_string();
        text.pop();
        if let (Some((_, samplers)), Some((_, channels))) =
            (self.lists.remove("_samplers"), self.lists.remove("_channels"))
        {
            text += &format!(
                r#","animations":[{{"name":"shot","samplers":[{samplers}],"channels":[{channels}]}}]"#
            );
        }
        let keys =
            json!({ "buffer": 0, "byteOffset": self.data.len(), "byteLength": self.keys.len() });
        let (others, views) = self.lists.entry("bufferViews").or_default();
        views.insert_str(0, &format!("{keys}{}", if *others > 0 { "," } else { "" }));
        for (list, (_, entries)) in std::mem::take(&mut self.lists) {
            text.extend([",\"", list, "\":[", &entries, "]"]);
        }
        text + "}"
    }
}
