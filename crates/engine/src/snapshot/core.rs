//! The core of a snapshot, which every later release has to read.
//!
//! These types are the format. Fields are stored by name: never rename one or change its meaning. A new
//! field needs `#[serde(default)]` unless it is an `Option`, and a higher version. Types from `spec`,
//! `types` and the navigation crate appear under their public names, which are as fixed.

use std::borrow::Cow;

use muster_geom::{DVec2, DVec3};
use muster_nav::LinkId;
use muster_nav::internal::StoredFixtures;
use serde::{Deserialize, Serialize};

use super::acting::{StoredAction, StoredCues};
use super::orders::{StoredOrder, StoredProgress};
use crate::spec::{Colour, Group, Kind, Part, Settings, Shape};
use crate::state::{Agents, Control, OwnSteering, Watch};
use crate::types::{AgentId, Event, Gait, GroupId};

#[derive(Serialize, Deserialize)]
pub(super) struct Core<'a> {
    pub fixtures: StoredFixtures<'a>,
    /// In seconds.
    pub time: f64,
    pub step_count: u64,
    pub order_count: u64,
    pub seed: u64,
    pub next_agent_id: u64,
    pub next_group_id: u32,
    /// In polygons for each step; none for the default.
    pub path_budget: Option<u32>,
    /// In the order of their ids, as the agents are.
    pub groups: Vec<StoredGroup>,
    pub agents: AgentColumns<'a>,
    /// One for each agent.
    pub statuses: Vec<AgentStatus>,
    /// Agents name their bodies by index, and agents and groups their orders.
    pub bodies: Vec<StoredBody>,
    pub orders: Vec<StoredOrder>,
    /// What happened in the last step.
    pub events: Cow<'a, [Event]>,
    /// The names of the actions that are not built in, in the order of their numbers.
    #[serde(default)]
    pub action_names: Vec<String>,
    #[serde(default)]
    pub cues: StoredCues,
    /// The index of each order that waits for earlier ones, with the agents that it is for.
    #[serde(default)]
    pub queue: Vec<(u32, Vec<AgentId>)>,
}

