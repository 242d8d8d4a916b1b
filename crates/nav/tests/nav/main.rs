//! The navigation crate, against brute force and worked answers.

#![allow(clippy::unwrap_used)]

mod levels;
mod meshes;
mod searches;
mod zones;
