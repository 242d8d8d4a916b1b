//! Where a flock's order, or its leader, takes each member.

use muster_geom::{DVec3, Point, Random, plane};
use muster_nav::internal::Flyer;

use super::rules::Manners;
use super::{Body, Boid, leader};
use crate::EventKind;
use crate::band::airways::Airways;
use crate::band::mission::Target;
use crate::band::{Band, Mission};
use crate::groups::Groups;
use crate::step::Steering;

/// Ways through the air are searched for a ball this many times as wide as the flyer.
const GIRTH: f64 = 1.25;
/// It circles at this many seconds of its pace from the target, or farther if the flock is large.
const CIRCLING: f64 = 1.8;
/// The circle strays by up to this share of its radius.
const DRIFT: f64 = 0.22;
/// It passes a stop once it is this many seconds off.
const PASSING: f64 = 0.8;
/// One who has missed a point flies on for this many turning radii.
const GOING_ABOUT: f64 = 5.0;
/// To keep up or to wait, it changes its pace by up to this share.
const KEEPING_UP: f64 = 0.35;

/// What its order asks of a member.
#[derive(Clone, Copy, Debug)]
pub(super) struct Guide {
    /// A unit vector, or zero.
    pub wanted: DVec3,
    pub weight: f64,
    /// How far it means to go that way, in metres.
    pub distance: f64,
    /// As a share of its own.
    pub pace: f64,
    /// Whether this takes a flyer out of its usual heights.
    pub sets_height: bool,
}

impl Guide {
    pub const FREE: Self = Self {
        wanted: DVec3::ZERO,
        weight: 1.0,
        distance: f64::INFINITY,
        pace: 1.0,
        sets_height: false,
    };

    fn along(offset: DVec3, sets_height: bool) -> Self {
        Self {
            wanted: offset.normalize_or_zero(),
            distance: offset.length(),
            sets_height,
            ..Self::FREE
        }
    }
}

/// The point that a member makes for, on its way to a goal.
enum Aim {
    Turn(DVec3),
    /// The offset of the goal, or of the nearest that it can get; and whether its height counts.
    End {
        offset: DVec3,
        has_height: bool,
        is_short: bool,
    },
}

/// Guides one flock through one step.
pub(super) struct Pilot<'a> {
    manners: &'a Manners,
    groups: &'a Groups,
    target: Target,
    centre: DVec3,
    /// Its row, and whether it is done.
    leader: Option<(usize, bool)>,
    has_passed: bool,
    has_searched: bool,
}

impl<'a> Pilot<'a> {
    pub fn new(
        band: &mut Band,
        manners: &'a Manners,
        groups: &'a Groups,
        steering: &Steering<'_>,
        rows: &[usize],
    ) -> Self {
        let (agents, target) = (&*steering.agents, band.mission.target(steering, groups, rows[0]));
        let centre = rows.iter().map(|&row| agents.xyz(row)).sum::<DVec3>() / rows.len() as f64;
        let leader = manners.has_leader.then(|| {
            let headings =
                || rows.iter().map(|&row| plane::direction(agents.heading[row].to_radians()));
            let onward = match target {
                Target::Pass(to) | Target::Stay(to, _) | Target::Exit(to, _) => {
                    to.xy() - centre.truncate()
                }
                _ if band.leader.is_some_and(|id| agents.row_of(id).is_ok()) => {
                    agents.motion(rows[0])
                }
                _ => headings().sum(),
            };
            leader::keep_or_choose(band.leader, agents, rows, manners, [centre, onward.extend(0.0)])
        });
        band.leader = leader.flatten().map(|row| agents.id[row]);
        let leader = leader.flatten().map(|row| (row, agents.task[row].is_done(steering.time)));
        Self { manners, groups, target, centre, leader, has_passed: false, has_searched: false }
    }

    pub fn finish(self, band: &mut Band) {
        if self.has_passed {
            band.mission.pass();
        }
    }

