//! Formations, after Huang, Duan, Lei and Liang's Voronoi method.
//!
//! A formation is a frame that carries the slots along a planned march. Members follow their slots,
//! held together by springs on their Delaunay triangulation, bent round obstacles by a field, and
//! brought back into shape by Lloyd's iteration on their Voronoi cells.

mod course;
mod drill;
mod field;
mod lloyd;
mod march;
mod planning;
mod springs;
mod traffic;
mod view;

use muster_geom::{Bounds, DVec2, plane};

pub(crate) use self::drill::steer;
use self::march::March;
pub(crate) use self::planning::plan;
use self::springs::Springs;
pub use self::view::FormationView;
use crate::routing::Edit;
use crate::{Point, Settings, Shape};

/// Where a formation's own frame lies.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Pose {
    pub centre: DVec2,
    /// In radians, not wrapped, so that poses can be blended.
    pub heading: f64,
}

impl Pose {
    /// Turns points of the frame into points of the world.
    fn placer(self) -> impl Fn(DVec2) -> DVec2 + Copy {
        let forward = plane::direction(self.heading);
        move |slot| self.centre + forward.rotate(slot)
    }
}

/// Where a formation is ordered to.
#[derive(Clone, Debug)]
pub(crate) struct Destination {
    /// The points to pass, the goal last.
    pub stops: Vec<Point>,
    /// In radians.
    pub facing: Option<f64>,
    pub leave: Option<f64>,
}

#[derive(Clone, Debug)]
pub(crate) struct Formation {
    pub shape: Shape,
    /// By member, in the formation's frame.
    slots: Vec<DVec2>,
    /// Holds the slots, in the formation's frame.
    extent: Bounds,
    spacing: f64,
    pose: Pose,
    /// The pose at the end of this step.
    next_pose: Pose,
    destination: Option<Destination>,
    march: Option<March>,
    /// How fast the march's clock runs, from 0 to 1.
    pace: f64,
    /// The pace that its members can keep up, and whether it waits for another formation.
    bearable_pace: f64,
    is_waiting: bool,
    springs: Springs,
    /// By member, how far it is from its slot.
    errors: Vec<DVec2>,
    /// Seconds until slots are dealt out again, if the ranks are in disorder then.
    next_deal: f64,
    /// For how long no member has moved to speak of, in seconds.
    still_for: f64,
    needs_plan: bool,
    is_blocked: bool,
    is_formed: bool,
    /// Its members have orders that take them out of the ranks.
    is_dismissed: bool,
}

impl Formation {
    pub fn new(shape: Shape, pose: Pose) -> Self {
        Self {
            shape,
            slots: Vec::new(),
            extent: Bounds::EMPTY,
            spacing: 0.0,
            pose,
            next_pose: pose,
            destination: None,
            march: None,
            pace: 0.0,
            bearable_pace: 1.0,
            is_waiting: false,
            springs: Springs::default(),
            errors: Vec::new(),
            next_deal: 0.0,
            still_for: 0.0,
            needs_plan: false,
            is_blocked: false,
            is_formed: false,
            is_dismissed: false,
        }
    }

    /// Lays out the slots for this many members.
    pub fn reshape(&mut self, count: usize, settings: &Settings) {
        self.spacing = settings.spacing_or_usual();
        self.slots = self.shape.slots(count, self.spacing);
        self.extent = Bounds::of(self.slots.iter().copied().chain([DVec2::ZERO]));
        self.errors = vec![DVec2::ZERO; count];
        self.springs = Springs::default();
        self.unsettle();
    }

    /// Follows a change of the group's settings.
    pub fn resettle(&mut self, old: &Settings, new: &Settings) {
        if old.spacing_or_usual() != new.spacing_or_usual() {
            self.reshape(self.slots.len(), new);
        }
        self.needs_plan = self.march.is_some();
    }

    pub fn stand_at(&mut self, centre: DVec2) {
        self.pose.centre = centre;
        self.next_pose = self.pose;
    }

    /// Marches to the destination, or halts. `members_centre` is where a dismissed one falls in.
    pub fn order(&mut self, destination: Option<Destination>, members_centre: DVec2) {
        if std::mem::take(&mut self.is_dismissed)
            || members_centre.distance(self.pose.centre) > 2.0 * self.spacing
        {
            self.stand_at(members_centre);
            (self.march, self.pace) = (None, 0.0);
        }
        self.needs_plan = destination.is_some();
        (self.destination, self.is_blocked) = (destination, false);
        self.unsettle();
    }

    pub fn dismiss(&mut self) {
        (self.destination, self.march, self.needs_plan, self.is_dismissed) =
            (None, None, false, true);
    }

    /// Plans again if an edit is in the way, or could open a better one.
    pub fn notice(&mut self, edits: &[Edit]) {
        let reach = self.extent.size().length();
        let ahead = self.march.iter().flat_map(March::poses_ahead).map(|pose| pose.centre);
        let line: Vec<DVec2> = [self.pose.centre].into_iter().chain(ahead).collect();
        let matters = |edit: &Edit| {
            let is_near = || line.iter().any(|&point| edit.bounds.distance(point) < reach);
            (edit.may_cut && is_near())
                || (edit.may_shorten && self.is_blocked)
                || edit.could_shorten([line[0], line[line.len() - 1]], plane::length(&line), reach)
        };
        self.needs_plan |= self.destination.is_some()
            && (self.march.is_some() || self.is_blocked)
            && edits.iter().any(matters);
    }

    /// Whether it stands in shape, as far as it can, with nowhere left to go.
    pub fn is_formed(&self) -> bool {
        self.is_formed
    }

    /// Its goal, and how near to that a way has to end.
    pub fn goal(&self, radius: f64) -> Option<(Point, f64)> {
        Some((*self.destination.as_ref()?.stops.last()?, course::reach(radius, self.spacing)))
    }

    pub fn slot_points(&self) -> impl Iterator<Item = DVec2> {
        self.slots.iter().copied().map(self.pose.placer())
    }

    /// The way that a member's slot has yet to go.
    pub fn way_of(&self, member: usize) -> impl Iterator<Item = DVec2> {
        let poses = self.march.iter().flat_map(March::poses_ahead);
        poses.map(move |pose| pose.placer()(self.slots[member]))
    }

    fn unsettle(&mut self) {
        (self.next_deal, self.still_for, self.is_formed) = (0.0, 0.0, false);
    }
}
