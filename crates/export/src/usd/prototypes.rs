//! The instancer's prototypes. An instance cannot deform, so a model has a prototype for each baked
//! pose, and an agent switches between them like a flip book.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};

use glam::{DQuat, DVec3};
use muster_shot::model::{Model, Submesh, UsdAsset};
use muster_shot::{AgentSample, Appearance, ShotInfo};

use super::materials::{UsdMaterial, bind_material};
use super::text::{self, PrimNames, quoted, wxyz};
use crate::{CoordinateSystem, ExportOptions};

/// A model's index, and the index of one of its baked poses.
type BakedPoseId = (u32, u32);

#[derive(Default)]
pub(super) struct Prototypes {
    /// The prototype index for each group, colour and pose, given out in order of first use.
    indices: BTreeMap<([u32; 2], BakedPoseId), usize>,
}

impl Prototypes {
    pub fn index_of(&mut self, agent: &AgentSample, model: &Model) -> usize {
        let pose =
            if model.asset.is_some() { 0 } else { model.nearest_baked_pose(agent.animation) };
        let next = self.indices.len();
        let Appearance { home_group, colour, model, .. } = agent.appearance;
        *self.indices.entry(([home_group, colour], (model, pose))).or_insert(next)
    }

    pub fn materials(&self) -> impl Iterator<Item = UsdMaterial> {
        self.indices.keys().map(|&([group, colour], _)| UsdMaterial::Group(group, colour))
    }

    /// Writes the prototype prims, and the instancer's `prototypes` relationship.
    pub fn write(
        &self,
        shot: &ShotInfo,
        options: &ExportOptions,
        sink: &mut dyn Write,
    ) -> io::Result<()> {
        let (mut names, mut paths) =
            (PrimNames::default(), vec![String::new(); self.indices.len()]);
        writeln!(sink, "        def Scope \"Prototypes\"\n        {{")?;
        for (&([group, colour], (model_index, pose)), &index) in &self.indices {
            let model = &shot.models[model_index as usize];
            let label = format!("{} {}", shot.group_name(group), model.name);
            let label = if pose > 0 { format!("{label} {pose}") } else { label };
            let name = names.unique(&label);
            paths[index] = format!("</Shot/Crowd/Prototypes/{name}>");
            write!(sink, "            def Xform \"{name}\" (displayName = {}", quoted(&label))?;
            if let Some(asset) = &model.asset {
                writeln!(sink, ")\n            {{")?;
                write_asset_reference(asset, options.space.rotation(), options, sink)?;
            } else {
                writeln!(
                    sink,
                    "; references = </Shot/Poses/model{model_index}_{pose}>)\n            {{"
                )?;
                for (k, submesh) in model.submeshes().iter().enumerate() {
                    let material = if submesh.is_trim {
                        UsdMaterial::Trim
                    } else {
                        UsdMaterial::Group(group, colour)
                    };
                    writeln!(
                        sink,
                        "                over \"part{k}\" (prepend apiSchemas = [\"MaterialBindingAPI\"])\n                {{"
                    )?;
                    bind_material("                    ", material, shot, sink)?;
                    writeln!(sink, "                }}")?;
                }
            }
            writeln!(sink, "            }}")?;
        }
        writeln!(sink, "        }}\n        rel prototypes = [{}]", paths.join(", "))
    }

    /// Writes the meshes that the prototypes reference: each model's faces once, and its points for
    /// each pose.
    pub fn write_poses(
        &self,
        shot: &ShotInfo,
        space: CoordinateSystem,
        sink: &mut dyn Write,
    ) -> io::Result<()> {
        let poses: BTreeSet<BakedPoseId> = self.indices.keys().map(|&(_, pose)| pose).collect();
        let (mut last_model, indent) = (None, "                ");
        writeln!(sink, "    class Scope \"Poses\"\n    {{")?;
        for (model_index, pose) in
            poses.into_iter().filter(|pose| shot.models[pose.0 as usize].asset.is_none())
        {
            let model = &shot.models[model_index as usize];
            let parts: Vec<_> = model.submeshes().into_iter().map(Submesh::compacted).collect();
            if last_model.replace(model_index) != Some(model_index) {
                writeln!(sink, "        def Xform \"model{model_index}\"\n        {{")?;
                for (k, (_, triangles)) in parts.iter().enumerate() {
                    writeln!(sink, "            def Mesh \"part{k}\"\n            {{")?;
                    text::write_faces(indent, triangles, sink)?;
                    writeln!(sink, "            }}")?;
                }
                writeln!(sink, "        }}")?;
            }
            let vertices = model.baked_vertices(pose);
            writeln!(
                sink,
                "        def Xform \"model{model_index}_{pose}\" (references = </Shot/Poses/model{model_index}>)\n        {{"
            )?;
            for (k, (used, _)) in parts.iter().enumerate() {
                writeln!(sink, "            over \"part{k}\"\n            {{")?;
                let points: Vec<DVec3> =
                    used.iter().map(|&vertex| space.direction(vertices[vertex])).collect();
                text::write_points(indent, &points, sink)?;
                writeln!(sink, "            }}")?;
            }
            writeln!(sink, "        }}")?;
        }
        writeln!(sink, "    }}")
    }
}

/// References the asset under an Xform that maps it to model space, so the asset keeps its own
/// transform. `axes` turns model space into that of the prim above.
pub(super) fn write_asset_reference(
    asset: &UsdAsset,
    axes: DQuat,
    options: &ExportOptions,
    sink: &mut dyn Write,
) -> io::Result<()> {
    let file = asset.file.replace('\\', "/");
    let is_absolute = file.starts_with('/') || file.contains(":/");
    let file = if is_absolute { file } else { format!("{}{file}", options.scene_folder) };
    let anchor = if file.starts_with(['/']) || file.starts_with("../") || file.contains(":/") {
        ""
    } else {
        "./"
    };
    let prim = asset.prim.as_ref().map_or(String::new(), |prim| format!("<{prim}>"));
    let ([w, x, y, z], scale) = (wxyz(axes * asset.rotation), 1.0 / asset.size);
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
