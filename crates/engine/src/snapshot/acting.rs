//! Actions and cues in a snapshot's core. These types are part of the format, as those in `core.rs` are.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::spec::Cue;
use crate::state::{Acting, CueRecord, CuedOrder, Cues, IssuedOrder, Waiter};
use crate::types::{Action, AgentId, GroupId, Playback};

/// The fields of [`Acting`], which says what they mean.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) struct StoredAction {
    action: Action,
    playback: Playback,
    start: f64,
    end: Option<f64>,
    is_rooted: bool,
    is_for_good: bool,
}

impl From<Acting> for StoredAction {
    fn from(Acting { action, playback, start, end, is_rooted, is_for_good, .. }: Acting) -> Self {
        Self { action, playback, start, end, is_rooted, is_for_good }
    }
}

impl From<StoredAction> for Acting {
    fn from(stored: StoredAction) -> Self {
        let StoredAction { action, playback, start, end, is_rooted, is_for_good } = stored;
        Self {
            action,
            playback,
            start,
            end,
            is_rooted,
            is_for_good,
            is_down: false,
            is_rising: false,
            under: None,
        }
    }
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct StoredCues {
    pending: Vec<StoredCue>,
    /// Each group, with the fields of its [`CueRecord`].
    records: Vec<(GroupId, u64, Option<Vec<AgentId>>, bool)>,
}

/// The fields of [`CuedOrder`], with the index of its order.
#[derive(Serialize, Deserialize)]
struct StoredCue {
    order: u32,
    cue: Cue,
    time: f64,
    key: u64,
    /// The fields of each [`Waiter`].
    waiting: Vec<(AgentId, u32, Option<f64>)>,
    count: u32,
    is_for_all: bool,
    is_open: bool,
}

impl StoredCues {
    pub fn of(cues: &Cues, mut index_of: impl FnMut(&Arc<IssuedOrder>) -> u32) -> Self {
        let pending = cues.pending.iter().map(|it| {
            let CuedOrder { time, key, count, is_for_all, is_open, .. } = *it;
            let waiting = it.waiting.iter().map(|it| (it.agent, it.goal, it.due)).collect();
            let (order, cue) = (index_of(&it.order), it.cue.clone());
            StoredCue { order, cue, time, key, waiting, count, is_for_all, is_open }
        });
        let records = (cues.records.iter())
            .map(|(&group, it)| (group, it.count, it.cast.clone(), it.is_interlude));
        Self { pending: pending.collect(), records: records.collect() }
    }

    /// None if a cue names no order.
    pub fn into_cues(self, orders: &[Arc<IssuedOrder>]) -> Option<Cues> {
        let pending = self.pending.into_iter().map(|stored| {
            let StoredCue { order, cue, time, key, waiting, count, is_for_all, is_open } = stored;
            let order = Arc::clone(orders.get(order as usize)?);
            let waiting =
                waiting.into_iter().map(|(agent, goal, due)| Waiter { agent, goal, due }).collect();
            Some(CuedOrder { order, cue, time, key, waiting, count, is_for_all, is_open })
        });
        let records = (self.records.into_iter()).map(|(group, count, cast, is_interlude)| {
            (group, CueRecord { count, cast, is_interlude })
        });
        Some(Cues { pending: pending.collect::<Option<_>>()?, records: records.collect() })
    }
}
