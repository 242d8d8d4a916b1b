//! The contact solver, which keeps agents from overlapping where ORCA cannot, as in a dense crowd.
//!
//! Close pairs push each other until no pair closes by more than its gap. If the pushes do not
//! settle, agents that would still overlap slow down, to a stop if need be, which is always safe.

use muster_geom::{Random, Vec2};

use crate::grid::{AgentGrid, BLOCK};
use crate::lanes::set_bits;
use crate::neighbours::NeighbourLists;
use crate::{Avoidance, Hull, MAX_NEIGHBOURS, Mover, Walls};

/// Each round spreads the pushes to further pairs, and its passes settle them.
const PUSH_ROUNDS: usize = 4;
const PASSES_PER_ROUND: usize = 2;
/// The overlap that a push may leave, as a share of the sum of the two radii.
const SETTLED_OVERLAP_SHARE: f32 = 0.001;
/// No step may cause a deeper overlap, as a share of the sum of the two radii.
const MAX_OVERLAP_SHARE: f32 = 0.005;
/// An overlap deeper than this share comes from where the agents were placed, and is left to the
/// pushes.
const PLACEMENT_OVERLAP_SHARE: f32 = 0.02;
/// Overlapping agents separate by this share of their overlap in each step.
const SEPARATION_SHARE: f32 = 0.3;
/// Moving agents push apart below this gap, as a share of the sum of the two radii. The gap absorbs
/// what the pushes leave unsettled.
const SKIN_SHARE: f32 = 0.02;
const ROUNDS_BEFORE_A_STOP: usize = 32;
/// Spines that are nearer than this cross, so the offset between them has no direction.
const CROSSED_SPINES_METRES: f32 = 1e-4;

#[derive(Clone, Copy, Debug)]
pub(crate) struct ContactPair {
    slots: [u32; 2],
    /// The unit vector from the first agent towards the second.
    normal: Vec2,
    /// The first agent's share of a push.
    share: f32,
    /// The closing speed that would use up the gap in one step.
    gap_speed: f32,
    /// The sum of the two radii, per step: the scale of the tolerances.
    size_speed: f32,
    /// The closing speed that pushes allow.
    allowed_speed: f32,
}

impl ContactPair {
    #[inline]
    fn new(
        agents: [u32; 2],
        slots: [u32; 2],
        (movers, hulls): (&[Mover], &[Hull]),
        steps_per_second: f32,
    ) -> Self {
        let [a, b] = agents.map(|agent| &movers[agent as usize]);
        let (own, other) = (a.params(), b.params());
        let (between_centres, size_speed) =
            (b.position() - a.position(), (own.radius + other.radius) * steps_per_second);
        let offset = Hull::offset_between(hulls, agents.map(|it| it as usize), between_centres);
        let distance = offset.length();
        let normal = if distance > CROSSED_SPINES_METRES {
            offset / distance
        } else {
            between_centres.try_normalize().unwrap_or_else(|| random_direction(agents))
        };
        let (gap_speed, share) = (
            distance * steps_per_second - size_speed,
            own.avoidance_weight / (own.avoidance_weight + other.avoidance_weight),
        );
        let both_stand = a.preferred().abs() + b.preferred().abs() == Vec2::ZERO;
        let spare =
            gap_speed - size_speed * if both_stand { -SETTLED_OVERLAP_SHARE } else { SKIN_SHARE };
        let allowed_speed = spare * if spare > 0.0 { 1.0 } else { SEPARATION_SHARE };
        Self { slots, normal, share, gap_speed, size_speed, allowed_speed }
    }

    #[inline]
    pub fn slots(&self) -> [usize; 2] {
        self.slots.map(|slot| slot as usize)
    }

    #[inline]
    fn overlaps_by(&self, share: f32) -> bool {
        self.gap_speed <= -share * self.size_speed
    }

    #[inline]
    fn excess_speed(&self, velocities: &[Vec2]) -> f32 {
        self.closing_speed(velocities) - self.allowed_speed
    }

    #[inline]
    fn closing_speed(&self, velocities: &[Vec2]) -> f32 {
        (velocities[self.slots[0] as usize] - velocities[self.slots[1] as usize]).dot(self.normal)
    }
}

