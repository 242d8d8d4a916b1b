//! The order that a formation carries out in shape: its destination, and its patrol.

use muster_geom::moderate::are_moderate;
use muster_geom::{DVec2, Point};
use serde::{Deserialize, Serialize};

use super::arrival::ArrivalTracker;
use super::commands::{Command, Commands};
use super::mission::Mission;
use crate::spec::{Fight, FollowTarget, Go, Patrol, Verb};
use crate::state::{AgentView, GroupState, OrderProgress};
use crate::types::{AgentId, EventKind};

/// A patrol halts and faces about at a stop where the cosine of the turn is below this.
const ABOUT_FACE_COSINE: f64 = -0.5;
/// A march with a deadline leaves this long for the halt.
const HALTING_SECONDS: f64 = 0.2;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct FormationGoal {
    pub(super) destination: Option<Destination>,
    circuit: Option<Circuit>,
    /// How many stops the order had, the goal included.
    stop_count: usize,
    /// The march ends short of the goal.
    pub(super) is_blocked: bool,
    /// The formation stands in shape, as far as the ground lets it.
    pub(super) is_formed: bool,
    pub(super) arrival: ArrivalTracker,
    /// The ground on which the formation stands, or will stand at the end of its march.
    pub claim: Option<Claim>,
    /// A `follow`, `chase` or `steer`, which sets one destination after another.
    pub(super) mission: Option<Mission>,
    pub(super) prey: Option<AgentId>,
    /// The `fight` that the mission leads to.
    pub(super) assault: Option<Fight>,
    /// When the march is to end, in seconds.
    deadline: Option<f64>,
    /// The share of its speed that the mission asks for, if it asks for less.
    pub speed_share: Option<f64>,
    /// In this step the march waits: its members are paused, or one has stopped for another agent.
    #[serde(skip)]
    pub is_waiting: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Destination {
    /// The points still to pass, the goal last.
    pub stops: Vec<Point>,
    /// In radians.
    pub facing: Option<f64>,
    pub(super) leave: Option<f64>,
    /// How far from the goal the formation's place is, because the goal itself is taken.
    pub shift: DVec2,
}

/// Discs of one radius, on which no other group plans to stand.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Claim {
    pub points: Vec<DVec2>,
    pub radius: f64,
    pub z: Option<f64>,
}

impl Claim {
    pub fn discs(&self) -> impl Iterator<Item = (Point, f64)> {
        self.points.iter().map(|&point| (Point::on(point, self.z), self.radius))
    }
}

/// A patrol. Its points become stops a few at a time, so the formation wheels through each one.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Circuit {
    points: Vec<Point>,
    /// How far the points lie from those of the order.
    offset: DVec2,
    /// The index of the first point that is not a stop yet.
    next: usize,
}

impl FormationGoal {
    /// Obstacles up to this many spacings across do not count: the formation flows past them.
    pub const SMALL_OBSTACLE_SPACINGS: f64 = 2.0;

    /// A path that ends this near to a goal reaches it, since a formation can stand round a tree.
    pub fn reach(radius: f64, spacing: f64) -> f64 {
        radius + Self::SMALL_OBSTACLE_SPACINGS * spacing / 2.0
    }

    /// Tells whether the verb can be carried out in shape, and then starts it.
    pub(super) fn start(&mut self, verb: &Verb, members_centre: DVec2, time: f64) -> bool {
        let mut new = Self::default();
        match verb {
            Verb::Go(Go { to: Some(to), via, facing, leave, duration, .. }) => {
                new.deadline = duration.map(|seconds| time + seconds);
                let stops = via.iter().chain([to]).copied().collect();
                let facing = facing.map(f64::to_radians);
                new.destination =
                    Some(Destination { stops, facing, leave: *leave, shift: DVec2::ZERO });
                new.stop_count = via.len() + 1;
            }
            Verb::Patrol(patrol @ Patrol { tiles: false, .. }) => {
                let mut points = patrol.points_for(members_centre);
                points.dedup();
                points.truncate(points.len() - usize::from(points.first() == points.last()));
                let offset = patrol.shift_for(members_centre);
                new.circuit = Some(Circuit { points, offset, next: 0 });
            }
            Verb::Follow(..) | Verb::Steer(_) => {
                new.mission = Mission::of(verb, members_centre.extend(0.0))
            }
            &Verb::Fight(fight) => {
                let chase = Verb::Follow(FollowTarget::Nearest(fight.group), 0.0);
                (new.assault, new.mission) =
                    (Some(fight), Mission::of(&chase, members_centre.extend(0.0)));
            }
            Verb::Halt(_) => {}
            _ => return false,
        }
        *self = new;
        true
    }

