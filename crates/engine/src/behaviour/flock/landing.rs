//! Flyers that land, perch and take off.
//!
//! A flock that is to land circles low over the area. Each member chooses a free spot that it can
//! see, and from then until it is back in the air, this module steers it in place of the flock.

use muster_geom::{Area, Bounds, DVec3, Point};
use muster_nav::internal::Airspace;
use serde::{Deserialize, Serialize};

use super::courses::circle_radius;
use super::perching::{Chooser, Perch, Phase, Surroundings, send_off, take_fright};
use super::rules::FlockParams;
use super::{Boid, Flock, FlockBehaviour};
use crate::goal::{Mission, Steering, SwarmGoal};
use crate::path::Roost;
use crate::state::{ColumnStorage, Context, GroupState, Sparse};
use crate::types::GroupId;

/// A flock circles this much travel time above the surfaces on which it is to land.
const CIRCLE_HEIGHT_SECONDS: f64 = 0.9;
/// A frightened flock stays up for this long.
const WARY_SECONDS: f64 = 8.0;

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
            (flocks.get_mut(&group.id).filter(|_| !rows.is_empty()), context.terrain.air())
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
        if take_fright(perches, rows, &step.threats, &context) {
            landing.wary_until = Some(context.time + WARY_SECONDS);
        }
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
                    chooser.wait_for_spot(&mut perch, row, may_land.then_some(roost), steering);
                }
                None => chooser.keep_or_leave(&mut perch, row, roost),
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
            let Roost { lookout, is_indoors, .. } = self.roosts[index];
            let low = lookout.z().map(|z| z + CIRCLE_HEIGHT_SECONDS * traits.speed);
            let low = low.filter(|&low| !is_indoors || low < highest);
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
}

fn is_under_roof(air: &Airspace, point: DVec3) -> bool {
    let mut is_under = false;
    air.surfaces_at(point.truncate(), |it| is_under |= it.point.z > point.z);
    is_under
}

/// Whether a flyer is as near to the roost as it gets by circling, or the roost has nothing to land on.
fn is_over(roost: &Roost, flock_radius: f64, context: &Context<'_>, row: usize) -> bool {
    let (traits, position) = (context.agents.traits(row), context.agents.xyz(row));
    let range = 1.5 * circle_radius(traits, flock_radius) + flock_radius;
    roost.lookout.z().is_none_or(|z| {
        roost.bounds.distance(position.truncate()) <= range
            && (position.z - z).abs() <= range + CIRCLE_HEIGHT_SECONDS * traits.speed
    })
}
