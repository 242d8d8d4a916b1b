//! The stage in which behaviours say how their agents would like to move.

use muster_avoid::{Avoidance, Course, Mover, Wall, Walls};
use muster_geom::{DVec2, Optional, Point, Random};
use muster_nav::{Mesh, Terrain};

use crate::agents::Agents;
use crate::routing::{Router, Walker};
use crate::{Event, EventKind, World, band, crowd, formation};

/// All that a behaviour may ask for.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Wish {
    pub velocity: DVec2,
    /// In m/s, for a flyer or one who is off the mesh.
    pub climb: f32,
    /// Where to face when it is not striding out, in degrees.
    pub facing: Optional,
    /// It only keeps its place, and makes way for anyone who is going somewhere.
    pub is_idle: bool,
}

impl Wish {
    #[inline]
    pub fn take_bearing(&mut self, mover: &mut Mover, bearing: Course) {
        mover.set_course(bearing);
        self.velocity = mover.preferred().as_dvec2();
    }
}

/// What behaviours work with.
pub(crate) struct Steering<'a> {
    pub agents: &'a mut Agents,
    pub terrain: &'a Terrain,
    pub avoidance: &'a mut Avoidance,
    pub wishes: &'a mut [Wish],
    pub movers: &'a mut [Mover],
    /// By part of the rows, whether any in it is underway.
    pub underway: &'a [bool],
    /// Whether any mover has a bearing.
    pub has_bearings: bool,
    pub time: f64,
    pub dt: f64,
    pub router: &'a mut Router,
    pub(super) walls: &'a Walls,
    pub(super) events: &'a mut Vec<Event>,
    leavers: &'a mut Vec<usize>,
}

impl<'a> Steering<'a> {
    /// The walls near an agent, nearest first.
    pub fn walls(&self, row: usize) -> &'a [Wall] {
        self.walls.of(row)
    }

    /// The agent keeps this bearing as its manners allow.
    pub fn set_bearing(&mut self, row: usize, bearing: Course) {
        self.wishes[row].take_bearing(&mut self.movers[row], bearing);
        self.has_bearings = true;
    }

    /// The point that an agent walks towards now on its way to `goal`, if it knows the way yet.
    /// `throng` is the radius of the crowd that shares the goal, if one does.
    #[inline]
    pub fn aim(&mut self, row: usize, goal: Point, throng: Option<f64>) -> Option<DVec2> {
        let walker = Walker::of(self.agents, self.terrain, row, throng)?;
        self.router.aim(&mut self.agents.way[row], &walker, goal)
    }

    /// Takes a way that does not cross the barrier, if there is one that is at most `detour` longer.
    pub fn go_round(
        &mut self,
        row: usize,
        throng: Option<f64>,
        barrier: [DVec2; 2],
        detour: f64,
    ) -> bool {
        Walker::of(self.agents, self.terrain, row, throng).is_some_and(|walker| {
            self.router.go_round(&mut self.agents.way[row], &walker, barrier, detour)
        })
    }

    #[inline]
    pub fn mesh(&self, row: usize) -> &'a Mesh {
        self.terrain.current(self.agents.traits[row].mesh)
    }

    /// The point, at the height that the agent would reach if it walked straight towards it.
    pub fn on_own_storey(&self, row: usize, point: DVec2) -> Point {
        let mesh = self.mesh(row);
        let place = self.agents.place(row).filter(|_| mesh.is_level());
        Point::on(point, place.map(|place| mesh.height(mesh.raycast_from(place, point).end)))
    }

    /// True in one of every few of the agent's turns.
    pub fn is_time_to_plan(&self, row: usize) -> bool {
        self.router.is_time_to_plan(self.agents.lot[row])
    }

    /// True once in a few steps, and for different agents in different ones.
    pub fn is_turn_of(&self, row: usize) -> bool {
        self.router.is_turn_of(self.agents.lot[row])
    }

    /// True twice as often.
    pub fn is_half_turn_of(&self, row: usize) -> bool {
        self.router.is_half_turn_of(self.agents.lot[row])
    }

    /// The agent's random numbers for this step.
    pub fn random(&self, row: usize) -> Random {
        self.router.random(self.agents.lot[row])
    }

    pub fn report(&mut self, row: usize, kind: EventKind) {
        self.events.push(self.agents.event(row, kind));
    }

    /// The agent is removed at the end of this step.
    pub fn leave(&mut self, row: usize) {
        self.leavers.push(row);
    }

    /// Whoever is off the mesh first walks back, whatever else it has to do.
    fn return_strays(&mut self, rows: &[usize]) {
        for &row in rows {
            let (traits, spot, mesh) =
                (&self.agents.traits[row], self.agents.spot(row), self.mesh(row));
            let nearest =
                mesh.nearest_mesh_point(spot, None).map_or(spot, |place| mesh.point_of(place));
            let way = nearest.xyz() - spot.xyz();
            let speed =
                traits.approach_speed(way.length() + traits.radius / 2.0).min(traits.max_speed);
            let velocity = way.normalize_or_zero() * speed;
            self.wishes[row] =
                Wish { velocity: velocity.truncate(), climb: velocity.z as f32, ..Wish::default() };
        }
    }
}

pub(super) fn wish(world: &mut World, dt: f64) {
    let World { agents, groups, terrain, router, events, scratch, crossings, .. } = world;
    scratch.wishes.resize(agents.len(), Wish::default());
    router.start_step(world.steps);
    let mut steering = Steering {
        agents,
        terrain,
        avoidance: &mut scratch.avoidance,
        wishes: &mut scratch.wishes,
        movers: &mut scratch.movers,
        underway: &scratch.underway,
        has_bearings: false,
        time: world.time,
        dt,
        router,
        walls: &scratch.walls,
        events,
        leavers: &mut scratch.leavers,
    };
    crowd::steer(groups, &mut steering);
    groups.all.iter_mut().for_each(|group| formation::steer(group, &mut steering));
    band::steer(groups, &mut steering, &mut scratch.band);
    crowd::apply_crowd_rules(&mut steering);
    crowd::tiles::walk(&mut steering);
    super::links::cross(&mut steering, crossings);
    super::right_of_way::settle(&mut steering);
    super::firm::steer(groups, &mut steering);
    super::links::board(&mut steering, crossings);
    steering.return_strays(&scratch.strays);
}
