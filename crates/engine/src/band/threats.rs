//! Those from whom a flock or a herd runs.

use muster_avoid::{Particle, ParticleGrid};
use muster_geom::DVec3;

use crate::agents::Agents;
use crate::groups::{GroupState, Groups};

#[derive(Clone, Debug, Default)]
pub(super) struct Threats {
    cloud: ParticleGrid,
    origin: DVec3,
    /// In metres.
    fear: f64,
}

/// How the threats feel from one point.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Menace {
    /// A unit vector, or zero.
    pub away: DVec3,
    /// From 0 where the nearest is as far as they fear, to 1 where it is right there.
    pub nearness: f64,
}

impl Threats {
    /// A shepherd whose work is done frightens no one.
    pub fn gather(
        &mut self,
        group: &GroupState,
        groups: &Groups,
        agents: &Agents,
        shepherds: &[usize],
    ) {
        (self.origin, self.fear) = (agents.xyz(group.members[0]), group.settings.fear_or_default());
        let feared = group.settings.fears.iter().flatten().filter(|&&other| other != group.id);
        let feared =
            feared.filter_map(|&other| groups.get(other).ok()).flat_map(|other| &other.members);
        let at_work = shepherds.iter().filter(|&&row| !agents.task[row].is_done(0.0));
        self.cloud.particles.clear();
        self.cloud.particles.extend(feared.chain(at_work).map(|&row| Particle {
            position: (agents.xyz(row) - self.origin).as_vec3(),
            reach: self.fear as f32,
            ..Particle::default()
        }));
        self.cloud.sort();
    }

    #[inline]
    pub fn at(&self, point: DVec3) -> Menace {
        if self.cloud.particles.is_empty() || self.fear == 0.0 {
            return Menace::default();
        }
        let (here, mut away, mut nearness) = ((point - self.origin).as_vec3(), DVec3::ZERO, 0.0);
        self.cloud.near(here, self.fear as f32, |index| {
            let (way, apart) =
                (here - self.cloud.particles[index].position).as_dvec3().normalize_and_length();
            let share = (1.0 - apart / self.fear).max(0.0);
            (away, nearness) = (away + way * share * share, share.max(nearness));
        });
        Menace { away: away.normalize_or_zero(), nearness }
    }
}