/// The pairs that ORCA has marked in `close`, for the blocks from `first` on.
pub(crate) fn pairs(
    grid: &AgentGrid,
    nearest: &[NeighbourLists],
    bodies: (&[Mover], &[Hull]),
    (first, close): (usize, &[[u16; MAX_NEIGHBOURS]]),
    dt: f32,
) -> Vec<ContactPair> {
    let count = close.as_flattened().iter().map(|marks| marks.count_ones() as usize).sum();
    let mut pairs = Vec::with_capacity(count);
    for (block, close) in (first..).zip(close).filter(|_| count > 0) {
        // Packing four ranks into one word avoids most mispredicted branches.
        for (marks, ranks) in close.chunks(4).zip(nearest[block].ranks().chunks(4)) {
            let word = marks.iter().rev().fold(0, |word, &marks| word << BLOCK | u64::from(marks));
            for (rank, lane) in set_bits(word).map(|bit| (bit / BLOCK, bit % BLOCK)) {
                let agents = [grid.agents[block][lane], ranks[rank][lane]];
                let slots = [(block * BLOCK + lane) as u32, grid.slot_of[agents[1] as usize]];
                pairs.push(ContactPair::new(agents, slots, bodies, 1.0 / dt));
            }
        }
    }
    pairs
}

impl Avoidance {
    /// Changes the [velocities](Self::velocity) so that a step of `dt` causes no overlap and takes
    /// no agent through a wall, and so that overlapping agents separate. Cuts short the hulls'
    /// turns that would then cause an overlap.
    pub fn separate(&mut self, movers: &[Mover], walls: &Walls, dt: f32) {
        let chunks = &self.pairs;
        let mut pairs = Vec::with_capacity(chunks.iter().map(Vec::len).sum());
        chunks.iter().for_each(|chunk| pairs.extend(chunk.iter().map(|pair| (pair.slots, pair))));
        if pairs.is_empty() {
            return;
        }
        let (agents, velocities) =
            (self.grid.agents.as_flattened(), self.velocities.as_flattened_mut());
        if !self.hulls.is_empty() {
            // Bodies that were placed inside each other slide apart, whichever way they face.
            let misplaced =
                pairs.iter().filter(|(_, pair)| pair.overlaps_by(1.5 * MAX_OVERLAP_SHARE));
            for slot in misplaced.flat_map(|(_, pair)| pair.slots()) {
                let hull = &mut self.hulls[agents[slot] as usize];
                (hull.max_sidestep, hull.max_reverse) = (f32::INFINITY, f32::INFINITY);
            }
        }
        let mut solver = ContactSolver {
            agents,
            movers,
            hulls: &self.hulls,
            walls,
            lanes_by_walls: &self.lanes_by_walls,
            dt,
            active: pairs.iter().map(|&(_, pair)| pair).collect(),
            pairs,
            changes: vec![0; velocities.len()],
            velocities,
        };
        solver.push_apart();
        solver.slow_unsettled_pairs();
        if !self.hulls.is_empty() {
            self.limit_turns(movers, dt);
        }
    }
}

/// Flags for a slot whose velocity has changed.
const CHANGED_IN_ROUND: u8 = 1;
const CHANGED_IN_STEP: u8 = 2;

struct ContactSolver<'a> {
    agents: &'a [u32],
    movers: &'a [Mover],
    hulls: &'a [Hull],
    walls: &'a Walls,
    lanes_by_walls: &'a [u16],
    dt: f32,
    /// Each pair's slots are copied beside it, so that a scan of all pairs reads little memory.
    pairs: Vec<([u32; 2], &'a ContactPair)>,
    /// The pairs that this round visits.
    active: Vec<&'a ContactPair>,
    changes: Vec<u8>,
    velocities: &'a mut [Vec2],
}

