//! Binary glTF: the scenery, the cameras and a node for each agent, in one animation.

mod agent;
mod character;
mod document;
mod mesh_library;

use std::collections::BTreeMap;
use std::io::{self, Write};

use muster_shot::{Camera, Frame, ShotInfo};
use serde_json::json;

use self::document::GltfBuilder;
use self::mesh_library::MeshLibrary;
use crate::bounds::ShotBounds;
use crate::scenery_meshes::{self, SceneryMesh};
use crate::tracks::{CrowdTracks, KeyTrack, POSITION_TOLERANCE_METRES};
use crate::{CoordinateSystem, Exporter};

/// Tighter than an agent's, since a long lens magnifies any error in a camera's rotation.
const CAMERA_ROTATION_TOLERANCE: f32 = 0.00002;
/// From this many agents or nodes on, importers take minutes.
const SLOW_IMPORT_AGENTS: usize = 10_000;
const SLOW_IMPORT_NODES: usize = 30_000;

pub(crate) struct GlbExporter {
    shot: ShotInfo,
    extent: ShotBounds,
    crowd: CrowdTracks,
    has_set: bool,
    /// Each frame's time and camera poses. They become keys only once the local origin is known.
    camera_poses: Vec<(f64, Vec<muster_shot::CameraPose>)>,
}

impl GlbExporter {
    pub fn new(shot: &ShotInfo) -> Self {
        let (crowd, camera_poses) = Default::default();
        Self { shot: shot.clone(), extent: ShotBounds::EMPTY, crowd, camera_poses, has_set: true }
    }

    /// Writes the agents alone.
    pub fn without_set(mut self) -> Self {
        self.shot.cameras.clear();
        Self { has_set: false, ..self }
    }

    fn add_scenery(
        &self,
        document: &mut GltfBuilder,
        mesh_library: &mut MeshLibrary,
        scenery: &SceneryMesh,
    ) -> usize {
        let origin = self.extent.origin();
        let name = if scenery.is_ground { "ground" } else { "obstacle" };
        let points =
            scenery.points.iter().map(|&point| CoordinateSystem::GLTF.point(point - origin));
        let primitive = json!({
            "attributes": { "POSITION": mesh_library::add_positions(document, points) },
            "indices": document.add_indices(&scenery.triangles),
            "material": mesh_library.material(document, name, scenery.colour()),
        });
        let mesh =
            document.add("meshes", json!({ "name": scenery.name, "primitives": [primitive] }));
        let scale = [animate_visibility(document, &self.shot, &[scenery.frames], 1.0); 3];
        document.add("nodes", json!({ "name": scenery.name, "mesh": mesh, "scale": scale }))
    }

    fn add_camera(&self, document: &mut GltfBuilder, index: usize) -> usize {
        let (Camera { name, lens, aspect }, [znear, zfar]) =
            (&self.shot.cameras[index], Camera::CLIP_RANGE_METRES);
        let yfov = 2.0 * libm::atan(Camera::FILM_WIDTH_MM / aspect / 2.0 / lens);
        let optics = json!({ "yfov": yfov, "aspectRatio": aspect, "znear": znear, "zfar": zfar });
        let camera = document
            .add("cameras", json!({ "name": name, "type": "perspective", "perspective": optics }));
        let (mut translation, mut rotation) = (
            KeyTrack::with_tolerance(POSITION_TOLERANCE_METRES),
            KeyTrack::with_tolerance(CAMERA_ROTATION_TOLERANCE),
        );
        for (time, pose) in
            self.camera_poses.iter().filter_map(|(time, poses)| Some((*time, poses.get(index)?)))
        {
            translation
                .add(time, CoordinateSystem::GLTF.point(pose.eye - self.extent.origin()).into());
            rotation.add_rotation(time, CoordinateSystem::GLTF.rotation() * pose.rotation());
        }
        let mut node = json!({ "name": name, "camera": camera });
        document.add_track(&mut node, "translation", &translation);
        document.add_track(&mut node, "rotation", &rotation);
        document.add("nodes", node)
    }
}

impl Exporter for GlbExporter {
    fn frame(&mut self, frame: &Frame, _: &mut dyn Write) -> io::Result<()> {
        self.extent.record(frame);
        self.crowd.record(frame, &self.shot, self.extent.origin());
        self.camera_poses.push((frame.time, frame.cameras.clone()));
        Ok(())
    }

    fn finish(mut self: Box<Self>, sink: &mut dyn Write) -> io::Result<()> {
        let (mut document, mut mesh_library) = (GltfBuilder::default(), MeshLibrary::default());
        let (mut groups, mut roots) = (BTreeMap::<u32, Vec<usize>>::new(), Vec::new());
        for agent in std::mem::take(&mut self.crowd.agents) {
            let members = groups.entry(agent.first_sample.group).or_default();
            let (node, skin) = agent.write_nodes(&mut document, &mut mesh_library, &self.shot);
            members.push(node);
            roots.extend(skin);
        }
        let meshes = self.has_set.then(|| scenery_meshes::build(&self.shot, self.extent.bounds));
        let scenery_nodes = meshes
            .iter()
            .flatten()
            .map(|scenery| self.add_scenery(&mut document, &mut mesh_library, scenery))
            .collect();
        let cameras = (0..self.shot.cameras.len())
            .map(|index| self.add_camera(&mut document, index))
            .collect();
        let groups =
            groups.into_iter().map(|(group, members)| (self.shot.group_name(group), members));
        let folders = [("set", scenery_nodes), ("cameras", cameras)].into_iter().chain(groups);
        let children: Vec<usize> = folders
            .filter(|(_, children)| !children.is_empty())
            .map(|(name, children)| {
                document.add("nodes", json!({ "name": name, "children": children }))
            })
            .collect();
        let translation = (CoordinateSystem::GLTF.point(self.extent.origin()) + 0.0).to_array();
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
        (self.crowd.agents.len() >= SLOW_IMPORT_AGENTS
            || self.crowd.node_count >= SLOW_IMPORT_NODES)
            .then(|| {
                let cause = format!(
                    "{} agents make {} nodes in glTF, which programs take minutes to import",
                    self.crowd.agents.len(),
                    self.crowd.node_count
                );
                (cause, "write .usda, which is made for crowds of this size")
            })
    }
}

/// Scales the next node to 0 outside the spans of frames `from..until`, since glTF cannot hide a node.
/// Returns the node's scale in the shot's first frame.
fn animate_visibility(
    document: &mut GltfBuilder,
    shot: &ShotInfo,
    spans: &[[u64; 2]],
    size: f32,
) -> f32 {
    let initial_scale =
        if spans.iter().all(|span| span[0] > shot.first_frame) { 0.0 } else { size };
    let mut keys = vec![((shot.first_frame as f64 / shot.fps) as f32, [initial_scale; 3])];
    for (frame, size) in spans.iter().flat_map(|&[from, until]| [(from, size), (until, 0.0)]) {
        // Half a frame early, so that no rounding puts the change a frame late.
        let time = ((frame as f64 - 0.5) / shot.fps) as f32;
        if frame <= shot.last_frame() && keys.last().is_some_and(|last| last.0 < time) {
            keys.push((time, [size; 3]));
        }
    }
    if keys.len() > 1 {
        document.animate("scale", "STEP", &keys);
    }
    initial_scale
}
