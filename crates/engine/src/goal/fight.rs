//! The `fight` order, once each is on its own. One who has an enemy within reach fights. Any other
//! follows the comrade ahead in its file, so files step up for the fallen, and a file that finds no
//! enemy ahead wheels into the enemy's flank.

use muster_avoid::Course;
use muster_geom::moderate::are_moderate;
use muster_geom::{DVec2, Random, plane};
use serde::{Deserialize, Serialize};

use super::commands::Command;
use super::follow::find_followed;
use super::steering::Steering;
use super::task::{Activity, Task};
use crate::spec::{Fight, FollowTarget};
use crate::state::{Acting, Compliance, DesiredMotion, OrderProgress, Seniority};
use crate::types::{Action, AgentId};

/// Two start to fight at this gap between their bodies, in their mean height.
const REACH_HEIGHTS: f64 = 0.5;
/// They keep this gap, and stop fighting beyond that.
const GUARD_REACHES: f64 = 0.55;
const BREAK_OFF_REACHES: f64 = 1.3;
/// One who fights shifts its feet by up to this much round its post, and changes its mind about this often.
const FOOTWORK_HEIGHTS: f64 = 0.13;
const FOOTWORK_SECONDS: f64 = 0.7;
const FOOTWORK_PER_SECOND: f64 = 3.0;
/// One who is pushed farther than this from its post takes the post along.
const MAX_OFF_POST_HEIGHTS: f64 = 0.25;
/// Faster than this share of its cruise speed, a body would turn its back on its enemy.
const MAX_FOOTWORK_SPEED_SHARE: f64 = 0.35;
/// The rate at which an agent closes on its place: before its enemy, behind a comrade or in its file.
const CLOSING_PER_SECOND: f64 = 1.5;
/// An agent that would go slower than this stands.
const MIN_HEIGHTS_PER_SECOND: f64 = 0.12;

/// A comrade is in the way within this distance to either side.
const LANE_HALF_WIDTH_SPACINGS: f64 = 0.55;
/// An agent keeps to its file while a comrade is this near ahead.
const FILE_GAP_SPACINGS: f64 = 1.7;
/// The head of a file goes straight for an enemy this near.
const PICKING_SPACINGS: f64 = 2.0;
/// A file that has come abreast of the enemy goes on with this weight, against 1 towards the enemy.
const WHEELING_WEIGHT: f64 = 0.6;
/// One who cannot get at the enemy's flank goes on along it, until the enemy's direction has this cosine.
const PAST_THE_FLANK_COSINE: f64 = -0.5;
/// A file breaks up if the enemy is not ahead and farther off than this.
const MAX_WHEELING_SPACINGS: f64 = 16.0;
/// Those who have no file keep this gap between their bodies.
const LOOSE_GAP_RADII: f64 = 1.0;
/// An agent that is held up this long looks for a path.
const MAX_HELD_UP_BODY_TIMES: f64 = 8.0;

