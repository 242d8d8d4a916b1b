//! The JSON of a `.gltf` or a `.glb` file, and the data that the latter holds.

use serde_json::Value;

use crate::source::text_of;

const HEADER_BYTES: usize = 12;
/// Each value of JSON follows a comma or a bracket, and takes tens of bytes of memory.
const MAX_JSON_VALUES: usize = 4_000_000;

pub(super) fn open(bytes: &[u8]) -> Result<(Value, Option<&[u8]>), String> {
    let (mut text, mut blob) = (bytes, None);
    if bytes.starts_with(b"glTF") {
        let mut rest = bytes.get(HEADER_BYTES..).unwrap_or_default();
        text = chunk(&mut rest, b"JSON").ok_or("it is cut short, or older than glTF 2")?;
        blob = chunk(&mut rest, b"BIN\0");
    }
    // A limit on the length would not do: a `.gltf` file may hold all its data as text.
    if text.iter().filter(|byte| b",[{".contains(byte)).count() > MAX_JSON_VALUES {
        return Err(format!("its JSON has more than {MAX_JSON_VALUES} values"));
    }
    let json = serde_json::from_str(text_of(text).trim_end_matches('\0'));
    let json: Value = json.map_err(|error| format!("it is not glTF: {error}"))?;
    check_version(&json["asset"]).map(|()| (json, blob))
}

/// A later 2.x is read as 2.0, unless the file says that it cannot be.
fn check_version(asset: &Value) -> Result<(), String> {
    let other = asset["version"].as_str().filter(|it| it.split('.').next() != Some("2"));
    let needed = other.or(asset["minVersion"].as_str().filter(|&least| least != "2.0"));
    needed.map_or(Ok(()), |version| Err(format!("it is glTF {version}, and Muster reads glTF 2.0")))
}

fn chunk<'a>(rest: &mut &'a [u8], kind: &[u8; 4]) -> Option<&'a [u8]> {
    let (length, after) = rest.split_first_chunk()?;
    *rest = after.strip_prefix(kind)?;
    rest.split_off(..u32::from_le_bytes(*length) as usize)
}
