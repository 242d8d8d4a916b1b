//! Builds a glTF file: the top-level lists, the binary buffer and one animation.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};

use serde_json::{Value, json};

use crate::tracks::KeyTrack;

const UNSIGNED_BYTE: u32 = 5121;
const UNSIGNED_SHORT: u32 = 5123;
const UNSIGNED_INT: u32 = 5125;
const FLOAT: u32 = 5126;
const ARRAY_BUFFER: u32 = 34962;
const ELEMENT_ARRAY_BUFFER: u32 = 34963;
/// The buffer view that all keys share.
const KEYS_BUFFER_VIEW: usize = 0;

#[derive(Default)]
pub(super) struct GltfBuilder {
    /// Each list's length, and its entries as JSON text, which takes a tenth of the memory of
    /// `Value`s.
    lists: BTreeMap<&'static str, (usize, String)>,
    /// The binary buffer, apart from the animation keys.
    data: Vec<u8>,
    keys: Vec<u8>,
    pub extensions: BTreeSet<String>,
    /// Those of the extensions without which the file cannot be shown.
    pub required_extensions: BTreeSet<String>,
    pub copyrights: BTreeSet<String>,
}

fn accessor(view: usize, component: u32, count: usize, width: usize) -> Value {
    let element_type = ["SCALAR", "VEC2", "VEC3", "VEC4"].get(width - 1).unwrap_or(&"MAT4");
    json!({ "bufferView": view, "componentType": component, "count": count, "type": element_type })
}

/// The times of all tracks' keys, since glTF gives a node's weights the same keys. `None` if no
/// track needs an animation.
fn merged_keys<const N: usize>(tracks: &[KeyTrack<N>]) -> Option<Vec<(f32, ())>> {
    let moving = tracks.iter().filter(|track| !track.is_constant());
    let mut keys: Vec<_> = moving.flat_map(|track| &track.keys).map(|key| (key.0, ())).collect();
    keys.sort_by(|a, b| a.0.total_cmp(&b.0));
    keys.dedup_by_key(|key| key.0);
    (!keys.is_empty()).then_some(keys)
}

impl GltfBuilder {
    /// Appends an entry to a top-level list, and returns its index.
    pub fn add(&mut self, list: &'static str, entry: Value) -> usize {
        let (length, text) = self.lists.entry(list).or_default();
        text.push_str(if *length == 0 { "" } else { "," });
        text.push_str(&entry.to_string());
        *length += 1;
        *length - 1
    }

    /// The index that the next entry will get.
    pub fn next_index(&self, list: &str) -> usize {
        self.lists.get(list).map_or(0, |list| list.0)
    }

    pub fn add_buffer_view(
        &mut self,
        bytes: impl IntoIterator<Item = u8>,
        target: Option<u32>,
    ) -> usize {
        let start = self.data.len();
        self.data.extend(bytes);
        let mut view =
            json!({ "buffer": 0, "byteOffset": start, "byteLength": self.data.len() - start });
        target.into_iter().for_each(|target| view["target"] = target.into());
        self.data.resize(self.data.len().next_multiple_of(4), 0);
        self.add("bufferViews", view) + 1
    }

    /// Adds an accessor for a vertex attribute, or with a `width` of 16 for matrices.
    pub fn add_floats(&mut self, numbers: &[f32], width: usize) -> usize {
        let bytes = numbers.iter().flat_map(|number| number.to_le_bytes());
        let view = self.add_buffer_view(bytes, (width < 16).then_some(ARRAY_BUFFER));
        let extreme = |pick: fn(f32, f32) -> f32| -> Vec<Option<f32>> {
            (0..width)
                .map(|k| numbers.iter().copied().skip(k).step_by(width).reduce(pick))
                .collect()
        };
        let mut accessor = accessor(view, FLOAT, numbers.len() / width, width);
        (accessor["min"], accessor["max"]) = (extreme(f32::min).into(), extreme(f32::max).into());
        self.add("accessors", accessor)
    }

    /// Adds an accessor of vectors that are all zero, which takes no room.
    pub fn add_zeros(&mut self, count: usize) -> usize {
        let zero = [0; 3];
        let accessor = json!({ "componentType": FLOAT, "count": count, "type": "VEC3", "min": zero, "max": zero });
        self.add("accessors", accessor)
    }

    pub fn add_joints(&mut self, joints: &[[u16; 4]]) -> usize {
        let view = self.add_buffer_view(
            joints.as_flattened().iter().flat_map(|joint| joint.to_le_bytes()),
            Some(ARRAY_BUFFER),
        );
        self.add("accessors", accessor(view, UNSIGNED_SHORT, joints.len(), 4))
    }

