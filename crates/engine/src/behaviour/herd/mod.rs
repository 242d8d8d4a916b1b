//! Herds. Each animal seeks the herd's centre plus a noise of its own, so those outside press inward
//! and the herd jostles. Alarm spreads from one to the next, and fades.

mod alarm;
mod elbows;
mod travel;

use muster_geom::{DVec2, Point, Random, plane};
use serde::{Deserialize, Serialize};

use self::alarm::Alarm;
use crate::behaviour::interface::Behaviour;
use crate::goal::{
    GroupGoal, HerdingBias, Mission, Steering, SwarmGoal, SwarmProgress, Target, solo_velocity,
};
use crate::spec::Kind;
use crate::state::{Column, Context, DesiredMotion, GroupState, Sparse};

/// An animal makes for the middle of a pen at this share of its pace, and from afar for its herd at this one.
const PRESSING: f64 = 0.08;
const REJOINING: f64 = 0.8;
/// The noise, as a share of its pace, and the seconds after which it has changed.
const JOSTLE: f64 = 0.6;
const NOISE_LASTS: f64 = 5.0;
/// It takes this share of its speed from its nearest neighbour.
const MATCHING: f64 = 0.3;
/// A driven animal leans this much towards the way to the pen, against 1 away from the shepherd.
const LEANING: f64 = 0.9;
/// One who flees makes for the others by this much.
const HUDDLING: f64 = 0.5;
/// While a shepherd alarms any, the calm ones move on at this share of their pace.
const MOVING_ON: f64 = 1.1;
/// Its wish follows its urges at this rate a second, and three times as fast in alarm.
const EASING: f64 = 2.0;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct HerdBehaviour {
    /// For the agents that a herd steers. An animal keeps its entry from one order to the next.
    animals: Sparse<Animal>,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
struct Animal {
    alarm: Alarm,
    urge: DVec2,
}

impl HerdBehaviour {
    /// From 0 to 1; 0 for an agent that no herd steers.
    pub fn alarm(&self, row: usize) -> f64 {
        self.animals.get(row).map_or(0.0, |animal| animal.alarm.level)
    }

    /// Lets an animal that was restored from a snapshot go on at its velocity.
    pub fn resume(&mut self, row: usize, velocity: DVec2, level: f64) {
        if let Some(animal) = self.animals.get_mut(row) {
            *animal = Animal {
                alarm: Alarm { level, away: velocity.normalize_or_zero() },
                urge: velocity,
            };
        }
    }
}

impl Behaviour for HerdBehaviour {
    fn steer_group(
        &mut self,
        steering: &mut Steering<'_>,
        group: &GroupState,
        goal: &mut GroupGoal,
    ) {
        if let (Kind::Herd, GroupGoal::Swarm(goal)) = (group.kind, goal) {
            self.steer(steering, group, goal);
        }
    }

    fn restart(&mut self, row: usize, swarm: Option<Kind>) {
        self.animals.keep_or_insert_if(row, swarm == Some(Kind::Herd));
    }

    fn remove_rows(&mut self, sorted_rows: &[usize]) {
        self.animals.remove_rows(sorted_rows);
    }

    fn is_sound(&self, context: Context<'_>) -> bool {
        self.animals.has_rows(context.agents.len())
    }
}

/// What all of a herd go by in one step.
struct Herd<'a> {
    target: Target,
    centroid: Point,
    radius: f64,
    spacing: f64,
    jostle: f64,
    /// The greatest alarm of any animal, while the herd is driven; else 0.
    unrest: f64,
    mission: &'a Mission,
    has_passed: bool,
}

impl HerdBehaviour {
    fn steer(&mut self, steering: &mut Steering<'_>, group: &GroupState, goal: &mut SwarmGoal) {
        let SwarmGoal { mission, step, .. } = goal;
        let Some((&first, centroid)) = step.rows.first().zip(step.centroid) else { return };
        let mut herd = Herd {
            target: mission.target(steering, first),
            centroid: centroid.point,
            radius: centroid.radius,
            spacing: group.settings.spacing_or_default(group.kind),
            jostle: JOSTLE * group.settings.jostle_or_default(),
            unrest: step
                .rows
                .iter()
                .take(step.biases.len())
                .map(|&row| self.alarm(row))
                .fold(0.0, f64::max),
            mission,
            has_passed: false,
        };
        for (member, &row) in step.rows.iter().enumerate() {
            let Some(mut animal) = self.animals.get(row).copied() else { continue };
            let danger = step.threats.at(steering.agents.xyz(row));
            animal.alarm.follow(danger, steering, &self.animals, row, herd.spacing);
            steering.with_swarm_task(row, |steering, task| {
                herd.steer(steering, row, &mut animal, &mut task.progress, step.biases.get(member));
            });
            self.animals.get_mut(row).into_iter().for_each(|stored| *stored = animal);
        }
        if herd.has_passed {
            mission.pass_stop();
        }
    }
}

