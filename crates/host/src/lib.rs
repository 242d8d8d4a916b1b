//! What Muster's bindings share: a world behind JSON calls and flat arrays.
//!
//! This crate is a part of Muster's insides, and may change in any release.
//!
//! [`Session::call`] takes a JSON object and gives JSON. Ids are numbers; a *group* may also be its
//! name, and *who* is a group or a list of agents. Capitals stand for a table of the scene file.
//!
//! | method | takes | gives |
//! |---|---|---|
//! | `add_group` | `GROUP`, where `name` is optional | its id |
//! | `prepare` | `GROUP` | |
//! | `set_path_budget` | `polygons`, or none for the default | |
//! | `remove_group` | `group` | |
//! | `add_agent` | `group`, `at` | its id |
//! | `remove_agents` | `agents` | |
//! | `teleport` | `agent`, `to` | |
//! | `pause`, `resume` | `who` | |
//! | `lift`, `set_down` | `agent`, and `to` or `at` | |
//! | `set_tag` | `agent`, and `tag` as a text of digits, since JSON's numbers may lose bits | |
//! | `add_piece` | `triangles` | its id |
//! | `replace_piece` | `id`, `triangles` | |
//! | `finish_baking` | | |
//! | `add_obstacle`, `add_zone`, `add_link` | `OBSTACLE`, `ZONE`, `LINK` | its id |
//! | `replace_obstacle` | `id`, `OBSTACLE` | |
//! | `remove_obstacle`, `remove_zone`, `remove_link`, `remove_piece` | `id` | |
//! | `order` | `who`, and a verb of `ORDER`, `steer: [vx, vy]` or `follow: {agent, distance}` | |
//! | `is_done` | `who` | a boolean |
//! | `is_path_pending`, `is_paused`, `is_lifted` | `agent` | a boolean |
//! | `queue_length` | `agent` | a number |
//! | `is_baking` | | a boolean |
//! | `action_names` | | the names of the numbers in the column `actions` |
//! | `groups` | | `[{id, name}]` |
//! | `group` | `group` | `{id, name}` |
//! | `members` | `group` | ids |
//! | `obstacles` | | `[{id, OBSTACLE}]` |
//! | `index_of` | `agent` | its row in the columns |
//! | `agents_near` | `at`, `distance` | ids, nearest first |
//! | `route` | `agent` | `{points, length}`: the path that the agent has yet to go |
//! | `crossing` | `agent` | `{link, ends, progress}` or null |
//! | `path` | `from`, `to`, and `group` or `radius` | `{points, length}` or null |
//! | `nearest` | `at`, and `group` or `radius` | a point or null |
//! | `raycast` | `from`, `to`, and `group` or `radius` | `{at, normal}` or null |
//! | `events` | | `[{kind, agent, group, at, link, seconds, other}]`, of the last step |
//! | `warnings` | | a list of [`Error`]s |
//! | `scene` | | `{fps, frames, step}`, or null for a world that was built |
//!
//! Points that come out have three numbers.

mod arguments;
mod batches;
mod columns;
mod edits;
mod error;
mod files;
#[cfg(not(target_family = "wasm"))]
pub mod native;
mod queries;
mod query_world;
mod session;

pub use columns::Column;
pub use error::Error;
pub use files::Files;
pub use muster::Axes;
pub use muster_scene::{Folder, Resolver};
pub use session::Session;
