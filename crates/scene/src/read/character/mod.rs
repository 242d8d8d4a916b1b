//! A user's skinned glTF model.

mod clip_choice;
mod clips;
mod materials;
mod skeleton;
mod skin;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use muster_shot::model::{Character, Clip, ClipTiming, Pose};
use serde_json::Value;

pub(super) use self::clip_choice::{ClipRole, FLYER_CLIPS, WALKER_CLIPS};
use self::skeleton::Skeleton;
use super::gltf::{GltfFile, GltfUse, list};
use crate::Resolver;

/// A character without clips yet, and the file that its clips can be read from.
pub(super) struct Rig<'a> {
    pub character: Character,
    /// The pose when no clip plays.
    pub rest: Pose,
    /// The names of all nodes, including those that were left out.
    pub part_names: Vec<String>,
    /// Clauses that name what the file holds and the character does not.
    pub warnings: Vec<String>,
    file: GltfFile<'a>,
    bone_of_node: BTreeMap<usize, usize>,
    /// By node, its morph targets among the pose's weights.
    weights_of_node: BTreeMap<usize, Range<usize>>,
}

impl<'a> Rig<'a> {
    /// The error is a clause such as "it is cut short".
    pub fn read(
        bytes: &[u8],
        name: &'a str,
        resolver: &'a dyn Resolver,
        leave_out: &BTreeSet<&str>,
    ) -> Result<Self, String> {
        let file = GltfFile::open(bytes, name, resolver, GltfUse::Character)?;
        let nodes = file.place(&file.scenes()[0], leave_out)?;
        let mut skeleton = Skeleton::of(&nodes)?;
        let mut shown: Vec<_> = nodes.iter().filter(|node| node.is_shown).collect();
        shown.sort_by_key(|node| node.number);
        let mut skin = skin::Skin::default();
        shown.into_iter().try_for_each(|node| skin.add(&file, node, &mut skeleton))?;
        if skin.primitives.is_empty() {
            return Err("it has no triangles".into());
        }
        let mut character = Character {
            bones: skeleton.bones,
            primitives: skin.primitives,
            copyright: file.json["asset"]["copyright"].as_str().map(String::from),
            ..Character::default()
        };
        materials::gather(&file, &mut character)?;
        let mut warnings = file.warnings.clone();
        warnings
            .extend(skin.has_points_or_lines.then(|| "its points and lines are left out".into()));
        Ok(Self {
            character,
            rest: Pose { transforms: skeleton.rest, weights: skin.rest_weights },
            part_names: nodes
                .iter()
                .filter_map(|it| Some(it.json["name"].as_str()?.into()))
                .collect(),
            warnings,
            file,
            bone_of_node: skeleton.bone_of_node,
            weights_of_node: skin.weights_of_node,
        })
    }

    /// A clip without a name is called by its index.
    pub fn clip_names(&self) -> Vec<String> {
        let name =
            |(k, clip): (usize, &Value)| clip["name"].as_str().map_or(k.to_string(), Into::into);
        list(&self.file.json["animations"]).iter().enumerate().map(name).collect()
    }

    /// The clip with this index among the names.
    pub fn clip(&self, number: usize) -> Result<(Clip, ClipTiming), String> {
        clips::read(self, &self.file.json["animations"][number], &self.clip_names()[number])
            .ok_or_else(|| self.file.failure("clip"))
    }
}
