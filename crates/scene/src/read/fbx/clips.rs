//! An FBX file's takes, with their layers, pivots and Euler curves baked to linear keys.

use serde_json::{Value, json};
use ufbx::{AnimStack, BakeOpts, BakedAnim, BakedVec3, Scene};

use super::meshes::blend_channels;
use super::{Document, bounded_allocator, clause, xyz, xyzw};

/// How often curves that are not linear are sampled.
const KEYS_PER_SECOND: f64 = 60.0;
/// The name that ufbx gives a blend channel's weight, in per cent.
const WEIGHT_PROPERTY: &str = "DeformPercent";

/// A take that moves nothing is left out: Mixamo writes one beside each clip.
pub(super) fn add_all(scene: &Scene, document: &mut Document) -> Result<(), String> {
    for stack in &scene.anim_stacks {
        let options = BakeOpts {
            temp_allocator: bounded_allocator(),
            result_allocator: bounded_allocator(),
            resample_rate: KEYS_PER_SECOND,
            ..BakeOpts::default()
        };
        let baked = ufbx::bake_anim(scene, &stack.anim, options).map_err(clause)?;
        let (samplers, channels) = (Vec::new(), Vec::new());
        let mut clip = Clip { span: span_of(stack, &baked), samplers, channels, document };
        clip.add_transforms(&baked)?;
        clip.add_weights(scene, stack, &baked)?;
        let Clip { samplers, channels, .. } = clip;
        if !channels.is_empty() {
            let name = &*stack.element.name;
            let entry = json!({ "name": name, "samplers": samplers, "channels": channels });
            document.add("animations", entry);
        }
    }
    Ok(())
}

/// The times that a take plays. Its curves may go on beyond them, or end before.
fn span_of(stack: &AnimStack, baked: &BakedAnim) -> [f64; 2] {
    let [start, end] =
        [stack.time_begin.max(baked.key_time_min), stack.time_end.min(baked.key_time_max)];
    if start < end { [start, end] } else { [baked.key_time_min, baked.key_time_max] }
}

struct Clip<'a> {
    span: [f64; 2],
    samplers: Vec<Value>,
    channels: Vec<Value>,
    document: &'a mut Document,
}

impl Clip<'_> {
    fn add_transforms(&mut self, baked: &BakedAnim) -> Result<(), String> {
        for node in &baked.nodes {
            let vectors = [("translation", &node.translation_keys), ("scale", &node.scale_keys)];
            for (path, keys) in vectors.into_iter().filter(|(_, keys)| !keys.is_empty()) {
                let value = |time| [xyz(ufbx::evaluate_baked_vec3(keys, time))];
                self.add_channel((node.typed_id, path), keys.iter().map(|key| key.time), value)?;
            }
            let keys = &node.rotation_keys;
            if !keys.is_empty() {
                let value = |time| [xyzw(ufbx::evaluate_baked_quat(keys, time))];
                let times = keys.iter().map(|key| key.time);
                self.add_channel((node.typed_id, "rotation"), times, value)?;
            }
        }
        Ok(())
    }

    fn add_weights(
        &mut self,
        scene: &Scene,
        stack: &AnimStack,
        baked: &BakedAnim,
    ) -> Result<(), String> {
        for node in &scene.nodes {
            let Some(mesh) = &node.mesh else { continue };
            let keys =
                blend_channels(mesh).flat_map(|it| weight_keys(baked, it.element.element_id));
            let mut times: Vec<f64> = keys.map(|key| key.time).collect();
            times.sort_by(f64::total_cmp);
            times.dedup();
            let weights = |time| {
                blend_channels(mesh)
                    .map(move |channel| [ufbx::evaluate_blend_weight(&stack.anim, channel, time)])
            };
            if !times.is_empty() {
                self.add_channel((node.element.typed_id, "weights"), times.into_iter(), weights)?;
            }
        }
        Ok(())
    }

    fn add_channel<const N: usize, Values: IntoIterator<Item = [f64; N]>>(
        &mut self,
        (node, path): (u32, &str),
        times: impl Iterator<Item = f64>,
        values_at: impl Fn(f64) -> Values,
    ) -> Result<(), String> {
        let [start, end] = self.span;
        let within = times.filter(|&time| start < time && time < end);
        let times: Vec<f64> = [start].into_iter().chain(within).chain([end]).collect();
        let input = self.document.add_floats(times.iter().map(|&time| [time]))?;
        let output = self.document.add_floats(times.into_iter().flat_map(values_at))?;
        let target = json!({ "node": node, "path": path });
        self.channels.push(json!({ "sampler": self.samplers.len(), "target": target }));
        self.samplers.push(json!({ "input": input, "output": output }));
        Ok(())
    }
}

fn weight_keys(baked: &BakedAnim, element: u32) -> impl Iterator<Item = &BakedVec3> {
    let found = baked.elements.binary_search_by_key(&element, |it| it.element_id).ok();
    let properties = found.into_iter().flat_map(|index| &baked.elements[index].props);
    properties.filter(|it| it.name == WEIGHT_PROPERTY).flat_map(|it| &it.keys)
}
