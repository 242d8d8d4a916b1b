//! The agents, as columns. A row is an agent's index in the columns; rows keep the order of the ids.

use std::sync::Arc;

use muster_geom::{DVec2, DVec3, Point, Spine, dvec2, plane};
use muster_nav::Terrain;
use muster_nav::internal::{MeshPoint, PolygonRef, counter_has_room};
use serde::{Deserialize, Serialize};

use super::acting::Acting;
use super::columns::{ColumnStorage, Interned, Sparse};
use super::context::AgentView;
use super::control::Control;
use super::location::Location;
use super::orders::IssuedOrder;
use super::traits::Traits;
use crate::spec::{Colour, Part};
use crate::types::{AgentId, Error, Event, EventKind, Gait, GroupId};

macro_rules! columns {
    ($($(#[$attribute:meta])* $column:ident: $type:ty,)*) => {
        #[derive(Clone, Debug, Default, Serialize, Deserialize)]
        pub(crate) struct Agents {
            $($(#[$attribute])* pub $column: $type,)*
            pub next_id: u64,
        }

        /// One agent's entry in each column.
        pub(crate) struct AgentRow {
            $(pub $column: <$type as ColumnStorage>::Entry,)*
        }

        impl Agents {
            pub fn push(&mut self, entries: AgentRow) {
                let row = self.len();
                $(self.$column.add_row(row, entries.$column);)*
            }

            /// Whether the ids rise, and each column has an entry for each id.
            pub fn is_sound(&self) -> bool {
                self.id.is_sorted_by(|a, b| a < b)
                    && self.id.last().is_none_or(|last| last.0 < self.next_id)
                    && counter_has_room(self.next_id)
                    $(&& self.$column.has_rows(self.len()))*
            }

            pub fn remove_rows(&mut self, sorted_rows: &[usize]) {
                $(self.$column.remove_rows(sorted_rows);)*
            }
        }
    };
}

// A snapshot's core holds the columns that serde skips, so its cache need not repeat them.
columns! {
    #[serde(skip)]
    id: Vec<AgentId>,
    #[serde(skip)]
    group: Vec<GroupId>,
    /// Seeds the agent's random numbers and staggers its periodic work. Unlike the id, the seed does
    /// not depend on other groups.
    #[serde(skip)]
    seed: Vec<u64>,
    #[serde(skip)]
    position: Vec<[f64; 3]>,
    #[serde(skip)]
    velocity: Vec<[f64; 3]>,
    /// Heading, pitch and roll are in degrees.
    #[serde(skip)]
    heading: Vec<f64>,
    #[serde(skip)]
    pitch: Vec<f64>,
    #[serde(skip)]
    roll: Vec<f64>,
    #[serde(skip)]
    gait: Vec<Gait>,
    #[serde(skip)]
    phase: Vec<f64>,
    /// The game's own number for the agent.
    #[serde(skip)]
    tag: Vec<u64>,
    /// Where the agent was before the last call of `step`. No snapshot holds it.
    #[serde(skip)]
    previous_position: Vec<[f64; 3]>,
    traits: Interned<Traits>,
    control: Sparse<Control>,
    colour: Sparse<Colour>,
    acting: Sparse<Acting>,
    location: Vec<Location>,
    /// In body times. Rises while the agent is much slower than it wants to be, and falls otherwise.
    held_up_time: Vec<f32>,
    /// The agent's own speed, top speed and acceleration, while an order's `speed` replaces them.
    own_speeds: Sparse<[f64; 3]>,
    role: Vec<Option<Part>>,
    /// The order that the agent carries out by itself; none while it stands or moves with its group.
    #[serde(with = "muster_store::shared")]
    order: Vec<Option<Arc<IssuedOrder>>>,
}

impl Agents {
    pub fn len(&self) -> usize {
        self.id.len()
    }

    #[inline]
    pub fn view(&self) -> AgentView<'_> {
        AgentView::new(self)
    }

    pub fn new_id(&mut self) -> AgentId {
        self.next_id += 1;
        AgentId(self.next_id - 1)
    }

    pub fn row_of(&self, id: AgentId) -> Result<usize, Error> {
        self.id.binary_search(&id).map_err(|_| Error::StaleAgent(id))
    }

    /// The position as seen from above.
    #[inline]
    pub fn point(&self, row: usize) -> DVec2 {
        dvec2(self.position[row][0], self.position[row][1])
    }

    #[inline]
    pub fn xyz(&self, row: usize) -> DVec3 {
        self.position[row].into()
    }

    /// The position as a goal for others: its z picks the storey.
    pub fn feet(&self, row: usize) -> Point {
        self.position[row].into()
    }

    #[inline]
    pub fn velocity_xy(&self, row: usize) -> DVec2 {
        dvec2(self.velocity[row][0], self.velocity[row][1])
    }

    /// The line that the body's radius is measured from.
    #[inline]
    pub fn spine(&self, row: usize) -> Spine {
        let half_length = self.traits[row].half_spine();
        let forward = if half_length > 0.0 {
            plane::direction(self.heading[row].to_radians())
        } else {
            DVec2::X
        };
        Spine { centre: self.point(row), forward, half_length }
    }

    /// Whether walkers have to keep out of the agent.
    #[inline]
    pub fn has_body_on_ground(&self, row: usize) -> bool {
        !self.location[row].flies
    }

    pub fn is_lifted(&self, row: usize) -> bool {
        self.control.get(row).is_some_and(|control| control.is_lifted)
    }

    /// Whether the game has paused or lifted the agent.
    pub fn is_held(&self, row: usize) -> bool {
        self.control.get(row).is_some_and(Control::is_held)
    }

    /// The centre and radius of the sphere that flyers keep out of. A walker's holds its whole body.
    #[inline]
    pub fn ball(&self, row: usize) -> (DVec3, f64) {
        let traits = &self.traits[row];
        let half_height = if traits.flies() { 0.0 } else { traits.height / 2.0 };
        (self.xyz(row) + DVec3::Z * half_height, traits.radius + half_height)
    }

    /// None while the agent is off its mesh.
    #[inline]
    pub fn mesh_point(&self, row: usize) -> Option<MeshPoint> {
        Some(self.location[row].polygon?.at(self.point(row)))
    }

    /// Finds the agent on its mesh again, after a jump or a change of its size.
    pub fn relocate(&mut self, row: usize, terrain: &Terrain) {
        let traits = &self.traits[row];
        let is_down = self.acting.get(row).is_some_and(|acting| acting.is_down);
        let flies = traits.flies() || self.is_lifted(row) || is_down;
        let found = (!flies).then(|| terrain.current(traits.mesh).locate(self.feet(row)));
        let polygon = found.flatten().map(PolygonRef::of);
        self.location[row] =
            Location { polygon, flies, is_resting: is_down, ..Location::default() };
    }

    pub fn event(&self, row: usize, kind: EventKind) -> Event {
        Event {
            kind,
            agent: self.id[row],
            group: self.group[row],
            at: self.feet(row),
            link: None,
            seconds: None,
            other: None,
        }
    }
}
