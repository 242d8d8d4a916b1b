//! Gives each order, and builds each fixture, when its time comes.

use muster::World;
use muster_geom::check::TIME_TOLERANCE_SECONDS;
use serde::{Deserialize, Serialize};

use super::Built;
use crate::scene::{Cast, Cue};
use crate::{Fault, Scene};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Timeline {
    /// By prop, what stands of it.
    pub standing: Vec<Option<Built>>,
    pub progress: Vec<Progress>,
}

/// How far a group is through its orders.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Progress {
    /// It has had members. One that enters later, or that a split will fill, has its turn from then on.
    pub has_entered: bool,
    /// The orders with a time that are yet to come, the next last.
    pub timed: Vec<usize>,
    /// The order whose turn it is in the file.
    pub next: usize,
    /// The order that it is carrying out.
    pub current: Option<usize>,
    pub latest: Option<usize>,
    /// By order, when it was given.
    pub started: Vec<Option<f64>>,
    /// By order that another comes after, whether it is done, or was replaced or passed over.
    pub ended: Vec<bool>,
    /// When the turn of the next came, while it waits.
    pub ready_since: Option<f64>,
}

impl Timeline {
    pub fn new(scene: &Scene) -> Self {
        let progress = |cast: &Cast| {
            let mut timed: Vec<_> =
                (0..).zip(&cast.cues).filter_map(|(k, cue)| Some((cue.time?, k))).collect();
            timed.sort_by(|a, b| a.0.total_cmp(&b.0));
            let timed = timed.into_iter().rev().map(|(_, index)| index).collect();
            Progress {
                has_entered: false,
                timed,
                next: 0,
                current: None,
                latest: None,
                started: vec![None; cast.cues.len()],
                ended: vec![false; cast.cues.len()],
                ready_since: None,
            }
        };
        Self {
            standing: scene.standing.clone(),
            progress: scene.casts.iter().map(progress).collect(),
        }
    }

    /// The order that a group is carrying out.
    pub fn current<'a>(&self, scene: &'a Scene, cast: usize) -> Option<&'a Cue> {
        scene.casts.get(cast)?.cues.get(self.progress[cast].current?)
    }

    /// The order that a group got last.
    pub fn latest<'a>(&self, scene: &'a Scene, cast: usize) -> Option<&'a Cue> {
        scene.casts.get(cast)?.cues.get(self.progress[cast].latest?)
    }

    /// Builds and removes what is due. Tells whether anything was.
    pub fn edit(&mut self, scene: &Scene, world: &mut World, time: f64) -> bool {
        let mut has_changed = false;
        for (prop, standing) in scene.props.iter().zip(&mut self.standing) {
            if prop.stands_at(time + TIME_TOLERANCE_SECONDS) != standing.is_some() {
                has_changed = true;
                *standing = match *standing {
                    Some(built) => built.remove(world).ok().and(None),
                    None => Built::new(&prop.fixture, world).ok(),
                };
            }
        }
        has_changed
    }

    pub fn direct(&mut self, scene: &Scene, world: &mut World, time: f64) -> Result<(), Fault> {
        scene
            .casts
            .iter()
            .zip(&mut self.progress)
            .for_each(|(cast, progress)| progress.note_ends(cast, world));
        for (number, cast) in scene.casts.iter().enumerate() {
            while let Some(index) = self.due(number, cast, world, time + TIME_TOLERANCE_SECONDS) {
                let (cue, progress) = (&cast.cues[index], &mut self.progress[number]);
                cue.give(world, cast.group, cue.order.clone()).map_err(|error| {
                    let cause = format!("at {time:.1} s this order cannot be carried out: {error}");
                    scene.source.fault(
                        cue.bytes.clone(),
                        cause,
                        "check it against the orders before it",
                    )
                })?;
                (progress.latest, progress.started[index]) = (Some(index), Some(time));
                if cue.order.interrupts() {
                    (progress.current, progress.next) = (Some(index), index + 1);
                    progress.ready_since = None;
                }
            }
        }
        Ok(())
    }

    /// The index of a group's order that is to be given now.
    fn due(&mut self, number: usize, cast: &Cast, world: &World, time: f64) -> Option<usize> {
        let own = &mut self.progress[number];
        own.has_entered =
            own.has_entered || !world.members(cast.group).is_ok_and(|all| all.is_empty());
        let own = Some(&self.progress[number]).filter(|own| own.has_entered)?;
        let is_spent =
            |index: usize| cast.cues[index].time.is_some() && !own.timed.contains(&index);
        let next =
            (own.next..cast.cues.len()).find(|&index| !is_spent(index)).unwrap_or(cast.cues.len());
        let turn = cast.cues.get(next).filter(|cue| {
            cue.time.is_none()
                && cue.after.is_none_or(|[other, order]| self.progress[other].ended[order])
                && (own.ready_since.is_some()
                    || own.current.is_none()
                    || world.is_done(cast.group) == Ok(true))
        });
        let own = &mut self.progress[number];
        own.next = next;
        if turn.is_some_and(|cue| {
            time + TIME_TOLERANCE_SECONDS >= *own.ready_since.get_or_insert(time) + cue.wait
        }) {
            (own.next, own.ready_since) = (next + 1, None);
            return Some(next);
        }
        own.timed.pop_if(|&mut index| cast.cues[index].time <= Some(time.max(0.0)))
    }
}

impl Progress {
    fn note_ends(&mut self, cast: &Cast, world: &World) {
        for (index, _) in cast.cues.iter().enumerate().filter(|(_, cue)| cue.is_awaited) {
            let has_had_its_turn = self.started[index].is_some()
                || (index < self.next && !self.timed.contains(&index));
            self.ended[index] = self.ended[index]
                || (has_had_its_turn
                    && (self.current != Some(index) || world.is_done(cast.group) == Ok(true)));
        }
    }
}
