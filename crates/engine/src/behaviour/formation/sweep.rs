//! The ground that a formation is going to cover, and when another formation's sweep covers it too.

use muster_geom::Bounds;
use serde::{Deserialize, Serialize};

use super::frame::Formation;
use super::outline::Outline;
use super::trajectory::FrameState;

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
    /// Whether the last outline is at the trajectory's end.
    pub is_whole: bool,
    #[serde(skip)]
    outlines: Vec<Outline>,
    #[serde(skip)]
    chunks: Vec<Bounds>,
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
            is_whole: steps <= MAX_OUTLINES,
            outlines: Vec::new(),
            chunks: Vec::new(),
        }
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
        self.outlines = outlines.collect();
        let bounds =
            |chunk: &[Outline]| chunk.iter().fold(Bounds::EMPTY, |all, it| all.union(it.bounds));
        self.chunks = self.outlines.chunks(OUTLINES_PER_CHUNK).map(bounds).collect();
        true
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

    /// For each outline, the other sweep's first outline from which that stays `gap` away for good.
    pub fn releases(&self, other: &Self, gap: f64) -> Vec<u16> {
        let mut releases = Vec::with_capacity(self.len());
        for (outlines, bounds) in self.outlines.chunks(OUTLINES_PER_CHUNK).zip(&self.chunks) {
            let near: Vec<usize> = (0..other.chunks.len())
                .filter(|&chunk| bounds.grown(gap).touches(other.chunks[chunk]))
                .collect();
            releases.extend(outlines.iter().map(|outline| {
                let mut indices = near.iter().flat_map(|chunk| {
                    chunk * OUTLINES_PER_CHUNK..((chunk + 1) * OUTLINES_PER_CHUNK).min(other.len())
                });
                indices
                    .rfind(|&index| outline.is_within(gap, &other.outlines[index]))
                    .map_or(0, |index| index as u16 + 1)
            }));
        }
        releases
    }
}
