//! A character's clips, as poses at even intervals.

use std::collections::BTreeSet;
use std::rc::Rc;

use glam::{DQuat, DVec4};
use muster_shot::model::{Clip, ClipTiming, Pose};
use serde_json::Value;

use super::clip_source::ClipSource;
use crate::read::gltf::{index, list};

const POSES_PER_SECOND: f64 = 120.0;
/// A long clip of many bones gets fewer poses a second, to stay within this.
const MAX_CLIP_TRANSFORMS: usize = 400_000;

/// What a channel moves: a bone, or one of the pose's weights.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Target {
    Translation(usize),
    Rotation(usize),
    Scale(usize),
    Weight(usize),
}

/// The keyframes of one target.
struct Channel<'a> {
    target: Target,
    interpolation: &'a str,
    times: Rc<[f64]>,
    values: Vec<DVec4>,
}

/// The targets of a channel of the file: one for a bone, and one for each of a mesh's morph targets.
fn targets_of(source: &ClipSource<'_>, target: &Value) -> Option<Vec<Target>> {
    let node = index(&target["node"])?;
    let bone = *source.bone_of_node.get(&node)?;
    Some(match target["path"].as_str()? {
        "translation" => vec![Target::Translation(bone)],
        "rotation" => vec![Target::Rotation(bone)],
        "scale" => vec![Target::Scale(bone)],
        "weights" => source.weights_of_node.get(&node)?.clone().map(Target::Weight).collect(),
        _ => return None,
    })
}

fn channels_of<'a>(source: &ClipSource<'_>, animation: &'a Value) -> Option<Vec<Channel<'a>>> {
    let (mut channels, mut seen) = (Vec::new(), BTreeSet::new());
    for channel in list(&animation["channels"]) {
        let sampler = &animation["samplers"][index(&channel["sampler"])?];
        let Some(targets) = targets_of(source, &channel["target"]) else { continue };
        let times = source.file.elements::<1>(&sampler["input"])?;
        let times: Rc<[f64]> = times.into_iter().map(|[time]| time.into()).collect();
        let (numbers, width) = source.file.numbers(&sampler["output"])?;
        source.file.charge((numbers.len() / width).saturating_mul(size_of::<DVec4>()))?;
        let value =
            |it: &[f32]| DVec4::from([0, 1, 2, 3].map(|k| it.get(k).map_or(0.0, |&n| n.into())));
        let interpolation = sampler["interpolation"].as_str().unwrap_or("LINEAR");
        for (offset, &target) in targets.iter().enumerate() {
            // glTF allows each target only once, which bounds the work by the size of a pose.
            seen.insert(target).then_some(())?;
            let values = numbers.chunks(width).skip(offset).step_by(targets.len()).map(value);
            let (times, values) = (Rc::clone(&times), values.collect());
            channels.push(Channel { target, interpolation, times, values });
        }
    }
    Some(channels)
}

pub(super) fn read(
    source: &ClipSource<'_>,
    animation: &Value,
    name: &str,
) -> Option<(Clip, ClipTiming)> {
    let channels = channels_of(source, animation)?;
    let times = || channels.iter().flat_map(|channel| channel.times.iter().copied());
    let start = times().reduce(f64::min).unwrap_or(0.0);
    let duration = times().fold(start, f64::max) - start;
    let intervals = ((duration * POSES_PER_SECOND).round() as usize)
        .clamp(1, MAX_CLIP_TRANSFORMS / (source.rest.transforms.len() + source.rest.weights.len()));
    let pose = |k: usize| {
        let (mut pose, time) =
            (source.rest.clone(), start + duration * k as f64 / intervals as f64);
        channels.iter().try_for_each(|channel| channel.apply(time, &mut pose))?;
        source.convert(&mut pose.transforms);
        Some(pose)
    };
    let timing =
        ClipTiming { start, ..ClipTiming::new(name, duration.max(1.0 / POSES_PER_SECOND)) };
    Some(((0..=intervals).map(pose).collect::<Option<_>>()?, timing))
}

impl Channel<'_> {
    fn apply(&self, time: f64, pose: &mut Pose) -> Option<()> {
        let value = self.at(time)?;
        match self.target {
            Target::Translation(bone) => pose.transforms[bone].translation = value.truncate(),
            Target::Scale(bone) => pose.transforms[bone].scale = value.truncate(),
            Target::Rotation(bone) => {
                pose.transforms[bone].rotation = DQuat::from_vec4(value.try_normalize()?)
            }
            Target::Weight(index) => pose.weights[index] = value.x,
        }
        Some(())
    }

    fn at(&self, time: f64) -> Option<DVec4> {
        let later = self.times.partition_point(|&key| key <= time);
        let (from, to) = (later.saturating_sub(1), later.min(self.times.len() - 1));
        let span = self.times[to] - self.times[from];
        let t = if span > 0.0 { (time - self.times[from]) / span } else { 0.0 };
        let value = |index: usize| self.values.get(index).copied();
        Some(match self.interpolation {
            "STEP" => value(from)?,
            // Each key is a tangent in, a value and a tangent out.
            "CUBICSPLINE" => {
                let (start, end) = (value(3 * from + 1)?, value(3 * to + 1)?);
                let bend = value(3 * from + 2)? * (1.0 - t) - value(3 * to)? * t;
                start.lerp(end, t * t * (3.0 - 2.0 * t)) + bend * span * t * (1.0 - t)
            }
            _ if matches!(self.target, Target::Rotation(_)) => slerp(value(from)?, value(to)?, t),
            _ => value(from)?.lerp(value(to)?, t),
        })
    }
}

/// Interpolates two rotations along the shorter arc. The result is not normalised.
fn slerp(from: DVec4, to: DVec4, t: f64) -> DVec4 {
    let to = to * from.dot(to).signum();
    let angle = libm::acos(from.dot(to).min(1.0)).max(1e-6);
    from * libm::sin((1.0 - t) * angle) + to * libm::sin(t * angle)
}
