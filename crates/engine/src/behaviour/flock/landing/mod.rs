//! Flyers that land, perch and take off.
//!
//! A flock that is to land circles low over the area. Each member chooses a free spot that it can
//! see, and from then until it is back in the air, this module steers it in place of the flock.

mod choice;
mod perch;
mod surroundings;
mod wave;

use muster_geom::{Area, Bounds, DVec2, DVec3, Point, Random};
use muster_nav::internal::Airspace;
use serde::{Deserialize, Serialize};

use self::choice::Chooser;
use self::perch::{Perch, Phase};
use self::surroundings::Surroundings;
use super::courses::circle_radius;
use super::rules::FlockParams;
use super::{Boid, Flock, FlockBehaviour};
use crate::goal::{Mission, Steering, SwarmGoal, Target, Threats};
use crate::path::{Roost, is_spot};
use crate::state::{ColumnStorage, Context, GroupState, Sparse};
use crate::types::GroupId;

/// A flock circles this much travel time above the surfaces on which it is to land.
const CIRCLE_HEIGHT_SECONDS: f64 = 0.9;
/// Once over the area, each member flies on for up to this long before it looks for a spot.
const MAX_HESITATION_SECONDS: f64 = 3.5;
/// A member that has looked for a spot for this long is reported as blocked. It keeps looking.
const PATIENCE_SECONDS: f64 = 20.0;
/// A frightened flock stays up for this long.
const WARY_SECONDS: f64 = 8.0;
/// A flyer looks for threats, and checks that its spot is still one, once in this many steps.
const STEPS_PER_CHECK: u64 = 2;
/// Keeps the random numbers for a flyer's hesitation apart from its other random numbers.
const HESITATION_STREAM: u64 = u64::from_be_bytes(*b"\0\0\0\0land");

/// The flyers of all flocks that are to land, or are not yet back in their flocks.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Landers {
    perches: Sparse<Perch>,
    #[serde(skip)]
    surroundings: Surroundings,
}

/// What the members of one flock share.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct FlockLanding {
    /// False once no member is to land or has a perch, until the flock gets an order.
    pub is_active: bool,
    /// After a fright, no member lands before this time, in seconds.
    pub wary_until: Option<f64>,
    /// The areas in which members are to land.
    roosts: Vec<Roost>,
}

impl FlockLanding {
    pub fn forget_surveys(&mut self) {
        self.roosts.clear();
    }

    pub fn is_sound(&self) -> bool {
        self.roosts.iter().all(Roost::is_sound)
    }
}

impl Landers {
    /// A flyer with a new task looks for a spot afresh.
    pub fn restart(&mut self, row: usize) {
        if self.perches.get(row).is_some_and(|perch| perch.phase == Phase::Seeking) {
            self.perches.take(row);
        }
    }

    pub fn remove_rows(&mut self, sorted_rows: &[usize]) {
        self.perches.remove_rows(sorted_rows);
    }

    pub fn is_sound(&self, count: usize) -> bool {
        self.perches.has_rows(count)
            && self.perches.rows().filter_map(|row| self.perches.get(row)).all(Perch::is_sound)
    }
}

impl FlockBehaviour {
    /// The spot that a flyer sits on or is on its way to.
    pub fn spot(&self, row: usize) -> Option<DVec3> {
        self.landers.perches.get(row)?.claim()
    }

    pub fn is_taking_off(&self, row: usize) -> bool {
        self.landers.perches.get(row).is_some_and(|perch| perch.phase == Phase::Rising)
    }

    /// Until when a flock that was frightened stays up, in seconds.
    pub fn wary_until(&self, group: GroupId) -> Option<f64> {
        self.flocks.get(&group)?.landing.wary_until
    }

    pub fn resume_wariness(&mut self, group: GroupId, until: Option<f64>) {
        self.flocks.get_mut(&group).into_iter().for_each(|it| it.landing.wary_until = until);
    }

