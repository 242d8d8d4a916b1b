//! A frame through a camera: the set and the agents, on a chequered floor and in haze.

use glam::{DMat3, DVec3, Vec3};
use muster_geom::{Bounds, DVec2};
use muster_shot::model::{Submesh, orientation};
use muster_shot::{AgentSample, Frame, ShotInfo};

use super::raster::{FLOOR, Raster, SHADED};
use super::sunlight::{Mesh, onto, parts};
use crate::colours::{GROUND, OBSTACLE, TRIM};
use crate::solids::{self, Solid};

const HORIZON: u32 = 0xDDE3E8;
const ZENITH: u32 = 0x8FB4DC;
/// The light that is left in a shadow.
const SHADOW: f32 = 0.66;
/// The floor has squares of this side, in metres, so that motion shows.
const SQUARE: f32 = 2.0;
/// A level's lowest floor is this much darker than its highest, so that storeys stand apart.
const RELIEF: f32 = 0.3;
/// Haze hides half of what is this many times as far as the camera's subject, or 20 m.
const HAZE: f64 = 9.0;
/// An agent fewer samples large than this is drawn as its rough puppet.
const SMALL: f64 = 44.0;
/// Endless ground reaches this far, in metres.
const ENDLESS: f64 = 100_000.0;

pub(super) struct Perspective {
    set: ShotInfo,
    camera: usize,
    solids: Vec<Solid>,
    /// The z of the highest ground, and the share of its light that a floor loses a metre below.
    top: f32,
    relief: f32,
    /// Two samples to a pixel, both ways.
    raster: Raster,
}

impl Perspective {
    pub fn new(set: &ShotInfo, camera: usize, width: u32) -> Self {
        let even = |pixels: f64| 2 * (pixels / 2.0).round() as usize;
        let height = (f64::from(width) / set.cameras[camera].aspect).min(8192.0);
        let raster = Raster::new([2 * even(width.into()), 2 * even(height)], &set.cameras[camera]);
        let solids = solids::of(set, Bounds::of([DVec2::ZERO]).grown(ENDLESS));
        let heights = solids
            .iter()
            .filter(|solid| solid.is_ground)
            .flat_map(|solid| &solid.points)
            .map(|point| point.z as f32);
        let top = heights.clone().fold(f32::MIN, f32::max);
        let relief = RELIEF / (top - heights.fold(top, f32::min)).max(2.0);
        Self { set: set.clone(), camera, top, relief, solids, raster }
    }

    /// In pixels; both are even.
    pub fn size(&self) -> [usize; 2] {
        self.raster.size.map(|samples| samples / 2)
    }

    /// As pixels, the colours that any frame may have.
    pub fn swatches(&self) -> Vec<u8> {
        let mut swatches = Vec::new();
        for colour in self.set.colours.iter().copied().chain([TRIM, OBSTACLE, GROUND]) {
            for (light, haze) in (5..12)
                .flat_map(|light| (0..3).map(move |haze| (light as f32 / 10.0, haze as f32 / 4.0)))
            {
                swatches
                    .extend(pixel((parts(colour) * light).lerp(parts(HORIZON), haze)).repeat(20));
            }
        }
        swatches
    }

    /// Red, green, blue and 255 for each pixel.
    pub fn draw(&mut self, frame: &Frame) -> Vec<u8> {
        let view = frame.cameras.get(self.camera).copied().unwrap_or_default();
        self.raster.aim(&view, HORIZON);
        let standing = self
            .solids
            .iter()
            .filter(|solid| (solid.frames[0]..solid.frames[1]).contains(&frame.index));
        for solid @ &Solid { ref points, ref triangles, is_ground, .. } in standing {
            let surface = Submesh { triangles, first_vertex: 0, is_trim: false };
            let mesh = Mesh {
                points,
                submeshes: &[surface],
                colour: solid.colour(),
                is_ground,
                is_closed: false,
            };
            mesh.draw(&mut self.raster, (!is_ground).then_some(0.0));
        }
        frame.agents.iter().for_each(|figure| self.figure(figure));
        self.resolve(HAZE * view.eye.distance(view.target).max(20.0))
    }

    fn figure(&mut self, figure: &AgentSample) {
        let (model, size) =
            (&self.set.models[figure.appearance.model as usize], f64::from(figure.appearance.size));
        let place = DVec3::from(figure.position);
        let floor = if model.locomotion.flies { 0.0 } else { place.z };
        let widths =
            [place, onto(floor, place)].map(|centre| self.raster.width_of(centre, 2.0 * size));
        let Some(width) = widths[0].or(widths[1]) else { return };
        let is_small = width / 4.0 < SMALL;
        let (mut points, submeshes) = match is_small {
            true => (model.lod_mesh.vertices(figure.animation), model.lod_mesh.submeshes().into()),
            false => (model.vertices(figure.animation), model.submeshes()),
        };
        let axes = DMat3::from_quat(orientation(figure.attitude)) * size;
        points.iter_mut().for_each(|point| *point = place + axes * *point);
        let colour = self.set.group_colour(figure.group);
        let mesh = Mesh {
            points: &points,
            submeshes: &submeshes,
            colour,
            is_ground: false,
            is_closed: is_small || model.character.is_none(),
        };
        mesh.draw(&mut self.raster, Some(floor));
    }

    /// Makes a pixel of each four samples. `haze` is in metres.
    fn resolve(&self, haze: f64) -> Vec<u8> {
        let (raster, [width, height]) = (&self.raster, self.size());
        let across = (raster.ray(2.0, 0.0) - raster.ray(0.0, 0.0)).as_vec3();
        let eye = raster
            .eye
            .rem_euclid(DVec3::splat((2.0 * SQUARE).into()))
            .with_z(raster.eye.z)
            .as_vec3();
        let (clearness, grain) = (haze as f32, across.length() / SQUARE);
        let mut pixels = Vec::with_capacity(4 * width * height);
        for y in 0..height {
            let first_ray = raster.ray(1.0, 2.0 * y as f64 + 1.0).as_vec3();
            let rise = raster.ray(width as f64, 2.0 * y as f64 + 1.0).normalize().z as f32;
            let sky = parts(HORIZON).lerp(parts(ZENITH), (2.0 * rise).clamp(0.0, 1.0));
            for x in 0..width {
                let first = 4 * y * width + 2 * x;
                let samples = [0, 1, 2 * width, 2 * width + 1].map(|k| first + k);
                let colour_of = |sample: usize| {
                    let (held, nearness) = (raster.colours[sample], raster.nearness[sample]);
                    if nearness == 0.0 {
                        return sky;
                    }
                    let mut light = if held & SHADED != 0 { SHADOW } else { 1.0 };
                    if held & FLOOR != 0 {
                        let ray = first_ray + across * x as f32;
                        let point = eye + ray / nearness;
                        light *= chequer(point, grain / (nearness * ray.z.abs().max(0.01)));
                        light *= 1.0 - self.relief * (self.top - point.z);
                    }
                    sky.lerp(
                        parts(held) * light,
                        1.0 - 1.0 / (1.0 + (clearness * nearness).powi(2)),
                    )
                };
                let is_plain =
                    samples.iter().all(|&sample| raster.colours[sample] == raster.colours[first]);
                pixels.extend(pixel(if is_plain {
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
        let squares = metres.abs() / (2.0 * SQUARE);
        let ramp = 2.0 * (squares - squares as u32 as f32 - 0.5).abs() - 0.5;
        (2.0 * ramp / blur).clamp(-1.0, 1.0)
    };
    1.0 + 0.025 * wave(point.x) * wave(point.y) * (1.0 - blur).max(0.0)
}