    #[inline]
    pub fn guide(
        &mut self,
        band: &mut Band,
        steering: &mut Steering<'_>,
        body: Body,
        boid: &mut Boid,
    ) -> Guide {
        if let Some(mut own) = boid.mission.take() {
            let target = own.target(steering, self.groups, body.row);
            let (guide, has_passed) = self.pursue(&mut own, target, 0.0, steering, body, boid);
            if has_passed {
                own.pass();
            }
            boid.mission = Some(own);
            return Guide { weight: 3.0 * guide.weight, ..guide };
        }
        let is_for_all = matches!(self.target, Target::Exit(..) | Target::Standstill);
        match self.leader {
            Some(leader) if leader.0 != body.row && !is_for_all => {
                self.follow(band, leader, steering, body, boid)
            }
            leader => {
                let radius = if leader.is_some() { 0.0 } else { self.manners.radius };
                let (guide, has_passed) =
                    self.pursue(&mut band.mission, self.target, radius, steering, body, boid);
                self.has_passed |= has_passed;
                self.kept_together(guide, body)
            }
        }
    }

    /// Also tells whether it has passed a stop. `radius` is that of all who share the mission.
    #[inline]
    fn pursue(
        &mut self,
        mission: &mut Mission,
        target: Target,
        radius: f64,
        steering: &mut Steering<'_>,
        body: Body,
        boid: &mut Boid,
    ) -> (Guide, bool) {
        boid.is_done |= mission.is_over(steering.time);
        let traits = &steering.agents.traits[body.row];
        let (pace, turning) = (traits.speed, traits.turning_radius());
        let goal = match target {
            Target::Nothing => return (Guide::FREE, false),
            Target::Standstill => return (Guide { pace: 0.0, ..Guide::FREE }, false),
            Target::Velocity(velocity) => {
                let guide = Guide::along(velocity.extend(0.0), false);
                return (
                    Guide { pace: guide.distance / pace, distance: f64::INFINITY, ..guide },
                    false,
                );
            }
            Target::Prey(quarry) => {
                let Some(prey) = quarry.find(steering, self.groups, body.row, &mut boid.prey)
                else {
                    return (Guide::FREE, false);
                };
                steering.agents.spot(prey)
            }
            Target::Pass(goal) | Target::Stay(goal, _) | Target::Exit(goal, _) => goal,
        };
        let (offset, has_height, is_short) =
            match self.aim(&mut mission.airways, goal, steering, body, boid) {
                Aim::Turn(offset) => {
                    return (
                        Guide { weight: 2.0, ..Guide::along(broadly(offset, radius, body), true) },
                        false,
                    );
                }
                Aim::End { offset, has_height, is_short } => (offset, has_height, is_short),
            };
        if is_short != std::mem::replace(&mut boid.is_blocked, is_short) && mission.is_on_last_leg()
        {
            boid.is_done = false;
            if is_short {
                steering.report(body.row, EventKind::Blocked);
            }
        }
        let straight = Guide::along(offset, has_height);
        let circle = match target {
            Target::Pass(_) => {
                let has_passed =
                    straight.distance < (PASSING * pace).max(2.0 * turning) + radius / 3.0;
                return (Guide::along(broadly(offset, radius, body), has_height), has_passed);
            }
            Target::Exit(_, exit) if !is_short => {
                if straight.distance <= exit.max(steering.agents.traits[body.row].radius) {
                    steering.leave(body.row);
                }
                return (homing(straight, body, boid, turning, pace), false);
            }
            Target::Prey(_) if !is_short => {
                return (
                    Guide { pace: 1.0 + KEEPING_UP, ..homing(straight, body, boid, turning, pace) },
                    false,
                );
            }
            Target::Stay(_, least) => least,
            _ => 0.0,
        };
        let circle = circle.max(CIRCLING * pace).max(2.0 * turning).max(1.2 * radius);
        if mission.is_on_last_leg() && straight.distance < 1.5 * circle + radius {
            self.arrive(steering, body, boid);
        }
        // The circle swells and drifts, so that no two rounds are alike.
        let [swell, drift] = [self.manners.lot, !self.manners.lot]
            .map(|key| Random::sway(key, steering.time * pace / (3.0 * circle)) * DRIFT);
        let rise = if has_height { swell.y * radius } else { 0.0 };
        let (offset, circle) = (offset + (drift * circle).extend(rise), circle * (1.0 + swell.x));
        // All take the course that suits their centre, as pigeons do. On circles of their own, the inner
        // ones would lap the outer ones and tear the flock apart.
        let from_centre = (body.position - self.centre).with_z(0.0);
        let is_among = plane::ease(4.0 - from_centre.length() / radius.max(1e-9));
        let share = is_among * plane::ease(4.0 - (offset + from_centre).length() / circle);
        let offset = offset + from_centre * if radius > 0.0 { share } else { 0.0 };
        (circling(mission, offset, has_height, [circle, radius], body), false)
    }

