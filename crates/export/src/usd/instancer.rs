//! The point instancer, whose arrays have an element for every agent in every frame.

use std::collections::BTreeSet;
use std::io::{self, Write};

use glam::DVec3;
use muster_shot::model::orientation;
use muster_shot::{Frame, ShotInfo};

use super::attribute::SampledAttribute;
use super::prototypes::Prototypes;
use super::text::{ValueFormat, quoted, wxyz};
use crate::ExportOptions;
use crate::agent_index::AgentIndex;

const INDENT: &str = "        ";
/// No vertex is farther than this from its model's origin, as a multiple of the model's size.
pub(super) const MAX_MODEL_RADIUS: f64 = 2.0;
const VERTEX_INTERPOLATION: &str = "(interpolation = \"vertex\")";

pub(super) struct PointInstancer {
    agent_index: AgentIndex,
    /// For each agent, its first frame and the first frame after its last.
    lifetimes: Vec<[u64; 2]>,
    pub prototypes: Prototypes,
    /// The highest index of a group that has had a member.
    last_group: u32,
    states: Vec<&'static str>,
    /// For each model, the index of its first clip in the `clipName` primvar.
    first_clips: Vec<usize>,
    scales: SampledAttribute,
    attributes: [SampledAttribute; 10],
    /// The indices of the primvar `action`, and `actionTime`, if the scene has actions.
    actions: Option<[SampledAttribute; 2]>,
    action_names: Vec<String>,
}

impl PointInstancer {
    pub fn new(shot: &ShotInfo) -> Self {
        let lengths = ValueFormat::array(3, 4);
        let counts = shot.models.iter().map(|model| model.clips().count());
        Self {
            agent_index: AgentIndex::default(),
            lifetimes: Vec::new(),
            prototypes: Prototypes::default(),
            last_group: 0,
            states: Vec::new(),
            first_clips: counts
                .scan(0, |next, count| Some(std::mem::replace(next, *next + count)))
                .collect(),
            scales: SampledAttribute::new("float3[] scales", lengths),
            attributes: [
                SampledAttribute::new("float3[] extent", lengths),
                SampledAttribute::new("point3f[] positions", lengths),
                SampledAttribute::new("quath[] orientations", ValueFormat::array(4, 4)),
                SampledAttribute::new("vector3f[] velocities", ValueFormat::array(3, 3)),
                SampledAttribute::new("int[] protoIndices", ValueFormat::INTEGERS),
                SampledAttribute::new("int[] primvars:group:indices", ValueFormat::INTEGERS),
                SampledAttribute::new("int[] primvars:state:indices", ValueFormat::INTEGERS),
                SampledAttribute::new("float[] primvars:phase", ValueFormat::array(1, 4)),
                SampledAttribute::new("int[] primvars:clipName:indices", ValueFormat::INTEGERS),
                SampledAttribute::new("float[] primvars:clipTime", ValueFormat::array(1, 3)),
            ],
            actions: shot.models.iter().any(|it| !it.repertoire.actions.is_empty()).then(|| {
                [
                    SampledAttribute::new("int[] primvars:action:indices", ValueFormat::INTEGERS),
                    SampledAttribute::new("float[] primvars:actionTime", ValueFormat::array(1, 3)),
                ]
            }),
            action_names: Vec::new(),
        }
    }

