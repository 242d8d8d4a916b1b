//! Where a flock's order, or its leader, takes each member.

use muster_geom::{DVec2, DVec3, Random, plane};

use super::courses::{DesiredCourse, circle_radius, circling, homing, relaxed_offset};
use super::folding::Folding;
use super::rules::FlockParams;
use super::waypoints::WaypointFinder;
use super::{Boid, Flock, FlockMember, leader};
use crate::goal::{
    Access, ChunkSteering, Leg, Mission, Steering, SwarmProgress, SwarmTask, Target, solo_velocity,
};
use crate::path::AirPaths;

/// The circle's centre and radius vary by up to this share of the radius.
const CIRCLE_NOISE_SHARE: f64 = 0.22;
/// A member has passed a stop once it is within this much travel time.
const PASS_STOP_SECONDS: f64 = 0.8;
/// To keep up or to wait, a member changes its speed by up to this share of its cruise speed.
const MAX_SPEED_ADJUSTMENT_SHARE: f64 = 0.35;

/// The paths through the air that a flock's members share.
pub(super) struct SharedPaths {
    pub to_target: AirPaths,
    pub to_leader: AirPaths,
}

/// What members change in their flock's mission.
#[derive(Clone, Copy)]
pub(super) struct MissionUpdate {
    spin: Option<f64>,
    is_leaderless: bool,
    has_passed_stop: bool,
}

impl MissionUpdate {
    /// The earlier members choose the spin.
    pub fn merge(&mut self, later: Self) {
        self.spin = self.spin.or(later.spin);
        self.is_leaderless |= later.is_leaderless;
        self.has_passed_stop |= later.has_passed_stop;
    }

    pub fn apply(self, mission: &mut Mission) {
        (mission.spin, mission.is_leaderless) = (self.spin, self.is_leaderless);
        if self.has_passed_stop {
            mission.pass_stop();
        }
    }
}

/// A mission as one member pursues it.
struct Pursuit<'a> {
    mission: &'a Mission,
    target: Target,
    /// 0 for a member that carries out the mission alone.
    flock_radius: f64,
    spin: &'a mut Option<f64>,
    air_paths: Access<'a, AirPaths>,
}

/// Finds the desired course of each member of one flock during one step.
#[derive(Clone)]
pub(super) struct CoursePlanner<'a> {
    params: &'a FlockParams,
    mission: &'a Mission,
    target: Target,
    centroid: DVec3,
    /// Only a large flock that circles has one.
    folding: Option<Folding>,
    /// The leader's row, and whether the leader has finished its order.
    leader: Option<(usize, bool)>,
    pub update: MissionUpdate,
    waypoints: WaypointFinder<'a>,
    /// The last noise time, with the circle's swell and drift at that time.
    circle_noise: Option<(f64, [DVec2; 2])>,
}

