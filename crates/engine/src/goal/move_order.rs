//! A `go` order for agents that each find their own path: what they share, and each one's state.

use std::sync::Arc;

use muster_avoid::Course;
use muster_geom::moderate::are_moderate;
use muster_geom::{DVec2, Point, dvec2, plane};
use serde::{Deserialize, Serialize};

use super::dispatch::Dispatch;
use super::steering::Steering;
use super::task::{Activity, Task};
use super::{beat, curve, gathering, moving, nearest};
use crate::path::{RouteBuilder, StallTimer};
use crate::spec::Go;
use crate::state::{Compliance, OrderProgress, Seniority};

/// Unless the order gives a width, a crowd on a curve is this share as wide as the disc it would fill.
const CURVE_WIDTH_SHARE: f64 = 0.6;

/// A path that ends this near to a goal counts as reaching it, as a goal may lie right at a wall.
pub(super) fn reach(radius: f64, leave: Option<f64>) -> f64 {
    f64::max(1.25 * radius, leave.unwrap_or(0.0))
}

/// What the recipients of one `go` order share.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(super) struct MoveOrder {
    pub number: u64,
    pub via: Vec<Point>,
    /// The width of the crowd, if `via` is a curve.
    pub width: Option<f64>,
    /// The goals among which the nearest was chosen.
    pub other_goals: Vec<Point>,
    /// In degrees.
    pub facing: Option<f64>,
    pub leave: Option<f64>,
    /// Whether several agents have the same goal.
    pub is_goal_shared: bool,
    /// The radius of the disc that the recipients would fill.
    pub crowd_radius: f64,
    /// The point of the mesh round which the recipients' spots lie.
    pub centre: DVec2,
    /// No one gave this order: it takes an idler back to where it was pushed from.
    pub is_return: bool,
    /// The recipients have deadlines, so they adjust their pace in every step.
    pub is_timed: bool,
}

impl MoveOrder {
    /// The unit vector to the left of a curve at one of its points.
    pub fn left_at(&self, index: usize) -> Option<DVec2> {
        let before = self.via.get(index.saturating_sub(1))?;
        let after = self.via.get(index + 1).or(self.via.last())?;
        Some((after.xy() - before.xy()).normalize_or_zero().perp())
    }
}

/// One agent's progress with a [`MoveOrder`].
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct MoveState {
    #[serde(with = "muster_store::shared")]
    pub(super) order: Arc<MoveOrder>,
    pub(super) goal: Point,
    pub(super) extras: Option<Box<MoveExtras>>,
    /// Whether the agent has left the shared path for its own spot.
    pub(super) has_fanned_out: bool,
    /// How many points of `via` the agent has passed.
    pub(super) leg: u32,
    /// Whether the agent stands at the end of its path, and how far from that end it stopped.
    pub(super) is_settled: bool,
    pub(super) settled_distance: f32,
    pub(super) has_arrived: bool,
    /// No path leads to the goal.
    pub(super) is_blocked: bool,
}

/// The part of a [`MoveState`] that many agents never need.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct MoveExtras {
    /// The agent's place in the crowd round the goal.
    pub spot: Option<Point>,
    /// How far to the left of a curve the agent keeps, in metres.
    pub lane_offset: f32,
    /// The point of the agent's lane beside the curve's next point, once found.
    pub lane_point: Option<Point>,
    /// How far short of the end of its path a blocked agent waits, in metres.
    pub standoff: f32,
    /// The agent is nearer than that, and backs out.
    pub is_in_the_gap: bool,
    /// Measures progress towards the next stop, and runs only while the agent is held up.
    pub stall: StallTimer,
    /// Above 0 while the agent waits for others to pass, and greater the nearer they are.
    pub way_urgency: u8,
    /// The agent has been reported as blocked by other agents.
    pub is_barred: bool,
    /// When the agent is to arrive, in seconds.
    pub deadline: Option<f64>,
}

