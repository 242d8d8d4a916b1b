//! Plays scenes, and measures the motion from the frames alone.

#![allow(clippy::unwrap_used, clippy::panic)]

mod directing;
mod drawings;
mod examples;
mod experiments;
mod faults;
mod figures;
mod files;
mod levels;
mod pinned;
mod snapshots;
mod staging;
mod swarming;
mod take;
mod timeline;
mod version1;
