//! A shot as a 3D editor holds it: instances of posed meshes, and chosen agents as skeletons.

mod close_ups;
mod instances;
mod surfaces;

use muster_geom::Bounds;
use muster_shot::ShotInfo;

pub use self::close_ups::CloseUps;
pub use self::instances::{Figure, Instances, Prototype};
pub use self::surfaces::{Part, Surface};
use crate::scenery_meshes;

/// The points and the triangles of the ground, with a tile map's walls.
pub fn ground_mesh(shot: &ShotInfo) -> (Vec<[f64; 3]>, Vec<[u32; 3]>) {
    let (mut points, mut triangles) = (Vec::new(), Vec::new());
    let bare = ShotInfo { props: Vec::new(), ..shot.clone() };
    for mesh in scenery_meshes::build(&bare, Bounds::EMPTY) {
        let first = points.len() as u32;
        triangles.extend(mesh.triangles.iter().map(|corners| corners.map(|it| it + first)));
        points.extend(mesh.points.iter().map(|point| point.to_array()));
    }
    (points, triangles)
}
