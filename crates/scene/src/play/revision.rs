//! Carries a run over to an edited scene, so that an edit is recomputed only from its time on.

use std::ops::Deref;

use muster_geom::check::TIME_TOLERANCE_SECONDS;
use muster_shot::Prop;

use super::timeline::{Progress, Timeline};
use super::{Built, Player};
use crate::Scene;
use crate::scene::{Cast, Cue};

impl<S: Deref<Target = Scene>> Player<S> {
    /// By group and then in the file's order, when each order was given, if it has been.
    #[doc(hidden)]
    pub fn starts(&self) -> Vec<Vec<Option<f64>>> {
        self.timeline.progress.iter().map(|progress| progress.started.clone()).collect()
    }

    /// This run as one of another scene, if that would have gone just the same so far.
    #[doc(hidden)]
    pub fn revised(&self, scene: S) -> Option<Self> {
        let old = &*self.scene;
        if (old.step, old.fps) != (scene.step, scene.fps)
            || self.frames > scene.frames()
            || self.steps == old.first_step
            || !self.staging.suits_both(old, &scene)
        {
            return None;
        }
        let past = (self.steps - 1).max(0) as f64 * old.step + TIME_TOLERANCE_SECONDS;
        let mut timeline = Timeline::new(&scene);
        timeline.standing = standing(&old.props, &scene.props, &self.timeline.standing, past)?;
        let known = old.casts.iter().zip(&self.timeline.progress);
        for ((was, so_far), (cast, fresh)) in
            known.zip(scene.casts.iter().zip(&mut timeline.progress))
        {
            if so_far.has_entered {
                *fresh = progress([was, cast], so_far, fresh, past)?;
            }
        }
        self.world.recast(&old.world, &scene.world).map(|world| Self {
            timeline,
            warnings: scene.warnings.clone(),
            scene,
            world,
            staging: self.staging.clone(),
            news: self.news.clone(),
            before: self.before.clone(),
            frame: self.frame.clone(),
            ..*self
        })
    }
}

/// What stands of each new prop, if the same ones were built and removed until `past`.
fn standing(
    old: &[Prop],
    new: &[Prop],
    built: &[Option<Built>],
    past: f64,
) -> Option<Vec<Option<Built>>> {
    // A time on the very edge counts as past.
    let so_far = |time: f64| (time <= past + TIME_TOLERANCE_SECONDS).then_some(time);
    let mut earlier = old.iter().zip(built).filter(|(prop, _)| so_far(prop.from).is_some());
    let carry = |prop: &Prop| {
        if so_far(prop.from).is_none() {
            return Some(None);
        }
        let (was, built) = earlier.next()?;
        let is_same = (&was.fixture, was.from, so_far(was.until))
            == (&prop.fixture, prop.from, so_far(prop.until));
        is_same.then_some(*built)
    };
    let standing = new.iter().map(carry).collect();
    earlier.next().map_or(standing, |_| None)
}

/// A group's progress through its new orders, if none that differs has had a say until `past`.
fn progress(
    [old, new]: [&Cast; 2],
    progress: &Progress,
    fresh: &Progress,
    past: f64,
) -> Option<Progress> {
    let Progress { has_entered, timed: _, next, current, latest, started, ended, ready_since } =
        progress;
    let ([old, new], is_same) = ([&old.cues, &new.cues], |(a, b): &(&Cue, &Cue)| is_same(a, b));
    let head = old.iter().zip(new).take_while(is_same).count();
    let tail = old[head..].iter().rev().zip(new[head..].iter().rev()).take_while(is_same).count();
    let (dropped, added) = (head..old.len() - tail, head..new.len() - tail);
    let is_chained = |cues: &[Cue]| cues.get(head).is_some_and(|cue| cue.time.is_none());
    // An order without a time may be due as soon as the one before it has been given.
    let might_be_due = is_chained(old) != is_chained(new)
        && head.checked_sub(1).is_none_or(|before| started[before].is_some());
    let is_past = |cue: &Cue| cue.time.is_some_and(|time| time <= past);
    let was_held_back =
        *next == head && old.get(head).is_some_and(|cue| cue.wait > 0.0 || cue.after.is_some());
    if might_be_due
        || was_held_back
        || started[dropped.clone()].iter().any(Option::is_some)
        || new[added.clone()].iter().any(is_past)
        || (dropped.len() != added.len() && is_chained(old) && dropped.is_empty())
        || (head + 1..=dropped.end).contains(next)
    {
        return None;
    }
    let moved = |index: usize| if index < head { index } else { index + new.len() - old.len() };
    let mut started = started.clone();
    started.splice(dropped.clone(), added.clone().map(|_| None));
    let mut ended = ended.clone();
    ended.splice(dropped, added.map(|_| false));
    Some(Progress {
        has_entered: *has_entered,
        timed: fresh.timed.iter().copied().filter(|&cue| started[cue].is_none()).collect(),
        next: if *next == head { head } else { moved(*next) },
        current: current.map(moved),
        latest: latest.map(moved),
        started,
        ended,
        ready_since: *ready_since,
    })
}

fn is_same(a: &Cue, b: &Cue) -> bool {
    let Cue { time, wait, after, is_awaited, order, members, bytes: _ } = a;
    (time, order, members) == (&b.time, &b.order, &b.members)
        && (*wait, *after, *is_awaited) == (b.wait, b.after, b.is_awaited)
}
