//! The vocabulary that the scene file and the API share: plain data, with its checks.

mod group;
mod order;
mod settings;
mod shape;

pub use group::{Group, Kind};
pub(crate) use order::Verb;
pub use order::{Go, Order};
pub use settings::{Recovery, Settings};
pub use shape::Shape;

use crate::Point;

fn points(list: impl IntoIterator<Item = impl Into<Point>>) -> Vec<Point> {
    list.into_iter().map(Into::into).collect()
}
