//! What an order can tell agents to do.

use std::ops::Range;

use muster_geom::check::{self, Quantity};
use muster_geom::{Area, Invalid, Point};
use muster_keys::{Key, KeyValue, Keys, ValueType, keys};
use serde::{Deserialize, Serialize};

use super::quantities::{AGENT_COUNT, DISTANCE, VELOCITY, WORLD_TIME};
use super::{Act, Fight, Flee, Form, Go, Part, Patrol, Settings, Threat};
use crate::types::{AgentId, GroupId, MOST_AGENTS};

/// Declares the enum [`Verb`], and [`VerbKeys`] with a key for each verb.
///
/// A `plain` verb's variant holds just its key's value, so one line declares, reads and checks it.
/// A `converted` verb's value is rearranged into one of the `variants`, which `Verb::check` checks.
macro_rules! verbs {
    (
        plain {$(
            $(#[doc = $doc:literal])*
            $key:ident: $variant:ident($type:ty) $([$($modifiers:tt)*])?;
        )*}
        converted {$(
            $(#[doc = $other_doc:literal])*
            $other_key:ident: $other_type:ty $([$($other_modifiers:tt)*])? => $conversion:expr;
        )*}
        variants { $($variants:tt)* }
    ) => {
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        #[serde(rename_all = "lowercase")]
        pub(crate) enum Verb {
            $($variant($type),)*
            $($variants)*
        }

        keys! {
            /// An order's verb, as a scene or a call writes it.
            #[derive(Deserialize)]
            pub struct VerbKeys as "an order" [
                one_of(&[$(stringify!($key),)* $(stringify!($other_key),)*], "the order has no verb", ""),
            ] {
                $($(#[doc = $doc])* $key: Option<$type> $([$($modifiers)*])?;)*
                $($(#[doc = $other_doc])* $other_key: Option<$other_type> $([$($other_modifiers)*])?;)*
            }
        }

        impl VerbKeys {
            pub(super) fn into_verb(self) -> Option<Verb> {
                $(if let Some(value) = self.$key {
                    return Some(Verb::$variant(value));
                })*
                $(if let Some($other_key) = self.$other_key {
                    return Some($conversion);
                })*
                None
            }
        }

        impl Verb {
            /// A plain verb's value, and its key.
            fn plain_value(&self) -> Option<(&dyn KeyValue, &'static Key)> {
                let (value, name): (&dyn KeyValue, &str) = match self {
                    $(Self::$variant(value) => (value, stringify!($key)),)*
                    _ => return None,
                };
                Some((value, VerbKeys::table().key(name)?))
            }
        }
    };
}

verbs! {
    plain {
        /// Go somewhere.
        go: Go(Go);
        /// Be at each `[time, x, y]`.
        track: Track(Vec<[f64; 3]>) [written_as(ValueType::Keyframe), or_file()];
        /// Change the group's settings. This interrupts nothing.
        set: Set(Box<Settings>);
        /// Stop.
        halt: Halt(bool) [written_as(ValueType::True)];
        /// Change a formation's shape or front.
        form: Form(Form);
        /// Go round a pattern, again and again.
        patrol: Patrol(Patrol);
        /// Stroll about in an area.
        wander: Wander(Area);
        /// A flock lands in an area, on the ground or on what stands on it.
        land: Land(Area);
        /// Play an action on the spot.
        act: Act(Act);
        /// Close with another group, and fight where the two meet.
        fight: Fight(Fight);
        /// Run away, each for itself.
        flee: Flee(Flee);
    }
    converted {
        /// Some members join another group, which a scene makes if it is new.
        split: SplitKeys => Verb::Split(split.into, split.count, split.part);
        /// All members join another group.
        merge: MergeKeys => Verb::Merge(merge.into);
        /// Some members keep to a part of any shape.
        role: RoleKeys => Verb::Role(role.part);
        /// As shepherds, bring a herd in.
        drive: DriveKeys => Verb::Drive(drive.herd, drive.into);
        /// Each member goes after the nearest member of this group.
        chase: GroupId => Verb::Follow(FollowTarget::Nearest(chase), 0.0);
        /// Follow another agent.
        follow: FollowKeys => Verb::Follow(follow.target()?, follow.distance_or_default());
        /// Move at this velocity, as far as walls and other agents allow.
        steer: Point [quantity(VELOCITY), calls_only()] => Verb::Steer([steer.x(), steer.y()]);
    }
    variants {
        Drive(GroupId, Area),
        Role(Option<Part>),
        Split(GroupId, usize, Part),
        Merge(GroupId),
        Steer([f64; 2]),
        Follow(FollowTarget, f64),
    }
}

keys! {
    #[derive(Deserialize)]
    pub(crate) struct SplitKeys as "a split" {
        /// The group that the members join.
        into: GroupId [required("\"legion\"")];
        /// How many members go.
        count: usize [quantity(AGENT_COUNT), required("20")];
        /// The part of the shape in which they stand.
        part: Part [required("\"rear\"")];
    }
}

keys! {
    #[derive(Deserialize)]
    pub(crate) struct MergeKeys as "a merge" {
        /// The group that the members join.
        into: GroupId [required("\"legion\"")];
    }
}

keys! {
    #[derive(Deserialize)]
    pub(crate) struct RoleKeys as "a role" {
        /// The part of the shape that the members keep to.
        part: Option<Part> [default_note("any")];
        /// The first of the members, counted by id from 0.
        first: Option<usize> [] first_or_default = 0_u8;
        /// How many members take the role.
        count: usize [required("4")];
    }
}

keys! {
    #[derive(Deserialize)]
    pub(crate) struct DriveKeys as "a drive" {
        /// The herd, or a flock on the ground.
        herd: GroupId [required("\"sheep\"")];
        /// The pen.
        into: Area [required("{ circle = { at = [0, 0], radius = 8 } }")];
    }
}

keys! {
    #[derive(Deserialize)]
    pub(crate) struct FollowKeys as "`follow`" [
        one_of(&["group", "agent"], "`group` is missing", "add it, as in `group = \"legion\"`"),
    ] {
        /// The leader's group.
        group: Option<GroupId>;
        /// Which of that group's members leads, counted by id from 0.
        member: Option<usize> [needs("group")] member_or_default = 0_u8;
        /// The leader's id.
        agent: Option<AgentId> [calls_only()];
        /// How far behind the leader to keep.
        distance: Option<f64> [quantity(DISTANCE)] distance_or_default = 2.0;
    }
}

/// The agent that another follows or chases.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum FollowTarget {
    Agent(AgentId),
    /// The group's member with this index, oldest first.
    Member(GroupId, usize),
    Nearest(GroupId),
}

impl FollowTarget {
    /// The index is clamped because a snapshot must also open where `usize` has 32 bits.
    pub(super) fn member(group: GroupId, index: usize) -> Self {
        Self::Member(group, index.min(MOST_AGENTS))
    }
}

impl FollowKeys {
    fn target(&self) -> Option<FollowTarget> {
        let member = |group| FollowTarget::member(group, self.member_or_default());
        self.group.map(member).or(self.agent.map(FollowTarget::Agent))
    }
}

impl VerbKeys {
    /// The indices of the members that the verb is for, unless it is for all.
    pub fn members(&self) -> Option<Range<usize>> {
        let role = self.role.as_ref()?;
        Some(role.first_or_default()..role.first_or_default().saturating_add(role.count))
    }
}

impl Verb {
    /// Whether the verb replaces what agents are doing.
    pub(super) fn interrupts(&self) -> bool {
        !matches!(
            self,
            Self::Set(_)
                | Self::Role(_)
                | Self::Split(..)
                | Self::Form(Form { marching: true, .. })
        )
    }

    /// What agents do under a verb that sets them moving, in a summary's words.
    pub(super) fn activity(&self) -> Option<&'static str> {
        Some(match self {
            Self::Go(_) => "on the way",
            Self::Track(_) => "on a track",
            Self::Patrol(_) => "patrolling",
            Self::Wander(_) => "wandering",
            Self::Land(_) => "landing",
            Self::Act(_) => "acting",
            Self::Fight(_) => "fighting",
            Self::Flee(_) => "fleeing",
            Self::Drive(..) => "driving a herd",
            Self::Steer(_) => "being steered",
            Self::Follow(FollowTarget::Nearest(_), _) => "chasing",
            Self::Follow(..) => "following",
            Self::Halt(_)
            | Self::Form(_)
            | Self::Set(_)
            | Self::Role(_)
            | Self::Split(..)
            | Self::Merge(_) => return None,
        })
    }

    /// Whether agents are never done with the verb.
    pub(super) fn is_endless(&self) -> bool {
        matches!(
            self,
            Self::Patrol(_) | Self::Wander(_) | Self::Follow(..) | Self::Steer(_) | Self::Flee(_)
        )
    }

    /// Whether the verb means nothing to one agent alone, so that no cue can stagger it.
    pub fn starts_for_all_at_once(&self) -> bool {
        match self {
            Self::Set(settings) => settings.given_keys().any(|key| !key.is_per_member),
            verb => matches!(verb, Self::Form(_) | Self::Split(..)),
        }
    }

    /// Whether a group can take the verb over as one body, once its members have started it one by one.
    pub fn can_be_carried_on_as_one(&self) -> bool {
        match self {
            Self::Go(go) => go.each.is_none(),
            Self::Act(_) | Self::Flee(_) | Self::Drive(..) | Self::Merge(_) => false,
            verb => verb.interrupts(),
        }
    }

    /// Whether some faults of the verb show only when it is carried out.
    pub fn is_refused_only_by_doing(&self) -> bool {
        self.activity().is_none() && !matches!(self, Self::Halt(_))
            || matches!(self, Self::Drive(..))
    }

    /// The other group that the verb is about, if it has to be there when the verb is given.
    pub fn opponent(&self) -> Option<GroupId> {
        match *self {
            Self::Fight(Fight { group, .. }) | Self::Flee(Flee { from: Threat::Group(group) }) => {
                Some(group)
            }
            _ => None,
        }
    }

    /// The verb for the agents that remain of those it was given to: `each` keeps only their goals.
    pub fn for_those(mut self, remains: impl Fn(usize) -> bool) -> Self {
        if let Self::Go(Go { each: Some(goals), .. }) = &mut self {
            let mut members = 0..;
            goals.retain(|_| members.next().is_some_and(&remains));
        }
        self
    }

    /// `count` is the number of agents that the verb is given to.
    pub(super) fn check(&self, count: usize) -> Result<(), Invalid> {
        self.plain_value().map_or(Ok(()), |(value, key)| value.check_as(key))?;
        match self {
            Self::Go(go) => go.check_goal_count(count).map_err(|invalid| invalid.within("go")),
            Self::Track(keyframes) => check_track(keyframes),
            Self::Halt(false) => Err(Invalid::new(
                "halt",
                "`halt = false` orders nothing",
                "write `true`, or remove the order",
            )),
            Self::Drive(_, into) => into.check().map_err(|invalid| invalid.within("drive.into")),
            Self::Steer(velocity) => {
                velocity.iter().try_for_each(|&part| VELOCITY.check("velocity", part))
            }
            Self::Follow(_, distance) => {
                DISTANCE.check("distance", *distance).map_err(|invalid| invalid.within("follow"))
            }
            Self::Split(_, leavers, _) => Quantity { max: count as f64, ..AGENT_COUNT }
                .check("count", *leavers as f64)
                .map_err(|invalid| invalid.within("split")),
            _ => Ok(()),
        }
    }
}

fn check_track(keyframes: &[[f64; 3]]) -> Result<(), Invalid> {
    if keyframes.is_empty() {
        let remedy = "list at least one `[time, x, y]`";
        return Err(Invalid::new("track", "the track is empty", remedy));
    }
    let mut previous_time = f64::NEG_INFINITY;
    for (index, &[time, x, y]) in keyframes.iter().enumerate() {
        let within = |invalid: Invalid| invalid.within(format_args!("track.{index}"));
        WORLD_TIME.check("time", time).and(check::point("point", [x, y].into())).map_err(within)?;
        if time <= previous_time {
            let cause = format!("the track's time {time} does not come after {previous_time}");
            let remedy = "list the keys in the order of their times";
            return Err(within(Invalid::new("time", cause, remedy)));
        }
        previous_time = time;
    }
    Ok(())
}
