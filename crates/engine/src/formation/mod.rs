//! Formations, after Huang, Duan, Lei and Liang's Voronoi method.
//!
//! A formation is a frame that carries the slots along a planned march. Members follow their slots,
//! held together by springs on their Delaunay triangulation, bent round obstacles by a field, and
//! brought back into shape by Lloyd's iteration on their Voronoi cells.

mod change;
mod circuit;
mod course;
mod dealing;
mod drill;
mod field;
mod intruders;
mod lane;
mod lloyd;
mod march;
mod parade;
mod planning;
mod ranks;
mod roll_call;
mod springs;
mod traffic;
mod tube;
mod view;

use muster_geom::{DVec2, plane};
use serde::{Deserialize, Serialize};

use self::circuit::Circuit;
pub(crate) use self::drill::steer;
use self::intruders::Intruder;
use self::lane::Fence;
use self::march::{March, Stance};
pub(crate) use self::planning::plan;
use self::ranks::{Occasion, Ranks};
use self::roll_call::RollCall;
use self::springs::Springs;
pub use self::view::FormationView;
use crate::routing::Edit;
use crate::{Form, GroupId, Point, Settings, Shape};

/// Where a formation's own frame lies.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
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

    /// Turns a point of the world into one of the frame.
    pub fn offset_of(self, point: DVec2) -> DVec2 {
        plane::direction(-self.heading).rotate(point - self.centre)
    }
}

/// Where a formation is ordered to.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Destination {
    /// The points to pass, the goal last.
    pub stops: Vec<Point>,
    /// In radians.
    pub facing: Option<f64>,
    pub leave: Option<f64>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Formation {
    ranks: Ranks,
    /// Now, and at the end of this step.
    stance: Stance,
    next_stance: Stance,
    destination: Option<Destination>,
    circuit: Option<Circuit>,
    march: Option<March>,
    /// When the march passes each stop short of the goal.
    stop_times: Vec<f64>,
    /// The formations that it is passing, and the line that it keeps clear of for each.
    fences: Vec<(GroupId, Fence)>,
    intruders: Vec<Intruder>,
    /// How fast the march's clock runs, from 0 to 1.
    pace: f64,
    /// The pace that its members can keep up, and whether it waits for another formation.
    bearable_pace: f64,
    is_waiting: bool,
    /// By member, its springs, and how far it is from its slot.
    springs: Vec<Springs>,
    errors: Vec<DVec2>,
    /// Seconds until slots are dealt out again, if the ranks are in disorder then.
    next_deal: f64,
    roll_call: RollCall,
    needs_plan: bool,
    is_blocked: bool,
    is_formed: bool,
    /// Its members have orders that take them out of the ranks.
    is_dismissed: bool,
}

impl Formation {
    pub fn new(shape: Shape, count: usize, settings: &Settings, pose: Pose) -> Self {
        let mut ranks = Ranks::new(shape, count, settings);
        ranks.refit(Occasion::Disorder);
        let (stop_times, fences, intruders, springs, errors) = Default::default();
        Self {
            ranks,
            stance: pose.into(),
            next_stance: pose.into(),
            destination: None,
            circuit: None,
            march: None,
            stop_times,
            fences,
            intruders,
            pace: 0.0,
            bearable_pace: 1.0,
            is_waiting: false,
            springs,
            errors,
            next_deal: 0.0,
            roll_call: RollCall::default(),
            needs_plan: false,
            is_blocked: false,
            is_formed: false,
            is_dismissed: false,
        }
    }

    pub fn shape(&self) -> &Shape {
        &self.ranks.shape
    }

    /// In radians.
    pub fn heading(&self) -> f64 {
        self.stance.pose.heading
    }

    /// Each of the members who are there now is an earlier one, or new at a point. The ranks close up.
    pub fn reseat(&mut self, members: impl Iterator<Item = Result<usize, DVec2>>) {
        let pose = self.stance.pose;
        self.ranks.reseat(members.map(|member| member.map_err(|point| pose.offset_of(point))));
        self.springs.clear();
        self.unsettle();
    }

    pub fn add(&mut self, point: DVec2) {
        self.ranks.add(self.stance.pose.offset_of(point));
        self.unsettle();
    }

    /// Follows a change of the group's settings.
    pub fn resettle(&mut self, settings: &Settings) {
        if self.ranks.follow(settings) {
            self.ranks.lay_out(Occasion::Change(None));
            self.unsettle();
        }
        self.needs_plan = self.destination.is_some() && self.march.is_some();
    }

    /// Deals the slots out anew, as when roles have changed.
    pub fn reform(&mut self) {
        self.needs_plan |= self.destination.is_some() && self.march.is_some();
        self.ranks.refit(Occasion::Change(None));
        self.unsettle();
    }

