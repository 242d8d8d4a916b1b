//! Binary glTF: the set, the cameras and a node for each agent, in one animation.

mod actor;
mod document;
mod keys;
mod wardrobe;

use std::collections::BTreeMap;
use std::io::{self, Write};

use glam::DQuat;
use muster_shot::{Camera, Frame, ShotInfo};
use serde_json::json;

use self::actor::Actor;
use self::document::Document;
use self::keys::Keys;
use self::wardrobe::Wardrobe;
use crate::action::Action;
use crate::roll::Roll;
use crate::solids::{self, Solid};
use crate::{Exporter, Space};

/// From a model's axes to glTF's, in which it faces +z with y up.
const FROM_MODEL: DQuat = DQuat::from_xyzw(-0.5, -0.5, -0.5, 0.5);
/// Along each axis, in metres: under 1.4 mm in all.
const POSITION_ERROR: f32 = 0.0008;
/// In each component of a quaternion: under half a degree in all.
const ROTATION_ERROR: f32 = 0.0015;
/// A long lens shows the least turn of a camera.
const CAMERA_ERROR: f32 = 0.00002;
/// From this many agents or nodes on, importers take minutes.
const MANY_AGENTS: usize = 10_000;
const MANY_NODES: usize = 30_000;

pub(crate) struct Glb {
    set: ShotInfo,
    action: Action,
    roll: Roll,
    actors: Vec<Actor>,
    nodes: usize,
    /// Kept whole until the origin is known.
    views: Vec<(f64, Vec<muster_shot::CameraPose>)>,
}

impl Glb {
    pub fn new(set: &ShotInfo) -> Self {
        let (roll, actors, views) = Default::default();
        Self { set: set.clone(), action: Action::NONE, roll, actors, nodes: 0, views }
    }

    fn solid(&self, document: &mut Document, wardrobe: &mut Wardrobe, solid: &Solid) -> usize {
        let origin = self.action.origin();
        let name = if solid.is_ground { "ground" } else { "obstacle" };
        let points = solid.points.iter().map(|&point| Space::GLTF.point(point - origin));
        let primitive = json!({
            "attributes": { "POSITION": wardrobe::points(document, points) },
            "indices": document.triangles(&solid.triangles),
            "material": wardrobe.material(document, name, solid.colour()),
        });
        let mesh = document.add("meshes", json!({ "name": solid.name, "primitives": [primitive] }));
        let scale = [presence(document, &self.set, solid.frames, 1.0); 3];
        document.add("nodes", json!({ "name": solid.name, "mesh": mesh, "scale": scale }))
    }

    fn camera(&self, document: &mut Document, number: usize) -> usize {
        let (Camera { name, lens, aspect }, [znear, zfar]) =
            (&self.set.cameras[number], Camera::CLIP_RANGE_METRES);
        let yfov = 2.0 * libm::atan(Camera::FILM_WIDTH_MM / aspect / 2.0 / lens);
        let optics = json!({ "yfov": yfov, "aspectRatio": aspect, "znear": znear, "zfar": zfar });
        let camera = document
            .add("cameras", json!({ "name": name, "type": "perspective", "perspective": optics }));
        let (mut translation, mut rotation) =
            (Keys::within(POSITION_ERROR), Keys::within(CAMERA_ERROR));
        for (time, view) in
            self.views.iter().filter_map(|(time, views)| Some((*time, views.get(number)?)))
        {
            translation.add(time, Space::GLTF.point(view.eye - self.action.origin()).into());
            rotation.add_rotation(time, Space::GLTF.turn() * view.rotation());
        }
        let mut node = json!({ "name": name, "camera": camera });
        document.place(&mut node, "translation", &translation);
        document.place(&mut node, "rotation", &rotation);
        document.add("nodes", node)
    }
}

impl Exporter for Glb {
    fn frame(&mut self, frame: &Frame, _: &mut dyn Write) -> io::Result<()> {
        self.action.record(frame);
        for figure in &frame.agents {
            let (slot, model) =
                (self.roll.slot(figure.id), &self.set.models[figure.appearance.model as usize]);
            if slot == self.actors.len() {
                self.actors.push(Actor::new(figure, frame, model));
                self.nodes += self.actors[slot].nodes();
            }
            self.actors[slot].record(figure, frame, model, self.action.origin());
        }
        self.views.push((frame.time, frame.cameras.clone()));
        Ok(())
    }

    fn finish(mut self: Box<Self>, sink: &mut dyn Write) -> io::Result<()> {
        let (mut document, mut wardrobe) = (Document::default(), Wardrobe::default());
        let (mut groups, mut roots) = (BTreeMap::<u32, Vec<usize>>::new(), Vec::new());
        for actor in std::mem::take(&mut self.actors) {
            let members = groups.entry(actor.entry.group).or_default();
            let (node, skin) = actor.write(&mut document, &mut wardrobe, &self.set);
            members.push(node);
            roots.extend(skin);
        }
        let solids = solids::of(&self.set, self.action.bounds);
        let solids =
            solids.iter().map(|solid| self.solid(&mut document, &mut wardrobe, solid)).collect();
        let cameras =
            (0..self.set.cameras.len()).map(|number| self.camera(&mut document, number)).collect();
        let groups =
            groups.into_iter().map(|(group, members)| (self.set.group_name(group), members));
        let folders = [("set", solids), ("cameras", cameras)].into_iter().chain(groups);
        let children: Vec<usize> = folders
            .filter(|(_, children)| !children.is_empty())
            .map(|(name, children)| {
                document.add("nodes", json!({ "name": name, "children": children }))
            })
            .collect();
        let translation = (Space::GLTF.point(self.action.origin()) + 0.0).to_array();
        roots.insert(
            0,
            document.add(
                "nodes",
                json!({ "name": "shot", "translation": translation, "children": children }),
            ),
        );
        document.write(&roots, sink)
    }

    fn warning(&self) -> Option<(String, &'static str)> {
        (self.actors.len() >= MANY_AGENTS || self.nodes >= MANY_NODES).then(|| {
            let cause = format!(
                "{} agents make {} nodes in glTF, which programs take minutes to import",
                self.actors.len(),
                self.nodes
            );
            (cause, "write .usda, which is made for crowds of this size")
        })
    }
}

/// glTF cannot hide a node, so the next one has a size of 0 outside these frames. Returns its size
/// in the shot's first frame.
fn presence(document: &mut Document, set: &ShotInfo, [from, until]: [u64; 2], size: f32) -> f32 {
    let at_first = if from > set.first_frame { 0.0 } else { size };
    let mut keys = vec![((set.first_frame as f64 / set.fps) as f32, [at_first; 3])];
    for (frame, size) in [(from, size), (until, 0.0)] {
        // Half a frame early, so that no rounding puts the change a frame late.
        let time = ((frame as f64 - 0.5) / set.fps) as f32;
        if frame <= set.last_frame() && keys.last().is_some_and(|last| last.0 < time) {
            keys.push((time, [size; 3]));
        }
    }
    if keys.len() > 1 {
        document.animate("scale", "STEP", &keys);
    }
    at_first
}
