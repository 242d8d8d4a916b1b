//! Agents on links. An agent on a link is off the mesh and yields to no other. Only a contact
//! pushes it off the link's line, or holds it back.

use muster_avoid::UNYIELDING_WEIGHT;
use muster_avoid::parallel::CHUNK_ROWS;
use muster_geom::moderate::{are_moderate, are_shares};
use muster_geom::{DVec2, DVec3};
use muster_nav::LinkId;
use serde::{Deserialize, Serialize};

use super::Solver;
use crate::path::{Path, Resort};
use crate::state::{Agents, DesiredMotion, State};
use crate::types::{AgentId, Event, EventKind};

/// An agent gets onto a link from within this distance of the link's end.
const BOARDING_RANGE_RADII: f64 = 1.5;
/// An agent follows another onto a link once their centres are this far apart.
const HEADWAY_RADIUS_SUMS: f64 = 1.5;

/// An agent advances along a link only while it lags its point on the link by less than this.
const MAX_LAG_RADII: f64 = 0.05;
/// An agent stops climbing while another agent's centre is this near.
const CONTACT_RADIUS_SUMS: f64 = 0.994;

/// An agent waits this far from a link's end at which another agent is to get off.
const WAITING_DISTANCE_RADIUS_SUMS: f64 = 2.0;
/// An agent that was pushed off the link's line returns at this share of its cruise speed.
const RETURN_SPEED_SHARE: f64 = 0.5;
/// An agent that is held up can get off within this distance of the link's end.
const EXIT_RANGE_RADII: f64 = 3.0;
/// An agent on a link.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Crossing {
    pub(crate) agent: AgentId,
    link: LinkId,
    from: DVec3,
    to: DVec3,
    share: f64,
    /// In m/s: the speed of the slowest agent that was on the link when this one got on.
    speed: f64,
    /// The body times since `share` last grew.
    held_up_time: f64,
}

impl Crossing {
    /// For an agent that is `share` of the way from one end to the other.
    pub(crate) fn resumed(
        agent: AgentId,
        link: LinkId,
        [from, to]: [DVec3; 2],
        share: f64,
        speed: f64,
    ) -> Self {
        Self { agent, link, from, to, share, speed, held_up_time: 0.0 }
    }

    pub(super) fn is_sound(&self) -> bool {
        are_moderate(&[&self.from, &self.to, &self.speed]) && are_shares([self.share])
    }

    /// The link.
    pub fn link(&self) -> LinkId {
        self.link
    }

    /// Where the agent got onto the link, and where it gets off.
    pub fn ends(&self) -> [[f64; 3]; 2] {
        [self.from.into(), self.to.into()]
    }

    /// How far along the link the agent is, from 0 to 1.
    pub fn progress(&self) -> f64 {
        self.share
    }

    /// The heights between which the agent keeps others away, so that a ladder's top stays clear
    /// too.
    pub(super) fn span(&self) -> [f64; 2] {
        [self.from.z.min(self.to.z), self.from.z.max(self.to.z)]
    }

    /// Whether both crossings climb, and have ends within `reach` of each other. Each would keep the
    /// other from that end.
    fn shares_a_climb_with(&self, [from, to]: [DVec3; 2], reach: f64) -> bool {
        let is_near = |end: DVec3| end.distance(from).min(end.distance(to)) < reach;
        self.from.z != self.to.z && from.z != to.z && (is_near(self.from) || is_near(self.to))
    }

    /// The share after another step from this position, to which a contact may have pushed the
    /// agent.
    fn share_after(&self, position: DVec3, dt: f64) -> f64 {
        let (along, length) = (self.to - self.from).normalize_and_length();
        let travelled = (position - self.from).dot(along).max(self.share * length);
        if length > 0.0 { ((travelled + self.speed * dt) / length).min(1.0) } else { 1.0 }
    }

    /// The unit vector along the link, as seen from above; zero on a ladder.
    fn along(&self) -> DVec2 {
        (self.to - self.from).truncate().normalize_or_zero()
    }

    fn point_at(&self, share: f64) -> DVec3 {
        if share < 1.0 { self.from.lerp(self.to, share) } else { self.to }
    }
}

