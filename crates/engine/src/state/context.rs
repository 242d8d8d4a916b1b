//! The read-only view of a world that goals and behaviours share.

use muster_avoid::izip;
use muster_avoid::parallel::Entries;
use muster_geom::{DVec2, DVec3, Point, Random, Spine, plane};
use muster_nav::internal::MeshPoint;
use muster_nav::{Mesh, Terrain};

use super::acting::Acting;
use super::agents::Agents;
use super::groups::Groups;
use super::location::Location;
use super::traits::Traits;
use crate::spec::Part;
use crate::types::{Action, AgentId, Error, Event, EventKind, GroupId};

/// An agent checks its path once in this many steps.
pub(crate) const STEPS_PER_REVIEW: u64 = 8;
/// An agent may do its costly work, such as a new search, once in this many steps.
pub(crate) const STEPS_PER_REPLAN: u64 = 64;

#[derive(Clone, Copy)]
pub(crate) struct Context<'a> {
    pub agents: AgentView<'a>,
    pub groups: &'a Groups,
    pub terrain: &'a Terrain,
    /// Time and `dt` are in seconds.
    pub time: f64,
    pub dt: f64,
    pub step: u64,
}

impl<'a> Context<'a> {
    /// The mesh that the agent walks on.
    #[inline]
    pub fn mesh(&self, row: usize) -> &'a Mesh {
        self.terrain.current(self.agents.traits(row).mesh)
    }

    /// The point, at the height that the agent would reach by walking straight towards it.
    pub fn on_own_storey(&self, row: usize, point: DVec2) -> Point {
        let mesh = self.mesh(row);
        let start = self.agents.mesh_point(row).filter(|_| mesh.is_level());
        Point::on(point, start.map(|start| mesh.height(mesh.raycast_from(start, point).end)))
    }

    #[inline]
    pub fn tick(&self, row: usize) -> Tick {
        Tick(self.step + self.agents.seed(row))
    }

    #[inline]
    pub fn is_review_step(&self, row: usize) -> bool {
        self.tick(row).is_every(STEPS_PER_REVIEW)
    }

    #[inline]
    pub fn is_replan_step(&self, row: usize) -> bool {
        self.tick(row).is_every(STEPS_PER_REPLAN)
    }

    /// The location, traits, point and tick of each agent from a row on, without bounds checks.
    #[inline]
    pub fn agents_from(
        &self,
        row: usize,
    ) -> impl Iterator<Item = (&'a Location, &'a Traits, DVec2, Tick)> {
        let (Agents { location, traits, position, seed, .. }, step) = (self.agents.0, self.step);
        let points = position[row..].iter().map(|&[x, y, _]| DVec2::new(x, y));
        let ticks = seed[row..].iter().map(move |seed| Tick(step + seed));
        izip!(&location[row..], traits.starting_at(row), points, ticks)
    }

    /// The length of this step, in the agent's [body times](Traits::body_time).
    #[inline]
    pub fn body_dt(&self, row: usize) -> f64 {
        self.dt / self.agents.traits(row).body_time()
    }

    /// The agent's random numbers for this step.
    pub fn random(&self, row: usize) -> Random {
        Random::keyed(&[self.agents.seed(row), self.step])
    }
}

/// The step count, offset by an agent's seed so that periodic work is spread evenly over the steps.
#[derive(Clone, Copy)]
pub(crate) struct Tick(u64);

impl Tick {
    /// True once in this many steps.
    #[inline]
    pub fn is_every(self, steps: u64) -> bool {
        self.0.is_multiple_of(steps)
    }
}

/// Answers questions about an agent, and hides how agents are stored. A row names the same agent
/// until agents are removed.
#[derive(Clone, Copy)]
pub(crate) struct AgentView<'a>(&'a Agents);

macro_rules! accessors {
    ($($(#[$doc:meta])* $name:ident -> $type:ty = |$agents:ident, $row:ident| $value:expr;)*) => {$(
        $(#[$doc])*
        #[inline]
        pub fn $name(self, $row: usize) -> $type {
            let $agents = self.0;
            $value
        }
    )*};
}

impl<'a> AgentView<'a> {
    #[inline]
    pub(super) fn new(agents: &'a Agents) -> Self {
        Self(agents)
    }

    accessors! {
        id -> AgentId = |agents, row| agents.id[row];
        group -> GroupId = |agents, row| agents.group[row];
        seed -> u64 = |agents, row| agents.seed[row];
        role -> Option<Part> = |agents, row| agents.role[row];
        traits -> &'a Traits = |agents, row| &agents.traits[row];
        location -> &'a Location = |agents, row| &agents.location[row];
        acting -> Option<&'a Acting> = |agents, row| agents.acting.get(row);
        action -> Action = |agents, row| agents.acting.get(row).map_or(Action::NONE, |it| it.action);
        /// Whether the agent falls or lies on the ground.
        has_fallen -> bool = |agents, row| agents.acting.get(row).is_some_and(Acting::is_fall) && !agents.traits[row].flies();
        has_order_speed -> bool = |agents, row| agents.own_speeds.get(row).is_some();
        point -> DVec2 = |agents, row| agents.point(row);
        xyz -> DVec3 = |agents, row| agents.xyz(row);
        feet -> Point = |agents, row| agents.feet(row);
        ball -> (DVec3, f64) = |agents, row| agents.ball(row);
        spine -> Spine = |agents, row| agents.spine(row);
        mesh_point -> Option<MeshPoint> = |agents, row| agents.mesh_point(row);
        velocity -> DVec3 = |agents, row| agents.velocity[row].into();
        velocity_xy -> DVec2 = |agents, row| agents.velocity_xy(row);
        /// The unit vector along the agent's heading.
        forward -> DVec2 = |agents, row| plane::direction(agents.heading[row].to_radians());
    }

    /// The agents that play actions, by row.
    pub fn actors(self) -> impl Iterator<Item = (usize, &'a Acting)> {
        self.0.acting.rows().filter_map(move |row| Some((row, self.acting(row)?)))
    }

    /// Whether two agents each carry out the same order by themselves.
    pub fn have_one_order(self, first: usize, second: usize) -> bool {
        let number = |row: usize| self.0.order[row].as_ref().map(|order| order.number);
        number(first).is_some() && number(first) == number(second)
    }

    pub fn locations(self) -> &'a [Location] {
        &self.0.location
    }

    pub fn len(self) -> usize {
        self.0.len()
    }

    pub fn row_of(self, id: AgentId) -> Result<usize, Error> {
        self.0.row_of(id)
    }

    /// Whether the agent has been much slower than it wants to be, for more than this many of its
    /// [body times](Traits::body_time).
    #[inline]
    pub fn is_held_up_for(self, row: usize, body_times: f64) -> bool {
        f64::from(self.0.held_up_time[row]) > body_times
    }

    /// The mean of the agents' positions as seen from above.
    pub fn mean_point(self, rows: &[usize]) -> DVec2 {
        plane::mean(rows.iter().map(|&row| self.point(row)))
    }

    /// The mean of the agents' positions; the origin if there are no rows.
    pub fn mean_xyz(self, rows: &[usize]) -> DVec3 {
        rows.iter().map(|&row| self.xyz(row)).sum::<DVec3>() / rows.len().max(1) as f64
    }

    pub fn event(self, row: usize, kind: EventKind) -> Event {
        self.0.event(row, kind)
    }
}