    /// Gives a flyer that is new or restored this spot. Without one, it is taking off.
    pub fn give_spot(&mut self, context: &Context<'_>, row: usize, spot: Option<DVec3>) {
        let perch = match spot {
            Some(spot) => Perch::descending(spot, context, row),
            None => Perch::new(Phase::Rising, None, context, row),
        };
        let is_there = spot.is_some() && context.agents.velocity(row) == DVec3::ZERO;
        let phase = if is_there { Phase::Sitting } else { perch.phase };
        self.landers.perches.set(row, Some(Box::new(Perch { phase, ..perch })));
        self.has_new_tasks = true;
    }

    /// Steers the members that have left the flock for a spot, and takes them out of the step's rows.
    pub(super) fn steer_landers(
        &mut self,
        steering: &mut Steering<'_>,
        group: &GroupState,
        SwarmGoal { mission, step, .. }: &mut SwarmGoal,
    ) {
        let Self { flocks, landers: Landers { perches, surroundings }, boids, .. } = self;
        let (context, rows) = (**steering, &mut step.rows);
        let (Some(Flock { landing, .. }), Some(air)) =
            (flocks.get_mut(&group.id), context.terrain.air())
        else {
            return;
        };
        landing.wary_until.take_if(|until| context.time >= *until);
        let roost_of = landing.survey(steering, group, mission, (rows, air));
        let own_perches = || rows.iter().filter_map(|&row| perches.get(row));
        landing.is_active = !landing.roosts.is_empty() || own_perches().next().is_some();
        if !landing.is_active {
            return;
        }
        let spots = own_perches().filter_map(|perch| Some(perch.claim()?.truncate()));
        let areas = landing.roosts.iter().map(|roost| roost.bounds);
        let bounds = areas.fold(Bounds::of(spots), Bounds::union);
        if bounds != Bounds::EMPTY {
            surroundings.gather(&context, perches, bounds);
        }
        landing.take_fright(perches, rows, &step.threats, &context);
        let roost = |member: usize| roost_of[member].map(|index| &landing.roosts[index]);
        let is_wanted = |member: usize, spot| {
            landing.wary_until.is_none() && roost(member).is_some_and(|it| it.holds(spot))
        };
        send_off(perches, rows, is_wanted, mission, steering);
        let mut chooser = Chooser { context, air, threats: &step.threats, surroundings };
        let flock_radius = FlockParams::of(group, rows.len(), context.time).radius;
        let mut members = 0..;
        rows.retain(|&row| {
            let roost = members.next().and_then(roost);
            let perch = perches.take(row).or_else(|| {
                roost.map(|_| Box::new(Perch::new(Phase::Seeking, None, &context, row)))
            });
            let Some(mut perch) = perch else { return true };
            match roost.filter(|_| perch.phase == Phase::Seeking) {
                Some(roost) => {
                    let own = steering.own_mission_mut(row);
                    let paths = own.map_or(&mission.air_paths, |own| &own.air_paths);
                    let waypoint = boids.get(row).and_then(|boid| paths.locate(boid.waypoint?));
                    let is_near = waypoint.is_some_and(|(_, ends_short)| ends_short)
                        || is_over(roost, flock_radius, &context, row);
                    let may_land = is_near && landing.wary_until.is_none();
                    seek(&mut perch, may_land.then_some(roost), &mut chooser, steering, row);
                }
                None => keep_or_leave(&mut perch, roost, &mut chooser, row),
            }
            let motion = perch.advance(&context, row);
            if let Some(motion) = motion {
                steering.desire(row, motion);
                boids.get_mut(row).into_iter().for_each(|boid| *boid = Boid::default());
            }
            if perch.phase == Phase::Sitting && perch.departure.is_none() {
                steering.end_landing(row, true);
            }
            perches.set(row, (motion.is_some() || roost.is_some()).then_some(perch));
            motion.is_none()
        });
    }
}

