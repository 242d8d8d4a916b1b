//! Running away, each for itself: on a `flee` order, or for as long as an alarm lasts.

use std::f64::consts::PI;

use muster_avoid::Course;
use muster_geom::moderate::are_moderate;
use muster_geom::{DVec2, Point, Random, plane};
use serde::{Deserialize, Serialize};

use super::commands::Command;
use super::steering::Steering;
use super::task::{Activity, Task};
use crate::path::RouteBuilder;
use crate::spec::Threat;
use crate::state::{Compliance, Context, OrderProgress, Seniority};

/// These keep the random numbers for an agent's pace and direction apart from its others.
const PACE_STREAM: u64 = 22;
const BEND_STREAM: u64 = 26;
/// An agent's way out is up to this far off straight away.
const MAX_BEND_RADIANS: f64 = 0.6;
/// The slowest run at this share of the pace of the fastest.
const MIN_PACE_SHARE: f64 = 0.88;
/// The same under an order's own speed, which leaves room to differ in both directions.
const ORDERED_PACE_SHARES: [f64; 2] = [0.82, 1.18];
/// An agent runs for a refuge that lies this far off, and chooses the next before it gets there.
const REFUGE_RADII: [f64; 2] = [40.0, 100.0];
const NEAR_REFUGE_RADII: f64 = 6.0;
/// How many refuges an agent weighs.
const REFUGE_TRIES: u32 = 10;
/// A refuge that cannot be seen counts for this share, since the way there may lead past the threat.
const HIDDEN_REFUGE_SHARE: f64 = 0.3;
/// Whim changes the worth of a refuge by up to this share, and so does being straight ahead.
const WHIM_SHARE: f64 = 0.35;
/// An agent is cornered if no refuge lies this far along its way out.
const MIN_GAIN_RADII: f64 = 8.0;
/// An agent that is held up this long looks for another refuge.
const MAX_HELD_UP_BODY_TIMES: f64 = 8.0;
/// A feared group is judged by at most this many of its members. The nearer count for more, but those
/// within this distance about alike.
const SAMPLED_MEMBERS: usize = 32;
const BLUR_RADII: f64 = 20.0;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct FleeState {
    threat: Threat,
    refuge: Option<Point>,
    /// The agent has found no refuge, and looks again only now and then.
    is_cornered: bool,
    /// What an alarmed agent goes on with once it is calm; none under an order.
    pub(super) suspended: Option<Task>,
}

impl FleeState {
    pub(super) fn task(threat: Threat, suspended: Option<Task>) -> Task {
        Task::Flee(Box::new(Self { threat, refuge: None, is_cornered: false, suspended }))
    }

    /// The farthest along its way out, among some points that the agent can reach.
    fn choose_refuge(&self, context: &Context<'_>, row: usize) -> Option<Point> {
        let (agents, mesh, mut random) = (context.agents, context.mesh(row), context.random(row));
        let (start, radius) = (agents.mesh_point(row)?, agents.traits(row).radius);
        let away = self.threat.way_out(context, row)?;
        let (length, onward) = (
            random.between(REFUGE_RADII[0], REFUGE_RADII[1]) * radius,
            agents.velocity_xy(row) / agents.traits(row).max_speed,
        );
        let weigh = |attempt: u32| {
            // The tries widen from straight away to all round.
            let spread = PI * f64::from(attempt + 1) / f64::from(REFUGE_TRIES);
            let direction = plane::direction(random.between(-spread, spread)).rotate(away);
            let far = Point::on(start.point + direction * length, mesh.point_of(start).z());
            let ray = mesh.raycast_from(start, far.xy());
            let gain = |point: Point| (point.xy() - start.point).dot(away);
            let (seen, region) = (mesh.point_of(ray.end), mesh.region_of(start));
            let is_better_hidden = !ray.is_clear()
                && HIDDEN_REFUGE_SHARE * gain(far) > gain(seen)
                && mesh.region(far).is_some_and(|there| mesh.leads(region, there));
            let (refuge, share) =
                if is_better_hidden { (far, HIDDEN_REFUGE_SHARE) } else { (seen, 1.0) };
            let liking = 1.0 + WHIM_SHARE * (random.unit() + direction.dot(onward));
            (gain(refuge) > MIN_GAIN_RADII * radius)
                .then_some((gain(refuge) * share * liking, refuge))
        };
        (0..REFUGE_TRIES).filter_map(weigh).max_by(|a, b| a.0.total_cmp(&b.0)).map(|it| it.1)
    }

    /// Whether the threat has come between the agent and a refuge in sight, or others bar the way.
    fn is_thwarted(&self, steering: &Steering<'_>, row: usize, refuge: Point) -> bool {
        let (agents, point) = (steering.agents, steering.agents.point(row));
        let away = self.threat.way_out(steering, row).filter(|_| steering.path(row).is_straight());
        agents.is_held_up_for(row, MAX_HELD_UP_BODY_TIMES)
            || away.is_some_and(|away| (refuge.xy() - point).dot(away) < 0.0)
    }
}

