//! Those from whom a flock or a herd runs.

use muster_avoid::{Particle, ParticleGrid};
use muster_geom::DVec3;

use super::steering::Steering;
use crate::state::GroupState;

#[derive(Clone, Debug, Default)]
pub(crate) struct Threats {
    cloud: ParticleGrid,
    origin: DVec3,
    /// In metres.
    fear: f64,
}

/// How the threats feel from one point.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Danger {
    /// A unit vector, or zero.
    pub away: DVec3,
    /// From 0 where the nearest is as far as they fear, to 1 where it is right there.
    pub nearness: f64,
}

impl Threats {
    /// A shepherd whose work is done frightens no one.
    pub(super) fn gather(
        &mut self,
        steering: &Steering<'_>,
        group: &GroupState,
        shepherds: &[usize],
    ) {
        let (agents, groups) = (steering.agents, steering.groups);
        (self.origin, self.fear) = (agents.xyz(group.members[0]), group.settings.fear_or_default());
        let feared = group.settings.fears.iter().flatten().filter(|&&other| other != group.id);
        let feared =
            feared.filter_map(|&other| groups.get(other).ok()).flat_map(|other| &other.members);
        let at_work = shepherds.iter().filter(|&&row| !steering.task(row).is_done(steering.time));
        self.cloud.particles.clear();
        self.cloud.particles.extend(feared.chain(at_work).map(|&row| Particle {
            position: (agents.xyz(row) - self.origin).as_vec3(),
            reach: self.fear as f32,
            ..Particle::default()
        }));
        self.cloud.sort();
    }

    #[inline]
    pub fn at(&self, point: DVec3) -> Danger {
        if self.cloud.particles.is_empty() || self.fear == 0.0 {
            return Danger::default();
        }
        let (here, mut away, mut nearness) = ((point - self.origin).as_vec3(), DVec3::ZERO, 0.0);
        self.cloud.near(here, self.fear as f32, |index| {
            let (way, apart) =
                (here - self.cloud.particles[index].position).as_dvec3().normalize_and_length();
            let share = (1.0 - apart / self.fear).max(0.0);
            (away, nearness) = (away + way * share * share, share.max(nearness));
        });
        Danger { away: away.normalize_or_zero(), nearness }
    }
}
