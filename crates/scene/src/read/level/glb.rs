//! Binary glTF.

use glam::{DMat4, DVec3, Mat4};
use gltf::accessor::{DataType, Dimensions};
use gltf::mesh::Mode;
use gltf::{Accessor, Gltf, Primitive, Semantic};
use muster::Level;

use super::Contents;

const HEADER_BYTES: u32 = 12;

pub(super) fn read(bytes: &[u8], leave_out: &[String]) -> Result<Contents, String> {
    // The library subtracts the header from the length that it states, unchecked.
    if bytes
        .get(8..)
        .and_then(<[u8]>::first_chunk)
        .is_none_or(|length| u32::from_le_bytes(*length) < HEADER_BYTES)
    {
        return Err("it is cut short".into());
    }
    let file = Gltf::from_slice_without_validation(bytes).map_err(|error| error.to_string())?;
    let mut root = file.document.into_json();
    // Those for materials and lights do no harm here.
    root.extensions_required
        .retain(|name| name.contains("compression") || name.contains("quantization"));
    let mut positions = root
        .meshes
        .iter()
        .flat_map(|mesh| &mesh.primitives)
        .flat_map(|primitive| primitive.attributes.values());
    if positions.any(|accessor| accessor.value() >= root.accessors.len()) {
        return Err("a mesh names data that is not there".into());
    }
    let document = gltf::Document::from_json(root).map_err(|error| error.to_string())?;
    let roots = document
        .default_scene()
        .or(document.scenes().next())
        .into_iter()
        .flat_map(|scene| scene.nodes());
    let mut open: Vec<_> = roots.map(|node| (node, DMat4::IDENTITY, false)).collect();
    let (mut contents, mut is_seen) = (Contents::default(), vec![false; document.nodes().len()]);
    while let Some((node, parent, is_left_out)) = open.pop() {
        if std::mem::replace(&mut is_seen[node.index()], true) {
            return Err("a node has two parents".into());
        }
        let is_left_out =
            is_left_out || leave_out.iter().any(|name| Some(name.as_str()) == node.name());
        let frame = parent * Mat4::from_cols_array_2d(&node.transform().matrix()).as_dmat4();
        contents.names.extend(node.name().map(String::from));
        for primitive in
            node.mesh().filter(|_| !is_left_out).iter().flat_map(|mesh| mesh.primitives())
        {
            add_triangles(
                &primitive,
                file.blob.as_deref().unwrap_or(&[]),
                frame,
                &mut contents.triangles,
            )?;
        }
        open.extend(node.children().map(|child| (child, frame, is_left_out)));
    }
    Ok(contents)
}

fn add_triangles(
    primitive: &Primitive<'_>,
    blob: &[u8],
    frame: DMat4,
    triangles: &mut Vec<[DVec3; 3]>,
) -> Result<(), String> {
    let unreadable = || "a mesh's data is damaged, or is not in the file".to_owned();
    let positions = primitive.get(&Semantic::Positions).ok_or_else(unreadable)?;
    let are_points =
        (positions.data_type(), positions.dimensions()) == (DataType::F32, Dimensions::Vec3);
    let are_indices = |indices: Accessor<'_>| {
        fits(&indices, blob)
            && indices.dimensions() == Dimensions::Scalar
            && [DataType::U8, DataType::U16, DataType::U32].contains(&indices.data_type())
    };
    if !(are_points && fits(&positions, blob) && primitive.indices().is_none_or(are_indices)) {
        return Err(unreadable());
    }
    let reader = primitive
        .reader(|buffer| matches!(buffer.source(), gltf::buffer::Source::Bin).then_some(blob));
    let points: Vec<DVec3> = reader
        .read_positions()
        .ok_or_else(unreadable)?
        .map(|point| frame.transform_point3(point.map(f64::from).into()))
        .collect();
    let indices: Vec<u32> = reader
        .read_indices()
        .map_or_else(|| (0..points.len() as u32).collect(), |indices| indices.into_u32().collect());
    let (count, picks): (usize, fn(usize) -> [usize; 3]) = match primitive.mode() {
        Mode::Triangles => (indices.len() / 3, |k| [3 * k, 3 * k + 1, 3 * k + 2]),
        Mode::TriangleStrip => {
            (indices.len().saturating_sub(2), |k| [k, k + 1 + k % 2, k + 2 - k % 2])
        }
        Mode::TriangleFan => (indices.len().saturating_sub(2), |k| [0, k + 1, k + 2]),
        _ => return Ok(()),
    };
    if triangles.len() + count > Level::MOST_TRIANGLES {
        return Err(format!("it has more than {} triangles", Level::MOST_TRIANGLES));
    }
    let is_mirrored = frame.determinant() < 0.0;
    triangles.extend((0..count).map(|k| {
        let [a, b, c] =
            picks(k).map(|pick| points.get(indices[pick] as usize).copied().unwrap_or(DVec3::NAN));
        if is_mirrored { [a, c, b] } else { [a, b, c] }
    }));
    Ok(())
}

/// Whether an accessor's data lies within the file. The library takes that on trust.
fn fits(accessor: &Accessor<'_>, blob: &[u8]) -> bool {
    let lengths = accessor
        .view()
        .map(|view| [view.offset(), view.length(), accessor.offset(), accessor.count()]);
    let has_room = accessor
        .view()
        .is_some_and(|view| view.stride().is_none_or(|stride| stride >= accessor.size()));
    has_room
        && accessor.count() > 0
        && accessor.sparse().is_none()
        && lengths.into_iter().flatten().all(|length| length <= blob.len())
}