    fn arrive(&self, steering: &mut Steering<'_>, body: Body, boid: &mut Boid) {
        if !std::mem::replace(&mut boid.is_done, true) && !boid.is_blocked {
            steering.report(body.row, EventKind::Arrived);
        }
    }

    /// Keeps behind the leader, and goes the way that it does.
    fn follow(
        &mut self,
        band: &mut Band,
        (leader, is_done): (usize, bool),
        steering: &mut Steering<'_>,
        body: Body,
        boid: &mut Boid,
    ) -> Guide {
        boid.is_done |= band.mission.is_over(steering.time);
        let offset =
            match self.aim(&mut band.trail, steering.agents.spot(leader), steering, body, boid) {
                Aim::Turn(offset) => return Guide { weight: 2.0, ..Guide::along(offset, true) },
                Aim::End { offset, .. } => offset,
            };
        let (ahead, speed) = DVec3::from(steering.agents.velocity[leader]).normalize_and_length();
        let room = self.manners.radius + f64::from(self.manners.flocking.separation);
        if is_done && offset.length() < 3.0 * room {
            self.arrive(steering, body, boid);
        }
        let to_place = (offset - ahead * room) / room;
        let pace = speed / steering.agents.traits[body.row].speed;
        Guide {
            wanted: (ahead + to_place * plane::ease(to_place.length() / 2.0)).normalize_or_zero(),
            pace: (pace + KEEPING_UP * to_place.dot(body.ahead).clamp(-1.0, 1.0)).max(KEEPING_UP),
            ..Guide::along(offset, true)
        }
    }

    /// Under an order, those who are off the rest close up with them, and a leader waits.
    #[inline]
    fn kept_together(&self, guide: Guide, body: Body) -> Guide {
        if guide.wanted == DVec3::ZERO || matches!(self.target, Target::Prey(_)) {
            return guide;
        }
        let (inward, apart) = (self.centre - body.position).normalize_and_length();
        if guide.wanted.dot(body.ahead) < 0.0
            && self.leader.is_none()
            && apart < self.manners.radius.min(guide.distance)
        {
            // All turn about to the side that suits their centre.
            return Guide {
                wanted: (guide.wanted * guide.distance.min(1e6) - inward * apart)
                    .normalize_or_zero(),
                ..guide
            };
        }
        let room = self.manners.radius * if self.leader.is_some() { 2.5 } else { 0.8 };
        let pull = plane::ease(apart / room - 1.0) * self.manners.cohesion.min(1.0);
        // One who is on its way round something cannot go straight to the others.
        let aside = if self.leader.is_some() || guide.weight > 1.0 { 0.0 } else { 0.7 * pull };
        Guide {
            wanted: (guide.wanted + inward * aside).normalize_or_zero(),
            pace: (guide.pace + KEEPING_UP * pull * inward.dot(guide.wanted))
                .max(guide.pace.min(1.0 - KEEPING_UP)),
            ..guide
        }
    }