impl FlockLanding {
    /// Has each mission to land circle over its area. Returns for each of the rows the index of its roost.
    fn survey(
        &mut self,
        steering: &mut Steering<'_>,
        group: &GroupState,
        mission: &mut Mission,
        (rows, air): (&[usize], &Airspace),
    ) -> Vec<Option<usize>> {
        let (agents, traits, mut known) =
            (steering.agents, group.traits, std::mem::take(&mut self.roosts));
        let [_, highest] = group.settings.altitude.unwrap_or_default();
        let mut survey = |area: &Area| match known.iter().position(|roost| roost.area == *area) {
            Some(index) => known.remove(index),
            None => {
                let is_indoors = |&row: &usize| is_under_roof(air, agents.xyz(row));
                Roost::survey(area, air, traits.radius, highest, rows.iter().all(is_indoors))
            }
        };
        let mut roost_of = |mission: &mut Mission| {
            let area = mission.landing_area()?;
            let index = self.roosts.iter().position(|it| it.area == *area).unwrap_or_else(|| {
                self.roosts.push(survey(area));
                self.roosts.len() - 1
            });
            let lookout = self.roosts[index].lookout;
            let low = lookout.z().map(|z| z + CIRCLE_HEIGHT_SECONDS * traits.speed);
            // A frightened flock keeps to its own altitudes, unless the roost is above those.
            let z = low.filter(|&low| self.wary_until.is_none() || low > highest);
            mission.circle_over(Point::on(lookout.xy(), z));
            Some(index)
        };
        let shared = roost_of(mission);
        rows.iter()
            .map(|&row| steering.own_mission_mut(row).map_or(shared, &mut roost_of))
            .collect()
    }

    /// A threat near any sitting member puts up the whole flock, from that member outwards.
    fn take_fright(
        &mut self,
        perches: &mut Sparse<Perch>,
        rows: &[usize],
        threats: &Threats,
        context: &Context<'_>,
    ) {
        if threats.is_empty() {
            return;
        }
        let stays = |&row: &usize| {
            perches.get(row).is_some_and(|it| it.claim().is_some() && it.departure.is_none())
        };
        let staying = || rows.iter().copied().filter(stays);
        let watchers = staying().filter(|&row| {
            context.tick(row).is_every(STEPS_PER_CHECK)
                && perches.get(row).is_some_and(Perch::is_down)
        });
        let dangers = watchers.map(|row| context.agents.xyz(row)).map(|at| (at, threats.at(at)));
        let worst = dangers.max_by(|a, b| a.1.nearness.total_cmp(&b.1.nearness));
        if let Some((origin, danger)) = worst.filter(|(_, danger)| danger.nearness > 0.0) {
            let (away, rows) = (danger.away.truncate(), staying().collect::<Vec<_>>());
            let way = |at: DVec3| away + (at - origin).truncate().normalize_or_zero();
            wave::send(perches, &rows, origin, way, context);
            self.wary_until = Some(context.time + WARY_SECONDS);
        }
    }
}

fn is_under_roof(air: &Airspace, point: DVec3) -> bool {
    let mut is_under = false;
    air.surfaces_at(point.truncate(), |it| is_under |= it.point.z > point.z);
    is_under
}