    /// Ends the order, as the members have left the formation for orders of their own.
    pub fn dismiss(&mut self) {
        (self.destination, self.circuit, self.mission, self.arrival) = Default::default();
        self.assault = None;
    }

    /// Sets the pace at which a march that has a deadline ends on time. `march_left` is the seconds
    /// that the march would still take at full pace.
    pub fn keep_time(&mut self, time: f64, march_left: f64) {
        if let Some(deadline) = self.deadline {
            let left = deadline - time - HALTING_SECONDS;
            self.speed_share = (left > 0.0).then(|| (march_left / left).min(1.0));
        }
    }

    pub fn destination(&self) -> Option<&Destination> {
        self.destination.as_ref()
    }

    /// The goal, if the formation is to stay there.
    pub fn resting_point(&self) -> Option<Point> {
        let destination = self.destination.as_ref().filter(|it| it.leave.is_none())?;
        destination.stops.last().copied().filter(|_| !self.is_endless())
    }

    /// Takes the place that lies `shift` from the goal.
    pub fn claim_place(&mut self, claim: Claim, shift: DVec2) {
        self.claim = Some(claim);
        self.destination.iter_mut().for_each(|destination| destination.shift = shift);
    }

    /// Whether the destination moves along with something that the formation follows.
    pub fn is_on_mission(&self) -> bool {
        self.mission.is_some()
    }

    /// Whether the formation follows or chases.
    pub(super) fn follows(&self) -> bool {
        self.mission.as_ref().is_some_and(|mission| mission.followed().is_some())
    }

    /// Whether the order is one that is never done.
    pub fn is_endless(&self) -> bool {
        self.circuit.is_some() || self.mission.is_some()
    }

    pub fn is_blocked(&self) -> bool {
        self.is_blocked
    }

    /// Whether the formation stands in shape with nowhere left to go.
    pub fn is_done(&self) -> bool {
        self.is_formed && !self.is_endless()
    }

    /// Whether the formation is in shape, has no destination, and waits for no member.
    pub fn is_idle(&self) -> bool {
        self.is_formed && self.destination.is_none() && !self.arrival.is_waiting()
    }

    /// The slots or the members have changed, so the formation has to come to rest again.
    pub fn unsettle(&mut self) {
        self.is_formed = false;
        self.arrival.restart_timers();
    }

    /// The last stop is never passed.
    pub fn pass_stops(&mut self, count: usize) {
        if let Some(Destination { stops, .. }) = &mut self.destination {
            stops.drain(..count.min(stops.len() - 1));
        }
    }

    /// Takes in whether a newly planned march ends short of the goal, and reports that if it is news.
    pub fn set_blocked(
        &mut self,
        is_blocked: bool,
        agents: AgentView<'_>,
        members: &[usize],
        commands: &mut Commands,
    ) {
        if !std::mem::replace(&mut self.is_blocked, is_blocked)
            && is_blocked
            && (self.mission.is_none() || self.follows())
        {
            for &row in members {
                commands.push(Command::Report(agents.event(row, EventKind::Blocked)));
            }
        }
    }

