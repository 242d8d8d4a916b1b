//! Orders in a snapshot's core. These types are part of the format, as those in `core.rs` are.

use muster_geom::{Area, DVec2, Point};
use serde::{Deserialize, Serialize};

use crate::spec::{
    Act, Cue, Fight, Flee, FollowTarget, Form, Go, Order, Part, Patrol, Settings, Tactics, Verb,
};
use crate::state::{IssuedOrder, OrderProgress};
use crate::types::{AgentId, GroupId};

/// An order as it was given.
#[derive(Serialize, Deserialize)]
pub(super) struct StoredOrder {
    pub verb: StoredVerb,
    pub speed: Option<f64>,
    /// Only while it is in the queue.
    pub cue: Option<Box<Cue>>,
    pub tactics: Option<Box<Tactics>>,
    /// Later orders have higher numbers.
    pub number: u64,
    /// The group that got the order, unless an agent or a selection did.
    pub group: Option<GroupId>,
}

/// Those that change a group at once are stored only while they wait for a cue.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum StoredVerb {
    Go(Go),
    Track(Vec<[f64; 3]>),
    Halt(bool),
    Patrol(Patrol),
    Wander(Area),
    Land(Area),
    Drive(GroupId, Area),
    Steer([f64; 2]),
    Follow(StoredTarget, f64),
    Act(Act),
    Fight(Fight),
    Flee(Flee),
    Set(Box<Settings>),
    Form(Form),
    Role(Option<Part>),
    Split(GroupId, usize, Part),
    Merge(GroupId),
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) enum StoredTarget {
    Agent(AgentId),
    Member(GroupId, usize),
    Nearest(GroupId),
}

impl StoredOrder {
    pub fn of(IssuedOrder { order, number, group }: &IssuedOrder) -> Self {
        let verb = match order.verb.clone() {
            Verb::Go(go) => StoredVerb::Go(go),
            Verb::Track(keys) => StoredVerb::Track(keys),
            Verb::Patrol(patrol) => StoredVerb::Patrol(patrol),
            Verb::Wander(area) => StoredVerb::Wander(area),
            Verb::Land(area) => StoredVerb::Land(area),
            Verb::Drive(herd, pen) => StoredVerb::Drive(herd, pen),
            Verb::Steer(velocity) => StoredVerb::Steer(velocity),
            Verb::Follow(target, distance) => {
                let target = match target {
                    FollowTarget::Agent(agent) => StoredTarget::Agent(agent),
                    FollowTarget::Member(group, index) => StoredTarget::Member(group, index),
                    FollowTarget::Nearest(group) => StoredTarget::Nearest(group),
                };
                StoredVerb::Follow(target, distance)
            }
            Verb::Halt(_) => StoredVerb::Halt(true),
            Verb::Act(act) => StoredVerb::Act(act),
            Verb::Fight(fight) => StoredVerb::Fight(fight),
            Verb::Flee(flee) => StoredVerb::Flee(flee),
            Verb::Set(settings) => StoredVerb::Set(settings),
            Verb::Form(form) => StoredVerb::Form(form),
            Verb::Role(part) => StoredVerb::Role(part),
            Verb::Split(into, count, part) => StoredVerb::Split(into, count, part),
            Verb::Merge(into) => StoredVerb::Merge(into),
        };
        let (cue, tactics) = (order.cue.clone(), order.tactics.clone());
        Self { verb, speed: order.speed, cue, tactics, number: *number, group: *group }
    }

    pub fn into_issued(self) -> IssuedOrder {
        let verb = match self.verb {
            StoredVerb::Go(go) => Verb::Go(go),
            StoredVerb::Track(keys) => Verb::Track(keys),
            StoredVerb::Halt(_) => Verb::Halt(true),
            StoredVerb::Act(act) => Verb::Act(act),
            StoredVerb::Fight(fight) => Verb::Fight(fight),
            StoredVerb::Flee(flee) => Verb::Flee(flee),
            StoredVerb::Set(settings) => Verb::Set(settings),
            StoredVerb::Form(form) => Verb::Form(form),
            StoredVerb::Role(part) => Verb::Role(part),
            StoredVerb::Split(into, count, part) => Verb::Split(into, count, part),
            StoredVerb::Merge(into) => Verb::Merge(into),
            StoredVerb::Patrol(patrol) => Verb::Patrol(patrol),
            StoredVerb::Wander(area) => Verb::Wander(area),
            StoredVerb::Land(area) => Verb::Land(area),
            StoredVerb::Drive(herd, pen) => Verb::Drive(herd, pen),
            StoredVerb::Steer(velocity) => Verb::Steer(velocity),
            StoredVerb::Follow(target, distance) => {
                let target = match target {
                    StoredTarget::Agent(agent) => FollowTarget::Agent(agent),
                    StoredTarget::Member(group, index) => FollowTarget::Member(group, index),
                    StoredTarget::Nearest(group) => FollowTarget::Nearest(group),
                };
                Verb::Follow(target, distance)
            }
        };
        IssuedOrder {
            order: Order { verb, speed: self.speed, cue: self.cue, tactics: self.tactics },
            number: self.number,
            group: self.group,
        }
    }
}

/// The fields of [`OrderProgress`], which says what they mean.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct StoredProgress {
    pub leg: usize,
    pub leg_count: usize,
    pub goal: Option<Point>,
    pub spot: Option<Point>,
    pub offset: DVec2,
    pub is_done: bool,
    pub is_blocked: bool,
    pub is_penned: bool,
    pub deadline: Option<f64>,
}

impl From<OrderProgress> for StoredProgress {
    fn from(progress: OrderProgress) -> Self {
        let OrderProgress {
            leg,
            leg_count,
            goal,
            spot,
            offset,
            is_done,
            is_blocked,
            is_penned,
            deadline,
        } = progress;
        Self { leg, leg_count, goal, spot, offset, is_done, is_blocked, is_penned, deadline }
    }
}

impl From<StoredProgress> for OrderProgress {
    fn from(stored: StoredProgress) -> Self {
        let StoredProgress {
            leg,
            leg_count,
            goal,
            spot,
            offset,
            is_done,
            is_blocked,
            is_penned,
            deadline,
        } = stored;
        Self { leg, leg_count, goal, spot, offset, is_done, is_blocked, is_penned, deadline }
    }
}
