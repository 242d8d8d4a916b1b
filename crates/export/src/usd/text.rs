//! Names, strings and arrays in USD's text syntax.

use std::collections::BTreeSet;
use std::io::{self, Write};

use glam::{DQuat, DVec3};
use muster_shot::ShotInfo;

use crate::digits::push_trimmed;

/// The text as an escaped string literal.
pub(super) fn quoted(text: &str) -> String {
    let escaped = text.chars().map(|letter| match letter {
        '"' | '\\' => format!("\\{letter}"),
        _ if letter.is_ascii_control() => format!("\\{:03o}", u32::from(letter)),
        _ => letter.into(),
    });
    format!("\"{}\"", escaped.collect::<String>())
}

/// The names of the prims under one parent.
#[derive(Default)]
pub(super) struct PrimNames(BTreeSet<String>);

impl PrimNames {
    /// A unique prim name that is valid in every version of USD, and as close to `text` as
    /// possible.
    pub fn unique(&mut self, text: &str) -> String {
        let mut name = text.replace(|letter: char| !letter.is_ascii_alphanumeric(), "_");
        if name.starts_with(|first: char| first.is_ascii_digit()) || name.is_empty() {
            name.insert(0, '_');
        }
        if self.0.contains(&name) {
            name += &format!("_{}", self.0.len());
        }
        while !self.0.insert(name.clone()) {
            name.push('_');
        }
        name
    }
}

/// How a numeric attribute's value is written.
#[derive(Clone, Copy)]
pub(super) struct ValueFormat {
    /// The number of components in one element.
    pub width: usize,
    pub decimals: u32,
    pub is_array: bool,
}

impl ValueFormat {
    pub const INTEGERS: Self = Self::array(1, 0);

    pub const fn array(width: usize, decimals: u32) -> Self {
        Self { width, decimals, is_array: true }
    }

    pub fn write(
        self,
        numbers: impl IntoIterator<Item = f64>,
        sink: &mut dyn Write,
    ) -> io::Result<()> {
        let (mut text, mut column) = (Vec::with_capacity(1 << 12), 0);
        text.extend(self.is_array.then_some(b'['));
        for (count, number) in numbers.into_iter().enumerate() {
            text.extend((count > 0).then_some(b','));
            text.extend((self.width > 1 && column == 0).then_some(b'('));
            push_trimmed(&mut text, number, self.decimals);
            column = if column + 1 == self.width { 0 } else { column + 1 };
            text.extend((self.width > 1 && column == 0).then_some(b')'));
            if text.len() > 4000 {
                sink.write_all(&text)?;
                text.clear();
            }
        }
        text.extend(self.is_array.then_some(b']'));
        sink.write_all(&text)
    }

    /// Writes a line that gives an attribute its value.
    pub fn assign(
        self,
        prefix: &str,
        numbers: impl IntoIterator<Item = f64>,
        sink: &mut dyn Write,
    ) -> io::Result<()> {
        write!(sink, "{prefix} = ")?;
        self.write(numbers, sink)?;
        writeln!(sink)
    }
}

/// A quaternion's components in USD's order.
pub(super) fn wxyz(rotation: DQuat) -> [f64; 4] {
    [rotation.w, rotation.x, rotation.y, rotation.z]
}

/// Writes a mesh's faces. `indent` starts each line.
pub(super) fn write_faces(
    indent: &str,
    triangles: &[[u32; 3]],
    sink: &mut dyn Write,
) -> io::Result<()> {
    writeln!(sink, "{indent}uniform token subdivisionScheme = \"none\"")?;
    writeln!(sink, "{indent}uniform bool doubleSided = 1")?;
    ValueFormat::INTEGERS.assign(
        &format!("{indent}int[] faceVertexCounts"),
        triangles.iter().map(|_| 3.0),
        sink,
    )?;
    let corners = triangles.as_flattened().iter().map(|&corner| corner.into());
    ValueFormat::INTEGERS.assign(&format!("{indent}int[] faceVertexIndices"), corners, sink)
}

/// Shows a prim only in the spans of frames `from..until`, and returns whether that took any samples.
/// Blender ignores animated `visibility`, so the prim's `xformOp:scale` also drops from `size` to 0.
pub(super) fn write_visibility(
    indent: &str,
    spans: &[[u64; 2]],
    size: f32,
    shot: &ShotInfo,
    sink: &mut dyn Write,
) -> io::Result<bool> {
    let is_within =
        |&(frame, _): &(u64, bool)| shot.first_frame < frame && frame <= shot.last_frame();
    let changes = spans.iter().flat_map(|&[from, until]| [(from, true), (until, false)]);
    let (mut states, mut scales) = (Vec::new(), Vec::new());
    for (frame, appears) in changes.filter(is_within) {
        for (time, is_visible) in [(frame as f64 - 0.501, !appears), (frame as f64 - 0.5, appears)]
        {
            let (state, scale) = if is_visible { ("inherited", size) } else { ("invisible", 0.0) };
            states.push(format!("{time:.3}: \"{state}\""));
            scales.push(format!("{time:.3}: ({scale}, {scale}, {scale})"));
        }
    }
    if !states.is_empty() {
        writeln!(sink, "{indent}token visibility.timeSamples = {{ {} }}", states.join(", "))?;
        writeln!(sink, "{indent}float3 xformOp:scale.timeSamples = {{ {} }}", scales.join(", "))?;
    }
    Ok(!states.is_empty())
}

/// Writes a mesh's points and their extent.
pub(super) fn write_points(indent: &str, points: &[DVec3], sink: &mut dyn Write) -> io::Result<()> {
    write_points_with(4, indent, points, sink)
}

/// As [`write_points`] with this many decimals, for a mesh whose unit is not known.
pub(super) fn write_points_with(
    decimals: u32,
    indent: &str,
    points: &[DVec3],
    sink: &mut dyn Write,
) -> io::Result<()> {
    let value_format = ValueFormat::array(3, decimals);
    let extent = [DVec3::min, DVec3::max]
        .map(|pick| points.iter().copied().reduce(pick).unwrap_or_default());
    value_format.assign(
        &format!("{indent}float3[] extent"),
        extent.iter().flat_map(DVec3::to_array),
        sink,
    )?;
    value_format.assign(
        &format!("{indent}point3f[] points"),
        points.iter().flat_map(DVec3::to_array),
        sink,
    )
}
