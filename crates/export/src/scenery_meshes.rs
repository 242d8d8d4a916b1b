//! The ground and the obstacles as triangles.

use std::collections::BTreeMap;

use muster_geom::{Bounds, DVec2, DVec3, plane};
use muster_nav::internal::triangulate;
use muster_shot::{Prop, ShotInfo};

use crate::colours::{GROUND, OBSTACLE};

/// The height of a tile map's blocked tiles.
const WALL_HEIGHT_METRES: f64 = 2.0;
/// An endless ground is drawn at least this far beyond the agents and obstacles.
const GROUND_MARGIN_METRES: f64 = 50.0;

/// The mesh of the ground, of the walls or of one obstacle.
pub(crate) struct SceneryMesh {
    pub name: String,
    pub is_ground: bool,
    pub points: Vec<DVec3>,
    /// Anticlockwise from outside.
    pub triangles: Vec<[u32; 3]>,
    /// The first frame in which the mesh exists, and the first frame after its removal.
    pub frames: [u64; 2],
}

/// The ground's mesh, the walls' mesh, and a mesh for each obstacle that exists during the shot.
pub(crate) fn build(shot: &ShotInfo, agent_bounds: Bounds) -> Vec<SceneryMesh> {
    let rings: Vec<Vec<DVec2>> =
        shot.ground.iter().map(|ring| ring.iter().map(|&corner| corner.into()).collect()).collect();
    let ground = match (&shot.level, rings.first()) {
        (Some(level), _) => level.triangles().map(|triangle| triangle.map(DVec3::from)).collect(),
        (None, Some(outline)) => cap(std::slice::from_ref(outline), 0.0),
        (None, None) => {
            let obstacles =
                shot.props.iter().filter_map(|prop| Some(prop.obstacle()?.area().bounds()));
            let bounds = obstacles.fold(agent_bounds, Bounds::union);
            let bounds = if bounds == Bounds::EMPTY { Bounds::of([DVec2::ZERO]) } else { bounds };
            cap(
                &[bounds
                    .grown(GROUND_MARGIN_METRES.max(bounds.size().max_element()))
                    .corners()
                    .into()],
                0.0,
            )
        }
    };
    let walls = prism(rings.get(1..).unwrap_or(&[]), [0.0, WALL_HEIGHT_METRES]);
    let fixed = [("ground", true, ground), ("walls", false, walls)];
    let fixed = fixed
        .map(|(name, is_ground, triangles)| SceneryMesh::new(name.into(), is_ground, &triangles));
    let obstacles =
        (1..).zip(&shot.props).filter_map(|(number, prop)| obstacle(shot, prop, number));
    fixed.into_iter().chain(obstacles).filter(|mesh| !mesh.triangles.is_empty()).collect()
}

fn obstacle(shot: &ShotInfo, prop: &Prop, number: usize) -> Option<SceneryMesh> {
    let obstacle = prop.obstacle()?;
    let frames = [prop.from, prop.until].map(|time| ((time - 1e-9) * shot.fps).ceil() as u64);
    let name = prop.name.clone().unwrap_or(format!("obstacle_{number}"));
    let triangles = prism(&[obstacle.area().ring()], obstacle.span());
    let is_in_shot = frames[0].max(shot.first_frame) < frames[1].min(shot.last_frame() + 1);
    is_in_shot.then(|| SceneryMesh { frames, ..SceneryMesh::new(name, false, &triangles) })
}

impl SceneryMesh {
    pub fn colour(&self) -> u32 {
        if self.is_ground { GROUND } else { OBSTACLE }
    }

    fn new(name: String, is_ground: bool, triangles: &[[DVec3; 3]]) -> Self {
        let (mut points, mut indices) = (Vec::new(), BTreeMap::new());
        let mut index_of = |point: DVec3| {
            *indices.entry(point.to_array().map(f64::to_bits)).or_insert_with(|| {
                points.push(point);
                points.len() as u32 - 1
            })
        };
        let triangles = triangles.iter().map(|triangle| triangle.map(&mut index_of));
        let triangles = triangles.filter(|[a, b, c]| a != b && b != c && c != a).collect();
        Self { name, is_ground, points, triangles, frames: [0, u64::MAX] }
    }
}

/// A horizontal face at height `z` that points up: the rings' even-odd fill.
fn cap(rings: &[Vec<DVec2>], z: f64) -> Vec<[DVec3; 3]> {
    let flat = triangulate(rings).unwrap_or_default();
    flat.into_iter().map(|triangle| triangle.map(|corner| corner.extend(z))).collect()
}

fn prism(rings: &[Vec<DVec2>], [bottom, top]: [f64; 2]) -> Vec<[DVec3; 3]> {
    let mut triangles = cap(rings, top);
    // A bottom face on the ground would z-fight with the ground.
    if bottom != 0.0 {
        triangles.extend(cap(rings, bottom).into_iter().map(|[a, b, c]| [a, c, b]));
    }
    for (a, b) in rings.iter().flat_map(|ring| plane::edges(ring)) {
        let [a, b, c, d] = [a.extend(bottom), b.extend(bottom), b.extend(top), a.extend(top)];
        triangles.extend([[a, b, c], [a, c, d]]);
    }
    triangles
}
