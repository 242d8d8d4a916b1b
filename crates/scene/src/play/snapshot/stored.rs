//! The format of a player's snapshot. Only these types are stored, so the live types can change.
//!
//! Fields are stored by name, and every later release must read them. Each `alias` is the field's
//! name in version 1, which has the same shape and a few more fields that are skipped.

use muster::{LinkId, ObstacleId, ZoneId};
use muster_shot::Appearance;
use muster_shot::model::AnimationState;
use muster_store::Bytes;
use serde::{Deserialize, Serialize};

use crate::Fault;
use crate::fault::Excerpt;
use crate::play::FixtureId;
use crate::play::interpolation::PreviousState;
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
}

#[derive(Serialize, Deserialize)]
struct StoredAgentVisual {
    id: u64,
    #[serde(alias = "dress")]
    appearance: StoredAppearance,
    #[serde(alias = "footwork")]
    animation: StoredAnimation,
}

#[derive(Serialize, Deserialize)]
struct StoredAppearance {
    model: u32,
    size: f32,
    /// Version 1 has none, and there an agent has the colour of the group that it is in.
    #[serde(default = "unknown_group")]
    home_group: u32,
}

fn unknown_group() -> u32 {
    u32::MAX
}

#[derive(Serialize, Deserialize)]
struct StoredAnimation {
    blend: f64,
    strides: f64,
    clock: f64,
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
    fn from(Visuals { agents, spawn_counts, cameras }: &Visuals) -> Self {
        let store_agent = |agent: &AgentVisual| StoredAgentVisual {
            id: agent.id,
            appearance: StoredAppearance {
                model: agent.appearance.model,
                size: agent.appearance.size,
                home_group: agent.appearance.home_group,
            },
            animation: agent.animation.into(),
        };
        let store_point = |point: SmoothedPoint| StoredSmoothedPoint {
            once: point.once.into(),
            twice: point.twice.into(),
            previous: point.previous.into(),
        };
        Self {
            agents: agents.iter().map(store_agent).collect(),
            spawn_counts: spawn_counts.clone(),
            cameras: cameras.iter().map(|points| points.map(store_point)).collect(),
        }
    }
}

impl From<StoredVisuals> for Visuals {
    fn from(StoredVisuals { agents, spawn_counts, cameras }: StoredVisuals) -> Self {
        let load_agent = |agent: StoredAgentVisual| AgentVisual {
            id: agent.id,
            appearance: Appearance {
                model: agent.appearance.model,
                size: agent.appearance.size,
                home_group: agent.appearance.home_group,
            },
            animation: agent.animation.into(),
        };
        let load_point = |point: StoredSmoothedPoint| SmoothedPoint {
            once: point.once.into(),
            twice: point.twice.into(),
            previous: point.previous.into(),
        };
        Self {
            agents: agents.into_iter().map(load_agent).collect(),
            spawn_counts,
            cameras: cameras.into_iter().map(|points| points.map(load_point)).collect(),
        }
    }
}

impl From<AnimationState> for StoredAnimation {
    fn from(AnimationState { blend, strides, clock }: AnimationState) -> Self {
        Self { blend, strides, clock }
    }
}

impl From<StoredAnimation> for AnimationState {
    fn from(StoredAnimation { blend, strides, clock }: StoredAnimation) -> Self {
        Self { blend, strides, clock }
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
