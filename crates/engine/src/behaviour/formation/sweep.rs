//! The ground that a formation is going to cover, and when another formation's sweep covers it too.

use std::ops::Range;

use muster_geom::Bounds;
use muster_geom::moderate::are_moderate;
use serde::{Deserialize, Serialize};

use super::frame::Formation;
use super::outline::Outline;
use super::trajectory::{FrameState, Trajectory};

/// A formation moves this far from one outline to the next.
const OUTLINE_STEP_SPACINGS: f64 = 0.35;
/// A longer march is swept anew each time that half of this many outlines are behind.
const MAX_OUTLINES: f64 = 512.0;
/// This many outlines in a row share a bounding box.
const OUTLINES_PER_CHUNK: usize = 16;

/// A formation's outlines at even times of its trajectory; only one if it stands.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Sweep {
    /// The frame of a formation that stands.
    standing: Option<FrameState>,
    extent: Bounds,
    /// The trajectory's time at the first outline, and the time from one to the next.
    start: f64,
    interval: f64,
    count: u16,
    /// Whether the last outline is at the end of the march.
    pub is_whole: bool,
    #[serde(skip)]
    outlines: Vec<Outline>,
    /// The outlines' bounds again, close together for the searches.
    #[serde(skip)]
    boxes: Vec<Bounds>,
    #[serde(skip)]
    chunks: Vec<Bounds>,
    /// The bounds of the directions of travel, unless the formation stands.
    #[serde(skip)]
    directions: Option<Bounds>,
}

/// An outline that another formation has yet to come near.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Entry {
    pub outline: usize,
    /// The other sweep's first outline from which that stays away for good.
    pub release: usize,
}

impl Sweep {
    /// A sweep from now on, which has no outlines until it is [filled](Self::fill).
    pub fn new(formation: &Formation, is_under_way: bool, speed: f64) -> Self {
        let trajectory = formation.trajectory.as_ref().filter(|_| is_under_way);
        let (start, time_left) =
            trajectory.map_or((0.0, 0.0), |it| (it.clock, it.time_left().max(0.0)));
        let interval = OUTLINE_STEP_SPACINGS * formation.layout.spacing / speed;
        let steps = (time_left / interval).ceil();
        Self {
            standing: trajectory.is_none().then_some(formation.frame),
            extent: formation.layout.extent,
            start,
            interval,
            count: steps.min(MAX_OUTLINES) as u16 + 1,
            is_whole: steps <= MAX_OUTLINES && !trajectory.is_some_and(|it| it.is_partial),
            outlines: Vec::new(),
            boxes: Vec::new(),
            chunks: Vec::new(),
            directions: None,
        }
    }

    /// Whether a sweep that was read from a snapshot can be filled.
    pub fn is_sound(&self) -> bool {
        f64::from(self.count) <= MAX_OUTLINES + 1.0
            && are_moderate(&[&self.standing, &self.extent, &self.start, &self.interval])
    }

    /// Whether the sweep still describes a formation that has made no new plan.
    pub fn is_current(&self, formation: &Formation, is_under_way: bool) -> bool {
        let (old, new) = (self.extent, formation.layout.extent);
        let change = (new.min - old.min).abs().max((new.max - old.max).abs()).max_element();
        self.standing == (!is_under_way).then_some(formation.frame)
            && change < OUTLINE_STEP_SPACINGS * formation.layout.spacing
            && (self.is_whole || (self.index_in(formation, 0.0) as f64) < MAX_OUTLINES / 2.0)
    }

    /// Finds the outlines, unless it has them. Tells whether they are new.
    pub fn fill(&mut self, formation: &Formation) -> bool {
        if !self.outlines.is_empty() {
            return false;
        }
        let trajectory = formation.trajectory.as_ref().filter(|_| self.standing.is_none());
        let frame = |index: usize| {
            trajectory.map_or(formation.frame, |it| it.frame_at(self.time_of(index)))
        };
        let outlines = (0..usize::from(self.count).max(1))
            .map(|index| formation.outline(frame(index), self.extent));
        self.set_outlines(outlines.collect());
        self.directions = trajectory.map(Trajectory::directions);
        true
    }

    fn set_outlines(&mut self, outlines: Vec<Outline>) {
        let bounds =
            |chunk: &[Outline]| chunk.iter().fold(Bounds::EMPTY, |all, it| all.union(it.bounds));
        self.chunks = outlines.chunks(OUTLINES_PER_CHUNK).map(bounds).collect();
        self.boxes = outlines.iter().map(|it| it.bounds).collect();
        self.outlines = outlines;
    }

    pub fn bounds(&self) -> Bounds {
        self.chunks.iter().copied().fold(Bounds::EMPTY, Bounds::union)
    }

    pub fn len(&self) -> usize {
        self.outlines.len()
    }

    /// The trajectory's time at an outline.
    pub fn time_of(&self, index: usize) -> f64 {
        self.start + index as f64 * self.interval
    }

