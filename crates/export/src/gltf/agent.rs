//! One agent's glTF nodes.

use muster_shot::{AgentSample, Appearance, ShotInfo};
use serde_json::{Value, json};

use super::animate_visibility;
use super::document::GltfBuilder;
use super::mesh_library::MeshLibrary;
use crate::tracks::AgentTracks;

impl AgentTracks {
    /// Returns the agent's node, and the node of its skinned mesh, which glTF wants at the scene's
    /// root.
    pub(super) fn write_nodes(
        self,
        document: &mut GltfBuilder,
        mesh_library: &mut MeshLibrary,
        shot: &ShotInfo,
    ) -> (usize, Option<usize>) {
        let AgentSample { id, group, appearance, .. } = self.first_sample;
        let (model, group) = (&shot.models[appearance.model as usize], shot.group_name(group));
        let name = self.name(shot);
        let extras = match self.first_sample.mount_id() {
            None => json!({ "id": id, "group": group }),
            Some(id) => json!({ "rides": id, "group": group }),
        };
        let (mesh, inverse_binds) = mesh_library.mesh(document, shot, appearance);
        let mut node = json!({ "name": name, "extras": extras });
        let mut skin = None;
        if let Some(character) = &model.character {
            // Children are written before their parents, so the bones come in reverse.
            let last = document.next_index("nodes") + self.joints.len() - 1;
            let mut children = vec![Vec::new(); self.joints.len()];
            for (index, (bone, tracks)) in
                character.bones.iter().zip(&self.joints).enumerate().rev()
            {
                let mut joint = json!({ "name": bone.name });
                if !children[index].is_empty() {
                    joint["children"] = children[index].iter().rev().copied().collect();
                }
                document.add_track(&mut joint, "translation", &tracks.0);
                document.add_track(&mut joint, "rotation", &tracks.1);
                document.add_track(&mut joint, "scale", &tracks.2);
                children[bone.parent].push(document.add("nodes", joint));
            }
            let joints: Value = (0..self.joints.len()).map(|index| last - index).collect();
            let joints = document.add(
                "skins",
                json!({ "name": name, "joints": joints, "inverseBindMatrices": inverse_binds }),
            );
            let mut skin_node =
                json!({ "name": format!("{name}_skin"), "mesh": mesh, "skin": joints });
            document.add_weight_tracks(&mut skin_node, &self.target_weights);
            skin = Some(document.add("nodes", skin_node));
            node["children"] = json!([last]);
        } else if self.colour_spans().len() > 1 {
            node["children"] = self.write_colours(&name, document, mesh_library, shot);
        } else {
            node["mesh"] = mesh.into();
            document.add_byte_weights(&mut node, model.morph_mesh.poses.len() - 1, &self.weights);
        }
        document.add_track(&mut node, "translation", &self.translation);
        document.add_track(&mut node, "rotation", &self.rotation);
        let initial_scale = animate_visibility(document, shot, &[self.frames], appearance.size);
        // Importers derive a skeleton's rest pose from this scale, so it must not be 0 for a skin.
        node["scale"] =
            [if skin.is_some() { appearance.size } else { initial_scale }; 3][..].into();
        (document.add("nodes", node), skin)
    }

    /// glTF cannot animate a colour, so a figure has a child for each, of which one shows at a time.
    fn write_colours(
        &self,
        name: &str,
        document: &mut GltfBuilder,
        mesh_library: &mut MeshLibrary,
        shot: &ShotInfo,
    ) -> Value {
        let child = |(colour, spans): (u32, Vec<[u64; 2]>)| {
            let appearance = Appearance { colour, ..self.first_sample.appearance };
            let (mesh, _) = mesh_library.mesh(document, shot, appearance);
            let mut node = json!({ "name": format!("{name}_{colour:06X}"), "mesh": mesh });
            let targets = shot.models[appearance.model as usize].morph_mesh.poses.len() - 1;
            document.add_byte_weights(&mut node, targets, &self.weights);
            node["scale"] = [animate_visibility(document, shot, &spans, 1.0); 3][..].into();
            document.add("nodes", node)
        };
        self.colour_spans().into_iter().map(child).collect()
    }
}
