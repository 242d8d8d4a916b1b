//! The colours, as `0xRRGGBB`, of the 3D geometry that does not take a group's colour.

use serde_json::{Value, json};

pub(crate) const GROUND: u32 = 0xB9B3A4;
pub(crate) const OBSTACLE: u32 = 0x858A93;
pub(crate) const TRIM: u32 = 0x34363D;

/// Red, green and blue in linear light, from 0 to 1.
pub(crate) fn linear(colour: u32) -> [f64; 3] {
    let [_, red, green, blue] = colour.to_be_bytes();
    [red, green, blue].map(|channel| match f64::from(channel) / 255.0 {
        dark @ ..=0.04045 => dark / 12.92,
        light => libm::pow((light + 0.055) / 1.055, 2.4),
    })
}

/// The figures' dark parts, as a glTF material.
pub(crate) fn trim_material() -> Value {
    let [red, green, blue] = linear(TRIM);
    let surface = json!({ "baseColorFactor": [red, green, blue, 1], "metallicFactor": 0 });
    json!({ "name": "trim", "pbrMetallicRoughness": surface })
}
