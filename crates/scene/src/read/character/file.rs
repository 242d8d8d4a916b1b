//! A glTF file, binary or not, and the numbers in it. Nothing in it is taken on trust.

use base64::Engine;
use serde_json::Value;

use crate::Resolver;

const HEADER_BYTES: u32 = 12;

type Decoder = fn(&[u8]) -> f32;

pub(super) struct File<'a> {
    pub json: Value,
    buffers: Vec<Vec<u8>>,
    /// The file's own folder, as a prefix of names.
    folder: &'a str,
    resolver: &'a dyn Resolver,
}

pub(super) fn index(value: &Value) -> Option<usize> {
    value.as_u64()?.try_into().ok()
}

pub(super) fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

pub(super) fn damaged(what: &str) -> String {
    format!("its {what} is damaged")
}

impl<'a> File<'a> {
    pub fn open(bytes: &[u8], name: &'a str, resolver: &'a dyn Resolver) -> Result<Self, String> {
        let (text, mut blob) = (bytes.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(bytes), None);
        let mut text = text.into();
        if bytes.starts_with(b"glTF") {
            // The library subtracts the header from the length that it states, unchecked.
            let length =
                bytes.get(8..).and_then(<[u8]>::first_chunk).map(|it| u32::from_le_bytes(*it));
            length.filter(|&length| length >= HEADER_BYTES).ok_or("it is cut short")?;
            let chunks = gltf::Glb::from_slice(bytes).map_err(|error| error.to_string())?;
            (text, blob) = (chunks.json, chunks.bin);
        }
        let json: Value = serde_json::from_slice(&text).map_err(|_| "it is not glTF")?;
        let mut needs = list(&json["extensionsRequired"]).iter().filter_map(Value::as_str);
        if let Some(need) = needs.find(|need| need.contains("compression")) {
            return Err(format!("it is compressed with {need}"));
        }
        let folder = &name[..name.rfind(['/', '\\']).map_or(0, |slash| slash + 1)];
        let mut file = Self { json, buffers: Vec::new(), folder, resolver };
        let buffers =
            list(&file.json["buffers"]).iter().map(|buffer| match buffer["uri"].as_str() {
                Some(uri) => file.fetch(uri),
                None => blob.take().map(Into::into).ok_or_else(|| damaged("data")),
            });
        file.buffers = buffers.collect::<Result<_, _>>()?;
        Ok(file)
    }

    /// The entry of one of its lists that this value numbers, or null.
    pub fn entry(&self, list: &str, number: &Value) -> &Value {
        index(number).map_or(&Value::Null, |number| &self.json[list][number])
    }

    /// Data that is given in place, or in a file beside it.
    pub fn fetch(&self, uri: &str) -> Result<Vec<u8>, String> {
        if let Some((_, data)) = uri.strip_prefix("data:").and_then(|it| it.split_once(";base64,"))
        {
            return base64::prelude::BASE64_STANDARD.decode(data).map_err(|_| damaged("data"));
        }
        let name =
            self.folder.to_owned() + &percent_encoding::percent_decode_str(uri).decode_utf8_lossy();
        self.resolver.read(&name).map_err(|error| format!("it needs `{name}`: {error}"))
    }

    pub fn view(&self, view: &Value) -> Option<&[u8]> {
        let buffer = self.buffers.get(index(&view["buffer"])?)?;
        buffer.get(index(&view["byteOffset"]).unwrap_or(0)..)?.get(..index(&view["byteLength"])?)
    }

    /// An accessor's numbers, and how many of them make one element.
    pub fn numbers(&self, accessor: &Value) -> Option<(Vec<f32>, usize)> {
        let accessor = self.entry("accessors", accessor);
        let kinds = [("SCALAR", 1), ("VEC2", 2), ("VEC3", 3), ("VEC4", 4), ("MAT4", 16)];
        let width = kinds.into_iter().find(|kind| accessor["type"] == kind.0)?.1;
        let (size, unit, read): (usize, f32, Decoder) = match index(&accessor["componentType"])? {
            5120 => (1, 127.0, |b| f32::from(b[0] as i8)),
            5121 => (1, 255.0, |b| f32::from(b[0])),
            5122 => (2, 32767.0, |b| f32::from(i16::from_le_bytes([b[0], b[1]]))),
            5123 => (2, 65535.0, |b| f32::from(u16::from_le_bytes([b[0], b[1]]))),
            5125 => (4, 1.0, |b| u32::from_le_bytes([b[0], b[1], b[2], b[3]]) as f32),
            5126 => (4, 1.0, |b| f32::from_le_bytes([b[0], b[1], b[2], b[3]])),
            _ => return None,
        };
        let unit = if accessor["normalized"] == true { unit } else { 1.0 };
        let view = self.entry("bufferViews", &accessor["bufferView"]);
        let stride = index(&view["byteStride"]).unwrap_or(0).max(size * width);
        let bytes = self.view(view)?.get(index(&accessor["byteOffset"]).unwrap_or(0)..)?;
        let (count, mut numbers) = (index(&accessor["count"])?, Vec::new());
        for element in bytes.chunks(stride).take(count) {
            numbers.extend(element.get(..size * width)?.chunks(size).map(|it| read(it) / unit));
        }
        let is_whole = count > 0 && numbers.len() / width == count && accessor["sparse"].is_null();
        (is_whole && numbers.iter().all(|number| number.is_finite())).then_some((numbers, width))
    }

    /// An accessor's elements, if each has `N` numbers.
    pub fn elements<const N: usize>(&self, accessor: &Value) -> Option<Vec<[f32; N]>> {
        let (numbers, _) = self.numbers(accessor).filter(|&(_, width)| width == N)?;
        Some(numbers.as_chunks().0.to_vec())
    }
}
