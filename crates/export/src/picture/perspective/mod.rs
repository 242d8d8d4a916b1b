//! Renders a frame through a camera: the scenery and the agents, with a chequered floor and haze.

mod agent_mesh;
mod background;
mod batches;
mod block;
mod decimation;
mod floor;
mod framebuffer;
mod half_space;
mod inflation;
mod instance;
mod lanes;
mod resolve;
mod scanline;
mod shading;
mod view;
mod welding;

use fearless_simd::{Level, Simd, dispatch};
use glam::DVec3;
use muster_geom::{Bounds, DVec2};
use muster_shot::{AgentSample, Frame, ShotInfo};

use self::agent_mesh::AgentMesh;
use self::batches::Corners;
use self::block::BLOCK_SIDE;
use self::floor::{Floor, MAX_SHADOW_STRETCH};
use self::framebuffer::Framebuffer;
use self::instance::Instance;
use self::resolve::{FloorDarkening, HORIZON_COLOUR, Resolver};
use self::shading::{SUN_DIRECTION, rgb_of, shadow_point};
use self::view::View;
use crate::colours::{GROUND, OBSTACLE, TRIM};
use crate::scenery_meshes::{self, SceneryMesh};

/// Haze is 50 % at this multiple of the distance to the camera's target, taken as at least 20 m.
const HAZE_DISTANCE_FACTOR: f64 = 9.0;
/// How far an endless ground is drawn.
const ENDLESS_GROUND_METRES: f64 = 100_000.0;

pub(super) struct PerspectiveRenderer {
    shot: ShotInfo,
    camera: usize,
    scenery: Vec<SceneryMesh>,
    darkening: FloorDarkening,
    /// One for each of the shot's models.
    meshes: Vec<AgentMesh>,
    /// Supersampled 2 × 2.
    framebuffer: Framebuffer,
    /// The triangles of the agent that is being drawn.
    posed: Vec<Corners>,
}

impl PerspectiveRenderer {
    pub fn new(shot: &ShotInfo, camera: usize, width: u32) -> Self {
        let even = |pixels: f64| 2 * (pixels / 2.0).round() as usize;
        let height = (f64::from(width) / shot.cameras[camera].aspect).min(8192.0);
        let scenery =
            scenery_meshes::build(shot, Bounds::of([DVec2::ZERO]).grown(ENDLESS_GROUND_METRES));
        Self {
            shot: shot.clone(),
            camera,
            darkening: FloorDarkening::new(&scenery),
            scenery,
            meshes: shot.models.iter().map(AgentMesh::new).collect(),
            framebuffer: Framebuffer::new([2 * even(width.into()), 2 * even(height)]),
            posed: Vec::new(),
        }
    }

    /// The width and height in pixels, both even.
    pub fn size(&self) -> [usize; 2] {
        self.framebuffer.size.map(|samples| samples / 2)
    }

    /// RGBA pixels of the colours that any frame may have, from which a GIF's palette is built.
    pub fn palette_samples(&self) -> Vec<u8> {
        let mut pixels = Vec::new();
        for colour in self.shot.palette.iter().copied().chain([TRIM, OBSTACLE, GROUND]) {
            for (light, haze) in (5..12)
                .flat_map(|light| (0..3).map(move |haze| (light as f32 / 10.0, haze as f32 / 4.0)))
            {
                let rgb = (rgb_of(colour) * light).lerp(rgb_of(HORIZON_COLOUR), haze);
                pixels.extend([rgb.x as u8, rgb.y as u8, rgb.z as u8, 255].repeat(20));
            }
        }
        pixels
    }

    /// Renders the frame as RGBA.
    pub fn draw(&mut self, frame: &Frame) -> Vec<u8> {
        let pose = frame.cameras.get(self.camera).copied().unwrap_or_default();
        let view = View::new(self.framebuffer.size, &self.shot.cameras[self.camera], &pose);
        let haze_metres = HAZE_DISTANCE_FACTOR * pose.eye.distance(pose.target).max(20.0);
        let resolver = Resolver::new(&view, self.darkening, haze_metres);
        self.framebuffer.begin_frame(background::triangles(&self.scenery, frame.index, &view));
        let ([width, height], level) = (self.size(), Level::new());
        let mut pixels = vec![0; 4 * width * height];
        for (strip, agents) in self.bin_by_first_strip(frame, &view).into_iter().enumerate() {
            for agent in agents {
                dispatch!(level, simd => self.draw_agent(simd, agent, frame.mount_of(agent), &view));
            }
            let rows = &mut pixels[8 * width * strip..][..8 * width];
            dispatch!(level, simd => {
                resolver.resolve(simd, strip, self.framebuffer.close(simd, strip), rows);
            });
        }
        pixels
    }

    /// The agents in view, by the highest strip that they or their shadows may touch.
    fn bin_by_first_strip<'a>(&self, frame: &'a Frame, view: &View) -> Vec<Vec<&'a AgentSample>> {
        let mut bins = vec![Vec::new(); self.framebuffer.strips.len()];
        let stretch = if self.shot.level.is_some() { MAX_SHADOW_STRETCH } else { 1.0 };
        for agent in frame.figures() {
            let position = DVec3::from(agent.position);
            let reach = self.meshes[agent.appearance.model as usize].reach;
            let radius = stretch * reach * f64::from(agent.appearance.size) / SUN_DIRECTION.z;
            let shadow = shadow_point(self.floor_under(frame.mount_of(agent)), position);
            let rows = [position, shadow].map(|centre| view.top_row(centre, radius));
            let top_row = rows.into_iter().flatten().min();
            if let Some(bin) = top_row.and_then(|row| bins.get_mut(row / BLOCK_SIDE)) {
                bin.push(agent);
            }
        }
        bins
    }

    /// The height at which an agent's shadow lies.
    fn floor_under(&self, agent: &AgentSample) -> f64 {
        let flies = self.shot.models[agent.appearance.model as usize].locomotion.flies;
        match agent.gait {
            _ if !flies => agent.position[2],
            muster::Gait::Stand => agent.position[2] - agent.radius,
            _ => 0.0,
        }
    }

    #[inline(always)]
    fn draw_agent<S: Simd>(
        &mut self,
        simd: S,
        agent: &AgentSample,
        mount: &AgentSample,
        view: &View,
    ) {
        let flies = self.shot.models[mount.appearance.model as usize].locomotion.flies;
        let floor = match self.shot.level.as_ref().filter(|_| !flies) {
            Some(level) => Floor::of_level(level, mount.position.into()),
            None => Floor::flat(self.floor_under(mount)),
        };
        let instance = Instance::new(agent, agent.appearance.colour, floor, view);
        let samples =
            f64::from(agent.appearance.size) * view.samples_per_metre(agent.position.into());
        let mesh = &self.meshes[agent.appearance.model as usize];
        let faces = mesh.pose(simd, agent, self.shot.level.as_ref(), samples, &mut self.posed);
        for (corners, &faces) in self.posed.iter().zip(faces) {
            instance.draw(simd, corners, faces, &mut self.framebuffer);
        }
    }
}
