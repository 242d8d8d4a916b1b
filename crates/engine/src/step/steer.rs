//! The stage in which behaviours say how their agents would like to move.

use muster_avoid::{Avoidance, Intent, Wall};
use muster_geom::DVec2;
use muster_nav::Terrain;

use crate::agents::Agents;
use crate::routing::{Router, Walker};
use crate::{Event, EventKind, World, crowd, formation};

/// All that a behaviour may ask for.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Wish {
    pub velocity: DVec2,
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
    events: &'a mut Vec<Event>,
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
    pub fn aim(&mut self, row: usize, goal: DVec2, throng: Option<f64>) -> Option<DVec2> {
        let traits = &self.agents.traits[row];
        let walker = Walker {
            id: self.agents.id[row].number(),
            radius: traits.radius,
            place: self.agents.footing[row].place?,
            mesh: self.terrain.current(traits.mesh),
            mesh_id: traits.mesh,
            throng,
        };
        self.router.aim(&mut self.agents.way[row], &walker, goal)
    }

    /// True once in a few steps, and for different agents in different ones.
    pub fn is_turn_of(&self, row: usize) -> bool {
        self.router.is_turn_of(self.agents.id[row].number())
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
        for row in (0..self.agents.len()).filter(|&row| self.agents.footing[row].place.is_none()) {
            let (traits, point) = (&self.agents.traits[row], self.agents.point(row));
            let nearest = self.terrain.current(traits.mesh).nearest_place(point, None);
            let way = nearest.map_or(DVec2::ZERO, |place| place.point - point);
            let speed = traits.approach_speed(way.length() + traits.radius / 2.0).min(traits.speed);
            self.wishes[row] =
                Wish { velocity: way.normalize_or_zero() * speed, ..Wish::default() };
        }
    }
}

pub(super) fn wish(world: &mut World, dt: f64) {
    let World { agents, groups, terrain, router, events, scratch, .. } = world;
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
    crowd::steer(&mut steering);
    groups.all.iter_mut().for_each(|group| formation::steer(group, &mut steering));
    super::right_of_way::settle(&mut steering, &mut scratch.claims);
    steering.return_strays();
}
