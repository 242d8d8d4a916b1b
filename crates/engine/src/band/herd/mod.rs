//! Herds. Each animal seeks the herd's centre plus a noise of its own, so those outside press inward
//! and the herd jostles. Alarm spreads from one to the next, and fades.

mod alarm;
mod elbows;
mod travel;

use muster_geom::{DVec2, Point, Random, plane};
use serde::{Deserialize, Serialize};

use self::alarm::Alarm;
use super::heart::Heart;
use super::lean::Lean;
use super::mission::Target;
use super::progress::{self, Progress};
use super::{Band, Mission, Scratch};
use crate::groups::{GroupState, Groups};
use crate::step::{Steering, Wish};
use crate::task::Task;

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

/// What one animal keeps.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Beast {
    pub progress: Progress,
    pub alarm: Alarm,
    urge: DVec2,
}

impl Beast {
    pub fn new(is_done: bool) -> Box<Self> {
        Box::new(Self { progress: Progress::new(is_done), ..Self::default() })
    }

    /// Keeps the mood of the one that it replaces.
    pub fn take_over(&mut self, old: &Self) {
        (self.alarm, self.urge) = (old.alarm, old.urge);
    }
}

/// What all of a herd go by in one step.
struct Herd<'a> {
    groups: &'a Groups,
    target: Target,
    heart: Point,
    radius: f64,
    jostle: f64,
    mission: &'a Mission,
    has_passed: bool,
}

pub(super) fn steer(
    band: &mut Band,
    group: &GroupState,
    groups: &Groups,
    heart: Heart,
    steering: &mut Steering<'_>,
    scratch: &Scratch,
) {
    let (rows, spacing) = (&scratch.rows, group.settings.spacing_or_default(group.kind));

    let mut herd = Herd {
        groups,
        target: band.mission.target(steering, groups, rows[0]),
        heart: heart.point,
        radius: heart.radius,
        jostle: JOSTLE * group.settings.jostle_or_default(),
        mission: &band.mission,
        has_passed: false,
    };
    let alarm_of = |&row: &usize| {
        if let Task::Herd(beast) = &steering.agents.task[row] { beast.alarm.level } else { 0.0 }
    };
    let unrest =
        if band.pen.is_some() { rows.iter().map(alarm_of).fold(0.0, f64::max) } else { 0.0 };
    for (member, &row) in rows.iter().enumerate() {
        let Task::Herd(mut beast) = std::mem::take(&mut steering.agents.task[row]) else {
            continue;
        };
        beast.progress.is_done |= band.mission.is_over(steering.time);
        beast.alarm.follow(scratch.threats.at(steering.agents.xyz(row)), steering, row, spacing);
        let (lean, alarm) = (scratch.leans.get(member), beast.alarm.level);
        let (mut calm, alone) = herd.calm_urge(steering, row, &mut beast, lean);
        // In a large herd the alarm is spent before it gets to the front, which would bar the way.
        if let Some(lean) = lean.filter(|lean| !lean.is_stray && lean.room < 1.0) {
            calm = calm.lerp(
                lean.way * steering.agents.traits[row].speed * MOVING_ON,
                unrest * (1.0 - lean.room),
            );
        }
        let urge = matched(
            calm.lerp(herd.flight(steering, row, &beast.alarm, lean), alarm),
            steering,
            row,
        );
        let urge = lean.map_or(urge, |lean| lean.kept_in(urge));
        beast.urge += (urge - beast.urge) * (EASING * (1.0 + 2.0 * alarm) * steering.dt);
        let share = beast.urge.length() / steering.agents.traits[row].speed;
        let is_grazing = matches!(herd.target, Target::Nothing | Target::Standstill);
        let haste = if is_grazing { alarm } else { alarm.max(plane::ease(2.5 * share - 1.3)) };
        let velocity = elbows::mindful(beast.urge, steering, row, spacing, haste);
        let velocity = alone.unwrap_or(lean.map_or(velocity, |lean| lean.kept_in(velocity)));
        beast.urge = alone.unwrap_or(beast.urge);
        let pace = velocity.length() / steering.agents.traits[row].speed;
        let facing = (pace > 0.06).then(|| plane::angle_of(velocity).to_degrees());
        steering.wishes[row] = Wish {
            velocity,
            climb: 0.0,
            facing: facing.into(),
            is_idle: alone.is_none() && pace < 0.4,
        };
        steering.agents.task[row] = Task::Herd(beast);
    }
    if herd.has_passed {
        band.mission.pass();
    }
}