impl ContactSolver<'_> {
    fn push_apart(&mut self) {
        let velocities = &*self.velocities;
        retain_branchless(&mut self.active, |pair| {
            pair.excess_speed(velocities) > 0.1 * SETTLED_OVERLAP_SHARE * pair.size_speed
        });
        let mut pushed = Vec::new();
        for round in 1..=PUSH_ROUNDS {
            for _ in 0..PASSES_PER_ROUND {
                for index in 0..self.active.len() {
                    let pair = self.active[index];
                    let excess_speed = pair.excess_speed(self.velocities);
                    let push = pair.normal * if excess_speed > 0.0 { excess_speed } else { 0.0 };
                    let change = u8::from(excess_speed > SETTLED_OVERLAP_SHARE * pair.size_speed)
                        * CHANGED_IN_ROUND;
                    for (slot, share) in
                        pair.slots().into_iter().zip([-pair.share, 1.0 - pair.share])
                    {
                        self.velocities[slot] =
                            self.limit_by_walls(slot, self.velocities[slot] + push * share);
                        if self.changes[slot] & CHANGED_IN_STEP == 0 {
                            pushed.push(slot);
                        }
                        self.changes[slot] |= change | CHANGED_IN_STEP;
                    }
                }
            }
            if round < PUSH_ROUNDS {
                self.activate_changed_pairs();
            }
        }
        for slot in pushed {
            (self.velocities[slot], self.changes[slot]) =
                (self.limit_velocity(slot, self.velocities[slot]), CHANGED_IN_ROUND);
        }
    }

    /// Slows the agents that would still overlap. The loop ends, because each round after
    /// [`ROUNDS_BEFORE_A_STOP`] stops a moving agent.
    fn slow_unsettled_pairs(&mut self) {
        for round in 0.. {
            self.activate_changed_pairs();
            if self.active.is_empty() {
                break;
            }
            for index in 0..self.active.len() {
                let pair = self.active[index];
                let closing_speed = pair.closing_speed(self.velocities);
                if closing_speed > (pair.gap_speed + MAX_OVERLAP_SHARE * pair.size_speed).max(0.0)
                    && !pair.overlaps_by(PLACEMENT_OVERLAP_SHARE)
                {
                    self.slow_pair(
                        pair,
                        closing_speed - pair.gap_speed.max(0.0),
                        round < ROUNDS_BEFORE_A_STOP,
                    );
                }
            }
        }
    }

    fn slow_pair(&mut self, pair: &ContactPair, excess_speed: f32, may_move: bool) {
        let [a, b] = pair.slots();
        let approaches =
            [self.velocities[a], -self.velocities[b]].map(|v| v.dot(pair.normal).max(0.0));
        let cut = pair.normal * (excess_speed / (approaches[0] + approaches[1]));
        for (slot, share) in [(a, -approaches[0]), (b, approaches[1])] {
            self.velocities[slot] = match self.velocities[slot] {
                _ if !(may_move && cut.is_finite()) => Vec2::ZERO,
                velocity if share != 0.0 && self.hull(slot).is_some_and(Hull::is_on_rails) => {
                    velocity * (1.0 - cut.length()).max(0.0)
                }
                velocity => self.limit_velocity(slot, velocity + cut * share),
            };
            self.changes[slot] |= CHANGED_IN_ROUND;
        }
    }

    /// Starts a round with the pairs in which a velocity changed in the last round.
    fn activate_changed_pairs(&mut self) {
        let Self { pairs, active, changes, .. } = self;
        active.resize(pairs.len(), pairs[0].1);
        let mut count = 0;
        for &([a, b], pair) in pairs.iter() {
            active[count] = pair;
            count += usize::from((changes[a as usize] | changes[b as usize]) & CHANGED_IN_ROUND);
        }
        active.truncate(count);
        active
            .iter()
            .flat_map(|pair| pair.slots())
            .for_each(|slot| changes[slot] &= CHANGED_IN_STEP);
    }

    #[inline(always)]
    fn hull(&self, slot: usize) -> Option<&Hull> {
        if self.hulls.is_empty() { None } else { self.hulls.get(self.agents[slot] as usize) }
    }

    /// The velocity, limited by the agent's hull and walls.
    #[inline(always)]
    fn limit_by_walls(&self, slot: usize, velocity: Vec2) -> Vec2 {
        let is_by_walls = self.lanes_by_walls[slot / BLOCK] >> (slot % BLOCK) & 1 != 0;
        if is_by_walls || !self.hulls.is_empty() {
            self.limit_hemmed_in(slot, velocity)
        } else {
            velocity
        }
    }

    /// Out of line, so that the loop over discs in the open stays small.
    #[inline(never)]
    fn limit_hemmed_in(&self, slot: usize, velocity: Vec2) -> Vec2 {
        let (agent, hull) = (self.agents[slot] as usize, self.hull(slot));
        let velocity = hull.map_or(velocity, |hull| hull.limit(velocity));
        if hull.is_some_and(Hull::is_on_rails) {
            self.walls.slow_velocity(agent, velocity, self.dt)
        } else {
            self.walls.limit_velocity(agent, velocity, self.dt)
        }
    }

    /// The velocity, limited by the agent's hull, walls and top speed.
    #[inline]
    fn limit_velocity(&self, slot: usize, velocity: Vec2) -> Vec2 {
        let velocity = self.limit_by_walls(slot, velocity);
        let speed_ratio =
            velocity.length() / self.movers[self.agents[slot] as usize].params().max_speed;
        velocity / if speed_ratio > 1.0 { speed_ratio } else { 1.0 }
    }
}

/// `retain`, without a branch that would be mispredicted.
#[inline]
fn retain_branchless<T: Copy>(items: &mut Vec<T>, is_kept: impl Fn(T) -> bool) {
    let mut count = 0;
    for index in 0..items.len() {
        items[count] = items[index];
        count += usize::from(is_kept(items[index]));
    }
    items.truncate(count);
}

/// The direction in which two agents on the very same point separate.
fn random_direction(agents: [u32; 2]) -> Vec2 {
    let angle = Random::keyed(&agents.map(u64::from)).between(0.0, std::f64::consts::TAU);
    muster_geom::plane::direction(angle).as_vec2()
}
