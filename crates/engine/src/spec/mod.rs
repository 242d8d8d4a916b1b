//! Groups, settings, shapes and orders as plain data, which the scene file and the API share.
//! Each key is declared once, with its range, unit and default: see [`muster_keys`].

mod act;
mod colour;
mod combat;
mod cue;
mod drawing;
mod form;
mod go;
mod group;
mod layouts;
mod order;
mod patrol;
mod quantities;
mod rule;
mod settings;
mod shape;
mod spread;
mod tactics;
mod verb;

pub use act::Act;
pub use colour::Colour;
pub(crate) use combat::{Fight, Flee, Threat};
pub(crate) use cue::Cue;
pub use form::{Form, Part};
pub use go::Go;
pub use group::{Group, Kind};
pub use order::{Order, OrderKeys};
pub use patrol::Patrol;
pub(crate) use quantities::VELOCITY;
pub use rule::Rule;
pub use settings::{Recovery, Settings};
pub(crate) use shape::Slots;
pub use shape::{Shape, ShapeFile};
pub use spread::Spread;
pub(crate) use tactics::{StopFor, Tactics};
pub use verb::VerbKeys;
pub(crate) use verb::{FollowTarget, Verb};

use muster_geom::Point;

fn points(list: impl IntoIterator<Item = impl Into<Point>>) -> Vec<Point> {
    list.into_iter().map(Into::into).collect()
}
