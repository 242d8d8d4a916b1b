//! Renders a frame through a camera: the scenery and the agents, with a chequered floor and haze.

use glam::{DMat3, DVec3, Vec3};
use muster_geom::{Bounds, DVec2};
use muster_shot::model::{Submesh, orientation};
use muster_shot::{AgentSample, Frame, ShotInfo};

use super::framebuffer::{FLOOR_FLAG, Framebuffer, SHADOW_FLAG};
use super::shading::{LitMesh, rgb_of, shadow_point};
use crate::colours::{GROUND, OBSTACLE, TRIM};
use crate::scenery_meshes::{self, SceneryMesh};

const HORIZON_COLOUR: u32 = 0xDDE3E8;
const ZENITH_COLOUR: u32 = 0x8FB4DC;
/// The fraction of the light that is left in a shadow.
const SHADOW_BRIGHTNESS: f32 = 0.66;
/// The side of the floor's squares, which make motion visible.
const CHEQUER_METRES: f32 = 2.0;
/// A level's lowest floor is this much darker than its highest, so that storeys stand apart.
const LOWEST_FLOOR_DARKENING: f32 = 0.3;
/// Haze is 50 % at this multiple of the distance to the camera's target, taken as at least 20 m.
const HAZE_DISTANCE_FACTOR: f64 = 9.0;
/// An agent that is smaller than this on screen is drawn with its low-detail mesh.
const LOD_BELOW_SAMPLES: f64 = 44.0;
/// How far an endless ground is drawn.
const ENDLESS_GROUND_METRES: f64 = 100_000.0;

pub(super) struct PerspectiveRenderer {
    shot: ShotInfo,
    camera: usize,
    scenery: Vec<SceneryMesh>,
    /// The height of the highest ground.
    top_z: f32,
    /// The fraction of its light that a floor loses for each metre below `top_z`.
    darkening_per_metre: f32,
    /// Supersampled 2 × 2.
    framebuffer: Framebuffer,
}

impl PerspectiveRenderer {
    pub fn new(shot: &ShotInfo, camera: usize, width: u32) -> Self {
        let even = |pixels: f64| 2 * (pixels / 2.0).round() as usize;
        let height = (f64::from(width) / shot.cameras[camera].aspect).min(8192.0);
        let framebuffer =
            Framebuffer::new([2 * even(width.into()), 2 * even(height)], &shot.cameras[camera]);
        let scenery =
            scenery_meshes::build(shot, Bounds::of([DVec2::ZERO]).grown(ENDLESS_GROUND_METRES));
        let heights = scenery
            .iter()
            .filter(|mesh| mesh.is_ground)
            .flat_map(|mesh| &mesh.points)
            .map(|point| point.z as f32);
        let top_z = heights.clone().fold(f32::MIN, f32::max);
        let darkening_per_metre =
            LOWEST_FLOOR_DARKENING / (top_z - heights.fold(top_z, f32::min)).max(2.0);
        Self { shot: shot.clone(), camera, top_z, darkening_per_metre, scenery, framebuffer }
    }

    /// The width and height in pixels, both even.
    pub fn size(&self) -> [usize; 2] {
        self.framebuffer.size.map(|samples| samples / 2)
    }

    /// RGBA pixels of the colours that any frame may have, from which a GIF's palette is built.
    pub fn palette_samples(&self) -> Vec<u8> {
        let mut pixels = Vec::new();
        for colour in self.shot.colours.iter().copied().chain([TRIM, OBSTACLE, GROUND]) {
            for (light, haze) in (5..12)
                .flat_map(|light| (0..3).map(move |haze| (light as f32 / 10.0, haze as f32 / 4.0)))
            {
                pixels.extend(
                    pixel((rgb_of(colour) * light).lerp(rgb_of(HORIZON_COLOUR), haze)).repeat(20),
                );
            }
        }
        pixels
    }

    /// Renders the frame as RGBA.
    pub fn draw(&mut self, frame: &Frame) -> Vec<u8> {
        let pose = frame.cameras.get(self.camera).copied().unwrap_or_default();
        self.framebuffer.begin_frame(&pose, HORIZON_COLOUR);
        let visible = self
            .scenery
            .iter()
            .filter(|mesh| (mesh.frames[0]..mesh.frames[1]).contains(&frame.index));
        for scenery_mesh @ &SceneryMesh { ref points, ref triangles, is_ground, .. } in visible {
            let submesh = Submesh { triangles, first_vertex: 0, is_trim: false };
            let mesh = LitMesh {
                points,
                submeshes: &[submesh],
                colour: scenery_mesh.colour(),
                is_ground,
                is_closed: false,
            };
            mesh.draw(&mut self.framebuffer, (!is_ground).then_some(0.0));
        }
        frame.agents.iter().for_each(|agent| self.draw_agent(agent));
        self.resolve(HAZE_DISTANCE_FACTOR * pose.eye.distance(pose.target).max(20.0))
    }