impl Threat {
    /// The unit vector along which an agent would run on open ground; none if the threat is gone. It
    /// points away from the threat, bent to a side that is the agent's own, so that a crowd fans out.
    fn way_out(self, context: &Context<'_>, row: usize) -> Option<DVec2> {
        let (agents, point) = (context.agents, context.agents.point(row));
        let away = match self {
            Self::Point(danger) => point - danger.xy(),
            Self::Group(group) => {
                let members = &context.groups.get(group).ok()?.members;
                let (count, mut random) = (members.len(), Random::keyed(&[agents.seed(row)]));
                let stride = count.div_ceil(SAMPLED_MEMBERS).max(1);
                // Every nth member of a formation could all be in one file.
                let sample = members.chunks(stride).map(|run| run[random.below(run.len())]);
                let blur = BLUR_RADII * agents.traits(row).radius;
                let push = |other: usize| {
                    let offset = point - agents.point(other);
                    offset.normalize_or_zero() / (offset.length_squared() + blur * blur)
                };
                sample.map(push).reduce(|sum, push| sum + push)?
            }
        };
        let mut random = Random::keyed(&[agents.seed(row), BEND_STREAM]);
        let bend = plane::direction((random.unit() - random.unit()) * MAX_BEND_RADIANS);
        Some(bend.rotate(away.normalize_or(agents.forward(row))))
    }

    /// For a flyer, which has no walls to mind.
    pub(super) fn escape_velocity(self, context: &Context<'_>, row: usize) -> DVec2 {
        self.way_out(context, row).unwrap_or(context.agents.forward(row)) * pace(context, row)
    }
}

/// In m/s.
fn pace(context: &Context<'_>, row: usize) -> f64 {
    let (agents, traits) = (context.agents, context.agents.traits(row));
    let mut random = Random::keyed(&[agents.seed(row), PACE_STREAM]);
    if agents.has_order_speed(row) {
        let [low, high] = ORDERED_PACE_SHARES;
        (traits.speed * random.between(low, high)).min(traits.max_speed)
    } else {
        (traits.max_speed * random.between(MIN_PACE_SHARE, 1.0)).max(traits.speed)
    }
}

impl Activity for FleeState {
    fn pursue(&mut self, steering: &mut Steering<'_>, row: usize) -> Option<Course> {
        let (traits, point) = (steering.agents.traits(row), steering.agents.point(row));
        let looks_round = steering.is_replan_step(row);
        let is_near =
            |refuge: Point| refuge.xy().distance(point) < NEAR_REFUGE_RADII * traits.radius;
        let needs_refuge = match self.refuge {
            Some(it) => is_near(it) || (looks_round && self.is_thwarted(steering, row, it)),
            None => looks_round || !self.is_cornered,
        };
        if needs_refuge && steering.agents.mesh_point(row).is_some() {
            self.refuge = self.choose_refuge(steering, row);
            self.is_cornered = self.refuge.is_none();
            steering.clear_path(row);
        }
        let waypoint = steering.next_waypoint(row, self.refuge?, None)?;
        Some(steering.path(row).course(point, waypoint, pace(steering, row)))
    }

    fn priority(&self) -> (Seniority, Compliance) {
        (Seniority::LAST, Compliance::Fleeing)
    }

    fn extend_route(&self, _: f64, route: &mut RouteBuilder<'_>) {
        route.add_own_path();
    }

    fn progress(&self) -> OrderProgress {
        self.suspended.as_ref().map(Task::progress).unwrap_or_default()
    }

    fn is_sound(&self) -> bool {
        let point = if let Threat::Point(point) = self.threat { Some(point) } else { None };
        are_moderate(&[&point, &self.refuge]) && self.suspended.iter().all(Task::is_sound)
    }
}

impl Task {
    /// The task that an alarm has suspended, or else this one.
    pub fn unalarmed(&self) -> &Self {
        if let Self::Flee(state) = self { state.suspended.as_ref().unwrap_or(self) } else { self }
    }

    pub fn is_alarmed(&self) -> bool {
        matches!(self, Self::Flee(state) if state.suspended.is_some())
    }

    pub fn flees_by_order(&self) -> bool {
        matches!(self, Self::Flee(state) if state.suspended.is_none())
    }
}

impl Steering<'_> {
    /// The agent drops its action, puts its task aside, and runs from this point.
    pub fn take_fright(&mut self, row: usize, danger: DVec2) {
        let threat = Threat::Point(danger.into());
        if let Task::Flee(state) = &mut self.tasks[row] {
            return state.threat = threat;
        }
        let mut task = std::mem::take(&mut self.tasks[row]);
        // An idler stays wherever its flight ends.
        task.reconsider();
        self.replace_task(row, FleeState::task(threat, Some(task)));
        if self.agents.acting(row).is_some() {
            self.commands.push(Command::Act(row, None));
        }
    }

    /// The agent goes on with the task that its fright has suspended.
    pub fn calm_down(&mut self, row: usize) {
        if let Task::Flee(state) = &mut self.tasks[row]
            && let Some(task) = state.suspended.take()
        {
            self.replace_task(row, task);
        }
    }

    fn replace_task(&mut self, row: usize, task: Task) {
        self.tasks[row] = task;
        self.clear_path(row);
        self.set_desired_velocity(row, self.desired_velocity(row));
    }
}
