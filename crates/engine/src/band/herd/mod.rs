//! Herds. Each animal seeks the herd's centre plus a noise of its own, so those outside press inward
//! and the herd jostles. Alarm spreads from one to the next, and fades.

mod alarm;
mod elbows;

use muster_geom::{DVec2, Point, Random, plane};
use serde::{Deserialize, Serialize};

use self::alarm::Alarm;
use super::drive::Lean;
use super::mission::Target;
use super::{Band, Scratch};
use crate::groups::{GroupState, Groups};
use crate::step::{Steering, Wish};
use crate::task::Task;
use crate::{AgentId, EventKind};

/// A herd at rest fills a disc of this many spacings, times the root of its number.
const HUDDLE: f64 = 0.62;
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
    pub is_done: bool,
    pub alarm: Alarm,
    is_blocked: bool,
    urge: DVec2,
    prey: Option<AgentId>,
}

impl Beast {
    pub fn new(is_done: bool) -> Box<Self> {
        Box::new(Self { is_done, ..Self::default() })
    }

    /// Keeps the mood of the one that it replaces.
    pub fn take_over(&mut self, old: &Self) {
        (self.alarm, self.urge) = (old.alarm, old.urge);
    }
}

/// The radius of the disc that a herd or a running flock fills, in metres.
pub(super) fn radius_of(group: &GroupState, count: usize) -> f64 {
    let spacing = group.settings.spacing_or_usual(group.kind);
    HUDDLE * spacing * (count as f64).sqrt() + spacing
}

impl Band {
    /// The centre itself may lie in a wall, or beyond a fence from all: the nearest animal does not.
    pub(super) fn heart(&mut self, steering: &Steering<'_>, rows: &[usize], radius: f64) -> Point {
        let agents = &*steering.agents;
        let centre = plane::mean(rows.iter().map(|&row| agents.point(row)));
        let apart = |row: usize| agents.point(row).distance_squared(centre);
        let nearest = rows.iter().copied().min_by(|&a, &b| apart(a).total_cmp(&apart(b)));
        let (row, mesh) = (nearest.unwrap_or(rows[0]), steering.mesh(nearest.unwrap_or(rows[0])));
        let sight = agents.footing[row].place.map(|place| mesh.look(place, centre));
        let new = sight
            .filter(|sight| sight.is_clear())
            .map_or(agents.spot(row), |sight| mesh.point_of(sight.end));
        *self.heart.insert(
            self.heart.filter(|old| old.xy().distance(new.xy()) < 0.2 * radius).unwrap_or(new),
        )
    }
}

/// What all of a herd go by in one step.
struct Herd<'a> {
    groups: &'a Groups,
    target: Target,
    heart: Point,
    radius: f64,
    jostle: f64,
    is_on_last_leg: bool,
    has_passed: bool,
}

pub(super) fn steer(
    band: &mut Band,
    group: &GroupState,
    groups: &Groups,
    steering: &mut Steering<'_>,
    scratch: &Scratch,
) {
    let (rows, spacing) = (&scratch.rows, group.settings.spacing_or_usual(group.kind));
    let radius = radius_of(group, rows.len());
    let mut herd = Herd {
        groups,
        target: band.mission.target(steering, groups, rows[0]),
        heart: band.heart(steering, rows, radius),
        radius,
        jostle: JOSTLE * group.settings.jostle.unwrap_or(1.0),
        is_on_last_leg: band.mission.is_on_last_leg(),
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
        beast.is_done |= band.mission.is_over(steering.time);
        beast.alarm.follow(scratch.threats.at(steering.agents.xyz(row)), steering, row, spacing);
        let (lean, alarm) = (scratch.leans.get(member), beast.alarm.level);
        let mut calm = herd.calm_urge(steering, row, &mut beast, lean);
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
        let velocity = lean.map_or(velocity, |lean| lean.kept_in(velocity));
        let pace = velocity.length() / steering.agents.traits[row].speed;
        let facing = (pace > 0.06).then(|| plane::angle_of(velocity).to_degrees());
        steering.wishes[row] = Wish { velocity, climb: 0.0, facing, is_idle: pace < 0.4 };
        steering.agents.task[row] = Task::Herd(beast);
    }
    if herd.has_passed {
        band.mission.pass();
    }
}

