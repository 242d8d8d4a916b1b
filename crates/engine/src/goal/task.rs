//! What one agent is doing, and the table that says which verb becomes which task.

use muster_avoid::Course;
use muster_geom::Point;
use serde::{Deserialize, Serialize};

use super::dispatch::{Dispatch, Recipients};
use super::drive::DriveState;
use super::fight::FightState;
use super::flee::FleeState;
use super::follow::FollowState;
use super::move_order::MoveState;
use super::patrol::PatrolState;
use super::steer::SteerState;
use super::steering::Steering;
use super::swarm::SwarmTask;
use super::track::TrackState;
use super::wander::WanderState;
use crate::path::RouteBuilder;
use crate::spec::Verb;
use crate::state::{AgentView, Compliance, OrderProgress, Seniority};
use crate::types::{Error, Event, EventKind, GroupId};

/// How one agent carries out a verb. The defaults suit an order that has no legs and never ends.
pub(super) trait Activity {
    /// Takes one step. Returns a course if the agent follows a path; otherwise it may write the
    /// agent's desired motion.
    fn pursue(&mut self, steering: &mut Steering<'_>, row: usize) -> Option<Course>;

    fn is_done(&self, _time: f64) -> bool {
        false
    }

    /// What the solver needs to know when the agent is in a jam.
    fn priority(&self) -> (Seniority, Compliance) {
        (Seniority::FIRST, Compliance::Normal)
    }

    /// Adds where the agent has yet to go.
    fn extend_route(&self, _time: f64, _route: &mut RouteBuilder<'_>) {}

    /// What a snapshot's core keeps beside the order.
    fn progress(&self) -> OrderProgress {
        OrderProgress::default()
    }

    /// Skips ahead to that progress, right after the order was given again.
    fn resume(&mut self, _progress: &OrderProgress) {}

    /// Whether a state that was read from a snapshot can be pursued.
    fn is_sound(&self) -> bool {
        true
    }
}

macro_rules! tasks {
    ($($(#[$doc:meta])* $name:ident($state:ty),)*) => {
        /// Each state is boxed, so that the column of tasks stays small.
        #[derive(Clone, Debug, Default, Serialize, Deserialize)]
        pub(crate) enum Task {
            #[default]
            Stand,
            /// The agent's formation steers it.
            InFormation,
            /// The squad with this id steers it.
            InSquad(GroupId),
            $($(#[$doc])* $name(Box<$state>),)*
        }

        impl Task {
            fn activity(&self) -> Option<&dyn Activity> {
                match self {
                    Self::Stand | Self::InFormation | Self::InSquad(_) => None,
                    $(Self::$name(state) => Some(&**state),)*
                }
            }

            pub(super) fn activity_mut(&mut self) -> Option<&mut dyn Activity> {
                match self {
                    Self::Stand | Self::InFormation | Self::InSquad(_) => None,
                    $(Self::$name(state) => Some(&mut **state),)*
                }
            }
        }
    };
}

tasks! {
    /// The agent's flock or herd steers it. A flyer has no other task.
    InSwarm(SwarmTask),
    Go(MoveState),
    Steer(SteerState),
    Follow(FollowState),
    Patrol(PatrolState),
    Wander(WanderState),
    Track(TrackState),
    Drive(DriveState),
    Fight(FightState),
    Flee(FleeState),
}

impl Dispatch<'_> {
    /// Gives each of the recipients a task of its own.
    pub(super) fn start_tasks(&mut self, to: Recipients<'_>, verb: &Verb) -> Result<(), Error> {
        match verb {
            // Only flyers can land.
            Verb::Halt(_) | Verb::Land(_) => self.assign_all(to.rows, &Task::Stand),
            Verb::Go(go) => self.go(to.rows, go, to.stream_size),
            &Verb::Steer(velocity) => self.assign_all(to.rows, &SteerState::task(velocity)),
            &Verb::Follow(target, distance) => {
                self.assign_all(to.rows, &FollowState::task(target, distance));
            }
            Verb::Patrol(patrol) => self.patrol(to, patrol),
            Verb::Wander(area) => self.assign_all(to.rows, &WanderState::task(area)),
            Verb::Track(keys) => self.track(to.rows, keys),
            Verb::Drive(herd, pen) => self.drive(to.rows, *herd, pen)?,
            &Verb::Fight(fight) => self.assign_all(to.rows, &FightState::task(fight, None)),
            Verb::Flee(flee) => self.assign_all(to.rows, &FleeState::task(flee.from, None)),
            // These move no one, so the world carries them out.
            Verb::Act(_)
            | Verb::Set(_)
            | Verb::Form(_)
            | Verb::Role(_)
            | Verb::Split(..)
            | Verb::Merge(_) => {}
        }
        Ok(())
    }
}

impl Task {
    /// Whether the agent has nothing left to do, apart from what its formation still has to.
    pub fn is_done(&self, time: f64) -> bool {
        self.activity().is_none_or(|activity| activity.is_done(time))
    }

    pub(super) fn is_sound(&self) -> bool {
        self.activity().is_none_or(Activity::is_sound)
    }

    pub fn priority(&self) -> (Seniority, Compliance) {
        match self.activity() {
            Some(activity) => activity.priority(),
            None if !matches!(self, Self::Stand) => (Seniority::FIRST, Compliance::InFormation),
            None => (Seniority::FIRST, Compliance::Normal),
        }
    }

    /// Whether the agent moves by its group's order.
    pub fn is_with_group(&self) -> bool {
        match self {
            Self::InFormation => true,
            Self::InSwarm(task) => task.own_mission.is_none(),
            _ => false,
        }
    }

    /// The formation or the squad that steers an agent of this group, if one does.
    #[inline]
    pub fn formation(&self, own_group: GroupId) -> Option<GroupId> {
        match *self {
            Self::InFormation => Some(own_group),
            Self::InSquad(squad) => Some(squad),
            _ => None,
        }
    }

    /// Whether a member of a formation, or of a squad, is in its ranks, and not away on another order.
    #[inline]
    pub fn is_in_ranks(&self, is_squad: bool) -> bool {
        if is_squad { matches!(self, Self::InSquad(_)) } else { matches!(self, Self::InFormation) }
    }

    /// Whether the agent stands without an order, or goes back to where it stood.
    fn is_idle(&self) -> bool {
        matches!(self, Self::Stand) || matches!(self, Self::Go(state) if state.order.is_return)
    }

    /// Whether the agent carries out an order by itself.
    pub fn has_own_order(&self) -> bool {
        !(self.is_idle() || self.is_with_group() || matches!(self, Self::InSquad(_)))
    }

    /// The agent's place in a crowd that gathers round a goal.
    pub fn spot(&self) -> Option<Point> {
        if let Self::Go(state) = self { state.spot() } else { None }
    }

    pub(super) fn progress(&self) -> OrderProgress {
        self.activity().map(Activity::progress).unwrap_or_default()
    }

    pub(super) fn resume(&mut self, progress: &OrderProgress) {
        self.activity_mut().into_iter().for_each(|activity| activity.resume(progress));
    }

    pub(super) fn extend_route(&self, time: f64, route: &mut RouteBuilder<'_>) {
        self.activity().into_iter().for_each(|activity| activity.extend_route(time, route));
    }

    /// Call this when the agent's path was dropped or has gone stale.
    pub fn reconsider(&mut self) {
        self.forget_home();
        if let Self::Go(state) = self {
            state.reconsider();
        }
    }

    /// An idler no longer goes back to where it stood.
    pub fn forget_home(&mut self) {
        if self.is_idle() {
            *self = Self::Stand;
        }
    }

    pub fn notice_edits(&mut self) {
        if let Self::InSwarm(task) = self {
            task.own_mission.iter_mut().for_each(|mission| mission.clear_paths());
        }
    }

    /// Notes that other agents bar the way to a `go` order's goal. Returns the report, if it is news.
    pub fn bar(&mut self, agents: AgentView<'_>, row: usize) -> Option<Event> {
        let Self::Go(state) = self else { return None };
        if state.has_arrived {
            return None;
        }
        let was_barred = std::mem::replace(&mut state.extras_mut().is_barred, true);
        (!was_barred).then(|| agents.event(row, EventKind::Blocked))
    }

    /// Whether the agent was reported as blocked for a cause that the mesh need not show, and still is.
    pub(super) fn is_barred(&self) -> bool {
        match self {
            Self::Go(state) => state.is_barred(),
            task => task.progress().is_blocked,
        }
    }
}