impl Solver {
    /// Lets the agents at a link's end wait or get on.
    pub(super) fn board_links(
        &mut self,
        state: &mut State,
        paths: &mut [Path],
        events: &mut Vec<Event>,
        dt: f64,
    ) {
        let (State { agents, terrain, .. }, Self { crossings, buffers, .. }) = (state, self);
        let earlier = crossings.len();
        if !terrain.has_links() {
            return;
        }
        for (row, path) in paths.iter_mut().enumerate() {
            let desired = &mut buffers.desired[row];
            let Some((link, [entry, exit])) = path.next_link() else { continue };
            buffers.busy_chunks[row / CHUNK_ROWS] = true;
            let (traits, distance) = (&agents.traits[row], agents.point(row).distance(entry.xy()));
            // An agent that one link has set down on the end of the next has nowhere to walk.
            if desired.velocity == DVec2::ZERO && distance > MAX_LAG_RADII * traits.radius {
                continue;
            }
            desired.velocity = desired.velocity.clamp_length_max(traits.approach_speed(distance));
            let crossing = Crossing {
                agent: agents.id[row],
                link,
                from: agents.position[row].into(),
                to: exit.xyz(),
                share: 0.0,
                speed: crossings
                    .iter()
                    .filter(|other| other.link == link)
                    .fold(traits.speed, |slowest, other| slowest.min(other.speed)),
                held_up_time: 0.0,
            };
            let radius_in_the_way = |other: &Crossing| {
                let radius = agents.traits[agents.row_of(other.agent).ok()?].radius;
                let is_in_the_way = if other.link == link {
                    other.to.distance(entry.xyz()) < other.to.distance(exit.xyz())
                } else {
                    other.shares_a_climb_with([entry.xyz(), exit.xyz()], traits.radius + radius)
                };
                is_in_the_way.then_some(radius)
            };
            if let Some(radius) = crossings.iter().filter_map(radius_in_the_way).reduce(f64::max) {
                let spare = distance - WAITING_DISTANCE_RADIUS_SUMS * (traits.radius + radius);
                let back = (agents.point(row) - entry.xy()).normalize_or_zero();
                let speed = traits.approach_speed(spare.abs()).min(traits.speed);
                desired.velocity = if spare > 0.0 {
                    desired.velocity.clamp_length_max(speed)
                } else {
                    back * speed
                };
                continue;
            }
            let is_free = crossings.iter().all(|other| can_follow(agents, row, &crossing, other));
            // Those who pressed on would circle round a ladder's foot.
            let is_near = distance < WAITING_DISTANCE_RADIUS_SUMS * 2.0 * traits.radius;
            if !is_free
                && is_near
                && entry.xy().distance(exit.xy()) < 2.0 * HEADWAY_RADIUS_SUMS * traits.radius
            {
                desired.velocity = DVec2::ZERO;
            }
            if is_free && distance < BOARDING_RANGE_RADII * traits.radius {
                crossings.push(crossing);
                events
                    .push(Event { link: Some(link), ..agents.event(row, EventKind::EnteredLink) });
                let location = &mut agents.location[row];
                (location.polygon, location.is_on_link) = (None, true);
                path.clear();
            }
        }
        cross(agents, &crossings[earlier..], &mut buffers.desired, dt);
    }
}

/// Sets the desired motion of the agents on links.
pub(super) fn cross(
    agents: &Agents,
    crossings: &[Crossing],
    desired: &mut [DesiredMotion],
    dt: f64,
) {
    for crossing in crossings {
        let Ok(row) = agents.row_of(crossing.agent) else { continue };
        let (speed, point) = (agents.traits[row].speed, agents.point(row));
        let next = crossing.point_at(crossing.share_after(agents.xyz(row), dt)).truncate();
        let max_speed = speed.midpoint(agents.traits[row].max_speed);
        let (wanted, along) = ((next - point) / dt, crossing.along());
        let aside =
            (wanted - along * wanted.dot(along)).clamp_length_max(RETURN_SPEED_SHARE * speed);
        let velocity = (along * wanted.dot(along) + aside).clamp_length_max(max_speed);
        desired[row].replace_motion(DesiredMotion::at(velocity));
    }
}

fn can_follow(agents: &Agents, row: usize, own: &Crossing, other: &Crossing) -> bool {
    let is_clear = |ahead: usize| {
        let radius_sum = agents.traits[row].radius + agents.traits[ahead].radius;
        own.to == other.to
            && agents.point(row).distance(agents.point(ahead)) > HEADWAY_RADIUS_SUMS * radius_sum
    };
    own.link != other.link || agents.row_of(other.agent).is_ok_and(is_clear)
}

