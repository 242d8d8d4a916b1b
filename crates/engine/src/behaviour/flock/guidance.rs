//! Where a flock's order, or its leader, takes each member.

use muster_geom::{DVec2, DVec3, Random, plane};

use super::aim::Aimer;
use super::courses::{Guide, broadly, circling, homing};
use super::rules::Manners;
use super::{Body, Boid, Flock, leader};
use crate::goal::{
    Leg, Mission, Steering, SwarmProgress, SwarmTask, Target, find_followed, solo_velocity,
};

/// It circles at this many seconds of its pace from the target, or farther if the flock is large.
const CIRCLING: f64 = 1.8;
/// The circle strays by up to this share of its radius.
const DRIFT: f64 = 0.22;
/// It passes a stop once it is this many seconds off.
const PASSING: f64 = 0.8;
/// To keep up or to wait, it changes its pace by up to this share.
const KEEPING_UP: f64 = 0.35;

/// Guides one flock through one step.
pub(super) struct Pilot<'a> {
    manners: &'a Manners,
    target: Target,
    centre: DVec3,
    /// Its row, and whether it is done.
    leader: Option<(usize, bool)>,
    pub has_passed: bool,
    aimer: Aimer<'a>,
    /// How the last circle strays, and how far through its changes it is.
    straying: Option<(f64, [DVec2; 2])>,
}

impl<'a> Pilot<'a> {
    pub fn new(
        flock: &mut Flock,
        mission: &Mission,
        manners: &'a Manners,
        steering: &Steering<'_>,
        rows: &[usize],
    ) -> Self {
        let (agents, target) = (steering.agents, mission.target(steering, rows[0]));
        let centre = agents.mean_xyz(rows);
        let leader = manners.has_leader.then(|| {
            let headings = || rows.iter().map(|&row| agents.forward(row));
            let onward = match target {
                Target::Pass(to) | Target::Stay(to, _) | Target::Exit(to, _) => {
                    to.xy() - centre.truncate()
                }
                _ if flock.leader.is_some_and(|id| agents.row_of(id).is_ok()) => {
                    agents.velocity_xy(rows[0])
                }
                _ => headings().sum(),
            };
            leader::keep_or_choose(
                flock.leader,
                steering,
                rows,
                manners,
                [centre, onward.extend(0.0)],
            )
        });
        flock.leader = leader.flatten().map(|row| agents.id(row));
        let leader = leader.flatten().map(|row| (row, steering.task(row).is_done(steering.time)));
        let aimer = Aimer::new(manners);
        Self { manners, target, centre, leader, has_passed: false, aimer, straying: None }
    }

