//! The stage in which each agent finds the agents and the walls near it.

use muster_avoid::parallel::{self, CHUNK_ROWS};
use muster_avoid::{Collider, Mover, MoverParams, izip, map_rows};
use muster_geom::{Bounds, DVec2};

use super::hulls::HullSolver;
use super::{Crossing, Solver, walls};
use crate::state::{Agents, Location, State, StepBuffers};

/// An agent's neighbours are the agents within this much travel time at its cruise speed.
const SIGHT_SECONDS: f32 = 2.4;

/// The origin follows the agents in leaps of this length, as the movers of those that sleep depend on it.
const MAX_ORIGIN_OFFSET_METRES: f64 = 16.0;

impl Solver {
    pub fn find_neighbours(&mut self, state: &mut State, dt: f64) {
        let can_climb = state.terrain.has_links()
            || state.terrain.ground().as_level().is_some()
            || !self.crossings.is_empty();
        let (agents, dt) = (&mut state.agents, dt as f32);
        self.buffers.busy_chunks.resize(agents.len().div_ceil(CHUNK_ROWS), true);
        let at_edges = (self.keep_lists(agents, dt))
            .filter(|_| !self.has_outgrown_lists(agents, can_climb))
            .map(|have_changed| self.load_movers(agents, have_changed))
            .filter(|_| self.buffers.avoidance.have_margins_left(&self.buffers.movers, dt));
        let at_edges = at_edges.unwrap_or_else(|| {
            self.rebuild_lists(agents);
            self.load_movers(agents, true)
        });
        self.off_mesh = walls::find(state, &mut self.buffers, &at_edges, dt);
        HullSolver::load(state, &mut self.buffers, dt.into());
    }

    /// Brings the lists up to date with who has come and gone, and tells whether they have changed.
    /// None if they are too old, or too many have come or gone.
    fn keep_lists(&mut self, agents: &Agents, dt: f32) -> Option<bool> {
        let Self { buffers, anchors, origin, crossings, .. } = self;
        let is_restored = !std::mem::replace(&mut buffers.has_lists, true);
        let is_awake = |(locations, &is_busy): (&[Location], &bool)| {
            is_busy && locations.iter().any(Location::is_awake)
        };
        if !anchors.grow_older(dt)
            && agents.location.chunks(CHUNK_ROWS).zip(&buffers.busy_chunks).any(is_awake)
        {
            return None;
        }
        if is_restored {
            buffers.avoidance.restore_lists(anchors);
        }
        let collider = |row| collider_of(agents, (*origin, crossings), row);
        Some(buffers.avoidance.patch_lists(anchors, agents.len(), collider)? || is_restored)
    }

    fn has_outgrown_lists(&self, agents: &Agents, can_climb: bool) -> bool {
        let StepBuffers { avoidance, busy_chunks, .. } = &self.buffers;
        let has_outgrown = |(row, location): (usize, &Location)| {
            location.is_awake()
                && avoidance.has_outgrown_lists(
                    &self.anchors,
                    row,
                    &collider_of(agents, (self.origin, &self.crossings), row),
                )
        };
        let in_chunk = |chunk: usize, locations: &[Location]| {
            busy_chunks[chunk] && (chunk * CHUNK_ROWS..).zip(locations).any(has_outgrown)
        };
        (can_climb || avoidance.has_resting_blocks())
            && parallel::map(agents.location.chunks(CHUNK_ROWS), in_chunk).contains(&true)
    }

    fn rebuild_lists(&mut self, agents: &Agents) {
        // The SIMD kernels work in f32, which is finest near the origin.
        let points = agents.position.iter().map(|position| DVec2::from_slice(position));
        let centre = Bounds::of(points).centre().round();
        if self.anchors.is_empty() || centre.distance(self.origin) > MAX_ORIGIN_OFFSET_METRES {
            self.origin = centre;
            self.stir();
        }
        let StepBuffers { avoidance, busy_chunks, .. } = &mut self.buffers;
        let collider = |row| collider_of(agents, (self.origin, &self.crossings), row);
        avoidance.rebuild_lists(&mut self.anchors, (agents.len(), busy_chunks), collider);
    }

    /// Returns, by chunk, the rows of the active agents that are off the mesh or may be near a wall.
    fn load_movers(&mut self, agents: &mut Agents, have_lists_changed: bool) -> Vec<Vec<usize>> {
        let StepBuffers { avoidance, movers, active_chunks, busy_chunks, .. } = &mut self.buffers;
        let (Agents { position, velocity, location, traits, .. }, origin) = (agents, self.origin);
        if have_lists_changed {
            let may_sleep = avoidance.has_resting_blocks();
            *active_chunks = map_rows!(location => |rows| rows.fold(false, |is_active, (row, location)| {
                location.is_asleep = may_sleep && avoidance.is_asleep(row);
                is_active | location.is_active()
            }));
            izip!(&mut *busy_chunks, &*active_chunks)
                .for_each(|(is_busy, is_active)| *is_busy |= is_active);
            movers.resize(location.len(), Mover::default());
        }
        map_rows!(movers reading [position, velocity, location, traits] where busy_chunks => |rows| {
            let (mut at_edges, mut count) = ([0; CHUNK_ROWS], 0);
            for (row, mover, position, velocity, location, traits) in rows {
                let [position, velocity] = [DVec2::from_slice(position) - origin, DVec2::from_slice(velocity)];
                *mover = Mover::new(position.as_vec2(), velocity.as_vec2(), traits.params());
                if location.wall_clearance <= 0.0 || location.polygon.is_none() {
                    at_edges[count % CHUNK_ROWS] = row as u32;
                    count += usize::from(location.is_active());
                }
            }
            at_edges[..count].iter().map(|&row| row as usize).collect()
        })
    }
}

#[inline(always)]
fn collider_of(agents: &Agents, (origin, crossings): (DVec2, &[Crossing]), row: usize) -> Collider {
    let (traits, location) = (&agents.traits[row], &agents.location[row]);
    let crossing = || crossings.iter().find(|crossing| crossing.agent == agents.id[row]);
    let [low, high] = (location.is_on_link.then(crossing).flatten())
        .map_or([agents.position[row][2]; 2], Crossing::span);
    let MoverParams { radius, cruise_speed, max_speed, .. } = traits.params();
    let max = |a: f32, b: f32| if a > b { a } else { b };
    Collider {
        position: (agents.point(row) - origin).as_vec2(),
        radius: if location.flies { 0.0 } else { (traits.length / 2.0) as f32 },
        sight: max(max(SIGHT_SECONDS * cruise_speed, max_speed / 2.0), 4.0 * radius),
        span: [low as f32, (high + traits.height) as f32],
        is_resting: location.is_resting,
    }
}
