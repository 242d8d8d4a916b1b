//! Agents on links. On one, an agent is off the mesh and gives way to no one. Only a contact takes it
//! off the line, or holds it back.

use muster_avoid::UNYIELDING_WEIGHT;
use muster_geom::{DVec2, DVec3};
use muster_nav::LinkId;
use serde::{Deserialize, Serialize};

use super::{Steering, Wish};
use crate::agents::Agents;
use crate::{AgentId, Event, EventKind, World};

/// An agent gets onto a link from within this many radii of its end.
const AT_THE_END: f64 = 1.5;
/// One follows another onto a link once there is this much between their centres, in their two radii.
const HEADWAY: f64 = 1.5;

/// It gets on along the link while it is within this many radii of where it should be.
const KEEPING_UP: f64 = 0.05;
/// It climbs no farther while it is this near to another, in their two radii.
const TOUCHING: f64 = 0.994;

/// It waits this many of their two radii from an end at which another is to get off.
const CLEARING: f64 = 2.0;
/// Pushed off the line, it returns at this share of its pace.
const RETURNING: f64 = 0.5;
/// It can get off within this many radii of the end.
const BESIDE: f64 = 3.0;
/// Held up on a link for this many seconds, it turns back.
const PATIENCE: f64 = 6.0;

/// An agent on a link.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Crossing {
    pub(crate) agent: AgentId,
    link: LinkId,
    from: DVec3,
    to: DVec3,
    share: f64,
    /// In m/s: that of the slowest who was on the link when it got on.
    speed: f64,
    /// The seconds since its share last grew.
    held_up: f64,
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

    /// Its share after another step from this position, to which it may have been pushed on.
    fn share_after(&self, position: DVec3, dt: f64) -> f64 {
        let (along, length) = (self.to - self.from).normalize_and_length();
        let gone = (position - self.from).dot(along).max(self.share * length);
        if length > 0.0 { ((gone + self.speed * dt) / length).min(1.0) } else { 1.0 }
    }

    /// The unit vector along it, as seen from above; zero on a ladder.
    fn along(&self) -> DVec2 {
        (self.to - self.from).truncate().normalize_or_zero()
    }

    fn point_at(&self, share: f64) -> DVec3 {
        if share < 1.0 { self.from.lerp(self.to, share) } else { self.to }
    }
}

/// Lets those at a link's end wait for it or get on.
pub(super) fn board(steering: &mut Steering<'_>, crossings: &mut Vec<Crossing>) {
    let earlier = crossings.len();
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
            speed: crossings
                .iter()
                .filter(|other| other.link == link)
                .fold(traits.speed, |least, other| least.min(other.speed)),
            held_up: 0.0,
        };
        let is_oncoming = |other: &&Crossing| {
            other.link == link && other.to.distance(entry.xyz()) < other.to.distance(exit.xyz())
        };
        let oncoming =
            crossings.iter().filter(is_oncoming).filter_map(|it| agents.row_of(it.agent).ok());
        if let Some(radius) = oncoming.map(|other| agents.traits[other].radius).reduce(f64::max) {
            let spare = apart - CLEARING * (traits.radius + radius);
            let back = (agents.point(row) - entry.xy()).normalize_or_zero();
            let speed = traits.approach_speed(spare.abs()).min(traits.speed);
            wish.velocity =
                if spare > 0.0 { wish.velocity.clamp_length_max(speed) } else { back * speed };
            continue;
        }
        if apart < AT_THE_END * traits.radius
            && crossings.iter().all(|other| can_follow(agents, row, &crossing, other))
        {
            crossings.push(crossing);
            steering
                .events
                .push(Event { link: Some(link), ..agents.event(row, EventKind::EnteredLink) });
            let footing = &mut steering.agents.footing[row];
            (footing.hold, footing.is_on_link) = (None, true);
            steering.agents.way[row].forget();
        }
    }
    cross(steering, &crossings[earlier..]);
}

