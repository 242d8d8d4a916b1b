use muster_geom::{Area, Invalid, Point};
use muster_keys::{Keys, keys};
use serde::{Deserialize, Serialize};

use super::quantities::SPEED;
use super::{
    Act, Cue, Fight, Flee, FollowTarget, Form, Go, Part, Patrol, Settings, Shape, Tactics, Threat,
    Verb, VerbKeys,
};
use crate::types::{AgentId, GroupId};

/// What a group, a selection or one agent is told to do.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Order {
    #[serde(flatten)]
    pub(crate) verb: Verb,
    pub(crate) speed: Option<f64>,
    pub(crate) cue: Option<Box<Cue>>,
    pub(crate) tactics: Option<Box<Tactics>>,
}

keys! {
    /// What a group, a selection or one agent is told to do: one verb, and how to carry it out.
    #[derive(Deserialize)]
    pub struct OrderKeys as "an order" [extends(VerbKeys::table())] {
        /// The speed for this order alone.
        speed: Option<f64> [quantity(SPEED)];
        #[serde(flatten)]
        cue: Cue [flatten()];
        #[serde(flatten)]
        tactics: Tactics [flatten()];
    }
}

impl OrderKeys {
    /// The order, if there is a verb.
    pub fn into_order(self, verb: VerbKeys) -> Option<Order> {
        let cue = self.cue.is_given().then(|| Box::new(self.cue));
        let tactics = (self.tactics != Tactics::default()).then(|| Box::new(self.tactics));
        Some(Order { verb: verb.into_verb()?, speed: self.speed, cue, tactics })
    }
}

impl Order {
    fn of(verb: Verb) -> Self {
        Self { verb, speed: None, cue: None, tactics: None }
    }

    /// The agents carry out the order at this speed, in m/s, and take their own again with the next
    /// order that interrupts it. Agents that differ in speed keep their differences.
    #[must_use]
    pub fn speed(self, speed: f64) -> Self {
        Self { speed: Some(speed), ..self }
    }

    /// Stroll about in this area, until told otherwise.
    pub fn wander(area: Area) -> Self {
        Self::of(Verb::Wander(area))
    }

    /// Flyers land in this area, each on a spot of its own, and sit there until their next order.
    /// After a fright they fly up, and land again.
    pub fn land(area: Area) -> Self {
        Self::of(Verb::Land(area))
    }

    /// Stop. A formation stands in shape where it is.
    pub fn halt() -> Self {
        Self::of(Verb::Halt(true))
    }

    /// Be at these points at these times of the world: each key is `[seconds, x, y]`. Several agents
    /// keep their places about the track.
    pub fn track(keys: impl IntoIterator<Item = [f64; 3]>) -> Self {
        Self::of(Verb::Track(keys.into_iter().collect()))
    }

    /// Move at this velocity, in m/s, until told otherwise. Walls and other agents still count.
    pub fn steer(velocity: [f64; 2]) -> Self {
        Self::of(Verb::Steer(velocity))
    }

    /// Follow another agent, `distance` metres behind, until told otherwise or the leader is gone.
    /// A flock circles the leader.
    pub fn follow(leader: AgentId, distance: f64) -> Self {
        Self::of(Verb::Follow(FollowTarget::Agent(leader), distance))
    }

    /// As [`Order::follow`], for whoever is that group's member with this index, oldest first.
    pub fn follow_member(group: GroupId, member: usize, distance: f64) -> Self {
        Self::of(Verb::Follow(FollowTarget::member(group, member), distance))
    }

    /// Each goes after the nearest member of that group, until told otherwise.
    pub fn chase(group: GroupId) -> Self {
        Self::of(Verb::Follow(FollowTarget::Nearest(group), 0.0))
    }

    /// Close with that group, and fight where the two meet. `losses` is the chance a second that one of
    /// those ordered falls while it fights.
    pub fn fight(enemy: GroupId, losses: f64) -> Self {
        Self::of(Verb::Fight(Fight { group: enemy, losses: Some(losses) }))
    }

    /// Run from that group, each for itself, until told otherwise.
    pub fn flee(group: GroupId) -> Self {
        Self::of(Verb::Flee(Flee { from: Threat::Group(group) }))
    }

    /// Run from this point, each for itself, until told otherwise.
    pub fn flee_point(point: impl Into<Point>) -> Self {
        Self::of(Verb::Flee(Flee { from: Threat::Point(point.into()) }))
    }

    /// As shepherds, bring a herd or a flock on the ground into an area, and keep it there.
    pub fn drive(herd: GroupId, into: Area) -> Self {
        Self::of(Verb::Drive(herd, into))
    }

    /// In any shape of their formation, keep to this part; or with none, to no part.
    pub fn role(part: Option<Part>) -> Self {
        Self::of(Verb::Role(part))
    }

    /// The `count` agents that stand in this part join another group, which may be empty.
    pub fn split(into: GroupId, count: usize, part: Part) -> Self {
        Self::of(Verb::Split(into, count, part))
    }

    /// All the agents join another group. Each keeps its id, size and speed.
    pub fn merge(into: GroupId) -> Self {
        Self::of(Verb::Merge(into))
    }

    /// Whether the order replaces what the agents are doing. Settings, roles, a split and a change
    /// of shape on the march do not.
    #[doc(hidden)]
    pub fn interrupts(&self) -> bool {
        self.verb.interrupts()
    }

    /// Whether agents are never done with the order.
    #[doc(hidden)]
    pub fn is_endless(&self) -> bool {
        self.verb.is_endless()
    }

    /// What agents do under an order that sets them moving, as in "patrolling".
    #[doc(hidden)]
    pub fn activity(&self) -> Option<&'static str> {
        self.verb.activity()
    }

    /// For the scene reader, which replaces a shape that names a file.
    #[doc(hidden)]
    pub fn shape_mut(&mut self) -> Option<&mut Shape> {
        if let Verb::Form(form) = &mut self.verb { form.shape.as_mut() } else { None }
    }

    /// `count` agents are ordered, of which the widest has this radius.
    pub(crate) fn check_tactics(&self, count: usize, radius: f64) -> Result<(), Invalid> {
        self.tactics.iter().try_for_each(|tactics| tactics.check(self))?;
        self.formation_shape()
            .map_or(Ok(()), |shape| shape.check(count, radius).map_err(|it| it.within("formation")))
    }

    pub(crate) fn check(&self, count: usize) -> Result<(), Invalid> {
        OrderKeys { speed: self.speed, cue: Cue::default(), tactics: Tactics::default() }
            .check_keys()?;
        if self.speed.is_some() && !self.interrupts() {
            let remedy = "remove it, or change the group's speed with `set`";
            return Err(Invalid::new(
                "speed",
                "only an order that replaces the last has a `speed`",
                remedy,
            ));
        }
        self.verb.check(count)
    }
}

impl From<Go> for Order {
    fn from(go: Go) -> Self {
        Self::of(Verb::Go(go))
    }
}

impl From<Act> for Order {
    fn from(act: Act) -> Self {
        Self::of(Verb::Act(act))
    }
}

impl From<Form> for Order {
    fn from(form: Form) -> Self {
        Self::of(Verb::Form(form))
    }
}

impl From<Patrol> for Order {
    fn from(patrol: Patrol) -> Self {
        Self::of(Verb::Patrol(patrol))
    }
}

impl From<Settings> for Order {
    fn from(settings: Settings) -> Self {
        Self::of(Verb::Set(Box::new(settings)))
    }
}
