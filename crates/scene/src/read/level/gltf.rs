//! A level in glTF: the triangles that a viewer shows while nothing is animated.

use std::collections::{BTreeMap, BTreeSet};

use glam::{DMat4, DVec3, Vec3};
use serde_json::Value;

use super::LevelContents;
use crate::read::gltf::{GltfFile, PlacedNode, as_matrix, list};

/// Takes the file's default scene, or if nothing is left of that, the first that has anything.
pub(super) fn read(
    file: &GltfFile<'_>,
    leave_out: &BTreeSet<&str>,
) -> Result<LevelContents, String> {
    let mut contents = LevelContents { warnings: file.warnings.clone(), ..Default::default() };
    for roots in file.scenes() {
        let nodes = file.place(&roots, leave_out)?;
        contents.names.extend(nodes.iter().filter_map(|it| Some(it.json["name"].as_str()?.into())));
        let shown =
            || nodes.iter().filter(|it| it.is_shown && !file.primitives(it.json).is_empty());
        // All triangles are counted before any is read: nodes can repeat a small mesh without end.
        for node in shown() {
            let copies = file.count_copies(node.json).max(1);
            for primitive in file.primitives(node.json) {
                contents.reserve(file.count_triangles(primitive).max(1).saturating_mul(copies))?;
            }
        }
        let frames = nodes.iter().map(|node| (node.number, node.frame)).collect();
        for node in shown() {
            add(file, node, &frames, &mut contents.triangles)
                .ok_or_else(|| file.failure("mesh"))?;
        }
        if shown().next().is_some() {
            break;
        }
    }
    Ok(contents)
}

/// `frames` has each node's frame, by the node's number.
fn add(
    file: &GltfFile<'_>,
    node: &PlacedNode<'_>,
    frames: &BTreeMap<usize, DMat4>,
    all: &mut Vec<[DVec3; 3]>,
) -> Option<()> {
    let (copies, weights) = (file.copies(node.json)?, file.rest_weights(node.json));
    let is_skinned = !node.json["skin"].is_null();
    for primitive in file.primitives(node.json).iter().filter(|it| file.count_triangles(it) > 0) {
        let mut points = morphed_points(file, primitive, &weights)?;
        if is_skinned {
            skin(file, [node.json, primitive], frames, &mut points)?;
        }
        let triangles = file.triangles(primitive, points.len())?;
        for &copy in &copies {
            let own = node.frame * as_matrix(copy);
            // Joints alone place a skinned mesh.
            let frame = if is_skinned { as_matrix(copy) } else { own };
            let is_mirrored = own.determinant() < 0.0;
            all.extend(triangles.iter().map(|corners| {
                let [a, b, c] = corners.map(|k| frame.transform_point3(points[k as usize]));
                if is_mirrored { [a, c, b] } else { [a, b, c] }
            }));
        }
    }
    Some(())
}

fn morphed_points(file: &GltfFile<'_>, primitive: &Value, weights: &[f64]) -> Option<Vec<DVec3>> {
    let positions = file.raw_elements::<3>(&primitive["attributes"]["POSITION"])?;
    file.charge(positions.len().saturating_mul(size_of::<DVec3>()))?;
    let mut points: Vec<DVec3> = positions.into_iter().map(|it| Vec3::from(it).into()).collect();
    let targets = list(&primitive["targets"]).iter().zip(weights);
    for (target, &weight) in targets.filter(|&(_, &weight)| weight != 0.0) {
        let offsets = file.elements_or(&target["POSITION"], [0.0; 3], points.len())?;
        for (point, offset) in points.iter_mut().zip(offsets) {
            *point += Vec3::from(offset).as_dvec3() * weight;
        }
    }
    Some(points)
}

/// Moves a skinned primitive's points into the scene's space.
fn skin(
    file: &GltfFile<'_>,
    [node, primitive]: [&Value; 2],
    frames: &BTreeMap<usize, DMat4>,
    points: &mut [DVec3],
) -> Option<()> {
    let joints = file.joints(node)?.into_iter();
    let matrices = joints.map(|(joint, bind)| Some(*frames.get(&joint)? * DMat4::from(bind)));
    let matrices: Vec<DMat4> = matrices.collect::<Option<_>>()?;
    let numbers: Vec<u16> = (0..=u16::MAX).take(matrices.len()).collect();
    let influences = file.influences(primitive, points.len(), &numbers)?;
    for (point, (joints, weights)) in points.iter_mut().zip(influences) {
        let share = |k: usize| {
            matrices[usize::from(joints[k])].transform_point3(*point) * f64::from(weights[k])
        };
        *point = (0..4).map(share).sum();
    }
    Some(())
}
