//! A level in glTF: the triangles of all its nodes.

use std::collections::{BTreeMap, BTreeSet};

use glam::{DMat4, DVec3};
use serde_json::Value;

use super::LevelContents;
use crate::read::gltf::{GltfFile, damaged, index, list, matrix_of};

/// Takes the file's default scene, or if nothing is left of that, the first that has anything.
pub(super) fn read(
    file: &GltfFile<'_>,
    leave_out: &BTreeSet<&str>,
) -> Result<LevelContents, String> {
    let others = list(&file.json["scenes"]).iter().map(|scene| list(&scene["nodes"]));
    let mut scenes = [file.roots()].into_iter().chain(others).enumerate();
    let (mut contents, mut seen, mut placed) =
        (LevelContents::default(), BTreeMap::new(), Vec::new());
    while placed.is_empty()
        && let Some((scene, roots)) = scenes.next()
    {
        let mut open: Vec<_> = roots.iter().map(|node| (node, DMat4::IDENTITY, false)).collect();
        while let Some((number, parent, is_left_out)) = open.pop() {
            let node = file.entry("nodes", number);
            let frame = parent * matrix_of(node).ok_or_else(|| damaged("list of nodes"))?;
            match seen.insert(index(number), scene) {
                Some(earlier) if earlier < scene => continue,
                Some(_) => return Err("a node has two parents".into()),
                None => {}
            }
            let name = node["name"].as_str();
            let is_left_out = is_left_out || name.is_some_and(|name| leave_out.contains(name));
            contents.names.extend(name.map(String::from));
            // All triangles are counted before any is read: nodes can repeat a small mesh without end.
            for primitive in file.primitives(node).iter().filter(|_| !is_left_out) {
                contents.reserve(file.count_triangles(primitive).max(1))?;
                placed.push((primitive, frame));
            }
            open.extend(list(&node["children"]).iter().map(|child| (child, frame, is_left_out)));
        }
    }
    for (primitive, frame) in placed.into_iter().filter(|it| file.count_triangles(it.0) > 0) {
        add(file, primitive, frame, &mut contents.triangles).ok_or_else(|| file.failure("mesh"))?;
    }
    Ok(contents)
}

fn add(
    file: &GltfFile<'_>,
    primitive: &Value,
    frame: DMat4,
    all: &mut Vec<[DVec3; 3]>,
) -> Option<()> {
    let points = file.raw_elements::<3>(&primitive["attributes"]["POSITION"])?;
    let is_mirrored = frame.determinant() < 0.0;
    all.extend(file.triangles(primitive, points.len())?.into_iter().map(|corners| {
        let [a, b, c] =
            corners.map(|k| frame.transform_point3(points[k as usize].map(f64::from).into()));
        if is_mirrored { [a, c, b] } else { [a, b, c] }
    }));
    Some(())
}
