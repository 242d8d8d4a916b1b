//! What keeps flyers from a spot: other flyers' spots, and walkers.

use muster_avoid::{Particle, ParticleGrid};
use muster_geom::{Bounds, DVec3};

use super::perch::Perch;
use crate::state::{Context, Sparse};

/// Walkers ignore flyers, so a flyer leaves its spot this long before one would get there.
const WARNING_SECONDS: f64 = 1.0;
/// The gap to a walker below which a flyer leaves its spot, and the gap that it wants for a new one.
const WALKER_GAPS_METRES: [f64; 2] = [0.2, 1.2];

#[derive(Clone, Debug, Default)]
pub(crate) struct Surroundings {
    origin: DVec3,
    /// The spots of all flocks, and by particle their flyers' rows.
    spots: ParticleGrid,
    rows: Vec<usize>,
    /// The spots that were taken since the grid was filled, with their flyers' radii.
    new_spots: Vec<(DVec3, f64)>,
    widest_flyer: f64,
    walkers: ParticleGrid,
    /// The farthest from its centre that a walker matters, in metres.
    walker_reach: f64,
}

impl Surroundings {
    /// Collects what is in or near these bounds.
    pub fn gather(&mut self, context: &Context<'_>, perches: &Sparse<Perch>, bounds: Bounds) {
        let agents = context.agents;
        (self.origin, self.widest_flyer, self.walker_reach) =
            (bounds.centre().extend(0.0), 0.0, 0.0);
        self.spots.particles.clear();
        self.walkers.particles.clear();
        self.rows.clear();
        self.new_spots.clear();
        let origin = self.origin;
        let particle = |centre: DVec3, radius: f64, reach: f64| Particle {
            position: (centre - origin).as_vec3(),
            radius: radius as f32,
            reach: reach as f32,
            ..Particle::default()
        };
        for group in &context.groups.all {
            for &row in &group.members {
                let (centre, radius) = agents.ball(row);
                if !group.traits.flies() {
                    let velocity = agents.velocity(row);
                    let reach =
                        radius + WALKER_GAPS_METRES[1] + WARNING_SECONDS * velocity.length();
                    if bounds.distance(centre.truncate()) < 2.0 * reach {
                        let velocity = velocity.as_vec3();
                        self.walkers
                            .particles
                            .push(Particle { velocity, ..particle(centre, radius, reach) });
                        self.walker_reach = self.walker_reach.max(reach);
                    }
                } else if let Some(spot) = perches.get(row).and_then(Perch::claim) {
                    self.spots.particles.push(particle(spot, radius, 4.0 * radius));
                    self.rows.push(row);
                    self.widest_flyer = self.widest_flyer.max(radius);
                }
            }
        }
        self.spots.sort();
        self.walkers.sort();
    }

    /// Whether the flyer in this row can take the spot, with `spacing` radii to the next.
    pub fn is_free(&self, spot: DVec3, (row, radius): (usize, f64), spacing: f64) -> bool {
        let (here, needed) =
            ((spot - self.origin).as_vec3(), |other| spacing * radius.midpoint(other));
        let mut is_free =
            self.new_spots.iter().all(|&(at, other)| at.distance(spot) >= needed(other));
        self.spots.near(here, needed(self.widest_flyer) as f32, |index| {
            let other = &self.spots.particles[index];
            is_free &= self.rows[index] == row
                || f64::from(other.position.distance(here)) >= needed(other.radius.into());
        });
        is_free && self.walker_within(spot, radius + WALKER_GAPS_METRES[1]).is_none()
    }

    pub fn take(&mut self, spot: DVec3, radius: f64) {
        self.new_spots.push((spot, radius));
    }

    /// The way from a walker that is about to tread on the spot, if one is.
    pub fn way_from_walker(&self, spot: DVec3, radius: f64) -> Option<DVec3> {
        self.walker_within(spot, radius + WALKER_GAPS_METRES[0])
    }

    fn walker_within(&self, spot: DVec3, gap: f64) -> Option<DVec3> {
        let (here, mut away) = ((spot - self.origin).as_vec3(), None);
        self.walkers.near(here, (self.walker_reach + gap) as f32, |index| {
            let Particle { position, velocity, radius, .. } = self.walkers.particles[index];
            let offset = here - position;
            let seconds = (offset.dot(velocity) / velocity.length_squared().max(1e-6))
                .clamp(0.0, WARNING_SECONDS as f32);
            if (offset - velocity * seconds).length() < radius + gap as f32 {
                away = Some(offset.as_dvec3());
            }
        });
        away
    }
}