impl Herd<'_> {
    fn steer(
        &mut self,
        steering: &mut Steering<'_>,
        row: usize,
        animal: &mut Animal,
        progress: &mut SwarmProgress,
        bias: Option<&HerdingBias>,
    ) {
        let (speed, alarm) = (steering.agents.traits(row).speed, animal.alarm.level);
        progress.is_done |= self.mission.is_over(steering.time);
        let (mut calm, alone) = self.calm_urge(steering, row, (progress, alarm), bias);
        // In a large herd the alarm is spent before it gets to the front, which would bar the way.
        if let Some(bias) = bias.filter(|bias| !bias.is_stray && bias.room < 1.0) {
            calm = calm.lerp(bias.way * speed * MOVING_ON, self.unrest * (1.0 - bias.room));
        }
        let urge = calm.lerp(self.flight(steering, row, &animal.alarm, bias), alarm);
        let urge = matched(urge, steering, row);
        let urge = bias.map_or(urge, |bias| bias.kept_in(urge));
        animal.urge += (urge - animal.urge) * (EASING * (1.0 + 2.0 * alarm) * steering.dt);
        let share = animal.urge.length() / speed;
        let is_grazing = matches!(self.target, Target::Nothing | Target::Standstill);
        let haste = if is_grazing { alarm } else { alarm.max(plane::ease(2.5 * share - 1.3)) };
        let velocity = elbows::mindful(animal.urge, steering, row, self.spacing, haste);
        let velocity = alone.unwrap_or(bias.map_or(velocity, |bias| bias.kept_in(velocity)));
        animal.urge = alone.unwrap_or(animal.urge);
        let pace = velocity.length() / speed;
        let facing = (pace > 0.06).then(|| plane::angle_of(velocity).to_degrees());
        let is_idle = alone.is_none() && pace < 0.4;
        steering.desire(row, DesiredMotion::at(velocity).facing(facing).idle_if(is_idle));
    }

    /// Also its velocity, if it goes by its way alone.
    fn calm_urge(
        &mut self,
        steering: &mut Steering<'_>,
        row: usize,
        (progress, alarm): (&mut SwarmProgress, f64),
        bias: Option<&HerdingBias>,
    ) -> (DVec2, Option<DVec2>) {
        let (point, pace) = (steering.agents.point(row), steering.agents.traits(row).speed);
        let (seed, time) = (steering.agents.seed(row), steering.time / NOISE_LASTS);
        // It grazes for a while, and then takes a few steps.
        let restlessness = plane::ease(0.6 + 1.5 * Random::smooth_noise(!seed, 1.5 * time).x);
        let noise = Random::smooth_noise(seed, time) * self.jostle;
        let (inward, apart) = (self.centroid.xy() - point).normalize_and_length();
        let mut alone = bias.and_then(|bias| bias.alone);
        let errand = match (bias, self.target) {
            (Some(bias), _) if bias.is_stray => bias.way * REJOINING,
            (Some(bias), _) if bias.is_in => bias.way * PRESSING * (1.0 + 3.0 * (1.0 - bias.room)),
            // Those in front wait for the rest, and do not turn back into them.
            (Some(bias), _) => {
                (inward - bias.way * inward.dot(bias.way).min(0.0))
                    * self.press(apart, restlessness)
            }
            (None, Target::Velocity(velocity)) => velocity / pace + inward * self.press(apart, 0.0),
            (None, _) => {
                self.aim(steering, row, progress).map_or(DVec2::ZERO, |aim| {
                    let errand = self.on_its_way(steering, row, aim, progress, restlessness);
                    // A herd that flees keeps together.
                    alone = solo_velocity(steering, row, aim, progress.has_broken_away)
                        .filter(|_| alarm < 0.5);
                    errand
                })
            }
        };
        (plane::cap(errand + noise * restlessness, 1.0) * pace, alone)
    }

    /// The share of its pace at which it makes for a centre that is this far off.
    fn press(&self, distance: f64, restlessness: f64) -> f64 {
        let share = distance / self.radius;
        REJOINING
            * plane::ease((share - 0.2) / 1.4)
            * restlessness.max(plane::ease(2.0 * share - 1.0))
    }

    /// Away from the threat and along any wall, towards the others, and perhaps towards the pen.
    fn flight(
        &self,
        steering: &Steering<'_>,
        row: usize,
        alarm: &Alarm,
        bias: Option<&HerdingBias>,
    ) -> DVec2 {
        let (traits, mut away) = (steering.agents.traits(row), alarm.away);
        for wall in steering.walls(row) {
            let normal = wall.normal.as_dvec2();
            away -= normal * away.dot(normal).min(0.0);
        }
        let inward =
            plane::cap((self.centroid.xy() - steering.agents.point(row)) / self.radius, 1.0);
        // Those in front do not turn back into the rest, but for a little.
        let inward = inward - alarm.away * 0.7 * inward.dot(alarm.away).min(0.0);
        // Nor does a driven one make for a heart that is round a corner.
        let inward = inward
            * bias.map_or(1.0, |bias| {
                if steering.path(row).is_straight() && !bias.is_in { 1.0 } else { 0.2 }
            });
        let leaning = bias.map_or(DVec2::ZERO, |bias| bias.way * LEANING);
        plane::cap(away + HUDDLING * inward + leaning, 1.0) * traits.max_speed * 0.9
    }
}

/// The urge, with its speed drawn towards that of the nearest of the herd.
fn matched(urge: DVec2, steering: &Steering<'_>, row: usize) -> DVec2 {
    let agents = steering.agents;
    let mut fellows = steering.group_neighbours(row);
    fellows.next().map_or(urge, |nearest| {
        let (theirs, speed) = (agents.velocity_xy(nearest), urge.length());
        // One who has no urge of its own drifts the way that its neighbour goes.
        (urge + theirs * MATCHING).normalize_or_zero()
            * (speed + MATCHING * (theirs.length() - speed))
    })
}