/// A body that is this much longer or wider than its enemy rides into the ranks, if it comes at a gallop.
const MIN_CHARGING_SIZE_RATIO: f64 = 1.3;
const MIN_CHARGING_HEIGHTS_PER_SECOND: f64 = 1.3;
/// A charge is spent this long after it has struck.
const IMPETUS_SECONDS: f64 = 1.6;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct FightState {
    order: Fight,
    /// The nearest of the enemy, when the agent last looked.
    foe: Option<AgentId>,
    /// None for one who does not fight in ranks.
    file: Option<File>,
    /// Where the agent stands while it fights.
    post: Option<DVec2>,
    /// The seconds that a charge has left.
    impetus: f64,
    is_near_foe: bool,
    is_over: bool,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct File {
    /// The unit vector along which the files advance.
    pub axis: DVec2,
    pub spacing: f64,
    /// How far to the left of the origin the file lies; none until the agent's first step.
    pub lane: Option<f64>,
}

/// An agent and the enemy that it faces.
#[derive(Clone, Copy)]
struct Duel {
    row: usize,
    foe: usize,
    /// The unit vector towards the enemy.
    towards: DVec2,
    /// Between the centres, and between the bodies.
    distance: f64,
    gap: f64,
    reach: f64,
}

impl Duel {
    fn between(steering: &Steering<'_>, row: usize, foe: usize) -> Self {
        let agents = steering.agents;
        let (towards, distance) = (agents.point(foe) - agents.point(row)).normalize_and_length();
        let between = agents.spine(row).offset_to(&agents.spine(foe)).length();
        let (own, theirs) = (agents.traits(row), agents.traits(foe));
        let reach = REACH_HEIGHTS * own.height.midpoint(theirs.height);
        Self { row, foe, towards, distance, gap: between - own.radius - theirs.radius, reach }
    }

    /// Whether neither a wall nor a storey parts the two.
    fn is_open(&self, steering: &Steering<'_>) -> bool {
        let (agents, row) = (steering.agents, self.row);
        let is_in_sight = || {
            let near = agents.point(row) + self.towards * self.gap.max(0.0);
            agents
                .mesh_point(row)
                .is_some_and(|at| steering.mesh(row).raycast_from(at, near).is_clear())
        };
        (agents.xyz(self.foe).z - agents.xyz(row).z).abs()
            < agents.traits(row).height + self.gap / 2.0
            && (!agents.location(row).is_by_wall() || is_in_sight())
    }

    /// How far the agent has yet to close; below 0 if it is too near.
    fn slack(&self) -> f64 {
        self.gap - GUARD_REACHES * self.reach
    }
}

impl FightState {
    pub(super) fn task(order: Fight, file: Option<File>) -> Task {
        let (foe, post, impetus, is_near_foe, is_over) = Default::default();
        Task::Fight(Box::new(Self { order, foe, file, post, impetus, is_near_foe, is_over }))
    }

    /// The nearest of the enemy, or a neighbour who is nearer still and attacks the agent's group.
    fn find_foe(&mut self, steering: &mut Steering<'_>, row: usize) -> Option<usize> {
        let (agents, enemy) = (steering.agents, self.order.group);
        let nearest = find_followed(steering, FollowTarget::Nearest(enemy), row, &mut self.foe)?;
        let distance = |&other: &usize| agents.point(other).distance_squared(agents.point(row));
        let attacker = steering.neighbours(row).find(|&other| is_attacker(steering, row, other));
        Some(attacker.filter(|it| 1.5 * distance(it) < distance(&nearest)).unwrap_or(nearest))
    }

    fn trade_blows(&mut self, steering: &mut Steering<'_>, duel: Duel) {
        let (agents, row, traits) = (steering.agents, duel.row, steering.agents.traits(duel.row));
        if steering.random(row).unit() < self.order.losses_or_default() * steering.dt {
            return steering.commands.push(Command::Act(row, Some(Acting::slain(steering.time))));
        }
        let (point, post) = (agents.point(row), self.post.unwrap_or(agents.point(row)));
        let to_post = plane::cap(post - point, MAX_OFF_POST_HEIGHTS * traits.height);
        let slack = duel.slack() - to_post.dot(duel.towards);
        self.post = Some(point + to_post + duel.towards * slack * CLOSING_PER_SECOND * steering.dt);
        let footwork = Random::smooth_noise(agents.seed(row), steering.time / FOOTWORK_SECONDS);
        let velocity =
            (to_post + footwork * FOOTWORK_HEIGHTS * traits.height) * FOOTWORK_PER_SECOND;
        let most = (MAX_FOOTWORK_SPEED_SHARE * traits.speed).min(traits.height / 2.0);
        steering.desire(row, facing(plane::cap(velocity, most), duel.towards));
        self.file.iter_mut().for_each(|file| file.lane = None);
    }

    /// Tells whether the agent drives on into the enemy, as a horse does that has come at a gallop.
    fn charge(&mut self, steering: &mut Steering<'_>, duel: Duel, is_in_reach: bool) -> bool {
        let (agents, row, traits) = (steering.agents, duel.row, steering.agents.traits(duel.row));
        let velocity = agents.velocity_xy(row);
        let has_struck = is_in_reach || self.impetus < IMPETUS_SECONDS;
        self.impetus = (self.impetus - steering.dt).max(0.0);
        if !(has_struck && self.impetus > 0.0) {
            let gallops = velocity.dot(duel.towards)
                > MIN_CHARGING_HEIGHTS_PER_SECOND * traits.height
                && traits.length > MIN_CHARGING_SIZE_RATIO * agents.traits(duel.foe).length;
            self.impetus = if gallops { IMPETUS_SECONDS } else { 0.0 };
            return false;
        }
        let ahead = self.file.map_or(agents.forward(row), |file| file.axis);
        let speed = traits.speed * self.impetus / IMPETUS_SECONDS;
        steering.desire(row, facing(ahead * speed, ahead));
        true
    }

    /// Returns a course if the agent has to find its way.
    fn advance(&mut self, steering: &mut Steering<'_>, duel: Duel) -> Option<Course> {
        let (agents, row, traits) = (steering.agents, duel.row, steering.agents.traits(duel.row));
        // A sleeper sees no neighbours, and none of them has moved.
        if agents.location(row).is_asleep && !steering.is_replan_step(row) {
            return None;
        }
        self.file.take_if(|file| {
            let is_ahead = duel.towards.dot(file.axis) > 0.5;
            !is_ahead && duel.distance > MAX_WHEELING_SPACINGS * file.spacing
        });
        let spacing =
            self.file.map_or(traits.length + LOOSE_GAP_RADII * traits.radius, |file| file.spacing);
        let is_hindered = agents.is_held_up_for(row, MAX_HELD_UP_BODY_TIMES)
            || (agents.location(row).is_by_wall() && !duel.is_open(steering));
        let receding = agents.velocity_xy(duel.foe).dot(duel.towards);
        let speed = match self.impetus > 0.0 {
            true => traits.speed,
            false => {
                (traits.approach_speed(duel.slack().max(0.0)) + receding.max(0.0)).min(traits.speed)
            }
        };
        let (direction, aside) = match self.file.as_mut().filter(|_| !is_hindered) {
            Some(file) => file.direction(steering, duel),
            None => {
                let waypoint = steering.next_waypoint(row, agents.feet(duel.foe), None)?;
                let course = steering.path(row).course(agents.point(row), waypoint, speed);
                if duel.distance > 2.0 * PICKING_SPACINGS * spacing && self.file.is_none() {
                    return Some(course);
                }
                (course.direction.as_dvec2(), 0.0)
            }
        };
        let behind = |(other, along): (usize, f64)| {
            let fights = agents.action(other) == Action::FIGHT;
            let theirs = if fights { 0.0 } else { agents.velocity_xy(other).dot(direction) };
            (theirs + (along - spacing) * CLOSING_PER_SECOND).max(0.0)
        };
        let speed =
            comrade_ahead(steering, row, direction, spacing).map_or(speed, behind).min(speed);
        let velocity = direction * speed + direction.perp() * aside;
        let stands = velocity.length() < MIN_HEIGHTS_PER_SECOND * traits.height.min(traits.speed);
        steering.desire(row, facing(if stands { DVec2::ZERO } else { velocity }, direction));
        None
    }
}

impl File {
    /// The unit vector along which the agent advances, and its speed to the left of that.
    fn direction(&mut self, steering: &Steering<'_>, duel: Duel) -> (DVec2, f64) {
        let (row, bearing) = (duel.row, duel.towards.dot(self.axis));
        let is_barred = |direction: DVec2| {
            let comrade = comrade_ahead(steering, row, direction, self.spacing);
            comrade.is_some_and(|(_, along)| along < FILE_GAP_SPACINGS * self.spacing)
        };
        let is_near = duel.gap < PICKING_SPACINGS * self.spacing;
        // Whole files do not turn aside for a straggler.
        let is_abreast = bearing * duel.distance < self.spacing
            && (is_near || !matches!(steering.task(duel.foe), Task::Flee(_)));
        let onward = if is_near { 0.0 } else { WHEELING_WEIGHT };
        let inward = (duel.towards + self.axis * onward).normalize_or_zero();
        let turns_in = match is_abreast {
            true if bearing < PAST_THE_FLANK_COSINE => is_near || !is_barred(self.axis),
            true => !is_barred(inward),
            false => is_near && !is_barred(self.axis) && !is_barred(inward),
        };
        if turns_in {
            self.lane = None;
            return (inward, 0.0);
        }
        let lateral = self.axis.perp_dot(steering.agents.point(row));
        let drift = *self.lane.get_or_insert(lateral) - lateral;
        (self.axis, (drift * CLOSING_PER_SECOND).clamp(-self.spacing, self.spacing) / 2.0)
    }
}

fn facing(velocity: DVec2, direction: DVec2) -> DesiredMotion {
    DesiredMotion::at(velocity).facing(Some(plane::angle_of(direction).to_degrees()))
}

fn is_attacker(steering: &Steering<'_>, row: usize, other: usize) -> bool {
    matches!(steering.task(other), Task::Fight(it) if it.order.group == steering.agents.group(row))
}

/// The nearest comrade in the agent's way, and how far ahead that comrade is.
fn comrade_ahead(
    steering: &Steering<'_>,
    row: usize,
    direction: DVec2,
    spacing: f64,
) -> Option<(usize, f64)> {
    let agents = steering.agents;
    let in_the_way = |other: usize| {
        let offset = agents.point(other) - agents.point(row);
        let (along, aside) = (offset.dot(direction), direction.perp_dot(offset).abs());
        let is_comrade =
            matches!(steering.task(other), Task::Fight(_)) && !is_attacker(steering, row, other);
        (is_comrade && along > aside && aside < LANE_HALF_WIDTH_SPACINGS * spacing)
            .then_some((other, along))
    };
    steering.neighbours(row).filter_map(in_the_way).min_by(|a, b| a.1.total_cmp(&b.1))
}

impl Activity for FightState {
    fn pursue(&mut self, steering: &mut Steering<'_>, row: usize) -> Option<Course> {
        let acting = steering.agents.acting(row);
        if acting.is_some_and(|it| it.is_rooted) {
            return None;
        }
        let duel = self.find_foe(steering, row).map(|foe| Duel::between(steering, row, foe));
        let (was_fighting, speed) = (acting.is_some(), steering.agents.traits(row).speed);
        let fights = duel.is_some_and(|duel| {
            duel.gap < duel.reach * if was_fighting { BREAK_OFF_REACHES } else { 1.0 }
                && duel.is_open(steering)
        });
        if fights != was_fighting {
            let acting = fights.then(|| Acting::looped(Action::FIGHT, steering.time));
            steering.commands.push(Command::Act(row, acting));
        }
        let is_yet_to_enter =
            steering.groups.get(self.order.group).is_ok_and(|it| it.spawner.is_some());
        self.is_over = duel.is_none() && !is_yet_to_enter;
        self.is_near_foe = duel.is_some_and(|it| self.file.is_some() || it.gap < 2.0 * speed);
        self.post = self.post.filter(|_| fights);
        let duel = duel?;
        if self.charge(steering, duel, fights) {
            return None;
        }
        if !fights {
            return self.advance(steering, duel);
        }
        self.trade_blows(steering, duel);
        None
    }

    fn is_done(&self, _: f64) -> bool {
        self.is_over
    }

    fn priority(&self) -> (Seniority, Compliance) {
        let compliance = match self.is_near_foe {
            true if self.impetus > 0.0 => Compliance::Charging,
            true => Compliance::Fighting,
            false => Compliance::Normal,
        };
        (Seniority::LAST, compliance)
    }

    fn progress(&self) -> OrderProgress {
        let offset = self.file.map_or(DVec2::ZERO, |file| file.axis * file.spacing);
        OrderProgress { offset, is_done: self.is_over, ..OrderProgress::default() }
    }

    fn resume(&mut self, progress: &OrderProgress) {
        let (axis, spacing) = progress.offset.normalize_and_length();
        self.file = (spacing > 0.0).then_some(File { axis, spacing, lane: None });
        self.is_over = progress.is_done;
    }

    fn is_sound(&self) -> bool {
        let is_sound =
            |it: &File| it.spacing > 0.0 && are_moderate(&[&it.axis, &it.spacing, &it.lane]);
        self.file.iter().all(is_sound) && are_moderate(&[&self.impetus, &self.post])
    }
}