impl Herd<'_> {
    /// Also its velocity, if it goes by its way alone.
    fn calm_urge(
        &mut self,
        steering: &mut Steering<'_>,
        row: usize,
        beast: &mut Beast,
        lean: Option<&Lean>,
    ) -> (DVec2, Option<DVec2>) {
        let (point, pace) = (steering.agents.point(row), steering.agents.traits[row].speed);
        let (lot, time) = (steering.agents.lot[row], steering.time / NOISE_LASTS);
        // It grazes for a while, and then takes a few steps.
        let restlessness = plane::ease(0.6 + 1.5 * Random::smooth_noise(!lot, 1.5 * time).x);
        let noise = Random::smooth_noise(lot, time) * self.jostle;
        let (inward, apart) = (self.heart.xy() - point).normalize_and_length();
        let mut alone = lean.and_then(|lean| lean.alone);
        let errand = match (lean, self.target) {
            (Some(lean), _) if lean.is_stray => lean.way * REJOINING,
            (Some(lean), _) if lean.is_in => lean.way * PRESSING * (1.0 + 3.0 * (1.0 - lean.room)),
            // Those in front wait for the rest, and do not turn back into them.
            (Some(lean), _) => {
                (inward - lean.way * inward.dot(lean.way).min(0.0))
                    * self.press(apart, restlessness)
            }
            (None, Target::Velocity(velocity)) => velocity / pace + inward * self.press(apart, 0.0),
            (None, _) => {
                let progress = &mut beast.progress;
                self.aim(steering, row, progress).map_or(DVec2::ZERO, |aim| {
                    let errand = self.on_its_way(steering, row, aim, progress, restlessness);
                    // A herd that flees keeps together.
                    alone = progress::alone(steering, row, aim, progress.has_broken_away)
                        .filter(|_| beast.alarm.level < 0.5);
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
        lean: Option<&Lean>,
    ) -> DVec2 {
        let (traits, mut away) = (&steering.agents.traits[row], alarm.away);
        for wall in steering.walls(row) {
            let normal = wall.normal.as_dvec2();
            away -= normal * away.dot(normal).min(0.0);
        }
        let inward = plane::cap((self.heart.xy() - steering.agents.point(row)) / self.radius, 1.0);
        // Those in front do not turn back into the rest, but for a little.
        let inward = inward - alarm.away * 0.7 * inward.dot(alarm.away).min(0.0);
        // Nor does a driven one make for a heart that is round a corner.
        let inward = inward
            * lean.map_or(1.0, |lean| {
                if steering.agents.way[row].is_straight() && !lean.is_in { 1.0 } else { 0.2 }
            });
        let leaning = lean.map_or(DVec2::ZERO, |lean| lean.way * LEANING);
        plane::cap(away + HUDDLING * inward + leaning, 1.0) * traits.max_speed * 0.9
    }
}

/// The urge, with its speed drawn towards that of the nearest of the herd.
fn matched(urge: DVec2, steering: &Steering<'_>, row: usize) -> DVec2 {
    let agents = &*steering.agents;
    let mut fellows = steering
        .avoidance
        .neighbours(row)
        .filter(|&other| agents.group[other] == agents.group[row]);
    fellows.next().map_or(urge, |nearest| {
        let (theirs, speed) = (agents.motion(nearest), urge.length());
        // One who has no urge of its own drifts the way that its neighbour goes.
        (urge + theirs * MATCHING).normalize_or_zero()
            * (speed + MATCHING * (theirs.length() - speed))
    })
}
