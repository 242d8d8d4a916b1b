//! The agents, as columns. A row is an agent's index in them; rows keep the order of the ids.

use muster_avoid::Anchors;
use muster_geom::{DVec2, DVec3, Point, dvec2};
use muster_nav::internal::{MeshPoint, PolygonRef};
use muster_nav::{Mesh, Terrain};
use serde::{Deserialize, Serialize};

use crate::columns::{Alike, Column, Rare};
use crate::crowd::{Conduct, Tread};
use crate::routing::{Edit, Way};
use crate::step::Precedence;
use crate::task::Task;
use crate::traits::Traits;
use crate::{AgentId, Error, Event, EventKind, Gait, GroupId, Part};

/// Beyond this many metres, an f32 would not notice a small stride.
const MOST_DEPTH: f64 = 8.0;

/// Where an agent stands on its mesh.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Footing {
    /// None while it is off the mesh.
    pub hold: Option<PolygonRef>,
    /// How far it can still go before a wall could matter, in metres; below 0 beside one.
    pub room: f32,
    /// How far it can still go without leaving its polygon, at least.
    #[serde(serialize_with = "muster_store::unhashed")]
    pub depth: f32,
    /// It stands, and wanted nothing else in the last step.
    pub is_resting: bool,
    /// All round it rested when neighbours were last found, so that most of a step passes it by.
    pub is_asleep: bool,
    pub is_on_link: bool,
    /// As its traits say, but nearer to hand.
    pub flies: bool,
}

impl Footing {
    pub fn enter(&mut self, mesh: &Mesh, place: MeshPoint) -> MeshPoint {
        // A little is kept back for the rounding of the strides.
        (self.hold, self.depth) =
            (Some(PolygonRef::of(place)), (0.99 * mesh.depth(place)).min(MOST_DEPTH) as f32);
        place
    }

    /// Whether it takes part in avoidance on the ground.
    #[inline]
    pub fn is_underway(&self) -> bool {
        !(self.is_asleep | self.flies)
    }
}

macro_rules! columns {
    ($($(#[$doc:meta])* $column:ident: $type:ty,)*) => {
        #[derive(Clone, Debug, Default, Serialize, Deserialize)]
        pub(crate) struct Agents {
            $($(#[$doc])* pub $column: $type,)*
            /// Where they were when their neighbours were last found, from this origin.
            pub anchors: Anchors,
            pub origin: DVec2,
            next_id: u64,
        }

        /// One agent's entry in each column.
        pub(crate) struct Row {
            $(pub $column: <$type as Column>::Entry,)*
        }

        impl Agents {
            pub fn push(&mut self, entries: Row) {
                let row = self.len();
                $(self.$column.add_row(row, entries.$column);)*
            }

            /// Whether each column has an entry for each id, and those rise.
            pub fn is_whole(&self) -> bool {
                self.id.is_sorted_by(|a, b| a < b)
                    && self.id.last().is_none_or(|last| last.0 < self.next_id)
                    && muster_nav::internal::counter_has_room(self.next_id)
                    $(&& self.$column.has_rows(self.len()))*
            }

            /// Removes the rows, which are sorted, and keeps the order of the rest.
            pub fn remove(&mut self, rows: &[usize]) {
                $(self.$column.remove_sorted(rows);)*
                self.anchors.clear();
            }
        }
    };
}

columns! {
    id: Vec<AgentId>,
    group: Vec<GroupId>,
    /// Keys its random draws and its turns. Unlike its id, it does not depend on other groups.
    lot: Vec<u64>,
    position: Vec<[f64; 3]>,
    velocity: Vec<[f64; 3]>,
    /// In degrees.
    heading: Vec<f64>,
    pitch: Vec<f64>,
    roll: Vec<f64>,
    gait: Vec<Gait>,
    phase: Vec<f64>,
    traits: Alike<Traits>,
    footing: Vec<Footing>,
    task: Vec<Task>,
    way: Vec<Way>,
    tread: Rare<Tread>,
    /// While an order sets its pace: its own speed, top speed and acceleration.
    own_pace: Rare<[f64; 3]>,
    role: Vec<Option<Part>>,
    precedence: Vec<Precedence>,
    conduct: Vec<Conduct>,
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

    /// Where it is on its mesh, unless it is off that.
    #[inline]
    pub fn place(&self, row: usize) -> Option<MeshPoint> {
        Some(self.footing[row].hold?.at(self.point(row)))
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
        if !self.traits[row].keeps_to_tiles {
            self.tread.take(row);
        }
        self.way[row].forget();
        self.conduct[row] = Conduct::default();
        if std::mem::take(&mut self.footing[row].is_resting) {
            self.precedence[row] = Precedence::default();
        }
    }

    pub fn set_traits(&mut self, row: usize, traits: Traits) {
        if self.traits[row] != traits {
            self.traits.set(row, traits);
            self.footing[row].is_resting = false;
            self.anchors.clear();
        }
    }

    /// Finds the agent on its mesh anew, after a jump or a change of its size.
    pub fn relocate(&mut self, row: usize, terrain: &Terrain) {
        let traits = &self.traits[row];
        let place = (!traits.flies())
            .then(|| terrain.current(traits.mesh).locate(self.spot(row)))
            .flatten();
        self.footing[row] = Footing {
            hold: place.map(PolygonRef::of),
            flies: traits.flies(),
            ..Footing::default()
        };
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
        let ground = mesh.is_level().then(|| mesh.nearest_mesh_point(at, None)).flatten();
        self.position[row] = [at.x(), at.y(), ground.map_or(0.0, |place| mesh.height(place))];
        self.velocity[row] = [0.0; 3];
        self.relocate(row, terrain);
    }

    /// Keeps what the edits have left good of the agent's footing and way.
    pub fn notice(&mut self, row: usize, edits: &[Edit], terrain: &Terrain) {
        if let Task::Flock(boid) = &mut self.task[row] {
            boid.notice_edits();
        }
        let (mesh, place) = (terrain.current(self.traits[row].mesh), self.place(row));
        let footing = &mut self.footing[row];
        let Some(place) = place.and_then(|place| mesh.relocate(place, self.position[row][2]))
        else {
            return if !footing.is_on_link {
                self.relocate(row, terrain)
            };
        };
        (footing.hold, footing.room, footing.depth) = (Some(PolygonRef::of(place)), 0.0, 0.0);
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
