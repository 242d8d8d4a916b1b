//! The format of a player's snapshot. Only these types are stored, so the live types can change.
//!
//! Fields are stored by name, and every later release must read them. Each `alias` is the field's
//! name in version 1, which has the same shape and a few more fields that are skipped.

use muster::{Action, Gait, LinkId, ObstacleId, Playback, ZoneId};
use muster_shot::model::{Acting, ActionTime, AnimationState};
use muster_shot::{AgentSample, Appearance};
use muster_store::Bytes;
use serde::{Deserialize, Serialize};

use crate::Fault;
use crate::fault::Excerpt;
use crate::play::FixtureId;
use crate::play::interpolation::PreviousState;
use crate::play::retouching::{DelayLine, Delays};
use crate::play::timeline::{OrderQueue, Timeline};
use crate::play::visuals::{AgentVisual, SmoothedPoint, Visuals};

#[derive(Serialize, Deserialize)]
pub(super) struct StoredPlayer<'a> {
    /// The hash of the scene's text.
    #[serde(alias = "scene")]
    pub scene_hash: u64,
    /// A snapshot of the world, which has a version of its own.
    #[serde(borrow)]
    pub world: Bytes<'a>,
    pub timeline: StoredTimeline,
    #[serde(alias = "staging")]
    pub visuals: StoredVisuals,
    #[serde(alias = "steps")]
    pub step_index: i64,
    #[serde(alias = "frames")]
    pub next_frame_index: u64,
    #[serde(alias = "before")]
    pub previous: Vec<StoredPreviousState>,
    pub warnings: Vec<StoredWarning>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct StoredTimeline {
    #[serde(alias = "standing")]
    fixture_ids: Vec<Option<StoredFixtureId>>,
    #[serde(alias = "progress")]
    queues: Vec<StoredQueue>,
}

#[derive(Serialize, Deserialize)]
enum StoredFixtureId {
    Obstacle(ObstacleId),
    Zone(ZoneId),
    Link(LinkId),
}