impl Herd<'_> {
    fn calm_urge(
        &mut self,
        steering: &mut Steering<'_>,
        row: usize,
        beast: &mut Beast,
        lean: Option<&Lean>,
    ) -> DVec2 {
        let (point, pace) = (steering.agents.point(row), steering.agents.traits[row].speed);
        let (lot, time) = (steering.agents.lot[row], steering.time / NOISE_LASTS);
        // It grazes for a while, and then takes a few steps.
        let restlessness = plane::ease(0.6 + 1.5 * Random::sway(!lot, 1.5 * time).x);
        let noise = Random::sway(lot, time) * self.jostle;
        let (inward, apart) = (self.heart.xy() - point).normalize_and_length();
        let errand = match (lean, self.target) {
            (Some(lean), _) if lean.is_stray => lean.way * REJOINING,
            (Some(lean), _) if lean.is_in => lean.way * PRESSING * (1.0 + 3.0 * (1.0 - lean.room)),
            // Those in front wait for the rest, and do not turn back into them.
            (Some(lean), _) => {
                (inward - lean.way * inward.dot(lean.way).min(0.0))
                    * self.press(apart, restlessness)
            }
            (None, Target::Velocity(velocity)) => velocity / pace + inward * self.press(apart, 0.0),
            (None, _) => self.on_its_way(steering, row, beast, restlessness),
        };
        plane::cap(errand + noise * restlessness, 1.0) * pace
    }

    /// The share of its pace at which it makes for a centre that is this far off.
    fn press(&self, distance: f64, restlessness: f64) -> f64 {
        let share = distance / self.radius;
        REJOINING
            * plane::ease((share - 0.2) / 1.4)
            * restlessness.max(plane::ease(2.0 * share - 1.0))
    }

    /// In paces.
    fn on_its_way(
        &mut self,
        steering: &mut Steering<'_>,
        row: usize,
        beast: &mut Beast,
        restlessness: f64,
    ) -> DVec2 {
        let (goal, berth) = match self.target {
            Target::Stay(goal, berth) => (goal, berth),
            Target::Pass(goal) | Target::Exit(goal, _) => (goal, 0.0),
            Target::Prey(quarry) => {
                let prey = quarry.find(steering, self.groups, row, &mut beast.prey);
                (prey.map_or(self.heart, |prey| steering.agents.spot(prey)), 0.0)
            }
            _ => (self.heart, 0.0),
        };
        let Some(aim) = steering.aim(row, goal, Some(self.radius)) else { return DVec2::ZERO };
        let (point, way) = (steering.agents.point(row), &steering.agents.way[row]);
        let (ahead, distance) = ((aim - point).normalize_or_zero(), way.distance_from(point));
        let is_short = way.shortfall() > self.radius;
        if self.is_on_last_leg && is_short != std::mem::replace(&mut beast.is_blocked, is_short) {
            beast.is_done = false;
            if is_short {
                steering.report(row, EventKind::Blocked);
            }
        }
        let (inward, apart) = (self.heart.xy() - point).normalize_and_length();
        // On the move, those in front wait for the rest, and those at the sides close in.
        let closing = inward
            * if steering.agents.way[row].is_straight() { 0.4 } else { 0.1 }
            * plane::ease(apart / self.radius - 0.8);
        match self.target {
            Target::Pass(_) => self.has_passed |= distance < 0.3 * self.radius,
            Target::Exit(_, exit) if !is_short => {
                if distance <= exit.max(steering.agents.traits[row].radius) {
                    steering.leave(row);
                }
                return ahead;
            }
            Target::Prey(_) if goal != self.heart => {}
            _ => {
                let is_there = self.is_on_last_leg && distance < 1.6 * self.radius;
                if is_there && !std::mem::replace(&mut beast.is_done, true) && !is_short {
                    steering.report(row, EventKind::Arrived);
                }
                // Those in front go on, so that the herd's centre gets there and not its edge.
                let (onward, lag) =
                    (steering.agents.way[row].end() - self.heart.xy()).normalize_and_length();
                let travel = plane::ease((lag - berth) / self.radius - 0.2);
                let is_far = plane::ease((distance - berth) / self.radius - 0.5);
                let settling = ahead * self.press((distance - berth).max(0.0), restlessness);
                return settling.lerp((onward * 0.6).lerp(ahead, is_far) + closing, travel);
            }
        }
        ahead + closing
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
