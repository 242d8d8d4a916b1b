//! Agents on links. On one, an agent is off the mesh, keeps to the line, and gives way to no one.

use muster_geom::{DVec2, DVec3};
use muster_nav::LinkId;
use serde::{Deserialize, Serialize};

use super::{Steering, Wish};
use crate::agents::Agents;
use crate::{AgentId, Event, EventKind, World};

/// An agent gets onto a link from within this many radii of its end.
const AT_THE_END: f64 = 1.0;
/// One follows another onto a link once there is this much between their centres, in their two radii.
const HEADWAY: f64 = 1.5;

/// An agent on a link.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Crossing {
    pub(crate) agent: AgentId,
    link: LinkId,
    from: DVec3,
    to: DVec3,
    share: f64,
}

impl Crossing {
    /// The link.
    pub fn link(&self) -> LinkId {
        self.link
    }

    /// Where the agent got onto it, and where it gets off.
    pub fn ends(&self) -> [[f64; 3]; 2] {
        [self.from.into(), self.to.into()]
    }

    /// How far along it the agent is, from 0 to 1.
    pub fn progress(&self) -> f64 {
        self.share
    }

    /// The heights between which it keeps others out of its way: those at a ladder's top too.
    pub(super) fn span(&self) -> [f64; 2] {
        [self.from.z.min(self.to.z), self.from.z.max(self.to.z)]
    }

    /// The share of the link that it covers in a second.
    fn rate(&self, speed: f64) -> f64 {
        speed / self.from.distance(self.to).max(1e-3)
    }

    fn across(&self) -> DVec2 {
        (self.to - self.from).truncate()
    }
}

/// Lets those at a link's end wait for it or get on, and steers those who are on one.
pub(super) fn steer(steering: &mut Steering<'_>, crossings: &mut Vec<Crossing>) {
    for row in 0..if steering.terrain.has_links() { steering.agents.len() } else { 0 } {
        let (agents, wish) = (&*steering.agents, &mut steering.wishes[row]);
        let Some((link, [entry, exit])) =
            agents.way[row].next_link().filter(|_| wish.velocity != DVec2::ZERO)
        else {
            continue;
        };
        let (traits, apart) = (&agents.traits[row], agents.point(row).distance(entry.xy()));
        wish.velocity = wish.velocity.clamp_length_max(traits.approach_speed(apart));
        let crossing = Crossing {
            agent: agents.id[row],
            link,
            from: agents.position[row].into(),
            to: exit.xyz(),
            share: 0.0,
        };
        if apart < AT_THE_END * traits.radius
            && crossings.iter().all(|other| can_follow(agents, row, &crossing, other))
        {
            crossings.push(crossing);
            steering
                .events
                .push(Event { link: Some(link), ..agents.event(row, EventKind::EnteredLink) });
            let footing = &mut steering.agents.footing[row];
            (footing.place, footing.is_on_link) = (None, true);
            steering.agents.way[row].forget();
        }
    }
    for crossing in crossings.iter() {
        let Ok(row) = steering.agents.row_of(crossing.agent) else { continue };
        let velocity = crossing.across() * crossing.rate(steering.agents.traits[row].speed);
        steering.wishes[row] = Wish { velocity, ..Wish::default() };
    }
}

fn can_follow(agents: &Agents, row: usize, own: &Crossing, other: &Crossing) -> bool {
    let is_clear = |ahead: usize| {
        let touching = agents.traits[row].radius + agents.traits[ahead].radius;
        own.to == other.to && agents.point(row).distance(agents.point(ahead)) > HEADWAY * touching
    };
    own.link != other.link || agents.row_of(other.agent).is_ok_and(is_clear)
}

/// Moves each along its link as far as contacts allow, and sets those down who are across.
pub(super) fn advance(world: &mut World, dt: f64) {
    let World { agents, scratch, terrain, crossings, events, .. } = world;
    crossings.retain_mut(|crossing| {
        let Ok(row) = agents.row_of(crossing.agent) else { return false };
        let (wanted, allowed) = (scratch.wishes[row].velocity, scratch.velocities[row].as_dvec2());
        let pace = if wanted.length() > 0.01 {
            (allowed.dot(wanted) / wanted.length_squared()).clamp(0.0, 1.0)
        } else {
            1.0
        };
        crossing.share =
            (crossing.share + pace * crossing.rate(agents.traits[row].speed) * dt).min(1.0);
        let position = if crossing.share < 1.0 {
            crossing.from.lerp(crossing.to, crossing.share)
        } else {
            crossing.to
        };
        agents.velocity[row] = ((position - DVec3::from(agents.position[row])) / dt).into();
        (agents.position[row], agents.footing[row].is_resting) = (position.into(), false);
        if crossing.share == 1.0 {
            agents.relocate(row, terrain);
            events.push(Event {
                link: Some(crossing.link),
                ..agents.event(row, EventKind::LeftLink)
            });
        }
        crossing.share < 1.0
    });
}