    pub fn record(
        &mut self,
        frame: &Frame,
        shot: &ShotInfo,
        options: &ExportOptions,
        origin: DVec3,
    ) -> io::Result<()> {
        let [
            extent,
            positions,
            orientations,
            velocities,
            prototypes,
            groups,
            states,
            phases,
            clips,
            times,
        ] = &mut self.attributes;
        let (space, mut corners) = (options.space, None);
        for agent in frame.figures() {
            let (index, model) =
                (self.agent_index.index_of(agent.id), agent.appearance.model as usize);
            let size = f64::from(agent.appearance.size) / space.metres_per_unit;
            if index == self.lifetimes.len() {
                self.lifetimes.push([frame.index; 2]);
                self.scales.set(index, [size; 3]);
            }
            self.lifetimes[index][1] = frame.index + 1;
            let position = space.point(DVec3::from(agent.position) - origin);
            let [low, high] = corners.unwrap_or([position; 2]);
            corners = Some([
                low.min(position - MAX_MODEL_RADIUS * size),
                high.max(position + MAX_MODEL_RADIUS * size),
            ]);
            positions.set(index, position.into());
            let rotation =
                space.rotation() * orientation(agent.attitude) * space.rotation().conjugate();
            orientations.set_rotation(index, wxyz(rotation));
            velocities.set(index, space.point(agent.velocity).into());
            prototypes.set(index, [self.prototypes.index_of(agent, &shot.models[model]) as f64]);
            self.last_group = self.last_group.max(agent.group);
            groups.set(index, [agent.group.into()]);
            let state = self.states.iter().position(|&state| state == agent.gait.name());
            states.set(index, [state.unwrap_or(self.states.len()) as f64]);
            self.states.extend(state.is_none().then(|| agent.gait.name()));
            phases.set(index, [agent.phase.min(0.9999)]);
            let (clip, time) = shot.models[model].playing(agent.animation);
            clips.set(index, [(self.first_clips[model] + clip) as f64]);
            times.set(index, [time]);
            if let Some([actions, times]) = &mut self.actions {
                actions.set(index, [agent.action.number().into()]);
                times.set(index, [agent.action_time]);
            }
        }
        self.action_names.clone_from(&frame.action_names);
        (0..2).for_each(|k| extent.set(k, corners.unwrap_or_default()[k].into()));
        self.attributes
            .iter_mut()
            .chain(self.actions.iter_mut().flatten())
            .try_for_each(|attribute| attribute.sample(frame.index, options.spool_factory.as_ref()))
    }

    pub fn write(
        self,
        shot: &ShotInfo,
        options: &ExportOptions,
        sink: &mut dyn Write,
    ) -> io::Result<()> {
        if self.lifetimes.is_empty() {
            return Ok(());
        }
        writeln!(sink, "    def PointInstancer \"Crowd\"\n    {{")?;
        self.prototypes.write(shot, options, sink)?;
        ValueFormat::INTEGERS.assign(
            &format!("{INDENT}int64[] ids"),
            self.agent_index.ids().iter().map(|&id| id as f64),
            sink,
        )?;
        self.write_invisible_ids(shot, sink)?;
        let clips = shot.models.iter().flat_map(|model| model.clips());
        let primvars: [(&str, Vec<&str>); 3] = [
            ("group", (0..=self.last_group).map(|group| shot.group_name(group)).collect()),
            ("state", self.states),
            ("clipName", clips.map(|clip| clip.name.as_str()).collect()),
        ];
        let actions = self.action_names.iter().map(String::as_str).collect();
        let actions = self.actions.is_some().then_some(("action", actions));
        if actions.is_some() {
            writeln!(sink, "{INDENT}float[] primvars:actionTime {VERTEX_INTERPOLATION}")?;
        }
        for (name, values) in primvars.into_iter().chain(actions) {
            let values: Vec<String> = values.into_iter().map(quoted).collect();
            writeln!(
                sink,
                "{INDENT}string[] primvars:{name} = [{}] {VERTEX_INTERPOLATION}",
                values.join(", ")
            )?;
        }
        writeln!(
            sink,
            "{INDENT}float[] primvars:phase {VERTEX_INTERPOLATION}\n{INDENT}float[] primvars:clipTime {VERTEX_INTERPOLATION}"
        )?;
        [self.scales]
            .into_iter()
            .chain(self.attributes)
            .chain(self.actions.into_iter().flatten())
            .try_for_each(|attribute| attribute.write(INDENT, sink))?;
        writeln!(sink, "    }}")
    }

    fn write_invisible_ids(&self, shot: &ShotInfo, sink: &mut dyn Write) -> io::Result<()> {
        let changes =
            self.lifetimes.iter().flatten().copied().filter(|&frame| frame <= shot.last_frame());
        writeln!(sink, "{INDENT}int64[] invisibleIds.timeSamples = {{")?;
        for frame in changes.chain([shot.first_frame]).collect::<BTreeSet<u64>>() {
            let all = self.agent_index.ids().iter().zip(&self.lifetimes);
            let absent = all.filter(|(_, [from, until])| !(*from..*until).contains(&frame));
            write!(sink, "{INDENT}    {frame}: ")?;
            ValueFormat::INTEGERS.write(absent.map(|(&id, _)| id as f64), sink)?;
            writeln!(sink, ",")?;
        }
        writeln!(sink, "{INDENT}}}")
    }
}
