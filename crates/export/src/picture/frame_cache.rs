//! The frames that a top-down picture keeps until the last frame, when its view can be chosen.

use muster_geom::{Bounds, DVec2, dvec2};
use muster_shot::{Frame, OverlayGeometry, ShotInfo};

use super::scenery;
use super::silhouette::Silhouette;

/// Bounds the memory: a large crowd keeps fewer frames.
const MAX_CACHED_MARKERS: usize = 16_000_000;
/// The view widens to show the ground or an obstacle, up to this multiple of the agents' extent.
const MAX_SCENERY_WIDTH_RATIO: f64 = 1.7;
/// The limits of a picture's aspect ratio.
const MAX_WIDTH_PER_HEIGHT: f64 = 5.0;
const MAX_HEIGHT_PER_WIDTH: f64 = 1.25;

/// One agent, as drawn from above.
#[derive(Clone, Copy, Debug)]
pub(super) struct Marker {
    pub id: u64,
    pub colour: u32,
    pub at: DVec2,
    pub heading: f32,
    pub radius: f32,
    pub length: f32,
    pub silhouette: Silhouette,
}

#[derive(Clone, Debug)]
pub(super) struct TopDownFrame {
    pub time: f64,
    pub markers: Vec<Marker>,
    pub overlay_geometry: OverlayGeometry,
    pub has_motion: bool,
}

impl TopDownFrame {
    pub fn of(frame: &Frame, shot: &ShotInfo) -> Self {
        let markers = frame.agents.iter().map(|agent| Marker {
            id: agent.id,
            colour: agent.appearance.colour,
            at: dvec2(agent.position[0], agent.position[1]),
            heading: agent.attitude[0] as f32,
            radius: agent.radius as f32,
            length: agent.length as f32,
            silhouette: Silhouette::of(agent, &shot.models[agent.appearance.model as usize]),
        });
        let has_motion = frame.agents.iter().any(|agent| agent.gait != muster::Gait::Stand);
        Self {
            time: frame.time,
            markers: markers.collect(),
            overlay_geometry: frame.overlays.clone(),
            has_motion,
        }
    }

    /// The frame's approximate memory use, counted in markers.
    fn memory_cost(&self) -> usize {
        self.markers.len() * if self.overlay_geometry.formations.is_empty() { 1 } else { 12 }
    }
}

pub(super) struct FrameCache {
    pub shot: ShotInfo,
    pub frames: Vec<TopDownFrame>,
    /// The number of shot frames from one cached frame to the next.
    interval: u64,
    agent_bounds: Bounds,
}

impl FrameCache {
    pub fn new(shot: &ShotInfo, max_frames: u64) -> Self {
        let interval = shot.frames.saturating_sub(1).div_ceil(max_frames).max(1);
        Self { shot: shot.clone(), frames: Vec::new(), interval, agent_bounds: Bounds::EMPTY }
    }

    /// Keeps frames at even intervals, and the last.
    pub fn record(&mut self, frame: &Frame) {
        let is_last = frame.index == self.shot.last_frame();
        if !(frame.index - self.shot.first_frame).is_multiple_of(self.interval) && !is_last {
            return;
        }
        self.agent_bounds = self.agent_bounds.union(frame.bounds());
        self.frames.push(TopDownFrame::of(frame, &self.shot));
        if !is_last
            && self.frames.len() > 8
            && self.frames.iter().map(TopDownFrame::memory_cost).sum::<usize>() > MAX_CACHED_MARKERS
        {
            self.frames = std::mem::take(&mut self.frames).into_iter().step_by(2).collect();
            self.interval *= 2;
        }
    }

    /// The part of the world to show.
    pub fn view(&self) -> Bounds {
        fit_view(self.agent_bounds, &self.shot)
    }
}

/// The view that shows the agents' bounds, and the nearby scenery if that is not much larger.
pub(super) fn fit_view(mut view: Bounds, shot: &ShotInfo) -> Bounds {
    let ground = scenery::ground_bounds(shot);
    let props = shot.props.iter().filter_map(|prop| Some(prop.obstacle()?.area().bounds()));
    if view == Bounds::EMPTY {
        view = props.clone().fold(ground, Bounds::union);
    }
    if view == Bounds::EMPTY {
        view = Bounds::of([DVec2::ZERO]);
    }
    let width = view.size().max_element();
    let near = view.grown(0.15 * width + 1.0);
    for extra in props.chain([ground]).filter(|extra| extra.touches(near)) {
        if view.union(extra).size().max_element() < MAX_SCENERY_WIDTH_RATIO * width {
            view = view.union(extra);
        }
    }
    let size = view.grown(0.035 * width + 1.0).size();
    let half = size.max(dvec2(size.y / MAX_HEIGHT_PER_WIDTH, size.x / MAX_WIDTH_PER_HEIGHT)) / 2.0;
    Bounds { min: view.centre() - half, max: view.centre() + half }
}
