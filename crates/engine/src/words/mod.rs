//! The vocabulary that the scene file and the API share: plain data, with its checks.

mod form;
mod group;
mod layouts;
mod order;
mod settings;
mod shape;

pub use form::{Form, Part};
pub use group::{Group, Kind};
pub(crate) use order::Verb;
pub use order::{Go, Order};
pub use settings::{Recovery, Settings};
pub(crate) use shape::Slots;
pub use shape::{Shape, ShapeFile};

use crate::Point;

fn points(list: impl IntoIterator<Item = impl Into<Point>>) -> Vec<Point> {
    list.into_iter().map(Into::into).collect()
}