/// Steers those who are on links.
pub(super) fn cross(steering: &mut Steering<'_>, crossings: &[Crossing]) {
    for crossing in crossings {
        let Ok(row) = steering.agents.row_of(crossing.agent) else { continue };
        let (speed, point) = (steering.agents.traits[row].speed, steering.agents.point(row));
        let next = crossing
            .point_at(crossing.share_after(steering.agents.xyz(row), steering.dt))
            .truncate();
        let most = speed.midpoint(steering.agents.traits[row].max_speed);
        let (wanted, along) = ((next - point) / steering.dt, crossing.along());
        let aside = (wanted - along * wanted.dot(along)).clamp_length_max(RETURNING * speed);
        let velocity = (along * wanted.dot(along) + aside).clamp_length_max(most);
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

/// Those on links neither swerve nor take time to speed up.
pub(super) fn keep_course(world: &mut World) {
    let World { agents, scratch, crossings, .. } = world;
    for row in crossings.iter().filter_map(|crossing| agents.row_of(crossing.agent).ok()) {
        scratch.avoidance.set_velocity(row, scratch.wishes[row].velocity.as_vec2());
    }
}

/// Moves each as contacts allow, and sets those down who are across.
pub(super) fn advance(world: &mut World, dt: f64) {
    let World { agents, scratch, terrain, crossings, events, .. } = world;
    crossings.retain_mut(|crossing| {
        let Ok(row) = agents.row_of(crossing.agent) else { return false };
        let (traits, before) = (&agents.traits[row], agents.xyz(row));
        let point = before.truncate() + scratch.avoidance.velocity(row).as_dvec2() * dt;
        let share = crossing.share_after(before, dt);
        // Whoever stood at its far end when it got on has yet to make room.
        let is_in_the_way = |other: usize| {
            let touching = traits.radius + agents.traits[other].radius;
            agents.point(other).distance(point) < TOUCHING * touching
        };
        let climbs = crossing.from.z != crossing.to.z;
        let lag = crossing.point_at(share).truncate() - point;
        let lag = if share < 1.0 { lag.dot(crossing.along()) } else { lag.length() };
        if lag < KEEPING_UP * traits.radius
            && !(climbs && scratch.avoidance.neighbours(row).any(is_in_the_way))
        {
            (crossing.share, crossing.held_up) = (share, 0.0);
        } else if crossing.held_up < PATIENCE {
            crossing.held_up += dt;
        } else {
            let Crossing { from, to, share, .. } = *crossing;
            *crossing =
                Crossing { from: to, to: from, share: 1.0 - share, held_up: 0.0, ..*crossing };
            let is_firm = |other: usize| agents.traits[other].give == UNYIELDING_WEIGHT;
            let is_impasse = is_firm(row) || scratch.avoidance.neighbours(row).any(is_firm);
            if is_impasse && agents.task[row].bar() {
                events.push(agents.event(row, EventKind::Blocked));
            }
        }
        let on_line = crossing.point_at(crossing.share);
        let is_on_line = point.distance(on_line.truncate()) < 1e-4;
        let position = if is_on_line { on_line } else { point.extend(on_line.z) };
        agents.velocity[row] = ((position - before) / dt).into();
        (agents.position[row], agents.footing[row].is_resting) = (position.into(), false);
        // One who is kept from the very end gets off beside it.
        let is_beside_the_end = || {
            let (mesh, near) =
                (terrain.current(agents.traits[row].mesh), BESIDE * agents.traits[row].radius);
            position.distance(crossing.to) < near
                && (position.z - crossing.to.z).abs() < near / 10.0
                && mesh.locate(position.to_array()).is_some_and(|place| {
                    mesh.has_line_of_sight(place, crossing.to.to_array().into())
                })
        };
        let is_across =
            if crossing.held_up > 0.0 { is_beside_the_end() } else { crossing.share == 1.0 };
        if is_across {
            agents.relocate(row, terrain);
            events.push(Event {
                link: Some(crossing.link),
                ..agents.event(row, EventKind::LeftLink)
            });
        }
        !is_across
    });
}
