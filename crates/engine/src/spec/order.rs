use muster_geom::{Area, Invalid, check};
use serde::{Deserialize, Serialize};

use super::{Form, Go, Part, Patrol, Settings, Shape};
use crate::types::{AgentId, GroupId};

/// What a group, a selection or one agent is told to do.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Order {
    #[serde(flatten)]
    pub(crate) verb: Verb,
    pub(crate) speed: Option<f64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Verb {
    Go(Go),
    Track(Vec<[f64; 3]>),
    Set(Box<Settings>),
    Halt(bool),
    Form(Form),
    Patrol(Patrol),
    Wander(Area),
    Drive(GroupId, Area),
    #[serde(skip)]
    Role(Option<Part>),
    #[serde(skip)]
    Split(GroupId, usize, Part),
    #[serde(skip)]
    Merge(GroupId),
    Steer([f64; 2]),
    Follow(FollowTarget, f64),
}

/// Whom an agent follows or chases.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum FollowTarget {
    Agent(AgentId),
    /// The group's member with this index, oldest first.
    Member(GroupId, usize),
    Nearest(GroupId),
}

impl Verb {
    /// Whether it tells them where to go.
    pub fn moves(&self) -> bool {
        !matches!(
            self,
            Self::Set(_) | Self::Form(_) | Self::Role(_) | Self::Split(..) | Self::Merge(_)
        )
    }

    /// The verb for some of those whom it was meant for: `each` keeps their goals.
    pub fn for_those(mut self, remains: impl Fn(usize) -> bool) -> Self {
        if let Self::Go(Go { each: Some(goals), .. }) = &mut self {
            let mut members = 0..;
            goals.retain(|_| members.next().is_some_and(&remains));
        }
        self
    }
}

impl Order {
    fn of(verb: Verb) -> Self {
        Self { verb, speed: None }
    }

    /// They carry it out at this pace, in m/s, and take their own again with the next order that
    /// interrupts it. Those who differ in speed keep their differences.
    #[must_use]
    pub fn speed(self, speed: f64) -> Self {
        Self { speed: Some(speed), ..self }
    }

    /// Stroll about in this area, until told otherwise.
    pub fn wander(area: Area) -> Self {
        Self::of(Verb::Wander(area))
    }

    /// Stop. A formation stands in shape where it is.
    pub fn halt() -> Self {
        Self::of(Verb::Halt(true))
    }

    /// Be at these points at these times of the world: each key is `[seconds, x, y]`. Several keep
    /// their places about the track.
    pub fn track(keys: impl IntoIterator<Item = [f64; 3]>) -> Self {
        Self::of(Verb::Track(keys.into_iter().collect()))
    }

    /// Move at this velocity, in m/s, until told otherwise. Walls and others still count.
    pub fn steer(velocity: [f64; 2]) -> Self {
        Self::of(Verb::Steer(velocity))
    }

    /// Follow another agent, `distance` metres behind, until told otherwise or it is gone. A flock
    /// circles it.
    pub fn follow(leader: AgentId, distance: f64) -> Self {
        Self::of(Verb::Follow(FollowTarget::Agent(leader), distance))
    }

    /// As [`Order::follow`], for whoever is that group's member with this index, oldest first.
    pub fn follow_member(group: GroupId, member: usize, distance: f64) -> Self {
        Self::of(Verb::Follow(
            FollowTarget::Member(group, member.min(crate::types::MOST_AGENTS)),
            distance,
        ))
    }

    /// Each goes after the nearest member of that group, until told otherwise.
    pub fn chase(group: GroupId) -> Self {
        Self::of(Verb::Follow(FollowTarget::Nearest(group), 0.0))
    }

    /// As shepherds, bring a herd or a flock on the ground into an area, and keep it there.
    pub fn drive(herd: GroupId, into: Area) -> Self {
        Self::of(Verb::Drive(herd, into))
    }

