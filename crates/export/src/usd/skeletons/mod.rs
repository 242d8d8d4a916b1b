//! The agents as UsdSkel: each model once, and for each agent an instance with its own animation.
//!
//! The agents' keys are those of a glTF file, so both formats show the same poses. As there, an agent
//! faces its own +z with y up.

mod animation;
mod meshes;
mod rig;
mod shaders;

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};

use glam::DVec3;
use muster_shot::{Frame, ShotInfo};

use self::rig::Rig;
pub use self::shaders::usd_textures;
use super::materials::{UsdMaterial, bind_material};
use super::prototypes::write_asset_reference;
use super::text::{PrimNames, quoted, write_visibility};
use crate::ExportOptions;
use crate::tracks::{AgentTracks, CrowdTracks, MODEL_TO_GLTF};

/// From this many joints on, a second of the shot takes some 50 MB of text.
const MANY_JOINTS: usize = 50_000;
const AGENT_INDENT: &str = "            ";

#[derive(Default)]
pub(super) struct SkeletonCrowd(CrowdTracks);

impl SkeletonCrowd {
    pub fn record(&mut self, frame: &Frame, shot: &ShotInfo, origin: DVec3) {
        self.0.record(frame, shot, origin);
    }

    pub fn warning(&self) -> Option<(String, &'static str)> {
        (self.0.node_count >= MANY_JOINTS).then(|| {
            let (agents, joints) = (self.0.agents.len(), self.0.node_count);
            let cause = format!("{agents} agents with {joints} joints make a very large file");
            (cause, "write fewer frames, or leave out --skeletons")
        })
    }

    /// The stage's materials that the agents use.
    pub fn materials(&self, shot: &ShotInfo) -> impl Iterator<Item = UsdMaterial> + use<> {
        self.variants(shot).into_iter().filter_map(|(_, tint)| tint)
    }

    /// Each model that is used, in each material that its untextured parts take.
    fn variants(&self, shot: &ShotInfo) -> BTreeSet<(u32, Option<UsdMaterial>)> {
        let of_agent = |agent: &AgentTracks| {
            let model = agent.first_sample.appearance.model;
            tints(agent, shot).into_keys().map(move |tint| (model, tint))
        };
        self.0.agents.iter().flat_map(of_agent).collect()
    }

    pub fn write(
        self,
        shot: &ShotInfo,
        options: &ExportOptions,
        sink: &mut dyn Write,
    ) -> io::Result<()> {
        let (mut rigs, mut prototypes) = (BTreeMap::new(), BTreeMap::new());
        writeln!(sink, "    class Scope \"Characters\"\n    {{")?;
        for (index, tint) in self.variants(shot) {
            let Some(rig) = Rig::of(&shot.models[index as usize]) else { continue };
            let base = format!("model{index}");
            if !rigs.contains_key(&index) {
                rig.write(&base, index, options, sink)?;
            }
            let name = format!("{base}_{}", prototypes.len());
            tint.map(|tint| write_variant([&base, &name], &rig, tint, shot, sink)).transpose()?;
            prototypes.insert((index, tint), if tint.is_some() { name } else { base });
            rigs.insert(index, rig);
        }
        writeln!(sink, "    }}\n    def Xform \"Crowd\"\n    {{")?;
        let mut names = PrimNames::default();
        for agent in &self.0.agents {
            let model = agent.first_sample.appearance.model;
            let name = names.unique(&agent.name(shot));
            write_agent_start(&name, agent, shot, options, sink)?;
            if let Some(rig) = rigs.get(&model) {
                animation::write_poses(agent, rig, shot, sink)?;
                let tints = tints(agent, shot);
                for (number, (tint, spans)) in tints.iter().enumerate() {
                    let spans = Some(&spans[..]).filter(|_| tints.len() > 1);
                    let paths = [&*name, &prototypes[&(model, *tint)]];
                    write_instance(number, paths, spans, shot, options.instancing, sink)?;
                }
            } else if let Some(asset) = &shot.models[model as usize].asset {
                write_asset_reference(asset, MODEL_TO_GLTF, options, sink)?;
            }
            writeln!(sink, "        }}")?;
        }
        writeln!(sink, "    }}")
    }
}