macro_rules! agent_columns {
    ($($(#[$attribute:meta])* $name:ident: $type:ty,)*) => {
        /// Each agent's id, seed, pose and velocity, in metres, seconds and degrees.
        #[derive(Serialize, Deserialize)]
        pub(super) struct AgentColumns<'a> {
            $($(#[$attribute])* pub $name: Cow<'a, [$type]>,)*
        }

        impl<'a> AgentColumns<'a> {
            pub fn of(agents: &'a Agents) -> Self {
                Self { $($name: Cow::Borrowed(&agents.$name),)* }
            }

            pub fn move_into(self, agents: &mut Agents) {
                $(agents.$name = self.$name.into_owned();)*
                agents.previous_position.clone_from(&agents.position);
            }

            pub fn have_length(&self, count: usize) -> bool {
                $(self.$name.len() == count)&&*
            }
        }
    };
}

agent_columns! {
    id: AgentId,
    group: GroupId,
    seed: u64,
    position: [f64; 3],
    velocity: [f64; 3],
    heading: f64,
    pitch: f64,
    roll: f64,
    gait: Gait,
    phase: f64,
    #[serde(default)]
    tag: u64,
}

/// An agent's settings with the defaults filled in, and at the speed of its order.
#[derive(Serialize, Deserialize)]
pub(super) struct StoredBody {
    pub radius: f64,
    pub height: f64,
    pub climb: f64,
    /// For a flyer, its steepest climb.
    pub slope: f64,
    pub speed: f64,
    pub max_speed: f64,
    pub acceleration: f64,
    pub turn_rate: f64,
    /// None for a body that does not yield.
    pub priority: Option<f64>,
    pub flies: bool,
    pub tiles: bool,
    /// None for a disc that moves as a person does.
    pub hull: Option<StoredHull>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct StoredHull {
    pub length: f64,
    pub turn_radius: f64,
    pub sidestep: f64,
    pub reverse: f64,
}

#[derive(Serialize, Deserialize)]
pub(super) struct AgentStatus {
    pub body: u32,
    pub duty: Duty,
    /// None at the start of an order.
    pub progress: Option<StoredProgress>,
    pub extras: Option<Box<AgentExtras>>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) enum Duty {
    Stand,
    WithGroup,
    /// The agent carries out the order with this index by itself.
    Own(u32),
    InSquad(GroupId),
}

/// What few agents have.
#[derive(Default, PartialEq, Serialize, Deserialize)]
pub(super) struct AgentExtras {
    /// Speed, top speed and acceleration, to go back to after an order with a speed of its own.
    pub own_speeds: Option<[f64; 3]>,
    pub role: Option<Part>,
    pub alarm: f64,
    pub action: Option<StoredAction>,
    pub tiles: Option<StoredTiles>,
    pub crossing: Option<StoredCrossing>,
    /// A line across the jam that the agent is walking round.
    pub jam: Option<[DVec2; 2]>,
    pub control: Option<StoredControl>,
    /// The spot that a flyer sits on or is on its way to.
    pub perch: Option<DVec3>,
    #[serde(default)]
    pub is_taking_off: bool,
    pub colour: Option<Colour>,
}

impl AgentExtras {
    pub fn unless_empty(self) -> Option<Box<Self>> {
        (self != Self::default()).then(|| Box::new(self))
    }
}

/// What the game does to an agent beside giving it orders.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) struct StoredControl {
    pub is_paused: bool,
    pub is_lifted: bool,
    /// A desired velocity for the next step, and whether it replaces the order's or adds to it.
    pub steering: Option<(DVec3, bool)>,
    /// The group that the agent stops for, the range, and the member that it has stopped for.
    pub watch: Option<(GroupId, f64, Option<AgentId>)>,
}

impl From<&Control> for StoredControl {
    fn from(&Control { is_paused, is_lifted, steering, watch, .. }: &Control) -> Self {
        let steering = steering.map(|it| (it.velocity, it.replaces));
        Self {
            is_paused,
            is_lifted,
            steering,
            watch: watch.map(|it| (it.group, it.range, it.sighted)),
        }
    }
}

impl From<StoredControl> for Control {
    fn from(StoredControl { is_paused, is_lifted, steering, watch }: StoredControl) -> Self {
        let steering = steering.map(|(velocity, replaces)| OwnSteering { velocity, replaces });
        let watch = watch.map(|(group, range, sighted)| Watch { group, range, sighted });
        Self { is_paused, is_lifted, steering, watch, moved_from: None }
    }
}

/// The grid on which an agent walks from tile to tile.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) struct StoredTiles {
    /// The middle of one tile.
    pub origin: DVec2,
    pub is_in_step: bool,
}

/// An agent that is `share` of the way along a link.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) struct StoredCrossing {
    pub link: LinkId,
    pub from: DVec3,
    pub to: DVec3,
    pub share: f64,
}

#[derive(Serialize, Deserialize)]
pub(super) struct StoredGroup {
    pub id: GroupId,
    pub kind: Kind,
    /// Its members are those whose duty names it.
    #[serde(default)]
    pub is_squad: bool,
    pub settings: Settings,
    /// Where a new member faces, in degrees.
    pub facing: f64,
    /// The seeds of the group's first member, and of its next new one.
    pub seeds: [u64; 2],
    /// The index of the order that the group carries out as one body.
    pub order: Option<(u32, StoredProgress)>,
    pub spawner: Option<StoredSpawner>,
    pub formation: Option<StoredFormation>,
    pub leader: Option<AgentId>,
    /// Until when a flock that was frightened off its perches stays up, in seconds.
    pub wary_until: Option<f64>,
}

/// The members of a group who are yet to enter.
#[derive(Serialize, Deserialize)]
pub(super) struct StoredSpawner {
    pub group: Group,
    /// When the first member is due, in seconds.
    pub start: f64,
    pub entered: usize,
    /// The index of the order that each new member takes up.
    pub order: Option<u32>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct StoredFormation {
    pub shape: Shape,
    pub centre: DVec2,
    /// In radians.
    pub heading: f64,
    /// From 0 in its own shape, to 1 where it has narrowed or bent to fit.
    pub flow: f64,
    /// The centre, heading and flow from which the present march was planned.
    pub start: Option<(DVec2, f64, f64)>,
    pub passing_lines: Vec<StoredPassingLine>,
    /// From 0 at a standstill to 1 at full speed.
    pub pace: f64,
    /// The seconds that a change of shape under way has left; 0 if it has no set duration.
    pub change_left: Option<f64>,
    pub is_formed: bool,
    /// Its members have all left it for orders of their own.
    pub is_dismissed: bool,
}

/// A line that a formation has agreed to keep to one side of while it passes `other`.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct StoredPassingLine {
    pub other: GroupId,
    pub middle: DVec2,
    /// The unit vector towards the other formation's side.
    pub normal: DVec2,
    pub half_length: f64,
    /// The half width that the formation may keep.
    pub half_width: f64,
}

/// The `priority` that gives an avoidance weight; none for a body that does not yield.
pub(super) fn priority_of(avoidance_weight: f32) -> Option<f64> {
    // No priority gives a weight below 2^-10.
    (avoidance_weight > 1e-6).then(|| -libm::log2(avoidance_weight.into()))
}

/// In degrees.
pub(super) fn slope_of(sine: f32) -> f64 {
    libm::asin(sine.into()).to_degrees()
}
