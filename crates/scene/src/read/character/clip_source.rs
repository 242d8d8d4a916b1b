//! A file that holds clips for a character: its own, or another on the same skeleton.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use glam::DMat4;
use muster_shot::model::{Character, Pose, Transform};

use crate::read::gltf::{GltfFile, PlacedNode, as_matrix, damaged, transform_of};

/// A file is on the character's skeleton if it has this share of the bones that move skin. Clips are
/// often exported without fingers or props.
const MIN_SHARE_OF_BONES: f64 = 0.25;
/// Two files whose bones differ in scale by more than this factor are in different units.
const MAX_SCALE_RATIO: f64 = 2.0;

pub(super) struct ClipSource<'a> {
    pub file: GltfFile<'a>,
    /// The pose where a clip of this file has no keys.
    pub rest: Pose,
    pub bone_of_node: BTreeMap<usize, usize>,
    /// By node, its morph targets among the pose's weights.
    pub weights_of_node: BTreeMap<usize, Range<usize>>,
    /// For each bone, how its transform in this file becomes the character's. Empty for its own file.
    pub conversions: Vec<Conversion>,
    /// Parents first. Empty for the character's own file.
    pub carriers: Vec<Carrier>,
}

/// A node above all skin, such as an armature's object. Exporters turn it to suit their axes, and
/// turn its children back. Clips of two files blend only if it stays as the character has it.
pub(super) struct Carrier {
    bone: usize,
    rest: Transform,
    /// Those that the clips' file also has.
    children: Vec<usize>,
}

/// Makes up for two files that hang a skeleton under different nodes, or measure it in different units.
#[derive(Clone, Copy)]
pub(super) struct Conversion {
    /// From the space of the bone's parent in the clips' file to that in the character.
    parent: Transform,
    /// The scale of the bone in the character, over its scale in the clips' file.
    own_scale: f64,
}

impl Conversion {
    const NONE: Self = Self { parent: Transform::IDENTITY, own_scale: 1.0 };

    fn apply(self, Transform { translation, rotation, scale }: Transform) -> Transform {
        let parent = self.parent;
        Transform {
            translation: as_matrix(parent).transform_point3(translation),
            rotation: parent.rotation * rotation,
            scale: parent.scale * scale * self.own_scale,
        }
    }
}

impl<'a> ClipSource<'a> {
    /// Matches another file's nodes to the character's bones by their names. `self` is the character's
    /// own file. The error is a clause.
    pub fn matched(&self, character: &Character, file: GltfFile<'a>) -> Result<Self, String> {
        let nodes = file.place(&file.scenes()[0], &BTreeSet::new())?;
        let bones = self.match_bones(character, &nodes);
        let skinned = skinned_bones(character);
        check_coverage(character, &skinned, &bones)?;
        let frames = rest_frames(character, &self.rest);
        let (mut rest, mut conversions) = (self.rest.clone(), vec![Conversion::NONE; frames.len()]);
        let (mut bone_of_node, mut weights_of_node) = (BTreeMap::new(), BTreeMap::new());
        let own_weights: BTreeMap<usize, &Range<usize>> =
            self.weights_of_node.iter().map(|(node, it)| (self.bone_of_node[node], it)).collect();
        for (node, bone) in nodes.iter().zip(&bones).filter_map(|(it, bone)| Some((it, (*bone)?))) {
            let parent = character.bones[bone].parent;
            let to_parent = match node.parent {
                Some(above) if bones[above] == Some(parent) => {
                    DMat4::from_scale(glam::DVec3::ONE / conversions[parent].own_scale)
                }
                above => {
                    frames[parent].inverse() * above.map_or(DMat4::IDENTITY, |it| nodes[it].frame)
                }
            };
            let Some(to_parent) = decomposed(to_parent) else { continue };
            let ratio = libm::cbrt((frames[bone].determinant() / node.frame.determinant()).abs());
            let is_other_unit = ratio.is_normal() && ratio.max(1.0 / ratio) > MAX_SCALE_RATIO;
            conversions[bone] = Conversion {
                parent: to_parent,
                own_scale: if is_other_unit { ratio } else { 1.0 },
            };
            rest.transforms[bone] = transform_of(node.json).ok_or_else(|| damaged("skeleton"))?;
            bone_of_node.insert(node.number, bone);
            let targets = file.rest_weights(node.json).len();
            let weights = own_weights.get(&bone).filter(|weights| weights.len() == targets);
            weights_of_node.extend(weights.map(|&weights| (node.number, weights.clone())));
        }
        let carriers =
            self.carriers(character, &skinned, &bone_of_node.values().copied().collect());
        Ok(Self { file, rest, bone_of_node, weights_of_node, conversions, carriers })
    }

