//! The numbers in a glTF file's buffers.

use serde_json::Value;

use super::{GltfFile, index};

const TRIANGLES: usize = 4;
const STRIP: usize = 5;
const FAN: usize = 6;
const WIDTHS: [(&str, usize); 5] =
    [("SCALAR", 1), ("VEC2", 2), ("VEC3", 3), ("VEC4", 4), ("MAT4", 16)];

type Decoder = fn(&[u8]) -> f64;

/// How an accessor stores each number.
#[derive(Clone, Copy)]
struct Component {
    size: usize,
    /// The integer that stands for 1, if the accessor is normalised.
    unit: Option<f64>,
    read: Decoder,
}

impl GltfFile<'_> {
    /// An accessor's numbers if all are finite, and how many of them make one element.
    pub fn numbers(&self, accessor: &Value) -> Option<(Vec<f32>, usize)> {
        let (numbers, width) = self.decoded(accessor, |number| number as f32)?;
        numbers.iter().all(|number| number.is_finite()).then_some((numbers, width))
    }

    /// An accessor's elements, if each has `N` finite numbers.
    pub fn elements<const N: usize>(&self, accessor: &Value) -> Option<Vec<[f32; N]>> {
        let elements = self.raw_elements(accessor)?;
        elements.as_flattened().iter().all(|number| number.is_finite()).then_some(elements)
    }

    /// Exactly `count` elements, which are all `default` if there is no accessor.
    pub fn elements_or<const N: usize>(
        &self,
        accessor: &Value,
        default: [f32; N],
        count: usize,
    ) -> Option<Vec<[f32; N]>> {
        match accessor {
            Value::Null => self.charge(count.saturating_mul(4 * N)).map(|()| vec![default; count]),
            _ => self.elements(accessor).filter(|elements| elements.len() == count),
        }
    }

    /// An accessor's elements, finite or not.
    pub fn raw_elements<const N: usize>(&self, accessor: &Value) -> Option<Vec<[f32; N]>> {
        let (numbers, width) = self.decoded(accessor, |number| number as f32)?;
        (width == N).then(|| numbers.as_chunks().0.to_vec())
    }

    /// A primitive's triangles as the file counts them. Points and lines have none, nor has a
    /// primitive without positions.
    pub fn count_triangles(&self, primitive: &Value) -> usize {
        let corners = match (&primitive["attributes"]["POSITION"], &primitive["indices"]) {
            (Value::Null, _) => return 0,
            (corners, Value::Null) | (_, corners) => corners,
        };
        // An accessor without a count is damaged, which reading the accessor reports.
        let count = index(&self.entry("accessors", corners)["count"]).unwrap_or(3);
        match index(&primitive["mode"]).unwrap_or(TRIANGLES) {
            TRIANGLES => count / 3,
            STRIP | FAN => count.saturating_sub(2),
            _ => 0,
        }
    }

    /// The triangles of a primitive with this many vertices.
    pub fn triangles(&self, primitive: &Value, vertices: usize) -> Option<Vec<[u32; 3]>> {
        let indices: Vec<u32> = match &primitive["indices"] {
            Value::Null => (0..vertices as u32).collect(),
            accessor => self.decoded(accessor, |index| index as u32).filter(|it| it.1 == 1)?.0,
        };
        let picks: fn(usize) -> [usize; 3] = match index(&primitive["mode"]) {
            Some(STRIP) => |k| [k, k + 1 + k % 2, k + 2 - k % 2],
            Some(FAN) => |k| [0, k + 1, k + 2],
            _ => |k| [3 * k, 3 * k + 1, 3 * k + 2],
        };
        let count = self.count_triangles(primitive);
        self.charge(count.saturating_mul(size_of::<[u32; 3]>()))?;
        let is_sound = indices.iter().all(|&index| (index as usize) < vertices);
        is_sound.then(|| (0..count).map(|k| picks(k).map(|pick| indices[pick])).collect())
    }

    fn decoded<T: Clone>(
        &self,
        accessor: &Value,
        convert: fn(f64) -> T,
    ) -> Option<(Vec<T>, usize)> {
        let accessor = self.entry("accessors", accessor);
        let width = WIDTHS.into_iter().find(|kind| accessor["type"] == kind.0)?.1;
        let count = index(&accessor["count"]).filter(|&count| count > 0)?;
        let component = Component::of(accessor)?;
        let charge = || self.charge(count.saturating_mul(width * size_of::<T>()));
        let mut numbers: Vec<T> = if accessor["bufferView"].is_null() {
            charge().map(|()| vec![convert(0.0); count * width])?
        } else {
            let stored = self.stored(accessor, component, [count, width])?;
            charge().map(|()| stored.map(convert).collect())?
        };
        // A sparse accessor replaces some of those elements.
        if let sparse @ Value::Object(_) = &accessor["sparse"] {
            let (indices, count) = (&sparse["indices"], index(&sparse["count"])?);
            self.charge(count.saturating_mul(width * size_of::<T>()))?;
            let mut values = self.stored(&sparse["values"], component, [count, width])?;
            for element in self.stored(indices, Component::of(indices)?, [count, 1])? {
                let element = numbers.chunks_mut(width).nth(element as usize)?;
                element.iter_mut().zip(&mut values).for_each(|(old, new)| *old = convert(new));
            }
        }
        Some((numbers, width))
    }

    /// The numbers of `count` elements, at the buffer view and the offset that `place` gives.
    fn stored(
        &self,
        place: &Value,
        Component { size, unit, read }: Component,
        [count, width]: [usize; 2],
    ) -> Option<impl Iterator<Item = f64>> {
        let view = self.entry("bufferViews", &place["bufferView"]);
        let stride = index(&view["byteStride"]).unwrap_or(0).max(size * width);
        let bytes = self.view(view)?.get(index(&place["byteOffset"]).unwrap_or(0)..)?;
        bytes.get(count.checked_sub(1)?.checked_mul(stride)?..)?.get(..size * width)?;
        let elements = bytes.chunks(stride).take(count);
        let numbers = elements.flat_map(move |element| element[..size * width].chunks(size));
        Some(numbers.map(move |it| unit.map_or(read(it), |unit| (read(it) / unit).max(-1.0))))
    }
}

impl Component {
    fn of(accessor: &Value) -> Option<Self> {
        let (size, unit, read): (_, _, Decoder) = match index(&accessor["componentType"])? {
            5120 => (1, Some(127.0), |b| (b[0] as i8).into()),
            5121 => (1, Some(255.0), |b| b[0].into()),
            5122 => (2, Some(32767.0), |b| i16::from_le_bytes([b[0], b[1]]).into()),
            5123 => (2, Some(65535.0), |b| u16::from_le_bytes([b[0], b[1]]).into()),
            5125 => (4, None, |b| u32::from_le_bytes([b[0], b[1], b[2], b[3]]).into()),
            5126 => (4, None, |b| f32::from_le_bytes([b[0], b[1], b[2], b[3]]).into()),
            _ => return None,
        };
        Some(Self { size, unit: unit.filter(|_| accessor["normalized"] == true), read })
    }
}