    fn draw_agent(&mut self, agent: &AgentSample) {
        let (model, size) =
            (&self.shot.models[agent.appearance.model as usize], f64::from(agent.appearance.size));
        let position = DVec3::from(agent.position);
        let floor = if model.locomotion.flies { 0.0 } else { position.z };
        let widths = [position, shadow_point(floor, position)]
            .map(|centre| self.framebuffer.projected_width(centre, 2.0 * size));
        let Some(width) = widths[0].or(widths[1]) else { return };
        let is_small = width / 4.0 < LOD_BELOW_SAMPLES;
        let (mut points, submeshes) = match is_small {
            true => (model.lod_mesh.vertices(agent.animation), model.lod_mesh.submeshes().into()),
            false => (model.vertices(agent.animation), model.submeshes()),
        };
        let axes = DMat3::from_quat(orientation(agent.attitude)) * size;
        points.iter_mut().for_each(|point| *point = position + axes * *point);
        let colour = self.shot.group_colour(agent.group);
        let mesh = LitMesh {
            points: &points,
            submeshes: &submeshes,
            colour,
            is_ground: false,
            is_closed: is_small || model.character.is_none(),
        };
        mesh.draw(&mut self.framebuffer, Some(floor));
    }

    /// Shades the samples, and averages each 2 × 2 into a pixel. Haze is 50 % at `haze` metres.
    fn resolve(&self, haze: f64) -> Vec<u8> {
        let (framebuffer, [width, height]) = (&self.framebuffer, self.size());
        let across = (framebuffer.ray(2.0, 0.0) - framebuffer.ray(0.0, 0.0)).as_vec3();
        let eye = framebuffer
            .eye
            .rem_euclid(DVec3::splat((2.0 * CHEQUER_METRES).into()))
            .with_z(framebuffer.eye.z)
            .as_vec3();
        let (haze_distance, squares_per_pixel) = (haze as f32, across.length() / CHEQUER_METRES);
        let mut pixels = Vec::with_capacity(4 * width * height);
        for y in 0..height {
            let first_ray = framebuffer.ray(1.0, 2.0 * y as f64 + 1.0).as_vec3();
            let rise = framebuffer.ray(width as f64, 2.0 * y as f64 + 1.0).normalize().z as f32;
            let sky =
                rgb_of(HORIZON_COLOUR).lerp(rgb_of(ZENITH_COLOUR), (2.0 * rise).clamp(0.0, 1.0));
            for x in 0..width {
                let first = 4 * y * width + 2 * x;
                let samples = [0, 1, 2 * width, 2 * width + 1].map(|k| first + k);
                let colour_of = |sample: usize| {
                    let (stored, inverse_depth) =
                        (framebuffer.colours[sample], framebuffer.inverse_depth[sample]);
                    if inverse_depth == 0.0 {
                        return sky;
                    }
                    let mut light = if stored & SHADOW_FLAG != 0 { SHADOW_BRIGHTNESS } else { 1.0 };
                    if stored & FLOOR_FLAG != 0 {
                        let ray = first_ray + across * x as f32;
                        let point = eye + ray / inverse_depth;
                        light *= chequer(
                            point,
                            squares_per_pixel / (inverse_depth * ray.z.abs().max(0.01)),
                        );
                        light *= 1.0 - self.darkening_per_metre * (self.top_z - point.z);
                    }
                    sky.lerp(
                        rgb_of(stored) * light,
                        1.0 - 1.0 / (1.0 + (haze_distance * inverse_depth).powi(2)),
                    )
                };
                let is_uniform = samples
                    .iter()
                    .all(|&sample| framebuffer.colours[sample] == framebuffer.colours[first]);
                pixels.extend(pixel(if is_uniform {
                    colour_of(first)
                } else {
                    samples.map(colour_of).iter().sum::<Vec3>() / 4.0
                }));
            }
        }
        pixels
    }
}

fn pixel(colour: Vec3) -> [u8; 4] {
    [colour.x as u8, colour.y as u8, colour.z as u8, 255]
}

/// The floor's lightness at a point, where a pixel covers `blur` squares.
fn chequer(point: Vec3, blur: f32) -> f32 {
    let wave = |metres: f32| {
        let squares = metres.abs() / (2.0 * CHEQUER_METRES);
        let ramp = 2.0 * (squares - squares as u32 as f32 - 0.5).abs() - 0.5;
        (2.0 * ramp / blur).clamp(-1.0, 1.0)
    };
    1.0 + 0.025 * wave(point.x) * wave(point.y) * (1.0 - blur).max(0.0)
}
