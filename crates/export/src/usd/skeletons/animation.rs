//! One agent's path and poses, with a sample for each frame.

use std::io::{self, Write};

use muster_shot::ShotInfo;
use muster_shot::model::Transform;

use super::AGENT_INDENT;
use super::meshes::blend_shape_names;
use super::rig::Rig;
use crate::CoordinateSystem;
use crate::tracks::AgentTracks;
use crate::usd::text::{ValueFormat, wxyz};

const INDENT: &str = "                ";

pub(super) fn write_path(
    agent: &AgentTracks,
    shot: &ShotInfo,
    space: CoordinateSystem,
    sink: &mut dyn Write,
) -> io::Result<()> {
    let from_gltf = CoordinateSystem::GLTF.rotation().conjugate();
    let single = |width, decimals| ValueFormat { width, decimals, is_array: false };
    let mut samples = Samples { agent, fps: shot.fps, indent: AGENT_INDENT, sink };
    samples.write("double3 xformOp:translate", single(3, 4), |time| {
        space.point(from_gltf * agent.translation.vector_at(time)).to_array()
    })?;
    samples.write("quatf xformOp:orient", single(4, 6), |time| {
        wxyz(space.rotation() * from_gltf * agent.rotation.rotation_at(time))
    })
}

pub(super) fn write_poses(
    agent: &AgentTracks,
    rig: &Rig<'_>,
    shot: &ShotInfo,
    sink: &mut dyn Write,
) -> io::Result<()> {
    let joints = |time: f32| {
        (0..rig.character.bones.len()).map(move |joint| {
            let Some((translation, rotation, scale)) = agent.joints.get(joint) else {
                return Transform::IDENTITY;
            };
            let (translation, scale) = (translation.vector_at(time), scale.vector_at(time));
            let rotation = rotation.rotation_at(time);
            rig.local(joint, Transform { translation, rotation, scale })
        })
    };
    writeln!(sink, "            def SkelAnimation \"animation\"\n            {{")?;
    writeln!(sink, "{INDENT}{}", rig.joints)?;
    let shapes = rig.blend_shape_count();
    if shapes > 0 {
        writeln!(sink, "{INDENT}uniform token[] blendShapes = [{}]", blend_shape_names(0..shapes))?;
    }
    let mut samples = Samples { agent, fps: shot.fps, indent: INDENT, sink };
    samples.write("float3[] translations", ValueFormat::array(3, 5), |time| {
        joints(time).flat_map(|joint| joint.translation.to_array())
    })?;
    samples.write("quatf[] rotations", ValueFormat::array(4, 5), |time| {
        joints(time).flat_map(|joint| wxyz(joint.rotation))
    })?;
    samples.write("half3[] scales", ValueFormat::array(3, 7), |time| {
        joints(time).flat_map(|joint| joint.scale.to_array().map(as_half))
    })?;
    if shapes > 0 {
        samples.write("float[] blendShapeWeights", ValueFormat::array(1, 3), |time| {
            agent.weights_at(time).take(shapes).map(f64::from)
        })?;
    }
    writeln!(sink, "            }}")
}

/// Keeps four digits, which is all that a half holds, so that a scale's noise takes no samples.
fn as_half(number: f64) -> f64 {
    let unit = libm::exp10(libm::log10(number.abs().max(1e-9)).round() - 4.0);
    (number / unit).round() * unit
}

struct Samples<'a> {
    agent: &'a AgentTracks,
    fps: f64,
    indent: &'a str,
    sink: &'a mut dyn Write,
}

impl Samples<'_> {
    /// Of a run of equal samples, only the first is written, and the last if others follow.
    fn write<Numbers: IntoIterator<Item = f64>>(
        &mut self,
        declaration: &str,
        format: ValueFormat,
        value_at: impl Fn(f32) -> Numbers,
    ) -> io::Result<()> {
        let (indent, [from, until]) = (self.indent, self.agent.frames);
        let (mut held, mut written_at, mut text) = (Vec::new(), from, Vec::new());
        writeln!(self.sink, "{indent}{declaration}.timeSamples = {{")?;
        for frame in from..until {
            text.clear();
            format.write(value_at((frame as f64 / self.fps) as f32), &mut text)?;
            if text == held {
                continue;
            }
            let end_of_run = (frame > written_at + 1).then(|| (frame - 1, &held));
            for (frame, value) in end_of_run.into_iter().chain([(frame, &text)]) {
                write!(self.sink, "{indent}    {frame}: ")?;
                self.sink.write_all(value)?;
                writeln!(self.sink, ",")?;
            }
            written_at = frame;
            std::mem::swap(&mut held, &mut text);
        }
        writeln!(self.sink, "{indent}}}")
    }
}
