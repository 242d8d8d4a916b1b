//! The agents, as columns. A row is an agent's index in them; rows keep the order of the ids.

use muster_geom::{DVec2, Point, dvec2};
use muster_nav::Terrain;
use muster_nav::internal::{MeshId, Place};
use serde::{Deserialize, Serialize};

use crate::routing::{Edit, Way};
use crate::step::Precedence;
use crate::task::Task;
use crate::{Error, Event, EventKind, GroupId, Invalid, Part, Settings};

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
}

impl Gait {
    /// Its name in exports.
    pub fn name(self) -> &'static str {
        match self {
            Self::Stand => "stand",
            Self::Walk => "walk",
            Self::Run => "run",
        }
    }
}

/// An agent's settings, with the defaults filled in.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Traits {
    pub radius: f64,
    pub height: f64,
    pub speed: f64,
    pub max_speed: f64,
    pub acceleration: f64,
    pub turn_rate: f64,
    pub give: f32,
    #[serde(serialize_with = "muster_store::unhashed")]
    pub mesh: MeshId,
}

impl Traits {
    pub fn new(
        settings: &Settings,
        group: GroupId,
        terrain: &mut Terrain,
    ) -> Result<Self, Invalid> {
        let (radius, height) = (settings.radius_or_usual(), settings.height_or_usual());
        let speed = settings.speed_or_usual();
        let give = libm::exp2(-settings.priority.unwrap_or(0.0)) as f32;
        Ok(Self {
            radius,
            height,
            speed,
            max_speed: settings.max_speed.unwrap_or(1.6 * speed),
            acceleration: settings.acceleration.unwrap_or(3.0 * speed.max(1.0)),
            turn_rate: settings.turn_rate.unwrap_or(360.0),
            give: if settings.yields == Some(false) { muster_avoid::UNYIELDING } else { give },
            mesh: terrain.mesh_id(settings.body()?.of_party(group.into()))?,
        })
    }

    /// What two who keep together must go by: the larger body, and the slower pace.
    pub fn with(self, other: &Self) -> Self {
        let larger = if other.radius > self.radius { *other } else { self };
        Self {
            speed: self.speed.min(other.speed),
            max_speed: self.max_speed.min(other.max_speed),
            acceleration: self.acceleration.min(other.acceleration),
            ..larger
        }
    }

    /// The speed from which it stops gently within `distance`.
    pub fn approach_speed(&self, distance: f64) -> f64 {
        (self.acceleration * distance).sqrt().min(4.0 * distance)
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
    position: [f64; 3],
    velocity: [f64; 3],
    /// In degrees.
    heading: f64,
    gait: Gait,
    phase: f64,
    traits: Traits,
    footing: Footing,
    task: Task,
    way: Way,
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

    /// Where its feet are.
    pub fn spot(&self, row: usize) -> Point {
        self.position[row].into()
    }

    #[inline]
    pub fn motion(&self, row: usize) -> DVec2 {
        dvec2(self.velocity[row][0], self.velocity[row][1])
    }

    pub fn assign(&mut self, row: usize, task: Task) {
        self.task[row] = task;
        self.way[row].forget();
        self.footing[row].is_resting = false;
    }

    /// Finds the agent on its mesh anew, after a jump or a change of its size.
    pub fn relocate(&mut self, row: usize, terrain: &Terrain) {
        let place = terrain.current(self.traits[row].mesh).locate(self.spot(row));
        self.footing[row] = Footing { place, ..Footing::default() };
        if let Task::Go(trip) = &mut self.task[row] {
            trip.reconsider();
        }
        self.way[row].forget();
    }

    /// Puts the agent on the ground at a point, on the storey that its z picks.
    pub fn set_down(&mut self, row: usize, at: Point, terrain: &Terrain) {
        let mesh = terrain.current(self.traits[row].mesh);
        let ground = mesh.is_level().then(|| mesh.nearest_place(at, None)).flatten();
        self.position[row] = [at.x(), at.y(), ground.map_or(0.0, |place| mesh.height(place))];
        self.velocity[row] = [0.0; 3];
        self.relocate(row, terrain);
    }

    /// Keeps what the edits have left good of the agent's footing and way.
    pub fn notice(&mut self, row: usize, edits: &[Edit], terrain: &Terrain) {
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