    /// Adds stops of a patrol until they reach `horizon` metres ahead, and tells whether it added any.
    /// `march_left` is the distance that the present march has yet to go, if there is a march.
    pub fn extend_patrol(
        &mut self,
        centre: DVec2,
        spacing: f64,
        horizon: f64,
        march_left: Option<f64>,
    ) -> bool {
        let Some(Circuit { points, next, .. }) = &mut self.circuit else { return false };
        let under_way = self.destination.as_ref().zip(march_left);
        if under_way.is_some_and(|(_, left)| left > horizon) {
            return false;
        }
        let mut stops = under_way.map_or(Vec::new(), |(destination, _)| destination.stops.clone());
        let (old_count, mut added_length) = (stops.len(), 0.0);
        while added_length < horizon && stops.len() < points.len().max(3) - 1 {
            let mut back = stops.iter().rev().map(|stop| stop.xy());
            let (last, earlier) = (back.next().unwrap_or(centre), back.next().unwrap_or(centre));
            let leg = points[*next].xy() - last;
            let is_there_already =
                stops.is_empty() && leg.length() < spacing && added_length == 0.0;
            if (last - earlier).normalize_or_zero().dot(leg.normalize_or_zero()) < ABOUT_FACE_COSINE
            {
                break;
            }
            stops.extend((!is_there_already).then_some(points[*next]));
            *next = (*next + 1) % points.len();
            added_length += leg.length().max(1e-9);
        }
        let has_added = stops.len() > old_count;
        if has_added {
            self.destination =
                Some(Destination { stops, facing: None, leave: None, shift: DVec2::ZERO });
        }
        has_added
    }

    /// The goal, and how near to it the path of a member with this radius has to end.
    pub(super) fn goal(&self, group: &GroupState, radius: f64) -> Option<(Point, f64)> {
        let reach = Self::reach(radius, group.settings.spacing_or_default(group.kind));
        Some((*self.destination.as_ref().filter(|_| self.mission.is_none())?.stops.last()?, reach))
    }

    pub(super) fn progress(&self) -> OrderProgress {
        let stops_left = self.destination.as_ref().map_or(0, |destination| destination.stops.len());
        let progress = OrderProgress {
            is_blocked: self.is_blocked,
            deadline: self.deadline,
            ..OrderProgress::default()
        };
        match &self.circuit {
            Some(Circuit { points, offset, next }) => {
                let leg_count = points.len();
                let leg = (next + leg_count - stops_left % leg_count) % leg_count;
                OrderProgress { leg, leg_count, offset: *offset, ..progress }
            }
            None => OrderProgress {
                leg: self.stop_count.saturating_sub(stops_left),
                leg_count: self.stop_count,
                is_done: stops_left == 0,
                ..progress
            },
        }
    }

    pub(super) fn resume(&mut self, progress: &OrderProgress) {
        (self.is_blocked, self.deadline) = (progress.is_blocked, progress.deadline);
        if let Some(Circuit { points, offset, next }) = &mut self.circuit {
            super::patrol::shift_stops(points, offset, progress.offset);
            *next = progress.leg_of(points.len());
        } else if self.mission.is_some() {
            // The next step finds the destination again.
        } else if progress.is_done {
            let goal = self.destination.take().and_then(|mut destination| destination.stops.pop());
            self.arrival.goal = goal.unwrap_or_default();
        } else {
            self.pass_stops(progress.leg_of(self.stop_count));
        }
    }

    /// For a formation that stood in shape when a snapshot was taken.
    pub fn resume_formed(&mut self) {
        self.is_formed = self.destination.is_none();
    }

    /// Whether a goal that was read from a snapshot can be marched to.
    pub(super) fn is_sound(&self) -> bool {
        let is_reachable = |it: &Destination| {
            !it.stops.is_empty() && are_moderate(&[&it.stops, &it.facing, &it.leave, &it.shift])
        };
        self.destination.iter().all(is_reachable)
            && self
                .circuit
                .iter()
                .all(|it| it.next < it.points.len() && are_moderate(&[&it.points]))
            && self.claim.iter().all(|it| are_moderate(&[&it.points, &it.radius, &it.z]))
            && self.mission.iter().all(Mission::is_sound)
            && are_moderate(&[&self.deadline, &self.speed_share, &self.arrival.goal])
    }
}