    fn aim(
        &mut self,
        airways: &mut Airways,
        goal: Point,
        steering: &mut Steering<'_>,
        body: Body,
        boid: &mut Boid,
    ) -> Aim {
        let Some((altitude, air)) = self.manners.altitude.zip(steering.terrain.air()) else {
            let aim = steering.aim(body.row, goal, Some(self.manners.radius / 2.0));
            let offset = (aim.unwrap_or(goal.xy()) - body.position.truncate()).extend(0.0);
            let (way, traits) = (&steering.agents.way[body.row], &steering.agents.traits[body.row]);
            let is_short = way.shortfall() > self.manners.radius.max(traits.speed);
            return if way.is_straight() {
                Aim::End { offset, has_height: false, is_short }
            } else {
                Aim::Turn(offset)
            };
        };
        let traits = &steering.agents.traits[body.row];
        let usual = goal.z().unwrap_or(altitude[0].midpoint(altitude[1]));
        if steering.is_turn_of(body.row) {
            let berth = traits.turning_radius().max(4.0 * traits.radius);
            let flyer = Flyer { radius: GIRTH * traits.radius, berth, altitude };
            let (meant, free) =
                (goal.xy().extend(usual), air.freed(goal.xy().extend(usual), 2.0 * flyer.radius));
            // A goal within a spire is seen from wherever the spire is.
            let depth = -air.gap(meant, 0.0).distance;
            let outside = meant.move_towards(body.position, 2.0 * depth + 2.0 * flyer.radius);
            let sees = |point: DVec3| air.is_clear(body.position, point, flyer.radius);
            airways.lead_to(free, air, flyer);
            if sees(if depth > 0.0 { outside } else { free }) {
                boid.waypoint = None;
            } else if let found @ Some(_) = airways.review(boid.waypoint, sees) {
                boid.waypoint = found;
            } else if airways.may_search(steering.time)
                && !std::mem::replace(&mut self.has_searched, true)
            {
                boid.waypoint = airways.search(body.position, air, flyer, steering.time);
            }
        }
        match boid.waypoint.and_then(|waypoint| airways.locate(waypoint)) {
            Some((point, false)) => Aim::Turn(point - body.position),
            Some((end, true)) => {
                Aim::End { offset: end - body.position, has_height: true, is_short: true }
            }
            None => {
                let offset = goal.xy().extend(goal.z().unwrap_or(body.position.z)) - body.position;
                Aim::End { offset, has_height: goal.z().is_some(), is_short: false }
            }
        }
    }
}

/// A flock of this radius that flew right at a far point would thin to a line. Here each is content
/// to miss it by a little.
fn broadly(offset: DVec3, radius: f64, body: Body) -> DVec3 {
    offset
        - offset
            .reject_from_normalized(body.ahead)
            .clamp_length_max((0.8 * radius).min(0.25 * offset.length()))
}

/// Right at a point. One who cannot turn so tightly goes on, and comes round again.
fn homing(straight: Guide, body: Body, boid: &mut Boid, turning: f64, pace: f64) -> Guide {
    let (level, ahead) = (straight.wanted.truncate(), body.ahead.truncate());
    let is_too_tight =
        straight.distance * level.length_squared() < 2.5 * turning * ahead.perp_dot(level).abs();
    // If it turned as soon as it could, it would circle the point for ever.
    boid.is_going_about =
        is_too_tight || (boid.is_going_about && straight.distance < GOING_ABOUT * turning);
    let weight = 1.0 + 3.0 * plane::ease(1.0 - straight.distance / (3.0 * pace));
    let onward = ahead.extend(straight.wanted.z).normalize_or_zero();
    Guide { weight, wanted: if boid.is_going_about { onward } else { straight.wanted }, ..straight }
}

/// Towards a circle round the offset, and then along it. `radius` is the flock's.
fn circling(
    mission: &mut Mission,
    offset: DVec3,
    has_height: bool,
    [circle, radius]: [f64; 2],
    body: Body,
) -> Guide {
    let (inward, apart) = offset.truncate().normalize_and_length();
    let rise = offset.z - offset.z.clamp(-radius / 3.0, radius / 3.0);
    if apart > 3.0 * circle && mission.spin.is_none() {
        return Guide::along(broadly(offset.with_z(rise), radius, body), has_height);
    }
    let spin = *mission.spin.get_or_insert(body.ahead.truncate().perp_dot(inward).signum());
    // A little inward makes up for the turn that the circle itself asks.
    let pull = 0.55 + (apart - circle) / circle;
    let level = (inward * pull * pull.abs().max(1.0) - inward.perp() * spin).normalize_or_zero();
    let wanted = level.extend(rise / apart.max(circle)).normalize_or_zero();
    Guide { wanted, distance: apart.max(circle), sets_height: has_height, ..Guide::FREE }
}
