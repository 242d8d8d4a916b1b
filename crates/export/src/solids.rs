//! The ground and the obstacles as triangles.

use std::collections::BTreeMap;

use muster_geom::{Bounds, DVec2, DVec3, plane};
use muster_nav::internal::triangulate;
use muster_shot::{Prop, ShotInfo};

use crate::colours::{GROUND, OBSTACLE};

/// Of a tile map's blocked tiles, in metres.
const WALL_HEIGHT: f64 = 2.0;
/// An endless ground reaches at least this far beyond the action, in metres.
const MARGIN: f64 = 50.0;

/// One piece of the set.
pub(crate) struct Solid {
    pub name: String,
    pub is_ground: bool,
    pub points: Vec<DVec3>,
    /// Anticlockwise from outside.
    pub triangles: Vec<[u32; 3]>,
    /// The first frame in which it stands, and the first in which it no longer does.
    pub frames: [u64; 2],
}

/// The ground first, and then all that stands on it at some time in the shot.
pub(crate) fn of(set: &ShotInfo, action: Bounds) -> Vec<Solid> {
    let rings: Vec<Vec<DVec2>> =
        set.ground.iter().map(|ring| ring.iter().map(|&corner| corner.into()).collect()).collect();
    let ground = match (&set.level, rings.first()) {
        (Some(level), _) => level.triangles().map(|triangle| triangle.map(DVec3::from)).collect(),
        (None, Some(edge)) => lid(std::slice::from_ref(edge), 0.0),
        (None, None) => {
            let obstacles =
                set.props.iter().filter_map(|prop| Some(prop.obstacle()?.area().bounds()));
            let all = obstacles.fold(action, Bounds::union);
            let all = if all == Bounds::EMPTY { Bounds::of([DVec2::ZERO]) } else { all };
            lid(&[all.grown(MARGIN.max(all.size().max_element())).corners().into()], 0.0)
        }
    };
    let walls = prism(rings.get(1..).unwrap_or(&[]), [0.0, WALL_HEIGHT]);
    let fixed = [("ground", true, ground), ("walls", false, walls)];
    let fixed =
        fixed.map(|(name, is_ground, triangles)| Solid::new(name.into(), is_ground, &triangles));
    let obstacles = (1..).zip(&set.props).filter_map(|(number, prop)| obstacle(set, prop, number));
    fixed.into_iter().chain(obstacles).filter(|solid| !solid.triangles.is_empty()).collect()
}

fn obstacle(set: &ShotInfo, prop: &Prop, number: usize) -> Option<Solid> {
    let obstacle = prop.obstacle()?;
    let frames = [prop.from, prop.until].map(|time| ((time - 1e-9) * set.fps).ceil() as u64);
    let name = prop.name.clone().unwrap_or(format!("obstacle_{number}"));
    let triangles = prism(&[obstacle.area().ring()], obstacle.span());
    let is_seen = frames[0].max(set.first_frame) < frames[1].min(set.last_frame() + 1);
    is_seen.then(|| Solid { frames, ..Solid::new(name, false, &triangles) })
}

impl Solid {
    pub fn colour(&self) -> u32 {
        if self.is_ground { GROUND } else { OBSTACLE }
    }

    fn new(name: String, is_ground: bool, triangles: &[[DVec3; 3]]) -> Self {
        let (mut points, mut numbers) = (Vec::new(), BTreeMap::new());
        let mut number = |point: DVec3| {
            *numbers.entry(point.to_array().map(f64::to_bits)).or_insert_with(|| {
                points.push(point);
                points.len() as u32 - 1
            })
        };
        let triangles = triangles.iter().map(|triangle| triangle.map(&mut number));
        let triangles = triangles.filter(|[a, b, c]| a != b && b != c && c != a).collect();
        Self { name, is_ground, points, triangles, frames: [0, u64::MAX] }
    }
}

/// The rings' even-odd fill, facing up.
fn lid(rings: &[Vec<DVec2>], z: f64) -> Vec<[DVec3; 3]> {
    let flat = triangulate(rings).unwrap_or_default();
    flat.into_iter().map(|triangle| triangle.map(|corner| corner.extend(z))).collect()
}

fn prism(rings: &[Vec<DVec2>], [foot, top]: [f64; 2]) -> Vec<[DVec3; 3]> {
    let mut triangles = lid(rings, top);
    // A floor that lay on the ground would flicker through it.
    if foot != 0.0 {
        triangles.extend(lid(rings, foot).into_iter().map(|[a, b, c]| [a, c, b]));
    }
    for (a, b) in rings.iter().flat_map(|ring| plane::edges(ring)) {
        let [a, b, c, d] = [a.extend(foot), b.extend(foot), b.extend(top), a.extend(top)];
        triangles.extend([[a, b, c], [a, c, d]]);
    }
    triangles
}
