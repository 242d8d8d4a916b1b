//! Bodies that stand and will not move aside. Paths lead round them as round obstacles.

use muster_geom::check::MAX_LENGTH_METRES;
use muster_geom::{Area, DVec2, DVec3};
use serde::{Deserialize, Serialize};

use super::Mesh;
use crate::solid::Solid;

/// A circle's hole in the mesh is a polygon, whose corners stand out by less than this factor.
const HOLE_RADIUS_FACTOR: f64 = 1.1;

/// An upright cylinder, in metres.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct StandingBody {
    /// The middle of its foot.
    pub feet: DVec3,
    /// Its radius.
    pub radius: f64,
    /// Its height.
    pub height: f64,
}

impl StandingBody {
    pub(crate) fn is_sound(&self) -> bool {
        let lengths = self.feet.to_array().into_iter().chain([self.radius, self.height]);
        self.radius > 0.0
            && lengths.into_iter().all(|length| length.abs() <= 2.0 * MAX_LENGTH_METRES)
    }
}

impl Mesh {
    pub(super) fn add_standing(&mut self, number: u64, body: StandingBody) {
        if !self.body.ignores_standing_bodies {
            let StandingBody { feet, radius, height } = body;
            let solid =
                Solid::on(&Area::circle(feet.truncate(), radius), Some([feet.z, feet.z + height]));
            self.add(Some(number), &solid);
            self.standing.insert(number, body);
        }
    }

    /// How far a standing body on this point keeps a walker's centre from it, at most.
    #[doc(hidden)]
    pub fn distance_kept_from(&self, point: DVec2) -> f64 {
        let kept = |body: &StandingBody| {
            let hole = HOLE_RADIUS_FACTOR * (body.radius + self.body.radius);
            if body.feet.truncate().distance(point) < hole { 2.0 * hole } else { 0.0 }
        };
        self.standing.values().map(kept).fold(0.0, f64::max)
    }

    /// A copy of the mesh with these areas taken out, however small, each between two heights.
    #[doc(hidden)]
    #[must_use]
    pub fn without(&self, areas: impl Iterator<Item = (Area, [f64; 2])>) -> Self {
        let mut mesh = Self { is_edited: true, ..self.clone() };
        for (area, span) in areas {
            mesh.add(None, &Solid { width: f64::INFINITY, ..Solid::on(&area, Some(span)) });
        }
        mesh.rebuild();
        mesh
    }
}