    #[inline]
    pub fn guide(
        &mut self,
        flock: &mut Flock,
        mission: &mut Mission,
        steering: &mut Steering<'_>,
        body: Body,
        (boid, task): (&mut Boid, &mut SwarmTask),
    ) -> Guide {
        let SwarmTask { progress, own_mission } = task;
        if let Some(own) = own_mission {
            let target = own.target(steering, body.row);
            let (guide, has_passed) =
                self.pursue(own, target, 0.0, steering, body, (boid, progress));
            if has_passed {
                own.pass_stop();
            }

            return Guide { weight: 3.0 * guide.weight, is_urgent: true, ..guide };
        }
        let is_for_all =
            matches!(self.target, Target::Exit(..) | Target::Standstill) || mission.is_leaderless;
        // Once the leader is there, each has to get there itself.
        let is_due = mission.is_on_last_leg() && (!progress.is_done || progress.is_blocked);
        let leader = self
            .leader
            .filter(|&(leader, is_done)| leader != body.row && !is_for_all && !(is_done && is_due));
        if std::mem::replace(&mut boid.is_following, leader.is_some()) != leader.is_some() {
            steering.clear_path(body.row);
            boid.waypoint = None;
        }
        if let Some((leader, _)) = leader {
            progress.is_done |= mission.is_over(steering.time);
            return self.follow(flock, leader, steering, body, boid);
        }
        let leads = self.leader.is_some_and(|(leader, _)| leader == body.row);
        let radius = if leads { 0.0 } else { self.manners.radius };
        let (guide, has_passed) =
            self.pursue(mission, self.target, radius, steering, body, (boid, progress));
        self.has_passed |= has_passed;
        if !progress.has_broken_away {
            return self.kept_together(guide, body);
        }
        mission.is_leaderless |= leads;
        Guide { weight: 3.0 * guide.weight, is_urgent: true, ..guide }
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
        (boid, progress): (&mut Boid, &mut SwarmProgress),
    ) -> (Guide, bool) {
        progress.is_done |= mission.is_over(steering.time);
        let traits = steering.agents.traits(body.row);
        let (pace, turning, size) = (traits.speed, traits.turning_radius(), traits.radius);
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
                let Some(prey) = find_followed(steering, quarry, body.row, &mut progress.prey)
                else {
                    return (Guide::FREE, false);
                };
                // A flyer goes for a walker's body, and not for its feet.
                let (body, feet) = (steering.agents.ball(prey).0, steering.agents.feet(prey));
                if self.manners.altitude.is_some() { body.to_array().into() } else { feet }
            }
            Target::Pass(goal) | Target::Stay(goal, _) | Target::Exit(goal, _) => goal,
        };
        let Some(aim) = self.aimer.aim(&mut mission.air_paths, goal, steering, body, boid) else {
            return (Guide::FREE, false);
        };
        let least = if let Target::Stay(_, least) = target { least } else { 0.0 };
        let circle = least.max(CIRCLING * pace).max(2.0 * turning).max(1.2 * radius);
        // A flyer can circle a spire, and a runner has to get near.
        let reach =
            if self.manners.altitude.is_some() { circle } else { self.manners.radius.max(pace) };
        let is_short = aim.shortfall > target.reach(size).unwrap_or(reach);
        let leg = Leg { left: aim.left, is_straight: !aim.is_turn, is_short };
        progress.update(mission, leg, steering, body.row);
        let alone = self.alone(aim.offset, progress.has_broken_away, steering, body);
        let (offset, has_height) = (aim.offset, aim.has_height);
        let skips_stop = matches!(target, Target::Pass(_)) && progress.skips_stop();
        let straight = Guide::along(offset, has_height);
        let guide = match target {
            _ if aim.is_turn => Guide::on_a_way(broadly(offset, radius, body)),
            Target::Pass(_) => {
                let near = (PASSING * pace).max(2.0 * turning) + radius / 3.0 + aim.overshoot;
                let guide = Guide::along(broadly(offset, radius, body), has_height);
                return (Guide { alone, ..guide }, straight.distance < near || skips_stop);
            }
            Target::Exit(_, exit) if !is_short => {
                if straight.distance - aim.overshoot <= (exit - aim.shortfall).max(size) {
                    steering.leave(body.row);
                }
                homing(straight, body, boid, turning, pace)
            }
            Target::Prey(_) if !is_short => {
                Guide { pace: 1.0 + KEEPING_UP, ..homing(straight, body, boid, turning, pace) }
            }
            _ => {
                if mission.is_on_last_leg()
                    && straight.distance - aim.overshoot < 1.5 * circle + radius
                {
                    progress.arrive(is_short, steering, body.row);
                }
                let turns = steering.time * pace / (3.0 * circle);
                let (offset, circle) =
                    self.circle(offset, has_height, [circle, radius], turns, body);
                circling(mission, offset, has_height, [circle, radius], body)
            }
        };
        (Guide { alone, ..guide }, skips_stop)
    }

    /// A runner's velocity, if it goes by its way alone.
    #[inline]
    fn alone(
        &self,
        offset: DVec3,
        has_broken_away: bool,
        steering: &mut Steering<'_>,
        body: Body,
    ) -> Option<DVec2> {
        let aim = self.manners.altitude.is_none().then(|| (body.position + offset).truncate())?;
        solo_velocity(steering, body.row, aim, has_broken_away)
    }

    /// The offset of the point that it circles now, and the radius. Both change once in each of `turns`.
    #[inline]
    fn circle(
        &mut self,
        offset: DVec3,
        has_height: bool,
        [circle, radius]: [f64; 2],
        turns: f64,
        body: Body,
    ) -> (DVec3, f64) {
        // The circle swells and drifts, so that no two rounds are alike.
        let seeds = [self.manners.seed, !self.manners.seed];
        let known = self.straying.filter(|known| known.0 == turns);
        let straying = known.unwrap_or_else(|| {
            (turns, seeds.map(|seed| Random::smooth_noise(seed, turns) * DRIFT))
        });
        let (_, [swell, drift]) = *self.straying.insert(straying);
        let rise = if has_height { swell.y * radius } else { 0.0 };
        let (offset, circle) = (offset + (drift * circle).extend(rise), circle * (1.0 + swell.x));
        // All take the course that suits their centre, as pigeons do. On circles of their own, the inner
        // ones would lap the outer ones and tear the flock apart.
        let from_centre = (body.position - self.centre).with_z(0.0);
        let is_among = plane::ease(4.0 - from_centre.length() / radius.max(1e-9));
        let share = is_among * plane::ease(4.0 - (offset + from_centre).length() / circle);
        (offset + from_centre * if radius > 0.0 { share } else { 0.0 }, circle)
    }

    /// Keeps behind the leader, and goes the way that it does.
    fn follow(
        &mut self,
        flock: &mut Flock,
        leader: usize,
        steering: &mut Steering<'_>,
        body: Body,
        boid: &mut Boid,
    ) -> Guide {
        let goal = steering.agents.feet(leader);
        let Some(aim) = self.aimer.aim(&mut flock.trail, goal, steering, body, boid) else {
            return Guide::FREE;
        };
        let offset = aim.offset;
        if aim.is_turn {
            return Guide {
                alone: self.alone(offset, false, steering, body),
                ..Guide::on_a_way(offset)
            };
        }
        let (ahead, speed) = steering.agents.velocity(leader).normalize_and_length();
        let room = self.manners.radius + f64::from(self.manners.flocking.separation);
        let to_place = (offset - ahead * room) / room;
        let pace = speed / steering.agents.traits(body.row).speed;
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
        let aside = if self.leader.is_some() || guide.is_urgent { 0.0 } else { 0.7 * pull };
        Guide {
            wanted: (guide.wanted + inward * aside).normalize_or_zero(),
            pace: (guide.pace + KEEPING_UP * pull * inward.dot(guide.wanted))
                .max(guide.pace.min(1.0 - KEEPING_UP)),
            ..guide
        }
    }
}
