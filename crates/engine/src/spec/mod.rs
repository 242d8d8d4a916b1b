//! The vocabulary that the scene file and the API share: plain data, with its checks.

mod figure;
mod form;
mod go;
mod group;
mod layouts;
mod limits;
mod order;
mod patrol;
mod rule;
mod settings;
mod shape;
mod spread;

pub use form::{Form, Part};
pub use go::Go;
pub use group::{Group, Kind};
pub(crate) use limits::LARGEST_RADIUS;
pub use order::Order;
pub(crate) use order::{FollowTarget, Verb};
pub use patrol::Patrol;
pub use rule::Rule;
pub use settings::{Recovery, Settings};
pub(crate) use shape::Slots;
pub use shape::{Shape, ShapeFile};
pub use spread::Spread;

use muster_geom::Point;

fn points(list: impl IntoIterator<Item = impl Into<Point>>) -> Vec<Point> {
    list.into_iter().map(Into::into).collect()
}
