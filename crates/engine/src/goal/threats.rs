//! The agents that a group flees from, or waits for.

use muster_avoid::{Particle, ParticleGrid};
use muster_geom::DVec3;

use super::steering::Steering;
use crate::state::{AgentView, GroupState};

#[derive(Clone, Debug, Default)]
pub(crate) struct Threats {
    grid: ParticleGrid,
    origin: DVec3,
    /// In metres.
    fear_radius: f64,
}

/// How the threats feel from one point.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Danger {
    /// A unit vector, or zero.
    pub away: DVec3,
    /// From 0 where the nearest threat is at the fear radius, to 1 where it is at the point itself.
    pub nearness: f64,
}

impl Threats {
    /// Collects the feared groups' members, and the shepherds that are still at work.
    pub fn gather(&mut self, steering: &Steering<'_>, group: &GroupState, shepherds: &[usize]) {
        let (agents, groups) = (steering.agents, steering.groups);
        let feared = group.settings.fears.iter().flatten().filter(|&&other| other != group.id);
        let feared =
            feared.filter_map(|&other| groups.get(other).ok()).flat_map(|other| &other.members);
        let at_work = shepherds.iter().filter(|&&row| !steering.task(row).is_done(steering.time));
        self.origin = agents.xyz(group.members[0]);
        self.fill(agents, feared.chain(at_work).copied(), group.settings.fear_or_default());
    }

    /// The agents in these rows, which are felt within this many metres.
    pub fn of(agents: AgentView<'_>, rows: &[usize], radius: f64) -> Self {
        let origin = rows.first().map_or(DVec3::ZERO, |&row| agents.xyz(row));
        let mut threats = Self { origin, ..Self::default() };
        threats.fill(agents, rows.iter().copied(), radius);
        threats
    }

    fn fill(&mut self, agents: AgentView<'_>, rows: impl Iterator<Item = usize>, radius: f64) {
        self.fear_radius = radius;
        self.grid.particles.clear();
        self.grid.particles.extend(rows.map(|row| Particle {
            position: (agents.xyz(row) - self.origin).as_vec3(),
            reach: self.fear_radius as f32,
            ..Particle::default()
        }));
        self.grid.sort();
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.grid.particles.is_empty() || self.fear_radius == 0.0
    }

    #[inline]
    pub fn at(&self, point: DVec3) -> Danger {
        if self.is_empty() { Danger::default() } else { self.sum_near(point) }
    }

    fn sum_near(&self, point: DVec3) -> Danger {
        let (here, mut away, mut nearness) = ((point - self.origin).as_vec3(), DVec3::ZERO, 0.0);
        self.grid.near(here, self.fear_radius as f32, |index| {
            let (direction, distance) =
                (here - self.grid.particles[index].position).as_dvec3().normalize_and_length();
            let share = (1.0 - distance / self.fear_radius).max(0.0);
            (away, nearness) = (away + direction * share * share, share.max(nearness));
        });
        Danger { away: away.normalize_or_zero(), nearness }
    }
}
