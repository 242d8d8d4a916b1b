//! The agents, as columns. A row is an agent's index in them; rows keep the order of the ids.

use muster_geom::{DVec2, DVec3, Point, dvec2};
use muster_nav::Terrain;
use muster_nav::internal::Place;
use serde::{Deserialize, Serialize};

use crate::crowd::Tread;
use crate::routing::{Edit, Way};
use crate::step::Precedence;
use crate::task::Task;
use crate::traits::Traits;
use crate::{Error, Event, EventKind, GroupId, Part};

/// Names an agent of one world. No id is used twice, so a stale one is always noticed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct AgentId(u64);

impl AgentId {
    /// Agents are numbered from 0, in the order in which they were added.
    pub fn number(self) -> u64 {
        self.0
    }
}

/// Which animation suits an agent's speed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
#[repr(u8)]
pub enum Gait {
    /// At rest.
    #[default]
    Stand,
    /// Walking.
    Walk,
    /// Running.
    Run,
    /// Beating its wings.
    Flap,
    /// On still wings.
    Glide,
}

impl Gait {
    /// Its name in exports.
    pub fn name(self) -> &'static str {
        match self {
            Self::Stand => "stand",
            Self::Walk => "walk",
            Self::Run => "run",
            Self::Flap => "flap",
            Self::Glide => "glide",
        }
    }
}

/// Where an agent stands on its mesh.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Footing {
    /// None while it is off the mesh.
    pub place: Option<Place>,
    /// How far it can still go before a wall could matter, in metres.
    pub room: f64,
    /// It stands, and wanted nothing else in the last step.
    pub is_resting: bool,
    pub is_on_link: bool,
}

macro_rules! columns {
    ($($(#[$doc:meta])* $column:ident: $type:ty,)*) => {
        #[derive(Clone, Debug, Default, Serialize, Deserialize)]
        pub(crate) struct Agents {
            $($(#[$doc])* pub $column: Vec<$type>,)*
            next_id: u64,
        }

        /// One agent's entry in each column.
        pub(crate) struct Row {
            $(pub $column: $type,)*
        }

        impl Agents {
            pub fn push(&mut self, row: Row) {
                $(self.$column.push(row.$column);)*
            }

            /// Removes the rows, which are sorted, and keeps the order of the rest.
            pub fn remove(&mut self, rows: &[usize]) {
                $(remove_sorted(&mut self.$column, rows);)*
            }
        }
    };
}

columns! {
    id: AgentId,
    group: GroupId,
    /// Keys its random draws and its turns. Unlike its id, it does not depend on other groups.
    lot: u64,
    position: [f64; 3],
    velocity: [f64; 3],
    /// In degrees.
    heading: f64,
    pitch: f64,
    roll: f64,
    gait: Gait,
    phase: f64,
    traits: Traits,
    footing: Footing,
    task: Task,
    way: Way,
    tread: Option<Box<Tread>>,
    /// While an order sets its pace: its own speed, top speed and acceleration.
    own_pace: Option<Box<[f64; 3]>>,
    role: Option<Part>,
    precedence: Precedence,
}

fn remove_sorted<T>(column: &mut Vec<T>, rows: &[usize]) {
    let (mut doomed, mut row) = (rows.iter().peekable(), 0..);
    column.retain(|_| doomed.next_if_eq(&&row.next().unwrap_or(0)).is_none());
}

impl Agents {
    pub fn len(&self) -> usize {
        self.id.len()
    }

    pub fn new_id(&mut self) -> AgentId {
        self.next_id += 1;
        AgentId(self.next_id - 1)
    }

    pub fn row_of(&self, id: AgentId) -> Result<usize, Error> {
        self.id.binary_search(&id).map_err(|_| Error::StaleAgent(id))
    }

    #[inline]
    pub fn point(&self, row: usize) -> DVec2 {
        dvec2(self.position[row][0], self.position[row][1])
    }

    #[inline]
    pub fn xyz(&self, row: usize) -> DVec3 {
        self.position[row].into()
    }

    /// The centre and radius of what flyers keep out of: for a walker, the ball round its whole body.
    #[inline]
    pub fn ball(&self, row: usize) -> (DVec3, f64) {
        let traits = &self.traits[row];
        let half_height = if traits.flies() { 0.0 } else { traits.height / 2.0 };
        (self.xyz(row) + DVec3::Z * half_height, traits.radius + half_height)
    }

    /// Where its feet are.
    pub fn spot(&self, row: usize) -> Point {
        self.position[row].into()
    }

    #[inline]
    pub fn motion(&self, row: usize) -> DVec2 {
        dvec2(self.velocity[row][0], self.velocity[row][1])
    }

    pub fn assign(&mut self, row: usize, mut task: Task) {
        task.take_over(&self.task[row]);
        self.task[row] = task;
        self.tread[row].take_if(|_| !self.traits[row].keeps_to_tiles);
        self.way[row].forget();
        self.footing[row].is_resting = false;
    }

    /// Finds the agent on its mesh anew, after a jump or a change of its size.
    pub fn relocate(&mut self, row: usize, terrain: &Terrain) {
        let traits = &self.traits[row];
        let place = (!traits.flies())
            .then(|| terrain.current(traits.mesh).locate(self.spot(row)))
            .flatten();
        self.footing[row] = Footing { place, ..Footing::default() };
        if let Task::Go(trip) = &mut self.task[row] {
            trip.reconsider();
        }
        self.way[row].forget();
    }

    /// Puts the agent on the ground at a point, on the storey that its z picks. A flyer is put at
    /// that z, or left at its own, and flies on.
    pub fn set_down(&mut self, row: usize, at: Point, terrain: &Terrain) {
        if self.traits[row].flies() {
            self.position[row] = [at.x(), at.y(), at.z().unwrap_or(self.position[row][2])];
            return self.relocate(row, terrain);
        }
        let mesh = terrain.current(self.traits[row].mesh);
        let ground = mesh.is_level().then(|| mesh.nearest_place(at, None)).flatten();
        self.position[row] = [at.x(), at.y(), ground.map_or(0.0, |place| mesh.height(place))];
        self.velocity[row] = [0.0; 3];
        self.relocate(row, terrain);
    }

    /// Keeps what the edits have left good of the agent's footing and way.
    pub fn notice(&mut self, row: usize, edits: &[Edit], terrain: &Terrain) {
        if let Task::Flock(boid) = &mut self.task[row] {
            boid.notice_edits();
        }
        let (mesh, footing) = (terrain.current(self.traits[row].mesh), &mut self.footing[row]);
        let Some(place) = footing.place.and_then(|place| mesh.refind(place, self.position[row][2]))
        else {
            return if !footing.is_on_link {
                self.relocate(row, terrain)
            };
        };
        (footing.place, footing.room) = (Some(place), 0.0);
        self.way[row].notice(edits, mesh, place);
        if let Task::Go(trip) = &mut self.task[row]
            && self.way[row].is_stale()
        {
            trip.reconsider();
        }
    }

    pub fn event(&self, row: usize, kind: EventKind) -> Event {
        Event {
            kind,
            agent: self.id[row],
            group: self.group[row],
            at: self.spot(row),
            link: None,
            seconds: None,
        }
    }
}
