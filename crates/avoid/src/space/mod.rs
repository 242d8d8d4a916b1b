//! Neighbours in space: what each member of a flock sees, and whom a flyer has to dodge.

mod cloud;
mod dodging;
mod flocking;
mod look;

use muster_geom::Vec3;

pub use self::cloud::ParticleGrid;
pub use self::dodging::{Dodge, Dodging};
pub use self::flocking::{FlockSums, Flocking};

/// A ball that moves, and perhaps looks round.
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
    /// How far it saw at its last look, in metres. The next look starts from that.
    pub reach: f32,
    /// Whether it looks now.
    pub is_looking: bool,
}
