//! What the instancer's points show. An instance cannot bend, so a model has a prototype for each
//! of its poses, and an agent leafs through them.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};

use glam::DVec3;
use muster_shot::model::{AnimationState, Model, Submesh, UsdAsset};
use muster_shot::{AgentSample, ShotInfo};

use super::materials::{Paint, paint};
use super::text::{self, Names, quoted, w_first};
use crate::{ExportOptions, Space};

/// A model, and one of its stills.
type Pose = (u32, u32);

#[derive(Default)]
pub(super) struct Prototypes {
    /// By group and pose, in the order in which they were first needed.
    indices: BTreeMap<(u32, Pose), usize>,
}

impl Prototypes {
    pub fn index_of(&mut self, figure: &AgentSample, model: &Model) -> usize {
        let pose = if model.asset.is_some() { 0 } else { figure.animation.nearest_baked_pose() };
        let next = self.indices.len();
        *self.indices.entry((figure.group, (figure.appearance.model, pose))).or_insert(next)
    }

    pub fn groups(&self) -> impl Iterator<Item = u32> {
        self.indices.keys().map(|&(group, _)| group)
    }

    /// The prims inside the instancer, and its list of them.
    pub fn write(
        &self,
        set: &ShotInfo,
        options: &ExportOptions,
        sink: &mut dyn Write,
    ) -> io::Result<()> {
        let (mut names, mut paths) = (Names::default(), vec![String::new(); self.indices.len()]);
        writeln!(sink, "        def Scope \"Prototypes\"\n        {{")?;
        for (&(group, (number, pose)), &index) in &self.indices {
            let model = &set.models[number as usize];
            let label = format!("{} {}", set.group_name(group), model.name);
            let label = if pose > 0 { format!("{label} {pose}") } else { label };
            let name = names.of(&label);
            paths[index] = format!("</Shot/Crowd/Prototypes/{name}>");
            write!(sink, "            def Xform \"{name}\" (displayName = {}", quoted(&label))?;
            if let Some(asset) = &model.asset {
                writeln!(sink, ")\n            {{")?;
                reference(asset, options, sink)?;
            } else {
                writeln!(
                    sink,
                    "; references = </Shot/Poses/model{number}_{pose}>)\n            {{"
                )?;
                for (k, surface) in model.submeshes().iter().enumerate() {
                    let colour = if surface.is_trim { Paint::Trim } else { Paint::Group(group) };
                    writeln!(
                        sink,
                        "                over \"part{k}\" (prepend apiSchemas = [\"MaterialBindingAPI\"])\n                {{"
                    )?;
                    paint("                    ", colour, set, sink)?;
                    writeln!(sink, "                }}")?;
                }
            }
            writeln!(sink, "            }}")?;
        }
        writeln!(sink, "        }}\n        rel prototypes = [{}]", paths.join(", "))
    }

    /// The meshes that the prototypes of all groups refer to: faces once, and points for each pose.
    pub fn write_poses(
        &self,
        set: &ShotInfo,
        space: Space,
        sink: &mut dyn Write,
    ) -> io::Result<()> {
        let poses: BTreeSet<Pose> = self.indices.keys().map(|&(_, pose)| pose).collect();
        let (mut last_model, indent) = (None, "                ");
        writeln!(sink, "    class Scope \"Poses\"\n    {{")?;
        for (number, pose) in
            poses.into_iter().filter(|pose| set.models[pose.0 as usize].asset.is_none())
        {
            let model = &set.models[number as usize];
            let parts: Vec<_> = model.submeshes().into_iter().map(Submesh::compacted).collect();
            if last_model.replace(number) != Some(number) {
                writeln!(sink, "        def Xform \"model{number}\"\n        {{")?;
                for (k, (_, triangles)) in parts.iter().enumerate() {
                    writeln!(sink, "            def Mesh \"part{k}\"\n            {{")?;
                    text::faces(indent, triangles, sink)?;
                    writeln!(sink, "            }}")?;
                }
                writeln!(sink, "        }}")?;
            }
            let vertices = model.vertices(AnimationState::of_baked_pose(pose));
            writeln!(
                sink,
                "        def Xform \"model{number}_{pose}\" (references = </Shot/Poses/model{number}>)\n        {{"
            )?;
            for (k, (used, _)) in parts.iter().enumerate() {
                writeln!(sink, "            over \"part{k}\"\n            {{")?;
                let points: Vec<DVec3> =
                    used.iter().map(|&vertex| space.way(vertices[vertex])).collect();
                text::points(indent, &points, sink)?;
                writeln!(sink, "            }}")?;
            }
            writeln!(sink, "        }}")?;
        }
        writeln!(sink, "    }}")
    }
}

/// The asset keeps its own transform, beneath one that makes a model of it.
fn reference(asset: &UsdAsset, options: &ExportOptions, sink: &mut dyn Write) -> io::Result<()> {
    let file = asset.file.replace('\\', "/");
    let is_absolute = file.starts_with('/') || file.contains(":/");
    let file = if is_absolute { file } else { format!("{}{file}", options.scene_folder) };
    let anchor = if file.starts_with(['/']) || file.starts_with("../") || file.contains(":/") {
        ""
    } else {
        "./"
    };
    let prim = asset.prim.as_ref().map_or(String::new(), |prim| format!("<{prim}>"));
    let ([w, x, y, z], scale) = (w_first(options.space.turn() * asset.rotation), 1.0 / asset.size);
    writeln!(
        sink,
        r#"                def Xform "fit"
                {{
                    quatd xformOp:orient = ({w}, {x}, {y}, {z})
                    double3 xformOp:scale = ({scale}, {scale}, {scale})
                    uniform token[] xformOpOrder = ["xformOp:orient", "xformOp:scale"]
                    def "asset" (references = @@@{anchor}{file}@@@{prim})
                    {{
                    }}
                }}"#
    )
}
