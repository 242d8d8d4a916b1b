//! A character's bones: one for each node, under a root of Muster's own.

use std::collections::{BTreeMap, BTreeSet};

use glam::DAffine3;
use muster_shot::model::{Bone, Transform};

use crate::limits::MAX_BONES;
use crate::read::gltf::{PlacedNode, damaged, transform_of};

#[derive(Default)]
pub(super) struct Skeleton {
    pub bones: Vec<Bone>,
    /// Each bone's transform when no clip plays.
    pub rest: Vec<Transform>,
    pub bone_of_node: BTreeMap<usize, usize>,
    /// The bones that move skin, whose `bind` is thus settled.
    bound: BTreeSet<usize>,
}

impl Skeleton {
    pub fn of(nodes: &[PlacedNode<'_>]) -> Result<Self, String> {
        let mut skeleton = Self::default();
        skeleton.add("model", 0, Transform::IDENTITY)?;
        for node in nodes {
            let rest = transform_of(node.json).ok_or_else(|| damaged("skeleton"))?;
            let name = node.json["name"].as_str().unwrap_or("bone");
            let bone = skeleton.add(name, node.parent.map_or(0, |parent| parent + 1), rest)?;
            skeleton.bone_of_node.insert(node.number, bone);
        }
        Ok(skeleton)
    }

    /// Returns the bone that has this inverse bind matrix. A bone has only one, so a skin that needs
    /// another gets a new child bone without an offset.
    pub fn bind(&mut self, mut bone: usize, bind: DAffine3) -> Result<u16, String> {
        if self.bound.contains(&bone) && !self.bones[bone].bind.abs_diff_eq(bind, 1e-6) {
            bone = self.add_child(bone, Transform::IDENTITY)?;
        }
        self.bones[bone].bind = bind;
        self.bound.insert(bone);
        Ok(bone as u16)
    }

    pub fn add_child(&mut self, parent: usize, rest: Transform) -> Result<usize, String> {
        self.add(&format!("{} skin", self.bones[parent].name), parent, rest)
    }

    fn add(&mut self, name: &str, parent: usize, rest: Transform) -> Result<usize, String> {
        if self.bones.len() == MAX_BONES {
            return Err(format!("it has more than {MAX_BONES} nodes"));
        }
        self.bones.push(Bone { name: name.into(), parent, bind: DAffine3::IDENTITY });
        self.rest.push(rest);
        Ok(self.bones.len() - 1)
    }
}