    /// Forms up round what is left of it after a split, and goes on from there.
    pub fn regroup_at(&mut self, centre: DVec2) {
        let shift = self.stance.pose.offset_of(centre);
        self.stand(self.stance.pose);
        self.stand(Pose { centre, ..self.stance.pose });
        self.ranks.slots.iter_mut().for_each(|slot| *slot -= shift);
        self.needs_plan = self.destination.is_some();
        self.reform();
    }

    pub fn form(&mut self, form: &Form) {
        self.ranks.shape = form.shape.clone().unwrap_or_else(|| self.ranks.shape.clone());
        if !form.marching {
            self.stand(Pose {
                heading: form.facing.map_or(self.heading(), f64::to_radians),
                ..self.stance.pose
            });
        }
        self.ranks.lay_out(Occasion::Change(form.duration));
        self.unsettle();
    }

    /// Ends any march. Members stay where they are until slots are dealt.
    pub fn stand(&mut self, pose: Pose) {
        let turn = plane::direction(self.heading() - pose.heading);
        let place = march::placer(self.march.as_ref(), self.stance);
        let is_moved = turn != DVec2::X || self.stance.flow > 0.0;
        if is_moved && self.ranks.deals() {
            self.ranks.refit(Occasion::Change(None));
            self.ranks.slots.iter_mut().for_each(|slot| *slot = pose.offset_of(place(*slot)));
        }
        (self.stance, self.next_stance, self.pace) = (pose.into(), pose.into(), 0.0);
        self.march = None;
    }

    /// Marches to the destination, or halts. `members_centre` is where a dismissed one falls in.
    pub fn order(&mut self, destination: Option<Destination>, members_centre: DVec2) {
        let is_astray =
            members_centre.distance(plane::mean(self.slot_points())) > 2.0 * self.ranks.spacing;
        if std::mem::take(&mut self.is_dismissed) || is_astray {
            self.stand(Pose {
                centre: members_centre - plane::mean(self.slot_points()) + self.stance.pose.centre,
                ..self.stance.pose
            });
        }
        self.needs_plan = destination.is_some();
        (self.destination, self.circuit, self.is_blocked) = (destination, None, false);
        self.fences.clear();
        self.roll_call = RollCall::default();
        self.unsettle();
    }

    pub fn dismiss(&mut self) {
        (self.destination, self.march, self.needs_plan, self.is_dismissed) =
            (None, None, false, true);
        (self.circuit, self.roll_call) = (None, RollCall::default());
    }

    /// Plans again if an edit is in the way, or could open a better one.
    pub fn notice(&mut self, edits: &[Edit]) {
        let reach = self.ranks.extent.size().length() + self.ranks.spacing;
        let ahead = self.march.iter().flat_map(March::stances_ahead);
        let line: Vec<DVec2> =
            [self.stance].into_iter().chain(ahead).map(|stance| stance.pose.centre).collect();
        let is_near = |edit: &Edit| line.iter().any(|&point| edit.bounds.distance(point) < reach);
        let could_gain = |edit: &Edit| {
            (edit.may_shorten && self.is_blocked)
                || edit.could_shorten([line[0], line[line.len() - 1]], plane::length(&line), reach)
        };
        if self.destination.is_some() && (self.march.is_some() || self.is_blocked) {
            self.needs_plan |= edits.iter().any(|edit| is_near(edit) || could_gain(edit));
        }
        if self.march.is_none() && edits.iter().any(is_near) {
            self.ranks.refit(Occasion::Disorder);
        }
    }

    /// Whether it stands in shape, as far as it can, with nowhere left to go.
    pub fn is_formed(&self) -> bool {
        self.is_formed && self.circuit.is_none()
    }

    /// Its goal, and how near to that a way has to end.
    pub fn goal(&self, radius: f64) -> Option<(Point, f64)> {
        Some((*self.destination.as_ref()?.stops.last()?, course::reach(radius, self.ranks.spacing)))
    }

    pub fn slot_points(&self) -> impl Iterator<Item = DVec2> {
        (0..self.ranks.slots.len())
            .map(|member| self.ranks.offset(member, 0.0))
            .map(self.placer(self.stance))
    }

    pub fn has_slots_for(&self, members: usize) -> bool {
        self.ranks.slots.len() >= members && self.ranks.is_sound()
    }

    /// The way that a member's slot has yet to go.
    pub fn way_of(&self, member: usize) -> impl Iterator<Item = DVec2> {
        let stances =
            self.march.iter().filter(|_| self.destination.is_some()).flat_map(March::stances_ahead);
        stances.map(move |stance| self.placer(stance)(self.ranks.slots[member]))
    }

    fn placer(&self, stance: Stance) -> impl Fn(DVec2) -> DVec2 + Copy {
        march::placer(self.march.as_ref(), stance)
    }

    fn unsettle(&mut self) {
        (self.next_deal, self.is_formed) = (0.0, false);
        self.roll_call.start_over();
    }
}