impl Dispatch<'_> {
    pub(super) fn go(&mut self, rows: &[usize], go: &Go, stream_size: usize) {
        let agents = self.context.agents;
        if let Some(goals) = go.nearest.as_ref().filter(|_| go.to.is_none()) {
            let start = |&row: &usize| (row, go.via.last().copied().unwrap_or(agents.feet(row)));
            let choices =
                nearest::choose_goals(self.context, rows.iter().map(start), goals, go.leave);
            for (index, &goal) in goals.iter().enumerate() {
                let chose_it = rows.iter().zip(&choices).filter(|(_, choice)| **choice == index);
                let rows: Vec<usize> = chose_it.map(|(&row, _)| row).collect();
                self.go(&rows, &Go { to: Some(goal), ..go.clone() }, stream_size / goals.len());
            }
            return;
        }
        let traits = rows.iter().map(|&row| agents.traits(row));
        let Some(widest) = traits.max_by(|a, b| a.length.total_cmp(&b.length)) else { return };
        let count = rows.len().max(stream_size);
        let crowd_radius = gathering::crowd_radius(count as f64, widest.room());
        let default_width = if count > 1 { 2.0 * CURVE_WIDTH_SHARE * crowd_radius } else { 0.0 };
        let mut order = MoveOrder {
            number: self.order_number,
            via: go.via.clone(),
            width: go.along.as_ref().map(|_| go.width.unwrap_or(default_width)),
            other_goals: go.nearest.clone().unwrap_or_default(),
            facing: go.facing,
            leave: go.leave,
            is_goal_shared: go.to.is_some() && count > 1,
            crowd_radius,
            centre: DVec2::ZERO,
            is_return: false,
            is_timed: go.duration.is_some(),
        };
        let mesh = self.context.terrain.current(widest.mesh);
        let gathers_at = go.to.filter(|_| rows.len() > 1 && stream_size == 0 && go.leave.is_none());
        let mut spots = Vec::new();
        if let Some(goal) = gathers_at
            && let Some(centre) = mesh.nearest_mesh_point(goal, None)
        {
            let middle = agents.mean_point(rows);
            let start = |&row: &usize| match go.via.last() {
                Some(last) => Point::on(agents.point(row) - middle + last.xy(), last.z()),
                None => agents.feet(row),
            };
            let starts: Vec<Point> = rows.iter().map(start).collect();
            spots = self.deal_spots((rows, starts), (goal, centre), widest);
            order.centre = centre.point;
        }
        let lane_offsets = curve::lane_offsets(agents, rows, &order, stream_size > 0);
        let order = Arc::new(order);
        let goals = go.each.iter().flatten().chain(go.to.iter().cycle());
        for (member, (&row, &goal)) in rows.iter().zip(goals).enumerate() {
            let mut state = MoveState::new(&order, goal);
            state.set_spot(spots.get(member).copied().flatten());
            if let Some(&offset) = lane_offsets.get(member) {
                state.extras_mut().lane_offset = offset;
            }
            if let Some(seconds) = go.duration {
                state.extras_mut().deadline = Some(self.context.time + seconds);
            }
            self.assign(row, Task::Go(state));
        }
    }
}

impl MoveState {
    pub(super) fn new(order: &Arc<MoveOrder>, goal: Point) -> Box<Self> {
        Box::new(Self { order: Arc::clone(order), goal, ..Self::default() })
    }

    /// For an idler that has been pushed from this point.
    pub(super) fn returning_to(home: Point) -> Box<Self> {
        let order = Arc::new(MoveOrder { is_return: true, ..MoveOrder::default() });
        Box::new(Self { order, goal: home, is_settled: true, has_arrived: true, ..Self::default() })
    }

    pub(super) fn stall(&self) -> StallTimer {
        self.extras.as_ref().map(|extras| extras.stall).unwrap_or_default()
    }

    pub(super) fn way_urgency(&self) -> u8 {
        self.extras.as_ref().map_or(0, |extras| extras.way_urgency)
    }

    pub(super) fn extras_mut(&mut self) -> &mut MoveExtras {
        self.extras.get_or_insert_default()
    }

    pub(super) fn spot(&self) -> Option<Point> {
        self.extras.as_ref()?.spot
    }

    fn set_spot(&mut self, spot: Option<Point>) {
        if spot != self.spot() {
            self.extras_mut().spot = spot;
        }
    }

    pub(super) fn lane_point(&self) -> Option<Point> {
        self.extras.as_ref()?.lane_point
    }

    pub(super) fn deadline(&self) -> Option<f64> {
        self.extras.as_ref()?.deadline
    }

    pub(super) fn is_barred(&self) -> bool {
        !self.has_arrived && self.extras.as_ref().is_some_and(|extras| extras.is_barred)
    }

    /// Takes another of the order's goals.
    pub(super) fn turn_to(&mut self, goal: Point) {
        (self.goal, self.is_settled, self.has_fanned_out) = (goal, false, false);
        (self.extras_mut().spot, self.extras_mut().stall) = (None, StallTimer::default());
    }

