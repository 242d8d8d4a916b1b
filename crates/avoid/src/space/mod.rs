//! Neighbours in 3D: the sums behind a flock's rules, and collision avoidance for flyers.

mod dodging;
mod flocking;
mod neighbour_sums;
mod particle_grid;

use muster_geom::Vec3;

pub use self::dodging::{Dodge, Dodging};
pub use self::flocking::{FlockSums, Flocking};
pub use self::particle_grid::ParticleGrid;

/// A moving sphere, which may search for its neighbours.
#[derive(Clone, Copy, Debug, Default)]
pub struct Particle {
    /// In metres from any origin nearby.
    pub position: Vec3,
    /// In m/s.
    pub velocity: Vec3,
    /// A unit vector.
    pub facing: Vec3,
    /// In metres.
    pub radius: f32,
    /// The radius of the particle's last neighbour search, in metres. The next search starts from
    /// it.
    pub reach: f32,
    /// Whether the particle searches for neighbours this time. Other particles find it either way.
    pub is_looking: bool,
}
