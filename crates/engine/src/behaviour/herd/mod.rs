//! Herds. Each animal seeks the herd's centroid plus a noise of its own, so the outer animals press
//! inward and the herd jostles. Alarm spreads between neighbours, and fades.

mod spacing;
mod travel;

use muster_avoid::MAX_NEIGHBOURS;
use muster_geom::{DVec2, Point, Random, plane};
use serde::{Deserialize, Serialize};

use self::spacing::{LANES, Spacing};
use crate::behaviour::interface::{Behaviour, Planning};
use crate::goal::{
    Alarm, Chunk, ChunkSteering, GroupGoal, HerdingBias, Mission, States, Steering, SwarmGoal,
    SwarmProgress, SwarmStep, Target, Task, solo_velocity,
};
use crate::spec::Kind;
use crate::state::{AgentView, ColumnStorage, Context, DesiredMotion, GroupState, Sparse};

/// An animal in a pen heads for the middle at this share of its cruise speed.
const IN_PEN_SPEED_SHARE: f64 = 0.08;
/// An animal far from its herd heads back at this share of its cruise speed.
const REJOIN_SPEED_SHARE: f64 = 0.8;
/// The size of each animal's noise, as a share of its cruise speed.
const JOSTLE_SPEED_SHARE: f64 = 0.6;
/// An animal that covers its radius in less time than this jostles no faster for that.
const MIN_JOSTLE_BODY_SECONDS: f64 = 0.3;
const JOSTLE_PERIOD_SECONDS: f64 = 5.0;
/// An animal takes this share of its speed from its nearest neighbour.
const SPEED_MATCHING_SHARE: f64 = 0.3;
/// A fleeing, driven animal heads for the pen with this weight, against 1 away from the shepherd.
const HERDING_BIAS_WEIGHT: f64 = 0.9;
/// A fleeing animal heads for the centroid with this weight.
const FLEE_COHESION_WEIGHT: f64 = 0.5;
/// While a shepherd alarms any animal, the calm ones move at this share of their cruise speed.
const DRIVEN_SPEED_SHARE: f64 = 1.1;
/// How fast a calm animal's velocity follows the preferred one. Full alarm triples the rate.
const VELOCITY_SMOOTHING_PER_SECOND: f64 = 2.0;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct HerdBehaviour {
    /// For the agents that a herd steers. An animal keeps its entry from one order to the next.
    animals: Sparse<Animal>,
    /// No animal of any herd has alarm to pass on.
    #[serde(skip)]
    is_calm: bool,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
struct Animal {
    alarm: Alarm,
    smoothed_velocity: DVec2,
}

impl HerdBehaviour {
    /// From 0 to 1; 0 for an agent that no herd steers.
    pub fn alarm(&self, row: usize) -> f64 {
        self.animals.get(row).map_or(0.0, |animal| animal.alarm.level)
    }

    /// Lets an animal that was restored from a snapshot go on at its velocity.
    pub fn resume(&mut self, row: usize, velocity: DVec2, level: f64) {
        if let Some(animal) = self.animals.get_mut(row) {
            self.is_calm = false;
            *animal = Animal {
                alarm: Alarm { level, away: velocity.normalize_or_zero() },
                smoothed_velocity: velocity,
            };
        }
    }
}

impl Behaviour for HerdBehaviour {
    fn plan(&mut self, _: &mut Planning<'_>) {
        let mut animals = self.animals.rows().filter_map(|row| self.animals.get(row));
        self.is_calm = self.is_calm || animals.all(|animal| animal.alarm == Alarm::default());
    }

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

/// What all animals of a herd share during one step.
#[derive(Clone, Copy)]
struct HerdStep<'a> {
    target: Target,
    centroid: Point,
    radius: f64,
    spacing: f64,
    jostle: f64,
    /// The greatest alarm of any animal, while the herd is driven; else 0.
    max_alarm: f64,
    mission: &'a Mission,
    has_passed_stop: bool,
}

impl HerdBehaviour {
    fn steer(&mut self, steering: &mut Steering<'_>, group: &GroupState, goal: &mut SwarmGoal) {
        let SwarmGoal { mission, step, .. } = goal;
        let Some((&first, centroid)) = step.rows.first().zip(step.centroid) else { return };
        let herd = HerdStep {
            target: mission.target(steering, first),
            centroid: centroid.point,
            radius: centroid.radius,
            spacing: group.settings.spacing_or_default(group.kind),
            jostle: JOSTLE_SPEED_SHARE * group.settings.jostle_or_default(),
            max_alarm: step
                .rows
                .iter()
                .take(step.biases.len())
                .map(|&row| self.alarm(row))
                .fold(0.0, f64::max),
            mission,
            has_passed_stop: false,
        };
        self.spread_alarm(steering, step, herd.spacing);
        let steer = |chunk: &mut AnimalChunk<'_>| herd.steer(chunk, &step.biases);
        let (animals, mut has_passed_stop) = (States::ByRow(self.animals.entries_mut()), false);
        steering.steer_in_chunks(&step.rows, (animals, &mut ()), steer, |it| has_passed_stop |= it);
        if has_passed_stop {
            mission.pass_stop();
        }
    }

    fn spread_alarm(&mut self, steering: &Steering<'_>, step: &SwarmStep, spacing: f64) {
        self.is_calm &= step.threats.is_empty();
        if self.is_calm {
            return;
        }
        for &row in &step.rows {
            let Some(mut alarm) = self.animals.get(row).map(|it| it.alarm) else { continue };
            let danger = step.threats.at(steering.agents.xyz(row));
            let alarm_of = |other: usize| self.animals.get(other).map(|animal| animal.alarm);
            alarm.update(danger, steering, alarm_of, row, spacing);
            self.animals.get_mut(row).into_iter().for_each(|animal| animal.alarm = alarm);
        }
    }
}

type AnimalChunk<'a> = Chunk<'a, Option<Box<Animal>>, ()>;

/// What an animal would do if it had room.
#[derive(Clone, Copy, Default)]
struct Intent<'a> {
    row: usize,
    bias: Option<&'a HerdingBias>,
    /// The velocity of an animal that follows its path alone.
    solo: Option<DVec2>,
    preferred: DVec2,
}