    /// Goes on to the next point of `via`, or to the goal.
    pub(super) fn pass_stop(&mut self) {
        self.leg += 1;
        if let Some(extras) = &mut self.extras {
            (extras.lane_point, extras.stall) = (None, StallTimer::default());
        }
    }

    /// Where the agent faces at the end, in degrees.
    pub(super) fn facing(&self) -> Option<f64> {
        let to_goal = || Some(plane::angle_of(self.goal.xy() - self.spot()?.xy()).to_degrees());
        self.order.facing.or_else(to_goal)
    }

    #[inline]
    pub(super) fn is_on_last_leg(&self) -> bool {
        self.leg as usize == self.order.via.len()
    }

    pub(super) fn next_stop(&self) -> Point {
        let last = self.spot().filter(|_| self.has_fanned_out).unwrap_or(self.goal);
        self.lane_point().or(self.order.via.get(self.leg as usize).copied()).unwrap_or(last)
    }

    /// The radius of the crowd that is bound for the same next stop, if there is one.
    pub(super) fn crowd_at_stop(&self) -> Option<f64> {
        let is_shared = self.order.is_goal_shared || !self.is_on_last_leg();
        (is_shared && self.lane_point().is_none()).then_some(self.order.crowd_radius)
    }

    /// An agent that has not arrived returns to the shared path, to learn whether the goal is cut off.
    pub(super) fn reconsider(&mut self) {
        self.has_fanned_out &= self.has_arrived;
    }

    pub(super) fn reach(&self, radius: f64) -> f64 {
        reach(radius, self.order.leave)
    }
}

impl Activity for MoveState {
    fn pursue(&mut self, steering: &mut Steering<'_>, row: usize) -> Option<Course> {
        let course = moving::pursue(steering, row, self)?;
        let deadline = self.deadline().filter(|_| !(self.has_arrived || self.is_blocked));
        Some(deadline.map_or(course, |time| beat::keep(steering, row, self, course, time)))
    }

    fn is_done(&self, _: f64) -> bool {
        self.has_arrived || (self.is_blocked && self.is_settled)
    }

    #[inline]
    fn priority(&self) -> (Seniority, Compliance) {
        let compliance = match self.is_done(0.0) {
            true if self.is_blocked && self.extras.as_ref().is_some_and(|it| it.is_in_the_gap) => {
                Compliance::Firm
            }
            true => Compliance::Arrived,
            false => Compliance::Normal,
        };
        (Seniority::of_order(self.order.number), compliance)
    }

    fn extend_route(&self, _: f64, route: &mut RouteBuilder<'_>) {
        if !(self.is_settled || self.order.is_return) {
            let planned = usize::from(route.add_own_path());
            let stops = self.order.via[self.leg as usize..].iter().chain([&self.goal]);
            stops.skip(planned).for_each(|&stop| route.add_stop(stop));
        }
    }

    fn progress(&self) -> OrderProgress {
        if self.order.is_return {
            return OrderProgress::default();
        }
        OrderProgress {
            leg: self.leg as usize,
            leg_count: self.order.via.len() + 1,
            goal: Some(self.goal),
            spot: self.spot(),
            offset: dvec2(0.0, self.extras.as_ref().map_or(0.0, |it| it.lane_offset.into())),
            is_done: self.has_arrived,
            is_blocked: self.is_blocked,
            deadline: self.deadline(),
            ..OrderProgress::default()
        }
    }

    fn resume(&mut self, progress: &OrderProgress) {
        self.leg = progress.leg_of(self.order.via.len() + 1) as u32;
        self.goal = progress.goal.unwrap_or(self.goal);
        self.set_spot(progress.spot);
        if self.order.width.is_some() {
            self.extras_mut().lane_offset = progress.offset.y as f32;
        }
        (self.has_arrived, self.is_settled) = (progress.is_done, progress.is_done);
        self.has_fanned_out = progress.is_done && progress.spot.is_some();
        self.is_blocked = progress.is_blocked;
        if progress.deadline.is_some() {
            self.extras_mut().deadline = progress.deadline;
        }
    }

    fn is_sound(&self) -> bool {
        let MoveOrder { via, width, facing, crowd_radius, centre, .. } = &*self.order;
        self.leg as usize <= via.len()
            && are_moderate(&[&self.goal, width, facing, crowd_radius, centre])
            && are_moderate(&[&self.spot(), &self.lane_point(), &self.deadline()])
    }
}
