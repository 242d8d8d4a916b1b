//! The frames that a picture keeps. It cannot be framed before the last one is known.

use muster_geom::{Bounds, DVec2, dvec2};
use muster_shot::{Frame, OverlayGeometry, ShotInfo};

use super::outline::Outline;
use super::scenery;

/// Bounds the memory: a large crowd keeps fewer frames.
const MOST_DOTS: usize = 16_000_000;
/// A ground is shown whole unless it is this many times as wide as the action.
const WHOLE_GROUND: f64 = 1.7;
/// A picture is no more than this many times as wide as high, or as high as wide.
const WIDEST: f64 = 5.0;
const TALLEST: f64 = 1.25;

/// One agent in one picture.
#[derive(Clone, Copy, Debug)]
pub(super) struct Dot {
    pub id: u64,
    pub colour: u32,
    pub at: DVec2,
    pub heading: f32,
    pub radius: f32,
    pub outline: Outline,
}

#[derive(Clone, Debug)]
pub(super) struct Still {
    pub time: f64,
    pub dots: Vec<Dot>,
    pub workings: OverlayGeometry,
    pub has_motion: bool,
}

impl Still {
    pub fn of(frame: &Frame, set: &ShotInfo) -> Self {
        let dots = frame.agents.iter().map(|figure| Dot {
            id: figure.id,
            colour: set.group_colour(figure.group),
            at: dvec2(figure.position[0], figure.position[1]),
            heading: figure.attitude[0] as f32,
            radius: figure.radius as f32,
            outline: Outline::of(figure, &set.models[figure.appearance.model as usize]),
        });
        let has_motion = frame.agents.iter().any(|figure| figure.gait != muster::Gait::Stand);
        Self {
            time: frame.time,
            dots: dots.collect(),
            workings: frame.overlays.clone(),
            has_motion,
        }
    }

    /// Its memory, in dots.
    fn weight(&self) -> usize {
        self.dots.len() * if self.workings.formations.is_empty() { 1 } else { 12 }
    }
}

pub(super) struct Reel {
    pub set: ShotInfo,
    pub stills: Vec<Still>,
    /// In frames, from one still to the next.
    interval: u64,
    action: Bounds,
}

impl Reel {
    pub fn new(set: &ShotInfo, most_stills: u64) -> Self {
        let interval = set.frames.saturating_sub(1).div_ceil(most_stills).max(1);
        Self { set: set.clone(), stills: Vec::new(), interval, action: Bounds::EMPTY }
    }

    /// Keeps frames at even intervals, and the last.
    pub fn record(&mut self, frame: &Frame) {
        let is_last = frame.index == self.set.last_frame();
        if !(frame.index - self.set.first_frame).is_multiple_of(self.interval) && !is_last {
            return;
        }
        self.action = self.action.union(frame.bounds());
        self.stills.push(Still::of(frame, &self.set));
        if !is_last
            && self.stills.len() > 8
            && self.stills.iter().map(Still::weight).sum::<usize>() > MOST_DOTS
        {
            self.stills = std::mem::take(&mut self.stills).into_iter().step_by(2).collect();
            self.interval *= 2;
        }
    }

    /// The part of the world to show.
    pub fn view(&self) -> Bounds {
        framed(self.action, &self.set)
    }
}

/// The part of the world that shows the action, and the scenery if that is not much larger.
pub(super) fn framed(mut view: Bounds, set: &ShotInfo) -> Bounds {
    let ground = scenery::bounds_of(set);
    let props = set.props.iter().filter_map(|prop| Some(prop.obstacle()?.area().bounds()));
    if view == Bounds::EMPTY {
        view = props.clone().fold(ground, Bounds::union);
    }
    if view == Bounds::EMPTY {
        view = Bounds::of([DVec2::ZERO]);
    }
    let width = view.size().max_element();
    let near = view.grown(0.15 * width + 1.0);
    for extra in props.chain([ground]).filter(|extra| extra.touches(near)) {
        if view.union(extra).size().max_element() < WHOLE_GROUND * width {
            view = view.union(extra);
        }
    }
    let size = view.grown(0.035 * width + 1.0).size();
    let half = size.max(dvec2(size.y / TALLEST, size.x / WIDEST)) / 2.0;
    Bounds { min: view.centre() - half, max: view.centre() + half }
}