impl<'a> CoursePlanner<'a> {
    pub fn new(
        flock: &mut Flock,
        mission: &'a Mission,
        params: &'a FlockParams,
        steering: &Steering<'_>,
        rows: &[usize],
    ) -> Self {
        let (agents, target) = (steering.agents, mission.target(steering, rows[0]));
        let centroid = agents.mean_xyz(rows);
        let leader = params.has_leader.then(|| {
            let headings = || rows.iter().map(|&row| agents.forward(row));
            let onward = match target {
                Target::Pass(to) | Target::Stay(to, _) | Target::Exit(to, _) => {
                    to.xy() - centroid.truncate()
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
                params,
                [centroid, onward.extend(0.0)],
            )
        });
        flock.leader = leader.flatten().map(|row| agents.id(row));
        let leader = leader.flatten().map(|row| (row, steering.task(row).is_done(steering.time)));
        let waypoints = WaypointFinder::new(params);
        let is_circling =
            matches!(target, Target::Stay(..)) && mission.spin.is_some() && leader.is_none();
        let folding = is_circling.then(|| Folding::of(params, steering, rows, centroid)).flatten();
        Self {
            params,
            target,
            centroid,
            folding,
            leader,
            mission,
            update: MissionUpdate {
                spin: mission.spin,
                is_leaderless: mission.is_leaderless,
                has_passed_stop: false,
            },
            waypoints,
            circle_noise: None,
        }
    }

    #[inline]
    pub fn course_of(
        &mut self,
        paths: &mut Access<'_, SharedPaths>,
        steering: &mut ChunkSteering<'_>,
        member: FlockMember,
        (boid, task): (&mut Boid, &mut SwarmTask),
    ) -> DesiredCourse {
        let SwarmTask { progress, own_mission } = task;
        if let Some(own) = own_mission {
            return self.pursue_alone(
                own,
                paths.get_mut().is_some(),
                steering,
                member,
                (boid, progress),
            );
        }
        let (mission, target) = (self.mission, self.target);
        let ignores_leader = matches!(target, Target::Exit(..) | Target::Standstill)
            || self.update.is_leaderless
            || mission.landing_area().is_some();
        // Once the leader has arrived, each member has to reach the goal itself.
        let must_arrive = mission.is_on_last_leg() && (!progress.is_done || progress.is_blocked);
        let leader = self.leader.filter(|&(leader, is_done)| {
            leader != member.row && !ignores_leader && !(is_done && must_arrive)
        });
        if std::mem::replace(&mut boid.is_following, leader.is_some()) != leader.is_some() {
            steering.clear_path(member.row);
            boid.waypoint = None;
        }
        if let Some((leader, _)) = leader {
            progress.is_done |= mission.is_over(steering.time);
            let air_paths = paths.part(|it| &it.to_leader, |it| &mut it.to_leader);
            return self.follow_leader(air_paths, leader, steering, member, boid);
        }
        let leads = self.leader.is_some_and(|(leader, _)| leader == member.row);
        let flock_radius = if leads { 0.0 } else { self.params.radius };
        let (mut spin, air_paths) =
            (self.update.spin, paths.part(|it| &it.to_target, |it| &mut it.to_target));
        let pursuit = Pursuit { mission, target, flock_radius, spin: &mut spin, air_paths };
        let (desired, has_passed_stop) = self.pursue(pursuit, steering, member, (boid, progress));
        self.update.spin = spin;
        self.update.has_passed_stop |= has_passed_stop;
        if !progress.has_broken_away {
            let Some(folding) = self.folding.as_ref().filter(|_| !desired.is_urgent) else {
                return self.kept_together(desired, member, None);
            };
            let (flow, distance) = folding.at(member.position - self.centroid);
            return self.kept_together(desired, member, Some(distance)).carried(flow);
        }
        self.update.is_leaderless |= leads;
        DesiredCourse { weight: 3.0 * desired.weight, is_urgent: true, ..desired }
    }

    /// For a flyer with an order of its own. The whole flock has one search a step, so only a chunk
    /// that runs alone `may_search`.
    fn pursue_alone(
        &mut self,
        mission: &mut Mission,
        may_search: bool,
        steering: &mut ChunkSteering<'_>,
        member: FlockMember,
        state: (&mut Boid, &mut SwarmProgress),
    ) -> DesiredCourse {
        let (mut paths, mut spin) = (std::mem::take(&mut mission.air_paths), mission.spin);
        let air_paths =
            if may_search { Access::Exclusive(&mut paths) } else { Access::Shared(&paths) };
        let target = mission.target(steering, member.row);
        let pursuit = Pursuit { mission, target, flock_radius: 0.0, spin: &mut spin, air_paths };
        let (desired, has_passed_stop) = self.pursue(pursuit, steering, member, state);
        (mission.air_paths, mission.spin) = (paths, spin);
        if has_passed_stop {
            mission.pass_stop();
        }
        DesiredCourse { weight: 3.0 * desired.weight, is_urgent: true, ..desired }
    }

    /// Also tells whether the member has passed a stop.
    #[inline(always)]
    fn pursue(
        &mut self,
        Pursuit { mission, target, flock_radius, spin, air_paths }: Pursuit<'_>,
        steering: &mut ChunkSteering<'_>,
        member: FlockMember,
        (boid, progress): (&mut Boid, &mut SwarmProgress),
    ) -> (DesiredCourse, bool) {
        progress.is_done |= mission.is_over(steering.time);
        let traits = steering.agents.traits(member.row);
        let (cruise_speed, turning_radius, body_radius) =
            (traits.speed, traits.turning_radius(), traits.radius);
        let goal = match target {
            Target::Nothing => return (DesiredCourse::FREE, false),
            Target::Standstill => {
                return (DesiredCourse { speed_share: 0.0, ..DesiredCourse::FREE }, false);
            }
            Target::Velocity(velocity) => {
                let desired = DesiredCourse::along(velocity.extend(0.0), false);
                return (
                    DesiredCourse {
                        speed_share: desired.distance / cruise_speed,
                        distance: f64::INFINITY,
                        ..desired
                    },
                    false,
                );
            }
            Target::Prey(follow_target) => {
                let Some(prey) =
                    steering.find_followed(follow_target, member.row, &mut progress.prey)
                else {
                    return (DesiredCourse::FREE, false);
                };
                // A flyer goes for a walker's body, and not for its feet.
                let (body_centre, feet) =
                    (steering.agents.ball(prey).0, steering.agents.feet(prey));
                if self.params.altitude.is_some() { body_centre.to_array().into() } else { feet }
            }
            Target::Pass(goal) | Target::Stay(goal, _) | Target::Exit(goal, _) => goal,
        };
        let Some(next) = self.waypoints.next(air_paths, goal, steering, member, boid) else {
            return (DesiredCourse::FREE, false);
        };
        let min_radius = if let Target::Stay(_, min_radius) = target { min_radius } else { 0.0 };
        let circle_radius = min_radius.max(circle_radius(traits, flock_radius));
        // A flyer can circle a solid that holds its goal, but a runner has to get near the goal.
        let reach = if self.params.altitude.is_some() {
            circle_radius
        } else {
            self.params.radius.max(cruise_speed)
        };
        let ends_short = next.shortfall > target.reach(body_radius).unwrap_or(reach);
        let leg = Leg { distance_left: next.distance_left, is_straight: !next.is_turn, ends_short };
        if mission.landing_area().is_none() {
            progress.update(mission, leg, steering, member.row);
        }
        let solo = self.solo_velocity(next.offset, progress.has_broken_away, steering, member);
        let (offset, has_height) = (next.offset, next.has_height);
        let skips_stop = matches!(target, Target::Pass(_)) && progress.skips_stop();
        let straight = DesiredCourse::along(offset, has_height);
        let desired = match target {
            _ if next.is_turn => {
                DesiredCourse::towards_turn(relaxed_offset(offset, flock_radius, member))
            }
            Target::Pass(_) => {
                let near = (PASS_STOP_SECONDS * cruise_speed).max(2.0 * turning_radius)
                    + flock_radius / 3.0
                    + next.overshoot;
                let desired =
                    DesiredCourse::along(relaxed_offset(offset, flock_radius, member), has_height);
                return (DesiredCourse { solo, ..desired }, straight.distance < near || skips_stop);
            }
            Target::Exit(_, exit) if !ends_short => {
                if straight.distance - next.overshoot <= (exit - next.shortfall).max(body_radius) {
                    steering.leave(member.row);
                }
                homing(straight, member, boid, turning_radius, cruise_speed)
            }
            Target::Prey(_) if !ends_short => DesiredCourse {
                speed_share: 1.0 + MAX_SPEED_ADJUSTMENT_SHARE,
                ..homing(straight, member, boid, turning_radius, cruise_speed)
            },
            _ => {
                if mission.is_on_last_leg()
                    && straight.distance - next.overshoot < 1.5 * circle_radius + flock_radius
                {
                    progress.arrive(ends_short, steering, member.row);
                }
                let noise_time = steering.time * cruise_speed / (3.0 * circle_radius);
                let (offset, circle_radius) = self.drifting_circle(
                    offset,
                    has_height,
                    [circle_radius, flock_radius],
                    noise_time,
                    member,
                );
                circling(spin, offset, has_height, [circle_radius, flock_radius], member)
            }
        };
        (DesiredCourse { solo, ..desired }, skips_stop)
    }

    /// The velocity of a runner that follows its path alone.
    #[inline]
    fn solo_velocity(
        &self,
        offset: DVec3,
        has_broken_away: bool,
        steering: &mut ChunkSteering<'_>,
        member: FlockMember,
    ) -> Option<DVec2> {
        let waypoint =
            self.params.altitude.is_none().then(|| (member.position + offset).truncate())?;
        solo_velocity(steering, member.row, waypoint, has_broken_away)
    }

    /// The offset of the circle's centre, and its radius. Both change once per unit of
    /// `noise_time`.
    #[inline]
    fn drifting_circle(
        &mut self,
        offset: DVec3,
        has_height: bool,
        [circle_radius, flock_radius]: [f64; 2],
        noise_time: f64,
        member: FlockMember,
    ) -> (DVec3, f64) {
        // The circle swells and drifts, so that no two rounds are alike.
        let seeds = [self.params.seed, !self.params.seed];
        let cached = self.circle_noise.filter(|cached| cached.0 == noise_time);
        let circle_noise = cached.unwrap_or_else(|| {
            (
                noise_time,
                seeds.map(|seed| Random::smooth_noise(seed, noise_time) * CIRCLE_NOISE_SHARE),
            )
        });
        let (_, [swell, drift]) = *self.circle_noise.insert(circle_noise);
        let rise = if has_height { swell.y * flock_radius } else { 0.0 };
        let (offset, circle_radius) =
            (offset + (drift * circle_radius).extend(rise), circle_radius * (1.0 + swell.x));
        // Members take the course that suits the flock's centroid, as pigeons do. On circles of
        // their own, the inner members would lap the outer ones and tear the flock apart.
        let from_centroid = (member.position - self.centroid).with_z(0.0);
        let in_flock = plane::ease(4.0 - from_centroid.length() / flock_radius.max(1e-9));
        let share = in_flock * plane::ease(4.0 - (offset + from_centroid).length() / circle_radius);
        (offset + from_centroid * if flock_radius > 0.0 { share } else { 0.0 }, circle_radius)
    }

    /// Keeps the member behind the leader, heading the same way.
    fn follow_leader(
        &mut self,
        air_paths: Access<'_, AirPaths>,
        leader: usize,
        steering: &mut ChunkSteering<'_>,
        member: FlockMember,
        boid: &mut Boid,
    ) -> DesiredCourse {
        let goal = steering.agents.feet(leader);
        let Some(next) = self.waypoints.next(air_paths, goal, steering, member, boid) else {
            return DesiredCourse::FREE;
        };
        let offset = next.offset;
        if next.is_turn {
            return DesiredCourse {
                solo: self.solo_velocity(offset, false, steering, member),
                ..DesiredCourse::towards_turn(offset)
            };
        }
        let (forward, speed) = steering.agents.velocity(leader).normalize_and_length();
        let trailing_distance = self.params.radius + f64::from(self.params.flocking.separation);
        let to_slot = (offset - forward * trailing_distance) / trailing_distance;
        let leader_speed_share = speed / steering.agents.traits(member.row).speed;
        DesiredCourse {
            direction: (forward + to_slot * plane::ease(to_slot.length() / 2.0))
                .normalize_or_zero(),
            speed_share: (leader_speed_share
                + MAX_SPEED_ADJUSTMENT_SHARE * to_slot.dot(member.forward).clamp(-1.0, 1.0))
            .max(MAX_SPEED_ADJUSTMENT_SHARE),
            ..DesiredCourse::along(offset, true)
        }
    }

    /// Under an order, outlying members close up with the flock, and a leader waits for the flock.
    /// In a flock that folds, a member is as far out as it would be in a ball.
    #[inline]
    fn kept_together(
        &self,
        desired: DesiredCourse,
        member: FlockMember,
        distance_in_ball: Option<f64>,
    ) -> DesiredCourse {
        if desired.direction == DVec3::ZERO || matches!(self.target, Target::Prey(_)) {
            return desired;
        }
        let (inward, distance) = (self.centroid - member.position).normalize_and_length();
        if desired.direction.dot(member.forward) < 0.0
            && self.leader.is_none()
            && distance < self.params.radius.min(desired.distance)
        {
            // In an about-turn, all members turn to the side that suits the centroid.
            return DesiredCourse {
                direction: (desired.direction * desired.distance.min(1e6) - inward * distance)
                    .normalize_or_zero(),
                ..desired
            };
        }
        let range = self.params.radius * if self.leader.is_some() { 2.5 } else { 0.8 };
        let distance = distance_in_ball.unwrap_or(distance);
        let pull = plane::ease(distance / range - 1.0) * self.params.cohesion.min(1.0);
        // A member that is rounding an obstacle cannot head straight for the flock.
        let aside = if self.leader.is_some() || desired.is_urgent { 0.0 } else { 0.7 * pull };
        DesiredCourse {
            direction: (desired.direction + inward * aside).normalize_or_zero(),
            speed_share: (desired.speed_share
                + MAX_SPEED_ADJUSTMENT_SHARE * pull * inward.dot(desired.direction))
            .max(desired.speed_share.min(1.0 - MAX_SPEED_ADJUSTMENT_SHARE)),
            ..desired
        }
    }
}