/// For each material that an agent's untextured parts take, the spans of frames in which they do. A
/// character that has its own materials all over takes none.
fn tints(agent: &AgentTracks, shot: &ShotInfo) -> BTreeMap<Option<UsdMaterial>, Vec<[u64; 2]>> {
    let appearance = agent.first_sample.appearance;
    let character = shot.models[appearance.model as usize].character.as_ref();
    if character.is_some_and(|it| it.primitives.iter().all(|part| part.material.is_some())) {
        return [(None, Vec::new())].into();
    }
    let tint = |(colour, spans)| (Some(UsdMaterial::Group(appearance.home_group, colour)), spans);
    agent.colour_spans().into_iter().map(tint).collect()
}

fn write_variant(
    [base, name]: [&str; 2],
    rig: &Rig<'_>,
    tint: UsdMaterial,
    shot: &ShotInfo,
    sink: &mut dyn Write,
) -> io::Result<()> {
    writeln!(sink, "        def SkelRoot \"{name}\" (references = </Shot/Characters/{base}>)")?;
    writeln!(sink, "        {{")?;
    for (k, _) in rig.character.primitives.iter().enumerate().filter(|it| it.1.material.is_none()) {
        writeln!(sink, "            over \"part{k}\"\n            {{")?;
        bind_material("                ", tint, shot, sink)?;
        writeln!(sink, "            }}")?;
    }
    writeln!(sink, "        }}")
}

fn write_agent_start(
    name: &str,
    agent: &AgentTracks,
    shot: &ShotInfo,
    options: &ExportOptions,
    sink: &mut dyn Write,
) -> io::Result<()> {
    let sample = &agent.first_sample;
    let (label, group) = (quoted(&agent.name(shot)), quoted(shot.group_name(sample.group)));
    let (key, id) = sample.mount_id().map_or(("id", sample.id), |mount| ("rides", mount));
    writeln!(sink, "        def Xform \"{name}\" (displayName = {label})\n        {{")?;
    writeln!(sink, "{AGENT_INDENT}int64 primvars:{key} = {id}")?;
    writeln!(sink, "{AGENT_INDENT}string primvars:group = {group}")?;
    animation::write_path(agent, shot, options.space, sink)?;
    let size = (f64::from(sample.appearance.size) / options.space.metres_per_unit) as f32;
    if !write_visibility(AGENT_INDENT, &[agent.frames], size, shot, sink)? {
        writeln!(sink, "{AGENT_INDENT}float3 xformOp:scale = ({size}, {size}, {size})")?;
    }
    let order = r#"["xformOp:translate", "xformOp:orient", "xformOp:scale"]"#;
    writeln!(sink, "{AGENT_INDENT}uniform token[] xformOpOrder = {order}")
}

/// An instance cannot have children of its own, so its animation stands beside it. An agent that
/// changes colour has an instance for each, which shows in these `spans` of frames.
fn write_instance(
    number: usize,
    [agent, prototype]: [&str; 2],
    spans: Option<&[[u64; 2]]>,
    shot: &ShotInfo,
    is_instanceable: bool,
    sink: &mut dyn Write,
) -> io::Result<()> {
    let suffix = if number > 0 { number.to_string() } else { String::new() };
    writeln!(
        sink,
        r#"            def SkelRoot "character{suffix}" (
                instanceable = {is_instanceable}
                prepend apiSchemas = ["SkelBindingAPI"]
                references = </Shot/Characters/{prototype}>
            )
            {{
                rel skel:animationSource = </Shot/Crowd/{agent}/animation>"#
    )?;
    let indent = "                ";
    if spans.map(|spans| write_visibility(indent, spans, 1.0, shot, sink)).transpose()?
        == Some(true)
    {
        writeln!(sink, "{indent}uniform token[] xformOpOrder = [\"xformOp:scale\"]")?;
    }
    writeln!(sink, "            }}")
}