    /// Turns a pose of this file into one of the character.
    pub fn convert(&self, pose: &mut [Transform]) {
        for (transform, conversion) in pose.iter_mut().zip(&self.conversions) {
            *transform = conversion.apply(*transform);
        }
        for Carrier { bone, rest, children } in &self.carriers {
            let moved = as_matrix(*rest).inverse() * as_matrix(pose[*bone]);
            let Some(parent) = decomposed(moved) else { continue };
            let conversion = Conversion { parent, ..Conversion::NONE };
            children.iter().for_each(|&child| pose[child] = conversion.apply(pose[child]));
            pose[*bone] = *rest;
        }
    }

    fn carriers(
        &self,
        character: &Character,
        skinned: &BTreeSet<usize>,
        matched: &BTreeSet<usize>,
    ) -> Vec<Carrier> {
        let (mut is_above_skin, mut carriers) = (vec![true], BTreeMap::new());
        for (bone, parent) in character.bones.iter().map(|it| it.parent).enumerate().skip(1) {
            is_above_skin.push(is_above_skin[parent] && !skinned.contains(&bone));
            if is_above_skin[parent] && matched.contains(&parent) && matched.contains(&bone) {
                let rest = self.rest.transforms[parent];
                let carrier = Carrier { bone: parent, rest, children: Vec::new() };
                carriers.entry(parent).or_insert(carrier).children.push(bone);
            }
        }
        carriers.into_values().collect()
    }

    /// For each node, the bone of its name. Namesakes are paired in their order.
    fn match_bones(&self, character: &Character, nodes: &[PlacedNode<'_>]) -> Vec<Option<usize>> {
        let own: BTreeSet<usize> = self.bone_of_node.values().copied().collect();
        let mut free = BTreeMap::<&str, Vec<usize>>::new();
        for bone in own.into_iter().rev() {
            free.entry(bare_name(&character.bones[bone].name)).or_default().push(bone);
        }
        let take =
            |node: &PlacedNode<'_>| free.get_mut(bare_name(node.json["name"].as_str()?))?.pop();
        nodes.iter().map(take).collect()
    }
}

/// `None` for a matrix that flattens.
fn decomposed(matrix: DMat4) -> Option<Transform> {
    let (scale, rotation, translation) = matrix.to_scale_rotation_translation();
    let rotation = rotation.normalize();
    (matrix.is_finite() && rotation.is_finite()).then_some(Transform {
        translation,
        rotation,
        scale,
    })
}

/// A name without its namespace, which Mixamo numbers: `mixamorig1:Hips`.
fn bare_name(name: &str) -> &str {
    name.rsplit(':').next().unwrap_or(name)
}

/// For each bone, the matrix from its space to the file's, at rest.
fn rest_frames(character: &Character, rest: &Pose) -> Vec<DMat4> {
    let mut frames: Vec<DMat4> = Vec::new();
    for (bone, &local) in character.bones.iter().zip(&rest.transforms) {
        frames.push(frames.get(bone.parent).copied().unwrap_or_default() * as_matrix(local));
    }
    frames
}

fn skinned_bones(character: &Character) -> BTreeSet<usize> {
    let vertices = character.primitives.iter().flat_map(|it| it.joints.iter().zip(&it.weights));
    let influences = vertices.flat_map(|(joints, weights)| joints.iter().zip(weights));
    influences.filter(|(_, weight)| **weight > 0.0).map(|(&bone, _)| bone.into()).collect()
}

fn check_coverage(
    character: &Character,
    skinned: &BTreeSet<usize>,
    matched: &[Option<usize>],
) -> Result<(), String> {
    let matched: BTreeSet<usize> = matched.iter().flatten().copied().collect();
    let missing: Vec<&usize> = skinned.difference(&matched).collect();
    match missing.first() {
        Some(&&bone)
            if missing.len() as f64 > (1.0 - MIN_SHARE_OF_BONES) * skinned.len() as f64 =>
        {
            Err(format!(
                "it is on another skeleton, without `{}` and {} more of the character's {} bones",
                character.bones[bone].name,
                missing.len() - 1,
                skinned.len()
            ))
        }
        _ => Ok(()),
    }
}
