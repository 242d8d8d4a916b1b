//! What a body that cannot step aside sees ahead, and the manoeuvres that it plans from that.

use muster_geom::{DVec2, plane};
use muster_nav::Mesh;
use muster_nav::internal::MeshPoint;

use super::approach::Approach;
use super::driver::backing_range;
use super::gate::Gate;
use super::leg::Leg;
use super::planner::{Plan, Problem, planning_range};
use crate::path::Path;
use crate::state::{Agents, Compliance, State, StepBuffers, Traits};

/// A body that needs room to turn plans how to, if its path leads more than this far off its heading.
const SHARP_TURN_DEGREES: f64 = 60.0;
/// No manoeuvre is worth it for a goal this near.
const MIN_GOAL_DISTANCE_RADII: f64 = 0.5;
/// A body with a turning radius parks anew if it stands more than this far off its facing.
const PARKED_DEGREES: f64 = 10.0;
/// Bounds the cost of looking for a gate.
const MAX_SIGHT_RADII: f64 = 200.0;
/// A plan leads round the bodies that are slower than this share of the planner's cruise speed.
const STANDING_SPEED_SHARE: f64 = 0.2;

pub(super) struct Vehicle<'a> {
    agents: &'a Agents,
    buffers: &'a StepBuffers,
    row: usize,
    traits: &'a Traits,
    mesh: &'a Mesh,
    at: MeshPoint,
    /// The path that the body follows, and how many metres of it are left.
    path: Option<(&'a Path, f64)>,
}

impl<'a> Vehicle<'a> {
    /// None off the mesh.
    pub fn new(
        state: &'a State,
        buffers: &'a StepBuffers,
        row: usize,
        path: Option<(&'a Path, f64)>,
    ) -> Option<Self> {
        let (agents, traits) = (&state.agents, &state.agents.traits[row]);
        let (mesh, at) = (state.terrain.current(traits.mesh), agents.mesh_point(row)?);
        Some(Self { agents, buffers, row, traits, mesh, at, path })
    }

    /// Whether turning straight towards the path would fail for want of room.
    pub fn faces_sharp_turn(&self) -> bool {
        let Self { traits, at, .. } = *self;
        let Some((path, distance)) = self.path else { return false };
        let forward = self.buffers.avoidance.hulls()[self.row].forward().as_dvec2();
        let (offset, turn_radius) = (path.waypoint() - at.point, f64::from(traits.turn_radius));
        let is_inside_circle =
            offset.length_squared() < 2.0 * turn_radius * forward.perp_dot(offset).abs();
        if is_inside_circle && path.is_straight() {
            return distance > MIN_GOAL_DISTANCE_RADII * traits.radius;
        }
        let ahead = forward.dot(offset.normalize_or_zero());
        let is_sharp = ahead < plane::direction(SHARP_TURN_DEGREES.to_radians()).x;
        if !is_sharp || (ahead < -0.9 && distance < backing_range(traits)) {
            return false;
        }
        let room = traits.half_spine() + 2.0 * turn_radius;
        room > 0.0 && self.has_wall_within(room)
    }

    /// Where a body that has arrived has to park, as it cannot turn on the spot to its facing.
    pub fn parking_place(&self) -> Option<Approach> {
        let desired = &self.buffers.desired[self.row];
        let facing = f64::from(desired.facing).to_radians();
        let has_arrived =
            desired.compliance == Compliance::Arrived && desired.velocity == DVec2::ZERO;
        let is_askew =
            || plane::wrapped(facing - self.heading()).abs() > PARKED_DEGREES.to_radians();
        (self.traits.turn_radius > 0.0 && has_arrived && is_askew())
            .then(|| Approach::to_park(self.at.point, facing))
    }

    /// The first tight gate within this many metres of the body's way.
    pub fn gate_within(&self, range: f64) -> Option<Gate> {
        let range = range.min(MAX_SIGHT_RADII * self.traits.radius);
        if !self.has_wall_within(range) {
            return None;
        }
        Gate::on(self.mesh, self.traits, self.at, &self.guide(range).0[1..])
    }

    pub fn has_entered(&self, gate: &Gate) -> bool {
        gate.holds(self.agents, self.row)
    }

    /// The line through a gate that is near, unless the body is on its way through backwards.
    pub fn approach_to_gate(&self) -> Option<Approach> {
        let gate = self.gate_within(planning_range(self.traits))?;
        let is_backwards = plane::direction(self.heading()).dot(gate.forward) < 0.0;
        (!(is_backwards && self.has_entered(&gate))).then(|| gate.approach())
    }

    pub fn plan(&self, approach: Option<Approach>, failed_leg: Option<Leg>) -> Plan {
        let Self { agents, traits, mesh, .. } = *self;
        let (guide, ends_at_goal) = self.guide(planning_range(traits));
        let is_standing = |&other: &usize| {
            agents.velocity_xy(other).length() < STANDING_SPEED_SHARE * traits.speed
        };
        let standing = self.buffers.avoidance.neighbours(self.row).filter(is_standing);
        let bodies: Vec<_> =
            standing.map(|other| (agents.spine(other), agents.traits[other].radius)).collect();
        let onward = (guide[guide.len() - 1] - guide[guide.len() - 2]).normalize_or_zero();
        Problem {
            mesh,
            traits,
            guide: &guide[1..],
            onward,
            ends_at_goal,
            bodies: &bodies,
            approach,
            failed_leg,
        }
        .solve(self.at, self.heading())
    }

    /// The body's position and at least one point of the way ahead, and whether the last is its goal.
    fn guide(&self, range: f64) -> (Vec<DVec2>, bool) {
        let Some((path, _)) = self.path else {
            let ahead = self.buffers.desired[self.row].velocity.normalize_or_zero() * range;
            return (
                vec![
                    self.at.point,
                    self.mesh.raycast_from(self.at, self.at.point + ahead).end.point,
                ],
                false,
            );
        };
        let (mut guide, mut left) = (vec![self.at.point], range);
        for point in path.points() {
            let last = guide[guide.len() - 1];
            guide.push(last + plane::cap(point - last, left));
            left -= point.distance(last);
            if left <= 0.0 {
                break;
            }
        }
        (guide, left > 0.0)
    }

    fn has_wall_within(&self, range: f64) -> bool {
        let mut has_wall = false;
        // A reach of 0 ends the search at the first wall.
        self.mesh.walls_within(self.at, range, |_, _| {
            has_wall = true;
            0.0
        });
        has_wall
    }

    /// In radians.
    fn heading(&self) -> f64 {
        self.agents.heading[self.row].to_radians()
    }
}