impl Solver {
    /// Agents on links neither swerve nor take time to speed up.
    pub(super) fn keep_course_on_links(&mut self, agents: &Agents) {
        let Self { buffers, crossings, .. } = self;
        for row in crossings.iter().filter_map(|crossing| agents.row_of(crossing.agent).ok()) {
            buffers.avoidance.set_velocity(row, buffers.desired[row].velocity.as_vec2());
        }
    }

    /// Moves the agents on links as contacts allow. Calls `report_impasse` for an agent that an
    /// unyielding body has turned back. Returns the rows of the agents that are across, which have
    /// to be located on their meshes again.
    pub fn advance_on_links(
        &mut self,
        state: &mut State,
        events: &mut Vec<Event>,
        dt: f64,
        mut report_impasse: impl FnMut(&Agents, usize) -> Option<Event>,
    ) -> Vec<usize> {
        let (State { agents, terrain, .. }, Self { crossings, buffers, .. }) = (state, self);
        let mut across = Vec::new();
        crossings.retain_mut(|crossing| {
            let Ok(row) = agents.row_of(crossing.agent) else { return false };
            let (traits, before) = (&agents.traits[row], agents.xyz(row));
            let point = before.truncate() + buffers.avoidance.velocity(row).as_dvec2() * dt;
            let share = crossing.share_after(before, dt);
            // An agent that stood at the link's far end may not have made room yet.
            let is_in_the_way = |other: usize| {
                let radius_sum = traits.radius + agents.traits[other].radius;
                agents.point(other).distance(point) < CONTACT_RADIUS_SUMS * radius_sum
            };
            let climbs = crossing.from.z != crossing.to.z;
            let lag = crossing.point_at(share).truncate() - point;
            let lag = if share < 1.0 { lag.dot(crossing.along()) } else { lag.length() };
            if lag < MAX_LAG_RADII * traits.radius
                && !(climbs && buffers.avoidance.neighbours(row).any(is_in_the_way))
            {
                (crossing.share, crossing.held_up_time) = (share, 0.0);
            } else if crossing.held_up_time < f64::from(Resort::BreakAway as u8) {
                crossing.held_up_time += dt / traits.body_time();
            } else {
                let Crossing { from, to, share, .. } = *crossing;
                *crossing = Crossing {
                    from: to,
                    to: from,
                    share: 1.0 - share,
                    held_up_time: 0.0,
                    ..*crossing
                };
                let is_unyielding =
                    |other: usize| agents.traits[other].avoidance_weight == UNYIELDING_WEIGHT;
                let is_impasse =
                    is_unyielding(row) || buffers.avoidance.neighbours(row).any(is_unyielding);
                if is_impasse {
                    events.extend(report_impasse(agents, row));
                }
            }
            let on_line = crossing.point_at(crossing.share);
            let is_on_line = point.distance(on_line.truncate()) < 1e-4;
            let position = if is_on_line { on_line } else { point.extend(on_line.z) };
            agents.velocity[row] = ((position - before) / dt).into();
            (agents.position[row], agents.location[row].is_resting) = (position.into(), false);
            // An agent that is kept from the very end gets off beside the end, once its nose and its
            // tail are out of what the link crosses.
            let is_beside_the_end = || {
                let (mesh, near) = (
                    terrain.current(agents.traits[row].mesh),
                    EXIT_RANGE_RADII * agents.traits[row].radius,
                );
                position.distance(crossing.to) < near
                    && (position.z - crossing.to.z).abs() < near / 10.0
                    && agents.spine(row).ends().into_iter().all(|end| {
                        mesh.locate(end.extend(position.z).to_array()).is_some_and(|mesh_point| {
                            mesh.has_line_of_sight(mesh_point, crossing.to.to_array().into())
                        })
                    })
            };
            let is_across = if crossing.held_up_time > 0.0 {
                is_beside_the_end()
            } else {
                crossing.share == 1.0
            };
            if is_across {
                across.push(row);
                events.push(Event {
                    link: Some(crossing.link),
                    ..agents.event(row, EventKind::LeftLink)
                });
            }
            !is_across
        });
        across
    }
}