    pub fn add_indices(&mut self, triangles: &[[u32; 3]]) -> usize {
        let indices = triangles.as_flattened();
        let view = self.add_buffer_view(
            indices.iter().flat_map(|index| index.to_le_bytes()),
            Some(ELEMENT_ARRAY_BUFFER),
        );
        self.add("accessors", accessor(view, UNSIGNED_INT, indices.len(), 1))
    }

    /// Sets `path` of the next node to the track's first key, and animates it unless the track is
    /// constant.
    pub fn add_track<const N: usize>(&mut self, node: &mut Value, path: &str, keys: &KeyTrack<N>) {
        node[path] = keys.first()[..].into();
        if !keys.is_constant() {
            self.animate(path, "LINEAR", &keys.keys);
        }
    }

    /// Like `add_track`, for a figure's first `targets` morph targets, each stored as a byte.
    pub fn add_byte_weights<const N: usize>(
        &mut self,
        node: &mut Value,
        targets: usize,
        tracks: &[KeyTrack<N>],
    ) {
        node["weights"] = tracks.iter().flat_map(KeyTrack::first).take(targets).collect();
        let Some(keys) = merged_keys(tracks) else { return };
        let mut bytes = Vec::with_capacity(keys.len() * tracks.len() * N);
        for (index, &(time, ())) in keys.iter().enumerate() {
            for track in tracks {
                let own = track.keys.get(index).filter(|key| key.0 == time);
                let weights = own.map_or_else(|| track.at(time), |key| key.1);
                bytes.extend(weights.map(|weight| (255.0 * weight + 0.5) as u8));
            }
            bytes.truncate((index + 1) * targets);
        }
        let mut accessor = accessor(KEYS_BUFFER_VIEW, UNSIGNED_BYTE, targets * keys.len(), 1);
        accessor["normalized"] = true.into();
        let output = self.add_key_data(bytes.into_iter(), accessor);
        self.add_channel("weights", "LINEAR", &keys, output);
    }

    /// Like `add_track`, for a character's morph targets, which have a track each.
    pub fn add_weight_tracks(&mut self, node: &mut Value, tracks: &[KeyTrack<1>]) {
        if !tracks.is_empty() {
            node["weights"] = tracks.iter().flat_map(KeyTrack::first).collect();
        }
        let Some(keys) = merged_keys(tracks) else { return };
        let weights = keys.iter().flat_map(|key| tracks.iter().flat_map(|track| track.at(key.0)));
        let accessor = accessor(KEYS_BUFFER_VIEW, FLOAT, tracks.len() * keys.len(), 1);
        let output = self.add_key_data(weights.flat_map(f32::to_le_bytes), accessor);
        self.add_channel("weights", "LINEAR", &keys, output);
    }

    /// Adds an animation channel for the node that is added next.
    pub fn animate<const N: usize>(
        &mut self,
        path: &str,
        interpolation: &str,
        keys: &[(f32, [f32; N])],
    ) {
        let bytes = keys.iter().flat_map(|key| key.1).flat_map(f32::to_le_bytes);
        let output = self.add_key_data(bytes, accessor(KEYS_BUFFER_VIEW, FLOAT, keys.len(), N));
        self.add_channel(path, interpolation, keys, output);
    }

    fn add_channel<T>(
        &mut self,
        path: &str,
        interpolation: &str,
        keys: &[(f32, T)],
        output: usize,
    ) {
        let [min, max] = [keys.first(), keys.last()].map(|key| [key.map(|key| key.0)]);
        let mut accessor = accessor(KEYS_BUFFER_VIEW, FLOAT, keys.len(), 1);
        (accessor["min"], accessor["max"]) = (json!(min), json!(max));
        let input = self.add_key_data(keys.iter().flat_map(|key| key.0.to_le_bytes()), accessor);
        let sampler = self.add(
            "_samplers",
            json!({ "input": input, "output": output, "interpolation": interpolation }),
        );
        let node = self.next_index("nodes");
        self.add(
            "_channels",
            json!({ "sampler": sampler, "target": { "node": node, "path": path } }),
        );
    }

    fn add_key_data(&mut self, bytes: impl Iterator<Item = u8>, mut accessor: Value) -> usize {
        accessor["byteOffset"] = self.keys.len().into();
        self.keys.extend(bytes);
        self.keys.resize(self.keys.len().next_multiple_of(4), 0);
        self.add("accessors", accessor)
    }

    /// Writes the document as binary glTF, with `roots` as the scene's root nodes.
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
        if !self.copyrights.is_empty() {
            head["asset"]["copyright"] = Vec::from_iter(self.copyrights.clone()).join("; ").into();
        }
        if !self.extensions.is_empty() {
            head["extensionsUsed"] = Value::from_iter(self.extensions.clone());
        }
        if !self.required_extensions.is_empty() {
            head["extensionsRequired"] = Value::from_iter(self.required_extensions.clone());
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