    /// The last outline that the formation reaches in this time at full pace.
    pub fn index_in(&self, formation: &Formation, seconds: f64) -> usize {
        let clock = formation.trajectory.as_ref().map_or(self.start, |it| it.clock + seconds);
        (((clock - self.start) / self.interval + 1e-6) as usize)
            .min(usize::from(self.count).max(1) - 1)
    }

    /// False if the two never travel at more than a right angle to each other.
    pub fn may_oppose(&self, other: &Self) -> bool {
        self.directions.zip(other.directions).is_some_and(|(a, b)| {
            let products = [a.min * b.min, a.min * b.max, a.max * b.min, a.max * b.max];
            Bounds::of(products).min.element_sum() < 0.0
        })
    }

    /// The first outline from `from` on that is within `gap` of one of the other's from `their_from` on.
    pub fn entry(&self, other: &Self, [from, their_from]: [usize; 2], gap: f64) -> Option<Entry> {
        (from / OUTLINES_PER_CHUNK..self.chunks.len()).find_map(|chunk| {
            let reach = self.chunks[chunk].grown(gap);
            let mut near = (their_from / OUTLINES_PER_CHUNK..other.chunks.len())
                .filter(|&theirs| reach.touches(other.chunks[theirs]));
            let first = near.next()?;
            let near = first..near.next_back().unwrap_or(first) + 1;
            self.outlines_of(chunk, from).find_map(|outline| {
                let reach = self.boxes[outline].grown(gap);
                for theirs in
                    near.clone().rev().filter(|&theirs| reach.touches(other.chunks[theirs]))
                {
                    for index in other.outlines_of(theirs, their_from).rev() {
                        if reach.touches(other.boxes[index])
                            && self.outlines[outline].is_within(gap, &other.outlines[index])
                        {
                            return Some(Entry { outline, release: index + 1 });
                        }
                    }
                }
                None
            })
        })
    }

    #[inline]
    fn outlines_of(&self, chunk: usize, from: usize) -> Range<usize> {
        from.max(chunk * OUTLINES_PER_CHUNK)..self.len().min((chunk + 1) * OUTLINES_PER_CHUNK)
    }
}

/// Follows an [`Entry`] as two formations march. It only moves on, unless one of them falls back.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct EntryCursor {
    /// The outlines from which the last search started, and what it found.
    last: Option<([usize; 2], Option<Entry>)>,
}

impl EntryCursor {
    /// The same as [`Sweep::entry`]. The sweeps and the gap must be those of the earlier calls.
    #[inline]
    pub fn seek(&mut self, [own, other]: [&Sweep; 2], from: [usize; 2], gap: f64) -> Option<Entry> {
        let first = match self.last.filter(|(old, _)| old[0] <= from[0] && old[1] <= from[1]) {
            None => from[0],
            Some((_, None)) => return None,
            Some((_, Some(it))) if it.outline >= from[0] && it.release > from[1] => {
                return Some(it);
            }
            Some((_, Some(passed))) => from[0].max(passed.outline + 1),
        };
        self.last.insert((from, own.entry(other, [first, from[1]], gap))).1
    }
}

#[cfg(test)]
mod tests {
    use muster_geom::{DVec2, Random, plane};

    use super::*;

    fn random_walk(random: &mut Random) -> Sweep {
        let (mut centre, mut heading) = (DVec2::ZERO, random.between(0.0, 6.0));
        let outline = |_| {
            heading += random.between(-0.5, 0.5);
            let forward = plane::direction(heading);
            centre += forward * 0.4;
            let corners = Bounds::of([DVec2::ZERO]).grown(1.0).corners();
            Outline::of_quads([corners.map(|corner| centre + forward.rotate(corner))].into_iter())
        };
        let mut sweep = Sweep {
            standing: None,
            extent: Bounds::EMPTY,
            start: 0.0,
            interval: 1.0,
            count: 150,
            is_whole: true,
            outlines: Vec::new(),
            boxes: Vec::new(),
            chunks: Vec::new(),
            directions: None,
        };
        sweep.set_outlines((0..150).map(outline).collect());
        sweep
    }

    #[test]
    fn a_cursor_finds_what_a_search_of_all_pairs_finds() {
        let (mut random, mut found) = (Random::keyed(&[1]), 0);
        for _ in 0..40 {
            let [own, other] = [(); 2].map(|()| random_walk(&mut random));
            let (mut cursor, mut from) = (EntryCursor::default(), [0, 0]);
            while from[0] < own.len() {
                let expected = (from[0]..own.len()).find_map(|outline| {
                    let is_near =
                        |&k: &usize| own.outlines[outline].is_within(1.0, &other.outlines[k]);
                    Some(Entry { outline, release: (from[1]..other.len()).rfind(is_near)? + 1 })
                });
                assert_eq!(cursor.seek([&own, &other], from, 1.0), expected);
                found += usize::from(expected.is_some());
                from = from.map(|index| (index + random.below(6)).saturating_sub(1));
            }
        }
        assert!(found > 300, "{found}");
    }
}
