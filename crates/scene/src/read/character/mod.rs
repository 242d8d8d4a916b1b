//! A user's skinned model, from glTF or FBX.

mod clip_choice;
mod clip_source;
mod clips;
mod materials;
mod skeleton;
mod skin;

use std::collections::BTreeSet;

use muster_shot::model::{Character, Clip, ClipTiming, Pose};
use serde_json::Value;

pub(super) use self::clip_choice::{ClipRole, FLYER_CLIPS, WALKER_CLIPS, likely_gaits, words_of};
use self::clip_source::ClipSource;
use self::skeleton::Skeleton;
use super::gltf::{GltfFile, GltfUse, list};
use crate::Resolver;

/// A character without clips yet, and the files that its clips can be read from.
pub(super) struct Rig<'a> {
    pub character: Character,
    /// The pose when no clip plays.
    pub rest: Pose,
    /// The names of all nodes, including those that were left out.
    pub part_names: Vec<String>,
    /// Clauses that name what the file holds and the character does not.
    pub warnings: Vec<String>,
    /// The character's own file comes first.
    sources: Vec<ClipSource<'a>>,
    clips: Vec<ListedClip>,
}

struct ListedClip {
    name: String,
    /// An index into the rig's sources, and one into that file's animations.
    source: usize,
    animation: usize,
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
        let rest = Pose { transforms: skeleton.rest, weights: skin.rest_weights };
        let part_names = nodes.iter().filter_map(|it| Some(it.json["name"].as_str()?.into()));
        let part_names = part_names.collect();
        let names = animation_names(&file).into_iter().enumerate();
        let clips = names.map(|(animation, name)| ListedClip { name, source: 0, animation });
        let own = ClipSource {
            file,
            rest: rest.clone(),
            bone_of_node: skeleton.bone_of_node,
            weights_of_node: skin.weights_of_node,
            conversions: Vec::new(),
            carriers: Vec::new(),
        };
        Ok(Self {
            character,
            rest,
            part_names,
            warnings,
            sources: vec![own],
            clips: clips.collect(),
        })
    }

    /// The clips of the character's own file, and then those that were listed from other files.
    pub fn clip_names(&self) -> Vec<String> {
        self.clips.iter().map(|clip| clip.name.clone()).collect()
    }

    /// The clip with this index among the names.
    pub fn clip(&self, number: usize) -> Result<(Clip, ClipTiming), String> {
        let ListedClip { name, source, animation } = &self.clips[number];
        let source = &self.sources[*source];
        clips::read(source, &source.file.json["animations"][*animation], name)
            .ok_or_else(|| source.file.failure(&format!("clip `{name}`")))
    }

    /// Opens another file on the same skeleton. Returns its index among the sources, and the names of
    /// its clips, which are not listed yet. The error is a clause.
    pub fn add_source(
        &mut self,
        bytes: &[u8],
        name: &'a str,
        resolver: &'a dyn Resolver,
    ) -> Result<(usize, Vec<String>), String> {
        let file = GltfFile::open(bytes, name, resolver, GltfUse::Character)?;
        let names = animation_names(&file);
        if names.is_empty() {
            return Err("it has no animation".into());
        }
        self.sources.push(self.sources[0].matched(&self.character, file)?);
        Ok((self.sources.len() - 1, names))
    }

    /// Adds one of a source's clips to the names.
    pub fn list_clip(&mut self, name: String, source: usize, animation: usize) {
        self.clips.push(ListedClip { name, source, animation });
    }
}

/// A clip without a name is called by its index.
fn animation_names(file: &GltfFile<'_>) -> Vec<String> {
    let name = |(k, clip): (usize, &Value)| clip["name"].as_str().map_or(k.to_string(), Into::into);
    list(&file.json["animations"]).iter().enumerate().map(name).collect()
}
