//! The stage in which behaviours say how their agents would like to move.

use muster_avoid::{Avoidance, Intent, Wall};
use muster_geom::{DVec2, Point, Random};
use muster_nav::{Mesh, Terrain};

use crate::agents::{Agents, Footing};
use crate::routing::{Router, Walker};
use crate::{Event, EventKind, World, band, crowd, formation};

/// All that a behaviour may ask for.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Wish {
    pub velocity: DVec2,
    /// In m/s, for a flyer or one who is off the mesh.
    pub climb: f64,
    /// Where to face when it is not striding out, in degrees.
    pub facing: Option<f64>,
    /// It only keeps its place, and makes way for anyone who is going somewhere.
    pub is_idle: bool,
}

/// What behaviours work with.
pub(crate) struct Steering<'a> {
    pub agents: &'a mut Agents,
    pub terrain: &'a Terrain,
    pub avoidance: &'a Avoidance,
    pub wishes: &'a mut [Wish],
    pub bearings: &'a mut [crowd::Bearing],
    pub time: f64,
    pub dt: f64,
    router: &'a mut Router,
    intents: &'a [Intent],
    walls: &'a [Wall],
    pub(super) events: &'a mut Vec<Event>,
    leavers: &'a mut Vec<usize>,
}

impl<'a> Steering<'a> {
    /// The walls near an agent, nearest first.
    pub fn walls(&self, row: usize) -> &'a [Wall] {
        let (first, count) = self.intents[row].walls;
        &self.walls[first as usize..][..count.into()]
    }

    /// The point that an agent walks towards now on its way to `goal`, if it knows the way yet.
    /// `throng` is the radius of the crowd that shares the goal, if one does.
    #[inline]
    pub fn aim(&mut self, row: usize, goal: Point, throng: Option<f64>) -> Option<DVec2> {
        let walker = self.walker(row, throng)?;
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
        self.walker(row, throng).is_some_and(|walker| {
            self.router.go_round(&mut self.agents.way[row], &walker, barrier, detour)
        })
    }

    #[inline]
    fn walker(&self, row: usize, throng: Option<f64>) -> Option<Walker<'a>> {
        let traits = &self.agents.traits[row];
        Some(Walker {
            lot: self.agents.lot[row],
            radius: traits.radius,
            place: self.agents.footing[row].place?,
            mesh: self.mesh(row),
            mesh_id: traits.mesh,
            throng,
            is_jostled: self.agents.precedence[row].is_held_up(),
        })
    }

    #[inline]
    pub fn mesh(&self, row: usize) -> &'a Mesh {
        self.terrain.current(self.agents.traits[row].mesh)
    }

    /// The point, at the height that the agent would reach if it walked straight towards it.
    pub fn on_own_storey(&self, row: usize, point: DVec2) -> Point {
        let mesh = self.mesh(row);
        let place = self.agents.footing[row].place.filter(|_| mesh.is_level());
        Point::on(point, place.map(|place| mesh.height(mesh.look(place, point).end)))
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
    fn return_strays(&mut self) {
        let is_stray = |footing: &Footing| footing.place.is_none() && !footing.is_on_link;
        for row in (0..self.agents.len())
            .filter(|&row| is_stray(&self.agents.footing[row]) && !self.agents.traits[row].flies())
        {
            let (traits, spot, mesh) =
                (&self.agents.traits[row], self.agents.spot(row), self.mesh(row));
            let nearest = mesh.nearest_place(spot, None).map_or(spot, |place| mesh.point_of(place));
            let way = nearest.xyz() - spot.xyz();
            let speed = traits.approach_speed(way.length() + traits.radius / 2.0).min(traits.speed);
            let velocity = way.normalize_or_zero() * speed;
            self.wishes[row] =
                Wish { velocity: velocity.truncate(), climb: velocity.z, ..Wish::default() };
        }
    }
}

pub(super) fn wish(world: &mut World, dt: f64) {
    let World { agents, groups, terrain, router, events, scratch, crossings, .. } = world;
    scratch.wishes.clear();
    scratch.wishes.resize(agents.len(), Wish::default());
    scratch.bearings.clear();
    scratch.bearings.resize(agents.len(), crowd::Bearing::default());
    router.start_step(world.steps);
    let mut steering = Steering {
        agents,
        terrain,
        avoidance: &scratch.avoidance,
        wishes: &mut scratch.wishes,
        bearings: &mut scratch.bearings,
        time: world.time,
        dt,
        router,
        intents: &scratch.intents,
        walls: &scratch.walls,
        events,
        leavers: &mut scratch.leavers,
    };
    crowd::steer(groups, &mut steering);
    groups.all.iter_mut().for_each(|group| formation::steer(group, &mut steering));
    band::steer(groups, &mut steering, &mut scratch.band);
    crowd::tiles::walk(&mut steering);
    super::links::cross(&mut steering, crossings);
    super::right_of_way::settle(&mut steering, &mut scratch.claims);
    super::links::board(&mut steering, crossings);
    steering.return_strays();
}
