//! The navigation crate, against brute force and worked answers.

#![allow(clippy::unwrap_used)]

mod large_maps;
mod levels;
mod meshes;
mod pieces;
mod searches;
mod zones;