#[derive(Serialize, Deserialize)]
struct StoredQueue {
    #[serde(alias = "has_entered")]
    has_spawned: bool,
    timed: Vec<usize>,
    next: usize,
    current: Option<usize>,
    latest: Option<usize>,
    #[serde(alias = "started")]
    start_times: Vec<Option<f64>>,
    ended: Vec<bool>,
    ready_since: Option<f64>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct StoredVisuals {
    #[serde(alias = "extras")]
    agents: Vec<StoredAgentVisual>,
    #[serde(alias = "entered")]
    spawn_counts: Vec<u64>,
    cameras: Vec<[StoredSmoothedPoint; 2]>,
    #[serde(default)]
    delays: Vec<StoredDelayLine>,
}

#[derive(Serialize, Deserialize)]
struct StoredDelayLine {
    id: u64,
    waits: bool,
    steps: Vec<StoredDelayedStep>,
}

#[derive(Serialize, Deserialize)]
struct StoredDelayedStep {
    time: f64,
    motion: StoredPreviousState,
    group: u32,
    gait: Gait,
    action: Action,
    action_time: f64,
    radius: f64,
    length: f64,
    appearance: StoredAppearance,
    colour: u32,
}

#[derive(Serialize, Deserialize)]
struct StoredAgentVisual {
    id: u64,
    #[serde(alias = "dress")]
    appearance: StoredAppearance,
    #[serde(alias = "footwork")]
    animation: StoredAnimation,
    #[serde(default)]
    drawn_colour: Option<u32>,
}

#[derive(Serialize, Deserialize)]
struct StoredAppearance {
    model: u32,
    size: f32,
    /// Version 1 has none, and there an agent has the colour of the group that it is in.
    #[serde(default = "unknown_group")]
    home_group: u32,
    #[serde(default)]
    member: u32,
}

fn unknown_group() -> u32 {
    u32::MAX
}

#[derive(Serialize, Deserialize)]
struct StoredAnimation {
    blend: f64,
    strides: f64,
    clock: f64,
    #[serde(default)]
    acting: StoredActing,
}

#[derive(Default, Serialize, Deserialize)]
struct StoredActing {
    /// The current and the previous action: its number, how it is played, and its seconds.
    actions: [(u32, Option<Playback>, f32); 2],
    previous_age: f32,
    seed: u32,
}

#[derive(Serialize, Deserialize)]
struct StoredSmoothedPoint {
    once: [f64; 3],
    twice: [f64; 3],
    #[serde(alias = "before")]
    previous: [f64; 3],
}

#[derive(Serialize, Deserialize)]
pub(super) struct StoredPreviousState {
    id: u64,
    position: [f64; 3],
    velocity: [f64; 3],
    attitude: [f64; 3],
    phase: f64,
    #[serde(alias = "footwork")]
    animation: StoredAnimation,
}

#[derive(Serialize, Deserialize)]
pub(super) struct StoredWarning {
    file: String,
    #[serde(alias = "spot")]
    excerpt: Option<StoredExcerpt>,
    cause: String,
    remedy: String,
}

#[derive(Serialize, Deserialize)]
struct StoredExcerpt {
    line: usize,
    column: usize,
    quote: String,
    indent: usize,
    width: usize,
}

pub(super) fn store_all<'a, Live, Stored: From<&'a Live>>(values: &'a [Live]) -> Vec<Stored> {
    values.iter().map(Stored::from).collect()
}

pub(super) fn load_all<Stored, Live: From<Stored>>(values: Vec<Stored>) -> Vec<Live> {
    values.into_iter().map(Live::from).collect()
}

impl From<&Timeline> for StoredTimeline {
    fn from(Timeline { fixture_ids, queues }: &Timeline) -> Self {
        let store_id = |id: FixtureId| match id {
            FixtureId::Obstacle(id) => StoredFixtureId::Obstacle(id),
            FixtureId::Zone(id) => StoredFixtureId::Zone(id),
            FixtureId::Link(id) => StoredFixtureId::Link(id),
        };
        let store_queue = |queue: &OrderQueue| StoredQueue {
            has_spawned: queue.has_spawned,
            timed: queue.timed.clone(),
            next: queue.next,
            current: queue.current,
            latest: queue.latest,
            start_times: queue.start_times.clone(),
            ended: queue.ended.clone(),
            ready_since: queue.ready_since,
        };
        Self {
            fixture_ids: fixture_ids.iter().map(|id| id.map(store_id)).collect(),
            queues: queues.iter().map(store_queue).collect(),
        }
    }
}

impl From<StoredTimeline> for Timeline {
    fn from(StoredTimeline { fixture_ids, queues }: StoredTimeline) -> Self {
        let load_id = |id: StoredFixtureId| match id {
            StoredFixtureId::Obstacle(id) => FixtureId::Obstacle(id),
            StoredFixtureId::Zone(id) => FixtureId::Zone(id),
            StoredFixtureId::Link(id) => FixtureId::Link(id),
        };
        let load_queue = |queue: StoredQueue| OrderQueue {
            has_spawned: queue.has_spawned,
            timed: queue.timed,
            next: queue.next,
            current: queue.current,
            latest: queue.latest,
            start_times: queue.start_times,
            ended: queue.ended,
            ready_since: queue.ready_since,
        };
        Self {
            fixture_ids: fixture_ids.into_iter().map(|id| id.map(load_id)).collect(),
            queues: queues.into_iter().map(load_queue).collect(),
        }
    }
}

impl From<&Visuals> for StoredVisuals {
    fn from(Visuals { agents, spawn_counts, cameras, delays }: &Visuals) -> Self {
        let store_agent = |agent: &AgentVisual| StoredAgentVisual {
            id: agent.id,
            appearance: agent.appearance.into(),
            animation: agent.animation.into(),
            drawn_colour: agent.drawn_colour,
        };
        let store_point = |point: SmoothedPoint| StoredSmoothedPoint {
            once: point.once.into(),
            twice: point.twice.into(),
            previous: point.previous.into(),
        };
        let store_line = |(&id, line): (&u64, &DelayLine)| StoredDelayLine {
            id,
            waits: line.waits,
            steps: line.steps.iter().map(StoredDelayedStep::from).collect(),
        };
        Self {
            delays: delays.0.iter().map(store_line).collect(),
            agents: agents.iter().map(store_agent).collect(),
            spawn_counts: spawn_counts.clone(),
            cameras: cameras.iter().map(|points| points.map(store_point)).collect(),
        }
    }
}

impl From<StoredVisuals> for Visuals {
    fn from(StoredVisuals { agents, spawn_counts, cameras, delays }: StoredVisuals) -> Self {
        let load_agent = |agent: StoredAgentVisual| AgentVisual {
            id: agent.id,
            appearance: agent.appearance.into(),
            animation: agent.animation.into(),
            drawn_colour: agent.drawn_colour,
        };
        let load_point = |point: StoredSmoothedPoint| SmoothedPoint {
            once: point.once.into(),
            twice: point.twice.into(),
            previous: point.previous.into(),
        };
        let load_line = |StoredDelayLine { id, waits, steps }| {
            (id, DelayLine { steps: load_all(steps).into(), waits })
        };
        Self {
            delays: Delays(delays.into_iter().map(load_line).collect()),
            agents: agents.into_iter().map(load_agent).collect(),
            spawn_counts,
            cameras: cameras.into_iter().map(|points| points.map(load_point)).collect(),
        }
    }
}

impl From<Appearance> for StoredAppearance {
    fn from(Appearance { model, size, home_group, member, colour: _ }: Appearance) -> Self {
        Self { model, size, home_group, member }
    }
}

/// The colour is worked out anew for each frame.
impl From<StoredAppearance> for Appearance {
    fn from(StoredAppearance { model, size, home_group, member }: StoredAppearance) -> Self {
        Self { model, size, home_group, member, colour: 0 }
    }
}

impl From<&(f64, AgentSample)> for StoredDelayedStep {
    fn from(&(time, ref agent): &(f64, AgentSample)) -> Self {
        let AgentSample { group, gait, action, action_time, radius, length, appearance, .. } =
            *agent;
        let (motion, colour) = ((&PreviousState::of(agent)).into(), appearance.colour);
        let appearance = appearance.into();
        Self { time, motion, group, gait, action, action_time, radius, length, appearance, colour }
    }
}

impl From<StoredDelayedStep> for (f64, AgentSample) {
    fn from(step: StoredDelayedStep) -> Self {
        let StoredDelayedStep {
            time,
            group,
            gait,
            action,
            action_time,
            radius,
            length,
            colour,
            ..
        } = step;
        let PreviousState { id, position, velocity, attitude, phase, animation } =
            step.motion.into();
        let appearance = Appearance { colour, ..step.appearance.into() };
        let agent = AgentSample {
            id,
            group,
            position,
            velocity,
            attitude,
            gait,
            phase,
            action,
            action_time,
            radius,
            length,
            appearance,
            animation,
        };
        (time, agent)
    }
}

impl From<AnimationState> for StoredAnimation {
    fn from(AnimationState { blend, strides, clock, acting }: AnimationState) -> Self {
        let Acting { current, previous, previous_age, seed } = acting;
        let actions = [current, previous].map(|it| (it.action.into(), it.playback, it.seconds));
        Self { blend, strides, clock, acting: StoredActing { actions, previous_age, seed } }
    }
}

impl From<StoredAnimation> for AnimationState {
    fn from(StoredAnimation { blend, strides, clock, acting }: StoredAnimation) -> Self {
        let StoredActing { actions, previous_age, seed } = acting;
        let [current, previous] = actions.map(|(action, playback, seconds)| ActionTime {
            action: action as u16,
            playback,
            seconds,
        });
        Self { blend, strides, clock, acting: Acting { current, previous, previous_age, seed } }
    }
}

impl From<&PreviousState> for StoredPreviousState {
    fn from(state: &PreviousState) -> Self {
        let PreviousState { id, position, velocity, attitude, phase, animation } = *state;
        Self { id, position, velocity, attitude, phase, animation: animation.into() }
    }
}

impl From<StoredPreviousState> for PreviousState {
    fn from(stored: StoredPreviousState) -> Self {
        let StoredPreviousState { id, position, velocity, attitude, phase, animation } = stored;
        Self { id, position, velocity, attitude, phase, animation: animation.into() }
    }
}

impl From<&Fault> for StoredWarning {
    fn from(warning: &Fault) -> Self {
        let store_excerpt = |Excerpt { line, column, quote, indent, width }| StoredExcerpt {
            line,
            column,
            quote,
            indent,
            width,
        };
        Self {
            file: warning.file().into(),
            excerpt: warning.excerpt().cloned().map(store_excerpt),
            cause: warning.cause().into(),
            remedy: warning.remedy().into(),
        }
    }
}

impl From<StoredWarning> for Fault {
    fn from(StoredWarning { file, excerpt, cause, remedy }: StoredWarning) -> Self {
        let load_excerpt = |StoredExcerpt { line, column, quote, indent, width }| Excerpt {
            line,
            column,
            quote,
            indent,
            width,
        };
        Self::new(&file, cause, remedy).with_excerpt(excerpt.map(load_excerpt))
    }
}