    /// In any shape of their formation, keep to this part; or with none, to no part.
    pub fn role(part: Option<Part>) -> Self {
        Self::of(Verb::Role(part))
    }

    /// The `count` of them who stand in this part join another group, which may be empty.
    pub fn split(into: GroupId, count: usize, part: Part) -> Self {
        Self::of(Verb::Split(into, count, part))
    }

    /// All of them join another group. Each keeps its id, size and speed.
    pub fn merge(into: GroupId) -> Self {
        Self::of(Verb::Merge(into))
    }

    /// Whether it replaces what they are doing. Settings, roles, a split and a change of shape on the
    /// march do not.
    #[doc(hidden)]
    pub fn interrupts(&self) -> bool {
        !matches!(
            self.verb,
            Verb::Set(_)
                | Verb::Role(_)
                | Verb::Split(..)
                | Verb::Form(Form { marching: true, .. })
        )
    }

    #[doc(hidden)]
    pub fn go_mut(&mut self) -> Option<&mut Go> {
        if let Verb::Go(go) = &mut self.verb { Some(go) } else { None }
    }

    #[doc(hidden)]
    pub fn shape_mut(&mut self) -> Option<&mut Shape> {
        if let Verb::Form(form) = &mut self.verb { form.shape.as_mut() } else { None }
    }

    pub(crate) fn check(&self, count: usize) -> Result<(), Invalid> {
        self.speed.map_or(Ok(()), |speed| check::number("speed", speed, 0.01..=100.0, "m/s"))?;
        if self.speed.is_some() && !self.interrupts() {
            let remedy = "remove it, or change the group's speed with `set`";
            return Err(Invalid::new(
                "speed",
                "only an order that replaces the last has a `speed`",
                remedy,
            ));
        }
        match &self.verb {
            Verb::Wander(area) => area.check().map_err(|fault| fault.within("wander")),
            Verb::Go(go) => go.check(count).map_err(|fault| fault.within("go")),
            Verb::Patrol(patrol) => patrol.check().map_err(|fault| fault.within("patrol")),
            Verb::Drive(_, into) => into.check().map_err(|fault| fault.within("drive.into")),
            Verb::Track(keys) => check_track(keys),
            Verb::Halt(false) => Err(Invalid::new(
                "halt",
                "`halt = false` orders nothing",
                "write `true`, or remove the order",
            )),
            Verb::Steer(velocity) => {
                velocity.iter().try_for_each(|&v| check::number("velocity", v, -1e6..=1e6, "m/s"))
            }
            Verb::Follow(_, distance) => {
                check::number("distance", *distance, 0.0..=check::MAX_LENGTH_METRES, "m")
                    .map_err(|fault| fault.within("follow"))
            }
            Verb::Form(form) => form.check().map_err(|fault| fault.within("form")),
            Verb::Split(_, part, _) => check::number("count", *part as f64, 0.0..=count as f64, "")
                .map_err(|fault| fault.within("split")),
            Verb::Set(_) | Verb::Halt(true) | Verb::Role(_) | Verb::Merge(_) => Ok(()),
        }
    }
}

impl From<Go> for Order {
    fn from(go: Go) -> Self {
        Self::of(Verb::Go(go))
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

fn check_track(keys: &[[f64; 3]]) -> Result<(), Invalid> {
    if keys.is_empty() {
        return Err(Invalid::new(
            "track",
            "the track is empty",
            "list at least one `[time, x, y]`",
        ));
    }
    let mut before = f64::NEG_INFINITY;
    for (index, &[time, x, y]) in keys.iter().enumerate() {
        let within = |fault: Invalid| fault.within(format_args!("track.{index}"));
        check::number("time", time, 0.0..=1e9, "s")
            .and(check::point("point", [x, y].into()))
            .map_err(within)?;
        if time <= before {
            let cause = format!("the track's time {time} does not come after {before}");
            return Err(within(Invalid::new(
                "time",
                cause,
                "list the keys in the order of their times",
            )));
        }
        before = time;
    }
    Ok(())
}
