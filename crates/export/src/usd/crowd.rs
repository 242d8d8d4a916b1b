//! The point instancer: all agents, in arrays of one length.

use std::collections::BTreeSet;
use std::io::{self, Write};

use glam::DVec3;
use muster_shot::model::orientation;
use muster_shot::{Frame, ShotInfo};

use super::column::Column;
use super::prototypes::Prototypes;
use super::text::{Form, quoted, w_first};
use crate::ExportOptions;
use crate::roll::Roll;

const INDENT: &str = "        ";
/// No model reaches farther from its origin, in sizes.
const REACH: f64 = 2.0;
const VERTEX: &str = "(interpolation = \"vertex\")";

pub(super) struct Crowd {
    roll: Roll,
    /// By slot, its first frame and the first after its last.
    lives: Vec<[u64; 2]>,
    pub prototypes: Prototypes,
    states: Vec<&'static str>,
    /// By model, the index of its first clip among those of all.
    first_clips: Vec<usize>,
    scales: Column,
    columns: [Column; 10],
}

impl Crowd {
    pub fn new(set: &ShotInfo) -> Self {
        let lengths = Form::array(3, 4);
        let counts = set.models.iter().map(|model| model.locomotion.clips.len());
        Self {
            roll: Roll::default(),
            lives: Vec::new(),
            prototypes: Prototypes::default(),
            states: Vec::new(),
            first_clips: counts
                .scan(0, |next, count| Some(std::mem::replace(next, *next + count)))
                .collect(),
            scales: Column::new("float3[] scales", lengths),
            columns: [
                Column::new("float3[] extent", lengths),
                Column::new("point3f[] positions", lengths),
                Column::new("quath[] orientations", Form::array(4, 4)),
                Column::new("vector3f[] velocities", Form::array(3, 3)),
                Column::new("int[] protoIndices", Form::WHOLES),
                Column::new("int[] primvars:group:indices", Form::WHOLES),
                Column::new("int[] primvars:state:indices", Form::WHOLES),
                Column::new("float[] primvars:phase", Form::array(1, 4)),
                Column::new("int[] primvars:clipName:indices", Form::WHOLES),
                Column::new("float[] primvars:clipTime", Form::array(1, 3)),
            ],
        }
    }

    pub fn record(
        &mut self,
        frame: &Frame,
        set: &ShotInfo,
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
        ] = &mut self.columns;
        let (space, mut corners) = (options.space, None);
        for figure in &frame.agents {
            let (slot, model) = (self.roll.slot(figure.id), figure.appearance.model as usize);
            let size = f64::from(figure.appearance.size) / space.metres_per_unit;
            if slot == self.lives.len() {
                self.lives.push([frame.index; 2]);
                self.scales.set(slot, [size; 3]);
            }
            self.lives[slot][1] = frame.index + 1;
            let position = space.point(DVec3::from(figure.position) - origin);
            let [low, high] = corners.unwrap_or([position; 2]);
            corners = Some([low.min(position - REACH * size), high.max(position + REACH * size)]);
            positions.set(slot, position.into());
            let rotation = space.turn() * orientation(figure.attitude) * space.turn().conjugate();
            orientations.set_rotation(slot, w_first(rotation));
            velocities.set(slot, space.point(figure.velocity).into());
            prototypes.set(slot, [self.prototypes.index_of(figure, &set.models[model]) as f64]);
            groups.set(slot, [figure.group.into()]);
            let state = self.states.iter().position(|&state| state == figure.gait.name());
            states.set(slot, [state.unwrap_or(self.states.len()) as f64]);
            self.states.extend(state.is_none().then(|| figure.gait.name()));
            phases.set(slot, [figure.phase.min(0.9999)]);
            let (clip, time) = set.models[model].locomotion.playing(figure.animation);
            clips.set(slot, [(self.first_clips[model] + clip) as f64]);
            times.set(slot, [time]);
        }
        (0..2).for_each(|k| extent.set(k, corners.unwrap_or_default()[k].into()));
        self.columns
            .iter_mut()
            .try_for_each(|column| column.sample(frame.index, options.scratch.as_ref()))
    }

    pub fn write(
        self,
        set: &ShotInfo,
        options: &ExportOptions,
        sink: &mut dyn Write,
    ) -> io::Result<()> {
        if self.lives.is_empty() {
            return Ok(());
        }
        writeln!(sink, "    def PointInstancer \"Crowd\"\n    {{")?;
        self.prototypes.write(set, options, sink)?;
        Form::WHOLES.assign(
            &format!("{INDENT}int64[] ids"),
            self.roll.ids().iter().map(|&id| id as f64),
            sink,
        )?;
        self.write_absences(set, sink)?;
        let last_group = self.prototypes.groups().max().unwrap_or(0);
        let clips = set.models.iter().flat_map(|model| &model.locomotion.clips);
        let words: [(&str, Vec<&str>); 3] = [
            ("group", (0..=last_group).map(|group| set.group_name(group)).collect()),
            ("state", self.states),
            ("clipName", clips.map(|clip| clip.name.as_str()).collect()),
        ];
        for (name, words) in words {
            let words: Vec<String> = words.into_iter().map(quoted).collect();
            writeln!(sink, "{INDENT}string[] primvars:{name} = [{}] {VERTEX}", words.join(", "))?;
        }
        writeln!(
            sink,
            "{INDENT}float[] primvars:phase {VERTEX}\n{INDENT}float[] primvars:clipTime {VERTEX}"
        )?;
        [self.scales]
            .into_iter()
            .chain(self.columns)
            .try_for_each(|column| column.write(INDENT, sink))?;
        writeln!(sink, "    }}")
    }

    fn write_absences(&self, set: &ShotInfo, sink: &mut dyn Write) -> io::Result<()> {
        let changes =
            self.lives.iter().flatten().copied().filter(|&frame| frame <= set.last_frame());
        writeln!(sink, "{INDENT}int64[] invisibleIds.timeSamples = {{")?;
        for frame in changes.chain([set.first_frame]).collect::<BTreeSet<u64>>() {
            let all = self.roll.ids().iter().zip(&self.lives);
            let absent = all.filter(|(_, [from, until])| !(*from..*until).contains(&frame));
            write!(sink, "{INDENT}    {frame}: ")?;
            Form::WHOLES.write(absent.map(|(&id, _)| id as f64), sink)?;
            writeln!(sink, ",")?;
        }
        writeln!(sink, "{INDENT}}}")
    }
}