/// Times the departure of the members whose spots are no longer wanted. Those of the flock's own
/// order go in a wave from the one that is nearest to the target, and the others each by itself.
fn send_off(
    perches: &mut Sparse<Perch>,
    rows: &[usize],
    is_wanted: impl Fn(usize, DVec3) -> bool,
    mission: &mut Mission,
    steering: &mut Steering<'_>,
) {
    let context = **steering;
    let send = |perches: &mut Sparse<Perch>, rows: &[usize], mission: &mut Mission| {
        let Some(&first) = rows.first() else { return };
        mission.take_off();
        let way = |at: DVec3| match mission.target(&context, first) {
            Target::Pass(to) | Target::Stay(to, _) | Target::Exit(to, _) => to.xy() - at.truncate(),
            Target::Velocity(velocity) => velocity,
            Target::Nothing | Target::Standstill | Target::Prey(_) => DVec2::ZERO,
        };
        let onward = way(context.agents.mean_xyz(rows)).extend(0.0);
        let points = rows.iter().map(|&row| context.agents.xyz(row));
        let foremost = points.max_by(|a, b| a.dot(onward).total_cmp(&b.dot(onward)));
        wave::send(perches, rows, foremost.unwrap_or_default(), way, &context);
    };
    let mut together = Vec::new();
    for (member, &row) in rows.iter().enumerate() {
        let spot = perches.get(row).filter(|it| it.departure.is_none()).and_then(Perch::claim);
        if spot.is_some_and(|spot| !is_wanted(member, spot)) {
            match steering.own_mission_mut(row) {
                Some(own) => send(perches, &[row], own),
                None => together.push(row),
            }
        }
    }
    send(perches, &together, mission);
}

/// Whether a flyer is as near to the roost as it gets by circling.
fn is_over(roost: &Roost, flock_radius: f64, context: &Context<'_>, row: usize) -> bool {
    let (traits, position) = (context.agents.traits(row), context.agents.xyz(row));
    let range = 1.5 * circle_radius(traits, flock_radius) + flock_radius;
    roost.bounds.distance(position.truncate()) <= range
        && roost
            .lookout
            .z()
            .is_none_or(|z| (position.z - z).abs() <= range + CIRCLE_HEIGHT_SECONDS * traits.speed)
}

/// Lets a flyer look for a spot while it has a roost at hand, and reports one that finds none.
fn seek(
    perch: &mut Perch,
    roost: Option<&Roost>,
    chooser: &mut Chooser<'_>,
    steering: &mut Steering<'_>,
    row: usize,
) {
    let Some(roost) = roost else {
        // The flyer's wait is put off, and not begun anew, as its circle may lead out of range.
        perch.since += steering.dt;
        return;
    };
    if steering.is_review_step(row) {
        let mut random = Random::keyed(&[steering.agents.seed(row), HESITATION_STREAM]);
        let most = if perch.has_missed { 0.0 } else { MAX_HESITATION_SECONDS };
        let seconds = steering.time - perch.since - random.between(0.0, most);
        if seconds > PATIENCE_SECONDS {
            steering.end_landing(row, false);
        }
        if seconds >= 0.0 {
            chooser.seek(perch, row, roost, seconds);
        }
    }
}

/// Has a flyer leave its spot if it is due to, or if it cannot have the spot any longer.
fn keep_or_leave(perch: &mut Perch, roost: Option<&Roost>, chooser: &mut Chooser<'_>, row: usize) {
    let (context, Some(spot)) = (chooser.context, perch.claim()) else { return };
    let (radius, is_review) = (context.agents.traits(row).radius, context.is_review_step(row));
    let is_lost = || match perch.phase {
        Phase::Descending { deadline } => {
            context.time > deadline
                || (is_review
                    && (!chooser.is_in_sight(spot, row) || chooser.threats.at(spot).nearness > 0.0))
        }
        // A game may have moved it.
        _ => context.agents.xyz(row).distance(spot) > 4.0 * radius,
    };
    let is_gone =
        || context.tick(row).is_every(STEPS_PER_CHECK) && !is_spot(chooser.air, spot, radius);
    let due = perch.departure.filter(|&(time, _)| context.time >= time).map(|(_, way)| way);
    let way = due
        .or_else(|| Some(chooser.surroundings.way_from_walker(spot, radius)?.truncate()))
        .or_else(|| (is_lost() || is_gone()).then_some(DVec2::ZERO));
    match (way, roost) {
        (Some(way), _) => perch.leave(way, chooser.air, &context, row),
        (None, Some(roost)) if is_review && perch.phase == Phase::Sitting => {
            chooser.fidget(perch, row, roost);
        }
        _ => {}
    }
}
