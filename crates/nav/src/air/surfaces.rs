//! What a flyer can stand on.

use muster_geom::{DVec2, DVec3, plane};

use super::Airspace;
use super::solid::AirSolid;

/// A point on top of a solid.
#[derive(Clone, Copy, Debug)]
pub struct Surface {
    /// The point.
    pub point: DVec3,
    /// The unit vector out of the solid, which points up.
    pub normal: DVec3,
}

impl Airspace {
    /// Visits the ground, each obstacle's top and each of a level's triangles that the vertical
    /// through this point meets, even inside another solid.
    pub fn surfaces_at(&self, point: DVec2, mut visit: impl FnMut(Surface)) {
        if !self.ground.covers(point) {
            return;
        }
        if self.ground.as_level().is_none() {
            visit(Surface { point: point.extend(self.span[0]), normal: DVec3::Z });
        }
        for solids in [&*self.fixed, &self.obstacles] {
            solids.along_vertical(point, &mut |solid| {
                solid.top_at(point).into_iter().for_each(&mut visit);
            });
        }
    }
}

impl AirSolid {
    fn top_at(&self, point: DVec2) -> Option<Surface> {
        let (z, normal) = match self {
            &Self::Triangle([a, b, c]) => {
                let normal = (b - a).cross(c - a).try_normalize()?;
                let is_inside = [(a, b), (b, c), (c, a)].iter().all(|(from, to)| {
                    plane::side(from.truncate(), to.truncate(), point) * normal.z >= 0.0
                });
                let z = a.z - normal.truncate().dot(point - a.truncate()) / normal.z;
                is_inside.then(|| (z, normal * normal.z.signum()))?
            }
            Self::Wall(_) | Self::Part(_) => return None,
            &Self::Cylinder(centre, radius, [_, top]) => {
                (centre.distance(point) <= radius).then_some((top, DVec3::Z))?
            }
            Self::Prism(ring, [_, top]) => {
                plane::encloses(ring, point).then_some((*top, DVec3::Z))?
            }
        };
        z.is_finite().then(|| Surface { point: point.extend(z), normal })
    }
}
