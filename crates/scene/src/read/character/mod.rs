//! A user's skinned glTF model.

mod clips;
mod materials;
mod skin;

use std::collections::{BTreeMap, BTreeSet};

use glam::DAffine3;
use muster_shot::model::{Bone, Character, Clip, ClipTiming, Transform};
use serde_json::Value;

use super::gltf::{GltfFile, damaged, index, list, transform_of};
use crate::Resolver;
use crate::limits::MAX_BONES;

/// A character without clips yet, and the file that its clips can be read from.
pub(super) struct Rig<'a> {
    pub character: Character,
    /// Each bone's transform when no clip plays.
    pub rest: Vec<Transform>,
    file: GltfFile<'a>,
    bone_of_node: BTreeMap<usize, usize>,
    /// The bones that move skin, whose `bind` is thus settled.
    bound: BTreeSet<usize>,
    /// Of all primitives so far.
    vertices: usize,
}

impl<'a> Rig<'a> {
    /// The error is a clause such as "it is cut short".
    pub fn read(bytes: &[u8], name: &'a str, resolver: &'a dyn Resolver) -> Result<Self, String> {
        let file = GltfFile::open(bytes, name, resolver)?;
        let copyright = file.json["asset"]["copyright"].as_str().map(String::from);
        let character = Character { copyright, ..Character::default() };
        let mut rig = Self {
            character,
            rest: Vec::new(),
            file,
            bone_of_node: BTreeMap::new(),
            bound: BTreeSet::new(),
            vertices: 0,
        };
        rig.add_bone("model", 0, Transform::IDENTITY)?;
        let mut open: Vec<_> = rig.file.roots().iter().map(|node| (index(node), 0)).collect();
        while let Some((number, parent)) = open.pop() {
            let node = number.and_then(|number| rig.file.json["nodes"].get(number)).cloned();
            let (number, node) = number.zip(node).ok_or_else(|| damaged("skeleton"))?;
            let name = node["name"].as_str().unwrap_or("bone");
            let bone = rig.add_bone(
                name,
                parent,
                transform_of(&node).ok_or_else(|| damaged("skeleton"))?,
            )?;
            if rig.bone_of_node.insert(number, bone).is_some() {
                return Err("a node has two parents".into());
            }
            open.extend(list(&node["children"]).iter().rev().map(|child| (index(child), bone)));
        }
        for (node, bone) in rig.bone_of_node.clone() {
            rig.add_skin(node, bone)?;
        }
        if rig.character.primitives.is_empty() {
            return Err("it has no triangles".into());
        }
        materials::gather(&rig.file, &mut rig.character)?;
        Ok(rig)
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

    fn add_bone(&mut self, name: &str, parent: usize, rest: Transform) -> Result<usize, String> {
        if self.rest.len() == MAX_BONES {
            return Err(format!("it has more than {MAX_BONES} nodes"));
        }
        self.character.bones.push(Bone { name: name.into(), parent, bind: DAffine3::IDENTITY });
        self.rest.push(rest);
        Ok(self.rest.len() - 1)
    }
}