impl HerdStep<'_> {
    /// Tells whether an animal has passed the stop. Several animals go through each stage before any
    /// goes on, so that a CPU can overlap their chains of roots and divisions.
    fn steer(mut self, chunk: &mut AnimalChunk<'_>, biases: &[HerdingBias]) -> bool {
        let Chunk { members, steering, tasks, states: animals, .. } = chunk;
        let (mut intents, mut spacing) = ([Intent::default(); LANES], Spacing::default());
        loop {
            let mut count = 0;
            while count < LANES
                && let Some((member, row)) = members.next()
            {
                if let (Some(Some(animal)), Task::InSwarm(task)) =
                    (animals.get_mut(row), &mut tasks[row])
                {
                    intents[count] =
                        self.intent(steering, row, animal, &mut task.progress, biases.get(member));
                    count += usize::from(!steering.is_deferred(row));
                }
            }
            if count == 0 {
                return self.has_passed_stop;
            }
            for (lane, intent) in intents[..count].iter().enumerate() {
                let Some(animal) = &mut animals[intent.row] else { continue };
                self.mind_mates(steering, intent, animal, (&mut spacing, lane));
            }
            spacing.solve();
            for (lane, &Intent { row, bias, solo, .. }) in intents[..count].iter().enumerate() {
                let velocity = spacing.velocity(lane);
                let velocity =
                    solo.unwrap_or(bias.map_or(velocity, |bias| bias.kept_in_pen(velocity)));
                let speed_share = velocity.length() / steering.agents.traits(row).speed;
                let facing = (speed_share > 0.06).then(|| plane::angle_of(velocity).to_degrees());
                let is_idle = solo.is_none() && speed_share < 0.4;
                steering.desire(row, DesiredMotion::at(velocity).facing(facing).idle_if(is_idle));
            }
        }
    }

    #[inline]
    fn intent<'a>(
        &mut self,
        steering: &mut ChunkSteering<'_>,
        row: usize,
        animal: &Animal,
        progress: &mut SwarmProgress,
        bias: Option<&'a HerdingBias>,
    ) -> Intent<'a> {
        let (speed, alarm) = (steering.agents.traits(row).speed, animal.alarm.level);
        progress.is_done |= self.mission.is_over(steering.time);
        let (mut calm, solo) = self.calm_velocity(steering, row, (progress, alarm), bias);
        // In a large herd the alarm dies out before it reaches the front, which would then block
        // the rest.
        if let Some(bias) = bias.filter(|bias| !bias.is_stray && bias.depth_share < 1.0) {
            calm = calm.lerp(
                bias.direction * speed * DRIVEN_SPEED_SHARE,
                self.max_alarm * (1.0 - bias.depth_share),
            );
        }
        let preferred = if alarm > 0.0 {
            calm.lerp(self.flee_velocity(steering, row, &animal.alarm, bias), alarm)
        } else {
            calm
        };
        Intent { row, bias, solo, preferred }
    }

    /// Brings the animal's velocity nearer to the preferred one, and enters that in a lane of the spacing.
    #[inline]
    fn mind_mates(
        &self,
        steering: &ChunkSteering<'_>,
        &Intent { row, bias, solo, preferred }: &Intent<'_>,
        animal: &mut Animal,
        (spacing, lane): (&mut Spacing, usize),
    ) {
        let (speed, alarm) = (steering.agents.traits(row).speed, animal.alarm.level);
        let (agents, mut mates, mut count) = (steering.agents, [0; MAX_NEIGHBOURS], 0);
        for other in steering.neighbours(row).take(MAX_NEIGHBOURS) {
            mates[count] = other;
            count += usize::from(agents.group(other) == agents.group(row));
        }
        let mates = &mates[..count];
        let preferred = match_speed(preferred, agents, mates);
        let preferred = bias.map_or(preferred, |bias| bias.kept_in_pen(preferred));
        animal.smoothed_velocity += (preferred - animal.smoothed_velocity)
            * (VELOCITY_SMOOTHING_PER_SECOND * (1.0 + 2.0 * alarm) * steering.dt);
        let share = animal.smoothed_velocity.length() / speed;
        let is_grazing = matches!(self.target, Target::Nothing | Target::Standstill);
        let haste = if is_grazing { alarm } else { alarm.max(plane::ease(2.5 * share - 1.3)) };
        spacing.fill_lane(
            lane,
            agents,
            (row, mates),
            (animal.smoothed_velocity, haste),
            self.spacing,
        );
        animal.smoothed_velocity = solo.unwrap_or(animal.smoothed_velocity);
    }

    /// The preferred velocity without alarm, and the velocity of an animal that follows its path
    /// alone.
    #[inline]
    fn calm_velocity(
        &mut self,
        steering: &mut ChunkSteering<'_>,
        row: usize,
        (progress, alarm): (&mut SwarmProgress, f64),
        bias: Option<&HerdingBias>,
    ) -> (DVec2, Option<DVec2>) {
        let (point, cruise_speed) = (steering.agents.point(row), steering.agents.traits(row).speed);
        let (seed, time) = (steering.agents.seed(row), steering.time / JOSTLE_PERIOD_SECONDS);
        // An animal grazes for a while, and then takes a few steps.
        let restlessness = plane::ease(0.6 + 1.5 * Random::smooth_noise(!seed, 1.5 * time).x);
        let calmness = (steering.agents.traits(row).body_time() / MIN_JOSTLE_BODY_SECONDS).min(1.0);
        let noise = Random::smooth_noise(seed, time) * self.jostle * calmness;
        let (inward, distance) = (self.centroid.xy() - point).normalize_and_length();
        let mut solo = bias.and_then(|bias| bias.solo);
        let travel = match (bias, self.target) {
            (Some(bias), _) if bias.is_stray => bias.direction * REJOIN_SPEED_SHARE,
            (Some(bias), _) if bias.is_in_pen => {
                bias.direction * IN_PEN_SPEED_SHARE * (1.0 + 3.0 * (1.0 - bias.depth_share))
                    + bias.onward
            }
            // Animals in front wait for the rest, and do not turn back into them.
            (Some(bias), _) => {
                (inward - bias.direction * inward.dot(bias.direction).min(0.0))
                    * self.cohesion_speed_share(distance, restlessness)
            }
            (None, Target::Velocity(velocity)) => {
                velocity / cruise_speed + inward * self.cohesion_speed_share(distance, 0.0)
            }
            (None, _) => {
                self.next_waypoint(steering, row, progress).map_or(DVec2::ZERO, |waypoint| {
                    let travel = self.travel_velocity(
                        steering,
                        row,
                        waypoint,
                        progress,
                        (restlessness, (inward, distance)),
                    );
                    // A herd that flees keeps together.
                    solo = solo_velocity(steering, row, waypoint, progress.has_broken_away)
                        .filter(|_| alarm < 0.5);
                    travel
                })
            }
        };
        (plane::cap(travel + noise * restlessness, 1.0) * cruise_speed, solo)
    }

    /// The share of its cruise speed at which an animal heads for a point at this distance.
    #[inline]
    fn cohesion_speed_share(&self, distance: f64, restlessness: f64) -> f64 {
        let share = distance / self.radius;
        REJOIN_SPEED_SHARE
            * plane::ease((share - 0.2) / 1.4)
            * restlessness.max(plane::ease(2.0 * share - 1.0))
    }

    /// Away from the threat and along any wall, towards the centroid, and if driven towards the
    /// pen.
    fn flee_velocity(
        &self,
        steering: &ChunkSteering<'_>,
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
        // Animals in front turn back into the herd only a little.
        let inward = inward - alarm.away * 0.7 * inward.dot(alarm.away).min(0.0);
        // A driven animal hardly heads for a centroid that is round a corner.
        let inward = inward
            * bias.map_or(1.0, |bias| {
                if steering.path(row).is_straight() && !bias.is_in_pen { 1.0 } else { 0.2 }
            });
        let towards_pen = bias.map_or(DVec2::ZERO, |bias| bias.direction * HERDING_BIAS_WEIGHT);
        plane::cap(away + FLEE_COHESION_WEIGHT * inward + towards_pen, 1.0) * traits.max_speed * 0.9
    }
}

/// The velocity, with its speed drawn towards that of the nearest animal of the herd.
#[inline]
fn match_speed(preferred: DVec2, agents: AgentView<'_>, mates: &[usize]) -> DVec2 {
    mates.first().map_or(preferred, |&nearest| {
        let (theirs, speed) = (agents.velocity_xy(nearest), preferred.length());
        // An animal with no velocity of its own drifts along with its neighbour.
        (preferred + theirs * SPEED_MATCHING_SHARE).normalize_or_zero()
            * (speed + SPEED_MATCHING_SHARE * (theirs.length() - speed))
    })
}
