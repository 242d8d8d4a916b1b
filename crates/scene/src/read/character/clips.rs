//! A character's clips, as poses at even intervals.

use std::collections::BTreeSet;

use glam::{DQuat, DVec4};
use muster_shot::model::{Clip, ClipTiming, Transform};
use serde_json::Value;

use super::Rig;
use crate::read::gltf::{index, list};

const POSES_PER_SECOND: f64 = 120.0;
/// A long clip of many bones gets fewer poses a second, to stay within this.
const MAX_CLIP_TRANSFORMS: usize = 400_000;

/// The keyframes of one bone's translation, rotation or scale.
struct Channel<'a> {
    bone: usize,
    path: &'a str,
    interpolation: &'a str,
    times: Vec<f64>,
    values: Vec<DVec4>,
}

pub(super) fn read(rig: &Rig<'_>, animation: &Value, name: &str) -> Option<(Clip, ClipTiming)> {
    let (mut channels, mut targets) = (Vec::new(), BTreeSet::new());
    for channel in list(&animation["channels"]) {
        let (target, sampler) =
            (&channel["target"], &animation["samplers"][index(&channel["sampler"])?]);
        let bone = index(&target["node"]).and_then(|node| rig.bone_of_node.get(&node));
        let (Some(&bone), Some(path @ ("translation" | "rotation" | "scale"))) =
            (bone, target["path"].as_str())
        else {
            continue;
        };
        // glTF allows each target only once, which bounds the work by the bones.
        targets.insert((bone, path)).then_some(())?;
        let times =
            rig.file.elements::<1>(&sampler["input"])?.into_iter().map(|[time]| time.into());
        let (numbers, width) = rig.file.numbers(&sampler["output"])?;
        rig.file.charge((numbers.len() / width).saturating_mul(size_of::<DVec4>()))?;
        let value =
            |it: &[f32]| DVec4::from([0, 1, 2, 3].map(|k| it.get(k).map_or(0.0, |&n| n.into())));
        let interpolation = sampler["interpolation"].as_str().unwrap_or("LINEAR");
        let (times, values) = (times.collect(), numbers.chunks(width).map(value).collect());
        channels.push(Channel { bone, path, interpolation, times, values });
    }
    let times = || channels.iter().flat_map(|channel| channel.times.iter().copied());
    let start = times().reduce(f64::min).unwrap_or(0.0);
    let duration = times().fold(start, f64::max) - start;
    let intervals = ((duration * POSES_PER_SECOND).round() as usize)
        .clamp(1, MAX_CLIP_TRANSFORMS / rig.rest.len());
    let pose = |k: usize| {
        let (mut pose, time) = (rig.rest.clone(), start + duration * k as f64 / intervals as f64);
        channels.iter().try_for_each(|channel| channel.apply(time, &mut pose[channel.bone]))?;
        Some(pose)
    };
    let timing =
        ClipTiming { start, ..ClipTiming::new(name, duration.max(1.0 / POSES_PER_SECOND)) };
    Some(((0..=intervals).map(pose).collect::<Option<_>>()?, timing))
}

impl Channel<'_> {
    fn apply(&self, time: f64, transform: &mut Transform) -> Option<()> {
        let value = self.at(time)?;
        match self.path {
            "translation" => transform.translation = value.truncate(),
            "scale" => transform.scale = value.truncate(),
            _ => transform.rotation = DQuat::from_vec4(value.try_normalize()?),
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
            _ if self.path == "rotation" => slerp(value(from)?, value(to)?, t),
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
